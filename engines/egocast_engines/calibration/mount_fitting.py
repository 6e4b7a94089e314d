"""Estimates each camera's mount from a recording of someone who looks around.

The orientation comes from hand-eye calibration. The position starts from where the keypoint detector sees the head,
which is accurate to about 2 cm, and is then refined on the floor's texture.
"""

from dataclasses import replace

import cv2
import numpy as np

from egocast.array_types import FloatArray
from egocast.body.skeleton import HEAD
from egocast.devices.rig import Camera
from egocast.errors import InputError
from egocast.recording.recording import Recording
from egocast_engines.body_model import HEADSET_FROM_HEAD_JOINT, SHAPE_COUNT, load_body_model
from egocast_engines.calibration.diagnosis import diagnose_rig
from egocast_engines.calibration.extrinsics import mount_camera
from egocast_engines.calibration.floor_alignment import Keyframe, MountEstimate, refine_mount
from egocast_engines.calibration.hand_eye import HandEyeResult
from egocast_engines.calibration.keypoint_probe import detect_keypoints
from egocast_engines.calibration.observations import RigObservations, observe_recording
from egocast_engines.paths import DEFAULT_MODEL_PATHS, ModelPaths
from egocast_engines.tracker.canonical_views import CANONICAL_VIEWS

_MAX_KEYFRAME_COUNT = 90
_DETECTOR_POSITION_STDS_M = np.array([0.012, 0.012, 0.025])
_MIN_PERSON_PROBABILITY = 0.5
_CORRECTED_CAUSES = ("orientation", "time_offset", "no_subject")
"""The faults that do not prevent a fit. A badly misoriented camera may show no subject until it is corrected."""


def _compute_camera_position(head_from_camera_offsets: FloatArray) -> FloatArray:
    """Return the camera's position (3,) on the headset, from detected offsets (N, 3) to the head joint."""
    skeleton = load_body_model().compute_skeleton(np.zeros(SHAPE_COUNT))
    head_joint = -HEADSET_FROM_HEAD_JOINT @ skeleton.eyes_from_head
    return np.asarray(head_joint - np.median(head_from_camera_offsets, 0))


def _fit_mount(
    name: str, observations: RigObservations, hand_eye: HandEyeResult, keep_position: bool, model_paths: ModelPaths
) -> MountEstimate:
    camera: Camera = replace(observations.rig.cameras[name], orientation_xyzw=hand_eye.camera.orientation_xyzw)
    frames = [
        frame for frame in observations.keyframes if name in frame.frames and frame.tracking and frame.tracking.head
    ]
    if not frames:
        raise InputError(f"the head is tracked in too few of the {name} camera's frames")
    detections = detect_keypoints(model_paths, name, camera, [frame.frames[name] for frame in frames])
    shows_subject = detections.person_probabilities >= _MIN_PERSON_PROBABILITY
    if shows_subject.mean() < 0.5:
        raise InputError(f"the {name} camera does not show the person who wears the headset; record while it is worn")

    estimate = MountEstimate(camera, np.zeros(3), hand_eye.time_offset_s)
    if not keep_position:
        position = _compute_camera_position(detections.points[shows_subject, HEAD])
        camera = mount_camera(camera, camera.head_from_camera, position)
        estimate = MountEstimate(camera, _DETECTOR_POSITION_STDS_M, hand_eye.time_offset_s)
    keyframes = [
        Keyframe(frame.time_s, np.asarray(cv2.cvtColor(frame.frames[name], cv2.COLOR_RGB2GRAY), np.uint8), mask)
        for frame, mask in zip(frames, detections.subject_masks, strict=True)
    ]
    return refine_mount(estimate, CANONICAL_VIEWS[name], observations.build_trajectory(), keyframes)


def fit_mounts(
    recording: Recording, keep_positions: bool = False, model_paths: ModelPaths = DEFAULT_MODEL_PATHS
) -> dict[str, MountEstimate]:
    """Estimate the mount of each camera in `recording`, whose lenses must be calibrated.

    Args:
        recording: About 15 s of the headset being worn, with head tracking.
        keep_positions: Whether to keep the rig's positions, and estimate only the orientations.
        model_paths: Locates the keypoint detectors.

    Raises:
        InputError: The recording has no head tracking, too little motion, or a fault that no mount can correct.
    """
    observations = observe_recording(recording, _MAX_KEYFRAME_COUNT)
    if not observations.has_head_tracking:
        raise InputError("fitting needs video with the headset's position and orientation; give them with --tracking")
    diagnosis = diagnose_rig(observations, model_paths)
    if messages := [fault.message for fault in diagnosis.faults if fault.cause not in _CORRECTED_CAUSES]:
        raise InputError("; ".join(messages))
    if missing_names := [name for name in recording.rig.cameras if name not in diagnosis.estimates]:
        raise InputError(
            f"the motion in the {' and '.join(missing_names)} video is too small, or does not match the tracking; "
            "record 15 s of looking left, right, up and down in a well-lit room, with both on one clock"
        )
    return {
        name: _fit_mount(name, observations, hand_eye, keep_positions, model_paths)
        for name, hand_eye in diagnosis.estimates.items()
    }
