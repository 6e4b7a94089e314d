"""Sends a headset's video tracks over one connection, at the rate that an `UplinkController` allows."""

import asyncio
import time
from collections.abc import Callable

import av
from aiortc import MediaStreamTrack
from av.stream import Stream

from egocast.media.uplink_controller import UplinkController, UplinkStats, VideoRequest, VideoTarget
from egocast.media.video_tracks import EncodingVideoTrack, H264PassthroughTrack
from egocast.protocol.transport_feedback import TransportFeedback
from egocast.webrtc.congestion_feedback import is_feedback_negotiated, number_packets, receive_feedback
from egocast.webrtc.encoded_video import send_encoded_video
from egocast.webrtc.peer import Peer

_POLL_INTERVAL_S = 0.01
_MIN_BITRATE_CHANGE = 0.03


class _GatedTrack(MediaStreamTrack):
    """Takes a packet from `track` only when the link has capacity. Meanwhile, `track` drops its older frames."""

    kind = "video"

    def __init__(self, track: EncodingVideoTrack | H264PassthroughTrack, controller: UplinkController) -> None:
        super().__init__()
        self._track = track
        self._controller = controller
        # Skipping a frame that is already encoded would cost a keyframe.
        self._can_skip_frames = isinstance(track, EncodingVideoTrack)

    async def recv(self) -> "av.Packet[Stream]":
        while self._is_blocked(time.monotonic()):  # noqa: ASYNC110 (the passage of time also unblocks it)
            await asyncio.sleep(_POLL_INTERVAL_S)
        packet = await self._track.recv()
        self._controller.record_sent_frame(packet.size)
        return packet

    def _is_blocked(self, now_s: float) -> bool:
        return self._controller.is_paused(now_s) or (self._can_skip_frames and self._controller.is_over_budget(now_s))


class VideoUplink:
    """The I/O around an `UplinkController`. It runs on the event loop.

    Attributes:
        target: The encoder settings that were last passed to `on_target`.
        stats: The link's state. Any thread may read it.
    """

    def __init__(
        self,
        peer: Peer,
        controller: UplinkController,
        on_target: Callable[[VideoTarget], None],
        on_limit_change: Callable[[UplinkStats], None],
    ) -> None:
        """Attach to a `peer` that has not started. `on_limit_change` is called when `is_link_limited` changes."""
        self.target = controller.get_video_target()
        self.stats = controller.get_stats()
        self._peer = peer
        self._controller = controller
        self._on_target = on_target
        self._on_limit_change = on_limit_change
        receive_feedback(peer, self._handle_feedback)
        peer.control.on("open", self._handle_open)

    def add_track(self, track: EncodingVideoTrack | H264PassthroughTrack, request_keyframe: Callable[[], None]) -> None:
        """Send `track`. `request_keyframe` is called when the server needs one, but not while one is on its way."""
        controller = self._controller

        def handle_keyframe_request() -> None:
            if controller.try_acquire_keyframe(track.id, time.monotonic()):
                request_keyframe()

        sender = send_encoded_video(self._peer, _GatedTrack(track, controller), handle_keyframe_request)
        number_packets(
            sender,
            lambda byte_count: controller.record_sent_packet(byte_count, time.monotonic()),
            lambda byte_count: controller.try_acquire_retransmission(byte_count, time.monotonic()),
        )

    def set_request(self, request: VideoRequest) -> None:
        """Apply the server's request, and call `on_target`."""
        self._controller.set_request(request)
        self._publish_state(is_forced=True)

    def send_tracking(self, message: bytes) -> None:
        """Send a tracking sample, unless the samples are more frequent than a narrow link permits."""
        if self._controller.try_acquire_tracking_sample(time.monotonic()):
            self._peer.send_tracking(message)

    def _handle_open(self) -> None:
        self._controller.has_feedback = is_feedback_negotiated(self._peer)

    def _handle_feedback(self, feedback: TransportFeedback) -> None:
        self._controller.handle_feedback(feedback, time.monotonic())
        self._publish_state(is_forced=False)

    def _publish_state(self, is_forced: bool) -> None:
        was_link_limited = self.stats.is_link_limited
        self.stats = self._controller.get_stats()
        target = self._controller.get_video_target()
        is_small_change = abs(target.bitrate / self.target.bitrate - 1) < _MIN_BITRATE_CHANGE
        is_negligible = (
            target.scale == self.target.scale and is_small_change and target.bitrate < self.stats.max_bitrate
        )
        if is_forced or (target != self.target and not is_negligible):
            self.target = target
            self._on_target(target)
        if self.stats.is_link_limited != was_link_limited:
            self._on_limit_change(self.stats)
