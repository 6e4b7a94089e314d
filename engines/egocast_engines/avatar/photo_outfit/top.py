"""Chooses the top. Coordinates are those of `unwrapped_view`."""

import numpy as np

from egocast.array_types import FloatArray
from egocast_engines.avatar.appearance.catalog import FieldValue
from egocast_engines.avatar.appearance.description import format_color
from egocast_engines.avatar.appearance.layers import AppearanceLayer
from egocast_engines.avatar.photo_outfit.materials import MIN_SIMILARITY, format_garment_color
from egocast_engines.avatar.photo_outfit.prints import extract_graphic, extract_pattern
from egocast_engines.avatar.photo_outfit.unwrapped_view import VIEW_PX, UnwrappedView, X, select_arms, select_heights
from egocast_engines.color import compare_materials, compute_color_similarity
from egocast_engines.segmentation import SegmentationClass

_FOREARM_X = (0.46, 0.58)
_MAX_INNER_SIMILARITY = 0.45
_MAX_INNER_SKIN_SIMILARITY = 0.4
_OPENING_HEIGHTS_Y = ((1.32, 1.38), (1.26, 1.32), (1.2, 1.26))
_MIN_OPENING_FRACTION = 0.2


def find_top_color(view: UnwrappedView, skin_color: FloatArray) -> FloatArray | None:
    """Return the top's color (3,). The middle of the chest is left out, since it may show a print or another layer."""
    region = (select_heights(1.08, 1.42) & (X > 0.09)) | select_arms(0.2, 0.26)
    color = view.find_dominant_color(region)
    if color is None or _select_sleeves(view, color, skin_color) != "long":
        return color
    return view.find_dominant_color(region | select_arms(0.2, 0.56))


def _find_inner_color(view: UnwrappedView, color: FloatArray, skin_color: FloatArray) -> FloatArray | None:
    """Return the color (3,) of a garment that shows from the neck down between the sides of one in `color`."""
    middle = select_heights(1.2, 1.38, 0.08) & view.is_visible
    middle[middle] = compare_materials(view.colors[middle], color) < _MAX_INNER_SIMILARITY
    inner_color = view.find_dominant_color(middle)
    if inner_color is None or compute_color_similarity(inner_color, skin_color) > _MAX_INNER_SKIN_SIMILARITY:
        return None
    for min_y, max_y in _OPENING_HEIGHTS_Y:
        colors = view.get_colors(select_heights(min_y, max_y, 0.08))
        is_inner = compare_materials(colors, inner_color) > np.maximum(compare_materials(colors, color), 0.4)
        if is_inner.sum() <= _MIN_OPENING_FRACTION * len(colors):
            return None
    return inner_color


def _select_sleeves(view: UnwrappedView, color: FloatArray, skin_color: FloatArray) -> str:
    """Judge the arm whose forearm is more visible. A hidden arm may have been fitted over the torso."""
    forearms = select_arms(*_FOREARM_X)
    is_left = np.arange(VIEW_PX) >= VIEW_PX // 2
    side = max(is_left, ~is_left, key=lambda columns: int((forearms & view.is_visible & columns).sum()))
    if not view.is_bare(forearms & side, skin_color, color):
        return "long"
    return "none" if view.is_bare(select_arms(0.18, 0.25) & side, skin_color, color) else "short"


def _is_sleeve_color(view: UnwrappedView, color: FloatArray) -> bool:
    """Return whether much of the upper arms has `color` (3,)."""
    colors = view.get_colors(select_arms(0.22, 0.32))
    return bool(np.sum(compare_materials(colors, color) > MIN_SIMILARITY) > 0.3 * len(colors))


def _select_neckline(view: UnwrappedView, color: FloatArray, skin_color: FloatArray) -> str:
    if not view.is_bare(select_heights(1.395, 1.42, 0.03), skin_color, color):
        return "crew"
    return "scoop" if view.is_bare(select_heights(1.395, 1.42, 0.065) & (X > 0.035), skin_color, color) else "v_neck"


def describe_top(view: UnwrappedView, color: FloatArray, skin_color: FloatArray) -> AppearanceLayer:
    """Return the fields and the print of the top whose dominant color is `color` (3,)."""
    sleeves = _select_sleeves(view, color, skin_color)
    fields: dict[str, FieldValue] = {"top.sleeves": sleeves, "top.style": "sweater" if sleeves == "long" else "t_shirt"}
    fields["top.neckline"] = _select_neckline(view, color, skin_color)
    top_print = extract_pattern(view, select_heights(1.04, 1.41), color)
    inner_color = _find_inner_color(view, color, skin_color) if top_print is None else None
    if inner_color is None:
        top_print = extract_graphic(view, color, skin_color) if top_print is None else top_print
    elif sleeves == "long" and not _is_sleeve_color(view, inner_color):  # Otherwise it is the shadow of a fold.
        colors = {"top.color": format_color(color), "top.inner_color": format_color(inner_color)}
        return AppearanceLayer({**fields, **colors, "top.style": "jacket"})
    elif sleeves != "long" and _is_sleeve_color(view, inner_color) and not _is_sleeve_color(view, color):
        color = inner_color  # The catalog has no vest.
    fields["top.color"] = format_garment_color(color, skin_color, SegmentationClass.TOP)
    return AppearanceLayer(fields, top_print=top_print)
