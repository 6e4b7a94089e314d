"""Decides what a headset sends over its link: the video's bitrate, size and frame rate, and its loss recovery.

It is a state machine without a clock or a socket. `VideoUplink` connects it to a peer connection.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple, Self

from egocast.devices.rig import Camera
from egocast.media.bandwidth_estimator import BandwidthEstimator
from egocast.media.frame_stacking import compute_stacked_size
from egocast.media.h264_encoder import compute_default_bitrate, compute_hand_bitrate, compute_view_bitrate
from egocast.media.view_layout import ViewLayout
from egocast.protocol.messages import Message
from egocast.protocol.transport_feedback import TransportFeedback

MIN_ENCODER_BITRATE = 60_000
"""Below this target, frames are skipped instead of being made smaller."""

_DOWNSCALE_BITS_PER_PIXEL = 0.04
_UPSCALE_BITS_PER_PIXEL = 0.07
_OVERSHOOT_TOLERANCE = 1.1
_MAX_BURST_S = 0.15
_MIN_PROBE_INTERVAL_S = 0.25
_PROBE_UTILIZATION = 0.25
_MIN_KEYFRAME_INTERVAL_S = 0.3
_RETRANSMISSION_RATIO = 0.25
_MAX_RETRANSMISSION_BUDGET_S = 0.15
_MIN_RETRANSMISSION_BUDGET_BITS = 30_000
_MIN_TRACKING_INTERVAL_S = 1 / 32
_MIN_REPORTED_CONGESTION_S = 1.0


class VideoRequest(NamedTuple):
    """The server's `video` message.

    Attributes:
        scale: The image size that the server can use, relative to the rig's.
        tracking_scale: The smallest scale at which the tracker loses nothing.
        is_capturing: Whether the server uses the images for an avatar, which needs more bits than tracking does.
        views: If it is set, the server needs only these views of the images.
    """

    scale: float = 1.0
    tracking_scale: float = 1.0
    is_capturing: bool = True
    views: ViewLayout | None = None

    @classmethod
    def from_message(cls, message: Message) -> Self:
        """Parse a `video` message. Only `scale` is required."""
        scale: float = message["scale"]
        views = ViewLayout.from_dict(message["views"]) if message.get("views") else None
        return cls(scale, message.get("tracking_scale", scale), message.get("capturing", True), views)


class VideoTarget(NamedTuple):
    """The settings of the encoder: a scale of the rig's size, a limit in bits per second, and any views to send."""

    scale: float
    bitrate: int
    views: ViewLayout | None = None


@dataclass(frozen=True)
class UplinkStats:
    """The state of a headset's link to the server.

    Attributes:
        is_link_limited: Whether the link has been congested for a second or repeatedly, and has not recovered.
        target_bitrate: The video bitrate that the link carries, in bits per second, up to `max_bitrate`.
        max_bitrate: The video bitrate that an unlimited link would be given.
        scale: The size of the images, relative to the rig's.
        queue_delay_s: The time that packets wait in the link's queues.
        round_trip_s: The shortest recent round trip.
        loss: The fraction of video packets that were lost in the last 2 s, before retransmission.
    """

    is_link_limited: bool
    target_bitrate: int
    max_bitrate: int
    scale: float
    queue_delay_s: float
    round_trip_s: float
    loss: float


class UplinkController:
    """As a link narrows, this lowers the bitrate first, then the size down to the tracker's, then the frame rate."""

    def __init__(self, cameras: Mapping[str, Camera], fps: float, max_bitrate: int | None = None) -> None:
        """Control the video of `cameras`. `max_bitrate` replaces the default that depends on the server's request."""
        self.has_feedback = True
        """False for a server that sends no feedback. The video is then not adapted."""
        self._cameras = cameras
        self._fps = fps
        self._configured_bitrate = max_bitrate
        self._full_pixel_rate = math.prod(compute_stacked_size(cameras)) * fps
        self._estimator = BandwidthEstimator(math.inf)
        self.set_request(VideoRequest())

        self._excess_bits = 0.0  # Bits sent ahead of the target bitrate, as of `_last_send_s`.
        self._last_send_s = -math.inf
        self._last_frame_bits = 0
        self._keyframe_times_s: dict[str, float] = {}
        self._retransmission_budget_bits: float = _MIN_RETRANSMISSION_BUDGET_BITS
        self._next_tracking_s = -math.inf

    def set_request(self, request: VideoRequest) -> None:
        """Apply the server's request."""
        self._request = request
        if request.views:
            default_bitrate = compute_view_bitrate(self._fps)
        elif request.scale > request.tracking_scale and not request.is_capturing:
            default_bitrate = compute_hand_bitrate(self._cameras, self._fps, request.scale)
        else:
            default_bitrate = compute_default_bitrate(self._cameras, self._fps, request.scale, request.is_capturing)
        self._estimator.max_bitrate = self._configured_bitrate or default_bitrate
        self._scale = request.scale
        self._update_scale()

    def get_video_target(self) -> VideoTarget:
        """Return the settings for the next frame."""
        min_bitrate = min(MIN_ENCODER_BITRATE, self._estimator.max_bitrate)
        return VideoTarget(self._scale, round(max(self._target_bitrate, min_bitrate)), self._request.views)

    def get_stats(self) -> UplinkStats:
        """Return the current state."""
        estimator = self._estimator
        congested_since_s = math.inf if estimator.congested_since_s is None else estimator.congested_since_s
        return UplinkStats(
            is_link_limited=estimator.last_congestion_s - congested_since_s >= _MIN_REPORTED_CONGESTION_S,
            target_bitrate=round(self._target_bitrate),
            max_bitrate=round(estimator.max_bitrate),
            scale=self._scale,
            queue_delay_s=estimator.queue_delay_s,
            round_trip_s=estimator.round_trip_s,
            loss=estimator.loss,
        )

    def handle_feedback(self, feedback: TransportFeedback, now_s: float) -> None:
        """Adapt to the server's report of arrivals."""
        self._estimator.handle_feedback(feedback, now_s)
        self._update_scale()

    def record_sent_packet(self, byte_count: int, now_s: float) -> int:
        """Record an RTP payload, retransmitted or not, and return its transport-wide sequence number."""
        self._excess_bits = self._compute_excess_bits(now_s) + 8 * byte_count if self._is_congested else 0
        self._last_send_s = now_s
        return self._estimator.record_sent_packet(byte_count, now_s)

    def record_sent_frame(self, byte_count: int) -> None:
        """Record the size of an access unit."""
        self._last_frame_bits = 8 * byte_count
        max_budget_bits = max(_MAX_RETRANSMISSION_BUDGET_S * self._target_bitrate, _MIN_RETRANSMISSION_BUDGET_BITS)
        budget_bits = self._retransmission_budget_bits + _RETRANSMISSION_RATIO * self._last_frame_bits
        self._retransmission_budget_bits = min(budget_bits, max_budget_bits)

    def is_paused(self, now_s: float) -> bool:
        """Return whether video must wait, because the link is down or its queue is long.

        An occasional frame is still sent, since only a packet that arrives can reveal the loss of earlier ones.
        """
        probe_interval_s = self._last_frame_bits / (_PROBE_UTILIZATION * self._target_bitrate)
        is_probe_due = now_s - self._last_send_s >= max(probe_interval_s, _MIN_PROBE_INTERVAL_S)
        return self._is_feedback_overdue(now_s) and not is_probe_due

    def is_over_budget(self, now_s: float) -> bool:
        """Return whether a frame should be skipped, because the previous ones exceeded the target bitrate."""
        return self._compute_excess_bits(now_s) > _MAX_BURST_S * self._target_bitrate

    def try_acquire_keyframe(self, track_id: str, now_s: float) -> bool:
        """Return whether to honor a keyframe request. The server repeats it until a keyframe arrives."""
        min_interval_s = _MIN_KEYFRAME_INTERVAL_S + self._estimator.round_trip_s + self._estimator.queue_delay_s
        if now_s - self._keyframe_times_s.get(track_id, -math.inf) < min_interval_s:
            return False
        self._keyframe_times_s[track_id] = now_s
        return True

    def try_acquire_retransmission(self, byte_count: int, now_s: float) -> bool:
        """Return whether to retransmit a payload of `byte_count` bytes."""
        if self._is_feedback_overdue(now_s) or self._retransmission_budget_bits < 8 * byte_count:
            return False
        self._retransmission_budget_bits -= 8 * byte_count
        return True

    def try_acquire_tracking_sample(self, now_s: float) -> bool:
        """Return whether to send a tracking sample. At 90 Hz, tracking alone would fill a narrow link."""
        if not self._is_congested:
            return True
        interval_s = _MIN_TRACKING_INTERVAL_S * (2 if self._target_bitrate < MIN_ENCODER_BITRATE else 1)
        if now_s < self._next_tracking_s:
            return False
        self._next_tracking_s = max(self._next_tracking_s, now_s - interval_s) + interval_s
        return True

    @property
    def _target_bitrate(self) -> float:
        return self._estimator.target_bitrate if self.has_feedback else self._estimator.max_bitrate

    @property
    def _is_congested(self) -> bool:
        return self._estimator.congested_since_s is not None

    def _is_feedback_overdue(self, now_s: float) -> bool:
        return self.has_feedback and self._estimator.is_feedback_overdue(now_s)

    def _compute_excess_bits(self, now_s: float) -> float:
        return max(self._excess_bits - _OVERSHOOT_TOLERANCE * self._target_bitrate * (now_s - self._last_send_s), 0)

    def _update_scale(self) -> None:
        """Halve the requested scale while a pixel gets too few bits. Each change costs a keyframe, hence hysteresis."""
        scale = self._request.scale
        while self._is_congested and scale > self._request.tracking_scale:
            min_bits_per_pixel = _UPSCALE_BITS_PER_PIXEL if scale > self._scale else _DOWNSCALE_BITS_PER_PIXEL
            if self._estimator.estimated_bitrate >= min_bits_per_pixel * self._full_pixel_rate * scale**2:
                break
            scale = max(scale / 2, self._request.tracking_scale)
        self._scale = scale
