"""Avatars, registered rigs and token revocations, stored as blobs."""

import asyncio
import json
import time
from contextlib import suppress
from dataclasses import replace

from egocast.errors import FullError, InputError, TokenError
from egocast_server.auth.scoped_name import ScopedName
from egocast_server.storage.blob_store import BlobStore
from egocast_server.storage.quarantine import (
    erase_quarantined_copies,
    erase_record,
    log_unreadable_record,
    replace_record,
)
from egocast_server.storage.records import (
    PARSE_ERRORS,
    AvatarRecord,
    CaptureState,
    LayersRecord,
    decode_record,
    encode_record,
)


class AvatarRepository:
    """Each identity's avatar, with the choices that its owner has made."""

    def __init__(self, blobs: BlobStore) -> None:
        self._blobs = blobs

    async def has_record(self, owner: ScopedName) -> bool:
        """Return whether an avatar, a choice or a deletion is stored for `owner`."""
        return await self._blobs.read_blob(owner.compute_storage_key("avatar")) is not None

    async def load_avatar(self, owner: ScopedName) -> AvatarRecord:
        """Return the default record if none is stored. An unreadable record yields only the placeholder choice."""
        record = await self._load_record(owner)
        state = await self._load_capture_state(owner)
        if state is None or state.avatar_hash != record.hash:
            return record
        return replace(
            record, height_source=state.height_source, is_deleted=state.is_deleted, is_uploaded=state.is_uploaded
        )

    async def save_avatar(self, owner: ScopedName, record: AvatarRecord) -> None:
        """Create or replace the owner's record."""
        await self._save_capture_state(owner, record)
        name = owner.compute_storage_key("avatar")
        await replace_record(self._blobs, name, record.to_bytes(), AvatarRecord.from_bytes)

    async def load_layers(self, owner: ScopedName) -> LayersRecord | None:
        """Return the owner's layers, or None if they are not stored or are unreadable."""
        name = owner.compute_storage_key("appearance")
        stored = await self._blobs.read_blob(name)
        if stored is None:
            return None
        try:
            return await asyncio.to_thread(LayersRecord.from_bytes, stored)
        except PARSE_ERRORS as error:
            log_unreadable_record(name, error)
            return None

    async def save_layers(self, owner: ScopedName, record: LayersRecord) -> None:
        """Create or replace the owner's layers."""
        content = await asyncio.to_thread(record.to_bytes)
        await replace_record(self._blobs, owner.compute_storage_key("appearance"), content, LayersRecord.from_bytes)

    async def erase_layers(self, owner: ScopedName) -> None:
        """Erase the owner's layers and their quarantined copies."""
        await erase_record(self._blobs, owner.compute_storage_key("appearance"))

    async def delete_avatar(self, owner: ScopedName, placeholder_chosen: bool) -> None:
        """Erase the avatar, its layers and their copies, and store the deletion and `placeholder_chosen` instead."""
        name = owner.compute_storage_key("avatar")
        tombstone = AvatarRecord(placeholder_chosen=placeholder_chosen, is_deleted=True)
        await self.erase_layers(owner)
        await erase_quarantined_copies(self._blobs, name)
        try:
            await self._blobs.write_blob(name, tombstone.to_bytes())
        except FullError:  # On a full disk, only the avatar's own space is available.
            await self._blobs.delete_blob(name)
            await self._blobs.write_blob(name, tombstone.to_bytes())
        await self._save_capture_state(owner, tombstone)

    async def erase_avatar(self, owner: ScopedName) -> None:
        """Erase every record of an avatar that has no choices to keep, such as a replayed participant's."""
        await erase_record(self._blobs, owner.compute_storage_key("avatar"))
        await self._save_capture_state(owner, AvatarRecord())

    async def _load_record(self, owner: ScopedName) -> AvatarRecord:
        name = owner.compute_storage_key("avatar")
        stored = await self._blobs.read_blob(name)
        if stored is None:
            return AvatarRecord()
        try:
            return await asyncio.to_thread(AvatarRecord.from_bytes, stored)
        except PARSE_ERRORS as error:
            log_unreadable_record(name, error)
            return AvatarRecord(placeholder_chosen=_recover_placeholder_choice(stored))

    async def _load_capture_state(self, owner: ScopedName) -> CaptureState | None:
        name = owner.compute_storage_key("capture")
        stored = await self._blobs.read_blob(name)
        if stored is None:
            return None
        try:
            return CaptureState.from_bytes(stored)
        except PARSE_ERRORS as error:  # It may have recorded a deletion, which must not be undone.
            log_unreadable_record(name, error)
            return CaptureState(avatar_hash="", height_source=None, is_deleted=True)

    async def _save_capture_state(self, owner: ScopedName, record: AvatarRecord) -> None:
        name = owner.compute_storage_key("capture")
        if record.height_source is None and not record.is_deleted:
            await self._blobs.delete_blob(name)
        else:
            state = CaptureState(record.hash, record.height_source, record.is_deleted, record.is_uploaded)
            await self._blobs.write_blob(name, state.to_bytes())


class RigRepository:
    """The rig that each identity has registered for its WHIP sessions."""

    def __init__(self, blobs: BlobStore) -> None:
        self._blobs = blobs

    async def load_rig(self, owner: ScopedName) -> bytes | None:
        """Return the registered rig.json, if any. An unreadable record raises `InputError`."""
        name = owner.compute_storage_key("rig")
        stored = await self._blobs.read_blob(name)
        if stored is None:
            return None
        try:
            return _parse_rig(stored)
        except PARSE_ERRORS as error:
            log_unreadable_record(name, error)
            raise InputError("the registered rig is unreadable; register it again with PUT /v1/rig") from None

    async def save_rig(self, owner: ScopedName, rig_json: bytes) -> None:
        """Create or replace the owner's rig."""
        content = encode_record({"rig_json": rig_json})
        await replace_record(self._blobs, owner.compute_storage_key("rig"), content, _parse_rig)

    async def delete_rig(self, owner: ScopedName) -> None:
        """Erase the owner's rig."""
        await erase_record(self._blobs, owner.compute_storage_key("rig"))


class RevocationRepository:
    """The time at which an operator last removed an identity from a room."""

    def __init__(self, blobs: BlobStore) -> None:
        self._blobs = blobs
        self._unsaved_revocations_s: dict[str, float] = {}

    async def load_revocation(self, owner: ScopedName, room: str) -> float | None:
        """Return the Unix time of the last removal, if any. An unreadable record raises `TokenError`."""
        name = owner.compute_storage_key("removal", room)
        stored = await self._blobs.read_blob(name)
        unsaved_s = self._unsaved_revocations_s.get(name)
        if stored is None:
            return unsaved_s
        try:
            return max(_parse_revocation(stored), unsaved_s or 0)
        except PARSE_ERRORS as error:
            log_unreadable_record(name, error)
            raise TokenError(
                "this identity's removal record is unreadable; an operator must repeat the removal, "
                "and then issue a new token"
            ) from None

    async def save_revocation(self, owner: ScopedName, room: str) -> None:
        """Revoke every token for `room` that has been issued to `owner` until now.

        If the write fails, this node still enforces the revocation until it restarts.
        """
        name = owner.compute_storage_key("removal", room)
        revoked_s = time.time()
        self._unsaved_revocations_s[name] = revoked_s
        await replace_record(self._blobs, name, encode_record({"removed_s": revoked_s}), _parse_revocation)
        self._unsaved_revocations_s.pop(name, None)


def _recover_placeholder_choice(stored: bytes) -> bool:
    """Return True unless the unreadable avatar record `stored` still says that the owner shows their avatar."""
    with suppress(*PARSE_ERRORS):
        return decode_record(stored)["placeholder_chosen"] is not False
    return True


def _parse_rig(stored: bytes) -> bytes:
    rig_json: bytes = decode_record(stored)["rig_json"]
    json.loads(rig_json)
    return rig_json


def _parse_revocation(stored: bytes) -> float:
    return float(decode_record(stored)["removed_s"])
