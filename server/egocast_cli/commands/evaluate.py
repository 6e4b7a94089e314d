"""Print the tracker's error by input, body part, skin tone and body size, or score the avatar's networks."""

import argparse
from pathlib import Path

from egocast.errors import InputError
from egocast_cli.arguments import add_weights_argument, parse_positive_int
from egocast_cli.thread_pools import limit_thread_pools
from egocast_engines.optional_dependencies import require_extra
from egocast_engines.paths import ModelPaths


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's arguments."""
    parser.add_argument(
        "sets",
        type=Path,
        nargs="*",
        metavar="DIRECTORY",
        help="a dataset, or any directory of recordings with a truth.npz (default: the two bundled recordings)",
    )
    add_weights_argument(parser)
    parser.add_argument("--model", choices=["fast", "accurate"], default="fast", help="default: %(default)s")
    parser.add_argument("--look-ahead", action="store_true", help="use later frames too, as `egocast track` does")
    modes = parser.add_mutually_exclusive_group()
    modes.add_argument("--wrong-rigs", action="store_true", help="compare confidence with error, under rig faults")
    modes.add_argument("--labels", type=Path, metavar="JSON", help="score still images with 2D labels instead")
    modes.add_argument("--hands", type=Path, metavar="SOURCE", help="score fingers on renders of a source directory")
    modes.add_argument(
        "--photos", type=Path, metavar="DIRECTORY", help="score the avatars of photos against their labels.json instead"
    )
    modes.add_argument(
        "--avatar",
        type=Path,
        metavar="DATASET",
        help="score each stage of the avatar instead, and the avatars of the recordings in each DIRECTORY",
    )
    parser.add_argument(
        "--subjects",
        type=parse_positive_int,
        default=200,
        help="with --avatar, the most validation subjects to score (default: %(default)s)",
    )


def _evaluate_avatar(args: argparse.Namespace) -> str:
    with require_extra("train"):
        from egocast_training.evaluation.avatar_report import build_avatar_report

    return build_avatar_report(args.avatar, args.sets, ModelPaths(args.weights), args.subjects)


def _evaluate_photos(directory: Path) -> str:
    with require_extra("train"):
        from egocast_training.evaluation.photos import report_photo_fields

    return report_photo_fields(directory)


def _evaluate_hands(source_directory: Path, weights_directory: Path | None) -> str:
    with require_extra("train"):
        from egocast_training.hands.evaluation import build_hand_report

    return build_hand_report(source_directory, ModelPaths(weights_directory))


def _evaluate_tracker(args: argparse.Namespace) -> str:
    from egocast_engines.samples import SAMPLES
    from egocast_engines.tracker import Tracker
    from egocast_training.datasets.labeled_recordings import find_labeled_recordings
    from egocast_training.evaluation.labeled_images import build_labeled_images_table
    from egocast_training.evaluation.tracker import build_tracker_table
    from egocast_training.evaluation.wrong_rigs import build_wrong_rig_report

    tracker = Tracker(model_paths=ModelPaths(args.weights), model=args.model, look_ahead=args.look_ahead)
    if args.labels:
        return build_labeled_images_table(tracker, args.labels)
    names = [path.resolve().name for path in args.sets]
    if len(set(names)) < len(names):
        names = list(map(str, args.sets))
    sets = {name: find_labeled_recordings([path]) for name, path in zip(names, args.sets, strict=True)}
    build_report = build_wrong_rig_report if args.wrong_rigs else build_tracker_table
    return build_report(tracker, sets or {"bundled": find_labeled_recordings(SAMPLES.values())})


def run_command(args: argparse.Namespace) -> None:
    """Print the requested tables as Markdown."""
    if args.sets and (args.labels or args.photos or args.hands):
        raise InputError("--labels, --photos and --hands take no other directories")
    limit_thread_pools()
    if args.photos:
        print(_evaluate_photos(args.photos))
    elif args.hands:
        print(_evaluate_hands(args.hands, args.weights))
    else:
        print(_evaluate_avatar(args) if args.avatar else _evaluate_tracker(args))
