"""The jitter buffer of one participant's poses. The TypeScript SDK implements the same algorithm."""

import math
from bisect import bisect_left
from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

from egocast.body.joint_limits import clamp_to_joint_limits
from egocast.body.pose import Pose
from egocast.body.pose_resampling import interpolate_poses

_MAX_POSE_COUNT = 64
_LATENCY_SMOOTHING = 0.1
_DELAY_QUANTILE = 0.95
_DELAY_MARGIN_S = 0.005
_DEFAULT_INTERVAL_S = 1 / 30
_MAX_INTERVAL_S = 0.5
_DELAY_SLEW_RATE = 0.1
"""While the delay changes, the playback speed differs from 1 by at most this much."""
_EXTRAPOLATION_S = 0.05
_EXTRAPOLATION_DECAY_S = 0.25
_DISCONTINUITY_DISTANCE_M = 0.5
_MAX_SPEED_M_PER_S = 10.0


class _DelayRamp(NamedTuple):
    """The playout delay's transition to its target. It is replaced as a whole, so that readers need no lock."""

    start_time_s: float = 0.0
    start_delay_s: float = 0.0
    target_delay_s: float = 0.0


class PoseBuffer:
    """Accepts late, duplicate and reordered poses. One thread may add poses while others read.

    Attributes:
        latency_s: The smoothed time from capture to arrival, or None before the first pose.
    """

    def __init__(self) -> None:
        """Create an empty buffer."""
        self.latency_s: float | None = None
        self._poses: deque[Pose] = deque(maxlen=_MAX_POSE_COUNT)
        # The age of each pose when its successor arrived, which is the minimum delay that avoids extrapolation.
        self._required_delays_s: deque[float] = deque(maxlen=_MAX_POSE_COUNT)
        self._delay_ramp = _DelayRamp()

    @property
    def latest(self) -> Pose | None:
        """The newest pose, without interpolation."""
        return self._poses[-1] if self._poses else None

    def add_pose(self, pose: Pose, arrival_s: float) -> bool:
        """Store `pose` if it is newer than all earlier poses, and return whether it was stored."""
        previous = self.latest
        interval_s = pose.time_s - previous.time_s if previous else math.inf
        if interval_s <= 0:
            return False
        age_s = max(arrival_s - pose.time_s, 0)
        previous_latency_s = age_s if self.latency_s is None else self.latency_s
        self.latency_s = previous_latency_s + _LATENCY_SMOOTHING * (age_s - previous_latency_s)
        self._update_target_delay(arrival_s, age_s, interval_s)
        max_distance_m = _DISCONTINUITY_DISTANCE_M + _MAX_SPEED_M_PER_S * interval_s
        if previous and math.dist(pose.pelvis, previous.pelvis) > max_distance_m:
            self._poses = deque([pose], _MAX_POSE_COUNT)
        else:
            self._poses.append(pose)
        return True

    def get_playout_delay_s(self, now_s: float) -> float:
        """Return the delay at `now_s`. It moves continuously toward one that avoids extrapolation 95% of the time."""
        start_time_s, start_delay_s, target_delay_s = self._delay_ramp
        max_change_s = _DELAY_SLEW_RATE * max(now_s - start_time_s, 0)
        return min(max(target_delay_s, start_delay_s - max_change_s), start_delay_s + max_change_s)

    def sample_pose(self, time_s: float) -> Pose | None:
        """Return the pose at the capture time `time_s`, or None if the buffer is empty.

        After the newest pose, the motion is extrapolated for 50 ms, and then returns gradually to that pose.
        """
        poses = self._poses.copy()
        if not poses:
            return None
        latest = poses[-1]
        overrun_s = time_s - latest.time_s
        if overrun_s <= 0:
            return _interpolate_at_time(poses, time_s)
        decay_fraction = (overrun_s - _EXTRAPOLATION_S) / _EXTRAPOLATION_DECAY_S
        extrapolation_s = min(overrun_s, _EXTRAPOLATION_S * (1 - decay_fraction))
        if extrapolation_s <= 0:
            return latest
        earlier = _interpolate_at_time(poses, latest.time_s - _EXTRAPOLATION_S)
        predicted = interpolate_poses(earlier, latest, 1 + extrapolation_s / _EXTRAPOLATION_S)
        return Pose(time_s, predicted.pelvis, clamp_to_joint_limits(predicted.rotvecs), latest.confidence)

    def _update_target_delay(self, arrival_s: float, age_s: float, interval_s: float) -> None:
        if interval_s >= _MAX_INTERVAL_S:
            interval_s = _DEFAULT_INTERVAL_S
        self._required_delays_s.append(age_s + interval_s)
        quantile_index = int(_DELAY_QUANTILE * len(self._required_delays_s))
        target_delay_s = sorted(self._required_delays_s)[quantile_index] + _DELAY_MARGIN_S
        current_delay_s = self.get_playout_delay_s(arrival_s) if self._poses else target_delay_s
        self._delay_ramp = _DelayRamp(arrival_s, current_delay_s, target_delay_s)


def _interpolate_at_time(poses: Sequence[Pose], time_s: float) -> Pose:
    later_index = bisect_left(poses, time_s, key=lambda pose: pose.time_s)
    if later_index == 0:
        return poses[0]
    earlier = poses[later_index - 1]
    later = poses[later_index]
    return interpolate_poses(earlier, later, (time_s - earlier.time_s) / (later.time_s - earlier.time_s))
