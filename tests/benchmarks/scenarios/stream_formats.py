"""Latency and CPU time for one headset with a higher frame rate or resolution."""

import asyncio
import time
from dataclasses import replace
from functools import partial

import cv2

from benchmarks.results import BenchmarkResult
from benchmarks.server_processes import start_egocast_server
from egocast import Headset, Rig
from egocast_cli.simulation.load_generator import start_load_test_session
from egocast_cli.simulation.simulated_headsets import load_simulated_headsets

_FRAME_COUNT = 40
_WARM_UP_S = 2
_STREAMS = [((384, 384), 72, "rgb24"), ((1280, 1024), 30, "rgb24"), ((1280, 1024), 30, "yuv420p")]


def _create_stream(size, fps, pixel_format):
    """Return the start of a bundled recording, resized and accelerated so that no frame repeats."""
    (simulated_headset,) = load_simulated_headsets(1)
    time_scale = simulated_headset.recording.fps / fps

    def convert_image(frame):
        frame = cv2.resize(frame, size)
        return frame if pixel_format == "rgb24" else cv2.cvtColor(frame, cv2.COLOR_RGB2YUV_I420)

    sensor_frames = [
        replace(
            sensor_frame,
            time_s=time_scale * sensor_frame.time_s,
            frames={name: convert_image(image) for name, image in sensor_frame.frames.items()},
        )
        for sensor_frame, _ in zip(simulated_headset.recording.moments(), range(_FRAME_COUNT), strict=False)
    ]
    rig = Rig(**{name: camera.scale_to_size(*size) for name, camera in simulated_headset.recording.rig.cameras.items()})
    return (
        rig,
        replace(
            simulated_headset,
            tracking=[replace(sample, time_s=time_scale * sample.time_s) for sample in simulated_headset.tracking],
        ),
        sensor_frames,
    )


async def _measure_stream(server, duration_s, size, fps, pixel_format):
    rig, simulated_headset, sensor_frames = _create_stream(size, fps, pixel_format)
    async with (
        start_load_test_session(server, 0, 1) as session,
        Headset(
            server.url, session.create_token("headset-0"), rig, fps=fps, watch=False, download_avatars=False
        ) as headset,
    ):
        session.headsets.append(headset)
        headset.send_frames = partial(headset.send_frames, pixel_format=pixel_format)
        await headset.delete_avatar()
        stream_task = asyncio.create_task(session.stream_recording(0, simulated_headset, sensor_frames))
        await asyncio.sleep(_WARM_UP_S)
        start_cpu_s = time.process_time()
        metrics = await session.measure_performance(duration_s)
        client_cores = (time.process_time() - start_cpu_s) / (duration_s + 1)
        stream_task.cancel()
    name = f"{size[0]}×{size[1]} {pixel_format} at {fps} fps"
    return [
        BenchmarkResult(f"{name}: latency p50, ms", metrics["latency_p50_ms"]),
        BenchmarkResult(f"{name}: latency p99, ms", metrics["latency_p99_ms"]),
        BenchmarkResult(f"{name}: delivered ratio", metrics["delivered_ratio"]),
        BenchmarkResult(f"{name}: server CPU per frame, ms", metrics["server_cpu_ms_per_frame"]),
        BenchmarkResult(f"{name}: clients' CPU per frame, ms", 1000 * client_cores / fps),
    ]


async def measure_stream_formats(duration_s):
    async with start_egocast_server() as server:
        return [result for stream in _STREAMS for result in await _measure_stream(server, duration_s / 3, *stream)]
