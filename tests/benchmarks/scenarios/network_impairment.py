"""Pose age with packet loss, and recovery from a blackout. The headset and the viewer each have an 80 ms round trip."""

import asyncio
import os
import signal
import time
from contextlib import asynccontextmanager

import numpy as np

from benchmarks.results import BenchmarkResult
from benchmarks.server_processes import start_instrumented_server
from egocast_cli.simulation.load_generator import start_load_test_session
from support.waiting import wait_until

_BLACKOUTS_S = (3, 2, 2.5, 3)
_RECOVERY_S = 3
_STALE_AGE_S = 0.5
_NOISE_MS = 10


@asynccontextmanager
async def _record_pose_arrivals(loss_probability):
    """Yield the server, and a growing list of each pose's (arrival time, pose time, from_video)."""
    arrivals = []

    def record_pose(_, update):
        if update.pose.confidence:  # The server's idle pose has zero confidence.
            arrivals.append((time.monotonic(), update.pose.time_s, update.from_video))

    async with (
        start_instrumented_server("--loss", loss_probability, "--one-way-s", 0.04) as server,
        start_load_test_session(server, 1, 1) as session,
    ):
        await session.headsets[0].delete_avatar()
        session.viewers[0].on_pose(record_pose)
        await wait_until(lambda: sum(from_video for *_, from_video in arrivals) >= 30)
        yield server, arrivals


def compute_pose_ages_ms(arrivals, start_s, end_s):
    """Return the age of the newest received pose at each millisecond, so a stall is weighted by its duration."""
    arrived_s, times_s, _ = np.array(arrivals).T
    sample_times_s = np.arange(start_s, end_s, 0.001)
    last_arrival_indices = np.searchsorted(arrived_s, sample_times_s, "right") - 1
    return 1000 * (sample_times_s - np.maximum.accumulate(times_s)[last_arrival_indices])


async def measure_packet_loss(duration_s):
    async with _record_pose_arrivals(0.05) as (_, arrivals):
        start_s = time.monotonic()
        await asyncio.sleep(2 * duration_s)
        ages = compute_pose_ages_ms(arrivals, start_s, time.monotonic())
    early, _, late = map(np.median, np.array_split(ages, 3))
    return [
        BenchmarkResult("5% loss: pose age p95, ms", np.percentile(ages, 95), at_most=150),
        BenchmarkResult("5% loss: median age, last third minus first, ms", late - early, at_most=_NOISE_MS),
    ]


async def _measure_recovery(server, arrivals, length_s):
    os.kill(server.pid, signal.SIGUSR1)
    await asyncio.sleep(length_s)
    os.kill(server.pid, signal.SIGUSR2)
    arrivals.clear()
    restored_s = time.monotonic()
    first_fresh_arrival_s = await wait_until(
        lambda: next(
            (arrival_s for arrival_s, time_s, from_video in arrivals if from_video and time_s > restored_s), None
        )
    )
    await asyncio.sleep(_RECOVERY_S)
    return first_fresh_arrival_s - restored_s, sum(
        arrival_s - time_s > _STALE_AGE_S for arrival_s, time_s, _ in arrivals
    )


async def measure_blackout(_):
    async with _record_pose_arrivals(0) as (server, arrivals):
        wait_s, stale_pose_count = np.max([await _measure_recovery(server, arrivals, s) for s in _BLACKOUTS_S], 0)
    return [
        BenchmarkResult("Blackouts of 2 to 3 s: until a pose from new video, s", wait_s, at_most=1),
        BenchmarkResult("Blackouts of 2 to 3 s: poses that arrive over 0.5 s old", stale_pose_count, at_most=1),
    ]
