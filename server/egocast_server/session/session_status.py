"""What the operator sees of one session, while it lasts and after it has dropped out."""

import time

from egocast.errors import DisconnectedError, EgocastError, NotFoundError, ReplacedError, TokenError
from egocast_server.avatars.service import AvatarService
from egocast_server.media.connection import Connection
from egocast_server.monitoring.status import Dropout, DropoutCause, ParticipantStatus
from egocast_server.session.join_handler import SHUTDOWN_MESSAGE, Session


def sample_session(session: Session, connection: Connection) -> None:
    """Update the session's recent error, and its video meter if it has cameras."""
    session.recent_error.record_last_error(connection.last_error, time.monotonic())
    if session.headset and session.video_meter:
        session.video_meter.record_frame_count(session.headset.frame_count, time.monotonic())


def describe_session(
    session: Session, connection: Connection, avatars: AvatarService, node_name: str, loop_lag_s: float
) -> ParticipantStatus:
    """Return the state and the health of `session`, given the event loop's mean lag."""
    claims = session.claims
    member = session.membership.member
    sample_session(session, connection)
    return ParticipantStatus(
        issuer=claims.issuer,
        room=claims.room,
        identity=claims.identity,
        name=member.name,
        role=member.role,
        avatar_quality=member.avatar_quality,
        avatar_shape=member.avatar_shape,
        node=node_name,
        health=connection.stats.get_health(loop_lag_s),
        video=session.video_meter.get_status() if session.video_meter else None,
        avatar_state=member.avatar_quality and (avatars.get_override_state(claims.owner) or member.avatar_quality),
        is_playback=member.playback,
        connected_s=time.monotonic() - session.start_s,
        last_error=session.recent_error.message,
    )


def describe_dropout(session: Session, error: EgocastError, node_name: str) -> Dropout:
    """Return the record of a session that `error` has just ended."""
    return Dropout(
        time_s=time.time(),
        issuer=session.claims.issuer,
        room=session.claims.room,
        identity=session.claims.identity,
        name=session.membership.member.name,
        role=session.membership.member.role,
        node=node_name,
        cause=_classify_close_error(error),
        message=str(error),
    )


def _classify_close_error(error: EgocastError) -> DropoutCause:
    match error:
        case ReplacedError():
            return "replaced"
        case TokenError() | NotFoundError():
            return "removed"
        case DisconnectedError():
            return "shutdown" if str(error) == SHUTDOWN_MESSAGE else "timeout"
        case _:
            return "error"
