"""Combines an edit, a build or a measured height with the stored appearance layers."""

import asyncio
from dataclasses import replace
from typing import Any, NamedTuple

from egocast_engines.avatar import AppearanceLayers, BuiltAvatar, read_layers
from egocast_engines.avatar.appearance.layers import SOURCES
from egocast_server.auth.scoped_name import ScopedName
from egocast_server.avatars.builders import build_avatar_from_layers, rescale_record
from egocast_server.avatars.policy import (
    create_edited_record,
    create_measured_record,
    is_portrait,
    matches_layers,
    merge_layers,
)
from egocast_server.avatars.subprocess_runner import BuilderProcess
from egocast_server.storage.records import AvatarRecord, LayersRecord
from egocast_server.storage.repositories import AvatarRepository


class AvatarUpdate(NamedTuple):
    """A record to store, and the layers that it was built from."""

    record: AvatarRecord
    layers: AppearanceLayers


class AvatarEditor:
    """Derives an `AvatarUpdate` from the stored record `previous`. None means that nothing changes."""

    def __init__(self, store: AvatarRepository, builder: BuilderProcess) -> None:
        self._store = store
        self._builder = builder

    async def load_layers(self, owner: ScopedName, record: AvatarRecord) -> AppearanceLayers:
        """Return the layers that an edit of `record` starts from. A release 0.1.0 avatar's are read from its GLB."""
        stored = await self._load_stored_layers(owner, record)
        layers = _select_valid_layers(stored, record)
        if (stored and stored.matches_avatar(record)) or record.is_uploaded or not record.betas:
            return layers
        return merge_layers(layers, await self._builder.call_function(read_layers, record.glb))

    async def load_applied_layers(self, owner: ScopedName, record: AvatarRecord) -> AppearanceLayers:
        """Return the stored layers if they belong to the GLB of `record`, and otherwise no layers."""
        stored = await self._load_stored_layers(owner, record)
        return stored.layers if stored and stored.matches_avatar(record) else AppearanceLayers()

    async def load_edits(self, owner: ScopedName, record: AvatarRecord) -> dict[str, Any]:
        """Return the fields that the owner has set, as a nested JSON object."""
        stored = await self._load_stored_layers(owner, record)
        return stored.layers.get_owner_json() if stored else {}

    async def apply_patch(self, owner: ScopedName, patch: object, previous: AvatarRecord) -> AvatarUpdate | None:
        """Apply the JSON merge patch `patch` to the owner's edits."""
        previous_layers = await self.load_layers(owner, previous)
        layers = previous_layers.with_patch(patch)
        is_repeated = layers.get_owner_json() == previous_layers.get_owner_json()
        if is_repeated and (not patch or await self._shows_edits(owner, previous, layers)):
            return None
        return await self._build_edited_avatar(owner, layers, previous)

    async def apply_build(self, owner: ScopedName, built: BuiltAvatar, previous: AvatarRecord) -> AvatarUpdate:
        """Combine a build from video or from a photo with the layers of the other sources."""
        if is_portrait(built):
            layers = merge_layers(await self.load_layers(owner, previous), built.layers)
            return await self._build_edited_avatar(owner, layers, previous)
        stored = await self._load_stored_layers(owner, previous)
        layers = merge_layers(_select_valid_layers(stored, previous), built.layers)
        if not matches_layers(built, layers):
            rebuilt = await build_avatar_from_layers(self._builder, layers, owner.name)
            built = replace(built, glb=rebuilt.glb, betas=rebuilt.betas, shape=rebuilt.shape)
        return AvatarUpdate(create_measured_record(previous, built), layers)

    async def apply_height(self, owner: ScopedName, eye_height_m: float, previous: AvatarRecord) -> AvatarUpdate | None:
        """Rescale an avatar whose height was assumed to `eye_height_m`."""
        if previous.height_source != "assumed":
            return None
        layers = await self.load_applied_layers(owner, previous)
        return AvatarUpdate(*await asyncio.to_thread(rescale_record, previous, layers, eye_height_m))

    async def save_update(self, owner: ScopedName, previous: AvatarRecord, update: AvatarUpdate) -> None:
        """Store `update`. The layers are written first, and also name `previous`, in case the second write fails."""
        if any(map(update.layers.get_layer, SOURCES)):
            await self._store.save_layers(owner, LayersRecord(update.layers, (update.record.hash, previous.hash)))
        else:
            await self._store.erase_layers(owner)
        await self._store.save_avatar(owner, update.record)

    async def _shows_edits(self, owner: ScopedName, record: AvatarRecord, layers: AppearanceLayers) -> bool:
        """Return whether the GLB of `record` was built with the owner's edits in `layers`."""
        applied = await self.load_applied_layers(owner, record)
        return not record.is_uploaded and applied.get_owner_json() == layers.get_owner_json()

    async def _build_edited_avatar(
        self, owner: ScopedName, layers: AppearanceLayers, previous: AvatarRecord
    ) -> AvatarUpdate:
        built = await build_avatar_from_layers(self._builder, layers, owner.name)
        return AvatarUpdate(create_edited_record(previous, built), layers)

    async def _load_stored_layers(self, owner: ScopedName, record: AvatarRecord) -> LayersRecord | None:
        """Layers without an avatar are what remains of a deletion by a release 0.1.0 node, and must not be used."""
        return await self._store.load_layers(owner) if record.glb else None


def _select_valid_layers(stored: LayersRecord | None, record: AvatarRecord) -> AppearanceLayers:
    """Omit the body's measurements if a release 0.1.0 node has since built another avatar, from newer ones."""
    if stored is None:
        return AppearanceLayers()
    if stored.matches_avatar(record):
        return stored.layers
    return stored.layers.with_layer("headset", None).with_layer("photo", None)
