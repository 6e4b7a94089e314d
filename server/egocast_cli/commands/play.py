"""`egocast play`: replay a directory from `egocast record` into a room."""

import argparse
from pathlib import Path

from egocast.errors import InputError
from egocast_cli.arguments import add_client_arguments
from egocast_cli.runtime import run_event_loop


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the command's options to `parser`."""
    parser.add_argument("directory", type=Path, help="a directory from `egocast record`, finished or interrupted")
    add_client_arguments(parser)
    parser.add_argument("--loop", action="store_true", help="start again at the end, until Ctrl-C")


def run_command(args: argparse.Namespace) -> None:
    """Play the recording until it ends or the command is stopped."""
    run_event_loop(_play_directory(args))


async def _play_directory(args: argparse.Namespace) -> None:
    from egocast_cli.room_recording.directory import RecordingDirectory
    from egocast_cli.room_recording.player import RecordingPlayer

    members = RecordingDirectory(args.directory).read_members()
    player = RecordingPlayer(args.url, args.token, list(members.values()))
    if not player.duration_s:
        raise InputError(f"{args.directory} contains neither motion nor voices")
    print(f"playing {args.directory}, which lasts {player.duration_s:.1f} s; Ctrl-C stops", flush=True)
    await player.play_once()
    while args.loop:
        await player.play_once()
