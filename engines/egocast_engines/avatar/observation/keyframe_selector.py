"""Selects the frames of a headset's video from which an avatar is built. They are held in memory only."""

import math
from dataclasses import dataclass, replace

import cv2
import numpy as np

from egocast.array_types import FloatArray, ImageArray
from egocast.body.pose import Pose
from egocast.body.skeleton import ANKLES, HEAD, KNEES, PELVIS, SHOULDERS, WRISTS
from egocast.devices.rig import Rig
from egocast.devices.tracking_plausibility import find_tracking_problem
from egocast.recording.recording import SensorFrame
from egocast_engines.body_model import SHAPE_COUNT, load_body_model

MAX_KEYFRAME_SIDE_PX = 640
"""Larger frames are downscaled to this size."""
FIRST_BUILD_S = 2.5
"""The observed duration after which the first build is due."""
SHAPE_CONVERGENCE_S = 10.0
"""The observed duration after which the tracker's shape estimate is stable enough for a final avatar."""

_MAX_KEYFRAME_COUNT = 12
_MIN_NEW_KEYFRAME_COUNT = 3
_WARM_UP_S = 0.3
_SAMPLING_INTERVAL_S = 0.2
_MAX_FRAME_GAP_S = 1.0
_MAX_BUILD_INTERVAL_S = 30.0
_MOTION_BLUR_RAD_PER_S = 1.0
"""The head's angular speed that halves a keyframe's quality."""
_DESCRIPTOR_JOINTS = [PELVIS, *SHOULDERS, *WRISTS, *KNEES, *ANKLES]
_DESCRIPTOR_DISTANCE_OFFSET_M = 0.05
"""Added to descriptor distances, so that quality decides between keyframes with the same pose."""


@dataclass(frozen=True, eq=False)
class Keyframe:
    """The camera images and the tracked pose at one instant."""

    frames: dict[str, ImageArray]
    """RGB images by camera name."""
    pose: Pose
    pose_descriptor: FloatArray
    """Shape (9, 3): joint positions in the headset's frame. Keyframes that differ in it show different surfaces."""
    quality: float
    """From 0 to 1. It is low when the head is rotating or the pose's confidence is low."""


@dataclass(frozen=True, eq=False)
class BuildInput:
    """The input of one avatar build. It can be pickled."""

    rig: Rig
    betas: FloatArray
    """Shape (10,): the tracker's shape estimate."""
    keyframes: tuple[Keyframe, ...]
    observed_duration_s: float
    """The duration of the video from which the keyframes were selected."""
    has_head_tracking: bool
    """Whether enough of that video had plausible head tracking for `betas` to have a measured height."""


def _downscale_frame(frame: ImageArray) -> ImageArray:
    scale = min(MAX_KEYFRAME_SIDE_PX / max(frame.shape), 1)
    return np.asarray(cv2.resize(frame, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA), np.uint8)


def _compute_rotation_angle_rad(first: FloatArray, second: FloatArray) -> float:
    """Return the angle between two (3, 3) rotation matrices."""
    cosine = (np.vdot(first, second) - 1) / 2
    return math.acos(min(max(cosine, -1), 1))


def _find_most_redundant_index(keyframes: list[Keyframe]) -> int:
    """Find the keyframe with the lowest product of its quality and its pose's distance to the nearest other pose."""
    descriptors = np.array([keyframe.pose_descriptor.ravel() for keyframe in keyframes])
    distances_m = np.linalg.norm(descriptors[:, None] - descriptors, axis=-1)
    np.fill_diagonal(distances_m, np.inf)
    qualities = [keyframe.quality for keyframe in keyframes]
    scores = (distances_m.min(1) + _DESCRIPTOR_DISTANCE_OFFSET_M) * qualities
    return int(scores.argmin())


class KeyframeSelector:
    """Keeps a small set of sharp frames with diverse poses from one headset, and schedules the builds."""

    def __init__(self, rig: Rig) -> None:
        self._rig = rig
        self._betas: FloatArray = np.zeros(SHAPE_COUNT)
        self._keyframes: list[Keyframe] = []
        self._new_keyframe_count = 0  # Since the last build.
        self._previous_time_s = -math.inf
        self._previous_head_rotation: FloatArray = np.eye(3)
        self._observed_duration_s = 0.0
        self._head_tracked_duration_s = 0.0
        self._next_build_s = FIRST_BUILD_S

    def add_frame(self, sensor_frame: SensorFrame, pose: Pose, betas: FloatArray) -> None:
        """Consider one frame as a keyframe. A frame with implausible tracking is ignored, since its pose is wrong.

        Args:
            sensor_frame: The tracker's input.
            pose: The tracker's output for `sensor_frame`.
            betas: Shape (10,): the tracker's current shape estimate.
        """
        self._betas = betas
        step_s = sensor_frame.time_s - self._previous_time_s
        if not sensor_frame.frames or 0 <= step_s < _SAMPLING_INTERVAL_S:
            return
        skeleton = load_body_model().compute_skeleton(betas)
        global_rotations, joints = pose.compute_forward_kinematics(skeleton.joints)
        head_angle_rad = _compute_rotation_angle_rad(self._previous_head_rotation, global_rotations[HEAD])
        self._previous_time_s = sensor_frame.time_s
        self._previous_head_rotation = global_rotations[HEAD]
        if not 0 < step_s < _MAX_FRAME_GAP_S:
            return
        tracking = sensor_frame.tracking
        if tracking is not None and tracking.head is not None:
            if find_tracking_problem([tracking]):
                return
            self._head_tracked_duration_s += step_s
        self._observed_duration_s += step_s
        if self._observed_duration_s < _WARM_UP_S:
            return
        motion_blur = head_angle_rad / step_s / _MOTION_BLUR_RAD_PER_S
        quality = pose.confidence / (1 + motion_blur**2)
        descriptor = skeleton.transform_to_headset(joints[_DESCRIPTOR_JOINTS], global_rotations, joints)
        self._insert_keyframe(Keyframe(sensor_frame.frames, pose, descriptor, quality))

    def _insert_keyframe(self, candidate: Keyframe) -> None:
        """Store `candidate`, unless the set is full and it is the most redundant keyframe."""
        if len(self._keyframes) == _MAX_KEYFRAME_COUNT:
            redundant_index = _find_most_redundant_index([*self._keyframes, candidate])
            if redundant_index == _MAX_KEYFRAME_COUNT:
                return
            del self._keyframes[redundant_index]
        frames = {name: _downscale_frame(frame) for name, frame in candidate.frames.items()}
        self._keyframes.append(replace(candidate, frames=frames))
        self._new_keyframe_count += 1

    def is_build_due(self) -> bool:
        """Return whether enough time has passed, and enough keyframes have changed, since the last build."""
        return self._observed_duration_s >= self._next_build_s and self._new_keyframe_count >= _MIN_NEW_KEYFRAME_COUNT

    def create_build_input(self) -> BuildInput:
        """Return the current keyframes, and schedule the next build with exponential backoff."""
        duration_s = self._observed_duration_s
        self._next_build_s = max(SHAPE_CONVERGENCE_S, duration_s + min(duration_s, _MAX_BUILD_INTERVAL_S))
        # A motionless subject produces no new keyframes, but needs one more build once the shape has converged.
        self._new_keyframe_count = _MIN_NEW_KEYFRAME_COUNT if duration_s < SHAPE_CONVERGENCE_S else 0
        has_head_tracking = self._head_tracked_duration_s > min(duration_s / 2, SHAPE_CONVERGENCE_S)
        return BuildInput(self._rig, self._betas, tuple(self._keyframes), duration_s, has_head_tracking)
