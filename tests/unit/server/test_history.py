"""The service's history, and the samplers of a session's status."""

import pytest

from egocast_server.monitoring.history import NodeReport, ServiceHistory, estimate_quantile
from egocast_server.monitoring.metrics import BUCKETS_S
from egocast_server.monitoring.recent_error import RecentError
from egocast_server.monitoring.video_rate_meter import VideoRateMeter


def create_histogram(*durations_s):
    return [sum(duration_s <= bound_s for duration_s in durations_s) for bound_s in (*BUCKETS_S, float("inf"))]


def create_report(node_id, *durations_s):
    counts = {"headsets": 1, "viewers": 2, "stage_counts": {"queue": create_histogram(*durations_s)}}
    return NodeReport(id=node_id, name=node_id, loop_lag_s=0, dropouts=[], stopped=False, **counts)


@pytest.mark.parametrize("duration_s", [0.004, 0.02, 1.2, 2.7, 8.0])
def test_quantile_is_near_duration(duration_s):
    assert estimate_quantile(create_histogram(*[duration_s] * 10), 0.5) == pytest.approx(duration_s, rel=0.1)


def test_history_sums_nodes_and_keeps_gaps():
    history = ServiceHistory()
    history.add_report(create_report("a", *[0.02] * 9), 99.9)
    history.add_report(create_report("b", 2.7), 100.1)
    history.add_report(create_report("a"), 110.0)
    busy, idle = history.list_samples(112)
    assert (busy.time_s, busy.node_count, busy.headset_count, busy.viewer_count) == (100, 2, 2, 4)
    assert busy.stages["queue"].p95_s == pytest.approx(2.75)
    assert (idle.time_s, idle.stages) == (110, {})
    assert history.list_samples(112, since_s=100) == [idle]


def test_history_keeps_15_minutes():
    history = ServiceHistory()
    for time_s in range(0, 2000, 2):
        history.add_report(create_report("a"), time_s)
    assert [sample.time_s for sample in history.list_samples(1999.5)] == list(range(1100, 2000, 2))


def test_video_meter_reports_rate_of_two_tracks_then_stall():
    meter = VideoRateMeter(track_count=2, start_s=0)
    for time_s in range(1, 6):
        meter.record_frame_count(60 * time_s, time_s)
    assert meter.get_status().model_dump() == {"fps": 30, "age_s": 0, "stalled": False}
    meter.record_frame_count(300, 13)
    assert meter.get_status().model_dump() == {"fps": 0, "age_s": 8, "stalled": True}


def test_recent_error_expires_unless_it_recurs():
    recent_error = RecentError()
    first, second = ValueError("invalid"), ValueError("invalid")
    messages = []
    for error, now_s in ((None, 0), (first, 1), (second, 9), (second, 18), (second, 19)):
        recent_error.record_last_error(error, now_s)
        messages.append(recent_error.message)
    assert messages == [None, "invalid", "invalid", "invalid", None]
