"""Extracts a mesh from a scalar field, by octree refinement near the surface and marching cubes."""

import warnings
from collections.abc import Callable

import numpy as np
from scipy.ndimage import maximum_filter, minimum_filter
from skimage.measure import marching_cubes

from egocast.array_types import FloatArray, IntArray
from egocast_engines.avatar.geometry.posed_body import PosedBody

type ScalarField = Callable[[FloatArray], FloatArray]
"""Maps points (N, 3), in meters, to values (N,)."""

_INITIAL_SPACING_M = 0.06
_CLOTHING_MARGIN_M = 0.3
_OUTSIDE_VALUE = -1e3


def _upsample_grid(values: FloatArray) -> FloatArray:
    """Insert a linearly interpolated sample between each pair of neighbors, along all three axes."""
    for axis in range(3):
        repeated = np.moveaxis(values, axis, 0).repeat(2, 0)
        values = np.moveaxis((repeated[1:] + repeated[:-1]) / 2, 0, axis)
    return values


def extract_isosurface(
    field: ScalarField, low: FloatArray, high: FloatArray, refinement_levels: int
) -> tuple[FloatArray, IntArray] | None:
    """Extract the zero level set of `field`, which is positive inside.

    Args:
        field: The function to evaluate.
        low: (3,) the minimum corner of the box to search, in meters.
        high: (3,) the maximum corner.
        refinement_levels: How many times the initial grid spacing of 6 cm is halved.

    Returns:
        The vertices (V, 3) and faces (F, 3) of a closed mesh, or None if no sample is positive.
    """
    spacing_m = _INITIAL_SPACING_M
    shape = np.ceil((high - low) / spacing_m).astype(int) + 1
    values = np.zeros(shape, np.float32)
    query_mask = np.ones(shape, bool)
    for level in range(refinement_levels + 1):
        if level:
            spacing_m /= 2
            values = _upsample_grid(values)
            query_mask = (maximum_filter(values, 3) > 0) & (minimum_filter(values, 3) <= 0)
            # These samples are from the previous level.
            query_mask[::2, ::2, ::2] = False
        if query_mask.any():
            values[query_mask] = field((low + spacing_m * np.argwhere(query_mask)).astype(np.float32))
        if values.max() <= 0:
            return None
    padded = np.pad(values, 1, constant_values=_OUTSIDE_VALUE)
    with warnings.catch_warnings():
        # scikit-image builds its lookup tables with an assignment that NumPy 2.5 deprecates.
        warnings.filterwarnings("ignore", "Setting the shape", DeprecationWarning)
        grid_vertices, faces, *_ = marching_cubes(padded, 0, gradient_direction="ascent")  # type: ignore[no-untyped-call]
    return (low + spacing_m * (grid_vertices - 1)).astype(np.float32), np.ascontiguousarray(faces, np.int32)


def extract_body_isosurface(
    posed_body: PosedBody, field: ScalarField, refinement_levels: int
) -> tuple[FloatArray, IntArray] | None:
    """Call `extract_isosurface` with a box that contains `posed_body` and its clothing."""
    low = posed_body.joints.min(0) - _CLOTHING_MARGIN_M
    high = posed_body.joints.max(0) + _CLOTHING_MARGIN_M
    return extract_isosurface(field, low, high, refinement_levels)
