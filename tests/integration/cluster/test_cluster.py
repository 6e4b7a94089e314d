"""Nodes that share a real NATS server behave as one service."""

import asyncio
import json

import pytest

from egocast import FullError, Headset, InputError, Place, ReplacedError, Rig, Room, TokenError
from egocast.media.h264_encoder import H264Encoder
from egocast.media.video_tracks import EncodingVideoTrack
from egocast.webrtc.encoded_video import send_encoded_video
from egocast.webrtc.peer import Peer
from egocast_engines.avatar import get_placeholder_glb
from egocast_server.auth.scoped_name import ScopedName
from egocast_server.cluster import nats_rpc
from support.assertions import assert_avatar_received, assert_pose_follows_head
from support.media import SMALL_RIG, collect_audio, create_sine_generator, measure_pitch_hz
from support.server import SPECIAL_CHARACTER_NAME, create_built_avatar, store_avatar
from support.waiting import collect_events, wait_until


async def test_poses_voice_messages_and_roster_cross_nodes(cluster):
    first = await cluster.start_node()
    second = await cluster.start_node()
    headset = await first.connect_client(Headset, SPECIAL_CHARACTER_NAME, Rig(), voice=True)
    viewer = await second.connect_client(Room, "viewer", voice=True)
    outsider = await second.connect_viewer(room="*")
    await assert_pose_follows_head(headset, viewer, 2)
    sine = create_sine_generator(440)
    assert await measure_pitch_hz(
        collect_audio(viewer)[SPECIAL_CHARACTER_NAME], lambda: headset.send_audio(sine())
    ) == pytest.approx(440, abs=10)

    messages = collect_events(headset.on_message)
    await wait_until(lambda: "viewer" in headset.participants)
    for text in ("one", b"two", "three"):
        viewer.send_message(text, to=SPECIAL_CHARACTER_NAME)
    await wait_until(lambda: messages == ["one", b"two", "three"])

    headset.set_muted(True)
    place = {"identity": SPECIAL_CHARACTER_NAME, "place": [7, 0, 0, 0]}
    third = await cluster.start_node()
    response = await third.send_request("PUT", "/v1/place", third.create_token("host", roles=("host",)), json=place)
    response.raise_for_status()
    participant = viewer.participants[SPECIAL_CHARACTER_NAME]
    await wait_until(lambda: participant.muted and participant.place == headset.me.place == Place(7, 0, 0, 0))
    await assert_pose_follows_head(headset, viewer, -2)

    await headset.close()
    await wait_until(lambda: set(viewer.participants) == {"viewer"})
    assert set(outsider.participants) == {"viewer"}
    await wait_until(lambda: not first.node.services.bus._replicas)


async def test_concurrent_joins_respect_room_limit_with_unique_seats(cluster):
    nodes = [await cluster.start_node(max_room_size=4) for _ in range(3)]
    joins = [nodes[index % 3].connect_headset(f"p{index}", Rig()) for index in range(6)]
    outcomes = await asyncio.gather(*joins, return_exceptions=True)
    admitted = [outcome.me.member for outcome in outcomes if not isinstance(outcome, FullError)]
    assert sorted(member.seat for member in admitted) == [0, 1, 2, 3]
    assert len({member.id for member in admitted}) == 4


async def test_join_on_other_node_replaces_connection_without_leave_event(cluster):
    first = await cluster.start_node()
    second = await cluster.start_node()
    viewer = await first.connect_viewer()
    old = await first.connect_headset("wearer", Rig())
    leave_events = collect_events(viewer.on_leave)
    new = await second.connect_headset("wearer", Rig())
    with pytest.raises(ReplacedError):
        await old.wait_closed()
    await assert_pose_follows_head(new, viewer, 2)
    assert not leave_events


async def test_full_node_forwards_join_until_all_are_full(cluster):
    first = await cluster.start_node(max_headsets=1)
    second = await cluster.start_node(max_headsets=1)
    local_headset = await first.connect_headset("a")
    forwarded_headset = await first.connect_headset("b")
    await assert_pose_follows_head(forwarded_headset, local_headset, 2)
    assert [participant.identity for participant in second.node.get_status().participants] == ["b"]
    with pytest.raises(FullError, match="can track 1 headsets"):
        await first.connect_headset("c")


async def test_avatar_changes_and_admin_commands_cross_nodes(cluster):
    glb = create_built_avatar(2).glb

    async def build(build_input):
        return create_built_avatar(2)

    first = await cluster.start_node()
    second = await cluster.start_node(build=build)
    headset = await first.connect_headset("wearer")
    viewer = await second.connect_viewer()
    second.node.services.avatars.start_build(ScopedName("egocast", "wearer"), "keyframes")
    await assert_avatar_received(viewer, "wearer", glb)
    for is_hidden, expected_glb in ((True, get_placeholder_glb()), (False, glb)):
        await second.send_request("PUT", "/v1/avatar/placeholder", headset.api.token, json={"enabled": is_hidden})
        await assert_avatar_received(viewer, "wearer", expected_glb)
    await second.send_admin_request("DELETE", "/v1/admin/avatar", identity="wearer")
    await assert_avatar_received(viewer, "wearer", get_placeholder_glb())
    assert (await headset.api.send_request("GET", "avatar")).json()["hash"] is None

    (room,) = (await second.send_admin_request("GET", "/v1/admin/rooms")).json()
    assert len({participant["node"] for participant in room["participants"]}) == 2
    await second.send_admin_request("DELETE", "/v1/admin/participant", room="lobby", identity="wearer")
    with pytest.raises(TokenError, match="removed"):
        await headset.wait_closed()
    assert (await first.send_request("GET", "/v1/avatar", headset.api.token)).status_code == 401


async def test_whip_auxiliary_routes_work_on_any_node(cluster):
    video = await cluster.start_node()
    other_node = await cluster.start_node()
    viewer = await video.connect_viewer()
    token = video.create_token("wearer")
    assert (await other_node.send_request("POST", "/v1/tracking", token)).status_code == 404
    await other_node.send_request("PUT", "/v1/rig", token, json=SMALL_RIG.to_dict())
    assert (await video.send_request("GET", "/v1/rig", token)).json() == json.loads(json.dumps(SMALL_RIG.to_dict()))

    sender = Peer()
    send_encoded_video(sender, EncodingVideoTrack(H264Encoder(SMALL_RIG.cameras, 30)), lambda: None)
    offer = (await sender.connection.createOffer()).sdp
    await sender.connection.close()
    head, *sections = offer.split("\nm=")
    offer = "\nm=".join([head, *(section for section in sections if section.startswith("video"))])
    started = await video.send_request("POST", "/v1/whip", token, {"Content-Type": "application/sdp"}, content=offer)

    async def has_moved():
        sent = await other_node.send_request("POST", "/v1/tracking", token, json={"head": [3, 1.6, 0, 0, 0, 0, 1]})
        sent.raise_for_status()
        participant = viewer.participants.get("wearer")
        return participant and participant.poses.latest and participant.poses.latest.pelvis[0] > 2.5

    await wait_until(has_moved)
    assert (await other_node.send_request("GET", "/v1/headset", token)).json()["tracking_samples"] > 0
    response = await other_node.send_request("POST", "/v1/tracking", token, json={"head": [1]})
    assert response.status_code == 400
    assert "head" in response.json()["message"]
    assert (await other_node.send_request("DELETE", started.headers["Location"], token)).status_code == 200
    await wait_until(lambda: "wearer" not in viewer.participants)


async def test_read_during_write_returns_complete_avatar(cluster):
    store = (await cluster.start_node()).node.services.avatars.store
    owner = ScopedName("egocast", "wearer")
    glb = await store_avatar(store)
    for _ in range(10):
        _, record = await asyncio.gather(store_avatar(store), store.load_avatar(owner))
        assert record.glb == glb


async def test_node_without_shared_key_does_not_start(cluster):
    with pytest.raises(InputError, match="same key"):
        await cluster.start_node(secret="")


async def test_wrong_nats_password_is_reported_without_quoting_it(cluster, monkeypatch):
    monkeypatch.setattr(nats_rpc, "_CONNECT_TIMEOUT_S", 1)
    with pytest.raises(InputError, match="cannot connect to NATS") as error:
        await cluster.start_node(nats_url=cluster.nats_url.replace("hunter2", "mistaken"))
    assert "mistaken" not in str(error.value)


async def test_node_requires_jetstream(cluster):
    await cluster.kill_nats()
    await cluster.start_nats(options=())
    with pytest.raises(InputError, match="JetStream"):
        await cluster.start_node()


@pytest.mark.parametrize(("host", "expected"), [("[::1]", True), ("localhost", True), ("nats", False)])
def test_is_loopback(host, expected):
    assert nats_rpc.is_loopback(f"nats://{host}:1") is expected


async def test_non_loopback_nats_requires_authentication(cluster, monkeypatch):
    await cluster.kill_nats()
    await cluster.start_nats(options=())
    monkeypatch.setattr(nats_rpc, "is_loopback", lambda url: False)
    with pytest.raises(InputError, match="needs credentials"):
        await cluster.start_node(nats_url=f"nats://127.0.0.1:{cluster.port}")
    with pytest.raises(InputError, match="does not require authentication"):
        await cluster.start_node()
