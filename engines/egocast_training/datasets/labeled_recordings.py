"""Recordings with ground-truth joints, for evaluation and fine-tuning."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from egocast.array_types import FloatArray
from egocast.body.skeleton import JOINT_COUNT
from egocast.errors import InputError
from egocast.recording.recording import Recording
from egocast.recording.tracking_format import TrackingFormat
from egocast_engines.tracker.ik_solver import PREDICTED_JOINT_COUNT

_GROUND_TRUTH_FILE = "truth.npz"


@dataclass(frozen=True)
class LabeledRecording:
    """A recording and the contents of its truth.npz.

    Attributes:
        name: The name of its directory.
        joints: Joint positions in the world, in meters, (frames, 22, 3).
        height_m: The subject's height, if the file gives it.
        skin_lightness: From 0, the darkest, to 1, if the file gives it.
    """

    name: str
    recording: Recording
    joints: FloatArray
    height_m: float | None
    skin_lightness: float | None

    @classmethod
    def from_directory(cls, directory: Path) -> Self:
        """Open the recording in `directory`, which needs a truth.npz and a tracking.csv."""
        # The tracking shares the axes of the true joints, so its handedness need not be guessed.
        recording = Recording.open(directory, tracking_format=TrackingFormat(axes="openxr"))
        path = directory / _GROUND_TRUTH_FILE
        with np.load(path) as arrays:
            joints = arrays.get("joints", np.empty(0)).astype(float)
            height_m, skin_lightness = (
                float(arrays[key]) if key in arrays else None for key in ("height_m", "skin_lightness")
            )
        if joints.shape not in [(recording.frame_count, count, 3) for count in (PREDICTED_JOINT_COUNT, JOINT_COUNT)]:
            raise InputError(f"{path} needs `joints` of shape ({recording.frame_count}, {PREDICTED_JOINT_COUNT}, 3)")
        if not recording.tracking:
            raise InputError(f"{directory} needs a tracking.csv, which locates the headset among the true joints")
        return cls(directory.name, recording, joints[:, :PREDICTED_JOINT_COUNT], height_m, skin_lightness)


def find_labeled_recordings(directories: Iterable[Path]) -> list[LabeledRecording]:
    """Open every recording with a truth.npz in `directories`, at any depth."""
    recordings = []
    for directory in directories:
        if not (paths := sorted(directory.rglob(_GROUND_TRUTH_FILE))):
            raise InputError(f"{directory} contains no recording with a {_GROUND_TRUTH_FILE}")
        recordings += [LabeledRecording.from_directory(path.parent) for path in paths]
    return recordings
