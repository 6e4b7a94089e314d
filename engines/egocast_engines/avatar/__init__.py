"""Builds a skinned, textured, always clothed avatar from the first seconds of a headset's video, or from a photo."""

from egocast_engines.avatar.appearance.catalog import get_catalog
from egocast_engines.avatar.appearance.description import Appearance
from egocast_engines.avatar.appearance.layers import NO_LAYERS, AppearanceLayer, AppearanceLayers, AppearanceSource
from egocast_engines.avatar.assembly import (
    BuiltAvatar,
    HeightSource,
    build_default_avatar_glb,
    build_from_appearance,
    get_placeholder_glb,
)
from egocast_engines.avatar.builder import build_avatar
from egocast_engines.avatar.height import EyeHeightEstimator, RescaledAvatar, rescale_avatar
from egocast_engines.avatar.observation.keyframe_selector import BuildInput, KeyframeSelector
from egocast_engines.avatar.stages import BuildStages
from egocast_engines.avatar.stored_appearance import is_automatic_avatar, read_layers
from egocast_engines.avatar.wearer_comparison import WearerMatch, compare_wearer

__all__ = [
    "NO_LAYERS",
    "Appearance",
    "AppearanceLayer",
    "AppearanceLayers",
    "AppearanceSource",
    "BuildInput",
    "BuildStages",
    "BuiltAvatar",
    "EyeHeightEstimator",
    "HeightSource",
    "KeyframeSelector",
    "RescaledAvatar",
    "WearerMatch",
    "build_avatar",
    "build_default_avatar_glb",
    "build_from_appearance",
    "compare_wearer",
    "get_catalog",
    "get_placeholder_glb",
    "is_automatic_avatar",
    "read_layers",
    "rescale_avatar",
]
