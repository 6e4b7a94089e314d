"""Posts webhook events in the background: signed, in order for each room, with retries and a bounded backlog."""

import asyncio
import base64
import hmac
import logging
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress

import httpx

from egocast_server.errors import ClusterUnavailableError
from egocast_server.monitoring import metrics
from egocast_server.webhooks.delivery_lock import DeliveryLock
from egocast_server.webhooks.events import WebhookEvent

MAX_PENDING_EVENTS = 10_000
MAX_EVENT_AGE_S = 300.0
_REQUEST_TIMEOUT_S = 5.0
_LEASE_MARGIN_S = 2.0
_INITIAL_BACKOFF_S = 0.5
_MAX_BACKOFF_S = 16.0
_MAX_CONCURRENT_QUEUES = 32
_log = logging.getLogger(__name__)


def create_signature_headers(event: WebhookEvent, secret: str, now_s: float) -> dict[str, str]:
    """Return the headers that the Standard Webhooks specification defines. The HMAC's key is `secret` in UTF-8."""
    timestamp = str(int(now_s))
    digest = hmac.digest(secret.encode(), f"{event.id}.{timestamp}.".encode() + event.body, "sha256")
    signature = base64.b64encode(digest).decode()
    return {"webhook-id": event.id, "webhook-timestamp": timestamp, "webhook-signature": f"v1,{signature}"}


class WebhookDispatcher:
    """Each queue has one task, which exists while the queue has events. `get_secret` returns the signing key."""

    def __init__(self, url: str, get_secret: Callable[[], str], lock: DeliveryLock) -> None:
        self._url = url
        self._get_secret = get_secret
        self._lock = lock
        self._client = httpx.AsyncClient()
        self._queues: dict[str, deque[WebhookEvent]] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        self._pending_count = 0
        self._attempt_semaphore = asyncio.Semaphore(_MAX_CONCURRENT_QUEUES)

    def enqueue_event(self, event: WebhookEvent) -> None:
        """Queue `event` without blocking. It is dropped if `MAX_PENDING_EVENTS` are pending."""
        if self._pending_count >= MAX_PENDING_EVENTS:
            _record_dropped_event(event, f"{MAX_PENDING_EVENTS} events are pending")
            return
        self._pending_count += 1
        if event.queue_key not in self._queues:
            self._queues[event.queue_key] = deque()
            task = asyncio.create_task(self._drain_queue(event.queue_key))
            self._tasks.add(task)
            task.add_done_callback(self._tasks.discard)
        self._queues[event.queue_key].append(event)

    async def close(self, timeout_s: float) -> None:
        """Wait up to `timeout_s` for the pending events, and then discard them."""
        if self._tasks:
            await asyncio.wait(self._tasks, timeout=timeout_s)
        if self._pending_count:
            _log.warning("%d webhook events were pending at shutdown", self._pending_count)
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        await self._client.aclose()

    async def _drain_queue(self, queue_key: str) -> None:
        queue = self._queues[queue_key]
        try:
            while queue:
                await self._deliver_event(queue[0])
                queue.popleft()
                self._pending_count -= 1
        finally:
            self._pending_count -= len(queue)
            del self._queues[queue_key]

    async def _deliver_event(self, event: WebhookEvent) -> None:
        backoff_s = _INITIAL_BACKOFF_S
        while time.time() - event.created_s < MAX_EVENT_AGE_S:
            with suppress(ClusterUnavailableError):
                async with self._attempt_semaphore:  # Taken first, so that the lease does not run out while waiting.
                    if not await self._lock.acquire_event(event.id, _REQUEST_TIMEOUT_S + backoff_s + _LEASE_MARGIN_S):
                        return
                    is_delivered = await self._post_event(event)
                if is_delivered:
                    with suppress(ClusterUnavailableError):  # Another node may then repeat it, with the same id.
                        await self._lock.finish_event(event.id)
                    return
            await asyncio.sleep(backoff_s)
            backoff_s = min(2 * backoff_s, _MAX_BACKOFF_S)
        _record_dropped_event(event, f"it was not accepted within {MAX_EVENT_AGE_S:g} s")

    async def _post_event(self, event: WebhookEvent) -> bool:
        """Return whether the receiver responded with a 2xx status. The response's body is never read."""
        headers = create_signature_headers(event, self._get_secret(), time.time())
        headers["Content-Type"] = "application/json"
        try:
            async with (
                asyncio.timeout(_REQUEST_TIMEOUT_S),
                self._client.stream("POST", self._url, content=event.body, headers=headers) as response,
            ):
                failure = None if response.is_success else f"status {response.status_code}"
        except (httpx.HTTPError, TimeoutError) as error:
            failure = type(error).__name__  # The message may quote the URL, which may contain a credential.
        metrics.WEBHOOKS["failed" if failure else "delivered"].inc()
        if failure:
            _log.warning(
                "webhook %s failed: %s", event.id, failure, extra={"event": "webhook_failed", "reason": failure}
            )
        return failure is None


def _record_dropped_event(event: WebhookEvent, reason: str) -> None:
    metrics.WEBHOOKS["dropped"].inc()
    _log.error("webhook %s was dropped: %s", event.id, reason, extra={"event": "webhook_dropped", "reason": reason})
