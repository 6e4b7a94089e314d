"""The server captures a new avatar for a different wearer, and rescales a photo avatar to the measured height."""

import asyncio

import pytest

from egocast.body.avatar import Avatar
from egocast_engines.avatar import get_placeholder_glb
from egocast_server.auth.scoped_name import ScopedName
from egocast_server.avatars import service
from egocast_server.storage.records import AvatarRecord, compute_content_hash
from support.server import create_built_avatar, start_in_process_server
from support.waiting import wait_until

OWNER = ScopedName("egocast", "wearer")


async def store_final_avatar(avatars, **fields):
    glb = get_placeholder_glb()
    await avatars.store.save_avatar(OWNER, AvatarRecord(glb, compute_content_hash(glb), (0.0,) * 10, "final", **fields))


@pytest.fixture
async def avatars(tmp_path):
    async def build(build_input):
        return create_built_avatar(2, "provisional")

    async with start_in_process_server(tmp_path, build) as server:
        yield server.node.services.avatars


@pytest.fixture
def comparison_results(monkeypatch):
    """A queue of results for the comparisons, each of which blocks until there is one."""
    results = asyncio.Queue()
    monkeypatch.setattr(service, "compare_wearer_in_subprocess", lambda *arguments: results.get())
    return results


@pytest.mark.parametrize(
    ("fields", "result", "expected_quality"),
    [
        ({"height_source": "measured"}, "different", "provisional"),
        ({"height_source": None}, "different", "provisional"),
        ({"height_source": "measured"}, "same", "final"),
        ({"height_source": "measured"}, "unknown", "final"),
        ({"height_source": "stated"}, "different", "final"),
        ({"height_source": "assumed"}, "different", "final"),
        ({"height_source": "measured", "placeholder_chosen": True}, "different", "final"),
    ],
)
async def test_only_visible_automatic_avatar_is_recaptured(
    avatars, comparison_results, fields, result, expected_quality
):
    await store_final_avatar(avatars, **fields)
    comparison_results.put_nowait(result)
    await avatars.verify_wearer(OWNER, "keyframes")
    avatars.start_build(OWNER, "keyframes")
    await wait_until(lambda: not avatars.is_building(OWNER))
    assert (await avatars.store.load_avatar(OWNER)).quality == expected_quality


async def test_comparison_does_not_undo_concurrent_deletion(avatars, comparison_results):
    await store_final_avatar(avatars, height_source="measured")
    comparison = asyncio.create_task(avatars.verify_wearer(OWNER, "keyframes"))
    await asyncio.sleep(0)
    await avatars.apply_change(OWNER, "delete")
    comparison_results.put_nowait("different")
    assert await comparison != "different"
    assert await avatars.store.load_avatar(OWNER) == AvatarRecord(is_deleted=True)


async def test_assumed_height_is_replaced_once(avatars):
    await store_final_avatar(avatars, height_source="assumed")
    await avatars.apply_measured_height(OWNER, 1.80)
    await avatars.apply_measured_height(OWNER, 1.40)
    record = await avatars.store.load_avatar(OWNER)
    assert Avatar.from_glb(record.glb).vertices[:, 1].max() == pytest.approx(1.92, abs=0.04)


async def test_stated_height_is_kept(avatars):
    await store_final_avatar(avatars, height_source="stated")
    await avatars.apply_measured_height(OWNER, 1.80)
    assert (await avatars.store.load_avatar(OWNER)).glb == get_placeholder_glb()
