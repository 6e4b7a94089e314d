"""Trains the tracker's networks from scratch, or fine-tunes its detectors, and exports them."""

import logging
import shutil
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import nn

from egocast.array_types import ImageArray
from egocast.errors import InputError
from egocast_engines.paths import ModelPaths
from egocast_engines.tracker.canonical_views import CANONICAL_VIEWS
from egocast_engines.tracker.models import TrackerNetworkPaths
from egocast_training.datasets.labeled_recordings import find_labeled_recordings
from egocast_training.datasets.recording_shards import convert_recording_to_shard
from egocast_training.datasets.tracker_shards import TrackerShard, read_shards
from egocast_training.engine.trainer import TrainingConfig, initialize_distributed, train_model
from egocast_training.export.tracker_export import export_keypoint_detector, export_pose_fusion, load_keypoint_detector
from egocast_training.models.keypoint_detector import DETECTOR_CONFIGS, KeypointDetector
from egocast_training.models.pose_fusion import FUSION_CONFIGS, PoseFusionNetwork
from egocast_training.models.resnet import load_pretrained_weights
from egocast_training.synthetic.online.frame_sampler import FrameSampler
from egocast_training.synthetic.online.sequence_pool import SequencePool
from egocast_training.synthetic.online.sequence_source import SequenceSource
from egocast_training.tasks.fine_tuning import create_fine_tuning_task
from egocast_training.tasks.keypoints import KeypointTask
from egocast_training.tasks.pose_fusion import PoseFusionTask

_logger = logging.getLogger(__name__)

_DETECTOR_TIME_FRACTION = 0.6
_SEQUENCE_GROUP_SIZES = {"cpu": 1, "cuda": 8}
_CALIBRATION_GROUP_COUNT, _CALIBRATION_IMAGE_COUNT = 16, 256
_LEARNING_RATE_SCALES = {
    ("front_accurate.fine.0", "front_accurate.fine.3", "front_accurate.fine.4"): 0.1,
    ("front_accurate.fine", "front_accurate.middle"): 0.35,
    ("front_accurate",): 0.8,
}
"""By prefixes of parameter names. The pretrained layers learn slowly, and the first of them most slowly."""
_FINE_TUNING_TIME_WEIGHTS = {"front": 7, "back": 1}
_FINE_TUNING_LEARNING_RATE = 1e-4


def _get_learning_rate_scale(parameter_name: str) -> float:
    return next((scale for prefixes, scale in _LEARNING_RATE_SCALES.items() if parameter_name.startswith(prefixes)), 1)


def _move_to_device(model: nn.Module, device: torch.device) -> None:
    model.to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]


def export_detectors(detectors: dict[str, KeypointDetector], source: SequenceSource, output_directory: Path) -> None:
    """Write each detector's ONNX file, with int8 scales that suit newly rendered training frames."""
    device = detectors["front"].cells.device
    pool = SequencePool(source, _CALIBRATION_GROUP_COUNT, 0, device)
    for _ in range(_CALIBRATION_GROUP_COUNT):
        pool.add_group()
    frames = FrameSampler(pool).sample_frames(_CALIBRATION_IMAGE_COUNT)
    for name, detector in detectors.items():
        images = frames[detector.config.view_name].images.cpu().numpy()
        export_keypoint_detector(detector, output_directory / f"{name}.onnx", images)


def train_tracker(dataset_directory: Path, output_directory: Path, minutes: float) -> None:
    """Train the detectors, and then the fusion networks on the trained detectors' outputs."""
    device, rank = initialize_distributed()
    if device.type == "cpu":
        _logger.warning("there is no GPU; on a CPU, rendering is too slow to train an accurate tracker")
    source = SequenceSource(dataset_directory, _SEQUENCE_GROUP_SIZES[device.type])
    output_directory.mkdir(parents=True, exist_ok=True)

    detectors = {name: KeypointDetector(name) for name in DETECTOR_CONFIGS}
    load_pretrained_weights(detectors["front_accurate"].fine, detectors["front_accurate"].middle, dataset_directory)
    model = nn.ModuleDict(detectors)
    _move_to_device(model, device)
    config = TrainingConfig(minutes * _DETECTOR_TIME_FRACTION, 2.5e-3, 0.05, _get_learning_rate_scale)
    train_model(model, KeypointTask(detectors, source), config, output_directory / "detectors.pt")
    for detector in detectors.values():
        detector.fold_batch_norms()

    networks = {name: PoseFusionNetwork(name).to(device) for name in FUSION_CONFIGS}
    config = TrainingConfig(minutes * (1 - _DETECTOR_TIME_FRACTION), 2e-3, 0.1)
    task = PoseFusionTask(networks, detectors, source)
    train_model(nn.ModuleDict(networks), task, config, output_directory / "fusion.pt")

    if rank == 0:
        export_detectors(detectors, source, output_directory)
        for name, network in networks.items():
            export_pose_fusion(network, output_directory / f"{name}.onnx")


def _sample_stored_images(shards: Sequence[TrackerShard], view_index: int) -> ImageArray:
    frames = [(shard, index) for shard in shards for index in shard.find_view_indices(view_index)]
    selected = [frames[row] for row in np.random.default_rng(0).permutation(len(frames))[:_CALIBRATION_IMAGE_COUNT]]
    return np.array([shard.decode_image(index, view_index) for shard, index in selected])


def fine_tune_tracker(
    recording_directories: Sequence[Path],
    dataset_directory: Path | None,
    initial_weights: ModelPaths,
    output_directory: Path,
    minutes: float,
) -> None:
    """Fine-tune the fast detectors, which are the only networks that see a camera's pixels, and copy the others.

    Args:
        recording_directories: Searched for recordings with ground truth.
        dataset_directory: If given, its stored frames fill half of each batch.
        initial_weights: The networks to start from.
        output_directory: Receives the checkpoints and a complete set of networks.
        minutes: The total training time.
    """
    device, rank = initialize_distributed()
    recorded_shards = [
        convert_recording_to_shard(labeled) for labeled in find_labeled_recordings(recording_directories)
    ]
    sources = [recorded_shards, read_shards(dataset_directory)] if dataset_directory else [recorded_shards]
    view_indices = {
        name: index
        for index, name in enumerate(CANONICAL_VIEWS)
        if any(shard.find_view_indices(index) for shard in recorded_shards)
    }
    if not view_indices:
        raise InputError("the recordings have no video frame with head tracking")
    output_directory.mkdir(parents=True, exist_ok=True)
    total_time_weight = sum(_FINE_TUNING_TIME_WEIGHTS[name] for name in view_indices)
    for name, view_index in view_indices.items():
        detector = load_keypoint_detector(name, initial_weights.get_path(name))
        _move_to_device(detector, device)
        view_minutes = minutes * _FINE_TUNING_TIME_WEIGHTS[name] / total_time_weight
        config = TrainingConfig(view_minutes, _FINE_TUNING_LEARNING_RATE, weight_decay=0)
        train_model(detector, create_fine_tuning_task(detector, sources), config, output_directory / f"{name}-tuned.pt")
        if rank == 0:
            images = _sample_stored_images([shard for shards in sources for shard in shards], view_index)
            export_keypoint_detector(detector, output_directory / f"{name}.onnx", images)
    if rank == 0:
        # The copies keep the directory usable when a later version ships other networks.
        paths = TrackerNetworkPaths.resolve_paths(initial_weights, "fast")
        for path in {*paths.detectors.values(), paths.fusion, paths.look_ahead_fusion}:
            if path.stem not in view_indices:
                shutil.copyfile(path, output_directory / path.name)
