"""A host mutes and removes participants and ends the room, from any node. Others change only themselves."""

import asyncio

import pytest

from egocast import NotFoundError, Room
from support.protocol_client import connect_protocol_client
from support.waiting import collect_events, wait_until

PLACE = [2.0, 0.0, -3.0, 1.5]


@pytest.fixture(params=["standalone", "cluster"])
def nodes(request):
    return request.getfixturevalue(f"{request.param}_nodes")


@pytest.fixture
def standalone_nodes(server):
    return server, server


@pytest.fixture
async def cluster_nodes(cluster):
    return await cluster.start_node(), await cluster.start_node()


async def send_host_request(server, method, path, **params):
    return await server.send_request(method, path, server.create_token("chair", roles=("host",)), params=params)


async def test_muted_participant_is_notified_and_can_unmute(nodes):
    first, second = nodes
    speaker = await first.connect_client(Room, "speaker", voice=True)
    messages = []
    speaker._connection.peer.control.on("message", messages.append)
    response = await send_host_request(second, "PUT", "/v1/participant/mute", identity="speaker")
    assert response.status_code == 204
    await wait_until(lambda: speaker.me.muted)
    await wait_until(lambda: b"\x81\xa4type\xa5muted" in messages)
    speaker.set_muted(False)
    await wait_until(lambda: not speaker.me.muted)


async def test_removed_participant_is_notified_and_cannot_return(nodes):
    first, second = nodes
    token = first.create_token("guest")
    client = await connect_protocol_client(first, token)
    response = await send_host_request(second, "DELETE", "/v1/participant", identity="guest")
    assert response.status_code == 204
    assert (await client.wait_for_message("error"))["code"] == "bad_token"
    assert client.list_messages("removed") == [{"type": "removed", "reason": "host"}]
    assert (await first.send_request("GET", "/v1/token", token)).status_code == 401


async def test_ending_room_disconnects_only_that_room(nodes):
    first, second = nodes
    client = await connect_protocol_client(first, first.create_token("guest"))
    viewer = await second.connect_viewer()
    reconnections = collect_events(viewer.on_reconnecting)
    outsiders = [await first.connect_viewer(room="other"), await first.connect_viewer(issuer="other")]
    assert (await send_host_request(second, "DELETE", "/v1/room")).status_code == 204
    with pytest.raises(NotFoundError, match="ended this room"):
        await viewer.wait_closed()
    assert (await client.wait_for_message("removed"))["reason"] == "room_ended"
    assert not reconnections
    assert all(outsider.connected for outsider in outsiders)


@pytest.mark.parametrize(
    ("method", "path"),
    [
        ("PUT", "/v1/participant/mute"),
        ("PUT", "/v1/participant/metadata"),
        ("PUT", "/v1/place"),
        ("DELETE", "/v1/participant"),
        ("DELETE", "/v1/room"),
    ],
)
async def test_changing_another_participant_requires_host_role(server, method, path):
    body = {"identity": "other", "place": PLACE, "metadata": ""}
    response = await server.send_request(
        method, path, server.create_token("ann"), params={"identity": "other"}, json=body
    )
    assert response.json() == {"code": "not_granted", "message": "this needs a token with the host role"}


async def test_removing_absent_identity_revokes_nothing(server):
    token = server.create_token("absent")
    assert (await send_host_request(server, "DELETE", "/v1/participant", identity="absent")).status_code == 404
    assert (await server.send_request("GET", "/v1/token", token)).status_code == 200


async def test_participant_moves_without_host_role_at_limited_rate(server):
    viewer = await server.connect_viewer(roles=("viewer",))
    assert (await server.send_request("PUT", "/v1/place", viewer.api.token, json={"place": PLACE})).status_code == 204
    await wait_until(lambda: list(viewer.me.place) == PLACE)
    requests = [server.send_request("PUT", "/v1/place", viewer.api.token, json={"place": PLACE}) for _ in range(40)]
    assert {response.status_code for response in await asyncio.gather(*requests)} == {204, 413}
