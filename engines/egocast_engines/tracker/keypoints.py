"""The set of keypoints that the detector estimates in each view."""

from typing import Any

import numpy as np

from egocast.body.skeleton import JOINT_COUNT, JOINT_NAMES, WRISTS
from egocast_engines.tracker.array_module import ArrayModule, convert_constant

KEYPOINT_COUNT = JOINT_COUNT + 2
KEYPOINT_NAMES = (*JOINT_NAMES, "left_thumb", "right_thumb")
MIRRORED_KEYPOINTS = [
    KEYPOINT_NAMES.index(name.replace("left", "right") if "left" in name else name.replace("right", "left"))
    for name in KEYPOINT_NAMES
]
"""For each keypoint, the index of the one that it becomes in a mirror image."""
_THUMB_OFFSETS_M = np.array([[0.05, 0, 0.07], [-0.05, 0, 0.07]])
"""From the left and the right wrist, in the T-pose."""


def compute_keypoints[Array: Any](global_rotations: Array, joints: Array, xp: ArrayModule = np) -> Array:
    """Return the keypoints (..., 26, 3): the joints, then one point near each thumb, which gives the hand's roll.

    Args:
        global_rotations: Global joint rotations, (..., 24, 3, 3).
        joints: Joint positions in meters, (..., 24, 3).
        xp: The arrays' module.
    """
    wrists = slice(WRISTS[0], WRISTS[1] + 1)
    thumb_offsets = global_rotations[..., wrists, :, :] @ convert_constant(_THUMB_OFFSETS_M[:, :, None], joints, xp)
    keypoints: Array = xp.concatenate([joints, joints[..., wrists, :] + thumb_offsets[..., 0]], -2)
    return keypoints
