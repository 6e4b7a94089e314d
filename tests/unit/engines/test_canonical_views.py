"""Tests of the canonical views and of remapping cameras to them."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from egocast.devices.rig import REFERENCE_RIG
from egocast.rotations import convert_matrix_to_quaternion, convert_rotvec_to_matrix, normalize_vectors
from egocast_engines.tracker.canonical_views import CANONICAL_VIEWS, compute_min_video_scale, remap_to_canonical_view


def rotate_camera(camera, rotvec):
    head_from_camera = camera.head_from_camera @ convert_rotvec_to_matrix(np.array(rotvec, float))
    return replace(camera, orientation_xyzw=tuple(convert_matrix_to_quaternion(head_from_camera)))


FRONT_CAMERA = REFERENCE_RIG.front
DISTORTED_CAMERA = replace(FRONT_CAMERA.scale_to_size(1280, 1280), distortion=(-0.04, 0.004, 0, 0), cx=600.0)
CAMERAS = {
    "reference": FRONT_CAMERA,
    "upside down and tilted": rotate_camera(FRONT_CAMERA, [0.3, 0.1, 3.0]),
    "large and distorted": rotate_camera(DISTORTED_CAMERA, [0, 0, 1.57]),
    "pinhole": replace(FRONT_CAMERA, model="opencv_pinhole", size=(640, 480), fx=250.0, fy=250.0, cx=320.0, cy=240.0),
}
FORWARD_RIGHT_DIRECTION = np.array([0.3, -1, -0.5])

for_each_view = pytest.mark.parametrize("view", CANONICAL_VIEWS.values(), ids=CANONICAL_VIEWS)


@for_each_view
@pytest.mark.parametrize("camera", CAMERAS.values(), ids=CAMERAS)
def test_remap_puts_direction_at_same_pixel_for_any_camera(camera, view):
    frame = np.zeros((*camera.size[::-1], 3), np.uint8)
    pixel = camera.project_points(FORWARD_RIGHT_DIRECTION @ camera.head_from_camera)
    cv2.circle(frame, (pixel * 16).round().astype(int), round(camera.fx), (255, 255, 255), -1, cv2.LINE_AA, 4)

    brightness = remap_to_canonical_view(frame, camera, view)[..., 0]

    centroid = [np.average(axis, weights=brightness) for axis in np.indices(brightness.shape)[::-1]]
    expected = (view.project_points(FORWARD_RIGHT_DIRECTION @ view.head_from_view) + 1) / 2 * view.size - 0.5
    np.testing.assert_allclose(centroid, expected, atol=0.4)


@for_each_view
def test_forward_right_direction_projects_to_upper_right(view):
    x, y = view.project_points(FORWARD_RIGHT_DIRECTION @ view.head_from_view)
    assert x > 0
    assert y < 0


@for_each_view
def test_unproject_coordinates_inverts_project_points(view):
    points = np.random.default_rng(0).normal([0, 0, 1], 0.6, (100, 3))
    rays = view.unproject_coordinates(view.project_points(points))
    np.testing.assert_allclose(rays, normalize_vectors(points), atol=1e-6)


@pytest.mark.parametrize(("side_px", "expected_scale"), [(64, 1), (256, 1), (384, 0.5), (1280, 0.125)])
def test_min_video_scale_matches_pyramid_level_of_views(side_px, expected_scale):
    cameras = {name: camera.scale_to_size(side_px, side_px) for name, camera in REFERENCE_RIG.cameras.items()}
    assert compute_min_video_scale(cameras) == expected_scale
