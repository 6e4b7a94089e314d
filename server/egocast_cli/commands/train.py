"""Train the networks, or fine-tune the tracker on your own recordings."""

import argparse
from pathlib import Path

from egocast.errors import InputError
from egocast_cli.arguments import add_output_argument, parse_positive_float
from egocast_cli.output_validation import validate_output_directory
from egocast_engines.optional_dependencies import require_extra
from egocast_engines.paths import ModelPaths

_NETWORK_GROUPS = ["tracker", "appearance", "clothing"]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's arguments."""
    parser.add_argument("dataset", type=Path, nargs="?", help="a directory from `egocast dataset`")
    add_output_argument(parser, "a directory for checkpoints and networks; running again resumes", required=True)
    parser.add_argument(
        "--minutes", type=parse_positive_float, default=215, help="the total training time (default: %(default)s)"
    )
    modes = parser.add_mutually_exclusive_group()
    modes.add_argument("--networks", nargs="+", choices=_NETWORK_GROUPS, default=_NETWORK_GROUPS, help="default: all")
    modes.add_argument(
        "--recordings",
        type=Path,
        nargs="+",
        default=[],
        metavar="DIRECTORY",
        help="fine-tune the tracker on the recordings with a truth.npz in these directories",
    )
    modes.add_argument("--compare", action="store_true", help="train and score each design of the avatar's networks")
    parser.add_argument(
        "--weights",
        type=Path,
        metavar="DIRECTORY",
        help="start from these networks, with --recordings or for the avatar's networks",
    )


def run_command(args: argparse.Namespace) -> None:
    """Train, and say where the networks are."""
    if not args.dataset and not args.recordings:
        raise InputError("give a dataset from `egocast dataset`, or --recordings with ground truth, or both")
    if args.weights and not args.recordings and (args.compare or "tracker" in args.networks):
        raise InputError("--weights needs --recordings, or --networks without tracker, which is trained from scratch")
    validate_output_directory(args.out, [args.weights])
    with require_extra("train"):
        from egocast_training.pipelines import compare_designs, train_networks
        from egocast_training.tasks.train_tracker import fine_tune_tracker

    if args.compare:
        print(compare_designs(args.dataset, args.out, args.minutes))
        return
    if args.recordings:
        fine_tune_tracker(args.recordings, args.dataset, ModelPaths(args.weights), args.out, args.minutes)
    else:
        train_networks(args.dataset, args.out, args.minutes, args.networks, args.weights and ModelPaths(args.weights))
    print(f"wrote the networks to {args.out}; use them with --weights {args.out}")
