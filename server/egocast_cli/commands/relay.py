"""`egocast relay`: forward one participant's poses to a Virtual Motion Capture application."""

import argparse
from contextlib import suppress
from urllib.parse import urlsplit

from egocast_cli.arguments import add_client_arguments, parse_positive_float
from egocast_cli.runtime import run_event_loop


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the command's options to `parser`."""
    parser.add_argument(
        "--vmc",
        type=_parse_host_port,
        required=True,
        metavar="HOST:PORT",
        help="the UDP address of the application; most listen on port 39539",
    )
    add_client_arguments(parser)
    parser.add_argument(
        "--follow", metavar="IDENTITY", help="the participant whose motion is sent (default: the first headset)"
    )
    parser.add_argument(
        "--fps", type=parse_positive_float, default=60, help="the poses to send per second (default: %(default)s)"
    )


def run_command(args: argparse.Namespace) -> None:
    """Relay poses until the command is stopped."""
    run_event_loop(_relay_room(args))


def _parse_host_port(text: str) -> tuple[str, int]:
    with suppress(ValueError):
        address = urlsplit(f"//{text}")
        if address.hostname and address.port:
            return address.hostname, address.port
    raise argparse.ArgumentTypeError(f"must be HOST:PORT, such as 127.0.0.1:39539, not {text!r}")


async def _relay_room(args: argparse.Namespace) -> None:
    from egocast import Room
    from egocast_cli.vmc_relay import open_udp_transport, relay_poses

    # The application can store or broadcast the motion, so the room is shown this client as a recorder.
    async with (
        open_udp_transport(args.vmc) as transport,
        Room(args.url, args.token, recording=True, expression=True) as room,
    ):
        print(f"waiting for {'a headset' if args.follow is None else repr(args.follow)}", flush=True)
        async for participant in relay_poses(room, transport, args.follow, args.fps):
            print(f"sending {participant.identity!r}", flush=True)
        await room.wait_closed()
