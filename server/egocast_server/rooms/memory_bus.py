"""The room bus of a standalone node."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from egocast.protocol.messages import Member, Message
from egocast.webrtc.encoded_audio import VoicePacket
from egocast_server.auth.scoped_name import ScopedName
from egocast_server.rooms.bus import AdmissionFunction, AppMessage, RoomBus, RoomListener, RoomState, allocate_member_id


class InMemoryRoomBus(RoomBus):
    """Holds every room in this process.

    `on_membership_change` receives a room's members after a join or a departure.
    """

    def __init__(self, on_membership_change: Callable[[ScopedName, Iterable[Member]], None] = lambda *_: None) -> None:
        self._on_membership_change = on_membership_change
        self._rooms: dict[ScopedName, RoomState] = {}

    async def add_listener(self, room: ScopedName, listener: RoomListener) -> None:
        state = self._rooms.setdefault(room, RoomState())
        state.listeners.append(listener)
        for member in state.members.values():
            listener.handle_member_update(member)

    async def remove_listener(self, room: ScopedName, listener: RoomListener) -> None:
        self._rooms[room].listeners.remove(listener)
        self._remove_room_if_unused(room)

    async def list_members(self, room: ScopedName) -> list[Member]:
        return list(self._rooms[room].members.values()) if room in self._rooms else []

    async def find_remote_node(self, room: ScopedName, member_id: int) -> str | None:
        return None

    async def add_member(self, room: ScopedName, admit: AdmissionFunction) -> Member:
        state = self._rooms.setdefault(room, RoomState())
        member = admit(list(state.members.values()))
        for replaced_id in [other.id for other in state.members.values() if other.identity == member.identity]:
            state.remove_member(replaced_id, replaced=True)
        state.last_id = allocate_member_id(state.last_id, state.members)
        member = replace(member, id=state.last_id)
        state.upsert_member(member)
        self._on_membership_change(room, state.members.values())
        return member

    async def update_member(self, room: ScopedName, member_id: int, changes: Message) -> None:
        member = self._rooms[room].members.get(member_id) if room in self._rooms else None
        if member and (changed := member.apply_changes(changes)) != member:
            self._rooms[room].upsert_member(changed)

    async def remove_member(self, room: ScopedName, member_id: int) -> None:
        if room in self._rooms:
            self._rooms[room].remove_member(member_id, replaced=False)
            self._on_membership_change(room, self._rooms[room].members.values())
            self._remove_room_if_unused(room)

    def publish_pose(self, room: ScopedName, encoded_pose: bytes) -> None:
        for listener in self._get_listeners(room):
            listener.handle_pose(encoded_pose)

    def publish_expression(self, room: ScopedName, record: bytes) -> None:
        for listener in self._get_listeners(room):
            listener.handle_expression(record)

    def publish_voice(self, room: ScopedName, packet: VoicePacket) -> None:
        for listener in self._get_listeners(room):
            listener.handle_voice_packet(packet)

    def publish_message(self, room: ScopedName, message: AppMessage) -> None:
        for listener in self._get_listeners(room):
            listener.handle_app_message(message)

    def _get_listeners(self, room: ScopedName) -> list[RoomListener]:
        return self._rooms[room].listeners if room in self._rooms else []

    def _remove_room_if_unused(self, room: ScopedName) -> None:
        if not self._rooms[room].members and not self._rooms[room].listeners:
            del self._rooms[room]
