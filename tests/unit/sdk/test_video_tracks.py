"""Tests of the H.264 encoder, the capture time SEI and the outgoing tracks."""

import asyncio
import threading

import av
import numpy as np
import pytest

from egocast.media import video_tracks
from egocast.media.h264_encoder import H264Encoder, RtpTimestamper
from egocast.media.video_tracks import EncodingVideoTrack, H264PassthroughTrack
from egocast.protocol.capture_time_sei import SEI_UUID, insert_capture_time_sei, parse_capture_time_sei
from support.media import SMALL_RIG, make_gray_frames


@pytest.mark.parametrize("time_s", [0.0, -2.5, 1_800_000_000.000001])
def test_decoder_accepts_capture_time_sei(time_s):
    encoder = H264Encoder(SMALL_RIG.cameras, 30)
    decoder = av.CodecContext.create("h264", "r")
    for _ in range(2):  # The first frame also contains x264's version SEI.
        access_unit = bytes(encoder.encode_frames(make_gray_frames(SMALL_RIG), time_s, keyframe=False))
        assert parse_capture_time_sei(access_unit) == time_s
        (frame,) = decoder.decode(av.Packet(access_unit))
    assert any(bytes(data).startswith(SEI_UUID) for data in frame.side_data.values())


@pytest.mark.parametrize(
    "capture_times_s",
    [(7, 7.1, 7.2, 7.3), (7, 7.1, 2, 2.1), (7, 67, 7.2, 7.3), (0, 0, 0, 0)],
    ids=["regular", "step back", "outlier", "constant"],
)
def test_rtp_time_follows_real_time_across_capture_time_jumps(capture_times_s):
    timestamper = RtpTimestamper(iter([0, 0.1, 0.2, 0.3]).__next__)
    assert [timestamper.advance_pts(time_s) for time_s in capture_times_s] == [0, 9000, 18000, 27000]


def test_missing_or_truncated_sei_gives_none():
    assert parse_capture_time_sei(b"\0\0\1\x65 picture") is None
    assert parse_capture_time_sei(insert_capture_time_sei(b"", 123.456)[:-3]) is None


async def test_encoding_track_sends_newest_frame_with_requested_type():
    track = EncodingVideoTrack(H264Encoder(SMALL_RIG.cameras, 30))
    frames = make_gray_frames(SMALL_RIG)

    async def submit_and_receive(*times_s):
        for time_s in times_s:
            track.submit_frame(frames, time_s)
        data = bytes(await asyncio.wait_for(track.recv(), 60))
        return parse_capture_time_sei(data), b"\0\0\1\x65" in data

    assert await submit_and_receive(1, 2, 3) == (3, True)
    assert await submit_and_receive(4) == (4, False)
    track.request_keyframe()
    assert await submit_and_receive(5) == (5, True)


@pytest.mark.parametrize(
    ("max_inline_s", "changes_scale", "is_inline"), [(1, False, True), (1, True, False), (0, False, False)]
)
async def test_only_a_quick_frame_is_encoded_by_the_caller(monkeypatch, max_inline_s, changes_scale, is_inline):
    monkeypatch.setattr(video_tracks, "_MAX_INLINE_ENCODING_S", max_inline_s)
    track = EncodingVideoTrack(H264Encoder(SMALL_RIG.cameras, 30))
    threads = []
    encode_frames = track.encoder.encode_frames

    def record_thread(*arguments):
        threads.append(threading.current_thread())
        return encode_frames(*arguments)

    monkeypatch.setattr(track.encoder, "encode_frames", record_thread)
    for time_s in (0, 1):
        receiver = asyncio.create_task(track.recv())
        await asyncio.sleep(0)
        track.submit_frame(make_gray_frames(SMALL_RIG), time_s)
        assert parse_capture_time_sei(bytes(await receiver)) == time_s
        track.encoder.scale = 0.5 if changes_scale else 1
    assert [thread is threading.current_thread() for thread in threads] == [False, is_inline]


async def test_passthrough_backlog_is_dropped_until_requested_keyframe():
    requests = []
    track = H264PassthroughTrack(lambda: requests.append(True))
    for frame in range(100):
        track.submit_frame(b"\0\0\1\x41", frame in (0, 98), frame)
    assert [parse_capture_time_sei(bytes(await track.recv())) for _ in range(2)] == [98, 99]
    assert len(requests) == 1


def test_bitrate_change_applies_without_keyframe():
    encoder = H264Encoder(SMALL_RIG.cameras, 30, max_bitrate=200_000)
    generator = np.random.default_rng(0)

    def encode_noise(frame_count):
        images = generator.integers(0, 256, (frame_count, 64, 64), np.uint8)
        frames = [dict.fromkeys(SMALL_RIG.cameras, av.VideoFrame.from_ndarray(image, "gray")) for image in images]
        return b"".join(bytes(encoder.encode_frames(item, 0, keyframe=False)) for item in frames)

    encode_noise(30)
    for bitrate in (100_000, 400_000):
        encoder.max_bitrate = bitrate
        stream = encode_noise(60)
        assert 4 * len(stream) == pytest.approx(bitrate, rel=0.15)
        assert b"\0\0\1\x65" not in stream
