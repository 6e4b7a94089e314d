"""Latency and server CPU time relative to the release. Each server is measured with its own SDK."""

import asyncio
import json
import sys
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import asdict

import numpy as np

from benchmarks import round_clients
from benchmarks.release import get_release_interpreter, start_release_server
from benchmarks.results import BenchmarkResult
from benchmarks.server_processes import start_egocast_server
from egocast_cli.simulation.load_generator import RIG_CHECK_DURATION_S

_ROUND_COUNT = 4
_MAX_LINE_BYTES = 1 << 24


@asynccontextmanager
async def _start_round_clients(interpreter, version, server, participant_count):
    """Yield a function that streams for a given duration, and returns the metrics of that round."""
    command = [*interpreter, "-P", round_clients.__file__, version, str(participant_count)]
    pipe = asyncio.subprocess.PIPE
    process = await asyncio.create_subprocess_exec(*command, stdin=pipe, stdout=pipe, limit=_MAX_LINE_BYTES)

    async def run_round(duration_s):
        process.stdin.write(f"{duration_s}\n".encode())
        return json.loads(await process.stdout.readline())

    try:
        process.stdin.write(f"{json.dumps(asdict(server))}\n".encode())
        yield run_round
    finally:
        process.stdin.close()
        await process.wait()


async def _run_alternating_rounds(participant_count, warm_up_s, duration_s):
    """Return each version's rounds. The order also alternates, because the speed of a shared host drifts."""
    interpreters = {"release": get_release_interpreter(), "current": [sys.executable]}
    servers = {"release": start_release_server("--max-headsets", "8"), "current": start_egocast_server()}
    rounds = {version: [] for version in servers}
    async with AsyncExitStack() as stack:
        run_round = {}
        for version, interpreter in interpreters.items():
            server = await stack.enter_async_context(servers[version])
            clients = _start_round_clients(interpreter, version, server, participant_count)
            run_round[version] = await stack.enter_async_context(clients)
        await asyncio.gather(run_round["release"](1), run_round["current"](warm_up_s))
        for index in range(_ROUND_COUNT):
            for version in sorted(rounds, reverse=index % 2 == 1):
                rounds[version].append(await run_round[version](duration_s / _ROUND_COUNT))
    return rounds


def _compare_rounds(name, rounds, compute_value, **targets):
    current_value, release_value = (compute_value(rounds[version]) for version in ("current", "release"))
    return BenchmarkResult(name, current_value, baseline=release_value, baseline_name="release", **targets)


def _create_percentile_function(percentile):
    return lambda rounds: 1000 * np.percentile(np.concatenate([item["latencies_s"] for item in rounds]), percentile)


def _compute_cpu_ms(rounds):
    return np.mean([item["server_cpu_ms_per_frame"] for item in rounds])


async def measure_latency(duration_s):
    rounds = await _run_alternating_rounds(1, RIG_CHECK_DURATION_S, 1.5 * duration_s)
    return [
        _compare_rounds(
            "One headset: latency p50, ms", rounds, _create_percentile_function(50), at_most_of_baseline=0.6
        ),
        _compare_rounds(
            "One headset: latency p99, ms", rounds, _create_percentile_function(99), at_most_of_baseline=0.6
        ),
        _compare_rounds("One headset: server CPU per frame, ms", rounds, _compute_cpu_ms),
    ]


async def measure_cpu_time(duration_s):
    """A loaded worker checks its rigs in two groups, so the warm-up is twice as long."""
    rounds = await _run_alternating_rounds(5, 2 * RIG_CHECK_DURATION_S, duration_s)
    return [
        _compare_rounds("5 × 5: server CPU per frame, ms", rounds, _compute_cpu_ms, at_most_of_baseline=0.5),
        _compare_rounds("5 × 5: latency p50, ms", rounds, _create_percentile_function(50)),
        _compare_rounds("5 × 5: latency p99, ms", rounds, _create_percentile_function(99)),
    ]
