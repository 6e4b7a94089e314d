"""A UDP socket that can reply from the local address that a request arrived at.

On a socket that is bound to a wildcard address, the kernel otherwise chooses the source address by route. ICE rejects
a response from another address than the one it checked, so a secondary or floating address would be unreachable.
asyncio's datagram transport has no access to the ancillary data that this needs (RFC 3542 §6).
"""

import asyncio
import ipaddress
import socket
import struct
from collections.abc import Sequence
from typing import Any, Protocol

type Address = tuple[Any, ...]
type AncillaryData = Sequence[tuple[int, int, bytes]]
"""The level, type and content of each control message, as in `socket.recvmsg`."""

_SOCKET_BUFFER_BYTES = 4 << 20
_MAX_DATAGRAM_BYTES = 65535
_MIN_BURST_DATAGRAM_BYTES = 1000
_MAX_BURST_DATAGRAMS = 256
_IPV4_PKTINFO = struct.Struct("@I4s4s")  # Interface index, local address, destination address in the header.
_IPV6_PKTINFO = struct.Struct("@16sI")  # Local address, interface index.
_ANY_INTERFACE = 0


class DatagramHandler(Protocol):
    """The consumer of a socket's datagrams."""

    def datagram_received(self, data: bytes, address: Address, ancillary_data: AncillaryData) -> None:
        """Handle one datagram from `address`. Pass `ancillary_data` to `create_reply_ancillary_data`."""


class UdpSocket:
    """Binds to the IP address `host` and to `port`, and calls `handler` on the running event loop."""

    def __init__(self, host: str, port: int, handler: DatagramHandler) -> None:
        self._handler = handler
        self._loop = asyncio.get_running_loop()
        is_ipv6 = ":" in host
        self._socket = socket.socket(socket.AF_INET6 if is_ipv6 else socket.AF_INET, socket.SOCK_DGRAM)
        try:
            self._socket.bind((host, port))
        except OSError:
            self._socket.close()
            raise
        self._socket.setblocking(False)
        self._socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, _SOCKET_BUFFER_BYTES)
        self._socket.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _SOCKET_BUFFER_BYTES)
        is_wildcard = ipaddress.ip_address(host).is_unspecified
        if is_ipv6:
            self._socket.setsockopt(socket.IPPROTO_IPV6, socket.IPV6_RECVPKTINFO, is_wildcard)
        else:
            self._socket.setsockopt(socket.IPPROTO_IP, socket.IP_PKTINFO, is_wildcard)
        self._ancillary_buffer_bytes = socket.CMSG_SPACE(_IPV6_PKTINFO.size)
        self.local_address: Address = self._socket.getsockname()
        self._loop.add_reader(self._socket, self._read_datagrams)

    @property
    def is_closed(self) -> bool:
        """Whether `close` has been called."""
        return self._socket.fileno() < 0

    def send_datagram(self, data: bytes, address: Address, ancillary_data: AncillaryData) -> None:
        """Send without blocking. A datagram that cannot be sent is lost, as it may be anywhere on its path."""
        try:
            if ancillary_data:
                self._socket.sendmsg([data], ancillary_data, 0, address)
            else:
                self._socket.sendto(data, address)
        except OSError:
            return

    def close(self) -> None:
        """Stop reading, and close the socket."""
        if not self.is_closed:
            self._loop.remove_reader(self._socket)
            self._socket.close()

    def _read_datagrams(self) -> None:
        """Read one datagram, and those after it while they are near the MTU, as a large frame's packets are.

        A keyframe arrives faster than aiortc processes it, and the kernel may cap the receive buffer at 208 kB.
        """
        for _ in range(_MAX_BURST_DATAGRAMS):
            try:
                data, ancillary_data, _, address = self._socket.recvmsg(
                    _MAX_DATAGRAM_BYTES, self._ancillary_buffer_bytes
                )
            except BlockingIOError:
                return
            self._handler.datagram_received(data, address, ancillary_data)
            if len(data) < _MIN_BURST_DATAGRAM_BYTES:
                return


def create_reply_ancillary_data(request_ancillary_data: AncillaryData) -> AncillaryData:
    """Return ancillary data that sets a reply's source to the request's local address, on any interface."""
    reply_ancillary_data = []
    for level, message_type, packet_info in request_ancillary_data:
        if level == socket.IPPROTO_IPV6:
            local_address, _ = _IPV6_PKTINFO.unpack(packet_info)
            reply_info = _IPV6_PKTINFO.pack(local_address, _ANY_INTERFACE)
        else:
            _, _, local_address = _IPV4_PKTINFO.unpack(packet_info)
            reply_info = _IPV4_PKTINFO.pack(_ANY_INTERFACE, local_address, local_address)
        reply_ancillary_data.append((level, message_type, reply_info))
    return reply_ancillary_data
