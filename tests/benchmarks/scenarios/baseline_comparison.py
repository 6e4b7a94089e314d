"""Latency and CPU time of egocast and of the baseline server, under the same load."""

import asyncio
import math
import time

import numpy as np

from benchmarks.baseline import clients
from benchmarks.results import BenchmarkResult
from benchmarks.round_clients import set_paused
from benchmarks.server_processes import (
    get_memory_mb,
    pin_server_to_one_core,
    start_baseline_server,
    start_egocast_server,
)
from egocast import Headset
from egocast_cli.simulation.load_generator import RIG_CHECK_DURATION_S, start_load_test_session, wait_for_avatars

_WARM_UP_S = 2
_SETTLE_S = 0.5
_ROUND_DURATION_S = 4
_BASELINE_CLIENTS = clients.Headset, clients.Viewer


async def _measure_egocast_on_one_core(participant_count, duration_s):
    async with start_egocast_server("--workers", "1") as server:
        idle_mb = get_memory_mb(server)
        async with start_load_test_session(server, participant_count, participant_count) as session:
            await wait_for_avatars(session.headsets)
            with pin_server_to_one_core(server):
                return await session.measure_performance(duration_s) | {
                    "idle_mb": idle_mb,
                    "busy_mb": get_memory_mb(server),
                }


async def _measure_baseline_on_one_core(participant_count, duration_s):
    async with (
        start_baseline_server() as server,
        start_load_test_session(server, participant_count, participant_count, *_BASELINE_CLIENTS) as session,
    ):
        with pin_server_to_one_core(server):
            await asyncio.sleep(_WARM_UP_S)
            return await session.measure_performance(duration_s)


async def _measure_round(session, duration_s):
    """Return one headset's latencies and the server's CPU time per frame, in milliseconds. Then pause the headset."""
    set_paused(session.headsets, False)
    await asyncio.sleep(_SETTLE_S)
    start_s = time.monotonic()
    cpu_ms = (await session.measure_performance(duration_s))["server_cpu_ms_per_frame"]
    set_paused(session.headsets, True)
    return 1000 * np.array(session.latency_recorder.compute_latencies_s(start_s, start_s + duration_s)), cpu_ms


async def _measure_baseline_round(server, duration_s):
    async with start_load_test_session(server, 1, 1, *_BASELINE_CLIENTS) as session:
        await asyncio.sleep(_WARM_UP_S - _SETTLE_S)
        return await _measure_round(session, duration_s)


def _pool_rounds(rounds):
    latencies_ms, cpu_ms = zip(*rounds, strict=True)
    p50, p99 = np.percentile(np.concatenate(latencies_ms), [50, 99])
    return {"latency_p50_ms": p50, "latency_p99_ms": p99, "server_cpu_ms_per_frame": np.mean(cpu_ms)}


def _create_result_factory(egocast_metrics, baseline_metrics):
    return lambda name, key, **targets: BenchmarkResult(
        name, egocast_metrics[key], baseline=baseline_metrics[key], **targets
    )


async def measure_latency(duration_s, headset_factory=Headset):
    """The servers alternate, because the speed of a shared host drifts by more than the margin between them."""
    egocast_rounds = []
    baseline_rounds = []
    round_count = math.ceil(duration_s / _ROUND_DURATION_S)
    async with (
        start_egocast_server() as server,
        start_baseline_server() as baseline,
        start_load_test_session(server, 1, 1, headset_factory) as session,
    ):
        await session.headsets[0].delete_avatar()
        await asyncio.sleep(RIG_CHECK_DURATION_S)
        for _ in range(round_count):
            egocast_rounds.append(await _measure_round(session, duration_s / round_count))
            baseline_rounds.append(await _measure_baseline_round(baseline, duration_s / round_count))
    create_result = _create_result_factory(_pool_rounds(egocast_rounds), _pool_rounds(baseline_rounds))
    return [
        create_result("One headset: latency p50, ms", "latency_p50_ms", at_most=12, at_most_of_baseline=0.5),
        create_result("One headset: latency p99, ms", "latency_p99_ms", at_most=25, at_most_of_baseline=0.5),
        create_result("One headset: server CPU per frame, ms", "server_cpu_ms_per_frame"),
    ]


class _FullSizeHeadset(Headset):
    def _handle_video_scale(self, message):
        """Ignore the request to reduce the resolution."""


async def measure_full_size_latency(duration_s):
    assert hasattr(Headset, "_handle_video_scale"), "_FullSizeHeadset overrides a method that does not exist"
    return [
        BenchmarkResult(result.name, result.value, baseline=result.baseline)
        for result in await measure_latency(duration_s, _FullSizeHeadset)
    ]


async def measure_load(duration_s):
    egocast_metrics = await _measure_egocast_on_one_core(5, duration_s)
    create_result = _create_result_factory(egocast_metrics, await _measure_baseline_on_one_core(5, duration_s))
    return [
        create_result(
            "5 × 5 on one core: server CPU per frame, ms", "server_cpu_ms_per_frame", at_most=5, at_most_of_baseline=0.5
        ),
        create_result("5 × 5 on one core: delivered ratio", "delivered_ratio", at_least=0.99),
        create_result("5 × 5 on one core: latency p99, ms", "latency_p99_ms", at_most=50),
        BenchmarkResult("Memory when idle, MB", egocast_metrics["idle_mb"], at_most=300),
        BenchmarkResult(
            "Memory for each headset with a viewer, MB",
            (egocast_metrics["busy_mb"] - egocast_metrics["idle_mb"]) / 5,
            at_most=25,
        ),
    ]
