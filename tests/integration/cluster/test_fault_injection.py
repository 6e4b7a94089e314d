"""A node that is killed during a write, a full disk, and a builder that is killed."""

import asyncio
import os
import sys
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from egocast import FullError, Recording, TokenError
from egocast.recording.replay import replay_recording
from egocast_engines.samples import SAMPLES
from egocast_server.auth.scoped_name import ScopedName
from egocast_server.auth.tokens import create_admin_token
from egocast_server.storage.records import AvatarRecord, compute_content_hash
from support.assertions import assert_avatar_received, assert_pose_follows_head
from support.processes import read_line_containing, start_process
from support.server import SECRET, create_built_avatar, start_in_process_server, start_server_process, store_avatar
from support.waiting import DEFAULT_TIMEOUT_S, collect_events, wait_until

KILLED_DURING_WRITE_SCRIPT = """
import asyncio, os, pathlib, sys
from nats.js import JetStreamContext
from egocast_server.auth.scoped_name import ScopedName
from egocast_server.runner import open_node
from egocast_server.settings import Settings
from egocast_server.storage.records import AvatarRecord, compute_content_hash

def kill_self(*_):
    print("killing", flush=True)
    os.kill(os.getpid(), 9)

async def publish_then_kill_self(*arguments, publish=JetStreamContext.publish, **options):
    kill_self(await publish(*arguments, **options))

async def main(data_directory, secret, nats_url):
    async with open_node(Settings(data_dir=pathlib.Path(data_directory), secret=secret, nats_url=nats_url)) as node:
        os.fsync = kill_self
        JetStreamContext.publish = publish_then_kill_self
        glb = bytes(1 << 20)
        record = AvatarRecord(glb, compute_content_hash(glb))
        await node.services.avatars.store.save_avatar(ScopedName("egocast", "wearer"), record)

asyncio.run(main(*sys.argv[1:]))
"""


@pytest.mark.parametrize("backend", ["files", "nats"])
async def test_node_killed_during_write_preserves_previous_avatar(cluster, tmp_path, backend):
    nats_url = cluster.nats_url if backend == "nats" else ""
    first = await cluster.start_node(nats_url=nats_url)
    glb = await store_avatar(first.node.services.avatars.store)
    async with start_process(sys.executable, "-c", KILLED_DURING_WRITE_SCRIPT, tmp_path, SECRET, nats_url) as writer:
        await read_line_containing(writer, "killing")
        assert await writer.wait() == -9
    second = await cluster.start_node(nats_url=nats_url)
    await assert_avatar_received(await second.connect_headset("wearer"), "wearer", glb)
    assert not list(tmp_path.rglob(".egocast-*"))


@pytest.fixture
async def full_disk(tmp_path):
    """Yield a server whose data directory is full, that directory, and the GLB that it stores for `wearer`."""
    wrapper = ("unshare", "-rm", "sh", "-c", 'mount -t tmpfs -o size=8m disk "$0" && exec "$@"', tmp_path)
    async with start_server_process("--data-dir", tmp_path, wrapper=wrapper) as server:
        disk = Path(f"/proc/{server.child.pid}/root{tmp_path}")
        glb = create_built_avatar(1).glb
        record = AvatarRecord(glb, compute_content_hash(glb), (0.0,) * 10, "final")
        (disk / "avatars").mkdir()
        (disk / "avatars" / ScopedName("egocast", "wearer").compute_storage_key("avatar")).write_bytes(
            record.to_bytes()
        )
        with pytest.raises(OSError, match="No space"):
            (disk / "filler").write_bytes(bytes(9 << 20))
        yield server, disk, glb


async def test_full_disk_removal_disconnects_and_reports_failure(full_disk):
    server, _, _ = full_disk
    viewer = await server.connect_viewer()
    token = create_admin_token("admin", SECRET)
    response = await server.send_request("DELETE", "/v1/admin/participant?room=lobby&identity=viewer", token)
    assert response.status_code == 503
    assert "not stored" in response.json()["message"]
    with pytest.raises(TokenError, match="removed"):
        await viewer.wait_closed()
    assert (await server.send_request("GET", "/v1/avatar", viewer.api.token)).status_code == 401


async def test_full_disk_allows_deletion(full_disk):
    server, _, _ = full_disk
    await server.send_admin_request("DELETE", "/v1/admin/avatar", identity="wearer")
    assert (await server.send_request("GET", "/v1/avatar", server.create_token("wearer"))).json()["deleted"]


async def test_full_disk_preserves_meeting_and_stored_avatars(full_disk):
    server, disk, glb = full_disk
    headset = await server.connect_headset("wearer")
    with pytest.raises(FullError, match="No space left"):
        await headset.rebuild_avatar()
    viewer = await server.connect_viewer()
    await assert_avatar_received(viewer, "wearer", glb)
    await assert_pose_follows_head(headset, viewer, 2)
    assert len(os.listdir(disk / "avatars")) == 1
    (disk / "filler").unlink()
    await headset.rebuild_avatar()


@pytest.mark.slow
async def test_killed_builder_is_retried_while_tracking_continues(tmp_path, caplog):
    def find_builder_processes():
        with suppress(psutil.Error):
            return [child for child in psutil.Process().children() if "subprocess_runner" in " ".join(child.cmdline())]

    async def replay_forever():
        while True:
            await replay_recording(headset, recording.moments(), recording.tracking)

    recording = Recording.open(next(iter(SAMPLES.values())))
    async with start_in_process_server(tmp_path, build=None) as server:
        headset = await server.connect_headset("wearer", recording.rig)
        errors = collect_events(headset.on_error)
        replay_task = asyncio.create_task(replay_forever())
        server.stack.callback(replay_task.cancel)
        (await wait_until(find_builder_processes))[0].kill()
        poses = collect_events(headset.on_pose)
        await wait_until(lambda: sum(pose.from_video for pose in poses) > 10)
        replay_task.cancel()
        await wait_until(lambda: headset.me.member.avatar_quality != "placeholder", timeout_s=5 * DEFAULT_TIMEOUT_S)
        assert (await server.node.services.avatars.store.load_avatar(ScopedName("egocast", "wearer"))).glb
        assert "status -9" in caplog.text
        assert not errors
