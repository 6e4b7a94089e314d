"""Changes to participants who may be connected to any node: updating, muting and removing them, and ending a room."""

import asyncio
import logging
import time
from collections import Counter
from contextlib import suppress
from typing import Literal

from egocast.errors import EgocastError, FullError, LimitError, NotFoundError, TokenError
from egocast.protocol.messages import Member, Message, encode_message
from egocast_server.auth.scoped_name import ScopedName
from egocast_server.auth.tokens import REVOKED_MESSAGE, TokenClaims
from egocast_server.cluster.requests import DisconnectParticipant, ModerateParticipant, ModerationAction
from egocast_server.cluster.rpc import ClusterRpc, NoRespondersError
from egocast_server.errors import PeerFailureError, StorageError
from egocast_server.media.connection import Connection
from egocast_server.rooms.bus import find_member
from egocast_server.session.join_handler import JoinHandler
from egocast_server.session.services import NodeServices

MAX_OWN_UPDATES_PER_S = 10
_log = logging.getLogger(__name__)


class Moderator:
    """The callers check the `host` role or the operator's level, except where a method says otherwise."""

    def __init__(self, services: NodeServices, join_handler: JoinHandler, rpc: ClusterRpc) -> None:
        self._services = services
        self._join_handler = join_handler
        self._rpc = rpc
        self._update_counts = Counter[tuple[ScopedName, str]]()
        self._update_window_end_s = 0.0
        rpc.register_handler(DisconnectParticipant, self._handle_disconnect_request)
        rpc.register_handler(ModerateParticipant, self._handle_moderation_request)

    async def update_participant(self, claims: TokenClaims, identity: str | None, changes: Message) -> None:
        """Change the roster entry of `identity`, by default the token's own. Any other requires the `host` role."""
        if identity not in (None, claims.identity):
            claims.require_role("host")
        if "host" not in claims.roles:
            self._count_own_update(claims)
        member = await find_member(self._services.bus, claims.scoped_room, identity or claims.identity)
        try:
            await self._services.bus.update_member(claims.scoped_room, member.id, changes)
        except PeerFailureError:
            raise EgocastError("the participant's node rejected the change; it may run an older version") from None

    async def mute_participant(self, host: TokenClaims, identity: str) -> None:
        """Stop forwarding the participant's voice, until they unmute."""
        member = await find_member(self._services.bus, host.scoped_room, identity)
        _log_host_action(host, "mute_participant", identity)
        await self._services.bus.update_member(host.scoped_room, member.id, {"muted": True})
        await self._send_action(host.scoped_room, member, "mute")

    async def remove_participant(self, host: TokenClaims, identity: str) -> None:
        """Disconnect a participant who is present, and revoke their tokens for the room."""
        member = await find_member(self._services.bus, host.scoped_room, identity)
        _log_host_action(host, "remove_participant", identity)
        await self.revoke_and_disconnect(ScopedName(host.issuer, identity), host.room, member)

    async def end_room(self, host: TokenClaims) -> None:
        """Disconnect every participant. Their tokens stay valid."""
        _log_host_action(host, "end_room", host.identity)
        members = await self._services.bus.list_members(host.scoped_room)
        await asyncio.gather(*(self._send_action(host.scoped_room, member, "end_room") for member in members))

    async def revoke_and_disconnect(self, owner: ScopedName, room: str, removed_by_host: Member | None = None) -> None:
        """Revoke the owner's tokens for `room`, and close their connections on every node.

        Args:
            removed_by_host: The owner's roster entry if a host removes them, or None if an operator does.
        """
        request = DisconnectParticipant(owner.issuer, room, owner.name)
        try:
            await self._services.revocations.save_revocation(owner, room)
        except (EgocastError, OSError) as error:
            await self._rpc.call_local_node(request)
            with suppress(FullError):  # The error below already asks the caller to repeat the request.
                await self._rpc.broadcast_command(request)
            raise StorageError(
                f"the removal was not stored ({error}). The participant was disconnected from every reachable node, "
                "but can rejoin on another node or after a restart; repeat this request"
            ) from None
        if removed_by_host:
            await self._send_action(ScopedName(owner.issuer, room), removed_by_host, "remove")
        # The participant may be joining on any node, with a token that was verified before the revocation.
        await self._rpc.call_local_node(request)
        await self._rpc.broadcast_command(request)

    def _count_own_update(self, claims: TokenClaims) -> None:
        """Each update is sent to the whole room, so one participant's rate is limited."""
        now_s = time.monotonic()
        if now_s >= self._update_window_end_s:
            self._update_counts.clear()
            self._update_window_end_s = now_s + 1
        key = (claims.owner, claims.room)
        self._update_counts[key] += 1
        if self._update_counts[key] > MAX_OWN_UPDATES_PER_S:
            raise LimitError(f"too many place and metadata updates; the limit is {MAX_OWN_UPDATES_PER_S} a second")

    async def _send_action(self, room: ScopedName, member: Member, action: ModerationAction) -> None:
        request = ModerateParticipant(room.issuer, room.name, member.identity, action)
        node_id = await self._services.bus.find_remote_node(room, member.id)
        if node_id is None:
            await self._rpc.call_local_node(request)
            return
        with suppress(NoRespondersError):  # The node has stopped, and so has the participant's connection.
            try:
                await self._rpc.call_node(node_id, request)
            except PeerFailureError:  # A release 0.1.0 node can disconnect a participant, but cannot give the reason.
                if action != "mute":
                    await self._rpc.call_node(node_id, DisconnectParticipant(*room, member.identity))

    async def _handle_disconnect_request(self, request: DisconnectParticipant) -> None:
        owner = ScopedName(request.issuer, request.identity)
        for connection in await self._join_handler.wait_for_connections(owner, request.room):
            _close_connection(connection, "operator", TokenError(REVOKED_MESSAGE))

    async def _handle_moderation_request(self, request: ModerateParticipant) -> None:
        owner = ScopedName(request.issuer, request.identity)
        for connection in await self._join_handler.wait_for_connections(owner, request.room):
            match request.action:
                case "mute":
                    connection.send_message(encode_message(type="muted"))
                case "remove":
                    _close_connection(connection, "host", TokenError(REVOKED_MESSAGE))
                case "end_room":
                    _close_connection(connection, "room_ended", NotFoundError("a host has ended this room"))


def _close_connection(
    connection: Connection, reason: Literal["host", "operator", "room_ended"], error: EgocastError
) -> None:
    connection.send_message(encode_message(type="removed", reason=reason))
    connection.request_close(error)


def _log_host_action(host: TokenClaims, event: str, identity: str) -> None:
    fields = {"event": event, "issuer": host.issuer, "room": host.room, "identity": identity, "host": host.identity}
    _log.info("the host %r requested %s in %r: %r", host.identity, event, host.room, identity, extra=fields)
