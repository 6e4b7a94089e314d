"""Measures several candidates for each body part's color, among which the texture generator chooses.

A plain mean is contaminated by the floor, which the pixels of a distant leg are blended with, and by shadows.
"""

from collections.abc import Sequence

import cv2
import numpy as np

from egocast.array_types import FloatArray
from egocast_engines.avatar.observation.camera_observation import CameraObservation, KeyframeObservation
from egocast_engines.color import LUMINANCE_WEIGHTS, compute_log_ratios
from egocast_engines.segmentation import SegmentationClass
from egocast_engines.tracker.canonical_views import CANONICAL_VIEWS

CANDIDATE_COUNT = 7
COLOR_CANDIDATES_SHAPE = (len(CANONICAL_VIEWS), len(SegmentationClass), CANDIDATE_COUNT, 6)

# The avatar networks were trained with these values.
_MIN_PROBABILITY = 0.3
_MAX_PIXEL_COUNT = 500
"""For each class in one image."""
_MAX_FACE_DISTANCE_M = 0.15
_FACE_AREA_WEIGHT = 0.003
_MEAN_SHIFT_STEP_COUNT = 3
_LOG_CHROMA_SCALE = 0.12
_LOG_BRIGHTNESS_SCALE = 0.5
# The columns of `_collect_pixels`.
_COLOR = slice(0, 3)
_UPWARD_NORMAL, _WEIGHT, _INTERIOR = 3, 4, 5


def _collect_pixels(observation: CameraObservation, keyframe: KeyframeObservation) -> list[FloatArray]:
    """Return a subsample (N, 6) of each class's pixels."""
    size = observation.view.shape[:2]
    # Pixels outside the body select the appended zero with their index of -1.
    upward_normals = np.append(keyframe.normals @ keyframe.up, 0)[observation.patch_indices]
    distances = observation.distances
    areas = np.where(distances < _MAX_FACE_DISTANCE_M, _FACE_AREA_WEIGHT, distances.clip(0.2, 1.2) ** 2).ravel()
    values = np.dstack([observation.view, cv2.resize(upward_normals.astype(np.float32), size)]).reshape(-1, 4)
    probabilities = observation.part_probabilities.reshape(len(values), -1)
    eroded = cv2.erode(observation.part_probabilities, np.ones((3, 3), np.uint8)).reshape(probabilities.shape)
    pixels_by_class = []
    for part in SegmentationClass:
        indices = np.flatnonzero(probabilities[:, part] > _MIN_PROBABILITY)
        stride = len(indices) // _MAX_PIXEL_COUNT | 1
        indices = indices[::stride]
        weights = stride * areas[indices] * probabilities[indices, part] ** 4 * (100 / len(values))
        pixels_by_class.append(np.column_stack([values[indices], weights, eroded[indices, part] ** 4]))
    return pixels_by_class


def _summarize_pixels(pixels: FloatArray, weights: FloatArray) -> FloatArray:
    """Return the weighted mean color and upward normal, the colors' standard deviation, and the total weight."""
    total = weights.sum()
    mean = weights @ pixels[:, :_WEIGHT] / (total + 1e-12)
    deviations = pixels[:, _COLOR] - mean[_COLOR]
    return np.array([*mean, np.sqrt(weights @ np.vecdot(deviations, deviations) / (3 * total + 1e-12)), total])


def _compute_affinities(colors: FloatArray, reference: FloatArray) -> FloatArray:
    """Return weights (N,) that are high for those of `colors` that are `reference` under other lighting."""
    log_ratios = compute_log_ratios(colors, reference)
    log_brightness = log_ratios @ np.full(3, 1 / 3, np.float32)
    log_chroma = (log_ratios - log_brightness[:, None]) / _LOG_CHROMA_SCALE
    return np.asarray(1 / (1 + np.vecdot(log_chroma, log_chroma) + (log_brightness / _LOG_BRIGHTNESS_SCALE) ** 2) ** 2)


def _compute_candidates(pixels: FloatArray) -> FloatArray:
    """Return the candidates (CANDIDATE_COUNT, 6) for one class's `pixels` from one camera."""
    colors = pixels[:, _COLOR]
    weights = pixels[:, _WEIGHT]
    interior_weights = weights * pixels[:, _INTERIOR]
    mode_weights = interior_weights
    for _ in range(_MEAN_SHIFT_STEP_COUNT):
        mode = mode_weights @ colors / (mode_weights.sum() + 1e-12)
        mode_weights = interior_weights * _compute_affinities(colors, mode)
    luminances = colors @ LUMINANCE_WEIGHTS + 0.02
    brightness = np.square(np.square(luminances / (mode @ LUMINANCE_WEIGHTS + 0.02))).clip(0.05, 20)
    upward = pixels[:, _UPWARD_NORMAL].clip(0, 1) ** 2
    weightings = [
        weights,
        interior_weights,
        mode_weights,
        mode_weights * brightness,
        interior_weights / brightness,
        interior_weights * upward**2,
        interior_weights * (1 - upward) ** 4,
    ]
    return np.array([_summarize_pixels(pixels, weighting) for weighting in weightings])


def compute_color_candidates(keyframes: Sequence[KeyframeObservation]) -> FloatArray:
    """Measure each `SegmentationClass` in each camera's images.

    Returns:
        Shape `COLOR_CANDIDATES_SHAPE`. The candidates are the mean; the mean away from the edges; the mode; the bright
        pixels near the mode; the dark pixels; the surfaces that face up; and the vertical surfaces. Each has an RGB
        color, the upward component of its normal, its standard deviation, and its weight per keyframe.
    """
    candidates = np.zeros(COLOR_CANDIDATES_SHAPE, np.float32)
    for camera_index, camera_name in enumerate(CANONICAL_VIEWS):
        pixels_by_image = [
            _collect_pixels(observation, keyframe)
            for keyframe in keyframes
            for observation in keyframe.camera_observations
            if observation.camera_name == camera_name
        ]
        for part, pixels in enumerate(zip(*pixels_by_image, strict=True)):
            candidates[camera_index, part] = _compute_candidates(np.vstack(pixels, dtype=np.float32))
    candidates[..., -1] /= len(keyframes)
    return candidates
