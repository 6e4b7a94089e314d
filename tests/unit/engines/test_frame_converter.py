"""Tests of the conversion of decoded frames to camera images."""

import av
import cv2
import numpy as np
import pytest
from av.video.reformatter import ColorRange, Colorspace

from egocast.devices.rig import REFERENCE_RIG
from egocast.errors import InputError
from egocast_engines.tracker.frame_converter import FrameConverter

CAMERAS = REFERENCE_RIG.cameras


def create_frame(width, height, **options):
    coarse_image = np.random.default_rng(0).integers(40, 220, (8, 4, 3), np.uint8)
    image = cv2.resize(coarse_image, (width, height))
    return image, av.VideoFrame.from_ndarray(image, "rgb24").reformat(format="yuv420p", **options)


@pytest.mark.parametrize(
    ("width", "scale", "expected_width"),
    [(384, 1, 384), (384, 0.5, 192), (768, 0.5, 192), (192, 1, 192), (300, 0.5, 300)],
)
def test_frame_is_halved_no_further_than_the_scale(width, scale, expected_width):
    images = FrameConverter(CAMERAS).convert_frame(create_frame(width, 2 * width)[1], scale)
    assert {name: image.shape for name, image in images.items()} == dict.fromkeys(
        CAMERAS, (expected_width, expected_width, 3)
    )


@pytest.mark.parametrize("options", [{}, {"dst_colorspace": Colorspace.ITU709}, {"dst_color_range": ColorRange.JPEG}])
def test_halved_frame_keeps_its_colors(options):
    image, frame = create_frame(384, 768, **options)
    images = FrameConverter(CAMERAS).convert_frame(frame, 0.5)
    expected = cv2.resize(image, (192, 384), interpolation=cv2.INTER_AREA)
    assert np.abs(np.concatenate([images["front"], images["back"]]) - expected.astype(int)).mean() < 2


def test_wrong_aspect_ratio_is_reported_with_the_original_size():
    with pytest.raises(InputError, match="video is 768×768"):
        FrameConverter(CAMERAS).convert_frame(create_frame(768, 768)[1], 0.5)
