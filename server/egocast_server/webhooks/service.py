"""Connects a node's sources of events to its webhook dispatcher."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import AsyncExitStack, asynccontextmanager, suppress

from egocast.protocol.messages import Member
from egocast_server.auth.scoped_name import ScopedName
from egocast_server.auth.signing_keys import SigningKeyProvider
from egocast_server.cluster.nats_rpc import NatsClusterRpc
from egocast_server.cluster.rpc import ClusterRpc
from egocast_server.errors import ClusterUnavailableError
from egocast_server.rooms.replicated_roster import RosterEntry
from egocast_server.settings import Settings
from egocast_server.storage.records import AvatarRecord
from egocast_server.webhooks.delivery_lock import DeliveryLock, NatsDeliveryLock
from egocast_server.webhooks.dispatcher import WebhookDispatcher
from egocast_server.webhooks.events import RoomEventTracker, WebhookEvent, create_avatar_event
from egocast_server.webhooks.roster_watcher import RosterWatcher

_SHUTDOWN_TIMEOUT_S = 1.5


class WebhookService:
    """Converts this node's changes to events. `enqueue_event` is None if no webhook is configured."""

    def __init__(self, enqueue_event: Callable[[WebhookEvent], None] | None) -> None:
        self._enqueue_event = enqueue_event
        self._tracker = RoomEventTracker()

    def handle_avatar_update(self, owner: ScopedName, record: AvatarRecord) -> None:
        """Report a record that this node has stored."""
        if self._enqueue_event:
            self._enqueue_event(create_avatar_event(owner, record))

    def handle_membership_change(self, room: ScopedName, members: Iterable[Member]) -> None:
        """Report the members of a standalone node's room. In a cluster, `RosterWatcher` does this instead."""
        if self._enqueue_event:
            version = time.time_ns()
            for event in self._tracker.update_room(room, [RosterEntry("", version, member) for member in members]):
                self._enqueue_event(event)


@asynccontextmanager
async def run_webhooks(settings: Settings, keys: SigningKeyProvider, rpc: ClusterRpc) -> AsyncIterator[WebhookService]:
    """Deliver events to `webhook_url`, if it is set, until shortly after the context exits."""
    if not settings.webhook_url:
        yield WebhookService(None)
        return
    lock = NatsDeliveryLock(rpc) if isinstance(rpc, NatsClusterRpc) else DeliveryLock()
    dispatcher = WebhookDispatcher(
        settings.webhook_url, lambda: settings.webhook_secret or keys.get_signing_key(), lock
    )
    async with AsyncExitStack() as stack:
        stack.push_async_callback(dispatcher.close, _SHUTDOWN_TIMEOUT_S)
        if isinstance(rpc, NatsClusterRpc):
            watcher = RosterWatcher(rpc, settings.heartbeat_timeout_s, dispatcher.enqueue_event)
            stack.push_async_callback(_stop_watcher, watcher, asyncio.create_task(watcher.run_forever()))
            async with rpc.apply_request_timeout():
                await watcher.is_synchronized.wait()
        yield WebhookService(dispatcher.enqueue_event)


async def _stop_watcher(watcher: RosterWatcher, task: asyncio.Task[None]) -> None:
    """Stop after the departures that the node's shutdown has caused."""
    with suppress(ClusterUnavailableError, TimeoutError):
        await asyncio.wait_for(watcher.wait_for_latest_rosters(), _SHUTDOWN_TIMEOUT_S)
    task.cancel()
    await asyncio.wait([task])
