"""Detects a video stream that takes longer to decode than to play."""

import statistics
from itertools import pairwise
from typing import NamedTuple

_WINDOW_S = 1.0
_MIN_FRAME_COUNT = 4
_MAX_UTILIZATION = 0.9


class DecoderOverload(NamedTuple):
    """The frame rate of a stream, and the rate that the decoder can sustain."""

    stream_fps: float
    decoder_fps: float


class DecoderLoadMonitor:
    """Compares the mean processing time with the median frame interval, once per window.

    A burst after a network stall also causes a backlog, but does not change either value.
    """

    def __init__(self, max_fps: int) -> None:
        self._min_interval_s = 1 / max_fps
        self._was_overloaded = False
        self._start_window()

    def record_frame(
        self, capture_time_s: float, start_s: float, end_s: float, has_backlog: bool
    ) -> DecoderOverload | None:
        """Record one frame, and return the rates if it completes a second consecutive window of overload.

        Args:
            capture_time_s: When the frame was captured.
            start_s: When the decoder started to process it.
            end_s: When the decoder finished.
            has_backlog: Whether another frame was waiting at `end_s`.
        """
        if not self._capture_times_s:
            self._window_end_s = start_s + _WINDOW_S
        self._capture_times_s.append(capture_time_s)
        self._busy_s += end_s - start_s
        self._backlog_count += has_backlog
        if end_s < self._window_end_s or len(self._capture_times_s) < _MIN_FRAME_COUNT:
            return None
        overload = self._find_overload()
        is_sustained = self._was_overloaded
        self._was_overloaded = overload is not None
        self._start_window()
        return overload if is_sustained else None

    def _start_window(self) -> None:
        self._capture_times_s: list[float] = []
        self._busy_s = 0.0
        self._backlog_count = 0
        self._window_end_s = 0.0

    def _find_overload(self) -> DecoderOverload | None:
        frame_count = len(self._capture_times_s)
        if self._backlog_count < frame_count / 2:
            return None
        median_interval_s = statistics.median(later - earlier for earlier, later in pairwise(self._capture_times_s))
        interval_s = max(median_interval_s, self._min_interval_s)
        mean_busy_s = self._busy_s / frame_count
        if mean_busy_s < _MAX_UTILIZATION * interval_s:
            return None
        return DecoderOverload(stream_fps=1 / interval_s, decoder_fps=1 / mean_busy_s)
