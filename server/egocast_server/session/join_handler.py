"""Admits or forwards join requests, and owns each resulting session until its connection closes."""

import asyncio
import logging
import random
import time
from collections.abc import Callable, Iterator
from contextlib import AsyncExitStack, closing, contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import partial

from egocast.errors import EgocastError, FullError, NotFoundError
from egocast.webrtc.peer import Peer
from egocast_server.auth.scoped_name import ScopedName
from egocast_server.auth.tokens import TokenClaims
from egocast_server.cluster.requests import ForwardExtendedJoin, ForwardJoin
from egocast_server.cluster.rpc import ClusterRpc
from egocast_server.errors import CapacityError, ClusterUnavailableError, PeerFailureError
from egocast_server.media.connection import Connection
from egocast_server.media.udp_mux import UdpMux
from egocast_server.monitoring import metrics
from egocast_server.monitoring.recent_error import RecentError
from egocast_server.monitoring.video_rate_meter import VideoRateMeter
from egocast_server.rooms.admission import admit_member
from egocast_server.rooms.local_room import RoomClient
from egocast_server.rooms.registry import RoomMembership, RoomRegistry
from egocast_server.session.app_message_handler import AppMessageHandler
from egocast_server.session.expression_handler import ExpressionHandler
from egocast_server.session.expression_mixer import ExpressionMixer
from egocast_server.session.headset_registry import HeadsetRegistry
from egocast_server.session.headset_session import HeadsetSession
from egocast_server.session.join_request import JoinRequest
from egocast_server.session.member_factory import create_member
from egocast_server.session.playback import PlaybackPoseHandler, retain_playback_avatar
from egocast_server.session.sdp_negotiation import negotiate_session
from egocast_server.session.services import NodeServices
from egocast_server.session.viewer_body import ViewerBody
from egocast_server.session.voice_handler import VoiceHandler

SHUTDOWN_MESSAGE = "the server is shutting down"
_MAX_PENDING_JOINS = 64
_MAX_FORWARD_ATTEMPTS = 16
_RELEASE_1_ROLES = {"headset", "viewer", "host"}
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Session:
    """One client's connection to a room. `task` ends after the session has released its resources."""

    claims: TokenClaims
    membership: RoomMembership
    task: asyncio.Task[None]
    headset: HeadsetSession | None
    video_meter: VideoRateMeter | None
    start_s: float
    recent_error: RecentError = field(default_factory=RecentError)


class JoinHandler:
    """Enforces the node's limits, and assembles the components of each session."""

    def __init__(self, services: NodeServices, udp_mux: UdpMux, headsets: HeadsetRegistry, rpc: ClusterRpc) -> None:
        self.sessions: dict[Connection, Session] = {}
        self.is_accepting = True
        self.on_dropout: Callable[[Session, EgocastError], None] = lambda session, error: None
        """Called when a session ends for another reason than that its client has left."""
        self._services = services
        self._udp_mux = udp_mux
        self._headsets = headsets
        self._rpc = rpc
        self._rooms = RoomRegistry(services.bus)
        self._pending_joins: set[tuple[ScopedName, str]] = set()
        # Serializing the joins makes every limit exact. A join never waits for its client while it holds the lock.
        self._join_lock = asyncio.Lock()
        rpc.register_handler(ForwardJoin, self._handle_forwarded_join)
        rpc.register_handler(ForwardExtendedJoin, self._handle_forwarded_join)

    async def join_room(self, claims: TokenClaims, request: JoinRequest, local_address: str | None) -> str:
        """Add a client to its room and return the SDP answer. After an error, the room is unchanged.

        Args:
            claims: The client's verified token.
            request: The offer and the client's options.
            local_address: The IP address at which the HTTP request arrived; its ICE candidate is listed first.
        """
        try:
            with self._reserve_join_slot(claims):
                answer = await self._forward_join(claims, request)
                if answer is None:
                    answer = await self._create_session(claims, request, local_address)
        except EgocastError as error:
            metrics.JOINS[_classify_join_error(error)].inc()
            raise
        metrics.JOINS["joined"].inc()
        return answer

    async def stop_accepting(self) -> None:
        """Wait for the join in progress, and reject all later ones."""
        async with self._join_lock:
            self.is_accepting = False

    async def wait_for_connections(self, owner: ScopedName, room: str) -> list[Connection]:
        """Return the connections of `owner` to `room` on this node, after the join in progress has ended."""
        async with self._join_lock:
            return self._find_connections(owner, room)

    async def require_not_revoked(self, claims: TokenClaims) -> None:
        """Raise `TokenError` if an operator removed the token's holder after it was issued.

        A connected headset's token is not looked up, so its tracking continues while the store is unavailable.
        """
        headset = self._headsets.get_local_session(claims)
        if not (headset and headset.is_authorized_by(claims)):
            revoked_s = await self._services.revocations.load_revocation(claims.owner, claims.room)
            claims.require_issued_after(revoked_s)

    @contextmanager
    def _reserve_join_slot(self, claims: TokenClaims) -> Iterator[None]:
        """Allow one pending join for each identity and room, so that one client cannot fill the queue."""
        key = (claims.scoped_room, claims.identity)
        if key in self._pending_joins:
            raise CapacityError("this identity is already joining; the limit is one join at a time")
        if len(self._pending_joins) >= _MAX_PENDING_JOINS:
            raise CapacityError(f"too many clients are joining at once; the limit is {_MAX_PENDING_JOINS}")
        self._pending_joins.add(key)
        try:
            yield
        finally:
            self._pending_joins.remove(key)

    def _find_capacity_error(self, claims: TokenClaims, request: JoinRequest) -> FullError | None:
        """Return why this node cannot accept the join. A client that replaces its own connection adds no load."""
        if not self._rpc.is_connected:
            return ClusterUnavailableError("this node is disconnected from its cluster's bus")
        if not self.is_accepting:
            return CapacityError(SHUTDOWN_MESSAGE)
        other_client_count = len(self.sessions) - len(self._find_connections(claims.owner, claims.room))
        max_clients = self._services.settings.max_clients
        if other_client_count >= max_clients:
            return CapacityError(f"this node is full; the limit is {max_clients} clients")
        workers = self._services.workers
        if request.rig and not self._headsets.get_local_session(claims) and workers.is_full:
            return CapacityError(f"this node is full; it can track {workers.capacity} headsets in real time")
        return self._find_quota_error(claims, request)

    def _find_quota_error(self, claims: TokenClaims, request: JoinRequest) -> CapacityError | None:
        quota = self._services.issuers.get_config(claims.issuer)
        other_sessions = [
            session
            for session in self.sessions.values()
            if session.claims.issuer == claims.issuer
            and (session.claims.room, session.claims.identity) != (claims.room, claims.identity)
        ]
        if quota.max_clients is not None and len(other_sessions) >= quota.max_clients:
            return CapacityError(f"this issuer is at its quota of {quota.max_clients} clients on a node")
        headset_count = sum(session.headset is not None for session in other_sessions)
        if request.rig and quota.max_headsets is not None and headset_count >= quota.max_headsets:
            return CapacityError(f"this issuer is at its quota of {quota.max_headsets} headsets on a node")
        return None

    def _find_connections(self, owner: ScopedName, room: str) -> list[Connection]:
        return [
            connection
            for connection, session in self.sessions.items()
            if session.claims.room == room and session.claims.owner == owner
        ]

    async def _forward_join(self, claims: TokenClaims, request: JoinRequest) -> str | None:
        """If this node is full, return the answer of a peer that accepts the join. It names that peer's media port."""
        if self._find_capacity_error(claims, request) is None:
            return None
        is_extended = bool(request.get_extended_fields() or set(claims.roles) - _RELEASE_1_ROLES)
        forwarded = (ForwardExtendedJoin if is_extended else ForwardJoin)(claims.to_dict(), request.to_body())
        node_ids = await self._rpc.list_peer_nodes()
        for node_id in random.sample(node_ids, min(len(node_ids), _MAX_FORWARD_ATTEMPTS)):
            # That node has stopped, is full, did not respond or is too old.
            with suppress(NotFoundError, FullError, PeerFailureError):
                return await self._rpc.call_node(node_id, forwarded)
        return None

    async def _handle_forwarded_join(self, forwarded: ForwardJoin) -> str:
        claims = TokenClaims.from_dict(forwarded.claims)
        with self._reserve_join_slot(claims):
            request = JoinRequest.from_body(forwarded.body, self._services.settings)
            request = replace(request, whip=forwarded.body.get("whip", False))
            return await self._create_session(claims, request, None)

    async def _create_session(self, claims: TokenClaims, request: JoinRequest, local_address: str | None) -> str:
        if request.watch:
            claims.require_role("viewer")
        if request.rig:
            claims.require_role("headset")
        if request.has_viewer_body:
            claims.require_role("avatar")
        is_playback = request.playback_id is not None
        settings = self._services.settings
        async with self._join_lock, AsyncExitStack() as resources:
            if error := self._find_capacity_error(claims, request):
                raise error
            await self.require_not_revoked(claims)  # The token may have been revoked while this join waited.

            peer = Peer()
            self._udp_mux.attach_peer(peer)
            connection = Connection(peer, settings, claims.identity, has_channels=not request.whip)
            resources.push_async_callback(connection.close)
            negotiated = await negotiate_session(peer, request, local_address)

            can_speak = is_playback or "speaker" in claims.effective_roles
            is_muted = request.muted or not (negotiated.microphone and can_speak)
            member = await create_member(self._services.avatars, claims, request, is_muted)
            admit = partial(admit_member, member, request.resume, settings)
            client = RoomClient(connection, request.watch, negotiated.audio_senders, request.receives_expressions)
            if is_playback:  # Entered first, so that it exits after the member has left the roster.
                await resources.enter_async_context(retain_playback_avatar(self._services, claims))
            membership = await resources.enter_async_context(self._rooms.join_room(claims.scoped_room, admit, client))

            # These handlers register themselves with the connection, which keeps them alive.
            VoiceHandler(membership, connection, negotiated.microphone, can_speak)
            AppMessageHandler(membership, connection)
            mixer = resources.enter_context(closing(ExpressionMixer(membership.publish_expression)))
            ExpressionHandler(mixer, connection)
            headset = None
            if is_playback:
                PlaybackPoseHandler(membership, connection)
            elif request.has_viewer_body:
                body = ViewerBody(membership)
                await resources.enter_async_context(self._services.avatars.subscribe_session(claims.owner, body))
            elif request.rig:
                headset = HeadsetSession(self._services, claims, membership, connection, request.rig, mixer)
                for receiver, cameras in negotiated.video_tracks:
                    resources.enter_context(headset.receive_video(receiver, tuple(cameras)))
                await resources.enter_async_context(self._services.avatars.subscribe_session(claims.owner, headset))
                resources.enter_context(self._services.workers.register_headset(headset))
                await resources.enter_async_context(self._headsets.register_session(claims, headset))

            fields = _build_log_fields("joined", claims, role=member.role)
            _log.info("%r joined %r as a %s", claims.identity, claims.room, member.role, extra=fields)
            task = asyncio.create_task(self._run_session(claims, connection, resources.pop_all()))
            start_s = time.monotonic()
            video_meter = VideoRateMeter(len(negotiated.video_tracks), start_s) if negotiated.video_tracks else None
            self.sessions[connection] = Session(claims, membership, task, headset, video_meter, start_s)
            return negotiated.answer

    async def _run_session(self, claims: TokenClaims, connection: Connection, resources: AsyncExitStack) -> None:
        try:
            async with resources:
                await connection.run_until_closed()
                if connection.close_error:
                    self.on_dropout(self.sessions[connection], connection.close_error)
                reason = str(connection.close_error or "the client closed the connection")
                fields = _build_log_fields("left", claims, reason=reason)
                _log.info("%r left %r: %s", claims.identity, claims.room, reason, extra=fields)
        finally:
            del self.sessions[connection]


def _classify_join_error(error: EgocastError) -> str:
    """Return the `outcome` label of `egocast_joins_total`."""
    if isinstance(error, CapacityError):
        return "full"
    return "unavailable" if isinstance(error, FullError) else "refused"


def _build_log_fields(event: str, claims: TokenClaims, **extra_fields: str) -> dict[str, str]:
    return {"event": event, "issuer": claims.issuer, "room": claims.room, "identity": claims.identity, **extra_fields}
