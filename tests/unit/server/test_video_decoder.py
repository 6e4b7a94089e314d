"""`VideoDecoder` with a real H.264 stream and a decoder that is made too slow for it."""

import asyncio
import time

import numpy as np
import pytest

from egocast.media.h264_encoder import H264Encoder
from egocast_engines.paths import DEFAULT_MODEL_PATHS
from egocast_server.media.encoded_frame import EncodedFrame
from egocast_server.tracking.decoder_load_monitor import DecoderLoadMonitor
from egocast_server.tracking.messages import WorkerOptions
from egocast_server.tracking.video_decoder import VideoDecoder
from support.media import SMALL_RIG, make_gray_frames

FPS = 50
KEYFRAME_INTERVAL = 40
OPTIONS = WorkerOptions(DEFAULT_MODEL_PATHS, None, thread_count=1, max_side_px=2048, max_fps=120)


class SlowCodec:
    def __init__(self, codec, duration_s):
        self.name = codec.name
        self._codec = codec
        self._duration_s = duration_s

    def decode(self, packet):
        time.sleep(self._duration_s)
        return self._codec.decode(packet)


class RecordingSink:
    video_scale = 1

    def __init__(self):
        self.call_soon_threadsafe = asyncio.get_running_loop().call_soon_threadsafe
        self.latencies_s = []
        self.errors = []

    def post_message(self, message):
        pass

    def handle_decoded_frames(self, frames, capture_time_s, arrival_s, decode_s):
        self.latencies_s.append(time.monotonic() - capture_time_s)

    def report_error(self, error):
        self.errors.append(str(error))


def create_encoded_frame(packet, capture_time_s, is_keyframe):
    camera_names = tuple(SMALL_RIG.cameras)
    return EncodedFrame(camera_names, "h264", bytes(packet), capture_time_s, time.monotonic(), is_keyframe, False)


async def test_first_frame_is_decoded_on_calling_thread():
    sink = RecordingSink()
    packet = H264Encoder(SMALL_RIG.cameras, FPS).encode_frames(make_gray_frames(SMALL_RIG, 0), 0, True)
    VideoDecoder(SMALL_RIG.cameras, OPTIONS, sink).submit_frame(create_encoded_frame(packet, 0, is_keyframe=True))
    assert len(sink.latencies_s) == 1


@pytest.mark.parametrize("slowdown", [1.1, 2])
async def test_slow_decoder_outputs_fresh_frames_and_reports_overload(monkeypatch, slowdown):
    create_codec = VideoDecoder._create_codec
    monkeypatch.setattr(VideoDecoder, "_create_codec", lambda *args: SlowCodec(create_codec(*args), slowdown / FPS))
    sink = RecordingSink()
    decoder = VideoDecoder(SMALL_RIG.cameras, OPTIONS, sink)
    encoder = H264Encoder(SMALL_RIG.cameras, FPS)
    blocked_s = 0
    frame_count = 5 * KEYFRAME_INTERVAL
    start_s = time.monotonic()
    for index in range(frame_count):
        capture_time_s = start_s + index / FPS
        await asyncio.sleep(capture_time_s - time.monotonic())
        is_keyframe = index % KEYFRAME_INTERVAL == 0  # Like FFmpeg, the sender ignores keyframe requests.
        packet = encoder.encode_frames(make_gray_frames(SMALL_RIG, index), capture_time_s, is_keyframe)
        submit_s = time.monotonic()
        decoder.submit_frame(create_encoded_frame(packet, capture_time_s, is_keyframe))
        blocked_s += time.monotonic() - submit_s
    decoder.close()
    await asyncio.to_thread(decoder._thread.join)
    assert blocked_s < 0.1 * frame_count / FPS
    assert len(sink.latencies_s) > frame_count / 6
    assert np.median(sink.latencies_s) < 0.3
    assert f"too heavy, so frames are being dropped: it is 64×128 at {FPS} fps" in sink.errors[0]


def test_burst_after_stall_is_not_overload():
    monitor = DecoderLoadMonitor(max_fps=120)
    overloads = []
    for index in range(300):
        burst_index, index_in_burst = divmod(index, 30)
        start_s = burst_index + index_in_burst / 1000
        overloads.append(monitor.record_frame(index / 30, start_s, start_s + 0.001, has_backlog=True))
    assert not any(overloads)
