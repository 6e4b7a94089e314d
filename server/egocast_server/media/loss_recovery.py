"""What a video receiver does about lost packets: bounded retransmission requests, then a keyframe or concealment."""

import asyncio
import math
import time
from typing import Any, cast

from aiortc import RTCRtpCodecParameters, RTCRtpReceiver, rtcrtpreceiver
from aiortc.codecs.h264 import h264_is_keyframe
from aiortc.jitterbuffer import JitterFrame
from aiortc.rtcrtpreceiver import NackGenerator
from aiortc.rtp import RtpPacket

from egocast_server.media.jitter_buffer import LOSS_MARKER, VideoJitterBuffer

_REQUESTS_PER_PACKET = 0.25
_MAX_REQUEST_BUDGET = 64.0
_MIN_REQUEST_INTERVAL_S = 0.05
_MAX_UNANSWERED_REQUEST_COUNT = 12
_REPAIR_TIMEOUT_S = 0.17
_MAX_DELAYED_FRAME_RATIO = 0.1
_MAX_DELAY_BUDGET_FRAMES = 8.0
_KEYFRAME_TIMEOUT_S = 0.7
_MIN_DISCARDED_FRAME_COUNT = 15
_KEYFRAME_REQUEST_INTERVAL_S = 0.5


class BoundedNackGenerator(NackGenerator):
    """Limits retransmission requests with a token bucket, since retransmissions only add to congestion.

    Each received packet adds a quarter of a request and each lost one removes a whole, so requests stop at 20% loss.
    """

    def __init__(self) -> None:
        super().__init__()
        self._request_budget = _MAX_REQUEST_BUDGET
        self._request_times_s: dict[int, float] = {}
        self._unanswered_request_count = 0

    @property
    def is_repair_expected(self) -> bool:
        """Whether a missing packet has been requested from a sender that answers requests."""
        is_requested = not self._request_times_s.keys().isdisjoint(self.missing)
        return is_requested and self._unanswered_request_count < _MAX_UNANSWERED_REQUEST_COUNT

    def add(self, packet: RtpPacket) -> bool:
        """Record a received packet, and return whether it reveals a loss."""
        if packet.sequence_number in self.missing:
            self._unanswered_request_count = 0
        missing_count = len(self.missing)
        has_new_loss = super().add(packet)
        lost_count = max(len(self.missing) - missing_count, has_new_loss)
        budget = self._request_budget + _REQUESTS_PER_PACKET - lost_count
        self._request_budget = min(max(budget, 0), _MAX_REQUEST_BUDGET)
        return has_new_loss

    def select_requests(self, now_s: float) -> list[int]:
        """Return the sequence numbers to request now, oldest first."""
        times_s = {sequence: time_s for sequence, time_s in self._request_times_s.items() if sequence in self.missing}
        due_sequences = [
            sequence for sequence in self.missing if now_s - times_s.get(sequence, -math.inf) >= _MIN_REQUEST_INTERVAL_S
        ]
        sequences = due_sequences[: int(self._request_budget)]
        self._request_budget -= len(sequences)
        self._unanswered_request_count += bool(sequences)
        self._request_times_s = times_s | dict.fromkeys(sequences, now_s)
        return sequences


class LossRecovery:
    """Replaces aiortc's handling of loss in one video receiver that has not started.

    After a loss that is not repaired, aiortc discards frames until a keyframe arrives. That takes one round trip from
    a sender that honors keyframe requests. From any other H.264 sender, the damaged frames are decoded instead.
    Its frames also wait less for retransmissions, since each frame that is overtaken by the next costs a pose.

    Args:
        receiver: aiortc's receiver.
        jitter_buffer: The buffer that has been installed in `receiver`.
        ignores_keyframe_requests: The initial assumption. It becomes true when a request is not honored in time.
    """

    def __init__(
        self, receiver: RTCRtpReceiver, jitter_buffer: VideoJitterBuffer, ignores_keyframe_requests: bool
    ) -> None:
        self._receiver = cast(Any, receiver)
        self._jitter_buffer = jitter_buffer
        self._ignores_keyframe_requests = ignores_keyframe_requests
        self._nack_generator = BoundedNackGenerator()
        self._is_damaged = False
        self._delay_budget_frames = _MAX_DELAY_BUDGET_FRAMES
        self._last_keyframe_request_s = -math.inf
        self._discarded_frame_count = 0
        self._discarding_since_s = math.inf
        self._loss_pending = asyncio.Event()

        self._send_nack = receiver._send_rtcp_nack
        self._release_frames = receiver._handle_encoded_frames
        self._receiver._RTCRtpReceiver__nack_generator = self._nack_generator
        self._receiver._send_rtcp_nack = self._send_bounded_nack
        self._receiver._handle_encoded_frames = self._handle_assembled_frames
        self._receiver._run_feedback = self._retry_feedback_after_loss

    def inspect_frame(self, data: bytes) -> bool:
        """Record the next frame to be decoded, and return whether it or a frame that it references lost a packet."""
        self._discarded_frame_count = 0
        self._discarding_since_s = math.inf
        if self._jitter_buffer.concealment_timeout_s is not None:
            self._is_damaged = LOSS_MARKER in data or (self._is_damaged and not h264_is_keyframe(data))
        return self._is_damaged

    def _should_wait_for_repair(self) -> bool:
        if not self._nack_generator.is_repair_expected or self._delay_budget_frames <= 0:
            return False
        return not self._is_damaged or self._jitter_buffer.is_assembling_keyframe

    def _is_feedback_unanswered(self) -> bool:
        return bool(self._nack_generator.missing or self._receiver._RTCRtpReceiver__keyframe_required)

    async def _retry_feedback_after_loss(self) -> None:
        """aiortc polls all the time, which would wake the event loop more often than the video does."""
        while True:
            await self._loss_pending.wait()
            await asyncio.sleep(rtcrtpreceiver.FEEDBACK_CHECK_INTERVAL)
            await self._receiver._retry_feedback()
            if self._jitter_buffer.is_empty and not self._is_feedback_unanswered():
                self._loss_pending.clear()

    async def _send_bounded_nack(self, media_ssrc: int, _: list[int]) -> None:
        if sequences := self._nack_generator.select_requests(time.monotonic()):
            await self._send_nack(media_ssrc, sorted(sequences))

    async def _handle_assembled_frames(
        self, codec: RTCRtpCodecParameters, media_ssrc: int, frames: list[JitterFrame], pli_flag: bool
    ) -> None:
        """aiortc calls this after every packet. `pli_flag` makes it discard frames until a keyframe."""
        now_s = time.monotonic()
        if frames:
            self._discarded_frame_count += len(frames)  # `inspect_frame` resets these if a frame is released.
            self._discarding_since_s = min(self._discarding_since_s, now_s)
            budget_frames = self._delay_budget_frames + _MAX_DELAYED_FRAME_RATIO * len(frames) - (len(frames) - 1)
            self._delay_budget_frames = min(max(budget_frames, -_MAX_DELAY_BUDGET_FRAMES), _MAX_DELAY_BUDGET_FRAMES)
        is_concealed = pli_flag and any(LOSS_MARKER in frame.data for frame in frames)
        await self._release_frames(codec, media_ssrc, frames, pli_flag and not is_concealed)
        if self._is_feedback_unanswered():
            self._loss_pending.set()

        is_keyframe_overdue = now_s - self._discarding_since_s > _KEYFRAME_TIMEOUT_S
        if is_keyframe_overdue and self._discarded_frame_count >= _MIN_DISCARDED_FRAME_COUNT:
            self._ignores_keyframe_requests = True
        if self._ignores_keyframe_requests and codec.name == "H264":
            self._jitter_buffer.concealment_timeout_s = _REPAIR_TIMEOUT_S if self._should_wait_for_repair() else 0
        if self._is_damaged and now_s - self._last_keyframe_request_s >= _KEYFRAME_REQUEST_INTERVAL_S:
            self._last_keyframe_request_s = now_s
            await self._receiver._send_rtcp_pli(media_ssrc)
