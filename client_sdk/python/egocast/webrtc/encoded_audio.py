"""Sending and receiving Opus packets, bypassing aiortc's codecs and its 80 ms jitter buffer."""

import asyncio
import math
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple, cast

from aiortc import RTCRtpReceiver, RTCRtpSender
from aiortc.rtp import RtpPacket

from egocast.webrtc.encoded_video import receive_encoded_frames

AUDIO_SAMPLE_RATE_HZ = 48_000
SILENT_DBOV = -127
_TALKSPURT_TIMEOUT_S = 0.5
_MAX_SEQUENCE_GAP = 100
_MIN_TIMESTAMP_STEP_S = 0.06
"""At least one packet's duration, so that a new talkspurt does not overlap the previous packet."""
_SEQUENCE_MODULUS = 1 << 16
_TIMESTAMP_MODULUS = 1 << 32
_send_tasks: set[asyncio.Task[None]] = set()


class VoicePacket(NamedTuple):
    """One Opus packet of one participant, with its RTP sequence number and timestamp."""

    member_id: int
    """It is 0 in a packet from a client to the server."""
    sequence: int
    timestamp: int
    level_dbov: int
    opus: bytes


def compute_sequence_delta(earlier: int, later: int) -> int:
    """Compute the signed difference `later - earlier` of two 16-bit sequence numbers."""
    half_range = _SEQUENCE_MODULUS // 2
    return (later - earlier + half_range) % _SEQUENCE_MODULUS - half_range


class _PassthroughJitterBuffer:
    """Replaces aiortc's jitter buffer. It passes each packet to a callback, and returns no frame to decode."""

    def __init__(self, on_packet: Callable[[VoicePacket], None], default_level_dbov: int) -> None:
        self._on_packet = on_packet
        self._default_level_dbov = default_level_dbov

    def add(self, packet: RtpPacket, retransmitted: bool) -> tuple[bool, list[object]]:
        if packet.extensions.audio_level:
            _, attenuation_db = packet.extensions.audio_level
            level_dbov = -attenuation_db
        else:
            level_dbov = self._default_level_dbov
        if packet.payload:
            member_id = packet.csrc[0] if packet.csrc else 0
            self._on_packet(
                VoicePacket(member_id, packet.sequence_number, packet.timestamp, level_dbov, packet.payload)
            )
        return False, []


def receive_voice_packets(
    receiver: RTCRtpReceiver, on_packet: Callable[[VoicePacket], None], default_level_dbov: int = SILENT_DBOV
) -> None:
    """Pass each packet to `on_packet` as it arrives. Call before the connection starts.

    A packet without an RFC 6464 audio level gets `default_level_dbov`.
    """
    receive_encoded_frames(receiver, lambda *_: None)
    cast(Any, receiver)._RTCRtpReceiver__jitter_buffer = _PassthroughJitterBuffer(on_packet, default_level_dbov)


class OpusRtpSender:
    """An outgoing RTP stream whose numbering remains continuous when its speaker changes.

    Upstream loss and reordering are preserved, so that the receiver can conceal or repair them.
    """

    def __init__(self, sender: RTCRtpSender) -> None:
        """Send with the SSRC and the transport of `sender`, which must have no track."""
        self._sender = cast(Any, sender)
        self._latest_packet = VoicePacket(-1, 0, 0, SILENT_DBOV, b"")
        self._latest_packet_time_s = -math.inf
        # The outgoing sequence number and timestamp of the latest packet.
        self._sequence = 0
        self._timestamp = 0
        # The distance in sequence numbers from the talkspurt's first packet to the latest packet.
        self._talkspurt_offset = 0

    def send_packet(self, packet: VoicePacket, now_s: float) -> None:
        """Send `packet` without blocking. It is dropped unless the connection is established."""
        codec = self._sender._RTCRtpSender__codec
        if codec is None:
            return
        sequence_step = compute_sequence_delta(self._latest_packet.sequence, packet.sequence)
        timestamp_step = packet.timestamp - self._latest_packet.timestamp
        pause_s = now_s - self._latest_packet_time_s
        starts_talkspurt = (
            packet.member_id != self._latest_packet.member_id
            or pause_s > _TALKSPURT_TIMEOUT_S
            or abs(sequence_step) > _MAX_SEQUENCE_GAP
        )
        if starts_talkspurt:
            sequence_step = 1
            self._talkspurt_offset = -1
            is_first_packet = math.isinf(pause_s)
            timestamp_step = 0 if is_first_packet else round(max(pause_s, _MIN_TIMESTAMP_STEP_S) * AUDIO_SAMPLE_RATE_HZ)
        elif sequence_step < -self._talkspurt_offset:
            return
        sequence = (self._sequence + sequence_step) % _SEQUENCE_MODULUS
        timestamp = (self._timestamp + timestamp_step) % _TIMESTAMP_MODULUS
        if sequence_step > 0:
            self._latest_packet = packet
            self._latest_packet_time_s = now_s
            self._sequence = sequence
            self._timestamp = timestamp
            self._talkspurt_offset += sequence_step
        marker = int(starts_talkspurt)
        rtp_packet = RtpPacket(codec.payloadType, marker, sequence, timestamp, self._sender._ssrc, packet.opus)
        rtp_packet.csrc = [packet.member_id] if packet.member_id else []
        self._sender._set_header_extensions(rtp_packet, audio_level=packet.level_dbov)
        data = rtp_packet.serialize(self._sender._RTCRtpSender__rtp_header_extensions_map)
        task = asyncio.create_task(self._transmit_packet(data))
        _send_tasks.add(task)
        task.add_done_callback(_send_tasks.discard)

    async def _transmit_packet(self, data: bytes) -> None:
        with suppress(ConnectionError):
            await self._sender.transport._send_rtp(data)
