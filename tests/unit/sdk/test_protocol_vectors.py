"""Tests against client_sdk/test_vectors.json, which both SDKs must pass. Change that file only with the protocol."""

import json

import numpy as np
import pytest

from egocast import (
    BLEND_SHAPE_NAMES,
    Expression,
    HandPose,
    Placement,
    Pose,
    face_from_openxr,
    gaze_from_direction,
    hand_from_controller,
    hand_from_joints,
    wrist_from_grip,
)
from egocast.client.pose_buffer import PoseBuffer
from egocast.client.roster import Roster
from egocast.expression.hand_retargeting import HandSkeleton
from egocast.protocol.capture_time_sei import insert_capture_time_sei, parse_capture_time_sei
from egocast.protocol.expression_codec import (
    HAND_ANGLE_FIELDS,
    decode_expressions,
    encode_expression,
    has_expression_changed,
)
from egocast.protocol.messages import (
    decode_message,
    encode_app_message,
    encode_mute_message,
    encode_ping_message,
    encode_tracking_message,
    parse_tracking_message,
)
from egocast.protocol.pose_codec import PoseUpdate, decode_poses, encode_pose
from egocast.rotations import convert_quaternion_to_rotvec, convert_rotvec_to_quaternion
from support.paths import REPOSITORY_ROOT

VECTORS = json.loads((REPOSITORY_ROOT / "client_sdk/test_vectors.json").read_bytes())


def assert_pose_matches(pose, vector):
    scalars = [vector["time_s"], vector["confidence"], *vector["pelvis"]]
    assert [pose.time_s, pose.confidence, *pose.pelvis] == pytest.approx(scalars, abs=1e-6)
    dot_products = (convert_rotvec_to_quaternion(pose.rotvecs) * np.reshape(vector["rotations_xyzw"], (24, 4))).sum(1)
    np.testing.assert_allclose(np.abs(dot_products), 1, atol=1e-6)


@pytest.mark.parametrize("vector", VECTORS["poses"], ids=lambda vector: vector["name"])
def test_pose_codec_matches_vector(vector):
    (update,) = decode_poses(bytes.fromhex(vector["hex"]), vector["near_time_s"])
    assert (update.member_id, update.from_video) == (vector["member_id"], vector["from_video"])
    assert_pose_matches(update.pose, vector)
    rotvecs = convert_quaternion_to_rotvec(np.reshape(vector["rotations_xyzw"], (24, 4)))
    pose = Pose(vector["time_s"], np.array(vector["pelvis"]), rotvecs, vector["confidence"])
    assert encode_pose(PoseUpdate(vector["member_id"], pose, vector["from_video"])).hex() == vector["hex"]


@pytest.mark.parametrize("vector", VECTORS["tracking"])
def test_tracking_encoding_matches_vector(vector):
    assert encode_tracking_message(parse_tracking_message(vector["message"])).hex() == vector["hex"]


@pytest.mark.parametrize("vector", VECTORS["client_messages"])
def test_client_message_encoding_matches_vector(vector):
    encoders = {"ping": encode_ping_message, "mute": encode_mute_message, "app": encode_app_message}
    message_type, *fields = vector["message"].values()
    assert encoders[message_type](*fields).hex() == vector["hex"]


@pytest.mark.parametrize("vector", VECTORS["capture_times"])
def test_capture_time_sei_matches_vector(vector):
    assert insert_capture_time_sei(b"", vector["time_s"]).hex() == vector["hex"]
    assert parse_capture_time_sei(bytes.fromhex(vector["hex"])) == vector["time_s"]


@pytest.mark.parametrize("vector", VECTORS["grips"])
def test_wrist_from_grip_matches_vector(vector):
    wrist = wrist_from_grip(Placement(vector["grip"][:3], vector["grip"][3:]), vector["side"])
    assert [*wrist.position, *wrist.orientation_xyzw] == pytest.approx(vector["wrist"], abs=1e-6)


def test_server_messages_cause_expected_events():
    roster = Roster()
    events = []
    for name in ("join", "leave", "change", "speaking", "message"):
        getattr(roster, f"on_{name}")(
            lambda participant, *_, name=name: events.append(f"{name} {participant.identity}")
        )
    for vector in VECTORS["server_messages"]:
        events.clear()
        message = decode_message(bytes.fromhex(vector["hex"]))
        assert message == vector["message"]
        roster.handle_message(message)
        assert events == vector["events"]


def test_playout_matches_vector():
    poses = PoseBuffer()
    for arrival in VECTORS["playout"]["arrivals"]:
        poses.add_pose(decode_poses(bytes.fromhex(arrival["hex"]), arrival["arrival_s"])[0].pose, arrival["arrival_s"])
    for shown in VECTORS["playout"]["shown"]:
        delay_s = poses.get_playout_delay_s(shown["display_time_s"])
        assert delay_s == pytest.approx(shown["delay_s"], abs=1e-6)
        assert_pose_matches(poses.sample_pose(shown["display_time_s"] - delay_s), shown)


def parse_hand(vector):
    return vector and HandPose(np.reshape(vector["angles"], (15, 2)), vector["pinch"])


def test_expression_tables_match_vector():
    assert [list(field) for field in HAND_ANGLE_FIELDS] == VECTORS["expression"]["hand_fields"]
    assert list(BLEND_SHAPE_NAMES) == VECTORS["expression"]["blend_shape_names"]


@pytest.mark.parametrize("vector", VECTORS["expression"]["records"], ids=lambda vector: vector["name"])
def test_expression_codec_matches_vector(vector):
    hands = parse_hand(vector["left_hand"]), parse_hand(vector["right_hand"])
    expression = Expression(vector["time_s"], *hands, vector["face"], vector["gaze"])
    assert encode_expression(expression, vector["member_id"]).hex() == vector["hex"]
    (update,) = decode_expressions(bytes.fromhex(vector["hex"]), vector["near_time_s"])
    assert update.expression.time_s == pytest.approx(vector["time_s"], abs=1e-6)
    assert encode_expression(update.expression, update.member_id).hex() == vector["hex"]


@pytest.mark.parametrize("vector", VECTORS["expression"]["hand_changes"], ids=lambda vector: vector["name"])
def test_hand_change_detection_matches_vector(vector):
    previous, current = (Expression(0, parse_hand(vector[key])) for key in ("previous", "current"))
    assert has_expression_changed(previous, current) == vector["has_changed"]


@pytest.mark.parametrize("vector", VECTORS["expression"]["hands"], ids=lambda vector: vector["name"])
def test_hand_retargeting_matches_vector(vector):
    hand = hand_from_joints(np.reshape(vector["webxr_joints"], (25, 3)), vector["side"])
    assert [*hand.angles.ravel(), *hand.pinch] == pytest.approx(vector["angles"] + vector["pinch"], abs=1e-6)
    skeleton = HandSkeleton(np.reshape(vector["rest_points"], (21, 3)), vector["side"])
    assert skeleton.compute_rotvecs(hand.angles, hand.pinch).ravel() == pytest.approx(vector["rotvecs"], abs=1e-6)


@pytest.mark.parametrize("vector", VECTORS["expression"]["controllers"])
def test_controller_hand_matches_vector(vector):
    hand = hand_from_controller(vector["trigger"], vector["grip"])
    assert hand.angles.ravel() == pytest.approx(vector["angles"], abs=1e-6)


@pytest.mark.parametrize("vector", VECTORS["expression"]["openxr_faces"])
def test_openxr_face_matches_vector(vector):
    assert face_from_openxr(vector["weights"]) == pytest.approx(vector["face"], abs=1e-6)


@pytest.mark.parametrize("vector", VECTORS["expression"]["gazes"])
def test_gaze_matches_vector(vector):
    assert gaze_from_direction(vector["direction"]) == pytest.approx(vector["gaze"], abs=1e-6)
