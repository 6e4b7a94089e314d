"""The growth of the server's memory during a long session."""

import asyncio

import numpy as np

from benchmarks.results import BenchmarkResult
from benchmarks.server_processes import get_memory_mb, start_egocast_server
from egocast_cli.simulation.load_generator import start_load_test_session, wait_for_avatars

_SAMPLE_COUNT = 120
_NOISE_MB = 5


async def measure_memory(duration_s):
    samples_mb = []
    async with start_egocast_server() as server, start_load_test_session(server, 5, 5) as session:
        await wait_for_avatars(session.headsets)
        for _ in range(_SAMPLE_COUNT):
            await asyncio.sleep(duration_s)
            samples_mb.append(get_memory_mb(server))
    first_mb, *_, last_mb = map(np.median, np.array_split(samples_mb, 10))
    name = f"5 × 5 for {_SAMPLE_COUNT * duration_s / 60:g} minutes: memory in the last tenth minus the first, MB"
    return [BenchmarkResult(name, last_mb - first_mb, at_most=_NOISE_MB)]
