"""Render a labeled synthetic dataset of clothed subjects, as seen by headset cameras."""

import argparse
import os
from pathlib import Path

from egocast_cli.arguments import add_output_argument, parse_positive_int
from egocast_cli.output_validation import validate_output_directory
from egocast_engines.optional_dependencies import require_extra


def _parse_count(text: str) -> int:
    return 0 if text == "0" else parse_positive_int(text)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the command's arguments to `parser`."""
    parser.add_argument("source", type=Path, help="a directory with motion/, wardrobe/, photos/ and optionally people/")
    add_output_argument(parser, "the dataset's directory; a second run resumes the first", required=True)
    parser.add_argument(
        "--takes",
        type=_parse_count,
        default=4800,
        help="tracker sequences of 5 s, for fine-tuning; each 100 add a validation recording (default: %(default)s)",
    )
    parser.add_argument(
        "--people", type=_parse_count, default=6600, help="subjects for the avatar networks (default: %(default)s)"
    )
    parser.add_argument("--motion", type=Path, help="a directory of BVH files that replaces SOURCE/motion")
    parser.add_argument(
        "--workers", type=parse_positive_int, default=os.cpu_count(), help="processes (default: one per core)"
    )
    mode_group = parser.add_mutually_exclusive_group()
    mode_group.add_argument("--pack", action="store_true", help="write a compact copy of SOURCE instead")
    mode_group.add_argument("--samples", action="store_true", help="render the two bundled recordings instead")


def run_command(args: argparse.Namespace) -> None:
    """Render the dataset, the packed source or the bundled recordings."""
    validate_output_directory(args.out, [args.source, args.motion])
    with require_extra("train"):
        from egocast_training.synthetic.bundled_samples import render_bundled_samples
        from egocast_training.synthetic.generate import pack_source, render_dataset

    if args.pack:
        pack_source(args.source, args.out, args.motion)
    elif args.samples:
        render_bundled_samples(args.source, args.out)
    else:
        render_dataset(args.source, args.out, args.takes, args.people, args.motion, args.workers)
