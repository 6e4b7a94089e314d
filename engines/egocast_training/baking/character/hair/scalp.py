"""The surface of the mean skull, and the hairline on it.

An azimuth is in degrees from the front, and is positive on the left.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from egocast.array_types import FloatArray
from egocast.rotations import normalize_vectors
from egocast_training.baking.character.base_mesh import BaseMesh
from egocast_training.baking.character.skin import classify_head_vertices, fit_skin
from egocast_training.baking.character.surface import find_gaussian_neighbors

SKULL_CENTER = np.array([0, 1.625, 0.036])
_HAIRLINE_AZIMUTHS = [0, 25, 40, 50, 60, 68, 77, 84, 104, 120, 145, 180]
_HAIRLINE_Y = [1.678, 1.678, 1.67, 1.648, 1.626, 1.6, 1.6, 1.63, 1.63, 1.585, 1.556, 1.55]
# These bounds exclude the ears and the nose from the skull.
_SKULL_MIN = (-0.0715, 0, -1)
_SKULL_MAX = (0.0715, 2, 0.135)


def compute_azimuths(points: FloatArray) -> FloatArray:
    """Return the azimuths (...) of `points` (..., 3) around the skull."""
    return np.asarray(np.degrees(np.arctan2(points[..., 0], points[..., 2] - SKULL_CENTER[2])))


def create_directions(azimuths: FloatArray | float, elevations: FloatArray | float) -> FloatArray:
    """Return unit vectors (..., 3) for angles in degrees."""
    azimuths, elevations = np.broadcast_arrays(np.radians(azimuths), np.radians(elevations))
    horizontal = np.cos(elevations)
    return np.stack([horizontal * np.sin(azimuths), np.sin(elevations), horizontal * np.cos(azimuths)], -1)


def create_uniform_directions(count: int) -> FloatArray:
    """Return the unit vectors (`count`, 3) of a Fibonacci lattice."""
    indices = np.arange(count) + 0.5
    return create_directions(180 * (3 - np.sqrt(5)) * indices, np.degrees(np.arcsin(1 - 2 * indices / count)))


def measure_hairline_distances(points: FloatArray) -> FloatArray:
    """Return the approximate distances (...) of `points` (..., 3) from the hairline, which are positive in the hair."""
    azimuths = np.abs(compute_azimuths(points))
    heights = [np.interp(azimuths + step, _HAIRLINE_AZIMUTHS, _HAIRLINE_Y) for step in (-4, 0, 4)]
    slopes = (heights[2] - heights[0]) / 0.012
    return np.asarray((points[..., 1] - np.mean(heights, 0)) / np.hypot(1, slopes))


def measure_receding_distances(points: FloatArray) -> FloatArray:
    """Like `measure_hairline_distances`, for a head whose crown is bald."""
    upper_y = np.interp(np.abs(compute_azimuths(points)), [45, 70, 110, 180], [1.62, 1.668, 1.68, 1.665])
    return np.asarray(np.minimum(measure_hairline_distances(points), upper_y - points[..., 1]))


@dataclass(frozen=True, eq=False)
class Skull:
    """The distance `radii_m` (N,) of the head's surface from `SKULL_CENTER`, in each of `directions` (N, 3)."""

    directions: FloatArray
    radii_m: FloatArray

    @classmethod
    def from_base_mesh(cls, base: BaseMesh) -> Self:
        """Sample the head's mesh at its vertices, and at the centers of its faces."""
        skin = fit_skin(base)
        is_used = (skin.vertices[:, 1] > 1.47) & ~classify_head_vertices(skin)[1]
        centers = skin.vertices[skin.faces[is_used[skin.faces].all(1)]].mean(1)
        offsets = np.vstack([skin.vertices[is_used], centers]).clip(_SKULL_MIN, _SKULL_MAX) - SKULL_CENTER
        directions = create_uniform_directions(3000)
        indices, weights = find_gaussian_neighbors(directions, normalize_vectors(offsets), 8, 0.07)
        return cls(directions, np.vecdot(weights, np.linalg.norm(offsets, axis=1)[indices]))

    def compute_points(self, directions: FloatArray, heights_m: FloatArray | float = 0) -> FloatArray:
        """Return the points (..., 3) that are `heights_m` (...) above the scalp, in `directions` (..., 3)."""
        directions = normalize_vectors(directions)
        indices, weights = find_gaussian_neighbors(directions.reshape(-1, 3), self.directions, 16, 0.05)
        radii_m = np.vecdot(weights, self.radii_m[indices]).reshape(directions.shape[:-1])
        return np.asarray(SKULL_CENTER + (radii_m + heights_m)[..., None] * directions)

    def locate_hairline(self, azimuths: FloatArray) -> FloatArray:
        """Return the points (N, 3) of the hairline at `azimuths` (N,)."""
        points = self.compute_points(create_directions(azimuths[:, None], np.linspace(-60, 60, 240)))
        return np.asarray(points[np.arange(len(points)), np.abs(measure_hairline_distances(points)).argmin(1)])
