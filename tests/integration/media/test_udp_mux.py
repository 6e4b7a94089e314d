"""The shared UDP port on a wildcard address. All of 127.0.0.0/8 is local, and replies default to 127.0.0.1."""

import asyncio
import socket
from contextlib import closing

import pytest
from aioice import stun

from egocast.webrtc.peer import Peer
from egocast_server.media.udp_mux import UdpMux
from support.waiting import DEFAULT_TIMEOUT_S


async def receive_source_host(client_socket):
    async with asyncio.timeout(DEFAULT_TIMEOUT_S):
        _, (host, _) = await asyncio.get_running_loop().sock_recvfrom(client_socket, 2048)
    return host


@pytest.mark.parametrize("wildcard_host", ["0.0.0.0", "::"])
async def test_replies_leave_from_address_that_was_checked(wildcard_host):
    peer = Peer()
    with closing(UdpMux(wildcard_host, 0, ["127.0.0.2"])) as udp_mux, socket.socket(type=socket.SOCK_DGRAM) as client:
        udp_mux.attach_peer(peer)
        [connection] = udp_mux.connections_by_username.values()
        client.bind(("127.0.0.1", 0))
        client.setblocking(False)
        for host in ("127.0.0.2", "127.0.0.3"):
            request = stun.Message(stun.Method.BINDING, stun.Class.REQUEST)
            request.attributes["USERNAME"] = f"{connection.local_username}:client"
            request.attributes["USE-CANDIDATE"] = None
            request.add_message_integrity(connection.local_password.encode())
            client.sendto(bytes(request), (host, udp_mux.port))
            assert await receive_source_host(client) == host

            await connection.send(b"\x80 media")
            assert await receive_source_host(client) == host
        await peer.connection.close()
