"""One participant's voice as Opus packets: in the journal, on a continuous timeline, and in an Ogg file."""

import math
import struct
from collections import deque
from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import av

from egocast.errors import InputError
from egocast.webrtc.encoded_audio import AUDIO_SAMPLE_RATE_HZ, VoicePacket
from egocast_cli.room_recording.journal import Record, read_records

_RTP_TIMESTAMP = struct.Struct("<I")
_TIMESTAMP_MODULUS = 1 << 32
ENCODER_DELAY_SAMPLES = 312
"""The look-ahead of libopus, which an Ogg file declares as its pre-skip."""
# The samples in one frame, for each configuration of a packet's first byte (RFC 6716, section 3.1).
_FRAME_SAMPLE_COUNTS = [480, 960, 1920, 2880] * 3 + [480, 960] * 2 + [120, 240, 480, 960] * 4
_MAX_PACKET_SAMPLES = 5760
SILENT_PACKETS = (b"\xf8\xff\xfe", b"\xe0\xff\xfe")
"""20 ms and 2.5 ms of silence."""
_MAX_TIMESTAMP_STEP_S = 0.2
_LOOKAHEAD_PACKET_COUNT = 25
_MIN_PACKETS_TO_ADD_DELAY = 10
_MAX_DRIFT_SAMPLES = 720
"""Packets are contiguous while the timeline is within 15 ms of their times."""


class OpusPacket(NamedTuple):
    """A packet whose decoded samples start at `time_s`."""

    time_s: float
    data: bytes

    @property
    def end_s(self) -> float:
        """The time after the last sample."""
        return self.time_s + count_samples(self.data) / AUDIO_SAMPLE_RATE_HZ


def count_samples(opus: bytes) -> int:
    """Return the duration of an Opus packet at 48 kHz, or 0 if its header is invalid."""
    if not opus:
        return 0
    table_of_contents = opus[0]
    explicit_frame_count = opus[1] & 0x3F if len(opus) > 1 else 0
    frame_count = (1, 2, 2, explicit_frame_count)[table_of_contents & 3]
    sample_count = frame_count * _FRAME_SAMPLE_COUNTS[table_of_contents >> 3]
    return sample_count if sample_count <= _MAX_PACKET_SAMPLES else 0


def create_voice_record(packet: VoicePacket, sent_s: float) -> Record:
    """Return the journal record of a packet that its speaker sent at `sent_s`, just after its last sample."""
    time_s = sent_s - (count_samples(packet.opus) + ENCODER_DELAY_SAMPLES) / AUDIO_SAMPLE_RATE_HZ
    return Record(time_s, _RTP_TIMESTAMP.pack(packet.timestamp) + packet.opus)


class _StreamPacket(NamedTuple):
    """`media_time_s` follows the RTP timestamps. Packets with one `talkspurt_index` have consecutive timestamps."""

    talkspurt_index: int
    media_time_s: float
    offset_s: float
    """The recorded time minus `media_time_s`. Network jitter only increases it."""
    data: bytes


def _read_stream_packets(path: Path) -> Iterator[_StreamPacket]:
    talkspurt_index = 0
    media_time_s = 0.0
    previous_timestamp = 0
    previous_time_s = -math.inf
    for time_s, payload in read_records(path):
        data = payload[_RTP_TIMESTAMP.size :]
        if not count_samples(data) or not math.isfinite(time_s):
            continue
        (timestamp,) = _RTP_TIMESTAMP.unpack_from(payload)
        step_s = (timestamp - previous_timestamp) % _TIMESTAMP_MODULUS / AUDIO_SAMPLE_RATE_HZ
        talkspurt_index += step_s > _MAX_TIMESTAMP_STEP_S or math.isinf(previous_time_s)
        media_time_s += step_s
        previous_timestamp = timestamp
        previous_time_s = time_s
        yield _StreamPacket(talkspurt_index, media_time_s, time_s - media_time_s, data)


def _remove_jitter(talkspurt: Iterator[_StreamPacket]) -> Iterator[OpusPacket]:
    """Time each packet by its timestamp and the least offset among the packets that follow it."""
    window: deque[_StreamPacket] = deque()
    offset_s = math.inf
    while True:
        while len(window) < _LOOKAHEAD_PACKET_COUNT and (packet := next(talkspurt, None)):
            window.append(packet)
        if not window:
            return
        least_offset_s = min(packet.offset_s for packet in window)
        offset_s = least_offset_s if len(window) >= _MIN_PACKETS_TO_ADD_DELAY else min(offset_s, least_offset_s)
        packet = window.popleft()
        yield OpusPacket(packet.media_time_s + offset_s, packet.data)


def read_voice_stream(path: Path, start_s: float) -> Iterator[OpusPacket]:
    """Yield a journal's voice as contiguous packets, with silence in its gaps, and with times relative to `start_s`."""
    position = -ENCODER_DELAY_SAMPLES
    for _, talkspurt in groupby(_read_stream_packets(path), lambda packet: packet.talkspurt_index):
        for packet in _remove_jitter(talkspurt):
            target_position = round((packet.time_s - start_s) * AUDIO_SAMPLE_RATE_HZ)
            if position - target_position > _MAX_DRIFT_SAMPLES:
                continue
            if target_position - position > _MAX_DRIFT_SAMPLES:
                for silence in SILENT_PACKETS:
                    while position + count_samples(silence) <= target_position:
                        yield OpusPacket(position / AUDIO_SAMPLE_RATE_HZ, silence)
                        position += count_samples(silence)
            yield OpusPacket(position / AUDIO_SAMPLE_RATE_HZ, packet.data)
            position += count_samples(packet.data)


def write_ogg_opus(path: Path, packets: Iterable[OpusPacket]) -> None:
    """Write the result of `read_voice_stream` as a mono Ogg Opus file, without decoding it."""
    with av.open(path, "w", format="ogg") as container:
        stream = container.add_stream("libopus", AUDIO_SAMPLE_RATE_HZ, layout="mono")
        container.start_encoding()
        for time_s, data in packets:
            packet = av.Packet(data)
            packet.stream = stream
            packet.time_base = Fraction(1, AUDIO_SAMPLE_RATE_HZ)
            packet.pts = packet.dts = round(time_s * AUDIO_SAMPLE_RATE_HZ)
            packet.duration = count_samples(data)
            container.mux(packet)


def read_ogg_opus(path: Path, start_s: float = 0.0) -> Iterator[OpusPacket]:
    """Yield the packets of an Ogg Opus file, with times relative to `start_s`, or raise `InputError`."""
    try:
        with av.open(path, format="ogg") as container:
            if [stream.codec_context.codec.canonical_name for stream in container.streams.audio] != ["opus"]:
                raise InputError(f"{path} must contain exactly one Opus stream")
            for packet in container.demux(audio=0):
                if packet.pts is not None:
                    yield OpusPacket(packet.pts / AUDIO_SAMPLE_RATE_HZ - start_s, bytes(packet))
    except av.FFmpegError as error:
        raise InputError(f"{path} is not a valid Ogg Opus file: {error.strerror}") from None
