"""A skirt's geometry: a tube of horizontal rings around the hips and legs, skinned so that it does not split.

Shapes use R for `RING_COUNT` and S for `SEGMENT_COUNT`. Positions are in meters, in the T-pose.
"""

from functools import cache

import numpy as np

from egocast.array_types import FloatArray, IntArray
from egocast.body.skeleton import HIPS, JOINT_COUNT, JOINT_NAMES, KNEES, PELVIS

RING_COUNT = 21
SEGMENT_COUNT = 48
_SEGMENT_ANGLES = np.arange(SEGMENT_COUNT) * 2 * np.pi / SEGMENT_COUNT
RADIAL_DIRECTIONS = np.stack([-np.sin(_SEGMENT_ANGLES), np.zeros(SEGMENT_COUNT), -np.cos(_SEGMENT_ANGLES)], 1)
"""Shape (S, 3): horizontal unit vectors, starting at the back."""

_LOWER_SPINE = JOINT_NAMES.index("spine1")
_HIP_BAND_HALF_HEIGHT_M = 0.08
# The ring and segment offsets of the six corners of a quad's two triangles.
_QUAD_RING_OFFSETS = np.array([0, 1, 1, 0, 1, 0])
_QUAD_SEGMENT_OFFSETS = np.array([0, 0, 1, 0, 1, 1])
# The vertical distances over which the skinning weight passes from one joint to the next.
_HIP_BLEND_M = 0.16
_KNEE_BLEND_M = 0.14
_SPINE_BLEND_M = 0.2
_MAX_SPINE_WEIGHT = 0.7


def compute_ring_centers(body_vertices: FloatArray, top_y: float, hem_y: float) -> FloatArray:
    """Return the (R, 3) centers of the rings from height `top_y` down to `hem_y`, for `body_vertices` (V, 3)."""
    x, y, z = body_vertices.T
    is_hip = (np.abs(y - top_y + _HIP_BAND_HALF_HEIGHT_M) < _HIP_BAND_HALF_HEIGHT_M) & (np.abs(x) < 0.3)
    center_z = (z[is_hip].min() + z[is_hip].max()) / 2
    return np.linspace((0, top_y, center_z), (0, hem_y, center_z), RING_COUNT)


def compute_min_radii(body_vertices: FloatArray, centers: FloatArray, taper: float = 0.15) -> FloatArray:
    """Compute the tightest skirt that contains the convex hull of the body at each ring.

    Args:
        body_vertices: Shape (V, 3).
        centers: Shape (R, 3), from `compute_ring_centers`.
        taper: The largest decrease of the radius per meter of descent.

    Returns:
        Shape (R, S): radii in meters.
    """
    is_lower_body = (np.abs(body_vertices[:, 0]) < 0.33) & (body_vertices[:, 1] < centers[0, 1] + 0.02)
    vertices = body_vertices[is_lower_body]
    extents = (vertices - centers[0]) @ RADIAL_DIRECTIONS.T
    tapered_extents = extents - taper * vertices[:, 1:2]
    # The support function of everything at or above each ring, for each radial direction.
    support = np.array([tapered_extents[vertices[:, 1] > y - 0.015].max(0) + taper * y for y in centers[:, 1]])
    cosines = np.maximum(RADIAL_DIRECTIONS @ RADIAL_DIRECTIONS.T, 1e-3)
    radii: FloatArray = (support[:, None] / cosines).min(2)
    return radii


def build_skirt_vertices(centers: FloatArray, radii: FloatArray) -> FloatArray:
    """Return the (R × S, 3) vertices of rings with `centers` (R, 3) and `radii` (R, S)."""
    return np.asarray((centers[:, None] + radii[..., None] * RADIAL_DIRECTIONS).reshape(-1, 3))


@cache
def build_skirt_faces(ring_step: int = 1, segment_step: int = 1, column_count: int = SEGMENT_COUNT) -> IntArray:
    """Triangulate the tube.

    Args:
        ring_step: The number of rings that one quad spans.
        segment_step: The number of segments that one quad spans.
        column_count: The vertices per ring: S for a closed tube, or S + 1 if the seam's vertices are duplicated.

    Returns:
        Shape (F, 3): vertex indices.
    """
    rings, segments = np.mgrid[: RING_COUNT - 1 : ring_step, :SEGMENT_COUNT:segment_step].reshape(2, -1, 1)
    corner_rings = rings + ring_step * _QUAD_RING_OFFSETS
    corner_columns = (segments + segment_step * _QUAD_SEGMENT_OFFSETS) % column_count
    faces: IntArray = corner_rings * column_count + corner_columns
    return faces.reshape(-1, 3)


def compute_skirt_weights(vertices: FloatArray, joints: FloatArray) -> FloatArray:
    """Compute skinning weights with which each side of a skirt follows its own leg, and the middle follows both.

    Args:
        vertices: Shape (N, 3).
        joints: Shape (24, 3): the T-pose's joint positions.

    Returns:
        Shape (N, 24).
    """
    x, y, z = vertices.T
    hip_x, hip_y, hip_z = joints[HIPS[0]]
    left_weights = (0.5 + x / (2.4 * hip_x)).clip(0, 1)
    side_weights = np.stack([left_weights, 1 - left_weights], 1)
    # The back follows the pelvis further down than the front does, like the body under it.
    crease_y = hip_y + 0.02 + 0.5 * (z - hip_z).clip(-0.12, 0)
    leg_weights = (0.5 + (crease_y - y) / _HIP_BLEND_M).clip(0, 1)
    shin_weights = (0.5 + (joints[KNEES[0], 1] - y) / _KNEE_BLEND_M).clip(0, 1)
    spine_weights = ((y - joints[PELVIS, 1]) / _SPINE_BLEND_M).clip(0, _MAX_SPINE_WEIGHT)

    weights = np.zeros((len(vertices), JOINT_COUNT), np.float32)
    weights[:, HIPS] = side_weights * (leg_weights * (1 - shin_weights))[:, None]
    weights[:, KNEES] = side_weights * (leg_weights * shin_weights)[:, None]
    weights[:, PELVIS] = (1 - leg_weights) * (1 - spine_weights)
    weights[:, _LOWER_SPINE] = (1 - leg_weights) * spine_weights
    return weights
