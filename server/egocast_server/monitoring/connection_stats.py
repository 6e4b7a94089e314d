"""Moving averages for one connection, from which an operator can distinguish a bad network from a slow server."""

import time
from typing import Literal

from egocast_server.monitoring import metrics
from egocast_server.monitoring.wire_model import WireModel, declare_key

DegradationCause = Literal["network", "server"]
_MAX_SAMPLE_AGE_S = 5.0
_AVERAGING_TIME_S = 2.0
_NETWORK_THRESHOLDS = {"loss": 0.02, "round_trip": 0.15, "uplink": 0.1}  # A fraction, and two durations in seconds.
_SERVER_STAGES = ("decode", "queue", "inference")
_SERVER_DURATION_THRESHOLD_S = 0.05
_LOOP_LAG_THRESHOLD_S = 0.025


class Health(WireModel):
    """Means over about two seconds. A value that has not been measured for five seconds is omitted."""

    durations_s: dict[str, float] = declare_key("seconds")
    """The duration of each stage, and `round_trip`."""
    loss: float | None = declare_key("loss", None)
    frames_dropped: int = declare_key("frames_dropped")
    degradation_causes: list[DegradationCause] = declare_key("trouble")


class ConnectionStats:
    """Every recorded value is also added to the process's metrics."""

    def __init__(self) -> None:
        self._moving_averages: dict[str, tuple[float, float]] = {}
        """The mean of each value, and the time of its last update."""
        self._dropped_frame_count = 0

    def record_stage_duration(self, stage: metrics.Stage, duration_s: float) -> None:
        """Record the time that one frame spent in `stage`."""
        metrics.STAGE_DURATIONS[stage].observe(duration_s)
        self._update_moving_average(stage, duration_s)

    def record_round_trip(self, duration_s: float) -> None:
        """Record the round-trip time of one ping."""
        metrics.ROUND_TRIP.observe(duration_s)
        self._update_moving_average("round_trip", duration_s)

    def record_packet_counts(self, received_count: int, lost_count: int) -> None:
        """Record the numbers of video packets since the previous call."""
        metrics.VIDEO_PACKETS["received"].inc(received_count)
        metrics.VIDEO_PACKETS["lost"].inc(lost_count)
        sent_count = received_count + lost_count
        if sent_count:
            self._update_moving_average("loss", lost_count / sent_count)

    def record_dropped_frame(self, reason: metrics.DropReason) -> None:
        """Record a frame that will not be tracked."""
        metrics.FRAMES_DROPPED[reason].inc()
        self._dropped_frame_count += 1

    def get_health(self, loop_lag_s: float) -> Health:
        """Return the recent means, and the causes of degradation given the event loop's mean lag, `loop_lag_s`."""
        now_s = time.monotonic()
        means = {
            name: mean
            for name, (mean, updated_s) in self._moving_averages.items()
            if now_s - updated_s < _MAX_SAMPLE_AGE_S
        }
        causes = _find_degradation_causes(means, loop_lag_s)
        loss = means.pop("loss", None)
        return Health(durations_s=means, loss=loss, frames_dropped=self._dropped_frame_count, degradation_causes=causes)

    def _update_moving_average(self, name: str, value: float) -> None:
        now_s = time.monotonic()
        mean, updated_s = self._moving_averages.get(name, (value, now_s))
        weight = min((now_s - updated_s) / _AVERAGING_TIME_S, 1)
        self._moving_averages[name] = (mean + weight * (value - mean), now_s)


def _find_degradation_causes(means: dict[str, float], loop_lag_s: float) -> list[DegradationCause]:
    is_loop_slow = loop_lag_s > _LOOP_LAG_THRESHOLD_S
    # Event loop lag also inflates the measured network delays, so that only loss then indicates a bad network.
    network_indicators = ["loss"] if is_loop_slow else list(_NETWORK_THRESHOLDS)
    server_duration_s = sum(means.get(stage, 0) for stage in _SERVER_STAGES)
    causes: list[DegradationCause] = []
    if any(means.get(name, 0) > _NETWORK_THRESHOLDS[name] for name in network_indicators):
        causes.append("network")
    if is_loop_slow or server_duration_s > _SERVER_DURATION_THRESHOLD_S:
        causes.append("server")
    return causes
