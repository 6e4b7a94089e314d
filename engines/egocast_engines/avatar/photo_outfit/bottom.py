"""Chooses trousers, shorts, a skirt, a dress or a long coat. Coordinates are those of `unwrapped_view`."""

import numpy as np

from egocast.array_types import BoolArray, FloatArray
from egocast.body.skeleton import ANKLES, HIPS, KNEES
from egocast.rotations import normalize_vectors
from egocast_engines.avatar.appearance.catalog import FieldValue
from egocast_engines.avatar.appearance.description import format_color
from egocast_engines.avatar.appearance.layers import AppearanceLayer
from egocast_engines.avatar.observation.photo_sampler import PhotoSampler
from egocast_engines.avatar.photo_outfit.materials import MIN_SIMILARITY, format_garment_color
from egocast_engines.avatar.photo_outfit.prints import extract_pattern
from egocast_engines.avatar.photo_outfit.unwrapped_view import UnwrappedView, X, Y, select_heights
from egocast_engines.avatar.texturing.outfit import find_best_threshold
from egocast_engines.body_model import SHAPE_COUNT, load_body_model
from egocast_engines.color import compute_color_similarity, compute_skin_likeness
from egocast_engines.segmentation import SegmentationClass

_MIN_DRESS_SIMILARITY = 0.6
_SHIN_HEIGHTS_Y = np.linspace(0.2, 0.45, 6)
_LEG_CROSSING_OFFSETS_M = np.linspace(-0.085, 0.085, 35)
_MAX_SLIM_WIDTH_M = 0.1
_MIN_DENIM_BLUE_RATIO = 1.2
_WAIST_RANGE_Y = (0.82, 1.1)
_HEM_RANGE_Y = (0.1, 0.78)
_MAX_ANKLE_HEM_Y = 0.33
_MAX_CALF_HEM_Y = 0.42
_MAX_KNEE_HEM_Y = 0.62
_HEM_OFFSETS_M = np.linspace(0.03, 0.1, 8)
_CROSSING_FRACTIONS = np.linspace(0, 1, 21)
_WIDE_SKIRT_MARGIN_M = 0.105
_MIN_LEG_DISTANCE_M = 0.2


def _interpolate_leg_axes(photo: PhotoSampler, heights_y: FloatArray) -> FloatArray:
    """Return the (2, N, 3) posed points on the left and right legs' bones, at `heights_y` (N,) on the mean body."""
    mean_joints = load_body_model().compute_skeleton(np.zeros(SHAPE_COUNT)).joints
    legs = []
    for ankle, knee, hip in zip(ANKLES, KNEES, HIPS, strict=True):
        chain = [ankle, knee, hip]
        coordinates = [np.interp(heights_y, mean_joints[chain, 1], axis) for axis in photo.posed_body.joints[chain].T]
        legs.append(np.transpose(coordinates))
    return np.array(legs)


def _find_waist_y(view: UnwrappedView, top_color: FloatArray, bottom_color: FloatArray) -> float | None:
    """Return the height at which the top ends, or None if the garments' colors do not differ."""
    if compute_color_similarity(top_color, bottom_color) > _MIN_DRESS_SIMILARITY:
        return None
    region = view.is_visible & (X < 0.2)
    colors = view.colors[region]
    votes = compute_color_similarity(colors, bottom_color) - compute_color_similarity(colors, top_color)
    return find_best_threshold(Y[region], votes, *_WAIST_RANGE_Y)


def _find_hem_y(view: UnwrappedView, color: FloatArray) -> float:
    """Return the height above which the legs have `color`, and below which they do not."""
    region = view.is_visible & (X < 0.2)
    votes = np.where(compute_skin_likeness(view.colors[region], color) > MIN_SIMILARITY, -1.0, 1.0)
    return find_best_threshold(Y[region], votes, *_HEM_RANGE_Y)


def _select_trouser_style(photo: PhotoSampler, color: FloatArray) -> str:
    """Return `slim` if the silhouette of the legs is narrow from the knee down, and otherwise choose by `color`."""
    axes = _interpolate_leg_axes(photo, _SHIN_HEIGHTS_Y)
    points = axes[:, :, None] + _LEG_CROSSING_OFFSETS_M[:, None] * (1, 0, 0)
    _, coverages = photo.sample_points(points.reshape(-1, 3))
    widths_m = coverages.reshape(2, -1).mean(1) * np.ptp(_LEG_CROSSING_OFFSETS_M)
    if photo.fit_result.is_full_length and widths_m.mean() < _MAX_SLIM_WIDTH_M:
        return "slim"
    return "jeans" if color[2] > _MIN_DENIM_BLUE_RATIO * color[0] else "slacks"


def _select_skirt_cut(photo: PhotoSampler, color: FloatArray, hem_y: float, are_legs_bare: bool) -> str | None:
    """Return `straight`, `flared` or `long` if cloth spans the gap between the legs, and not because they touch."""

    def measure_cloth(points: FloatArray) -> BoolArray:
        colors, coverages = photo.sample_points(points)
        return (coverages > 0.5) & (compute_skin_likeness(colors, color) > MIN_SIMILARITY / 4)

    left, right = _interpolate_leg_axes(photo, max(hem_y, 0.25) + _HEM_OFFSETS_M)
    gap_points = np.vstack([left + fraction * (right - left) for fraction in _CROSSING_FRACTIONS])
    crossings = measure_cloth(gap_points).reshape(len(_CROSSING_FRACTIONS), -1)
    _, gap_coverages = photo.sample_points(gap_points)
    margin = _WIDE_SKIRT_MARGIN_M * normalize_vectors((left - right) * (1, 1, 0))
    is_wide = measure_cloth(np.vstack([left + margin, right - margin])).mean() > 0.7
    # An open coat shows other clothes between the legs, but no background.
    is_open_coat = is_wide and gap_coverages.mean() > 0.97 and crossings.mean() > 0.5
    if crossings.mean(1).min() < 0.7 and not is_open_coat:
        return None
    are_legs_apart = np.linalg.norm((left - right)[:, :2], axis=1).mean() > _MIN_LEG_DISTANCE_M
    if hem_y < _MAX_ANKLE_HEM_Y:
        return "long" if is_wide or are_legs_apart else None
    if hem_y < _MAX_CALF_HEM_Y and (is_wide or are_legs_apart):
        return "long"
    if is_wide:
        return "flared"
    return "straight" if are_legs_apart or (are_legs_bare and hem_y < _MAX_KNEE_HEM_Y) else None


def describe_bottom(
    photo: PhotoSampler, view: UnwrappedView, top_color: FloatArray, skin_color: FloatArray
) -> AppearanceLayer:
    """Return the bottom's fields, print and boundaries, and the fields of a coat that covers it."""
    hip_color = view.find_dominant_color(select_heights(0.76, 0.88))
    thigh = select_heights(0.6, 0.76)
    color = view.find_dominant_color(thigh)
    if color is None or (hip_color is not None and view.is_bare(thigh, skin_color, hip_color)):
        color = hip_color
    if color is None:
        return AppearanceLayer()
    hem_y = _find_hem_y(view, color)
    waist_y = _find_waist_y(view, top_color, color)
    below_hem = select_heights(max(hem_y - 0.2, 0.12), hem_y - 0.02)
    leg_color = view.find_dominant_color(below_hem)
    are_legs_bare = view.is_bare(below_hem, skin_color, color)
    fields: dict[str, FieldValue] = {"bottom.color": format_garment_color(color, skin_color, SegmentationClass.BOTTOM)}
    can_be_skirt = photo.fit_result.is_full_length or leg_color is not None
    cut = _select_skirt_cut(photo, color, hem_y, are_legs_bare) if can_be_skirt else None
    pattern = extract_pattern(view, select_heights(hem_y + 0.03, 0.88), color)
    is_one_piece = compute_color_similarity(color, top_color) > _MIN_DRESS_SIMILARITY
    has_covered_legs = leg_color is not None and not are_legs_bare and cut != "long"
    # An open coat does not span the gap between the legs, but other clothes continue below its hem.
    if is_one_piece and has_covered_legs and leg_color is not None and (cut or hem_y > _MAX_CALF_HEM_Y):
        coat = {"top.style": "coat", "top.sleeves": "long"}
        return AppearanceLayer({**coat, "bottom.style": "slacks", "bottom.color": format_color(leg_color)})
    if cut is None:
        is_shorts = are_legs_bare and hem_y > _MAX_ANKLE_HEM_Y
        fields["bottom.style"] = "denim_shorts" if is_shorts else _select_trouser_style(photo, color)
        return AppearanceLayer(fields, bottom_print=pattern, waist_y=waist_y, hem_y=hem_y)
    style = f"{cut}_{'dress' if is_one_piece else 'skirt'}"
    fields |= {"bottom.style": style, "bottom.leggings": has_covered_legs}
    return AppearanceLayer(fields, bottom_print=pattern, waist_y=waist_y, hem_y=hem_y)
