"""Predicts when a headset's next input will be ready for the tracker."""

import math

_MAX_INTERVAL_S = 0.2
_SMOOTHING_WEIGHT = 0.1


class StepPredictor:
    """Extrapolates from the mean interval between the previous inputs."""

    def __init__(self) -> None:
        self._last_input_s = -math.inf
        self._interval_s = 1 / 30

    @property
    def expected_s(self) -> float:
        """When the next input is expected. It is in the past if that input is late, or if there has been none."""
        return self._last_input_s + self._interval_s

    def record_input(self, ready_s: float) -> None:
        """Record when the input of a step was ready."""
        if (interval_s := ready_s - self._last_input_s) < _MAX_INTERVAL_S:
            self._interval_s += _SMOOTHING_WEIGHT * (interval_s - self._interval_s)
        self._last_input_s = ready_s

    def is_step_expected(self, start_s: float, end_s: float) -> bool:
        """Return whether an input is expected before `end_s`. One that is a whole interval late at `start_s` is not."""
        return start_s - self._interval_s < self.expected_s < end_s
