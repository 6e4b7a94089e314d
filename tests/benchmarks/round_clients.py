"""Headsets and viewers that stream only during a round, so that two servers can be measured in turns.

The release's interpreter also runs this file, so that each server is measured with its own SDK. Each line of standard
input is the duration of a round, and each line of standard output is that round's result as JSON.
"""

import argparse
import asyncio
import json
import sys
import time
from pkgutil import resolve_name

_SETTLE_S = 0.5
_NAMES_BY_VERSION = {
    "current": {
        "run_event_loop": "egocast_cli.runtime:run_event_loop",
        "endpoint": "egocast_cli.simulation.server_process:ServerEndpoint",
        "start_session": "egocast_cli.simulation.load_generator:start_load_test_session",
        "measure": "egocast_cli.simulation.load_generator:LoadTestSession.measure_performance",
        "compute_latencies_s": "egocast_cli.simulation.latency_recorder:LatencyRecorder.compute_latencies_s",
    },
    "release": {
        "run_event_loop": "egocast_cli.live:run_live",
        "endpoint": "egocast_cli.simulation:Server",
        "start_session": "egocast_cli.load_test:meeting",
        "measure": "egocast_cli.load_test:Meeting.measure",
        "compute_latencies_s": "egocast_cli.load_test:Ledger.latencies_s",
    },
}


def set_paused(headsets, is_paused):
    """Shadow the methods that send, or restore them."""
    for headset in headsets:
        for name in ("send_frames", "send_tracking"):
            if is_paused:
                setattr(headset, name, lambda *_: None)
            else:
                vars(headset).pop(name, None)


async def _serve_rounds(args):
    api = {key: resolve_name(name) for key, name in _NAMES_BY_VERSION[args.version].items()}
    server = api["endpoint"](**json.loads(await asyncio.to_thread(sys.stdin.readline)))
    async with api["start_session"](server, args.participant_count, args.participant_count) as session:
        recorder = session.ledger if args.version == "release" else session.latency_recorder
        for headset in session.headsets:
            await headset.delete_avatar()
        while line := await asyncio.to_thread(sys.stdin.readline):
            set_paused(session.headsets, False)
            await asyncio.sleep(_SETTLE_S)
            start_s = time.monotonic()
            metrics = await api["measure"](session, float(line))
            set_paused(session.headsets, True)
            latencies_s = api["compute_latencies_s"](recorder, start_s, start_s + float(line))
            print(json.dumps(metrics | {"latencies_s": latencies_s}), flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("version", choices=_NAMES_BY_VERSION)
    parser.add_argument("participant_count", type=int)
    arguments = parser.parse_args()
    resolve_name(_NAMES_BY_VERSION[arguments.version]["run_event_loop"])(_serve_rounds(arguments))
