"""The operator's routes."""

import logging
import time
from collections import defaultdict
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Response
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest

from egocast.errors import InputError, NotFoundError
from egocast_server.api.dependencies import BearerToken, CurrentNode, NameQuery
from egocast_server.auth.scoped_name import ScopedName
from egocast_server.auth.tokens import DEFAULT_ISSUER, AdminLevel, verify_admin_token
from egocast_server.monitoring import metrics
from egocast_server.monitoring.history import HistoryResponse
from egocast_server.monitoring.status import ParticipantStatus, RoomStatus, ServiceStatus
from egocast_server.node import Node

router = APIRouter(tags=["operations"])
_log = logging.getLogger(__name__)


def _require_admin_level(level: AdminLevel) -> list[Any]:
    async def verify_token(node: CurrentNode, token: BearerToken) -> str:
        return verify_admin_token(token, level, *node.keys.get_verification_keys())

    return [Depends(verify_token)]


_ViewLevel = Annotated[str, _require_admin_level("view")[0]]


def _log_audit_event(event: str, **names: str) -> None:
    _log.info("an operator requested %s: %r", event, names, extra={"event": event, **names})


@router.get("/metrics", name="scrape", dependencies=_require_admin_level("metrics"), response_class=Response)
async def get_metrics(node: CurrentNode) -> Response:
    """Return this node's metrics in Prometheus's text format."""
    node.get_status().set_gauges()
    return Response(generate_latest(metrics.REGISTRY), media_type=CONTENT_TYPE_PLAIN_0_0_4)


@router.get("/v1/admin/status")
async def describe_service(node: CurrentNode, level: _ViewLevel) -> ServiceStatus:
    """Return every node with its participants and their health, the unresponsive nodes, and the recent dropouts."""
    status = await node.monitor.get_service_status()
    return status.model_copy(update={"level": level})


@router.get("/v1/admin/history", dependencies=_require_admin_level("view"))
async def describe_history(node: CurrentNode, since_s: float = 0) -> HistoryResponse:
    """Return the whole service's load and latency in the last 15 minutes, after the Unix time `since_s`."""
    now_s = time.time()
    return HistoryResponse(time_s=now_s, samples=node.monitor.history.list_samples(now_s, since_s))


@router.get("/v1/admin/rooms", dependencies=_require_admin_level("view"))
async def list_rooms(node: CurrentNode) -> list[RoomStatus]:
    """Return every room that has a participant on any node."""
    rooms = defaultdict(list)
    for status in await node.list_node_statuses():
        for participant in status.participants:
            rooms[participant.issuer, participant.room].append(participant)
    return [RoomStatus(issuer=issuer, room=room, participants=rooms[issuer, room]) for issuer, room in sorted(rooms)]


@router.delete("/v1/admin/participant", status_code=204, dependencies=_require_admin_level("admin"))
async def remove_participant(
    node: CurrentNode, room: NameQuery, identity: NameQuery, issuer: NameQuery = DEFAULT_ISSUER
) -> None:
    """Disconnect a participant, and revoke every token that has been issued to them for this room.

    If they are not in the room, the tokens are still revoked, and the status is 404.
    """
    _log_audit_event("remove_participant", issuer=issuer, room=room, identity=identity)
    owner = ScopedName(issuer, identity)
    is_present = any(participant.room == room for participant in await _find_participants(node, owner))
    await node.moderator.revoke_and_disconnect(owner, room)
    if not is_present:
        raise NotFoundError(
            f"nobody was disconnected: room {room!r} has no participant with {_describe_identity(owner)}. "
            "Any tokens that were issued for exactly these names are now revoked"
        )


@router.post("/v1/admin/avatar/rebuild", status_code=204, dependencies=_require_admin_level("admin"))
async def rebuild_anyones_avatar(node: CurrentNode, identity: NameQuery, issuer: NameQuery = DEFAULT_ISSUER) -> None:
    """Rebuild an identity's avatar, now or at their next join."""
    _log_audit_event("rebuild_avatar", issuer=issuer, identity=identity)
    owner = ScopedName(issuer, identity)
    await _require_known_owner(node, owner)
    record = await node.services.avatars.store.load_avatar(owner)
    if record.placeholder_chosen or record.is_deleted:
        raise InputError("this avatar is hidden or deleted; only its owner can request a new one")
    await node.services.avatars.apply_change(owner, "rebuild")


@router.delete("/v1/admin/avatar", status_code=204, dependencies=_require_admin_level("admin"))
async def delete_anyones_avatar(node: CurrentNode, identity: NameQuery, issuer: NameQuery = DEFAULT_ISSUER) -> None:
    """Erase an identity's avatar, with its captured keyframes and pending builds."""
    _log_audit_event("delete_avatar", issuer=issuer, identity=identity)
    owner = ScopedName(issuer, identity)
    await _require_known_owner(node, owner)
    await node.services.avatars.apply_change(owner, "delete")


async def _find_participants(node: Node, owner: ScopedName) -> list[ParticipantStatus]:
    """Return the connections of `owner`, in every room and on every node that responds."""
    return [
        participant
        for status in await node.list_node_statuses()
        for participant in status.participants
        if ScopedName(participant.issuer, participant.identity) == owner
    ]


async def _require_known_owner(node: Node, owner: ScopedName) -> None:
    """Raise `NotFoundError` unless `owner` has a stored avatar, a pending build or a connection with a body."""
    avatars = node.services.avatars
    # The build is checked before the record, because a build that ends between the checks has stored one.
    if await avatars.is_building_in_cluster(owner) or await avatars.store.has_record(owner):
        return
    if not any(participant.avatar_quality for participant in await _find_participants(node, owner)):
        raise NotFoundError(f"there is no avatar, build or headset with {_describe_identity(owner)}")


def _describe_identity(owner: ScopedName) -> str:
    description = f"identity {owner.name!r} and issuer {owner.issuer!r}"
    if owner.issuer == DEFAULT_ISSUER:
        description += " (the default; pass `issuer` if the token has another `iss`)"
    return description
