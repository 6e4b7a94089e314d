"""The video bitrate outside a capture, and its cost in joint error. It uses no network, so host load has no effect."""

import math
import time
from unittest.mock import patch

import av
import numpy as np

from benchmarks.results import BenchmarkResult
from egocast import Recording, SensorFrame
from egocast.media import h264_encoder
from egocast.media.pixel_formats import copy_input_frames
from egocast_engines.body_model import load_body_model
from egocast_engines.samples import SAMPLES
from egocast_engines.tracker import Tracker, TrackerState
from egocast_engines.tracker.canonical_views import compute_min_video_scale
from egocast_engines.tracker.frame_converter import FrameConverter, create_view_layout

_SAMPLE_DIRECTORIES = tuple(SAMPLES.values())
_RELEASE_BITRATE = 486_000
_MAX_PAYLOAD_BYTES = 1160
_PACKET_HEADER_BYTES = 64  # IPv4, UDP, RTP with its extensions, and the SRTP tag.


def measure_recording(directory, tracker, sends_views):
    """Return the kbit/s with headers, the mean joint error in mm, and the CPU ms to encode and to decode a frame."""
    recording = Recording.open(directory)
    cameras = recording.rig.cameras
    scale = compute_min_video_scale(cameras)
    max_bitrate = h264_encoder.compute_view_bitrate(recording.fps) if sends_views else _RELEASE_BITRATE
    encoder = h264_encoder.H264Encoder(cameras, recording.fps, max_bitrate)
    encoder.scale = scale
    encoder.views = create_view_layout(cameras) if sends_views else None
    converter = FrameConverter(cameras)
    decoder = av.CodecContext.create("h264", "r")
    decoder.thread_count = 1
    state = TrackerState(recording.rig)
    rows = []
    for sensor_frame, ground_truth in zip(recording.moments(), np.load(directory / "truth.npz")["joints"], strict=True):
        start_s = time.thread_time()
        packet = encoder.encode_frames(copy_input_frames(sensor_frame.frames, cameras), sensor_frame.time_s, False)
        encoded_s = time.thread_time()
        (frame,) = decoder.decode(packet)
        decoded_s = time.thread_time()
        images = converter.convert_frame(frame, scale)
        (pose,) = tracker.track_batch([(state, SensorFrame(sensor_frame.time_s, images, sensor_frame.tracking))])
        _, joints = pose.compute_forward_kinematics(load_body_model().compute_skeleton(state.posed_betas).joints)
        error_m = np.linalg.norm(joints[: len(ground_truth)] - ground_truth, axis=-1).mean()
        byte_count = packet.size + _PACKET_HEADER_BYTES * math.ceil(packet.size / _MAX_PAYLOAD_BYTES)
        durations_s = np.diff([start_s, encoded_s, decoded_s])
        rows.append([8 * byte_count * recording.fps / 1000, 1000 * error_m, *(1000 * durations_s)])
    return np.mean(rows, axis=0)


async def measure_uplink_bitrate(_, directories=_SAMPLE_DIRECTORIES):
    tracker = Tracker()
    current = np.mean([measure_recording(path, tracker, sends_views=True) for path in directories], axis=0)
    with patch.object(h264_encoder, "_MAX_SUPERFAST_PIXELS", 0):
        release = np.mean([measure_recording(path, tracker, sends_views=False) for path in directories], axis=0)
    return [
        BenchmarkResult("Video outside a capture, with headers, kbit/s", current[0], at_most=200, baseline=release[0]),
        BenchmarkResult("Mean joint error, mm", current[1], at_most=release[1] + 1, baseline=release[1]),
        BenchmarkResult("Scaling and encoding, CPU ms per frame", current[2], baseline=release[2]),
        BenchmarkResult("Decoding, CPU ms per frame", current[3], baseline=release[3]),
    ]
