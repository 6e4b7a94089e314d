"""Rooms that span nodes. Local clients are served first, so their meeting continues while NATS is down."""

import asyncio
import logging
import random
import time
from contextlib import AsyncExitStack, suppress
from dataclasses import replace

import msgpack
from nats.aio.msg import Msg
from nats.js.errors import KeyNotFoundError, KeyWrongLastSequenceError

from egocast.errors import EgocastError
from egocast.protocol.messages import Member, Message
from egocast.protocol.pose_codec import decode_pose_header
from egocast.webrtc.encoded_audio import VoicePacket
from egocast_server.auth.scoped_name import ScopedName
from egocast_server.cluster.nats_rpc import RENEWAL_INTERVAL_S, REQUEST_TIMEOUT_S, NatsClusterRpc
from egocast_server.cluster.requests import RemoveMember, UpdateMember
from egocast_server.cluster.rpc import NoRespondersError
from egocast_server.errors import ClusterUnavailableError
from egocast_server.rooms.bus import AdmissionFunction, AppMessage, RoomListener, RoomState, allocate_member_id
from egocast_server.rooms.memory_bus import InMemoryRoomBus
from egocast_server.rooms.replicated_roster import ReplicatedRoster, RosterEntry
from egocast_server.storage.nats_blob_store import NatsBlobStore
from egocast_server.storage.quarantine import log_unreadable_record, quarantine_record
from egocast_server.storage.records import PARSE_ERRORS

_MIN_WRITE_INTERVAL_S = 0.05
_MAX_BACKOFF_S = 0.02
_log = logging.getLogger(__name__)


async def _load_roster(rpc: NatsClusterRpc, room: ScopedName) -> tuple[ReplicatedRoster | None, int]:
    """Return the roster, and the revision that a write must name. An unreadable roster is quarantined."""
    key = room.compute_storage_key("room")
    try:
        entry = await rpc.rooms_bucket.get(key)
    except KeyNotFoundError:
        return None, 0
    stored = entry.value or b""
    revision = entry.revision or 0
    try:
        return ReplicatedRoster.from_bytes(stored), revision
    except PARSE_ERRORS as error:  # Each node restores its own members with its next write.
        log_unreadable_record(key, error)
        await quarantine_record(NatsBlobStore(rpc), key, stored)
        return None, revision


class _RoomReplica(RoomState):
    """This node's copy of one room. Each write repeats all local entries, which repairs any missed update."""

    def __init__(self, rpc: NatsClusterRpc, room: ScopedName, lease_s: float) -> None:
        super().__init__()
        self.subject = f"egocast.{room.compute_storage_key('room')}"
        self.entries: dict[int, RosterEntry] = {}
        self.has_remote_members = False
        self.changed = asyncio.Event()
        self._rpc = rpc
        self._room = room
        self._lease_s = lease_s
        self._latest_roster = ReplicatedRoster()
        self._write_lock = asyncio.Lock()

    def upsert_member(self, member: Member) -> None:
        self.entries[member.id] = self.entries[member.id]._replace(member=member)
        super().upsert_member(member)

    def remove_member(self, member_id: int, replaced: bool) -> None:
        self.entries.pop(member_id, None)
        super().remove_member(member_id, replaced)

    async def write_roster(self, admit: AdmissionFunction | None = None) -> int:
        """Renew the local entries, add the member that `admit` returns, and return the last allocated id."""
        async with self._rpc.apply_request_timeout(), self._write_lock:
            while True:
                stored, revision = await _load_roster(self._rpc, self._room)
                roster = self._build_next_roster(stored or self._latest_roster, admit)
                with suppress(KeyWrongLastSequenceError):
                    await self._rpc.rooms_bucket.update(
                        self._room.compute_storage_key("room"), roster.to_bytes(), revision
                    )
                    break
                await asyncio.sleep(random.uniform(0, _MAX_BACKOFF_S))
            if not stored or roster.entries != stored.entries:
                self._rpc.publish_message(f"{self.subject}.roster", roster.to_bytes())
            self._apply_roster(roster, [roster.entries[roster.last_id]] if admit else [])
            return roster.last_id

    async def handle_message(self, message: Msg) -> None:
        """Apply a message that another node has published."""
        kind = message.subject.rpartition(".")[2]
        if kind == "roster":
            roster = ReplicatedRoster.from_bytes(message.data)
            async with self._write_lock:
                if roster.version > self._latest_roster.version:
                    self._apply_roster(roster, [])
        for listener in self.listeners:
            if kind == "pose" and decode_pose_header(message.data)[0] in self.members:
                listener.handle_pose(message.data)
            elif kind == "expression":
                listener.handle_expression(message.data)
            elif kind == "voice":
                listener.handle_voice_packet(VoicePacket(*msgpack.unpackb(message.data)))
            elif kind == "message":
                listener.handle_app_message(AppMessage(*msgpack.unpackb(message.data)))

    def _list_local_entries(self) -> list[RosterEntry]:
        return [entry for entry in self.entries.values() if entry.node_id == self._rpc.node_id]

    def _build_next_roster(self, roster: ReplicatedRoster, admit: AdmissionFunction | None) -> ReplicatedRoster:
        node_id = self._rpc.node_id
        now_s = time.time()
        last_id = roster.last_id
        roster = roster.restore_optional_keys(self.entries)
        if self._rpc.connected_duration_s > self._lease_s:  # After an outage, the peers need time to renew.
            roster = roster.remove_expired_entries(now_s)
        version = max(roster.version + 1, self._latest_roster.version + 1, time.time_ns())
        entries = roster.merge_node_entries(node_id, self._list_local_entries())
        if admit:
            last_id = allocate_member_id(last_id, entries)
            new_member = replace(admit([entry.member for entry in entries.values()]), id=last_id)
            entries = roster.merge_node_entries(
                node_id, [*self._list_local_entries(), RosterEntry(node_id, version, new_member)]
            )
        lease_ends_s = {**roster.lease_ends_s, node_id: now_s + self._lease_s}
        return ReplicatedRoster(version, last_id, entries, lease_ends_s, self._room)

    def _apply_roster(self, roster: ReplicatedRoster, new_entries: list[RosterEntry]) -> None:
        roster = roster.restore_optional_keys(self.entries)
        self._latest_roster = roster
        entries = roster.merge_node_entries(self._rpc.node_id, [*self._list_local_entries(), *new_entries])
        self.has_remote_members = any(entry.node_id != self._rpc.node_id for entry in entries.values())
        identities = {entry.member.identity for entry in entries.values()}
        for member_id, entry in list(self.entries.items()):
            if member_id not in entries or entries[member_id].join_version != entry.join_version:
                self.remove_member(member_id, replaced=entry.member.identity in identities)
        for member_id, entry in entries.items():
            if self.entries.get(member_id) != entry:
                self.entries[member_id] = entry
                self.upsert_member(entry.member)


class NatsRoomBus(InMemoryRoomBus):
    """Each roster is one key that is updated by compare-and-swap, so limits, seats and ids are exact across nodes."""

    def __init__(self, rpc: NatsClusterRpc, lease_s: float) -> None:
        super().__init__()
        self._rpc = rpc
        self._lease_s = lease_s
        self._replicas: dict[ScopedName, _RoomReplica] = {}
        self._renewal_tasks: set[asyncio.Task[None]] = set()
        rpc.register_handler(UpdateMember, self._handle_update_request)
        rpc.register_handler(RemoveMember, self._handle_remove_request)

    async def add_listener(self, room: ScopedName, listener: RoomListener) -> None:
        if room not in self._replicas:
            replica = _RoomReplica(self._rpc, room, self._lease_s)
            subscription = AsyncExitStack()
            await subscription.enter_async_context(
                self._rpc.subscribe_subject(f"{replica.subject}.*", replica.handle_message)
            )
            self._replicas[room] = replica
            task = asyncio.create_task(self._run_renewal_loop(room, replica, subscription))
            self._renewal_tasks.add(task)
            task.add_done_callback(self._renewal_tasks.discard)
        self._rooms[room] = self._replicas[room]
        await super().add_listener(room, listener)

    async def list_members(self, room: ScopedName) -> list[Member]:
        return [entry.member for entry in (await self._get_entries(room)).values()]

    async def find_remote_node(self, room: ScopedName, member_id: int) -> str | None:
        entry = (await self._get_entries(room)).get(member_id)
        return entry.node_id if entry and entry.node_id != self._rpc.node_id else None

    async def add_member(self, room: ScopedName, admit: AdmissionFunction) -> Member:
        replica = self._replicas[room]
        member_id = await replica.write_roster(admit)
        return replica.members[member_id]

    async def update_member(self, room: ScopedName, member_id: int, changes: Message) -> None:
        await self._call_owner_node(UpdateMember(room, member_id, changes))

    async def remove_member(self, room: ScopedName, member_id: int) -> None:
        await self._call_owner_node(RemoveMember(room, member_id))

    def publish_pose(self, room: ScopedName, encoded_pose: bytes) -> None:
        super().publish_pose(room, encoded_pose)
        self._publish_to_cluster(room, "pose", encoded_pose)

    def publish_expression(self, room: ScopedName, record: bytes) -> None:
        super().publish_expression(room, record)
        self._publish_to_cluster(room, "expression", record)

    def publish_voice(self, room: ScopedName, packet: VoicePacket) -> None:
        super().publish_voice(room, packet)
        self._publish_to_cluster(room, "voice", msgpack.packb(packet))

    def publish_message(self, room: ScopedName, message: AppMessage) -> None:
        super().publish_message(room, message)
        self._publish_to_cluster(room, "message", msgpack.packb(message))

    async def close(self) -> None:
        """Wait until the last removals are written. Entries that remain expire with their lease."""
        with suppress(TimeoutError):
            await asyncio.wait_for(asyncio.gather(*self._renewal_tasks), REQUEST_TIMEOUT_S)

    def _publish_to_cluster(self, room: ScopedName, kind: str, payload: bytes) -> None:
        if (replica := self._replicas.get(room)) and replica.has_remote_members:
            self._rpc.publish_message(f"{replica.subject}.{kind}", payload)

    def _remove_room_if_unused(self, room: ScopedName) -> None:
        self._replicas[room].changed.set()

    async def _run_renewal_loop(self, room: ScopedName, replica: _RoomReplica, subscription: AsyncExitStack) -> None:
        async with subscription:
            while replica.listeners or replica.changed.is_set():
                with suppress(TimeoutError):
                    await asyncio.wait_for(replica.changed.wait(), min(RENEWAL_INTERVAL_S, self._lease_s / 4))
                replica.changed.clear()
                try:
                    await replica.write_roster()
                except EgocastError as error:
                    if self._rpc.is_connected:
                        _log.warning("a roster was not renewed: %s", error)
                await asyncio.sleep(_MIN_WRITE_INTERVAL_S)
            del self._replicas[room], self._rooms[room]

    async def _get_entries(self, room: ScopedName) -> dict[int, RosterEntry]:
        if room in self._replicas:
            return self._replicas[room].entries
        async with self._rpc.apply_request_timeout():
            roster, _ = await _load_roster(self._rpc, room)
        return roster.remove_expired_entries(time.time()).entries if roster else {}

    async def _call_owner_node(self, request: UpdateMember | RemoveMember) -> None:
        node_id = await self.find_remote_node(ScopedName(*request.room), request.member_id)
        if node_id is None:
            await self._rpc.call_local_node(request)
            return
        try:
            await self._rpc.call_node(node_id, request)
        except NoRespondersError:
            raise ClusterUnavailableError("that participant's node has stopped; retry after they reconnect") from None

    async def _handle_update_request(self, request: UpdateMember) -> None:
        room = ScopedName(*request.room)
        if replica := self._replicas.get(room):
            await super().update_member(room, request.member_id, request.changes)
            replica.changed.set()

    async def _handle_remove_request(self, request: RemoveMember) -> None:
        await super().remove_member(ScopedName(*request.room), request.member_id)
