"""Scores the served tracker on recordings with ground truth, under each combination of inputs."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from tabulate import tabulate
from tqdm import tqdm

from egocast.array_types import FloatArray
from egocast.body.skeleton import WRISTS
from egocast.devices.rig import Rig
from egocast.devices.tracking import DEFAULT_HEAD_TRANSFORM, Placement, Tracking
from egocast.recording.recording import SensorFrame
from egocast.rotations import convert_quaternion_to_matrix
from egocast_engines.body_model import HEADSET_FROM_HEAD_JOINT
from egocast_engines.motion import MotionSequence
from egocast_engines.tracker import Tracker
from egocast_engines.tracker.canonical_views import CANONICAL_VIEWS
from egocast_engines.tracker.features import compute_world_from_heading
from egocast_engines.tracker.ik_solver import PREDICTED_JOINT_COUNT
from egocast_engines.tracker.offline import DetectedFrame, detect_frames, track_detected_frames
from egocast_training.datasets.labeled_recordings import LabeledRecording
from egocast_training.evaluation.tracker_metrics import compute_tracking_metrics

type Metrics = dict[str, float]

_COLUMN_FORMATS = {"All": ".1f", "Jitter": ".2f", "Slide cm/s": ".1f", "Confidence": ".2f"}
_MAX_LISTED_RECORDINGS = 8
_SKIN_GROUPS = "Skin: dark", "Skin: medium", "Skin: light"
_SIZE_GROUPS = "Size: 1.67 m or less", "Size: 1.67 to 1.77 m", "Size: over 1.77 m"
_SIZE_BOUNDS_M = 1.67, 1.77
_HIGH_FPS = 90


@dataclass(frozen=True)
class InputCombination:
    """The part of a recording's inputs that the tracker is given. Wrist tracking is taken from the ground truth."""

    name: str
    cameras: tuple[str, ...] = ("front", "back")
    head_tracking: Literal["full", "orientation", "none"] = "full"
    has_wrists: bool = False
    fps: float = 30
    drop_probability: float = 0

    def select_inputs(self, frame: DetectedFrame, true_joints: FloatArray) -> DetectedFrame:
        """Return `frame` without the inputs that this combination lacks."""
        sensor_frame, detections = frame
        time_s, head = sensor_frame.time_s, sensor_frame.tracking.head if sensor_frame.tracking else None
        left_wrist, right_wrist = (Placement(true_joints[wrist]) if self.has_wrists else None for wrist in WRISTS)
        tracking = Tracking(time_s, head if self.head_tracking == "full" else None, left_wrist, right_wrist)
        if head and self.head_tracking == "orientation":
            tracking = replace(tracking, head_orientation_xyzw=head.orientation_xyzw)
        has_view = np.isin(list(CANONICAL_VIEWS), self.cameras)
        return SensorFrame(time_s, {}, tracking), replace(
            detections,
            person_probability=detections.person_probability * has_view,
            gravity_weights=detections.gravity_weights * has_view,
        )

    def select_frame_indices(self, frame_count: int, recording_fps: float) -> list[int]:
        """Return the frames that remain at this combination's frame rate, after random drops."""
        indices = np.unique(np.arange(0, frame_count - 0.5, max(recording_fps / self.fps, 1)).round().astype(int))
        is_kept = np.random.default_rng(0).random(len(indices)) >= self.drop_probability
        return [int(index) for index in indices[is_kept]]


DEFAULT_INPUTS = InputCombination("Both cameras, head")
INPUT_COMBINATIONS = [
    DEFAULT_INPUTS,
    InputCombination("Both cameras, head, wrists", has_wrists=True),
    InputCombination("Front camera, head", ("front",)),
    InputCombination("Back camera, head", ("back",)),
    InputCombination("Head, wrists", (), has_wrists=True),
    InputCombination("Head alone", ()),
    InputCombination("Both cameras, head orientation", head_tracking="orientation"),
    InputCombination("Both cameras, no tracking", head_tracking="none"),
    InputCombination("Both cameras, head, 20% dropped", drop_probability=0.2),
]
_FRAME_RATE_COMBINATIONS = [
    InputCombination(f"{_HIGH_FPS} fps recordings at {fps} fps", fps=fps) for fps in (15, 30, 60, 72, 90)
]


def _align_to_true_headset(joints: FloatArray, headset: FloatArray, true_headsets: Sequence[Placement]) -> FloatArray:
    """Move each frame's joints so that `headset` (frames, 7) has the true position and heading, but its own tilt."""
    rotations = [convert_quaternion_to_matrix(headset[:, 3:]), [placement.rotation for placement in true_headsets]]
    headings, true_headings = compute_world_from_heading(np.array(rotations) @ HEADSET_FROM_HEAD_JOINT)
    true_positions = np.array([placement.position for placement in true_headsets])
    aligned: FloatArray = (joints - headset[:, None, :3]) @ headings @ true_headings.mT + true_positions[:, None]
    return aligned


def evaluate_frames(
    tracker: Tracker, rig: Rig, frames: Sequence[DetectedFrame], labeled: LabeledRecording, inputs: InputCombination
) -> Metrics:
    """Track `frames`, which are those of `labeled` as seen through `rig`, and return the metrics."""
    indices = inputs.select_frame_indices(len(frames), labeled.recording.fps)
    selected_frames = [inputs.select_inputs(frames[index], labeled.joints[index]) for index in indices]
    results = list(track_detected_frames(tracker, rig, selected_frames))
    motion = MotionSequence.from_poses([result.pose for result in results], results[-1].betas)
    joints = motion.compute_joint_positions()[:, :PREDICTED_JOINT_COUNT]
    if inputs.head_tracking != "full":
        trackings = (frames[index][0].tracking for index in indices)
        true_headsets = [(tracking.head if tracking else None) or DEFAULT_HEAD_TRANSFORM for tracking in trackings]
        headset = np.array([result.arrays["headset"] for result in results])
        joints = _align_to_true_headset(joints, headset, true_headsets)
    return compute_tracking_metrics(motion.times_s, joints, labeled.joints[indices], motion.confidence)


def evaluate_recording(
    tracker: Tracker, labeled: LabeledRecording, combinations: Sequence[InputCombination]
) -> dict[str, Metrics]:
    """Return the metrics of each combination, by its name."""
    rig = labeled.recording.rig
    frames = list(detect_frames(tracker, rig, labeled.recording.moments()))
    return {inputs.name: evaluate_frames(tracker, rig, frames, labeled, inputs) for inputs in combinations}


def _get_group_names(labeled: LabeledRecording, include_own_name: bool) -> Iterator[str]:
    if labeled.skin_lightness is not None:
        yield _SKIN_GROUPS[min(int(len(_SKIN_GROUPS) * labeled.skin_lightness), len(_SKIN_GROUPS) - 1)]
    if labeled.height_m is not None:
        yield _SIZE_GROUPS[np.searchsorted(_SIZE_BOUNDS_M, labeled.height_m)]
    if include_own_name:
        yield f"`{labeled.name}`"


def format_metrics_table(row_header: str, rows: Sequence[tuple[str, str, list[Metrics]]]) -> str:
    """Format rows, each a set's name, the row's name and its recordings' metrics, as a Markdown table of means."""
    columns, cells = list(rows[0][2][0]), []
    for set_name, row_name, recordings in rows:
        values = np.ma.masked_invalid([[metrics[column] for column in columns] for metrics in recordings])
        cells.append([set_name, row_name, len(recordings), *values.mean(0).filled(np.nan)])
    formats = ["", "", "", *(_COLUMN_FORMATS.get(column, ".0f") for column in columns)]
    return tabulate(cells, ["Set", row_header, "Recordings", *columns], "pipe", formats, disable_numparse=[0, 1])


def build_tracker_table(tracker: Tracker, recording_sets: dict[str, list[LabeledRecording]]) -> str:
    """Return a Markdown table. Its rows by skin, size and recording are for both cameras with head tracking."""
    rows: list[tuple[str, str, list[Metrics]]] = []
    for set_name, recordings in recording_sets.items():
        by_inputs: dict[str, list[Metrics]] = defaultdict(list)
        by_group: dict[str, list[Metrics]] = defaultdict(list)
        for labeled in tqdm(recordings, set_name, unit="recording", disable=None):
            combinations = INPUT_COMBINATIONS + _FRAME_RATE_COMBINATIONS * (labeled.recording.fps >= _HIGH_FPS)
            results = evaluate_recording(tracker, labeled, combinations)
            for inputs_name, metrics in results.items():
                by_inputs[inputs_name].append(metrics)
            for group_name in _get_group_names(labeled, len(recordings) <= _MAX_LISTED_RECORDINGS):
                by_group[group_name].append(results[DEFAULT_INPUTS.name])
        rows += [(set_name, *row) for row in [*by_inputs.items(), *sorted(by_group.items())]]
    return format_metrics_table("Inputs or group", rows)
