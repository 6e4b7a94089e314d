"""Lips against the audio, the size of hands and faces on the wire, and their effect on the body's latency."""

import asyncio
import math
import time
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import replace
from functools import partial

import cv2
import numpy as np

from benchmarks.results import BenchmarkResult
from benchmarks.server_processes import start_egocast_server
from egocast import Expression, Headset, Rig, Room
from egocast.expression.hand import RELAXED_HAND
from egocast_cli.simulation.load_generator import RIG_CHECK_DURATION_S, start_load_test_session
from egocast_cli.simulation.simulated_headsets import load_simulated_headsets
from support.browser import open_browser_page
from support.expression_source import stream_expressions
from support.lips import MAX_OFFSET_S, MIN_CORRELATION, SENTENCES, score_lips
from support.server import start_server_process
from support.waiting import collect_events
from support.web_sdk import join_room

_WARM_UP_S = 0.6
_ROUND_DURATION_S = 1.5
_MAX_ADDED_LATENCY_MS = 0.5
_LAST_REPEAT_S = 0.6
_LARGE_CAMERA_PX = 768
_LOOP_FRAME_COUNT = 90


async def measure_lips(_):
    results = []
    async with start_server_process() as server, open_browser_page() as page:
        speaker = await server.connect_client(Headset, "speaker", Rig(), voice=True)
        for language in SENTENCES:
            await join_room(page, server, server.create_token(f"listener-{language}"))
            score = await score_lips(page, speaker, language)
            await page.evaluate("room.close()")
            name = f"Lips, {language}"
            results += [
                BenchmarkResult(f"{name}: correlation with loudness", score.correlation, at_least=MIN_CORRELATION),
                BenchmarkResult(f"{name}: offset, ms", round(1000 * abs(score.delay_s)), at_most=1000 * MAX_OFFSET_S),
                BenchmarkResult(f"{name}: opening in silence, mm", 1000 * score.silent_opening_m, at_most=0),
            ]
    return results


async def measure_expression_size(_):
    """Count the bytes that a viewer's channel receives, while a device's state changes and while it is constant."""
    async with start_server_process() as server:
        viewer = await server.connect_client(Room, "viewer", expression=True)
        headset = await server.connect_client(Headset, "wearer", Rig())
        updates = collect_events(viewer.on_expression)
        messages = []
        viewer._connection.peer.expression.on("message", messages.append)
        async with stream_expressions([headset]):
            await asyncio.sleep(2)
        moving_bytes = sum(map(len, messages)) / len(updates)
        still_start_s = time.monotonic() + _LAST_REPEAT_S
        expression = viewer.participants["wearer"].expression_at(time.monotonic())
        while (now_s := time.monotonic()) < still_start_s + 2:
            headset.send_expression(replace(expression, time_s=now_s))
            if now_s < still_start_s:
                messages.clear()
            await asyncio.sleep(1 / 30)
    return [
        BenchmarkResult("Hands and face: bytes a frame", moving_bytes, at_most=80),
        BenchmarkResult("Hands and face: bytes in 2 s while still", sum(map(len, messages)), at_most=0),
    ]


def _load_input(size_px=None):
    """Return a bundled recording's headset, rig and first frames, optionally scaled to `size_px` a side."""
    (simulated,) = load_simulated_headsets(1)
    rig = simulated.recording.rig
    sensor_frames = list(simulated.recording.moments())[:_LOOP_FRAME_COUNT]
    if size_px:
        rig = Rig(**{name: camera.scale_to_size(size_px, size_px) for name, camera in rig.cameras.items()})
        for sensor_frame in sensor_frames:
            images = sensor_frame.frames
            images.update({name: cv2.resize(image, (size_px, size_px)) for name, image in images.items()})
    return simulated, rig, sensor_frames


@asynccontextmanager
async def _connect_mode(server, source, *, device="nothing", headset_class=Headset):
    """Connect a headset and a viewer, and yield a function that streams for a duration.

    `device` is what the headset sends besides its body: "nothing", one "still hand", or "everything". The function
    returns the latencies in milliseconds, and the number of expressions with a hand that the viewer received.
    """
    simulated, rig, sensor_frames = source

    async def measure_round(duration_s):
        async with stream_expressions(session.headsets if device == "everything" else []):
            task = asyncio.create_task(session.stream_recording(0, simulated, sensor_frames))
            await asyncio.sleep(_WARM_UP_S)
            expressions.clear()
            start_s = time.monotonic()
            await asyncio.sleep(duration_s)
            task.cancel()
        latencies_s = session.latency_recorder.compute_latencies_s(start_s, start_s + duration_s)
        return 1000 * np.array(latencies_s), sum(any(expression.hands) for expression in expressions)

    async with start_load_test_session(server, 0, 1, Headset, partial(Room, expression=True)) as session:
        expressions = collect_events(session.viewers[0].on_expression)
        token = session.create_token("headset-0")
        async with headset_class(server.url, token, rig, watch=False, download_avatars=False) as headset:
            session.headsets.append(headset)
            await headset.delete_avatar()  # This stops the capture.
            if device == "still hand":
                headset.send_expression(Expression(time.monotonic(), RELAXED_HAND))
            await measure_round(0)  # This starts the check of the rig.
            yield measure_round


async def _compare_modes(source, duration_s, modes):
    """Return the median latency and the rate of hands for each of `modes`, which alternate to cancel drift."""
    round_count = math.ceil(duration_s / len(modes) / _ROUND_DURATION_S)
    round_s = duration_s / len(modes) / round_count
    async with start_egocast_server() as server, AsyncExitStack() as stack:
        measures = [await stack.enter_async_context(_connect_mode(server, source, **mode)) for mode in modes]
        await asyncio.sleep(RIG_CHECK_DURATION_S - len(modes) * _WARM_UP_S)
        for measure in measures:
            await measure(_WARM_UP_S)  # This ends the check.
        rounds = [[await measure(round_s) for measure in measures] for _ in range(round_count)]
    results = []
    for mode_rounds in zip(*rounds, strict=True):
        latencies_ms, hand_counts = zip(*mode_rounds, strict=True)
        results.append((np.median(np.concatenate(latencies_ms)), np.mean(hand_counts) / round_s))
    return results


async def measure_expression_latency(duration_s):
    (off_ms, _), (on_ms, rate_hz) = await _compare_modes(_load_input(), duration_s, [{}, {"device": "everything"}])
    name = "A device's hands and face"
    return [
        BenchmarkResult(f"{name}: the body's p50 without them, ms", off_ms),
        BenchmarkResult(f"{name}: added to it, ms", on_ms - off_ms, at_most=_MAX_ADDED_LATENCY_MS),
        BenchmarkResult(f"{name}: received a second", rate_hz, at_least=25),
    ]


class _FullSizeHeadset(Headset):
    def _handle_video_scale(self, message):
        """Send the video that the camera's fingers need, whatever the server requests."""
        super()._handle_video_scale(message | {"scale": 1.0, "views": None})


async def measure_camera_finger_latency(duration_s):
    """A device's still hand turns the camera's fingers off, and costs no traffic."""
    modes = [{"device": "still hand"}, {"device": "still hand", "headset_class": _FullSizeHeadset}, {}]
    (off_ms, _), (full_size_ms, _), (on_ms, rate_hz) = await _compare_modes(
        _load_input(_LARGE_CAMERA_PX), duration_s, modes
    )
    name = f"Camera fingers, {_LARGE_CAMERA_PX} px"
    return [
        BenchmarkResult(f"{name}: the body's p50 without them, ms", off_ms),
        BenchmarkResult(f"{name}: added to it, ms", on_ms - off_ms, at_most=_MAX_ADDED_LATENCY_MS),
        BenchmarkResult(
            f"{name}: added at the same video size, ms", on_ms - full_size_ms, at_most=_MAX_ADDED_LATENCY_MS
        ),
        BenchmarkResult(f"{name}: received a second", rate_hz, at_least=5),
    ]
