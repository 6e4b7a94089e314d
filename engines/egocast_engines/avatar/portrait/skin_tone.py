"""Measures the skin's color, and limits it to natural tones. Coordinates are in the face frame."""

import numpy as np

from egocast.array_types import FloatArray
from egocast_engines.avatar.portrait.frontal_view import FrontalView, select_ellipse
from egocast_engines.color import LUMINANCE_WEIGHTS, compute_log_ratios

_LIT_PERCENTILES = (30, 80)
"""The range of luminance that excludes both shadows and highlights."""
_ALBEDO_PERCENTILES = (45, 90)
_DARK_SKIN_RED_RANGE = (0.58, 0.68)
_DARK_SKIN_REDNESS_RANGE = (0.28, 0.38)
_DARK_SKIN_PERCENTILE_SHIFT = -22
_REDNESS_TOLERANCE = 0.14
_NATURAL_TONES = np.array([(74, 49, 38), (122, 82, 60), (170, 122, 92), (208, 164, 140), (236, 200, 184)]) / 255
"""From dark to light skin, under white light."""
_MAX_CHROMA_DEVIATION = 0.055
"""How far the logarithm of a channel may be from that of the natural tone."""
_FAIR_REDNESS_RANGE = (0.2, 0.32)
_FAIR_SKIN_GAIN = 0.08
_RED_RANGE = (0.26, 0.93)


def measure_lit_color(colors: FloatArray, percentiles: tuple[int, int] = _LIT_PERCENTILES) -> FloatArray:
    """Return the typical color (3,) of those of `colors` (N, 3) whose luminance is between two `percentiles`."""
    ordered = colors[np.argsort(colors @ LUMINANCE_WEIGHTS)]
    start, stop = (len(ordered) * percentile // 100 for percentile in percentiles)
    return np.asarray(np.median(ordered[start : stop + 1], 0))


def _sample_skin(view: FrontalView) -> FloatArray:
    """Return the colors (N, 3) of the cheeks, the forehead and the nose."""
    region = select_ellipse(0.038, -0.038, 0.016, 0.014) | select_ellipse(0, 0.03, 0.03, 0.008)
    region |= select_ellipse(0, -0.018, 0.012, 0.015)
    return view.colors[region & (view.side_weights > 0.3)]


def measure_skin_color(view: FrontalView) -> FloatArray:
    """Return the skin's typical color (3,) as the photo shows it, with which other parts of the photo are compared."""
    return measure_lit_color(_sample_skin(view))


def estimate_skin_albedo(view: FrontalView, has_facial_hair: bool) -> FloatArray:
    """Return the avatar's skin color (3,), from where the skin faces the light."""
    colors = _sample_skin(view)
    # A highlight and a lens are less red than the skin under them. A gray beard differs more in blue.
    redness = compute_log_ratios(colors[:, 0], colors[:, 2 if has_facial_hair else 1])
    diffuse_redness = np.percentile(redness, 80)
    # The lit parts of fair skin are less red too, and must stay.
    if has_facial_hair or diffuse_redness > _DARK_SKIN_REDNESS_RANGE[1]:
        colors = colors[redness >= diffuse_redness - _REDNESS_TOLERANCE]
    # On dark skin, most of what the brightest parts reflect is sheen. Fair skin in shade is less saturated.
    red, green, _ = np.median(colors, 0)
    darkness = np.interp(red, _DARK_SKIN_RED_RANGE, (1, 0))
    darkness *= np.interp(compute_log_ratios(red, green), _DARK_SKIN_REDNESS_RANGE, (0, 1))
    shift = round(_DARK_SKIN_PERCENTILE_SHIFT * darkness)
    start, stop = _ALBEDO_PERCENTILES
    return normalize_skin_color(measure_lit_color(colors, (start + shift, stop + shift)))


def compute_log_chroma(colors: FloatArray) -> FloatArray:
    """Return the logarithm of `colors` (..., 3) minus its mean over the channels, which exposure does not change."""
    logarithms = np.log(colors + 0.01)
    return np.asarray(logarithms - logarithms.mean(-1, keepdims=True))


def find_natural_chroma(color: FloatArray) -> FloatArray:
    """Return the log chroma (3,) of the natural skin tone that has the luminance of `color` (3,)."""
    luminances = _NATURAL_TONES @ LUMINANCE_WEIGHTS
    channels = compute_log_chroma(_NATURAL_TONES).T
    return np.array([np.interp(color @ LUMINANCE_WEIGHTS, luminances, channel) for channel in channels])


def normalize_skin_color(photo_color: FloatArray) -> FloatArray:
    """Move `photo_color` (3,) toward the natural tone of its luminance, which removes what is left of a color cast."""
    natural_chroma = find_natural_chroma(photo_color)
    deviation = compute_log_chroma(photo_color) - natural_chroma
    # Skin varies in saturation, but hardly in hue.
    saturation_deviation = natural_chroma * (deviation @ natural_chroma) / (natural_chroma @ natural_chroma)
    deviation = saturation_deviation + 0.4 * (deviation - saturation_deviation)
    color = np.exp(natural_chroma + deviation / np.hypot(1, np.abs(deviation).max() / _MAX_CHROMA_DEVIATION))
    # Automatic exposure darkens fair skin, which is recognizable by its low saturation.
    fairness = np.interp(compute_log_ratios(photo_color[0], photo_color[1]), _FAIR_REDNESS_RANGE, (1, 0))
    photo_color = photo_color * (1 + _FAIR_SKIN_GAIN * fairness * np.interp(photo_color[0], (0.6, 0.72), (0, 1)))
    # A camera exposes skin for its red channel, so a warm cast lowers only the other two.
    return np.asarray(color * np.clip(photo_color[0], *_RED_RANGE) / color[0], np.float32)
