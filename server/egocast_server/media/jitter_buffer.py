"""A replacement for aiortc's video jitter buffer that can hold a large keyframe, and release a damaged frame."""

import re
from typing import Any, cast

from aiortc import RTCRtpReceiver, jitterbuffer
from aiortc.jitterbuffer import JitterBuffer, JitterFrame
from aiortc.rtp import RtpPacket
from aiortc.utils import uint16_add, uint16_gt, uint32_add

from egocast.webrtc.encoded_video import VIDEO_CLOCK_RATE_HZ

MAX_FRAME_PACKETS = 4096
"""About 4.8 MB in packets of the usual size. aiortc's own limit of 512 packets is about 600 kB."""
LOSS_MARKER = b"\0\0\0\1\x1f\x80"
"""Replaces a lost H.264 packet. It starts a NAL unit of an unspecified type, which the decoder skips together with any
fragments that follow it."""
_KEYFRAME_START_PATTERN = re.compile(rb"\x00\x00\x00\x01[\x25\x27\x45\x47\x65\x67]")


class VideoJitterBuffer(JitterBuffer):
    """aiortc rescans the current frame at each packet, in quadratic time. This class resumes the previous scan."""

    def __init__(self) -> None:
        super().__init__(capacity=MAX_FRAME_PACKETS, is_video=True)
        self.has_overflowed = False
        """Set when a frame fills the buffer without ending. The caller resets it."""
        self.concealment_timeout_s: float | None = None
        """If set, a packet that is missing for this long is replaced with `LOSS_MARKER`, and its frame is released."""
        self._oversized_timestamp: int | None = None
        self._end_sequence: int | None = None  # The sequence number after the newest packet's.
        self._scan_origin: int | None = None
        self._scanned_count = 0  # Consecutive packets from `_scan_origin`, none of which ends a frame.

    @property
    def is_empty(self) -> bool:
        """Whether every packet has been released or discarded."""
        return self._origin == self._end_sequence

    @property
    def is_assembling_keyframe(self) -> bool:
        """Whether the oldest frame starts with an H.264 sequence parameter set or IDR slice."""
        packet = None if self._origin is None else self._packets[self._origin % MAX_FRAME_PACKETS]
        return packet is not None and _KEYFRAME_START_PATTERN.match(packet._data) is not None

    def add(self, packet: RtpPacket, retransmitted: bool = False) -> tuple[bool, list[JitterFrame]]:
        """Add `packet`, and return whether a keyframe is needed, and the frames that it completes."""
        end_sequence = uint16_add(packet.sequence_number, 1)
        if self._end_sequence is None or uint16_gt(end_sequence, self._end_sequence):
            self._end_sequence = end_sequence
        result = super().add(packet, retransmitted)
        if uint16_add(self._end_sequence, -cast(int, self._origin)) > MAX_FRAME_PACKETS:  # The sequence has restarted.
            self._end_sequence = end_sequence
        return result

    def give_up(self, timestamp: int) -> tuple[bool, list[JitterFrame]]:
        """Stop waiting for the packets that are overdue at the RTP time `timestamp`.

        Returns:
            Whether a frame was discarded or released with a loss, and the released frames.
        """
        if self.concealment_timeout_s is None:
            return super().give_up(timestamp)
        advance = jitterbuffer.MAX_VIDEO_WAIT - round(self.concealment_timeout_s * VIDEO_CLOCK_RATE_HZ)
        frames = []
        while self._find_overdue_gap(uint32_add(timestamp, advance)) is not None:
            self._fill_oldest_frame()
            frames += self._remove_frames(keep=0)
        return bool(frames), frames

    def _fill_oldest_frame(self) -> None:
        """Insert a marker for each packet that is missing before the end of the oldest frame."""
        origin = cast(int, self._origin)
        frame_timestamp = None
        empty_slots = []
        for sequence in range(origin, origin + MAX_FRAME_PACKETS):
            packet = self._packets[sequence % MAX_FRAME_PACKETS]
            if packet is None:
                empty_slots.append(sequence % MAX_FRAME_PACKETS)
                continue
            if frame_timestamp is None:
                frame_timestamp = packet.timestamp
            for slot in empty_slots:
                # A gap of several packets between two frames may have damaged both.
                filler = RtpPacket(timestamp=frame_timestamp if slot == empty_slots[0] else packet.timestamp)
                filler._data = LOSS_MARKER
                self._packets[slot] = filler
            empty_slots.clear()
            if packet.marker or packet.timestamp != frame_timestamp:
                return

    def _remove_frames(self, keep: int) -> list[JitterFrame]:
        if not self._has_complete_frame():
            return []
        # aiortc discards the start of an oversized frame, and would release the remainder as a frame.
        return [frame for frame in super()._remove_frames(keep) if frame.timestamp != self._oversized_timestamp]

    def _find_overdue_gap(self, timestamp: int) -> int | None:
        """Skip the search in an empty buffer, where aiortc would visit every slot."""
        return None if self.is_empty else super()._find_overdue_gap(timestamp)

    def _has_complete_frame(self) -> bool:
        origin = cast(int, self._origin)
        if origin != self._scan_origin:
            self._scan_origin = origin
            self._scanned_count = 0
        first_packet = self._packets[origin % MAX_FRAME_PACKETS]
        if first_packet is None:
            return False
        while self._scanned_count < MAX_FRAME_PACKETS:
            packet = self._packets[(origin + self._scanned_count) % MAX_FRAME_PACKETS]
            if packet is None:
                return False
            if packet.marker or packet.timestamp != first_packet.timestamp:
                return True
            self._scanned_count += 1
        self.has_overflowed = True
        self._oversized_timestamp = first_packet.timestamp
        return False


def install_jitter_buffer(receiver: RTCRtpReceiver) -> VideoJitterBuffer:
    """Replace the jitter buffer of a video receiver that has not started, and return the new buffer."""
    jitter_buffer = VideoJitterBuffer()
    cast(Any, receiver)._RTCRtpReceiver__jitter_buffer = jitter_buffer
    return jitter_buffer
