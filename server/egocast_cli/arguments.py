"""Options and argument types that several commands share."""

import argparse
import math
import os
from contextlib import suppress
from pathlib import Path

from egocast_server.defaults import DEFAULT_URL


def add_client_arguments(parser: argparse.ArgumentParser) -> None:
    """Add --url and --token, whose defaults come from EGOCAST_URL and EGOCAST_TOKEN."""
    token = os.environ.get("EGOCAST_TOKEN")
    parser.add_argument(
        "--url",
        default=os.environ.get("EGOCAST_URL") or DEFAULT_URL,
        help="the server's URL, or several separated by commas (EGOCAST_URL; default: %(default)s)",
    )
    parser.add_argument(
        "--token", default=token, required=not token, help="an access token from `egocast token` (EGOCAST_TOKEN)"
    )


def add_output_argument(
    parser: argparse.ArgumentParser, help_text: str, default: Path | None = None, *, required: bool = False
) -> None:
    """Add -o, --out and --output: three spellings of the path in `args.out`. The help text shows `default`."""
    if default:
        help_text += " (default: %(default)s)"
    parser.add_argument(
        "-o", "--out", "--output", type=Path, default=default, required=required, metavar="PATH", help=help_text
    )


def add_weights_argument(parser: argparse.ArgumentParser) -> None:
    """Add --weights, the directory for `ModelPaths`."""
    parser.add_argument(
        "--weights",
        type=Path,
        metavar="DIRECTORY",
        help="networks from `egocast train`; each one replaces the bundled network with the same file name",
    )


def add_demuxer_argument(parser: argparse._ActionsContainer) -> None:
    """Add --input-option, a list of key and value pairs for opening live cameras."""
    parser.add_argument(
        "--input-option",
        type=parse_key_value,
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help="an FFmpeg demuxer option, such as input_format=mjpeg or video_size=1280x960; may be repeated",
    )


def parse_key_value(text: str) -> tuple[str, str]:
    """Parse KEY=VALUE, as an argparse type. The value may be empty."""
    key, separator, value = text.partition("=")
    if not separator:
        raise argparse.ArgumentTypeError(f"must be KEY=VALUE, not {text!r}")
    return key, value


def parse_positive_float(text: str) -> float:
    """Parse a finite number above 0, as an argparse type."""
    return _parse_positive_number(text, float, "a number")


def parse_positive_int(text: str) -> int:
    """Parse an integer above 0, as an argparse type."""
    return _parse_positive_number(text, int, "an integer")


def _parse_positive_number[Number: (int, float)](text: str, number_type: type[Number], description: str) -> Number:
    with suppress(ValueError):
        number = number_type(text)
        if 0 < number < math.inf:
            return number
    raise argparse.ArgumentTypeError(f"must be {description} above 0, not {text!r}")
