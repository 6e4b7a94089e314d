"""The causes of degradation that `ConnectionStats` reports."""

import pytest

from egocast_server.monitoring.connection_stats import ConnectionStats


@pytest.mark.parametrize(
    ("lost_count", "round_trip_s", "queue_s", "loop_lag_s", "expected_causes"),
    [
        (0, 0.02, 0.001, 0, []),
        (9, 0.02, 0.001, 0, ["network"]),
        (0, 0.4, 0.001, 0, ["network"]),
        (0, 0.02, 0.2, 0, ["server"]),
        (0, 0.4, 0.001, 0.2, ["server"]),
        (9, 0.4, 0.2, 0.2, ["network", "server"]),
    ],
)
def test_get_health_distinguishes_network_from_server(lost_count, round_trip_s, queue_s, loop_lag_s, expected_causes):
    stats = ConnectionStats()
    stats.record_packet_counts(100, lost_count)
    stats.record_round_trip(round_trip_s)
    stats.record_stage_duration("queue", queue_s)
    assert stats.get_health(loop_lag_s).degradation_causes == expected_causes
