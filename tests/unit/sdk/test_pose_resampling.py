"""Tests of the pose resampler."""

import numpy as np
import pytest

from egocast.body.pose_resampling import compute_frame_indices, resample_motion
from egocast.rotations import convert_quaternion_to_rotvec, convert_rotvec_to_quaternion


@pytest.mark.parametrize(("index", "expected"), [(-1, 0), (0.5, 0.1), (1, 0.2), (1.5, 0.5), (7, 0.8)])
def test_resample_motion_interpolates_inside_and_clamps_outside(index, expected):
    values = np.array([[0, 0, 0], [0, 0.2, 0], [0, 0.8, 0]])
    positions, xyzw = resample_motion(values, convert_rotvec_to_quaternion(values[:, None]), np.array([index], float))
    np.testing.assert_allclose(positions, [[0, expected, 0]], atol=1e-9)
    np.testing.assert_allclose(convert_quaternion_to_rotvec(xyzw), [[[0, expected, 0]]], atol=1e-9)


def test_frame_indices_follow_irregular_frame_times():
    assert compute_frame_indices(np.array([0, 1.5, 4, 9]), np.array([1.0, 2, 6])).tolist() == [0, 0.5, 1.5, 2]
