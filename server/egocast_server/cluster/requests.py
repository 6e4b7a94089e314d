"""The calls that nodes make to each other.

On the wire a call is its `kind` and the list of its field values, in order. Nodes of different versions share a
cluster during an upgrade, so a `kind` never changes, and a new field goes last and has a default.
"""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any, ClassVar, Literal, Self

AvatarChange = Literal["rebuild", "delete", "hide", "show", "built"]
ModerationAction = Literal["mute", "remove", "end_room"]


@dataclass(frozen=True)
class RpcRequest[Reply]:
    """A call whose handler returns `Reply`. Fields and replies must be serializable with msgpack."""

    kind: ClassVar[str]

    def to_arguments(self) -> list[object]:
        """Return the field values, in order."""
        return [getattr(self, field.name) for field in fields(self)]

    @classmethod
    def from_arguments(cls, arguments: Sequence[object]) -> Self:
        """Parse the result of `to_arguments`, and ignore the values of fields that a newer node has added."""
        return cls(*arguments[: len(fields(cls))])


@dataclass(frozen=True)
class GetNodeStatus(RpcRequest[dict[str, Any]]):
    """Return the node's serialized `NodeStatus`."""

    kind = "status"


@dataclass(frozen=True)
class DisconnectParticipant(RpcRequest[None]):
    """Close the participant's connection, if it is on the node."""

    kind = "remove"
    issuer: str
    room: str
    identity: str


@dataclass(frozen=True)
class ForwardJoin(RpcRequest[str]):
    """Accept a join whose token the calling node has verified, and return the SDP answer."""

    kind = "join"
    claims: dict[str, Any]
    body: dict[str, Any]


@dataclass(frozen=True)
class ForwardExtendedJoin(ForwardJoin):
    """A join with fields that release 0.1.0 would ignore. Its separate kind makes such a node reject it."""

    kind = "extended_join"


@dataclass(frozen=True)
class ModerateParticipant(RpcRequest[None]):
    """Notify the participant of a host's `action`, and close the connection unless that is `mute`."""

    kind = "moderate"
    issuer: str
    room: str
    identity: str
    action: ModerationAction


@dataclass(frozen=True)
class ApplyAvatarChange(RpcRequest[None]):
    """Apply `change` to the node's sessions and builds for this owner."""

    kind = "avatar"
    issuer: str
    identity: str
    change: AvatarChange


@dataclass(frozen=True)
class GetBuildState(RpcRequest[bool]):
    """Return whether the node has a running or queued build for this owner."""

    kind = "building"
    issuer: str
    identity: str


@dataclass(frozen=True)
class GetHeadsetStatus(RpcRequest[dict[str, Any]]):
    """Return the input counters of the headset that is registered at `address`."""

    kind = "headset"
    address: str


@dataclass(frozen=True)
class SubmitTracking(RpcRequest[None]):
    """Pass one JSON tracking sample to the headset that is registered at `address`."""

    kind = "tracking"
    address: str
    line: bytes


@dataclass(frozen=True)
class UpdateMember(RpcRequest[None]):
    """Change the roster entry of a member who is connected to the node. `room` is the issuer and the room name."""

    kind = "update"
    room: Sequence[str]
    member_id: int
    changes: dict[str, Any]


@dataclass(frozen=True)
class RemoveMember(RpcRequest[None]):
    """Remove the roster entry of a member who is connected to the node. `room` is the issuer and the room name."""

    kind = "leave"
    room: Sequence[str]
    member_id: int


@dataclass(frozen=True)
class RedeemTicket(RpcRequest[str]):
    """Invalidate a ticket that the node has issued, and return its token."""

    kind = "ticket"
    ticket: str
