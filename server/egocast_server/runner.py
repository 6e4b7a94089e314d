"""The composition root: creates a node's components from its settings, binds its sockets, and serves HTTP."""

import asyncio
import logging
import socket
import ssl
from collections.abc import AsyncIterator, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager
from functools import partial
from operator import call

import uvicorn

from egocast.errors import InputError
from egocast.webrtc.encoded_video import tune_process_for_receiving
from egocast_engines.avatar import get_placeholder_glb
from egocast_engines.paths import ModelPaths
from egocast_engines.runtime import runtime_name
from egocast_server.api.app import create_app
from egocast_server.api.header_timeout import create_header_timeout_protocol
from egocast_server.auth.issuers import IssuerRegistry
from egocast_server.auth.signing_keys import SigningKeyProvider
from egocast_server.avatars.builders import AvatarBuildFunction, build_avatar_from_video
from egocast_server.avatars.service import AvatarService
from egocast_server.avatars.subprocess_runner import BuilderProcess
from egocast_server.cluster.nats_rpc import connect_to_cluster
from egocast_server.cluster.rpc import ClusterRpc
from egocast_server.media.udp_mux import UdpMux
from egocast_server.memory_trim import start_trimming_memory
from egocast_server.node import Node
from egocast_server.rooms.bus import RoomBus
from egocast_server.rooms.memory_bus import InMemoryRoomBus
from egocast_server.rooms.nats_bus import NatsRoomBus
from egocast_server.session.services import NodeServices
from egocast_server.settings import Settings
from egocast_server.storage.blob_store import BlobStore, DiskBlobStore
from egocast_server.storage.nats_blob_store import NatsBlobStore
from egocast_server.storage.repositories import AvatarRepository, RevocationRepository, RigRepository
from egocast_server.webhooks.service import WebhookService, run_webhooks
from egocast_server.workers.pool import open_worker_pool

_LOOPBACK_BY_WILDCARD_ADDRESS = {"0.0.0.0": "127.0.0.1", "::": "::1"}
_LISTEN_BACKLOG = 1024
_HTTP_SHUTDOWN_TIMEOUT_S = 2
_log = logging.getLogger(__name__)


class _HttpServer(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Leave signal handling to the caller, which must also stop the node."""
        yield


@asynccontextmanager
async def run_server(
    settings: Settings, build_function: AvatarBuildFunction | None = None
) -> AsyncIterator[tuple[str, Node]]:
    """Serve until the context exits. Yield the URL for clients on this host, and the node."""
    ssl_context = _create_ssl_context(settings)
    with _bind_http_socket(settings) as listener:
        host, port = listener.getsockname()[:2]
        settings = settings.model_copy(update={"host": host, "media_port": settings.media_port or settings.port})
        async with open_node(settings, build_function) as node:
            config = uvicorn.Config(
                create_app(node),
                http=create_header_timeout_protocol(settings.heartbeat_timeout_s),
                lifespan="off",
                log_config=None,
                access_log=False,
                timeout_graceful_shutdown=_HTTP_SHUTDOWN_TIMEOUT_S,
            )
            config.load()
            config.ssl = ssl_context
            server = _HttpServer(config)
            server_task = asyncio.create_task(server.serve([listener]))
            try:
                yield _format_local_url("https" if ssl_context else "http", host, port), node
            finally:
                server.should_exit = True
                await server_task


@asynccontextmanager
async def open_node(settings: Settings, build_function: AvatarBuildFunction | None = None) -> AsyncIterator[Node]:
    """Yield a node whose tracker is warmed up, and which has joined its cluster if `nats_url` is set."""
    tune_process_for_receiving()
    start_trimming_memory()
    keys = SigningKeyProvider(settings.data_dir, settings.secret, settings.secret_file)
    issuers = IssuerRegistry(settings.issuers_file)
    model_paths = ModelPaths(settings.weights)
    async with AsyncExitStack() as stack:
        workers = await stack.enter_async_context(open_worker_pool(settings))
        builder = BuilderProcess()
        stack.push_async_callback(builder.shut_down)
        rpc, bus, blobs, webhooks = await stack.enter_async_context(_open_backends(settings, keys))
        # This call also warms the builder process, which a node without workers starts only when it is needed.
        placeholder_glb = (
            get_placeholder_glb() if settings.workers == 0 else await builder.call_function(call, get_placeholder_glb)
        )
        model = await workers.wait_until_started()
        services = NodeServices(
            settings=settings,
            bus=bus,
            avatars=AvatarService(
                AvatarRepository(blobs),
                builder,
                build_function or partial(build_avatar_from_video, builder, model_paths),
                placeholder_glb,
                model_paths,
                rpc,
                blobs if settings.nats_url else None,
            ),
            workers=workers,
            rigs=RigRepository(blobs),
            revocations=RevocationRepository(blobs),
            issuers=issuers,
        )
        services.avatars.on_update = webhooks.handle_avatar_update
        node = Node(services, await _bind_media_socket(settings), keys, rpc)
        try:
            await rpc.register_node()
            _log.info(
                "the networks run on %s; the tracker uses its %s model",
                runtime_name(),
                model,
                extra={"event": "started"},
            )
            yield node
        finally:
            await node.close()


@asynccontextmanager
async def _open_backends(
    settings: Settings, keys: SigningKeyProvider
) -> AsyncIterator[tuple[ClusterRpc, RoomBus, BlobStore, WebhookService]]:
    if not settings.nats_url:
        rpc = ClusterRpc()
        async with run_webhooks(settings, keys, rpc) as webhooks:
            blobs = DiskBlobStore(settings.data_dir / "avatars")
            yield rpc, InMemoryRoomBus(webhooks.handle_membership_change), blobs, webhooks
        return
    async with connect_to_cluster(settings.nats_urls) as rpc, run_webhooks(settings, keys, rpc) as webhooks:
        bus = NatsRoomBus(rpc, settings.heartbeat_timeout_s)
        try:
            yield rpc, bus, NatsBlobStore(rpc), webhooks
        finally:
            await bus.close()


def _create_ssl_context(settings: Settings) -> ssl.SSLContext | None:
    if not settings.tls_cert:
        return None
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    try:
        context.load_cert_chain(settings.tls_cert, settings.tls_key, password="")
    except OSError as error:
        raise InputError(f"tls_cert and tls_key must be PEM files that match, with no passphrase: {error}") from None
    return context


def _bind_http_socket(settings: Settings) -> socket.socket:
    family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
    try:
        return socket.create_server((settings.host, settings.port), family=family, backlog=_LISTEN_BACKLOG)
    except OSError as error:
        raise InputError(f"cannot listen on {settings.host} port {settings.port}: {error.strerror}") from None


async def _bind_media_socket(settings: Settings) -> UdpMux:
    try:
        return await UdpMux.from_address(settings.host, settings.media_port, settings.advertised_addresses)
    except OSError as error:
        raise InputError(f"cannot listen on {settings.host} UDP port {settings.media_port}: {error.strerror}") from None


def _format_local_url(scheme: str, host: str, port: int) -> str:
    host = _LOOPBACK_BY_WILDCARD_ADDRESS.get(host, host)
    if ":" in host:
        host = f"[{host}]"
    return f"{scheme}://{host}:{port}"
