"""`egocast rig`: calibrate a lens, make a rig.json from calibrations, fit its mounts, or check it."""

import argparse
import json
import math
from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from egocast.atomic_write import write_atomically
from egocast.errors import InputError
from egocast_cli.arguments import add_output_argument, add_weights_argument, parse_positive_float, parse_positive_int
from egocast_cli.input_arguments import (
    add_input_arguments,
    add_model_argument,
    list_input_paths,
    list_weights_paths,
    open_recording,
    parse_calibration_path,
)
from egocast_cli.output_validation import validate_output_files

if TYPE_CHECKING:
    from egocast.recording.recording import Recording

_CAMERA_NAMES = ("front", "back")
_IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg")
_REPORTED_TIME_OFFSET_S = 0.01


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the actions. Each stores its handler in `args.run_action`."""
    actions = parser.add_subparsers(dest="action", required=True, metavar="ACTION")
    for name, summary, add_action_arguments, run_action in (
        ("calibrate", "Calibrate a lens from a video of a board.", _add_calibrate_arguments, _run_calibrate),
        ("import", "Make a rig.json from calibration files.", _add_import_arguments, _run_import),
        ("fit", "Find the cameras' mounts from 15 s of looking around.", _add_fit_arguments, _run_fit),
        ("check", "Check a rig against a recording, and name the likely fault.", _add_check_arguments, _run_check),
    ):
        action = actions.add_parser(name, help=summary, description=summary)
        add_action_arguments(action)
        action.set_defaults(run_action=run_action)


def run_command(args: argparse.Namespace) -> None:
    """Run the selected action."""
    args.run_action(args)


def _write_json(path: Path, document: object) -> None:
    with write_atomically(path) as temporary_path:
        temporary_path.write_text(json.dumps(document, indent=1) + "\n")


def _add_import_arguments(parser: argparse.ArgumentParser) -> None:
    for name in _CAMERA_NAMES:
        group = parser.add_argument_group(f"{name} camera")
        group.add_argument(
            f"--{name}", metavar="FILE", help="its calibration; FILE:cam1 selects one of several cameras"
        )
        group.add_argument(
            f"--{name}-position",
            type=float,
            nargs=3,
            metavar=("X", "Y", "Z"),
            help="in meters from between the eyes: right, up and backward",
        )
        group.add_argument(f"--{name}-tilt", type=float, metavar="DEG", help="from straight down, toward the front")
        group.add_argument(
            f"--{name}-roll", type=float, metavar="DEG", help="the clockwise rotation that puts the image's top forward"
        )
    add_model_argument(parser)
    parser.add_argument(
        "--size",
        type=parse_positive_int,
        nargs=2,
        metavar=("WIDTH", "HEIGHT"),
        help="the calibrated image size, for a file that does not give it",
    )
    add_output_argument(parser, "the rig to write", Path("rig.json"))


def _run_import(args: argparse.Namespace) -> None:
    from egocast_engines.calibration.extrinsics import CameraMount
    from egocast_engines.calibration.rig_import import import_rig

    sources = {name: source for name in _CAMERA_NAMES if (source := getattr(args, name))}
    if not sources:
        raise InputError("give a calibration file with --front, --back or both")
    validate_output_files([(args.out, (".json",))], map(parse_calibration_path, sources.values()))
    mounts = {}
    for name in _CAMERA_NAMES:
        position, tilt_deg, roll_deg = (getattr(args, f"{name}_{option}") for option in ("position", "tilt", "roll"))
        if (position, tilt_deg, roll_deg) == (None, None, None):
            continue
        if name not in sources:
            raise InputError(f"the {name} camera has a mount option but no calibration; give one with --{name}")
        mounts[name] = CameraMount(position, tilt_deg or 0, roll_deg or 0)
    imported = import_rig(sources, mounts, args.model, args.size and tuple(args.size))
    for name, description in imported.descriptions.items():
        print(f"{name}: {description}")
    _write_json(args.out, imported.rig.to_dict())
    print(f"wrote {args.out}; verify it with `egocast rig check VIDEO --rig {args.out}`")


def _add_calibrate_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("video", type=Path, help="a video of a board that moves and tilts all over the image")
    parser.add_argument(
        "--model", choices=("fisheye", "pinhole"), default="fisheye", help="the lens model (default: %(default)s)"
    )
    parser.add_argument(
        "--charuco",
        type=parse_positive_int,
        nargs=2,
        metavar=("COLUMNS", "ROWS"),
        help="the number of squares of a ChArUco board (default: a plain checkerboard of any size)",
    )
    parser.add_argument(
        "--marker-ratio",
        type=parse_positive_float,
        default=0.75,
        metavar="RATIO",
        help="a ChArUco marker's side divided by a square's side (default: %(default)s)",
    )
    add_output_argument(parser, "the calibration to write, for `rig import` or --rig", Path("lens.json"))


def _run_calibrate(args: argparse.Namespace) -> None:
    from egocast.recording.video_file import VideoFile
    from egocast_engines.calibration.board_calibration import (
        MAX_IMAGE_COUNT,
        CharucoDetector,
        CheckerboardDetector,
        calibrate_lens,
    )

    validate_output_files([(args.out, (".json",))], [args.video])
    if not args.video.is_file():
        raise InputError(f"{args.video} is not a video file")
    # Calibration does not use the timestamps, so any frame rate will do.
    video = VideoFile.from_path(args.video, fps=30)
    frames = islice(video.decode_frames(), 0, None, math.ceil(video.frame_count / MAX_IMAGE_COUNT))
    detector = CharucoDetector(tuple(args.charuco), args.marker_ratio) if args.charuco else CheckerboardDetector()
    result = calibrate_lens((image for _, image in frames), detector, f"opencv_{args.model}")
    lens = result.lens
    _write_json(
        args.out, {"model": lens.model, "size": lens.size, **lens.intrinsics._asdict(), "distortion": lens.distortion}
    )
    print(
        f"{lens.model} from {result.view_count} frames, with an RMS error of {result.rms_error_px:.2f} px; "
        f"the board reached {result.max_angle_deg:.0f}° from the optical axis"
    )
    print(f"wrote {args.out}; make a rig with `egocast rig import --front {args.out}`")


def _add_recording_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "recording", type=Path, help="the headset being worn: a recording directory, or the front camera's file"
    )
    add_input_arguments(parser)
    add_weights_argument(parser)


def _open_video_recording(args: argparse.Namespace, output_suffixes: Sequence[str]) -> Recording:
    input_paths = list_input_paths(args.recording, args) + list_weights_paths(args.weights)
    validate_output_files([(args.out, output_suffixes)], input_paths)
    recording = open_recording(args.recording, args)
    if not recording.videos:
        raise InputError(f"{args.recording} has no video")
    return recording


def _add_fit_arguments(parser: argparse.ArgumentParser) -> None:
    _add_recording_arguments(parser)
    parser.add_argument(
        "--keep-positions", action="store_true", help="fit only the orientations, for positions that are known exactly"
    )
    add_output_argument(parser, "the rig to write", Path("rig-fitted.json"))


def _run_fit(args: argparse.Namespace) -> None:
    from egocast.devices.rig import Rig
    from egocast_engines.calibration.extrinsics import compute_rotation_difference
    from egocast_engines.calibration.mount_fitting import fit_mounts
    from egocast_engines.paths import ModelPaths

    recording = _open_video_recording(args, (".json",))
    estimates = fit_mounts(recording, args.keep_positions, ModelPaths(args.weights))
    for name, estimate in estimates.items():
        original = recording.rig.cameras[name]
        rotation_deg = math.degrees(math.hypot(*compute_rotation_difference(estimate.camera, original)))
        distance_mm = 1000 * math.dist(estimate.camera.position, original.position)
        print(
            f"{name}: rotated by {rotation_deg:.1f}° and moved by {distance_mm:.0f} mm "
            f"(± {1000 * estimate.position_stds_m.max():.0f} mm)"
        )
        if abs(estimate.time_offset_s) > _REPORTED_TIME_OFFSET_S:
            print(f"{name}: add {estimate.time_offset_s:.3f} s to its timestamps to match the tracking")
    _write_json(args.out, Rig(**{name: estimate.camera for name, estimate in estimates.items()}).to_dict())
    print(f"wrote {args.out}; use it with --rig, or as a recording's rig.json")


def _add_check_arguments(parser: argparse.ArgumentParser) -> None:
    _add_recording_arguments(parser)
    add_output_argument(parser, "an image of the tracker's input", Path("rig-check.png"))


def _run_check(args: argparse.Namespace) -> None:
    import cv2

    from egocast_engines.calibration.rig_check import check_rig
    from egocast_engines.paths import ModelPaths

    recording = _open_video_recording(args, _IMAGE_SUFFIXES)
    diagnosis, image = check_rig(recording, ModelPaths(args.weights))
    _, encoded_image = cv2.imencode(args.out.suffix, cv2.cvtColor(image, cv2.COLOR_RGB2BGR))
    with write_atomically(args.out) as temporary_path:
        temporary_path.write_bytes(encoded_image.tobytes())
    print(f"wrote {args.out}")
    if diagnosis.faults:
        raise InputError("\n  ".join(["the rig does not match the recording:", *(f.message for f in diagnosis.faults)]))
    for name in recording.rig.cameras:
        if name in diagnosis.estimates:
            print(f"the {name} camera looks right")
        else:
            print(
                f"the {name} camera looks right, but its mirroring, tilt and focal length were not checked; "
                "that needs a video with head tracking, in which the person looks around"
            )
