"""Measurement of the wearer's eye height, and rescaling of an avatar."""

import numpy as np
import pytest

from egocast.body.avatar import Avatar
from egocast.body.glb import Glb
from egocast.devices.tracking import Placement, Tracking
from egocast.errors import InputError
from egocast.recording.recording import SensorFrame
from egocast_engines.avatar import NO_LAYERS, EyeHeightEstimator, build_from_appearance, rescale_avatar
from egocast_engines.avatar.character.texture_layout import TILES, find_tile_indices
from egocast_engines.body_model import SHAPE_COUNT, load_body_model

BODY = load_body_model()
MEAN_BETAS = np.zeros(SHAPE_COUNT)
FPS = 30


def estimate_eye_height_m(head_heights_m):
    estimator = EyeHeightEstimator()
    for index, height_m in enumerate(head_heights_m):
        head = None if height_m is None else Placement((0, height_m, 0), (0, 0, 0, 1))
        estimator.add_frame(SensorFrame(index / FPS, {}, Tracking(index / FPS, head)), MEAN_BETAS)
    return estimator.eye_height_m


def test_estimate_is_standing_head_height():
    crouching = [1.2] * 2 * FPS
    jumping = [2.1] * 6
    assert estimate_eye_height_m(crouching + jumping + [1.8] * 3 * FPS) == pytest.approx(1.8)


def test_estimate_for_seated_wearer_comes_from_tracker_shape():
    assert estimate_eye_height_m([1.2] * 6 * FPS) == pytest.approx(BODY.compute_skeleton(MEAN_BETAS).eyes[1])


@pytest.mark.parametrize(
    "head_heights_m",
    [[1.8] * 4 * FPS, [None] * 6 * FPS, [180] * 6 * FPS, [0] * 6 * FPS],
    ids=["too_short", "untracked", "centimeters", "origin_at_eye_level"],
)
def test_estimate_requires_five_seconds_of_plausible_tracking(head_heights_m):
    assert estimate_eye_height_m(head_heights_m) is None


@pytest.fixture(scope="module")
def original_glb():
    return build_from_appearance(NO_LAYERS.with_patch({"bottom": {"type": "skirt"}})).glb


@pytest.mark.parametrize("eye_height_m", [1.4, 1.8, 1.95])
def test_rescaled_avatar_stands_on_floor_with_eyes_at_height(original_glb, eye_height_m):
    rescaled = rescale_avatar(original_glb, eye_height_m)
    avatar = Avatar.from_glb(rescaled.glb)
    skeleton = BODY.compute_skeleton(rescaled.betas)
    eyeball_vertices = find_tile_indices(avatar.uvs) == list(TILES).index("eyes")
    np.testing.assert_allclose(avatar.betas, rescaled.betas)
    np.testing.assert_allclose(avatar.rest_joints, skeleton.joints, atol=1e-6)
    assert skeleton.eyes[1] == pytest.approx(eye_height_m)
    assert avatar.vertices[eyeball_vertices, 1].mean() == pytest.approx(eye_height_m, abs=0.005)
    assert avatar.vertices[:, 1].min() == pytest.approx(0, abs=0.005)


def test_rescaled_avatar_keeps_texture_and_topology(original_glb):
    original = Avatar.from_glb(original_glb)
    rescaled = Avatar.from_glb(rescale_avatar(original_glb, 1.8).glb)
    assert rescaled.texture_jpeg == original.texture_jpeg
    np.testing.assert_array_equal(rescaled.triangles, original.triangles)


def test_rescaled_avatar_is_bound_to_new_skeleton(original_glb):
    glb = rescale_avatar(original_glb, 1.8).glb
    file = Glb.from_bytes(glb)
    matrices = file.read_accessor(file.document["skins"][0]["inverseBindMatrices"]).reshape(-1, 4, 4)
    np.testing.assert_allclose(matrices[:, 3, :3], -Avatar.from_glb(glb).rest_joints, atol=1e-6)


@pytest.mark.parametrize("eye_height_m", [0.5, 180, np.nan])
def test_rescale_rejects_implausible_height(original_glb, eye_height_m):
    with pytest.raises(InputError, match="eye_height_m"):
        rescale_avatar(original_glb, eye_height_m)
