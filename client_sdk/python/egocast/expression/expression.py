"""The state of one participant's hands, face and gaze at one instant."""

from dataclasses import dataclass

from egocast.array_types import FloatArray
from egocast.errors import InputError
from egocast.expression.face import BLEND_SHAPE_NAMES
from egocast.expression.hand import HandPose
from egocast.validation import parse_finite_array

MAX_INTERPOLATION_S = 0.1
"""A state holds until this long before the next one, since nothing is sent while it does not change."""


@dataclass(frozen=True, eq=False)
class Expression:
    """Hands, face and gaze. A part that is not tracked is None.

    Attributes:
        time_s: The capture time, in seconds.
        left_hand: The left hand's fingers.
        right_hand: The right hand's fingers.
        face: Weights from 0 to 1, in the order of `BLEND_SHAPE_NAMES`, of shape (52,).
        gaze: The yaw toward the wearer's left and the upward pitch, relative to the head, in radians, of shape (2,).

    Raises:
        InputError: A part has the wrong type or shape, or a value is not finite.
    """

    time_s: float
    left_hand: HandPose | None = None
    right_hand: HandPose | None = None
    face: FloatArray | None = None
    gaze: FloatArray | None = None

    def __post_init__(self) -> None:
        """Validate the fields, and copy the arrays."""
        parse_finite_array(self.time_s, (), "time_s")
        if not all(isinstance(hand, HandPose | None) for hand in self.hands):
            raise InputError("a hand must be a HandPose; create it with hand_from_joints or hand_from_controller")
        if self.face is not None:
            object.__setattr__(self, "face", parse_finite_array(self.face, (len(BLEND_SHAPE_NAMES),), "face"))
        if self.gaze is not None:
            object.__setattr__(self, "gaze", parse_finite_array(self.gaze, (2,), "gaze"))

    @property
    def hands(self) -> tuple[HandPose | None, HandPose | None]:
        """The left hand and the right hand."""
        return self.left_hand, self.right_hand

    @property
    def is_empty(self) -> bool:
        """Whether no part is tracked."""
        return all(part is None for part in (*self.hands, self.face, self.gaze))


def _interpolate_array(earlier: FloatArray | None, later: FloatArray | None, fraction: float) -> FloatArray | None:
    if earlier is None or later is None:
        return earlier
    return earlier + fraction * (later - earlier)


def _interpolate_hand(earlier: HandPose | None, later: HandPose | None, fraction: float) -> HandPose | None:
    if earlier is None or later is None:
        return earlier
    angles = earlier.angles + fraction * (later.angles - earlier.angles)
    return HandPose(angles, earlier.pinch + fraction * (later.pinch - earlier.pinch))


def interpolate_expressions(earlier: Expression, later: Expression, time_s: float) -> Expression:
    """Return the state at `time_s`, which is before `later.time_s`. A part that only one has is as in `earlier`."""
    start_s = max(earlier.time_s, later.time_s - MAX_INTERPOLATION_S)
    fraction = max(time_s - start_s, 0) / (later.time_s - start_s)
    return Expression(
        time_s,
        _interpolate_hand(earlier.left_hand, later.left_hand, fraction),
        _interpolate_hand(earlier.right_hand, later.right_hand, fraction),
        _interpolate_array(earlier.face, later.face, fraction),
        _interpolate_array(earlier.gaze, later.gaze, fraction),
    )
