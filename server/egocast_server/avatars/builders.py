"""The avatar engine's entry points, and the child process that runs each.

Calls share one process that stays warm, with its networks loaded. A photo or an uploaded file instead goes to a process
that ends with its build, because it is untrusted and can need hundreds of megabytes.
"""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Literal

import numpy as np

from egocast.body.avatar import Avatar
from egocast_engines.avatar import (
    AppearanceLayers,
    BuildInput,
    BuiltAvatar,
    build_avatar,
    build_from_appearance,
    compare_wearer,
    get_catalog,
    is_automatic_avatar,
    rescale_avatar,
)
from egocast_engines.avatar_import import import_avatar
from egocast_engines.calibration.rig_monitor import RigMonitor
from egocast_engines.paths import ModelPaths
from egocast_server.avatars.subprocess_runner import BuilderProcess, call_in_subprocess
from egocast_server.storage.records import AvatarRecord, compute_content_hash

type WearerComparison = Literal["same", "different", "unknown"]
type AvatarBuildFunction = Callable[[BuildInput, str], Awaitable[BuiltAvatar]]
"""Builds an avatar from keyframes, with the defaults of an identity."""


@dataclass(frozen=True)
class PhotoUpload:
    """An uploaded photo, which stays in memory until its build ends."""

    content: bytes = field(repr=False)
    height_m: float | None
    max_megapixels: int


async def build_avatar_from_video(
    builder: BuilderProcess, model_paths: ModelPaths, build_input: BuildInput, identity: str
) -> BuiltAvatar:
    """Build an avatar from a headset's keyframes."""
    return await builder.call_function(partial(build_avatar, identity=identity, model_paths=model_paths), build_input)


async def build_avatar_from_upload(photo: PhotoUpload, identity: str, model_paths: ModelPaths) -> BuiltAvatar:
    """Build an avatar from `photo`, or raise `InputError`. Only the child process decodes the image."""
    return await call_in_subprocess(partial(_run_photo_builder, identity=identity, model_paths=model_paths), photo)


async def import_avatar_in_subprocess(content: bytes, betas: tuple[float, ...]) -> BuiltAvatar:
    """Convert a VRM or a humanoid GLB, scaled to the body with `betas` unless they are empty."""
    return await call_in_subprocess(partial(import_avatar, betas=np.array(betas) if betas else None), content)


async def build_avatar_from_layers(builder: BuilderProcess, layers: AppearanceLayers, identity: str) -> BuiltAvatar:
    """Build the avatar of `layers` in the warm process."""
    return await builder.call_function(partial(build_from_appearance, identity=identity), layers)


def rescale_record(
    record: AvatarRecord, layers: AppearanceLayers, eye_height_m: float
) -> tuple[AvatarRecord, AppearanceLayers]:
    """Return a photo avatar at the measured `eye_height_m`, and layers with which a later edit keeps that height."""
    record = replace(record, height_source="stated")
    photo = layers.get_layer("photo")
    if photo and layers.find_height_source() not in ("photo", None):
        return record, layers
    rescaled = rescale_avatar(record.glb, eye_height_m)
    if photo:
        scale = _measure_mesh_height_m(rescaled.glb) / _measure_mesh_height_m(record.glb)
        limits = get_catalog()["fields"]["height_m"]
        height_m = min(max(round(scale * layers.resolve().height_m, 3), limits["minimum"]), limits["maximum"])
        layers = layers.with_layer("photo", replace(photo, fields={**photo.fields, "height_m": height_m}))
    betas = tuple(map(float, rescaled.betas))
    return replace(record, glb=rescaled.glb, hash=compute_content_hash(rescaled.glb), betas=betas), layers


def _measure_mesh_height_m(glb: bytes) -> float:
    return float(Avatar.from_glb(glb).vertices[:, 1].max())


async def compare_wearer_in_subprocess(
    builder: BuilderProcess,
    record: AvatarRecord,
    layers: AppearanceLayers,
    build_input: BuildInput,
    model_paths: ModelPaths,
) -> WearerComparison:
    """Compare the person in `build_input` with the avatar in `record`. A photo avatar always gives `same`."""
    return await builder.call_function(
        partial(_run_comparison, record=record, layers=layers, model_paths=model_paths), build_input
    )


def _run_comparison(
    build_input: BuildInput, record: AvatarRecord, layers: AppearanceLayers, model_paths: ModelPaths
) -> WearerComparison:
    if record.height_source is None and not is_automatic_avatar(record.glb):
        return "same"
    return compare_wearer(record.glb, build_input, layers=layers, model_paths=model_paths)


def run_rig_diagnosis(monitor: RigMonitor) -> RigMonitor:
    """Run the diagnosis that is due. The result carries the monitor's new state out of the builder process."""
    monitor.run_diagnosis()
    return monitor


def _run_photo_builder(photo: PhotoUpload, identity: str, model_paths: ModelPaths) -> BuiltAvatar:
    from egocast_engines.avatar.from_photo import build_from_photo

    return build_from_photo(
        photo.content, photo.height_m, photo.max_megapixels, identity=identity, model_paths=model_paths
    )
