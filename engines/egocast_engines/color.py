"""Color conversion and comparison. Colors are RGB, from 0 to 1."""

import numpy as np

from egocast.array_types import FloatArray, ImageArray
from egocast_engines.segmentation import interpolate_skin_color

LUMINANCE_WEIGHTS = np.array([0.3, 0.59, 0.11], np.float32)

_SKIN_TONES = interpolate_skin_color(np.linspace(0, 0.9, 50))
_BLACK_LEVEL = 0.04
"""Added before taking ratios, so that noise in dark colors does not dominate."""
_LOG_CHROMA_SCALE = 0.11
_LOG_BRIGHTNESS_SCALE = 0.4
_SKIN_SHADINGS = np.array([(1, 1, 1), (0.62, 0.54, 0.5)], np.float32)
_MAX_SKIN_RESIDUAL_WEIGHT = 0.5
_DARK_NOISE_LEVEL = 0.08
"""Added to colors, so that the noise in a black cloth does not split it into several materials."""


def convert_to_uint8(values: FloatArray) -> ImageArray:
    """Clip `values` to [0, 1], and round them to integers from 0 to 255."""
    return np.asarray((255 * values.clip(0, 1) + 0.5).astype(np.uint8))


def compute_log_ratios(colors: FloatArray, reference: FloatArray) -> FloatArray:
    """Return the logarithm of `colors` divided by `reference`, in which a change of lighting is an offset."""
    return np.asarray(np.log((colors + _BLACK_LEVEL) / (reference + _BLACK_LEVEL)))


def compute_color_similarity(colors: FloatArray, reference: FloatArray) -> FloatArray:
    """Return the similarity (...) of `colors` (..., 3) to `reference`, from 0 to 1.

    The measure tolerates differences in brightness, which lighting causes, more than differences in chroma.
    """
    log_ratios = compute_log_ratios(colors, reference)
    log_brightness = log_ratios.mean(-1, keepdims=True)
    chroma_distance = (((log_ratios - log_brightness) / _LOG_CHROMA_SCALE) ** 2).mean(-1)
    brightness_distance = (log_brightness[..., 0] / _LOG_BRIGHTNESS_SCALE) ** 2
    return np.asarray(np.exp(-chroma_distance - brightness_distance))


def compute_skin_likeness(colors: FloatArray, skin_color: FloatArray) -> FloatArray:
    """Like `compute_color_similarity`, but for a face's `skin_color` (3,), which is redder in shadow."""
    shades = [skin_color * shading for shading in _SKIN_SHADINGS]
    return np.asarray(np.max([compute_color_similarity(colors, shade) for shade in shades], 0))


def constrain_skin_color(color: FloatArray) -> FloatArray:
    """Move `color` (3,) toward the skin tone of the same luminance.

    This removes the implausible hues that colored lighting and grayscale cameras cause.
    """
    luminance_errors = np.abs((_SKIN_TONES - color) @ LUMINANCE_WEIGHTS)
    tone: FloatArray = _SKIN_TONES[luminance_errors.argmin()]
    return tone + _MAX_SKIN_RESIDUAL_WEIGHT * compute_color_similarity(color, tone) * (color - tone)


def compare_materials(colors: FloatArray, reference: FloatArray) -> FloatArray:
    """Like `compute_color_similarity`, but more tolerant of differences between dark colors."""
    return compute_color_similarity(colors + _DARK_NOISE_LEVEL, reference + _DARK_NOISE_LEVEL)
