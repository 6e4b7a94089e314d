"""Chooses an appearance's fields from what the headset's cameras showed."""

import numpy as np

from egocast.array_types import FloatArray
from egocast_engines.avatar.appearance.catalog import MAX_HEIGHT_M, MIN_HEIGHT_M, FieldValue
from egocast_engines.avatar.appearance.description import format_color
from egocast_engines.avatar.inference.hair_classifier import HairClass
from egocast_engines.avatar.texturing.outfit import Outfit
from egocast_engines.body_model import load_body_model
from egocast_engines.color import LUMINANCE_WEIGHTS, compute_color_similarity
from egocast_engines.segmentation import SegmentationClass

_COLOR_FIELDS = {
    SegmentationClass.SKIN: "skin_color",
    SegmentationClass.TOP: "top.color",
    SegmentationClass.BOTTOM: "bottom.color",
    SegmentationClass.SHOES: "shoes.color",
    SegmentationClass.HAIR: "hair.color",
}
_MIN_LONG_SLEEVE_X = 0.49
_MIN_SHORTS_HEM_Y = 0.36
_MAX_LONG_SKIRT_HEM_Y = 0.36
_MIN_BOOT_Y = 0.16
_MAX_DRESS_SHOE_LUMINANCE = 0.25
_MIN_LEGGINGS_LENGTH_M = 0.15
_MIN_SHORT_SLEEVE_X = 0.21
_DENIM_COLORS = np.array([(0.13, 0.17, 0.26), (0.22, 0.32, 0.48), (0.45, 0.56, 0.7)])
_MIN_DENIM_SIMILARITY = 0.25
_MAX_SEPARATES_SIMILARITY = 0.6
"""Trousers that are more similar to the top than this belong to a suit or a uniform."""
_MAX_FEMININE_HEIGHT_M = 1.66
_MIN_MASCULINE_HEIGHT_M = 1.78


def describe_height(betas: FloatArray) -> dict[str, FieldValue]:
    """Return the `height_m` field for the shape coefficients `betas` (10,)."""
    height_m = load_body_model().compute_skeleton(betas).height_m
    return {"height_m": round(min(max(height_m, MIN_HEIGHT_M), MAX_HEIGHT_M), 3)}


def _select_sleeves(outfit: Outfit) -> str:
    if outfit.sleeve_x > _MIN_LONG_SLEEVE_X:
        return "long"
    is_sleeveless = outfit.sleeve_x < _MIN_SHORT_SLEEVE_X and SegmentationClass.TOP not in outfit.replaced_parts
    return "none" if is_sleeveless else "short"


def _select_trousers_style(outfit: Outfit) -> str:
    color = outfit.colors[SegmentationClass.BOTTOM]
    is_denim = compute_color_similarity(_DENIM_COLORS, color).max() > _MIN_DENIM_SIMILARITY
    is_separate = compute_color_similarity(outfit.colors[SegmentationClass.TOP], color) < _MAX_SEPARATES_SIMILARITY
    return "jeans" if is_denim and is_separate else "slacks"


def describe_outfit(outfit: Outfit) -> dict[str, FieldValue]:
    """Return the colors of `outfit`, and the garments of the catalog whose boundaries are nearest to its own."""
    fields: dict[str, FieldValue] = {name: format_color(outfit.colors[part]) for part, name in _COLOR_FIELDS.items()}
    fields["top.sleeves"] = _select_sleeves(outfit)
    if outfit.skirt_y is None and outfit.hem_y > _MIN_SHORTS_HEM_Y:
        fields["bottom.type"] = "shorts"
    elif outfit.skirt_y is None:
        fields["bottom.style"] = _select_trousers_style(outfit)
    else:
        cut = "long" if outfit.skirt_y < _MAX_LONG_SKIRT_HEM_Y else "straight"
        fields["bottom.style"] = f"{cut}_{'dress' if outfit.skirt_part == SegmentationClass.TOP else 'skirt'}"
        fields["bottom.leggings"] = outfit.hem_y < outfit.skirt_y - _MIN_LEGGINGS_LENGTH_M
    if outfit.boot_y > _MIN_BOOT_Y:
        fields["shoes.style"] = "boots"
    elif outfit.colors[SegmentationClass.SHOES] @ LUMINANCE_WEIGHTS < _MAX_DRESS_SHOE_LUMINANCE:
        fields["shoes.style"] = "dress_shoes"
    return fields


def describe_hair(hair: HairClass) -> dict[str, FieldValue]:
    """Return the hair's length or style. The cameras cannot see the crown or the fringe, so most cuts are left open."""
    return {"hair.style": "ponytail"} if hair == HairClass.TIED else {"hair.length": hair.name.lower()}


def describe_figure(betas: FloatArray, outfit: Outfit, hair: HairClass) -> dict[str, FieldValue]:
    """Return the `figure` field if several cues agree. A wrong figure is worse than the neutral one."""
    height_m = load_body_model().compute_skeleton(betas).height_m
    cue_count = sum([outfit.skirt_y is not None, hair > HairClass.SHORT, height_m < _MAX_FEMININE_HEIGHT_M])
    if cue_count >= 2:
        return {"figure": "feminine"}
    return {"figure": "masculine"} if cue_count == 0 and height_m > _MIN_MASCULINE_HEIGHT_M else {}
