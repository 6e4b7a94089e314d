"""Builds an avatar from the layers of an appearance. Builds from a headset and from a photo share it."""

from dataclasses import dataclass, replace
from functools import cache
from typing import Literal

from egocast.array_types import FloatArray
from egocast_engines.avatar.appearance.layers import NO_LAYERS, AppearanceLayer, AppearanceLayers
from egocast_engines.avatar.character.assembly import build_character
from egocast_engines.avatar.character.body_shape import get_default_betas
from egocast_engines.avatar.character.glb_writer import write_character_glb
from egocast_engines.avatar.geometry.posed_body import get_eye_height_gradient
from egocast_engines.body_model import load_body_model

AvatarQuality = Literal["fallback", "provisional", "final"]
AvatarShape = Literal["clothed", "fitted"]
HeightSource = Literal["measured", "stated", "assumed"]

_HEIGHT_RESOLUTION_M = 0.001


@dataclass(frozen=True, eq=False)
class BuiltAvatar:
    """The result of a build."""

    glb: bytes
    betas: FloatArray
    """Shape (10,): the shape coefficients of the body under the clothes."""
    quality: AvatarQuality
    """`fallback` is the default outfit, for video that shows no person. A later build may improve on `provisional`."""
    unobserved_parts: tuple[str, ...]
    """Those of `skin`, `top`, `bottom`, `shoes` and `hair` that were not observed, and were inferred."""
    shape: AvatarShape = "fitted"
    """`clothed` if the garments follow the reconstructed surface, and `fitted` if they have their default shape."""
    height_source: HeightSource = "measured"
    """`measured` from a headset. From a photo, `stated` if a height was given, and otherwise `assumed`."""
    layers: AppearanceLayers = NO_LAYERS
    """What `build_from_appearance` needs to build this avatar again."""


def _resolve_betas(layers: AppearanceLayers) -> FloatArray:
    """Return the measured or the figure's shape coefficients (10,), changed as little as the height requires."""
    measured_betas = layers.find_layer("betas").betas
    appearance = layers.resolve()
    betas = get_default_betas(appearance.figure) if measured_betas is None else measured_betas.astype(float)
    if measured_betas is not None and layers.find_height_source() is None:
        return betas
    body = load_body_model()
    height_m = body.compute_skeleton(betas).height_m
    error_m = appearance.height_m - height_m
    if abs(error_m) < _HEIGHT_RESOLUTION_M:
        return betas
    direction = get_eye_height_gradient()
    return betas + direction * error_m / (body.compute_skeleton(betas + direction).height_m - height_m)


def _describe_height_source(layers: AppearanceLayers) -> HeightSource:
    source = layers.find_height_source()
    layer = layers.get_layer(source) if source else None
    if source == "owner" or (layer and layer.is_height_stated):
        return "stated"
    return "measured" if source == "headset" else "assumed"


def _describe_source(layers: AppearanceLayers) -> str:
    if layers.get_layer("photo"):
        return "photo"
    if layers.get_layer("headset"):
        return "headset"
    return "photo" if layers.get_layer("upper_body") else "default"


def build_from_appearance(layers: AppearanceLayers, identity: str = "") -> BuiltAvatar:
    """Build the avatar that `layers` describe, with the defaults for `identity`. No network runs."""
    betas = _resolve_betas(layers)
    height_m = round(load_body_model().compute_skeleton(betas).height_m, 3)
    appearance = replace(layers.resolve(identity), height_m=height_m)
    shape: AvatarShape = "fitted" if layers.find_layer("betas").clothing_offsets_m is None else "clothed"
    extras = {
        "betas": betas.tolist(),
        "shape": shape,
        "source": _describe_source(layers),
        "appearance": appearance.to_json(),
    }
    glb = write_character_glb(build_character(appearance, layers, betas), extras)
    return BuiltAvatar(glb, betas, "final", (), shape, _describe_height_source(layers), layers)


def build_default_avatar_glb(betas: FloatArray) -> bytes:
    """Return the GLB of a body with shape coefficients `betas` (10,), in the default outfit."""
    return build_from_appearance(NO_LAYERS.with_layer("headset", AppearanceLayer(betas=betas))).glb


@cache
def get_placeholder_glb() -> bytes:
    """Return the GLB that represents a participant who has no avatar: the mean body in the default outfit."""
    return build_from_appearance(NO_LAYERS).glb
