"""The residuals of feature tracks: how far each feature is from being a static point in the room."""

import numpy as np

from egocast.array_types import BoolArray, FloatArray
from egocast.rotations import normalize_vectors
from egocast_engines.calibration.camera_motion import FLOOR_HEIGHT, LOG_FOCAL_SCALE, MovingCamera
from egocast_engines.calibration.feature_tracker import FeatureTracks

_MAX_INVERSE_DEPTH_PER_M = 1.5
"""Nearer features are mostly on the subject."""
_PARALLAX_REGULARIZATION_M2 = 1e-8


class TrackModel:
    """Models each of T tracks as a static point, whose inverse depth is eliminated by linear least squares.

    Args:
        moving_camera: The camera, at the tracks' image size.
        tracks: The observations.
    """

    def __init__(self, moving_camera: MovingCamera, tracks: FeatureTracks) -> None:
        self._moving_camera = moving_camera
        self._tracks = tracks
        self._counts = np.bincount(tracks.track_indices)
        self._starts = np.cumsum(self._counts) - self._counts
        self._sample_indices = np.arange(len(tracks.track_indices)) - self._starts[tracks.track_indices]

    def _compute_means(self, values: FloatArray) -> FloatArray:
        """Return the mean (T, D) of `values` (N, D) over each track."""
        return np.asarray(np.add.reduceat(values, self._starts) / self._counts[:, None])

    def _subtract_means(self, values: FloatArray) -> FloatArray:
        return values - self._compute_means(values)[self._tracks.track_indices]

    def compute_motions_rad(self) -> FloatArray:
        """Return the RMS angle (T,) of each feature from its mean direction in the camera's axes."""
        offsets = self._subtract_means(self._moving_camera.unproject_pixels(self._tracks.pixels))
        return np.asarray(np.sqrt(self._compute_means(offsets**2).sum(1)))

    def _linearize_tracks(self, parameters: FloatArray) -> tuple[FloatArray, FloatArray, FloatArray, FloatArray]:
        """Express each observation's angular error as `errors + inverse_depth * parallaxes`.

        Returns:
            `errors` (N, 3), `parallaxes` (N, 3), the best inverse depths (T,), and those of the floor (T,).
        """
        origins, directions = self._moving_camera.cast_rays(parameters, self._tracks.times_s, self._tracks.pixels)
        mean_origins = self._compute_means(origins)
        mean_directions = normalize_vectors(self._compute_means(directions))

        def compute_perpendicular_offsets(vectors: FloatArray) -> FloatArray:
            return self._subtract_means(vectors - directions * np.vecdot(directions, vectors)[:, None])

        errors = compute_perpendicular_offsets(mean_directions[self._tracks.track_indices])
        parallaxes = compute_perpendicular_offsets(mean_origins[self._tracks.track_indices] - origins)
        squared_parallaxes = self._compute_means(parallaxes**2).sum(1) + _PARALLAX_REGULARIZATION_M2
        best_inverse_depths = -self._compute_means(errors * parallaxes).sum(1) / squared_parallaxes
        floor_inverse_depths = mean_directions[:, 1] / (parameters[FLOOR_HEIGHT] - mean_origins[:, 1])
        return errors, parallaxes, best_inverse_depths, floor_inverse_depths

    def find_floor_tracks(self, parameters: FloatArray, tolerance: float) -> BoolArray:
        """Return whether each track's inverse depth is the floor's, within the relative `tolerance`, (T,)."""
        _, _, best_inverse_depths, floor_inverse_depths = self._linearize_tracks(parameters)
        return np.asarray(np.abs(best_inverse_depths - floor_inverse_depths) < tolerance * floor_inverse_depths)

    def compute_residuals(self, parameters: FloatArray, is_on_floor: BoolArray | bool = False) -> FloatArray:
        """Return one zero-padded row for each track, whose norm is the track's RMS angular error in radians.

        Args:
            parameters: The corrections to the camera.
            is_on_floor: Whether each track, (T,), is constrained to the floor. The others may have any depth.
        """
        track_indices = self._tracks.track_indices
        errors, parallaxes, best_inverse_depths, floor_inverse_depths = self._linearize_tracks(parameters)
        free_inverse_depths = best_inverse_depths.clip(0, _MAX_INVERSE_DEPTH_PER_M)
        errors += np.where(is_on_floor, floor_inverse_depths, free_inverse_depths)[track_indices, None] * parallaxes
        # A longer focal length reduces every angle, which must not count as an improvement.
        scales = np.exp(parameters[LOG_FOCAL_SCALE]) / np.sqrt(self._counts)
        residuals = np.zeros((len(self._counts), self._counts.max(), 3))
        residuals[track_indices, self._sample_indices] = errors * scales[track_indices, None]
        return residuals.reshape(len(self._counts), -1)
