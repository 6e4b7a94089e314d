"""The repositories on disk: persistence, failed writes and unreadable records."""

import errno
import os
import stat
import time
from dataclasses import replace

import msgpack
import pytest

from egocast import EgocastError, InputError, TokenError
from egocast_server.auth.scoped_name import ScopedName
from egocast_server.errors import StorageError
from egocast_server.storage.blob_store import DiskBlobStore
from egocast_server.storage.records import AvatarRecord, compute_content_hash
from egocast_server.storage.repositories import AvatarRepository, RevocationRepository, RigRepository

OWNER = ScopedName("app", "../../a\n")
RECORD = AvatarRecord(b"a model", compute_content_hash(b"a model"), (0.5, -1.0), "provisional", ("back",))


@pytest.fixture
async def store(tmp_path):
    store = AvatarRepository(DiskBlobStore(tmp_path))
    await store.save_avatar(OWNER, RECORD)
    return store


async def test_record_persists_in_one_private_file_until_deleted(store, tmp_path):
    (tmp_path / "interrupted.partial").write_bytes(b"half")
    (tmp_path / ".egocast-interrupted").mkdir()
    restarted = AvatarRepository(DiskBlobStore(tmp_path))
    assert await restarted.load_avatar(OWNER) == RECORD
    assert await restarted.load_avatar(ScopedName("another app", OWNER.name)) == AvatarRecord()
    assert [stat.S_IMODE(path.stat().st_mode) for path in tmp_path.iterdir()] == [0o600]
    await restarted.delete_avatar(OWNER, placeholder_chosen=False)
    assert await restarted.load_avatar(OWNER) == AvatarRecord(is_deleted=True)


async def test_failed_write_preserves_previous_record(store, tmp_path, monkeypatch):
    def raise_disk_full(descriptor):
        raise OSError(errno.ENOSPC, "full")

    monkeypatch.setattr(os, "fsync", raise_disk_full)
    with pytest.raises(StorageError, match="cannot store"):
        await store.save_avatar(OWNER, AvatarRecord())
    assert await store.load_avatar(OWNER) == RECORD
    assert len(list(tmp_path.iterdir())) == 1


def edit_record(stored, changes=(), removed_keys=()):
    values = msgpack.unpackb(stored) | dict(changes)
    return msgpack.packb({key: value for key, value in values.items() if key not in removed_keys})


@pytest.mark.parametrize(
    "corrupt",
    [
        lambda data: data[:40],
        lambda data: data.replace(b"model", b"MODEL"),
        lambda data: data.replace(b"glb", b"GLB"),
        lambda data: data.replace(b"placeholder_chosen", b"placeholder_CHOSEN"),
        lambda data: edit_record(data, {"placeholder_chosen": None}),
        lambda data: edit_record(data, {"betas": ["text"]}),
        lambda data: edit_record(data, {"quality": 3}),
        lambda _: b"1",
    ],
)
async def test_unreadable_avatar_is_reported_and_quarantined(store, tmp_path, caplog, corrupt):
    (path,) = tmp_path.iterdir()
    path.write_bytes(corrupted := corrupt(replace(RECORD, placeholder_chosen=True).to_bytes()))
    assert await store.load_avatar(OWNER) == AvatarRecord(placeholder_chosen=True)
    assert path.name in caplog.text
    assert path.read_bytes() == corrupted
    await store.save_avatar(OWNER, RECORD)
    assert await store.load_avatar(OWNER) == RECORD
    assert (tmp_path / f"{path.name}.unreadable-1").read_bytes() == corrupted
    await store.delete_avatar(OWNER, placeholder_chosen=False)
    assert not list(tmp_path.glob("*.unreadable-*"))


async def test_new_fields_leave_avatar_record_readable_by_release(store, tmp_path):
    (path,) = tmp_path.iterdir()
    release_content = path.read_bytes()
    record = replace(RECORD, height_source="assumed")
    await store.save_avatar(OWNER, record)
    assert await store.load_avatar(OWNER) == record
    assert path.read_bytes() == release_content


async def test_unreadable_capture_state_does_not_undo_deletion(store, tmp_path):
    await store.delete_avatar(OWNER, placeholder_chosen=False)
    (tmp_path / OWNER.compute_storage_key("capture")).write_bytes(b"1")
    assert (await store.load_avatar(OWNER)).is_deleted


async def test_unreadable_avatar_keeps_readable_choice_to_show(store, tmp_path):
    (path,) = tmp_path.iterdir()
    path.write_bytes(path.read_bytes().replace(b"model", b"MODEL"))
    assert await store.load_avatar(OWNER) == AvatarRecord()


async def test_quarantined_copies_are_never_overwritten(store, tmp_path):
    (path,) = tmp_path.iterdir()
    for content in (b"1", b"2", b"3", b"4"):
        path.write_bytes(content)
        await store.save_avatar(OWNER, RECORD)
    path.write_bytes(b"5")
    with pytest.raises(EgocastError, match="4 quarantined copies"):
        await store.save_avatar(OWNER, RECORD)
    assert sorted(file.read_bytes() for file in tmp_path.iterdir()) == [b"1", b"2", b"3", b"4", b"5"]


async def test_missing_optional_keys_default_and_unknown_keys_are_ignored(store, tmp_path):
    (path,) = tmp_path.iterdir()
    path.write_bytes(edit_record(path.read_bytes(), {"future_key": 1}, ("unseen", "shape", "rebuild_requested")))
    assert await store.load_avatar(OWNER) == replace(RECORD, unobserved_parts=())


@pytest.mark.parametrize(
    "content", [b"", b"1", msgpack.packb({"format": 1}), msgpack.packb({"format": 1, "removed_s": None})]
)
async def test_unreadable_removal_refuses_tokens_until_repeated(tmp_path, content):
    store = RevocationRepository(DiskBlobStore(tmp_path))
    (tmp_path / OWNER.compute_storage_key("removal", "lobby")).write_bytes(content)
    with pytest.raises(TokenError, match="removal record is unreadable"):
        await store.load_revocation(OWNER, "lobby")
    await store.save_revocation(OWNER, "lobby")
    assert await store.load_revocation(OWNER, "lobby") == pytest.approx(time.time(), abs=60)
    assert [path.read_bytes() for path in tmp_path.glob("*.unreadable-*")] == ([content] if content else [])


async def test_unreadable_rig_is_refused_until_registered_again(tmp_path):
    store = RigRepository(DiskBlobStore(tmp_path))
    (tmp_path / OWNER.compute_storage_key("rig")).write_bytes(b"1")
    with pytest.raises(InputError, match="register it again"):
        await store.load_rig(OWNER)
    await store.save_rig(OWNER, b"{}")
    assert await store.load_rig(OWNER) == b"{}"
    assert [path.read_bytes() for path in tmp_path.glob("*.unreadable-*")] == [b"1"]


async def test_newer_format_version_is_rejected(store, tmp_path):
    next(tmp_path.iterdir()).write_bytes(msgpack.packb({"format": 2}))
    with pytest.raises(EgocastError, match="format 2"):
        await store.load_avatar(OWNER)
