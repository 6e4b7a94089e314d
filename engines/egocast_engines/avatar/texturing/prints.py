"""Converts colors in the body's UV map to a garment's print."""

import cv2
import numpy as np

from egocast.array_types import FloatArray, ImageArray, IntArray
from egocast_engines.avatar.appearance.layers import project_to_print
from egocast_engines.avatar.geometry.uv_atlas import UvAtlas
from egocast_engines.body_model import load_body_model
from egocast_engines.color import convert_to_uint8
from egocast_engines.mesh_utils import compute_vertex_normals

_PRINT_PX = 384
_MIN_PATTERN_FRACTION = 0.0008
"""A pattern on less of the body than this, about 15 cm², would look like a stain."""
_MIN_PATTERN_CONTRAST = 0.14
_FULL_PATTERN_CONTRAST = 0.28


def measure_pattern_strength(colors: FloatArray, garment_color: FloatArray) -> FloatArray:
    """Return values (N,) from 0, for `colors` (N, 3) that shading of `garment_color` explains, to 1 for a pattern.

    A print keeps only the pattern, so that the observed part of a plain garment does not show as a patch.
    """
    gains = (colors @ garment_color / (garment_color @ garment_color + 1e-6)).clip(0.75, 1.2)
    distances = np.linalg.norm(colors - gains[:, None] * garment_color, axis=1)
    return np.asarray(np.interp(distances, [_MIN_PATTERN_CONTRAST, _FULL_PATTERN_CONTRAST], [0, 1]))


def create_print(atlas: UvAtlas, texels: IntArray, colors: FloatArray, alpha: FloatArray) -> ImageArray | None:
    """Return an `AppearanceLayer`'s print, or None if the garment is plain.

    Args:
        atlas: The body's UV map.
        texels: Shape (N,): the garment's texels in `atlas`.
        colors: Shape (N, 3): their colors.
        alpha: Shape (N,): their confidences.
    """
    if alpha.sum() < _MIN_PATTERN_FRACTION * len(atlas.texel_indices):
        return None
    body = load_body_model()
    normals = compute_vertex_normals(body.v_template, body.faces)
    surface = atlas.interpolate_vertex_values(np.column_stack([body.v_template, normals[:, 2]]), texels)
    columns, rows = project_to_print(surface, _PRINT_PX).round().astype(int).clip(0, _PRINT_PX - 1).T
    sums = np.zeros((2, _PRINT_PX, _PRINT_PX, 5), np.float32)
    sides = (surface[:, 3] < 0).astype(int)
    np.add.at(sums, (sides, rows, columns), np.column_stack([colors, alpha, np.ones_like(alpha)]))
    # A garment is wider than the body, so the pixels around the body take the values near them.
    images = []
    for side_sums in sums:
        filled = side_sums + 1e-2 * cv2.blur(side_sums, (3, 3)) + 1e-5 * cv2.blur(side_sums, (21, 21))
        images.append(filled[..., :4] / (filled[..., 4:] + 1e-10))
    return convert_to_uint8(np.array(images))
