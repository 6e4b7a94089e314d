"""Multiplexes all of a node's connections on one UDP port, as an ICE-lite agent (RFC 8445 §2.5).

The agent only responds: it sends nothing to an address until a connectivity check with the connection's password has
come from that address. An offer's candidates are never probed or resolved, so they cannot direct the server at
another host.
"""

import asyncio
import secrets
import socket
import struct
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple, Self, cast

from aioice import Candidate, ConnectionClosed, stun
from aioice.candidate import candidate_priority
from aioice.ice import get_host_addresses

from egocast.webrtc.peer import Peer
from egocast_server.media.jitter_buffer import MAX_FRAME_PACKETS
from egocast_server.media.sctp_fast_path import enable_direct_send, try_direct_receive
from egocast_server.media.udp_socket import Address, AncillaryData, UdpSocket, create_reply_ancillary_data

_MAX_QUEUED_DATAGRAMS = MAX_FRAME_PACKETS
_MAX_ADDRESSES_PER_CONNECTION = 16
_MAX_STUN_FIRST_BYTE = 3  # RFC 7983 demultiplexes protocols by their first byte.
_RTP_COMPONENT = 1
_MAX_LOCAL_PREFERENCE = 65535


class _Route(NamedTuple):
    """A candidate pair: the remote address, and the ancillary data that selects the local address."""

    address: Address
    ancillary_data: AncillaryData


class UdpMux:
    """Routes connectivity checks by username, and other datagrams by a source address that a check has validated.

    Args:
        host: The IP address to bind to, which may be a wildcard.
        port: The UDP port, or 0 for any free port.
        advertised_hosts: The addresses of the candidates. By default they are the addresses that are bound.
    """

    def __init__(self, host: str, port: int, advertised_hosts: Sequence[str] = ()) -> None:
        self.connections_by_username: dict[str, _IceLiteConnection] = {}
        self.connections_by_address: dict[Address, _IceLiteConnection] = {}
        self.socket = UdpSocket(host, port, self)
        bound_host, bound_port, *_ = self.socket.local_address
        self.port: int = bound_port
        self.candidates = _create_candidates(advertised_hosts or _list_bound_hosts(bound_host), self.port)

    @classmethod
    async def from_address(cls, host: str, port: int, advertised_hosts: Sequence[str] = ()) -> Self:
        """Like the constructor, but `host` may be a name, which is resolved without blocking."""
        address_infos = await asyncio.get_running_loop().getaddrinfo(host, port, type=socket.SOCK_DGRAM)
        *_, address = address_infos[0]
        return cls(str(address[0]), port, advertised_hosts)

    def attach_peer(self, peer: Peer) -> None:
        """Make a new peer use this port instead of opening its own sockets. Its SDP must have `a=ice-lite`."""
        connection = _IceLiteConnection(self, peer)
        ice_transport = cast(Any, peer.ice)
        ice_transport._connection = connection
        ice_transport.iceGatherer._connection = connection
        ice_transport._recv = connection.recv
        ice_transport._send = connection.send
        enable_direct_send(peer, connection.send_datagram)

    def close(self) -> None:
        """Close the socket."""
        self.socket.close()

    def datagram_received(self, data: bytes, address: Address, ancillary_data: AncillaryData) -> None:
        """Route one datagram from the socket."""
        if data and data[0] > _MAX_STUN_FIRST_BYTE:
            if connection := self.connections_by_address.get(address):
                connection.handle_datagram(data)
            return
        try:
            request = stun.parse_message(data)
        except ValueError, struct.error:
            return
        if request.message_method != stun.Method.BINDING or request.message_class != stun.Class.REQUEST:
            return
        local_username, _, _ = request.attributes.get("USERNAME", "").partition(":")
        if connection := self.connections_by_username.get(local_username):
            connection.handle_binding_request(request, _Route(address, create_reply_ancillary_data(ancillary_data)))


def _list_bound_hosts(bound_host: str) -> list[str]:
    """Expand a wildcard address to the host's addresses of that family, with loopback last."""
    if bound_host == "0.0.0.0":
        return [*get_host_addresses(use_ipv4=True, use_ipv6=False), "127.0.0.1"]
    if bound_host == "::":
        return [*get_host_addresses(use_ipv4=False, use_ipv6=True), "::1"]
    return [bound_host]


def _create_candidates(hosts: Sequence[str], port: int) -> list[Candidate]:
    """Return one host candidate for each of `hosts`, in descending priority."""
    candidates = []
    for index, host in enumerate(hosts):
        priority = candidate_priority(_RTP_COMPONENT, "host", _MAX_LOCAL_PREFERENCE - index)
        candidates.append(Candidate(str(index), _RTP_COMPONENT, "udp", priority, host, port, "host"))
    return candidates


class _IceLiteConnection:
    """Implements the part of `aioice.Connection` that aiortc calls, whose method names it keeps."""

    def __init__(self, udp_mux: UdpMux, peer: Peer) -> None:
        self.local_username = secrets.token_hex(8)
        self.local_password = secrets.token_hex(16)
        self.local_candidates = udp_mux.candidates
        self.remote_candidates: list[Candidate] = []
        self.ice_controlling = False
        self._udp_mux = udp_mux
        self._peer = peer
        self._addresses: list[Address] = []
        self._selected_route: _Route | None = None
        self._receive_queue: asyncio.Queue[bytes] = asyncio.Queue(_MAX_QUEUED_DATAGRAMS)
        self._handshake_done = asyncio.Event()
        self._closed = asyncio.Event()
        udp_mux.connections_by_username[self.local_username] = self

    def handle_binding_request(self, request: stun.Message, route: _Route) -> None:
        address = route.address
        key = self.local_password.encode()
        if not request.check_message_integrity(key):
            return
        if address not in self._addresses:
            if len(self._addresses) == _MAX_ADDRESSES_PER_CONNECTION:
                return
            self._addresses.append(address)
        self._udp_mux.connections_by_address.setdefault(address, self)
        if self._selected_route is None or "USE-CANDIDATE" in request.attributes:
            self._selected_route = route
        response = stun.Message(stun.Method.BINDING, stun.Class.RESPONSE, request.transaction_id)
        response.attributes["XOR-MAPPED-ADDRESS"] = address[:2]
        response.add_message_integrity(key)
        self._udp_mux.socket.send_datagram(bytes(response), *route)
        self._handshake_done.set()

    def handle_datagram(self, data: bytes) -> None:
        if not (self._receive_queue.empty() and try_direct_receive(self._peer, data)):
            self._enqueue_datagram(data)

    def _enqueue_datagram(self, data: bytes) -> None:
        with suppress(asyncio.QueueFull):
            self._receive_queue.put_nowait(data)

    def send_datagram(self, data: bytes) -> None:
        if self._selected_route:
            self._udp_mux.socket.send_datagram(data, *self._selected_route)

    async def gather_candidates(self) -> None:
        """Do nothing: the candidates are those of the shared port."""

    async def add_remote_candidate(self, candidate: Candidate | None) -> None:
        """Do nothing: a lite agent learns the remote address from connectivity checks."""

    async def connect(self) -> None:
        await self._handshake_done.wait()
        self._require_open()

    async def recv(self) -> bytes:
        self._require_open()
        data = await self._receive_queue.get()
        self._require_open()
        return data

    async def send(self, data: bytes) -> None:
        self._require_open()
        self.send_datagram(data)

    async def get_event(self) -> ConnectionClosed:
        await self._closed.wait()
        return ConnectionClosed()

    async def close(self) -> None:
        self._udp_mux.connections_by_username.pop(self.local_username, None)
        for address in self._addresses:
            if self._udp_mux.connections_by_address.get(address) is self:
                del self._udp_mux.connections_by_address[address]
        self._closed.set()
        self._handshake_done.set()
        self._enqueue_datagram(b"")  # Unblocks a pending `recv`.

    def _require_open(self) -> None:
        if self._closed.is_set():
            raise ConnectionError("the connection is closed")
