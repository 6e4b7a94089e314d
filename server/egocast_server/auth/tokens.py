"""JWTs: access tokens, which grant one identity roles in one room, and operator tokens."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, Self, get_args

import jwt

from egocast.errors import GrantError, InputError, TokenError
from egocast_server.auth.scoped_name import ScopedName

Role = Literal["headset", "viewer", "host", "speaker", "avatar", "avatar_upload", "playback"]
ROLES: tuple[Role, ...] = get_args(Role)
DEFAULT_ROLES: tuple[Role, ...] = ("headset", "viewer")
_IMPLIED_ROLES: dict[Role, tuple[Role, ...]] = {"headset": ("speaker", "avatar")}
AdminLevel = Literal["metrics", "view", "admin"]
ADMIN_LEVELS: tuple[AdminLevel, ...] = get_args(AdminLevel)
"""Each level includes the preceding ones."""
_ADMIN_AUDIENCE = "egocast-ops"
DEFAULT_ISSUER = "egocast"
DEFAULT_LIFETIME_S = 6 * 3600
MAX_TEXT_CHARACTERS = 128
REVOKED_MESSAGE = "a host or an operator removed this identity from the room; it needs a new token"
_MALFORMED_MESSAGE = "this is not a token, or it is malformed; check that all of it was copied"


@dataclass(frozen=True)
class TokenClaims:
    """An access token's claims. docs/server.md lists what each role permits."""

    room: str
    identity: str
    name: str = ""
    """The display name. If it is empty, the identity is shown."""
    roles: tuple[Role, ...] = DEFAULT_ROLES
    issuer: str = DEFAULT_ISSUER
    issued_s: float = field(default=0.0, compare=False)
    """The `iat` claim, in Unix time; 0 if the token has none."""

    def __post_init__(self) -> None:
        texts = {"room": self.room, "identity": self.identity, "issuer": self.issuer, "name": self.name}
        for label, text in texts.items():
            if not isinstance(text, str) or len(text) > MAX_TEXT_CHARACTERS or not (text or label == "name"):
                raise InputError(f"{label} must be text of 1 to {MAX_TEXT_CHARACTERS} characters")
            if text.encode(errors="replace").decode() != text:
                raise InputError(f"{label} is not valid Unicode")
        if not self.roles or any(role not in ROLES for role in self.roles):
            raise InputError(f"roles must hold one or more of {', '.join(ROLES)}")

    def to_dict(self) -> dict[str, Any]:
        """Return the form in which the `join` RPC forwards verified claims to another node."""
        return {
            "room": self.room,
            "identity": self.identity,
            "name": self.name,
            "roles": self.roles,
            "issuer": self.issuer,
            "issued_s": self.issued_s,
        }

    @classmethod
    def from_dict(cls, values: dict[str, Any]) -> Self:
        """Parse the result of `to_dict`. The keys that determine access have no default."""
        return cls(
            room=values["room"],
            identity=values["identity"],
            name=values.get("name", ""),
            roles=tuple(values["roles"]),
            issuer=values["issuer"],
            issued_s=values.get("issued_s", 0.0),
        )

    @property
    def scoped_room(self) -> ScopedName:
        """The room, qualified by the issuer."""
        return ScopedName(self.issuer, self.room)

    @property
    def owner(self) -> ScopedName:
        """The identity, qualified by the issuer. It has one avatar across all of the issuer's rooms."""
        return ScopedName(self.issuer, self.identity)

    @property
    def effective_roles(self) -> list[Role]:
        """The token's roles and those that they include, in the order of `ROLES`."""
        implied_roles = [implied for role in self.roles for implied in _IMPLIED_ROLES.get(role, ())]
        return [role for role in ROLES if role in self.roles or role in implied_roles]

    def require_role(self, role: Role) -> None:
        """Raise `GrantError` unless the token has `role`, or a role that includes it."""
        if role not in self.effective_roles:
            including_roles = [other for other, implied_roles in _IMPLIED_ROLES.items() if role in implied_roles]
            raise GrantError(f"this needs a token with the {' or '.join([role, *including_roles])} role")

    def require_issued_after(self, revoked_s: float | None) -> None:
        """Raise `TokenError` unless the token was issued after the Unix time `revoked_s`, if that is set."""
        if revoked_s is not None and not self.issued_s > revoked_s:
            raise TokenError(REVOKED_MESSAGE)


def create_access_token(claims: TokenClaims, secret: str, lifetime_s: float = DEFAULT_LIFETIME_S) -> str:
    """Return an access token with `claims`, signed with `secret`."""
    payload = {
        "iss": claims.issuer,
        "sub": claims.identity,
        "room": claims.room,
        "name": claims.name,
        "roles": claims.roles,
    }
    return _encode_jwt(payload, secret, lifetime_s)


def create_admin_token(level: AdminLevel, secret: str, lifetime_s: float = DEFAULT_LIFETIME_S) -> str:
    """Return an operator token. Its audience makes it invalid as an access token, and the reverse."""
    return _encode_jwt({"aud": _ADMIN_AUDIENCE, "level": level}, secret, lifetime_s)


def verify_access_token(token: str, *keys: str | jwt.Key) -> TokenClaims:
    """Return the claims of an unexpired token that one of `keys` signed, or raise `TokenError`."""
    claims = _decode_jwt(token, keys, ["iss", "sub", "room", "roles"], None)
    roles = tuple(claims["roles"]) if isinstance(claims["roles"], list) else ()
    issued_s = claims["iat"] if isinstance(claims.get("iat"), int | float) else 0
    try:
        return TokenClaims(claims["room"], claims["sub"], claims.get("name", ""), roles, claims["iss"], issued_s)
    except InputError as error:
        raise TokenError(f"the token is malformed: {error}") from None


def verify_admin_token(token: str, level: AdminLevel, *keys: str) -> str:
    """Return an operator token's level. Raise `TokenError` if it is invalid, or `GrantError` below `level`."""
    claims = _decode_jwt(token, keys, [], _ADMIN_AUDIENCE)
    sufficient_levels = ADMIN_LEVELS[ADMIN_LEVELS.index(level) :]
    if claims.get("level") not in sufficient_levels:
        raise GrantError(f"this needs a token from `egocast token --ops {level}`")
    return str(claims["level"])


def is_admin_token(token: str) -> bool:
    """Return whether `token` claims to be an operator token. This does not verify it."""
    return _read_unverified_claims(token).get("aud") is not None


def read_unverified_issuer(token: str) -> str:
    """Return the issuer that `token` claims, which selects the keys to verify it with."""
    return str(_read_unverified_claims(token).get("iss"))


def read_expiry_s(verified_token: str) -> float:
    """Return the Unix time at which a token expires."""
    return float(_read_unverified_claims(verified_token)["exp"])


def _read_unverified_claims(token: str) -> dict[str, Any]:
    try:
        return jwt.decode(token, options={"verify_signature": False})
    except jwt.InvalidTokenError:
        raise TokenError(_MALFORMED_MESSAGE) from None


def _create_jwt_key(secret: str) -> jwt.Key:
    return jwt.Key.from_secret(secret, "HS256")


def _encode_jwt(claims: dict[str, Any], secret: str, lifetime_s: float) -> str:
    now_s = time.time()
    return jwt.encode({**claims, "iat": now_s, "exp": int(now_s + lifetime_s)}, _create_jwt_key(secret))


def _decode_jwt(
    token: str, keys: Sequence[str | jwt.Key], required_claims: list[str], audience: str | None
) -> dict[str, Any]:
    has_key_for_algorithm = False
    for key in keys:
        try:
            # `iat` only dates a token for removals: a token from a clock that is ahead is valid immediately.
            return jwt.decode(
                token,
                _create_jwt_key(key) if isinstance(key, str) else key,
                options={"require": [*required_claims, "exp"], "verify_iat": False},
                audience=audience,
            )
        except jwt.InvalidSignatureError:
            has_key_for_algorithm = True
        except jwt.InvalidAlgorithmError:
            continue
        except jwt.DecodeError:
            raise TokenError(_MALFORMED_MESSAGE) from None
        except jwt.ExpiredSignatureError:
            raise TokenError("the token has expired; mint a new one") from None
        except jwt.InvalidTokenError as error:
            advice = "; this needs one from `egocast token --ops LEVEL`" if audience else ""
            raise TokenError(f"the token is malformed: {error}{advice}") from None
    if not has_key_for_algorithm:
        raise TokenError("the token is malformed: no key of its issuer has the algorithm in its `alg`")
    raise TokenError("the token was not signed with this server's secret, or with its issuer's own key")
