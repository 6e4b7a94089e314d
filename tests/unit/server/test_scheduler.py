"""Batching and fault handling in `InferenceScheduler`, with real input buffers and a fake tracker."""

import time

import numpy as np
import pytest

from egocast import Pose
from egocast_server.tracking.input_buffer import InputBuffer
from egocast_server.tracking.scheduler import InferenceScheduler
from egocast_server.tracking.step_predictor import StepPredictor


class FakeState:
    def __init__(self):
        self.is_faulty = False
        self.stepped_times_s = []


class FakeTracker:
    """Like the real tracker, it advances the states in order, so a failure leaves the earlier ones advanced."""

    def __init__(self, step_duration_s=0.001):
        self.step_duration_s = step_duration_s
        self.batch_sizes = []

    def track_batch(self, batch):
        time.sleep(self.step_duration_s)
        self.batch_sizes.append(len(batch))
        for state, sensor_frame in batch:
            if state.is_faulty:
                raise FloatingPointError
            state.stepped_times_s.append(sensor_frame.time_s)
        return [Pose(sensor_frame.time_s, np.zeros(3), np.zeros((24, 3))) for _, sensor_frame in batch]


class SaturatedInputBuffer(InputBuffer):
    """A new frame arrives as soon as the previous one is popped."""

    def __init__(self):
        super().__init__(camera_count=1)
        self.add_frames({"front": "image"}, time.monotonic(), time.monotonic())

    def pop_frame(self, now_s):
        result = super().pop_frame(now_s)
        self.add_frames({"front": "image"}, now_s, now_s)
        return result


class FakeHeadset:
    def __init__(self):
        self.input_buffer = SaturatedInputBuffer()
        self.tracker_state = FakeState()
        self.step_predictor = StepPredictor()
        self.close_error = None

    def end_session(self, error):
        self.close_error = error
        self.input_buffer = InputBuffer(1)


def run_steps(tracker, headsets, step_count):
    scheduler = InferenceScheduler(tracker)
    scheduler.headsets |= enumerate(headsets)
    for _ in range(step_count):
        scheduler.run_step(time.monotonic())


def test_due_headsets_share_one_batch():
    tracker = FakeTracker()
    run_steps(tracker, [FakeHeadset() for _ in range(3)], step_count=4)
    assert tracker.batch_sizes == [3] * 4


@pytest.mark.parametrize(
    ("other_arrivals_s", "expected_step_s"),
    [
        pytest.param([10.001], 10, id="two-headsets"),
        pytest.param([10.006, 10.012, 10.02, 10.026], 10.014, id="two-in-time"),
        pytest.param([10.02, 10.022, 10.024, 10.026], 10, id="none-in-time"),
        pytest.param([9, 9, 9, 9], 10, id="others-stalled"),
    ],
)
def test_frame_waits_only_for_frames_that_are_expected_in_time(other_arrivals_s, expected_step_s):
    scheduler = InferenceScheduler(FakeTracker())
    for index, arrival_s in enumerate([10, *other_arrivals_s]):
        headset = scheduler.headsets[index] = FakeHeadset()
        headset.input_buffer = InputBuffer(1)
        headset.step_predictor.record_input(arrival_s - 1 / 30)
    scheduler.headsets[0].input_buffer.add_frames({"front": "image"}, 10, 10)
    assert max(scheduler.get_next_step_s(10), 10) == pytest.approx(expected_step_s)


@pytest.mark.parametrize(("now_s", "expected"), [(1.01, False), (1.03, True), (1.05, True), (1.07, False)])
def test_step_is_expected_from_shortly_before_its_time_until_it_is_an_interval_late(now_s, expected):
    predictor = StepPredictor()
    predictor.record_input(1)
    assert predictor.is_step_expected(now_s, now_s + 0.005) == expected


def test_slow_steps_serve_headsets_round_robin():
    tracker = FakeTracker(step_duration_s=0.02)
    headsets = [FakeHeadset() for _ in range(7)]
    run_steps(tracker, headsets, step_count=7)
    assert tracker.batch_sizes == [3] * 7
    assert [len(headset.tracker_state.stepped_times_s) for headset in headsets] == [3] * 7


def test_tracker_failure_ends_only_faulty_session_without_repeating_steps():
    first, faulty, last = headsets = [FakeHeadset() for _ in range(3)]
    faulty.tracker_state.is_faulty = True
    run_steps(FakeTracker(), headsets, step_count=10)
    stepped_times_s = first.tracker_state.stepped_times_s
    assert "the tracker failed" in str(faulty.close_error)
    assert (first.close_error, last.close_error) == (None, None)
    assert len(set(stepped_times_s)) == len(stepped_times_s) > 2
