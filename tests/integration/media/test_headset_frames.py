"""Each frame format that `Headset` accepts, as the tracker receives it."""

import itertools
import time
from collections import deque

import av
import cv2
import numpy as np
import pytest

from egocast import Headset, InputError
from egocast_server.tracking import tracked_headset
from support.assertions import assert_tracker_receives_frames
from support.media import SMALL_RIG, make_solid_frames
from support.waiting import collect_events, wait_until

FRAMES = make_solid_frames(SMALL_RIG)


def convert_to_nv12(rgb):
    height, width, _ = rgb.shape
    i420 = cv2.cvtColor(rgb, cv2.COLOR_RGB2YUV_I420)
    interleaved_chroma = i420[height:].reshape(2, -1).T.reshape(height // 2, width)
    return np.vstack([i420[:height], interleaved_chroma])


CONVERSIONS = {
    "bgr24": lambda rgb: rgb[..., ::-1],
    "bgra": lambda rgb: cv2.cvtColor(rgb, cv2.COLOR_RGB2BGRA),
    "yuv420p": lambda rgb: cv2.cvtColor(rgb, cv2.COLOR_RGB2YUV_I420),
    "nv12": convert_to_nv12,
    "yuyv422": lambda rgb: cv2.cvtColor(rgb, cv2.COLOR_RGB2YUV_YUY2),
    None: lambda rgb: av.VideoFrame.from_ndarray(rgb, "rgb24").reformat(128, 128, "yuvj422p"),
}


class HardwareEncoder:
    """Like many hardware encoders, it outputs its SPS and PPS once and separately, and keyframes only on request."""

    def __init__(self, image):
        self.image = image
        self._is_keyframe_requested = False
        self.codec = av.CodecContext.create("libx264", "w")
        self.codec.height, self.codec.width, _ = image.shape
        self.codec.pix_fmt = "yuv420p"
        self.codec.options = {"tune": "zerolatency", "forced-idr": "1", "flags": "+global_header", "g": "99999"}
        self.encode_frame()  # The first keyframe is output before the headset connects.

    def request_keyframe(self):
        self._is_keyframe_requested = True

    def encode_frame(self):
        frame = av.VideoFrame.from_ndarray(self.image, "rgb24")
        frame.pict_type = int(self._is_keyframe_requested)
        self._is_keyframe_requested = False
        return b"".join(map(bytes, self.codec.encode(frame)))


async def connect_h264_headset(server, layout):
    """Return a headset, and its encoders by camera name. The name of a stacked stream is None."""
    headset = await server.connect_client(Headset, "wearer", SMALL_RIG, h264=layout)
    images = FRAMES if layout == "separate" else {None: np.vstack(list(FRAMES.values()))}
    encoders = {camera: HardwareEncoder(image) for camera, image in images.items()}
    headset.on_keyframe_request(lambda camera: encoders[camera].request_keyframe())
    for camera, encoder in encoders.items():
        headset.send_h264(encoder.codec.extradata, time.monotonic(), camera)
    return headset, encoders


@pytest.mark.parametrize("pixel_format", CONVERSIONS)
async def test_pixel_format_keeps_colors(server, tracker_inputs, pixel_format):
    headset = await server.connect_headset("wearer")
    frames = {name: CONVERSIONS[pixel_format](frame) for name, frame in FRAMES.items()}
    await assert_tracker_receives_frames(
        tracker_inputs, 64, on_poll=lambda: headset.send_frames(frames, pixel_format=pixel_format)
    )


async def test_grayscale_keeps_full_range(server, tracker_inputs):
    headset = await server.connect_headset("wearer")
    frames = {"front": np.full((64, 64), 10, np.uint8), "back": np.full((64, 64), 245, np.uint8)}
    received_frames = await wait_until(
        lambda: tracker_inputs and tracker_inputs[-1].frames, lambda: headset.send_frames(frames)
    )
    assert [np.median(frame) for frame in received_frames.values()] == pytest.approx([10, 245], abs=3)


@pytest.mark.parametrize("layout", ["stacked", "separate"])
async def test_h264_from_encoder_started_before_join_is_decoded(server, tracker_inputs, layout):
    headset, encoders = await connect_h264_headset(server, layout)
    errors = collect_events(headset.on_error)

    def send_access_units():
        capture_time_s = time.monotonic()
        for camera, encoder in encoders.items():
            headset.send_h264(encoder.encode_frame(), capture_time_s, camera)

    await assert_tracker_receives_frames(tracker_inputs, 64, on_poll=send_access_units)
    assert not errors


async def test_separate_streams_are_paired_by_capture_time(server, tracker_inputs):
    headset, encoders = await connect_h264_headset(server, "separate")
    levels = itertools.cycle(range(20, 240, 20))
    delayed_back_frames = deque()

    def send_with_late_back_camera():
        capture_time_s = time.monotonic()
        encoders["front"].image = encoders["back"].image = np.full((64, 64, 3), next(levels), np.uint8)
        headset.send_h264(encoders["front"].encode_frame(), capture_time_s, "front")
        delayed_back_frames.append((encoders["back"].encode_frame(), capture_time_s))
        if len(delayed_back_frames) > 3:
            headset.send_h264(*delayed_back_frames.popleft(), "back")

    def list_pairs():
        return [sensor_frame.frames for sensor_frame in tracker_inputs if len(sensor_frame.frames) == 2]

    await wait_until(lambda: len(list_pairs()) >= 20, send_with_late_back_camera)
    differences = [pair["front"].mean() - pair["back"].mean() for pair in list_pairs()]
    assert max(map(abs, differences)) < 8


async def test_missing_camera_is_reported_while_other_is_tracked(server, tracker_inputs, monkeypatch):
    monkeypatch.setattr(tracked_headset, "_MAX_UNPAIRED_S", 0.2)
    headset, encoders = await connect_h264_headset(server, "separate")
    errors = collect_events(headset.on_error)
    await wait_until(
        lambda: errors, lambda: headset.send_h264(encoders["front"].encode_frame(), time.monotonic(), "front")
    )
    assert "only one camera is being tracked" in str(errors[0])
    await assert_tracker_receives_frames(tracker_inputs, 64, names=["front"])


async def test_send_h264_rejects_length_prefixed_access_unit(server):
    headset, _ = await connect_h264_headset(server, "stacked")
    with pytest.raises(InputError, match="Annex B"):
        headset.send_h264(b"\0\0\0\x09 length first")


async def test_h264_headset_rejects_raw_frames(server):
    headset, _ = await connect_h264_headset(server, "stacked")
    with pytest.raises(InputError, match="h264"):
        headset.send_frames(FRAMES)
