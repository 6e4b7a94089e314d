"""Detects facial hair. Coordinates are those of `frontal_view`."""

from typing import NamedTuple

import numpy as np

from egocast.array_types import BoolArray, FloatArray
from egocast_engines.avatar.portrait.frontal_view import FrontalView, X, Y, blur_image, select_ellipse
from egocast_engines.avatar.portrait.skin_tone import measure_lit_color
from egocast_engines.color import compute_log_ratios

_MIN_HAIR_FRACTION = 0.45
_MAX_DARK_LOG_RATIO = -0.45
_MIN_GRAY_LOG_RATIO = -0.3
"""Darker gray is skin in shadow, which reflects the sky."""
_MAX_GRAY_REDNESS_RATIO = 0.5
_MIN_REDNESS = 0.1
_RIM_SIGMA_M = 0.008


class FacialHair(NamedTuple):
    """The `facial_hair` field, the hair's color (3,) and whether the upper lip has any."""

    style: str
    color: FloatArray
    has_moustache: bool


def _select_hair(view: FrontalView, skin_color: FloatArray) -> tuple[BoolArray, BoolArray]:
    """Return masks (H, W) of what is much darker than the cheek on its side, and of what is much grayer."""
    cheeks = select_ellipse(0.038, -0.042, 0.01, 0.01)
    left_cheek, right_cheek = (np.median(view.colors[cheeks & side], 0) for side in (X > 0, X < 0))
    cheek_colors = np.minimum(np.where(X[..., None] > 0, left_cheek, right_cheek), skin_color)
    brightness = compute_log_ratios(view.colors, cheek_colors).mean(2)
    skin_redness = compute_log_ratios(skin_color[0], skin_color[2])
    redness = compute_log_ratios(view.colors[..., 0], view.colors[..., 2])
    is_gray = (redness < _MAX_GRAY_REDNESS_RATIO * skin_redness) & (skin_redness > _MIN_REDNESS)
    return brightness < _MAX_DARK_LOG_RATIO, is_gray & (brightness > _MIN_GRAY_LOG_RATIO)


def detect_facial_hair(view: FrontalView, skin_color: FloatArray) -> FacialHair:
    """Classify the hair on the upper lip, the chin and the jaw. It must be on each visible side, unlike most shadows.

    A dark jaw is usually a shadow, so it counts only beside a moustache. A gray one counts alone.
    """
    is_dark, is_gray = _select_hair(view, skin_color)
    is_hair = is_dark | is_gray
    is_facing = (view.side_weights > 0.5) & (view.coverage > 0)
    sides = view.get_visible_sides()

    def is_covered(region: BoolArray, mask: BoolArray) -> bool:
        return all(mask[region & side].sum() > _MIN_HAIR_FRACTION * (region & side).sum() for side in sides)

    rim = (view.coverage > 0) & (blur_image(view.coverage, _RIM_SIGMA_M) < 0.85)
    upper_lip = select_ellipse(0.012, -0.055, 0.011, 0.0035)
    chin = rim & (Y < -0.09) & (np.abs(X) < 0.022)
    jaw = rim & (Y < -0.06) & (np.abs(X) > 0.03)
    has_moustache = is_covered(upper_lip, is_hair)
    if not has_moustache:
        is_hair = is_gray
    if is_covered(chin, is_hair) and is_covered(jaw, is_hair):
        style, region = "beard", upper_lip | chin | jaw
    elif not has_moustache:
        return FacialHair("none", skin_color, has_moustache)
    else:
        style, region = ("goatee", upper_lip | chin) if is_covered(chin, is_hair) else ("moustache", upper_lip)
    colors = view.colors[region & is_hair & (is_facing | upper_lip)]
    # A pixel mixes hair with skin, so the samples that differ most from the skin are nearest to the hair.
    distances = np.linalg.norm(compute_log_ratios(colors, skin_color), axis=1)
    return FacialHair(style, measure_lit_color(colors[distances >= np.quantile(distances, 0.7)]), has_moustache)
