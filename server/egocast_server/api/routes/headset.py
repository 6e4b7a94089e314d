"""The routes that replace a WHIP sender's data channels: its rig, its tracking and its status."""

import asyncio
import json
from typing import Any

from fastapi import APIRouter, Request

from egocast.devices.rig import REFERENCE_RIG, Rig
from egocast_server.api.dependencies import CurrentNode, HeadsetClaims, JsonDocument
from egocast_server.api.request_body import read_lines
from egocast_server.api.schemas import HeadsetResponse, TrackingSample, describe_request_body
from egocast_server.auth.scoped_name import ScopedName
from egocast_server.session.join_request import RIG_SCHEMA
from egocast_server.session.services import NodeServices

router = APIRouter(prefix="/v1")


async def load_registered_rig(services: NodeServices, owner: ScopedName) -> Rig:
    """Return the rig that `owner` has registered, or the reference rig."""
    rig_json = await services.rigs.load_rig(owner)
    if rig_json is None:
        return REFERENCE_RIG
    return Rig.from_dict(json.loads(rig_json), services.settings.max_side_px)


@router.put("/rig", status_code=204, openapi_extra=describe_request_body(RIG_SCHEMA))
async def register_rig(claims: HeadsetClaims, document: JsonDocument, node: CurrentNode) -> None:
    """Store a rig.json for this identity's later WHIP sessions."""
    rig = Rig.from_dict(document, node.services.settings.max_side_px)
    await node.services.rigs.save_rig(claims.owner, json.dumps(rig.to_dict()).encode())


@router.get("/rig")
async def describe_rig(claims: HeadsetClaims, node: CurrentNode) -> dict[str, Any]:
    """Return the rig.json of this identity's next WHIP session."""
    rig = await load_registered_rig(node.services, claims.owner)
    return rig.to_dict()


@router.delete("/rig", name="forget_rig", status_code=204)
async def delete_rig(claims: HeadsetClaims, node: CurrentNode) -> None:
    """Delete the registered rig, so that later WHIP sessions use the reference rig."""
    await node.services.rigs.delete_rig(claims.owner)


@router.post("/tracking", status_code=204, openapi_extra=describe_request_body(TrackingSample.model_json_schema()))
async def send_tracking(request: Request, claims: HeadsetClaims, node: CurrentNode) -> None:
    """Send tracking for this identity's headset: one JSON object per line, each applied when it arrives."""
    await node.headsets.get_status(claims)  # Without a headset, respond with 404 before the first line.
    async for line in read_lines(request, node.services.settings.max_message_bytes):
        await node.headsets.submit_tracking(claims, line)
        await asyncio.sleep(0)  # A chunk may hold thousands of lines, which must not block the event loop.


@router.get("/headset")
async def describe_headset(claims: HeadsetClaims, node: CurrentNode) -> HeadsetResponse:
    """Return the input counters and the last error of this identity's headset, and who records its room."""
    status = await node.headsets.get_status(claims)
    members = await node.services.bus.list_members(claims.scoped_room)
    return HeadsetResponse(**status, recorded_by=[member.name for member in members if member.recording])
