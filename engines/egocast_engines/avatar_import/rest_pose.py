"""Brings a model into egocast's rest pose: in meters, on the floor, facing +Z, in the T-pose with relaxed fingers."""

import numpy as np

from egocast.array_types import FloatArray
from egocast.body.skeleton import (
    ANKLES,
    COLLARS,
    ELBOWS,
    HANDS,
    HEAD,
    HIPS,
    JOINT_NAMES,
    KNEES,
    PELVIS,
    SHOULDERS,
    TOES,
    WRISTS,
)
from egocast.errors import InputError
from egocast.expression.hand import MIDDLE_FINGER, RELAXED_HAND, SIDES, compute_palm_frame, mirror_to_left
from egocast.expression.hand_retargeting import FLAT_HAND_POINTS, HandSkeleton
from egocast.rotations import compute_shortest_arc_rotation, convert_rotvec_to_matrix
from egocast_engines.avatar.character.rig import EYE_JOINTS, FINGER_JOINTS, RIG_JOINT_COUNT, RIG_PARENTS
from egocast_engines.avatar_import.source_mesh import SourceMesh
from egocast_engines.body_model import Skeleton

_SPINE_FRACTIONS = {"spine1": 0.2, "spine2": 0.4, "spine3": 0.6, "neck": 0.9}
"""The default position of each joint between the pelvis and the head."""
_COLLAR_FRACTION = 0.2
_TOE_OFFSET_M = (0, -0.07, 0.14)
_EYE_OFFSETS_M = ((0.032, 0.09, 0.09), (-0.032, 0.09, 0.09))
_DISTAL_LENGTH_RATIO = 0.85
"""The length of a finger's last bone, relative to the previous one."""
_MAX_HEIGHT_RATIO = 1.1
_MIN_AXIS_COSINE = 0.8
_DOWN = np.array([0.0, -1, 0])


def _find_nearest_axis(direction: FloatArray) -> FloatArray:
    index = np.abs(direction).argmax()
    if not abs(direction[index]) > _MIN_AXIS_COSINE * np.linalg.norm(direction):
        raise InputError("the model does not stand upright along an axis; export it in a T-pose or an A-pose")
    axis: FloatArray = np.eye(3)[index] * np.sign(direction[index])
    return axis


def _compute_room_from_model(vertices: FloatArray, joints: FloatArray, body: Skeleton) -> FloatArray:
    """Return the similarity transform (3, 4) that gives the model `body`'s height, or up to 10% more for short legs."""
    hip_center = joints[HIPS].mean(0)
    left = _find_nearest_axis(joints[HIPS[0]] - joints[HIPS[1]])
    up = _find_nearest_axis(joints[HEAD] - hip_center)
    if left @ up:
        raise InputError("the model's legs are not side by side; export it in a T-pose or an A-pose")
    floor = (vertices @ up).min()
    hip_height = hip_center @ up - floor
    height = (vertices @ up).max() - floor
    height_scale = body.height_m / height
    scale = np.clip(body.joints[HIPS[0], 1] / hip_height, height_scale, _MAX_HEIGHT_RATIO * height_scale)
    linear = scale * np.stack([left, up, np.cross(left, up)])
    return np.column_stack([linear, -linear @ (hip_center - hip_height * up)])


def _add_missing_body_joints(joints: FloatArray) -> None:
    """Replace the NaN rows of `joints` (56, 3), except the fingers' and the hands', with typical positions."""
    defaults = joints.copy()
    for name, fraction in _SPINE_FRACTIONS.items():
        defaults[JOINT_NAMES.index(name)] = joints[PELVIS] + fraction * (joints[HEAD] - joints[PELVIS])
    shoulder_center = joints[SHOULDERS].mean(0)
    defaults[COLLARS] = shoulder_center + _COLLAR_FRACTION * (joints[SHOULDERS] - shoulder_center)
    defaults[TOES] = joints[ANKLES] + _TOE_OFFSET_M
    defaults[EYE_JOINTS] = joints[HEAD] + np.array(_EYE_OFFSETS_M)
    np.copyto(joints, defaults, where=np.isnan(joints))


def _get_hand_points(joints: FloatArray, side_index: int) -> FloatArray:
    """Return a hand's points relative to its wrist, (5, 4, 3). The tips continue the digits' last known bones."""
    digits = joints[FINGER_JOINTS[side_index]] - joints[WRISTS[side_index]]
    tips = digits[:, 2] + _DISTAL_LENGTH_RATIO * (digits[:, 2] - digits[:, 1])
    return np.concatenate([digits, tips[:, None]], 1)


def _pose_arm(joints: FloatArray, rotations: FloatArray, side_index: int) -> None:
    """Set the global `rotations` of one arm, so that it points along X with its palm down and its fingers relaxed."""
    side = SIDES[side_index]
    shoulder, elbow, wrist = (pair[side_index] for pair in (SHOULDERS, ELBOWS, WRISTS))
    outward = mirror_to_left(np.array([1.0, 0, 0]), side)
    rotations[shoulder] = compute_shortest_arc_rotation(joints[elbow] - joints[shoulder], outward)
    forearm = rotations[shoulder] @ (joints[wrist] - joints[elbow])
    rotations[[elbow, wrist]] = compute_shortest_arc_rotation(forearm, outward) @ rotations[shoulder]
    fingers = FINGER_JOINTS[side_index]
    if np.isnan(joints[fingers]).any():
        # A hand without all 15 bones is rigid, and gets a typical hand's joints, which move no vertex.
        typical_digits = mirror_to_left(FLAT_HAND_POINTS[1:].reshape(5, 4, 3), side)
        joints[fingers] = joints[wrist] + typical_digits[:, :3] @ rotations[wrist]
        rotations[fingers] = rotations[wrist]
    else:
        points = _get_hand_points(joints, side_index)
        palm_frame, _ = compute_palm_frame(mirror_to_left(points, side))
        mirror = mirror_to_left(np.eye(3), side)
        rotations[wrist] = mirror @ palm_frame.T @ mirror
        skeleton = HandSkeleton(np.vstack([np.zeros(3), points.reshape(-1, 3)]), side)
        rotvecs = skeleton.compute_rotvecs(RELAXED_HAND.angles, RELAXED_HAND.pinch)
        for joint, local_rotation in zip(fingers.ravel(), convert_rotvec_to_matrix(rotvecs), strict=True):
            rotations[joint] = rotations[RIG_PARENTS[joint]] @ local_rotation
    joints[HANDS[side_index]] = joints[fingers[MIDDLE_FINGER, 0]]
    rotations[HANDS[side_index]] = rotations[wrist]


def _remove_incomplete_fingers(mesh: SourceMesh, joints: FloatArray) -> None:
    for wrist, fingers in zip(WRISTS, FINGER_JOINTS.reshape(2, -1), strict=True):
        if np.isnan(joints[fingers]).any():
            mesh.weights[:, wrist] += mesh.weights[:, fingers].sum(1)
            mesh.weights[:, fingers] = 0


def convert_to_rest_pose(mesh: SourceMesh, joints: FloatArray, body: Skeleton) -> tuple[FloatArray, FloatArray]:
    """Move `mesh` into the rest pose, in place.

    Args:
        mesh: The model in the pose, axes and units of its file.
        joints: The rig's joints in the same space, (56, 3), with NaN for those that the model lacks.
        body: The skeleton of the person who wears the avatar.

    Returns:
        The rest positions of the joints, (56, 3), and of the left and the right fingertips, (10, 3).
    """
    room_from_model = _compute_room_from_model(mesh.vertices, joints, body)
    mesh.apply_transforms(room_from_model)
    joints = joints @ room_from_model[:, :3].T + room_from_model[:, 3]
    _add_missing_body_joints(joints)
    _remove_incomplete_fingers(mesh, joints)

    rotations = np.tile(np.eye(3), (RIG_JOINT_COUNT, 1, 1))
    for starts, ends in ((HIPS, KNEES), (KNEES, ANKLES)):
        rotations[starts] = compute_shortest_arc_rotation(joints[ends] - joints[starts], _DOWN)
    for side_index in range(len(SIDES)):
        _pose_arm(joints, rotations, side_index)
    rest_joints = joints.copy()
    for joint, parent in enumerate(RIG_PARENTS[1:], 1):
        rest_joints[joint] = rest_joints[parent] + rotations[parent] @ (joints[joint] - joints[parent])
    translations = rest_joints - np.matvec(rotations, joints)
    joint_transforms = np.concatenate([rotations, translations[..., None]], -1)
    mesh.apply_transforms(np.tensordot(mesh.weights, joint_transforms, 1))

    distal_joints = FINGER_JOINTS[..., -1].ravel()
    tip_offsets = _DISTAL_LENGTH_RATIO * (joints[distal_joints] - joints[distal_joints - 1])
    fingertips = rest_joints[distal_joints] + np.matvec(rotations[distal_joints], tip_offsets)
    floor = np.array([0, mesh.vertices[:, 1].min(), 0])
    mesh.vertices[:] -= floor
    rest_joints -= floor
    # A pose positions the pelvis, so at the wearer's pelvis height the soles are on the floor, whatever the leg length.
    rest_joints[PELVIS] = (0, body.joints[PELVIS, 1], 0)
    return rest_joints, fingertips - floor
