"""Relays the events of one room from the bus to the clients that are connected to this node."""

import asyncio
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from egocast.errors import ReplacedError
from egocast.protocol.expression_codec import read_member_id
from egocast.protocol.messages import Member, encode_message
from egocast.webrtc.encoded_audio import OpusRtpSender, VoicePacket
from egocast_server.media.connection import Connection
from egocast_server.rooms.active_speakers import SPEAKING_HOLD_S, ActiveSpeakerSelector
from egocast_server.rooms.bus import AppMessage
from egocast_server.rooms.expression_broadcaster import ExpressionBroadcaster
from egocast_server.rooms.pose_broadcaster import PoseBroadcaster

_EXPRESSION_REPUBLISH_DELAY_S = 0.25


@dataclass(frozen=True)
class RoomClient:
    """A connection, and which of the room's traffic it receives."""

    connection: Connection
    is_watching: bool
    """If false, the client receives no media, and only the roster entries of itself and of recorders."""
    audio_senders: Sequence[OpusRtpSender]
    """One for each voice slot, or none."""
    receives_expressions: bool


class LocalRoom:
    """This node's `RoomListener` for one room. `publish_expression` sends a record to every node, including this."""

    def __init__(self, publish_expression: Callable[[bytes], None]) -> None:
        self.roster: dict[int, Member] = {}
        self.clients: dict[int, RoomClient] = {}
        self._pose_broadcaster = PoseBroadcaster()
        self._expression_broadcaster = ExpressionBroadcaster(self._pose_broadcaster.get_neighbor_ids)
        self._publish_expression = publish_expression
        self._speaker_selector = ActiveSpeakerSelector()
        self._last_speakers_message = self._encode_speakers_message()
        self._speakers_timer: asyncio.TimerHandle | None = None

    def send_initial_state(self, member_id: int) -> None:
        """Send the roster and `welcome` to a client whose control channel has just opened."""
        if not (client := self.clients.get(member_id)):
            return
        for member in self.roster.values():
            if self._is_member_visible(member_id, member):
                client.connection.send_message(encode_message(type="member", **member.to_dict()))
        client.connection.send_message(encode_message(type="welcome", id=member_id))
        if client.is_watching:
            client.connection.send_message(self._last_speakers_message)
            self._pose_broadcaster.add_receiver(member_id, client.connection.peer.poses)
            if client.receives_expressions:
                self._expression_broadcaster.add_receiver(member_id, client.connection.peer)

    def handle_member_update(self, member: Member) -> None:
        if member.id not in self.roster:
            asyncio.get_running_loop().call_later(_EXPRESSION_REPUBLISH_DELAY_S, self._republish_expressions, member.id)
        self.roster[member.id] = member
        message = encode_message(type="member", **member.to_dict())
        for client_id, client in self.clients.items():
            if self._is_member_visible(client_id, member):
                client.connection.send_message(message)
        if member.muted:
            self._speaker_selector.remove_member(member.id)
            self._broadcast_speakers()

    def handle_member_removal(self, member_id: int, replaced: bool) -> None:
        self._pose_broadcaster.remove_member(member_id)
        self._expression_broadcaster.remove_member(member_id)
        self._speaker_selector.remove_member(member_id)
        if client := self.clients.pop(member_id, None):
            client.connection.request_close(
                ReplacedError("this identity has joined the room from somewhere else") if replaced else None
            )
        member = self.roster.pop(member_id)
        self._broadcast_speakers()
        for client_id, client in self.clients.items():
            if self._is_member_visible(client_id, member):
                client.connection.send_message(
                    encode_message(type="left", id=member_id, replaced=replaced and client.is_watching)
                )

    def handle_pose(self, encoded_pose: bytes) -> None:
        self._pose_broadcaster.enqueue_pose(encoded_pose)

    def handle_expression(self, record: bytes) -> None:
        if read_member_id(record) in self.roster:
            self._expression_broadcaster.enqueue_record(record)

    def handle_voice_packet(self, packet: VoicePacket) -> None:
        now_s = time.monotonic()
        speaker = self.roster.get(packet.member_id)
        if not speaker or speaker.muted:
            return
        if (slot := self._speaker_selector.assign_slot(speaker.id, packet.level_dbov, now_s)) is None:
            return
        self._broadcast_speakers()
        for member_id, client in self.clients.items():
            if client.is_watching and client.audio_senders and member_id != speaker.id:
                client.audio_senders[slot].send_packet(packet, now_s)

    def handle_app_message(self, message: AppMessage) -> None:
        encoded = encode_message(type="app", id=message.sender_id, data=message.data)
        for member_id, client in self.clients.items():
            if message.recipient is None:
                is_recipient = member_id != message.sender_id
            else:
                is_recipient = self.roster[member_id].identity == message.recipient
            if is_recipient and client.is_watching:
                client.connection.send_message(encoded)

    def _republish_expressions(self, new_member_id: int) -> None:
        """Send the state of this node's motionless clients to a new member's node, which may be new to the room."""
        if new_member_id not in self.clients:
            for record in self._expression_broadcaster.collect_idle_records(self.clients).values():
                self._publish_expression(record)

    def _is_member_visible(self, client_id: int, member: Member) -> bool:
        return self.clients[client_id].is_watching or member.id == client_id or member.recording

    def _encode_speakers_message(self) -> bytes:
        return encode_message(
            type="speakers",
            slots=self._speaker_selector.slots,
            speaking=self._speaker_selector.list_active_speakers(time.monotonic()),
        )

    def _broadcast_speakers(self) -> None:
        if (message := self._encode_speakers_message()) != self._last_speakers_message:
            self._last_speakers_message = message
            for client in self.clients.values():
                if client.is_watching:
                    client.connection.send_message(message)
        if not self._speakers_timer and self._speaker_selector.list_active_speakers(time.monotonic() - SPEAKING_HOLD_S):
            self._speakers_timer = asyncio.get_running_loop().call_later(SPEAKING_HOLD_S, self._handle_speakers_timer)

    def _handle_speakers_timer(self) -> None:
        """Update the active speakers, because a voice may stop without a final quiet packet."""
        self._speakers_timer = None
        self._broadcast_speakers()
