"""Tests of the placement of recorded Opus packets on a timeline."""

import numpy as np
import pytest

from egocast.webrtc.encoded_audio import VoicePacket
from egocast_cli.demo_conversation import SPEECH_DIRECTORY
from egocast_cli.room_recording.journal import append_record
from egocast_cli.room_recording.voice import (
    SILENT_PACKETS,
    create_voice_record,
    read_ogg_opus,
    read_voice_stream,
    write_ogg_opus,
)
from egocast_engines.samples import SAMPLES

PACKET_S = 0.02
PACKET_SAMPLES = 960
ENCODER_DELAY_S = 0.0065
TABLE_OF_CONTENTS = b"\x78"  # One hybrid frame of 20 ms.


def write_stream(path, indices, delays_s, timestamp_indices=None):
    """Record the packet that starts at each of `indices` times 20 ms. Its payload is its index."""
    for index, delay_s, timestamp_index in zip(indices, delays_s, timestamp_indices or indices, strict=True):
        timestamp = (timestamp_index * PACKET_SAMPLES - 50_000) % 2**32
        packet = VoicePacket(1, 0, timestamp, 0, TABLE_OF_CONTENTS + index.to_bytes(2))
        append_record(path, create_voice_record(packet, 100 + (index + 1) * PACKET_S + delay_s))
    return path


def compute_errors_s(packets):
    return [
        packet.time_s + ENCODER_DELAY_S - int.from_bytes(packet.data[1:]) * PACKET_S
        for packet in packets
        if packet.data not in SILENT_PACKETS
    ]


def test_jitter_and_loss_leave_packets_at_their_times(tmp_path):
    indices = [index for index in range(40, 600) if index % 37]
    delays_s = np.random.default_rng(0).exponential(0.02, len(indices))
    errors_s = compute_errors_s(read_voice_stream(write_stream(tmp_path / "voice", indices, delays_s), 100))
    assert len(errors_s) == len(indices)
    assert np.abs(errors_s).max() < 0.005


@pytest.mark.parametrize("pause_packet_count", [15, 3000])
def test_pause_without_timestamp_gap_is_kept(tmp_path, pause_packet_count):
    indices = [*range(50), *range(50 + pause_packet_count, 100 + pause_packet_count)]
    path = write_stream(tmp_path / "voice", indices, np.zeros(100), list(range(100)))
    assert compute_errors_s(read_voice_stream(path, 100)) == pytest.approx([0] * 100, abs=0.003)


@pytest.mark.parametrize("drift", [-0.001, 0.001])
def test_clock_drift_does_not_accumulate(tmp_path, drift):
    indices = list(range(5000))
    delays_s = np.array(indices) * PACKET_S * drift
    errors_s = compute_errors_s(read_voice_stream(write_stream(tmp_path / "voice", indices, delays_s), 100))
    assert errors_s[-1] == pytest.approx(delays_s[-1], abs=0.02)


def test_ogg_file_preserves_packets_and_times(tmp_path):
    packets = list(read_voice_stream(write_stream(tmp_path / "voice", list(range(60, 90)), np.full(30, 0.006)), 100))
    write_ogg_opus(tmp_path / "voice.opus", packets)
    assert list(read_ogg_opus(tmp_path / "voice.opus")) == packets


def test_demo_speech_files_have_one_duration():
    end_times_s = {list(read_ogg_opus(SPEECH_DIRECTORY / f"{name}.opus"))[-1].end_s for name in SAMPLES}
    assert len(end_times_s) == 1
