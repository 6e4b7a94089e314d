"""What `InputBuffer` gives the tracker, and when."""

import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pytest

from egocast.recording.recording import SensorFrame
from egocast_server.tracking.input_buffer import (
    INPUT_TIMEOUT_S,
    LOSSY_VIDEO_STALL_TIMEOUT_S,
    PAIRING_TIMEOUT_S,
    VIDEO_STALL_TIMEOUT_S,
    InputBuffer,
)
from support.media import make_head_sample

STACKED_FRAMES = {"front": "front image", "back": "back image"}


class Step(NamedTuple):
    now_s: float
    sensor_frame: SensorFrame
    from_video: bool


def make_numbered_image(number):
    return np.full((1, 1, 3), number)


def simulate_input(duration_s, has_video=lambda now_s: True, has_tracking=lambda now_s: True, video_delay_s=0.01):
    """Return the steps for video at 25 fps and tracking at 100 Hz, in which the head's x equals the time."""
    input_buffer = InputBuffer(2)
    steps = []
    for now_ms in range(int(duration_s * 1000)):
        now_s = now_ms / 1000
        if now_ms % 10 == 0 and has_tracking(now_s):
            input_buffer.add_tracking(make_head_sample(now_s, now_s), now_s)
        if now_ms % 40 == 0 and has_video(now_s):
            input_buffer.add_frames(STACKED_FRAMES, now_s - video_delay_s, now_s)
        if input_buffer.get_next_deadline_s() <= now_s:
            steps.append(Step(now_s, *input_buffer.pop_frame(now_s)))
    times_s = [step.sensor_frame.time_s for step in steps]
    assert times_s == sorted(set(times_s))
    return steps


@pytest.fixture(scope="module")
def stall_steps():
    """Video stalls from 1 s to 2 s."""
    return simulate_input(3, has_video=lambda now_s: not 1 < now_s < 2, video_delay_s=0.1)


@pytest.fixture
def lossy_buffer():
    """A frame captured at 1.0 s has been tracked at 1.04 s, and a newer sample is waiting."""
    input_buffer = InputBuffer(2)
    input_buffer.is_lossy = True
    input_buffer.add_frames(STACKED_FRAMES, 1.0, 1.04)
    input_buffer.pop_frame(1.04)
    input_buffer.add_tracking(make_head_sample(0, 1.07), 1.11)
    return input_buffer


def test_deadline_is_infinite_before_first_input():
    assert InputBuffer(2).get_next_deadline_s() == math.inf


def test_frames_are_due_on_arrival():
    steps = simulate_input(1)
    assert [step.now_s for step in steps] == pytest.approx([index * 0.04 for index in range(25)])
    assert all(step.from_video for step in steps)


def test_pop_frame_interpolates_tracking_at_capture_time():
    for step in simulate_input(1, video_delay_s=0.015)[1:]:
        assert step.sensor_frame.frames == STACKED_FRAMES
        assert step.sensor_frame.tracking.head.position[0] == pytest.approx(step.now_s - 0.015)


def test_pop_frame_returns_only_newest_frame():
    input_buffer = InputBuffer(1)
    for index in range(100):
        input_buffer.add_frames({"front": index}, index, index)
    sensor_frame, _ = input_buffer.pop_frame(100)
    assert sensor_frame.frames == {"front": 99}


def test_single_view_waits_for_pairing_timeout():
    input_buffer = InputBuffer(2)
    input_buffer.add_frames({"front": make_numbered_image(1)}, 5.0, 5.0)
    assert input_buffer.get_next_deadline_s() == 5 + PAIRING_TIMEOUT_S


def test_pair_is_due_when_second_view_arrives():
    input_buffer = InputBuffer(2)
    input_buffer.add_frames({"front": make_numbered_image(1)}, 5.0, 5.0)
    assert input_buffer.add_frames({"back": make_numbered_image(2)}, 5.0, 5.001) is None
    assert input_buffer.get_next_deadline_s() == 5.001
    sensor_frame, _ = input_buffer.pop_frame(5.001)
    assert sensor_frame.frames.keys() == {"front", "back"}


def test_video_stall_delays_no_step_beyond_stall_timeout(stall_steps):
    gaps_s = [later.now_s - earlier.now_s for earlier, later in pairwise(stall_steps)]
    assert max(gaps_s) <= VIDEO_STALL_TIMEOUT_S + 0.002


def test_video_stall_steps_on_tracking_alone(stall_steps):
    sensor_frames = [step.sensor_frame for step in stall_steps if 1.1 < step.now_s < 2]
    assert 25 < len(sensor_frames) < 33
    assert all(sensor_frame.tracking for sensor_frame in sensor_frames)
    assert not any(sensor_frame.frames for sensor_frame in sensor_frames)


def test_video_resumes_after_stall(stall_steps):
    assert {step.from_video for step in stall_steps if step.now_s > 2.2} == {True}


def test_lossy_link_uses_shorter_stall_timeout(lossy_buffer):
    assert lossy_buffer.get_next_deadline_s() == pytest.approx(1.04 + LOSSY_VIDEO_STALL_TIMEOUT_S)


def test_retransmitted_frame_does_not_delay_tracking(lossy_buffer):
    lossy_buffer.pop_frame(1.11)
    lossy_buffer.add_frames(STACKED_FRAMES, 1.033, 1.135)
    _, from_video = lossy_buffer.pop_frame(1.135)
    lossy_buffer.add_tracking(make_head_sample(0, 1.1), 1.14)
    assert not from_video
    assert lossy_buffer.get_next_deadline_s() <= 1.14


def test_input_timeout_gives_empty_sensor_frames():
    steps = simulate_input(3, has_video=lambda now_s: now_s < 1, has_tracking=lambda now_s: now_s < 1)
    idle_steps = [step for step in steps if step.now_s > 1.1]
    assert idle_steps[0].now_s == pytest.approx(0.99 + INPUT_TIMEOUT_S, abs=0.002)
    assert len(idle_steps) >= 15
    assert not any(step.sensor_frame.frames or step.sensor_frame.tracking for step in idle_steps)


def test_add_frames_reports_overwritten_frame():
    input_buffer = InputBuffer(2)
    assert input_buffer.add_frames(STACKED_FRAMES, 10, 10) is None
    assert input_buffer.add_frames(STACKED_FRAMES, 11, 11) == "tracker_behind"


def test_very_late_frame_is_dropped_without_delaying_tracking():
    input_buffer = InputBuffer(2)
    input_buffer.add_tracking(make_head_sample(0, 10), 10)
    input_buffer.pop_frame(10)
    input_buffer.add_tracking(make_head_sample(0, 10.03), 10.03)
    assert input_buffer.add_frames(STACKED_FRAMES, 5, 10.03) == "late"
    assert input_buffer.get_next_deadline_s() <= 10.03


def simulate_separate_tracks(fps, back_delay_s, back_phase_s=0.0, back_indices=range(120)):
    """Return the frame indices by camera of each step after the first second. Front frames have no delay."""
    arrivals = [(index / fps, index / fps, "front", index) for index in range(120)]
    for index in back_indices:
        capture_time_s = index / fps + back_phase_s
        arrivals.append((capture_time_s + back_delay_s, capture_time_s, "back", index))
    input_buffer = InputBuffer(2)
    steps = []
    for arrival_s, capture_time_s, camera_name, index in sorted(arrivals):
        if (deadline_s := input_buffer.get_next_deadline_s()) <= arrival_s:
            sensor_frame, _ = input_buffer.pop_frame(deadline_s)
            if sensor_frame.frames and deadline_s > 1:
                steps.append({name: int(image[0, 0, 0]) for name, image in sensor_frame.frames.items()})
        input_buffer.add_frames({camera_name: make_numbered_image(index)}, capture_time_s, arrival_s)
    return steps


@pytest.mark.parametrize("fps", [15, 30, 60])
@pytest.mark.parametrize("delay_frames", [0.1, 3.1, 12.1])
@pytest.mark.parametrize("phase_frames", [0, 0.3, -0.3])
def test_separate_tracks_are_paired_by_capture_time(fps, delay_frames, phase_frames):
    steps = simulate_separate_tracks(fps, delay_frames / fps, phase_frames / fps)
    first_index = steps[0]["back"]
    assert first_index <= fps + 1
    assert steps == [{"front": index, "back": index} for index in range(first_index, 119)]


def test_lost_view_does_not_shift_later_pairs():
    steps = simulate_separate_tracks(60, 0.002, back_indices=[index for index in range(120) if index != 80])
    assert [step["front"] for step in steps] == [step["back"] for step in steps]


def test_remaining_camera_is_tracked_alone_after_other_stops():
    steps = simulate_separate_tracks(30, 0.002, back_indices=range(60))
    assert steps[-50:] == [{"front": index} for index in range(69, 119)]
