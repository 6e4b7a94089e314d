"""Transport-wide congestion control for aiortc's RTP senders, which implement neither it nor a retransmission limit."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any, cast

from aiortc import RTCRtpSender
from aiortc.rtcrtpparameters import RTCRtpHeaderExtensionParameters, RTCRtpSendParameters
from aiortc.rtp import RTP_HISTORY_SIZE, RtpPacket

from egocast.protocol.transport_feedback import EXTENSION_URI, FEEDBACK_TYPE, TransportFeedback, decode_feedback
from egocast.webrtc.peer import Peer

_EXTENSION_ID = 3  # aiortc's id for abs-send-time, which this extension replaces.


def offer_transport_feedback(offer_sdp: str) -> str:
    """Make the video sections of aiortc's offer request transport-wide feedback instead of REMB."""
    offer_sdp = re.sub(r"a=extmap:\d+ \S+/abs-send-time", f"a=extmap:{_EXTENSION_ID} {EXTENSION_URI}", offer_sdp)
    return offer_sdp.replace(" goog-remb", f" {FEEDBACK_TYPE}")


def is_feedback_negotiated(peer: Peer) -> bool:
    """Return whether the answer that `peer` has applied accepts transport-wide feedback."""
    return EXTENSION_URI in peer.connection.remoteDescription.sdp


def receive_feedback(peer: Peer, on_feedback: Callable[[TransportFeedback], None]) -> None:
    """Pass each feedback packet to `on_feedback`. Call before the connection starts."""
    dtls_transport = cast(Any, peer.control.transport.transport)
    handle_rtcp_data = dtls_transport._handle_rtcp_data

    async def intercept_feedback(data: bytes) -> None:
        if feedback := decode_feedback(data):
            on_feedback(feedback)
        else:
            await handle_rtcp_data(data)

    dtls_transport._handle_rtcp_data = intercept_feedback


def number_packets(
    sender: RTCRtpSender, allocate_sequence: Callable[[int], int], permit_retransmission: Callable[[int], bool]
) -> None:
    """Give each packet of `sender` a transport-wide sequence number. Call before the connection starts.

    Args:
        sender: A video sender.
        allocate_sequence: Receives the size of a payload that is about to be sent, and returns its number.
        permit_retransmission: Receives the size of a lost payload, and returns whether to send it again.
    """
    untyped_sender = cast(Any, sender)
    start_sending = sender.send
    set_header_extensions = sender._set_header_extensions
    retransmit = sender._retransmit
    history: dict[int, RtpPacket] = untyped_sender._RTCRtpSender__rtp_history

    async def start_with_extension(parameters: RTCRtpSendParameters) -> None:
        extensions = [extension for extension in parameters.headerExtensions if extension.id != _EXTENSION_ID]
        extensions.append(RTCRtpHeaderExtensionParameters(_EXTENSION_ID, EXTENSION_URI))
        await start_sending(replace(parameters, headerExtensions=extensions))

    def set_sequence(packet: RtpPacket, audio_level: int | None) -> None:
        set_header_extensions(packet, audio_level)
        # aiortc measures the header's size with an empty packet, which it does not send.
        packet.extensions.transport_sequence_number = allocate_sequence(len(packet.payload)) if packet.payload else 0

    async def retransmit_if_permitted(sequence_number: int) -> None:
        packet = history.get(sequence_number % RTP_HISTORY_SIZE)
        if packet and packet.sequence_number == sequence_number and permit_retransmission(len(packet.payload)):
            set_sequence(packet, None)
            await retransmit(sequence_number)

    untyped_sender.send = start_with_extension
    untyped_sender._set_header_extensions = set_sequence
    untyped_sender._retransmit = retransmit_if_permitted
