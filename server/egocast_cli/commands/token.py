"""`egocast token`: print an access token or an operator token."""

import argparse
import json
import os

from egocast.errors import DisconnectedError, InputError, create_error_from_code
from egocast_cli.arguments import parse_positive_float
from egocast_cli.key_arguments import add_key_arguments, read_signing_key
from egocast_server.auth.tokens import (
    ADMIN_LEVELS,
    DEFAULT_ISSUER,
    DEFAULT_LIFETIME_S,
    DEFAULT_ROLES,
    ROLES,
    TokenClaims,
    create_access_token,
    create_admin_token,
)
from egocast_server.defaults import DEFAULT_URL

_REQUEST_TIMEOUT_S = 10


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the options for the claims and the signing key."""
    kind = parser.add_mutually_exclusive_group(required=True)
    kind.add_argument("--room", help="the room that the token grants access to")
    kind.add_argument(
        "--ops", choices=ADMIN_LEVELS, help="create an operator token; each level includes the preceding ones"
    )
    parser.add_argument("--identity", help="the participant's id, under which their avatar is stored")
    parser.add_argument("--name", default="", help="the display name (default: the identity)")
    parser.add_argument("--role", choices=ROLES, action="append", help="may be repeated (default: headset and viewer)")
    parser.add_argument("--issuer", default=DEFAULT_ISSUER, help="the app that the room and identity belong to")
    parser.add_argument(
        "--hours",
        type=parse_positive_float,
        default=DEFAULT_LIFETIME_S / 3600,
        help="the token's lifetime (default %(default)g)",
    )
    parser.add_argument("--link", action="store_true", help="print a single-use link to the viewer or operations page")
    parser.add_argument(
        "--url",
        default=os.environ.get("EGOCAST_URL") or DEFAULT_URL,
        help="the running server, for --link (EGOCAST_URL; default %(default)s)",
    )
    add_key_arguments(parser)


def run_command(args: argparse.Namespace) -> None:
    """Print the token, or a link that is exchanged for it once."""
    token = _create_token(args)
    if not args.link:
        print(token)
        return
    url = args.url.split(",")[0].strip().rstrip("/")
    page = "ops" if args.ops else ""
    print(f"{url}/{page}#ticket={_request_ticket(url, token)}")


def _request_ticket(url: str, token: str) -> str:
    import httpx

    try:
        headers = {"Authorization": f"Bearer {token}"}
        response = httpx.post(f"{url}/v1/tickets", headers=headers, timeout=_REQUEST_TIMEOUT_S)
        body = response.json()
        if response.is_error:
            raise create_error_from_code(body["code"], body["message"])
        return str(body["ticket"])
    except (httpx.HTTPError, httpx.InvalidURL, json.JSONDecodeError, KeyError) as error:
        raise DisconnectedError(f"--link requires a running egocast server at --url {url}: {error}") from None


def _create_token(args: argparse.Namespace) -> str:
    lifetime_s = args.hours * 3600
    if args.ops:
        return create_admin_token(args.ops, read_signing_key(args), lifetime_s)
    if args.identity is None:
        raise InputError("--room requires --identity")
    claims = TokenClaims(args.room, args.identity, args.name, tuple(args.role or DEFAULT_ROLES), args.issuer)
    return create_access_token(claims, read_signing_key(args), lifetime_s)
