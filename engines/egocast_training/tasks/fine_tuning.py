"""Batches for fine-tuning a keypoint detector on stored frames."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from egocast.array_types import FloatArray, ImageArray
from egocast_engines.tracker.canonical_views import CANONICAL_VIEWS
from egocast_engines.tracker.keypoints import MIRRORED_KEYPOINTS
from egocast_training.datasets.tracker_shards import IGNORE_LABEL, TrackerShard
from egocast_training.engine.trainer import ArrayDict, TensorDict, TrainingTask, stack_examples
from egocast_training.models.keypoint_detector import KeypointDetector
from egocast_training.synthetic.online.distractors import generate_negative_image
from egocast_training.synthetic.online.frame_sampler import LabeledImages
from egocast_training.tasks.keypoints import compute_detector_losses

_BATCH_SIZE = 48
_NEGATIVE_PROBABILITY = 0.02


def _warp_image(
    image: ImageArray, matrix: FloatArray, shift: FloatArray, interpolation: int, border: int
) -> ImageArray:
    """Apply `matrix` (2, 2) about the center, and then `shift` (2,) in view coordinates."""
    size = len(image)
    center = np.full(2, (size - 1) / 2)
    affine = np.column_stack([matrix, center - matrix @ center + shift * size / 2])
    return np.asarray(cv2.warpAffine(image, affine, (size, size), flags=interpolation, borderValue=(border,)))


def _vary_tones(image: ImageArray, rng: np.random.Generator) -> ImageArray:
    tones = np.linspace(0, 1, 256)[:, None, None] ** np.exp(rng.normal(0, 0.15))
    tones = tones * np.exp(rng.normal(0, 0.06, 3) + rng.normal(0, 0.12))
    return np.asarray(cv2.LUT(image, (255 * tones).clip(0, 255).astype(np.uint8)), np.uint8)


def _create_example(shard: TrackerShard, index: int, view_name: str, rng: np.random.Generator) -> ArrayDict:
    """Return one row of each field of `LabeledImages`."""
    view, view_index = CANONICAL_VIEWS[view_name], list(CANONICAL_VIEWS).index(view_name)
    # A rotation about a radially symmetric lens's axis is exact, and a mirrored subject is another subject.
    angle, sign = rng.normal(0, 0.13), rng.choice([1, -1])
    matrix = np.array([[sign * np.cos(angle), -np.sin(angle)], [sign * np.sin(angle), np.cos(angle)]])
    shift = rng.uniform(-0.02, 0.02, 2)
    image = _warp_image(shard.decode_image(index, view_index), matrix, shift, cv2.INTER_LINEAR, 0)
    segmentation = shard.decode_segmentation(index, view_index)
    points = shard.arrays["points"][index, view_index]
    points = points if sign > 0 else points[MIRRORED_KEYPOINTS]
    log_distances = np.log(np.linalg.norm(points, axis=1) + 1e-3)
    gravity = shard.arrays["gravity"][index, view_index] if "gravity" in shard.arrays else np.full(4, np.nan)
    example = {
        "images": _vary_tones(image, rng),
        "segmentation": _warp_image(segmentation, matrix, shift, cv2.INTER_NEAREST, IGNORE_LABEL),
        "has_person": shard.arrays["has_person"][index],
        "keypoints": np.column_stack([view.project_points(points) @ matrix.T + shift, log_distances]),
        "gravity": np.append(matrix @ gravity[:2], gravity[2:]),
    }
    if rng.random() < _NEGATIVE_PROBABILITY:
        negative_image = generate_negative_image(view.size, None, rng)
        example |= {"images": negative_image, "segmentation": np.zeros_like(segmentation), "has_person": False}
    return example


def create_fine_tuning_task(detector: KeypointDetector, sources: list[list[TrackerShard]]) -> TrainingTask:
    """Create a task in which each list of shards in `sources` fills an equal part of every batch."""
    view_name = detector.config.view_name
    view_index = list(CANONICAL_VIEWS).index(view_name)
    frame_lists = [
        [(shard, index) for shard in shards for index in shard.find_view_indices(view_index)] for shards in sources
    ]

    def sample_batch(rng: np.random.Generator) -> dict[str, NDArray[Any]]:
        row_count = _BATCH_SIZE // len(frame_lists)
        selected = [frames[index] for frames in frame_lists for index in rng.integers(len(frames), size=row_count)]
        return stack_examples([_create_example(shard, index, view_name, rng) for shard, index in selected])

    def compute_losses(batch: TensorDict) -> TensorDict:
        labels = LabeledImages(**batch)
        return compute_detector_losses(detector, detector(labels.images), labels)

    return TrainingTask(sample_batch, compute_losses)
