import pytest

from egocast_cli.simulation.latency_recorder import LatencyRecorder


@pytest.fixture
def recorder():
    recorder = LatencyRecorder()
    for capture_time_s in range(4):
        recorder.record_sent_frame("wearer", capture_time_s, submit_time_s=capture_time_s + 0.001)
    return recorder


def test_count_sent_frames_counts_only_interval(recorder):
    assert recorder.count_sent_frames(1, 3) == 2


def test_compute_latencies_uses_first_pose_per_viewer_and_frame(recorder):
    recorder.record_received_pose(0, "wearer", pose_time_s=1, decode_time_s=1.011)
    recorder.record_received_pose(0, "wearer", pose_time_s=1, decode_time_s=1.5)
    recorder.record_received_pose(1, "wearer", pose_time_s=1.002, decode_time_s=1.021)
    assert recorder.compute_latencies_s(1, 3) == pytest.approx([0.01, 0.02])


@pytest.mark.parametrize("pose_time_s", [0, 2.5, 9], ids=["before interval", "between frames", "after last frame"])
def test_compute_latencies_ignores_unmatched_pose(recorder, pose_time_s):
    recorder.record_received_pose(0, "wearer", pose_time_s, decode_time_s=pose_time_s + 0.1)
    assert recorder.compute_latencies_s(1, 3) == []
