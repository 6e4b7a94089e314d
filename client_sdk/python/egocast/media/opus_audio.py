"""Opus encoding of a client's microphone, and decoding of the room's voice slots."""

import math
import time
from collections.abc import Callable
from contextlib import suppress

import av
import numpy as np
from numpy.typing import ArrayLike

from egocast.array_types import FloatArray
from egocast.errors import InputError
from egocast.protocol.messages import VOICE_SLOT_COUNT
from egocast.webrtc.encoded_audio import (
    AUDIO_SAMPLE_RATE_HZ,
    SILENT_DBOV,
    OpusRtpSender,
    VoicePacket,
    compute_sequence_delta,
    receive_voice_packets,
)
from egocast.webrtc.peer import Peer

_SAMPLES_PER_PACKET = AUDIO_SAMPLE_RATE_HZ // 50
_BITRATE = 32_000
_INT16_FULL_SCALE = 32768
_MIN_POWER = 1e-20


def convert_to_float_samples(samples: ArrayLike) -> FloatArray:
    """Copy int16 or float `samples`, of shape (N,), to float32 from -1 to 1, or raise `InputError`."""
    array = np.asarray(samples)
    is_int16 = array.dtype == np.int16
    has_supported_dtype = is_int16 or array.dtype.kind == "f"
    if array.ndim != 1 or not has_supported_dtype or not np.isfinite(array).all():
        raise InputError(f"audio is {array.dtype} {array.shape}; it must be one row of int16 or of finite floats")
    normalized = array / _INT16_FULL_SCALE if is_int16 else array.clip(-1, 1)
    return normalized.astype(np.float32)


class OpusAudio:
    """The audio streams of one connection."""

    def __init__(
        self, peer: Peer, on_audio: Callable[[int, FloatArray], None], on_packet: Callable[[VoicePacket], None]
    ) -> None:
        """Add the audio transceivers to `peer`. `on_audio` receives a member id and the samples of each packet."""
        directions = ["sendrecv"] + ["recvonly"] * (VOICE_SLOT_COUNT - 1)
        transceivers = [peer.connection.addTransceiver("audio", direction) for direction in directions]
        for transceiver in transceivers:
            receive_voice_packets(transceiver.receiver, _SlotDecoder(on_audio, on_packet).decode_packet)
        self._rtp_sender = OpusRtpSender(transceivers[0].sender)
        self._encoder = av.CodecContext.create("libopus", "w")
        self._encoder.sample_rate = AUDIO_SAMPLE_RATE_HZ
        self._encoder.layout = "mono"
        self._encoder.format = "flt"
        self._encoder.bit_rate = _BITRATE
        self._encoder.options = {"application": "voip", "fec": "1", "packet_loss": "5"}
        self._pending_samples = np.zeros(0, np.float32)
        self._packet_count = 0

    def send_samples(self, samples: FloatArray) -> None:
        """Buffer `samples`, and send each complete packet of 20 ms."""
        self._pending_samples = np.concatenate([self._pending_samples, samples])
        while len(self._pending_samples) >= _SAMPLES_PER_PACKET:
            packet_samples, self._pending_samples = np.split(self._pending_samples, [_SAMPLES_PER_PACKET])
            frame = av.AudioFrame.from_ndarray(packet_samples[None], "flt", "mono")
            frame.sample_rate = AUDIO_SAMPLE_RATE_HZ
            power = float(np.mean(packet_samples**2)) + _MIN_POWER
            level_dbov = max(round(10 * math.log10(power)), SILENT_DBOV)
            for opus in self._encoder.encode(frame):
                self._packet_count += 1
                packet = VoicePacket(
                    member_id=0,
                    sequence=self._packet_count,
                    timestamp=self._packet_count * _SAMPLES_PER_PACKET,
                    level_dbov=level_dbov,
                    opus=bytes(opus),
                )
                self._rtp_sender.send_packet(packet, time.monotonic())


class _SlotDecoder:
    """Decodes one voice slot. It drops late packets, and resets the codec when the speaker changes."""

    def __init__(self, on_audio: Callable[[int, FloatArray], None], on_packet: Callable[[VoicePacket], None]) -> None:
        self._on_audio = on_audio
        self._on_packet = on_packet
        self._last_packet: VoicePacket | None = None

    def decode_packet(self, packet: VoicePacket) -> None:
        if self._last_packet and compute_sequence_delta(self._last_packet.sequence, packet.sequence) <= 0:
            return
        if not self._last_packet or self._last_packet.member_id != packet.member_id:
            self._decoder = av.CodecContext.create("libopus", "r")
            self._decoder.sample_rate = AUDIO_SAMPLE_RATE_HZ
            self._decoder.layout = "mono"
        self._last_packet = packet
        self._on_packet(packet)
        with suppress(av.FFmpegError):  # The server forwards payloads without validating them.
            for frame in self._decoder.decode(av.Packet(packet.opus)):
                self._on_audio(packet.member_id, convert_to_float_samples(frame.to_ndarray()[0]))
