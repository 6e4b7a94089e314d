"""Each invalid input gets a specific error, and does not disturb a meeting in the same room."""

import math
import re
import shutil
from functools import partial

import pytest
import pytest_asyncio

from egocast import REFERENCE_RIG, InputError, LimitError, Rig, Room, TokenError
from egocast.media.h264_encoder import H264Encoder
from egocast.media.video_tracks import EncodingVideoTrack
from egocast.protocol.messages import encode_message
from egocast.webrtc.encoded_video import send_encoded_video
from egocast.webrtc.peer import Peer
from egocast_engines.samples import SAMPLES
from egocast_server.auth.tokens import TokenClaims, create_access_token
from egocast_server.media.connection import MAX_MESSAGES_PER_S
from support.assertions import assert_pose_follows_head
from support.fixtures import fail_on_unhandled_exception
from support.media import SMALL_RIG
from support.meeting import share_meeting
from support.processes import EGOCAST_COMMAND, run_command
from support.protocol_client import connect_protocol_client
from support.server import start_in_process_server
from support.waiting import collect_events, wait_until

RIG = REFERENCE_RIG.to_dict()
CLAIMS = TokenClaims("lobby", "speaker")
HEAD = [0, 1.6, 0, 0, 0, 0, 1]


pytestmark = pytest.mark.asyncio(loop_scope="module")


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def meeting(tmp_path_factory):
    with fail_on_unhandled_exception():
        async with share_meeting(partial(start_in_process_server, tmp_path_factory.mktemp("data"))) as shared_meeting:
            yield shared_meeting


@pytest_asyncio.fixture(loop_scope="module")
async def server(meeting):
    async with meeting.open_test_scope() as handle:
        yield handle


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def offers():
    """SDP offers by their number of video tracks."""
    return {track_count: await create_offer(track_count) for track_count in (0, 1, 3)}


async def create_offer(video_track_count):
    peer = Peer()
    for _ in range(video_track_count):
        send_encoded_video(peer, EncodingVideoTrack(H264Encoder(SMALL_RIG.cameras, 30)), lambda: None)
    offer = await peer.connection.createOffer()
    await peer.connection.close()
    return offer.sdp


def create_rig_document(**changes):
    return {"cameras": {**RIG["cameras"], "back": {**RIG["cameras"]["back"], **changes}}}


async def assert_join_is_rejected(server, status, expected_message, **request_options):
    """The join has the identity of the meeting's speaker, whose connection it must not replace."""
    connections = server.node.udp_mux.connections_by_username
    previous_usernames = set(connections)
    response = await server.send_request("POST", "/v1/join", server.create_token("speaker"), **request_options)
    assert response.status_code == status
    assert expected_message in response.json()["message"]
    assert connections.keys() <= previous_usernames
    assert len([session for session in server.node.sessions if not session.has_ended]) == 2


@pytest.mark.parametrize(
    ("content", "status", "expected_message"),
    [
        pytest.param(b"", 400, "JSON object", id="empty"),
        pytest.param(b"[" * 50_000, 400, "JSON object", id="deeply nested"),
        pytest.param(b"\xff\xfe{", 400, "JSON object", id="not UTF-8"),
        pytest.param(b" " * 300_000, 413, "limit is 65536", id="too large"),
        pytest.param(b"{}", 400, "offer: Field required", id="no offer"),
    ],
)
async def test_join_with_invalid_body_is_rejected(server, content, status, expected_message):
    await assert_join_is_rejected(server, status, expected_message, content=content)


@pytest.mark.parametrize(
    ("track_count", "pattern", "replacement", "expected_message"),
    [
        (0, "(?s).+", "hello", "malformed"),
        (0, "(?s)a=ice-pwd.*", "", "malformed"),
        (0, "m=application 9", "m=application nine", "malformed"),
        (0, "a=fingerprint.*\n", "", "fingerprint"),
        (0, "a=ice-pwd.*\n", "", "password"),
        (0, "max-message-size:.*\r", "max-message-size:9\r", "max-message-size"),
        (1, "a=group.*\n", "", "BUNDLE"),
        (1, "H264", "AV1", "H.264"),
    ],
)
async def test_join_with_invalid_offer_is_rejected(server, offers, track_count, pattern, replacement, expected_message):
    body = {"offer": re.sub(pattern, replacement, offers[track_count]), "rig": RIG if track_count else None}
    await assert_join_is_rejected(server, 400, expected_message, json=body)


@pytest.mark.parametrize(
    ("track_count", "fields", "status", "expected_message"),
    [
        (0, {"offer": "x" * 70_000}, 413, "offer is 70000 bytes; the limit is 65536"),
        (1, {}, 400, "1 video tracks for 0 cameras"),
        (0, {"rig": RIG}, 400, "0 video tracks for 2 cameras"),
        (3, {"rig": RIG}, 400, "3 video tracks"),
        (0, {"watch": "yes"}, 400, "watch: Input should be"),
        (0, {"session": 7}, 400, "session: Input should be"),
        (0, {"seat": -1}, 400, "seat: Input should be"),
        (0, {"name": " "}, 400, "name: String should have at least 1"),
        (0, {"metadata": "x" * 1025}, 413, "metadata is 1025 bytes"),
        (0, {"playback": {"id": "0"}, "body": True}, 400, "must omit rig and body"),
        (0, {"session": "another", "resume": True}, 409, "somewhere else"),
        (1, {"rig": []}, 400, "a rig is an object"),
        (1, {"rig": create_rig_document(fx="wide")}, 400, "back camera: fx"),
        (1, {"rig": create_rig_document(size=[4096, 4096])}, 400, "4096×4096; the limit is 2048 a side"),
    ],
)
async def test_join_with_invalid_field_is_rejected(server, offers, track_count, fields, status, expected_message):
    await assert_join_is_rejected(server, status, expected_message, json={"offer": offers[track_count], **fields})


@pytest.mark.parametrize(
    ("create_token", "expected_message"),
    [
        (lambda secret: create_access_token(CLAIMS, "another secret" * 3), "not signed"),
        (lambda secret: create_access_token(CLAIMS, secret, lifetime_s=-1), "expired"),
        (lambda secret: "nonsense", "malformed"),
        (lambda secret: "two\nlines", "not a token"),
    ],
)
async def test_invalid_token_is_rejected(server, create_token, expected_message):
    with pytest.raises(TokenError, match=expected_message):
        await Room(server.url, create_token(server.secret)).connect()


async def test_missing_token_gets_bearer_challenge(server):
    response = await server.send_request("POST", "/v1/join")
    assert (response.status_code, response.headers["WWW-Authenticate"]) == (401, "Bearer")


@pytest.mark.parametrize(
    ("channel_name", "message", "error_type", "expected_message"),
    [
        ("control", encode_message(type="dance"), InputError, "unknown message type 'dance'"),
        ("control", encode_message(kind=1), InputError, "needs a type"),
        ("control", b"\xc1 not msgpack", InputError, "one msgpack map"),
        ("control", "text", InputError, "must be binary"),
        ("control", encode_message(type="ping", sent_s=math.inf), InputError, "sent_s must be a finite"),
        ("control", encode_message(type="ping", padding=bytes(70_000)), LimitError, "the limit is 65536"),
        ("control", encode_message(type="app", data=[1]), InputError, "text or bytes"),
        ("control", encode_message(type="app", data="é" * 513), LimitError, "1026 bytes; the limit is 1024"),
        ("control", encode_message(type="mute", muted=0), InputError, "true or false"),
        ("control", encode_message(type="mute", muted=False), InputError, "join with audio"),
        ("tracking", encode_message(time_s=1, head=[math.nan, *HEAD[1:]]), InputError, "head holds a NaN"),
        ("tracking", encode_message(time_s=math.nan, head=HEAD), InputError, "time_s must be a finite"),
        ("tracking", encode_message(time_s=1, head=HEAD[:3]), InputError, "needs an orientation"),
        ("tracking", encode_message(time_s=1, head=[0] * 7), InputError, "unit quaternion"),
        ("tracking", encode_message(time_s=1, left_wrist=[900, 0, 0]), InputError, "in met"),
    ],
    ids=lambda value: "message" if isinstance(value, bytes) else None,
)
async def test_invalid_message_gets_nonfatal_error(server, channel_name, message, error_type, expected_message):
    sender = await connect_protocol_client(server, server.create_token("sender"), rig=Rig().to_dict())
    channel = getattr(sender.peer, channel_name)
    (error, *_) = await wait_until(
        lambda: sender.list_messages("error"), lambda: channel.bufferedAmount or channel.send(message)
    )
    assert (error["code"], error["fatal"]) == (error_type.code, False)
    assert expected_message in error["message"]
    sender.peer.send_control(encode_message(type="ping", sent_s=0))
    await sender.wait_for_message("pong")


async def test_tracking_continues_after_invalid_sample(server, meeting):
    sender = await server.connect_headset("sender", Rig())
    errors = collect_events(sender.on_error)
    invalid_sample = encode_message(time_s=1, head=[math.nan, *HEAD[1:]])
    await wait_until(lambda: errors, lambda: sender._connection.peer.tracking.send(invalid_sample))
    await assert_pose_follows_head(sender, sender, 1)
    await meeting.assert_continues()


async def test_viewer_cannot_send_tracking(server):
    viewer = await server.connect_viewer()
    errors = collect_events(viewer.on_error)
    await wait_until(lambda: errors, lambda: viewer._connection.peer.tracking.send(encode_message(time_s=1, head=HEAD)))
    assert "join with a rig" in str(errors[0])
    assert viewer.me.poses.latest is None


async def test_message_flood_reports_each_error_once(server):
    sender = await server.connect_viewer("sender")
    errors = collect_events(sender.on_error)
    channel = list(server.node.sessions)[-1].peer.control
    for _ in range(MAX_MESSAGES_PER_S + 100):
        channel.emit("message", encode_message(type="dance"))
    await wait_until(lambda: any(isinstance(error, LimitError) for error in errors))
    assert len(errors) == 2


@pytest.mark.parametrize("corrupt_video", [lambda video: video[: len(video) // 2], lambda video: b"not a video" * 99])
async def test_push_reports_corrupt_recording(server, tmp_path, corrupt_video):
    directory = shutil.copytree(next(iter(SAMPLES.values())), tmp_path / "recording")
    (directory / "front.mp4").write_bytes(corrupt_video((directory / "front.mp4").read_bytes()))
    status, _, errors = await run_command(
        *EGOCAST_COMMAND, "push", directory, "--url", server.url, "--token", server.create_token("sender")
    )
    assert status == 1
    assert errors.startswith("egocast push: ")
    assert "front.mp4" in errors
    assert errors.count("\n") == 1
