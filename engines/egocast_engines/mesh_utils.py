"""Vertex normals, skinning weights and nearest neighbors for triangle meshes."""

import numpy as np

from egocast.array_types import FloatArray, IntArray
from egocast.rotations import normalize_vectors

_JOINTS_PER_VERTEX = 4
_QUERY_CHUNK_SIZE = 512


def compute_vertex_normals(vertices: FloatArray, faces: IntArray) -> FloatArray:
    """Return the area-weighted unit normals (V, 3) of the mesh with `vertices` (V, 3) and `faces` (F, 3)."""
    first, second, third = vertices[faces.T]
    face_normals = np.cross(second - first, third - first)
    sums = [np.bincount(faces.ravel(), np.repeat(face_normals[:, axis], 3), len(vertices)) for axis in range(3)]
    return normalize_vectors(np.stack(sums, 1)).astype(np.float32)


def select_top_skin_weights(weights: FloatArray) -> tuple[IntArray, FloatArray]:
    """Keep each vertex's four largest skinning weights, from dense `weights` (V, J).

    Returns:
        The joint indices, (V, 4), and their weights, (V, 4), which sum to 1.
    """
    joint_indices = np.argsort(-weights, axis=1, kind="stable")[:, :_JOINTS_PER_VERTEX]
    top_weights = np.take_along_axis(weights, joint_indices, 1).clip(0)
    normalized_weights = top_weights / top_weights.sum(1, keepdims=True)
    return np.where(top_weights > 0, joint_indices, 0), normalized_weights.astype(np.float32)


def find_nearest_indices(points: FloatArray, targets: FloatArray) -> IntArray:
    """Return the index (N,) of the row of `targets` (M, D) that is nearest to each of `points` (N, D).

    The search is exhaustive, which is fast enough for a few thousand targets.
    """
    # Minimizing |p − t|² is maximizing p·t − |t|²/2, which is one matrix product in homogeneous coordinates.
    score_matrix = np.vstack([targets.T, -np.vecdot(targets, targets) / 2]).astype(np.float32)
    homogeneous_points = np.column_stack([points, np.ones(len(points))]).astype(np.float32)
    chunks = (
        homogeneous_points[start : start + _QUERY_CHUNK_SIZE] for start in range(0, len(points), _QUERY_CHUNK_SIZE)
    )
    return np.concatenate([(chunk @ score_matrix).argmax(1) for chunk in chunks])
