"""Converts a sender's timestamps to the server's clock."""

import math
from collections import defaultdict
from collections.abc import Hashable

_WINDOW_S = 2.0
_MIN_DELAY_S = -0.1
_MAX_DELAY_S = 10.0
_MAX_REORDERING_S = 0.2
_MAX_SKEW_S = 1.0
"""Streams whose lags differ by more than this are assumed to be on different clocks."""


class _LagEstimator:
    """The minimum of arrival time minus timestamp in one stream, over the current window and the previous one."""

    def __init__(self) -> None:
        self.min_lag_s = math.inf
        self._window_min_lag_s = math.inf
        self._window_end_s = -math.inf
        self._last_sender_time_s = -math.inf

    def add_timestamp(self, sender_time_s: float, arrival_s: float) -> None:
        step_s = sender_time_s - self._last_sender_time_s
        self._last_sender_time_s = sender_time_s
        # Network delay can increase the lag, but cannot stop the timestamps or turn them back: the clock has changed.
        if step_s == 0 or step_s < -_MAX_REORDERING_S:
            self.min_lag_s = math.inf
            self._window_min_lag_s = math.inf
        if arrival_s > self._window_end_s:
            self.min_lag_s = self._window_min_lag_s
            self._window_min_lag_s = math.inf
            self._window_end_s = arrival_s + _WINDOW_S
        self._window_min_lag_s = min(self._window_min_lag_s, arrival_s - sender_time_s)
        self.min_lag_s = min(self.min_lag_s, self._window_min_lag_s)


class ClockMapper:
    """Maps each stream of one sender to the server's clock, and resynchronizes a stream whose clock jumps.

    A stream uses the offset that the client measured, if its timestamps agree with that offset. Otherwise the input
    with the smallest recent lag is assumed to have had no delay, so that reported latencies exclude the uplink.
    Streams on one clock get the same offset, so that equal timestamps stay equal.
    """

    def __init__(self) -> None:
        self.measured_offset_s: float | None = None
        """Server time minus sender time, from the client's ping exchanges."""
        self._lag_estimators = defaultdict[Hashable, _LagEstimator](_LagEstimator)
        self._max_delay_s = _MAX_DELAY_S

    def convert_to_server_time(self, sender_time_s: float, arrival_s: float, stream_id: Hashable = None) -> float:
        """Return the server time of `sender_time_s`, which is never later than `arrival_s`.

        Args:
            sender_time_s: A frame's or a sample's timestamp.
            arrival_s: When it arrived.
            stream_id: Distinguishes the sender's streams, each of which may have a clock of its own.
        """
        estimator = self._lag_estimators[stream_id]
        estimator.add_timestamp(sender_time_s, arrival_s)
        if self.measured_offset_s is not None:
            # The minimum lag still matches after a network stall, and the current lag after an outlier.
            for lag_s in (arrival_s - sender_time_s, estimator.min_lag_s):
                delay_s = lag_s - self.measured_offset_s
                if _MIN_DELAY_S < delay_s < self._max_delay_s:
                    self._max_delay_s = min(self._max_delay_s, delay_s + _MAX_SKEW_S)
                    return min(sender_time_s + self.measured_offset_s, arrival_s)
        lags_s = (other.min_lag_s for other in self._lag_estimators.values())
        return sender_time_s + min(lag_s for lag_s in lags_s if estimator.min_lag_s - lag_s < _MAX_SKEW_S)
