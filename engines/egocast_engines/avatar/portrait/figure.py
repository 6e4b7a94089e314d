"""Chooses the `figure`, the template for what a photo cannot measure, from visible proportions and styling."""

from collections.abc import Mapping

import numpy as np

from egocast.array_types import FloatArray
from egocast_engines.avatar.appearance.catalog import FieldValue
from egocast_engines.photo.face import SURFACE_LANDMARKS, load_reference_landmarks

_STYLING_SCORES: dict[tuple[str, FieldValue], float] = {
    ("hair.length", "none"): -1.5,
    ("hair.length", "short"): -1,
    ("hair.length", "medium"): 2,
    ("hair.length", "long"): 2.5,
    ("hair.style", "beanie"): -1,
    ("hair.style", "headscarf"): 3,
    ("hair.style", "pixie"): 1,
    ("top.neckline", "scoop"): 1,
    ("bottom.type", "skirt"): 2,
    ("bottom.type", "dress"): 2,
}
"""Evidence for `feminine`, roughly as the logarithm of a likelihood ratio."""
_LIP_REDNESS_RANGE = (0.25, 0.45)
_LIPSTICK_SCORE = 2.5
_MIN_HIGH_HEM_Y = 0.7
_HIGH_HEM_SCORE = 1
_BROWS = [52, 65, 282, 295]
_EYE_CORNERS = [33, 133, 263, 362]
_JAW_ANGLES = [397, 172]
_NOSE_BASE = 2
_CHIN = 152
_TYPICAL_SIZES_M = np.array([0.015, 0.064, 0.11])
"""The brows' height, the lower face's length and the jaw's width."""
_PROPORTION_SCALES_M = np.array([0.005, -0.008, -0.016])
"""The difference in each size that scores 1."""
_MAX_PROPORTION_SCORE = 2
"""Proportions also vary with ancestry and expression, so they alone never make a short-haired figure feminine."""
_MIN_FEMININE_SCORE = 1
_MAX_MASCULINE_SCORE = -2


def _score_proportions(offsets: FloatArray) -> float:
    """Score how far the face with `offsets` (468, 3) differs from a typical one by high brows and a small jaw."""
    x, y, _ = (load_reference_landmarks()[SURFACE_LANDMARKS] + offsets).T
    sizes_m = [y[_BROWS].mean() - y[_EYE_CORNERS].mean(), y[_NOSE_BASE] - y[_CHIN], np.ptp(x[_JAW_ANGLES])]
    differences_m = sizes_m - _TYPICAL_SIZES_M
    return float(np.clip((differences_m / _PROPORTION_SCALES_M).sum(), -_MAX_PROPORTION_SCORE, _MAX_PROPORTION_SCORE))


def select_figure(
    fields: Mapping[str, FieldValue], hem_y: float | None, resting_offsets: FloatArray, lip_redness: float
) -> str:
    """Return the `figure`. It is `neutral` unless the evidence agrees, because a wrong one is worse than none.

    Args:
        fields: The other fields that the photo gives.
        hem_y: The height of the hem of the shorts or the skirt, if it was measured.
        resting_offsets: The result of `remove_expression`.
        lip_redness: The result of `measure_lip_redness`.
    """
    if fields["facial_hair"] != "none":
        return "masculine"
    score = sum(_STYLING_SCORES.get(item, 0) for item in fields.items()) + _score_proportions(resting_offsets)
    score += float(np.interp(lip_redness, _LIP_REDNESS_RANGE, (0, _LIPSTICK_SCORE)))
    if fields.get("bottom.type") == "shorts" and hem_y is not None and hem_y > _MIN_HIGH_HEM_Y:
        score += _HIGH_HEM_SCORE
    if score > _MIN_FEMININE_SCORE:
        return "feminine"
    return "masculine" if score < _MAX_MASCULINE_SCORE else "neutral"
