"""Assertions that wait for a result from a running server."""

import math

import httpx
import numpy as np
import psutil

from egocast import Room
from support.media import SMALL_RIG, make_head_sample, make_solid_frames
from support.processes import read_line_containing, start_process
from support.waiting import CLIENT_TIMEOUT_OPTIONS, DEFAULT_TIMEOUT_S, wait_until

_PELVIS_TOLERANCE_M = 0.4


async def assert_pose_follows_head(headset, viewer, x):
    """Send head samples at `x`, until `viewer` receives a pose whose pelvis is near `x` in the headset's space."""

    def is_pelvis_near_head():
        participant = viewer.participants.get(headset.me.identity)
        pose = participant and participant.poses.latest
        if not pose:
            return False
        local_pose = participant.place.compute_inverse().transform_pose(pose)
        return abs(local_pose.pelvis[0] - x) < _PELVIS_TOLERANCE_M

    await wait_until(is_pelvis_near_head, lambda: headset.send_tracking(make_head_sample(x)))


async def assert_tracker_receives_frames(tracker_inputs, size, names=("front", "back"), on_poll=lambda: None, atol=8):
    """Wait for a tracker input with `size` × `size` images in the colors of `make_solid_frames`, and return it."""

    def list_matching_inputs():
        return [
            sensor_frame
            for sensor_frame in tracker_inputs
            if sensor_frame.frames.keys() == set(names) and sensor_frame.frames[names[0]].shape == (size, size, 3)
        ]

    matching_inputs = await wait_until(list_matching_inputs, on_poll)
    sensor_frame = matching_inputs[-1]
    expected_frames = make_solid_frames(SMALL_RIG)
    for name in names:
        median_color = np.median(sensor_frame.frames[name], axis=(0, 1))
        np.testing.assert_allclose(median_color, expected_frames[name][0, 0], atol=atol)
    return sensor_frame


async def assert_demo_runs(*egocast_command, **options):
    """Assert that `demo` serves the viewer, shows two tracked participants at separate seats, and exits cleanly."""
    async with start_process(*egocast_command, "demo", **options) as demo:
        link = await read_line_containing(demo, "#token=")
        url, token = link.split("/#token=")
        async with httpx.AsyncClient(timeout=DEFAULT_TIMEOUT_S) as client:
            response = await client.get(f"{url}/viewer.js")
        assert "requestAnimationFrame" in response.text
        async with Room(url, token, **CLIENT_TIMEOUT_OPTIONS) as room:
            pelvis_positions = {}

            def record_pelvis(participant, update):
                if update.from_video:
                    pelvis_positions[participant] = update.pose.pelvis

            room.on_pose(record_pelvis)
            await wait_until(lambda: len(pelvis_positions) == 2)
            await wait_until(lambda: all(participant.avatar for participant in pelvis_positions))
            assert math.dist(*pelvis_positions.values()) > 0.5
        descendants = psutil.Process(demo.pid).children(recursive=True)
    assert demo.returncode == 0
    await wait_until(lambda: not any(child.is_running() for child in descendants))


async def assert_avatar_received(viewer, identity, glb):
    """Wait until `viewer` has downloaded `glb` as the avatar of `identity`."""

    def has_avatar():
        participant = viewer.participants.get(identity)
        return participant and participant.avatar and participant.avatar.glb == glb

    await wait_until(has_avatar)
