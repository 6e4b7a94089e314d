"""The mesh of a part while it is being baked."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.sparse import coo_matrix
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from egocast.array_types import BoolArray, FloatArray, IntArray
from egocast_engines.avatar.character.mesh import CharacterMesh
from egocast_engines.mesh_utils import compute_vertex_normals
from egocast_training.baking.decimation import decimate_faces

_ISLAND_MARGIN = 0.006


def label_components(faces: IntArray, vertex_count: int) -> IntArray:
    """Return the index (`vertex_count`,) of each vertex's connected component."""
    edges = faces.ravel(), np.roll(faces, 1, axis=1).ravel()
    _, labels = connected_components(coo_matrix((np.ones(faces.size), edges), (vertex_count, vertex_count)))
    return np.asarray(labels)


def build_grid_faces(row_count: int, column_count: int) -> IntArray:
    """Triangulate a row-major grid of vertices. It faces a viewer who sees its rows go down and its columns right."""
    corners = np.arange(row_count * column_count).reshape(row_count, column_count)[:-1, :-1].reshape(-1, 1)
    faces: IntArray = corners + np.array([0, column_count, column_count + 1, 0, column_count + 1, 1])
    return faces.reshape(-1, 3)


def compute_smooth_normals(vertices: FloatArray, faces: IntArray) -> FloatArray:
    """Return normals (V, 3) that are continuous across UV seams, where `vertices` (V, 3) coincide."""
    points, groups = np.unique(vertices.round(6), axis=0, return_inverse=True)
    return compute_vertex_normals(points, groups[faces])[groups]


def find_gaussian_neighbors(
    points: FloatArray, targets: FloatArray, count: int, sigma_m: FloatArray | float
) -> tuple[IntArray, FloatArray]:
    """Return the `count` nearest `targets` of each of `points`, and their normalized weights, both (N, `count`)."""
    distances, indices = KDTree(targets).query(points, list(range(1, count + 1)))
    weights = np.exp((distances[:, :1] ** 2 - distances**2) / (2 * sigma_m**2))
    return indices, weights / weights.sum(1, keepdims=True)


def create_mesh(vertices: FloatArray, faces: IntArray, uv: FloatArray, weights: FloatArray) -> CharacterMesh:
    """Create a mesh on the mean body, with smooth normals."""
    return CharacterMesh(vertices, vertices, compute_smooth_normals(vertices, faces), uv, weights, faces)


def move_vertices(mesh: CharacterMesh, offsets: FloatArray) -> CharacterMesh:
    """Change the shape that `mesh` has on the mean body by `offsets` (V, 3)."""
    moved = mesh.displace(offsets)
    return replace(moved, template=moved.vertices)


def _weld_vertices(mesh: CharacterMesh) -> tuple[FloatArray, IntArray]:
    points, groups = np.unique(mesh.vertices.round(6), axis=0, return_inverse=True)
    return points, groups


def find_boundary_points(mesh: CharacterMesh) -> FloatArray:
    """Return points (N, 3) that are spread along the edges which have only one face."""
    points, groups = _weld_vertices(mesh)
    faces = groups[mesh.faces]
    edges = np.sort(np.stack([faces, np.roll(faces, 1, axis=1)], 2).reshape(-1, 2), 1)
    edges, face_counts = np.unique(edges, axis=0, return_counts=True)
    starts, ends = points[edges[face_counts == 1].T]
    return np.linspace(starts, ends, 8).reshape(-1, 3)


def label_pieces(mesh: CharacterMesh) -> IntArray:
    """Return each vertex's connected piece (V,), across UV seams. The piece with the most vertices is 0."""
    points, groups = _weld_vertices(mesh)
    labels = label_components(groups[mesh.faces], len(points))
    ranks = np.argsort(np.argsort(-np.bincount(labels), kind="stable"))
    return ranks[labels][groups]


def select_vertices(mesh: CharacterMesh, is_selected: BoolArray) -> CharacterMesh:
    """Keep the faces for all of whose vertices `is_selected` (V,) is true."""
    return mesh.select_faces(np.asarray(is_selected[mesh.faces].all(1)))


def decimate_indices(mesh: CharacterMesh, max_face_count: int) -> IntArray:
    """Return at most about `max_face_count` faces that use a subset of the vertices of `mesh`."""
    if len(mesh.faces) <= max_face_count:
        return mesh.faces
    points, groups = _weld_vertices(mesh)
    return decimate_faces(points, groups[mesh.faces], mesh.faces, max_face_count)


def decimate_mesh(mesh: CharacterMesh, max_face_count: int) -> CharacterMesh:
    """Reduce `mesh` to about `max_face_count` faces, keeping its boundaries, seams and normals."""
    faces = decimate_indices(mesh, max_face_count)
    return replace(mesh, faces=faces).select_faces(np.ones(len(faces), bool))


@dataclass(frozen=True)
class _ShelfLayout:
    """Rectangles in rows of a fixed width, from the tallest to the shortest."""

    origins: FloatArray
    height: float

    @classmethod
    def from_sizes(cls, sizes: FloatArray, width: float) -> Self:
        origins = np.zeros_like(sizes)
        x = y = bottom = 0.0
        for index in np.argsort(-sizes[:, 1], kind="stable"):
            if x + sizes[index, 0] > width:
                x = 0
                y = bottom
            origins[index] = x, y
            x += sizes[index, 0]
            bottom = max(bottom, y + sizes[index, 1])
        return cls(origins, bottom)


def pack_uv_islands(mesh: CharacterMesh, scales: FloatArray | float = 1) -> FloatArray:
    """Return UVs (V, 2) with which the islands of `mesh` fill the unit square. `scales` (V, 1) enlarges some."""
    labels = label_components(mesh.faces, len(mesh.uv))
    uv = mesh.uv * scales
    lows = np.array([uv[labels == label].min(0) for label in range(labels.max() + 1)])
    sizes = np.array([uv[labels == label].max(0) for label in range(labels.max() + 1)]) - lows
    width = float(sizes.max())
    while True:
        margin = _ISLAND_MARGIN * width
        layout = _ShelfLayout.from_sizes(sizes + 2 * margin, width)
        if max(layout.height, sizes[:, 0].max() + 2 * margin) <= width:
            return np.asarray((uv - lows[labels] + layout.origins[labels] + margin) / (width, layout.height))
        width *= 1.02
