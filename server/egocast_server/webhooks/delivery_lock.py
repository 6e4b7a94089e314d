"""Selects the one node that delivers each event, although every node of a cluster derives it."""

import asyncio
import time
from contextlib import suppress

from nats.js.errors import KeyNotFoundError, KeyWrongLastSequenceError
from nats.js.kv import KeyValue

from egocast_server.cluster.nats_rpc import NatsClusterRpc
from egocast_server.storage.records import decode_record, encode_record

_BUCKET = "egocast_webhooks"
_KEY_TTL_S = 3600
_MIN_POLL_INTERVAL_S = 0.02
_MAX_POLL_INTERVAL_S = 1.0


class DeliveryLock:
    """The implementation for a standalone node, which delivers every event. `NatsDeliveryLock` extends it."""

    async def acquire_event(self, event_id: str, lease_s: float) -> bool:
        """Wait until this node holds the event for `lease_s` and return True, or return False once it is finished.

        Raises:
            ClusterUnavailableError: NATS did not respond.
        """
        return True

    async def finish_event(self, event_id: str) -> None:
        """Record that no node must deliver the event again, or raise `ClusterUnavailableError`."""


class NatsDeliveryLock(DeliveryLock):
    """Each event has one key, which is updated by compare-and-swap. If its holder fails, another node takes over."""

    def __init__(self, rpc: NatsClusterRpc) -> None:
        self._rpc = rpc

    async def acquire_event(self, event_id: str, lease_s: float) -> bool:
        poll_interval_s = _MIN_POLL_INTERVAL_S
        async with self._rpc.apply_request_timeout():
            bucket = await self._open_bucket()
        while True:
            async with self._rpc.apply_request_timeout():
                is_acquired = await self._try_acquire_event(bucket, event_id, lease_s)
            if is_acquired is not None:
                return is_acquired
            await asyncio.sleep(poll_interval_s)
            poll_interval_s = min(2 * poll_interval_s, _MAX_POLL_INTERVAL_S)

    async def finish_event(self, event_id: str) -> None:
        async with self._rpc.apply_request_timeout():
            bucket = await self._open_bucket()
            await bucket.put(event_id, encode_record({"finished": True}))

    async def _open_bucket(self) -> KeyValue:
        """The bucket is not cached, because NATS may have restarted with an empty disk."""
        return await self._rpc.open_expiring_bucket(_BUCKET, _KEY_TTL_S)

    async def _try_acquire_event(self, bucket: KeyValue, event_id: str, lease_s: float) -> bool | None:
        """Return the result of `acquire_event`, or None while another node holds the event."""
        revision = 0
        with suppress(KeyNotFoundError):
            entry = await bucket.get(event_id)
            revision = entry.revision or 0
            state = decode_record(entry.value or b"")
            if state.get("finished"):
                return False
            if state["node"] != self._rpc.node_id and state["lease_end_s"] > time.time():
                return None
        try:
            lease = encode_record({"node": self._rpc.node_id, "lease_end_s": time.time() + lease_s})
            await bucket.update(event_id, lease, revision)
        except KeyWrongLastSequenceError:
            return None
        return True
