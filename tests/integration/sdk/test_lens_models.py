"""Tests of the lens models, against OpenCV."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from egocast import REFERENCE_RIG

CAMERA = replace(REFERENCE_RIG.front, size=(640, 480), fx=300.0, fy=290.0, cx=322.0, cy=236.0)
MATRIX = np.array([[300.0, 0, 322], [0, 290, 236], [0, 0, 1]])
POINTS = np.random.default_rng(0).uniform([-0.7, -0.7, 1], [0.7, 0.7, 2], (50, 3))


def test_fisheye_projection_matches_opencv():
    distortion = (-0.03, 0.004, 0.001, -0.0002)
    expected = cv2.fisheye.projectPoints(POINTS[None], np.zeros(3), np.zeros(3), MATRIX, np.array(distortion))[0][0]
    np.testing.assert_allclose(replace(CAMERA, distortion=distortion).project_points(POINTS), expected, atol=1e-6)


@pytest.mark.parametrize("count", [4, 5, 8])
def test_pinhole_projection_matches_opencv(count):
    distortion = (-0.1, 0.02, 0.003, -0.002, 0.004, 0.01, 0.002, 0.001)[:count]
    expected = cv2.projectPoints(POINTS, np.zeros(3), np.zeros(3), MATRIX, np.array(distortion))[0][:, 0]
    camera = replace(CAMERA, model="opencv_pinhole", distortion=distortion)
    np.testing.assert_allclose(camera.project_points(POINTS), expected, atol=1e-6)
