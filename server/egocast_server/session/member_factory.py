"""The roster entry of a joining client."""

from egocast.protocol.messages import Member
from egocast_server.auth.tokens import TokenClaims
from egocast_server.avatars.service import AvatarService
from egocast_server.session.join_request import JoinRequest


async def create_member(avatars: AvatarService, claims: TokenClaims, request: JoinRequest, is_muted: bool) -> Member:
    """Return the entry without its id and seat, which the room assigns."""
    is_playback = request.playback_id is not None
    member = Member(
        id=0,
        identity=claims.identity,
        name=_format_display_name(claims, request),
        role="headset" if request.rig or is_playback else "viewer",
        muted=is_muted,
        seat=request.seat,
        recording=request.recording,
        session=request.session,
        metadata=request.metadata,
        recording_audio=request.recording_audio,
        playback=is_playback,
    )
    if member.role == "viewer" and not request.has_viewer_body:
        return member
    avatar = avatars.get_visible_avatar(claims.owner, await avatars.store.load_avatar(claims.owner))
    return member.apply_changes(avatar.get_roster_fields())


def _format_display_name(claims: TokenClaims, request: JoinRequest) -> str:
    """The suffixes inform the users of clients that ignore `playback` and `recording_audio`."""
    name = claims.name or request.name or claims.identity
    if request.playback_id is not None:
        name += " (playback)"
    if request.recording_audio:
        name += " (recording audio)"
    return name
