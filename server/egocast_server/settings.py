"""The server's settings. Each field is an option of `egocast serve` and an EGOCAST_* environment variable."""

import ipaddress
import os
import re
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import Field, ValidationError, ValidationInfo, field_validator, model_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from egocast_server.defaults import DEFAULT_HOST, DEFAULT_PORT, MIN_SECRET_CHARACTERS, get_default_data_directory
from egocast_server.validation import convert_validation_errors

_MAX_PORT = 65535
_MAX_ROOM_SIZE = 60_000  # A pose holds its member id in 16 bits.
_HOST_PATTERN = r"([A-Za-z0-9._-]+|\[[0-9A-Fa-f:]+\])(:[0-9]{1,5})?"
_TURN_URL_PATTERN = rf"turns?:{_HOST_PATTERN}(\?transport=(udp|tcp))?"
_WEBHOOK_URL_PATTERN = rf"https?://([^\s/?#@\[\]]+@)?{_HOST_PATTERN}([/?][!-~]*)?"
_NATS_URL_PATTERN = rf"(nats|tls)://([^/?#@\[\]]+@)?{_HOST_PATTERN}"


def _split_list(text: str | None) -> list[str]:
    return (text or "").replace(",", " ").split()


class Settings(BaseSettings):
    """Arguments take precedence over environment variables. An empty variable counts as unset.

    Raises:
        InputError: A value is invalid.
    """

    model_config = SettingsConfigDict(env_prefix="EGOCAST_", env_ignore_empty=True, frozen=True, allow_inf_nan=False)

    host: str = Field(default=DEFAULT_HOST, description="address to listen on; 0.0.0.0 for every interface")
    port: int = Field(default=DEFAULT_PORT, ge=0, le=_MAX_PORT, description="TCP port for HTTP; 0 for any free port")
    media_port: int = Field(default=0, ge=0, le=_MAX_PORT, description="UDP port for media; 0 for the value of --port")
    advertise: str | None = Field(default=None, description="comma-separated IP addresses that clients send media to")
    data_dir: Path = Field(
        default_factory=get_default_data_directory, description="directory for avatars and the generated key"
    )
    secret: str | None = Field(default=None, repr=False, description="key that signs tokens; generated if unset")
    secret_file: Path | None = Field(default=None, description="file with one key per line; the first key signs")
    issuers_file: Path | None = Field(default=None, description="TOML file with the keys and quotas of issuers")
    tls_cert: Path | None = Field(default=None, description="PEM file with the certificate chain, to serve HTTPS")
    tls_key: Path | None = Field(default=None, description="PEM file with the private key, unless --tls-cert has it")
    turn_url: str | None = Field(default=None, description="comma-separated turn: or turns: URLs of a relay")
    turn_secret: str | None = Field(default=None, repr=False, description="the relay's static-auth-secret")
    nats_url: str | None = Field(default=None, repr=False, description="comma-separated URLs of the cluster's NATS")
    webhook_url: str | None = Field(default=None, repr=False, description="URL that receives room and avatar events")
    webhook_secret: str | None = Field(
        default=None, repr=False, description="key that signs webhooks, instead of the key that signs tokens"
    )
    drain_s: float = Field(default=8.0, ge=0, description="timeout at shutdown for clients to move to another node")
    log_format: Literal["text", "json"] = Field(default="text", description="text or json")
    weights: Path | None = Field(default=None, description="directory of networks that replace the shipped ones")
    model: Literal["fast", "accurate"] | None = Field(
        default=None, description="the tracker's model, fast or accurate; by default accurate only on a GPU"
    )
    workers: int | None = Field(
        default=None, ge=0, description="processes that decode and track; by default as needed, up to one for each core"
    )
    threads: int = Field(default=1, ge=1, description="tracker threads in a worker; the second runs the back view")
    camera_hands: bool = Field(default=True, description="true or false: estimate fingers from the front camera")
    seat_spacing_m: float = Field(default=1.25, ge=0, le=10, description="distance between seats; 0 disables seats")
    max_headsets: int = Field(default=0, ge=0, description="headsets on this node; 0 to admit by the measured load")
    max_clients: int = Field(default=500, ge=1, description="headsets and viewers on this node")
    max_room_size: int = Field(default=200, ge=1, le=_MAX_ROOM_SIZE, description="participants in a room")
    max_side_px: int = Field(default=2048, ge=1, description="width and height of a camera's video")
    max_fps: int = Field(default=120, ge=1, description="video frames per second")
    max_message_bytes: int = Field(default=64 << 10, ge=1, description="size of an offer, a rig or a control message")
    max_photo_megapixels: int = Field(default=50, ge=1, description="resolution of an uploaded photo")
    max_photo_bytes: int = Field(default=32 << 20, ge=1, description="file size of an uploaded photo")
    heartbeat_timeout_s: float = Field(default=10.0, ge=1, description="idle timeout for clients and other nodes")

    def __init__(self, **values: Any) -> None:
        try:
            super().__init__(**values)
        except ValidationError as error:
            raise convert_validation_errors(error.errors()) from None

    @field_validator("secret", "secret_file", "issuers_file", "tls_cert", "tls_key", "weights", mode="before")
    @classmethod
    def _treat_empty_as_unset(cls, value: object) -> object:
        return value or None

    @field_validator("nats_url", "turn_secret", "webhook_secret")
    @classmethod
    def _read_from_file_if_unset(cls, value: str | None, info: ValidationInfo) -> str | None:
        path = os.environ.get(f"EGOCAST_{info.field_name}_FILE".upper())
        if path and not value:
            return Path(path).read_text("utf-8-sig").strip()
        return value

    @field_validator("advertise")
    @classmethod
    def _validate_addresses(cls, value: str | None) -> str | None:
        for address in _split_list(value):
            ipaddress.ip_address(address)
        return value

    @model_validator(mode="after")
    def _validate_keys_and_urls(self) -> Self:
        if self.tls_key and not self.tls_cert:
            raise ValueError("tls_key requires tls_cert")
        if not all(re.fullmatch(_TURN_URL_PATTERN, url) for url in self.turn_urls):
            raise ValueError("turn_url must look like turn:HOST:3478?transport=udp")
        if self.turn_url and len(self.turn_secret or "") < MIN_SECRET_CHARACTERS:
            raise ValueError(f"turn_url requires a turn_secret of at least {MIN_SECRET_CHARACTERS} characters")
        if not all(re.fullmatch(_NATS_URL_PATTERN, url) for url in self.nats_urls):
            raise ValueError("nats_url must look like nats://USER:PASSWORD@HOST:4222, or start with tls://")
        if self.webhook_url and not re.fullmatch(_WEBHOOK_URL_PATTERN, self.webhook_url):
            raise ValueError("webhook_url must look like https://HOST/PATH")
        if self.webhook_secret and len(self.webhook_secret) < MIN_SECRET_CHARACTERS:
            raise ValueError(f"webhook_secret must have at least {MIN_SECRET_CHARACTERS} characters")
        if self.nats_url and not (self.secret or self.secret_file):
            raise ValueError("with nats_url, every node needs the same key; set secret or secret_file")
        return self

    @property
    def advertised_addresses(self) -> list[str]:
        """The addresses in `advertise`. If there are none, clients use the addresses that the node listens on."""
        return _split_list(self.advertise)

    @property
    def turn_urls(self) -> list[str]:
        """The URLs in `turn_url`."""
        return _split_list(self.turn_url)

    @property
    def nats_urls(self) -> list[str]:
        """The URLs in `nats_url`; empty for a standalone node."""
        return _split_list(self.nats_url)
