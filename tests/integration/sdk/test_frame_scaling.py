"""Tests of frame downscaling, on a bundled recording."""

import av
import cv2
import numpy as np
import pytest

from egocast import REFERENCE_RIG, Recording
from egocast.media.frame_stacking import FrameStacker
from egocast.media.pixel_formats import copy_input_frames
from egocast_engines.samples import SAMPLES


@pytest.mark.parametrize("scale", [0.25, 0.125])
@pytest.mark.parametrize("wrap_image", [np.asarray, av.VideoFrame.from_ndarray], ids=["array", "VideoFrame"])
def test_row_decimation_preserves_downscaled_image(scale, wrap_image):
    cameras = {"front": REFERENCE_RIG.front.scale_to_size(1280, 1022)}
    sensor_frame = next(Recording.open(SAMPLES["presenting"]).moments())
    frames = {"front": wrap_image(cv2.resize(sensor_frame.frames["front"], (1280, 1022)))}
    stacker = FrameStacker(cameras, scale)
    decimated_frames = copy_input_frames(frames, cameras, scale=scale)
    assert decimated_frames["front"].height == pytest.approx(2 * scale * 1022, abs=1)
    expected = stacker.stack_frames(copy_input_frames(frames, cameras)).to_ndarray().astype(int)
    assert abs(stacker.stack_frames(decimated_frames).to_ndarray() - expected).mean() < 1
