"""A node's connection to NATS, which carries its RPC calls, room traffic and stored records."""

import asyncio
import ipaddress
import logging
import math
import time
from collections import deque
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from urllib.parse import urlsplit

import nats.errors
from nats.aio.client import Client
from nats.aio.msg import Msg
from nats.js.errors import BucketNotFoundError
from nats.js.kv import KeyValue
from nats.js.object_store import ObjectStore

from egocast.errors import EgocastError, InputError, create_error_from_code
from egocast.protocol.messages import decode_message, encode_message
from egocast_server.cluster.erasing_jetstream import ErasingJetStreamContext
from egocast_server.cluster.requests import RpcRequest
from egocast_server.cluster.rpc import ClusterRpc
from egocast_server.errors import ClusterUnavailableError, PeerFailureError

REQUEST_TIMEOUT_S = 5.0
RENEWAL_INTERVAL_S = 2.0
_NODES_BUCKET, _ROOMS_BUCKET, _AVATARS_BUCKET = "egocast_nodes", "egocast_rooms", "egocast_avatars"
_ANNOUNCEMENT_SUBJECT = "egocast.announcement"
_KEY_TTL_S = 15
_CONNECT_TIMEOUT_S = 10
_MAX_SEND_QUEUE_LENGTH = 4096
_MAX_PENDING_MESSAGES = 4096
_log = logging.getLogger(__name__)


def is_loopback(url: str) -> bool:
    """Return whether the host of `url` is a loopback address."""
    host = urlsplit(url).hostname or ""
    with suppress(ValueError):
        return ipaddress.ip_address(host).is_loopback
    return host == "localhost"


class NatsClusterRpc(ClusterRpc):
    """Created by `connect_to_cluster`. While it reconnects, every operation that needs NATS fails immediately."""

    rooms_bucket: KeyValue
    object_store: ObjectStore
    _nodes_bucket: KeyValue

    def __init__(self) -> None:
        super().__init__()
        self._client = Client()
        self._jetstream = self._client.jetstream(timeout=REQUEST_TIMEOUT_S)
        self._erasing_jetstream = ErasingJetStreamContext(self._client, timeout=REQUEST_TIMEOUT_S)
        self._connected_at_s = math.inf
        self._last_error_message = "no answer"
        self._send_queue = deque[tuple[str, bytes]](maxlen=_MAX_SEND_QUEUE_LENGTH)
        self._send_pending = asyncio.Event()
        self._renewal_due = asyncio.Event()
        self._tasks: set[asyncio.Task[None]] = set()

    @property
    def is_connected(self) -> bool:
        return self._client.is_connected

    @property
    def connected_duration_s(self) -> float:
        """The time since the connection was last established; 0 while it is down."""
        return time.monotonic() - self._connected_at_s if self.is_connected else 0

    @asynccontextmanager
    async def apply_request_timeout(self, timeout_s: float = REQUEST_TIMEOUT_S) -> AsyncIterator[None]:
        """Limit the context to `timeout_s`, and convert a NATS failure in it to `ClusterUnavailableError`."""
        try:
            if not self.is_connected:
                raise nats.errors.ConnectionReconnectingError
            async with asyncio.timeout(timeout_s):
                yield
        except (nats.errors.Error, OSError) as error:
            raise ClusterUnavailableError(
                f"the cluster's bus failed ({str(error) or 'no answer'}); try again"
            ) from None

    def publish_message(self, subject: str, payload: bytes) -> None:
        """Enqueue a message for sending in order. If the queue is full, its oldest message is dropped."""
        self._send_queue.append((subject, payload))
        self._send_pending.set()

    def publish_announcement(self, payload: bytes) -> None:
        self.publish_message(_ANNOUNCEMENT_SUBJECT, payload)

    @asynccontextmanager
    async def subscribe_subject(self, subject: str, handler: Callable[[Msg], Awaitable[None]]) -> AsyncIterator[None]:
        """Pass the messages that other nodes publish on `subject` to `handler`, in order, until the context exits."""
        async with self.apply_request_timeout():
            subscription = await self._client.subscribe(subject, cb=handler, pending_msgs_limit=_MAX_PENDING_MESSAGES)
        try:
            yield
        finally:
            with suppress(nats.errors.Error):
                await subscription.unsubscribe()

    async def open_expiring_bucket(self, name: str, ttl_s: float) -> KeyValue:
        """Return the key-value bucket `name`. If it is missing, create it with keys that expire after `ttl_s`."""
        try:
            return await self._jetstream.key_value(name)
        except BucketNotFoundError:
            return await self._jetstream.create_key_value(bucket=name, ttl=ttl_s)

    def register_task(self, task: asyncio.Task[None]) -> None:
        """Keep a reference to `task`, and cancel it when the connection closes."""
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def list_peer_nodes(self) -> list[str]:
        async with self.apply_request_timeout():
            stream = await self._jetstream.stream_info(f"KV_{_NODES_BUCKET}", subjects_filter=">")
        node_ids = [subject.rpartition(".")[2] for subject in stream.state.subjects or ()]
        return [node_id for node_id in node_ids if node_id != self.node_id]

    async def call_node[Reply](self, address: str, request: RpcRequest[Reply]) -> Reply:
        payload = encode_message(kind=request.kind, arguments=request.to_arguments())
        async with self.apply_request_timeout():
            try:
                response = await self._client.request(f"egocast.ask.{address}", payload, REQUEST_TIMEOUT_S)
            except nats.errors.NoRespondersError:
                return await super().call_node(address, request)
        reply = decode_message(response.data)
        if reply.get("code") == PeerFailureError.code:
            raise PeerFailureError(reply["message"])
        if "code" in reply:
            raise create_error_from_code(reply["code"], reply["message"])
        answer: Reply = reply["answer"]
        return answer

    @asynccontextmanager
    async def serve_address(self, address: str) -> AsyncIterator[None]:
        async def start_handler(message: Msg) -> None:
            self.register_task(asyncio.create_task(self._handle_request(message)))

        async with self.subscribe_subject(f"egocast.ask.{address}", start_handler):
            yield

    async def _handle_announcement(self, message: Msg) -> None:
        self.on_announcement(message.data)

    async def _handle_request(self, message: Msg) -> None:
        try:
            call = decode_message(message.data)
            request = self._parse_request(call["kind"], call["arguments"])
            reply = encode_message(answer=await self.call_local_node(request))
        except EgocastError as error:
            reply = encode_message(code=error.code, message=str(error))
        except Exception:
            _log.exception("a request from another node failed")
            reply = encode_message(code=EgocastError.code, message="another node failed; its log has the details")
        self.publish_message(message.reply, reply)

    async def _connect_client(self, urls: list[str]) -> None:
        try:
            async with asyncio.timeout(_CONNECT_TIMEOUT_S):
                await self._client.connect(
                    urls,
                    name=f"egocast {self.hostname}",
                    no_echo=True,
                    max_reconnect_attempts=-1,
                    reconnect_time_wait=0.25,  # type: ignore[arg-type]
                    ping_interval=2,
                    error_cb=self._handle_error,
                    disconnected_cb=self._handle_disconnect,
                    reconnected_cb=self._handle_reconnect,
                )
        except TimeoutError, nats.errors.Error:
            raise InputError(f"cannot connect to NATS: {self._last_error_message}; check nats_url") from None
        if not all(map(is_loopback, urls)) and not self._client._server_info.get("auth_required"):
            raise InputError("the NATS server does not require authentication, which a non-loopback nats_url needs")
        try:
            await self._open_buckets()
        except nats.errors.Error as error:
            raise InputError(f"NATS must run with JetStream, and with free disk space: {error}") from None
        self._connected_at_s = time.monotonic()
        self.register_task(asyncio.create_task(self._run_send_loop()))

    async def _open_buckets(self) -> None:
        """Create the missing buckets. Existing ones are not reconfigured, so an operator may replicate them."""
        try:
            self.object_store = await self._erasing_jetstream.object_store(_AVATARS_BUCKET)
        except BucketNotFoundError:
            self.object_store = await self._erasing_jetstream.create_object_store(_AVATARS_BUCKET)
        self.rooms_bucket = await self.open_expiring_bucket(_ROOMS_BUCKET, _KEY_TTL_S)
        self._nodes_bucket = await self.open_expiring_bucket(_NODES_BUCKET, _KEY_TTL_S)

    async def register_node(self) -> None:
        async with self.apply_request_timeout():
            await self._nodes_bucket.put(self.node_id, self.hostname.encode())
        self.register_task(asyncio.create_task(self._run_renewal_loop()))

    async def _run_renewal_loop(self) -> None:
        while True:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._renewal_due.wait(), RENEWAL_INTERVAL_S)
            self._renewal_due.clear()
            with suppress(ClusterUnavailableError):
                async with self.apply_request_timeout():
                    try:
                        await self._nodes_bucket.put(self.node_id, self.hostname.encode())
                    except nats.errors.Error:  # NATS may have restarted with an empty disk.
                        await self._open_buckets()
                        await self._nodes_bucket.put(self.node_id, self.hostname.encode())

    async def _run_send_loop(self) -> None:
        while not self._client.is_closed:
            await self._send_pending.wait()
            self._send_pending.clear()
            await self._flush_send_queue()

    async def _flush_send_queue(self) -> None:
        while self._send_queue and self.is_connected:
            with suppress(nats.errors.Error):
                await self._client.publish(*self._send_queue.popleft())
        self._send_queue.clear()

    async def _handle_error(self, error: Exception) -> None:
        error_message = str(error) or type(error).__name__
        if error_message != self._last_error_message and self.is_connected:
            _log.warning("NATS: %s", error_message)
        self._last_error_message = error_message

    async def _handle_disconnect(self) -> None:
        self._connected_at_s = math.inf
        if not self._client.is_closed:
            _log.warning("disconnected from NATS", extra={"event": "bus_lost"})

    async def _handle_reconnect(self) -> None:
        self._connected_at_s = time.monotonic()
        self._renewal_due.set()
        _log.info("connected to NATS again", extra={"event": "bus_restored"})

    async def _close_client(self) -> None:
        with suppress(nats.errors.Error, OSError):
            async with asyncio.timeout(REQUEST_TIMEOUT_S):
                await self._flush_send_queue()
                await self._client.close()
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)


@asynccontextmanager
async def connect_to_cluster(urls: list[str]) -> AsyncIterator[NatsClusterRpc]:
    """Connect to the NATS servers at `urls`, and create the buckets if this is the first node."""
    if any(not is_loopback(url) and not urlsplit(url).username for url in urls):
        raise InputError("a non-loopback nats_url needs credentials, as in nats://USER:PASSWORD@HOST:4222")
    rpc = NatsClusterRpc()
    try:
        await rpc._connect_client(urls)
        async with (
            rpc.serve_address(rpc.node_id),
            rpc.subscribe_subject(_ANNOUNCEMENT_SUBJECT, rpc._handle_announcement),
        ):
            yield rpc
    finally:
        await rpc._close_client()
