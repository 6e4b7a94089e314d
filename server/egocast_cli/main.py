"""Parses the command line and dispatches to a module in `commands`."""

import argparse
import sys
from collections.abc import Sequence
from importlib import import_module

from egocast.errors import EgocastError

COMMANDS = {
    "demo": "Start a server and two simulated headsets, and print a link with which to join them.",
    "serve": "Run a server node.",
    "token": "Create an access token.",
    "push": "Send live cameras, a recording or a video file to a server, as a headset.",
    "record": "Record the motion, avatars and optionally voices of a room. Its participants see that it is recorded.",
    "play": "Replay a recorded meeting into a room. The token needs the playback role.",
    "capture": "Write a recording from local cameras.",
    "relay": "Send one participant's motion to a Virtual Motion Capture (VMC) application.",
    "track": "Estimate body poses from a recording, a video file or a still image, without a server.",
    "avatar": "Build an avatar from a recording, a video file or a photo, without a server.",
    "export": "Convert motion to BVH, to an animated GLB, or to an SMPL model's parameters.",
    "rig": "Calibrate a lens, import calibrations, fit camera mounts, or check a rig.",
    "bench": "Measure a server's latency and CPU time under load.",
    "engines": "Build or check the TensorRT engines.",
    "dataset": "Render synthetic training data.",
    "train": "Train the networks.",
    "evaluate": "Measure the accuracy of the networks.",
}
_INTERRUPTED_EXIT_CODE = 130


class _VersionAction(argparse.Action):
    """Prints the installed version. Unlike argparse's action, it reads the package metadata only on request."""

    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version

        print(version("egocast"))
        parser.exit()


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command in `argv`, which defaults to the process's arguments, and return the exit code."""
    argv = sys.argv[1:] if argv is None else argv
    args = _build_parser(argv[0] if argv else None).parse_args(argv)
    try:
        args.run_command(args)
    except (EgocastError, OSError) as error:
        print(f"egocast {args.command}: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return _INTERRUPTED_EXIT_CODE
    return 0


def _build_parser(selected_command: str | None) -> argparse.ArgumentParser:
    """Build a parser that lists every command, but import only the module of `selected_command`."""
    parser = argparse.ArgumentParser(
        prog="egocast", description="Real-time telepresence: headset cameras in, a personal avatar out."
    )
    parser.add_argument("--version", action=_VersionAction, nargs=0, help="print the version and exit")
    subparsers = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        subparser = subparsers.add_parser(name, help=summary, description=summary)
        if name == selected_command:
            module = import_module(f"egocast_cli.commands.{name}")
            module.add_arguments(subparser)
            subparser.set_defaults(run_command=module.run_command)
    return parser
