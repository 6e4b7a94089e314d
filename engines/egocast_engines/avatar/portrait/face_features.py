"""Measures glasses, the lips' redness and the eyes' color. Coordinates are in the face frame."""

import numpy as np

from egocast.array_types import BoolArray, FloatArray
from egocast_engines.avatar.appearance.description import parse_color
from egocast_engines.avatar.portrait.frontal_view import (
    LIP_CONTOUR,
    LOWER_LIDS,
    MOUTH_CONTOUR,
    PX_PER_M,
    UPPER_LIDS,
    FrontalView,
    X,
    Y,
    blur_image,
    draw_contours,
    select_ellipse,
)
from egocast_engines.color import LUMINANCE_WEIGHTS, compute_color_similarity, compute_log_ratios
from egocast_engines.photo.face import Face
from egocast_engines.photo.roi import RegionOfInterest

_MIN_BRIDGE_CONTRAST = 0.035
_MIN_RIM_CONTRAST = 0.025
_MAX_LENS_TRANSMITTANCE = 0.45
_MIN_RIDGE_HALF_WIDTH_M = 0.002

_IRIS_CENTERS = [468, 473]
_IRIS_RADIUS_M = 0.0045
_IRIS_PX = 16
_MIN_EYE_OPENING_M = 0.006
_MIN_IRIS_PX_PER_M = 500
_EYE_COLORS = ("#2e1d14", "#5a3a22", "#6e5c34", "#5c6e48", "#66727a", "#52749a")
"""Dark brown, brown, hazel, green, gray and blue."""
_MIN_LIGHT_IRIS_LUMINANCE = 0.24


def detect_sunglasses(view: FrontalView) -> bool:
    """Return whether the skin below both eyes is much darker than the cheeks below it."""
    lenses = select_ellipse(0.034, -0.014, 0.012, 0.004)
    cheeks = select_ellipse(0.036, -0.052, 0.01, 0.006)
    luminance = view.colors @ LUMINANCE_WEIGHTS
    return all(
        np.median(luminance[lenses & side]) < _MAX_LENS_TRANSMITTANCE * np.median(luminance[cheeks & side])
        for side in (X < 0, X > 0)
    )


def detect_glasses(view: FrontalView) -> bool:
    """Return whether a thin dark line crosses the bridge of the nose, and others cross the cheeks below the eyes."""
    log_luminance = np.log(blur_image(view.colors @ LUMINANCE_WEIGHTS, 0.0005) + 0.05)
    shift_px = round(max(_MIN_RIDGE_HALF_WIDTH_M, 1.2 / view.px_per_m) * PX_PER_M)
    above, below = (np.roll(log_luminance, shift, 0) - log_luminance for shift in (shift_px, -shift_px))
    ridges = np.minimum(above, below).clip(0)

    def measure_line_contrast(region: BoolArray) -> float:
        return float(np.median((ridges * region).max(0)[region.any(0)]))

    bridge_contrast = measure_line_contrast((np.abs(X) < 0.006) & (np.abs(Y - 0.001) < 0.01))
    rims = (np.abs(np.abs(X) - 0.036) < 0.012) & (np.abs(Y + 0.0235) < 0.0125)
    rim_contrast = min(measure_line_contrast(rims & side) for side in view.get_visible_sides())
    return bridge_contrast > _MIN_BRIDGE_CONTRAST and rim_contrast > _MIN_RIM_CONTRAST


def measure_lip_redness(view: FrontalView, skin_color: FloatArray) -> float:
    """Return the logarithm of how much redder the lips are than `skin_color` (3,). It is over 0.3 with lipstick."""
    lips = draw_contours((LIP_CONTOUR,)) > draw_contours((MOUTH_CONTOUR,), 0.001)
    red, green, _ = compute_log_ratios(np.median(view.colors[lips & (view.side_weights > 0.5)], 0), skin_color)
    return float(red - green)


def measure_eye_color(face: Face) -> str | None:
    """Return the natural eye color that is nearest to the irises', or None if they are too small or nearly closed."""
    upper_lids, lower_lids = face.compute_aligned_landmarks()[[UPPER_LIDS, LOWER_LIDS], 1]
    if face.px_per_m < _MIN_IRIS_PX_PER_M or (upper_lids - lower_lids).mean() < _MIN_EYE_OPENING_M:
        return None
    up = face.up_direction * _IRIS_RADIUS_M * face.px_per_m
    irises = [
        face.pyramid.sample_region(RegionOfInterest(face.landmarks[index, :2], up), _IRIS_PX) for index in _IRIS_CENTERS
    ]
    rows, columns = np.indices((_IRIS_PX, _IRIS_PX)) / (_IRIS_PX - 1) * 2 - 1
    # The ring excludes the pupil, and the upper part, which the eyelid shades.
    is_ring = (np.abs(np.hypot(rows, columns) - 0.7) < 0.25) & (rows > -0.1)
    color = np.median(np.array(irises)[:, is_ring], (0, 1))
    # A dark iris has the hue of whatever it reflects.
    candidates = _EYE_COLORS if color @ LUMINANCE_WEIGHTS > _MIN_LIGHT_IRIS_LUMINANCE else _EYE_COLORS[:2]
    return max(candidates, key=lambda candidate: float(compute_color_similarity(parse_color(candidate), color)))
