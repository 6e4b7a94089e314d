"""The most headsets that a server tracks with 99% of the poses delivered and a p99 of 50 ms, found by bisection."""

import asyncio
import math
import time
from contextlib import nullcontext, suppress
from functools import partial
from typing import NamedTuple

import psutil

from benchmarks.preencoded_headset import PreencodedHeadset
from benchmarks.release import start_release_server
from benchmarks.results import BenchmarkResult
from benchmarks.server_processes import pin_server_to_one_core, start_instrumented_server
from egocast import EgocastError
from egocast_cli.simulation.load_generator import start_load_test_session

_MIN_DELIVERED_RATIO = 0.99
_MAX_P99_MS = 50
_MIN_SENT_FPS = 29  # A sender that cannot keep up sends fewer frames.
_SETTLE_S = 1


class _Probe(NamedTuple):
    headset_count: int
    sender_cores: float
    event_loop_cores: float


def _get_main_thread_cpu_time_s(server):
    thread = next(thread for thread in psutil.Process(server.pid).threads() if thread.id == server.pid)
    return thread.user_time + thread.system_time


class _Bisection:
    """Searches between two counts that are assumed to pass and to fail. `best` is the largest probe that passed."""

    def __init__(self, server, passing_count, failing_count, is_pinned):
        self.best = _Probe(math.nan, math.nan, math.nan)
        self._server = server
        self._passing_count = passing_count
        self._failing_count = failing_count
        self._is_pinned = is_pinned

    @property
    def is_complete(self):
        return self._failing_count - self._passing_count <= 1

    async def run_probe(self, duration_s):
        headset_count = (self._passing_count + self._failing_count) // 2
        probe = None
        with suppress(EgocastError):  # An overloaded server may deliver nothing.
            probe = await self._measure_headsets(headset_count, duration_s)
        if probe:
            self.best = probe
            self._passing_count = headset_count
        else:
            self._failing_count = headset_count

    async def _measure_headsets(self, headset_count, duration_s):
        """Return None if a limit is exceeded."""
        server = self._server
        headset_factory = partial(PreencodedHeadset, follows_requests=True)
        async with start_load_test_session(server, headset_count, 1, headset_factory) as session:
            for headset in session.headsets:
                await headset.delete_avatar()
            with pin_server_to_one_core(server) if self._is_pinned else nullcontext():
                await asyncio.sleep(_SETTLE_S)
                start_s = time.monotonic()
                start_sender_cpu_s = time.process_time()
                start_loop_cpu_s = _get_main_thread_cpu_time_s(server)
                metrics = await session.measure_performance(duration_s)
                elapsed_s = time.monotonic() - start_s
                sender_cores = (time.process_time() - start_sender_cpu_s) / elapsed_s
                loop_cores = (_get_main_thread_cpu_time_s(server) - start_loop_cpu_s) / elapsed_s
        has_full_rate = metrics["frames_sent"] >= _MIN_SENT_FPS * headset_count * metrics["seconds"]
        is_delivered = metrics["delivered_ratio"] >= _MIN_DELIVERED_RATIO
        if has_full_rate and is_delivered and metrics["latency_p99_ms"] <= _MAX_P99_MS:
            return _Probe(headset_count, sender_cores, loop_cores)
        return None


async def measure_capacity(duration_s):
    """The three searches take turns, because the speed of a shared host drifts."""
    async with (
        start_release_server("--max-headsets", "64") as release_server,
        start_instrumented_server("--workers", "1") as one_core_server,
        start_instrumented_server("--workers", "2") as two_core_server,
    ):
        searches = [
            _Bisection(release_server, 1, 17, is_pinned=True),
            _Bisection(one_core_server, 3, 19, is_pinned=True),
            _Bisection(two_core_server, 6, 22, is_pinned=False),
        ]
        while incomplete_searches := [search for search in searches if not search.is_complete]:
            for search in incomplete_searches:
                await search.run_probe(duration_s / 4)
    release, one_core, two_cores = (search.best for search in searches)
    net_count = two_cores.headset_count * 2 / (2 - two_cores.sender_cores)
    return [
        BenchmarkResult(
            "Headsets on one core",
            one_core.headset_count,
            baseline=release.headset_count,
            baseline_name="release",
            at_least_of_baseline=2,
        ),
        BenchmarkResult("Headsets on two cores that the senders share", two_cores.headset_count),
        BenchmarkResult("Cores that those senders use", two_cores.sender_cores),
        BenchmarkResult(
            "Headsets on two cores, net of the senders' CPU",
            net_count,
            baseline=one_core.headset_count,
            baseline_name="one core",
            at_least_of_baseline=1.6,
        ),
        BenchmarkResult(
            "Headsets at which the event loop would fill its core", two_cores.headset_count / two_cores.event_loop_cores
        ),
    ]
