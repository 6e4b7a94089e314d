"""Derives room events from the rosters in NATS, which every node sees in the same order."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

import nats.errors
from nats.js.kv import KeyValue

from egocast.errors import EgocastError
from egocast_server.cluster.nats_rpc import NatsClusterRpc
from egocast_server.errors import ClusterUnavailableError
from egocast_server.rooms.replicated_roster import ReplicatedRoster
from egocast_server.storage.records import PARSE_ERRORS
from egocast_server.webhooks.events import RoomEventTracker, WebhookEvent

_CHECK_INTERVAL_S = 0.5
_POLL_INTERVAL_S = 0.02


class RosterWatcher:
    """Passes each event to `handle_event`. `lease_s` is the time after which a silent node's members have left."""

    def __init__(self, rpc: NatsClusterRpc, lease_s: float, handle_event: Callable[[WebhookEvent], None]) -> None:
        self.is_synchronized = asyncio.Event()
        """Set once the rosters that existed at the start are loaded. They cause no events."""
        self._rpc = rpc
        self._lease_s = lease_s
        self._handle_event = handle_event
        self._tracker = RoomEventTracker()
        self._rosters: dict[str, ReplicatedRoster] = {}
        self._last_revision = 0

    async def run_forever(self) -> None:
        """Watch until canceled, and start again after each interruption of the connection."""
        while True:
            with suppress(ClusterUnavailableError):
                await self._watch_while_connected()
            await asyncio.sleep(_CHECK_INTERVAL_S)

    async def wait_for_latest_rosters(self) -> None:
        """Return after every roster that was written earlier is processed, or raise `ClusterUnavailableError`."""
        async with self._rpc.apply_request_timeout():
            state = (await self._rpc.rooms_bucket.status()).stream_info.state
            while state.messages and self._last_revision < state.last_seq:  # noqa: ASYNC110
                await asyncio.sleep(_POLL_INTERVAL_S)

    async def _watch_while_connected(self) -> None:
        start_s = time.monotonic()
        next_check_s = start_s + self._lease_s  # The stored rosters arrive first, and renew the known leases.
        async with self._rpc.apply_request_timeout():
            watcher = await self._rpc.rooms_bucket.watch(">", ignore_deletes=True)
        try:
            while time.monotonic() - start_s <= self._rpc.connected_duration_s:
                with suppress(nats.errors.TimeoutError):
                    self._handle_entry(await watcher.updates(_CHECK_INTERVAL_S))  # type: ignore[no-untyped-call]
                if time.monotonic() >= next_check_s:
                    next_check_s = time.monotonic() + _CHECK_INTERVAL_S
                    self._remove_abandoned_rooms()
        finally:
            with suppress(nats.errors.Error):
                await watcher.stop()  # type: ignore[no-untyped-call]

    def _handle_entry(self, entry: KeyValue.Entry | None) -> None:
        if entry is None:
            self.is_synchronized.set()
            return
        self._last_revision = entry.revision or 0
        with suppress(*PARSE_ERRORS, EgocastError):  # The room's nodes report and replace an unreadable roster.
            self._apply_roster(entry.key, ReplicatedRoster.from_bytes(entry.value or b""))

    def _apply_roster(self, key: str, roster: ReplicatedRoster) -> None:
        if previous := self._rosters.pop(key, None):  # A release 0.1.0 node omits the room's name and optional keys.
            roster = replace(roster.restore_optional_keys(previous.entries), room=previous.room)
        if roster.room is None:
            return
        if roster.entries:
            self._rosters[key] = roster
        for event in self._tracker.update_room(roster.room, roster.entries.values()):
            if self.is_synchronized.is_set():
                self._handle_event(event)

    def _remove_abandoned_rooms(self) -> None:
        """End the rooms whose nodes have all failed. In any other room, a running node removes the expired members."""
        now_s = time.time()
        for key, roster in list(self._rosters.items()):
            if all(end_s + _CHECK_INTERVAL_S < now_s for end_s in roster.lease_ends_s.values()):
                self._apply_roster(key, roster.remove_expired_entries(now_s))
