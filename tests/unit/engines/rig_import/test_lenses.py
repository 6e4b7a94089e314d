"""Tests of reading and converting the lens of each calibration format."""

import numpy as np
import pytest
import yaml

from egocast.rotations import normalize_vectors
from support.calibration_files import (
    CENTER,
    FISHEYE_DISTORTION,
    FISHEYE_FILES,
    INTRINSICS,
    MATRIX,
    PINHOLE_DISTORTION,
    PINHOLE_FILES,
    POLYNOMIAL,
    ROS_FISHEYE,
    SCARAMUZZA_FILES,
    SIZE,
    STRETCH_MATRIX,
    TOPIC_ECHO,
    format_basalt,
    format_camodocal,
    format_file_storage,
    format_kalibr_model,
    format_npz,
)

RAYS = normalize_vectors(np.random.default_rng(0).normal([0, 0, 1], 0.35, (200, 3)).clip([-1, -0.7, 0.6], [1, 0.7, 2]))


@pytest.mark.parametrize(
    ("content", "expected_model", "expected_distortion"),
    [
        *(pytest.param(text, "opencv_fisheye", FISHEYE_DISTORTION, id=name) for name, text in FISHEYE_FILES.items()),
        *(pytest.param(text, "opencv_pinhole", PINHOLE_DISTORTION, id=name) for name, text in PINHOLE_FILES.items()),
    ],
)
def test_import_reads_lens_exactly(write_file, import_rig, content, expected_model, expected_distortion):
    camera = import_rig("--front", write_file(content)).front
    assert (camera.model, camera.size) == (expected_model, SIZE)
    assert [camera.fx, camera.fy, camera.cx, camera.cy] == INTRINSICS
    assert list(camera.distortion) == expected_distortion


def project_with_depth(depths):
    return RAYS[:, :2] / depths[:, None] * INTRINSICS[:2] + INTRINSICS[2:]


X, Y, Z = RAYS.T
OMNI_PIXELS = project_with_depth(Z + 0.8)
DOUBLE_SPHERE_PIXELS = project_with_depth(0.58 * np.sqrt(X**2 + Y**2 + (Z - 0.2) ** 2) + 0.42 * (Z - 0.2))
EUCM_PIXELS = project_with_depth(0.62 * np.sqrt(1.05 * (X**2 + Y**2) + Z**2) + 0.38 * Z)
FOV_PIXELS = project_with_depth(0.9 * np.hypot(X, Y) / np.arctan(2 * np.hypot(X, Y) / Z * np.tan(0.45)))


CONVERTED_FILES = {
    "Kalibr omni": (format_kalibr_model("omni", [0.8]), OMNI_PIXELS),
    "Kalibr ds": (format_kalibr_model("ds", [-0.2, 0.58]), DOUBLE_SPHERE_PIXELS),
    "Kalibr eucm": (format_kalibr_model("eucm", [0.62, 1.05]), EUCM_PIXELS),
    "Kalibr fov": (format_kalibr_model("pinhole", [], "fov", [0.9]), FOV_PIXELS),
    "Basalt ds": (format_basalt("ds", {"xi": -0.2, "alpha": 0.58}), DOUBLE_SPHERE_PIXELS),
    "Basalt ucm": (format_basalt("ucm", {"alpha": 0.6}), project_with_depth(0.6 + 0.4 * Z)),
    "OpenCV omnidir": (
        format_file_storage(camera_matrix=MATRIX, distortion_coefficients=[0.0] * 4, xi=0.8),
        OMNI_PIXELS,
    ),
    "CamOdoCal MEI": (
        format_camodocal(
            "MEI",
            mirror={"xi": 0.8},
            distortion={"k1": 0, "k2": 0, "p1": 0, "p2": 0},
            projection=dict(zip(("gamma1", "gamma2", "u0", "v0"), INTRINSICS, strict=True)),
        ),
        OMNI_PIXELS,
    ),
}


@pytest.mark.parametrize(("content", "expected_pixels"), CONVERTED_FILES.values(), ids=CONVERTED_FILES)
def test_import_converts_wide_angle_model(write_file, import_rig, content, expected_pixels):
    camera = import_rig("--front", write_file(content), "--model", "fisheye").front
    np.testing.assert_allclose(camera.project_points(RAYS), expected_pixels, atol=0.2)


@pytest.mark.parametrize("content", SCARAMUZZA_FILES.values(), ids=SCARAMUZZA_FILES)
def test_import_converts_scaramuzza_model(write_file, import_rig, content):
    sensor_points = np.random.default_rng(0).uniform(-150, 150, (100, 2))
    rays = np.column_stack([sensor_points, -np.polyval(POLYNOMIAL[::-1], np.hypot(*sensor_points.T))])
    camera = import_rig("--front", write_file(content)).front
    assert camera.size == SIZE
    np.testing.assert_allclose(camera.project_points(rays), sensor_points @ STRETCH_MATRIX.T + CENTER, atol=0.2)


@pytest.mark.parametrize("distortion", [FISHEYE_DISTORTION, [*FISHEYE_DISTORTION, 0.0]], ids=["four", "five"])
def test_model_option_applies_when_file_states_no_model(write_file, import_rig, distortion):
    path = write_file(format_file_storage(camera_matrix=MATRIX, distortion_coefficients=distortion))
    camera = import_rig("--back", path, "--model", "fisheye").back
    assert (camera.model, list(camera.distortion)) == ("opencv_fisheye", FISHEYE_DISTORTION)


def test_size_option_applies_when_file_gives_no_size(write_file, import_rig):
    path = write_file(format_npz(mtx=MATRIX, dist=PINHOLE_DISTORTION))
    assert import_rig("--front", path, "--size", *SIZE).front.size == SIZE


def test_lens_over_size_limit_is_scaled(write_file, import_rig):
    fields = {"image_width": 2592, "image_height": 1944, "camera_matrix": [800, 0, 1295.5, 0, 800, 971.5, 0, 0, 1]}
    camera = import_rig("--front", write_file(yaml.safe_dump(ROS_FISHEYE | fields))).front
    assert (camera.size, camera.fx, camera.cx, camera.cy) == ((1296, 972), 400, 647.5, 485.5)


def test_region_of_interest_crops_lens(write_file, import_rig):
    content = TOPIC_ECHO.replace(
        "x_offset: 0, y_offset: 0, height: 0, width: 0", "x_offset: 80, y_offset: 0, height: 480, width: 480"
    )
    camera = import_rig("--front", write_file(content)).front
    assert (camera.size, camera.cx) == ((480, 480), 238)
