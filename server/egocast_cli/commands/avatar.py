"""`egocast avatar`: build an avatar offline, with the same builder as the server."""

import argparse
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING

from egocast.atomic_write import write_atomically
from egocast.errors import InputError
from egocast_cli.arguments import add_output_argument, add_weights_argument, parse_positive_float
from egocast_cli.input_arguments import (
    add_input_arguments,
    has_tracking_arguments,
    list_input_paths,
    list_weights_paths,
    open_recording,
)
from egocast_cli.output_validation import validate_output_files
from egocast_cli.thread_pools import limit_thread_pools

if TYPE_CHECKING:
    from egocast_cli.offline_avatar import AvatarWithViews

_MAX_DURATION_S = 60
_AVATAR_SUFFIXES = [".glb", ".vrm"]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the command's options to `parser`."""
    parser.add_argument(
        "source",
        type=Path,
        nargs="?",
        metavar="SOURCE",
        help=f"a recording directory or the front camera's video file, of which the first {_MAX_DURATION_S} seconds "
        "are used; a portrait, half-length or full-length photo; or a .vrm or .glb avatar to convert",
    )
    add_output_argument(parser, "the .glb or .vrm file to write", Path("avatar.glb"))
    parser.add_argument(
        "--portrait", type=Path, metavar="PHOTO", help="take the face, hair, glasses and skin from this photo"
    )
    parser.add_argument(
        "--appearance",
        type=Path,
        metavar="JSON",
        help='a file of fields that override what is measured, such as {"hair": {"style": "braid"}}; '
        "SOURCE is then optional",
    )
    parser.add_argument(
        "--preview",
        type=Path,
        metavar="PNG",
        help="also write an image that shows the input views, the texture and the avatar from four sides",
    )
    parser.add_argument(
        "--height",
        type=parse_positive_float,
        metavar="METERS",
        help="the height of the person in a photo, since a photo has no scale",
    )
    add_weights_argument(parser)
    add_input_arguments(parser)


def run_command(args: argparse.Namespace) -> None:
    """Build the avatar, and write it and its preview."""
    outputs = [(args.out, _AVATAR_SUFFIXES), (args.preview, [".png"])]
    if not (args.source or args.portrait or args.appearance):
        raise InputError("give a SOURCE (a recording, a photo or an avatar), --portrait or --appearance")
    input_paths = [path for path in (args.portrait, args.appearance) if path]
    input_paths += list_input_paths(args.source, args) if args.source else []
    validate_output_files(outputs, input_paths + list_weights_paths(args.weights))
    limit_thread_pools()

    from egocast_cli.offline_avatar import encode_preview_png

    with (
        write_atomically(args.out) as avatar_path,
        write_atomically(args.preview) if args.preview else nullcontext() as preview_path,
    ):
        avatar, views = _build_avatar(args)
        if avatar.quality == "fallback":
            raise InputError(
                f"{args.source} shows no wearer: its video is black, covered, empty or shorter than a second"
            )
        avatar_path.write_bytes(avatar.glb)
        if preview_path:
            preview_path.write_bytes(encode_preview_png(avatar, views))
    print(f"wrote {args.out}")
    if avatar.unobserved_parts:
        print(f"these parts were not visible, so they are estimated: {', '.join(avatar.unobserved_parts)}")
    if avatar.shape == "fitted" and (avatar.layers.get_layer("photo") or avatar.layers.get_layer("headset")):
        print("the shape of the clothes could not be reconstructed, so they follow the body")


def _build_avatar(args: argparse.Namespace) -> AvatarWithViews:
    from egocast.recording.video_file import is_video_file
    from egocast_cli.offline_avatar import build_from_photo_file, build_from_recording, import_avatar_file, load_layers
    from egocast_engines.avatar import build_from_appearance
    from egocast_engines.paths import ModelPaths

    source = args.source
    is_avatar_file = source is not None and source.suffix.lower() in _AVATAR_SUFFIXES
    is_photo = source is not None and not is_avatar_file and source.is_file() and not is_video_file(source)
    has_video_options = args.back or args.rig or args.center_crop or args.fps or has_tracking_arguments(args)
    if has_video_options and (source is None or is_avatar_file or is_photo):
        reason = f"{source} is {'a photo' if is_photo else 'an avatar'}" if source else "there is no SOURCE"
        raise InputError(f"{reason}; the camera and tracking options are for a video")
    if args.height and not is_photo:
        raise InputError("--height is for a photo as SOURCE; otherwise set height_m with --appearance")
    if is_avatar_file:
        if args.portrait or args.appearance:
            raise InputError(f"{source} is a finished avatar, which --portrait and --appearance cannot change")
        return import_avatar_file(source)

    layers = load_layers(args.portrait, args.appearance)
    model_paths = ModelPaths(args.weights)
    if source is None:
        return build_from_appearance(layers), []
    if is_photo:
        return build_from_photo_file(source, layers, model_paths, args.height)
    recording = open_recording(source, args)
    if not recording.videos:
        raise InputError(f"{source} has no video to build an avatar from")
    return build_from_recording(recording, layers, model_paths, _MAX_DURATION_S)
