"""The request and response bodies of the HTTP API. Field names are the JSON keys, so they must not change."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, PlainValidator

from egocast.body.room_transform import Place
from egocast.protocol.messages import AvatarQuality, AvatarShape
from egocast_server.auth.tokens import Role
from egocast_server.auth.turn_credentials import IceServer

_HAND_DESCRIPTION = "21, 25 or 26 joint positions, or a controller's `trigger` and `grip`."


def describe_request_body(schema: dict[str, Any], media_type: str = "application/json") -> dict[str, Any]:
    """Return the `openapi_extra` of a route that reads its own body.

    FastAPI's body parameters are not used, because they read the body before the token is verified, without a size
    limit, and require a JSON Content-Type.
    """
    return {"requestBody": {"required": True, "content": {media_type: {"schema": schema}}}}


BINARY_BODY = describe_request_body({"type": "string", "format": "binary"}, "application/octet-stream")


class ErrorResponse(BaseModel):
    """The body of every error."""

    code: str
    message: str


class ProbeResponse(BaseModel):
    """The body of a successful liveness or readiness probe."""

    status: Literal["ok", "ready"]


class JoinResponse(BaseModel):
    """The SDP answer, and the TURN relay if one is configured."""

    answer: str
    ice_servers: list[IceServer]


class PlaceBody(BaseModel):
    """A participant, and their new origin in the room as `[x, y, z, yaw]`, in meters and radians."""

    model_config = ConfigDict(strict=True)

    identity: str | None = Field(default=None, description="The default is the token's identity.")
    place: Annotated[Any, PlainValidator(Place.parse_values, json_schema_input_type=tuple[float, float, float, float])]


class MetadataBody(BaseModel):
    """A participant's new metadata."""

    model_config = ConfigDict(strict=True)

    metadata: str


class TokenResponse(BaseModel):
    """The claims of a valid access token."""

    issuer: str
    room: str
    identity: str
    name: str = Field(description="If it is empty, the client may choose a name when it joins.")
    roles: list[Role] = Field(description="The token's roles, and those that they include.")


class PlaceholderBody(BaseModel):
    """Whether the room sees the placeholder instead of the avatar."""

    model_config = ConfigDict(strict=True)

    enabled: bool


class AvatarResponse(BaseModel):
    """The state of an identity's stored avatar."""

    hash: str | None
    quality: AvatarQuality
    shape: AvatarShape | None
    unseen: tuple[str, ...] = Field(description="The parts of the body that the cameras did not observe.")
    placeholder_chosen: bool
    deleted: bool = Field(description="Whether capture is disabled because the avatar was deleted.")
    building: bool
    visible_hash: str = Field(description="The hash of the avatar or the placeholder that the room sees.")
    is_uploaded: bool = Field(description="Whether the avatar was converted from its owner's file.")
    edits: dict[str, Any] = Field(description="The fields of the appearance that the owner has set.")


class TrackingSample(BaseModel):
    """One line of POST /v1/tracking. Each pose is `[x, y, z, qx, qy, qz, qw]`; a wrist may omit the quaternion."""

    # For OpenAPI only. Samples are on the per-frame path, where `parse_tracking_message` validates them.
    time_s: float | None = None
    head: list[float] | None = Field(default=None, min_length=7, max_length=7)
    left_wrist: list[float] | None = Field(default=None, min_length=3, max_length=7)
    right_wrist: list[float] | None = Field(default=None, min_length=3, max_length=7)
    head_orientation: list[float] | None = Field(default=None, min_length=4, max_length=4)
    left_hand: list[list[float]] | dict[str, float] | None = Field(default=None, description=_HAND_DESCRIPTION)
    right_hand: list[list[float]] | dict[str, float] | None = Field(default=None, description=_HAND_DESCRIPTION)
    face: dict[str, float] | None = Field(default=None, description="Weights by ARKit blend shape name.")
    gaze: list[float] | None = Field(default=None, min_length=3, max_length=3)


class HeadsetResponse(BaseModel):
    """The input that has arrived from a headset."""

    model_config = ConfigDict(extra="allow")  # The headset's node may run a newer version.

    frames: int
    tracking_samples: int
    avatar_quality: AvatarQuality | None
    avatar_shape: AvatarShape | None
    problem: str | None = Field(description="The last error in the headset's input.")
    recorded_by: list[str] = Field(description="The names of the participants who record the room.")


class TicketResponse(BaseModel):
    """A single-use ticket, for a link such as `/#ticket=TICKET`."""

    ticket: str
    expires_s: int = Field(description="The number of seconds until the ticket expires.")


class RedeemBody(BaseModel):
    """The ticket to redeem."""

    model_config = ConfigDict(strict=True)

    ticket: str


class RedeemResponse(BaseModel):
    """The token for which the ticket was issued."""

    token: str
