"""Joining a room, and the changes that its participants and hosts make to it."""

from functools import partial
from typing import Annotated

from fastapi import APIRouter, Query, Request

from egocast_server.api.dependencies import (
    CurrentNode,
    HostClaims,
    JsonDocument,
    NameQuery,
    VerifiedClaims,
    get_local_address,
)
from egocast_server.api.request_body import read_upload
from egocast_server.api.schemas import (
    BINARY_BODY,
    JoinResponse,
    MetadataBody,
    PlaceBody,
    TokenResponse,
    describe_request_body,
)
from egocast_server.auth.turn_credentials import create_ice_servers
from egocast_server.avatars.playback_validation import MAX_PLAYBACK_AVATAR_BYTES
from egocast_server.session.join_request import MAX_PLAYBACK_ID_CHARACTERS, JoinBody, JoinRequest, validate_metadata
from egocast_server.session.playback import derive_playback_claims, store_playback_avatar
from egocast_server.validation import validate_document

_PlaybackIdQuery = Annotated[str, Query(alias="id", min_length=1, max_length=MAX_PLAYBACK_ID_CHARACTERS)]
_METADATA_BODY = describe_request_body(MetadataBody.model_json_schema())
router = APIRouter(prefix="/v1")


@router.get("/token")
async def describe_token(claims: VerifiedClaims) -> TokenResponse:
    """Verify the request's token, and return its claims."""
    return TokenResponse(
        issuer=claims.issuer, room=claims.room, identity=claims.identity, name=claims.name, roles=claims.effective_roles
    )


@router.post("/join", name="join", status_code=201, openapi_extra=describe_request_body(JoinBody.model_json_schema()))
async def join_room(
    request: Request, claims: VerifiedClaims, document: JsonDocument, node: CurrentNode
) -> JoinResponse:
    """Join the token's room: as a headset if the body has a `rig`, and otherwise as a viewer."""
    settings = node.services.settings
    join_request = JoinRequest.from_body(document, settings)
    if join_request.playback_id is not None:
        claims = derive_playback_claims(claims, join_request.playback_id)
    answer = await node.join_handler.join_room(claims, join_request, get_local_address(request))
    return JoinResponse(answer=answer, ice_servers=create_ice_servers(settings, claims))


@router.put("/place", status_code=204, openapi_extra=describe_request_body(PlaceBody.model_json_schema()))
async def set_place(claims: VerifiedClaims, document: JsonDocument, node: CurrentNode) -> None:
    """Move a participant's origin in the token's room. Moving another participant requires the `host` role."""
    body = validate_document(PlaceBody, document)
    await node.moderator.update_participant(claims, body.identity, {"place": body.place})


@router.put("/participant/metadata", status_code=204, openapi_extra=_METADATA_BODY)
async def set_metadata(
    claims: VerifiedClaims, document: JsonDocument, node: CurrentNode, identity: NameQuery | None = None
) -> None:
    """Replace a participant's metadata. Changing another participant's requires the `host` role."""
    body = validate_document(MetadataBody, document)
    validate_metadata(body.metadata)
    await node.moderator.update_participant(claims, identity, {"metadata": body.metadata})


@router.put("/participant/mute", status_code=204)
async def mute_participant(claims: HostClaims, identity: NameQuery, node: CurrentNode) -> None:
    """Mute a participant. Only they can unmute."""
    await node.moderator.mute_participant(claims, identity)


@router.delete("/participant", status_code=204)
async def remove_participant(claims: HostClaims, identity: NameQuery, node: CurrentNode) -> None:
    """Disconnect a participant, and revoke every token that has been issued to them for this room."""
    await node.moderator.remove_participant(claims, identity)


@router.delete("/room", status_code=204)
async def end_room(claims: HostClaims, node: CurrentNode) -> None:
    """Disconnect every participant. Their tokens stay valid, so a later join starts the room again."""
    await node.moderator.end_room(claims)


@router.put("/playback/avatar", status_code=204, openapi_extra=BINARY_BODY)
async def upload_playback_avatar(
    request: Request, claims: VerifiedClaims, playback_id: _PlaybackIdQuery, node: CurrentNode
) -> None:
    """Show a recorded avatar on a replayed participant, until they leave."""
    receive_glb = partial(read_upload, request, MAX_PLAYBACK_AVATAR_BYTES, "avatar")
    await store_playback_avatar(node.services, derive_playback_claims(claims, playback_id), receive_glb)
