"""Holds one headset's newest input, and decides when the tracker next steps. All times are on the server's clock."""

import math
from collections import deque
from collections.abc import Mapping
from typing import TYPE_CHECKING

from egocast.array_types import ImageArray
from egocast.devices.tracking import MAX_SAMPLE_AGE_S, Tracking, interpolate_tracking
from egocast.recording.recording import SensorFrame
from egocast_server.tracking.frame_pairer import FramePairer

if TYPE_CHECKING:
    from egocast_server.monitoring.metrics import DropReason

PAIRING_TIMEOUT_S = 0.02
"""How long an image that the pairer has passed alone waits to be replaced by a pair."""
VIDEO_STALL_TIMEOUT_S = 0.075
"""After this long without video, the tracker steps on tracking samples alone."""
LOSSY_VIDEO_STALL_TIMEOUT_S = 0.045
"""The same timeout on a lossy link, where a late frame is probably waiting a round trip for a retransmission."""
INPUT_TIMEOUT_S = 0.4
"""After this long without any input, the tracker steps on empty input, which blends to the idle pose."""

_TRACKING_INTERVAL_S = 1 / 35  # Slightly under 1/30, so that samples at 30 Hz are tracked on arrival.
_IDLE_INTERVAL_S = 0.1
_MAX_VIDEO_LAG_S = 1.0
_MIN_TIME_STEP_S = 0.001
_MAX_TRACKING_SAMPLES = 256
_MAX_DELAY_SAMPLES = 30


class InputBuffer:
    """Holds only the newest images, so a slow tracker skips frames and never accumulates latency."""

    def __init__(self, camera_count: int) -> None:
        self.is_lossy = False
        self._camera_count = camera_count
        self._frame_pairer = FramePairer()
        self._tracking_samples: deque[Tracking] = deque(maxlen=_MAX_TRACKING_SAMPLES)
        self._video_delays_s: deque[float] = deque(maxlen=_MAX_DELAY_SAMPLES)

        self._frames: dict[str, ImageArray] = {}
        self._frames_time_s = math.inf  # Capture time of `_frames`.
        self._frames_deadline_s = math.inf  # When `_frames` is due, even if a camera is missing.

        self._stall_deadline_s = -math.inf  # When video counts as stalled, unless another frame arrives.
        self._input_arrival_s = -math.inf  # Arrival of the newest input of any kind.
        self._last_time_s = -math.inf  # Timestamp of the last result of `pop_frame`.
        self._last_pop_s = -math.inf  # When `pop_frame` was last called.
        self._last_advance_s = -math.inf  # The same, excluding calls that returned images older than `_last_time_s`.

    @property
    def unpaired_since_s(self) -> float:
        """Since when images on separate tracks have arrived without forming a pair: infinity if they have not."""
        return self._frame_pairer.unpaired_since_s

    def add_tracking(self, sample: Tracking, now_s: float) -> None:
        """Add a sample that arrived at `now_s`. One that is not newer than the previous sample is discarded."""
        self._input_arrival_s = now_s
        if not self._tracking_samples or sample.time_s > self._tracking_samples[-1].time_s:
            self._tracking_samples.append(sample)

    def add_frames(self, frames: Mapping[str, ImageArray], capture_time_s: float, now_s: float) -> DropReason | None:
        """Add the images of one camera or of all cameras.

        Args:
            frames: RGB images of shape (height, width, 3), by camera name.
            capture_time_s: When the images were captured.
            now_s: When they arrived.

        Returns:
            The reason why these images or the previous ones will never be tracked, or None if nothing was dropped.
        """
        self._input_arrival_s = now_s
        if len(frames) < self._camera_count:
            [(camera_name, image)] = frames.items()
            frames = self._frame_pairer.add_image(camera_name, image, capture_time_s, now_s)
            if not frames:
                return None
        lag_s = self._last_time_s - capture_time_s
        if lag_s < _MAX_VIDEO_LAG_S:  # Holds back tracking, so that video which is slightly behind can catch up.
            self._update_stall_deadline(capture_time_s, now_s)
        if lag_s > MAX_SAMPLE_AGE_S:
            return "late"
        is_overwriting = len(self._frames) >= len(frames)
        self._frames = dict(frames)
        self._frames_time_s = capture_time_s
        wait_s = 0 if len(frames) == self._camera_count else PAIRING_TIMEOUT_S
        self._frames_deadline_s = min(self._frames_deadline_s, now_s + wait_s)
        return "tracker_behind" if is_overwriting else None

    def get_next_deadline_s(self) -> float:
        """Return when `pop_frame` is next due if no more input arrives: infinity before the first input."""
        if self._frames:
            return self._frames_deadline_s
        if self._has_new_tracking():
            return max(self._stall_deadline_s, self._last_advance_s + _TRACKING_INTERVAL_S)
        if self._last_pop_s == -math.inf:
            return math.inf
        return max(self._input_arrival_s + INPUT_TIMEOUT_S, self._last_pop_s + _IDLE_INTERVAL_S)

    def pop_frame(self, now_s: float) -> tuple[SensorFrame, bool]:
        """Remove the buffered images, and return the next tracker input.

        Args:
            now_s: The current time.

        Returns:
            The input, whose timestamp is greater than the previous one, and `from_video`, which is true if that
            timestamp is the capture time of its images.
        """
        sensor_frame = self._create_sensor_frame(now_s)
        from_video = bool(self._frames) and sensor_frame.time_s == self._frames_time_s
        if from_video or not self._frames:
            self._last_advance_s = now_s
        self._last_time_s = sensor_frame.time_s
        self._last_pop_s = now_s
        self._frames = {}
        self._frames_deadline_s = math.inf
        return sensor_frame, from_video

    def _update_stall_deadline(self, capture_time_s: float, now_s: float) -> None:
        self._video_delays_s.append(now_s - capture_time_s)
        if self.is_lossy:
            # A retransmitted frame arrives late, so the timeout starts at the time that it would have arrived.
            expected_arrival_s = capture_time_s + min(self._video_delays_s)
            self._stall_deadline_s = expected_arrival_s + LOSSY_VIDEO_STALL_TIMEOUT_S
        else:
            self._stall_deadline_s = now_s + VIDEO_STALL_TIMEOUT_S

    def _create_sensor_frame(self, now_s: float) -> SensorFrame:
        if self._frames:
            # Tracking may have advanced past the images during a stall. The cameras move with the head, so slightly
            # older images are still valid with the newer head pose.
            time_s = max(self._frames_time_s, self._last_time_s + _MIN_TIME_STEP_S)
            return SensorFrame(time_s, self._frames, interpolate_tracking(self._tracking_samples, time_s))
        if self._has_new_tracking():
            newest_sample = self._tracking_samples[-1]
            return SensorFrame(newest_sample.time_s, {}, newest_sample)
        return SensorFrame(self._last_time_s + now_s - self._last_pop_s, {}, None)

    def _has_new_tracking(self) -> bool:
        samples = self._tracking_samples
        return bool(samples) and samples[-1].time_s >= self._last_time_s + _MIN_TIME_STEP_S
