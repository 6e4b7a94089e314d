"""Latency by pipeline stage, from the server's metrics, and the CPU time of each part of a tracker step."""

import asyncio
import time
from collections import Counter
from contextlib import ExitStack
from unittest.mock import patch

import httpx
import numpy as np
from prometheus_client.parser import text_string_to_metric_families

from benchmarks.results import BenchmarkResult
from benchmarks.server_processes import start_egocast_server
from egocast import Recording
from egocast_cli.simulation.load_generator import start_load_test_session
from egocast_engines.samples import SAMPLES
from egocast_engines.tracker import Tracker, TrackerState
from egocast_engines.tracker.canonical_views import CANONICAL_VIEWS, CanonicalImage, remap_to_canonical_view
from egocast_server.auth.tokens import create_admin_token

_STAGES = ("uplink", "decode", "queue", "inference", "fan_out")
_WARM_UP_S = 11
"""The headset sends canonical views only after the server's check of its rig, which takes 8 s."""


async def _fetch_stage_totals(server):
    """Return the cumulative duration and the count of each stage, with shape (2, stages)."""
    async with httpx.AsyncClient(
        headers={"Authorization": f"Bearer {create_admin_token('metrics', server.secret)}"}
    ) as client:
        text = (await client.get(f"{server.url}/metrics")).raise_for_status().text
    samples = [sample for family in text_string_to_metric_families(text) for sample in family.samples]
    totals = {(sample.name, sample.labels.get("stage")): sample.value for sample in samples}
    return np.array(
        [[totals[f"egocast_stage_seconds_{part}", stage] for stage in _STAGES] for part in ("sum", "count")]
    )


async def _measure_live_stages(duration_s):
    async with start_egocast_server() as server, start_load_test_session(server, 1, 1) as session:
        await session.headsets[0].delete_avatar()
        await asyncio.sleep(_WARM_UP_S)
        before = await _fetch_stage_totals(server)
        ages_s = []
        session.viewers[0].on_pose(lambda _, update: ages_s.append(time.monotonic() - update.pose.time_s))
        await asyncio.sleep(duration_s)
        durations_s, counts = await _fetch_stage_totals(server) - before
    means_s = dict(zip(_STAGES, durations_s / counts, strict=True))
    means_s |= {"remainder": np.mean(ages_s) - sum(means_s.values()), "capture to viewer": np.mean(ages_s)}
    return [BenchmarkResult(f"Live path: {name}, mean ms", 1000 * mean_s) for name, mean_s in means_s.items()]


async def measure_stages(duration_s):
    return await _measure_live_stages(duration_s) + await _measure_tracker_step()


async def _measure_tracker_step():
    recording = Recording.open(SAMPLES["presenting"])
    tracker = Tracker()
    durations_s = Counter()
    state = TrackerState(recording.rig)
    sensor_frames = list(recording.moments())
    for sensor_frame in sensor_frames:
        for name, camera in recording.rig.cameras.items():
            view = remap_to_canonical_view(sensor_frame.frames[name], camera, CANONICAL_VIEWS[name])
            sensor_frame.frames[name] = view.view(CanonicalImage)
    parts = {
        **{f"{name} network": (network, "run_inference") for name, network in tracker._detectors._networks.items()},
        "pose fusion network": (tracker.fusion_network._network, "run_inference"),
        "filters and IK solver": (TrackerState, "solve_pose"),
    }

    def add_timer(name, function):
        def call_with_timer(*arguments, **options):
            start_s = time.thread_time()
            result = function(*arguments, **options)
            durations_s[name] += time.thread_time() - start_s
            return result

        return call_with_timer

    for sensor_frame in sensor_frames:
        add_timer("total, back to back", tracker.track_batch)([(state, sensor_frame)])
    state = TrackerState(recording.rig)
    with ExitStack() as stack:
        for name, (owner, attribute) in parts.items():
            stack.enter_context(patch.object(owner, attribute, add_timer(name, getattr(owner, attribute))))
        for sensor_frame in sensor_frames:
            add_timer("total", tracker.track_batch)([(state, sensor_frame)])
            await asyncio.sleep(1 / recording.fps)
    durations_s["features and remainder"] = durations_s["total"] - sum(durations_s[name] for name in parts)
    names = [*parts, "features and remainder", "total", "total, back to back"]
    return [
        BenchmarkResult(f"Tracker step: {name}, CPU ms", 1000 * durations_s[name] / len(sensor_frames))
        for name in names
    ]
