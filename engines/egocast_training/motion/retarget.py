"""Retargets BVH motion to the SMPL skeleton.

Each source joint's global rotation is expressed relative to a reference pose, and the limbs of that pose are
aligned with a T-pose. `joint_map` is the result of `find_joints`: SMPL joint index to source joint index.
"""

from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np

from egocast.array_types import FloatArray
from egocast.body.skeleton import (
    ANKLES,
    COLLARS,
    ELBOWS,
    HEAD,
    HIPS,
    JOINT_COUNT,
    JOINT_NAMES,
    KNEES,
    NECK,
    PARENTS,
    PELVIS,
    SHOULDERS,
    TOES,
    WRISTS,
    compute_local_rotations,
)
from egocast.rotations import (
    compute_shortest_arc_rotation,
    convert_matrix_to_quaternion,
    convert_quaternion_to_matrix,
    convert_rotvec_to_matrix,
    nlerp_quaternions,
    normalize_vectors,
)
from egocast_training.motion.bvh_reader import BvhMotion
from egocast_training.motion.clip import FPS, MotionClip
from egocast_training.motion.joint_names import SPINE_JOINTS, find_joints

_OPTIONAL_JOINTS = {HEAD, *COLLARS, *WRISTS, *TOES}
_LIMBS = [
    ([pair[side] for pair in chain], np.array(direction, float))
    for side, sign in enumerate((1, -1))
    for chain, direction in (((SHOULDERS, ELBOWS, WRISTS), (sign, 0, 0)), ((HIPS, KNEES, ANKLES), (0, -1, 0)))
]
"""The three joints of each limb, and its direction in the T-pose."""

_MIN_AXIS_SNAP_COSINE = 0.94
"""A torso within 20° of a coordinate axis is assumed to be meant to lie along it."""
_FULL_TWIST_BEND_SINE = 0.35
"""From this bend of an elbow or knee, the plane of the limb fully determines its twist."""
# Thresholds on `_ReferencePose.compute_t_pose_similarity`.
_MIN_CALIBRATION_FRAME_SIMILARITY = 0.99
_MIN_ZERO_POSE_SIMILARITY = 0.8
_MIN_ZERO_POSE_ADVANTAGE = 0.005


@dataclass(frozen=True)
class _ReferencePose:
    """A pose of the source skeleton, rotated so that +Y is up and the body faces +Z."""

    rotations: FloatArray
    """(J, 3, 3): global rotations."""
    positions: FloatArray
    """(J, 3)."""

    @classmethod
    def from_source_pose(cls, rotations: FloatArray, positions: FloatArray, joint_map: dict[int, int]) -> Self:
        hips = positions[_get_source_joints(joint_map, HIPS)]
        shoulders = positions[_get_source_joints(joint_map, SHOULDERS)]
        up = normalize_vectors(shoulders.mean(0) - hips.mean(0))
        nearest_axis = _find_nearest_axis(up)
        if up @ nearest_axis > _MIN_AXIS_SNAP_COSINE:
            up = nearest_axis
        forward = normalize_vectors(np.cross(hips[0] - hips[1], up))
        body_from_source = np.array([np.cross(up, forward), up, forward])
        return cls(body_from_source @ rotations, positions @ body_from_source.T)

    def compute_t_pose_similarity(self, joint_map: dict[int, int]) -> float:
        """Return the mean cosine between the upper arms and thighs of this pose and those of a T-pose."""
        cosines = []
        for (root, middle, _), direction in _LIMBS:
            bone = self.positions[joint_map[middle]] - self.positions[joint_map[root]]
            cosines.append(normalize_vectors(bone) @ direction)
        return float(np.mean(cosines))


def _get_source_joints(joint_map: dict[int, int], joints: list[int]) -> list[int]:
    return [joint_map[joint] for joint in joints]


def _find_nearest_axis(direction: FloatArray) -> FloatArray:
    """Return the signed coordinate axis (3,) that is closest to `direction`."""
    axis = int(np.abs(direction).argmax())
    return np.asarray(np.copysign(np.eye(3)[axis], direction[axis]))


def _get_ancestors(bvh: BvhMotion, joint: int) -> list[int]:
    """Return the joints from the root to `joint`, inclusive."""
    return [] if joint < 0 else [*_get_ancestors(bvh, bvh.parents[joint]), joint]


def _find_common_ancestor(bvh: BvhMotion, left: int, right: int) -> int:
    return [joint for joint in _get_ancestors(bvh, left) if joint in _get_ancestors(bvh, right)][-1]


def _find_chain(bvh: BvhMotion, start: int, end: int) -> list[int]:
    """Return `start`, followed by the joints from the root to `end` that are not ancestors of `start`."""
    return [start, *(joint for joint in _get_ancestors(bvh, end) if joint not in _get_ancestors(bvh, start))]


def _interpolate_chain(rotations: FloatArray, chain: list[int], fraction: float) -> FloatArray:
    """Interpolate `rotations` (T, J, 3, 3) at `fraction` of the length of `chain`. Returns (T, 3, 3)."""
    position = fraction * (len(chain) - 1)
    start_xyzw = convert_matrix_to_quaternion(rotations[:, chain[int(position)]])
    end_xyzw = convert_matrix_to_quaternion(rotations[:, chain[int(np.ceil(position))]])
    return convert_quaternion_to_matrix(nlerp_quaternions(start_xyzw, end_xyzw, position % 1))


def _align_twist_to_hinge(upper: FloatArray, lower: FloatArray, bone_axis: FloatArray, bend_z: int) -> FloatArray:
    """Twist the upper bone of a limb, so that the lower bone bends in the anatomical direction.

    Args:
        upper: (T, 3, 3) global rotations of the upper arm or thigh.
        lower: (T, 3, 3) global rotations of the forearm or shin.
        bone_axis: (3,) direction of the limb in the T-pose.
        bend_z: 1 if the limb bends toward +Z, and -1 if it bends toward -Z.
    """
    bend = (upper.swapaxes(1, 2) @ lower @ bone_axis) * (1 - np.abs(bone_axis))
    target_direction = np.array([0, 0, float(bend_z)])
    # A straight limb defines no plane, so it keeps its twist.
    weight = np.clip(np.linalg.norm(bend, axis=1) / _FULL_TWIST_BEND_SINE, 0, 1) ** 2
    twist_rad = np.arctan2(np.cross(target_direction, bend) @ bone_axis, bend @ target_direction)
    return upper @ convert_rotvec_to_matrix((twist_rad * weight)[:, None] * bone_axis)


def _retarget_spine(bvh: BvhMotion, joint_map: dict[int, int], rotations: FloatArray) -> dict[int, FloatArray]:
    """Return the rotations (T, 3, 3) of the pelvis, spine and neck, for a source spine with any number of joints."""
    pelvis = _find_common_ancestor(bvh, *_get_source_joints(joint_map, HIPS))
    chest = _find_common_ancestor(bvh, *_get_source_joints(joint_map, SHOULDERS))
    spine = _find_chain(bvh, pelvis, chest)
    targets = {
        joint: _interpolate_chain(rotations, spine, index / len(SPINE_JOINTS))
        for index, joint in enumerate([PELVIS, *SPINE_JOINTS])
    }
    if HEAD in joint_map:
        targets[NECK] = _interpolate_chain(rotations, _find_chain(bvh, chest, joint_map[HEAD]), 0.5)
    return targets


def _retarget_global_rotations(bvh: BvhMotion, joint_map: dict[int, int], reference: _ReferencePose) -> FloatArray:
    """Return (T, 24, 3, 3) rotations in the file's world frame. An unmapped joint has its parent's rotation."""
    relative_rotations = bvh.rotations @ reference.rotations.swapaxes(1, 2)
    targets: dict[int, FloatArray] = {joint: relative_rotations[:, source] for joint, source in joint_map.items()}
    targets |= _retarget_spine(bvh, joint_map, relative_rotations)

    for limb, direction in _LIMBS:
        t_pose_from_reference: FloatArray = np.eye(3)
        for joint, child in pairwise(limb):
            # Without a wrist, the forearm ends at the elbow's first child.
            source_child = joint_map.get(child) or bvh.parents.index(joint_map[joint])
            bone = reference.positions[source_child] - reference.positions[joint_map[joint]]
            alignment = compute_shortest_arc_rotation(t_pose_from_reference @ bone, direction)
            t_pose_from_reference = alignment @ t_pose_from_reference
            targets[joint] = targets[joint] @ t_pose_from_reference.T
        root, middle, end = limb
        if end in WRISTS and end in targets:
            targets[end] = targets[end] @ t_pose_from_reference.T
        targets[root] = _align_twist_to_hinge(targets[root], targets[middle], direction, 1 if root in SHOULDERS else -1)

    global_rotations = np.empty((len(relative_rotations), JOINT_COUNT, 3, 3))
    for joint in range(JOINT_COUNT):
        global_rotations[:, joint] = targets[joint] if joint in targets else global_rotations[:, PARENTS[joint]]
    return global_rotations


def _select_reference_pose(bvh: BvhMotion, joint_map: dict[int, int]) -> tuple[_ReferencePose, int]:
    """Return the reference pose, and the index of the first frame that is motion and not a calibration T-pose."""
    identities = np.tile(np.eye(3), (len(bvh.names), 1, 1))
    zero_pose = _ReferencePose.from_source_pose(identities, bvh.zero_pose, joint_map)
    first_pose = _ReferencePose.from_source_pose(bvh.rotations[0], bvh.positions[0], joint_map)
    first_similarity = first_pose.compute_t_pose_similarity(joint_map)
    # The zero pose of some exporters is not a human pose. The first frame always is one.
    threshold = max(_MIN_ZERO_POSE_SIMILARITY, first_similarity + _MIN_ZERO_POSE_ADVANTAGE)
    reference = zero_pose if zero_pose.compute_t_pose_similarity(joint_map) > threshold else first_pose
    has_calibration_frame = first_similarity > _MIN_CALIBRATION_FRAME_SIMILARITY and len(bvh.positions) > 1
    return reference, int(has_calibration_frame)


def retarget_motion(bvh: BvhMotion) -> tuple[MotionClip, list[str]]:
    """Return the motion at 30 fps, and the names of the optional SMPL joints that have no source joint.

    Raises:
        InputError: A required joint has no source joint.
    """
    joint_map = find_joints(bvh.names)
    reference, first_frame = _select_reference_pose(bvh, joint_map)
    hips, knees, ankles, shoulders = (
        bvh.positions[first_frame:, _get_source_joints(joint_map, pair)] for pair in (HIPS, KNEES, ANKLES, SHOULDERS)
    )
    up = _find_nearest_axis((shoulders - ankles).mean((0, 1)))
    # The shortest arc between opposite directions is undefined.
    is_inverted = up[1] < 0
    y_up = np.array([0, 1.0, 0])
    world_from_source = np.diag([1.0, -1, -1]) if is_inverted else compute_shortest_arc_rotation(up, y_up)
    leg_length = (np.linalg.norm(hips - knees, axis=-1) + np.linalg.norm(knees - ankles, axis=-1)).mean()

    global_rotations = world_from_source @ _retarget_global_rotations(bvh, joint_map, reference)[first_frame:]
    xyzw = convert_matrix_to_quaternion(compute_local_rotations(global_rotations))
    clip = MotionClip(xyzw, hips.mean(1) @ world_from_source.T / leg_length)
    unmapped_names = [JOINT_NAMES[joint] for joint in sorted(_OPTIONAL_JOINTS - set(joint_map))]
    return clip.convert_frame_rate(bvh.fps, FPS), unmapped_names
