"""Forwards a client's voice to its room, and keeps its mute state."""

import asyncio
import time

from aiortc import RTCRtpReceiver

from egocast.errors import GrantError, InputError, LimitError
from egocast.protocol.messages import Message
from egocast.webrtc.encoded_audio import VoicePacket, receive_voice_packets
from egocast_server.media.audio_level_meter import AudioLevelMeter
from egocast_server.media.connection import Connection
from egocast_server.media.rate_limiter import RateLimiter
from egocast_server.rooms.registry import RoomMembership

_MAX_MUTE_UPDATES_PER_S = 5
_MAX_VOICE_PACKETS_PER_S = 200
_MAX_VOICE_BYTES = 1100
_UNSTATED_LEVEL_DBOV = 1  # RFC 6464 cannot express a level above 0.


class VoiceHandler:
    """Handles voice packets and the `mute` control message. The server enforces muting, whatever the client sends.

    The constructor registers the handler with `connection`, which then owns it.

    Args:
        membership: The client's membership of its room.
        connection: The client's connection.
        microphone: The receiver of the client's audio track, or None if the offer sends no audio.
        can_speak: Whether the client's token has the speaker or headset role.
    """

    def __init__(
        self, membership: RoomMembership, connection: Connection, microphone: RTCRtpReceiver | None, can_speak: bool
    ) -> None:
        self._membership = membership
        self._connection = connection
        self._has_microphone = microphone is not None
        self._can_speak = can_speak
        self._is_muted = membership.member.muted
        self._mute_update_task: asyncio.Task[None] | None = None
        self._rate_limiter = RateLimiter(_MAX_VOICE_PACKETS_PER_S, "voice packets")
        self._level_meter = AudioLevelMeter()
        connection.message_handlers["mute"] = self._handle_mute
        if microphone:
            receive_voice_packets(microphone, self._handle_voice_packet, default_level_dbov=_UNSTATED_LEVEL_DBOV)

    def _handle_mute(self, message: Message) -> None:
        is_muted = message.get("muted")
        if not isinstance(is_muted, bool):
            raise InputError("muted must be true or false")
        if not is_muted:
            self._require_voice()
        self._is_muted = is_muted
        if not self._mute_update_task or self._mute_update_task.done():
            self._mute_update_task = asyncio.create_task(self._publish_mute_state())

    async def _publish_mute_state(self) -> None:
        """Publish the latest mute state, at most `_MAX_MUTE_UPDATES_PER_S` times a second."""
        membership = self._membership
        last_sent = None
        while last_sent != self._is_muted:
            last_sent = self._is_muted
            await membership.bus.update_member(membership.room, membership.member.id, {"muted": last_sent})
            await asyncio.sleep(1 / _MAX_MUTE_UPDATES_PER_S)

    def _require_voice(self) -> None:
        if not self._can_speak:
            raise GrantError("speaking needs a token with the speaker or headset role")
        if not self._has_microphone:
            raise InputError("this connection has no voice; join with audio")

    def _handle_voice_packet(self, packet: VoicePacket) -> None:
        try:
            self._require_voice()
            self._rate_limiter.acquire_permit(time.monotonic())
            if len(packet.opus) > _MAX_VOICE_BYTES:
                raise LimitError(f"voice packets are being dropped; the limit is {_MAX_VOICE_BYTES} bytes each")
        except (GrantError, LimitError) as error:
            self._connection.report_error(error)
            return
        if self._is_muted or self._connection.has_ended:
            return
        if packet.level_dbov == _UNSTATED_LEVEL_DBOV:
            packet = packet._replace(level_dbov=self._level_meter.measure_level_dbov(packet.opus))
        membership = self._membership
        membership.bus.publish_voice(membership.room, packet._replace(member_id=membership.member.id))
