"""Chooses the hair's length, style and color. Coordinates are those of `head_view`."""

import cv2
import numpy as np

from egocast.array_types import BoolArray, FloatArray
from egocast.rotations import normalize_vectors
from egocast_engines.avatar.appearance.catalog import HAIR_STYLES, FieldValue
from egocast_engines.avatar.appearance.description import format_color
from egocast_engines.avatar.appearance.layers import AppearanceLayer
from egocast_engines.avatar.character.hair_fit import measure_outline_m
from egocast_engines.avatar.portrait.head_view import PIXEL_AREA_M2, HeadView, X, Y
from egocast_engines.avatar.portrait.skin_tone import measure_lit_color
from egocast_engines.color import compare_materials, compute_log_ratios, compute_skin_likeness

_MIN_HAIR_PROBABILITY = 0.5
_MIN_MATCHED_HAIR_PROBABILITY = 0.35
_MAX_HAT_HAIR_PROBABILITY = 0.4
_MIN_HAT_TOP_Y = 0.12
"""Just above the skull, which a buzz cut follows."""
_MIN_COLOR_SIMILARITY = 0.1
_MIN_SAMPLE_COUNT = 50
_MAX_NECK_SKIN_FRACTION = 0.15
_MIN_SCARF_FRACTION = 0.6
_MIN_VIVID_CHROMA = 0.6
_MIN_HUE_COSINE = 0.9
_HANGING_HEIGHTS_Y = {"ear_lobes": (-0.08, -0.045), "neck": (-0.13, -0.1), "shoulders": (-0.175, -0.14)}
_MIN_HANGING_WIDTH_M = 0.025
_MIN_WAVY_VOLUME_M = 0.09
_MIN_CURLY_VOLUME_M = 0.14
_MIN_RECEDING_WIDTH_M = 0.02
_MIN_SKIN_REDNESS_RATIO = 0.55
_MIN_EAR_COVER_WIDTH_M = 0.04
_EAR_SECTORS = slice(4, None)
_MIN_EAR_OUTLINE_M = 0.115
_OUTLINE_SCALE = 0.95
"""A mask includes stray strands, which a solid mesh should not fill."""
_MAX_CROP_TOP_WIDTH_M = 0.08
_MIN_AFRO_WIDTH_M = 0.17
_MIN_FRINGE_FRACTION = 0.6
_MAX_SHAVED_AREA_M2 = 0.006
_MIN_COLOR_AREA_M2 = 0.002
"""A smaller region is the rim of a bald head or of a hat."""


def _compute_fraction(mask: BoolArray, region: BoolArray) -> float:
    return float((mask & region).sum() / max(int(region.sum()), 1))


def _measure_width_m(mask: BoolArray, min_y: float, max_y: float) -> float:
    """Return the mean width of `mask` between two heights."""
    return float((mask & (min_y < Y) & (max_y > Y)).sum() * PIXEL_AREA_M2 / (max_y - min_y))


def _match_palette(colors: FloatArray, samples: FloatArray) -> BoolArray:
    """Return whether each of `colors` (..., 3) resembles a dark, medium or light third of `samples` (N, 3)."""
    palette = [np.median(part, 0) for part in np.array_split(samples[np.argsort(samples.sum(1))], 3)]
    return np.asarray(np.any([compare_materials(colors, color) > _MIN_COLOR_SIMILARITY for color in palette], 0))


def _select_scalp_hair(view: HeadView) -> BoolArray:
    """Return the hair that is connected to the scalp and has its colors. The segmenter also marks some clothes."""
    is_hair = view.hair > _MIN_HAIR_PROBABILITY
    is_on_head = is_hair & (Y > -0.06) & (np.abs(X) < 0.13)
    if is_on_head.sum() < _MIN_SAMPLE_COUNT:
        return np.zeros_like(is_hair)
    is_matched = view.hair > _MIN_MATCHED_HAIR_PROBABILITY
    is_matched[is_matched] = _match_palette(view.colors[is_matched], view.colors[is_on_head])
    is_hair = (is_hair & (Y > -0.1)) | is_matched
    _, labels = cv2.connectedComponents(is_hair.astype(np.uint8))
    return np.asarray(np.isin(labels, np.unique(labels[is_on_head & is_hair])) & is_hair)


def measure_scarf_color(view: HeadView, skin_color: FloatArray) -> FloatArray | None:
    """Return the color (3,) of a cloth that surrounds the face and hides the neck, or None if there is none."""
    is_skin = compute_skin_likeness(view.colors, skin_color) > 0.2
    distances_m = cv2.distanceTransform((~view.is_face).astype(np.uint8), cv2.DIST_L2, 3) * np.sqrt(PIXEL_AREA_M2)
    is_border = (distances_m > 0.006) & (distances_m < 0.03) & view.is_in_photo
    neck = (distances_m > 0.006) & (np.abs(Y + 0.135) < 0.035) & (np.abs(X) < 0.035) & view.is_in_photo
    if neck.sum() < _MIN_SAMPLE_COUNT:
        return None
    is_cloth = _match_palette(view.colors, view.colors[neck])
    neck_direction = normalize_vectors(np.median(view.colors[neck], 0))
    if np.ptp(neck_direction) > _MIN_VIVID_CHROMA:  # The sheen of a vivid cloth changes its color, but not its hue.
        is_cloth |= normalize_vectors(view.colors) @ neck_direction > _MIN_HUE_COSINE
    is_cloth &= ~is_skin
    sides = [is_border & (np.abs(Y + 0.03) < 0.05) & side for side in (X < 0, X > 0)]
    crown = (np.abs(Y - 0.09) < 0.015) & (np.abs(X) < 0.04) & view.is_in_photo
    if _compute_fraction(is_skin, neck) > _MAX_NECK_SKIN_FRACTION or _compute_fraction(is_skin, crown) > 0.5:
        return None
    # A turned head hides the scarf on one side, so the other side decides.
    if _compute_fraction(is_cloth, max(sides, key=np.count_nonzero)) < _MIN_SCARF_FRACTION:
        return None
    return measure_lit_color(view.colors[is_border & is_cloth])


def _select_hanging_style(view: HeadView, is_hair: BoolArray, has_fringe: bool) -> str | None:
    """Return the style of hair that hangs below the ears, or None if it does not."""
    beside_face = is_hair & ~view.is_face
    widths_m = {name: _measure_width_m(beside_face, *heights) for name, heights in _HANGING_HEIGHTS_Y.items()}
    if max(widths_m["ear_lobes"], widths_m["neck"]) < _MIN_HANGING_WIDTH_M:
        return None
    if widths_m["shoulders"] > _MIN_HANGING_WIDTH_M:
        volume_m = _measure_width_m(beside_face, -0.11, -0.03)
        return (
            "long_curly" if volume_m > _MIN_CURLY_VOLUME_M else "wavy" if volume_m > _MIN_WAVY_VOLUME_M else "straight"
        )
    if has_fringe:
        return "bob"
    return "shoulder" if widths_m["neck"] > _MIN_HANGING_WIDTH_M else "angled_bob"


def _select_bare_skin(view: HeadView, skin_color: FloatArray) -> BoolArray:
    """Return what resembles `skin_color` (3,) and is about as red, unlike blond stubble or a beige hat."""
    redness = compute_log_ratios(view.colors[..., 0], view.colors[..., 1])
    is_skin = np.asarray(redness >= _MIN_SKIN_REDNESS_RATIO * compute_log_ratios(skin_color[0], skin_color[1]) - 0.01)
    is_skin &= view.is_person
    is_skin[is_skin] = compute_skin_likeness(view.colors[is_skin], skin_color) > 0.3
    return is_skin


def _select_scalp(view: HeadView) -> BoolArray:
    return np.asarray((np.abs(Y - 0.09) < 0.012) & (np.abs(X) < 0.035) & view.is_person)


def _measure_stubble_color(view: HeadView, is_skin: BoolArray) -> FloatArray | None:
    """Return the color (3,) along the outline of a shaved head, or None if that is the skin's."""
    depths_m = cv2.distanceTransform(view.is_person.astype(np.uint8), cv2.DIST_L2, 3) * np.sqrt(PIXEL_AREA_M2)
    rim = (depths_m > 0.003) & (depths_m < 0.008) & (Y > 0.03) & (view.hair > _MIN_HAIR_PROBABILITY)
    if rim.sum() < _MIN_SAMPLE_COUNT or _compute_fraction(is_skin, rim) > 0.5:
        return None
    return measure_lit_color(view.colors[rim & ~is_skin])


def _select_short_style(view: HeadView, is_hair: BoolArray, is_skin: BoolArray) -> str:
    if _compute_fraction(is_skin & ~is_hair, _select_scalp(view)) > 0.5:
        temples = _measure_width_m(is_hair & ~is_skin, -0.01, 0.04)
        if temples > _MIN_RECEDING_WIDTH_M:
            return "receding"
        return "bald" if _measure_stubble_color(view, is_skin) is None else "buzz"
    if _measure_width_m(is_hair & ~view.is_face, -0.04, 0) > _MIN_EAR_COVER_WIDTH_M:
        return "pixie"
    if _measure_width_m(is_hair, 0.09, 0.115) < _MAX_CROP_TOP_WIDTH_M:
        return "buzz" if is_hair.sum() * PIXEL_AREA_M2 < _MAX_SHAVED_AREA_M2 else "crop"
    hairline = (np.abs(Y - 0.05) < 0.01) & (np.abs(X) < 0.04)
    return "side_part" if _compute_fraction(is_hair, hairline) > 0.3 else "slicked"


def _select_style(view: HeadView, is_hair: BoolArray, is_skin: BoolArray) -> str:
    is_round = _measure_width_m(is_hair & ~view.is_face, *_HANGING_HEIGHTS_Y["neck"]) < _MIN_HANGING_WIDTH_M
    if is_round and _measure_width_m(is_hair, 0.08, 0.13) > _MIN_AFRO_WIDTH_M:
        return "afro"
    has_fringe = _compute_fraction(is_hair, view.is_face & (Y > 0.025) & (np.abs(X) < 0.04)) > _MIN_FRINGE_FRACTION
    if style := _select_hanging_style(view, is_hair, has_fringe):
        return style
    return "fringe" if has_fringe else _select_short_style(view, is_hair, is_skin)


def _measure_outline_m(view: HeadView, is_hair: BoolArray) -> FloatArray:
    """Return an `AppearanceLayer`'s `hair_outline_m`: the mean of the sides on which the photo includes the outline."""
    is_dense = cv2.blur(is_hair.astype(np.float32), (11, 11)) > 0.5
    is_cut_off = cv2.dilate((~view.is_in_photo).astype(np.uint8), np.ones((9, 9), np.uint8)) > 0
    radii_m = []
    for side in (X < 0, X > 0):
        outline_m, cut_m = (
            measure_outline_m(X[mask & side], Y[mask & side]) for mask in (is_dense, is_dense & is_cut_off)
        )
        radii_m.append(np.where(cut_m >= outline_m, np.nan, outline_m))
    return np.asarray(_OUTLINE_SCALE * np.ma.masked_invalid(radii_m).mean(0).filled(np.nan), np.float32)


def describe_hair(view: HeadView, skin_color: FloatArray) -> AppearanceLayer:
    """Return `hair.style`, and the hair's color and outline if it is visible. `skin_color` (3,) is the photo's."""
    is_hair = _select_scalp_hair(view)
    is_skin = _select_bare_skin(view, skin_color)
    style = _select_style(view, is_hair, is_skin)
    fields: dict[str, FieldValue] = {"hair.style": style}
    crown = view.is_person & (Y > 0.07) & (np.abs(X) < 0.07)
    hat = crown & ~is_skin & (view.hair < _MAX_HAT_HAIR_PROBABILITY)
    if style in HAIR_STYLES["short"] and _compute_fraction(hat, crown) > 0.6 and Y[hat].max() > _MIN_HAT_TOP_Y:
        hat_color = format_color(measure_lit_color(view.colors[hat]))
        return AppearanceLayer({"hair.style": "beanie", "hair.color": hat_color})
    if style == "buzz" and (color := _measure_stubble_color(view, is_skin)) is not None:
        return AppearanceLayer({**fields, "hair.color": format_color(color)})
    is_inner_hair = cv2.erode((is_hair & (Y > -0.12)).astype(np.uint8), np.ones((5, 5), np.uint8)) > 0
    if is_inner_hair.sum() * PIXEL_AREA_M2 < _MIN_COLOR_AREA_M2:
        return AppearanceLayer(fields)
    fields["hair.color"] = format_color(measure_lit_color(view.colors[is_inner_hair]))
    outline_m = _measure_outline_m(view, is_hair)
    if style not in HAIR_STYLES["short"]:
        # Hair that is tucked behind the ears must not flatten a mesh that covers them.
        outline_m[_EAR_SECTORS] = np.where(outline_m > _MIN_EAR_OUTLINE_M, outline_m, np.nan)[_EAR_SECTORS]
    return AppearanceLayer(fields, hair_outline_m=outline_m)
