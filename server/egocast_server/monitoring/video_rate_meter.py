"""The frame rate of a headset's video, and the time since its last frame."""

from collections import deque
from typing import NamedTuple

from egocast_server.monitoring.status import VideoStatus

STALL_THRESHOLD_S = 2.0
_AVERAGING_TIME_S = 2.0


class _Sample(NamedTuple):
    time_s: float
    frame_count: float


class VideoRateMeter:
    """Samples a frame counter, so that it adds no work for each frame. Its resolution is the sampling interval."""

    def __init__(self, track_count: int, start_s: float) -> None:
        self._track_count = track_count
        self._samples = deque([_Sample(start_s, 0)])
        self._last_frame_s = start_s

    def record_frame_count(self, total_frame_count: int, now_s: float) -> None:
        """Record the number of frames that all tracks together have delivered since the start."""
        frame_count = total_frame_count / self._track_count
        if frame_count > self._samples[-1].frame_count:
            self._last_frame_s = now_s
        self._samples.append(_Sample(now_s, frame_count))
        while now_s - self._samples[1].time_s >= _AVERAGING_TIME_S:
            self._samples.popleft()

    def get_status(self) -> VideoStatus:
        """Return the rate and the age at the last sample."""
        oldest = self._samples[0]
        newest = self._samples[-1]
        age_s = newest.time_s - self._last_frame_s
        is_stalled = age_s >= STALL_THRESHOLD_S
        duration_s = newest.time_s - oldest.time_s
        fps = 0 if is_stalled or not duration_s else (newest.frame_count - oldest.frame_count) / duration_s
        return VideoStatus(fps=fps, age_s=age_s, is_stalled=is_stalled)
