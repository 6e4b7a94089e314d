"""Chooses the shoes. Coordinates are those of `unwrapped_view`."""

import numpy as np

from egocast.array_types import FloatArray
from egocast_engines.avatar.appearance.catalog import FieldValue
from egocast_engines.avatar.appearance.description import format_color
from egocast_engines.avatar.photo_outfit.materials import MIN_SIMILARITY, find_dominant_color
from egocast_engines.avatar.photo_outfit.unwrapped_view import UnwrappedView, select_heights
from egocast_engines.color import LUMINANCE_WEIGHTS, compare_materials, compute_skin_likeness

_MAX_DRESS_SHOE_LUMINANCE = 0.25
_MAX_BOOT_LUMINANCE = 0.45
_MAX_SKIN_LIKENESS = 0.2
_MIN_OPEN_SHOE_SKIN_FRACTION = 0.3
_OPEN_SHOE_COLOR = "#33282a"


def describe_shoes(view: UnwrappedView, skin_color: FloatArray) -> dict[str, FieldValue]:
    """Return `shoes.style` and `shoes.color`, unless the feet are hidden."""
    colors = view.get_colors(select_heights(0, 0.08))
    color = find_dominant_color(colors)
    if color is None:
        return {}
    hip_color = view.find_dominant_color(select_heights(0.76, 0.88))
    if view.is_bare(select_heights(0.1, 0.17), skin_color, color if hip_color is None else hip_color):
        is_skin = compute_skin_likeness(colors, skin_color) > _MAX_SKIN_LIKENESS
        # The rest of a foot in a sandal is shadow and floor, and a shoe in that color would look like a bare foot.
        if is_skin.mean() > _MIN_OPEN_SHOE_SKIN_FRACTION:
            return {"shoes.style": "flats", "shoes.color": _OPEN_SHOE_COLOR}

    def has_shoe_color(min_y: float, max_y: float) -> bool:
        leg_colors = view.get_colors(select_heights(min_y, max_y))
        return bool(np.sum(compare_materials(leg_colors, color) > MIN_SIMILARITY) > 0.6 * len(leg_colors))

    luminance = color @ LUMINANCE_WEIGHTS
    if luminance < _MAX_BOOT_LUMINANCE and has_shoe_color(0.1, 0.14) and not has_shoe_color(0.26, 0.4):
        return {"shoes.style": "boots", "shoes.color": format_color(color)}
    style = "dress_shoes" if luminance < _MAX_DRESS_SHOE_LUMINANCE else "trainers"
    return {"shoes.style": style, "shoes.color": format_color(color)}
