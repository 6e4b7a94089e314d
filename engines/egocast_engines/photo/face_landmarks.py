"""Detects the 478 landmarks of MediaPipe's Face Mesh."""

from typing import NamedTuple

import numpy as np

from egocast.array_types import FloatArray
from egocast_engines.photo.litert_runner import run_model
from egocast_engines.photo.pose_landmarks import EYES, MOUTH, PoseDetection
from egocast_engines.photo.roi import ImagePyramid, RegionOfInterest

_INPUT_PX = 256
_LEFT_EYE_CORNER = 263
_RIGHT_EYE_CORNER = 33
FACE_ROI_SCALE = 1.5
"""The model was trained on regions that are this much larger than the face."""
_INITIAL_RADII = (0.2, 0.26, 0.34)
"""As fractions of the torso's length."""
_ROI_ITERATION_COUNT = 3
_AUGMENTATION_SCALES = (0.94, 1, 1.06)
_MIN_FACE_LOGIT = 4
"""A clear face scores over 10. Near 0, the landmarks are often on hair or a collar."""


class _FaceDetection(NamedTuple):
    logit: float
    landmarks: FloatArray
    roi: RegionOfInterest
    """Frames `landmarks` as in the model's training."""


def _run_landmark_model(pyramid: ImagePyramid, roi: RegionOfInterest) -> _FaceDetection:
    landmarks, logit, _ = run_model("face_landmarks_detector", pyramid.sample_region(roi, _INPUT_PX))
    landmarks = landmarks.reshape(-1, 3)
    pixels = roi.transform_to_photo(landmarks[:, :2], _INPUT_PX)
    depths_px = -landmarks[:, 2] * 2 * roi.radius / _INPUT_PX

    eye_line = pixels[_LEFT_EYE_CORNER] - pixels[_RIGHT_EYE_CORNER]
    right = eye_line / np.linalg.norm(eye_line)
    up = np.array([right[1], -right[0]])
    axes = np.array([right, up])
    aligned_pixels = pixels @ axes.T
    min_corner = aligned_pixels.min(0)
    max_corner = aligned_pixels.max(0)
    center = (min_corner + max_corner) / 2 @ axes
    next_roi = RegionOfInterest(center, up * (max_corner - min_corner).max() / 2 * FACE_ROI_SCALE)
    return _FaceDetection(float(logit.item()), np.column_stack([pixels, depths_px]), next_roi)


def _refine_detection(pyramid: ImagePyramid, roi: RegionOfInterest) -> _FaceDetection:
    """Run the model repeatedly, each time on the region that frames the previous landmarks."""
    for _ in range(_ROI_ITERATION_COUNT - 1):
        roi = _run_landmark_model(pyramid, roi).roi
    return _run_landmark_model(pyramid, roi)


def detect_face_landmarks(pyramid: ImagePyramid, initial_rois: list[RegionOfInterest]) -> FloatArray | None:
    """Find the landmarks of one face, starting from each of `initial_rois`.

    Returns:
        Shape (478, 3): column, row, and distance toward the camera in pixels. None if no face is visible.
    """
    best = max((_refine_detection(pyramid, roi) for roi in initial_rois), key=lambda candidate: candidate.logit)
    if best.logit < _MIN_FACE_LOGIT:
        return None
    rois = [RegionOfInterest(best.roi.center, best.roi.up * scale) for scale in _AUGMENTATION_SCALES]
    return np.asarray(np.mean([_run_landmark_model(pyramid, roi).landmarks for roi in rois], 0))


def detect_face_on_body(pyramid: ImagePyramid, detection: PoseDetection) -> FloatArray | None:
    """Return the result of `detect_face_landmarks` for the person in `detection`."""
    center = 0.7 * detection.pixels[EYES].mean(0) + 0.3 * detection.pixels[MOUTH].mean(0)
    torso_up = detection.roi.up_direction * detection.torso_length_px
    return detect_face_landmarks(pyramid, [RegionOfInterest(center, torso_up * radius) for radius in _INITIAL_RADII])
