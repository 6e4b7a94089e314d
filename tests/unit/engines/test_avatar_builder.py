"""Avatars from a headset's video. The subject has a yellow top, blue trousers and dark skin."""

import pickle
from dataclasses import fields, replace

import av
import cv2
import numpy as np
import onnx
import pytest

from egocast.body.glb import Glb
from egocast.devices.tracking import Placement, Tracking
from egocast.errors import EgocastError
from egocast_engines.avatar import (
    AppearanceLayers,
    BuildStages,
    build_avatar,
    build_from_appearance,
    get_placeholder_glb,
)
from egocast_engines.avatar.geometry import orthographic_views
from egocast_engines.avatar.geometry.posed_body import PosedBody
from egocast_engines.avatar.inference.clothing_surface import reconstruct_clothing
from egocast_engines.avatar.inference.networks import load_networks
from egocast_engines.avatar.inference.occupancy_inputs import SILHOUETTE_CHANNEL, OccupancyInput
from egocast_engines.avatar.observation.keyframe_set import KeyframeSet
from egocast_engines.body_model import SHAPE_COUNT, load_body_model
from egocast_engines.color import compute_color_similarity
from egocast_engines.paths import AVATAR_WEIGHTS_DIRECTORY, ModelPaths
from egocast_engines.segmentation import interpolate_skin_color
from support.avatar_inspection import (
    assert_dressed,
    assert_within_limits,
    find_yellow_pixels,
    has_skirt,
    recolor_top,
    sample_colors_at,
    sample_named_colors,
    select_keyframes,
)

TOP_COLOR = np.array([0.9, 0.62, 0.15])
TROUSERS_COLOR = np.array([0.22, 0.34, 0.56])
SKIN_COLOR = interpolate_skin_color(0.3)
FIRST_BUILD_FRAME_COUNT = 110
STAGES_WITH_OWN_TESTS = {"skirt_classification", "hair_classification", "texture_projection"}


@pytest.fixture(scope="module")
def build_input(tracker, sensor_frames):
    return select_keyframes(tracker, sensor_frames).create_build_input()


@pytest.fixture(scope="module")
def avatar(build_input):
    return build_avatar(pickle.loads(pickle.dumps(build_input)))


@pytest.fixture(scope="module")
def first_frames(sensor_frames):
    return sensor_frames[:FIRST_BUILD_FRAME_COUNT]


def build_after_one_minute(selector):
    return build_avatar(replace(selector.create_build_input(), observed_duration_s=60))


@pytest.mark.parametrize(
    ("position_name", "expected_color"),
    [("chest", TOP_COLOR), ("back", TOP_COLOR), ("forearm", SKIN_COLOR), ("forehead", SKIN_COLOR)],
)
def test_avatar_has_subject_colors(avatar, position_name, expected_color):
    np.testing.assert_allclose(sample_named_colors(avatar.glb)[position_name], expected_color, atol=0.13)


def test_avatar_has_hue_of_shadowed_trousers(avatar):
    gains = sample_named_colors(avatar.glb)["shin"] / TROUSERS_COLOR
    assert 0.65 < gains.mean() < 1.2
    assert np.ptp(gains) < 0.2


def test_avatar_has_subject_height(avatar):
    assert load_body_model().compute_skeleton(avatar.betas).height_m == pytest.approx(1.649, abs=0.035)
    assert avatar.height_source == "measured"


def test_avatar_has_reconstructed_trousers(avatar):
    assert avatar.shape == "clothed"
    assert Glb.from_bytes(avatar.glb).document["extras"]["shape"] == "clothed"
    assert not has_skirt(avatar.glb)


def test_avatar_has_subject_garments_and_hair(avatar):
    appearance = avatar.layers.resolve()
    assert (appearance.top_sleeves, appearance.bottom_type, appearance.hair_length) == ("short", "trousers", "short")


def test_stored_layers_give_same_avatar_without_video(avatar):
    assert build_from_appearance(AppearanceLayers.from_bytes(avatar.layers.to_bytes())).glb == avatar.glb


def test_build_keeps_edits_of_owner(build_input):
    avatar = build_avatar(build_input, layers=AppearanceLayers().with_patch({"top": {"color": "#2040a0"}}))
    colors = sample_named_colors(avatar.glb)
    np.testing.assert_allclose(colors["chest"], np.array([0x20, 0x40, 0xA0]) / 255, atol=0.08)
    np.testing.assert_allclose(colors["forearm"], SKIN_COLOR, atol=0.13)


def test_avatar_is_within_size_limits(avatar):
    assert_within_limits(avatar.glb)


def test_vrm_license_allows_commercial_use_by_owner_only(avatar):
    metadata = Glb.from_bytes(avatar.glb).document["extensions"]["VRMC_vrm"]["meta"]
    assert metadata["commercialUsage"] == "corporation"
    assert metadata["avatarPermission"] == "onlyAuthor"
    assert metadata["allowRedistribution"] is False


def test_early_build_is_provisional(avatar):
    assert avatar.quality == "provisional"


def test_late_build_is_final(tracker, first_frames):
    assert build_after_one_minute(select_keyframes(tracker, first_frames)).quality == "final"


def test_build_is_not_due_before_first_interval(tracker, sensor_frames):
    assert not select_keyframes(tracker, sensor_frames[:70]).is_build_due()


def test_build_is_due_until_input_is_created(tracker, first_frames):
    selector = select_keyframes(tracker, first_frames)
    assert selector.is_build_due()
    selector.create_build_input()
    assert not selector.is_build_due()


def test_build_without_head_tracking_is_never_final(tracker, first_frames):
    untracked_frames = [replace(frame, tracking=None) for frame in first_frames]
    assert build_after_one_minute(select_keyframes(tracker, untracked_frames)).quality == "provisional"


@pytest.mark.parametrize(
    "transform_position",
    [lambda position: 100 * position, lambda position: position - (0, 1.55, 0)],
    ids=["centimeters", "origin_at_eye_level"],
)
def test_implausible_tracking_gives_no_avatar(tracker, first_frames, transform_position):
    def transform_frame(frame):
        head = Placement(transform_position(frame.tracking.head.position), frame.tracking.head.orientation_xyzw)
        return replace(frame, tracking=Tracking(frame.time_s, head))

    selector = select_keyframes(tracker, map(transform_frame, first_frames))
    assert not selector.is_build_due()
    assert build_after_one_minute(selector).quality == "fallback"


def test_print_on_chest_is_projected_at_low_confidence(tracker, sensor_frames):
    band_color = np.uint8([30, 60, 190])

    def add_band(image):
        is_band = np.abs(np.arange(384) - 192)[None, :, None] < 22
        return np.where(find_yellow_pixels(image) & is_band, band_color, image)

    build_input = select_keyframes(tracker, sensor_frames, add_band).create_build_input()
    # Real footage often has this confidence throughout.
    keyframes = tuple(replace(keyframe, quality=0.2 * keyframe.quality) for keyframe in build_input.keyframes)
    build_input = replace(build_input, keyframes=keyframes)
    avatar = build_avatar(build_input)
    plain_avatar = build_avatar(build_input, stages=BuildStages(texture_projection=False))
    assert plain_avatar.layers.get_layer("headset").top_print is None
    (red, _, blue), beside_band = sample_colors_at(avatar.glb, [(0, 1.38, 0.09), (0.12, 1.36, 0.09)])
    assert avatar.quality == "provisional"
    assert blue > 2 * red
    assert beside_band[0] > 2 * beside_band[2]


@pytest.mark.parametrize(("is_enabled", "expected_length"), [(True, "long"), (False, "short")])
def test_hair_over_shoulders_is_long(build_input, is_enabled, expected_length):
    def add_hair(keyframe):
        image = keyframe.frames["back"].copy()
        size = len(image)
        cv2.ellipse(image, (size // 2, size // 8), (size * 3 // 10, size // 2), 0, 0, 360, (30, 22, 18), cv2.FILLED)
        return replace(keyframe, frames=keyframe.frames | {"back": image})

    long_haired = replace(build_input, keyframes=tuple(map(add_hair, build_input.keyframes)))
    avatar = build_avatar(long_haired, stages=BuildStages(hair_classification=is_enabled, texture_projection=False))
    assert avatar.layers.resolve().hair_length == expected_length


def render_test_pattern(source):
    with av.open(f"{source}=size=384x384", format="lavfi") as container:
        return next(container.decode(video=0)).to_ndarray(format="rgb24")


def render_empty_room():
    """Return a wooden floor with a rug and a wall, in a circular fisheye image."""
    image = np.full((384, 384, 3), (150, 110, 70), np.uint8)
    image[:, ::32] = (90, 60, 40)
    image[:110] = (215, 210, 200)
    image[220:, 90:300] = (60, 80, 140)
    return image * cv2.circle(np.zeros((384, 384, 1), np.uint8), (192, 192), 192, 1, cv2.FILLED)


IMAGES_WITHOUT_PERSON = {
    "black": lambda: np.zeros((384, 384, 3), np.uint8),
    "white": lambda: np.full((384, 384, 3), 255, np.uint8),
    "color_noise": lambda: cv2.resize(np.random.default_rng(0).integers(70, 200, (12, 12, 3), np.uint8), (384, 384)),
    "smpte_bars": lambda: render_test_pattern("smptebars"),
    "ffmpeg_test_source": lambda: render_test_pattern("testsrc"),
    "empty_room": render_empty_room,
}


@pytest.mark.parametrize("name", IMAGES_WITHOUT_PERSON)
def test_video_without_person_gives_fallback(tracker, first_frames, name):
    image = IMAGES_WITHOUT_PERSON[name]()
    selector = select_keyframes(tracker, first_frames[::3], lambda _: image)
    assert selector.is_build_due()
    avatar = build_after_one_minute(selector)
    assert avatar.quality == "fallback"
    assert avatar.unobserved_parts == ("skin", "top", "bottom", "shoes", "hair")
    assert_dressed(avatar.glb)


def test_overexposed_video_gives_dressed_avatar(tracker, first_frames):
    selector = select_keyframes(tracker, first_frames, lambda image: cv2.convertScaleAbs(image, alpha=3.5))
    avatar = build_avatar(selector.create_build_input())
    assert avatar.quality == "provisional"
    assert_dressed(avatar.glb)


def test_housing_over_face_does_not_hide_person(build_input):
    def add_housing(keyframe):
        image = keyframe.frames["front"].copy()
        size = len(image)
        cv2.ellipse(image, (size // 2, size * 11 // 10), (size, size * 3 // 10), 0, 0, 360, (20, 20, 20), cv2.FILLED)
        return replace(keyframe, frames=keyframe.frames | {"front": image})

    covered = replace(build_input, keyframes=tuple(map(add_housing, build_input.keyframes)))
    assert KeyframeSet.from_build_input(covered, ModelPaths()).has_person()


def test_bare_chest_gets_top(tracker, first_frames):
    selector = select_keyframes(tracker, first_frames, lambda image: recolor_top(image, SKIN_COLOR))
    avatar = build_avatar(selector.create_build_input())
    assert avatar.quality == "provisional"
    assert compute_color_similarity(sample_named_colors(avatar.glb)["forehead"], SKIN_COLOR) > 0.5
    assert_dressed(avatar.glb)


def test_grayscale_video_gives_natural_skin_color(tracker, first_frames):
    selector = select_keyframes(tracker, first_frames, lambda image: image[..., [1, 1, 1]].copy())
    avatar = build_avatar(selector.create_build_input())
    red, green, blue = sample_named_colors(avatar.glb)["forehead"]
    assert avatar.quality == "provisional"
    assert green == pytest.approx(SKIN_COLOR[1], abs=0.13)
    assert red > green + 0.05 > blue + 0.07


@pytest.mark.parametrize("stage", sorted({field.name for field in fields(BuildStages)} - STAGES_WITH_OWN_TESTS))
def test_disabled_stage_changes_avatar(build_input, avatar, stage):
    ablated = build_avatar(build_input, stages=BuildStages(**{stage: False}))
    assert ablated.glb != avatar.glb
    assert_dressed(ablated.glb)


@pytest.mark.parametrize("is_enabled", [False, True])
def test_skirt_requires_skirt_classification(build_input, monkeypatch, is_enabled):
    monkeypatch.setattr("egocast_engines.avatar.builder.detect_skirt", lambda *_: True)
    avatar = build_avatar(build_input, stages=BuildStages(skirt_classification=is_enabled))
    assert has_skirt(avatar.glb) == is_enabled


@pytest.mark.parametrize(
    "network_name", ["front", "back", "skirt", "hair", "translator", "recovery", "texturer", "coarse", "displacer"]
)
def test_build_loads_network_from_weights_directory(build_input, tmp_path, network_name):
    (tmp_path / f"{network_name}.onnx").write_bytes(b"not an ONNX file")
    with pytest.raises(EgocastError, match=rf"{network_name}\.onnx"):
        build_avatar(build_input, model_paths=ModelPaths(tmp_path))


def test_build_runs_networks_that_have_only_release_inputs(build_input, avatar, tmp_path):
    for name in ("texturer", "displacer"):
        model = onnx.load(AVATAR_WEIGHTS_DIRECTORY / f"{name}.onnx")
        added_input = model.graph.input.pop()
        shape = [max(dimension.dim_value, 1) for dimension in added_input.type.tensor_type.shape.dim]
        model.graph.initializer.append(onnx.numpy_helper.from_array(np.zeros(shape, np.float32), added_input.name))
        onnx.save(model, tmp_path / f"{name}.onnx")
    rebuilt = build_avatar(build_input, model_paths=ModelPaths(tmp_path))
    assert rebuilt.shape == "clothed"
    assert rebuilt.glb != avatar.glb


def test_placeholder_is_dressed():
    assert_dressed(get_placeholder_glb())


def make_uniform_occupancy_input(coverage):
    shape = (orthographic_views.HEIGHT_PX, orthographic_views.WIDTH_PX)
    views = np.full((2, *shape, 3), 128, np.uint8)
    return OccupancyInput(views, np.full(shape, coverage, np.float32), PosedBody.from_rest_pose(np.zeros(SHAPE_COUNT)))


def test_reconstruction_of_empty_views_is_rejected():
    assert reconstruct_clothing(make_uniform_occupancy_input(0), load_networks()) is None


@pytest.mark.parametrize(("coverage", "expected_level"), [(0, 0), (1, 255)])
def test_uniform_silhouette_saturates_distance_channel(coverage, expected_level):
    image = make_uniform_occupancy_input(coverage).image_features["picture"]
    np.testing.assert_array_equal(image[..., SILHOUETTE_CHANNEL], expected_level)
