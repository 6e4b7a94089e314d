"""Routes the HTTP requests that accompany a WHIP stream to the node that receives the headset's video."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from egocast.errors import NotFoundError
from egocast_server.auth.tokens import TokenClaims
from egocast_server.cluster.requests import GetHeadsetStatus, RpcRequest, SubmitTracking
from egocast_server.cluster.rpc import ClusterRpc, NoRespondersError
from egocast_server.json_parsing import parse_json_object
from egocast_server.session.headset_session import HeadsetSession

_NO_HEADSET_MESSAGE = "this identity has no headset in the room; start its video first"


def _compute_rpc_address(claims: TokenClaims) -> str:
    return claims.owner.compute_storage_key("headset", claims.room)


class HeadsetRegistry:
    """The headset sessions on this node, each of which also serves an RPC address for the other nodes."""

    def __init__(self, rpc: ClusterRpc) -> None:
        self._rpc = rpc
        self._sessions: dict[str, HeadsetSession] = {}
        rpc.register_handler(GetHeadsetStatus, self._handle_status_request)
        rpc.register_handler(SubmitTracking, self._handle_tracking_request)

    def get_local_session(self, claims: TokenClaims) -> HeadsetSession | None:
        """Return the token's headset session, if it is on this node."""
        return self._sessions.get(_compute_rpc_address(claims))

    @asynccontextmanager
    async def register_session(self, claims: TokenClaims, session: HeadsetSession) -> AsyncIterator[None]:
        """Make `session` reachable from every node, until the context exits."""
        address = _compute_rpc_address(claims)
        self._sessions[address] = session
        try:
            async with self._rpc.serve_address(address):
                yield
        finally:
            if self._sessions.get(address) is session:
                del self._sessions[address]

    async def get_status(self, claims: TokenClaims) -> dict[str, Any]:
        """Return the input counters and the last error of the token's headset, or raise `NotFoundError`."""
        address = _compute_rpc_address(claims)
        return await self._call_owner_node(address, GetHeadsetStatus(address))

    async def submit_tracking(self, claims: TokenClaims, line: bytes) -> None:
        """Pass one JSON tracking sample to the token's headset, or raise `NotFoundError`."""
        address = _compute_rpc_address(claims)
        await self._call_owner_node(address, SubmitTracking(address, line))

    async def _call_owner_node[Reply](self, address: str, request: RpcRequest[Reply]) -> Reply:
        if address in self._sessions:
            return await self._rpc.call_local_node(request)
        try:
            return await self._rpc.call_node(address, request)
        except NoRespondersError:
            raise NotFoundError(_NO_HEADSET_MESSAGE) from None

    def _require_session(self, address: str) -> HeadsetSession:
        if address not in self._sessions:
            raise NotFoundError(_NO_HEADSET_MESSAGE)
        return self._sessions[address]

    async def _handle_status_request(self, request: GetHeadsetStatus) -> dict[str, Any]:
        return self._require_session(request.address).get_status()

    async def _handle_tracking_request(self, request: SubmitTracking) -> None:
        session = self._require_session(request.address)
        session.handle_http_tracking(parse_json_object(request.line, "each line of tracking"))
