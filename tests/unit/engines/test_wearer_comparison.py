"""Comparison of new keyframes with a stored avatar."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from egocast.recording.recording import Recording
from egocast_engines.avatar import build_avatar, compare_wearer, is_automatic_avatar, rescale_avatar
from egocast_engines.samples import SAMPLES
from egocast_engines.segmentation import interpolate_skin_color
from support.avatar_inspection import recolor_top, select_keyframes, transform_keyframes

FIRST_BUILD_FRAME_COUNT = 100


@pytest.fixture(scope="module")
def first_input(tracker, sensor_frames):
    return select_keyframes(tracker, sensor_frames[:FIRST_BUILD_FRAME_COUNT]).create_build_input()


@pytest.fixture(scope="module")
def stored_glb(first_input):
    return build_avatar(first_input).glb


@pytest.fixture(scope="module")
def later_input(tracker, sensor_frames):
    """Later keyframes of the same subject, at the reduced resolution that tracking needs."""
    selector = select_keyframes(tracker, sensor_frames[-FIRST_BUILD_FRAME_COUNT:], lambda image: cv2.pyrDown(image))
    return selector.create_build_input()


def relight_keyframes(build_input, gain, gamma=1):
    return transform_keyframes(
        build_input, lambda image: (255 * (image / 255) ** gamma * gain).clip(0, 255).astype(np.uint8)
    )


@pytest.mark.parametrize(
    ("gain", "gamma"),
    [(1, 1), (0.35, 1), (1.6, 1), ((1.2, 1, 0.7), 1), ((0.75, 0.95, 1.25), 1), (1, 0.7), (1, 1.4)],
    ids=["unchanged", "dim", "bright", "warm", "cool", "low_contrast", "high_contrast"],
)
def test_same_subject_in_other_lighting_is_same(stored_glb, later_input, gain, gamma):
    assert compare_wearer(stored_glb, relight_keyframes(later_input, gain, gamma)) == "same"


@pytest.mark.parametrize("gain", [0.4, 3.5])
def test_avatar_from_badly_exposed_video_matches_subject(first_input, later_input, gain):
    assert compare_wearer(build_avatar(relight_keyframes(first_input, gain)).glb, later_input) == "same"


@pytest.mark.parametrize(
    "transform_image",
    [np.zeros_like, lambda image: cv2.convertScaleAbs(image, alpha=4), lambda image: image[..., [1, 1, 1]].copy()],
    ids=["black", "clipped", "grayscale"],
)
def test_unusable_images_are_unknown(stored_glb, later_input, transform_image):
    assert compare_wearer(stored_glb, transform_keyframes(later_input, transform_image)) == "unknown"


@pytest.mark.parametrize("color", [(0.15, 0.25, 0.7), (0.7, 0.1, 0.15), (0.15, 0.5, 0.2), (0.08, 0.08, 0.08)], ids=str)
def test_other_top_is_different(stored_glb, later_input, color):
    build_input = transform_keyframes(later_input, lambda image: recolor_top(image, color))
    assert compare_wearer(stored_glb, build_input) == "different"


def test_skin_colored_top_matches_avatar_with_fallback_color(first_input, later_input):
    def recolor_like_skin(image):
        return recolor_top(image, interpolate_skin_color(0.3))

    glb = build_avatar(transform_keyframes(first_input, recolor_like_skin)).glb
    assert compare_wearer(glb, transform_keyframes(later_input, recolor_like_skin)) == "same"


def test_other_subject_is_different(tracker, stored_glb):
    recording = Recording.open(SAMPLES["presenting"])
    sensor_frames = list(recording.moments())[:FIRST_BUILD_FRAME_COUNT]
    build_input = select_keyframes(tracker, sensor_frames, rig=recording.rig).create_build_input()
    assert compare_wearer(stored_glb, build_input) == "different"


@pytest.mark.parametrize("eye_height_m", [1.3, 1.98])
def test_other_height_is_different(stored_glb, later_input, eye_height_m):
    assert compare_wearer(rescale_avatar(stored_glb, eye_height_m).glb, later_input) == "different"


def test_height_is_ignored_without_head_tracking(stored_glb, later_input):
    tall_glb = rescale_avatar(stored_glb, 1.98).glb
    assert compare_wearer(tall_glb, replace(later_input, has_head_tracking=False)) == "same"


def test_avatar_from_headset_is_automatic(stored_glb):
    assert is_automatic_avatar(stored_glb)
