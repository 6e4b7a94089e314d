"""Tests of the validation, stacking and splitting of camera frames."""

import av
import numpy as np
import pytest

from egocast import REFERENCE_RIG, InputError, Rig
from egocast.media.frame_stacking import FrameStacker, compute_stacked_size, split_stacked_image
from egocast.media.pixel_formats import copy_input_frames
from support.media import SMALL_RIG, make_solid_frames

UNEVEN_RIG = Rig(REFERENCE_RIG.front.scale_to_size(81, 48), REFERENCE_RIG.back.scale_to_size(40, 33))
FRONT_COLOR = (200, 40, 40)
BACK_COLOR = (40, 40, 200)


def stack_to_rgb(frames, cameras, scale=1):
    return FrameStacker(cameras, scale).stack_frames(copy_input_frames(frames, cameras)).to_ndarray(format="rgb24")


def test_split_inverts_stacking_for_odd_sizes():
    rng = np.random.default_rng(0)
    frames = {name: rng.integers(0, 255, camera.size[::-1], np.uint8) for name, camera in UNEVEN_RIG.cameras.items()}
    image = stack_to_rgb(frames, UNEVEN_RIG.cameras)
    assert image.shape[1::-1] == compute_stacked_size(UNEVEN_RIG.cameras) == (82, 82)
    for name, frame in split_stacked_image(image, UNEVEN_RIG.cameras).items():
        np.testing.assert_allclose(frame[..., 1].astype(int), frames[name], atol=3)


def test_split_scales_regions_of_downscaled_image():
    image = np.vstack(list(make_solid_frames(REFERENCE_RIG).values()))[::2, ::2]
    front, back = split_stacked_image(image, REFERENCE_RIG.cameras).values()
    assert front.shape == back.shape == (192, 192, 3)
    assert (front == FRONT_COLOR).all()
    assert (back == BACK_COLOR).all()


@pytest.mark.parametrize("scale", [0.5, 0.25])
def test_stacker_scales_odd_sizes_in_proportion(scale):
    rig = Rig(REFERENCE_RIG.front.scale_to_size(243, 144), REFERENCE_RIG.back.scale_to_size(120, 99))
    image = stack_to_rgb(make_solid_frames(rig), rig.cameras, scale)
    assert image.shape[:2] == pytest.approx([244 * scale] * 2, abs=2)
    for frame, color in zip(split_stacked_image(image, rig.cameras).values(), [FRONT_COLOR, BACK_COLOR], strict=True):
        assert abs(frame[2:-2, :-2].astype(int) - color).max() <= 4


def test_split_rejects_stretched_image():
    with pytest.raises(InputError, match="video is 400×768"):
        split_stacked_image(np.zeros((768, 400, 3), np.uint8), REFERENCE_RIG.cameras)


def test_input_arrays_are_copied():
    frames = make_solid_frames(SMALL_RIG)
    copied_frames = copy_input_frames(frames, SMALL_RIG.cameras)
    frames["front"][:] = 0
    assert tuple(copied_frames["front"].to_ndarray()[0, 0]) == FRONT_COLOR


@pytest.mark.parametrize(
    ("back_frames", "expected_message"),
    [
        ({}, "the rig's cameras are"),
        ({"back": np.zeros((40, 33, 3), np.uint8)}, r"back frame .* \(33, 40, 3\)"),
        ({"back": np.zeros((33, 40, 3))}, "float64"),
        ({"back": av.VideoFrame(64, 32)}, "64×32; the rig needs 40×33"),
        ({"back": av.VideoFrame(420, 330)}, "420×330; the rig needs 40×33"),
    ],
)
def test_frames_that_do_not_match_rig_are_rejected(back_frames, expected_message):
    with pytest.raises(InputError, match=expected_message):
        copy_input_frames({"front": np.zeros((48, 81, 3), np.uint8), **back_frames}, UNEVEN_RIG.cameras)
