"""The optional fields of a join: a viewer's body, a display name, metadata and the audio-recording flag."""

import pytest

from egocast import Room
from support.assertions import assert_avatar_received
from support.protocol_client import connect_protocol_client, create_data_offer
from support.server import store_avatar
from support.waiting import CLIENT_TIMEOUT_OPTIONS, wait_until


async def test_token_route_lists_included_roles(server):
    response = await server.send_request("GET", "/v1/token", server.create_token("ann"))
    roles = ["headset", "viewer", "speaker", "avatar"]
    assert response.json() == {"issuer": "egocast", "room": "lobby", "identity": "ann", "name": "", "roles": roles}


async def test_viewer_body_has_seat_and_follows_avatar_changes(server):
    glb = await store_avatar(server.node.services.avatars.store, "laptop")
    headset = await server.connect_headset("first")
    token = server.create_token("laptop", roles=("viewer", "avatar"))
    client = await connect_protocol_client(server, token, body=True)
    assert (client.member["role"], client.member["seat"]) == ("viewer", 1)
    await assert_avatar_received(headset, "laptop", glb)
    await server.send_request("PUT", "/v1/avatar/placeholder", token, json={"enabled": True})
    await wait_until(lambda: headset.participants["laptop"].avatar_quality == "placeholder")


async def test_viewer_body_requires_avatar_role(server):
    token = server.create_token("laptop", roles=("viewer", "speaker"))
    response = await server.send_request(
        "POST", "/v1/join", token, json={"offer": await create_data_offer(), "body": True}
    )
    assert response.json() == {"code": "not_granted", "message": "this needs a token with the avatar or headset role"}


async def test_speaker_role_speaks_without_body(server):
    token = server.create_token("caller", roles=("viewer", "speaker"))
    async with Room(server.url, token, voice=True, **CLIENT_TIMEOUT_OPTIONS) as room:
        assert not room.me.muted
        assert room.me.member.avatar_hash is None


@pytest.mark.parametrize(("token_name", "expected_name"), [("", "Chosen"), ("From the token", "From the token")])
async def test_chosen_name_applies_only_without_name_claim(server, token_name, expected_name):
    client = await connect_protocol_client(server, server.create_token("ann", name=token_name), name=" Chosen ")
    assert client.member["name"] == expected_name


async def test_audio_recorder_is_announced_to_headset_that_does_not_watch(server):
    headset = await server.connect_headset("wearer", watch=False)
    await connect_protocol_client(server, server.create_token("minutes"), recording_audio=True)
    (recorder,) = await wait_until(lambda: headset.recorders)
    assert recorder.member.recording_audio
    assert recorder.name == "minutes (recording audio)"


async def test_metadata_reaches_late_joiner_on_other_node(cluster):
    first, second = await cluster.start_node(), await cluster.start_node()
    token = first.create_token("ann")
    client = await connect_protocol_client(first, token, metadata="initial")
    assert client.member["metadata"] == "initial"
    response = await second.send_request("PUT", "/v1/participant/metadata", token, json={"metadata": "hand raised"})
    assert response.status_code == 204
    viewer = await second.connect_viewer()
    await wait_until(lambda: viewer.participants["ann"].member.metadata == "hand raised")


async def test_resuming_join_keeps_metadata(server):
    token = server.create_token("ann")
    await connect_protocol_client(server, token, session="a", metadata="kept")
    client = await connect_protocol_client(server, token, session="a", resume=True)
    assert client.member["metadata"] == "kept"


async def test_oversized_metadata_is_rejected(server):
    body = {"metadata": "é" * 513}
    response = await server.send_request("PUT", "/v1/participant/metadata", server.create_token("ann"), json=body)
    assert response.json() == {"code": "over_limit", "message": "metadata is 1026 bytes; the limit is 1024"}


async def test_forwarded_join_keeps_optional_fields(cluster):
    full = await cluster.start_node(max_clients=1)
    other = await cluster.start_node()
    await full.connect_viewer()
    client = await connect_protocol_client(full, full.create_token("ann"), name="Ann", body=True, metadata="")
    assert len(other.node.sessions) == 1
    assert (client.member["name"], client.member["seat"], client.member["metadata"]) == ("Ann", 0, "")
