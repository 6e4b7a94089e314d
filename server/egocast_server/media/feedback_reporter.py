"""Reports the arrival of RTP packets to their sender, which estimates the bandwidth from it (transport-cc)."""

import asyncio
import time
from contextlib import suppress
from typing import Any, cast

from aiortc import RTCRtpTransceiver
from aiortc.rtcrtpparameters import RTCRtcpFeedback, RTCRtpHeaderExtensionParameters
from aiortc.rtp import RtpPacket
from aiortc.sdp import MediaDescription

from egocast.protocol.transport_feedback import (
    EXTENSION_URI,
    FEEDBACK_INTERVAL_S,
    FEEDBACK_TYPE,
    SEQUENCE_MODULUS,
    TransportFeedback,
    encode_feedback,
)
from egocast.webrtc.peer import Peer

MAX_REPORTED_PACKETS = 400
"""The feedback about this many packets fits in one datagram."""
_MIN_FEEDBACK_DELAY_S = 0.03
_MAX_EXTENSION_ID = 255
_FEEDBACK = RTCRtcpFeedback(FEEDBACK_TYPE)


class ArrivalLog:
    """The arrival times of the packets that have not been reported yet."""

    def __init__(self) -> None:
        self._base_sequence: int | None = None
        self._arrivals_s: list[float | None] = []

    def record_arrival(self, sequence: int, arrival_s: float) -> TransportFeedback | None:
        """Record a packet. If the pending feedback has no room for it, return that feedback, which is then due."""
        if self._base_sequence is None:
            self._base_sequence = sequence
        index = (sequence - self._base_sequence) % SEQUENCE_MODULUS
        if index >= SEQUENCE_MODULUS - MAX_REPORTED_PACKETS:  # A reordered packet, which was reported as lost.
            return None
        full_feedback = None
        if index >= MAX_REPORTED_PACKETS:
            index -= len(self._arrivals_s)
            full_feedback = self.pop_feedback()
            if index >= MAX_REPORTED_PACKETS:
                self._base_sequence = sequence
                index = 0
        self._arrivals_s += [None] * (index + 1 - len(self._arrivals_s))
        self._arrivals_s[index] = arrival_s
        return full_feedback

    def pop_feedback(self) -> TransportFeedback | None:
        """Remove and return the pending feedback, or None if no packet has arrived since the previous call."""
        if self._base_sequence is None or not self._arrivals_s:
            return None
        feedback = TransportFeedback(self._base_sequence, self._arrivals_s)
        self._base_sequence = (self._base_sequence + len(self._arrivals_s)) % SEQUENCE_MODULUS
        self._arrivals_s = []
        return feedback


class FeedbackReporter:
    """Observes the RTP packets of `peer`, whose transport then owns it. Create it before the connection starts."""

    def __init__(self, peer: Peer) -> None:
        self._transport = cast(Any, peer.control.transport.transport)
        self._arrival_log = ArrivalLog()
        self._media_ssrc = 0
        self._feedback_count = 0
        self._report_timer: asyncio.TimerHandle | None = None
        self._first_arrival_s = 0.0  # Of the packets that `_report_timer` will report.
        self._send_tasks: set[asyncio.Task[None]] = set()
        self._route_packet = self._transport._rtp_router.route_rtp
        self._transport._rtp_router.route_rtp = self._record_and_route_packet

    def _record_and_route_packet(self, packet: RtpPacket) -> object:
        if (sequence := packet.extensions.transport_sequence_number) is not None:
            self._media_ssrc = packet.ssrc
            now_s = time.monotonic()
            self._report_feedback(self._arrival_log.record_arrival(sequence, now_s))
            if self._report_timer is None:
                self._first_arrival_s = now_s
                self._report_timer = asyncio.get_running_loop().call_later(FEEDBACK_INTERVAL_S, self._report_arrivals)
            elif packet.marker and now_s - self._first_arrival_s >= _MIN_FEEDBACK_DELAY_S:
                self._report_timer.cancel()  # Reporting at the end of a frame saves the event loop a wakeup.
                self._report_arrivals()
        return self._route_packet(packet)

    def _report_arrivals(self) -> None:
        self._report_timer = None
        self._report_feedback(self._arrival_log.pop_feedback())

    def _report_feedback(self, feedback: TransportFeedback | None) -> None:
        if feedback:
            packet = encode_feedback(feedback, self._media_ssrc, self._feedback_count)
            self._feedback_count += 1
            task = asyncio.create_task(self._send_packet(packet))
            self._send_tasks.add(task)
            task.add_done_callback(self._send_tasks.discard)

    async def _send_packet(self, packet: bytes) -> None:
        with suppress(ConnectionError):
            await self._transport._send_rtp(packet)


def accept_transport_feedback(transceiver: RTCRtpTransceiver, offered_media: MediaDescription) -> bool:
    """If `offered_media` offers transport-cc, put it in the answer in place of REMB, and return True."""
    extension_ids = [
        extension.id
        for extension in offered_media.extmap
        if extension.uri == EXTENSION_URI and extension.id <= _MAX_EXTENSION_ID
    ]
    if not (extension_ids and any(_FEEDBACK in codec.rtcpFeedback for codec in offered_media.rtp.codecs)):
        return False
    # With abs-send-time, aiortc would also run its own estimator at every packet.
    extensions = [extension for extension in transceiver._headerExtensions if "abs-send-time" not in extension.uri]
    transceiver._headerExtensions = [*extensions, RTCRtpHeaderExtensionParameters(extension_ids[0], EXTENSION_URI)]
    for codec in transceiver._codecs:
        if codec.name != "rtx":
            codec.rtcpFeedback = [*(item for item in codec.rtcpFeedback if item.type != "goog-remb"), _FEEDBACK]
    return True
