"""The HTTP requests of a WHIP session, with no media."""

import re

import pytest

from egocast import REFERENCE_RIG, Rig
from support.media import SMALL_RIG
from support.server import start_in_process_server
from support.waiting import wait_until

SDP_HEADERS = {"Content-Type": "application/sdp"}
TRANSPORT_LINES = [
    "a=ice-ufrag:test",
    "a=ice-pwd:" + "p" * 24,
    "a=fingerprint:sha-256 " + ":".join(["AB"] * 32),
    "a=setup:actpass",
    "a=rtcp-mux",
]
VIDEO_LINES = [
    "a=mid:video",
    "a=sendonly",
    "a=rtpmap:96 H264/90000",
    "a=fmtp:96 packetization-mode=1;profile-level-id=42e01f",
]
VIDEO_SECTION = ["m=video 9 UDP/TLS/RTP/SAVPF 96", *TRANSPORT_LINES, *VIDEO_LINES]
AUDIO_LINES = ["a=mid:audio", "a=sendonly", "a=rtpmap:97 opus/48000/2"]
AUDIO_SECTION = ["m=audio 9 UDP/TLS/RTP/SAVPF 97", *TRANSPORT_LINES, *AUDIO_LINES]
BUNDLE_ONLY_VIDEO_SECTION = ["m=video 0 UDP/TLS/RTP/SAVPF 96", "a=bundle-only", *VIDEO_LINES]
BUNDLE_ONLY_AUDIO_SECTION = ["m=audio 0 UDP/TLS/RTP/SAVPF 97", "a=bundle-only", *AUDIO_LINES]


def make_offer(bundled_mids, *sections):
    lines = ["v=0", "o=- 1 0 IN IP4 127.0.0.1", "s=-", "t=0 0", f"a=group:BUNDLE {bundled_mids}"]
    lines += [line for section in sections for line in section]
    return "\r\n".join(lines) + "\r\n"


OFFER = make_offer("audio video", VIDEO_SECTION)  # As in FFmpeg 8, the group lists a section that is absent.


async def post_offer(server, offer):
    return await server.send_request("POST", "/v1/whip", server.create_token("unit"), SDP_HEADERS, content=offer)


async def get_rig(server, identity):
    response = await server.send_request("GET", "/v1/rig", server.create_token(identity))
    return Rig.from_dict(response.json())


@pytest.fixture
async def session_path(server):
    """The `Location` of a session of the identity "unit"."""
    response = await post_offer(server, OFFER)
    return response.headers["Location"]


async def test_valid_offer_gets_ice_lite_answer(server):
    response = await post_offer(server, OFFER)
    assert response.status_code == 201
    assert response.headers["Content-Type"] == "application/sdp"
    assert "a=recvonly" in response.text
    assert "a=ice-lite" in response.text


@pytest.mark.parametrize(
    "offer",
    [
        pytest.param(make_offer("video audio", VIDEO_SECTION, BUNDLE_ONLY_AUDIO_SECTION), id="bundle-only-audio"),
        pytest.param(make_offer("audio video", AUDIO_SECTION, BUNDLE_ONLY_VIDEO_SECTION), id="bundle-only-video"),
        pytest.param(make_offer("audio video", BUNDLE_ONLY_VIDEO_SECTION, AUDIO_SECTION), id="tagged-section-last"),
        pytest.param(
            make_offer("video audio", VIDEO_SECTION, ["m=audio 9 UDP/TLS/RTP/SAVPF 97", *AUDIO_LINES]),
            id="transport-in-tagged-section-only",
        ),
        pytest.param(
            make_offer("video", VIDEO_SECTION, ["m=audio 0 UDP/TLS/RTP/SAVPF 97", "a=mid:audio"]), id="disabled-audio"
        ),
        pytest.param(OFFER.replace("a=sendonly\r\n", ""), id="no-direction"),
        pytest.param(OFFER.replace("a=group:BUNDLE audio video\r\n", ""), id="no-bundle-group"),
        pytest.param(OFFER.replace("\r\n", "\n"), id="unix-line-endings"),
    ],
)
async def test_valid_offer_variant_is_accepted(server, offer):
    response = await post_offer(server, offer)
    assert response.status_code == 201, response.text
    assert re.search(r"m=video [1-9]", response.text)


@pytest.mark.parametrize(
    ("host", "advertise", "expected_address"),
    [
        ("127.0.0.1", "::1,127.0.0.2", "127.0.0.2"),
        ("127.0.0.1", "127.0.0.2,127.0.0.1", "127.0.0.1"),
        ("::1", "127.0.0.2,2001:db8::1", "2001:db8::1"),
    ],
)
async def test_first_candidate_matches_request_address_family(tmp_path, host, advertise, expected_address):
    async with start_in_process_server(tmp_path, host=host, advertise=advertise) as server:
        response = await post_offer(server, OFFER)
    assert re.search(r"a=candidate:\S+ 1 udp \d+ (\S+)", response.text)[1] == expected_address


@pytest.mark.parametrize(
    ("offer", "expected_status"),
    [
        pytest.param(b"\xff hello", 400, id="not-sdp"),
        pytest.param(OFFER.replace("H264", "AV1"), 400, id="unsupported-codec"),
        pytest.param(OFFER.replace("sendonly", "recvonly"), 400, id="no-video-sent"),
        pytest.param(OFFER + "a=x\r\n" * 20_000, 413, id="too-large"),
    ],
)
async def test_invalid_offer_is_rejected(server, offer, expected_status):
    response = await post_offer(server, offer)
    assert response.status_code == expected_status


@pytest.mark.parametrize(
    ("claims", "headers", "expected_status"),
    [(None, SDP_HEADERS, 401), ({"roles": ("viewer",)}, SDP_HEADERS, 403), ({}, {}, 415)],
)
async def test_offer_needs_headset_token_and_content_type(server, claims, headers, expected_status):
    token = None if claims is None else server.create_token("unit", **claims)
    response = await server.send_request("POST", "/v1/whip", token, headers, content=OFFER)
    assert response.status_code == expected_status


@pytest.mark.parametrize(
    ("method", "path", "identity", "expected_status"),
    [
        ("OPTIONS", "/v1/whip", None, 200),
        ("GET", "/v1/whip", "unit", 204),
        ("GET", "{session}", "unit", 204),
        ("PATCH", "{session}", "unit", 405),
        ("DELETE", "{session}", None, 401),
        ("DELETE", "{session}", "other", 404),
        ("DELETE", "{session}x", "unit", 404),
        ("DELETE", "{session}", "unit", 200),
    ],
)
async def test_session_request_status(server, session_path, method, path, identity, expected_status):
    token = identity and server.create_token(identity)
    response = await server.send_request(method, path.format(session=session_path), token)
    assert response.status_code == expected_status


@pytest.mark.parametrize(
    ("room", "body", "expected_status"),
    [
        pytest.param("lobby", '\n{"time_s": 1, "head": [0, 1.6, 0, 0, 0, 0, 1]}\r\n{}', 204, id="valid"),
        pytest.param("lobby", '{"head": [0, NaN, 0, 0, 0, 0, 1]}', 400, id="nan"),
        pytest.param("lobby", "[]", 400, id="not-an-object"),
        pytest.param("lobby", " " * 70_000, 413, id="line-too-long"),
        pytest.param("other", "{}", 404, id="no-session-in-room"),
    ],
)
async def test_tracking_request_status(server, session_path, room, body, expected_status):
    response = await server.send_request("POST", "/v1/tracking", server.create_token("unit", room=room), content=body)
    assert response.status_code == expected_status


async def test_invalid_rig_is_rejected(server):
    response = await server.send_request("PUT", "/v1/rig", server.create_token("unit"), json={"cameras": {"left": {}}})
    assert response.status_code == 400


async def test_rig_persists_across_restart_until_deleted(tmp_path):
    async with start_in_process_server(tmp_path) as server:
        await server.send_request("PUT", "/v1/rig", server.create_token("unit"), json=SMALL_RIG.to_dict())
    async with start_in_process_server(tmp_path) as server:
        assert await get_rig(server, "unit") == SMALL_RIG
        assert await get_rig(server, "other") == REFERENCE_RIG
        await server.send_request("DELETE", "/v1/rig", server.create_token("unit"))
        assert await get_rig(server, "unit") == REFERENCE_RIG


async def test_session_without_video_times_out(tmp_path):
    async with start_in_process_server(tmp_path, heartbeat_timeout_s=1) as server:
        response = await post_offer(server, OFFER)
        assert response.status_code == 201
        await wait_until(lambda: not server.node.udp_mux.connections_by_username)
