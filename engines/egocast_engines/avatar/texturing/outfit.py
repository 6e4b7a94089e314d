"""A parametric outfit: the color of each body part, and the boundaries of each garment.

Boundaries are planes that are fitted to a segmented UV map. Their ranges always keep the chest and hips covered.
Coordinates are in meters on the mean body, in the T-pose.
"""

from dataclasses import dataclass, field
from typing import Self

import numpy as np

from egocast.array_types import FloatArray
from egocast_engines.avatar.geometry.orthographic_views import UV_PX
from egocast_engines.avatar.geometry.uv_atlas import load_uv_atlas
from egocast_engines.body_model import load_body_model
from egocast_engines.color import compute_color_similarity, constrain_skin_color
from egocast_engines.segmentation import SegmentationClass

_DEFAULT_COLORS = {
    SegmentationClass.SKIN: (0.72, 0.56, 0.46),
    SegmentationClass.TOP: (0.42, 0.5, 0.6),
    SegmentationClass.BOTTOM: (0.2, 0.23, 0.3),
    SegmentationClass.SHOES: (0.16, 0.15, 0.15),
    SegmentationClass.HAIR: (0.16, 0.12, 0.1),
}
_DEFAULT_COLOR_WEIGHT = 0.01
FALLBACK_COLORS = {
    SegmentationClass.TOP: np.array([_DEFAULT_COLORS[SegmentationClass.TOP], (0.85, 0.87, 0.9)]),
    SegmentationClass.BOTTOM: np.array([_DEFAULT_COLORS[SegmentationClass.BOTTOM], (0.3, 0.42, 0.6)]),
}
"""A garment that has the skin's color gets whichever of its two fallback colors is less similar to the skin."""
_MAX_SKIN_SIMILARITY = 0.5
_CONTRAST_PIVOT = 0.62
_CONTRAST_EXPONENT = 0.15
"""The networks hedge against an unknown exposure, which dims bright garments and fades dark ones. This undoes it."""
_MIN_DRESS_SIMILARITY = 0.75
_MIN_LEGGINGS_ODDS = 4
"""The shins under a skirt are seldom in view, and are taken to be bare unless the evidence is clear."""
_MAX_HEM_Y = 0.62
_THRESHOLD_CANDIDATE_COUNT = 41
_HAIRLINE_Z = [-0.06, -0.01, 0.03, 0.055, 0.07, 0.095, 0.14]
_HAIRLINE_Y = [1.535, 1.555, 1.628, 1.625, 1.6, 1.66, 1.675]
_MAX_COLLAR_Y = 1.495
_WAIST_OVERLAP_M = 0.02


def _create_default_colors() -> dict[SegmentationClass, FloatArray]:
    return {part: np.array(color) for part, color in _DEFAULT_COLORS.items()}


def _estimate_part_colors(texel_colors: FloatArray, probabilities: FloatArray) -> dict[SegmentationClass, FloatArray]:
    """Find the colors whose blend by `probabilities` (N, 6) is nearest to `texel_colors` (N, 3).

    A mean over each part's texels would mix the colors wherever a boundary is uncertain. A part without texels gets its
    default color.
    """
    weights = probabilities[:, list(_DEFAULT_COLORS)].astype(float)
    prior = _DEFAULT_COLOR_WEIGHT * np.eye(len(_DEFAULT_COLORS))
    solution = np.linalg.solve(
        weights.T @ weights + prior, weights.T @ texel_colors + prior @ [*_DEFAULT_COLORS.values()]
    )
    colors: dict[SegmentationClass, FloatArray] = dict(zip(_DEFAULT_COLORS, solution.clip(0, 1), strict=True))
    for part in FALLBACK_COLORS:
        colors[part] = (colors[part] * (colors[part].max() / _CONTRAST_PIVOT) ** _CONTRAST_EXPONENT).clip(0, 1)
    colors[SegmentationClass.SKIN] = constrain_skin_color(colors[SegmentationClass.SKIN])
    return colors


def _select_fallback_colors(colors: dict[SegmentationClass, FloatArray]) -> dict[SegmentationClass, FloatArray]:
    """Return a new color for each garment in `colors` that would look like bare skin."""
    skin_color = colors[SegmentationClass.SKIN]
    return {
        part: candidates[compute_color_similarity(candidates, skin_color).argmin()]
        for part, candidates in FALLBACK_COLORS.items()
        if compute_color_similarity(colors[part], skin_color) > _MAX_SKIN_SIMILARITY
    }


def find_best_threshold(coordinates: FloatArray, votes: FloatArray, low: float, high: float) -> float:
    """Return the threshold from `low` to `high` that maximizes the sum of the `votes` with lower `coordinates`."""
    candidates = np.linspace(low, high, _THRESHOLD_CANDIDATE_COUNT)
    votes_by_bin, _ = np.histogram(coordinates, candidates, weights=votes)
    return float(candidates[np.append(0, np.cumsum(votes_by_bin)).argmax()])


@dataclass(frozen=True)
class Outfit:
    """The defaults are long sleeves, trousers and low shoes."""

    colors: dict[SegmentationClass, FloatArray] = field(default_factory=_create_default_colors)
    """RGB from 0 to 1, for every class except the background."""
    sleeve_x: float = 0.65
    waist_y: float = 0.98
    hem_y: float = 0.085
    """The lower edge of the garment that covers each leg."""
    boot_y: float = 0.095
    skirt_y: float | None = None
    """The hem of a skirt, dress or long coat."""
    skirt_part: SegmentationClass = SegmentationClass.BOTTOM
    """The garment whose color the skirt has."""
    replaced_parts: frozenset[SegmentationClass] = frozenset()
    """The garments that have a fallback color."""

    @classmethod
    def from_texture(cls, texture: FloatArray, skirt_y: float | None = None) -> Self:
        """Fit an outfit to a UV map.

        Args:
            texture: Shape (UV_PX, UV_PX, 9): RGB, then the probability of each `SegmentationClass`.
            skirt_y: The height of the skirt's hem, or None if there is no skirt.
        """
        atlas = load_uv_atlas(UV_PX)
        texel_colors, probabilities = np.split(atlas.gather_texels(texture), [3], 1)
        colors = _estimate_part_colors(texel_colors, probabilities)
        fallback_colors = _select_fallback_colors(colors)

        x, y, _ = np.abs(atlas.interpolate_vertex_values(load_body_model().v_template)).T
        _, skin, top, bottom, shoes, _ = probabilities.T
        is_leg = x < 0.25
        is_thigh = is_leg & (np.abs(y - 0.7) < 0.08)
        hem_y = find_best_threshold(y, (skin + shoes - bottom - top) * is_leg, 0.085, _MAX_HEM_Y)
        if skirt_y is not None:
            skirt_y = min(skirt_y, _MAX_HEM_Y)
            is_below_skirt = is_leg & (y < skirt_y - 0.05) & (y > 0.15)
            has_leggings = (top + bottom)[is_below_skirt].sum() > _MIN_LEGGINGS_ODDS * skin[is_below_skirt].sum()
            hem_y = min(hem_y, 0.15) if has_leggings else skirt_y + 0.03
        boot_y = find_best_threshold(y, (2 * shoes - 1) * is_leg, 0.095, 0.45)
        if hem_y < boot_y + 0.05:
            hem_y = min(hem_y, boot_y - 0.01)  # Closes a narrow gap between the trousers and the shoes.
        min_waist_y = 0.82 if skirt_y is None else 0.93
        similarity = compute_color_similarity(colors[SegmentationClass.TOP], colors[SegmentationClass.BOTTOM])
        is_dress = similarity > _MIN_DRESS_SIMILARITY or top[is_thigh].sum() > bottom[is_thigh].sum()
        return cls(
            colors | fallback_colors,
            sleeve_x=find_best_threshold(x, (top - skin) * (y > 1.25) * (x > 0.12), 0.16, 0.66),
            waist_y=find_best_threshold(y, (bottom - top) * is_leg, min_waist_y, 1.08),
            hem_y=hem_y,
            boot_y=boot_y,
            skirt_y=skirt_y,
            skirt_part=SegmentationClass.TOP if is_dress else SegmentationClass.BOTTOM,
            replaced_parts=frozenset(fallback_colors),
        )

    def compute_coverage(self, points: FloatArray, softness_m: float = 0.003) -> dict[SegmentationClass, FloatArray]:
        """Compute how much each garment, and the hair, covers `points` (N, 3).

        Returns:
            Values from 0 to 1 of shape (N,), with a ramp of width `softness_m` at each boundary. The innermost layer
            is first.
        """
        x = np.abs(points[:, 0])
        y = points[:, 1]
        z = points[:, 2]
        neckline_y = np.minimum(1.462 - 0.42 * z.clip(-0.03) + 4 * np.maximum(x - 0.058, 0) ** 1.3, _MAX_COLLAR_Y)
        inside_distances_m = {
            SegmentationClass.SHOES: self.boot_y - y,
            SegmentationClass.BOTTOM: np.minimum(y - self.hem_y, self.waist_y + _WAIST_OVERLAP_M - y),
            SegmentationClass.TOP: np.minimum.reduce([y - self.waist_y, self.sleeve_x - x, neckline_y - y]),
            SegmentationClass.HAIR: y - np.interp(z, _HAIRLINE_Z, _HAIRLINE_Y),
        }
        return {part: (distances_m / softness_m + 0.5).clip(0, 1) for part, distances_m in inside_distances_m.items()}
