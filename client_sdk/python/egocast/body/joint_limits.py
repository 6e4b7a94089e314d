"""The rotation limits of each joint, and its bit widths in an encoded pose.

Each array has shape (24, 3): the components of each joint's rotation vector, relative to its parent. The pelvis has no
limits.
"""

import json
from importlib.resources import files

import numpy as np

from egocast.array_types import FloatArray
from egocast.body.skeleton import PELVIS

_JOINT_RANGES = json.loads(files("egocast.body").joinpath("joint_ranges.json").read_bytes())
JOINT_MIN_RAD = np.array(_JOINT_RANGES["low"])
JOINT_MAX_RAD = np.array(_JOINT_RANGES["high"])
JOINT_BIT_WIDTHS = np.array(_JOINT_RANGES["bits"])


def clamp_to_joint_limits(rotvecs: FloatArray) -> FloatArray:
    """Clamp rotation vectors of shape (..., 24, 3), in radians, to the limits of every joint but the pelvis."""
    clamped: FloatArray = np.minimum(np.maximum(rotvecs, JOINT_MIN_RAD), JOINT_MAX_RAD)
    clamped[..., PELVIS, :] = rotvecs[..., PELVIS, :]
    return clamped
