"""Converts a skinned mesh from the A-pose in which it was modeled to SMPL's T-pose."""

from itertools import pairwise

import numpy as np

from egocast.array_types import FloatArray
from egocast.body.skeleton import (
    ANKLES,
    COLLARS,
    ELBOWS,
    HANDS,
    HIPS,
    KNEES,
    PELVIS,
    SHOULDERS,
    WRISTS,
    apply_linear_blend_skinning,
    compute_joint_positions,
)
from egocast.rotations import compute_shortest_arc_rotation, convert_rotvec_to_matrix

_COLLAR_LIFT_RAD = np.radians(10)


def compute_t_pose_rotations(joints: FloatArray) -> FloatArray:
    """Return the global rotations (24, 3, 3) that make the legs of `joints` (24, 3) vertical and its arms horizontal.

    The feet are not rotated, so they stay flat on the floor.
    """
    global_rotations = np.tile(np.eye(3), (len(joints), 1, 1))
    for side, sign in enumerate((1.0, -1.0)):
        global_rotations[COLLARS[side]] = convert_rotvec_to_matrix(np.array([0, 0, sign * _COLLAR_LIFT_RAD]))
        arm = [pair[side] for pair in (SHOULDERS, ELBOWS, WRISTS, HANDS)]
        leg = [pair[side] for pair in (HIPS, KNEES, ANKLES)]
        for chain, target_direction in ((arm, np.array([sign, 0, 0])), (leg, np.array([0, -1.0, 0]))):
            rotation = np.eye(3)
            for joint, child in pairwise(chain):
                bone = rotation @ (joints[child] - joints[joint])
                rotation = compute_shortest_arc_rotation(bone, target_direction) @ rotation
                global_rotations[joint] = rotation
        global_rotations[HANDS[side]] = global_rotations[WRISTS[side]]
    return global_rotations


def convert_to_t_pose(vertices: FloatArray, weights: FloatArray, joints: FloatArray) -> tuple[FloatArray, FloatArray]:
    """Return `vertices` (V, 3) and `joints` (24, 3) in the T-pose, given skin `weights` (V, 24).

    The pelvis keeps its position.
    """
    global_rotations = compute_t_pose_rotations(joints)
    posed_joints = compute_joint_positions(global_rotations, joints, joints[PELVIS])
    return apply_linear_blend_skinning(vertices, weights, joints, global_rotations, posed_joints), posed_joints
