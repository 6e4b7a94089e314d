"""A data directory of release 0.1.0 loads unchanged, and is written with the same names and bytes."""

import hashlib
import json
import shutil
import time

import numpy as np
import pytest

from egocast import Rig
from egocast.body.avatar import Avatar
from egocast_server.auth.scoped_name import ScopedName
from egocast_server.auth.signing_keys import SigningKeyProvider
from egocast_server.auth.tokens import verify_access_token
from egocast_server.storage.blob_store import DiskBlobStore
from egocast_server.storage.records import AvatarRecord
from egocast_server.storage.repositories import AvatarRepository, RevocationRepository, RigRepository
from support.golden_files import BETAS, GOLDEN_DIRECTORY, GRANT, RIG, read_golden

GLB_HASH = "5f12f15fe3896ee4228ded1c7d3755d22130571392c08e3622b65c5f93d50466"
DELETED_OWNER = ScopedName("app", "deleted")
REMOVED_S = 1700000000.25


@pytest.fixture
def data_directory(tmp_path):
    return shutil.copytree(GOLDEN_DIRECTORY / "data", tmp_path / "release")


@pytest.fixture
def blobs(data_directory):
    return DiskBlobStore(data_directory / "avatars")


@pytest.fixture
def store(blobs):
    return AvatarRepository(blobs)


def read_directory(directory):
    return {path.name: path.read_bytes() for path in directory.iterdir()}


async def test_avatar_records_load(store):
    record = await store.load_avatar(GRANT.owner)
    assert hashlib.sha256(record.glb).hexdigest() == GLB_HASH
    assert record == AvatarRecord(record.glb, GLB_HASH, BETAS, "final", ("shoes", "hair"), "fitted", True, True)
    assert await store.load_avatar(DELETED_OWNER) == AvatarRecord(placeholder_chosen=True)


async def test_avatar_glb_loads(store):
    avatar = Avatar.from_glb((await store.load_avatar(GRANT.owner)).glb)
    arrays = (avatar.vertices, avatar.normals, avatar.uvs, avatar.triangles, avatar.weights, avatar.rest_joints)
    assert [array.shape for array in arrays] == [(2762, 3), (2762, 3), (2762, 2), (4800, 3), (2762, 24), (24, 3)]
    checksums = [np.abs(array).sum(dtype=float) for array in arrays]
    assert checksums == pytest.approx([3619.01, 3932.54, 2957.75, 19695363.0, 2762.0, 28.72], abs=0.01)
    assert tuple(avatar.betas) == BETAS
    assert avatar.texture_jpeg.startswith(b"\xff\xd8")
    assert len(avatar.texture_jpeg) == 28596


async def test_rig_record_loads(blobs):
    assert Rig.from_dict(json.loads(await RigRepository(blobs).load_rig(GRANT.owner))) == RIG


async def test_removal_record_loads(blobs):
    assert await RevocationRepository(blobs).load_revocation(GRANT.owner, GRANT.room) == REMOVED_S


def test_key_file_verifies_release_token(data_directory):
    keys = SigningKeyProvider(data_directory).get_verification_keys()
    assert keys == ["golden-test-key-" * 4]
    claims = verify_access_token(read_golden("token.jwt").decode(), *keys)
    assert (claims, claims.issued_s) == (GRANT, GRANT.issued_s)


async def test_saved_records_equal_release_files(store, tmp_path, monkeypatch):
    monkeypatch.setattr(time, "time", lambda: REMOVED_S)
    output_blobs = DiskBlobStore(tmp_path / "output")
    for owner in (GRANT.owner, DELETED_OWNER):
        await AvatarRepository(output_blobs).save_avatar(owner, await store.load_avatar(owner))
    await RigRepository(output_blobs).save_rig(GRANT.owner, json.dumps(RIG.to_dict()).encode())
    await RevocationRepository(output_blobs).save_revocation(GRANT.owner, GRANT.room)
    assert read_directory(tmp_path / "output") == read_directory(GOLDEN_DIRECTORY / "data/avatars")
