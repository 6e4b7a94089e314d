"""The placeholder and a deletion stop the capture until the owner requests a new avatar."""

import asyncio
import random
from contextlib import asynccontextmanager

import pytest

from egocast_server.auth.scoped_name import ScopedName
from egocast_server.storage.records import AvatarRecord, compute_content_hash
from support.server import create_built_avatar, start_in_process_server
from support.waiting import wait_until

OWNER = ScopedName("egocast", "wearer")
SEARCH_BYTES = 64


class RecordingSubscriber:
    """An `AvatarSubscriber` that records its capture state."""

    is_capturing = None

    async def apply_avatar(self, avatar):
        pass

    def set_capture_enabled(self, enabled):
        self.is_capturing = enabled


@asynccontextmanager
async def subscribe_wearer(server):
    subscriber = RecordingSubscriber()
    async with server.node.services.avatars.subscribe_session(OWNER, subscriber):
        yield subscriber


async def build_final_avatar(build_input):
    await asyncio.sleep(0)
    return create_built_avatar(1)


async def send_owner_request(server, action):
    method, path, body = {
        "hide": ("PUT", "/placeholder", {"enabled": True}),
        "show": ("PUT", "/placeholder", {"enabled": False}),
        "delete": ("DELETE", "", None),
        "rebuild": ("POST", "/rebuild", None),
    }[action]
    response = await server.send_request(method, f"/v1/avatar{path}", server.create_token("wearer"), json=body)
    response.raise_for_status()


@pytest.mark.parametrize(
    ("actions", "expected_capturing"),
    [
        (["hide"], False),
        (["delete"], False),
        (["rebuild", "hide"], False),
        (["rebuild", "delete"], False),
        (["delete", "hide", "show"], False),
        (["hide", "show"], True),
        (["hide", "rebuild"], True),
        (["delete", "rebuild"], True),
    ],
)
async def test_capture_state_survives_restart(tmp_path, actions, expected_capturing):
    async with start_in_process_server(tmp_path) as server, subscribe_wearer(server) as subscriber:
        for action in actions:
            await send_owner_request(server, action)
        assert subscriber.is_capturing is expected_capturing
    async with start_in_process_server(tmp_path) as server, subscribe_wearer(server) as subscriber:
        assert subscriber.is_capturing is expected_capturing


@pytest.mark.parametrize("action", ["hide", "delete"])
async def test_choice_stops_capture_and_build_on_other_node(cluster, action):
    headset_node = await cluster.start_node()
    request_node = await cluster.start_node()
    avatars = headset_node.node.services.avatars
    async with subscribe_wearer(headset_node) as subscriber:
        avatars.start_build(OWNER, "keyframes")
        await send_owner_request(request_node, action)
        assert not subscriber.is_capturing
        await wait_until(lambda: not avatars.is_building(OWNER))
    async with subscribe_wearer(request_node) as subscriber:
        assert not subscriber.is_capturing


@pytest.mark.parametrize("action", ["hide", "delete"])
async def test_late_build_is_not_stored(tmp_path, action):
    async with start_in_process_server(tmp_path, build_final_avatar) as server:
        avatars = server.node.services.avatars
        await send_owner_request(server, action)
        avatars.start_build(OWNER, "keyframes")
        await wait_until(lambda: not avatars.is_building(OWNER))
        assert not (await avatars.store.load_avatar(OWNER)).glb


def count_stored_excerpts(directory, glb):
    """Return how many of the excerpts at each 50 kB of `glb` occur in a file under `directory`."""
    contents = b"".join(path.read_bytes() for path in directory.rglob("*") if path.is_file())
    return sum(glb[offset : offset + SEARCH_BYTES] in contents for offset in range(0, len(glb), 50_000))


async def test_deletion_erases_every_version_from_nats_disk(cluster):
    server = await cluster.start_node()
    store = server.node.services.avatars.store
    provisional, final, bystander = (random.Random(seed).randbytes(500_000) for seed in range(3))
    await store.save_avatar(OWNER, AvatarRecord(provisional, compute_content_hash(provisional)))
    await store.save_avatar(ScopedName("egocast", "other"), AvatarRecord(bystander, compute_content_hash(bystander)))
    await store.save_avatar(OWNER, AvatarRecord(final, compute_content_hash(final)))
    await send_owner_request(server, "hide")
    await wait_until(lambda: count_stored_excerpts(cluster.directory / "nats", final) == 10)

    await send_owner_request(server, "delete")
    assert count_stored_excerpts(cluster.directory / "nats", provisional) == 0
    assert count_stored_excerpts(cluster.directory / "nats", final) == 0

    await cluster.kill_nats()
    await cluster.start_nats()
    restarted = await cluster.start_node()
    assert (await restarted.node.services.avatars.store.load_avatar(ScopedName("egocast", "other"))).glb == bystander
