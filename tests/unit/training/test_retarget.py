"""BVH parsing and retargeting."""

import numpy as np
import pytest

from egocast.body.skeleton import ANKLES, ELBOWS, HIPS, PELVIS, WRISTS
from egocast.errors import InputError
from egocast.rotations import normalize_vectors
from egocast_engines.body_model import load_body_model
from egocast_training.motion.library import read_motion_directory
from support.bvh_factory import ARM_ANGLE_RAD, FRAME_COUNT, LEG_LENGTH_CM, MIXAMO, SPEED_CM_PER_S, make_bvh_text

REST_JOINTS = load_body_model().compute_skeleton(np.zeros(10)).joints
EXPORTERS = {
    "mixamo": {},
    "namespaced": {"limb_names": MIXAMO.replace("{", "rig:{")},
    "3ds max": {
        "limb_names": "{side}Hip {side}Knee {side}Ankle {side}Collar {side}Shoulder {side}Elbow {side}Wrist",
        "fps": 120,
    },
    "daz": {"limb_names": "{s}Thigh {s}Shin {s}Foot {s}Collar {s}Shldr {s}ForeArm {s}Hand", "rotation_order": "ZYX"},
    "blender": {
        "limb_names": "thigh.{s} shin.{s} foot.{s} shoulder.{s} upper_arm.{s} forearm.{s} hand.{s}",
        "units_per_cm": 0.01,
        "z_up": True,
        "rotation_order": "XZY",
    },
}


@pytest.mark.parametrize("exporter", EXPORTERS.values(), ids=EXPORTERS)
def test_retargeting_gives_same_motion_for_each_exporter(tmp_path, exporter):
    (tmp_path / "clip.bvh").write_text(make_bvh_text(**exporter), newline="\r\n")
    (entry,) = read_motion_directory(tmp_path)
    joints = entry.clip.compute_grounded_poses(REST_JOINTS)[1]
    assert len(joints) == FRAME_COUNT
    forearms = normalize_vectors(joints[-1, WRISTS] - joints[-1, ELBOWS])
    np.testing.assert_allclose(forearms, [[0, 0, 1], [-np.cos(ARM_ANGLE_RAD), -np.sin(ARM_ANGLE_RAD), 0]], atol=0.02)
    np.testing.assert_allclose(joints[:, ANKLES, 1], REST_JOINTS[ANKLES[0], 1], atol=0.003)
    leg_length_m = REST_JOINTS[HIPS[0], 1] - REST_JOINTS[ANKLES[0], 1]
    first_second_distance_m = joints[30, PELVIS, 2] - joints[0, PELVIS, 2]
    assert first_second_distance_m == pytest.approx(SPEED_CM_PER_S / LEG_LENGTH_CM * leg_length_m, abs=0.005)


def test_mirror_motion_reflects_wrist_positions(tmp_path):
    (tmp_path / "clip.bvh").write_text(make_bvh_text())
    clip = read_motion_directory(tmp_path)[0].clip
    expected = clip.compute_grounded_poses(REST_JOINTS)[1][:, WRISTS[::-1]] * (-1, 1, 1)
    np.testing.assert_allclose(
        clip.mirror_motion().compute_grounded_poses(REST_JOINTS)[1][:, WRISTS], expected, atol=0.005
    )


@pytest.mark.parametrize(
    ("text", "expected_message"),
    [
        (make_bvh_text()[:-2000], "invalid BVH file: the header declares 60 frames"),
        (make_bvh_text().replace("LeftForeArm", "Tentacle"), "no joint name matches left_elbow"),
    ],
    ids=["truncated", "unknown joint"],
)
def test_read_motion_directory_skips_invalid_file_with_warning(tmp_path, caplog, text, expected_message):
    (tmp_path / "invalid.bvh").write_text(text)
    (tmp_path / "valid.bvh").write_text(make_bvh_text())
    assert [entry.name for entry in read_motion_directory(tmp_path)] == ["valid.bvh"]
    assert f"skipping invalid.bvh: {expected_message}" in caplog.text


def test_read_motion_directory_raises_without_valid_file(tmp_path):
    (tmp_path / "truncated.bvh").write_text(make_bvh_text()[:-2000])
    with pytest.raises(InputError, match="no usable"):
        read_motion_directory(tmp_path)


def test_read_motion_directory_warns_about_missing_optional_joints(tmp_path, caplog):
    (tmp_path / "clip.bvh").write_text(make_bvh_text())
    read_motion_directory(tmp_path)
    assert "clip.bvh has no joint for left_foot, right_foot" in caplog.text
