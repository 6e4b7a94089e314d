"""Editing the appearance, and its combination with video, portraits and release 0.1.0's avatars."""

import asyncio
import shutil
from dataclasses import replace

import msgpack
import nats
import numpy as np
import pytest

from egocast import Rig
from egocast.body.avatar import Avatar
from egocast.body.glb import Glb
from egocast.errors import FullError
from egocast_engines.avatar import AppearanceLayer, AppearanceLayers
from egocast_server.auth.scoped_name import ScopedName
from egocast_server.avatars import service
from egocast_server.avatars.policy import is_build_required
from egocast_server.storage.records import AvatarRecord, LayersRecord
from support.golden_files import GOLDEN_DIRECTORY, GRANT, read_golden
from support.server import create_built_avatar, start_in_process_server
from support.waiting import DEFAULT_TIMEOUT_S, wait_until

OWNER = ScopedName("egocast", "wearer")
HAIR_PATCH = {"hair": {"color": "#aa2200"}}


def create_measurement(source, fields, quality="final", **built_fields):
    layer = AppearanceLayer(fields, betas=None if source == "portrait" else np.zeros(10))
    return replace(create_built_avatar(1, quality, **built_fields), layers=AppearanceLayers().with_layer(source, layer))


def read_appearance(glb):
    return Glb.from_bytes(glb).document["extras"]["appearance"]


async def send_avatar_request(server, method, path="", token=None, **options):
    response = await server.send_request(method, f"/v1/avatar{path}", token or server.create_token("wearer"), **options)
    return response.raise_for_status().json() if response.status_code != 204 else None


async def load_record(server):
    return await server.node.services.avatars.store.load_avatar(OWNER)


async def build_from_video(server, fields, quality="final"):
    avatars = server.node.services.avatars
    avatars.start_build(OWNER, create_measurement("headset", fields, quality))
    await wait_until(lambda: not avatars.is_building(OWNER))


async def return_build_input(built):
    return built


@pytest.fixture
async def server(tmp_path):
    async with start_in_process_server(tmp_path, return_build_input) as handle:
        yield handle


@pytest.fixture
def upload_photo(server, monkeypatch):
    async def upload(built):
        monkeypatch.setattr(service, "build_avatar_from_upload", lambda *arguments: return_build_input(built))
        await send_avatar_request(server, "PUT", "/photo", content=b"photo")

    return upload


async def test_edit_reaches_room_on_other_node(cluster):
    meeting_node, request_node = await cluster.start_node(), await cluster.start_node()
    headset = await meeting_node.connect_headset("wearer", Rig())
    appearance = await send_avatar_request(request_node, "PATCH", "/appearance", json=HAIR_PATCH)
    assert appearance["hair"]["color"] == "#aa2200"
    state = await send_avatar_request(meeting_node, "GET")
    await wait_until(lambda: headset.me.avatar_hash == state["visible_hash"])
    assert read_appearance(headset.me.avatar.glb) == appearance
    assert state["edits"] == HAIR_PATCH
    assert not (await load_record(meeting_node)).betas


async def test_edit_and_portrait_survive_rebuild_and_restart(server, upload_photo, tmp_path):
    await upload_photo(create_measurement("portrait", {"glasses": True}))
    await send_avatar_request(server, "PATCH", "/appearance", json=HAIR_PATCH)
    await build_from_video(server, {"top.color": "#111111", "hair.color": "#000000"}, "provisional")
    assert read_appearance((await load_record(server)).glb)["top"]["color"] == "#111111"
    await upload_photo(create_measurement("photo", {"top.color": "#222222"}, height_source="stated"))
    await send_avatar_request(server, "POST", "/rebuild")
    await build_from_video(server, {"top.color": "#333333", "hair.color": "#000000"})
    appearance = read_appearance((await load_record(server)).glb)
    assert (appearance["glasses"], appearance["hair"]["color"], appearance["top"]["color"]) == (
        True,
        "#aa2200",
        "#333333",
    )

    async with start_in_process_server(tmp_path) as restarted:
        appearance = await send_avatar_request(restarted, "PATCH", "/appearance", json={"hair": {"color": None}})
    assert (appearance["glasses"], appearance["hair"]["color"]) == (True, "#000000")


async def test_concurrent_edits_and_build_are_all_kept(server):
    patches = [HAIR_PATCH, {"glasses": True}]
    edits = [send_avatar_request(server, "PATCH", "/appearance", json=patch) for patch in patches]
    await asyncio.gather(*edits, build_from_video(server, {"top.color": "#111111"}))
    appearance = read_appearance((await load_record(server)).glb)
    assert (appearance["glasses"], appearance["hair"]["color"], appearance["top"]["color"]) == (
        True,
        "#aa2200",
        "#111111",
    )


async def test_deletion_erases_layers_and_later_edit_starts_no_capture(server, upload_photo, tmp_path):
    await upload_photo(create_measurement("portrait", {"glasses": True}))
    await send_avatar_request(server, "DELETE")
    assert sum(path.stat().st_size for path in (tmp_path / "avatars").iterdir()) < 500
    appearance = await send_avatar_request(server, "PATCH", "/appearance", json=HAIR_PATCH)
    assert not appearance["glasses"]
    assert not is_build_required(await load_record(server))


async def test_deletion_by_release_node_erases_layers(cluster):
    node = (await cluster.start_node()).node
    await node.services.avatars.store.save_layers(OWNER, LayersRecord(AppearanceLayers().with_patch(HAIR_PATCH), ()))
    async with await nats.connect(cluster.nats_url) as client:
        request = msgpack.packb({"kind": "avatar", "arguments": [*OWNER, "delete"]})
        await client.request(f"egocast.ask.{node.rpc.node_id}", request, DEFAULT_TIMEOUT_S)
    assert await node.services.avatars.store.load_layers(OWNER) is None


async def test_edit_keeps_measured_height_of_photo_avatar(server, upload_photo):
    await upload_photo(create_measurement("photo", {"height_m": 1.7}, height_source="assumed"))
    await server.node.services.avatars.apply_measured_height(OWNER, 1.80)
    await send_avatar_request(server, "PATCH", "/appearance", json=HAIR_PATCH)
    assert Avatar.from_glb((await load_record(server)).glb).vertices[:, 1].max() == pytest.approx(1.92, abs=0.05)


async def test_release_avatar_is_unchanged_until_edited(tmp_path):
    data_directory = shutil.copytree(GOLDEN_DIRECTORY / "data", tmp_path / "release")
    async with start_in_process_server(data_directory) as server:
        store = server.node.services.avatars.store
        token = server.create_token(GRANT.identity, issuer=GRANT.issuer)
        stored = await store.load_avatar(GRANT.owner)
        before = await send_avatar_request(server, "PATCH", "/appearance", token, json={})
        assert await store.load_avatar(GRANT.owner) == stored
        after = await send_avatar_request(server, "PATCH", "/appearance", token, json={"glasses": True})
        edited = await store.load_avatar(GRANT.owner)
    assert after == before | {"glasses": True} == read_appearance(edited.glb)
    assert (edited.quality, edited.placeholder_chosen) == (stored.quality, stored.placeholder_chosen)
    np.testing.assert_allclose(edited.betas, stored.betas, atol=0.05)


@pytest.mark.parametrize("patch", [{"glasses": True}, HAIR_PATCH], ids=["new edit", "repeated edit"])
async def test_edit_after_rebuild_by_release_node_uses_new_measurements(server, patch):
    await build_from_video(server, {"top.color": "#010203", "height_m": 1.41})
    await send_avatar_request(server, "PATCH", "/appearance", json=HAIR_PATCH)
    rebuilt = AvatarRecord.from_bytes(read_golden(f"data/avatars/{GRANT.owner.compute_storage_key('avatar')}"))
    await server.node.services.avatars.store.save_avatar(OWNER, rebuilt)

    await send_avatar_request(server, "PATCH", "/appearance", json=patch)
    edited = await load_record(server)
    assert edited.hash != rebuilt.hash
    appearance = read_appearance(edited.glb)
    assert appearance["hair"]["color"] == "#aa2200"
    assert appearance["top"]["color"] != "#010203"
    np.testing.assert_allclose(edited.betas, rebuilt.betas, atol=0.05)


async def test_failed_save_keeps_measurements(server, monkeypatch):
    async def fail_save(owner, record):
        raise FullError("the disk is full")

    await build_from_video(server, {"hair.color": "#010203"})
    await send_avatar_request(server, "PATCH", "/appearance", json=HAIR_PATCH)
    avatars = server.node.services.avatars
    with monkeypatch.context() as patcher:
        patcher.setattr(avatars.store, "save_avatar", fail_save)
        with pytest.raises(FullError):
            await avatars.edit_appearance(OWNER, {"glasses": True})
    appearance = await send_avatar_request(server, "PATCH", "/appearance", json={"hair": {"color": None}})
    assert appearance["hair"]["color"] == "#010203"


async def test_placeholders_differ_by_identity_and_download_from_any_node(cluster):
    meeting_node, other_node = await cluster.start_node(builds_placeholders=True), await cluster.start_node()
    default_hash = meeting_node.node.services.avatars.placeholders.default.hash
    for identity in ("ann", "bob"):
        await meeting_node.connect_headset(identity, Rig(), watch=False)
    viewer = await other_node.connect_viewer()
    participants = [viewer.participants[identity] for identity in ("ann", "bob")]
    await wait_until(lambda: len({default_hash, None, *(participant.avatar_hash for participant in participants)}) == 4)
    assert [participant.avatar_quality for participant in participants] == ["placeholder"] * 2


@pytest.mark.parametrize(("patch", "field_name"), [({"hair": {"color": "red"}}, "hair.color"), ({"hat": True}, "hat")])
async def test_invalid_patch_names_field_and_stores_nothing(server, patch, field_name):
    response = await server.send_request("PATCH", "/v1/avatar/appearance", server.create_token("wearer"), json=patch)
    assert response.status_code == 400
    assert field_name in response.json()["message"]
    assert not await server.node.services.avatars.store.has_record(OWNER)


async def test_catalog_describes_every_field(server):
    catalog = await send_avatar_request(server, "GET", "/catalog", server.create_token("guest", roles=("viewer",)))
    appearance = await send_avatar_request(server, "GET", "/appearance")
    assert {name.partition(".")[0] for name in catalog["fields"]} == appearance.keys()
