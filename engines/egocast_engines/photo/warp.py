"""Warps the body's projection smoothly, so that its contour and face match those in the photo."""

import numpy as np

from egocast.array_types import FloatArray, IntArray
from egocast.body.skeleton import HEAD, NECK
from egocast_engines.body_model import load_body_model
from egocast_engines.image_sampling import sample_bilinear
from egocast_engines.photo.visibility import VisibilityMap

_INSET_M = 0.005
_MAX_DISPLACEMENT_M = 0.06
"""A silhouette edge that is further away than this belongs to a skirt, a bag or another limb."""
_BODY_SMOOTHNESS_M = 0.04
_FACE_SMOOTHNESS_M = 0.018
_MIN_ALIGNMENT_COSINE = 0.6
_ITERATION_COUNT = 4


def _compute_matern_kernel(pixels: FloatArray, anchors: FloatArray, length_px: float) -> FloatArray:
    """Return the Matérn 3/2 kernel (N, A) between `pixels` (N, 2) and `anchors` (A, 2)."""
    complex_pixels = (pixels @ (1, 1j) / length_px).astype(np.complex64)
    complex_anchors = (anchors @ (1, 1j) / length_px).astype(np.complex64)
    distances = np.abs(complex_pixels[:, None] - complex_anchors)
    return np.asarray((1 + distances) * np.exp(-distances))


def _warp_to_silhouette(visibility: VisibilityMap, distance_field: FloatArray) -> FloatArray:
    """Move the outer contour to just inside the silhouette by kernel regression. Returns (V, 2) pixels."""
    vertices, directions, is_outer = visibility.find_contour_vertices()
    vertices = vertices[is_outer]
    directions = directions[is_outer]
    # Stretching the head to the edge of the hair would project hair onto the ears and cheeks.
    can_expand = load_body_model().weights[vertices][:, [NECK, HEAD]].sum(1) < 0.3
    anchors = visibility.pixels[vertices]
    length_px = _BODY_SMOOTHNESS_M * visibility.px_per_m
    inset_px = max(_INSET_M * visibility.px_per_m, 1)
    anchor_kernel = _compute_matern_kernel(anchors, anchors, length_px)
    warped_anchors = anchors
    coefficients = np.zeros_like(anchors)
    for _ in range(_ITERATION_COUNT):
        samples = sample_bilinear(distance_field, warped_anchors)
        distances_px = samples[:, 0] + inset_px
        gradients = samples[:, 1:]
        target_offsets = warped_anchors - anchors - gradients * distances_px[:, None]
        is_near = np.linalg.norm(target_offsets, axis=1) < _MAX_DISPLACEMENT_M * visibility.px_per_m
        is_matched = can_expand & (np.vecdot(gradients, directions) > _MIN_ALIGNMENT_COSINE)
        has_target = is_near & ((distances_px > -1) | is_matched)
        regularization = np.diag(np.where(has_target, 0.02, 0.5))
        coefficients = np.linalg.solve(anchor_kernel + regularization, target_offsets * has_target[:, None])
        warped_anchors = anchors + anchor_kernel @ coefficients
    vertex_kernel = _compute_matern_kernel(visibility.pixels, anchors, length_px)
    return visibility.pixels + vertex_kernel @ coefficients.astype(np.float32)


def warp_projection(
    visibility: VisibilityMap, distance_field: FloatArray, face_vertices: IntArray, face_pixels: FloatArray
) -> FloatArray:
    """Warp the projected vertices to the silhouette, and then to the face landmarks.

    Args:
        visibility: The fitted body's projection.
        distance_field: The result of `compute_signed_distances`.
        face_vertices: Shape (N,): the vertices that correspond to face landmarks. N may be 0.
        face_pixels: Shape (N, 2): those landmarks.

    Returns:
        Shape (V, 2): each vertex's pixel.
    """
    pixels = _warp_to_silhouette(visibility, distance_field)
    anchors = pixels[face_vertices]
    length_px = _FACE_SMOOTHNESS_M * visibility.px_per_m
    # A landmark on the far side of a turned head is unreliable, and would distort the near side.
    regularization = np.diag(np.where(visibility.normals[face_vertices, 2] > 0, 0.004, 0.2))
    anchor_kernel = _compute_matern_kernel(anchors, anchors, length_px)
    coefficients = np.linalg.solve(anchor_kernel + regularization, face_pixels - anchors)
    return pixels + _compute_matern_kernel(pixels, anchors, length_px) @ coefficients
