"""The peer connection that the client and the server both create."""

import asyncio
from typing import Any, cast

from aiortc import RTCBundlePolicy, RTCConfiguration, RTCDataChannel, RTCIceTransport, RTCPeerConnection

from egocast.webrtc import sctp_tuning

_MAX_BUFFERED_SAMPLES = 2


class Peer:
    """A peer connection with one bundled transport, four negotiated data channels and no STUN server."""

    def __init__(self) -> None:
        """Create the connection and its data channels."""
        self.connection = RTCPeerConnection(RTCConfiguration(iceServers=[], bundlePolicy=RTCBundlePolicy.MAX_BUNDLE))
        create_channel = self.connection.createDataChannel
        self.control = create_channel("control", negotiated=True, id=0)
        self.tracking = create_channel("tracking", negotiated=True, id=1, ordered=False, maxRetransmits=0)
        self.poses = create_channel("poses", negotiated=True, id=2, ordered=False, maxRetransmits=0)
        self.expression = create_channel("expression", negotiated=True, id=3, ordered=False, maxRetransmits=0)
        self.ice: RTCIceTransport = self.control.transport.transport.transport
        sctp_tuning.tune_sctp_transport(self.control.transport)

    @property
    def packets_received(self) -> int:
        """The number of SCTP, RTP and RTCP packets received."""
        return int(cast(Any, self.control.transport.transport)._RTCDtlsTransport__rx_packets)

    @property
    def has_send_capacity(self) -> bool:
        """Whether a message that is sent now would leave at once, instead of waiting for the congestion window."""
        return sctp_tuning.has_free_window(self.control.transport)

    def send_control(self, message: bytes) -> None:
        """Send `message` reliably. It is dropped if the channel is not open."""
        if self.control.readyState == "open":
            self.control.send(message)

    def send_tracking(self, message: bytes) -> None:
        """Send `message` unreliably. It is dropped under congestion, since the next sample supersedes it."""
        _send_unless_congested(self.tracking, message)

    def send_expression(self, message: bytes) -> None:
        """Send `message` on the expression channel, as `send_tracking` does."""
        _send_unless_congested(self.expression, message)


def send_immediately(channel: RTCDataChannel, message: bytes) -> None:
    """Transmit `message` during this call. aiortc's task would start only after the caller and all ready callbacks."""
    loop = asyncio.get_running_loop()
    task_factory = loop.get_task_factory()
    loop.set_task_factory(asyncio.eager_task_factory)
    try:
        channel.send(message)
    finally:
        loop.set_task_factory(task_factory)


def _send_unless_congested(channel: RTCDataChannel, message: bytes) -> None:
    is_congested = channel.bufferedAmount > _MAX_BUFFERED_SAMPLES * len(message)
    if channel.readyState == "open" and not is_congested:
        send_immediately(channel, message)
