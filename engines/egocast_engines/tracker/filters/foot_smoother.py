"""Removes foot skating from a recording. Unlike a lock, it puts a planted foot at the mean of its estimates."""

from collections.abc import Sequence

import numpy as np

from egocast.array_types import FloatArray
from egocast.body.skeleton import TOES
from egocast_engines.tracker.filters.foot_lock import compute_foot_vectors, compute_soft_threshold
from egocast_engines.tracker.fusion import PosePrediction
from egocast_engines.tracker.ik_solver import LEG_LIMBS

_TIME_CONSTANT_S = 1.0
_MAX_SPEED_M_PER_S = 0.3
_MAX_CLEARANCE_M = 0.06
"""The smoothing fades out as the toes exceed that speed, or this height above the floor."""
_MAX_STEP_S = 0.5


class FootSmoother:
    """A Rauch-Tung-Striebel smoother of the toes, whose process noise is small while they are low and slow.

    Variances are relative to that of one estimate.
    """

    def __init__(self) -> None:
        # The last step before the next window: its estimate, its filtered position, and the latter's precision.
        self._previous_toes = np.zeros((2, 3))
        self._mean = np.zeros((2, 3))
        self._precision = np.zeros((2, 1))

    def smooth_feet(
        self,
        predictions: Sequence[PosePrediction],
        steps_s: FloatArray,
        has_head_position: FloatArray,
        rest_joints: FloatArray,
        consumed_count: int,
    ) -> None:
        """Move the ankles of one window's N `predictions`, in place.

        Args:
            predictions: Those of consecutive steps.
            steps_s: The time from each step's predecessor to it, (N,).
            has_head_position: (N,). Where it is 0, the floor moves, and nothing is smoothed.
            rest_joints: The subject's joints in the T-pose, (24, 3).
            consumed_count: The index in `predictions` at which the next window starts.
        """
        toes = np.array([prediction.end_effector_positions[LEG_LIMBS] for prediction in predictions], float)
        toes += compute_foot_vectors(np.array([prediction.rotations for prediction in predictions]), rest_joints)
        distances_m = np.linalg.norm(np.diff(toes, axis=0, prepend=self._previous_toes[None]), axis=-1)
        clearances_m = np.maximum(toes[..., 1] - rest_joints[TOES, 1], 0)
        stiffness = (has_head_position * (steps_s <= _MAX_STEP_S) * (_TIME_CONSTANT_S / steps_s) ** 2)[:, None]
        stiffness = stiffness * compute_soft_threshold(distances_m / steps_s[:, None] / _MAX_SPEED_M_PER_S) ** 2
        stiffness = (stiffness * compute_soft_threshold(clearances_m / _MAX_CLEARANCE_M))[..., None]

        means, precisions = [self._mean], [self._precision]
        for step_toes, step_stiffness in zip(toes, stiffness, strict=True):
            precision = 1 + precisions[-1] * step_stiffness / (precisions[-1] + step_stiffness + 1e-9)
            means.append(means[-1] + (step_toes - means[-1]) / precision)
            precisions.append(precision)
        self._previous_toes = toes[consumed_count - 1]
        self._mean = means[consumed_count]
        self._precision = precisions[consumed_count]

        smoothed = means[-1]
        for index in reversed(range(len(predictions))):
            predictions[index].end_effector_positions[LEG_LIMBS] += smoothed - toes[index]
            gain = stiffness[index] / (precisions[index] + stiffness[index] + 1e-9)
            smoothed = means[index] + gain * (smoothed - means[index])
