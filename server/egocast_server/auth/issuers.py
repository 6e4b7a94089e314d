"""The keys and quotas of individual issuers, from the TOML file that `issuers_file` names."""

import logging
import tomllib
from functools import cached_property
from pathlib import Path
from typing import Annotated, Self

import jwt
from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives.asymmetric import ec, ed25519, rsa
from cryptography.hazmat.primitives.serialization import load_pem_public_key
from pydantic import BaseModel, ConfigDict, Field, model_validator

from egocast.errors import InputError
from egocast_server.defaults import MIN_SECRET_CHARACTERS
from egocast_server.validation import validate_document

_MIN_RSA_KEY_BITS = 2048
_log = logging.getLogger(__name__)


class IssuerConfig(BaseModel):
    """One table of the file. An issuer without keys uses the server's keys. Each quota applies to each node."""

    model_config = ConfigDict(strict=True, extra="forbid", frozen=True)

    secrets: list[str] = Field(default=[], repr=False)
    public_keys: list[str] = []
    max_clients: Annotated[int, Field(ge=0)] | None = None
    max_headsets: Annotated[int, Field(ge=0)] | None = None

    @cached_property
    def verification_keys(self) -> list[str | jwt.Key]:
        """The secrets, and the public keys, each bound to the one algorithm that it may verify."""
        return [*self.secrets, *map(_load_public_key, self.public_keys)]

    @model_validator(mode="after")
    def _validate_keys(self) -> Self:
        if any(len(secret) < MIN_SECRET_CHARACTERS or "-----BEGIN" in secret for secret in self.secrets):
            raise ValueError(f"each of secrets needs {MIN_SECRET_CHARACTERS} characters, and must not be a PEM key")
        if not self.verification_keys and self.model_fields_set & {"secrets", "public_keys"}:
            raise ValueError("it lists no key; to use the server's keys, omit secrets and public_keys")
        return self


class IssuerRegistry:
    """Rereads the file at each lookup, so that keys and quotas change without a restart.

    Raises:
        InputError: The file is invalid.
    """

    def __init__(self, path: Path | None) -> None:
        self._path = path
        self._text = ""
        self._configs: dict[str, IssuerConfig] = {}
        self._last_error_message = ""
        self._reload_file()

    def get_config(self, issuer: str) -> IssuerConfig:
        """Return the issuer's table, or the defaults. If the file has become unusable, its previous content applies."""
        try:
            self._reload_file()
            self._last_error_message = ""
        except InputError as error:
            if str(error) != self._last_error_message:
                _log.error("keeping the previous issuers: %s", error, extra={"event": "keys_unusable"})
            self._last_error_message = str(error)
        return self._configs.get(issuer, _DEFAULT_CONFIG)

    def _reload_file(self) -> None:
        if self._path is None:
            return
        try:
            text = self._path.read_text("utf-8-sig")
            if not text.strip():  # An editor may have truncated it, which must not disable the issuers' keys.
                raise InputError("it is empty")
            if text != self._text:
                self._configs = {issuer: _parse_table(issuer, table) for issuer, table in tomllib.loads(text).items()}
                self._text = text
        except (OSError, ValueError) as error:
            raise InputError(f"issuers_file {self._path} is unusable: {error}") from None


def _parse_table(issuer: str, table: object) -> IssuerConfig:
    try:
        return validate_document(IssuerConfig, table)
    except InputError as error:
        raise InputError(f"table {issuer!r}: {error} (quote an issuer's name if it contains a dot)") from None


def _load_public_key(pem: str) -> jwt.Key:
    try:
        key = load_pem_public_key(pem.encode())
    except ValueError, UnsupportedAlgorithm:
        raise ValueError("each of public_keys must be PEM text that starts with -----BEGIN PUBLIC KEY-----") from None
    if isinstance(key, ed25519.Ed25519PublicKey):
        return jwt.Key.load(key, "EdDSA")
    if isinstance(key, ec.EllipticCurvePublicKey) and isinstance(key.curve, ec.SECP256R1):
        return jwt.Key.load(key, "ES256")
    if isinstance(key, rsa.RSAPublicKey) and key.key_size >= _MIN_RSA_KEY_BITS:
        return jwt.Key.load(key, "RS256")
    raise ValueError(f"a public key must be Ed25519, P-256, or RSA of at least {_MIN_RSA_KEY_BITS} bits")


_DEFAULT_CONFIG = IssuerConfig()
