"""egocast's server with an impaired network, or with poses injected after the tracker.

It builds no placeholders, so that the joins before a measurement cost nothing during it.
SIGUSR1 starts a blackout, and SIGUSR2 ends it.
"""

import argparse
import asyncio
import gc
import math
import signal
import time
from dataclasses import replace

import numpy as np

from benchmarks.scenarios.large_room import RATE_HZ, ROOM, compute_position
from benchmarks.scenarios.pose_encoding import track_sample
from egocast.expression.expression import Expression
from egocast.expression.hand import RELAXED_HAND
from egocast.protocol.expression_codec import encode_expression, stamp_expression
from egocast.protocol.pose_codec import PoseUpdate, encode_pose
from egocast_cli.runtime import READY_PREFIX, run_event_loop
from egocast_cli.settings_arguments import add_settings_arguments, read_settings
from egocast_server.auth.tokens import TokenClaims
from egocast_server.runner import run_server
from support.network_emulator import NetworkEmulator


async def _inject_poses(bus, poses, participant_count, has_expressions):
    """After all participants have joined, publish poses for each at RATE_HZ, with evenly staggered times."""
    room = TokenClaims(ROOM, "anyone").scoped_room
    slots_per_s = RATE_HZ * participant_count
    while len(members := await bus.list_members(room)) < participant_count:  # noqa: ASYNC110
        await asyncio.sleep(0.1)
    positions = [compute_position(int(member.identity)) for member in members]
    record = encode_expression(Expression(0, RELAXED_HAND, RELAXED_HAND, np.zeros(52), np.zeros(2)))
    slot = math.ceil(time.monotonic() * slots_per_s)
    while True:
        while (time_s := slot / slots_per_s) <= time.monotonic():
            frame, member_index = divmod(slot, participant_count)
            pose = replace(
                poses[(frame + 7 * member_index) % len(poses)], time_s=time_s, pelvis=positions[member_index]
            )
            bus.publish_pose(room, encode_pose(PoseUpdate(members[member_index].id, pose, from_video=True)))
            if has_expressions:
                bus.publish_expression(room, stamp_expression(record, members[member_index].id, time_s=time_s))
            slot += 1
        await asyncio.sleep(max(time_s - time.monotonic(), 0.001))


async def _skip_placeholder(*_):
    pass


async def _run_server(args):
    poses = track_sample("explaining")[0] if args.crowd else []
    args.port = 0
    args.max_headsets = 64
    async with run_server(read_settings(args)) as (url, node):
        node.services.avatars.placeholders.prepare_placeholder = _skip_placeholder
        if args.one_way_s:
            emulator = NetworkEmulator(node.udp_mux, args.loss, args.one_way_s)
            loop = asyncio.get_running_loop()
            loop.add_signal_handler(signal.SIGUSR1, setattr, emulator, "loss", 1)
            loop.add_signal_handler(signal.SIGUSR2, setattr, emulator, "loss", args.loss)
        gc.freeze()
        print(f"{READY_PREFIX}{url}", flush=True)
        if args.crowd:
            await _inject_poses(node.services.bus, poses, args.crowd, args.expressions)
        await asyncio.Event().wait()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--loss", type=float, default=0, help="the packet loss probability in each direction")
    parser.add_argument("--one-way-s", type=float, default=0)
    parser.add_argument("--crowd", type=int, default=0, help="the number of participants whose poses are injected")
    parser.add_argument("--expressions", action="store_true", help="also inject hands, a face and gaze with each pose")
    add_settings_arguments(parser)
    run_event_loop(_run_server(parser.parse_args()))
