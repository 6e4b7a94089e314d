"""Runs the server's avatar builder on a recording, a photo or an appearance, for `avatar`."""

import json
from pathlib import Path

import cv2

from egocast.array_types import ImageArray
from egocast.errors import InputError
from egocast.recording.recording import Recording
from egocast_cli.offline_tracking import track_recording
from egocast_engines.avatar import NO_LAYERS, AppearanceLayers, BuiltAvatar, KeyframeSelector, builder, from_photo
from egocast_engines.avatar.inference.networks import load_networks
from egocast_engines.avatar.preview import render_preview
from egocast_engines.avatar_import import MAX_FILE_BYTES, import_avatar
from egocast_engines.paths import ModelPaths
from egocast_engines.photo import analyze_photo

_MAX_PHOTO_BYTES = 256 * 2**20
_MAX_APPEARANCE_BYTES = 2**20

type AvatarWithViews = tuple[BuiltAvatar, list[ImageArray]]
"""An avatar, and the RGB views of the subject that its preview shows."""


def _read_file(path: Path, max_bytes: int, description: str) -> bytes:
    if path.stat().st_size > max_bytes:
        raise InputError(f"{path} is over the limit of {max_bytes / 2**20:g} MiB for {description}")
    return path.read_bytes()


def load_layers(portrait_path: Path | None, appearance_path: Path | None) -> AppearanceLayers:
    """Return the layers of the photo at `portrait_path` and of the JSON merge patch at `appearance_path`."""
    layers = NO_LAYERS
    if appearance_path:
        try:
            layers = layers.with_patch(json.loads(_read_file(appearance_path, _MAX_APPEARANCE_BYTES, "an appearance")))
        except (ValueError, InputError) as error:
            raise InputError(f"{appearance_path} is not a valid appearance in JSON: {error}") from None
    if portrait_path:
        portrait = from_photo.measure_portrait(_read_file(portrait_path, _MAX_PHOTO_BYTES, "a photo"))
        layers = layers.with_layer("portrait", portrait)
    return layers


def build_from_recording(
    recording: Recording, layers: AppearanceLayers, model_paths: ModelPaths, max_duration_s: float
) -> AvatarWithViews:
    """Build an avatar from `layers` and the first `max_duration_s` seconds of `recording`."""
    networks = load_networks(model_paths.weights_directory)
    keyframe_selector = KeyframeSelector(recording.rig)
    for sensor_frame, pose, state in track_recording(recording, model_paths, round(max_duration_s * recording.fps)):
        keyframe_selector.add_frame(sensor_frame, pose, state.betas)
    return builder.build_with_views(keyframe_selector.create_build_input(), networks, layers=layers)


def build_from_photo_file(
    path: Path, layers: AppearanceLayers, model_paths: ModelPaths, height_m: float | None
) -> AvatarWithViews:
    """Build an avatar from `layers` and the photo at `path`, of a subject who is `height_m` tall."""
    analysis = analyze_photo(_read_file(path, _MAX_PHOTO_BYTES, "a photo"), height_m)
    if layers.get_layer("portrait") and not (analysis.body and analysis.body.is_full_length):
        raise InputError(f"{path} is not a full-length photo; --portrait is for one of those, or for a recording")
    return from_photo.build_with_views(analysis, height_m, layers=layers, model_paths=model_paths)


def import_avatar_file(path: Path) -> AvatarWithViews:
    """Convert the VRM or GLB file at `path`."""
    return import_avatar(_read_file(path, MAX_FILE_BYTES, "an avatar")), []


def encode_preview_png(avatar: BuiltAvatar, views: list[ImageArray]) -> bytes:
    """Render `views`, the texture and the avatar from four sides, as one PNG file."""
    image = cv2.cvtColor(render_preview(avatar.glb, views), cv2.COLOR_RGB2BGR)
    _, png = cv2.imencode(".png", image)
    return png.tobytes()
