"""Named byte strings that survive restarts, and their implementation on disk."""

import asyncio
import logging
import shutil
from pathlib import Path
from typing import Protocol

from egocast.atomic_write import write_atomically
from egocast_server.errors import StorageError

_log = logging.getLogger(__name__)


class BlobStore(Protocol):
    """Names come from `ScopedName.compute_storage_key`, so user text never becomes a path or a subject."""

    async def read_blob(self, name: str) -> bytes | None:
        """Return the content of the blob `name`, or None if it does not exist."""

    async def write_blob(self, name: str, content: bytes) -> None:
        """Create or replace the blob `name` atomically: a failure leaves the previous content."""

    async def delete_blob(self, name: str) -> None:
        """Delete the blob `name`, if it exists."""


class DiskBlobStore:
    """A `BlobStore` that keeps each blob in a file with mode 0600. A failed write raises `StorageError`."""

    def __init__(self, directory: Path) -> None:
        self._directory = directory
        self._remove_interrupted_writes()

    async def read_blob(self, name: str) -> bytes | None:
        try:
            return await asyncio.to_thread((self._directory / name).read_bytes)
        except FileNotFoundError:
            return None

    async def write_blob(self, name: str, content: bytes) -> None:
        try:
            await asyncio.to_thread(self._write_file, name, content)
        except OSError as error:
            raise self._report_failure(error) from None

    async def delete_blob(self, name: str) -> None:
        try:
            await asyncio.to_thread((self._directory / name).unlink, missing_ok=True)
        except OSError as error:
            raise self._report_failure(error) from None

    def _write_file(self, name: str, content: bytes) -> None:
        self._directory.mkdir(mode=0o700, parents=True, exist_ok=True)
        with write_atomically(self._directory / name, mode=0o600) as temporary_path:
            temporary_path.write_bytes(content)

    def _remove_interrupted_writes(self) -> None:
        """A killed process leaves temporary files, which may hold an avatar that its owner later deletes."""
        for directory in self._directory.glob(".egocast-*"):
            shutil.rmtree(directory)
        for path in self._directory.glob("*.partial"):  # Release 0.1.0's temporary files.
            path.unlink()

    def _report_failure(self, error: OSError) -> StorageError:
        _log.error("cannot write in %s: %s", self._directory, error.strerror, extra={"event": "disk_failed"})
        return StorageError(f"the server cannot store this now: {error.strerror}")
