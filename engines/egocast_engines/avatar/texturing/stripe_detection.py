"""Detects periodic stripes on the chest, which is most of what the cameras see, and extends them over the whole top."""

from typing import NamedTuple

import numpy as np

from egocast.array_types import FloatArray
from egocast_engines.color import LUMINANCE_WEIGHTS

_PERIODS_M = np.geomspace(0.018, 0.11, 60)
_BAND_WIDTH_M = 0.02
_MIN_TEXEL_COUNT = 60
_MIN_BAND_COUNT = 5
_MIN_PERIOD_COUNT = 1.6
_MIN_EXPLAINED_VARIANCE = 0.5
_MIN_CONTRAST = 0.1
_EDGE_SOFTNESS_M = 0.025


class _Sinusoid(NamedTuple):
    explained_variance: float
    period_m: float
    phase_rad: float


def _fit_sinusoid(along: FloatArray, across: FloatArray, luminances: FloatArray) -> _Sinusoid:
    """Find the sinusoid in the coordinate `along` that explains most of the variance of `luminances`.

    Pose errors bend the stripes, so each narrow band of the coordinate `across` is fitted with its own phase.
    """
    band_indices = np.floor(across / _BAND_WIDTH_M)
    spectra = []
    explained_variances = []
    for band_index in np.unique(band_indices):
        is_in_band = band_indices == band_index
        coordinates = along[is_in_band]
        if len(coordinates) < _MIN_TEXEL_COUNT:
            continue
        values = luminances[is_in_band] - luminances[is_in_band].mean()
        spectrum = (np.exp(-2j * np.pi * coordinates / _PERIODS_M[:, None]) * values).mean(1)
        has_enough_periods = np.ptp(coordinates) >= _MIN_PERIOD_COUNT * _PERIODS_M
        spectra.append(spectrum)
        explained_variances.append(2 * np.abs(spectrum) ** 2 / (values.var() + 1e-4) * has_enough_periods)
    if len(spectra) < _MIN_BAND_COUNT:
        return _Sinusoid(0, 1, 0)
    median_variances = np.median(explained_variances, 0)
    best_index = int(median_variances.argmax())
    phase_rad = np.angle(np.sum(spectra, 0)[best_index])
    return _Sinusoid(float(median_variances[best_index]), float(_PERIODS_M[best_index]), float(phase_rad))


def extrapolate_stripes(positions: FloatArray, colors: FloatArray, visibility: FloatArray) -> FloatArray | None:
    """Synthesize a striped texture for the N texels of a top.

    Args:
        positions: Shape (N, 3): meters on the mean body, in the T-pose.
        colors: Shape (N, 3): the observed colors.
        visibility: Shape (N,): the reliability of each color, from 0 to 1.

    Returns:
        Colors of shape (N, 3), or None if the chest is not striped.
    """
    x, y, z = positions.T
    is_chest = (visibility > 0.6) & (z > 0.03) & (np.abs(x) < 0.14)
    chest_colors = colors[is_chest]
    luminances = chest_colors @ LUMINANCE_WEIGHTS
    if not is_chest.any() or np.ptp(np.percentile(luminances, [15, 85])) < _MIN_CONTRAST:
        return None
    horizontal = _fit_sinusoid(y[is_chest], x[is_chest], luminances)
    vertical = _fit_sinusoid(x[is_chest], y[is_chest], luminances)
    stripes = max(horizontal, vertical)
    if stripes.explained_variance < _MIN_EXPLAINED_VARIANCE:
        return None

    # Horizontal stripes go around the sleeves, and vertical stripes run along them.
    is_sleeve = (np.abs(x) > 0.19) & (y > 1.25)
    is_vertical = horizontal < vertical
    coordinates = np.where(is_sleeve == is_vertical, y, x)
    is_light = luminances > np.percentile(luminances, [10, 90]).mean()
    dark_color = np.median(chest_colors[~is_light], 0)
    light_color = np.median(chest_colors[is_light], 0)
    duty_cycle_offset = np.cos(np.pi * is_light.mean())
    wave = np.cos(2 * np.pi * coordinates / stripes.period_m + stripes.phase_rad) - duty_cycle_offset
    light_weights = (0.5 + wave * stripes.period_m / _EDGE_SOFTNESS_M).clip(0, 1)
    return np.asarray(dark_color + light_weights[:, None] * (light_color - dark_color), np.float32)
