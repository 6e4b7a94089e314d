"""The time to readiness, to the first pose, to the first avatar and to recovery from a worker's death."""

import asyncio
import math
import time
from contextlib import suppress

import httpx

from benchmarks.results import BenchmarkResult
from benchmarks.server_processes import find_child_process, start_egocast_server
from egocast import Headset, Room
from egocast.recording.replay import replay_recording
from egocast_cli.simulation.load_generator import start_load_test_session
from egocast_cli.simulation.simulated_headsets import load_simulated_headsets
from support.waiting import DEFAULT_TIMEOUT_S, wait_until

_ATTEMPT_COUNT = 3


async def _measure_ready_time_s():
    async with httpx.AsyncClient(timeout=DEFAULT_TIMEOUT_S) as client:
        start_s = time.monotonic()
        async with start_egocast_server() as server:
            (await client.get(f"{server.url}/readyz")).raise_for_status()
            return time.monotonic() - start_s


def _wait_for_first_pose(viewer, identity, captured_after_s=-math.inf):
    """Return an awaitable for the time at which `viewer` decodes the first video pose of `identity`."""
    first_pose_time = asyncio.get_running_loop().create_future()

    def handle_pose(participant, update):
        is_new = update.from_video and update.pose.time_s > captured_after_s
        if participant.identity == identity and is_new and not first_pose_time.done():
            first_pose_time.set_result(time.monotonic())

    viewer.on_pose(handle_pose)
    return asyncio.wait_for(first_pose_time, DEFAULT_TIMEOUT_S)


async def _measure_viewer_join_s(session, identity):
    start_s = time.monotonic()
    viewer = Room(session.server.url, session.create_token(identity))
    first_pose_time = _wait_for_first_pose(viewer, "headset-0")
    async with viewer:
        return await first_pose_time - start_s


async def _measure_headset_join_s(session, identity, simulated_headset, sensor_frames):
    start_s = time.monotonic()
    first_pose_time = _wait_for_first_pose(session.viewers[0], identity)
    async with Headset(session.server.url, session.create_token(identity), simulated_headset.recording.rig) as headset:
        replay_task = asyncio.create_task(replay_recording(headset, sensor_frames, simulated_headset.tracking))
        try:
            return await first_pose_time - start_s
        finally:
            replay_task.cancel()
            with suppress(asyncio.CancelledError):
                await replay_task


async def _measure_worker_replacement_s(session):
    """The node has no other worker, so the time includes the start of a process."""
    find_child_process(session.server, "tracking.worker").kill()
    start_s = time.monotonic()
    return await _wait_for_first_pose(session.viewers[0], "headset-0", captured_after_s=start_s) - start_s


async def _measure_first_avatar_s():
    """Return the time from the first frame until a viewer has downloaded the first built avatar."""
    async with start_egocast_server() as server, start_load_test_session(server, 1, 0) as session:
        start_s = time.monotonic()
        async with Room(server.url, session.create_token("viewer")) as viewer:
            await wait_until(lambda: viewer.participants["headset-0"].avatar_shape)
            return time.monotonic() - start_s


async def measure_startup(_):
    ready_s = [await _measure_ready_time_s() for _ in range(_ATTEMPT_COUNT)]
    (simulated_headset,) = load_simulated_headsets(1)
    sensor_frames = list(simulated_headset.recording.moments())
    async with start_egocast_server() as server, start_load_test_session(server, 1, 1) as session:
        await session.headsets[0].delete_avatar()
        viewer_joins_s = [
            await _measure_viewer_join_s(session, f"joining-viewer-{index}") for index in range(_ATTEMPT_COUNT)
        ]
        headset_joins_s = [
            await _measure_headset_join_s(session, f"joining-headset-{index}", simulated_headset, sensor_frames)
            for index in range(_ATTEMPT_COUNT)
        ]
        replacements_s = [await _measure_worker_replacement_s(session) for _ in range(2)]
    return [
        BenchmarkResult("A worker is killed → next pose from video, s", max(replacements_s), at_most=1),
        BenchmarkResult("A viewer joins → first pose, s", max(viewer_joins_s), at_most=0.5),
        BenchmarkResult("A headset joins → its first pose at a viewer, s", max(headset_joins_s), at_most=0.5),
        BenchmarkResult("First frame → first avatar at a viewer, s", await _measure_first_avatar_s(), at_most=6),
        BenchmarkResult("Start → ready, s", max(ready_s), at_most=3),
    ]
