"""Tests that the SDK's views equal those that the server computes from the cameras' images."""

from dataclasses import replace

import av
import cv2
import numpy as np
import pytest

from egocast import REFERENCE_RIG, Recording
from egocast.media.frame_stacking import compute_stacked_size, is_scaled_size
from egocast.media.h264_encoder import H264Encoder
from egocast.media.pixel_formats import copy_input_frames
from egocast.media.uplink_controller import VideoRequest
from egocast.media.view_stacking import ViewStacker
from egocast.protocol.messages import decode_message, encode_message
from egocast_engines.samples import SAMPLES
from egocast_engines.tracker.canonical_views import CANONICAL_VIEWS, compute_min_video_scale, remap_to_canonical_view
from egocast_engines.tracker.frame_converter import FrameConverter, contains_canonical_views, create_view_layout
from support.media import SMALL_RIG


@pytest.fixture(scope="module")
def images():
    return next(Recording.open(SAMPLES["presenting"]).moments()).frames


def compute_view_error(cameras, images, frames, pixel_format=None):
    """Return the larger mean difference of a view from the server's, in levels of 255."""
    scale = compute_min_video_scale(cameras)
    message = encode_message(type="video", scale=scale, views=create_view_layout(cameras).to_dict())
    stacker = ViewStacker(cameras, VideoRequest.from_message(decode_message(message)).views, scale)
    frame = stacker.stack_frames(copy_input_frames(frames, cameras, pixel_format, scale))
    views = FrameConverter(cameras).convert_frame(frame, scale)
    errors = []
    for name, camera in cameras.items():
        actual, expected = (
            remap_to_canonical_view(source[name], camera, CANONICAL_VIEWS[name]) for source in (views, images)
        )
        errors.append(np.abs(actual - expected.astype(int)).mean())
    return max(errors)


@pytest.mark.parametrize("pixel_format", ["rgb24", "bgr24", "rgba", "bgra", "gray", "yuv420p", "nv12", "yuyv422"])
def test_views_match_for_each_pixel_format(images, pixel_format):
    frames = {
        name: av.VideoFrame.from_ndarray(image, "rgb24").reformat(format=pixel_format) for name, image in images.items()
    }
    expected = {name: frame.to_ndarray(format="rgb24") for name, frame in frames.items()}
    arrays = {name: frame.to_ndarray() for name, frame in frames.items()}
    assert compute_view_error(REFERENCE_RIG.cameras, expected, arrays, pixel_format) < 3.5


@pytest.mark.parametrize("size", [(1280, 1022), (641, 481)])
def test_views_match_for_other_image_sizes(images, size):
    cameras = {name: camera.scale_to_size(*size) for name, camera in REFERENCE_RIG.cameras.items()}
    images = {name: cv2.resize(image, size) for name, image in images.items()}
    assert compute_view_error(cameras, images, images) < 3.5


def test_views_are_black_outside_a_narrow_camera(images):
    camera = REFERENCE_RIG.front
    cameras = {"front": replace(camera, size=(384, 200), cy=camera.cy - 92)}
    images = {"front": images["front"][92:292]}
    assert compute_view_error(cameras, images, images) < 3.5


@pytest.mark.parametrize(
    "sizes", [{"front": (384, 384)}, {"back": (512, 512)}, dict.fromkeys(CANONICAL_VIEWS, (512, 384))]
)
def test_frame_of_views_cannot_be_mistaken_for_camera_images(sizes):
    cameras = {name: REFERENCE_RIG.cameras[name].scale_to_size(*size) for name, size in sizes.items()}
    layout = create_view_layout(cameras)
    assert not is_scaled_size((layout.width, layout.height), compute_stacked_size(cameras))


def test_small_cameras_have_no_view_layout():
    assert create_view_layout(SMALL_RIG.cameras) is None


def test_stream_switches_between_images_and_views(images):
    cameras = REFERENCE_RIG.cameras
    encoder = H264Encoder(cameras, 30)
    encoder.scale = 0.5
    decoder = av.CodecContext.create("h264", "r")
    decoder.thread_count = 1
    converter = FrameConverter(cameras)
    for encoder.views in (None, create_view_layout(cameras), None):
        (frame,) = decoder.decode(encoder.encode_frames(copy_input_frames(images, cameras), 0, keyframe=False))
        assert contains_canonical_views(converter.convert_frame(frame, 0.5)) == bool(encoder.views)
