"""Encodes a live camera's frames to a Matroska file, with timestamps on a clock that several cameras share."""

import math
from fractions import Fraction
from itertools import pairwise
from pathlib import Path
from statistics import median

import av
from av.container import OutputContainer
from av.video.frame import PictureType
from av.video.stream import VideoStream

_TIME_BASE = Fraction(1, 1000)
_MIN_FPS = 1
_RATE_SAMPLE_COUNT = 10
# Short clusters that are flushed at once keep the file readable if the process is killed.
_CONTAINER_OPTIONS = {"cluster_time_limit": "500", "flush_packets": "1"}
_ENCODER_OPTIONS = {"crf": "18", "preset": "ultrafast", "tune": "zerolatency"}
_TIMESTAMPED_SOURCE_PREFIXES = ("/dev/", "rtsp://", "rtsps://")
"""These sources stamp each frame when it is captured. For others, such as MJPEG over HTTP, FFmpeg invents the times."""
_MAX_TIMESTAMP_ERROR_S = 5.0


class CameraWriter:
    """Receives frames on the camera's thread. It discards them until `start_writing` is called, from any thread.

    Args:
        path: The file, which is created when the first frame is written.
        source: The camera's device path or URL.
    """

    def __init__(self, path: Path, source: str) -> None:
        self._path = path
        self._has_capture_timestamps = source.startswith(_TIMESTAMPED_SOURCE_PREFIXES)
        self._clock_offset_s = math.inf
        self._start_s = math.inf
        self._warm_up_times_s: list[float] = []
        self._previous_pts = -1
        self._output: tuple[OutputContainer, VideoStream] | None = None

    @property
    def has_received_frame(self) -> bool:
        """Whether the camera has delivered a frame."""
        return bool(self._warm_up_times_s)

    def start_writing(self, start_s: float) -> None:
        """Write the frames that are captured from `start_s`, a value of `time.monotonic`, which becomes time 0."""
        self._start_s = start_s

    def _estimate_capture_time(self, frame: av.VideoFrame, arrival_s: float) -> float:
        """Map the camera's timestamp to the local clock by the smallest delay so far, which removes arrival jitter."""
        if not self._has_capture_timestamps or frame.time is None:
            return arrival_s
        offset_s = arrival_s - frame.time
        if not 0 <= offset_s - self._clock_offset_s < _MAX_TIMESTAMP_ERROR_S:
            self._clock_offset_s = offset_s
        return frame.time + self._clock_offset_s

    def _open_output(self, frame: av.VideoFrame) -> tuple[OutputContainer, VideoStream]:
        intervals_s = [later - earlier for earlier, later in pairwise(self._warm_up_times_s) if later > earlier]
        fps = round(1 / median(intervals_s)) if intervals_s else _MIN_FPS
        container = av.open(self._path.absolute(), "w", container_options=_CONTAINER_OPTIONS)
        stream = container.add_stream("libx264", max(fps, _MIN_FPS), _ENCODER_OPTIONS)
        # 4:2:0 chroma needs even sides.
        is_even = frame.width % 2 == 0 and frame.height % 2 == 0
        stream.codec_context.pix_fmt = "yuv420p" if is_even else "yuv444p"
        stream.codec_context.width = frame.width
        stream.codec_context.height = frame.height
        stream.codec_context.time_base = _TIME_BASE
        return container, stream

    def handle_frame(self, frame: av.VideoFrame, arrival_s: float) -> None:
        """Encode `frame`, which arrived at `arrival_s`, if it was captured after the start."""
        capture_time_s = self._estimate_capture_time(frame, arrival_s)
        if capture_time_s < self._start_s:
            self._warm_up_times_s = [*self._warm_up_times_s[-_RATE_SAMPLE_COUNT:], capture_time_s]
            return
        self._output = self._output or self._open_output(frame)
        container, stream = self._output
        self._previous_pts = max(round((capture_time_s - self._start_s) / _TIME_BASE), self._previous_pts + 1)
        frame.time_base = _TIME_BASE
        frame.pts = self._previous_pts
        # Otherwise the encoder would copy the source's frame types, which for MJPEG are all keyframes.
        frame.pict_type = PictureType.NONE
        container.mux(stream.encode(frame))

    def close(self) -> None:
        """Finish the file."""
        if self._output:
            container, stream = self._output
            with container:
                container.mux(stream.encode())
