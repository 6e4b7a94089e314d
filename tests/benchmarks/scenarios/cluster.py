"""`make bench-cluster`: the latency of a hop between nodes, the CPU cost of a room's parts, and the failover time."""

import asyncio
import secrets
import signal
import statistics
import tempfile
import time
from contextlib import AsyncExitStack, asynccontextmanager
from itertools import pairwise
from pathlib import Path

import psutil
import uvloop

from egocast import Headset, Rig, Room
from support.cluster import Cluster
from support.media import SMALL_RIG, create_sine_generator, make_head_sample, make_solid_frames
from support.waiting import collect_events, wait_until

_DURATION_S = 6
_HEADSET_COUNT = 8
_FAILOVER_COUNT = 3


@asynccontextmanager
async def repeat_at_30_hz(*actions):
    """Call each action 30 times per second, at staggered times, since real headsets are not synchronized."""

    async def repeat_actions():
        due_s = time.monotonic()
        while True:
            for action in actions:
                action()
                due_s += 1 / 30 / len(actions)
                await asyncio.sleep(max(due_s - time.monotonic(), 0))

    task = asyncio.create_task(repeat_actions())
    try:
        yield
    finally:
        task.cancel()


def create_tracking_sender(headset):
    return lambda: headset.send_tracking(make_head_sample(0))


async def measure_cores(*children):
    """Return the CPU use of each process, in cores."""

    def get_cpu_times_s():
        return [sum(psutil.Process(child.pid).cpu_times()[:2]) for child in children]

    before = get_cpu_times_s()
    await asyncio.sleep(_DURATION_S)
    return [(now - then) / _DURATION_S for now, then in zip(get_cpu_times_s(), before, strict=True)]


async def measure_hop_latency(first, second):
    """Compare the arrival times of the same poses on the headset's node and on another node."""
    clients = [await first.connect_client(Headset, "wearer", Rig(), watch=False)]
    clients += [await node.connect_client(Room, node.url, download_avatars=False) for node in (first, second)]
    local_arrivals_s = {}
    remote_arrivals_s = {}
    for viewer, arrivals_s in zip(clients[1:], (local_arrivals_s, remote_arrivals_s), strict=True):
        viewer._connection.peer.poses.on(
            "message", lambda pose, at_s=arrivals_s: at_s.setdefault(pose, time.monotonic())
        )
    async with repeat_at_30_hz(create_tracking_sender(clients[0])):
        await asyncio.sleep(2 * _DURATION_S)
    for client in clients:
        await client.close()
    added_ms = statistics.quantiles(
        [
            1000 * (remote_arrivals_s[pose] - local_arrivals_s[pose])
            for pose in local_arrivals_s.keys() & remote_arrivals_s
        ],
        index=20,
    )
    return {"hop_adds_p50_ms": added_ms[9], "hop_adds_p95_ms": added_ms[18]}


async def measure_costs(first, second, nats):
    """Return CPU costs in cores, for a room with headsets on the first node and viewers on the second."""
    (idle,) = await measure_cores(second.child)
    headsets = [
        await first.connect_client(Headset, f"body-{index}", Rig(), watch=False, voice=not index)
        for index in range(_HEADSET_COUNT)
    ]
    await second.connect_client(Headset, "subscriber", Rig(), watch=False)
    memory = psutil.Process(second.child.pid).memory_info
    sine = create_sine_generator(440)
    async with repeat_at_30_hz(*map(create_tracking_sender, headsets)):
        subscribed_cores, nats_cores = await measure_cores(second.child, nats)
        before = memory().rss
        for index in range(_HEADSET_COUNT):
            await second.connect_client(Room, f"viewer-{index}", voice=True, download_avatars=False)
        (viewer_cores,) = await measure_cores(second.child)
        async with repeat_at_30_hz(lambda: headsets[0].send_audio(sine())):
            (audio_cores,) = await measure_cores(second.child)
    return {
        "idle_node_cores": idle,
        "idle_node_mb": before / 1e6,
        "cores_for_each_body_on_another_node": (subscribed_cores - idle) / _HEADSET_COUNT,
        "nats_cores_for_each_body_and_node": nats_cores / _HEADSET_COUNT,
        "cores_for_each_viewer_of_8_bodies": (viewer_cores - subscribed_cores) / _HEADSET_COUNT,
        "cores_for_each_listener_to_one_voice": (audio_cores - viewer_cores) / _HEADSET_COUNT,
    }


async def measure_failover_gap_s(cluster, remaining_node, signal_number):
    """Return the longest gap in a headset's tracked poses, with the SDK's defaults, when its node receives a signal."""
    failed_node = await cluster.start_node_process()
    room = secrets.token_hex(4)
    viewer = await remaining_node.connect_viewer(room=room)
    async with Headset(
        [failed_node.url, remaining_node.url], failed_node.create_token("wearer", room), SMALL_RIG
    ) as headset:
        times_s = []
        member_changes = collect_events(viewer.on_change)
        viewer.on_pose(lambda _, update: update.from_video and times_s.append(time.monotonic()))
        async with repeat_at_30_hz(lambda: headset.send_frames(make_solid_frames(SMALL_RIG))):
            await asyncio.sleep(1 + secrets.randbelow(1000) / 1000)
            member_changes.clear()
            failed_node.child.send_signal(signal_number)
            await wait_until(lambda: member_changes)
            count = len(times_s)
            await wait_until(lambda: len(times_s) > count + 5)
    return max(later - earlier for earlier, later in pairwise(times_s))


async def main():
    async with AsyncExitStack() as stack:
        cluster = Cluster(Path(stack.enter_context(tempfile.TemporaryDirectory())), stack)
        await cluster.start_nats()
        async with AsyncExitStack() as cluster.stack:
            first = await cluster.start_node_process("--max-headsets", 99)
            second = await cluster.start_node_process()
            results = await measure_hop_latency(first, second) | await measure_costs(first, second, cluster.nats)
        cluster.stack = stack
        remaining_node = await cluster.start_node_process()
        for name, signal_number in (("killed", signal.SIGKILL), ("drained", signal.SIGTERM)):
            gaps_s = [
                await measure_failover_gap_s(cluster, remaining_node, signal_number) for _ in range(_FAILOVER_COUNT)
            ]
            results |= {f"{name}_gap_min_s": min(gaps_s), f"{name}_gap_max_s": max(gaps_s)}
    print("\n".join(f"{name:<40}{value:.4g}" for name, value in results.items()))


if __name__ == "__main__":
    uvloop.run(main())
