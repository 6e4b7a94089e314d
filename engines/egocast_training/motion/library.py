"""Retargets a directory of BVH files, and stores the clips in one .npz file.

The file has three arrays, for N clips with T frames in total:

    labels (N, 3)   file name, subject and split of each clip
    ends (N,)       the frame index at which each clip ends
    steps (75, T)   quantized rotation vectors and hip positions, as differences from the previous frame
"""

import csv
import logging
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from tqdm import tqdm

from egocast.atomic_write import write_atomically
from egocast.body.skeleton import JOINT_COUNT
from egocast.errors import InputError
from egocast.rotations import convert_quaternion_to_rotvec, convert_rotvec_to_quaternion
from egocast_training.motion.bvh_reader import read_bvh
from egocast_training.motion.clip import FPS, MotionClip
from egocast_training.motion.retarget import retarget_motion

logger = logging.getLogger(__name__)

_MAX_ROTATION_PER_FRAME_RAD = np.radians(60)
_MIN_SEGMENT_FRAME_COUNT = FPS
_MAX_REPEATED_WARNING_COUNT = 3
_ROTATION_COLUMN_COUNT = 3 * JOINT_COUNT
_ROTATION_STEP_RAD = 0.002
_POSITION_STEP_LEG_LENGTHS = 0.0003
_QUANTIZATION_STEPS = np.repeat([_ROTATION_STEP_RAD, _POSITION_STEP_LEG_LENGTHS], [_ROTATION_COLUMN_COUNT, 3])


@dataclass(frozen=True)
class MotionEntry:
    """A clip, with the name of its source file, its actor, and its split (`train` or `val`)."""

    name: str
    subject: str
    split: str
    clip: MotionClip


def _split_at_discontinuities(clip: MotionClip) -> list[MotionClip]:
    """Split `clip` wherever a joint rotates implausibly far in one frame, as it does when a marker is lost."""
    half_angle_cosines = np.abs((clip.xyzw[1:] * clip.xyzw[:-1]).sum(-1)).min(1)
    boundaries = np.flatnonzero(half_angle_cosines < np.cos(_MAX_ROTATION_PER_FRAME_RAD / 2)) + 1
    segments = map(MotionClip, np.split(clip.xyzw, boundaries), np.split(clip.hips, boundaries))
    return [segment for segment in segments if len(segment) >= min(_MIN_SEGMENT_FRAME_COUNT, len(clip))]


def _read_index(path: Path) -> dict[str, dict[str, str]]:
    """Return the rows of the optional index.csv by file name."""
    if not path.exists():
        return {}
    with open(path, encoding="utf-8-sig", newline="") as file:
        return {row["file"]: row for row in csv.DictReader(file)}


def read_motion_directory(directory: Path) -> list[MotionEntry]:
    """Retarget every `.bvh` and `.bvh.gz` file in `directory`. An invalid file is logged and skipped.

    An optional index.csv, with the columns `file`, `subject` and `split`, labels the files. By default, each file
    is a separate subject in the `train` split.

    Raises:
        InputError: No file is usable.
    """
    index = _read_index(directory / "index.csv")
    paths = sorted([*directory.glob("*.bvh"), *directory.glob("*.bvh.gz")])
    entries = []
    warning_counts: Counter[str] = Counter()
    for path in tqdm(paths, "reading motion", unit="file"):
        try:
            clip, unmapped_names = retarget_motion(read_bvh(path))
        except InputError as error:
            logger.warning("skipping %s: %s", path.name, error)
            continue
        if unmapped_names:
            joint_list = ", ".join(unmapped_names)
            warning_counts[joint_list] += 1
            if warning_counts[joint_list] <= _MAX_REPEATED_WARNING_COUNT:
                logger.warning("%s has no joint for %s; their local rotations are zero", path.name, joint_list)
        row = index.get(path.name, {})
        subject = row.get("subject") or path.name
        split = row.get("split") or "train"
        entries += [MotionEntry(path.name, subject, split, segment) for segment in _split_at_discontinuities(clip)]
    for joint_list, count in warning_counts.items():
        if count > _MAX_REPEATED_WARNING_COUNT:
            logger.warning("%d more files have no joint for %s", count - _MAX_REPEATED_WARNING_COUNT, joint_list)
    if not entries:
        raise InputError(f"{directory} contains no usable .bvh or .bvh.gz file")
    return entries


def save_library(entries: list[MotionEntry], path: Path) -> None:
    """Write `entries` to `path` atomically. Rotations are quantized to about 0.1° and delta-encoded."""
    rotvecs = convert_quaternion_to_rotvec(np.concatenate([entry.clip.xyzw for entry in entries]))
    hips = np.concatenate([entry.clip.hips for entry in entries])
    values = np.hstack([rotvecs.reshape(-1, _ROTATION_COLUMN_COUNT), hips])
    deltas = np.diff((values / _QUANTIZATION_STEPS).round(), axis=0, prepend=0).astype(np.int32)
    with write_atomically(path) as temporary_path, temporary_path.open("wb") as file:
        np.savez_compressed(
            file,
            labels=[(entry.name, entry.subject, entry.split) for entry in entries],
            ends=np.cumsum([len(entry.clip) for entry in entries]),
            steps=np.ascontiguousarray(deltas.T),
        )


def load_library(path: Path) -> list[MotionEntry]:
    """Read a file that `save_library` wrote."""
    with np.load(path) as arrays:
        values = (arrays["steps"].cumsum(1).T * _QUANTIZATION_STEPS).astype(np.float32)
        boundaries = arrays["ends"][:-1]
        labels = arrays["labels"].tolist()
    xyzw = convert_rotvec_to_quaternion(values[:, :_ROTATION_COLUMN_COUNT].reshape(-1, JOINT_COUNT, 3))
    hips = values[:, _ROTATION_COLUMN_COUNT:]
    clips = map(MotionClip, np.split(xyzw, boundaries), np.split(hips, boundaries))
    return [MotionEntry(name, subject, split, clip) for (name, subject, split), clip in zip(labels, clips, strict=True)]
