"""Runs the tracker's keypoint detectors on a few images, for any assumed camera."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from egocast.array_types import FloatArray, ImageArray
from egocast.devices.rig import Camera
from egocast_engines.paths import ModelPaths
from egocast_engines.runtime import Network
from egocast_engines.segmentation import SegmentationClass
from egocast_engines.tracker.canonical_views import CANONICAL_VIEWS, remap_to_canonical_view
from egocast_engines.tracker.features import unproject_keypoints

_LOG_DIRECTION_ERROR_CHANNEL = 3


@dataclass(frozen=True)
class Detections:
    """The detector's outputs for N images.

    Attributes:
        points: The keypoints, (N, K, 3), relative to the camera and in the headset's axes, in meters.
        log_errors: The logarithm of each keypoint's expected direction error, (N, K).
        person_probabilities: The probability that each image shows the subject, (N,).
        subject_masks: 1 on the subject and 0 elsewhere, over the canonical view, (N, size, size).
    """

    points: FloatArray
    log_errors: FloatArray
    person_probabilities: FloatArray
    subject_masks: FloatArray


@cache
def _load_detector(model_paths: ModelPaths, view_name: str) -> Network:
    return Network(model_paths.get_path(view_name))


def detect_keypoints(
    model_paths: ModelPaths, view_name: str, camera: Camera, images: Sequence[ImageArray]
) -> Detections:
    """Run the detector of the canonical view `view_name` on `images`, as if `camera` had captured them."""
    view = CANONICAL_VIEWS[view_name]
    views = np.array([remap_to_canonical_view(image, camera, view) for image in images])
    keypoints, person_probabilities, class_scores = _load_detector(model_paths, view_name).run_inference(
        ("keypoints", "person", "parts"), pictures=views
    )
    return Detections(
        points=unproject_keypoints(keypoints, view) @ view.head_from_view.T,
        log_errors=keypoints[..., _LOG_DIRECTION_ERROR_CHANNEL],
        person_probabilities=person_probabilities,
        subject_masks=(class_scores.argmax(1) != SegmentationClass.BACKGROUND).astype(np.float32),
    )
