"""The segmentation classes of image pixels and avatar texels, and the range of skin colors."""

from enum import IntEnum

import numpy as np

from egocast.array_types import FloatArray

_SKIN_TONES = np.array(
    [[0.22, 0.13, 0.09], [0.42, 0.24, 0.15], [0.68, 0.46, 0.32], [0.85, 0.63, 0.5], [0.96, 0.8, 0.7]]
)


class SegmentationClass(IntEnum):
    """The channel indices of the keypoint detector's `parts` output."""

    BACKGROUND = 0
    SKIN = 1
    TOP = 2
    BOTTOM = 3
    SHOES = 4
    HAIR = 5


def interpolate_skin_color(lightness: float | FloatArray) -> FloatArray:
    """Return RGB colors (..., 3), from 0 to 1, for `lightness` (...) from 0 (darkest skin) to 1 (lightest)."""
    knots = np.linspace(0, 1, len(_SKIN_TONES))
    return np.stack([np.interp(lightness, knots, channel) for channel in _SKIN_TONES.T], -1)
