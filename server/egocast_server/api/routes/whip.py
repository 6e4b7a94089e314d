"""WHIP (RFC 9725), for headsets that send media without data channels."""

from fastapi import APIRouter, HTTPException, Request, Response

from egocast.errors import NotFoundError
from egocast_server.api.dependencies import CurrentNode, HeadsetClaims, get_local_address
from egocast_server.api.request_body import read_body
from egocast_server.api.routes.headset import load_registered_rig
from egocast_server.api.schemas import describe_request_body
from egocast_server.auth.turn_credentials import create_ice_servers
from egocast_server.rooms.bus import find_member
from egocast_server.session.join_request import JoinRequest

_SDP_MEDIA_TYPE = "application/sdp"
_ACCEPT_POST_HEADER = {"Accept-Post": _SDP_MEDIA_TYPE}
router = APIRouter(prefix="/v1")


@router.post("/whip", status_code=201, openapi_extra=describe_request_body({"type": "string"}, _SDP_MEDIA_TYPE))
async def start_session(request: Request, claims: HeadsetClaims, node: CurrentNode) -> Response:
    """Join the token's room as a headset with the registered rig. The body is an SDP offer."""
    media_type, _, _ = request.headers.get("Content-Type", "").partition(";")
    if media_type.strip().lower() != _SDP_MEDIA_TYPE:
        raise HTTPException(415, f"the offer's Content-Type must be {_SDP_MEDIA_TYPE}", _ACCEPT_POST_HEADER)
    settings = node.services.settings
    body = await read_body(request, settings.max_message_bytes)
    rig = await load_registered_rig(node.services, claims.owner)
    join_request = JoinRequest.from_whip_offer(body.decode(errors="replace"), rig, settings)
    answer = await node.join_handler.join_room(claims, join_request, get_local_address(request))

    location = f"{request.scope.get('root_path', '')}/v1/whip/{join_request.session}"
    response = Response(answer, 201, {"Location": location}, _SDP_MEDIA_TYPE)
    for ice_server in create_ice_servers(settings, claims):
        credentials = f'username="{ice_server["username"]}"; credential="{ice_server["credential"]}"'
        for url in ice_server["urls"]:
            response.headers.append("Link", f'<{url}>; rel="ice-server"; {credentials}')
    return response


@router.delete("/whip/{session}")
async def end_session(session: str, claims: HeadsetClaims, node: CurrentNode) -> Response:
    """Leave the room. The status is 200, as in the RFC's example, because OBS requires it."""
    member = await find_member(node.services.bus, claims.scoped_room, claims.identity)
    if member.session != session:
        raise NotFoundError("this token has no such session")
    await node.services.bus.remove_member(claims.scoped_room, member.id)
    return Response()


@router.patch("/whip/{session}", name="change_session", status_code=405)
async def reject_session_update(session: str, claims: HeadsetClaims) -> None:
    """Respond with 405, because the server is ICE-lite and accepts no candidates."""
    raise HTTPException(405, "there is no trickle ICE or ICE restart; post a new offer", {"Allow": "GET, DELETE"})


@router.get("/whip", name="probe", status_code=204)
@router.get("/whip/{session}", status_code=204, include_in_schema=False)
async def check_token(claims: HeadsetClaims) -> None:
    """Respond with no content, as the RFC requires, if the token is valid."""


@router.options("/whip")
async def describe_endpoint() -> Response:
    """Return the accepted media type and methods."""
    return Response(headers={**_ACCEPT_POST_HEADER, "Allow": "OPTIONS, GET, POST"})
