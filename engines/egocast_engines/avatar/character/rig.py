"""The joints and the morph targets of an avatar."""

import numpy as np

from egocast.body.skeleton import HEAD, JOINT_COUNT, PARENTS, WRISTS
from egocast.expression.face import BLEND_SHAPE_NAMES, EYE_BONE_NAMES
from egocast.expression.hand import DIGIT_COUNT, FINGER_BONE_NAMES, SIDES

DETAIL_JOINT_NAMES = (*FINGER_BONE_NAMES, *EYE_BONE_NAMES)
"""The VRM 1.0 names of the joints that follow the body's 24."""
RIG_JOINT_COUNT = JOINT_COUNT + len(DETAIL_JOINT_NAMES)
FINGER_JOINTS = np.arange(JOINT_COUNT, JOINT_COUNT + len(FINGER_BONE_NAMES)).reshape(len(SIDES), DIGIT_COUNT, -1)
"""Shape (2, 5, 3): the joint indices by side, finger and segment."""
EYE_JOINTS = [RIG_JOINT_COUNT - 2, RIG_JOINT_COUNT - 1]
RIG_PARENTS = (
    *PARENTS,
    *(int(joint - 1) if segment else WRISTS[side] for (side, _, segment), joint in np.ndenumerate(FINGER_JOINTS)),
    HEAD,
    HEAD,
)
BODY_ANCESTORS = (*range(JOINT_COUNT), *np.repeat(WRISTS, FINGER_JOINTS[0].size).tolist(), HEAD, HEAD)
"""For each joint, itself if it is one of the body's 24, and otherwise its nearest ancestor among them."""
BODY_FROM_RIG = np.eye(JOINT_COUNT, dtype=np.float32)[list(BODY_ANCESTORS)]
"""Shape (56, 24): converts skinning weights for the rig to weights for the body's joints."""

_VISEMES = ("sil", "PP", "FF", "TH", "DD", "kk", "CH", "SS", "nn", "RR", "aa", "E", "I", "O", "U")
MORPH_TARGET_NAMES = (
    *BLEND_SHAPE_NAMES,
    *(f"viseme_{viseme}" for viseme in _VISEMES),
)
"""ARKit's 52 blend shapes, then Meta's 15 visemes."""
