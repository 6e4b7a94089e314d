"""A current node exchanges release 0.1.0's payloads with a mock node, through a real NATS server."""

import json

import msgpack
import nats
import pytest

from egocast import FullError
from egocast.body.room_transform import Place
from egocast_server.auth.scoped_name import ScopedName
from egocast_server.cluster.requests import ForwardJoin
from egocast_server.rooms.bus import find_member
from support.golden_files import GRANT, MEMBER, read_golden
from support.waiting import DEFAULT_TIMEOUT_S

RELEASE_NODE_ID = "0123456789ab"
ROSTER_KEY = GRANT.scoped_room.compute_storage_key("room")


@pytest.fixture
async def server(cluster):
    return await cluster.start_node()


@pytest.fixture
async def nats_client(cluster):
    async with await nats.connect(cluster.nats_url) as client:
        yield client


@pytest.fixture
async def received_requests(server, nats_client):
    """Register the mock node and its roster, and collect the requests that it receives, by kind."""
    requests = {}

    async def handle_request(message):
        kind = msgpack.unpackb(message.data)["kind"]
        requests[kind] = message.data
        replies = {"status": read_golden("rpc/status_reply.msgpack"), "join": read_golden("rpc/error_reply.msgpack")}
        await message.respond(replies.get(kind, msgpack.packb({"answer": {}})))

    for address in (RELEASE_NODE_ID, GRANT.owner.compute_storage_key("headset", GRANT.room)):
        await nats_client.subscribe(f"egocast.ask.{address}", cb=handle_request)
    jetstream = nats_client.jetstream()
    await (await jetstream.key_value("egocast_nodes")).put(RELEASE_NODE_ID, b"host")
    await (await jetstream.key_value("egocast_rooms")).put(ROSTER_KEY, read_golden(f"nats/{ROSTER_KEY}"))
    return requests


async def test_sent_requests_equal_release(server, received_requests):
    node = server.node
    room = GRANT.scoped_room
    assert await find_member(node.services.bus, room, GRANT.identity) == MEMBER
    await node.services.bus.update_member(room, MEMBER.id, {"place": Place(3.0, 0.0, 4.0, 1.5)})
    await node.services.bus.remove_member(room, MEMBER.id)
    await node.services.avatars.apply_change(GRANT.owner, "hide")
    await node.services.avatars.is_building_in_cluster(GRANT.owner)
    await node.headsets.get_status(GRANT)
    await node.headsets.submit_tracking(GRANT, b'{"head":[0,1.6,0]}')
    await server.send_admin_request("DELETE", "/v1/admin/participant", issuer="app", room="lobby", identity="zoë")
    await server.send_admin_request("GET", "/v1/admin/status")
    kinds = ("update", "leave", "avatar", "building", "headset", "tracking", "remove", "status")
    assert received_requests == {kind: read_golden(f"rpc/{kind}.msgpack") for kind in kinds}


async def test_release_replies_are_parsed(server, received_requests):
    status = (await server.send_admin_request("GET", "/v1/admin/status")).json()
    assert status["nodes"][1:] == json.loads(read_golden("admin_status.json"))["nodes"]
    with pytest.raises(FullError, match="this node is full"):
        await server.node.rpc.call_node(RELEASE_NODE_ID, ForwardJoin({}, {}))


async def test_release_requests_are_handled(server, nats_client):
    async def send_request(kind):
        subject = f"egocast.ask.{server.node.rpc.node_id}"
        return msgpack.unpackb(
            (await nats_client.request(subject, read_golden(f"rpc/{kind}.msgpack"), DEFAULT_TIMEOUT_S)).data
        )

    for kind in ("update", "leave", "avatar", "remove"):
        assert await send_request(kind) == {"answer": None}
    assert await send_request("building") == {"answer": False}
    for kind in ("headset", "tracking"):
        assert (await send_request(kind))["code"] == "not_found"
    assert (await send_request("join"))["code"] == "bad_input"  # The golden offer has no media section.
    expected_keys = msgpack.unpackb(read_golden("rpc/status_reply.msgpack"))["answer"].keys()
    assert (await send_request("status"))["answer"].keys() >= expected_keys


async def test_unreadable_roster_is_quarantined(server, caplog):
    rpc = server.node.rpc
    key = ScopedName("egocast", "lobby").compute_storage_key("room")
    await rpc.rooms_bucket.put(key, b"truncated")
    viewer = await server.connect_viewer()
    assert list(viewer.participants) == ["viewer"]
    assert (await rpc.object_store.get(f"{key}.unreadable-1")).data == b"truncated"
    assert key in caplog.text


async def test_unreadable_avatar_object_is_quarantined_until_deletion(server):
    store = server.node.services.avatars.store
    objects = server.node.rpc.object_store
    name = GRANT.owner.compute_storage_key("avatar")
    truncated = read_golden(f"data/avatars/{name}")[:1000]
    await objects.put(name, truncated)
    await server.node.services.avatars.apply_change(GRANT.owner, "rebuild")
    assert (await objects.get(f"{name}.unreadable-1")).data == truncated
    assert (await store.load_avatar(GRANT.owner)).placeholder_chosen
    for _ in range(2):
        await server.node.services.avatars.apply_change(GRANT.owner, "delete")
    expected_names = {name, GRANT.owner.compute_storage_key("capture")}
    assert {info.name for info in await objects.list(ignore_deletes=True)} == expected_names
