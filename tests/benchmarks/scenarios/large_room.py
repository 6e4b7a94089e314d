"""Fan-out in a large room. Everyone sends and watches, and their poses are injected after the tracker."""

import asyncio
import math
import time
from contextlib import AsyncExitStack

import numpy as np
import psutil

from benchmarks.release import start_release_server
from benchmarks.results import BenchmarkResult
from benchmarks.server_processes import pin_server_to_one_core, start_instrumented_server
from egocast import Headset, Rig
from egocast.protocol.pose_codec import decode_poses
from egocast_cli.simulation.load_generator import get_process_tree_cpu_time_s
from egocast_server.auth.tokens import TokenClaims, create_access_token
from support.waiting import CLIENT_TIMEOUT_OPTIONS, wait_until

ROOM = "crowd"
RATE_HZ = 30
_NEAREST_COUNT = 16


def compute_position(index):
    """Return a fixed pelvis position on a Fermat spiral, about a meter from the nearest participant."""
    radius_m = 0.6 * math.sqrt(index)
    angle_rad = 2.4 * index
    return np.array([radius_m * math.cos(angle_rad), 0.9, radius_m * math.sin(angle_rad)])


def _collect_bundles(client):
    """Collect pose bundles to decode later, because one process cannot decode for 50 clients in real time."""
    bundles = []
    client._connection.peer.expression.remove_all_listeners("message")
    channel = client._connection.peer.poses
    channel.remove_all_listeners("message")
    channel.on("message", bundles.append)
    return bundles


def _compute_rates_hz(bundles, member_ids, start_s, duration_s):
    """Return each member's rate of distinct poses whose times are in the interval."""
    poses = {(update.member_id, update.pose.time_s) for bundle in bundles for update in decode_poses(bundle, start_s)}
    sender_ids = [sender_id for sender_id, time_s in poses if start_s <= time_s < start_s + duration_s]
    return np.bincount(sender_ids, minlength=max(member_ids) + 1)[member_ids] / duration_s


def _start_crowd_server(participant_count, has_expressions, is_release):
    options = ["--crowd", str(participant_count), *(["--expressions"] if has_expressions else [])]
    if is_release:
        return start_release_server(*options, program=["benchmarks.rigged_server"])
    return start_instrumented_server(*options)


async def _measure_room(participant_count, duration_s, has_expressions=False, is_release=False):
    """Return the server's CPU use in cores, and the minimum pose rate of the nearest senders and of all senders."""
    client_options = {"download_avatars": False, "expression": has_expressions, **CLIENT_TIMEOUT_OPTIONS}
    async with _start_crowd_server(participant_count, has_expressions, is_release) as server, AsyncExitStack() as stack:
        member_ids = []
        received = []
        process = psutil.Process(server.pid)
        for index in range(participant_count):
            token = create_access_token(TokenClaims(ROOM, str(index)), server.secret)
            client = await stack.enter_async_context(Headset(server.url, token, Rig(), **client_options))
            member_ids.append(client.me.member.id)
            received.append(_collect_bundles(client))
        with pin_server_to_one_core(server):
            await wait_until(lambda: all(received))
            start_s = math.ceil(time.monotonic() + 1) + 0.5 / (RATE_HZ * participant_count)  # Between two poses' times.
            await asyncio.sleep(start_s - time.monotonic())
            start_cpu_s = get_process_tree_cpu_time_s(process)
            await asyncio.sleep(duration_s)
            cores = (get_process_tree_cpu_time_s(process) - start_cpu_s) / duration_s
            await asyncio.sleep(1)
    positions = np.array([compute_position(index) for index in range(participant_count)])
    others_by_distance = np.linalg.norm(positions[:, None] - positions, axis=-1).argsort(1)[:, 1:]
    rates_hz = np.array([_compute_rates_hz(bundles, member_ids, start_s, duration_s) for bundles in received])
    rates_hz = np.take_along_axis(rates_hz, others_by_distance, 1)
    return cores, rates_hz[:, :_NEAREST_COUNT].min(), rates_hz.min()


async def measure_large_room(duration_s):
    small_room_cores, *_ = await _measure_room(5, math.ceil(duration_s / 2))
    cores, nearest_hz, overall_hz = await _measure_room(50, math.ceil(duration_s / 2))
    expression_cores, expression_nearest_hz, _ = await _measure_room(
        50, math.ceil(duration_s / 2), has_expressions=True
    )
    release_cores, *_ = await _measure_room(50, math.ceil(duration_s / 2), is_release=True)
    return [
        BenchmarkResult("50 participants: server cores", cores, at_most=0.5),
        BenchmarkResult("50 participants: minimum rate of the nearest 16, Hz", nearest_hz, at_least=RATE_HZ),
        BenchmarkResult("50 participants: minimum rate, Hz", overall_hz, at_least=5),
        BenchmarkResult("50 participants: CPU as a multiple of that for 5", cores / small_room_cores, at_most=10),
        BenchmarkResult(
            "50 with hands and faces: server cores",
            expression_cores,
            at_most=0.5,
            baseline=release_cores,
            baseline_name="release",
            at_most_of_baseline=1,
        ),
        BenchmarkResult(
            "50 with hands and faces: pose rate of the nearest 16, Hz", expression_nearest_hz, at_least=RATE_HZ
        ),
    ]
