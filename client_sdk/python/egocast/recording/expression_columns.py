"""The columns of a tracking file that hold hands, face and gaze."""

import math
import re
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from egocast.array_types import FloatArray
from egocast.devices.tracking import Placement
from egocast.errors import InputError
from egocast.expression.expression import Expression
from egocast.expression.face import BLEND_SHAPE_NAMES, face_from_arkit, gaze_from_direction
from egocast.expression.hand import SIDES, HandPose, Side, hand_from_controller, hand_from_joints
from egocast.recording.tracking_format import TrackingFormat

_JOINT_NAMES = [
    *(f"thumb_{joint}" for joint in ("metacarpal", "proximal", "distal", "tip")),
    *(
        f"{finger}_{joint}"
        for finger in ("index", "middle", "ring", "little")
        for joint in ("proximal", "intermediate", "distal", "tip")
    ),
]
_JOINT_KEYS = {side: [f"{side}_{joint}_{axis}" for joint in _JOINT_NAMES for axis in "xyz"] for side in SIDES}
_BUTTON_KEYS = {side: [f"{side}_trigger", f"{side}_grip"] for side in SIDES}
GAZE_KEYS = ["gaze_x", "gaze_y", "gaze_z"]
UNITLESS_KEYS = (*_BUTTON_KEYS["left"], *_BUTTON_KEYS["right"], *GAZE_KEYS, *BLEND_SHAPE_NAMES)

# These match a name in lowercase, without its separators. WebXR's names, such as "pinky-finger-phalanx-distal", match.
_UNITLESS_KEYS_BY_NAME = {key.replace("_", "").lower(): key for key in UNITLESS_KEYS}
_JOINT_PATTERN = re.compile(
    r"(?P<side>left|right)(?:hand)?(?P<digit>thumb|index|middle|ring|little|pinky)(?:finger)?(?:phalanx)?"
    r"(?P<joint>metacarpal|proximal|intermediate|distal|tip)"
    r"(?:p|pos|position)?(?P<axis>[xyz]|q[xyzw])(?P<unit>m|cm|mm)?"
)


def parse_expression_name(simplified_name: str) -> tuple[str, str | None] | None:
    """Return egocast's name for a column and the unit that its name states, or None if the name is unknown."""
    if match := _JOINT_PATTERN.fullmatch(simplified_name):
        digit = match["digit"].replace("pinky", "little")
        return f"{match['side']}_{digit}_{match['joint']}_{match['axis']}", match["unit"]
    key = _UNITLESS_KEYS_BY_NAME.get(simplified_name)
    return (key, None) if key else None


def select_expression_keys(header_keys: Collection[str]) -> list[str]:
    """Return the columns that determine the expression. Finger metacarpals and orientations are not among them.

    Raises:
        InputError: The header has only some of the columns of a hand's joints or of the gaze.
    """
    selected_keys = [key for key in UNITLESS_KEYS if key in header_keys]
    required_keys = list(GAZE_KEYS) if set(GAZE_KEYS) & set(header_keys) else []
    for side in SIDES:
        if set(_JOINT_KEYS[side]) & set(header_keys):
            selected_keys += _JOINT_KEYS[side]
            required_keys += [f"{side}_x", *_JOINT_KEYS[side]]
    if missing_keys := [key for key in required_keys if key not in header_keys]:
        raise InputError(
            f"the header has no {missing_keys[0]}; the gaze needs x, y and z, "
            "and a hand needs the positions of its wrist and of all 20 finger joints"
        )
    return selected_keys


@dataclass(frozen=True, eq=False)
class ExpressionSeries:
    """The expression columns of a file. A row is converted on access, since that takes longer than parsing it.

    Attributes:
        keys: The result of `select_expression_keys`.
        values: One row for each sample, in the file's axes, with positions in meters. A missing value is NaN.
        tracking_format: The file's conventions.
    """

    keys: Sequence[str]
    values: FloatArray
    tracking_format: TrackingFormat

    @property
    def has_hands(self) -> bool:
        """Whether any sample has a value in a hand's column."""
        hand_keys = {key for side in SIDES for key in (*_JOINT_KEYS[side], *_BUTTON_KEYS[side])}
        return any(not np.isnan(self.values[:, index]).all() for index, key in enumerate(self.keys) if key in hand_keys)

    def create_expression(self, index: int, time_s: float, wrists: Sequence[Placement | None]) -> Expression:
        """Convert the sample at `index`, whose left and right `wrists` are already in egocast's axes."""
        row = self.values[index].tolist()
        values = {key: value for key, value in zip(self.keys, row, strict=True) if not math.isnan(value)}
        left_hand, right_hand = (
            self._create_hand(values, side, wrist) for side, wrist in zip(SIDES, wrists, strict=True)
        )
        weights = {name: values[name] for name in BLEND_SHAPE_NAMES if name in values}
        direction = np.array([values.get(key, 0.0) for key in GAZE_KEYS])
        gaze = gaze_from_direction(self.tracking_format.convert_local_direction(direction)) if direction.any() else None
        return Expression(time_s, left_hand, right_hand, face_from_arkit(weights) if weights else None, gaze)

    def _create_hand(self, values: Mapping[str, float], side: Side, wrist: Placement | None) -> HandPose | None:
        if wrist and all(key in values for key in _JOINT_KEYS[side]):
            positions = np.reshape([values[key] for key in _JOINT_KEYS[side]], (-1, 3))
            with suppress(InputError):  # Engines report the joints of an untracked hand at one point.
                return hand_from_joints([wrist.position, *self.tracking_format.convert_positions(positions)], side)
        if any(key in values for key in _BUTTON_KEYS[side]):
            return hand_from_controller(*(values.get(key, 0.0) for key in _BUTTON_KEYS[side]))
        return None
