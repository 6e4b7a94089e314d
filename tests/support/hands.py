"""Synthetic hand joints, as a device would report them."""

import numpy as np

from egocast import HandPose, hand_from_controller
from egocast.expression.hand import mirror_to_left
from egocast.expression.hand_retargeting import FLAT_HAND_POINTS, HandSkeleton
from egocast.rotations import convert_rotvec_to_matrix

THUMB_TIP = 4
FINGERTIPS = [8, 12, 16, 20]
FIST = hand_from_controller(1, 1)
PINCH = HandPose(hand_from_controller(0.45, 0.15).angles, [1, 0, 0, 0])


def make_skeleton(side="left", scale=1.0, finger_scale=1.0):
    """Return a flat hand, of which the four fingers are lengthened by `finger_scale`."""
    points = FLAT_HAND_POINTS.copy()
    fingers = points[5:].reshape(4, 4, 3)
    fingers[:] = fingers[:, :1] + (fingers - fingers[:, :1]) * finger_scale
    return HandSkeleton(mirror_to_left(points * scale, side), side)


def make_joints(hand, side="left", scale=1.0):
    """Return the 21 joints of `hand`, at an arbitrary position and orientation."""
    points = make_skeleton(side, scale).compute_points(hand.angles, hand.pinch)
    return points @ convert_rotvec_to_matrix(np.array([0.4, -1.1, 2.0])) + (0.2, 1.1, -0.3)


def convert_to_webxr_joints(joints):
    """Insert a metacarpal joint before each finger."""
    return np.insert(joints, [5, 9, 13, 17], (joints[0] + joints[[5, 9, 13, 17]]) / 2, axis=0)
