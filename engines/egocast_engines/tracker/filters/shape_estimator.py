"""Averages the fusion network's shape predictions over time."""

import numpy as np

from egocast.array_types import BoolArray, FloatArray
from egocast_engines.body_model import SHAPE_COUNT
from egocast_engines.tracker.features import TrackerInputs

_CONVERGENCE_S = 5.0
_MAX_STEP_S = 0.1
_MAX_BETA = 3
_UPRIGHT_TOLERANCE_M = 0.15
_WEIGHT_WITHOUT_FRONT_VIEW = 0.3
_WEIGHT_WHEN_SEATED = 0.05
_WEIGHT_WITHOUT_HEAD_POSITION = 0.02
_MIN_TOTAL_WEIGHT = 1e-30


class ShapeEstimator:
    """A weighted mean. Scale is observed best from the head's tracked height, while the subject stands.

    Attributes:
        betas: The current estimate of the shape coefficients, (10,).
    """

    def __init__(self, initial_betas: FloatArray | None = None) -> None:
        self.betas: FloatArray = np.zeros(SHAPE_COUNT) if initial_betas is None else initial_betas
        self._total_weight = np.zeros(())
        self._observed_duration_s = np.zeros(())
        self._tracked_duration_s = np.zeros(())

    @property
    def has_converged(self) -> BoolArray:
        """Whether the head's position has been tracked for long enough that the estimate changes little."""
        return self._tracked_duration_s >= _CONVERGENCE_S

    def add_prediction(self, inputs: TrackerInputs, betas: FloatArray, step_s: float) -> None:
        """Add the `betas` (10,) that the network predicted from `inputs`, `step_s` after the previous ones."""
        step_s = np.minimum(step_s, _MAX_STEP_S)
        front_view_weight = inputs.person_probability[0]
        height_offset_m = np.minimum(inputs.eyes[1] - inputs.max_eye_height_m, 0)
        posture_weight = _WEIGHT_WHEN_SEATED + np.exp(height_offset_m / _UPRIGHT_TOLERANCE_M)
        weight = np.where(
            inputs.has_head_position,
            (_WEIGHT_WITHOUT_FRONT_VIEW + front_view_weight) * posture_weight,
            _WEIGHT_WITHOUT_HEAD_POSITION * front_view_weight,
        )
        self._tracked_duration_s += step_s * inputs.has_head_position
        self._observed_duration_s += step_s * (weight > 0)
        weight *= step_s * np.minimum(self._observed_duration_s, 1) ** 2
        self._total_weight += weight
        fraction = weight / np.maximum(self._total_weight, _MIN_TOTAL_WEIGHT)
        self.betas = self.betas + (betas.clip(-_MAX_BETA, _MAX_BETA) - self.betas) * fraction
