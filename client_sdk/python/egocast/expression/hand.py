"""Hand poses as joint angles, which apply to a hand of any size.

All geometry is that of a left hand, and a right hand is mirrored along X first. A hand's 21 points are the wrist,
and then three joints and the tip of the thumb and of the index, middle, ring and little fingers.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from egocast.array_types import FloatArray
from egocast.errors import InputError
from egocast.rotations import compute_cross_product, convert_rotvec_to_matrix, normalize_vectors
from egocast.validation import parse_finite_array

Side = Literal["left", "right"]
SIDES: tuple[Side, Side] = ("left", "right")

DIGIT_COUNT = 5
BONES_PER_DIGIT = 3
HAND_BONE_COUNT = DIGIT_COUNT * BONES_PER_DIGIT
HAND_POINT_COUNT = 21
THUMB, INDEX_FINGER, MIDDLE_FINGER, RING_FINGER, LITTLE_FINGER = range(DIGIT_COUNT)
FINGERS = slice(INDEX_FINGER, None)
FLEXION, SPREAD = range(2)
PINCH_RANGE = 0.5
"""The distance between two tips, in palm lengths, at which the pinch strength reaches 0."""

_BONE_NAMES = (
    *(f"Thumb{bone}" for bone in ("Metacarpal", "Proximal", "Distal")),
    *(
        finger + bone
        for finger in ("Index", "Middle", "Ring", "Little")
        for bone in ("Proximal", "Intermediate", "Distal")
    ),
)
BONE_NAMES_BY_SIDE = {side: tuple(side + name for name in _BONE_NAMES) for side in SIDES}
FINGER_BONE_NAMES = BONE_NAMES_BY_SIDE["left"] + BONE_NAMES_BY_SIDE["right"]
"""The VRM 1.0 names of the left hand's 15 bones, and then of the right hand's."""

# WebXR adds a metacarpal joint to each finger, and OpenXR also starts with the palm.
_WEBXR_POINT_INDICES = np.delete(np.arange(25), [5, 10, 15, 20])
_POINT_INDICES_BY_COUNT = {
    HAND_POINT_COUNT: np.arange(HAND_POINT_COUNT),
    25: _WEBXR_POINT_INDICES,
    26: _WEBXR_POINT_INDICES + 1,
}
_MIN_BONE_TO_PALM_RATIO = 0.01
_PALM_FROM_DIGIT = np.tile(np.eye(3), (DIGIT_COUNT, 1, 1))
_PALM_FROM_DIGIT[THUMB] = convert_rotvec_to_matrix(np.radians([0, -40, 0])) @ convert_rotvec_to_matrix(
    np.radians([60, 0, 0])
)

# The flexion and the spread of each bone, in degrees, with one row for each digit.
_RELAXED_ANGLES_DEG = [
    [(30, 24), (10, -18), (15, -3)],
    [(14, 3), (20, 0), (10, 0)],
    [(18, 0), (25, 0), (12, 0)],
    [(21, -3), (28, 0), (14, 0)],
    [(23, -7), (30, 0), (15, 0)],
]
_FIST_ANGLES_DEG = [
    [(44, 25), (25, -22), (32, -30)],
    [(80, -3), (95, 0), (55, 0)],
    [(84, 0), (95, 0), (55, 0)],
    [(86, 3), (95, 0), (55, 0)],
    [(88, 6), (90, 0), (55, 0)],
]


@dataclass(frozen=True, eq=False)
class HandPose:
    """The pose of one hand's fingers. `hand_from_joints` and `hand_from_controller` create it.

    Attributes:
        angles: The flexion toward the palm and the spread toward the thumb's side, in radians, of shape (15, 2).
            The bones are in the order of `FINGER_BONE_NAMES`, and each is relative to its parent.
        pinch: For the index, middle, ring and little fingers, 1 if the tip coincides with the thumb's, falling to 0
            at a distance of half the palm's length. Its shape is (4,).

    Raises:
        InputError: An array has another shape, or a value is not finite.
    """

    angles: FloatArray
    pinch: FloatArray

    def __post_init__(self) -> None:
        """Validate and copy the arrays."""
        object.__setattr__(self, "angles", parse_finite_array(self.angles, (HAND_BONE_COUNT, 2), "a hand's angles"))
        object.__setattr__(self, "pinch", parse_finite_array(self.pinch, (DIGIT_COUNT - 1,), "a hand's pinch"))


def mirror_to_left(points: FloatArray, side: Side) -> FloatArray:
    """Mirror the positions of a right hand, of shape (..., 3). Those of a left hand are returned unchanged."""
    if side not in SIDES:
        raise InputError(f'side is {side!r}; it must be "left" or "right"')
    return points * (-1, 1, 1) if side == "right" else points


def group_by_digit(points: FloatArray) -> FloatArray:
    """Convert a hand's points, of shape (21, 3), to positions relative to the wrist, of shape (5, 4, 3)."""
    digit_points: FloatArray = (points[1:] - points[0]).reshape(DIGIT_COUNT, BONES_PER_DIGIT + 1, 3)
    return digit_points


def compute_palm_frame(digit_points: FloatArray) -> tuple[FloatArray, float]:
    """Compute the palm's axes and length from the result of `group_by_digit`.

    Returns:
        A rotation of shape (3, 3), whose X points from the wrist to the middle knuckle, Y out of the back of the
        hand and Z toward the thumb's side; and the distance from the wrist to the middle knuckle.
    """
    knuckles = digit_points[:, 0]
    x = normalize_vectors(knuckles[MIDDLE_FINGER])
    y = normalize_vectors(compute_cross_product(knuckles[INDEX_FINGER] - knuckles[LITTLE_FINGER], x))
    return np.stack([x, y, compute_cross_product(x, y)], -1), float(np.linalg.norm(knuckles[MIDDLE_FINGER]))


def _convert_angles_to_matrix(angles: FloatArray) -> FloatArray:
    """Convert flexions and spreads, of shape (..., 2), to Rz(-flexion) Ry(-spread), of shape (..., 3, 3)."""
    cos_flexion, cos_spread = np.moveaxis(np.cos(angles), -1, 0)
    sin_flexion, sin_spread = np.moveaxis(np.sin(angles), -1, 0)
    elements = [
        *(cos_flexion * cos_spread, sin_flexion, -cos_flexion * sin_spread),
        *(-sin_flexion * cos_spread, cos_flexion, sin_flexion * sin_spread),
        *(sin_spread, np.zeros_like(sin_spread), cos_spread),
    ]
    return np.stack(elements, -1).reshape(*angles.shape[:-1], 3, 3)


def compute_bone_frames(angles: FloatArray) -> FloatArray:
    """Convert angles of shape (..., 5, 3, 2) to each bone's axes in the palm's, of shape (..., 5, 3, 3, 3).

    A bone points along its X axis.
    """
    frames = _convert_angles_to_matrix(angles)
    parent_frames = _PALM_FROM_DIGIT
    for bone in range(BONES_PER_DIGIT):
        parent_frames = parent_frames @ frames[..., bone, :, :]
        frames[..., bone, :, :] = parent_frames
    return frames


def measure_bone_angles(palm_points: FloatArray) -> FloatArray:
    """Compute the angles, of shape (5, 3, 2), of digit points of shape (5, 4, 3) in the palm's axes."""
    bone_vectors = np.diff(palm_points, axis=1)
    angles = np.empty((DIGIT_COUNT, BONES_PER_DIGIT, 2))
    parent_frames = _PALM_FROM_DIGIT
    for bone in range(BONES_PER_DIGIT):
        x, y, z = np.vecmat(bone_vectors[:, bone], parent_frames).T
        angles[:, bone, FLEXION] = np.arctan2(-y, x)
        angles[:, bone, SPREAD] = np.arctan2(z, np.hypot(x, y))
        parent_frames = parent_frames @ _convert_angles_to_matrix(angles[:, bone])

    # A finger's last joint is a hinge. Its spread moves to the previous joint, scaled so that the tip stays in place.
    _, intermediate_lengths, distal_lengths = np.linalg.norm(bone_vectors[FINGERS], axis=-1).T
    distal_flexions, distal_spreads = angles[FINGERS, -1].T
    lever_lengths = intermediate_lengths + distal_lengths * np.cos(distal_flexions)
    lever_lengths = np.maximum(lever_lengths, intermediate_lengths / 2)
    angles[FINGERS, 1, SPREAD] += distal_lengths * np.sin(distal_spreads) / lever_lengths
    angles[FINGERS, -1, SPREAD] = 0
    return angles


def parse_hand_points(joints: ArrayLike, side: Side) -> FloatArray:
    """Validate the `joints` of `hand_from_joints`, and return a left hand's digit points, of shape (5, 4, 3)."""
    positions = parse_finite_array(joints, (None, 3), f"the {side} hand's joints")
    if len(positions) not in _POINT_INDICES_BY_COUNT:
        raise InputError(f"the {side} hand has {len(positions)} joints; give 21, WebXR's 25 or OpenXR's 26")
    digit_points = group_by_digit(mirror_to_left(positions[_POINT_INDICES_BY_COUNT[len(positions)]], side))
    palm_frame, palm_length = compute_palm_frame(digit_points)
    shortest_bone_length = np.linalg.norm(np.diff(digit_points, axis=1), axis=-1).min()
    if not (shortest_bone_length > _MIN_BONE_TO_PALM_RATIO * palm_length and np.linalg.det(palm_frame) > 0.5):
        raise InputError(f"joints of the {side} hand coincide; omit a hand while it is not tracked")
    return digit_points


def hand_from_joints(joints: ArrayLike, side: Side) -> HandPose:
    """Convert a device's hand joints to a pose.

    Args:
        joints: Positions in any right-handed space and any unit, of shape (N, 3): OpenXR's 26 joints, WebXR's 25,
            or the 21 that remain without the four fingers' metacarpals, which are MediaPipe's landmarks.
        side: The hand that the joints belong to.

    Raises:
        InputError: `joints` has another shape, a value is not finite, or joints coincide.
    """
    digit_points = parse_hand_points(joints, side)
    palm_frame, palm_length = compute_palm_frame(digit_points)
    tips = digit_points[:, -1]
    tip_distances = np.linalg.norm(tips[FINGERS] - tips[THUMB], axis=-1)
    pinch = np.maximum(1 - tip_distances / (PINCH_RANGE * palm_length), 0)
    return HandPose(measure_bone_angles(digit_points @ palm_frame).reshape(-1, 2), pinch)


def hand_from_controller(trigger: float, grip: float) -> HandPose:
    """Create the pose of a hand that holds a controller, from a relaxed hand at 0 to a fist at 1.

    Args:
        trigger: The trigger's value, which curls the index finger.
        grip: The grip button's value, which curls the other digits.

    Raises:
        InputError: A value is not finite.
    """
    trigger, grip = parse_finite_array([trigger, grip], (2,), "trigger and grip").clip(0, 1)
    curls = np.full((DIGIT_COUNT, 1, 1), grip)
    curls[INDEX_FINGER] = trigger
    angles_deg = (1 - curls) * _RELAXED_ANGLES_DEG + curls * _FIST_ANGLES_DEG
    return HandPose(np.radians(angles_deg).reshape(-1, 2), np.zeros(DIGIT_COUNT - 1))


RELAXED_HAND = hand_from_controller(0, 0)
