"""Stock aiortc, restricted to loopback. By default it contacts a public STUN server from every other interface."""

from unittest.mock import patch

from aiortc import RTCConfiguration, RTCPeerConnection


def create_peer_connection():
    return RTCPeerConnection(RTCConfiguration(iceServers=[]))


async def set_local_description(connection, description):
    """Set the local description, which gathers the candidates, and return its SDP."""
    with patch("aioice.ice.get_host_addresses", return_value=["127.0.0.1"]):
        await connection.setLocalDescription(description)
    return connection.localDescription.sdp
