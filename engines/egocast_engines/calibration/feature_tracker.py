"""Tracks corner features through one camera's video, with pyramidal Lucas-Kanade optical flow."""

from dataclasses import dataclass, replace
from typing import Self

import cv2
import numpy as np

from egocast.array_types import BoolArray, FloatArray, ImageArray, IntArray

_MAX_TRACK_DURATION_S = 1.5
"""Optical flow drifts, so a feature is dropped and detected again after this time."""
_DETECTION_INTERVAL_S = 0.25
_SAMPLE_INTERVAL_S = 0.09
_MAX_FRAME_GAP_S = 0.25
_MIN_SAMPLE_COUNT = 4
_MAX_ROUND_TRIP_ERROR_PX = 0.3
_WINDOW_SIZE_PX = 9
_PYRAMID_LEVEL_COUNT = 2
_MIN_CORNER_QUALITY = 0.002
_FEATURE_SPACING = 1 / 20
"""The minimum distance between features, as a fraction of the image's longer side."""


@dataclass(frozen=True)
class FeatureTracks:
    """N observations of features.

    Attributes:
        track_indices: The feature that each observation belongs to, (N,), in ascending order without gaps.
        times_s: The time of each observation, (N,).
        pixels: Each observation's x and y, (N, 2), in an image of `image_size`.
        image_size: The width and the height at which the features were tracked.
    """

    track_indices: IntArray
    times_s: FloatArray
    pixels: FloatArray
    image_size: tuple[int, int]

    @classmethod
    def from_samples(cls, samples: FloatArray, image_size: tuple[int, int], min_sample_count: int) -> Self:
        """Group `samples` (N, 4), with the columns id, time, x and y. Ids with too few samples are dropped."""
        ids = samples[:, 0].astype(int)
        samples = samples[np.bincount(ids)[ids] >= min_sample_count]
        samples = samples[np.argsort(samples[:, 0], kind="stable")]
        _, track_indices = np.unique(samples[:, 0], return_inverse=True)
        return cls(track_indices, samples[:, 1], samples[:, 2:], image_size)

    @property
    def track_count(self) -> int:
        """The number of features."""
        return int(self.track_indices.max(initial=-1)) + 1

    def select_tracks(self, selected_indices: IntArray) -> Self:
        """Return only the features in `selected_indices`, which must be in ascending order."""
        is_selected = np.isin(self.track_indices, selected_indices)
        track_indices = np.searchsorted(selected_indices, self.track_indices[is_selected])
        return type(self)(track_indices, self.times_s[is_selected], self.pixels[is_selected], self.image_size)

    def mirror_tracks(self) -> Self:
        """Return the tracks of the horizontally flipped video."""
        return replace(self, pixels=self.pixels * (-1, 1) + (self.image_size[0] - 1, 0))


def resize_image(image: ImageArray, size: tuple[int, int]) -> ImageArray:
    """Return `image` at the width and height `size`, without aliasing."""
    return np.asarray(cv2.resize(image, size, interpolation=cv2.INTER_AREA), np.uint8)


def match_points(
    source: ImageArray,
    target: ImageArray,
    points: FloatArray,
    predicted_points: FloatArray,
    window_size_px: int,
    pyramid_level_count: int,
) -> tuple[FloatArray, BoolArray]:
    """Find `points` (N, 2) of the grayscale image `source` in `target`, starting at `predicted_points` (N, 2).

    Returns:
        The points in `target`, (N, 2), and whether each one returns to its start when it is tracked backward, (N,).
    """

    def compute_flow(
        first: ImageArray, second: ImageArray, start_points: FloatArray, initial_points: FloatArray
    ) -> tuple[FloatArray, BoolArray]:
        end_points, status, _ = cv2.calcOpticalFlowPyrLK(
            first,
            second,
            start_points,
            initial_points.astype(np.float32),
            winSize=(window_size_px, window_size_px),
            maxLevel=pyramid_level_count,
            flags=cv2.OPTFLOW_USE_INITIAL_FLOW,
        )
        return np.asarray(end_points, np.float32), status.ravel() > 0

    matched_points, is_found = compute_flow(source, target, points, predicted_points)
    returned_points, has_returned = compute_flow(
        target, source, matched_points, matched_points + points - predicted_points
    )
    round_trip_errors_px = np.linalg.norm(returned_points - points, axis=1)
    return matched_points, is_found & has_returned & (round_trip_errors_px < _MAX_ROUND_TRIP_ERROR_PX)


class FeatureTracker:
    """Accumulates feature tracks from consecutive images. It keeps only the latest image.

    Args:
        image_size: The width and the height to which each image is scaled.
        max_feature_count: The number of features to track at a time.
    """

    def __init__(self, image_size: tuple[int, int], max_feature_count: int) -> None:
        self._image_size = image_size
        self._max_feature_count = max_feature_count
        self._previous_image: ImageArray | None = None
        self._previous_time_s = -np.inf
        self._detection_time_s = -np.inf
        self._sample_time_s = -np.inf
        self._next_id = 0
        # One row for each active feature.
        self._points = np.empty((0, 2), np.float32)
        self._ids = np.empty(0, int)
        self._start_times_s = np.empty(0)
        # Each element has the columns id, time, x and y.
        self._samples = [np.empty((0, 4))]

    def add_image(self, time_s: float, image: ImageArray) -> None:
        """Advance the features to the RGB `image`, which was captured at `time_s`."""
        gray_image = resize_image(np.asarray(cv2.cvtColor(image, cv2.COLOR_RGB2GRAY)), self._image_size)
        is_continuous = 0 < time_s - self._previous_time_s <= _MAX_FRAME_GAP_S
        self._select_features(is_continuous & (time_s - self._start_times_s <= _MAX_TRACK_DURATION_S))
        if self._previous_image is not None and len(self._points):
            self._points, is_matched = match_points(
                self._previous_image, gray_image, self._points, self._points, _WINDOW_SIZE_PX, _PYRAMID_LEVEL_COUNT
            )
            self._select_features(is_matched)
        self._previous_image = gray_image
        self._previous_time_s = time_s
        if time_s - self._sample_time_s < _SAMPLE_INTERVAL_S:
            return
        self._sample_time_s = time_s
        if time_s - self._detection_time_s >= _DETECTION_INTERVAL_S:
            self._detect_features(time_s, gray_image)
        self._samples.append(np.column_stack([self._ids, np.full(len(self._ids), time_s), self._points]))

    def _select_features(self, is_kept: BoolArray) -> None:
        self._points = self._points[is_kept]
        self._ids = self._ids[is_kept]
        self._start_times_s = self._start_times_s[is_kept]

    def _detect_features(self, time_s: float, image: ImageArray) -> None:
        missing_count = self._max_feature_count - len(self._points)
        if missing_count <= 0:
            return
        self._detection_time_s = time_s
        spacing_px = round(_FEATURE_SPACING * max(self._image_size))
        mask = np.full_like(image, 255)
        for x, y in self._points.round().astype(int).tolist():
            cv2.circle(mask, (x, y), spacing_px, (0,), cv2.FILLED)
        corners = cv2.goodFeaturesToTrack(image, missing_count, _MIN_CORNER_QUALITY, spacing_px, mask=mask)
        if corners is None:
            return
        self._points = np.vstack([self._points, corners.reshape(-1, 2)])
        self._ids = np.append(self._ids, self._next_id + np.arange(len(corners)))
        self._start_times_s = np.append(self._start_times_s, np.full(len(corners), time_s))
        self._next_id += len(corners)

    def get_tracks(self) -> FeatureTracks:
        """Return the tracks so far that are long enough to constrain the camera's motion."""
        return FeatureTracks.from_samples(np.vstack(self._samples), self._image_size, _MIN_SAMPLE_COUNT)
