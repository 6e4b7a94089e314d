"""Live input with wrong timestamps or conventions, from the SDK."""

import itertools
import time

import pytest

from egocast import InputError, Placement, Rig, Tracking
from support.assertions import assert_pose_follows_head
from support.media import SMALL_RIG, make_head_sample, make_solid_frames
from support.waiting import collect_events, wait_until

FRAMES = make_solid_frames(SMALL_RIG)
FAULT_INDEX = 10


@pytest.mark.parametrize(
    "get_timestamp_s",
    [
        pytest.param(lambda index, now_s, start_s: now_s - start_s, id="from-zero"),
        pytest.param(lambda index, now_s, start_s: now_s + 60 * (index == FAULT_INDEX), id="one-frame-60-s-ahead"),
        pytest.param(lambda index, now_s, start_s: now_s - 5 * (index >= FAULT_INDEX), id="step-back-5-s"),
    ],
)
async def test_frames_on_another_clock_are_tracked_with_current_tracking(server, tracker_inputs, get_timestamp_s):
    headset = await server.connect_headset("wearer")
    errors = collect_events(headset.on_error)
    indices = itertools.count()
    start_s = time.monotonic()

    def send_input():
        sample = make_head_sample(0)
        headset.send_tracking(sample)
        headset.send_frames(FRAMES, get_timestamp_s(next(indices), sample.time_s, start_s))

    # The frame rate limit applies from the 121st frame with compressed timestamps.
    await wait_until(lambda: len(tracker_inputs) > FAULT_INDEX + 125, send_input)
    complete_inputs = [sensor_frame for sensor_frame in tracker_inputs if sensor_frame.frames and sensor_frame.tracking]
    assert len(complete_inputs) > 0.7 * len(tracker_inputs)
    assert headset.connected
    assert not errors


async def test_implausible_tracking_is_reported_and_not_tracked(server, tracker_inputs):
    headset = await server.connect_headset("wearer", Rig())
    errors = collect_events(headset.on_error)
    head_in_centimeters = Placement((0, 160, 0), (0, 0, 0, 1))
    await wait_until(lambda: errors, lambda: headset.send_tracking(Tracking(time.monotonic(), head_in_centimeters)))
    response = await server.send_request("GET", "/v1/headset", server.create_token("wearer"))
    assert isinstance(errors[0], InputError)
    assert "must be in meters" in str(errors[0])
    assert response.json()["problem"] == str(errors[0])
    assert not tracker_inputs
    await assert_pose_follows_head(headset, headset, 2)
