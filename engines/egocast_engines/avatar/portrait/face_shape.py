"""Fits the head's shape to the face landmarks, with a Gaussian process prior over smooth, symmetric deformations."""

import numpy as np

from egocast.array_types import FloatArray
from egocast_engines.avatar.character.body_shape import compute_smoothstep
from egocast_engines.avatar.portrait.frontal_view import get_face_origin
from egocast_engines.body_model import load_body_model
from egocast_engines.mesh_utils import find_nearest_indices
from egocast_engines.photo.face import SURFACE_LANDMARKS, Face, load_reference_landmarks

_PROPORTION_KERNEL_M = (0.08, 0.008)
"""The length scale and the standard deviation of the head's proportions."""
_FEATURE_KERNELS_M = ((0.025, 0.0025), (0.009, 0.0009))
"""The same for the jaw, the cheeks and the nose, and for the lips and the eyelids."""
_MIRROR_SIGNS = np.array([-1, 1, 1])
_LANDMARK_STD_M = 0.0008
_LANDMARK_STD_PX = 0.6
_DEPTH_STD_M = 0.015
"""One photo barely measures depth, and neighboring landmarks have correlated errors."""
_DEPTH_WEIGHT = 0.5


def _compute_kernels(points: FloatArray, landmarks: FloatArray) -> FloatArray:
    """Return each axis's prior covariance (3, N, L) of the offsets at `points` (N, 3) and `landmarks` (L, 3).

    Distances are in the frontal plane, so that the eyeballs and the teeth move with the skin in front of them.
    """
    feature_weights = compute_smoothstep(points[:, 2:], -0.11, -0.055).astype(np.float32)
    x, y = points[:, :2, None].astype(np.float32).transpose(1, 0, 2)
    landmark_x, landmark_y = landmarks[:, :2].astype(np.float32).T

    def compute_kernel(squared_distances: FloatArray) -> FloatArray:
        proportions, *features = (
            std**2 * np.exp(np.maximum(squared_distances / (-2 * length**2), -30))
            for length, std in (_PROPORTION_KERNEL_M, *_FEATURE_KERNELS_M)
        )
        return np.asarray(proportions + feature_weights * sum(features))

    direct, mirrored = (compute_kernel((x - side * landmark_x) ** 2 + (y - landmark_y) ** 2) for side in (1, -1))
    return np.array([(direct + int(sign) * mirrored) / 2 for sign in _MIRROR_SIGNS])


def measure_landmark_offsets(face: Face) -> FloatArray:
    """Return the offsets (468, 3) of the landmarks of `face` from the mean head's, in meters."""
    return (face.compute_aligned_landmarks() - load_reference_landmarks())[SURFACE_LANDMARKS]


def fit_face_offsets(face: Face, resting_offsets: FloatArray, prior_offsets: FloatArray) -> FloatArray:
    """Return an `AppearanceLayer`'s `face_offsets` (V, 3).

    Args:
        face: The face, whose size and yaw set the precision of its landmarks.
        resting_offsets: The result of `remove_expression`.
        prior_offsets: Shape (V, 3): the prior's mean. It determines what the landmarks do not: the brow ridge, the
            skull and the neck.
    """
    points = load_body_model().v_template - get_face_origin()
    reference = load_reference_landmarks()[SURFACE_LANDMARKS]
    prior_landmarks = reference + prior_offsets[find_nearest_indices(reference, points)]
    landmarks = reference + resting_offsets
    # The landmarks have no absolute position or scale, so they take the prior's.
    scale = np.sqrt(prior_landmarks.var(0).sum() / landmarks.var(0).sum())
    residuals = scale * (landmarks - landmarks.mean(0)) + prior_landmarks.mean(0) - prior_landmarks
    residuals[:, 2] *= _DEPTH_WEIGHT

    std_m = np.hypot(_LANDMARK_STD_M, _LANDMARK_STD_PX / face.px_per_m) / np.cos(np.radians(face.yaw_deg)) ** 4
    noise = np.array([std_m, std_m, _DEPTH_STD_M])[:, None, None] ** 2 * np.eye(len(reference))
    coefficients = np.linalg.solve(_compute_kernels(reference, reference) + noise, residuals.T[..., None])

    _, y, z = points.T
    head_weights = compute_smoothstep(y + 0.5 * z, -0.2, -0.13)
    indices = np.flatnonzero(head_weights)
    # No landmark measures the skull, so it continues the offsets of the forehead and the temples.
    queries = points[indices].clip(reference.min(0) - (0, 0.02, np.inf), reference.max(0))
    offsets = np.zeros_like(points, np.float32)
    offsets[indices] = (_compute_kernels(queries, reference) @ coefficients)[..., 0].T
    offsets[:, 1:] *= compute_smoothstep(z, -0.16, -0.04)[:, None]
    return np.asarray(prior_offsets + offsets * head_weights[:, None], np.float32)
