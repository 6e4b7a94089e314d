"""The interface to each room's roster, and to the delivery of its poses, voice and app messages."""

from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from egocast.errors import NotFoundError
from egocast.protocol.messages import Member, Message
from egocast.protocol.pose_codec import MAX_MEMBER_ID
from egocast.webrtc.encoded_audio import VoicePacket
from egocast_server.auth.scoped_name import ScopedName

AdmissionFunction = Callable[[Sequence[Member]], Member]
"""Maps the current members to a new member's entry, or raises. It has no side effects, so a bus may retry it."""


class AppMessage(NamedTuple):
    """Application data for the identity `recipient`, or for all other members if that is None."""

    sender_id: int
    data: str | bytes
    recipient: str | None


class RoomListener(Protocol):
    """A node's subscriber to the events of one room."""

    def handle_member_update(self, member: Member) -> None:
        """Handle a new or changed roster entry."""

    def handle_member_removal(self, member_id: int, replaced: bool) -> None:
        """Handle a removed roster entry. `replaced` is true if the same identity has joined again."""

    def handle_pose(self, encoded_pose: bytes) -> None:
        """Handle one encoded pose."""

    def handle_expression(self, record: bytes) -> None:
        """Handle one expression record."""

    def handle_voice_packet(self, packet: VoicePacket) -> None:
        """Handle one Opus packet."""

    def handle_app_message(self, message: AppMessage) -> None:
        """Handle one app message."""


class RoomBus(Protocol):
    """The room state and traffic that the nodes share."""

    async def add_listener(self, room: ScopedName, listener: RoomListener) -> None:
        """Notify `listener` of the current members, and then of every event in `room`."""

    async def remove_listener(self, room: ScopedName, listener: RoomListener) -> None:
        """Stop notifying `listener`."""

    async def list_members(self, room: ScopedName) -> list[Member]:
        """Return the current members of `room`."""

    async def find_remote_node(self, room: ScopedName, member_id: int) -> str | None:
        """Return the id of the other node to which a member is connected, or None if there is none."""

    async def add_member(self, room: ScopedName, admit: AdmissionFunction) -> Member:
        """Add the member that `admit` returns, with a new id. It replaces any member with the same identity."""

    async def update_member(self, room: ScopedName, member_id: int, changes: Message) -> None:
        """Update a member, if still present. The keys of `changes` are those of a `member` message."""

    async def remove_member(self, room: ScopedName, member_id: int) -> None:
        """Remove a member, if still present, and notify the listeners."""

    def publish_pose(self, room: ScopedName, encoded_pose: bytes) -> None:
        """Deliver an encoded pose, without blocking."""

    def publish_expression(self, room: ScopedName, record: bytes) -> None:
        """Deliver a stamped expression record, without blocking."""

    def publish_voice(self, room: ScopedName, packet: VoicePacket) -> None:
        """Deliver an Opus packet, without blocking."""

    def publish_message(self, room: ScopedName, message: AppMessage) -> None:
        """Deliver an app message in order, without blocking."""


async def find_member(bus: RoomBus, room: ScopedName, identity: str) -> Member:
    """Return the member of `room` with `identity`, on any node, or raise `NotFoundError`."""
    for member in await bus.list_members(room):
        if member.identity == identity:
            return member
    raise NotFoundError("that identity is not in the room")


def allocate_member_id(last_id: int, used_ids: Container[int]) -> int:
    """Return the next free id. Ids wrap around, so a delayed pose is never attributed to a new member."""
    member_id = last_id % MAX_MEMBER_ID + 1
    while member_id in used_ids:
        member_id = member_id % MAX_MEMBER_ID + 1
    return member_id


@dataclass
class RoomState:
    """One node's view of a room."""

    members: dict[int, Member] = field(default_factory=dict)
    listeners: list[RoomListener] = field(default_factory=list)
    last_id: int = 0

    def upsert_member(self, member: Member) -> None:
        """Add or update a member, and notify the listeners."""
        self.members[member.id] = member
        for listener in self.listeners:
            listener.handle_member_update(member)

    def remove_member(self, member_id: int, replaced: bool) -> None:
        """Remove a member, if still present, and notify the listeners."""
        if self.members.pop(member_id, None):
            for listener in self.listeners:
                listener.handle_member_removal(member_id, replaced)
