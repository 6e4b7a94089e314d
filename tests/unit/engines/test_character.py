"""Avatars that are built from an appearance: their file, their rig and their clothes."""

import json
import subprocess
from pathlib import Path

import numpy as np
import pytest
from scipy.spatial import KDTree

from egocast.body.avatar import Avatar
from egocast.body.glb import Glb
from egocast.body.pose import Pose
from egocast.body.skeleton import HIPS, JOINT_COUNT, KNEES
from egocast.expression.face import BLEND_SHAPE_NAMES
from egocast.expression.hand import FINGER_BONE_NAMES
from egocast_engines.avatar import (
    NO_LAYERS,
    AppearanceLayer,
    build_from_appearance,
    get_catalog,
    get_placeholder_glb,
    read_layers,
    rescale_avatar,
)
from egocast_engines.avatar.appearance.catalog import nest_fields
from egocast_engines.avatar.appearance.description import parse_color
from egocast_engines.avatar.character.assembly import build_character
from egocast_engines.avatar.character.rig import FINGER_JOINTS, MORPH_TARGET_NAMES
from egocast_engines.avatar.character.tailoring import dress_body
from egocast_engines.body_model import SHAPE_COUNT, load_body_model
from support.avatar_inspection import assert_dressed, assert_within_limits, has_skirt, sample_named_colors

VALIDATOR_PATH = Path(__file__).parents[3] / "client_sdk/web/scripts/validate-glb.mjs"
CHOICES = {name: field["values"] for name, field in get_catalog()["fields"].items() if "values" in field}
VARIED_FIELDS = [name for name in CHOICES if name not in ("hair.length", "top.sleeves", "bottom.type")]
COMBINATIONS = [
    {name: CHOICES[name][index % len(CHOICES[name])] for name in VARIED_FIELDS}
    for index in range(len(CHOICES["hair.style"]))
]
"""Together, they use every style."""


def build_glb(fields):
    return build_from_appearance(NO_LAYERS.with_patch(nest_fields(fields))).glb


@pytest.fixture(scope="module")
def character():
    return build_character(NO_LAYERS.resolve(), NO_LAYERS, np.zeros(SHAPE_COUNT))


@pytest.fixture(scope="module")
def document():
    return Glb.from_bytes(get_placeholder_glb()).document


@pytest.mark.parametrize("fields", COMBINATIONS, ids=CHOICES["hair.style"])
def test_every_style_is_dressed_and_within_limits(fields):
    glb = build_glb(fields | {"glasses": True, "top.color": "#2050b0"})
    assert_within_limits(glb)
    assert_dressed(glb)


def test_largest_combination_is_within_limits():
    styles = {"hair.style": "long_curly", "top.style": "coat", "bottom.style": "flared_skirt", "shoes.style": "boots"}
    assert_within_limits(build_glb(styles | {"figure": "feminine", "sunglasses": True, "facial_hair": "beard"}))


@pytest.mark.parametrize("eye_height_m", [None, 1.85], ids=["built", "rescaled"])
def test_khronos_validator_finds_no_error(tmp_path, eye_height_m):
    glb = get_placeholder_glb()
    (tmp_path / "avatar.glb").write_bytes(rescale_avatar(glb, eye_height_m).glb if eye_height_m else glb)
    issues = json.loads(subprocess.check_output(["node", VALIDATOR_PATH, tmp_path / "avatar.glb"]))
    assert {message["code"] for message in issues["messages"] if message["severity"] <= 1} == {
        "NODE_SKINNED_MESH_NON_ROOT"
    }


def test_first_skinned_mesh_has_only_body_joints(document):
    first_node = document["nodes"][document["scenes"][0]["nodes"][0]]
    assert document["skins"][first_node["skin"]]["joints"] == list(range(JOINT_COUNT))


def test_rig_has_names_that_clients_drive(document):
    names = [document["nodes"][node]["name"] for node in document["skins"][1]["joints"]]
    (face,) = (mesh for mesh in document["meshes"] if mesh["name"] == "face")
    assert names[JOINT_COUNT:] == [*FINGER_BONE_NAMES, "leftEye", "rightEye"]
    assert face["extras"]["targetNames"][:52] == list(BLEND_SHAPE_NAMES)
    assert len(face["primitives"][0]["targets"]) == 67


def test_finger_joints_are_symmetric(character):
    left, right = character.joints[FINGER_JOINTS]
    np.testing.assert_allclose(right, left * (-1, 1, 1), atol=1e-3)


def test_finger_joints_are_inside_skin_that_they_move(character):
    for joint in FINGER_JOINTS.ravel():
        vertices = character.hands.vertices[character.hands.weights[:, joint] > 0.3]
        assert np.linalg.norm(vertices - character.joints[joint], axis=1).min() < 0.02, joint


def test_morph_targets_do_not_open_seam_at_neck(character):
    distances_m, _ = KDTree(character.body.vertices).query(character.face.vertices)
    is_on_seam = distances_m < 1e-4
    assert is_on_seam.sum() > 20
    assert np.abs(character.morph_targets[is_on_seam]).max() < 5e-4


@pytest.mark.parametrize(("name", "min_descent_m"), [("jawOpen", 0.015), ("viseme_aa", 0.005), ("eyeBlinkLeft", 0.005)])
def test_morph_target_moves_face_down(character, name, min_descent_m):
    assert character.morph_targets[:, MORPH_TARGET_NAMES.index(name), 1].min() < -min_descent_m


def test_coarse_mesh_follows_body():
    glb = Glb.from_bytes(get_placeholder_glb())
    vertices = Avatar.from_glb(get_placeholder_glb()).vertices
    coarse, body = (
        vertices[glb.read_accessor(mesh["primitives"][0]["indices"])] for mesh in glb.document["meshes"][1:3]
    )
    assert len(coarse) < len(body)
    assert KDTree(coarse[:, 0]).query(body[:, 0])[0].max() < 0.06


@pytest.mark.parametrize("hair_style", ["side_part", "afro", "long_curly", "bald"])
def test_coarse_level_has_under_half_of_triangles(hair_style):
    document = Glb.from_bytes(build_glb({"hair.style": hair_style})).document
    _, coarse_body, *drawn = document["meshes"]
    fine_indices = [mesh["primitives"][0]["indices"] for mesh in drawn]
    coarse_indices = [coarse_body["primitives"][0]["indices"], *(mesh["extras"]["coarseIndices"] for mesh in drawn[1:])]
    counts = np.array([accessor["count"] for accessor in document["accessors"]])
    assert counts[coarse_indices].sum() < counts[fine_indices].sum() / 2


def test_identities_differ_in_face_and_haircut():
    appearances = [NO_LAYERS.resolve(f"member-{index}") for index in range(30)]
    assert len({appearance.face_shape for appearance in appearances}) == len(CHOICES["face_shape"])
    assert len({appearance.hair_style for appearance in appearances}) == 4


@pytest.mark.parametrize("style", ["jacket", "suit_jacket", "coat"])
def test_outerwear_shows_inner_color_and_no_tie(style):
    glb = build_glb({"top.style": style, "top.color": "#2050b0", "top.inner_color": "#b03030"})
    red, green, blue = sample_named_colors(glb)["sternum"]
    assert red > 2 * max(green, blue)


def test_colors_follow_appearance():
    fields = {"skin_color": "#8a5a3a", "top.color": "#2050b0", "top.sleeves": "short", "bottom.color": "#306030"}
    colors = sample_named_colors(build_glb(fields))
    expected = {"forehead": "#8a5a3a", "forearm": "#8a5a3a", "chest": "#2050b0", "back": "#2050b0", "shin": "#306030"}
    for name, color in expected.items():
        np.testing.assert_allclose(colors[name], parse_color(color), atol=0.08, err_msg=name)


@pytest.mark.parametrize(("patch", "expected_hem_y"), [({}, 0.35), ({"bottom": {"style": "flared_skirt"}}, 0.4)])
def test_measured_hem_applies_only_to_measured_garment(patch, expected_hem_y):
    layer = AppearanceLayer({"bottom.style": "long_skirt"}, np.zeros(SHAPE_COUNT), hem_y=0.35)
    appearance = NO_LAYERS.with_layer("headset", layer).with_patch(patch).resolve()
    skirt = dress_body(appearance, np.zeros_like(load_body_model().v_template), layer).bottom
    assert skirt.vertices[:, 1].min() == pytest.approx(expected_hem_y, abs=0.001)


def test_leggings_cover_legs_under_skirt():
    glb = build_glb({"bottom.type": "skirt", "bottom.color": "#202040", "bottom.leggings": True})
    np.testing.assert_allclose(sample_named_colors(glb)["shin"], parse_color("#202040"), atol=0.08)


@pytest.mark.parametrize("height_m", [1.1, 1.55, 2.3])
def test_stated_height_is_height_of_bald_avatar(height_m):
    vertices = Avatar.from_glb(build_glb({"height_m": height_m, "hair.length": "none"})).vertices
    assert vertices[:, 1].max() == pytest.approx(height_m, abs=0.015)


def test_face_inputs_change_head():
    template = load_body_model().v_template
    face_offsets = np.where(template[:, 1:2] > 1.55, (0, 0, 0.01), 0)
    layer = AppearanceLayer(face_offsets=face_offsets, face_texture=np.full((8, 8, 4), (0, 255, 0, 255), np.uint8))
    glb = build_from_appearance(NO_LAYERS.with_layer("portrait", layer)).glb
    before, after = (Avatar.from_glb(file).vertices for file in (get_placeholder_glb(), glb))
    assert after[after[:, 1] > 1.55, 2].max() - before[before[:, 1] > 1.55, 2].max() == pytest.approx(0.01, abs=0.003)
    np.testing.assert_allclose(sample_named_colors(glb)["forehead"], (0, 1, 0), atol=0.05)


@pytest.mark.parametrize("style", ["straight_skirt", "long_skirt"])
@pytest.mark.parametrize(
    ("hip_rotvecs", "knee_angles_rad"),
    [([(-0.5, 0, 0), (0.35, 0, 0)], [0.2, 0.7]), ([(-1.5, 0, 0.15), (-1.5, 0, -0.15)], [1.5, 1.5])],
    ids=["striding", "sitting"],
)
def test_skirt_does_not_tear_when_legs_move(style, hip_rotvecs, knee_angles_rad):
    glb = build_glb({"bottom.style": style})
    avatar = Avatar.from_glb(glb)
    rotvecs = np.zeros((JOINT_COUNT, 3))
    rotvecs[HIPS] = hip_rotvecs
    rotvecs[KNEES, 0] = knee_angles_rad
    posed = avatar.compute_posed_vertices(Pose(0, np.zeros(3), rotvecs))
    rest_edges, posed_edges = (
        np.diff(points[avatar.triangles[:, [0, 1, 2, 0]]], axis=1) for points in (avatar.vertices, posed)
    )
    # The longest edge of a triangle is the diagonal of a quad, and is not an edge of the skirt's grid.
    grid_edges = np.linalg.norm(rest_edges, axis=2).argsort(1)[:, :2]
    assert has_skirt(glb)
    assert np.take_along_axis(np.linalg.norm(posed_edges - rest_edges, axis=2), grid_edges, 1).max() < 0.13


def test_read_layers_recovers_appearance_of_file():
    built = build_from_appearance(NO_LAYERS.with_patch({"height_m": 1.6, "hair": {"style": "bob"}}))
    assert read_layers(built.glb).resolve() == built.layers.resolve()
