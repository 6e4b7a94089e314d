"""Short paths through aiortc for data channel packets, which are nearly all of the traffic of a large room.

aiortc passes each packet through a task, its queues and several coroutines.
"""

import asyncio
import time
from collections.abc import Callable
from typing import Any, cast

from aiortc import RTCDataChannel
from aiortc.rtcdtlstransport import SSL, State  # type: ignore[attr-defined]
from aiortc.rtcsctptransport import (
    SCTP_DATA_FIRST_FRAG,
    SCTP_DATA_LAST_FRAG,
    SCTP_DATA_UNORDERED,
    SCTP_TSN_MODULO,
    USERDATA_MAX_LENGTH,
    WEBRTC_BINARY,
    AssociationState,
    DataChunk,
    serialize_packet,
)

from egocast.webrtc.peer import Peer

_CHUNK_FLAGS = SCTP_DATA_FIRST_FRAG | SCTP_DATA_LAST_FRAG | SCTP_DATA_UNORDERED
_DTLS_FIRST_BYTES = range(20, 64)  # RFC 7983.
_MAX_RECORD_BYTES = 1500


class _SentChunk(DataChunk):
    """A whole message that has been transmitted once, and is never retransmitted."""

    flags = _CHUNK_FLAGS
    stream_seq = 0
    protocol = WEBRTC_BINARY
    _abandoned = False
    _acked = False
    _expiry = None
    _in_flight = True
    _max_retransmits = 0
    _misses = 0
    _retransmit = False
    _sent_count = 1

    def __init__(self, tsn: int, stream_id: int, user_data: bytes) -> None:
        self.tsn = tsn
        self.stream_id = stream_id
        self.user_data = user_data
        self._book_size = len(user_data)
        self._sent_time = time.monotonic()


def enable_direct_send(peer: Peer, send_datagram: Callable[[bytes], None]) -> None:
    """Transmit each pose or expression message during `RTCDataChannel.send`, if aiortc would transmit it at once.

    The message enters SCTP's congestion control as any other does. Under congestion, it takes aiortc's path.
    """
    sctp = cast(Any, peer.control.transport)
    dtls = sctp.transport
    enqueue_message = sctp._data_channel_send
    unreliable_channels = (peer.poses, peer.expression)

    def can_transmit(byte_count: int) -> bool:
        return bool(
            0 < byte_count <= USERDATA_MAX_LENGTH
            and sctp._flight_size < sctp._cwnd
            and sctp._flight_size + byte_count <= sctp._remote_rwnd
            and not (sctp._data_channel_queue or sctp._outbound_queue or sctp._forward_tsn_chunk)
            and sctp._fast_recovery_exit is None
            and sctp._remote_partial_reliability
            and sctp._association_state is AssociationState.ESTABLISHED
            and dtls._state is State.CONNECTED
        )

    def send_message(channel: RTCDataChannel, data: bytes) -> None:
        if not (channel in unreliable_channels and can_transmit(len(data))):
            enqueue_message(channel, data)
            return
        chunk = _SentChunk(sctp._local_tsn, cast(int, channel.id), data)
        sctp._local_tsn = (chunk.tsn + 1) % SCTP_TSN_MODULO
        sctp._sent_queue.append(chunk)
        sctp._flight_size += len(data)
        dtls._ssl.send(serialize_packet(sctp._local_port, sctp._remote_port, sctp._remote_verification_tag, chunk))
        send_datagram(dtls._ssl.bio_read(_MAX_RECORD_BYTES))
        if not sctp._t3_handle:
            sctp._t3_start()

    sctp._data_channel_send = send_message


def try_direct_receive(peer: Peer, datagram: bytes) -> bool:
    """Process `datagram` during this call and return True, if it is DTLS application data of an open connection."""
    sctp = cast(Any, peer.control.transport)
    dtls = sctp.transport
    if datagram[0] not in _DTLS_FIRST_BYTES or dtls._state is not State.CONNECTED or not dtls._data_receiver:
        return False
    dtls._ssl.bio_write(datagram)
    try:
        packet = dtls._ssl.recv(_MAX_RECORD_BYTES)
    except SSL.Error:  # aiortc then discards the record as a duplicate, but acts on an alert and sends any reply.
        return False
    asyncio.Task(sctp._handle_data(packet), loop=sctp._loop, eager_start=True)
    return True
