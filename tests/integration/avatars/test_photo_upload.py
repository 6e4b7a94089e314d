"""Building an avatar from an uploaded photo."""

import asyncio
import logging

import PIL.Image
import pytest

from egocast import FullError, Headset, InputError, LimitError, Rig
from egocast_server.api import request_body
from egocast_server.auth.scoped_name import ScopedName
from egocast_server.avatars import service
from egocast_server.avatars.build_queue import MAX_PENDING_PHOTOS
from support.assertions import assert_avatar_received
from support.paths import WEB_DIRECTORY
from support.photo_factory import encode_image, render_photo
from support.processes import run_command
from support.server import create_built_avatar, start_in_process_server, store_avatar
from support.waiting import wait_until

OWNER = ScopedName("egocast", "wearer")


def create_unconnected_headset(server, identity="wearer"):
    headset = Headset(server.url, server.create_token(identity), Rig())
    server.stack.push_async_callback(headset.close)
    return headset


@pytest.fixture
def builder(monkeypatch):
    """A queue of results for the photo builds. Its `photos` attribute lists the uploads that they received."""
    results = asyncio.Queue()
    results.photos = []

    async def build(photo, identity, model_paths):
        results.photos.append(photo)
        return await results.get()

    monkeypatch.setattr(service, "build_avatar_from_upload", build)
    return results


async def test_photo_replaces_avatar_across_nodes_without_being_stored(cluster, tmp_path, caplog):
    caplog.set_level(logging.DEBUG, "egocast_server")
    upload_node = await cluster.start_node()
    meeting_node = await cluster.start_node()
    previous_glb = await store_avatar(upload_node.node.services.avatars.store)
    viewer = await meeting_node.connect_viewer()
    _ = await meeting_node.connect_headset("wearer", Rig())
    await assert_avatar_received(viewer, "wearer", previous_glb)
    await create_unconnected_headset(upload_node).upload_photo(
        encode_image(render_photo().image, "JPEG", comment="a private remark"), 1.9
    )
    record = await upload_node.node.services.avatars.store.load_avatar(OWNER)
    await assert_avatar_received(viewer, "wearer", record.glb)
    person = viewer.participants["wearer"]
    assert (person.avatar_quality, person.avatar_shape) == ("final", record.shape)
    assert record.shape
    assert person.avatar.vertices[:, 1].max() == pytest.approx(1.9, abs=0.06)
    assert "private remark" not in caplog.text
    assert not any(b"private remark" in path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())


async def test_rejected_photo_keeps_avatar(tmp_path):
    async with start_in_process_server(tmp_path, max_photo_megapixels=60, max_photo_bytes=100_000) as server:
        previous_glb = await store_avatar(server.node.services.avatars.store)
        headset = create_unconnected_headset(server)
        for content, error_type, reason in [
            (b"", InputError, "send the photo"),
            (bytes(100_001), LimitError, "limit is 100000 bytes"),
            (encode_image(PIL.Image.new("1", (8000, 8000))), InputError, "limit is 60 megapixels"),
        ]:
            with pytest.raises(error_type, match=reason):
                await headset.upload_photo(content)
        assert (await server.node.services.avatars.store.load_avatar(OWNER)).glb == previous_glb


async def test_video_build_does_not_replace_photo_avatar(tmp_path, builder):
    async def build_from_video(build_input):
        return create_built_avatar(2)

    async with start_in_process_server(tmp_path, build_from_video) as server:
        avatars = server.node.services.avatars
        headset = await server.connect_headset("wearer")
        await headset.rebuild_avatar()
        builder.put_nowait(create_built_avatar(1))
        await headset.upload_photo(b"photo")
        avatars.start_build(OWNER, "keyframes")
        await wait_until(lambda: not avatars.is_building(OWNER))
        assert (await avatars.store.load_avatar(OWNER)).glb == create_built_avatar(1).glb


async def test_pending_photos_are_limited_and_cancelled_by_delete(server, builder):
    headsets = [create_unconnected_headset(server, f"person-{number}") for number in range(MAX_PENDING_PHOTOS)]
    uploads = [asyncio.create_task(headset.upload_photo(b"photo")) for headset in headsets]
    owners = [ScopedName("egocast", f"person-{number}") for number in range(MAX_PENDING_PHOTOS)]
    await wait_until(lambda: all(map(server.node.services.avatars.is_building, owners)))
    for headset, reason in ((headsets[0], "one at a time"), (create_unconnected_headset(server), "too many photos")):
        with pytest.raises(FullError, match=reason):
            await headset.upload_photo(b"photo")
    for headset, upload in zip(headsets, uploads, strict=True):
        await headset.delete_avatar()
        with pytest.raises(InputError, match="deleted"):
            await upload


async def test_stalled_upload_times_out(server, monkeypatch):
    monkeypatch.setattr(request_body, "UPLOAD_TIMEOUT_S", 0.05)
    reader, writer = await asyncio.open_connection("127.0.0.1", server.port)
    headers = f"Host: a\r\nAuthorization: Bearer {server.create_token('wearer')}\r\nContent-Length: 9"
    writer.write(f"PUT /v1/avatar/photo HTTP/1.1\r\n{headers}\r\n\r\nhalf".encode())
    assert b" 413 " in await reader.readline()
    writer.close()
    assert not server.node.services.avatars.is_building(OWNER)


async def test_typescript_sdk_uploads_photo(server, builder, tmp_path):
    esbuild_arguments = [WEB_DIRECTORY / "src/index.ts", "--bundle", "--platform=node", f"--outfile={tmp_path}/sdk.cjs"]
    assert (await run_command(WEB_DIRECTORY / "node_modules/.bin/esbuild", *esbuild_arguments))[0] == 0
    builder.put_nowait(create_built_avatar(1))
    script = """const [, sdk, url, token] = process.argv;
        new (require(sdk).Room)(url, token).uploadPhoto(new Blob(["photo"]), 1.6)"""
    status, _, errors = await run_command(
        "node", "-e", script, tmp_path / "sdk.cjs", server.url, server.create_token("wearer")
    )
    assert status == 0, errors
    assert [(photo.content, photo.height_m) for photo in builder.photos] == [(b"photo", 1.6)]
