"""Collects what diagnosing or fitting a rig needs from a stream of frames, in bounded time and memory."""

import math
from dataclasses import replace

import numpy as np

from egocast.array_types import FloatArray
from egocast.devices.rig import Rig
from egocast.devices.tracking import Tracking
from egocast.recording.recording import Recording, SensorFrame
from egocast_engines.calibration.camera_motion import HeadTrajectory
from egocast_engines.calibration.feature_tracker import FeatureTracker, resize_image
from egocast_engines.calibration.hand_eye import HandEyeResult, solve_hand_eye

_TRACKING_SHORT_SIDE_PX = 192
_FEATURE_COUNT = 60
_KEYFRAME_SHORT_SIDE_PX = 480
_INITIAL_KEYFRAME_INTERVAL_S = 0.09
_MIN_FRAME_INTERVAL_S = 0.02
"""Faster video is subsampled."""
_MAX_MOTION_DURATION_S = 20
_MAX_DURATION_S = 60
_MOTION_THRESHOLD_RAD = math.radians(2)
_MOTION_HOLD_S = 0.7
"""Features are tracked for this long after the head last rotated by `_MOTION_THRESHOLD_RAD`."""


def _limit_short_side(size: tuple[int, int], max_short_side_px: int) -> tuple[int, int]:
    scale = min(max_short_side_px / min(size), 1)
    return round(size[0] * scale), round(size[1] * scale)


class RigObservations:
    """Evenly spaced keyframes, and feature tracks from the periods in which the head rotates.

    Args:
        rig: The cameras that capture the frames.
        max_keyframe_count: At least half this many keyframes are kept, if the stream is long enough.

    Attributes:
        keyframes: Downscaled copies of some frames, in time order.
        motion_duration_s: For how long features have been tracked.
    """

    def __init__(self, rig: Rig, max_keyframe_count: int) -> None:
        self.rig = rig
        self.keyframes: list[SensorFrame] = []
        self.motion_duration_s = 0.0
        self._max_keyframe_count = max_keyframe_count
        self._keyframe_interval_s = _INITIAL_KEYFRAME_INTERVAL_S
        self._feature_trackers = {
            name: FeatureTracker(_limit_short_side(camera.size, _TRACKING_SHORT_SIDE_PX), _FEATURE_COUNT)
            for name, camera in rig.cameras.items()
        }
        self._head_samples: list[Tracking] = []
        self._previous_time_s = -math.inf
        # The head's orientation and the time when it last crossed the motion threshold.
        self._reference_xyzw: FloatArray | None = None
        self._motion_time_s = -math.inf

    def add_frame(self, sensor_frame: SensorFrame) -> None:
        """Add the next frame. Frames without images, or out of time order, are ignored."""
        step_s = sensor_frame.time_s - self._previous_time_s
        if not sensor_frame.frames or step_s < _MIN_FRAME_INTERVAL_S:
            return
        self._previous_time_s = sensor_frame.time_s
        self._sample_keyframe(sensor_frame)
        head = sensor_frame.tracking.head if sensor_frame.tracking else None
        if head is None or head.orientation_xyzw is None:
            return
        self._head_samples.append(Tracking(sensor_frame.time_s, head))
        if self._detect_motion(sensor_frame.time_s, head.orientation_xyzw):
            self.motion_duration_s += min(step_s, _MOTION_HOLD_S)
            for name, image in sensor_frame.frames.items():
                self._feature_trackers[name].add_image(sensor_frame.time_s, image)

    def _detect_motion(self, time_s: float, orientation_xyzw: FloatArray) -> bool:
        if self._reference_xyzw is None:
            self._reference_xyzw = orientation_xyzw
        if abs(np.dot(orientation_xyzw, self._reference_xyzw)) < math.cos(_MOTION_THRESHOLD_RAD / 2):
            self._reference_xyzw = orientation_xyzw
            self._motion_time_s = time_s
        return time_s - self._motion_time_s < _MOTION_HOLD_S

    def _sample_keyframe(self, sensor_frame: SensorFrame) -> None:
        if self.keyframes and sensor_frame.time_s - self.keyframes[-1].time_s < self._keyframe_interval_s:
            return
        images = {
            name: resize_image(image, _limit_short_side(self.rig.cameras[name].size, _KEYFRAME_SHORT_SIDE_PX))
            for name, image in sensor_frame.frames.items()
        }
        self.keyframes.append(replace(sensor_frame, frames=images))
        if len(self.keyframes) > self._max_keyframe_count:
            del self.keyframes[1::2]
            self._keyframe_interval_s *= 2

    @property
    def has_head_tracking(self) -> bool:
        """Whether at least two frames had the head's position and orientation."""
        return len(self._head_samples) > 1

    def build_trajectory(self) -> HeadTrajectory:
        """Return the head's motion. `has_head_tracking` must be true."""
        return HeadTrajectory.from_samples(self._head_samples)

    def estimate_camera(self, name: str) -> HandEyeResult | None:
        """Return the camera that best explains the features of the camera `name`, or None if too few have moved."""
        if not self.has_head_tracking:
            return None
        tracks = self._feature_trackers[name].get_tracks()
        return solve_hand_eye(self.rig.cameras[name], self.build_trajectory(), tracks)


def observe_recording(recording: Recording, max_keyframe_count: int) -> RigObservations:
    """Collect observations from the start of `recording`, until 20 s of head motion or 60 s in total."""
    observations = RigObservations(recording.rig, max_keyframe_count)
    for sensor_frame in recording.moments():
        observations.add_frame(sensor_frame)
        duration_s = sensor_frame.time_s - observations.keyframes[0].time_s if observations.keyframes else 0
        if observations.motion_duration_s >= _MAX_MOTION_DURATION_S or duration_s >= _MAX_DURATION_S:
            break
    return observations
