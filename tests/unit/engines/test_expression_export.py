"""Tests of hands, face and gaze in the motion formats."""

from dataclasses import replace

import numpy as np
import pytest
from pythonosc.osc_packet import OscPacket

from egocast import Expression, Pose, face_from_arkit, hand_from_controller, hand_from_joints
from egocast.expression.hand import RELAXED_HAND
from egocast_engines.motion import MotionSequence, MotionStream
from egocast_engines.motion.bvh_writer import write_bvh
from egocast_engines.motion.expression_resampling import attach_expressions
from egocast_engines.motion.expression_rows import ExpressionRows, flatten_expression
from egocast_engines.motion.vmc import encode_vmc_packets
from egocast_training.motion.bvh_reader import read_bvh
from support.motion_files import load_arrays, load_motion, make_motion, read_bvh_joints, save_motion

TRIGGER_HAND = hand_from_controller(0.9, 0)
EXPRESSION = Expression(0, None, TRIGGER_HAND, face_from_arkit({"jawOpen": 0.5}), np.array([0.3, 0.0]))


def make_expressive_motion(frame_count=4):
    rows = ExpressionRows(np.tile(flatten_expression(EXPRESSION), (frame_count, 1)))
    return replace(make_motion(frame_count), expressions=rows)


def test_npz_without_expressions_has_only_body_arrays(tmp_path):
    names = load_arrays(save_motion(tmp_path / "motion.npz", make_motion(4))).keys()
    assert names == {"poses", "trans", "joints", "time", "confidence", "betas", "gender", "mocap_framerate", "body"}


def test_npz_preserves_expressions(tmp_path):
    motion = make_expressive_motion()
    loaded = load_motion(save_motion(tmp_path / "motion.npz", motion))
    np.testing.assert_array_equal(loaded.expressions.values, motion.expressions.values)


def test_npz_hand_pose_has_smplx_order_and_signs(tmp_path):
    arrays = load_arrays(save_motion(tmp_path / "motion.npz", make_expressive_motion()))
    left = arrays["left_hand_pose"].reshape(-1, 15, 3)
    right = arrays["right_hand_pose"].reshape(-1, 15, 3)
    # The index finger is first. A right finger flexes about +Z, and a left one about −Z.
    assert right[0, :3, 2] == pytest.approx(TRIGGER_HAND.angles[3:6, 0], abs=0.1)
    assert left[0, 6:9, 2] == pytest.approx(-RELAXED_HAND.angles[12:15, 0], abs=0.1)


def test_bvh_fingers_reproduce_hand_pose(tmp_path):
    motion = make_expressive_motion()
    write_bvh(tmp_path / "motion.bvh", MotionStream.from_sequence(motion))
    bvh = read_bvh(tmp_path / "motion.bvh")
    digits = ("thumb", "index", "middle", "ring", "pinky")
    names = ["right_wrist", *(f"right_{digit}{joint}" for digit in digits for joint in (1, 2, 3, "3/end"))]
    joints = bvh.positions[-1, [bvh.names.index(name) for name in names]]
    np.testing.assert_allclose(hand_from_joints(joints, "right").angles, TRIGGER_HAND.angles, atol=0.01)
    np.testing.assert_allclose(read_bvh_joints(tmp_path / "motion.bvh"), motion.compute_joint_positions(), atol=1e-4)


def test_vmc_sends_only_tracked_parts():
    motion = make_motion(1)
    packets = encode_vmc_packets(Pose(0, motion.pelvis[0], motion.rotvecs[0]), motion.rest_joints, 0, EXPRESSION)
    messages = [message for packet in packets for _, message in OscPacket(packet).messages]
    values = {message.params[0]: message.params[1:] for message in messages if message.params}
    assert max(map(len, packets)) < 1400
    assert values["jawOpen"] == [0.5]
    assert "/VMC/Ext/Blend/Apply" in [message.address for message in messages]
    assert "LeftIndexProximal" not in values
    # In Unity's axes, a right finger flexes about −Z, and a look to the left is a negative rotation about Y.
    assert values["RightIndexProximal"][5] == pytest.approx(-np.sin(TRIGGER_HAND.angles[3, 0] / 2), abs=0.05)
    assert values["LeftEye"][4] == pytest.approx(-np.sin(0.15))


def test_sparse_expressions_hold_across_chunks():
    def read_expressions():
        for time_s, expression in ((101, EXPRESSION), (125.01, Expression(0, face=np.ones(52)))):
            yield np.array([time_s]), flatten_expression(expression)[None]

    motion = MotionStream.from_sequence(make_motion(1200)).resample_uniformly()
    rows = MotionSequence.from_chunks(attach_expressions(motion, read_expressions, 100).read_chunks()).expressions
    assert np.flatnonzero(rows.is_tracked[:, 1])[[0, -1]].tolist() == [30, 750]
    assert rows.get_array("blend_shapes")[[29, 745, 750, 1199], 0] == pytest.approx([0, 0, 0.9, 1])
