"""The placeholders, whose face, hair and color depend on the identity."""

import asyncio
import logging
import re
from collections.abc import Awaitable, Callable, Iterable

from egocast.errors import EgocastError
from egocast_engines.avatar import Appearance, AppearanceLayers, BuiltAvatar
from egocast_server.storage.blob_store import BlobStore
from egocast_server.storage.records import AvatarRecord, compute_content_hash

type AppearanceBuildFunction = Callable[[AppearanceLayers, str], Awaitable[BuiltAvatar]]
"""Builds the avatar of the layers, with the defaults of an identity."""

_HASH_PATTERN = re.compile(r"[0-9a-f]{64}")
_MAX_UNUSED_COUNT = 3
_log = logging.getLogger(__name__)


class PlaceholderCache:
    """Builds each placeholder when it is first needed. Until then, `default` replaces it.

    Args:
        build_function: Builds a placeholder.
        default_glb: The placeholder without an identity's color.
        shared_blobs: A cluster's store, from which the other nodes serve this node's placeholders; else None.
    """

    def __init__(
        self, build_function: AppearanceBuildFunction, default_glb: bytes, shared_blobs: BlobStore | None
    ) -> None:
        self.default = _create_record(default_glb)
        self.build_function = build_function
        self._shared_blobs = shared_blobs
        self._records: dict[Appearance, AvatarRecord] = {}
        self._build_lock = asyncio.Lock()

    def get_available_placeholder(self, identity: str) -> AvatarRecord:
        """Return the placeholder of `identity` if it has been built, and otherwise `default`."""
        return self._records.get(AppearanceLayers().resolve(identity), self.default)

    async def prepare_placeholder(self, identity: str) -> None:
        """Build the placeholder of `identity`, unless it is available. A failure is only logged."""
        appearance = AppearanceLayers().resolve(identity)
        if appearance in self._records:
            return
        async with self._build_lock:
            if appearance in self._records:
                return
            try:
                record = _create_record((await self.build_function(AppearanceLayers(), identity)).glb)
                if self._shared_blobs and await self.load_glb(record.hash) is None:
                    await self._shared_blobs.write_blob(f"{record.hash}.placeholder", record.glb)
            except (EgocastError, OSError) as error:
                _log.warning("a placeholder was not built: %s", error)
                return
            self._records[appearance] = record

    def discard_unused_placeholders(self, identities_in_use: Iterable[str]) -> None:
        """Keep the placeholders of `identities_in_use`, and the newest few others. Each takes about 2.5 MB."""
        if len(self._records) <= _MAX_UNUSED_COUNT:
            return
        used_appearances = {AppearanceLayers().resolve(identity) for identity in identities_in_use}
        unused_appearances = [appearance for appearance in self._records if appearance not in used_appearances]
        for appearance in unused_appearances[:-_MAX_UNUSED_COUNT]:
            del self._records[appearance]

    def find_cached_glb(self, avatar_hash: str) -> bytes | None:
        """Return the placeholder with `avatar_hash`, if this node has built it."""
        records = (self.default, *self._records.values())
        return next((record.glb for record in records if record.hash == avatar_hash), None)

    async def load_glb(self, avatar_hash: str) -> bytes | None:
        """Return the placeholder with `avatar_hash`, if any node has built it."""
        glb = self.find_cached_glb(avatar_hash)
        if glb is None and self._shared_blobs and _HASH_PATTERN.fullmatch(avatar_hash):
            return await self._shared_blobs.read_blob(f"{avatar_hash}.placeholder")
        return glb


def _create_record(glb: bytes) -> AvatarRecord:
    return AvatarRecord(glb, compute_content_hash(glb))
