"""Expiring credentials for a TURN relay, in the form that coturn's `use-auth-secret` verifies."""

import base64
import hmac
import time
from typing import TypedDict

from egocast_server.auth.tokens import DEFAULT_LIFETIME_S, TokenClaims
from egocast_server.settings import Settings

_USER_ID_CHARACTERS = 16


class IceServer(TypedDict):
    """WebRTC's `RTCIceServer`."""

    urls: list[str]
    username: str
    credential: str


def create_ice_servers(
    settings: Settings, claims: TokenClaims, lifetime_s: float = DEFAULT_LIFETIME_S
) -> list[IceServer]:
    """Return the configured relay, if any. Its username is a hash, which allows quotas but hides the identity."""
    if not (settings.turn_url and settings.turn_secret):
        return []
    user_id = claims.owner.compute_storage_key("turn")[:_USER_ID_CHARACTERS]
    username = f"{int(time.time() + lifetime_s)}:{user_id}"
    signature = hmac.digest(settings.turn_secret.encode(), username.encode(), "sha1")
    return [IceServer(urls=settings.turn_urls, username=username, credential=base64.b64encode(signature).decode())]
