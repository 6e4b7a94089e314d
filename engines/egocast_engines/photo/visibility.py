"""Depth testing and contour extraction for the posed body's projection."""

from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np

from egocast.array_types import BoolArray, FloatArray, IntArray
from egocast.rotations import normalize_vectors
from egocast_engines.body_model import load_body_model
from egocast_engines.image_sampling import sample_bilinear
from egocast_engines.mesh_utils import compute_vertex_normals
from egocast_engines.triangle_rasterizer import rasterize_triangles

_FAR_PLANE_M = -9.0
_MAX_CONTOUR_NORMAL_Z = 0.35
_CONTOUR_SPACING_M = 0.022
_CONTOUR_PROBE_M = 0.006
_CELL_KEY_STRIDES = (1, 1e3, 1e6, 2e6)
"""Packs a cell's column, its row and the two signs of a direction into one number."""
_OCCLUSION_MARGIN_M = 0.02
_MISREGISTRATION_M = 0.008


@dataclass(frozen=True, eq=False)
class VisibilityMap:
    """The body's V vertices in an image. Depths are in meters, and increase toward the camera."""

    pixels: FloatArray
    """Shape (V, 2)."""
    depths_m: FloatArray
    """Shape (V,)."""
    normals: FloatArray
    """Shape (V, 3)."""
    depth_map_m: FloatArray
    """Shape (H, W): the depth of the nearest surface."""
    px_per_m: float

    @classmethod
    def from_vertices(cls, vertices: FloatArray, pixels: FloatArray, px_per_m: float, shape: tuple[int, ...]) -> Self:
        """Render the posed `vertices` (V, 3), which project to `pixels` (V, 2), into a depth map of `shape`."""
        faces = load_body_model().faces
        normals = compute_vertex_normals(vertices, faces)
        depths_m = vertices[:, 2]
        front_faces = faces[normals[faces, 2].max(1) > 0]
        far_to_near_faces = front_faces[depths_m[front_faces].sum(1).argsort()]
        face_map = rasterize_triangles(pixels[far_to_near_faces], shape)
        # Background pixels select the appended far plane with their index of -1.
        face_depths_m = np.append(depths_m[far_to_near_faces].mean(1), _FAR_PLANE_M).astype(np.float32)
        return cls(pixels, depths_m, normals, face_depths_m[face_map], px_per_m)

    def find_contour_vertices(self) -> tuple[IntArray, FloatArray, BoolArray]:
        """Select N evenly spaced vertices on the occluding contour.

        Returns:
            Their indices (N,), their outward directions in the image (N, 2), and whether each one (N,) borders the
            background and not another part of the body.
        """
        indices = np.flatnonzero(np.abs(self.normals[:, 2]) < _MAX_CONTOUR_NORMAL_Z)
        directions = normalize_vectors(self.normals[indices, :2] * (1, -1))
        pixels = self.pixels[indices]
        probe_pixels = pixels + directions * max(_CONTOUR_PROBE_M * self.px_per_m, 2)
        is_outer = sample_bilinear(self.depth_map_m[..., None] - _FAR_PLANE_M, probe_pixels)[:, 0] < 1

        # Keep the outermost vertex for each grid cell and each quadrant of directions.
        cells = pixels // (_CONTOUR_SPACING_M * self.px_per_m)
        cell_centers = (cells + 0.5) * _CONTOUR_SPACING_M * self.px_per_m
        order = np.argsort(-np.vecdot(pixels - cell_centers, directions))
        keys = np.column_stack([cells, directions > 0])[order] @ _CELL_KEY_STRIDES
        selected = order[np.unique(keys, return_index=True)[1]]
        return indices[selected], directions[selected], is_outer[selected]

    def compute_visibility_weights(self) -> FloatArray:
        """Return the cosine of each vertex's viewing angle (V,), or 0 if it is occluded or faces away."""
        max_pixel = np.array(self.depth_map_m.shape[::-1]) - 1
        columns, rows = self.pixels.round().astype(int).clip(0, max_pixel).T
        # The fit is inexact, so a vertex next to a nearer limb may be covered by that limb in the photo.
        kernel_px = 2 * round(_MISREGISTRATION_M * self.px_per_m) + 1
        dilated_depth_map_m = cv2.dilate(self.depth_map_m, np.ones((kernel_px, kernel_px), np.uint8))
        is_unoccluded = self.depth_map_m[rows, columns] - self.depths_m < _OCCLUSION_MARGIN_M
        is_clear_of_occluders = dilated_depth_map_m[rows, columns] - self.depths_m < 3 * _OCCLUSION_MARGIN_M
        weights: FloatArray = self.normals[:, 2].clip(0, 1) * (is_unoccluded & is_clear_of_occluders)
        return weights
