"""Maps an SMPL mesh into the texture of an avatar."""

import numpy as np

from egocast.array_types import FloatArray
from egocast.body.avatar import Avatar
from egocast.body.skeleton import HEAD
from egocast.rotations import normalize_vectors
from egocast_engines.mesh_utils import find_nearest_indices
from egocast_engines.smpl.model_loader import SmplModel

_NORMAL_WEIGHT_M = 0.01
"""The distance that a unit difference between two normals counts as."""
_PROBE_HEIGHT_M = 0.003
"""The search starts this far above the surface, so that it finds the lips and lids, and not what is behind them."""
_HEAD_SCALES = np.linspace(1, 1.16, 9)
_MAX_HEAD_SAMPLE_COUNT = 300


def transfer_uvs(avatar: Avatar, vertices: FloatArray, model: SmplModel) -> FloatArray:
    """Return the texture coordinates in `avatar` of the corners of `model`'s triangles, (F, 3, 2).

    Args:
        avatar: The source of the texture.
        vertices: The model's vertices in the avatar's rest pose, (V, 3).
        model: The source of the triangles and the skinning weights.
    """
    source_corners = avatar.vertices[avatar.triangles]
    source_features = _compute_features(source_corners, 0)
    corners = _match_head_size(vertices, model, source_features)[model.faces]
    # All three corners are mapped through the one nearest triangle of the avatar, so none crosses a UV seam.
    nearest = find_nearest_indices(_compute_features(corners, _PROBE_HEIGHT_M), source_features)
    origins = source_corners[nearest, :1]
    barycentric_weights = (corners - origins) @ np.linalg.pinv(source_corners[nearest, 1:] - origins)
    source_uvs = avatar.uvs[avatar.triangles[nearest]]
    uvs: FloatArray = source_uvs[:, :1] + barycentric_weights @ (source_uvs[:, 1:] - source_uvs[:, :1])
    return uvs


def _compute_features(corners: FloatArray, height_m: float) -> FloatArray:
    """Return the point `height_m` above each triangle of `corners` (F, 3, 3), and its weighted normal, (F, 6)."""
    normals = normalize_vectors(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]))
    return np.hstack([corners.mean(axis=1) + height_m * normals, _NORMAL_WEIGHT_M * normals])


def _match_head_size(vertices: FloatArray, model: SmplModel, source_features: FloatArray) -> FloatArray:
    """Return `vertices` with the head scaled to the avatar's, which may be larger than life.

    A head inside the avatar's would receive the texture of the teeth and of the mouth's cavity.
    """
    head_weights = model.weights[:, HEAD]
    is_head = head_weights > 0.9
    head_center = (vertices[is_head].min(axis=0) + vertices[is_head].max(axis=0)) / 2
    head_faces = model.faces[is_head[model.faces].all(axis=1)]
    sample_faces = head_faces[:: len(head_faces) // _MAX_HEAD_SAMPLE_COUNT + 1]

    def compute_mismatch_m(candidate: FloatArray) -> float:
        features = _compute_features(candidate[sample_faces], 0)
        offsets = features - source_features[find_nearest_indices(features, source_features)]
        return float(np.linalg.norm(offsets, axis=1).mean())

    candidates = [vertices + (scale - 1) * head_weights[:, None] * (vertices - head_center) for scale in _HEAD_SCALES]
    best_candidate: FloatArray = min(candidates, key=compute_mismatch_m)
    return best_candidate
