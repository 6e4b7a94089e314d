"""Tests of the body model and of the yaw functions."""

import numpy as np
import pytest

from egocast.body.pose import Pose
from egocast.body.skeleton import ANKLES, HIPS, PARENTS, SHOULDERS, WRISTS, apply_linear_blend_skinning
from egocast.rotations import convert_rotvec_to_matrix
from egocast_engines.body_model import BODY_MODEL_PATH, load_body_model
from egocast_engines.yaw import compute_forward_direction, compute_yaw, convert_yaw_to_matrix

for_each_shape = pytest.mark.parametrize("betas", [np.zeros(10), *np.random.default_rng(0).normal(size=(3, 10))])


@pytest.fixture(scope="module")
def stored_arrays():
    with np.load(BODY_MODEL_PATH) as arrays:
        return dict(arrays)


@for_each_shape
def test_mesh_spans_floor_to_skeleton_height(betas):
    body = load_body_model()
    heights = body.compute_vertices(betas)[:, 1]
    assert heights.min() == pytest.approx(0, abs=0.003)
    assert heights.max() == pytest.approx(body.compute_skeleton(betas).height_m, abs=0.002)


@for_each_shape
def test_skeleton_matches_joint_regressor(betas):
    body = load_body_model()
    expected = body.J_regressor @ body.compute_vertices(betas)
    np.testing.assert_allclose(body.compute_skeleton(betas).joints, expected, atol=1e-5)


@for_each_shape
def test_skeleton_is_t_pose_facing_positive_z(betas):
    skeleton = load_body_model().compute_skeleton(betas)
    joints = skeleton.joints
    np.testing.assert_allclose(joints[WRISTS, 1:], joints[SHOULDERS, 1:], atol=0.004)
    np.testing.assert_allclose(joints[ANKLES, ::2], joints[HIPS, ::2], atol=0.004)
    assert joints[WRISTS[0], 0] > 0.5
    assert skeleton.eyes_from_head[2] > 0.05


def test_body_file_has_smpl_layout(stored_arrays):
    assert stored_arrays["kintree_table"][0].tolist() == list(PARENTS)
    assert stored_arrays["shapedirs"].shape == (len(stored_arrays["v_template"]), 3, 10)


def test_skinning_weights_are_normalized_over_at_most_four_joints(stored_arrays):
    np.testing.assert_allclose(stored_arrays["weights"].sum(1), 1, atol=1e-6)
    assert np.count_nonzero(stored_arrays["weights"], axis=1).max() <= 4


@pytest.mark.parametrize("yaw", [0.0, 1.0, -2.5])
def test_yaw_functions_agree_with_rotation_about_y(yaw):
    rotation = convert_rotvec_to_matrix(np.array([0, yaw, 0]))
    np.testing.assert_allclose(convert_yaw_to_matrix(np.array(yaw)), rotation, atol=1e-9)
    np.testing.assert_allclose(compute_forward_direction(rotation[:, 0]), rotation[:, 2], atol=1e-9)
    assert compute_yaw(rotation[:, 2]) == pytest.approx(yaw)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(5))
def test_skinning_matches_smplx_within_tenth_of_millimeter(stored_arrays, seed):
    smplx = pytest.importorskip("smplx", reason="needs the [smpl] extra")
    import torch

    body = load_body_model()
    arrays = stored_arrays | {"posedirs": np.zeros((len(body.v_template), 3, 207), np.float32), "f": body.faces}
    reference_model = smplx.SMPL("", data_struct=smplx.utils.Struct(**arrays))
    rng = np.random.default_rng(seed)
    betas = rng.normal(size=10)
    rotvecs = rng.normal(0, 0.6, (24, 3))
    translation = rng.normal(size=3)
    inputs = {"betas": betas, "global_orient": rotvecs[0], "body_pose": rotvecs[1:], "transl": translation}
    expected = reference_model(**{name: torch.tensor(value).float().reshape(1, -1) for name, value in inputs.items()})

    rest_joints = body.compute_skeleton(betas).joints
    rotations, joints = Pose(0, translation + rest_joints[0], rotvecs).compute_forward_kinematics(rest_joints)
    vertices = apply_linear_blend_skinning(body.compute_vertices(betas), body.weights, rest_joints, rotations, joints)

    assert np.linalg.norm(vertices - expected.vertices[0].detach().numpy(), axis=1).max() < 1e-4
    assert np.linalg.norm(joints - expected.joints[0, :24].detach().numpy(), axis=1).max() < 1e-4
