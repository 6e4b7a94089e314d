"""Downloading avatars, and managing the token's own."""

from functools import partial
from typing import Any

from fastapi import APIRouter, Depends, Request, Response

from egocast.errors import NotFoundError
from egocast_engines.avatar import get_catalog
from egocast_engines.avatar_import import MAX_FILE_BYTES
from egocast_server.api.dependencies import (
    AvatarClaims,
    AvatarUploadClaims,
    CurrentNode,
    JsonDocument,
    VerifiedClaims,
    verify_request_token,
)
from egocast_server.api.request_body import read_upload
from egocast_server.api.schemas import BINARY_BODY, AvatarResponse, PlaceholderBody, describe_request_body
from egocast_server.auth.scoped_name import ScopedName
from egocast_server.auth.tokens import TokenClaims
from egocast_server.avatars.builders import PhotoUpload
from egocast_server.session.services import NodeServices
from egocast_server.validation import validate_document

_PLACEHOLDER_BODY = describe_request_body(PlaceholderBody.model_json_schema())
router = APIRouter(prefix="/v1")


@router.get("/avatars/{avatar_hash}.glb")
async def download_avatar(avatar_hash: str, claims: VerifiedClaims, node: CurrentNode) -> Response:
    """Return the avatar whose content has this SHA-256."""
    glb = await _load_authorized_avatar(node.services, claims, avatar_hash)
    # A cached copy would outlive a deletion.
    return Response(glb, headers={"Cache-Control": "no-store"}, media_type="model/gltf-binary")


@router.get("/avatar")
async def describe_avatar(claims: AvatarClaims, node: CurrentNode) -> AvatarResponse:
    """Return the state of the token's own avatar."""
    avatars = node.services.avatars
    record = await avatars.store.load_avatar(claims.owner)
    if record.placeholder_chosen or not record.glb:
        await avatars.wait_for_placeholder(claims.owner)
    return AvatarResponse(
        hash=record.hash or None,
        quality=record.quality,
        shape=record.shape,
        unseen=record.unobserved_parts,
        placeholder_chosen=record.placeholder_chosen,
        deleted=record.is_deleted,
        building=await avatars.is_building_in_cluster(claims.owner),
        visible_hash=avatars.get_visible_avatar(claims.owner, record).hash,
        is_uploaded=record.is_uploaded,
        edits=await avatars.editor.load_edits(claims.owner, record),
    )


@router.get("/avatar/catalog", dependencies=[Depends(verify_request_token)])
async def describe_catalog() -> dict[str, Any]:
    """Return the fields of an appearance, and the values that each accepts."""
    return get_catalog()


@router.get("/avatar/appearance")
async def describe_appearance(claims: AvatarClaims, node: CurrentNode) -> dict[str, Any]:
    """Return the complete appearance of the token's own avatar."""
    avatars = node.services.avatars
    layers = await avatars.editor.load_layers(claims.owner, await avatars.store.load_avatar(claims.owner))
    return layers.resolve(claims.identity).to_json()


@router.patch("/avatar/appearance", openapi_extra=describe_request_body({"type": "object"}))
async def edit_appearance(claims: AvatarClaims, document: JsonDocument, node: CurrentNode) -> dict[str, Any]:
    """Apply a JSON merge patch, in which null removes an edit. Return the appearance once the room has its avatar."""
    await node.services.avatars.edit_appearance(claims.owner, document)
    return await describe_appearance(claims, node)


@router.put("/avatar/photo", status_code=204, openapi_extra=BINARY_BODY)
async def upload_photo(
    request: Request, claims: AvatarClaims, node: CurrentNode, height_m: float | None = None
) -> None:
    """Update the avatar from a portrait or a full-length JPEG, PNG, WebP or HEIC photo, which is not stored."""
    settings = node.services.settings

    async def receive_photo() -> PhotoUpload:
        content = await read_upload(request, settings.max_photo_bytes, "photo")
        return PhotoUpload(content, height_m, settings.max_photo_megapixels)

    await node.services.avatars.build_from_photo(claims.owner, receive_photo)


@router.put("/avatar/file", status_code=204, openapi_extra=BINARY_BODY)
async def upload_file(request: Request, claims: AvatarUploadClaims, node: CurrentNode) -> None:
    """Replace the avatar with one converted from a VRM 0, a VRM 1 or a humanoid GLB."""
    await node.services.avatars.import_file(claims.owner, partial(read_upload, request, MAX_FILE_BYTES, "avatar"))


@router.post("/avatar/rebuild", status_code=204)
async def rebuild_avatar(claims: AvatarClaims, node: CurrentNode) -> None:
    """Build a new avatar from the video that follows. The current avatar remains until then."""
    await node.services.avatars.apply_change(claims.owner, "rebuild")


@router.delete("/avatar", status_code=204)
async def delete_avatar(claims: AvatarClaims, node: CurrentNode) -> None:
    """Erase the avatar. None is built again until the owner requests a rebuild or uploads a photo."""
    await node.services.avatars.apply_change(claims.owner, "delete")


@router.put("/avatar/placeholder", status_code=204, openapi_extra=_PLACEHOLDER_BODY)
async def choose_placeholder(claims: AvatarClaims, document: JsonDocument, node: CurrentNode) -> None:
    """Show the placeholder and stop capturing, or show the avatar again."""
    body = validate_document(PlaceholderBody, document)
    await node.services.avatars.apply_change(claims.owner, "hide" if body.enabled else "show")


async def _load_authorized_avatar(services: NodeServices, claims: TokenClaims, avatar_hash: str) -> bytes:
    """A token may download any placeholder, its own avatar, and those that are visible in its room."""
    if glb := services.avatars.placeholders.find_cached_glb(avatar_hash):
        return glb
    owners = []
    if "viewer" in claims.roles:
        members = await services.bus.list_members(claims.scoped_room)
        owners += [
            ScopedName(claims.issuer, member.identity) for member in members if member.avatar_hash == avatar_hash
        ]
    if "avatar" in claims.effective_roles:
        owners.append(claims.owner)
    for owner in owners:
        record = await services.avatars.store.load_avatar(owner)
        if record.hash == avatar_hash:
            return record.glb
    if glb := await services.avatars.placeholders.load_glb(avatar_hash):
        return glb
    raise NotFoundError("no participant in this room has that avatar")
