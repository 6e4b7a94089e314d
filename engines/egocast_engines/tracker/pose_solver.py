"""Turns a prediction into a pose. It is the compiled stage after the fusion network."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from egocast.array_types import FloatArray
from egocast.body.skeleton import ANKLES, HEAD, PELVIS
from egocast_engines.body_model import Skeleton, load_body_model
from egocast_engines.tracker.confidence import convert_error_to_confidence, estimate_error_m
from egocast_engines.tracker.features import TrackerInputs
from egocast_engines.tracker.filters.arm_filter import ArmFilter
from egocast_engines.tracker.filters.foot_lock import FootLock
from egocast_engines.tracker.filters.keypoint_fit import KeypointFit, transform_to_front_camera
from egocast_engines.tracker.filters.shape_estimator import ShapeEstimator
from egocast_engines.tracker.filters.transition_filters import (
    HeightEstimator,
    InputTransitionFilter,
    WristCorrectionFilter,
)
from egocast_engines.tracker.fusion import PosePrediction
from egocast_engines.tracker.ik_solver import LEG_LIMBS, IkTargets, solve_ik

_CONFIDENCE_SMOOTHING_S = 0.15
_MIN_VIEW_WEIGHT = 0.05
_UP = np.array([0.0, 1.0, 0.0])


@dataclass
class SolvedPose:
    """The result of one step.

    Attributes:
        pelvis: As in `Pose`, (3,).
        rotvecs: As in `Pose`, (24, 3).
        confidence: As in `Pose`.
        is_idle: 1 if there is no input, and otherwise 0.
        foot_contacts: 1 for each planted foot, left and right, (2,).
        betas: The current estimate of the shape coefficients, (10,).
        posed_betas: The shape that the pose was solved for, (10,).
    """

    pelvis: FloatArray
    rotvecs: FloatArray
    confidence: float
    is_idle: float
    foot_contacts: FloatArray
    betas: FloatArray
    posed_betas: FloatArray


class PoseSolver:
    """One subject's filters, as a record. `TrackerState` describes the arguments."""

    def __init__(self, betas: FloatArray | None, foot_lock_strength: float) -> None:
        self._shape_estimator = ShapeEstimator(betas)
        self._posed_betas = self._shape_estimator.betas
        self._is_shape_fixed = np.array(betas is not None)
        self._transition_filter = InputTransitionFilter()
        self._height_estimator = HeightEstimator()
        self._keypoint_fit = KeypointFit()
        self._arm_filter = ArmFilter()
        self._wrist_filter = WristCorrectionFilter()
        self._foot_lock = FootLock(foot_lock_strength)
        self._confidence = 0.0

    def set_shape(self, betas: FloatArray) -> None:
        """Solve all later poses for `betas` (10,)."""
        self._posed_betas = betas
        self._is_shape_fixed = np.array(True)

    def solve_pose(self, inputs: TrackerInputs, prediction: PosePrediction, step_s: float) -> tuple[Self, SolvedPose]:
        """Advance by `step_s`. Return this solver, and a pose that satisfies the measurements and the joint limits."""
        skeleton = self._update_shape(inputs, prediction, step_s)
        targets, eyes = self._build_ik_targets(inputs, prediction, skeleton, step_s)
        solution = solve_ik(targets)

        lifted_eyes = eyes + solution.lift_m * _UP
        joints, keypoints = transform_to_front_camera(inputs, targets.rotations[HEAD], lifted_eyes, solution.joints)
        unfitted_joints = self._keypoint_fit.remove_leg_offsets(joints)
        # The fit corrects the estimate, and must not work against the foot lock.
        unlocked_joints = joints.copy()
        unlocked_joints[ANKLES] -= self._foot_lock.toe_offsets
        self._keypoint_fit.update_offsets(inputs, unlocked_joints, keypoints, step_s)
        is_idle = (1 - inputs.has_head_orientation) * (inputs.person_probability.max() < _MIN_VIEW_WEIGHT)
        error_m = estimate_error_m(
            prediction.error_m, solution.lift_m, unfitted_joints, keypoints, inputs.person_probability[0]
        )
        confidence = (1 - is_idle) * convert_error_to_confidence(error_m)
        self._confidence += (confidence - self._confidence) * np.minimum(step_s / _CONFIDENCE_SMOOTHING_S, 1)
        return self, SolvedPose(
            solution.joints[PELVIS],
            solution.rotvecs,
            self._confidence,
            is_idle,
            self._foot_lock.is_in_contact,
            self._shape_estimator.betas,
            self._posed_betas,
        )

    def _update_shape(self, inputs: TrackerInputs, prediction: PosePrediction, step_s: float) -> Skeleton:
        self._shape_estimator.add_prediction(inputs, prediction.betas, step_s)
        self._posed_betas = np.where(self._is_shape_fixed, self._posed_betas, self._shape_estimator.betas)
        self._is_shape_fixed = np.maximum(self._is_shape_fixed, self._shape_estimator.has_converged)
        return load_body_model().compute_skeleton(self._posed_betas)

    def _build_ik_targets(
        self, inputs: TrackerInputs, prediction: PosePrediction, skeleton: Skeleton, step_s: float
    ) -> tuple[IkTargets, FloatArray]:
        """Combine the prediction with the measurements. Return the targets, and the eyes' position (3,) in them."""
        rotations, positions = self._transition_filter.smooth_estimate(
            inputs, prediction.rotations, prediction.end_effector_positions, step_s
        )
        lower_foot_clearance_m = positions[LEG_LIMBS, 1].min() - skeleton.joints[ANKLES[0], 1]
        height_offset = self._height_estimator.update_offset(inputs, lower_foot_clearance_m, step_s) * _UP
        positions += height_offset
        hinge_offsets, end_effector_offsets = self._keypoint_fit.offsets.reshape(2, 4, 3)
        positions += end_effector_offsets
        self._arm_filter.filter_arms(rotations, positions, step_s)
        wrist_weights = self._wrist_filter.correct_wrists(inputs, rotations, positions, step_s)
        toes = self._foot_lock.apply_lock(
            positions[LEG_LIMBS], rotations, skeleton.joints, prediction, inputs.has_head_position, step_s
        )

        eyes = inputs.eyes + height_offset
        head_joint = eyes - rotations[HEAD] @ skeleton.eyes_from_head
        target_weights = np.concatenate([wrist_weights, np.zeros(len(ANKLES))])
        return IkTargets(rotations, positions, toes, target_weights, hinge_offsets, head_joint, skeleton.joints), eyes
