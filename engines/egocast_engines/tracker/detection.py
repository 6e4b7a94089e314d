"""Runs the keypoint detectors, and maps their results back to the cameras' images."""

from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np

from egocast.array_types import FloatArray, ImageArray
from egocast.devices.rig import Camera, Rig
from egocast.recording.recording import SensorFrame
from egocast_engines.runtime import Network
from egocast_engines.runtime.compiled_function import CompiledFunction
from egocast_engines.runtime.records import Packed
from egocast_engines.tracker.canonical_views import CANONICAL_VIEWS, remap_to_canonical_view
from egocast_engines.tracker.features import Detections, saturate_probability, unproject_keypoints
from egocast_engines.tracker.ik_solver import PREDICTED_JOINT_COUNT
from egocast_engines.tracker.keypoints import KEYPOINT_COUNT, MIRRORED_KEYPOINTS

type DetectionBatch = Sequence[tuple[Rig, SensorFrame]]

VIEW_INDICES = {name: index for index, name in enumerate(CANONICAL_VIEWS)}
_HALF_CONFIDENCE_ERROR = 0.06
"""The expected error, in view coordinates, of a keypoint whose confidence is 0.5. It is about 4°."""
_MAX_MEAN_LOG_UNCERTAINTIES = {"front": -1.8, "back": -1.5}
_PLAUSIBILITY_RAMP = 0.15
_MIRROR_SIGNS = np.array([-1, 1, 1, 1, 1], np.float32)
_NO_GRAVITY = np.zeros(5)
DETECTOR_OUTPUT_NAMES = ("keypoints", "person", "gravity")


@dataclass
class DetectorOutputs:
    """A detector's outputs for one image.

    Attributes:
        keypoints: View coordinates, log distance and two log expected errors, (K, 5).
        person: The probability that the wearer is in view.
        gravity: As in `Detections`, (5,).
        has_gravity: 0 if the network lacks that output, and otherwise 1.
    """

    keypoints: FloatArray
    person: float
    gravity: FloatArray
    has_gravity: float

    @classmethod
    def from_outputs(cls, keypoints: Any, person: Any, gravity: Any = None) -> Self:
        """Create a record from one row of those of `DETECTOR_OUTPUT_NAMES` that the network has."""
        return cls(keypoints, person, _NO_GRAVITY if gravity is None else gravity, float(gravity is not None))


NO_IMAGE_OUTPUTS = DetectorOutputs.from_outputs(np.zeros((KEYPOINT_COUNT, 5)), 0.0)


def average_mirrored_outputs(outputs: DetectorOutputs, mirrored: DetectorOutputs) -> tuple[DetectorOutputs]:
    """Return the mean of the `outputs` for an image and those for its mirror image."""
    outputs.keypoints = (outputs.keypoints + mirrored.keypoints[MIRRORED_KEYPOINTS] * _MIRROR_SIGNS) / 2
    outputs.person = (outputs.person + mirrored.person) / 2
    outputs.gravity = (outputs.gravity + mirrored.gravity * _MIRROR_SIGNS) / 2
    return (outputs,)


def _compute_plausibility(view_name: str, keypoints: FloatArray) -> Any:
    """Return 0 if the detector is uncertain of nearly all `keypoints` (K, 5), and otherwise 1.

    A detector without a `gravity` output was not trained on third-person views or test patterns, and its `person`
    output accepts them. Its uncertainties do not.
    """
    margin = _MAX_MEAN_LOG_UNCERTAINTIES[view_name] - keypoints[:PREDICTED_JOINT_COUNT, 3].mean()
    return (margin / _PLAUSIBILITY_RAMP).clip(0, 1)


def _convert_view_outputs(view_name: str, outputs: DetectorOutputs) -> tuple[Any, ...]:
    """Return one view's row of each field of `Detections`."""
    weight = saturate_probability(outputs.person)
    plausibility = np.maximum(_compute_plausibility(view_name, outputs.keypoints), outputs.has_gravity)
    points = unproject_keypoints(outputs.keypoints, CANONICAL_VIEWS[view_name])
    return points, outputs.keypoints[:, 3:], weight * plausibility, outputs.gravity, weight * outputs.has_gravity


def build_detections(*view_outputs: DetectorOutputs) -> tuple[Detections]:
    """Combine the outputs of each canonical view's detector."""
    rows = map(_convert_view_outputs, CANONICAL_VIEWS, view_outputs)
    return (Detections(*map(np.stack, zip(*rows, strict=True))),)


_average_mirrored_outputs = CompiledFunction(average_mirrored_outputs)
_build_detections = CompiledFunction(build_detections)


def remap_batch(batch: DetectionBatch, view_name: str) -> dict[int, ImageArray]:
    """Return the canonical view `view_name` of each row of `batch` that has an image from that camera."""
    return {
        row: remap_to_canonical_view(sensor_frame.frames[view_name], camera, CANONICAL_VIEWS[view_name])
        for row, (rig, sensor_frame) in enumerate(batch)
        if view_name in sensor_frame.frames and (camera := getattr(rig, view_name))
    }


class KeypointDetectors:
    """The detectors of both canonical views.

    Args:
        paths: Each view's ONNX file, by the view's name.
        thread_count: If it is over 1, one thread runs the back view's detector while the others run the front view's.
        uses_mirror_images: Whether to also detect in each image's mirror image, and average the two results.
    """

    def __init__(self, paths: Mapping[str, Path], thread_count: int, uses_mirror_images: bool) -> None:
        self._uses_mirror_images = uses_mirror_images
        thread_counts = {"front": max(thread_count - 1, 1), "back": 1}
        self._networks = {name: Network(path, thread_counts[name]) for name, path in paths.items()}
        self._back_view_executor = ThreadPoolExecutor(1, "back-view") if thread_count > 1 else None

    def _run_detector(self, view_name: str, batch: DetectionBatch) -> list[Any]:
        """Return one view's `DetectorOutputs` for each row of `batch`. They may be packed."""
        images_by_row = remap_batch(batch, view_name)
        if not images_by_row:
            return [NO_IMAGE_OUTPUTS] * len(batch)
        images = np.array(list(images_by_row.values()))
        if self._uses_mirror_images:
            images = np.concatenate([images, images[:, :, ::-1]])
        network = self._networks[view_name]
        output_names = [name for name in DETECTOR_OUTPUT_NAMES if name in network.output_names]
        outputs: list[Any] = list(
            map(DetectorOutputs.from_outputs, *network.run_inference(output_names, pictures=images))
        )
        if self._uses_mirror_images:
            outputs = [mean for (mean,) in map(_average_mirrored_outputs, outputs, outputs[len(images_by_row) :])]
        outputs_by_row = dict(zip(images_by_row, outputs, strict=True))
        return [outputs_by_row.get(row, NO_IMAGE_OUTPUTS) for row in range(len(batch))]

    def detect_keypoints(self, batch: DetectionBatch) -> list[Packed[Detections]]:
        """Return the detections in each pair's frames, through that pair's rig."""
        if self._back_view_executor:
            back_future = self._back_view_executor.submit(self._run_detector, "back", batch)
            front_outputs = self._run_detector("front", batch)
            back_outputs = back_future.result()
        else:
            front_outputs = self._run_detector("front", batch)
            back_outputs = self._run_detector("back", batch)
        return [detections for (detections,) in map(_build_detections, front_outputs, back_outputs)]


def compute_keypoint_confidence(detections: Detections) -> FloatArray:
    """Return each keypoint's confidence (..., C, K), from 0 to 1. It is low for a keypoint that is hidden."""
    relative_errors = np.exp(detections.log_uncertainty[..., 0]) / _HALF_CONFIDENCE_ERROR
    confidence: FloatArray = detections.person_probability[..., None] / (1 + relative_errors**2)
    return confidence


def project_detections(detections: Detections, view_name: str, camera: Camera) -> tuple[FloatArray, FloatArray]:
    """Return one view's keypoints in the pixels of `camera` (K, 2), and their confidence (K,).

    A keypoint that the camera cannot see is at NaN, with a confidence of zero.
    """
    view_index = VIEW_INDICES[view_name]
    camera_from_view = camera.head_from_camera.T @ CANONICAL_VIEWS[view_name].head_from_view
    pixels = camera.project_points(detections.points[view_index] @ camera_from_view.T)
    confidence = compute_keypoint_confidence(detections)[view_index]
    is_visible = np.isfinite(pixels[:, 0]) & (confidence > 0)
    return np.where(is_visible[:, None], pixels, np.nan), confidence * is_visible
