"""A triangle mesh in glTF's layout, and the operations that tailor it."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import Self

import numpy as np

from egocast.array_types import BoolArray, FloatArray, IntArray
from egocast.rotations import normalize_vectors
from egocast_engines.mesh_utils import compute_vertex_normals

_WELD_DISTANCE_M = 2e-5
_GRID_SIZE = 2**20


def cluster_points(points: FloatArray, cell_size_m: float) -> tuple[IntArray, IntArray]:
    """Group `points` (N, 3) by grid cell. Returns each group's first point (C,), and each point's group (N,)."""
    cells = np.round(points / cell_size_m).astype(np.int64)
    keys = cells @ np.array([_GRID_SIZE**2, _GRID_SIZE, 1])
    _, first_indices, groups = np.unique(keys, return_index=True, return_inverse=True)
    return first_indices, groups


def simplify_faces(vertices: FloatArray, faces: IntArray, regions: IntArray, cell_size_m: float) -> IntArray:
    """Return fewer faces (F, 3) over the same `vertices` (V, 3), by merging those that share a grid cell.

    Vertices are merged only within one of the texture's `regions` (V,), so that no face spans two colors.
    """
    _, cells = cluster_points(vertices, cell_size_m)
    _, first_indices, groups = np.unique(regions * len(vertices) + cells, return_index=True, return_inverse=True)
    merged_faces = first_indices[groups][faces]
    merged_faces = merged_faces[(merged_faces != np.roll(merged_faces, 1, axis=1)).all(1)]
    if not len(merged_faces):
        return faces
    # Overlapping layers, such as locks of hair, collapse into the same faces.
    rotations = (merged_faces.argmin(1)[:, None] + np.arange(3)) % 3
    return np.asarray(np.unique(np.take_along_axis(merged_faces, rotations, 1), axis=0))


@dataclass(frozen=True, eq=False)
class CharacterMesh:
    """V vertices and F triangles in the T-pose. A vertex on a UV seam is duplicated.

    Attributes:
        template: Positions on the mean body, in meters, (V, 3). Regions are selected by these coordinates.
        vertices: Positions on this avatar's body, (V, 3).
        normals: Unit vectors, (V, 3).
        uv: Texture coordinates, with v down, (V, 2).
        weights: Skinning weights for all joints of the rig, (V, 56).
        faces: Vertex indices, (F, 3).
    """

    template: FloatArray
    vertices: FloatArray
    normals: FloatArray
    uv: FloatArray
    weights: FloatArray
    faces: IntArray

    def _get_attributes(self) -> dict[str, FloatArray]:
        return {field.name: getattr(self, field.name) for field in fields(self) if field.name != "faces"}

    @classmethod
    def concatenate(cls, meshes: Sequence[Self]) -> Self:
        """Join `meshes`, keeping the order of their vertices."""
        starts = np.cumsum([0, *(len(mesh.vertices) for mesh in meshes[:-1])])
        faces = np.vstack([mesh.faces + start for mesh, start in zip(meshes, starts, strict=True)])
        names = meshes[0]._get_attributes()
        return cls(faces=faces, **{name: np.concat([getattr(mesh, name) for mesh in meshes]) for name in names})

    def select_faces(self, is_selected: BoolArray) -> Self:
        """Return the faces for which `is_selected` (F,) is true, without unused vertices."""
        indices, faces = np.unique(self.faces[is_selected], return_inverse=True)
        attributes = {name: values[indices] for name, values in self._get_attributes().items()}
        return type(self)(faces=faces.reshape(-1, 3), **attributes)

    def clip(self, distances: FloatArray) -> Self:
        """Cut the mesh where the signed `distances` (V,) are zero, and keep the side on which they are positive."""
        is_inside = distances[self.faces] > 0
        inside_counts = is_inside.sum(1)
        is_crossing = inside_counts % 3 != 0
        has_one_inside = inside_counts[is_crossing] == 1
        # Each crossing face is rotated so that its first corner is alone on its side.
        first_corners = (is_inside[is_crossing] == has_one_inside[:, None]).argmax(1)
        corners = np.take_along_axis(self.faces[is_crossing], (first_corners[:, None] + np.arange(3)) % 3, 1)
        a, b, c = corners.T
        edges = np.sort(np.column_stack([np.append(a, a), np.append(b, c)]), 1)
        edges, edge_indices = np.unique(edges, axis=0, return_inverse=True)
        starts, ends = edges.T
        fractions = (distances[starts] / (distances[starts] - distances[ends]))[:, None].astype(np.float32)
        attributes = {
            name: np.vstack([values, values[starts] + fractions * (values[ends] - values[starts])])
            for name, values in self._get_attributes().items()
        }
        ab, ac = len(self.vertices) + edge_indices.reshape(2, -1)
        faces = np.vstack([
            self.faces[inside_counts == 3],
            np.column_stack([a, ab, ac])[has_one_inside],
            np.column_stack([ab, b, c])[~has_one_inside],
            np.column_stack([ab, c, ac])[~has_one_inside],
        ])  # fmt: skip
        return type(self)(faces=faces, **attributes).select_faces(np.ones(len(faces), bool))

    def displace(self, offsets: FloatArray) -> Self:
        """Move the vertices by `offsets` (V, 3), and turn the normals by as much as the surface turns."""
        first_indices, groups = cluster_points(self.template, _WELD_DISTANCE_M)
        vertices = (self.vertices + offsets).astype(np.float32)
        before = compute_vertex_normals(self.vertices[first_indices], groups[self.faces])
        after = compute_vertex_normals(vertices[first_indices], groups[self.faces])
        # A large change comes from a sliver that has flipped, and is ignored.
        changes = (after - before) * (np.vecdot(before, after) > 0.6)[:, None]
        return replace(self, vertices=vertices, normals=normalize_vectors(self.normals + changes[groups]))
