"""`egocast capture`: write a recording directory from local cameras."""

import argparse
import asyncio
import json
import math
import threading
import time
from contextlib import closing
from pathlib import Path

from egocast.atomic_write import write_atomically
from egocast.errors import InputError
from egocast_cli.arguments import add_demuxer_argument, add_output_argument, parse_positive_float
from egocast_cli.input_arguments import add_model_argument, load_rig_argument
from egocast_cli.output_validation import validate_output_directory
from egocast_cli.runtime import run_event_loop

_POLL_INTERVAL_S = 0.02
_WARM_UP_S = 0.5
"""The frames that were buffered while a camera was opened arrive within this time."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the command's options to `parser`."""
    for name in ("front", "back"):
        parser.add_argument(
            f"--{name}", metavar="CAMERA", help=f"the {name} camera: a V4L2 device such as /dev/video0, or a stream URL"
        )
    add_output_argument(parser, "the recording directory, which must be new or empty", required=True)
    parser.add_argument("--seconds", type=parse_positive_float, help="the duration (default: until Ctrl-C)")
    parser.add_argument("--rig", metavar="FILE", help="a rig.json or a calibration file, to store with the videos")
    add_model_argument(parser, "--lens-model")
    add_demuxer_argument(parser)


def run_command(args: argparse.Namespace) -> None:
    """Record until --seconds have passed or the command is stopped."""
    if not (args.front or args.back):
        raise InputError("give a camera with --front, --back or both")
    validate_output_directory(args.out, [])
    if args.out.exists() and any(args.out.iterdir()):
        raise InputError(f"{args.out} is not empty; choose a new directory")
    run_event_loop(_capture_cameras(args))


def _write_rig(path: Path, document: object) -> None:
    with write_atomically(path) as temporary_path:
        temporary_path.write_text(json.dumps(document, indent=1) + "\n")


async def _capture_cameras(args: argparse.Namespace) -> None:
    from egocast.devices.rig import CAMERA_NAMES, Rig
    from egocast_cli.camera_reader import read_camera
    from egocast_cli.camera_writer import CameraWriter

    sources = {name: source for name in CAMERA_NAMES if (source := getattr(args, name))}
    rig = load_rig_argument(args)
    if rig and (missing_names := sources.keys() - rig.cameras.keys()):
        raise InputError(f"{args.rig} has no {missing_names.pop()} camera")
    writers = {name: CameraWriter(args.out / f"{name}.mkv", source) for name, source in sources.items()}
    stop_event = threading.Event()

    def record_camera(name: str) -> None:
        size = rig.cameras[name].size if rig else None
        with closing(writers[name]) as writer:
            read_camera(sources[name], size, dict(args.input_option), writer.handle_frame, stop_event)

    async with asyncio.TaskGroup() as task_group:
        try:
            for name in sources:
                task_group.create_task(asyncio.to_thread(record_camera, name))
            while not all(writer.has_received_frame for writer in writers.values()):  # noqa: ASYNC110
                await asyncio.sleep(_POLL_INTERVAL_S)
            await asyncio.sleep(_WARM_UP_S)

            args.out.mkdir(parents=True, exist_ok=True)
            if rig:
                _write_rig(args.out / "rig.json", Rig(**{name: rig.cameras[name] for name in sources}).to_dict())
            start_s = time.monotonic()
            print(f"recording to {args.out}; time 0 is Unix time {time.time():.3f}", flush=True)
            for writer in writers.values():
                writer.start_writing(start_s)
            await asyncio.sleep(args.seconds or math.inf)
        finally:
            stop_event.set()
