"""Avatars from a portrait, and the options of `egocast avatar` that combine sources."""

import json

import numpy as np
import pytest

from egocast.body.avatar import Avatar
from egocast.body.glb import Glb
from egocast.errors import InputError
from egocast_cli.main import main
from egocast_engines.avatar import NO_LAYERS, AppearanceLayer, get_placeholder_glb
from egocast_engines.avatar.appearance.description import parse_color
from egocast_engines.avatar.from_photo import build_from_photo, measure_portrait
from egocast_engines.avatar.portrait.expression_removal import remove_expression
from egocast_engines.avatar.portrait.frontal_view import get_face_origin
from egocast_engines.body_model import load_body_model
from egocast_engines.color import compute_color_similarity
from egocast_engines.paths import ASSETS_DIRECTORY
from egocast_engines.photo.face import SURFACE_LANDMARKS, load_reference_landmarks
from support.avatar_inspection import assert_within_limits
from support.photo_factory import DEFAULT_FIELDS, encode_image, render_photo

SKIN_COLOR = "#d8a585"
FACE_POINTS = load_body_model().v_template - get_face_origin()


def render_portrait(fields=None, **options):
    return render_photo(fields={"skin_color": SKIN_COLOR} | (fields or {}), zoom=4, **options).image


def read_appearance(path):
    return Glb.from_bytes(path.read_bytes()).document["extras"]["appearance"]


@pytest.fixture(scope="module")
def portrait():
    return render_portrait()


@pytest.fixture(scope="module")
def layer(portrait):
    return measure_portrait(encode_image(portrait))


def test_portrait_combines_with_headset_layer(portrait):
    headset_layer = AppearanceLayer({"top.color": "#112233", "skin_color": "#503020", "height_m": 1.9})
    built = build_from_photo(encode_image(portrait), layers=NO_LAYERS.with_layer("headset", headset_layer))
    appearance = built.layers.resolve()
    assert (appearance.top_color, appearance.height_m) == ("#112233", 1.9)
    assert compute_color_similarity(parse_color(appearance.skin_color), parse_color(SKIN_COLOR)) > 0.7
    assert built.layers.get_layer("photo") is None
    assert_within_limits(built.glb)


def test_plain_face_has_no_glasses_or_facial_hair(layer):
    assert (layer.fields["glasses"], layer.fields["facial_hair"]) == (False, "none")


@pytest.mark.parametrize(
    ("fields", "name", "expected_value"),
    [
        ({"glasses": True}, "glasses", True),
        ({"facial_hair": "beard"}, "facial_hair", "beard"),
        ({"facial_hair": "moustache"}, "facial_hair", "moustache"),
        ({"hair.style": "headscarf", "hair.color": "#2f8079"}, "hair.length", "covered"),
        ({"hair.style": "beanie", "hair.color": "#4f7d45"}, "hair.style", "beanie"),
        ({"facial_hair": "beard", "facial_hair_color": "#d8d8d8"}, "facial_hair", "beard"),
        ({"hair.style": "bald"}, "hair.length", "none"),
        ({"hair.style": "bob"}, "hair.length", "medium"),
    ],
)
def test_feature_is_recognized(fields, name, expected_value):
    assert measure_portrait(encode_image(render_portrait(fields))).fields[name] == expected_value


def test_short_hair_without_other_evidence_is_not_feminine(layer):
    assert layer.fields["figure"] != "feminine"


def test_long_hair_and_lipstick_give_feminine_figure():
    fields = measure_portrait(encode_image(render_portrait({"figure": "feminine", "hair.style": "wavy"}))).fields
    assert (fields["figure"], fields["hair.length"]) == ("feminine", "long")


def test_portrait_gives_top_color_by_default(portrait):
    appearance = build_from_photo(encode_image(portrait)).layers.resolve()
    assert compute_color_similarity(parse_color(appearance.top_color), parse_color(DEFAULT_FIELDS["top.color"])) > 0.6


@pytest.mark.parametrize("gains", [(0.65, 0.65, 0.65), (1, 0.88, 0.72), (0.82, 0.92, 1)], ids=["dark", "warm", "cool"])
def test_skin_color_does_not_follow_camera_settings(portrait, layer, gains):
    color = measure_portrait(encode_image((portrait * gains).astype(np.uint8))).fields["skin_color"]
    assert compute_color_similarity(parse_color(color), parse_color(layer.fields["skin_color"])) > 0.85


def test_open_mouth_is_closed():
    reference = load_reference_landmarks()[SURFACE_LANDMARKS]
    offsets = np.zeros_like(reference)
    offsets[reference[:, 1] < reference[[13, 14], 1].mean(), 1] = -0.012
    resting_offsets = remove_expression(offsets)
    assert resting_offsets[13, 1] - resting_offsets[14, 1] == pytest.approx(0, abs=0.0005)


def test_wider_jaw_gives_wider_jaw(layer):
    x, y, _ = FACE_POINTS.T
    face_offsets = np.zeros_like(FACE_POINTS)
    face_offsets[:, 0] = 0.2 * x * np.exp(-(((y + 0.08) / 0.04) ** 2))
    wide_layer = measure_portrait(encode_image(render_portrait(face_offsets=face_offsets)))
    jaw_index = np.linalg.norm(FACE_POINTS - (0.05, -0.08, -0.02), axis=1).argmin()
    assert (wide_layer.face_offsets - layer.face_offsets)[jaw_index, 0] > 0.001


def test_side_lighting_is_removed_from_texture(portrait):
    shading = np.interp(np.arange(portrait.shape[1]), [330, 570], [0.5, 1])[:, None]
    texture = measure_portrait(encode_image((portrait * shading).astype(np.uint8))).face_texture
    # The head's UV island has one side of the face in each half of its rows.
    first_side, second_side = (half[half[..., 3] > 200, :3].mean() for half in np.split(texture, 2))
    assert first_side == pytest.approx(second_side, rel=0.05)


def test_sideways_portrait_is_accepted(portrait, layer):
    assert measure_portrait(encode_image(np.rot90(portrait))).fields["hair.length"] == layer.fields["hair.length"]


def test_profile_is_rejected():
    with pytest.raises(InputError, match=r"faces the camera"):
        build_from_photo(encode_image(render_portrait(pelvis=(0, 1.4, 0))))


def test_two_faces_are_rejected(portrait):
    with pytest.raises(InputError, match="several people"):
        build_from_photo(encode_image(np.hstack([portrait[:600, 200:700]] * 2)))


def test_command_combines_recording_portrait_and_appearance(tmp_path):
    (tmp_path / "me.png").write_bytes(encode_image(render_portrait({"glasses": True})))
    (tmp_path / "me.json").write_text('{"hair": {"style": "braid"}}')
    options = ["--portrait", str(tmp_path / "me.png"), "--appearance", str(tmp_path / "me.json")]
    recording = ASSETS_DIRECTORY / "samples" / "explaining"
    assert main(["avatar", str(recording), *options, "-o", str(tmp_path / "me.glb")]) == 0
    appearance = read_appearance(tmp_path / "me.glb")
    assert (appearance["glasses"], appearance["hair"]["style"]) == (True, "braid")
    assert Glb.from_bytes((tmp_path / "me.glb").read_bytes()).document["extras"]["source"] == "headset"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_command_builds_from_appearance_alone(tmp_path, encoding):
    (tmp_path / "me.json").write_text(json.dumps({"top": {"color": "#123456"}}), encoding)
    assert main(["avatar", "--appearance", str(tmp_path / "me.json"), "-o", str(tmp_path / "me.glb")]) == 0
    assert read_appearance(tmp_path / "me.glb")["top"]["color"] == "#123456"


@pytest.mark.parametrize(("content", "expected_message"), [("{", "JSON"), ('{"hair": {"style": "x"}}', "hair.style")])
def test_command_rejects_invalid_appearance(tmp_path, capsys, content, expected_message):
    (tmp_path / "me.json").write_text(content)
    assert main(["avatar", "--appearance", str(tmp_path / "me.json"), "-o", str(tmp_path / "me.glb")]) != 0
    assert expected_message in capsys.readouterr().err
    assert not (tmp_path / "me.glb").exists()


def test_command_converts_avatar_file(tmp_path):
    (tmp_path / "source.vrm").write_bytes(get_placeholder_glb())
    assert main(["avatar", str(tmp_path / "source.vrm"), "-o", str(tmp_path / "me.glb")]) == 0
    assert len(Avatar.from_glb((tmp_path / "me.glb").read_bytes()).rest_joints) == 24
