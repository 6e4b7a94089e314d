"""A `BlobStore` in a NATS object store, which all nodes of a cluster share."""

import asyncio
from contextlib import suppress

from nats.js.errors import DigestMismatchError, ObjectNotFoundError

from egocast_server.cluster.nats_rpc import NatsClusterRpc

_WRITE_TIMEOUT_S = 30
_REPLACEMENT_POLL_INTERVAL_S = 0.25


class NatsBlobStore:
    """Writes are atomic, because an object's name moves to its new chunks only after all of them are stored."""

    def __init__(self, rpc: NatsClusterRpc) -> None:
        self._rpc = rpc

    async def read_blob(self, name: str) -> bytes | None:
        async with self._rpc.apply_request_timeout():
            with suppress(ObjectNotFoundError):
                while (content := await self._read_unless_replaced(name)) is None:
                    pass
                return content
        return None

    async def write_blob(self, name: str, content: bytes) -> None:
        async with self._rpc.apply_request_timeout(_WRITE_TIMEOUT_S):
            await self._rpc.object_store.put(name, content)

    async def delete_blob(self, name: str) -> None:
        async with self._rpc.apply_request_timeout(_WRITE_TIMEOUT_S):
            with suppress(ObjectNotFoundError):
                await self._rpc.object_store.delete(name)

    async def _read_unless_replaced(self, name: str) -> bytes | None:
        """Return None if a writer removed the chunks during the read, which makes it stall or fail its digest."""
        version = await self._get_version(name)
        read_task = asyncio.create_task(self._rpc.object_store.get(name))
        try:
            while not read_task.done():
                await asyncio.wait([read_task], timeout=_REPLACEMENT_POLL_INTERVAL_S)
                if not read_task.done() and await self._get_version(name) != version:
                    return None
            return read_task.result().data or b""
        except DigestMismatchError:
            if await self._get_version(name) == version:
                raise
            return None
        finally:
            read_task.cancel()

    async def _get_version(self, name: str) -> str:
        info = await self._rpc.object_store.get_info(name)
        return info.nuid
