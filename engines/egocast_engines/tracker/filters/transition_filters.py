"""Filters that keep the pose continuous when an input drops out or resumes."""

from typing import Any

import numpy as np

from egocast.array_types import BoolArray, FloatArray
from egocast.body.pose import Pose
from egocast.body.skeleton import ELBOWS, HEAD, PELVIS, SHOULDERS, WRISTS
from egocast.rotations import (
    convert_matrix_to_quaternion,
    convert_matrix_to_rotvec,
    convert_quaternion_to_matrix,
    convert_quaternion_to_rotvec,
    convert_rotvec_to_matrix,
    convert_rotvec_to_quaternion,
    nlerp_quaternions,
)
from egocast_engines.body_model import HEADSET_FROM_HEAD_JOINT, load_body_model
from egocast_engines.tracker.features import Detections, TrackerInputs, compute_world_from_heading, estimate_head_tilt
from egocast_engines.tracker.ik_solver import ARM_LIMBS, END_EFFECTOR_JOINTS, PREDICTED_JOINT_COUNT

_HEAD_BLEND_S = 0.9
_HEIGHT_SMOOTHING_S = 0.12
_HEIGHT_RETURN_S = 0.25
_WRIST_BLEND_S = 0.4
_TRANSITION_DURATION_S = 0.7
_INITIAL_TIME_CONSTANT_S = 0.16
_MIN_TIME_CONSTANT_S = 1e-4
_INPUT_COUNT = 6
"""The head's orientation and position, two views and two wrists."""
_IDLE_BLEND_S = 1.0
_IDLE_EXIT_SPEED_RATIO = 1.5
_ARM_JOINTS = SHOULDERS + ELBOWS + WRISTS
_IDLE_ARM_ROTVECS = np.array([[0, -0.1, -1.3], [0, 0.1, 1.3], [0, -0.3, 0], [0, 0.3, 0], [0, 0, 0], [0, 0, 0]])


def _compute_smoothstep(fraction: Any) -> Any:
    return fraction * fraction * (3 - 2 * fraction)


class _FadingOffset:
    """An offset from a measurement that has just resumed to the value that was used without it."""

    def __init__(self) -> None:
        self._initial_offset: FloatArray = np.zeros(3)
        self._weight = 0.0

    def advance_fade(self, is_resuming: float, offset: FloatArray, step_s: float) -> FloatArray:
        """Return the remaining offset (3,). If `is_resuming` is 1, the fade restarts from `offset`."""
        self._initial_offset = np.where(is_resuming, offset, self._initial_offset)
        self._weight = np.maximum(np.maximum(self._weight, is_resuming) - step_s / _HEAD_BLEND_S, 0)
        remaining_offset: FloatArray = self._initial_offset * _compute_smoothstep(self._weight)
        return remaining_offset


class HeadDropoutFilter:
    """Substitutes for the head's orientation and position while they are not tracked, and blends back afterward.

    In both methods, the measurement is ignored if `is_tracked` is 0, and `previous` is the previous step's inputs.
    """

    def __init__(self) -> None:
        self._rotation_offset = _FadingOffset()
        self._position_offset = _FadingOffset()

    def filter_rotation(
        self, xyzw: FloatArray, is_tracked: float, detections: Detections, previous: TrackerInputs, step_s: float
    ) -> FloatArray:
        """Return `TrackerInputs.head`, for the headset's measured orientation `xyzw` (4,)."""
        estimated = compute_world_from_heading(previous.head) @ estimate_head_tilt(detections)
        substitute = np.where(detections.gravity_weights.any(), estimated, previous.head)
        measured = convert_quaternion_to_matrix(xyzw) @ HEADSET_FROM_HEAD_JOINT
        is_resuming = is_tracked * (1 - previous.has_head_orientation)
        jump = convert_matrix_to_rotvec(previous.head @ measured.T)
        offset = self._rotation_offset.advance_fade(is_resuming, jump, step_s)
        return np.where(is_tracked, convert_rotvec_to_matrix(offset) @ measured, substitute)

    def filter_position(
        self, position: FloatArray, is_tracked: float, previous: TrackerInputs, step_s: float
    ) -> FloatArray:
        """Return `TrackerInputs.eyes`, for the headset's measured `position` (3,)."""
        is_resuming = is_tracked * (1 - previous.has_head_position)
        offset = self._position_offset.advance_fade(is_resuming, previous.eyes - position, step_s)
        return np.where(is_tracked, position + offset, previous.eyes)


class HeightEstimator:
    """Moves a body whose head has no tracked position up or down, so that its lower foot is on the floor."""

    def __init__(self) -> None:
        self._offset_m: FloatArray = np.zeros(())
        self._has_offset = 0.0

    def update_offset(self, inputs: TrackerInputs, foot_clearance_m: float, step_s: float) -> FloatArray:
        """Return the vertical offset of the body, given the lower foot's height above the floor without it."""
        target_m = np.where(inputs.has_head_position, 0, -foot_clearance_m)
        time_constant_s = np.where(inputs.has_head_position, _HEIGHT_RETURN_S, _HEIGHT_SMOOTHING_S)
        remaining_m = (self._offset_m - target_m) * np.exp(-step_s / time_constant_s) * self._has_offset
        has_target = np.maximum(inputs.has_head_position, inputs.person_probability.any())
        self._offset_m = np.where(has_target, target_m + remaining_m, self._offset_m)
        self._has_offset = np.maximum(self._has_offset, has_target)
        return self._offset_m


class InputTransitionFilter:
    """Low-pass filters the estimate after the set of available inputs changes, which can make the estimate jump.

    The filter's time constant falls linearly to zero over the transition. A tracked head rotation replaces the
    estimated one, and is filtered only if its own tracking has just resumed.
    """

    def __init__(self) -> None:
        self._input_availability: BoolArray = np.zeros(_INPUT_COUNT, bool)
        self._remaining_s: FloatArray = np.zeros(())
        self._is_head_filtered = 0.0
        self._quaternions: FloatArray = np.zeros((PREDICTED_JOINT_COUNT, 4))
        self._relative_positions = np.zeros((len(END_EFFECTOR_JOINTS), 3))

    def smooth_estimate(
        self, inputs: TrackerInputs, rotations: FloatArray, end_effector_positions: FloatArray, step_s: float
    ) -> tuple[FloatArray, FloatArray]:
        """Return the filtered global `rotations` (22, 3, 3) and world `end_effector_positions` (4, 3)."""
        flags = inputs.has_head_orientation, inputs.has_head_position, *inputs.person_probability, *inputs.has_wrists
        availability = np.stack(flags) > 0.5
        has_changed = (availability != self._input_availability).any()
        self._input_availability = availability
        self._remaining_s = np.maximum(np.where(has_changed, _TRANSITION_DURATION_S, self._remaining_s) - step_s, 0)
        self._is_head_filtered = np.maximum(
            1 - inputs.has_head_orientation, self._is_head_filtered * (self._remaining_s > 0)
        )
        time_constant_s = _INITIAL_TIME_CONSTANT_S * self._remaining_s / _TRANSITION_DURATION_S
        decay = np.exp(-step_s / np.maximum(time_constant_s, _MIN_TIME_CONSTANT_S)) * (self._remaining_s > 0)

        rotations[HEAD] = np.where(inputs.has_head_orientation, inputs.head, rotations[HEAD])
        joint_decays = decay * np.ones((PREDICTED_JOINT_COUNT, 1))
        joint_decays[HEAD] *= self._is_head_filtered
        self._quaternions = nlerp_quaternions(convert_matrix_to_quaternion(rotations), self._quaternions, joint_decays)
        # Positions are filtered relative to the eyes, so that the limbs do not lag behind the head.
        relative_positions = end_effector_positions - inputs.eyes
        self._relative_positions = relative_positions + decay * (self._relative_positions - relative_positions)
        return convert_quaternion_to_matrix(self._quaternions), self._relative_positions + inputs.eyes


class WristCorrectionFilter:
    """Fades the offset from a wrist's estimate to its measurement in when tracking starts, and out when it stops."""

    def __init__(self) -> None:
        # The first axis is position, then rotation. The second is left, then right.
        self._corrections: FloatArray = np.zeros((2, 2, 3))
        self._blend_weights = np.zeros((2, 2))

    def correct_wrists(
        self, inputs: TrackerInputs, rotations: FloatArray, end_effector_positions: FloatArray, step_s: float
    ) -> FloatArray:
        """Correct the wrists in `rotations` (22, 3, 3) and `end_effector_positions` (4, 3), in place.

        Returns:
            The weight (2,) of each wrist's measured position, from 0 to 1.
        """
        is_measured = np.stack([inputs.has_wrists, inputs.has_wrist_rotations])
        position_errors = inputs.wrists - end_effector_positions[ARM_LIMBS]
        rotation_errors = convert_matrix_to_rotvec(inputs.wrist_rotations @ rotations[WRISTS].mT)
        errors = np.stack([position_errors, rotation_errors])
        self._corrections = np.where(is_measured[..., None], errors, self._corrections)

        fade_directions = 2 * is_measured - 1
        self._blend_weights = (self._blend_weights + fade_directions * step_s / _WRIST_BLEND_S).clip(0, 1)
        weights = _compute_smoothstep(self._blend_weights)
        position_offsets, rotvec_offsets = self._corrections * weights[..., None]
        end_effector_positions[ARM_LIMBS] += position_offsets
        rotations[WRISTS] = convert_rotvec_to_matrix(rotvec_offsets) @ rotations[WRISTS]
        position_weights: FloatArray = weights[0]
        return position_weights


class IdlePoseBlender:
    """When all inputs are lost, holds the last pose, seated or standing, and lowers its arms.

    It is not compiled, because it computes nothing while there is an input.
    """

    def __init__(self) -> None:
        self._blend_weight = 0.0
        self._held_pose: Pose | None = None

    def blend_pose(self, pose: Pose, is_lost: bool, betas: FloatArray, step_s: float) -> Pose:
        """Return `pose` blended toward the idle pose.

        Args:
            pose: The solved pose.
            is_lost: Whether all inputs are lost.
            betas: The shape coefficients that `pose` was solved for, (10,).
            step_s: The time since the previous step.
        """
        blend_speed = 1 if is_lost else -_IDLE_EXIT_SPEED_RATIO
        self._blend_weight = min(max(self._blend_weight + blend_speed * step_s / _IDLE_BLEND_S, 0), 1)
        if self._held_pose is None or not self._blend_weight:
            self._held_pose = pose
        if not self._blend_weight:
            return pose

        weight = _compute_smoothstep(self._blend_weight)
        source_pose = self._held_pose if is_lost else pose
        idle_rotvecs = self._held_pose.rotvecs.copy()
        idle_rotvecs[_ARM_JOINTS] = _IDLE_ARM_ROTVECS
        rotvecs = source_pose.rotvecs + weight * (idle_rotvecs - source_pose.rotvecs)
        # The pelvis has no joint limits, so its rotation vector can wrap around and cannot be interpolated linearly.
        pelvis_quaternion = nlerp_quaternions(
            convert_rotvec_to_quaternion(source_pose.rotvecs[PELVIS]),
            convert_rotvec_to_quaternion(idle_rotvecs[PELVIS]),
            weight,
        )
        rotvecs[PELVIS] = convert_quaternion_to_rotvec(pelvis_quaternion)

        pelvis = source_pose.pelvis + weight * (self._held_pose.pelvis - source_pose.pelvis)
        rest_joints = load_body_model().compute_skeleton(betas).joints
        _, joints = Pose(pose.time_s, pelvis, rotvecs).compute_forward_kinematics(rest_joints)
        pelvis[1] -= min(joints[:, 1].min(), 0)
        return Pose(pose.time_s, pelvis, rotvecs, pose.confidence)
