"""Reduces a mesh's face count, by half-edge collapses that preserve its boundaries and its texture seams."""

import heapq
from collections import defaultdict

import numpy as np

from egocast.array_types import FloatArray, IntArray
from egocast.rotations import compute_cross_product, normalize_vectors

_EDGE_LENGTH_WEIGHT = 0.002
"""Penalizes long edges even on a flat surface, because it bends when the body moves."""
_MIN_NORMAL_COSINE = 0.3
_MEAN_VALENCE = 6


def _compute_quadrics(vertices: FloatArray, faces: IntArray) -> FloatArray:
    """Return error quadrics (V, 4, 4), for the squared distance from each vertex's planes and from the vertex."""
    a, b, c = vertices[faces.T]
    normals = normalize_vectors(np.cross(b - a, c - a))
    planes = np.column_stack([normals, -np.vecdot(normals, a)])
    offsets = np.concatenate([np.tile(np.eye(3), (len(vertices), 1, 1)), -vertices[:, :, None]], 2)
    quadrics: FloatArray = _MEAN_VALENCE * _EDGE_LENGTH_WEIGHT * offsets.swapaxes(1, 2) @ offsets
    np.add.at(quadrics, faces, (planes[:, :, None] * planes[:, None])[:, None])
    return quadrics


def decimate_faces(vertices: FloatArray, faces: IntArray, face_uv: IntArray, max_face_count: int) -> IntArray:
    """Collapse the edges with the lowest quadric error, and return the rows of `face_uv` (F, 3) that remain."""
    faces = faces.copy()
    face_uv = face_uv.copy()
    quadrics = _compute_quadrics(vertices, faces)
    points = np.column_stack([vertices, np.ones(len(vertices))])
    vertex_faces: dict[int, set[int]] = defaultdict(set)
    for face, corners in enumerate(faces.tolist()):
        for vertex in corners:
            vertex_faces[vertex].add(face)

    def get_neighbors(vertex: int) -> set[int]:
        return set(faces[list(vertex_faces[vertex])].ravel().tolist()) - {vertex}

    def compute_cost(source: int, target: int) -> float:
        return float(points[target] @ (quadrics[source] + quadrics[target]) @ points[target])

    def compute_normals(corners: IntArray) -> FloatArray:
        a, b, c = vertices[corners.T]
        return normalize_vectors(compute_cross_product(b - a, c - a))

    queue = sorted(
        (compute_cost(source, target), source, target)
        for source in list(vertex_faces)
        for target in get_neighbors(source)
    )
    is_face_kept = np.ones(len(faces), bool)
    face_count = len(faces)
    while face_count > max_face_count and queue:
        queued_cost, source, target = heapq.heappop(queue)
        edge_faces = list(vertex_faces[source] & vertex_faces[target])
        # A queue entry is stale if its cost has changed. The neighbor count keeps the mesh manifold.
        if len(edge_faces) != 2 or compute_cost(source, target) != queued_cost:
            continue
        source_neighbors = get_neighbors(source)
        is_on_boundary = len(source_neighbors) != len(vertex_faces[source])
        if is_on_boundary or len(source_neighbors & get_neighbors(target)) != 2:
            continue
        moved_faces = list(vertex_faces[source] - vertex_faces[target])
        is_source = faces[moved_faces] == source
        uv_map = dict(
            zip(
                face_uv[edge_faces][faces[edge_faces] == source],
                face_uv[edge_faces][faces[edge_faces] == target],
                strict=True,
            )
        )
        # A vertex on a seam has a UV for each side, and can only move along the seam, where both have a counterpart.
        if not set(face_uv[moved_faces][is_source]) <= set(uv_map):
            continue
        corners = np.where(is_source, target, faces[moved_faces])
        if (np.vecdot(compute_normals(corners), compute_normals(faces[moved_faces])) < _MIN_NORMAL_COSINE).any():
            continue
        uv = face_uv[moved_faces]
        uv[is_source] = [uv_map[old] for old in uv[is_source]]
        for face in edge_faces:
            for vertex in faces[face].tolist():
                vertex_faces[vertex].discard(face)
        faces[moved_faces] = corners
        face_uv[moved_faces] = uv
        is_face_kept[edge_faces] = False
        face_count -= len(edge_faces)
        vertex_faces[target] |= vertex_faces.pop(source)
        quadrics[target] += quadrics[source]
        for neighbor in get_neighbors(target):
            heapq.heappush(queue, (compute_cost(target, neighbor), target, neighbor))
            heapq.heappush(queue, (compute_cost(neighbor, target), neighbor, target))
    return face_uv[is_face_kept]
