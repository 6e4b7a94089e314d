"""Data channel messages, bus messages and admin responses keep the encoding of release 0.1.0."""

import json

import msgpack
import numpy as np
import pytest

from egocast.protocol.messages import (
    Member,
    decode_message,
    encode_app_message,
    encode_message,
    encode_mute_message,
    encode_ping_message,
    encode_tracking_message,
    parse_tracking_message,
)
from egocast.protocol.pose_codec import decode_poses, encode_pose
from egocast.webrtc.encoded_audio import VoicePacket
from egocast_server.auth.tokens import TokenClaims
from egocast_server.monitoring.status import NodeStatus, RoomStatus, ServiceStatus
from egocast_server.rooms.bus import AppMessage
from egocast_server.rooms.replicated_roster import ReplicatedRoster, RosterEntry
from egocast_server.session.join_request import JoinRequest
from egocast_server.settings import Settings
from support.golden_files import GRANT, MEMBER, RIG, read_golden


def test_member_round_trip():
    encoded = read_golden("channels/member.msgpack")
    assert Member.from_message(decode_message(encoded)) == MEMBER
    assert encode_message(type="member", **MEMBER.to_dict()) == encoded


def test_member_defaults_missing_keys_and_ignores_unknown_keys():
    message = {"id": 1, "identity": "a", "name": "A", "role": "viewer", "future_key": 1}
    assert Member.from_message(message) == Member(1, "a", "A", "viewer")


def test_client_control_messages_equal_release():
    stats_s = {"round_trip_s": 0.02, "latency_s": 0.08}
    assert encode_ping_message(1.5, -0.25, **stats_s) == read_golden("channels/ping.msgpack")
    assert encode_mute_message(True) == read_golden("channels/mute.msgpack")
    assert encode_app_message("hello", "viewer") == read_golden("channels/app.msgpack")


def test_tracking_round_trip():
    encoded = read_golden("channels/tracking.msgpack")
    tracking = parse_tracking_message(decode_message(encoded))
    placements = (tracking.head, tracking.left_wrist, tracking.right_wrist)
    assert [placement.position.tolist() for placement in placements] == [[0, 1.5, 0], [1, 2, 3], [4, 5, 6]]
    assert tracking.head.orientation_xyzw.tolist() == [0, 1, 0, 0]
    assert tracking.right_wrist.orientation_xyzw.tolist() == [0, 0, 0, 1]
    assert (tracking.time_s, tracking.left_wrist.orientation_xyzw) == (3.5, None)
    assert encode_tracking_message(tracking) == encoded


def test_pose_round_trip():
    encoded = read_golden("bus/pose.bin")
    (update,) = decode_poses(encoded, 0)
    expected = json.loads(read_golden("bus/pose_decoded.json"))
    assert (update.member_id, update.from_video, update.pose.confidence) == (7, True, 1)
    assert update.pose.time_s == pytest.approx(expected["time_s"])
    np.testing.assert_allclose(update.pose.pelvis, expected["pelvis"], atol=1e-6)
    np.testing.assert_allclose(update.pose.rotvecs, expected["rotvecs"], atol=1e-6)
    assert encode_pose(update) == encoded


def test_bus_tuples_keep_field_order():
    packet = VoicePacket(member_id=7, sequence=100, timestamp=96000, level_dbov=30, opus=b"opus")
    assert msgpack.packb(packet) == read_golden("bus/voice.msgpack")
    assert msgpack.packb(AppMessage(sender_id=7, data="hello", recipient="viewer")) == read_golden(
        "bus/message.msgpack"
    )


def test_roster_round_trip():
    encoded = read_golden(f"nats/{GRANT.scoped_room.compute_storage_key('room')}")
    node_id = "0123456789ab"
    entries = {
        7: RosterEntry(node_id, 10, MEMBER),
        9: RosterEntry(node_id, 11, Member(9, "viewer", "Viewer", "viewer")),
    }
    expected = ReplicatedRoster(12, 9, entries, {node_id: 4700000000.5})
    assert ReplicatedRoster.from_bytes(encoded) == expected
    assert expected.to_bytes() == encoded


def test_join_rpc_round_trip():
    claims, body = decode_message(read_golden("rpc/join.msgpack"))["arguments"]
    parsed_claims = TokenClaims.from_dict(claims | {"future_key": 1})
    assert (parsed_claims, parsed_claims.issued_s) == (GRANT, GRANT.issued_s)
    values = ("v=0\r\n", RIG, False, True, True, True, "session-1", 2)
    assert JoinRequest.from_body(body | {"future_key": 1}, Settings()) == JoinRequest(*values)
    arguments = [GRANT.to_dict(), JoinRequest(*values, whip=True).to_body()]
    assert msgpack.packb({"kind": "join", "arguments": arguments}) == read_golden("rpc/join.msgpack")


def test_status_rpc_round_trip():
    answer = decode_message(read_golden("rpc/status_reply.msgpack"))["answer"]
    assert NodeStatus.model_validate(answer | {"future_key": 1}).model_dump() == answer


@pytest.mark.parametrize(
    ("model", "file_name"), [(ServiceStatus, "admin_status.json"), (RoomStatus, "admin_room.json")]
)
def test_admin_response_round_trip(model, file_name):
    encoded = read_golden(file_name)
    assert json.loads(model.model_validate_json(encoded).model_dump_json()) == json.loads(encoded)
