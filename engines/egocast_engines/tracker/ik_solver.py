"""Inverse kinematics, which makes the pose fusion network's estimate satisfy the hard constraints.

In the solved pose, the head matches the headset, tracked wrists are at their measured positions, no joint is below the
floor, and every joint is within its limits. The four limbs are ordered left arm, right arm, left leg, right leg.
Positions are in the world, in meters.
"""

from dataclasses import dataclass

import numpy as np

from egocast.array_types import FloatArray
from egocast.body.joint_limits import clamp_to_joint_limits
from egocast.body.skeleton import (
    ANKLES,
    ELBOWS,
    HEAD,
    HIPS,
    KNEES,
    PELVIS,
    SHOULDERS,
    TOES,
    WRISTS,
    compute_global_rotations,
    compute_joint_positions,
    compute_local_rotations,
)
from egocast.rotations import (
    compute_cross_product,
    compute_shortest_arc_rotation,
    convert_matrix_to_rotvec,
    convert_rotvec_to_matrix,
    normalize_vectors,
)
from egocast_engines.body_model import HINGE_AXES

PREDICTED_JOINT_COUNT = 22
"""The pose fusion network predicts the rotations of all joints except the two hands."""
END_EFFECTOR_JOINTS = WRISTS + ANKLES
"""The network also predicts these joints' positions, which is more accurate than forward kinematics."""
ARM_LIMBS = slice(0, 2)
LEG_LIMBS = slice(2, 4)

_ROOT_JOINTS = np.array(SHOULDERS + HIPS)
_HINGE_JOINTS = np.array(ELBOWS + KNEES)
_END_JOINTS = np.array(END_EFFECTOR_JOINTS)
_ANKLE_JOINTS = slice(ANKLES[0], ANKLES[1] + 1)
_TOE_JOINTS = slice(TOES[0], TOES[1] + 1)
_HINGE_COLUMN_VECTORS = HINGE_AXES[:, :, None]
_ROTATION_SOURCE_JOINTS = np.array([*range(PREDICTED_JOINT_COUNT), *WRISTS])
"""For each of the 24 joints, the predicted joint whose rotation it takes: each hand follows its wrist."""

_REST_AXIS_WEIGHT = 0.01
"""The weight of the anatomical hinge axis, which defines the bending plane of a straight limb."""
_MIN_BEND_COSINE = -0.9
_MAX_DAMPED_EXTENSION_RAD = 0.5
_DAMPING_M = 0.12
_MAX_OVERSHOOT_M = np.array([np.inf, np.inf, 0.01, 0.01])
"""How far each limb may extend past an estimated target. The legs are limited so that they stay above the floor."""
_MIN_ANKLE_HEIGHT_RATIO = 0.9
_MIN_TOE_HEIGHT_M = 0.006
_MIN_HORIZONTAL_FOOT_LENGTH_M2 = 1e-4


@dataclass
class IkTargets:
    """The solver's input.

    Attributes:
        rotations: Estimated global rotations, (22, 3, 3). The head's rotation is a hard constraint.
        end_effector_positions: Target positions of the wrists and the ankles, (4, 3).
        toe_positions: Target positions of the toes, (2, 3).
        target_weights: 1 where a target position is measured, and 0 where it is estimated, (4,).
        hinge_offsets: How far to move each elbow and knee from where `rotations` put it, (4, 3).
        head_joint: The position of the head joint, (3,).
        rest_joints: The subject's joints in the T-pose, (24, 3).
    """

    rotations: FloatArray
    end_effector_positions: FloatArray
    toe_positions: FloatArray
    target_weights: FloatArray
    hinge_offsets: FloatArray
    head_joint: FloatArray
    rest_joints: FloatArray


@dataclass
class IkSolution:
    """The solver's result.

    Attributes:
        rotvecs: Local rotation vectors, (24, 3).
        joints: Joint positions, (24, 3).
        lift_m: How far the body, with its head, was raised so that no joint is below the floor.
    """

    rotvecs: FloatArray
    joints: FloatArray
    lift_m: float


def _compute_dot_product(left: FloatArray, right: FloatArray) -> FloatArray:
    product: FloatArray = np.vecdot(left, right)
    return product


def _compute_head_anchored_joints(global_rotations: FloatArray, targets: IkTargets) -> FloatArray:
    """Return the joint positions (24, 3), translated so that the head joint is at its target."""
    joints = compute_joint_positions(global_rotations, targets.rest_joints, targets.head_joint)
    anchored_joints: FloatArray = joints + (targets.head_joint - joints[HEAD])
    return anchored_joints


def _compute_bend_rotvecs(
    upper_bones: FloatArray,
    lower_bones: FloatArray,
    root_rotations: FloatArray,
    target_distances: FloatArray,
    target_weights: FloatArray,
) -> FloatArray:
    """Return the additional rotation (4, 3) of each elbow and knee that makes its limb span `target_distances`."""
    plane_normals = compute_cross_product(upper_bones, lower_bones)
    rest_axes = (root_rotations @ _HINGE_COLUMN_VECTORS)[..., 0]
    hinge_axes = normalize_vectors(plane_normals + _REST_AXIS_WEIGHT * rest_axes)

    # The cosine and the sine of the current bend angle, each multiplied by both bones' lengths.
    scaled_cosines = _compute_dot_product(upper_bones, lower_bones)
    scaled_sines = _compute_dot_product(plane_normals, hinge_axes)
    length_products = np.hypot(scaled_cosines, scaled_sines)
    squared_length_sums = _compute_dot_product(upper_bones, upper_bones)
    squared_length_sums += _compute_dot_product(lower_bones, lower_bones)

    # The law of cosines gives the bend angle for the target distance, and for the greatest distance allowed.
    distances = np.stack([target_distances, target_distances + _MAX_OVERSHOOT_M])
    bend_cosines = ((distances**2 - squared_length_sums) / (2 * length_products)).clip(_MIN_BEND_COSINE, 1)
    exact_angles, min_angles = np.arccos(bend_cosines) - np.arctan2(scaled_sines, scaled_cosines)

    # A nearly straight limb is close to a singularity, so estimated targets get a damped least-squares step.
    spans = np.sqrt(squared_length_sums + 2 * scaled_cosines) + 1e-6
    jacobians = np.abs(scaled_sines) / spans
    damped_angles = (spans - target_distances) * jacobians / (jacobians**2 + _DAMPING_M**2)
    damped_angles = np.maximum(np.maximum(damped_angles, min_angles), -_MAX_DAMPED_EXTENSION_RAD)

    angles = damped_angles + target_weights * (exact_angles - damped_angles)
    rotvecs: FloatArray = hinge_axes * angles[..., None]
    return rotvecs


def _solve_two_bone_ik(global_rotations: FloatArray, joints: FloatArray, targets: IkTargets) -> FloatArray:
    """Update the four limbs in `global_rotations`, in place, and return the end effectors' positions (4, 3)."""
    root_positions = joints.take(_ROOT_JOINTS, 0)
    hinge_positions = joints.take(_HINGE_JOINTS, 0)
    root_rotations = global_rotations.take(_ROOT_JOINTS, 0)
    upper_bones = hinge_positions - root_positions
    lower_bones = joints.take(_END_JOINTS, 0) - hinge_positions

    target_positions = targets.end_effector_positions.copy()
    min_ankle_heights = _MIN_ANKLE_HEIGHT_RATIO * targets.rest_joints[_ANKLE_JOINTS, 1]
    target_positions[LEG_LIMBS, 1] = np.maximum(target_positions[LEG_LIMBS, 1], min_ankle_heights)
    target_vectors = target_positions - root_positions
    target_distances = np.sqrt(_compute_dot_product(target_vectors, target_vectors))

    bend_rotations = convert_rotvec_to_matrix(
        _compute_bend_rotvecs(upper_bones, lower_bones, root_rotations, target_distances, targets.target_weights)
    )
    limb_vectors = upper_bones + (bend_rotations @ lower_bones[..., None])[..., 0]
    swing_rotations = compute_shortest_arc_rotation(limb_vectors, target_vectors)
    global_rotations[_ROOT_JOINTS] = swing_rotations @ root_rotations
    global_rotations[_HINGE_JOINTS] = swing_rotations @ bend_rotations @ global_rotations.take(_HINGE_JOINTS, 0)
    end_positions: FloatArray = root_positions + (swing_rotations @ limb_vectors[..., None])[..., 0]
    return end_positions


def _move_hinges(global_rotations: FloatArray, joints: FloatArray, offsets: FloatArray) -> None:
    """Rotate the upper arms and the thighs toward the offset elbows and knees. Both arrays are updated in place."""
    upper_bones = joints[_HINGE_JOINTS] - joints[_ROOT_JOINTS]
    swing_rotations = compute_shortest_arc_rotation(upper_bones, upper_bones + offsets)
    global_rotations[_ROOT_JOINTS] = swing_rotations @ global_rotations[_ROOT_JOINTS]
    displacements = (swing_rotations @ upper_bones[..., None])[..., 0] - upper_bones
    joints[_HINGE_JOINTS] += displacements
    joints[_END_JOINTS] += displacements
    joints[_TOE_JOINTS] += displacements[LEG_LIMBS]


def _aim_feet(
    global_rotations: FloatArray, joints: FloatArray, ankle_positions: FloatArray, toe_positions: FloatArray
) -> None:
    """Rotate each foot in `global_rotations`, in place, toward its toes' target, and keep the toes above the floor.

    A leg that is too short for its ankle's target therefore raises the heel, and the toes stay where they are.
    """
    foot_vectors = joints[_TOE_JOINTS] - joints[_ANKLE_JOINTS]
    squared_lengths = _compute_dot_product(foot_vectors, foot_vectors)
    target_vectors = toe_positions - ankle_positions
    aimed_y = normalize_vectors(target_vectors)[..., 1] * np.sqrt(squared_lengths)
    aimed_y = np.maximum(aimed_y, _MIN_TOE_HEIGHT_M - ankle_positions[..., 1])
    horizontal_lengths = np.sqrt(np.maximum(squared_lengths - aimed_y**2, _MIN_HORIZONTAL_FOOT_LENGTH_M2))
    aimed_vectors = normalize_vectors(target_vectors * (1, 0, 1)) * horizontal_lengths[..., None]
    aimed_vectors[..., 1] = aimed_y
    aim_rotations = compute_shortest_arc_rotation(foot_vectors, aimed_vectors)
    global_rotations[_ANKLE_JOINTS] = aim_rotations @ global_rotations[_ANKLE_JOINTS]
    global_rotations[_TOE_JOINTS] = aim_rotations @ global_rotations[_TOE_JOINTS]


def _apply_joint_limits(global_rotations: FloatArray, targets: IkTargets) -> tuple[FloatArray, FloatArray]:
    """Return the clamped local rotation vectors (24, 3), and their global rotations (24, 3, 3)."""
    rotvecs = clamp_to_joint_limits(convert_matrix_to_rotvec(compute_local_rotations(global_rotations)))
    local_rotations = convert_rotvec_to_matrix(rotvecs)
    # Clamping the spine and the neck changes the head's rotation. Rotating the whole body restores it.
    head_correction = targets.rotations[HEAD] @ compute_global_rotations(local_rotations)[HEAD].T
    local_rotations[PELVIS] = head_correction @ local_rotations[PELVIS]
    return rotvecs, compute_global_rotations(local_rotations)


def solve_ik(targets: IkTargets) -> IkSolution:
    """Return the pose that satisfies `targets`."""
    estimated_rotations = targets.rotations.take(_ROTATION_SOURCE_JOINTS, 0)
    # The torso is clamped first, because it positions the limbs' roots. Hands and feet keep their global rotations.
    _, global_rotations = _apply_joint_limits(estimated_rotations, targets)
    global_rotations[_END_JOINTS] = estimated_rotations[_END_JOINTS]
    joints = _compute_head_anchored_joints(global_rotations, targets)
    _move_hinges(global_rotations, joints, targets.hinge_offsets)
    end_positions = _solve_two_bone_ik(global_rotations, joints, targets)
    _aim_feet(global_rotations, joints, end_positions[LEG_LIMBS], targets.toe_positions)

    rotvecs, global_rotations = _apply_joint_limits(global_rotations, targets)
    rotvecs[PELVIS] = convert_matrix_to_rotvec(global_rotations[PELVIS])
    joints = _compute_head_anchored_joints(global_rotations, targets)
    lift_m = np.maximum(-joints[:PREDICTED_JOINT_COUNT, 1].min(), 0)
    joints[:, 1] += lift_m
    return IkSolution(rotvecs, joints, lift_m)
