"""The msgpack messages of the control and tracking channels. docs/protocol.md describes them."""

from dataclasses import dataclass, field
from typing import Any, Literal, Self

import msgpack

from egocast.body.room_transform import Place
from egocast.devices.tracking import Placement, Tracking
from egocast.errors import InputError, LimitError
from egocast.expression.expression import Expression
from egocast.expression.face import face_from_arkit, gaze_from_direction
from egocast.expression.hand import HandPose, Side, hand_from_controller, hand_from_joints
from egocast.validation import parse_finite_vector

Message = dict[str, Any]
Role = Literal["headset", "viewer"]
AvatarQuality = Literal["placeholder", "provisional", "final"]
AvatarShape = Literal["clothed", "fitted"]

PING_INTERVAL_S = 1.0
VOICE_SLOT_COUNT = 4
"""The number of speakers whose audio is forwarded at one time."""
MAX_APP_MESSAGE_BYTES = 1024
MAX_METADATA_BYTES = 1024
_MAX_CLOCK_S = 1e10
_POSITION_SIZE = 3
_PLACEMENT_SIZE = 7


@dataclass(frozen=True)
class Member:
    """One entry of a room's roster, as the server sent it.

    Attributes:
        id: The connection's identifier in poses, voice and messages. It is unique in the room.
        identity: The identity in the participant's token.
        name: The display name in the participant's token.
        role: "headset" or "viewer".
        avatar_hash: The SHA-256 of the GLB to show, or None for a viewer.
        avatar_quality: "placeholder", "provisional" or "final", or None for a viewer.
        avatar_shape: "clothed", or "fitted" if the shape of the clothes could not be reconstructed. It is None for
            a viewer and for the placeholder.
        seat: The index of the participant's seat, if they have one.
        place: The participant's origin in the room. The server has already applied it to their poses.
        muted: Whether the participant is muted or has no microphone.
        recording: Whether the participant has declared that they record the room.
        session: An identifier that is constant across one client's reconnections.
        metadata: The application's text about the participant, or None if it has never been set.
        recording_audio: Whether the participant has declared that they record the voices.
        playback: Whether the participant is replayed from a recording.
    """

    id: int
    identity: str
    name: str
    role: Role
    avatar_hash: str | None = None
    avatar_quality: AvatarQuality | None = None
    avatar_shape: AvatarShape | None = None
    seat: int | None = None
    place: Place = field(default_factory=Place)
    muted: bool = True
    recording: bool = False
    session: str = ""
    metadata: str | None = None
    recording_audio: bool = False
    playback: bool = False

    @classmethod
    def from_message(cls, message: Message) -> Self:
        """Parse a `member` message. A missing optional key takes its default, and an unknown key is ignored."""
        return cls(
            id=message["id"],
            identity=message["identity"],
            name=message["name"],
            role=message["role"],
            avatar_hash=message.get("avatar_hash"),
            avatar_quality=message.get("avatar_quality"),
            avatar_shape=message.get("avatar_shape"),
            seat=message.get("seat"),
            place=Place(*message.get("place", ())),
            muted=message.get("muted", True),
            recording=message.get("recording", False),
            session=message.get("session", ""),
            metadata=message.get("metadata"),
            recording_audio=message.get("recording_audio", False),
            playback=message.get("playback", False),
        )

    def to_dict(self) -> Message:
        """Return the keys and values of a `member` message, without `type` and the optional keys that are unset."""
        message: Message = {
            "id": self.id,
            "identity": self.identity,
            "name": self.name,
            "role": self.role,
            "avatar_hash": self.avatar_hash,
            "avatar_quality": self.avatar_quality,
            "avatar_shape": self.avatar_shape,
            "seat": self.seat,
            "place": self.place,
            "muted": self.muted,
            "recording": self.recording,
            "session": self.session,
        }
        if self.metadata is not None:
            message["metadata"] = self.metadata
        if self.recording_audio:
            message["recording_audio"] = True
        if self.playback:
            message["playback"] = True
        return message

    def apply_changes(self, changes: Message) -> Self:
        """Return a copy with the values in `changes`, whose keys are those of a `member` message."""
        return self.from_message(self.to_dict() | changes)


def encode_message(**values: object) -> bytes:
    """Encode `values` as one msgpack map."""
    encoded: bytes = msgpack.packb(values)
    return encoded


def decode_message(data: bytes | str) -> Message:
    """Decode one msgpack map, or raise `InputError`."""
    try:
        message = msgpack.unpackb(data)
    except (ValueError, TypeError):
        message = None
    if not isinstance(message, dict):
        raise InputError("a message must be binary, and hold one msgpack map")
    return message


def parse_seconds(message: Message, key: str) -> float:
    """Return the time or the clock offset in `message[key]`, or raise `InputError`."""
    seconds = message.get(key)
    if not isinstance(seconds, int | float) or not abs(seconds) < _MAX_CLOCK_S:
        raise InputError(f"{key} must be a finite number of seconds")
    return float(seconds)


def encode_ping_message(sent_s: float, offset_s: float | None, **stats_s: float) -> bytes:
    """Encode a `ping`. `stats_s` may hold `round_trip_s` and `latency_s`, for the server's metrics."""
    return encode_message(type="ping", sent_s=float(sent_s), offset_s=offset_s, **stats_s)


def encode_mute_message(muted: bool) -> bytes:
    """Encode a `mute` message."""
    return encode_message(type="mute", muted=bool(muted))


def validate_app_message(data: object, to: object) -> None:
    """Raise `InputError` if `data` or `to` has the wrong type, and `LimitError` if `data` is too long."""
    if not isinstance(data, str | bytes) or not isinstance(to, str | None):
        raise InputError("an app message's data must be text or bytes, and its recipient an identity")
    size = len(data.encode(errors="replace") if isinstance(data, str) else data)
    if size > MAX_APP_MESSAGE_BYTES:
        raise LimitError(f"an app message is {size} bytes; the limit is {MAX_APP_MESSAGE_BYTES}")


def encode_app_message(data: str | bytes, to: str | None) -> bytes:
    """Validate and encode an `app` message for the identity `to`, or for all others if it is None."""
    validate_app_message(data, to)
    return encode_message(type="app", data=data, to=to)


def encode_tracking_message(tracking: Tracking) -> bytes:
    """Encode a sample for the tracking channel."""
    parts = {}
    placements = {"head": tracking.head, "left_wrist": tracking.left_wrist, "right_wrist": tracking.right_wrist}
    for name, part in placements.items():
        if part:
            xyzw = () if part.orientation_xyzw is None else part.orientation_xyzw.tolist()
            parts[name] = [*part.position.tolist(), *xyzw]
    if tracking.head_orientation_xyzw is not None:
        parts["head_orientation"] = tracking.head_orientation_xyzw.tolist()
    return encode_message(time_s=float(tracking.time_s), **parts)


def parse_tracking_message(message: Message) -> Tracking:
    """Validate and convert a message from the tracking channel, or raise `InputError`."""
    time_s = parse_seconds(message, "time_s")
    return Tracking(
        head=_parse_placement(message, "head"),
        left_wrist=_parse_placement(message, "left_wrist"),
        right_wrist=_parse_placement(message, "right_wrist"),
        head_orientation_xyzw=message.get("head_orientation"),
        time_s=time_s,
        expression=_parse_expression(message, time_s),
    )


def _parse_expression(message: Message, time_s: float) -> Expression | None:
    if not message.keys() & {"left_hand", "right_hand", "face", "gaze"}:
        return None
    face = message.get("face")
    if not isinstance(face, dict | None):
        raise InputError('tracking\'s face must map ARKit names to weights, such as {"jawOpen": 0.5}')
    gaze = message.get("gaze")
    return Expression(
        time_s,
        left_hand=_parse_hand(message, "left"),
        right_hand=_parse_hand(message, "right"),
        face=None if face is None else face_from_arkit(face),
        gaze=None if gaze is None else gaze_from_direction(gaze),
    )


def _parse_hand(message: Message, side: Side) -> HandPose | None:
    values = message.get(f"{side}_hand")
    if not isinstance(values, dict):
        return None if values is None else hand_from_joints(values, side)
    if values.keys() - {"trigger", "grip"}:
        raise InputError(f"tracking's {side}_hand must be a list of joint positions, or have the keys trigger and grip")
    return hand_from_controller(values.get("trigger", 0), values.get("grip", 0))


def _parse_placement(message: Message, key: str) -> Placement | None:
    if (values := message.get(key)) is None:
        return None
    if not isinstance(values, list) or len(values) not in (_POSITION_SIZE, _PLACEMENT_SIZE):
        raise InputError(f"tracking's {key} must be x, y, z, optionally followed by qx, qy, qz, qw")
    parse_finite_vector(values, len(values), f"tracking's {key}")
    return Placement(values[:_POSITION_SIZE], values[_POSITION_SIZE:] or None)
