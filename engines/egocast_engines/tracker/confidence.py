"""The expected error of a solved pose, and the confidence that peers receive."""

import numpy as np

from egocast.array_types import FloatArray
from egocast_engines.tracker.fusion import SCORED_JOINTS

_SCORED_JOINTS = np.array(SCORED_JOINTS)
_ERROR_PER_RESIDUAL = 0.7
_MIDPOINT_ERROR_M = 0.1
_MIN_CONFIDENCE = 0.1
"""Clients read a confidence near zero as the absence of any input."""


def estimate_error_m(
    predicted_error_m: float, lift_m: float, joints: FloatArray, keypoints: FloatArray, view_weight: float
) -> float:
    """Return the expected mean joint error.

    A wrong calibration, or a person unlike the training data, leaves the solved joints far from the keypoints.

    Args:
        predicted_error_m: The fusion network's own estimate.
        lift_m: How far the solver raised the body, which indicates a wrong floor height.
        joints: The solved joints, (24, 3).
        keypoints: The front view's keypoints in the same frame, (K, 3).
        view_weight: That view's `person_probability`.
    """
    residuals = joints.take(_SCORED_JOINTS, 0) - keypoints.take(_SCORED_JOINTS, 0)
    residual_m = np.sqrt(np.vecdot(residuals, residuals)).mean()
    error_m: float = np.maximum(predicted_error_m, _ERROR_PER_RESIDUAL * residual_m * view_weight) + lift_m
    return error_m


def convert_error_to_confidence(error_m: float) -> float:
    """Map an expected mean joint error to a confidence: 0.95 at 5 cm, 0.55 at 10 cm and 0.15 at 20 cm."""
    return _MIN_CONFIDENCE + (1 - _MIN_CONFIDENCE) / (1 + (error_m / _MIDPOINT_ERROR_M) ** 4)
