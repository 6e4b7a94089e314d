"""Receives one video track: timestamps its frames, limits their rate, and monitors packet loss."""

import asyncio
import math
import time
from collections import deque
from typing import Protocol

from aiortc import RTCRtpReceiver
from aiortc.codecs.h264 import h264_is_keyframe
from aiortc.codecs.vpx import vp8_is_keyframe

from egocast.errors import EgocastError, InputError, LimitError
from egocast.protocol.capture_time_sei import parse_capture_time_sei
from egocast.webrtc.encoded_video import VIDEO_CLOCK_RATE_HZ, get_packet_counts, receive_encoded_frames
from egocast_server.media.clock_mapper import ClockMapper
from egocast_server.media.connection import Connection
from egocast_server.media.encoded_frame import EncodedFrame
from egocast_server.media.jitter_buffer import MAX_FRAME_PACKETS, install_jitter_buffer
from egocast_server.media.loss_recovery import LossRecovery
from egocast_server.media.rate_limiter import RateLimiter
from egocast_server.monitoring import metrics
from egocast_server.settings import Settings

_POLL_INTERVAL_S = 1.0
_LOSS_HISTORY_POLL_COUNT = 5
_MIN_LOSSY_POLL_COUNT = 3
_RATE_WINDOW_FRAME_COUNT = 120
_RATE_TOLERANCE = 1.1
_RTP_PERIOD_S = (1 << 32) / VIDEO_CLOCK_RATE_HZ
_MAX_FRAMELESS_POLLS = 3
_KEYFRAME_DETECTORS = {"h264": h264_is_keyframe, "vp8": vp8_is_keyframe}


class VideoTrackSink(Protocol):
    """The consumer of a receiver's output. Its methods are called on the event loop."""

    def set_link_lossy(self, is_lossy: bool) -> None:
        """Record whether loss is persistent. A single burst, as from a queue that overflows once, does not count."""

    def handle_encoded_frame(self, frame: EncodedFrame) -> None:
        """Accept one complete frame."""

    def report_error(self, error: EgocastError) -> None:
        """Report a non-fatal error to the sender."""

    def end_session(self, error: EgocastError) -> None:
        """Disconnect the sender, because its stream exceeds a limit."""


class VideoReceiver:
    """Passes a track's frames to `sink` until `close` is called. It runs on the event loop.

    Args:
        receiver: aiortc's receiver, before the connection starts.
        camera_names: The cameras that are stacked in the track.
        connection: The connection that carries the track.
        settings: The source of the rate limit.
        sink: Receives frames and errors.

    Attributes:
        request_keyframe: Sends a PLI, and discards incoming frames until a keyframe arrives.
    """

    def __init__(
        self,
        receiver: RTCRtpReceiver,
        camera_names: tuple[str, ...],
        connection: Connection,
        settings: Settings,
        sink: VideoTrackSink,
    ) -> None:
        self._receiver = receiver
        self._camera_names = camera_names
        self._connection = connection
        self._sink = sink
        self._max_fps = settings.max_fps
        self._arrival_rate_limiter = self._create_rate_limiter()
        self._capture_rate_limiter = self._create_rate_limiter()
        self._rtp_clock_mapper = ClockMapper()
        self._rtp_time_s = 0.0
        self._frameless_poll_count = 0  # Polls since the last frame at which packets had arrived.
        self.request_keyframe = receive_encoded_frames(receiver, self._handle_encoded_frame)
        self._jitter_buffer = install_jitter_buffer(receiver)
        # FFmpeg and OBS, the common WHIP senders, ignore keyframe requests.
        self._loss_recovery = LossRecovery(receiver, self._jitter_buffer, not connection.has_channels)
        self._poll_task = asyncio.create_task(self._monitor_packets())

    def close(self) -> None:
        """Stop polling."""
        self._poll_task.cancel()

    def _create_rate_limiter(self) -> RateLimiter:
        tolerated_fps = self._max_fps * _RATE_TOLERANCE
        return RateLimiter(tolerated_fps, "frames", window_s=_RATE_WINDOW_FRAME_COUNT / tolerated_fps)

    def _handle_encoded_frame(self, codec_name: str, data: bytes, rtp_time_s: float) -> None:
        self._connection.record_video_frame()
        self._frameless_poll_count = 0
        now_s = time.monotonic()
        capture_time_s = self._compute_capture_time_s(data, rtp_time_s, now_s)
        if self._is_rate_exceeded(capture_time_s, now_s):
            self._sink.end_session(LimitError(f"video is too fast; the limit is {self._max_fps} fps"))
        if self._connection.has_ended:
            return
        is_keyframe = _KEYFRAME_DETECTORS[codec_name](data)
        is_damaged = self._loss_recovery.inspect_frame(data)
        self._sink.handle_encoded_frame(
            EncodedFrame(self._camera_names, codec_name, data, capture_time_s, now_s, is_keyframe, is_damaged)
        )
        metrics.FRAMES_RECEIVED.inc()
        self._connection.stats.record_stage_duration("uplink", now_s - capture_time_s)

    def _is_rate_exceeded(self, capture_time_s: float, arrival_s: float) -> bool:
        """Both rates must exceed the limit: a network stall compresses arrivals, and a bad clock capture times."""
        is_arrival_permitted = self._arrival_rate_limiter.try_acquire_permit(arrival_s)
        is_capture_permitted = self._capture_rate_limiter.try_acquire_permit(capture_time_s)
        return not (is_arrival_permitted or is_capture_permitted)

    def _compute_capture_time_s(self, data: bytes, rtp_time_s: float, arrival_s: float) -> float:
        """Return the frame's capture time on the server's clock: from its SEI if it has one, else from RTP."""
        sei_time_s = parse_capture_time_sei(data)
        if sei_time_s is not None:
            return self._connection.clock_mapper.convert_to_server_time(sei_time_s, arrival_s, stream_id=id(self))
        # aiortc takes any step back for a wraparound, and adds a whole period.
        self._rtp_time_s += math.remainder(rtp_time_s - self._rtp_time_s, _RTP_PERIOD_S)
        return self._rtp_clock_mapper.convert_to_server_time(self._rtp_time_s, arrival_s)

    async def _monitor_packets(self) -> None:
        recorded_received_count = 0
        recorded_lost_count = 0
        loss_history = deque[bool](maxlen=_LOSS_HISTORY_POLL_COUNT)
        while True:
            await asyncio.sleep(_POLL_INTERVAL_S)
            total_received_count, total_lost_count = get_packet_counts(self._receiver)
            received_count = max(total_received_count - recorded_received_count, 0)
            lost_count = max(total_lost_count - recorded_lost_count, 0)
            recorded_received_count += received_count
            recorded_lost_count += lost_count
            self._connection.stats.record_packet_counts(received_count, lost_count)
            loss_history.append(lost_count > 0)
            self._sink.set_link_lossy(sum(loss_history) >= _MIN_LOSSY_POLL_COUNT)
            if received_count:
                self._report_missing_frames(total_received_count, total_lost_count)

    def _report_missing_frames(self, total_received_count: int, total_lost_count: int) -> None:
        """Tell the sender why its packets do not form frames, if they do not."""
        self._frameless_poll_count += 1
        if self._jitter_buffer.has_overflowed:
            self._jitter_buffer.has_overflowed = False
            self._frameless_poll_count = 0
            message = (
                f"a video frame is too large; the limit is {MAX_FRAME_PACKETS} RTP packets, about 4.8 MB; "
                "lower the resolution or the bitrate"
            )
            self._sink.report_error(LimitError(message))
        elif self._frameless_poll_count > _MAX_FRAMELESS_POLLS:
            message = (
                f"video packets arrive, but no complete keyframe: {max(total_lost_count, 0)} were lost and "
                f"{total_received_count} received; send an IDR frame every second, and lower its size if packets "
                "are lost"
            )
            self._sink.report_error(InputError(message))
