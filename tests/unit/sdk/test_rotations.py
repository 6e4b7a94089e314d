"""Tests of the rotation functions, against SciPy."""

import numpy as np
from scipy.spatial.transform import Rotation

from egocast import rotations
from egocast.body.skeleton import JOINT_COUNT, compute_global_rotations, compute_local_rotations

SINGULAR_ROTVECS = [[0, 0, 0], [1e-9, 0, 0], [np.pi - 1e-6, 0, 0], [0, np.pi - 1e-6, 0], [0, 0, 1e-6 - np.pi]]
ROTATIONS = Rotation.concatenate([Rotation.random(200, rng=0), Rotation.from_rotvec(SINGULAR_ROTVECS)])


def test_conversions_agree_with_scipy():
    np.testing.assert_allclose(
        rotations.convert_quaternion_to_matrix(ROTATIONS.as_quat()), ROTATIONS.as_matrix(), atol=1e-9
    )
    np.testing.assert_allclose(
        rotations.convert_rotvec_to_matrix(ROTATIONS.as_rotvec()), ROTATIONS.as_matrix(), atol=1e-9
    )
    np.testing.assert_allclose(
        rotations.convert_matrix_to_quaternion(ROTATIONS.as_matrix()), ROTATIONS.as_quat(canonical=True), atol=1e-9
    )
    np.testing.assert_allclose(
        rotations.convert_matrix_to_rotvec(ROTATIONS.as_matrix()), ROTATIONS.as_rotvec(), atol=1e-8
    )
    np.testing.assert_allclose(
        rotations.convert_quaternion_to_rotvec(-ROTATIONS.as_quat()), ROTATIONS.as_rotvec(), atol=1e-8
    )


def test_nlerp_follows_shorter_arc():
    start, end = Rotation.from_rotvec([[0, 0.2, 0], [0, 0.6, 0]]).as_quat()
    middle = rotations.nlerp_quaternions(start, -end, 0.5)
    np.testing.assert_allclose(rotations.convert_quaternion_to_rotvec(middle), [0, 0.4, 0], atol=1e-9)


def test_shortest_arc_rotation_maps_start_to_end():
    start, end = rotations.normalize_vectors(np.random.default_rng(0).normal(size=(2, 50, 3)))
    rotated = np.einsum("nij,nj->ni", rotations.compute_shortest_arc_rotation(3 * start, end), start)
    np.testing.assert_allclose(rotated, end, atol=1e-9)


def test_local_rotations_invert_global_rotations():
    local = ROTATIONS.as_matrix()[: 2 * JOINT_COUNT].reshape(2, JOINT_COUNT, 3, 3)
    np.testing.assert_allclose(compute_local_rotations(compute_global_rotations(local)), local, atol=1e-9)
