"""Records that cannot be parsed are logged, and copied to `NAME.unreadable-N` before a write replaces them."""

import asyncio
import logging
from collections.abc import Callable

from egocast.errors import EgocastError
from egocast_server.storage.blob_store import BlobStore
from egocast_server.storage.records import PARSE_ERRORS

_MAX_QUARANTINED_COPIES = 4
_log = logging.getLogger(__name__)


def log_unreadable_record(name: str, error: Exception) -> None:
    """Log that the record `name` cannot be parsed."""
    reason = f"{type(error).__name__}: {error}"
    _log.error("cannot parse the record %s (%s)", name, reason, extra={"event": "record_unreadable", "reason": reason})


async def quarantine_record(blobs: BlobStore, name: str, content: bytes) -> None:
    """Store `content` as `NAME.unreadable-N`. An earlier copy is never overwritten."""
    for copy_name in _list_copy_names(name):
        if await blobs.read_blob(copy_name) in (None, content):
            await blobs.write_blob(copy_name, content)
            _log.warning("the unreadable record is kept as %s", copy_name, extra={"event": "record_quarantined"})
            return
    raise EgocastError(f"{name} has {_MAX_QUARANTINED_COPIES} quarantined copies; an operator must remove them")


async def replace_record(blobs: BlobStore, name: str, content: bytes, parse: Callable[[bytes], object]) -> None:
    """Write `content`, after quarantining the existing record if `parse` rejects it."""
    if stored := await blobs.read_blob(name):
        try:
            await asyncio.to_thread(parse, stored)
        except (*PARSE_ERRORS, EgocastError):
            await quarantine_record(blobs, name, stored)
    await blobs.write_blob(name, content)


async def erase_record(blobs: BlobStore, name: str) -> None:
    """Delete the record `name` and its quarantined copies."""
    await erase_quarantined_copies(blobs, name)
    await blobs.delete_blob(name)


async def erase_quarantined_copies(blobs: BlobStore, name: str) -> None:
    """Delete the quarantined copies of the record `name`."""
    for copy_name in _list_copy_names(name):
        await blobs.delete_blob(copy_name)


def _list_copy_names(name: str) -> list[str]:
    return [f"{name}.unreadable-{index + 1}" for index in range(_MAX_QUARANTINED_COPIES)]
