"""Measures whether the tracker's confidence falls as its error rises, by giving it wrongly calibrated rigs."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from tqdm import tqdm

from egocast.devices.rig import Camera, Rig
from egocast.devices.tracking import Placement, Tracking
from egocast.recording.recording import SensorFrame
from egocast.rotations import convert_matrix_to_quaternion, convert_rotvec_to_matrix
from egocast_engines.tracker import Tracker
from egocast_engines.tracker.offline import detect_frames
from egocast_training.datasets.labeled_recordings import LabeledRecording
from egocast_training.evaluation.tracker import (
    DEFAULT_INPUTS,
    Metrics,
    evaluate_frames,
    format_metrics_table,
)
from egocast_training.evaluation.tracker_metrics import compute_rank_correlation

_EYE_LEVEL_OFFSET_M = 0, 1.6, 0


@dataclass(frozen=True)
class RigFault:
    """A mistake in the calibration of every camera, or in the frames that a device sends."""

    name: str
    change_camera: Callable[[Camera], Camera] = lambda camera: camera
    change_frame: Callable[[SensorFrame], SensorFrame] = lambda frame: frame


def _tilt_camera(camera: Camera, angle_deg: float) -> Camera:
    rotation = convert_rotvec_to_matrix(np.radians([angle_deg, 0, 0])) @ camera.head_from_camera
    return replace(camera, orientation_xyzw=tuple(convert_matrix_to_quaternion(rotation).tolist()))


def _scale_focal_length(camera: Camera, factor: float) -> Camera:
    return replace(camera, fx=factor * camera.fx, fy=factor * camera.fy)


def _swap_images(frame: SensorFrame) -> SensorFrame:
    return replace(frame, frames=dict(zip(frame.frames, reversed(frame.frames.values()), strict=True)))


def _mirror_images(frame: SensorFrame) -> SensorFrame:
    return replace(frame, frames={name: image[:, ::-1].copy() for name, image in frame.frames.items()})


def _move_origin_to_eye_level(frame: SensorFrame) -> SensorFrame:
    if not frame.tracking or not (head := frame.tracking.head):
        return frame
    moved_head = Placement(head.position - _EYE_LEVEL_OFFSET_M, head.orientation_xyzw)
    return replace(frame, tracking=Tracking(frame.time_s, moved_head))


RIG_FAULTS = [
    RigFault("None"),
    RigFault("Mounts tilted by 10°", partial(_tilt_camera, angle_deg=10)),
    RigFault("Mounts tilted by 25°", partial(_tilt_camera, angle_deg=25)),
    RigFault("Focal lengths 1.4 times too long", partial(_scale_focal_length, factor=1.4)),
    RigFault("Cameras swapped", change_frame=_swap_images),
    RigFault("Images mirrored", change_frame=_mirror_images),
    RigFault("Origin at eye level", change_frame=_move_origin_to_eye_level),
]


def evaluate_rig_fault(tracker: Tracker, labeled: LabeledRecording, fault: RigFault) -> Metrics:
    """Return the metrics of `labeled`, with both cameras and head tracking, under `fault`."""
    rig = Rig(**{name: fault.change_camera(camera) for name, camera in labeled.recording.rig.cameras.items()})
    frames = list(detect_frames(tracker, rig, map(fault.change_frame, labeled.recording.moments())))
    return evaluate_frames(tracker, rig, frames, labeled, DEFAULT_INPUTS)


def build_wrong_rig_report(tracker: Tracker, recording_sets: dict[str, list[LabeledRecording]]) -> str:
    """Return a Markdown table by fault, and the rank correlation over every pair of a recording and a fault."""
    rows: dict[tuple[str, str], list[Metrics]] = defaultdict(list)
    for set_name, recordings in recording_sets.items():
        for labeled in tqdm(recordings, set_name, unit="recording", disable=None):
            for fault in RIG_FAULTS:
                rows[set_name, fault.name].append(evaluate_rig_fault(tracker, labeled, fault))
    errors, confidence = np.array([[row["All"], row["Confidence"]] for group in rows.values() for row in group]).T
    table = format_metrics_table("Fault", [(*names, group) for names, group in rows.items()])
    return f"{table}\n\nRank correlation of confidence with error: {compute_rank_correlation(confidence, errors):.2f}"
