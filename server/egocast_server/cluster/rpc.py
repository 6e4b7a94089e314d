"""Typed calls to the other nodes of the cluster."""

import asyncio
import secrets
import socket
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from typing import Any

from egocast.errors import NotFoundError
from egocast_server.cluster.requests import RpcRequest
from egocast_server.errors import ClusterUnavailableError

type RpcHandler[Request] = Callable[[Request], Awaitable[Any]]


class NoRespondersError(NotFoundError):
    """No other node serves the address."""


class ClusterRpc:
    """The implementation for a standalone node, which has no peers. `NatsClusterRpc` extends it.

    Attributes:
        node_id: This node's address. It is new at each start, so a restarted node inherits no roster entries.
        on_announcement: Called with each payload that another node passes to `publish_announcement`.
    """

    def __init__(self) -> None:
        self.node_id = secrets.token_hex(6)
        self.hostname = socket.gethostname()
        self.on_announcement: Callable[[bytes], None] = lambda payload: None
        self._handlers: dict[str, tuple[type[RpcRequest[Any]], RpcHandler[Any]]] = {}

    @property
    def is_connected(self) -> bool:
        """Whether the other nodes are reachable."""
        return True

    def register_handler[Request: RpcRequest[Any]](
        self, request_type: type[Request], handler: RpcHandler[Request]
    ) -> None:
        """Handle requests of `request_type`, from this node and from others, with `handler`."""
        self._handlers[request_type.kind] = (request_type, handler)

    async def register_node(self) -> None:
        """Announce this node to the others. Register all handlers first."""

    async def list_peer_nodes(self) -> list[str]:
        """Return the ids of the other nodes, which may include some that have just stopped."""
        return []

    def publish_announcement(self, payload: bytes) -> None:
        """Send `payload` to every other node that is connected, without blocking and without a reply."""

    async def call_local_node[Reply](self, request: RpcRequest[Reply]) -> Reply:
        """Return the reply of this node's own handler."""
        _, handler = self._handlers[request.kind]
        reply: Reply = await handler(request)
        return reply

    async def call_node[Reply](self, address: str, request: RpcRequest[Reply]) -> Reply:
        """Return the reply of the other node that serves `address`, or raise the error of its handler.

        Raises:
            NoRespondersError: No other node serves `address`.
            ClusterUnavailableError: NATS or the node did not respond.
        """
        raise NoRespondersError("no node serves this address")

    @asynccontextmanager
    async def serve_address(self, address: str) -> AsyncIterator[None]:
        """Also handle the requests that are sent to `address`, until the context exits."""
        yield

    async def call_all_nodes[Reply](self, request: RpcRequest[Reply]) -> list[Reply]:
        """Return this node's reply, followed by those of the peers that respond without an error."""
        replies = [await self.call_local_node(request)]
        with suppress(ClusterUnavailableError):
            results = await self._call_peer_nodes(request)
            replies += [result for result in results if not isinstance(result, BaseException)]
        return replies

    async def poll_peer_nodes[Reply](
        self, request: RpcRequest[Reply], timeout_s: float
    ) -> dict[str, Reply | BaseException]:
        """Return each peer's reply or error by node id, within `timeout_s`. If NATS is unavailable, return none."""
        deadline_s = asyncio.get_running_loop().time() + timeout_s

        async def call_until_deadline(node_id: str) -> Reply:
            async with asyncio.timeout_at(deadline_s):
                return await self.call_node(node_id, request)

        try:
            node_ids = await asyncio.wait_for(self.list_peer_nodes(), timeout_s)
        except ClusterUnavailableError, TimeoutError:
            return {}
        results = await asyncio.gather(*map(call_until_deadline, node_ids), return_exceptions=True)
        return dict(zip(node_ids, results, strict=True))

    async def broadcast_command(self, request: RpcRequest[None]) -> None:
        """Send `request` to every running peer. After all have responded or timed out, raise the first error."""
        for result in await self._call_peer_nodes(request):
            if isinstance(result, BaseException) and not isinstance(result, NoRespondersError):
                raise result

    def _parse_request(self, kind: str, arguments: Sequence[object]) -> RpcRequest[Any]:
        request_type, _ = self._handlers[kind]
        return request_type.from_arguments(arguments)

    async def _call_peer_nodes[Reply](self, request: RpcRequest[Reply]) -> list[Reply | BaseException]:
        calls = [self.call_node(node_id, request) for node_id in await self.list_peer_nodes()]
        return await asyncio.gather(*calls, return_exceptions=True)
