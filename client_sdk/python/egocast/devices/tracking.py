"""Tracking samples: the poses of the headset and the wrists."""

import math
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from egocast.array_types import FloatArray
from egocast.errors import InputError
from egocast.expression.expression import Expression
from egocast.rotations import convert_matrix_to_quaternion, convert_quaternion_to_matrix, nlerp_quaternions
from egocast.validation import MAX_DISTANCE_M, parse_finite_vector

MAX_SAMPLE_AGE_S = 0.25
"""A sample is valid for this long before and after its time."""
SAME_TIME_TOLERANCE_S = 1e-4
QUATERNION_LENGTH_TOLERANCE = 0.1


def _parse_quaternion(values: ArrayLike) -> FloatArray:
    xyzw = parse_finite_vector(values, 4, "orientation")
    length = math.hypot(*xyzw.tolist())
    if abs(length - 1) >= QUATERNION_LENGTH_TOLERANCE:
        raise InputError(f"orientation has length {length:.3g}; it must be a unit quaternion, x y z w")
    return xyzw / length


class Placement:
    """A position, with an orientation if it is known.

    Attributes:
        position: x, y and z in meters, of shape (3,).
        orientation_xyzw: A unit quaternion of shape (4,), or None.
    """

    __slots__ = ("orientation_xyzw", "position")

    def __init__(self, position: ArrayLike, orientation_xyzw: ArrayLike | None = None) -> None:
        """Validate and copy the values, and normalize the quaternion.

        Raises:
            InputError: A value is not finite, a coordinate exceeds 500 m, or the quaternion's length differs from 1
                by 10% or more.
        """
        self.position = parse_finite_vector(position, 3, "position")
        if max(map(abs, self.position.tolist())) > MAX_DISTANCE_M:
            raise InputError(f"position is over {MAX_DISTANCE_M:.0f} m from the origin; give it in meters")
        self.orientation_xyzw = None if orientation_xyzw is None else _parse_quaternion(orientation_xyzw)

    def __repr__(self) -> str:
        """Show the position and the orientation."""
        return f"Placement({self.position}, {self.orientation_xyzw})"

    @property
    def rotation(self) -> FloatArray:
        """The rotation matrix, of shape (3, 3). It is the identity if there is no orientation."""
        return np.eye(3) if self.orientation_xyzw is None else convert_quaternion_to_matrix(self.orientation_xyzw)


DEFAULT_HEAD_TRANSFORM = Placement((0, 1.6, 0), (0, 0, 0, 1))
"""The assumed pose of a headset that sends no tracking."""


@dataclass(frozen=True)
class Tracking:
    """One sample in the headset's tracking space. A part that is not tracked is None.

    Attributes:
        time_s: The capture time, in seconds.
        head: The pose of the headset, which must have an orientation.
        left_wrist: The pose of the left wrist joint. The identity orientation is that of the T-pose, palm down.
        right_wrist: The pose of the right wrist joint, with the same convention.
        head_orientation_xyzw: The orientation of a headset that tracks no position, as a unit quaternion of shape
            (4,) in the axes of `head`. It is used only while `head` is None.
        expression: The hands, face and gaze, or None if the device tracks none of them.

    Raises:
        InputError: `time_s` is not finite, `head` has no orientation, or a quaternion is invalid.
    """

    time_s: float
    head: Placement | None = None
    left_wrist: Placement | None = None
    right_wrist: Placement | None = None
    head_orientation_xyzw: FloatArray | None = None
    expression: Expression | None = None

    def __post_init__(self) -> None:
        """Validate the fields."""
        parse_finite_vector([self.time_s], 1, "time")
        if self.head is not None and self.head.orientation_xyzw is None:
            raise InputError("the head needs an orientation as well as a position")
        if self.head_orientation_xyzw is not None:
            object.__setattr__(self, "head_orientation_xyzw", _parse_quaternion(self.head_orientation_xyzw))


def _interpolate_placement(earlier: Placement | None, later: Placement | None, fraction: float) -> Placement | None:
    if earlier is None or later is None:
        return earlier if fraction < 0.5 else later
    position = earlier.position + fraction * (later.position - earlier.position)
    if earlier.orientation_xyzw is None or later.orientation_xyzw is None:
        return Placement(position)
    return Placement(position, nlerp_quaternions(earlier.orientation_xyzw, later.orientation_xyzw, fraction))


def interpolate_tracking(samples: Sequence[Tracking], time_s: float) -> Tracking | None:
    """Interpolate `samples`, which are in time order, at `time_s`. Return None if no sample is valid then."""
    later_index = bisect_left(samples, time_s, key=lambda sample: sample.time_s)
    neighbors = [samples[index] for index in (later_index - 1, later_index) if 0 <= index < len(samples)]
    valid_samples = [sample for sample in neighbors if abs(sample.time_s - time_s) <= MAX_SAMPLE_AGE_S]
    if not valid_samples:
        return None
    nearest = min(valid_samples, key=lambda sample: abs(sample.time_s - time_s))
    if len(valid_samples) == 1 or abs(nearest.time_s - time_s) < SAME_TIME_TOLERANCE_S:
        return replace(nearest, time_s=time_s)
    earlier, later = valid_samples
    fraction = (time_s - earlier.time_s) / (later.time_s - earlier.time_s)
    head_orientation_xyzw = nearest.head_orientation_xyzw
    if earlier.head_orientation_xyzw is not None and later.head_orientation_xyzw is not None:
        head_orientation_xyzw = nlerp_quaternions(earlier.head_orientation_xyzw, later.head_orientation_xyzw, fraction)
    return Tracking(
        time_s,
        _interpolate_placement(earlier.head, later.head, fraction),
        _interpolate_placement(earlier.left_wrist, later.left_wrist, fraction),
        _interpolate_placement(earlier.right_wrist, later.right_wrist, fraction),
        head_orientation_xyzw,
        nearest.expression,
    )


# The columns are a T-posed wrist's axes, in the grip's. OpenXR's grip has +Y toward the wrist and −Z toward the
# thumb; +X leaves the left palm and enters the right.
_GRIP_FROM_WRIST = {
    "left": np.array([[0.0, -1, 0], [-1, 0, 0], [0, 0, -1]]),
    "right": np.array([[0.0, 1, 0], [1, 0, 0], [0, 0, -1]]),
}
_WRIST_IN_GRIP_M = {"left": np.array([-0.025, 0.07, 0]), "right": np.array([0.025, 0.07, 0])}


def wrist_from_grip(grip: Placement, side: Literal["left", "right"]) -> Placement:
    """Estimate the wrist pose of an average adult hand that holds a controller.

    Args:
        grip: The controller's OpenXR or WebXR grip pose.
        side: The hand that holds the controller.

    Returns:
        The wrist pose, in the same space as `grip`.

    Raises:
        InputError: `grip` has no orientation.
    """
    if grip.orientation_xyzw is None:
        raise InputError("a grip pose needs an orientation as well as a position")
    world_from_grip = grip.rotation
    position = grip.position + world_from_grip @ _WRIST_IN_GRIP_M[side]
    return Placement(position, convert_matrix_to_quaternion(world_from_grip @ _GRIP_FROM_WRIST[side]))
