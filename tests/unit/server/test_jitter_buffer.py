"""Frame assembly in `VideoJitterBuffer`."""

import random

import pytest
from aiortc.jitterbuffer import JitterBuffer
from aiortc.rtp import RtpPacket

from egocast_server.media.jitter_buffer import LOSS_MARKER, MAX_FRAME_PACKETS, VideoJitterBuffer

FIRST_SEQUENCE = 65_000


def make_packets(frame_packet_counts):
    packets = []
    for frame_index, packet_count in enumerate(frame_packet_counts):
        for index in range(packet_count):
            sequence = (FIRST_SEQUENCE + len(packets)) % 65536
            packet = RtpPacket(marker=index == packet_count - 1, sequence_number=sequence, timestamp=frame_index * 3000)
            packet._data = bytes([sequence % 256])
            packets.append(packet)
    return packets


def assemble_frames(jitter_buffer, packets):
    return [frame.data for packet in packets for frame in jitter_buffer.add(packet)[1]]


def test_frame_at_packet_limit_is_assembled():
    jitter_buffer = VideoJitterBuffer()
    frames = assemble_frames(jitter_buffer, make_packets([MAX_FRAME_PACKETS, 3]))
    assert list(map(len, frames)) == [MAX_FRAME_PACKETS, 3]
    assert not jitter_buffer.has_overflowed


def test_frame_over_packet_limit_is_discarded_whole():
    jitter_buffer = VideoJitterBuffer()
    frames = assemble_frames(jitter_buffer, make_packets([MAX_FRAME_PACKETS + 10, 3]))
    assert list(map(len, frames)) == [3]
    assert jitter_buffer.has_overflowed


@pytest.mark.parametrize("seed", range(3))
def test_output_equals_aiortc_with_loss_and_reordering(seed):
    generator = random.Random(seed)
    packets = make_packets([generator.randint(1, 12) for _ in range(200)])
    arrivals = [(index + generator.uniform(0, 6), packet) for index, packet in enumerate(packets)]
    received = [packet for _, packet in sorted(arrivals, key=lambda arrival: arrival[0]) if generator.random() > 0.01]
    expected = assemble_frames(JitterBuffer(capacity=512, is_video=True), received)
    assert len(expected) > 100
    assert assemble_frames(VideoJitterBuffer(), received) == expected


@pytest.mark.parametrize(
    ("lost_indices", "expected_damage"),
    [
        ({4}, [False, True, False, False]),
        ({5}, [False, True, False, False]),
        ({5, 6}, [False, True, True, False]),
        ({3, 4, 5}, [False, True, False]),
    ],
    ids=["middle of frame", "end of frame", "across frames", "whole frame"],
)
def test_concealment_releases_frames_with_marker(lost_indices, expected_damage):
    jitter_buffer = VideoJitterBuffer()
    jitter_buffer.concealment_timeout_s = 0
    packets = [packet for index, packet in enumerate(make_packets([3] * 4)) if index not in lost_indices]
    frames = assemble_frames(jitter_buffer, packets)
    assert [LOSS_MARKER in frame for frame in frames] == expected_damage
    assert b"".join(frames).replace(LOSS_MARKER, b"") == b"".join(packet._data for packet in packets)


def test_retransmission_within_concealment_timeout_repairs_frame():
    jitter_buffer = VideoJitterBuffer()
    jitter_buffer.concealment_timeout_s = 0.1
    packets = make_packets([3] * 4)
    packets.append(packets.pop(4))
    assert list(map(len, assemble_frames(jitter_buffer, packets))) == [3] * 4
