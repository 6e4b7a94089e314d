"""Tests of selecting a file's cameras and of their mounts on the head."""

import json

import numpy as np
import pytest

from egocast.devices.rig import REFERENCE_RIG
from egocast.errors import InputError
from egocast.rotations import convert_rotvec_to_matrix
from egocast_engines.calibration.rig_import import load_rig
from support.calibration_files import (
    KALIBR_FISHEYE,
    MATRIX,
    NAMED_FISHEYE_DISTORTION,
    PINHOLE_DISTORTION,
    format_basalt,
    format_camchain,
    format_file_storage,
    format_ros,
)


def test_default_mount_is_reference_mount(write_file, import_rig):
    camera = import_rig("--front", write_file(format_ros())).front
    assert camera.position == REFERENCE_RIG.front.position
    assert camera.orientation_xyzw == REFERENCE_RIG.front.orientation_xyzw


def test_mount_options_set_position_and_tilt(write_file, import_rig):
    rig = import_rig("--front", write_file(format_ros()), "--front-position", 0.03, -0.04, -0.12, "--front-tilt", 30)
    assert rig.front.position == (0.03, -0.04, -0.12)
    expected_axis = convert_rotvec_to_matrix(np.radians([30, 0, 0])) @ [0, -1, 0]
    np.testing.assert_allclose(rig.front.head_from_camera[:, 2], expected_axis, atol=1e-5)


def test_mount_option_without_calibration_is_rejected(write_file, get_import_error):
    assert "give one with --back" in get_import_error("--front", write_file(format_ros()), "--back-roll", 180)


def make_chained_camera(x_m, y_m):
    """Return a camera at (`x_m`, `y_m`, 0) in the previous camera's axes, with the same orientation."""
    return KALIBR_FISHEYE | {"T_cn_cnm1": [[1, 0, 0, -x_m], [0, 1, 0, -y_m], [0, 0, 1, 0], [0, 0, 0, 1]]}


def test_camchain_gives_back_camera_mount(write_file, import_rig):
    # The second camera is 0.37 m along the first camera's +Y, and is rolled by 180°.
    back_from_front = [[-1, 0, 0, 0], [0, -1, 0, 0.37], [0, 0, 1, 0], [0, 0, 0, 1]]
    path = write_file(format_camchain(KALIBR_FISHEYE, KALIBR_FISHEYE | {"T_cn_cnm1": back_from_front}))
    back = import_rig("--front", f"{path}:cam0", "--back", f"{path}:cam1").back
    np.testing.assert_allclose(back.position, (0, -0.05, 0.27), atol=1e-4)
    np.testing.assert_allclose(back.head_from_camera[:, 1:].T, [[0, 0, -1], [0, -1, 0]], atol=1e-4)


def test_file_with_several_cameras_requires_selection(write_file, get_import_error):
    assert "has cam0 to cam1" in get_import_error("--front", write_file(format_camchain(*[KALIBR_FISHEYE] * 2)))


STEREO_FILES = {
    "Kalibr": format_camchain(KALIBR_FISHEYE, make_chained_camera(0.064, 0)),
    "Basalt": format_basalt("kb4", NAMED_FISHEYE_DISTORTION, [(0, 0, 0), (0.1, 0, 0)]),
    "OpenCV": format_file_storage(M1=MATRIX, D1=PINHOLE_DISTORTION, M2=MATRIX, D2=PINHOLE_DISTORTION),
}


@pytest.mark.parametrize("content", STEREO_FILES.values(), ids=STEREO_FILES)
def test_import_rejects_stereo_camera_as_back_camera(write_file, get_import_error, content):
    path = write_file(content)
    assert "are a stereo pair" in get_import_error("--front", f"{path}:cam0", "--back", f"{path}:cam1")


@pytest.mark.parametrize("content", STEREO_FILES.values(), ids=STEREO_FILES)
def test_load_rig_omits_second_stereo_camera(write_file, content):
    assert list(load_rig(write_file(content)).cameras) == ["front"]


def test_import_rejects_right_ros_camera_as_back_camera(write_file, get_import_error):
    right_path = write_file(format_ros(projection_matrix=[210, 0, 318, -13, 0, 210, 243, 0, 0, 0, 1, 0]), "right")
    assert "are a stereo pair" in get_import_error("--front", write_file(format_ros()), "--back", right_path)


def test_import_rejects_back_camera_in_front_of_head(write_file, get_import_error):
    path = write_file(format_camchain(KALIBR_FISHEYE, make_chained_camera(0, -0.37)))
    assert "not behind the head" in get_import_error("--front", f"{path}:cam0", "--back", f"{path}:cam1")


def test_load_rig_finds_back_camera_after_stereo_pair(write_file):
    path = write_file(format_camchain(KALIBR_FISHEYE, make_chained_camera(0.06, 0), make_chained_camera(-0.06, 0.37)))
    np.testing.assert_allclose(load_rig(path).back.position, (0, -0.05, 0.27), atol=1e-4)


def test_load_rig_assigns_cameras_without_extrinsics_in_order(write_file):
    path = write_file(format_camchain(KALIBR_FISHEYE, KALIBR_FISHEYE | {"intrinsics": [220, 220, 318, 243]}))
    assert [camera.fx for camera in load_rig(path).cameras.values()] == [210, 220]
    assert load_rig(f"{path}:cam1").front.fx == 220


def test_load_rig_equals_import_of_both_cameras(write_file, import_rig):
    path = write_file(format_ros(distortion_model=None))
    assert load_rig(path, "fisheye") == import_rig("--front", path, "--back", path, "--model", "fisheye")


def test_load_rig_reads_rig_json(write_file):
    assert load_rig(write_file("\ufeff" + json.dumps(REFERENCE_RIG.to_dict()))) == REFERENCE_RIG


def test_load_rig_reports_truncated_rig_json(write_file):
    with pytest.raises(InputError, match="not valid JSON"):
        load_rig(write_file(json.dumps(REFERENCE_RIG.to_dict())[:-1]))


def test_load_rig_rejects_lens_model_that_contradicts_rig_json(write_file):
    with pytest.raises(InputError, match="--lens-model is pinhole"):
        load_rig(write_file(json.dumps(REFERENCE_RIG.to_dict())), "pinhole")
