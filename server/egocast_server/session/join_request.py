"""The body of POST /v1/join, and its validated form."""

import json
import secrets
from dataclasses import dataclass, replace
from typing import Annotated, Any, Self

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, WithJsonSchema

from egocast.devices.rig import REFERENCE_RIG, Rig
from egocast.errors import InputError, LimitError
from egocast.protocol.messages import MAX_METADATA_BYTES
from egocast.protocol.pose_codec import MAX_MEMBER_ID
from egocast_server.auth.tokens import MAX_TEXT_CHARACTERS
from egocast_server.settings import Settings
from egocast_server.validation import validate_document

RIG_SCHEMA = {
    "type": "object",
    "description": "The content of a rig.json file: `cameras`, with an optional `front` and `back`.",
    "required": ["cameras"],
    "examples": [REFERENCE_RIG.to_dict()],
}
"""For OpenAPI only. `Rig.from_dict` validates rigs, so that the SDK and the server accept the same files."""


MAX_PLAYBACK_ID_CHARACTERS = 64
_DisplayName = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_TEXT_CHARACTERS)]


class PlaybackBody(BaseModel):
    """Which of the token's replayed participants a connection carries."""

    model_config = ConfigDict(strict=True)

    id: str = Field(min_length=1, max_length=MAX_PLAYBACK_ID_CHARACTERS)


class JoinBody(BaseModel):
    """The body of POST /v1/join."""

    model_config = ConfigDict(strict=True)

    offer: str = Field(description="The SDP offer.")
    rig: Annotated[Any, WithJsonSchema(RIG_SCHEMA)] = None
    watch: bool = Field(default=True, description="Receive the other participants. Only a headset may set it to false.")
    muted: bool = False
    recording: bool = Field(default=False, description="Show the room that this client records it.")
    resume: bool = Field(default=False, description="This join is a reconnection of `session`.")
    session: str | None = Field(default=None, min_length=1, max_length=64, pattern=r"^[\x00-\x7f]*$")
    seat: int | None = Field(default=None, ge=0, le=MAX_MEMBER_ID)
    name: _DisplayName | None = Field(default=None, description="The display name, if the token has none.")
    body: bool = Field(default=False, description="Give a viewer a seat and an avatar.")
    metadata: str | None = Field(default=None, description="Text that the roster keeps for later joins.")
    recording_audio: bool = Field(default=False, description="Show the room that this client records its voices.")
    expression: bool = Field(default=False, description="Receive the hands, faces and gaze of the participants.")
    playback: Annotated[PlaybackBody | None, WithJsonSchema(PlaybackBody.model_json_schema())] = None


def validate_metadata(metadata: str) -> None:
    """Raise `InputError` if `metadata` is not valid Unicode, and `LimitError` above `MAX_METADATA_BYTES`."""
    try:
        size = len(metadata.encode())
    except UnicodeEncodeError:
        raise InputError("metadata is not valid Unicode") from None
    if size > MAX_METADATA_BYTES:
        raise LimitError(f"metadata is {size} bytes; the limit is {MAX_METADATA_BYTES}")


@dataclass(frozen=True)
class JoinRequest:
    """A validated `JoinBody`, or the equivalent for a WHIP offer. `rig` is None for a viewer."""

    offer: str
    rig: Rig | None
    watch: bool
    muted: bool
    recording: bool
    resume: bool
    session: str
    seat: int | None
    whip: bool = False
    name: str | None = None
    has_viewer_body: bool = False
    metadata: str | None = None
    recording_audio: bool = False
    playback_id: str | None = None
    receives_expressions: bool = False

    @classmethod
    def from_body(cls, document: dict[str, Any], settings: Settings) -> Self:
        """Validate `document` as a `JoinBody`, and against the limits in `settings`."""
        body = validate_document(JoinBody, document)
        for name, size in (("offer", len(body.offer)), ("rig", len(json.dumps(body.rig)))):
            if size > settings.max_message_bytes:
                raise LimitError(f"the {name} is {size} bytes; the limit is {settings.max_message_bytes}")
        if body.metadata is not None:
            validate_metadata(body.metadata)
        if body.playback and (body.rig is not None or body.body):
            raise InputError("a join with playback must omit rig and body")
        if body.rig is None and not (body.watch or body.playback):
            raise InputError("watch=false requires a rig; a viewer must omit watch or set it to true")
        return cls(
            offer=body.offer,
            rig=None if body.rig is None else Rig.from_dict(body.rig, settings.max_side_px),
            watch=body.watch,
            muted=body.muted,
            recording=body.recording or body.recording_audio,
            resume=body.resume,
            session=body.session or secrets.token_urlsafe(16),
            seat=body.seat,
            name=body.name,
            has_viewer_body=body.body and body.rig is None,
            metadata=body.metadata,
            recording_audio=body.recording_audio,
            playback_id=body.playback.id if body.playback else None,
            receives_expressions=body.expression,
        )

    @classmethod
    def from_whip_offer(cls, offer: str, rig: Rig, settings: Settings) -> Self:
        """Return the request of a headset that only sends media and has no data channels."""
        request = cls.from_body({"offer": offer, "rig": rig.to_dict(), "watch": False}, settings)
        return replace(request, whip=True)

    def to_body(self) -> dict[str, Any]:
        """Return the document that `from_body` parses, plus `whip`, to forward the request to another node."""
        return {
            "offer": self.offer,
            "rig": self.rig and self.rig.to_dict(),
            "watch": self.watch,
            "muted": self.muted,
            "recording": self.recording,
            "resume": self.resume,
            "session": self.session,
            "seat": self.seat,
            "whip": self.whip,
            # A release 0.1.0 node ignores this key, and the client then works without expressions.
            **({"expression": True} if self.receives_expressions else {}),
            **self.get_extended_fields(),
        }

    def get_extended_fields(self) -> dict[str, Any]:
        """Return the fields that are set and that a release 0.1.0 node would ignore, by their keys in the body."""
        fields = {
            "name": self.name,
            "body": self.has_viewer_body or None,
            "metadata": self.metadata,
            "recording_audio": self.recording_audio or None,
            "playback": self.playback_id and {"id": self.playback_id},
        }
        return {key: value for key, value in fields.items() if value is not None}
