"""Inside tests, smoothing and surface sampling for clothed meshes, which are open and layered."""

from typing import NamedTuple

import cv2
import numpy as np
from scipy.sparse import coo_matrix

from egocast.array_types import BoolArray, FloatArray, IntArray
from egocast.rotations import convert_rotvec_to_matrix, normalize_vectors
from egocast_training.synthetic.render import rasterizer
from egocast_training.synthetic.render.renderer import ORTHOGRAPHIC_DEPTH_OFFSET_M

_PX_PER_M = 140
_BORDER_PX = 2
# Eight horizontal views and four from above. There is no view from below, so the inside of a skirt is occupied.
_VIEW_ANGLES_DEG = [(0, yaw) for yaw in range(0, 360, 45)] + [(-50, yaw) for yaw in range(20, 360, 90)]
_VIEW_ROTATIONS = [
    convert_rotvec_to_matrix(np.radians([0, yaw, 0])) @ convert_rotvec_to_matrix(np.radians([pitch, 0, 0]))
    for pitch, yaw in _VIEW_ANGLES_DEG
]
_MAX_SMOOTHING_DISPLACEMENT_M = 0.006


class _DepthMap(NamedTuple):
    """An orthographic view. `points @ projection + offset` gives the column, row and inverse depth."""

    projection: FloatArray
    offset: FloatArray
    inverse_depths: FloatArray


def _render_depth_map(vertices: FloatArray, faces: IntArray, rotation: FloatArray) -> _DepthMap:
    projection = (rotation * (_PX_PER_M, _PX_PER_M, 1)).astype(np.float32)
    screen = vertices @ projection
    columns, rows, _ = np.ascontiguousarray(screen.T)
    offset = np.array([_BORDER_PX - columns.min(), _BORDER_PX - rows.min(), ORTHOGRAPHIC_DEPTH_OFFSET_M], np.float32)
    _, fragments = rasterizer.rasterize_faces(
        screen + offset,
        faces,
        face_uv=np.zeros((1, 3, 2), np.float32),
        face_texture=np.zeros(len(faces), np.int32),
        textures=np.zeros((1, 1, 1, 4), np.uint8),
        has_holes=np.zeros(1, bool),
        size=int(max(np.ptp(columns), np.ptp(rows))) + 3 * _BORDER_PX,
    )
    # After the dilation, each pixel has the nearest of the four samples around the cell that rounds down to it.
    inverse_depths = cv2.dilate(fragments[..., 0], np.ones((2, 2), np.uint8), anchor=(0, 0))
    return _DepthMap(projection, offset, np.asarray(inverse_depths))


class OccupancyVolume:
    """The volume that lies behind a mesh in each of twelve depth maps (space carving).

    Attributes:
        low: (3,) the minimum corner of the bounding box, in meters.
        high: (3,) the maximum corner.
    """

    def __init__(self, vertices: FloatArray, faces: IntArray) -> None:
        self.low = vertices.min(0)
        self.high = vertices.max(0)
        self._depth_maps = [_render_depth_map(vertices, faces, rotation) for rotation in _VIEW_ROTATIONS]

    def contains_points(self, points: FloatArray) -> BoolArray:
        """Return whether each of `points` (N, 3) is inside."""
        candidates = np.flatnonzero(((points > self.low) & (points < self.high)).all(1))
        for projection, offset, inverse_depths in self._depth_maps:
            screen = points[candidates] @ projection + offset
            columns, rows = screen[:, :2].astype(int).clip(0, len(inverse_depths) - 1).T
            candidates = candidates[screen[:, 2] < inverse_depths[rows, columns]]
        is_inside = np.zeros(len(points), bool)
        is_inside[candidates] = True
        return is_inside


def smooth_vertices(vertices: FloatArray, faces: IntArray, iteration_count: int = 6) -> FloatArray:
    """Apply Laplacian smoothing to `vertices` (V, 3).

    No vertex moves more than 6 mm, since unlimited smoothing shrinks a coarse mesh and opens gaps at the hems.
    """
    edge_starts = faces.ravel()
    edge_ends = np.roll(faces, 1, axis=1).ravel()
    edge_weights = (1 / np.bincount(edge_starts, minlength=len(vertices))[edge_starts]).astype(np.float32)
    neighbor_mean = coo_matrix((edge_weights, (edge_starts, edge_ends)), (len(vertices), len(vertices))).tocsr()
    smoothed = vertices
    for _ in range(iteration_count):
        smoothed = (smoothed + neighbor_mean @ smoothed) / 2
    displacements = smoothed - vertices
    lengths = np.maximum(np.linalg.norm(displacements, axis=1, keepdims=True), _MAX_SMOOTHING_DISPLACEMENT_M)
    return np.asarray(vertices + displacements * _MAX_SMOOTHING_DISPLACEMENT_M / lengths)


def sample_surface_points(vertices: FloatArray, faces: IntArray, count: int, rng: np.random.Generator) -> FloatArray:
    """Return (count, 6) positions, distributed uniformly by area, and the normals of their faces."""
    a, b, c = vertices[faces.T]
    area_vectors = np.cross(b - a, c - a)
    cumulative_areas = np.cumsum(np.sqrt(np.vecdot(area_vectors, area_vectors)), dtype=float)
    face_indices = np.searchsorted(cumulative_areas, rng.random(count) * cumulative_areas[-1])
    barycentric_weights = rng.dirichlet(np.ones(3), count)[:, :, None]
    positions = (vertices[faces[face_indices]] * barycentric_weights).sum(1)
    return np.hstack([positions, normalize_vectors(area_vectors[face_indices])]).astype(np.float32)
