"""Moves a garment toward the clothed surface that the occupancy and displacement networks measured."""

import numpy as np

from egocast.array_types import FloatArray
from egocast_engines.avatar.character.body_shape import compute_smoothstep
from egocast_engines.avatar.character.mesh import CharacterMesh
from egocast_engines.avatar.geometry.posed_body import load_surface_points

_SMOOTHING_M = np.float32(0.045)
_NORMAL_SCALE_M = np.float32(0.06)
_MIN_OFFSET_M = 0.006
"""A garment stays this far from the body, so that the skin at its openings does not show through."""
_MAX_CORRECTION_M = 0.025
_PRIOR_WEIGHT = 1.0
"""The weight of the garment's own shape, in patches. It prevails where few patches were measured."""


def fit_to_clothed_surface(garment: CharacterMesh, offsets_m: FloatArray | None) -> CharacterMesh:
    """Displace `garment` smoothly, so that it keeps its folds.

    Args:
        garment: A top or trousers.
        offsets_m: Shape (P,): the distance from each patch of the body to the clothes, or NaN where it is unknown.
    """
    if offsets_m is None:
        return garment
    point_set = load_surface_points()
    positions = point_set.template_positions[: point_set.patch_count]
    normals = point_set.normals[: point_set.patch_count]
    # A Gaussian kernel over position and normal. The normals keep the two legs apart.
    queries = np.hstack([garment.template, _NORMAL_SCALE_M * garment.normals], dtype=np.float32) / _SMOOTHING_M
    patches = np.hstack([positions, _NORMAL_SCALE_M * normals], dtype=np.float32) / _SMOOTHING_M
    affinities = np.exp(
        queries @ patches.T - np.vecdot(queries, queries)[:, None] / 2 - np.vecdot(patches, patches) / 2
    )

    near_affinities = np.square(np.square(affinities))
    coverage = near_affinities.sum(0)
    garment_points = near_affinities.T @ garment.template / (coverage[:, None] + 1e-9)
    errors_m = np.maximum(offsets_m, _MIN_OFFSET_M) - np.vecdot(garment_points - positions, normals)
    is_measured = np.isfinite(errors_m) & (coverage > 0.3)
    corrections = np.where(is_measured, errors_m, 0).clip(-_MAX_CORRECTION_M, _MAX_CORRECTION_M)[:, None] * normals
    offsets = affinities @ corrections.astype(np.float32) / (affinities @ is_measured + _PRIOR_WEIGHT)[:, None]
    # Collars, cuffs and the hems of trousers keep their fit to the neck, the wrists and the shoes.
    x, y, _ = np.abs(garment.template).T
    weights = compute_smoothstep(y, 0.1, 0.25) * compute_smoothstep(x, 0.66, 0.55)
    weights *= compute_smoothstep(np.hypot(x, y - 1.46), 0.12, 0.22)
    return garment.displace(weights[:, None] * offsets)
