"""Decodes one incoming video track."""

import math
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from fractions import Fraction
from queue import Empty, SimpleQueue
from typing import Any, NamedTuple, Protocol, cast

import av

from egocast.array_types import ImageArray
from egocast.devices.rig import Camera
from egocast.errors import EgocastError, InputError, LimitError
from egocast_engines.tracker.frame_converter import FrameConverter
from egocast_server.media.encoded_frame import EncodedFrame
from egocast_server.tracking.decoder_load_monitor import DecoderLoadMonitor
from egocast_server.tracking.messages import FrameDropped, HeadsetOutput, KeyframeRequest, WorkerOptions

_MAX_INLINE_UTILIZATION = 0.1
_MAX_INLINE_BUDGET_S = 0.01
_MIN_INLINE_BUDGET_S = -0.1
_MAX_QUEUE_LENGTH = 32
_MIN_BACKLOG_LENGTH = 4  # A shorter queue is never dropped.
_MAX_BACKLOG_S = 0.2
_MIN_BACKLOG_OUTPUT_INTERVAL_S = 1 / 30
_DECODE_TO_CONVERSION_RATIO = 4  # During a backlog, conversion to RGB takes at most a fifth of the thread's time.
_TICKS_PER_S = 1_000_000
_TIME_BASE = Fraction(1, _TICKS_PER_S)


class VideoSink(Protocol):
    """The consumer of a decoder's output. Its methods are called on the worker's thread."""

    @property
    def video_scale(self) -> float:
        """The fraction of the rig's resolution that is needed. Any thread may read this."""

    def call_soon_threadsafe(self, callback: Callable[..., None], /, *arguments: Any) -> None:
        """Run `callback` on the worker's thread. Any thread may call this."""

    def post_message(self, message: HeadsetOutput, /) -> None:
        """Send `message` to the event loop."""

    def handle_decoded_frames(
        self, frames: Mapping[str, ImageArray], capture_time_s: float, arrival_s: float, decode_s: float
    ) -> None:
        """Accept one RGB image, of shape (height, width, 3), for each camera in the track."""

    def report_error(self, error: EgocastError) -> None:
        """Report a non-fatal error to the sender."""

    def end_session(self, error: EgocastError) -> None:
        """Disconnect the sender, because its stream exceeds a limit."""


class _DecodeJob(NamedTuple):
    frame: EncodedFrame
    submit_s: float


class VideoDecoder:
    """Decodes on the caller's thread, or on a thread of its own while the stream would delay the worker's others.

    That thread decodes every frame, because later frames reference it, but converts and outputs only the newest. If it
    cannot keep up, it bounds its latency by skipping to a keyframe, and reports the overload to the sender.

    Args:
        cameras: The cameras that are stacked in the track, by name.
        options: The source of the size and rate limits.
        sink: Receives images, errors and keyframe requests.
    """

    def __init__(self, cameras: Mapping[str, Camera], options: WorkerOptions, sink: VideoSink) -> None:
        self._cameras = cameras
        self._max_side_px = options.max_side_px
        self._sink = sink
        self._queue: SimpleQueue[_DecodeJob | None] = SimpleQueue()
        self._thread: threading.Thread | None = None
        self._threaded_job_count = 0  # Jobs that are queued, running, or whose output has not been delivered.
        self._is_skipping_to_keyframe = False
        self._inline_budget_s = _MAX_INLINE_BUDGET_S  # A token bucket of decoding time.
        self._last_submit_s = -math.inf

        # Modified only by the thread that is decoding.
        self._codec: av.VideoCodecContext | None = None
        self._converter = FrameConverter(cameras)
        self._load_monitor = DecoderLoadMonitor(options.max_fps)
        self._current_submit_s = math.inf  # Submission of the frame that is being decoded.
        self._skipping_since_s = math.inf  # Start of the first frame that was decoded after the last output.
        self._conversion_s = 0.0  # Duration of the last conversion to RGB.

    def submit_frame(self, frame: EncodedFrame) -> None:
        """Decode or queue `frame`. A keyframe replaces a backlog, and a long backlog causes a keyframe request."""
        now_s = time.monotonic()
        refill_s = _MAX_INLINE_UTILIZATION * (now_s - self._last_submit_s)
        self._inline_budget_s = min(self._inline_budget_s + refill_s, _MAX_INLINE_BUDGET_S)
        self._last_submit_s = now_s
        if self._should_drop_frame(frame, now_s):
            self._sink.post_message(FrameDropped("decoder_behind"))
        elif self._threaded_job_count or self._inline_budget_s <= 0:
            self._enqueue_job(_DecodeJob(frame, now_s))
        else:
            self._run_job(_DecodeJob(frame, now_s))
            self._consume_budget(time.monotonic() - now_s)

    def close(self) -> None:
        """Discard the queued frames, and let the decoder's thread end."""
        self._drop_backlog()
        self._queue.put(None)

    def _should_drop_frame(self, frame: EncodedFrame, now_s: float) -> bool:
        queue_length = self._queue.qsize()
        has_backlog = queue_length >= _MIN_BACKLOG_LENGTH
        if frame.is_keyframe:
            self._is_skipping_to_keyframe = False
            if has_backlog:
                self._drop_backlog()
        elif has_backlog and (queue_length >= _MAX_QUEUE_LENGTH or now_s - self._current_submit_s > _MAX_BACKLOG_S):
            self._is_skipping_to_keyframe = True
        if self._is_skipping_to_keyframe:
            self._sink.post_message(KeyframeRequest(frame.camera_names))
        return self._is_skipping_to_keyframe

    def _drop_backlog(self) -> None:
        with suppress(Empty):
            while self._queue.get_nowait():
                self._threaded_job_count -= 1
                self._sink.post_message(FrameDropped("decoder_behind"))

    def _consume_budget(self, duration_s: float) -> None:
        self._inline_budget_s = max(self._inline_budget_s - duration_s, _MIN_INLINE_BUDGET_S)

    def _enqueue_job(self, job: _DecodeJob) -> None:
        if self._thread is None:
            self._thread = threading.Thread(target=self._run_decode_loop, name="decoder", daemon=True)
            self._thread.start()
        self._threaded_job_count += 1
        self._queue.put(job)

    def _run_decode_loop(self) -> None:
        while job := self._queue.get():
            start_s = time.monotonic()
            self._run_job(job)
            self._sink.call_soon_threadsafe(self._finish_threaded_job, time.monotonic() - start_s)

    def _finish_threaded_job(self, duration_s: float) -> None:
        self._threaded_job_count -= 1
        self._consume_budget(duration_s)

    def _call_sink(self, method: Callable[..., None], *arguments: Any) -> None:
        if threading.current_thread() is self._thread:
            self._sink.call_soon_threadsafe(method, *arguments)
        else:
            method(*arguments)

    def _run_job(self, job: _DecodeJob) -> None:
        self._current_submit_s = job.submit_s
        try:
            self._decode_frame(job)
        except LimitError as error:
            self._call_sink(self._sink.end_session, error)
        except InputError as error:
            self._report_unusable_frame(error)
        except av.FFmpegError:
            if job.frame.is_damaged:
                self._call_sink(self._sink.post_message, FrameDropped("corrupt"))
                return
            self._call_sink(self._sink.post_message, KeyframeRequest(job.frame.camera_names))
            message = f"a video frame is corrupt, or far over the limit of {self._max_side_px} px a side"
            self._report_unusable_frame(InputError(message))

    def _report_unusable_frame(self, error: InputError) -> None:
        self._call_sink(self._sink.post_message, FrameDropped("corrupt"))
        self._call_sink(self._sink.report_error, error)

    def _create_codec(self, codec_name: str) -> av.VideoCodecContext:
        codec = cast(av.VideoCodecContext, av.CodecContext.create(codec_name, "r"))
        codec.thread_count = 1
        # This bounds memory, but exceeds the limit by enough that the error can state the size of an oversized frame.
        max_pixel_count = 8 * self._max_side_px**2 + (1 << 20)
        codec.options = {"max_pixels": str(max_pixel_count)}
        return codec

    def _decode_frame(self, job: _DecodeJob) -> None:
        start_s = time.monotonic()
        encoded_frame = job.frame
        if self._codec is None or self._codec.name != encoded_frame.codec_name:
            self._codec = self._create_codec(encoded_frame.codec_name)
        packet = av.Packet(encoded_frame.data)
        packet.pts = round(encoded_frame.capture_time_s * _TICKS_PER_S)
        packet.time_base = _TIME_BASE
        frames = self._codec.decode(packet)
        if not frames:
            return
        newest_frame = frames[-1]
        self._validate_frame_size(newest_frame)
        self._skipping_since_s = min(self._skipping_since_s, start_s)
        if self._queue.empty() or self._is_output_overdue():
            self._output_frame(newest_frame, job)
        else:
            self._call_sink(self._sink.post_message, FrameDropped("decoder_behind"))
        self._monitor_load(newest_frame, encoded_frame.capture_time_s, start_s)

    def _is_output_overdue(self) -> bool:
        interval_s = max(_MIN_BACKLOG_OUTPUT_INTERVAL_S, _DECODE_TO_CONVERSION_RATIO * self._conversion_s)
        return time.monotonic() - self._skipping_since_s >= interval_s

    def _monitor_load(self, frame: av.VideoFrame, capture_time_s: float, start_s: float) -> None:
        has_backlog = not self._queue.empty()
        if overload := self._load_monitor.record_frame(capture_time_s, start_s, time.monotonic(), has_backlog):
            error = LimitError(
                f"video is too heavy, so frames are being dropped: it is {frame.width}×{frame.height} at "
                f"{overload.stream_fps:.0f} fps, and the server decodes about {overload.decoder_fps:.0f} fps; "
                "lower its resolution, frame rate or bitrate"
            )
            self._call_sink(self._sink.report_error, error)

    def _validate_frame_size(self, frame: av.VideoFrame) -> None:
        camera_height = frame.height // len(self._cameras)
        padded_limit_px = self._max_side_px + self._max_side_px % 2
        if max(frame.width, camera_height) > padded_limit_px:
            raise LimitError(f"video is {frame.width}×{frame.height}; the limit is {self._max_side_px} a side")

    def _output_frame(self, frame: av.VideoFrame, job: _DecodeJob) -> None:
        start_s = time.monotonic()
        self._skipping_since_s = math.inf
        images = self._converter.convert_frame(frame, self._sink.video_scale)
        capture_time_s = job.frame.capture_time_s if frame.pts is None else frame.pts / _TICKS_PER_S
        end_s = time.monotonic()
        self._conversion_s = end_s - start_s
        self._call_sink(
            self._sink.handle_decoded_frames, images, capture_time_s, job.frame.arrival_s, end_s - job.submit_s
        )
