"""A server on one core, first above its capacity, and then with its default admission limit."""

import asyncio
import time
from contextlib import AsyncExitStack, suppress

import numpy as np

from benchmarks.preencoded_headset import PreencodedHeadset
from benchmarks.results import BenchmarkResult
from benchmarks.server_processes import pin_server_to_one_core
from egocast import FullError
from egocast_cli.simulation.load_generator import start_load_test_session
from egocast_cli.simulation.server_process import start_server_process
from egocast_cli.simulation.simulated_headsets import load_simulated_headsets

_OVERLOAD_HEADSET_COUNT = 14
_JOIN_INTERVAL_S = 2
_NOISE_MS = 10


async def _measure_above_capacity(duration_s):
    options = "--port", "0", "--workers", "1", "--max-headsets", str(_OVERLOAD_HEADSET_COUNT)
    async with (
        start_server_process(*options) as server,
        start_load_test_session(server, _OVERLOAD_HEADSET_COUNT, 1, PreencodedHeadset) as session,
    ):
        for headset in session.headsets:
            await headset.delete_avatar()
        with pin_server_to_one_core(server):
            await asyncio.sleep(2)
            start_s = time.monotonic()
            metrics = await session.measure_performance(duration_s)
    recorder = session.latency_recorder
    _, early_s, late_s, end_s = start_s + np.linspace(0, duration_s, 4)
    total_count = len(recorder.compute_latencies_s(start_s, end_s))
    counts = [
        total_count - len(recorder.compute_latencies_s(start_s, end_s, excluded_identity=f"headset-{index}"))
        for index in range(_OVERLOAD_HEADSET_COUNT)
    ]
    growth_s = np.median(recorder.compute_latencies_s(late_s, end_s)) - np.median(
        recorder.compute_latencies_s(start_s, early_s)
    )
    name = f"{_OVERLOAD_HEADSET_COUNT} headsets on one core"
    return [
        BenchmarkResult(f"{name}: tracked ratio", metrics["delivered_ratio"]),
        BenchmarkResult(f"{name}: minimum over maximum pose rate", min(counts) / max(counts), at_least=0.9),
        BenchmarkResult(f"{name}: latency p99, ms", metrics["latency_p99_ms"]),
        BenchmarkResult(f"{name}: median latency, last third minus first, ms", 1000 * growth_s, at_most=_NOISE_MS),
    ]


async def _admit_until_full(session, stack):
    (simulated_headset,) = load_simulated_headsets(1)
    sensor_frames = list(simulated_headset.recording.moments())
    with suppress(FullError):
        for index in range(len(session.headsets), _OVERLOAD_HEADSET_COUNT):
            await asyncio.sleep(_JOIN_INTERVAL_S)
            token = session.create_token(f"headset-{index}")
            headset = PreencodedHeadset(
                session.server.url, token, simulated_headset.recording.rig, watch=False, download_avatars=False
            )
            session.headsets.append(await stack.enter_async_context(headset))
            await headset.delete_avatar()
            stack.callback(
                asyncio.create_task(session.stream_recording(index, simulated_headset, sensor_frames)).cancel
            )


async def _measure_at_default_limit(duration_s):
    async with (
        start_server_process("--port", "0") as server,
        start_load_test_session(server, 3, 5, PreencodedHeadset) as session,
        AsyncExitStack() as stack,
    ):
        for headset in session.headsets:
            await headset.delete_avatar()
        with pin_server_to_one_core(server):
            await _admit_until_full(session, stack)
            metrics = await session.measure_performance(duration_s)
    name = "Default limit, with 5 viewers"
    return [
        BenchmarkResult(
            f"{name}: headsets admitted", metrics["headsets"], at_least=5, at_most=_OVERLOAD_HEADSET_COUNT - 1
        ),
        BenchmarkResult(f"{name}: delivered ratio", metrics["delivered_ratio"], at_least=0.99),
        BenchmarkResult(f"{name}: latency p99, ms", metrics["latency_p99_ms"], at_most=50),
    ]


async def measure_overload(duration_s):
    duration_s = 2 * duration_s / 3
    return await _measure_above_capacity(duration_s) + await _measure_at_default_limit(duration_s)
