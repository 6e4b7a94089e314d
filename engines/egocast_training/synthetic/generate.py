"""Renders a dataset in worker processes. Each file has its own seed, so a second run resumes the first."""

import filecmp
import shutil
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor, as_completed
from functools import cache, partial
from multiprocessing import get_context
from pathlib import Path

import cv2
import numpy as np
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from egocast.atomic_write import write_atomically
from egocast.errors import InputError
from egocast_training.datasets.avatar_samples import get_shard_path
from egocast_training.motion.augmentation import MotionSampler
from egocast_training.motion.clip import FPS
from egocast_training.motion.library import load_library, read_motion_directory, save_library
from egocast_training.synthetic.avatar_samples import render_avatar_samples
from egocast_training.synthetic.recording_writer import write_recording
from egocast_training.synthetic.render.materials import sample_appearance
from egocast_training.synthetic.render.sensor_model import SensorModel
from egocast_training.synthetic.scene.sequence import AssetLibrary, sample_sequence
from egocast_training.synthetic.scene.subject_sampler import select_split_assets
from egocast_training.synthetic.tracker_samples import render_shard

_ITEMS_PER_SHARD = 100
_SEQUENCES_PER_VALIDATION_RECORDING = 100
_MAX_VALIDATION_RECORDING_COUNT = 48
_MAX_VALIDATION_SUBJECT_COUNT = 200
_VALIDATION_FRAME_COUNT = 150
_VALIDATION_SIZE_PX = 256
_VALIDATION_CLIP_CANDIDATE_COUNT = 3
_HIGH_FPS = 90
_HIGH_FPS_STRIDE = 8
_MOTION_FILE = "motion.npz"
# The first half of each file's seed. The second half is the file's index.
_TRACKER_TRAINING_SEED = 0
_TRACKER_VALIDATION_SEED = 1
_AVATAR_SEEDS = {"train": 2, "val": 3}


@cache
def _load_worker_assets(
    source_directory: Path, output_directory: Path, split: str
) -> tuple[AssetLibrary, MotionSampler]:
    cv2.setNumThreads(1)
    threadpool_limits(1)
    entries = [entry for entry in load_library(output_directory / _MOTION_FILE) if entry.split == split]
    return AssetLibrary(source_directory), MotionSampler(entries)


def _render_tracker_shard(source_directory: Path, output_directory: Path, index: int, sequence_count: int) -> None:
    path = output_directory / f"train-{index:04}.npz"
    if not path.exists():
        assets, motions = _load_worker_assets(source_directory, output_directory, "train")
        render_shard(path, sequence_count, assets, motions, np.random.default_rng([_TRACKER_TRAINING_SEED, index]))


def _render_validation_recording(source_directory: Path, output_directory: Path, index: int) -> None:
    """Render a recording from the training distribution, without rigged characters. Every eighth is at 90 fps."""
    directory = output_directory / "val" / f"{index:03}"
    if (directory / "truth.npz").exists():
        return
    assets, motions = _load_worker_assets(source_directory, output_directory, "val")
    rng = np.random.default_rng([_TRACKER_VALIDATION_SEED, index])
    fps = _HIGH_FPS if (index + 1) % _HIGH_FPS_STRIDE == 0 else FPS
    candidates = [motions.sample_clip(_VALIDATION_FRAME_COUNT, rng) for _ in range(_VALIDATION_CLIP_CANDIDATE_COUNT)]
    clip = max(candidates, key=len).convert_frame_rate(FPS, fps)
    sequence = sample_sequence(assets, clip, rng, parametric_body_only=True, fps=fps)
    appearance = sample_appearance(assets.environment_textures, sequence.skin_lightness, rng)
    create_sensor = partial(SensorModel.create_random, axis_tilt_rad=0, rng=rng)
    write_recording(directory, sequence, appearance, assets, fps, _VALIDATION_SIZE_PX, create_sensor)


@cache
def _load_split_assets(source_directory: Path, split: str) -> AssetLibrary:
    return select_split_assets(AssetLibrary(source_directory), split)


def _render_avatar_shard(source_directory: Path, output_directory: Path, split: str, index: int, count: int) -> None:
    path = get_shard_path(output_directory, split, index)
    if not path.exists():
        rng = np.random.default_rng([_AVATAR_SEEDS[split], index])
        _, motions = _load_worker_assets(source_directory, output_directory, split)
        render_avatar_samples(path, count, _load_split_assets(source_directory, split), motions, split, rng)


def _copy_assets(source_directory: Path, output_directory: Path) -> None:
    """Copy each garment, photo, character and backbone that `output_directory` lacks or has an older version of."""
    for pattern in ("wardrobe/**/*.*", "photos/**/*.*", "people/**/*.*", "*.safetensors"):
        for path in source_directory.glob(pattern):
            destination = output_directory / path.relative_to(source_directory)
            if path.is_file() and not (destination.exists() and filecmp.cmp(path, destination)):
                with write_atomically(destination) as temporary_path:
                    shutil.copyfile(path, temporary_path)


def pack_source(source_directory: Path, output_directory: Path, motion_directory: Path | None = None) -> None:
    """Write a compact copy of `source_directory`, whose motion is retargeted and limited to the `train` split.

    It includes the pretrained backbone, so that it can be trained on without a network connection.
    """
    # Imported here, because the rendering processes import this module and do not need PyTorch.
    from egocast_training.models.resnet import save_pretrained_weights

    _copy_assets(source_directory, output_directory)
    save_pretrained_weights(output_directory)
    # Loading the assets validates them.
    AssetLibrary(output_directory)
    entries = read_motion_directory(motion_directory or source_directory / "motion")
    save_library([entry for entry in entries if entry.split == "train"], output_directory / _MOTION_FILE)


def _prepare_motion(source_directory: Path, output_directory: Path, motion_directory: Path | None) -> set[str]:
    """Write the dataset's motion library unless it exists, and return the names of its splits."""
    path = output_directory / _MOTION_FILE
    if not path.exists():
        packed_path = source_directory / _MOTION_FILE
        if motion_directory is None and packed_path.exists():
            entries = load_library(packed_path)
        else:
            entries = read_motion_directory(motion_directory or source_directory / "motion")
        save_library(entries, path)
    splits = {entry.split for entry in load_library(path)}
    if "train" not in splits:
        raise InputError("the motion's index.csv assigns no file to the `train` split")
    return splits


def _compute_shard_sizes(item_count: int) -> list[int]:
    return [min(_ITEMS_PER_SHARD, item_count - start) for start in range(0, item_count, _ITEMS_PER_SHARD)]


def _list_jobs(
    source_directory: Path, output_directory: Path, sequence_count: int, subject_count: int, has_validation: bool
) -> list[Callable[[], None]]:
    jobs: list[Callable[[], None]] = []
    if has_validation and sequence_count:
        recording_count = 1 + sequence_count // _SEQUENCES_PER_VALIDATION_RECORDING
        for index in range(min(recording_count, _MAX_VALIDATION_RECORDING_COUNT)):
            jobs.append(partial(_render_validation_recording, source_directory, output_directory, index))
    for index, size in enumerate(_compute_shard_sizes(sequence_count)):
        jobs.append(partial(_render_tracker_shard, source_directory, output_directory, index, size))
    validation_subject_count = min(subject_count, _MAX_VALIDATION_SUBJECT_COUNT) if has_validation else 0
    for split, count in (("train", subject_count), ("val", validation_subject_count)):
        for index, size in enumerate(_compute_shard_sizes(count)):
            jobs.append(partial(_render_avatar_shard, source_directory, output_directory, split, index, size))
    return jobs


def render_dataset(
    source_directory: Path,
    output_directory: Path,
    sequence_count: int,
    subject_count: int,
    motion_directory: Path | None = None,
    worker_count: int = 1,
) -> None:
    """Render the files that `output_directory` lacks, with validation data if the motion has a `val` split.

    Args:
        source_directory: The directory with `wardrobe/`, `photos/`, `motion/` and, optionally, `people/`.
        output_directory: The dataset's directory.
        sequence_count: The number of training sequences for the tracker.
        subject_count: The number of training subjects for the avatar networks.
        motion_directory: A directory of BVH files that replaces `motion/`.
        worker_count: The number of processes.
    """
    # Invalid assets are reported before any worker starts.
    AssetLibrary(source_directory)
    # Training renders more frames from these assets.
    _copy_assets(source_directory, output_directory)
    splits = _prepare_motion(source_directory, output_directory, motion_directory)
    jobs = _list_jobs(source_directory, output_directory, sequence_count, subject_count, has_validation="val" in splits)
    with ProcessPoolExecutor(worker_count, get_context("spawn")) as pool:
        futures = [pool.submit(job) for job in jobs]
        try:
            for future in tqdm(as_completed(futures), "rendering", len(futures), unit="file"):
                future.result()
        finally:
            pool.shutdown(cancel_futures=True)
