"""The mapping from the texels of a texture to points on its mesh."""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from egocast.array_types import FloatArray, IntArray
from egocast_engines.body_model import load_body_model
from egocast_engines.triangle_rasterizer import rasterize_triangles

_BARYCENTRIC_RANGE = (-0.3, 1.3)
"""The center of a texel on the edge of a face can be outside it. This limits the extrapolation."""


@dataclass(frozen=True, eq=False)
class UvAtlas:
    """The N texels of a square texture that are covered by a face."""

    size: int
    """The texture's side length in texels."""
    texel_indices: IntArray
    """Shape (N,): row × `size` + column."""
    vertex_indices: IntArray
    """Shape (3, N): the vertices of each texel's face."""
    barycentric_weights: FloatArray
    """Shape (3, N): the weights of those vertices."""

    def interpolate_vertex_values(
        self, per_vertex: FloatArray, selection: IntArray | slice = slice(None)
    ) -> FloatArray:
        """Interpolate `per_vertex` (V, C) at the M texels that `selection` indexes, giving shape (M, C)."""
        corner_values = per_vertex.astype(np.float32).take(self.vertex_indices[:, selection], 0)
        values: FloatArray = np.einsum("knc,kn->nc", corner_values, self.barycentric_weights[:, selection])
        return values

    def scatter_to_image(self, per_texel: FloatArray) -> FloatArray:
        """Write `per_texel` (N, C) into an image of shape (size, size, C) that is zero elsewhere."""
        pixels = np.zeros((self.size**2, per_texel.shape[1]), np.float32)
        pixels[self.texel_indices] = per_texel
        return pixels.reshape(self.size, self.size, -1)

    def gather_texels(self, image: FloatArray) -> FloatArray:
        """Read the covered texels of `image` (size, size, C), giving shape (N, C)."""
        return image.reshape(self.size**2, -1)[self.texel_indices]

    def compute_weighted_blur(self, per_texel: FloatArray, weights: FloatArray, radius: float) -> FloatArray:
        """Compute the weighted mean around each texel.

        Args:
            per_texel: Shape (N, C).
            weights: Shape (N,), not negative.
            radius: The radius of the box filter, which is applied twice, as a fraction of the texture's width.

        Returns:
            Shape (size, size, C).
        """
        weighted = self.scatter_to_image(np.column_stack([per_texel * weights[:, None], weights]))
        kernel_px = 2 * round(radius * self.size) + 1
        kernel_size = (kernel_px, kernel_px)
        blurred = np.asarray(cv2.blur(cv2.blur(weighted, kernel_size), kernel_size), np.float32)
        return blurred[..., :-1] / np.maximum(blurred[..., -1:], 1e-9)

    def build_filled_image(self, per_texel: FloatArray) -> FloatArray:
        """Like `scatter_to_image`, but give each uncovered texel the value of the nearest covered one."""
        is_uncovered = np.ones(self.size**2, np.uint8)
        is_uncovered[self.texel_indices] = 0
        # The labels count the covered texels from 1, in row-major order.
        _, labels = cv2.distanceTransformWithLabels(
            is_uncovered.reshape(self.size, -1), cv2.DIST_L2, 3, labelType=cv2.DIST_LABEL_PIXEL
        )
        return np.asarray(per_texel.astype(np.float32)[np.asarray(labels, int) - 1])


def _compute_cross_product(first: FloatArray, second: FloatArray) -> FloatArray:
    """Return the scalar cross products of 2D vectors that are stored as complex numbers."""
    return (first.conj() * second).imag


def rasterize_uv_atlas(corner_uv: FloatArray, faces: IntArray, size: int) -> UvAtlas:
    """Rasterize `faces` (F, 3), whose corners have `corner_uv` (F, 3, 2), into `size` × `size` texels."""
    triangles_px = corner_uv * size - 0.5
    face_map = rasterize_triangles(triangles_px, (size, size))
    texel_indices = np.flatnonzero(face_map >= 0)
    face_indices = face_map.ravel()[texel_indices]

    # 2D points are complex numbers here: column + i × row.
    a, b, c = (triangles_px[:, corner] @ np.array([1, 1j], np.complex64) for corner in range(3))
    texel_centers = (texel_indices % size + 1j * (texel_indices // size)).astype(np.complex64)
    offsets = texel_centers - a[face_indices]
    edges_ab = (b - a)[face_indices]
    edges_ac = (c - a)[face_indices]
    double_areas = _compute_cross_product(edges_ab, edges_ac) + np.float32(1e-12)
    weights_b = _compute_cross_product(offsets, edges_ac) / double_areas
    weights_c = _compute_cross_product(edges_ab, offsets) / double_areas
    weights = np.array([1 - weights_b - weights_c, weights_b, weights_c]).clip(*_BARYCENTRIC_RANGE)
    vertex_indices = np.ascontiguousarray(faces[face_indices].T)
    return UvAtlas(size, texel_indices, vertex_indices, weights / weights.sum(0))


@cache
def load_uv_atlas(size: int) -> UvAtlas:
    """Rasterize the body's UV layout into a texture of `size` × `size` texels."""
    body = load_body_model()
    return rasterize_uv_atlas(body.uv[body.face_uv], body.faces, size)
