"""`egocast track`: estimate poses offline, with the same tracker as the server, which may also look ahead."""

import argparse
from contextlib import nullcontext
from pathlib import Path

from egocast.atomic_write import write_atomically
from egocast_cli.arguments import add_output_argument, add_weights_argument
from egocast_cli.input_arguments import add_input_arguments, list_input_paths, list_weights_paths, open_recording
from egocast_cli.output_validation import validate_output_files
from egocast_cli.thread_pools import limit_thread_pools


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the command's options to `parser`."""
    parser.add_argument(
        "source",
        type=Path,
        metavar="SOURCE",
        help="a recording directory, or the front camera's video file or still image",
    )
    add_output_argument(parser, "the .npz file to write", Path("poses.npz"))
    parser.add_argument(
        "--preview",
        type=Path,
        metavar="VIDEO",
        help="also write an .mp4, .mov or .mkv file that shows the skeleton over the camera views",
    )
    parser.add_argument(
        "--model",
        choices=["fast", "accurate"],
        help="default: accurate; with --causal, the model that a server on this machine uses",
    )
    parser.add_argument("--causal", action="store_true", help="use no later frames, which gives the live result")
    add_weights_argument(parser)
    add_input_arguments(parser)


def run_command(args: argparse.Namespace) -> None:
    """Track the input, and write the motion and the preview."""
    outputs = [(args.out, [".npz"]), (args.preview, [".mp4", ".mov", ".mkv"])]
    validate_output_files(outputs, list_input_paths(args.source, args) + list_weights_paths(args.weights))
    limit_thread_pools()

    from egocast_cli.offline_tracking import write_tracked_motion
    from egocast_engines.paths import ModelPaths
    from egocast_engines.tracker import Tracker

    model_paths = ModelPaths(args.weights)
    recording = open_recording(args.source, args)
    tracker = Tracker(model_paths=model_paths, model=args.model, look_ahead=not args.causal)
    with (
        write_atomically(args.out) as motion_path,
        write_atomically(args.preview) if args.preview else nullcontext() as preview_path,
    ):
        pose_count = write_tracked_motion(recording, tracker, model_paths, motion_path, preview_path)
    print(f"wrote {pose_count} {'pose' if pose_count == 1 else 'poses'} to {args.out}")
