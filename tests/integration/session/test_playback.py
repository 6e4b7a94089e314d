"""A token with the playback role replays participants, with their avatars and poses."""

import time

import numpy as np
import pytest

from egocast import Pose
from egocast.body.glb import Glb
from egocast.protocol.messages import encode_message
from egocast.protocol.pose_codec import PoseUpdate, encode_pose
from support.assertions import assert_avatar_received
from support.protocol_client import connect_protocol_client, create_data_offer
from support.server import create_built_avatar
from support.waiting import wait_until

PELVIS = [1.0, 0.9, -2.0]


def create_playback_token(server):
    return server.create_token("player", name="The player", roles=("playback",))


async def connect_playback(server, playback_id="0", **fields):
    token = create_playback_token(server)
    return await connect_protocol_client(server, token, playback={"id": playback_id}, watch=False, **fields)


async def upload_avatar(server, glb):
    return await server.send_request("PUT", "/v1/playback/avatar?id=0", create_playback_token(server), content=glb)


async def test_playback_reaches_other_node_and_leaves_no_record(cluster):
    first, second = await cluster.start_node(), await cluster.start_node()
    viewer = await second.connect_viewer()
    client = await connect_playback(first, name="Ann")
    identity = client.member["identity"]
    glb = create_built_avatar(1).glb
    assert (await upload_avatar(second, glb)).status_code == 204
    await assert_avatar_received(viewer, identity, glb)
    participant = viewer.participants[identity]
    assert (participant.name, participant.role, participant.member.playback) == ("Ann (playback)", "headset", True)

    recorded_pose = encode_pose(PoseUpdate(999, Pose(5.0, np.array(PELVIS), np.zeros((24, 3))), True))
    pose = await wait_until(
        lambda: participant.poses.latest,
        lambda: client.peer.tracking.send(encode_message(time_s=time.monotonic(), pose=recorded_pose)),
    )
    np.testing.assert_allclose(pose.pelvis, PELVIS, atol=1e-3)
    assert pose.time_s == pytest.approx(time.monotonic(), abs=5)

    await client.peer.connection.close()
    await wait_until(lambda: not first.node.sessions)
    assert not any(
        name.name.endswith(".avatar") and not name.deleted for name in await first.node.rpc.object_store.list()
    )


async def test_playback_avatar_survives_reconnection(server):
    await connect_playback(server, session="a")
    glb = create_built_avatar(1).glb
    await upload_avatar(server, glb)
    client = await connect_playback(server, session="a", resume=True)
    await wait_until(lambda: len(server.node.sessions) == 1)
    await assert_avatar_received(await server.connect_viewer(), client.member["identity"], glb)


async def test_one_token_replays_several_participants(server):
    clients = [await connect_playback(server, playback_id) for playback_id in "01"]
    viewer = await server.connect_viewer()
    assert viewer.participants.keys() == {"viewer", *(client.member["identity"] for client in clients)}
    assert len(viewer.participants) == 3


async def test_playback_requires_its_role(server):
    body = {"offer": await create_data_offer(), "playback": {"id": "0"}}
    response = await server.send_request("POST", "/v1/join", server.create_token("ann"), json=body)
    assert response.json()["message"] == "this needs a token with the playback role"


async def test_avatar_upload_requires_present_participant(server):
    assert (await upload_avatar(server, create_built_avatar(1).glb)).status_code == 404


async def test_avatar_with_uri_is_rejected(server):
    await connect_playback(server)
    glb = Glb.from_bytes(create_built_avatar(1).glb)
    glb.document["images"].append({"uri": "texture.png"})
    assert "refers to a URI" in (await upload_avatar(server, glb.to_bytes())).json()["message"]
