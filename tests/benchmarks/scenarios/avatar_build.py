"""What an avatar costs: the server's CPU time for a newcomer, and the latency of the other participants."""

import asyncio
import time

import numpy as np
import psutil

from benchmarks.release import start_release_server
from benchmarks.results import BenchmarkResult
from benchmarks.server_processes import find_child_process, runs_module, start_egocast_server
from egocast_cli.simulation.load_generator import (
    RIG_CHECK_DURATION_S,
    get_process_tree_cpu_time_s,
    start_load_test_session,
)
from support.waiting import DEFAULT_TIMEOUT_S

_BUILDING_IDENTITY = "headset-0"
_SETTLE_S = 0.3
_IDLE_S = 1.2
_SNAPSHOT_S = 0.2
_STORING_S = 0.2
_POLL_INTERVAL_S = 0.05
_NEWCOMER_S = 48


async def _run_idle_interval(headset):
    """Return the start and end of an interval with no capture or build."""
    await headset.delete_avatar()
    await asyncio.sleep(_SETTLE_S)
    start_s = time.monotonic()
    await asyncio.sleep(_IDLE_S)
    return start_s, time.monotonic()


async def _wait_for_process_state(process, is_running):
    """Wait for two consecutive samples in that state, since the builder also sleeps briefly while it reads a pipe."""
    match_count = 0
    async with asyncio.timeout(DEFAULT_TIMEOUT_S):
        while match_count < 2:
            await asyncio.sleep(_POLL_INTERVAL_S)
            match_count = match_count + 1 if (process.status() == psutil.STATUS_RUNNING) == is_running else 0


async def _run_build_interval(server, headset):
    """Return the start and end of one build. Polling the API would add latency, so this polls the builder process."""
    builder = find_child_process(server, "subprocess_runner")
    await headset.rebuild_avatar()
    await _wait_for_process_state(builder, is_running=True)
    start_s = time.monotonic() - _SNAPSHOT_S
    await _wait_for_process_state(builder, is_running=False)
    await asyncio.sleep(_STORING_S)
    return start_s, time.monotonic()


async def measure_avatar_build(duration_s):
    """Idle and build intervals alternate, because the speed of a shared host drifts by more than a build's effect."""
    idle_intervals = []
    build_intervals = []
    async with start_egocast_server() as server, start_load_test_session(server, 3, 1) as session:
        for headset in session.headsets:
            await headset.delete_avatar()
        await asyncio.sleep(RIG_CHECK_DURATION_S + 1)
        for _ in range(round(duration_s)):
            idle_intervals.append(await _run_idle_interval(session.headsets[0]))
            build_intervals.append(await _run_build_interval(server, session.headsets[0]))
        await asyncio.sleep(_SETTLE_S)

    def compute_p99_ms(intervals):
        recorder = session.latency_recorder
        latencies_s = [
            recorder.compute_latencies_s(*interval, excluded_identity=_BUILDING_IDENTITY) for interval in intervals
        ]
        return 1000 * np.percentile(np.concatenate(latencies_s), 99)

    idle_ms = compute_p99_ms(idle_intervals)
    build_ms = compute_p99_ms(build_intervals)
    return [
        BenchmarkResult("With no avatar building: the others' p99, ms", idle_ms),
        BenchmarkResult("While an avatar builds: rise in the others' p99, ms", build_ms - idle_ms, at_most=5),
    ]


def _get_cpu_times_s(server):
    """Return the CPU time of all of the server's processes, and that of its builders."""
    process = psutil.Process(server.pid)
    live_processes = [process, *(child for child in process.children() if runs_module(child, "tracking.worker"))]
    total_s = get_process_tree_cpu_time_s(process)
    live_s = sum(member.cpu_times().user + member.cpu_times().system for member in live_processes)
    return np.array([total_s, total_s - live_s])


async def _measure_newcomer_cpu_s(server):
    start_cpu_s = _get_cpu_times_s(server)
    async with start_load_test_session(server, 1, 1):
        await asyncio.sleep(_NEWCOMER_S)
        return _get_cpu_times_s(server) - start_cpu_s


async def measure_newcomer(_):
    """Both servers run at once, so that they share the host's speed."""
    async with start_egocast_server("--workers", "1") as server, start_release_server() as release_server:
        cpu_s, release_cpu_s = await asyncio.gather(*map(_measure_newcomer_cpu_s, (server, release_server)))
    return [
        BenchmarkResult(
            f"A newcomer's first {_NEWCOMER_S} s: {name}, s",
            cpu_s[index],
            baseline=release_cpu_s[index],
            baseline_name="release",
            at_most_of_baseline=1,
        )
        for index, name in enumerate(["CPU of the whole server", "CPU of the builders"])
    ]
