"""One sender on a narrow or lossy uplink with a 40 ms round trip, and a viewer on a perfect link.

The server runs in this process and builds no avatar, so it requests full-size video throughout.
"""

import asyncio
import math
import time
from contextlib import asynccontextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.results import BenchmarkResult
from benchmarks.scenarios.network_impairment import compute_pose_ages_ms
from egocast import Headset, Recording
from egocast.recording.replay import replay_recording
from egocast_engines.samples import SAMPLES
from support.doc_snippets import read_doc_snippet
from support.network_emulator import Bottleneck, NetworkEmulator
from support.paths import TOOLS_DIRECTORY
from support.processes import start_process
from support.server import start_in_process_server
from support.waiting import wait_until

_ONE_WAY_S = 0.02
_QUEUE_LENGTHS_S = (0.15, 5)
_SETTLING_S = 3
_RECOVERY_TIMEOUT_S = 20


class _Link:
    """A server behind `bottleneck`, and the poses that its viewer receives."""

    def __init__(self, server, bottleneck):
        self.server = server
        self.bottleneck = bottleneck
        self.arrivals = []

    def record_pose(self, _, update):
        if update.from_video:
            self.arrivals.append((time.monotonic(), update.pose.time_s, True))

    async def measure_poses(self, duration_s):
        """Return the poses per second from video, the p95 of the newest one's age in ms, and the offered bitrate."""
        start_s = time.monotonic()
        start_count = len(self.arrivals)
        self.bottleneck.offered_bits = 0
        await asyncio.sleep(duration_s)
        age_p95_ms = np.percentile(compute_pose_ages_ms(self.arrivals, start_s, time.monotonic()), 95)
        return (len(self.arrivals) - start_count) / duration_s, age_p95_ms, self.bottleneck.offered_bits / duration_s

    async def measure_against_targets(self, name, duration_s):
        pose_rate_hz, age_p95_ms, offered_bitrate = await self.measure_poses(duration_s)
        return [
            BenchmarkResult(f"{name}: poses per second from video", pose_rate_hz, at_least=27),
            BenchmarkResult(f"{name}: their age p95, ms", age_p95_ms, at_most=200),
            BenchmarkResult(f"{name}: offered load, %", 100 * offered_bitrate / self.bottleneck.bitrate, at_most=110),
        ]


@asynccontextmanager
async def _start_link(bottleneck, loss=0):
    with TemporaryDirectory() as directory:
        async with start_in_process_server(Path(directory)) as server:
            link = _Link(server, bottleneck)
            viewer = await server.connect_viewer()
            viewer.on_pose(link.record_pose)
            NetworkEmulator(server.node.udp_mux, loss, _ONE_WAY_S, bottleneck).exempt_client(viewer)
            yield link


@asynccontextmanager
async def _stream_with_sdk(link):
    recording = Recording.open(min(SAMPLES.values()))
    sensor_frames = list(recording.moments())
    headset = await link.server.connect_client(Headset, "wearer", recording.rig, watch=False, download_avatars=False)

    async def replay_forever():
        while True:
            await replay_recording(headset, sensor_frames, recording.tracking)

    async with asyncio.TaskGroup() as task_group:
        task = task_group.create_task(replay_forever())
        await wait_until(lambda: link.arrivals)
        yield headset
        task.cancel()


@asynccontextmanager
async def _stream_with_ffmpeg(link):
    command = read_doc_snippet("firmware.md", "-f whip")
    command = command.replace("ffmpeg", f"exec {TOOLS_DIRECTORY.resolve()}/ffmpeg -nostdin -loglevel fatal", 1)
    variables = {"EGOCAST_URL": link.server.url, "EGOCAST_TOKEN": link.server.create_token("wearer")}
    async with start_process("/bin/bash", "-c", command, cwd=min(SAMPLES.values()), env=variables):
        await wait_until(lambda: link.arrivals)
        await asyncio.sleep(1)
        yield


async def measure_narrow_link(duration_s):
    results = []
    for queue_s in _QUEUE_LENGTHS_S:
        async with _start_link(Bottleneck(250_000, queue_s)) as link, _stream_with_sdk(link):
            await asyncio.sleep(_SETTLING_S)
            results += await link.measure_against_targets(f"250 kbit/s, {queue_s:g} s queue", duration_s)
    return results


async def measure_link_step(duration_s):
    results = []
    for queue_s in _QUEUE_LENGTHS_S:
        async with _start_link(Bottleneck(2_000_000, queue_s)) as link, _stream_with_sdk(link) as headset:
            await _wait_for_full_quality(headset)
            link.bottleneck.bitrate = 300_000
            await asyncio.sleep(_SETTLING_S)
            name = f"2 Mbit/s to 300 kbit/s, {queue_s:g} s queue"
            results += await link.measure_against_targets(f"{name}, after {_SETTLING_S} s", duration_s / 2)
            link.bottleneck.bitrate = 2_000_000
            recovery_s = await _wait_for_full_quality(headset)
            results.append(BenchmarkResult(f"{name}, and back: until full quality, s", recovery_s, at_most=10))
    return results


async def _wait_for_full_quality(headset):
    """Return how long it takes until the video has its full size and bitrate."""
    start_s = time.monotonic()

    def has_full_quality():
        stats = headset.uplink_stats
        return stats.scale == 1 and stats.target_bitrate == stats.max_bitrate

    try:
        await wait_until(has_full_quality, timeout_s=_RECOVERY_TIMEOUT_S)
    except TimeoutError:
        return math.inf
    return time.monotonic() - start_s


async def measure_whip_loss(duration_s):
    async with _start_link(Bottleneck(), loss=0.03) as link, _stream_with_ffmpeg(link):
        lossy_rate_hz, _, _ = await link.measure_poses(duration_s)
    async with _start_link(Bottleneck()) as link, _stream_with_ffmpeg(link):
        _, _, bitrate = await link.measure_poses(duration_s / 2)
        link.bottleneck.bitrate = 0.8 * bitrate
        narrow_rate_hz, _, offered_bitrate = await link.measure_poses(duration_s / 2)
    name = "FFmpeg over WHIP on a link of 80% of its bitrate"
    return [
        BenchmarkResult("FFmpeg over WHIP at 3% loss: poses per second from video", lossy_rate_hz, at_least=24),
        BenchmarkResult(f"{name}: poses per second from video", narrow_rate_hz),
        BenchmarkResult(f"{name}: traffic, % of that bitrate", 100 * offered_bitrate / bitrate),
    ]
