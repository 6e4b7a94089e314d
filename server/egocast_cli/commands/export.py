"""`egocast export`: convert motion to BVH or an animated GLB, or motion and avatars to an SMPL model."""

import argparse
from pathlib import Path

from egocast.errors import InputError
from egocast_cli.arguments import add_output_argument
from egocast_cli.thread_pools import limit_thread_pools


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the command's options to `parser`."""
    parser.add_argument(
        "source",
        type=Path,
        metavar="SOURCE",
        help="an .npz file from `egocast track` or `egocast record`; a directory from `egocast record`, even if the "
        "recorder was interrupted; or, with --smpl, an avatar's .glb file",
    )
    add_output_argument(
        parser,
        "the file to write: .bvh or .glb; with --smpl, .npz or .glb; with --participant, also .npz",
        required=True,
    )
    parser.add_argument(
        "--participant",
        metavar="IDENTITY",
        help="export only this participant of a directory (default: all participants, as one .glb file)",
    )
    parser.add_argument(
        "--avatar",
        type=Path,
        metavar="GLB",
        help="the avatar to animate in a .glb output (default: the .glb file with the motion's name and directory, "
        "or else a plainly dressed body)",
    )
    parser.add_argument(
        "--smpl",
        type=Path,
        metavar="MODEL",
        help="convert to this SMPL model, a .pkl or .npz file that you have licensed",
    )
    parser.add_argument(
        "--gender",
        choices=("female", "male", "neutral"),
        help="the SMPL model's gender, for an .npz output (default: from the model's contents or file name)",
    )


def run_command(args: argparse.Namespace) -> None:
    """Convert the source, and write the result."""
    limit_thread_pools()

    from egocast_cli.exporter import ExportOptions, export_source

    if args.gender and not args.smpl:
        raise InputError("--gender describes an SMPL model, so it requires --smpl")
    if args.participant is not None and not args.source.is_dir():
        raise InputError(f"--participant requires a directory from `egocast record`, and {args.source} is not one")
    export_source(args.source, ExportOptions(args.out, args.participant, args.avatar, args.smpl, args.gender))
    print(f"wrote {args.out}")
