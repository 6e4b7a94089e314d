"""Tests of the hand, face and gaze columns of tracking.csv."""

import numpy as np
import pytest

from egocast import InputError, TrackingFormat, face_from_arkit, hand_from_controller
from egocast.recording.tracking_csv import read_tracking_csv
from support.hands import FIST, convert_to_webxr_joints, make_joints

HEAD_COLUMNS = {"time": 0, "head_x": 0, "head_y": 1.6, "head_z": 0} | {
    "head_qx": 0,
    "head_qy": 0,
    "head_qz": 0,
    "head_qw": 1,
}
WEBXR_JOINT_NAMES = [
    "wrist",
    *(f"thumb-{joint}" for joint in ("metacarpal", "phalanx-proximal", "phalanx-distal", "tip")),
    *(
        f"{finger}-finger-{joint}"
        for finger in ("index", "middle", "ring", "pinky")
        for joint in ("metacarpal", "phalanx-proximal", "phalanx-intermediate", "phalanx-distal", "tip")
    ),
]


def make_joint_columns(scale=(1, 1, 1)):
    joints = convert_to_webxr_joints(make_joints(FIST, "right")) * scale
    return {
        f"right_{name}_{axis}": value
        for name, position in zip(WEBXR_JOINT_NAMES, joints, strict=True)
        for axis, value in zip("xyz", position, strict=True)
    }


def read_expression(directory, columns, **format_fields):
    columns = HEAD_COLUMNS | columns
    path = directory / "tracking.csv"
    path.write_text(f"{','.join(columns)}\n{','.join(map(str, columns.values()))}\n")
    (sample,) = read_tracking_csv(path, TrackingFormat(**format_fields))
    return sample.expression


def test_file_without_expression_columns_has_no_expression(tmp_path):
    assert read_expression(tmp_path, {}) is None


@pytest.mark.parametrize(("axes", "scale"), [("openxr", (1, 1, 1)), ("unity", (1, 1, -1))])
def test_webxr_joint_columns_give_hand_pose(tmp_path, axes, scale):
    expression = read_expression(tmp_path, make_joint_columns(scale), axes=axes, origin_height_m=0.2)
    np.testing.assert_allclose(expression.right_hand.angles, FIST.angles, atol=1e-4)
    assert expression.left_hand is None


@pytest.mark.parametrize("cell", ["", "NaN", 0])
def test_untracked_joints_fall_back_to_controller(tmp_path, cell):
    columns = {name: 0.3 if "wrist" in name else cell for name in make_joint_columns()}
    expression = read_expression(tmp_path, columns | {"right_trigger": 0.5})
    np.testing.assert_array_equal(expression.right_hand.angles, hand_from_controller(0.5, 0).angles)


def test_face_and_gaze_columns_are_read(tmp_path):
    columns = {"JawOpen": 0.5, "eye_blink_left": 1, "gaze_x": -0.5, "gaze_y": 0, "gaze_z": 0.5}
    expression = read_expression(tmp_path, columns, axes="unity", length_unit="cm")
    np.testing.assert_array_equal(expression.face, face_from_arkit({"jawOpen": 0.5, "eyeBlinkLeft": 1}))
    assert np.degrees(expression.gaze) == pytest.approx([45, 0])


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"jawOpen": 80}, "line 2: jawOpen is 80, which is too large"),
        ({"jawOpen": "wide"}, "line 2: jawOpen is 'wide', not a number"),
        ({"gaze_x": 0, "gaze_y": 0, "gaze_z": 1}, "line 2: the gaze direction has z = 1"),
        ({"gaze_x": 0}, "the header has no gaze_y"),
        ({"left_index_tip_x": 0}, "the header has no left_x"),
    ],
)
def test_invalid_expression_columns_are_rejected(tmp_path, columns, message):
    with pytest.raises(InputError, match=message):
        read_expression(tmp_path, columns)
