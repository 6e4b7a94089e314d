"""Turns one hand's noisy and intermittent estimates into continuous motion, which relaxes when they are uncertain."""

import math

import numpy as np

from egocast.expression.hand import DIGIT_COUNT, RELAXED_HAND, HandPose
from egocast_engines.hands.network import HandEstimate

# The range of each bone's flexion and spread, in degrees.
_THUMB_LIMITS_DEG = [[(-15, 75), (-10, 60)], [(-30, 60), (-45, 20)], [(-35, 80), (-55, 30)]]
_FINGER_LIMITS_DEG = [[(-20, 100), (-30, 22)], [(-5, 110), (-12, 12)], [(-8, 85), (0, 0)]]
MIN_ANGLES, MAX_ANGLES = np.moveaxis(np.radians(_THUMB_LIMITS_DEG + (DIGIT_COUNT - 1) * _FINGER_LIMITS_DEG), -1, 0)
"""The anatomical limits of `HandPose.angles`."""

_TRUSTED_ERROR_M = 0.026
_REJECTED_ERROR_M = 0.034
"""An estimate's weight falls linearly between these expected errors. The second is that of a blind guess."""
_FINGERTIP_SPEED_M_PER_S = 0.2
"""Typical of a gesture. It sets how quickly earlier estimates are forgotten."""
_ESTIMATE_TIMEOUT_S = 0.35
_SMOOTHING_S = 0.04
_RELAXATION_S = 0.12
_RELAXED_TOLERANCE_RAD = 0.02
_RELAXED_STATE = np.append(RELAXED_HAND.angles, RELAXED_HAND.pinch)
_ANGLE_COUNT = RELAXED_HAND.angles.size


class HandFilter:
    """A Kalman filter with one variance for the whole hand, followed by a low-pass filter at the output's rate.

    A state is the 30 angles and the 4 pinch strengths, as one vector.
    """

    def __init__(self) -> None:
        self._target = _RELAXED_STATE
        self._variance_m2 = 0.0
        self._estimate_time_s = -math.inf
        self._output = _RELAXED_STATE
        self._output_time_s = -math.inf

    def add_estimate(self, estimate: HandEstimate, time_s: float) -> None:
        """Fuse `estimate`, unless the network expects it to be no better than a guess."""
        weight = min((_REJECTED_ERROR_M - estimate.fingertip_error_m) / (_REJECTED_ERROR_M - _TRUSTED_ERROR_M), 1)
        if not weight > 0:
            return
        state = np.append(estimate.angles.clip(MIN_ANGLES, MAX_ANGLES), estimate.pinch)
        state = _RELAXED_STATE + weight * (state - _RELAXED_STATE)
        elapsed_s = abs(time_s - self._estimate_time_s)
        if elapsed_s > _ESTIMATE_TIMEOUT_S:
            self._target = self._output
            elapsed_s = _ESTIMATE_TIMEOUT_S
        predicted_variance_m2 = self._variance_m2 + (_FINGERTIP_SPEED_M_PER_S * elapsed_s) ** 2
        gain = predicted_variance_m2 / (predicted_variance_m2 + estimate.fingertip_error_m**2)
        self._target = self._target + gain * (state - self._target)
        self._variance_m2 = (1 - gain) * predicted_variance_m2
        self._estimate_time_s = time_s

    def sample_hand(self, time_s: float) -> HandPose | None:
        """Advance the output to `time_s`, and return it, or None if the hand has relaxed."""
        elapsed_s = min(abs(time_s - self._output_time_s), _ESTIMATE_TIMEOUT_S)
        self._output_time_s = time_s
        if abs(time_s - self._estimate_time_s) <= _ESTIMATE_TIMEOUT_S:
            self._output = self._target + (self._output - self._target) * math.exp(-elapsed_s / _SMOOTHING_S)
        elif np.abs(self._output - _RELAXED_STATE).max() > _RELAXED_TOLERANCE_RAD:
            self._output = _RELAXED_STATE + (self._output - _RELAXED_STATE) * math.exp(-elapsed_s / _RELAXATION_S)
        else:
            return None
        return HandPose(self._output[:_ANGLE_COUNT].reshape(-1, 2), self._output[_ANGLE_COUNT:])
