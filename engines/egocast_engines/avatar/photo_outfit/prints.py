"""Extracts an all-over pattern, or a graphic on the chest, as an `AppearanceLayer`'s print."""

import cv2
import numpy as np

from egocast.array_types import BoolArray, FloatArray, ImageArray
from egocast_engines.avatar.photo_outfit.unwrapped_view import PX_PER_M, VIEW_PX, UnwrappedView, select_heights
from egocast_engines.color import compute_skin_likeness, convert_to_uint8

_SHADING_GAINS = (0.5, 1.35)
_CONTRAST_RANGE = (0.1, 0.22)
"""The distances from every shade of the cloth at which a color starts to be, and fully is, part of a print."""
_PATTERN_WINDOW_M = 0.07
_MIN_MOTIF_COUNT = 5
_PATTERN_DENSITIES = (0.1, 0.85)
_MIN_PATTERNED_FRACTION = 0.75
_MIN_MOTIF_AREA_M2 = 0.0001
_MIN_SWATCH_M = 0.08
_OCCLUDER_MARGIN_M = 0.015
_GRAPHIC_GAP_M = 0.02
_MIN_GRAPHIC_AREA_M2 = 0.0012
_MIN_GRAPHIC_MARGIN_M = 0.008
_MIN_SOLID_SIDE_M = 0.045
_MAX_SOLID_STD = 0.06


def _create_kernel(size_m: float) -> ImageArray:
    return np.ones((2 * round(size_m * PX_PER_M / 2) + 1,) * 2, np.uint8)


def _erode_mask(mask: BoolArray, margin_m: float) -> BoolArray:
    return np.asarray(cv2.erode(mask.astype(np.uint8), _create_kernel(2 * margin_m)) > 0)


def _find_components(mask: BoolArray, min_area_m2: float) -> list[BoolArray]:
    _, labels, statistics, _ = cv2.connectedComponentsWithStats(mask.astype(np.uint8))
    is_large = statistics[1:, cv2.CC_STAT_AREA] > min_area_m2 * PX_PER_M**2
    return [labels == label for label in 1 + np.flatnonzero(is_large)]


def _measure_print_strength(view: UnwrappedView, region: BoolArray, color: FloatArray) -> FloatArray:
    """Return values (H, W) from 0, where shading of `color` explains `view`, to 1. They are 0 outside `region`."""
    colors = view.colors[region]
    gains = (colors @ color / (color @ color + 1e-6)).clip(*_SHADING_GAINS)
    strengths = np.zeros(region.shape, np.float32)
    strengths[region] = np.interp(np.linalg.norm(colors - gains[:, None] * color, axis=1), _CONTRAST_RANGE, (0, 1))
    return strengths


def extract_pattern(view: UnwrappedView, region: BoolArray, color: FloatArray) -> ImageArray | None:
    """Return a print that repeats a swatch all round, if `color` alternates with others throughout `region` (H, W)."""
    region = _erode_mask(region & view.is_visible, _OCCLUDER_MARGIN_M)
    radii_px = cv2.distanceTransform(region.astype(np.uint8), cv2.DIST_C, 3)
    radius_px = int(radii_px.max()) - 1
    if 2 * radius_px < _MIN_SWATCH_M * PX_PER_M:
        return None
    window = _create_kernel(_PATTERN_WINDOW_M).shape
    strengths = _measure_print_strength(view, region, color)
    # An open jacket also alternates with a second color, but only once. Either color may be the connected one.
    motif_counts = [
        len(_find_components(region & mask, _MIN_MOTIF_AREA_M2)) for mask in (strengths > 0.5, strengths < 0.5)
    ]
    if max(motif_counts) < _MIN_MOTIF_COUNT:
        return None
    strength_sums = cv2.blur(strengths, window)[region]
    densities = strength_sums / cv2.blur(region.astype(np.float32), window)[region]
    if np.mean((densities > _PATTERN_DENSITIES[0]) & (densities < _PATTERN_DENSITIES[1])) < _MIN_PATTERNED_FRACTION:
        return None
    top, left = np.array(divmod(radii_px.argmax(), VIEW_PX)) - radius_px
    size = 2 * radius_px + 1
    swatch = convert_to_uint8(np.dstack([view.colors[top : top + size, left : left + size], np.ones((size, size))]))
    image = np.pad(swatch, [(top, VIEW_PX - top - size), (left, VIEW_PX - left - size), (0, 0)], "wrap")
    return np.array([image, image])


def _is_object(view: UnwrappedView, component: BoolArray, skin_color: FloatArray) -> bool:
    """Return whether `component` (H, W) is skin or a block of one color, such as a hand, a phone or a bag."""
    if np.mean(compute_skin_likeness(view.colors[component], skin_color) > 0.3) > 0.5:
        return True
    interior = view.colors[_erode_mask(component, 0.01)]
    is_block = _erode_mask(component, _MIN_SOLID_SIDE_M / 2).any()
    return bool(is_block and interior.std(0).max() < _MAX_SOLID_STD)


def extract_graphic(view: UnwrappedView, color: FloatArray, skin_color: FloatArray) -> ImageArray | None:
    """Return a print for the front alone, with the designs that plain cloth of `color` surrounds.

    Hair, a strap and whatever is held reach the edge of the chest or an arm, so they are left out.
    """
    region = select_heights(1.05, 1.41) & view.is_visible
    strengths = _measure_print_strength(view, region, color)
    is_design = cv2.morphologyEx((strengths > 0.5).astype(np.uint8), cv2.MORPH_CLOSE, _create_kernel(_GRAPHIC_GAP_M))
    is_interior = _erode_mask(region, _MIN_GRAPHIC_MARGIN_M)
    is_kept = np.zeros_like(is_design)
    for component in _find_components(is_design > 0, _MIN_GRAPHIC_AREA_M2):
        if is_interior[component].all() and not _is_object(view, component, skin_color):
            is_kept[component] = 1
    if not is_kept.any():
        return None
    opacities = np.maximum(is_kept, strengths * cv2.dilate(is_kept, _create_kernel(_GRAPHIC_GAP_M)))
    is_used = cv2.dilate(opacities, _create_kernel(_GRAPHIC_GAP_M)) > 0
    front = convert_to_uint8(np.dstack([view.colors * is_used[..., None], opacities]))
    return np.array([front, np.zeros_like(front)])
