"""`egocast demo`: run a temporary server with two simulated participants, whom the user can join."""

import argparse
import asyncio
import math
import time
from typing import TYPE_CHECKING

from egocast_cli.arguments import parse_positive_float
from egocast_cli.runtime import run_event_loop

if TYPE_CHECKING:
    from egocast_cli.simulation.server_process import ServerEndpoint
    from egocast_cli.simulation.simulated_headsets import SimulatedHeadset

_ROOM_NAME = "demo"
_HEADSET_COUNT = 2
_TOKEN_LIFETIME_S = 7 * 24 * 3600


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the command's options to `parser`."""
    parser.add_argument(
        "--port", type=int, default=0, help="the server's TCP and UDP port, on loopback (default: any free port)"
    )
    parser.add_argument(
        "--seconds", type=parse_positive_float, help="stop after this many seconds (default: run until Ctrl-C)"
    )


def run_command(args: argparse.Namespace) -> None:
    """Print the viewer's URL, and run the demo until it is stopped."""
    run_event_loop(_run_demo(args))


async def _run_demo(args: argparse.Namespace) -> None:
    from egocast.client.http_client import HttpClient
    from egocast_cli.simulation.server_process import start_server_process
    from egocast_cli.simulation.simulated_headsets import load_simulated_headsets
    from egocast_server.auth.tokens import TokenClaims, create_access_token

    async with start_server_process("--port", str(args.port)) as server, asyncio.TaskGroup() as task_group:
        start_s = time.monotonic()
        tasks = [
            task_group.create_task(_stream_recording(server, simulated_headset, start_s))
            for simulated_headset in load_simulated_headsets(_HEADSET_COUNT)
        ]
        token = create_access_token(TokenClaims(_ROOM_NAME, "you", "Visitor"), server.secret, _TOKEN_LIFETIME_S)
        # The guest has no name, so the lobby asks for one.
        guest_claims = TokenClaims(_ROOM_NAME, "guest", "", ("headset", "viewer", "host", "avatar_upload"))
        guest_client = HttpClient(server.url, create_access_token(guest_claims, server.secret, _TOKEN_LIFETIME_S))
        try:
            response = await guest_client.send_request("POST", "tickets")
        finally:
            await guest_client.close()
        print(
            f"\nFor scripts and apps, this link has a reusable token:\n\n{server.url}/#token={token}\n\n"
            "To take part, open this single-use link in Chrome or Edge. Ctrl-C stops the demo.\n\n"
            f"{server.url}/#ticket={response.json()['ticket']}\n",
            flush=True,
        )
        await asyncio.sleep(args.seconds or math.inf)
        for task in tasks:
            task.cancel()


async def _stream_recording(server: ServerEndpoint, simulated_headset: SimulatedHeadset, start_s: float) -> None:
    from egocast import Headset
    from egocast.recording.replay import replay_recording
    from egocast_cli.demo_conversation import send_conversation, send_finger_motion
    from egocast_server.auth.tokens import TokenClaims, create_access_token

    identity = simulated_headset.sample_name
    claims = TokenClaims(_ROOM_NAME, identity, identity.capitalize(), ("headset",))
    token = create_access_token(claims, server.secret)
    recording = simulated_headset.recording
    headset = Headset(
        server.url, token, recording.rig, fps=recording.fps, watch=False, voice=True, download_avatars=False
    )

    removed = asyncio.Event()

    async def send_video() -> None:
        while True:
            await replay_recording(headset, recording.moments(), simulated_headset.tracking)

    # The user is a host, and the demo continues if they remove this participant or end the room.
    headset.on_removed(lambda _: removed.set())
    async with headset, asyncio.TaskGroup() as task_group:
        tasks = [
            task_group.create_task(send_video()),
            task_group.create_task(send_conversation(headset, identity, start_s)),
            task_group.create_task(send_finger_motion(headset, identity)),
        ]
        await removed.wait()
        for task in tasks:
            task.cancel()
