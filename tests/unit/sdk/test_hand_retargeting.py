"""Tests of the conversion from a device's hand joints to the finger bones of another hand."""

import numpy as np
import pytest

from egocast import Expression, HandPose, InputError, hand_from_controller, hand_from_joints
from egocast.expression.hand import RELAXED_HAND, compute_palm_frame, group_by_digit
from egocast.expression.hand_retargeting import PALM_CLEARANCE, HandSkeleton
from egocast.protocol.expression_codec import decode_expression_parts, encode_expression
from egocast.rotations import convert_rotvec_to_matrix
from support.hands import FINGERTIPS, FIST, PINCH, THUMB_TIP, convert_to_webxr_joints, make_joints, make_skeleton


def encode_and_decode(hand):
    return decode_expression_parts(encode_expression(Expression(0, hand)), 0).left_hand


def compute_points(skeleton, hand):
    return skeleton.compute_points(hand.angles, hand.pinch)


@pytest.mark.parametrize("side", ["left", "right"])
@pytest.mark.parametrize("scale", [0.7, 100])
def test_angles_are_independent_of_side_size_and_placement(side, scale):
    hand = hand_from_controller(0.2, 0.7)
    np.testing.assert_allclose(hand_from_joints(make_joints(hand, side, scale), side).angles, hand.angles, atol=1e-6)


def test_webxr_and_openxr_joints_give_same_pose():
    joints = make_joints(FIST)
    webxr_joints = convert_to_webxr_joints(joints)
    openxr_joints = np.vstack([joints.mean(0), webxr_joints])
    expected = hand_from_joints(joints, "left").angles
    np.testing.assert_array_equal(hand_from_joints(webxr_joints, "left").angles, expected)
    np.testing.assert_array_equal(hand_from_joints(openxr_joints, "left").angles, expected)


def test_fingertip_error_after_encoding_is_below_3_mm():
    generator = np.random.default_rng(0)
    skeleton = make_skeleton()
    errors_m = []
    for trigger, grip in generator.uniform(0, 0.9, (100, 2)):
        angles = hand_from_controller(trigger, grip).angles + generator.normal(0, 0.05, (15, 2))
        joints = compute_points(skeleton, HandPose(angles, np.zeros(4)))
        received = compute_points(skeleton, encode_and_decode(hand_from_joints(joints, "left")))
        errors_m.append(np.linalg.norm(received - joints, axis=1)[[THUMB_TIP, *FINGERTIPS]])
    assert np.max(errors_m) < 0.003


@pytest.mark.parametrize("finger_scale", [0.75, 1, 1.3])
@pytest.mark.parametrize("side", ["left", "right"])
def test_pinch_closes_on_other_proportions(finger_scale, side):
    hand = encode_and_decode(hand_from_joints(make_joints(PINCH, side, 0.8), side))
    points = compute_points(make_skeleton(side, finger_scale=finger_scale), hand)
    assert np.linalg.norm(points[THUMB_TIP] - points[FINGERTIPS[0]]) < 0.005


@pytest.mark.parametrize("finger_scale", [0.75, 1, 1.3])
def test_fist_stays_outside_palm(finger_scale):
    tight_fist = HandPose(FIST.angles * 1.3, FIST.pinch)
    points = compute_points(make_skeleton(finger_scale=finger_scale), tight_fist)
    palm_frame, palm_length_m = compute_palm_frame(group_by_digit(points))
    heights_m = points[FINGERTIPS] @ palm_frame[:, 1]
    assert heights_m.max() < -0.95 * PALM_CLEARANCE * palm_length_m


@pytest.mark.parametrize("side", ["left", "right"])
def test_rotvecs_reproduce_points_from_curled_rest_pose(side):
    skeleton = HandSkeleton(make_joints(RELAXED_HAND, side), side)
    local_rotations = convert_rotvec_to_matrix(skeleton.compute_rotvecs(PINCH.angles, PINCH.pinch))
    rest_points = skeleton.rest_points[1:].reshape(5, 4, 3)
    tips = rest_points[:, 0].copy()
    rotations = np.eye(3)
    for bone in range(3):
        rotations = rotations @ local_rotations[bone::3]
        tips += np.matvec(rotations, rest_points[:, bone + 1] - rest_points[:, bone])
    np.testing.assert_allclose(tips, make_joints(PINCH, side)[4::4], atol=1e-6)


def test_trigger_curls_only_index_finger():
    is_changed = (hand_from_controller(1, 0).angles != RELAXED_HAND.angles).any(1)
    assert np.flatnonzero(is_changed).tolist() == [3, 4, 5]


@pytest.mark.parametrize(
    ("joints", "message"),
    [
        (np.zeros((25, 3)), "coincide"),
        (np.ones((24, 3)), "has 24 joints"),
        (np.ones((21, 2)), r"shape \(N, 3\)"),
        (np.full((21, 3), np.nan), "finite"),
    ],
)
def test_invalid_joints_are_rejected(joints, message):
    with pytest.raises(InputError, match=message):
        hand_from_joints(joints, "left")
