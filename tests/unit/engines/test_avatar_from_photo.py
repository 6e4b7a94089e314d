"""Avatars from a photo."""

import cv2
import numpy as np
import pytest

from egocast.body.avatar import Avatar
from egocast_cli.main import main
from egocast_engines.avatar import NO_LAYERS, AppearanceLayer, is_automatic_avatar
from egocast_engines.avatar.appearance.description import format_color, parse_color
from egocast_engines.avatar.from_photo import build_from_photo, measure_layers
from egocast_engines.avatar.stages import BuildStages
from egocast_engines.color import compute_color_similarity
from egocast_engines.photo import PhotoAnalysis, analyze_photo
from egocast_engines.segmentation import interpolate_skin_color
from support.avatar_inspection import (
    assert_dressed,
    assert_within_limits,
    has_skirt,
    sample_colors_at,
    sample_named_colors,
)
from support.photo_factory import disable_face_landmarks, encode_image, make_background, render_photo

RED = np.array([0.7, 0.12, 0.15])
GREEN = np.array([0.12, 0.3, 0.16])


def render_dressed_photo(fields=None, skin_lightness=0.75):
    colors = {"top.color": RED, "bottom.color": GREEN, "skin_color": interpolate_skin_color(skin_lightness)}
    return render_photo(fields={name: format_color(color) for name, color in colors.items()} | (fields or {}))


def render_jpeg(fields=None, skin_lightness=0.75):
    return encode_image(render_dressed_photo(fields, skin_lightness).image, "JPEG", quality=92)


def measure_outfit(image):
    layers, _ = measure_layers(analyze_photo(encode_image(image)), stages=BuildStages(occupancy=False))
    return layers.get_layer("photo")


@pytest.fixture(scope="module", params=[0.15, 0.8], ids=["dark_skin", "light_skin"])
def skin_lightness(request):
    return request.param


@pytest.fixture(scope="module")
def output_directory(tmp_path_factory, skin_lightness):
    """The directory in which `egocast avatar` wrote me.glb and me.png."""
    directory = tmp_path_factory.mktemp("photo")
    (directory / "me.jpg").write_bytes(render_jpeg(skin_lightness=skin_lightness))
    output_options = ["-o", str(directory / "me.glb"), "--preview", str(directory / "me.png")]
    assert main(["avatar", str(directory / "me.jpg"), "--height", "1.8", *output_options]) == 0
    return directory


@pytest.fixture(scope="module")
def glb(output_directory):
    return (output_directory / "me.glb").read_bytes()


def test_avatar_has_photo_colors(glb, skin_lightness):
    colors = sample_named_colors(glb)
    expected_colors = {"chest": RED, "back": RED, "shin": GREEN, "forearm": interpolate_skin_color(skin_lightness)}
    for name, expected_color in expected_colors.items():
        assert compute_color_similarity(colors[name], expected_color) > 0.45, name


def test_avatar_has_stated_height(glb):
    assert Avatar.from_glb(glb).vertices[:, 1].max() == pytest.approx(1.8, abs=0.02)


def test_avatar_is_within_size_limits(glb):
    assert_within_limits(glb)


def test_trousers_give_no_skirt(glb):
    assert not has_skirt(glb)


def test_avatar_is_not_automatic(glb):
    assert not is_automatic_avatar(glb)


def test_avatar_with_default_face_is_not_automatic(monkeypatch):
    disable_face_landmarks(monkeypatch)
    assert not is_automatic_avatar(build_from_photo(render_jpeg()).glb)


def test_preview_shows_top_from_four_sides(output_directory):
    second_row = cv2.imread(str(output_directory / "me.png"), cv2.IMREAD_COLOR_RGB)[-512:] / 255
    red_pixel_counts = [(compute_color_similarity(view, RED) > 0.4).sum() for view in np.split(second_row, 4, 1)]
    assert min(red_pixel_counts) > 1500


@pytest.mark.parametrize(("height_m", "expected_source"), [(None, "assumed"), (1.8, "stated")])
def test_result_reports_height_source(height_m, expected_source):
    assert build_from_photo(render_jpeg(), height_m).height_source == expected_source


@pytest.mark.parametrize(
    ("bottom_type", "style", "sleeves"),
    [("shorts", "denim_shorts", "long"), ("skirt", "long_skirt", "short"), ("dress", "flared_dress", "none")],
)
def test_garments_are_recognized(bottom_type, style, sleeves):
    appearance = build_from_photo(render_jpeg({"bottom.style": style, "top.sleeves": sleeves})).layers.resolve()
    assert (appearance.bottom_type, appearance.top_sleeves) == (bottom_type, sleeves)


def test_bare_chest_gets_top():
    assert_dressed(build_from_photo(render_jpeg({"top.color": format_color(interpolate_skin_color(0.75))})).glb)


def test_bag_in_front_of_top_does_not_reach_avatar():
    image = cv2.rectangle(render_dressed_photo().image, (420, 300), (480, 350), (240, 200, 20), cv2.FILLED)
    colors = sample_colors_at(build_from_photo(encode_image(image)).glb, [(0, 1.17, 0.13), (0, 1.17, -0.1)])
    assert compute_color_similarity(colors, RED).min() > 0.45


def test_graphic_appears_on_chest_but_not_on_back():
    image = render_dressed_photo().image
    for column in range(426, 474, 16):
        cv2.rectangle(image, (column, 265), (column + 9, 310), (240, 240, 240), cv2.FILLED)
    front, back = measure_outfit(image).top_print
    assert (front[front[..., 3] > 128, :3].min(1) > 200).sum() > 200
    assert not back.any()


def test_bag_on_strap_gives_no_print():
    image = render_dressed_photo().image
    for column in range(426, 474, 16):
        cv2.rectangle(image, (column, 285), (column + 9, 330), (240, 240, 240), cv2.FILLED)
    cv2.line(image, (450, 285), (485, 200), (20, 20, 20), 5)
    assert measure_outfit(image).top_print is None


def test_stripes_continue_on_back():
    image = render_dressed_photo().image
    is_top = compute_color_similarity(image / 255, RED) > 0.1
    image[is_top & (np.arange(len(image))[:, None] % 18 < 7)] = 240
    _, back = measure_outfit(image).top_print
    assert np.mean(back[..., :3].min(2) > 150) == pytest.approx(7 / 18, abs=0.12)


def test_half_length_photo_ranks_below_headset():
    layers = NO_LAYERS.with_layer("headset", AppearanceLayer({"top.color": "#112233", "skin_color": "#503020"}))
    layers, _ = measure_layers(analyze_photo(encode_image(render_dressed_photo().image[:580])), layers=layers)
    assert layers.resolve().top_color == "#112233"
    assert layers.resolve().skin_color == layers.get_layer("portrait").fields["skin_color"]


def test_half_length_photo_without_face_keeps_portrait():
    body = analyze_photo(encode_image(render_dressed_photo().image[:580])).body
    portrait_layer = AppearanceLayer({"glasses": True})
    layers, _ = measure_layers(PhotoAnalysis(None, body), layers=NO_LAYERS.with_layer("portrait", portrait_layer))
    assert layers.get_layer("portrait") is portrait_layer
    assert layers.resolve().top_sleeves == "short"


def test_half_length_photo_gives_clothes_but_no_body_shape():
    built = build_from_photo(encode_image(render_dressed_photo().image[:580]))
    appearance = built.layers.resolve()
    assert (appearance.top_sleeves, appearance.bottom_type) == ("short", "trousers")
    assert compute_color_similarity(parse_color(appearance.top_color), RED) > 0.45
    assert built.layers.get_layer("photo") is None
    assert built.unobserved_parts == ("shoes",)


def test_grayscale_photo_gives_one_skin_tone():
    gray_image = cv2.cvtColor(render_dressed_photo().image, cv2.COLOR_RGB2GRAY)
    colors = sample_named_colors(build_from_photo(encode_image(gray_image)).glb)
    assert compute_color_similarity(colors["forehead"], colors["forearm"]) > 0.5


def test_photo_without_person_leaves_output_unchanged(tmp_path, capsys):
    (tmp_path / "room.png").write_bytes(encode_image(make_background()))
    (tmp_path / "me.glb").write_bytes(b"previous content")
    assert main(["avatar", str(tmp_path / "room.png"), "-o", str(tmp_path / "me.glb")]) != 0
    assert "no person" in capsys.readouterr().err.lower()
    assert (tmp_path / "me.glb").read_bytes() == b"previous content"
