"""FastAPI dependencies: the node, the verified token and the JSON body."""

from typing import Annotated, Any

from fastapi import Depends, Query, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from egocast.errors import TokenError
from egocast_server.api.request_body import read_body
from egocast_server.auth.tokens import (
    MAX_TEXT_CHARACTERS,
    Role,
    TokenClaims,
    read_unverified_issuer,
    verify_access_token,
)
from egocast_server.json_parsing import parse_json_object
from egocast_server.node import Node


async def _get_node(request: Request) -> Node:
    node: Node = request.app.state.node
    return node


CurrentNode = Annotated[Node, Depends(_get_node)]


async def _get_bearer_token(
    bearer: Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))],
) -> str:
    if bearer is None:
        raise TokenError("send a token, as `Authorization: Bearer TOKEN`")
    return bearer.credentials


BearerToken = Annotated[str, Depends(_get_bearer_token)]


async def verify_request_token(node: CurrentNode, token: BearerToken) -> TokenClaims:
    """Return the claims of an access token that is valid and has not been revoked."""
    issuer_keys = node.services.issuers.get_config(read_unverified_issuer(token)).verification_keys
    claims = verify_access_token(token, *(issuer_keys or node.keys.get_verification_keys()))
    await node.join_handler.require_not_revoked(claims)
    return claims


VerifiedClaims = Annotated[TokenClaims, Depends(verify_request_token)]


def _require_role(role: Role) -> Any:
    async def verify_role(claims: VerifiedClaims) -> TokenClaims:
        claims.require_role(role)
        return claims

    return Depends(verify_role)


HeadsetClaims = Annotated[TokenClaims, _require_role("headset")]
HostClaims = Annotated[TokenClaims, _require_role("host")]
AvatarClaims = Annotated[TokenClaims, _require_role("avatar")]
AvatarUploadClaims = Annotated[TokenClaims, _require_role("avatar_upload")]
NameQuery = Annotated[str, Query(min_length=1, max_length=MAX_TEXT_CHARACTERS)]
"""A room, an identity or an issuer. It is a query parameter, because it may contain slashes."""


async def _read_json_body(request: Request, node: CurrentNode) -> dict[str, Any]:
    return parse_json_object(await read_body(request, node.services.settings.max_message_bytes))


JsonDocument = Annotated[dict[str, Any], Depends(_read_json_body)]
"""Declare it after the token parameter, so that the body of an unauthorized request is never read."""


def get_local_address(request: Request) -> str | None:
    """Return the IP address at which `request` arrived."""
    server = request.scope.get("server")
    return server[0] if server else None
