"""SMPL's 24-joint skeleton, forward kinematics and linear blend skinning."""

import numpy as np

from egocast.array_types import FloatArray, IntArray

JOINT_NAMES = (
    "pelvis", "left_hip", "right_hip", "spine1", "left_knee", "right_knee", "spine2", "left_ankle", "right_ankle",
    "spine3", "left_foot", "right_foot", "neck", "left_collar", "right_collar", "head", "left_shoulder",
    "right_shoulder", "left_elbow", "right_elbow", "left_wrist", "right_wrist", "left_hand", "right_hand",
)  # fmt: skip
PARENTS = (-1, 0, 0, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 9, 9, 12, 13, 14, 16, 17, 18, 19, 20, 21)
JOINT_COUNT = len(PARENTS)
HUMANOID_NAMES = (
    "hips", "leftUpperLeg", "rightUpperLeg", "spine", "leftLowerLeg", "rightLowerLeg", "chest", "leftFoot", "rightFoot",
    "upperChest", "leftToes", "rightToes", "neck", "leftShoulder", "rightShoulder", "head", "leftUpperArm",
    "rightUpperArm", "leftLowerArm", "rightLowerArm", "leftHand", "rightHand",
)  # fmt: skip
"""The VRM 1.0 bone names of the first 22 joints. VRM has no equivalent of the two hand joints."""

PELVIS = 0
NECK = 12
HEAD = 15
# Each pair is the left joint and then the right joint.
HIPS = [1, 2]
KNEES = [4, 5]
ANKLES = [7, 8]
TOES = [10, 11]
COLLARS = [13, 14]
SHOULDERS = [16, 17]
ELBOWS = [18, 19]
WRISTS = [20, 21]
HANDS = [22, 23]


def _build_ancestor_matrix() -> FloatArray:
    matrix = np.eye(JOINT_COUNT)
    for joint in range(1, JOINT_COUNT):
        matrix[joint] += matrix[PARENTS[joint]]
    return matrix


ANCESTOR_MATRIX = _build_ancestor_matrix()
"""Shape (24, 24): 1 where the column's joint is the row's joint or one of its ancestors, and 0 elsewhere."""
PARENT_OR_SELF = np.maximum(PARENTS, 0)
"""The parent of each joint, with the pelvis as its own parent."""


def _build_pointer_jump_steps() -> list[tuple[IntArray, IntArray]]:
    """Pair joints with their ancestors 1, 2, 4 and 8 levels up, so that four batched products cover every chain."""
    steps: list[tuple[IntArray, IntArray]] = []
    ancestors = np.array(PARENTS)
    while len(joints := np.flatnonzero(ancestors >= 0)):
        steps.append((joints, ancestors[joints]))
        ancestors[joints] = ancestors[ancestors[joints]]
    return steps


_POINTER_JUMP_STEPS = _build_pointer_jump_steps()


def compute_global_rotations(local_rotations: FloatArray) -> FloatArray:
    """Convert rotations relative to each joint's parent to world rotations. Both have shape (..., 24, 3, 3)."""
    rotations = local_rotations.copy()
    for joints, ancestors in _POINTER_JUMP_STEPS:
        rotations[..., joints, :, :] = rotations.take(ancestors, -3) @ rotations.take(joints, -3)
    return rotations


def compute_local_rotations(global_rotations: FloatArray) -> FloatArray:
    """Convert world rotations to rotations relative to each joint's parent. Both have shape (..., 24, 3, 3)."""
    inverse_parent_rotations = global_rotations.take(PARENT_OR_SELF, -3).swapaxes(-1, -2)
    local_rotations: FloatArray = inverse_parent_rotations @ global_rotations
    local_rotations[..., PELVIS, :, :] = global_rotations[..., PELVIS, :, :]
    return local_rotations


def compute_joint_positions(global_rotations: FloatArray, rest_joints: FloatArray, pelvis: FloatArray) -> FloatArray:
    """Compute the world positions of the joints, in meters, of shape (..., 24, 3).

    Args:
        global_rotations: World rotations of shape (..., 24, 3, 3).
        rest_joints: Joint positions in the T-pose, of shape (..., 24, 3).
        pelvis: The world position of the pelvis, of shape (..., 3).
    """
    rest_offsets = rest_joints - rest_joints.take(PARENT_OR_SELF, -2)
    posed_offsets = (global_rotations.take(PARENT_OR_SELF, -3) @ rest_offsets[..., None])[..., 0]
    return ANCESTOR_MATRIX @ posed_offsets + pelvis[..., None, :]


def build_dense_weights(joint_indices: IntArray, joint_weights: FloatArray) -> FloatArray:
    """Convert K joint indices and weights for each vertex, both of shape (V, K), to weights of shape (V, 24)."""
    weights = np.zeros((len(joint_indices), JOINT_COUNT), np.float32)
    vertex_indices = np.arange(len(weights))[:, None]
    np.add.at(weights, (vertex_indices, joint_indices), joint_weights)
    return weights


def apply_linear_blend_skinning(
    vertices: FloatArray,
    weights: FloatArray,
    rest_joints: FloatArray,
    global_rotations: FloatArray,
    posed_joints: FloatArray,
) -> FloatArray:
    """Compute the world positions of a mesh's vertices, in meters, of shape (V, 3).

    Args:
        vertices: Positions in the T-pose, of shape (V, 3).
        weights: Skinning weights of shape (V, 24).
        rest_joints: Joint positions in the T-pose, of shape (24, 3).
        global_rotations: The joints' world rotations, of shape (24, 3, 3).
        posed_joints: The joints' world positions, of shape (24, 3).
    """
    translations = posed_joints - (global_rotations @ rest_joints[:, :, None])[:, :, 0]
    joint_transforms = np.concatenate([global_rotations, translations[:, :, None]], 2)
    flat_transforms = joint_transforms.reshape(JOINT_COUNT, -1).astype(weights.dtype)
    vertex_transforms = (flat_transforms.T @ weights.T).reshape(3, 4, -1)
    vertex_rotations = vertex_transforms[:, :3]
    vertex_translations = vertex_transforms[:, 3]
    rotated_vertices = np.einsum("abv,bv->av", vertex_rotations, np.ascontiguousarray(vertices.T))
    posed_vertices: FloatArray = (rotated_vertices + vertex_translations).T
    return posed_vertices
