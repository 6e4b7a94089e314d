"""Sends stored Opus packets to a room in real time, as a microphone would."""

import asyncio
from collections.abc import Iterable
from contextlib import suppress

import av

from egocast import Room
from egocast.webrtc.encoded_audio import AUDIO_SAMPLE_RATE_HZ
from egocast_cli.room_recording.voice import OpusPacket

_MAX_LATENESS_S = 0.25


async def send_voice(room: Room, packets: Iterable[OpusPacket], offset_s: float) -> None:
    """Send each packet when its last sample is due. After a stall, the overdue packets are dropped.

    Args:
        room: A connected room with the option `voice`.
        packets: Contiguous packets.
        offset_s: The time on the room's clock that corresponds to the packets' time 0.
    """
    decoder = av.CodecContext.create("libopus", "r")
    decoder.sample_rate = AUDIO_SAMPLE_RATE_HZ
    decoder.layout = "mono"
    for packet in packets:
        delay_s = offset_s + packet.end_s - room.clock()
        if delay_s < -_MAX_LATENESS_S:
            continue
        await asyncio.sleep(delay_s)
        with suppress(av.FFmpegError):  # A recording holds whatever the speaker sent.
            for frame in decoder.decode(av.Packet(packet.data)):
                room.send_audio(frame.to_ndarray()[0])
