"""Tracks a recording of any length in bounded memory, optionally with look-ahead."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice

import numpy as np

from egocast.array_types import FloatArray
from egocast.body.pose import Pose
from egocast.devices.rig import Rig
from egocast.recording.recording import SensorFrame
from egocast.rotations import convert_matrix_to_quaternion
from egocast_engines.body_model import load_body_model
from egocast_engines.tracker.detection import project_detections
from egocast_engines.tracker.features import Detections
from egocast_engines.tracker.look_ahead import SMOOTHED_FOOT_LOCK_STRENGTH, track_with_look_ahead
from egocast_engines.tracker.tracker import Tracker
from egocast_engines.tracker.tracker_state import TrackerState

type DetectedFrame = tuple[SensorFrame, Detections]
"""A frame without its images, and the keypoints that were detected in them."""

_STILL_STEP_S = 1 / 30
_STILL_STEP_COUNT = 180
"""6 s, which is longer than the shape estimate and every smoothing filter take to converge."""


@dataclass(frozen=True)
class TrackedFrame:
    """The tracker's output for one frame.

    Attributes:
        pose: The solved pose.
        betas: The shape coefficients of the skeleton that it was solved for, (10,).
        arrays: One row of each further array of the .npz file, by name. `headset` (7,) is the position and xyzw
            orientation that the body hangs from, measured or estimated. `foot_contacts` (2,) says whether the left
            and the right foot are planted. For each camera NAME, `keypoints_NAME` (26, 2) is in that camera's pixels,
            and `keypoints_NAME_confidence` (26,) is from 0 to 1.
    """

    pose: Pose
    betas: FloatArray
    arrays: dict[str, FloatArray]


def detect_frames(tracker: Tracker, rig: Rig, sensor_frames: Iterable[SensorFrame]) -> Iterator[DetectedFrame]:
    """Run the keypoint detectors on each frame."""
    for sensor_frame in sensor_frames:
        (detections,) = tracker.detect_keypoints([(rig, sensor_frame)])
        yield replace(sensor_frame, frames={}), detections


def _describe_frame(state: TrackerState, pose: Pose, detections: Detections) -> TrackedFrame:
    skeleton = load_body_model().compute_skeleton(state.posed_betas)
    rotation, position = skeleton.compute_headset_transform(*pose.compute_forward_kinematics(skeleton.joints))
    arrays = {
        "headset": np.append(position, convert_matrix_to_quaternion(rotation)),
        "foot_contacts": np.array(state.foot_contacts),
    }
    for name, camera in state.rig.cameras.items():
        pixels, confidence = project_detections(detections, name, camera)
        arrays[f"keypoints_{name}"] = pixels.astype(np.float32)
        arrays[f"keypoints_{name}_confidence"] = confidence.astype(np.float32)
    return TrackedFrame(pose, state.posed_betas, arrays)


def track_detected_frames(tracker: Tracker, rig: Rig, frames: Iterable[DetectedFrame]) -> Iterator[TrackedFrame]:
    """As `track_frames`, from the results of `detect_frames`."""
    if tracker.looks_ahead:
        state = TrackerState(rig, foot_lock_strength=SMOOTHED_FOOT_LOCK_STRENGTH)
        steps = (state.update_inputs(frame.time_s, frame.tracking, detections) for frame, detections in frames)
        for step, pose in track_with_look_ahead(tracker.fusion_network, state, steps):
            yield _describe_frame(state, pose, step.current.unpack_record())
    else:
        state = TrackerState(rig)
        for sensor_frame, detections in frames:
            (pose,) = tracker.track_detections([(state, sensor_frame)], [detections])
            yield _describe_frame(state, pose, detections)


def track_frames(tracker: Tracker, rig: Rig, sensor_frames: Iterable[SensorFrame]) -> Iterator[TrackedFrame]:
    """Track one subject, and yield a result for each frame. No image is kept.

    Unless `tracker.looks_ahead`, the poses are those of `Tracker.track_batch`. A single frame is a still image, and
    gives the pose that the tracker converges to.
    """
    frames = detect_frames(tracker, rig, sensor_frames)
    first_frames = list(islice(frames, 2))
    if len(first_frames) != 1:
        yield from track_detected_frames(tracker, rig, chain(first_frames, frames))
        return
    ((sensor_frame, detections),) = first_frames
    times_s = sensor_frame.time_s + _STILL_STEP_S * np.arange(1 - _STILL_STEP_COUNT, 1)
    repeated_frames = ((replace(sensor_frame, time_s=time_s), detections) for time_s in times_s.tolist())
    yield list(track_detected_frames(tracker, rig, repeated_frames))[-1]
