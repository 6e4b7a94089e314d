"""Replacing an avatar with an uploaded VRM or GLB."""

from egocast import Rig
from egocast.body.glb import Glb
from egocast_server.auth.scoped_name import ScopedName
from egocast_server.avatars.policy import is_build_required, is_replaceable_automatically
from support.assertions import assert_avatar_received
from support.humanoid_factory import make_humanoid
from support.server import store_avatar

OWNER = ScopedName("egocast", "wearer")


async def upload_file(server, content, roles=("avatar_upload",)):
    return await server.send_request(
        "PUT", "/v1/avatar/file", server.create_token("wearer", roles=roles), content=content
    )


async def test_file_is_shown_on_other_node_until_edit(cluster):
    meeting_node, upload_node = await cluster.start_node(), await cluster.start_node()
    headset = await meeting_node.connect_headset("wearer", Rig())
    store = upload_node.node.services.avatars.store
    response = await upload_file(upload_node, make_humanoid("vrm0").to_bytes())
    assert response.status_code == 204, response.text
    record = await store.load_avatar(OWNER)
    await assert_avatar_received(headset, "wearer", record.glb)
    assert Glb.from_bytes(record.glb).document["extras"]["source"] == "file"
    assert record.is_uploaded
    assert not is_build_required(record)
    assert not is_replaceable_automatically(record)

    await headset.api.send_request("PATCH", "avatar/appearance", {"glasses": True})
    record = await store.load_avatar(OWNER)
    assert not record.is_uploaded
    assert Glb.from_bytes(record.glb).document["extras"]["appearance"]["glasses"]


async def test_default_roles_cannot_upload(server):
    response = await upload_file(server, b"file", ("headset", "viewer", "host"))
    assert response.json() == {"code": "not_granted", "message": "this needs a token with the avatar_upload role"}


async def test_invalid_file_keeps_avatar(server):
    store = server.node.services.avatars.store
    glb = await store_avatar(store)
    assert (await upload_file(server, b"not a model")).status_code == 400
    assert (await store.load_avatar(OWNER)).glb == glb
