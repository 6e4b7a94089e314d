"""A client that speaks the protocol directly, so that a test controls the join's body and sees every message."""

import asyncio

from aiortc import RTCSessionDescription

from egocast.protocol.messages import decode_message
from egocast.webrtc.ice_gathering import restrict_ice_candidates
from egocast.webrtc.peer import Peer
from support.waiting import wait_until


class ProtocolClient:
    """It sends no pings, so the server's heartbeat timeout must be longer than the test."""

    def __init__(self):
        self.peer = Peer()
        self.messages = []
        self.peer.control.on("message", lambda data: self.messages.append(decode_message(data)))

    @property
    def member(self):
        """The client's own latest `member` message."""
        member_id = self.list_messages("welcome")[0]["id"]
        return [message for message in self.list_messages("member") if message["id"] == member_id][-1]

    def list_messages(self, message_type):
        return [message for message in self.messages if message["type"] == message_type]

    async def wait_for_message(self, message_type):
        return (await wait_until(lambda: self.list_messages(message_type)))[-1]


async def create_data_offer():
    """Return an SDP offer that has only the data channels."""
    connection = Peer().connection
    offer = await connection.createOffer()
    await connection.close()
    return offer.sdp


async def connect_protocol_client(server, token, **join_fields):
    """Join with `join_fields`, and wait for `welcome`. The client is closed with `server`."""
    client = ProtocolClient()
    connection = client.peer.connection
    server.stack.push_async_callback(lambda: asyncio.shield(connection.close()))
    offer = await connection.createOffer()
    response = await server.send_request("POST", "/v1/join", token, json={"offer": offer.sdp, **join_fields})
    assert response.status_code == 201, response.text
    answer = response.json()["answer"]
    restrict_ice_candidates(client.peer, answer, [], False)
    await connection.setLocalDescription(offer)
    await connection.setRemoteDescription(RTCSessionDescription(answer, "answer"))
    await client.wait_for_message("welcome")
    return client
