"""Replayed participants, whose client supplies the poses and the avatar instead of the tracker and the builder."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import replace

from egocast.errors import EgocastError, InputError
from egocast.protocol.messages import Message, parse_seconds
from egocast.protocol.pose_codec import POSE_BYTES, decode_poses, encode_pose
from egocast_server.auth.tokens import TokenClaims
from egocast_server.avatars.playback_validation import inspect_playback_avatar
from egocast_server.media.connection import Connection
from egocast_server.media.rate_limiter import RateLimiter
from egocast_server.rooms.bus import find_member
from egocast_server.rooms.registry import RoomMembership
from egocast_server.session.services import NodeServices
from egocast_server.storage.records import AvatarRecord, compute_content_hash

_IDENTITY_HASH_CHARACTERS = 16
_MAX_POSES_PER_S = 240
_log = logging.getLogger(__name__)


def derive_playback_claims(claims: TokenClaims, playback_id: str) -> TokenClaims:
    """Return the claims of one replayed participant, or raise `GrantError`.

    The identity is a hash, so that a playback can neither replace a real participant nor change their avatar.
    """
    claims.require_role("playback")
    digest = claims.owner.compute_storage_key("playback", claims.room, playback_id)[:_IDENTITY_HASH_CHARACTERS]
    return replace(claims, identity=f"playback-{digest}", name="")


class PlaybackPoseHandler:
    """Handles poses on the tracking channel. The constructor registers it with `connection`, which then owns it."""

    def __init__(self, membership: RoomMembership, connection: Connection) -> None:
        self._membership = membership
        self._clock_mapper = connection.clock_mapper
        self._rate_limiter = RateLimiter(_MAX_POSES_PER_S, "replayed poses")
        connection.on_tracking = self._handle_pose

    def _handle_pose(self, message: Message) -> None:
        now_s = time.monotonic()
        self._rate_limiter.acquire_permit(now_s)
        encoded_pose = message.get("pose")
        if not isinstance(encoded_pose, bytes) or len(encoded_pose) != POSE_BYTES:
            raise InputError(f"a playback's tracking message needs `pose`: one encoded pose of {POSE_BYTES} bytes")
        time_s = self._clock_mapper.convert_to_server_time(parse_seconds(message, "time_s"), now_s)
        (update,) = decode_poses(encoded_pose, now_s)
        member = self._membership.member
        pose = member.place.transform_pose(replace(update.pose, time_s=time_s))
        update = replace(update, member_id=member.id, pose=pose)
        self._membership.bus.publish_pose(self._membership.room, encode_pose(update))


async def store_playback_avatar(
    services: NodeServices, claims: TokenClaims, receive_glb: Callable[[], Awaitable[bytes]]
) -> None:
    """Show the GLB from `receive_glb` as the avatar of the replayed participant `claims`, who must be present."""
    await find_member(services.bus, claims.scoped_room, claims.identity)

    async def receive_and_store() -> None:
        glb = await receive_glb()
        shape = await services.avatars.call_builder(inspect_playback_avatar, glb)
        record = AvatarRecord(glb, compute_content_hash(glb), quality="final", shape=shape)
        await services.avatars.store.save_avatar(claims.owner, record)
        try:
            member = await find_member(services.bus, claims.scoped_room, claims.identity)
            await services.bus.update_member(claims.scoped_room, member.id, record.get_roster_fields())
        finally:
            await _erase_avatar_if_absent(services, claims)

    await services.avatars.run_upload(claims.owner, receive_and_store)


@asynccontextmanager
async def retain_playback_avatar(services: NodeServices, claims: TokenClaims) -> AsyncIterator[None]:
    """Erase the avatar when the context exits, unless a reconnection has replaced the participant."""
    try:
        yield
    finally:
        await asyncio.shield(_erase_avatar_if_absent(services, claims))


async def _erase_avatar_if_absent(services: NodeServices, claims: TokenClaims) -> None:
    try:
        members = await services.bus.list_members(claims.scoped_room)
        if not any(member.identity == claims.identity for member in members):
            await services.avatars.store.erase_avatar(claims.owner)
    except (EgocastError, OSError) as error:
        _log.warning("the avatar of %r was not erased: %s", claims.identity, error)
