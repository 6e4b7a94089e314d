"""The rooms in which this node has clients."""

from collections import Counter
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from functools import partial

from egocast.protocol.expression_codec import stamp_expression
from egocast.protocol.messages import Member
from egocast_server.auth.scoped_name import ScopedName
from egocast_server.rooms.bus import AdmissionFunction, RoomBus
from egocast_server.rooms.local_room import LocalRoom, RoomClient


@dataclass(frozen=True)
class RoomMembership:
    """One connection's membership of a room."""

    bus: RoomBus
    room: ScopedName
    _local_room: LocalRoom
    _initial_member: Member

    @property
    def member(self) -> Member:
        """The member's current roster entry."""
        return self._local_room.roster.get(self._initial_member.id, self._initial_member)

    def publish_expression(self, record: bytes) -> None:
        """Send a valid record, whose time is on the server's clock, to the room as this member's."""
        self.bus.publish_expression(self.room, stamp_expression(record, self._initial_member.id))


class RoomRegistry:
    """Subscribes to a room's events while at least one of its members is connected to this node."""

    def __init__(self, bus: RoomBus) -> None:
        self._bus = bus
        self._rooms: dict[ScopedName, LocalRoom] = {}
        self._reference_counts = Counter[ScopedName]()

    @asynccontextmanager
    async def join_room(
        self, room: ScopedName, admit: AdmissionFunction, client: RoomClient
    ) -> AsyncIterator[RoomMembership]:
        """Add `client` to `room` until the context exits. Callers must not enter concurrently."""
        async with AsyncExitStack() as cleanup:
            if room not in self._rooms:
                listener = LocalRoom(partial(self._bus.publish_expression, room))
                await self._bus.add_listener(room, listener)
                self._rooms[room] = listener
            local_room = self._rooms[room]
            self._reference_counts[room] += 1
            cleanup.push_async_callback(self._release_room, room)
            member = await self._bus.add_member(room, admit)
            cleanup.push_async_callback(self._bus.remove_member, room, member.id)
            local_room.clients[member.id] = client
            client.connection.peer.control.on("open", lambda: local_room.send_initial_state(member.id))
            yield RoomMembership(self._bus, room, local_room, member)

    async def _release_room(self, room: ScopedName) -> None:
        self._reference_counts[room] -= 1
        if not self._reference_counts[room]:
            del self._reference_counts[room]
            await self._bus.remove_listener(room, self._rooms.pop(room))
