"""A face in a photo, and its pose relative to the mean head.

The face frame has its origin at the midpoint of the eyes, +X to the person's left, +Y up and +Z forward, in meters.
"""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from egocast.array_types import FloatArray
from egocast_engines.paths import ASSETS_DIRECTORY
from egocast_engines.photo.roi import ImagePyramid

REFERENCE_LANDMARKS_PATH = ASSETS_DIRECTORY / "face_landmarks.npy"
SURFACE_LANDMARKS = slice(468)
"""The landmarks on the skin. The last ten are on the irises."""

_MAX_YAW_DEG = 50
_FLIP_ROWS = np.array([1, -1, 1])


@cache
def load_reference_landmarks() -> FloatArray:
    """Return the landmarks (478, 3) that the network detects on the mean head, in the face frame."""
    return np.asarray(np.load(REFERENCE_LANDMARKS_PATH), float)


@dataclass(frozen=True, eq=False)
class Face:
    """One face. A photo has no scale, so the face is taken to have the mean head's size."""

    pyramid: ImagePyramid
    landmarks: FloatArray
    """Shape (478, 3): column, row, and distance toward the camera, in the photo's pixels."""

    @cached_property
    def px_per_m(self) -> float:
        """The photo's scale at the face."""
        return float(np.sqrt(self.landmarks.var(0).sum() / load_reference_landmarks().var(0).sum()))

    @cached_property
    def camera_from_face(self) -> FloatArray:
        """The rotation (3, 3) from the face frame to axes that point right, up and toward the camera."""
        centered = (self.landmarks - self.landmarks.mean(0)) * _FLIP_ROWS
        left_vectors, _, right_vectors = np.linalg.svd(centered.T @ load_reference_landmarks())
        return np.asarray(left_vectors @ right_vectors)

    @property
    def yaw_deg(self) -> float:
        """The head's turn, which is positive toward the person's left."""
        return float(np.degrees(np.arcsin(-self.camera_from_face[2, 0])))

    @property
    def is_frontal(self) -> bool:
        """Whether enough of both sides of the face is visible to measure it."""
        return abs(self.yaw_deg) <= _MAX_YAW_DEG

    @property
    def up_direction(self) -> FloatArray:
        """Shape (2,): the unit vector toward the top of the head, as a column and a row."""
        up = self.camera_from_face[:2, 1] * (1, -1)
        return np.asarray(up / np.linalg.norm(up))

    def compute_aligned_landmarks(self) -> FloatArray:
        """Return the landmarks (478, 3) in the face frame."""
        centered = (self.landmarks - self.landmarks.mean(0)) * _FLIP_ROWS / self.px_per_m
        return np.asarray(centered @ self.camera_from_face + load_reference_landmarks().mean(0))

    def project_points(self, points: FloatArray) -> FloatArray:
        """Return the columns and rows (..., 2) of `points` (..., 3) in the face frame."""
        centered = (points - load_reference_landmarks().mean(0)) @ self.camera_from_face.T
        return np.asarray((centered * _FLIP_ROWS * self.px_per_m + self.landmarks.mean(0))[..., :2])
