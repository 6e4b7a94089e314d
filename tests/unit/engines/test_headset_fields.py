"""The appearance's fields that are chosen from a headset's measurements."""

from dataclasses import replace

import numpy as np
import pytest

from egocast_engines.avatar import AppearanceLayer
from egocast_engines.avatar.from_headset import describe_figure, describe_hair, describe_outfit
from egocast_engines.avatar.geometry.orthographic_views import UV_PX
from egocast_engines.avatar.geometry.uv_atlas import load_uv_atlas
from egocast_engines.avatar.inference.hair_classifier import HairClass
from egocast_engines.avatar.texturing.outfit import Outfit
from egocast_engines.body_model import SHAPE_COUNT, load_body_model
from egocast_engines.segmentation import SegmentationClass

RED = np.array([0.7, 0.1, 0.1])
DENIM = np.array([0.25, 0.35, 0.5])
KHAKI = np.array([0.4, 0.4, 0.25])


def make_outfit(top_color=RED, bottom_color=DENIM, **boundaries):
    colors = Outfit().colors | {SegmentationClass.TOP: top_color, SegmentationClass.BOTTOM: bottom_color}
    return Outfit(colors, **boundaries)


def render_texture(outfit, softness_m=0.003):
    """Return the UV map of `outfit`, whose boundaries are blurred over `softness_m`."""
    atlas = load_uv_atlas(UV_PX)
    points = atlas.interpolate_vertex_values(load_body_model().v_template)
    one_hot = np.eye(len(SegmentationClass))
    probabilities = np.tile(one_hot[SegmentationClass.SKIN], (len(points), 1))
    for part, coverage in outfit.compute_coverage(points, softness_m).items():
        probabilities += coverage[:, None] * (one_hot[part] - probabilities)
    colors = probabilities[:, list(outfit.colors)] @ np.array(list(outfit.colors.values()))
    return atlas.scatter_to_image(np.hstack([colors, probabilities]))


def test_uncertain_boundaries_do_not_mix_colors():
    sharp, blurred = (Outfit.from_texture(render_texture(make_outfit(), softness_m)) for softness_m in (0.003, 0.5))
    for part, color in ((SegmentationClass.TOP, RED), (SegmentationClass.BOTTOM, DENIM)):
        np.testing.assert_allclose(blurred.colors[part], sharp.colors[part], atol=0.002)
        np.testing.assert_allclose(sharp.colors[part], color, atol=0.02)


@pytest.mark.parametrize(("sleeve_x", "expected"), [(0.17, "none"), (0.32, "short"), (0.64, "long")])
def test_sleeves_follow_texture(sleeve_x, expected):
    fitted = Outfit.from_texture(render_texture(make_outfit(sleeve_x=sleeve_x)))
    assert describe_outfit(fitted)["top.sleeves"] == expected


@pytest.mark.parametrize(("bottom_color", "expected"), [(RED, "straight_dress"), (DENIM, "straight_skirt")])
def test_skirt_in_color_of_top_is_dress(bottom_color, expected):
    fitted = Outfit.from_texture(render_texture(make_outfit(bottom_color=bottom_color, hem_y=0.55)), skirt_y=0.55)
    assert describe_outfit(fitted)["bottom.style"] == expected


@pytest.mark.parametrize(
    ("top_color", "bottom_color", "expected"), [(RED, DENIM, "jeans"), (RED, KHAKI, "slacks"), (DENIM, DENIM, "slacks")]
)
def test_only_separate_blue_trousers_are_jeans(top_color, bottom_color, expected):
    assert describe_outfit(make_outfit(top_color, bottom_color))["bottom.style"] == expected


@pytest.mark.parametrize(
    ("hair", "expected"), list(zip(HairClass, ["none", "short", "medium", "long", "long"], strict=True))
)
def test_hair_class_gives_valid_length(hair, expected):
    assert AppearanceLayer(describe_hair(hair)).fields["hair.length"] == expected


@pytest.mark.parametrize(
    ("first_beta", "skirt_y", "hair", "expected"),
    [
        (0, None, HairClass.SHORT, None),
        (0, 0.5, HairClass.SHORT, None),
        (0, 0.5, HairClass.LONG, "feminine"),
        (-1.5, None, HairClass.SHORT, None),
        (-1.5, None, HairClass.TIED, "feminine"),
        (1.5, None, HairClass.SHORT, "masculine"),
        (1.5, None, HairClass.LONG, None),
    ],
)
def test_figure_needs_agreeing_cues(first_beta, skirt_y, hair, expected):
    betas = first_beta * np.eye(SHAPE_COUNT)[0]
    assert describe_figure(betas, replace(Outfit(), skirt_y=skirt_y), hair).get("figure") == expected
