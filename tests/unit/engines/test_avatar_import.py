"""Conversion of VRM and humanoid glTF models."""

import json

import cv2
import meshopt
import numpy as np
import pytest

from egocast import Avatar, InputError, LimitError
from egocast.body.glb import Glb
from egocast.body.skeleton import ELBOWS, PELVIS, SHOULDERS, WRISTS
from egocast_engines.avatar.character.rig import MORPH_TARGET_NAMES
from egocast_engines.avatar.glb_writer import decode_texture
from egocast_engines.avatar_import import MAX_FILE_BYTES, import_avatar
from egocast_engines.avatar_import.gltf_file import GltfFile
from egocast_engines.body_model import load_body_model
from support.humanoid_factory import MOUTH_OFFSET_M, TEXTURE_COLOR, make_humanoid
from support.paths import WEB_DIRECTORY
from support.processes import run_checked

MODEL_HEIGHT_M = 1.7


def convert_model(model, betas=None):
    return Avatar.from_glb(import_avatar(model.to_bytes(), betas).glb)


def read_morph_target(avatar, name):
    file = GltfFile(avatar.glb)
    (face,) = [mesh for mesh in file.document["meshes"] if mesh["name"] == "face"]
    return file.read_accessor(face["primitives"][0]["targets"][MORPH_TARGET_NAMES.index(name)]["POSITION"])


@pytest.fixture(scope="module")
def reference_avatar():
    return convert_model(make_humanoid())


def test_arms_extend_along_x_with_left_at_positive_x(reference_avatar):
    joints = reference_avatar.rest_joints
    scale = reference_avatar.vertices[:, 1].max() / MODEL_HEIGHT_M
    for starts, ends in ((SHOULDERS, ELBOWS), (ELBOWS, WRISTS)):
        np.testing.assert_allclose((joints[ends] - joints[starts]) / scale, [(0.25, 0, 0), (-0.25, 0, 0)], atol=1e-5)


@pytest.mark.parametrize("first_beta", [-2, 0, 2])
def test_model_is_scaled_to_wearer(first_beta):
    betas = np.pad([float(first_beta)], (0, 9))
    body = load_body_model().compute_skeleton(betas)
    avatar = convert_model(make_humanoid(), betas)
    assert avatar.vertices[:, 1].min() == pytest.approx(0, abs=1e-6)
    assert avatar.vertices[:, 1].max() == pytest.approx(body.height_m, rel=0.03)
    assert avatar.rest_joints[PELVIS, 1] == pytest.approx(body.joints[PELVIS, 1])


@pytest.mark.parametrize(
    "options",
    [
        pytest.param({"arm_drop_deg": 45}, id="a_pose"),
        pytest.param({"unit": 100, "root_rotation_deg": (90, 0, 0)}, id="centimeters_z_up"),
        pytest.param({"convention": "vrm0", "root_rotation_deg": (0, 180, 0)}, id="vrm0"),
        pytest.param({"convention": "vrm1"}, id="vrm1"),
    ],
)
def test_every_convention_gives_same_avatar(reference_avatar, options):
    avatar = convert_model(make_humanoid(**options))
    np.testing.assert_allclose(avatar.vertices, reference_avatar.vertices, atol=1e-4)
    np.testing.assert_allclose(avatar.rest_joints, reference_avatar.rest_joints, atol=1e-4)
    np.testing.assert_array_equal(avatar.weights, reference_avatar.weights)
    scale = avatar.vertices[:, 1].max() / MODEL_HEIGHT_M
    np.testing.assert_allclose(read_morph_target(avatar, "viseme_aa") / scale, [MOUTH_OFFSET_M] * 3, atol=1e-5)


def test_straight_fingers_are_relaxed_toward_palm(reference_avatar):
    for hand in reference_avatar.hand_skeletons:
        _, middle_tip_y, _ = hand.rest_points[12]
        assert -0.08 < middle_tip_y < -0.03


def test_hand_without_finger_bones_follows_wrist():
    avatar = convert_model(make_humanoid(has_fingers=False, arm_drop_deg=45))
    assert len(avatar.hand_skeletons) == 2
    np.testing.assert_array_equal(avatar.weights[:, WRISTS].sum(0), [3, 3])


def test_model_without_morph_targets_has_no_face_mesh():
    model = make_humanoid(has_fingers=False)
    del model.document["meshes"][0]["primitives"][0]["targets"]
    document = Glb.from_bytes(convert_model(model).glb).document
    assert [mesh["name"] for mesh in document["meshes"]] == ["whole", "coarse", "body"]


def test_base_color_is_texture_times_factor():
    model = make_humanoid()
    model.document["materials"][0]["pbrMetallicRoughness"]["baseColorFactor"] = [0.5**2.2, 1, 1, 1]
    avatar = convert_model(model)
    texture = decode_texture(avatar)
    columns, rows = (avatar.uvs * len(texture)).astype(int).T
    np.testing.assert_allclose(np.abs(texture[rows, columns] - np.multiply(TEXTURE_COLOR, (0.5, 1, 1))), 0, atol=6)


def test_compressed_geometry_gives_same_avatar(reference_avatar):
    model = make_humanoid()
    positions = model.read_accessor(0)
    compressed = meshopt.encode_gltf_buffer(positions.copy(), "ATTRIBUTES")
    view = model.document["bufferViews"][model.add_buffer_view(compressed)]
    compression = view | {"count": len(positions), "byteStride": 12, "mode": "ATTRIBUTES"}
    model.document["bufferViews"][0] = {"buffer": 1, "extensions": {"EXT_meshopt_compression": compression}}
    model.document["extensionsRequired"] = ["EXT_meshopt_compression"]
    np.testing.assert_array_equal(convert_model(model).vertices, reference_avatar.vertices)


def test_vrm_terms_are_kept():
    model = make_humanoid("vrm1")
    converted = Glb.from_bytes(convert_model(model).glb)
    assert converted.document["extensions"]["VRMC_vrm"]["meta"] == model.document["extensions"]["VRMC_vrm"]["meta"]


async def test_result_passes_gltf_validator(tmp_path, reference_avatar):
    (tmp_path / "avatar.glb").write_bytes(reference_avatar.glb)
    report = json.loads(await run_checked("node", WEB_DIRECTORY / "scripts/validate-glb.mjs", tmp_path / "avatar.glb"))
    assert report["numErrors"] == 0, report["messages"]


@pytest.mark.parametrize(
    ("path", "value", "expected_message"),
    [
        (["extensionsRequired"], ["KHR_draco_mesh_compression"], "unsupported extension 'KHR_draco_mesh_compression'"),
        (["images", 0, "uri"], "skin.png", "images refer to a URI"),
        (["nodes", 2, "name"], "Skull", "lacks the bones head"),
        (["nodes", 2, "children"], [0], "do not form a tree"),
        (["nodes", 1, "translation"], [3, 3, 3], "does not stand upright"),
        (["meshes", 0, "primitives", 0, "mode"], 1, "triangles only"),
        (["accessors", 0, "count"], 100_000, "extends past its buffer view"),
        (["materials"], "none", "not valid glTF"),
        (["skins", 0], {}, "lacks the property 'joints'"),
        (["images", 0, "bufferView"], 0, "not valid glTF"),
    ],
)
def test_invalid_model_error_names_cause(path, value, expected_message):
    model = make_humanoid()
    container = model.document
    for key in path[:-1]:
        container = container[key]
    container[path[-1]] = value
    with pytest.raises(InputError, match=expected_message):
        import_avatar(model.to_bytes())


@pytest.mark.parametrize("data", [b"", b'{"asset": {}}', make_humanoid().to_bytes()[:-9]], ids=["empty", "json", "cut"])
def test_other_file_is_refused(data):
    with pytest.raises(InputError, match="glTF"):
        import_avatar(data)


def test_transparent_model_is_refused():
    with pytest.raises(InputError, match="fully transparent"):
        convert_model(make_humanoid(alpha=0))


def test_file_size_is_limited():
    with pytest.raises(LimitError, match="bytes; the limit is 33,554,432"):
        import_avatar(bytes(MAX_FILE_BYTES + 1))


def test_triangle_count_is_limited():
    model = make_humanoid()
    primitive = model.document["meshes"][0]["primitives"][0]
    primitive["indices"] = model.add_accessor(np.tile([0, 1, 2], 60_000), "uint8")
    model.document["meshes"][0]["primitives"] = [primitive] * 2
    with pytest.raises(LimitError, match="triangles; the limit is 100,000"):
        convert_model(model)


def test_texture_size_is_limited():
    model = make_humanoid()
    _, png = cv2.imencode(".png", np.zeros((1, 4097), np.uint8))
    model.document["images"][0]["bufferView"] = model.add_buffer_view(png.tobytes())
    with pytest.raises(LimitError, match="4,097 pixels"):
        convert_model(model)
