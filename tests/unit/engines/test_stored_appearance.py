"""Avatars that release 1 stored, whose clothes are painted on the body."""

import numpy as np
import pytest

from egocast.body.avatar import Avatar
from egocast_engines.avatar import build_from_appearance, is_automatic_avatar, read_layers, rescale_avatar
from egocast_engines.avatar.appearance.description import parse_color
from egocast_engines.body_model import load_body_model
from support.avatar_inspection import sample_named_colors
from support.golden_files import GOLDEN_DIRECTORY


@pytest.fixture(scope="module")
def release_glb():
    data = max((path.read_bytes() for path in (GOLDEN_DIRECTORY / "data/avatars").glob("*.avatar")), key=len)
    start = data.index(b"glTF")
    return data[start : start + int.from_bytes(data[start + 8 : start + 12], "little")]


def test_rebuilt_avatar_keeps_shape_and_colors(release_glb):
    rebuilt = build_from_appearance(read_layers(release_glb))
    expected_colors = sample_named_colors(release_glb)
    colors = sample_named_colors(rebuilt.glb)
    np.testing.assert_allclose(rebuilt.betas, Avatar.from_glb(release_glb).betas)
    np.testing.assert_allclose(parse_color(rebuilt.layers.resolve().skin_color), expected_colors["forehead"], atol=0.03)
    for name in ("chest", "back", "shin"):
        np.testing.assert_allclose(colors[name], expected_colors[name], atol=0.08, err_msg=name)


def test_avatar_with_default_face_is_automatic(release_glb):
    assert is_automatic_avatar(release_glb)


def test_rescaled_avatar_has_new_skeleton(release_glb):
    rescaled = rescale_avatar(release_glb, 1.8)
    skeleton = load_body_model().compute_skeleton(rescaled.betas)
    assert skeleton.eyes[1] == pytest.approx(1.8)
    np.testing.assert_allclose(Avatar.from_glb(rescaled.glb).rest_joints, skeleton.joints, atol=1e-6)
