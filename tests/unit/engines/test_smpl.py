"""SMPL export, with a generated model whose mesh, origin, rest pose and shape space differ from the body model's."""

import os
import pickle
import sys
import types

import numpy as np
import pytest
from scipy.sparse import csc_matrix
from scipy.spatial import KDTree

from egocast.body.avatar import Avatar
from egocast.body.glb import Glb
from egocast.body.pose import Pose
from egocast.body.skeleton import HEAD, HIPS, NECK, PELVIS, SHOULDERS, apply_linear_blend_skinning
from egocast.errors import InputError
from egocast_engines.avatar import build_default_avatar_glb
from egocast_engines.avatar.glb_writer import decode_texture
from egocast_engines.body_model import load_body_model
from egocast_engines.motion import MotionSequence
from egocast_engines.smpl import load_smpl_model
from support.commands import run_main
from support.motion_files import load_arrays, read_glb_joints, save_motion

BODY_MODEL = load_body_model()
AVATAR_HEAD_SCALE = 1.08
RANDOM = np.random.default_rng(0)
BETAS = RANDOM.normal(size=10)
POSES = [Pose(frame / 30, RANDOM.normal(size=3), RANDOM.normal(0, 0.3, (24, 3))) for frame in range(3)]


def skin_body(betas, pose):
    """Return the body model's vertices for the shape `betas` in `pose`."""
    rest_joints = BODY_MODEL.compute_skeleton(betas).joints
    vertices = BODY_MODEL.compute_vertices(betas)
    rotations, joints = pose.compute_forward_kinematics(rest_joints)
    return apply_linear_blend_skinning(vertices, BODY_MODEL.weights, rest_joints, rotations, joints)


@pytest.fixture(scope="module")
def model_arrays():
    rotvecs = np.zeros((24, 3))
    rotvecs[HIPS, 2] = (0.07, -0.07)
    rotvecs[SHOULDERS, 2] = (-0.1, 0.1)
    rest_pose = Pose(0, np.array([0, -0.24, 0.03]), rotvecs)
    mean_betas = np.full(10, 0.3)
    template = skin_body(mean_betas, rest_pose)
    shape_basis = np.linalg.qr(np.random.default_rng(1).normal(size=(10, 10))).Q
    shapedirs = np.dstack([skin_body(mean_betas + step, rest_pose) - template for step in shape_basis])
    uv_to_vertex = np.zeros(len(BODY_MODEL.uv), int)
    uv_to_vertex[BODY_MODEL.face_uv] = BODY_MODEL.faces
    return {
        "v_template": template,
        "shapedirs": np.dstack([shapedirs, np.zeros((len(shapedirs), 3, 6))]),
        "J_regressor": BODY_MODEL.J_regressor,
        "weights": BODY_MODEL.weights,
        "f": uv_to_vertex[BODY_MODEL.coarse_face_uv].astype(np.uint32),
    }


@pytest.fixture
def motion_path(tmp_path):
    return save_motion(tmp_path / "motion.npz", MotionSequence.from_poses(POSES, BETAS))


def save_model(path, arrays):
    """Save an .npz file, or a pickle with the chumpy and SciPy objects of the distributed files."""
    path.parent.mkdir(exist_ok=True)
    if path.suffix == ".npz":
        np.savez(path, **arrays)
        return path
    with pytest.MonkeyPatch.context() as patch:
        chumpy = types.ModuleType("chumpy")
        chumpy.Ch = type("Ch", (), {"__module__": "chumpy"})
        patch.setitem(sys.modules, "chumpy", chumpy)
        shapedirs = chumpy.Ch()
        shapedirs.x = arrays["shapedirs"]
        shapedirs._dirty_vars = set()
        fields = arrays | {"shapedirs": shapedirs, "J_regressor": csc_matrix(arrays["J_regressor"])}
        path.write_bytes(pickle.dumps(fields, protocol=2))
    return path


@pytest.mark.parametrize("file_name", ["SMPL_FEMALE.pkl", "SMPL_FEMALE.npz"])
def test_exported_motion_poses_model_like_source_body(model_arrays, motion_path, tmp_path, file_name):
    model_path = save_model(tmp_path / file_name, model_arrays)
    assert run_main("export", motion_path, "-o", tmp_path / "output.npz", "--smpl", model_path) == 0
    exported = load_arrays(tmp_path / "output.npz")
    assert exported["gender"] == "female"
    vertices = model_arrays["v_template"] + model_arrays["shapedirs"][..., :10] @ exported["betas"]
    rest_joints = model_arrays["J_regressor"] @ vertices
    for frame, source_pose in enumerate(POSES):
        pose = Pose(0, exported["trans"][frame] + rest_joints[PELVIS], exported["poses"][frame].reshape(24, 3))
        rotations, joints = pose.compute_forward_kinematics(rest_joints)
        np.testing.assert_allclose(joints, exported["joints"][frame], atol=1e-5)
        actual = apply_linear_blend_skinning(vertices, model_arrays["weights"], rest_joints, rotations, joints)
        assert np.linalg.norm(actual - skin_body(BETAS, source_pose), axis=1).mean() < 0.01


def test_exported_animation_has_source_joints(model_arrays, motion_path, tmp_path):
    model_path = save_model(tmp_path / "model.npz", model_arrays)
    assert run_main("export", motion_path, "-o", tmp_path / "output.glb", "--smpl", model_path) == 0
    (joints,) = read_glb_joints(tmp_path / "output.glb")
    assert np.linalg.norm(joints - load_arrays(motion_path)["joints"], axis=-1).mean() < 0.01


@pytest.fixture(scope="module")
def source():
    return Avatar.from_glb(build_default_avatar_glb(BETAS))


@pytest.fixture(scope="module")
def exported(model_arrays, source, tmp_path_factory):
    directory = tmp_path_factory.mktemp("export")
    model_path = save_model(directory / "model.npz", model_arrays)
    (directory / "source.glb").write_bytes(source.glb)
    assert run_main("export", directory / "source.glb", "-o", directory / "output.glb", "--smpl", model_path) == 0
    return Avatar.from_glb((directory / "output.glb").read_bytes())


def test_exported_cheeks_have_texture_of_skin_and_not_of_mouth_cavity(exported):
    eyes = exported.rest_joints[HEAD] + BODY_MODEL.compute_skeleton(BETAS).eyes_from_head
    x, y, z = (exported.vertices - eyes).T
    is_cheek = (np.abs(np.abs(x) - 0.043) < 0.013) & (np.abs(y + 0.048) < 0.033) & (z > -0.03)
    texture = decode_texture(exported)
    columns, rows = (exported.uvs[is_cheek].clip(0, 0.9999) * texture.shape[1::-1]).astype(int).T
    red, green = texture[rows, columns, :2].T
    assert np.median(green / red) > 0.65  # The cavity's ratio is under 0.5.


def test_exported_avatar_has_model_mesh_with_source_texture(model_arrays, source, exported):
    assert len(exported.triangles) == len(model_arrays["f"])
    assert Glb.from_bytes(exported.glb).document["extras"]["shape"] == "smpl"
    assert exported.vertices[:, 1].max() == pytest.approx(BODY_MODEL.compute_skeleton(BETAS).height_m, abs=0.01)
    barycentric_weights = np.random.default_rng(0).dirichlet(np.ones(3), 12)
    source_uvs = (barycentric_weights @ source.uvs[source.triangles]).reshape(-1, 2)
    source_points = (barycentric_weights @ source.vertices[source.triangles]).reshape(-1, 3)
    mapped_points = source_points[KDTree(source_uvs).query(exported.uvs)[1]]
    heights_m = exported.vertices[:, 1] - exported.rest_joints[NECK, 1]
    is_central = np.abs(exported.vertices[:, 0]) < 0.12
    # The torso's texture comes from a top, which hangs about 2 cm from the body.
    is_torso = is_central & (np.abs(heights_m + 0.2) < 0.15)
    for is_region, scale, max_error_m in [(heights_m > 0.05, AVATAR_HEAD_SCALE, 0.005), (is_torso, 1, 0.025)]:
        offsets = mapped_points[is_region] / scale - exported.vertices[is_region]
        errors = offsets - np.median(offsets, axis=0)
        assert np.median(np.linalg.norm(errors, axis=1)) < max_error_m


@pytest.mark.parametrize(
    ("file_name", "fields", "expected"),
    [
        ("basicModel_f_lbs_10_207_0_v1.0.0.pkl", {}, "female"),
        ("basicmodel_m_lbs_10_207_0_v1.1.0.pkl", {}, "male"),
        ("basicModel_neutral_lbs_10_207_0_v1.0.0.pkl", {}, "neutral"),
        ("SMPL_MALE.npz", {}, "male"),
        ("female/model.npz", {}, "female"),
        ("SMPL_NEUTRAL.npz", {"gender": b"male"}, "male"),
        ("body.pkl", {"gender": "female"}, "female"),
        ("body.npz", {}, None),
    ],
)
def test_load_smpl_model_reads_gender(model_arrays, tmp_path, file_name, fields, expected):
    assert load_smpl_model(save_model(tmp_path / file_name, model_arrays | fields)).gender == expected


def test_export_with_unknown_gender_requires_option(model_arrays, motion_path, tmp_path, capsys):
    model_path = save_model(tmp_path / "body.npz", model_arrays)
    command = ["export", motion_path, "-o", tmp_path / "output.npz", "--smpl", model_path]
    assert run_main(*command) == 1
    assert "add --gender" in capsys.readouterr().err
    assert run_main(*command, "--gender", "male") == 0
    assert load_arrays(tmp_path / "output.npz")["gender"] == "male"


def test_load_smpl_model_rejects_contradictory_gender(model_arrays, tmp_path):
    with pytest.raises(InputError, match="states that it is the female model"):
        load_smpl_model(save_model(tmp_path / "body.npz", model_arrays | {"gender": "female"}), "male")


@pytest.mark.parametrize(
    ("name", "modify_array", "expected_message"),
    [
        ("v_template", lambda array: array * np.nan, "contains NaN"),
        ("shapedirs", lambda array: array[..., :5], "`shapedirs` has shape"),
        ("J_regressor", lambda array: np.resize(array, (55, array.shape[1])), "SMPL-X are not supported"),
        ("f", lambda array: array + 100_000, "must contain vertex indices"),
    ],
)
def test_load_smpl_model_rejects_invalid_array(model_arrays, tmp_path, name, modify_array, expected_message):
    path = save_model(tmp_path / "model.npz", model_arrays | {name: modify_array(model_arrays[name])})
    with pytest.raises(InputError, match=expected_message):
        load_smpl_model(path)


def test_load_smpl_model_does_not_execute_pickled_call(tmp_path):
    class DirectoryCreator:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "created"),)

    (tmp_path / "model.pkl").write_bytes(pickle.dumps(DirectoryCreator()))
    with pytest.raises(InputError, match="not an SMPL model"):
        load_smpl_model(tmp_path / "model.pkl")
    assert not (tmp_path / "created").exists()
