"""`egocast record`: save the motion, avatars and voices of a room."""

import argparse
import time
from pathlib import Path

from egocast.errors import InputError
from egocast_cli.arguments import add_client_arguments, add_output_argument, parse_positive_float
from egocast_cli.runtime import run_event_loop

_MIN_FPS = 1
_MAX_FPS = 1000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the command's options to `parser`."""
    add_output_argument(parser, "a new or empty directory to record into (default: motion-YYYYMMDD-HHMMSS)")
    add_client_arguments(parser)
    parser.add_argument("--audio", action="store_true", help="also keep the voices, which every participant is shown")
    parser.add_argument(
        "--seconds", type=parse_positive_float, help="stop after this many seconds (default: record until Ctrl-C)"
    )
    parser.add_argument(
        "--fps",
        type=parse_positive_float,
        default=30,
        help=f"the frame rate of the saved motion, from {_MIN_FPS} to {_MAX_FPS} (default: %(default)s)",
    )


def run_command(args: argparse.Namespace) -> None:
    """Record until the command is stopped, and then save each participant's files."""
    if not _MIN_FPS <= args.fps <= _MAX_FPS:
        raise InputError(f"--fps is {args.fps:g}; it must be from {_MIN_FPS} to {_MAX_FPS}")
    run_event_loop(_record_room(args))


async def _record_room(args: argparse.Namespace) -> None:
    from egocast_cli.room_recording.recorder import RoomRecorder
    from egocast_cli.room_recording.recording_room import RecordingRoom

    output_directory = args.out or Path(time.strftime("motion-%Y%m%d-%H%M%S"))
    room = RecordingRoom(args.url, args.token, records_audio=args.audio)
    recorder = RoomRecorder(output_directory, args.fps)
    try:
        async with room:
            print(f"recording to {output_directory}, visibly to the room; Ctrl-C stops and saves", flush=True)
            await recorder.record_room(room, args.seconds)
    finally:
        # This runs inside the event loop, whose signal handlers keep a repeated signal from interrupting it.
        saved_paths = recorder.save_files()
        print("\n".join(f"saved {path}" for path in saved_paths) or "no pose was received, so nothing was saved")
