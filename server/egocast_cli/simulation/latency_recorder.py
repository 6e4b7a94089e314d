"""Matches sent frames with received poses, to measure end-to-end latency."""

from bisect import bisect_left
from typing import NamedTuple

_FRAME_MATCH_TOLERANCE_S = 0.01


class _SentFrame(NamedTuple):
    capture_time_s: float
    submit_time_s: float


class _ReceivedPose(NamedTuple):
    viewer_index: int
    identity: str
    pose_time_s: float
    decode_time_s: float


class LatencyRecorder:
    """Stores when each frame was submitted to the SDK, and when each viewer decoded its pose, on one clock."""

    def __init__(self) -> None:
        self._sent_frames: dict[str, list[_SentFrame]] = {}
        self._received_poses: list[_ReceivedPose] = []

    def record_sent_frame(self, identity: str, capture_time_s: float, submit_time_s: float) -> None:
        """Store a frame of the headset `identity`. Its capture times must increase."""
        self._sent_frames.setdefault(identity, []).append(_SentFrame(capture_time_s, submit_time_s))

    def record_received_pose(self, viewer_index: int, identity: str, pose_time_s: float, decode_time_s: float) -> None:
        """Store a pose that was estimated from a frame of the headset `identity`."""
        self._received_poses.append(_ReceivedPose(viewer_index, identity, pose_time_s, decode_time_s))

    def count_sent_frames(self, start_s: float, end_s: float) -> int:
        """Count the frames of all headsets that were submitted in [`start_s`, `end_s`)."""
        return sum(start_s <= frame.submit_time_s < end_s for frames in self._sent_frames.values() for frame in frames)

    def compute_latencies_s(self, start_s: float, end_s: float, excluded_identity: str | None = None) -> list[float]:
        """Return one latency for each viewer and each frame, submitted in [`start_s`, `end_s`), whose pose it received.

        The frames of the headset `excluded_identity` are omitted.
        """
        latencies_s: dict[tuple[int, str, _SentFrame], float] = {}
        for pose in self._received_poses:
            frame = self._find_source_frame(pose)
            if frame and pose.identity != excluded_identity and start_s <= frame.submit_time_s < end_s:
                key = (pose.viewer_index, pose.identity, frame)
                latencies_s.setdefault(key, pose.decode_time_s - frame.submit_time_s)
        return list(latencies_s.values())

    def _find_source_frame(self, pose: _ReceivedPose) -> _SentFrame | None:
        frames = self._sent_frames.get(pose.identity, [])
        index = bisect_left(frames, pose.pose_time_s - _FRAME_MATCH_TOLERANCE_S, key=lambda frame: frame.capture_time_s)
        if index < len(frames) and frames[index].capture_time_s <= pose.pose_time_s + _FRAME_MATCH_TOLERANCE_S:
            return frames[index]
        return None
