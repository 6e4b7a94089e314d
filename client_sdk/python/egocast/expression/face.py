"""Facial expressions as ARKit's 52 blend shape weights, and gaze as two angles."""

import math
from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike

from egocast.array_types import FloatArray
from egocast.errors import InputError
from egocast.rotations import convert_matrix_to_rotvec, convert_rotvec_to_matrix
from egocast.validation import parse_finite_array

# Each ARKit blend shape is the mean of these weights, which are values of OpenXR's XrFaceExpression2FB.
OPENXR_INDICES = {
    "browDownLeft": (0,), "browDownRight": (1,), "browInnerUp": (22, 23),
    "browOuterUpLeft": (57,), "browOuterUpRight": (58,),
    "cheekPuff": (2, 3), "cheekSquintLeft": (4,), "cheekSquintRight": (5,),
    "eyeBlinkLeft": (12,), "eyeBlinkRight": (13,), "eyeLookDownLeft": (14,), "eyeLookDownRight": (15,),
    "eyeLookInLeft": (18,), "eyeLookInRight": (17,), "eyeLookOutLeft": (16,), "eyeLookOutRight": (19,),
    "eyeLookUpLeft": (20,), "eyeLookUpRight": (21,), "eyeSquintLeft": (28,), "eyeSquintRight": (29,),
    "eyeWideLeft": (59,), "eyeWideRight": (60,),
    "jawForward": (27,), "jawLeft": (25,), "jawOpen": (24,), "jawRight": (26,),
    "mouthClose": (50,), "mouthDimpleLeft": (10,), "mouthDimpleRight": (11,),
    "mouthFrownLeft": (30,), "mouthFrownRight": (31,), "mouthFunnel": (34, 35, 36, 37), "mouthLeft": (53,),
    "mouthLowerDownLeft": (51,), "mouthLowerDownRight": (52,), "mouthPressLeft": (38,), "mouthPressRight": (39,),
    "mouthPucker": (40, 41), "mouthRight": (54,), "mouthRollLower": (44, 46), "mouthRollUpper": (45, 47),
    "mouthShrugLower": (8,), "mouthShrugUpper": (9,), "mouthSmileLeft": (32,), "mouthSmileRight": (33,),
    "mouthStretchLeft": (42,), "mouthStretchRight": (43,), "mouthUpperUpLeft": (61,), "mouthUpperUpRight": (62,),
    "noseSneerLeft": (55,), "noseSneerRight": (56,),
    "tongueOut": (68,),
}  # fmt: skip
BLEND_SHAPE_NAMES = tuple(OPENXR_INDICES)
"""ARKit's 52 blend shapes, in the order of `Expression.face`. Left and right are the wearer's."""
EYE_BONE_NAMES = ("leftEye", "rightEye")
_OPENXR_WEIGHT_COUNT = 70


def face_from_arkit(weights: Mapping[str, float]) -> FloatArray:
    """Convert weights from 0 to 1, by ARKit name, to an array of shape (52,). A missing name has the weight 0.

    Raises:
        InputError: A name is unknown, or a weight is not a finite number.
    """
    if unknown_names := weights.keys() - OPENXR_INDICES.keys():
        raise InputError(f"{min(map(str, unknown_names))!r:.60} is not an ARKit blend shape, such as 'jawOpen'")
    values = [weights.get(name, 0) for name in BLEND_SHAPE_NAMES]
    return parse_finite_array(values, (len(values),), "the face's weights").clip(0, 1)


def face_from_openxr(weights: ArrayLike) -> FloatArray:
    """Convert the 70 weights of OpenXR's `XR_FB_face_tracking2` to ARKit's, of shape (52,).

    Raises:
        InputError: `weights` is not 70 finite numbers.
    """
    values = parse_finite_array(weights, (_OPENXR_WEIGHT_COUNT,), "OpenXR's face weights").clip(0, 1).tolist()
    return np.array([sum(values[index] for index in indices) / len(indices) for indices in OPENXR_INDICES.values()])


def gaze_from_direction(direction: ArrayLike) -> FloatArray:
    """Convert a gaze direction in the headset's axes (+X right, +Y up, −Z forward) to `Expression.gaze`.

    Raises:
        InputError: `direction` is not three finite numbers, or does not point forward.
    """
    x, y, z = parse_finite_array(direction, (3,), "the gaze direction").tolist()
    if z >= 0:
        raise InputError(f"the gaze direction has z = {z:g}; it must be in the headset's axes, where -Z is forward")
    return np.array([math.atan2(-x, -z), math.atan2(y, math.hypot(x, z))])


def convert_gaze_to_rotvec(gaze: FloatArray) -> FloatArray:
    """Convert `Expression.gaze`, of shape (..., 2), to the rotation of an eye that faces +Z, of shape (..., 3)."""
    yaw_rotation = convert_rotvec_to_matrix(gaze[..., :1] * (0, 1, 0))
    pitch_rotation = convert_rotvec_to_matrix(gaze[..., 1:] * (-1, 0, 0))
    return convert_matrix_to_rotvec(yaw_rotation @ pitch_rotation)
