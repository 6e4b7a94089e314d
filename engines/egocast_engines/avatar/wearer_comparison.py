"""Compares a headset's wearer with a stored avatar, to detect another person or other clothes.

The comparison is conservative: lighting must not be able to explain a difference.
"""

from functools import cache
from itertools import product
from typing import Literal

import cv2
import numpy as np

from egocast.array_types import FloatArray
from egocast_engines.avatar.appearance.description import Appearance, parse_color
from egocast_engines.avatar.appearance.layers import NO_LAYERS, AppearanceLayers
from egocast_engines.avatar.builder import estimate_outfit
from egocast_engines.avatar.geometry.posed_body import get_eye_height_gradient
from egocast_engines.avatar.inference.networks import load_networks
from egocast_engines.avatar.observation.keyframe_selector import BuildInput
from egocast_engines.avatar.observation.keyframe_set import KeyframeSet
from egocast_engines.avatar.stored_appearance import read_layers
from egocast_engines.avatar.texturing.outfit import FALLBACK_COLORS, Outfit
from egocast_engines.paths import DEFAULT_MODEL_PATHS, ModelPaths
from egocast_engines.segmentation import SegmentationClass

WearerMatch = Literal["same", "different", "unknown"]

_BLACK_LEVEL = 0.06
"""Added to a color before taking its logarithm, so that noise in dark colors has little effect."""
# The ranges of the logarithms of the gains that lighting, exposure and white balance can apply.
_LOG_EXPOSURES = np.linspace(-1.4, 1.4, 29)
_LOG_TEMPERATURES = np.linspace(-0.35, 0.35, 15)
_LOG_TINTS = np.linspace(-0.1, 0.1, 5)
_MAX_CHROMA_ERROR = 0.2
_MAX_CONTRAST_ERROR = 0.8
"""The limit on the change of the logarithm of the top's brightness relative to the skin's."""
_MAX_EYE_HEIGHT_EXCESS_M = 0.15
_MAX_EYE_HEIGHT_DEFICIT_M = 0.3
"""It is larger than the limit on the excess, because the tracker can underestimate a seated wearer."""
_MIN_EXPOSED_VALUE = 0.1
_CLIPPED_VALUE = 250
_MAX_CLIPPED_FRACTION = 0.3
_MIN_SATURATION = 0.01
_FALLBACK_COLOR_TOLERANCE = 0.02


@cache
def _build_illuminant_gains() -> FloatArray:
    """Return (N, 3) RGB gains that cover plausible differences in lighting between two sessions."""
    parameters = np.array(list(product(_LOG_EXPOSURES, _LOG_TEMPERATURES, _LOG_TINTS)))
    return np.asarray(np.exp(parameters @ [(1, 1, 1), (1, 0, -1), (0, 1, 0)]))


def _compute_log_color(colors: FloatArray) -> FloatArray:
    return np.asarray(np.log(colors.clip(0, 1) + _BLACK_LEVEL))


def _compute_chroma_error(stored_color: FloatArray, observed_color: FloatArray) -> float:
    """Return the distance in log RGB between two colors, under the illuminant that brings them closest."""
    gains = _build_illuminant_gains()
    # Either session may have been the brighter one, in which some channels were clipped.
    forward_errors = _compute_log_color(gains * stored_color) - _compute_log_color(observed_color)
    backward_errors = _compute_log_color(gains * observed_color) - _compute_log_color(stored_color)
    return float(np.linalg.norm([forward_errors, backward_errors], axis=-1).min())


def _compute_contrast(top_color: FloatArray, skin_color: FloatArray) -> float:
    """Return the logarithm of the top's brightness relative to the skin's, which does not depend on exposure."""
    return float(np.log((top_color.mean() + _BLACK_LEVEL) / (skin_color.mean() + _BLACK_LEVEL)))


def _has_usable_colors(keyframes: KeyframeSet) -> bool:
    """Return whether the images are in color, and neither underexposed nor clipped."""
    frames = np.array([cv2.resize(image.frame, (32, 32)) for image in keyframes.images]) / 255
    is_grayscale = np.ptp(frames, axis=-1).mean() < _MIN_SATURATION
    is_underexposed = np.percentile(frames, 95) < _MIN_EXPOSED_VALUE
    is_clipped = (frames.max(-1) > _CLIPPED_VALUE / 255).mean() > _MAX_CLIPPED_FRACTION
    return not (is_grayscale or is_underexposed or is_clipped)


def _has_matching_height(stored_betas: FloatArray, betas: FloatArray) -> bool:
    excess_m = get_eye_height_gradient() @ (betas - stored_betas)
    return bool(-_MAX_EYE_HEIGHT_DEFICIT_M < excess_m < _MAX_EYE_HEIGHT_EXCESS_M)


def _has_matching_colors(stored: Appearance, outfit: Outfit) -> bool:
    stored_top = parse_color(stored.top_color)
    stored_skin = parse_color(stored.skin_color)
    observed_skin = outfit.colors[SegmentationClass.SKIN]
    # A top with a fallback color replaces one that had the skin's color.
    is_replaced = SegmentationClass.TOP in outfit.replaced_parts
    observed_top = observed_skin if is_replaced else outfit.colors[SegmentationClass.TOP]
    fallback_distance = np.abs(FALLBACK_COLORS[SegmentationClass.TOP] - stored_top).max(1).min()
    possible_tops = [stored_top, stored_skin] if fallback_distance < _FALLBACK_COLOR_TOLERANCE else [stored_top]
    observed_contrast = _compute_contrast(observed_top, observed_skin)
    return any(
        _compute_chroma_error(top, observed_top) <= _MAX_CHROMA_ERROR
        and abs(_compute_contrast(top, stored_skin) - observed_contrast) <= _MAX_CONTRAST_ERROR
        for top in possible_tops
    )


def compare_wearer(
    glb: bytes,
    build_input: BuildInput,
    *,
    layers: AppearanceLayers = NO_LAYERS,
    model_paths: ModelPaths = DEFAULT_MODEL_PATHS,
) -> WearerMatch:
    """Compare the person in new keyframes with an avatar that was built from a headset's video.

    Args:
        glb: The stored avatar.
        build_input: Keyframes from the current session. Those of the first 2.5 s are enough, at reduced resolution.
        layers: The avatar's layers. With them, the owner's edits are not mistaken for another wearer.
        model_paths: Locates the keypoint detectors and the avatar networks.

    Returns:
        `different` if the height clearly differs, or if the top's color or its brightness relative to the skin
        differs by more than lighting can explain. `unknown` if no person is in view, or the images are grayscale,
        underexposed or clipped. Otherwise `same`.
    """
    keyframes = KeyframeSet.from_build_input(build_input, model_paths)
    if not keyframes.has_person() or not _has_usable_colors(keyframes):
        return "unknown"
    measured_layer = layers.get_layer("headset")
    measured = NO_LAYERS.with_layer("headset", measured_layer) if measured_layer else read_layers(glb)
    stored_betas = measured.find_layer("betas").betas
    can_compare_height = build_input.has_head_tracking and stored_betas is not None
    if can_compare_height and not _has_matching_height(np.asarray(stored_betas), build_input.betas):
        return "different"
    _, outfit = estimate_outfit(keyframes, build_input.betas, load_networks(model_paths.weights_directory))
    return "same" if _has_matching_colors(measured.resolve(), outfit) else "different"
