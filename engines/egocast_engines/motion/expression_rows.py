"""Hands, face and gaze as rows of numbers, one for each frame of a motion.

A part that is not tracked has the flag 0 and neutral values, so every row is valid input for a file writer.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from egocast.array_types import BoolArray, FloatArray
from egocast.expression.expression import Expression
from egocast.expression.face import BLEND_SHAPE_NAMES
from egocast.expression.hand import DIGIT_COUNT, HAND_BONE_COUNT, RELAXED_HAND, SIDES, HandPose, mirror_to_left
from egocast.expression.hand_retargeting import FLAT_HAND_POINTS, HandSkeleton

LEFT_HAND_PART, RIGHT_HAND_PART, FACE_PART, GAZE_PART = range(4)
HAND_PARTS = [LEFT_HAND_PART, RIGHT_HAND_PART]
EXPRESSION_ARRAY_SHAPES = {
    "tracked": (4,),
    "hand_angles": (len(SIDES), HAND_BONE_COUNT, 2),
    "hand_pinch": (len(SIDES), DIGIT_COUNT - 1),
    "blend_shapes": (len(BLEND_SHAPE_NAMES),),
    "gaze": (2,),
}
"""The arrays of a row, in order, by their names in an .npz file."""
_ARRAY_SIZES = [int(np.prod(shape)) for shape in EXPRESSION_ARRAY_SHAPES.values()]
EXPRESSION_VALUE_COUNT = sum(_ARRAY_SIZES)
_ARRAY_COLUMNS = {
    name: slice(end - size, end)
    for name, size, end in zip(EXPRESSION_ARRAY_SHAPES, _ARRAY_SIZES, np.cumsum(_ARRAY_SIZES), strict=True)
}
FLAT_HAND_SKELETONS = tuple(HandSkeleton(mirror_to_left(FLAT_HAND_POINTS, side), side) for side in SIDES)
"""The hands of the formats whose rest pose has straight fingers."""


def flatten_expression(expression: Expression | None) -> FloatArray:
    """Return one row, of shape (EXPRESSION_VALUE_COUNT,)."""
    expression = expression or Expression(0.0)
    hands = [hand or RELAXED_HAND for hand in expression.hands]
    return np.concatenate(
        [
            [part is not None for part in (*expression.hands, expression.face, expression.gaze)],
            *(hand.angles.ravel() for hand in hands),
            *(hand.pinch for hand in hands),
            np.zeros(len(BLEND_SHAPE_NAMES)) if expression.face is None else expression.face,
            np.zeros(2) if expression.gaze is None else expression.gaze,
        ]
    )


@dataclass(frozen=True)
class ExpressionRows:
    """N rows from `flatten_expression`, in `values`."""

    values: FloatArray

    @property
    def is_tracked(self) -> BoolArray:
        """Whether each part is tracked in each frame, (N, 4)."""
        return self.get_array("tracked") > 0

    def get_array(self, name: str) -> FloatArray:
        """Return one of `EXPRESSION_ARRAY_SHAPES` for all frames."""
        return self.values[:, _ARRAY_COLUMNS[name]].reshape(-1, *EXPRESSION_ARRAY_SHAPES[name])

    def create_expression(self, index: int, time_s: float) -> Expression:
        """Return the expression in the frame `index`."""
        is_tracked, angles, pinch, face, gaze = (self.get_array(name)[index] for name in EXPRESSION_ARRAY_SHAPES)
        left_hand, right_hand = (
            HandPose(angles[part], pinch[part]) if is_tracked[part] else None for part in HAND_PARTS
        )
        return Expression(
            time_s,
            left_hand,
            right_hand,
            face if is_tracked[FACE_PART] else None,
            gaze if is_tracked[GAZE_PART] else None,
        )

    def compute_finger_rotvecs(self, skeleton: HandSkeleton) -> FloatArray:
        """Return the rotations of the bones of one hand, (N, 15, 3), each relative to its parent."""
        part = SIDES.index(skeleton.side)
        return skeleton.compute_rotvecs(self.get_array("hand_angles")[:, part], self.get_array("hand_pinch")[:, part])

    def sample_frames(self, frame_indices: FloatArray) -> Self:
        """Interpolate at fractional `frame_indices`, (M,). The flags are those of the earlier frame."""
        earlier = self.values[frame_indices.astype(int)]
        later = self.values[np.ceil(frame_indices).astype(int)]
        values = earlier + frame_indices[:, None] % 1 * (later - earlier)
        values[:, _ARRAY_COLUMNS["tracked"]] = earlier[:, _ARRAY_COLUMNS["tracked"]]
        return type(self)(values)
