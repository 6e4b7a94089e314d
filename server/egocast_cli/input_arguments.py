"""The options with which `track`, `avatar`, `rig check` and `push` select their input files."""

import argparse
import re
from pathlib import Path
from typing import TYPE_CHECKING, Any

from egocast_cli.arguments import parse_key_value, parse_positive_float

if TYPE_CHECKING:
    from egocast.devices.rig import Rig
    from egocast.recording.recording import Recording

_RECORDING_FILE_NAMES = ("front.mp4", "back.mp4", "rig.json", "tracking.csv", "truth.npz")
_CAMERA_FILE_STEMS = ("front", "back")


def add_model_argument(parser: argparse._ActionsContainer, flag: str = "--model") -> None:
    """Add the option that selects a calibration's lens model, under the name `flag`."""
    parser.add_argument(
        flag,
        choices=("fisheye", "pinhole"),
        help="the lens model, for an OpenCV calibration file that does not specify one",
    )


def add_input_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the options that `open_recording` reads."""
    group = parser.add_argument_group("input files", "Each file overrides the one in a recording directory.")
    group.add_argument("--back", help="the back camera's input, of the same kind as the front camera's")
    group.add_argument(
        "--rig",
        metavar="FILE",
        help="a rig.json, or a calibration file that `egocast rig import` reads, which is given the reference mount "
        "(default: the recording directory's rig.json, or else the reference rig)",
    )
    add_model_argument(group, "--lens-model")
    group.add_argument(
        "--center-crop",
        action="store_true",
        help="the frames are a centered crop of the calibrated image, such as a sensor's 16:9 mode",
    )
    group.add_argument(
        "--tracking", type=Path, metavar="CSV", help="the head and wrist poses, in the format of tracking.csv"
    )
    group.add_argument(
        "--fps",
        type=parse_positive_float,
        help="the frame rate, which replaces a video's timestamps; required for a video that states none, "
        "such as raw MJPEG",
    )
    _add_tracking_format_arguments(parser)


def _add_tracking_format_arguments(parser: argparse.ArgumentParser) -> None:
    """Add one option per field of `TrackingFormat`. The choices are repeated here, since that module imports NumPy."""
    group = parser.add_argument_group("tracking conventions", "For a tracking file that differs from tracking.csv.")
    group.add_argument(
        "--tracking-axes",
        choices=("openxr", "unity", "unreal", "ros", "z-up", "blender"),
        help="the coordinate system (default: openxr, which is right-handed with Y up)",
    )
    group.add_argument(
        "--tracking-unit",
        choices=("m", "cm", "mm"),
        help="the unit of the positions (default: the unit in the column's name, or else cm for unreal and m for "
        "other axes)",
    )
    group.add_argument(
        "--tracking-time-unit",
        choices=("s", "ms", "us", "ns"),
        help="the unit of the time column (default: the unit in the column's name, or else s)",
    )
    group.add_argument(
        "--tracking-quaternion-order",
        choices=("xyzw", "wxyz"),
        help="the components that the columns qx, qy, qz and qw contain (default: xyzw)",
    )
    group.add_argument(
        "--tracking-origin-height",
        type=float,
        metavar="METERS",
        help="the height of the tracking origin above the floor (default: 0)",
    )
    group.add_argument(
        "--tracking-start-time",
        type=float,
        metavar="TIME",
        help="the value of the time column at the first video frame",
    )
    group.add_argument(
        "--tracking-column",
        type=parse_key_value,
        action="append",
        metavar="NAME=COLUMN",
        help="read the file's column NAME as the column COLUMN of tracking.csv, or ignore it if COLUMN is empty; "
        "may be repeated",
    )


def _collect_tracking_format_fields(args: argparse.Namespace) -> dict[str, Any]:
    """Return the fields of `TrackingFormat` whose options were given."""
    fields = {
        "axes": args.tracking_axes,
        "length_unit": args.tracking_unit,
        "time_unit": args.tracking_time_unit,
        "quaternion_order": args.tracking_quaternion_order,
        "origin_height_m": args.tracking_origin_height,
        "start_time": args.tracking_start_time,
        "columns": args.tracking_column and dict(args.tracking_column),
    }
    return {name: value for name, value in fields.items() if value is not None}


def has_tracking_arguments(args: argparse.Namespace) -> bool:
    """Return whether --tracking or any --tracking-* option was given."""
    return bool(args.tracking or _collect_tracking_format_fields(args))


def parse_calibration_path(source: str) -> Path:
    """Return the file that `FILE` or `FILE:camN` names."""
    return Path(re.sub(r":cam\d+$", "", source))


def list_input_paths(source: Path, args: argparse.Namespace) -> list[Path]:
    """List the files that belong to `source` and to the options of `add_input_arguments`.

    A recording directory's standard files are listed even if they are absent, since an output with such a name would
    become part of the recording.
    """
    paths = [source]
    if source.is_dir():
        paths += [source / name for name in _RECORDING_FILE_NAMES]
        paths += [
            path
            for path in source.iterdir()
            if path.stem.lower() in _CAMERA_FILE_STEMS or path.name.lower() in _RECORDING_FILE_NAMES
        ]
    paths += [Path(path) for path in (args.back, args.tracking) if path]
    if args.rig:
        paths.append(parse_calibration_path(args.rig))
    return paths


def list_weights_paths(weights_directory: Path | None) -> list[Path]:
    """List the networks in the directory that --weights names."""
    return list(weights_directory.glob("*.onnx")) if weights_directory else []


def load_rig_argument(args: argparse.Namespace) -> Rig | None:
    """Load the rig that --rig names, or return None if the option was omitted."""
    if not args.rig:
        return None
    from egocast_engines.calibration.rig_import import load_rig

    return load_rig(args.rig, args.lens_model)


def open_recording(source: Path, args: argparse.Namespace) -> Recording:
    """Open `source` with the options of `add_input_arguments`."""
    from egocast.recording.recording import Recording
    from egocast.recording.tracking_format import TrackingFormat

    return Recording.open(
        source,
        back=args.back,
        rig=load_rig_argument(args),
        tracking=args.tracking,
        center_crop=args.center_crop,
        fps=args.fps,
        tracking_format=TrackingFormat(**_collect_tracking_format_fields(args)),
    )
