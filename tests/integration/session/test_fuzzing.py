"""Generated input, with a fixed seed, is accepted or rejected, and never causes an internal error."""

import json
import os
import re
import sys
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from egocast import REFERENCE_RIG, Headset, InputError, Rig
from egocast.protocol.capture_time_sei import SEI_UUID, insert_capture_time_sei, parse_capture_time_sei
from egocast.protocol.messages import encode_message
from egocast_server.auth.tokens import create_admin_token
from support.assertions import assert_pose_follows_head
from support.media import SMALL_RIG
from support.processes import run_command
from support.waiting import wait_until

seeded = settings(deadline=None, derandomize=True, database=None, max_examples=100, suppress_health_check=HealthCheck)
SCALARS = st.none() | st.booleans() | st.integers(-(2**63), 2**64 - 1) | st.floats() | st.text(max_size=4)
VALUES = st.recursive(SCALARS, lambda inner: st.lists(inner, max_size=9) | st.dictionaries(st.text(max_size=2), inner))
CAMERA = REFERENCE_RIG.to_dict()["cameras"]["front"]
FIELDS = ("sent_s", "offset_s", "round_trip_s", "latency_s", "data", "to", "muted")


@seeded
@given(st.dictionaries(st.sampled_from(list(CAMERA)), VALUES | st.just(10**400), max_size=2), VALUES)
def test_arbitrary_rig_round_trips_or_raises_input_error(changes, value):
    for document in (value, {"cameras": value}, {"cameras": {"front": CAMERA | changes}}):
        with suppress(InputError):
            saved = json.dumps(Rig.from_dict(document).to_dict(), allow_nan=False)
            assert list(Rig.from_dict(json.loads(saved)).cameras) == list(document["cameras"])


@seeded
@given(st.integers(100, 400), st.floats(150, 400))
def test_valid_rig_is_accepted(center_px, focal_length_px):
    camera = CAMERA | {"size": [2 * center_px] * 2, "cx": center_px, "cy": center_px}
    camera |= {"fx": focal_length_px, "fy": focal_length_px}
    assert Rig.from_dict({"cameras": {"front": camera}}).front.fx == focal_length_px


@seeded
@given(st.floats(-4e9, 4e9), st.binary())
def test_capture_time_round_trip(time_s, frame):
    assert parse_capture_time_sei(insert_capture_time_sei(frame, time_s)) == pytest.approx(time_s, abs=2e-6, rel=0)


@seeded
@given(st.text("0123456789", min_size=1, max_size=30))
def test_capture_time_digits_are_parsed_exactly_or_ignored(digits):
    time_s = parse_capture_time_sei(SEI_UUID + digits.encode() + b"\x80")
    if len(digits) <= 16:
        assert time_s == pytest.approx(int(digits) / 1e6)
    else:
        assert time_s is None


async def test_arbitrary_channel_messages_keep_connection_open(server):
    headset = await server.connect_headset("wearer", Rig())
    ((connection, _),) = server.node.sessions.items()

    @seeded
    @given(
        st.sampled_from(sorted(connection.message_handlers.keys() - {"leave"})) | VALUES,
        st.dictionaries(st.sampled_from([*FIELDS, "time_s", "head", "left_wrist"]), VALUES | st.binary(), max_size=4),
    )
    def send_message(kind, fields):
        for channel in (connection.peer.control, connection.peer.tracking):
            (receive,) = channel.listeners("message")
            receive(encode_message(type=kind, **fields))

    connection.send_message = lambda message: (
        None
    )  # Replies to pings that the client never sent would corrupt its clock offset.
    send_message()
    del connection.send_message
    assert not connection.has_ended
    await assert_pose_follows_head(await server.connect_headset("other", Rig()), headset, 2)


@pytest.mark.slow
async def test_offer_with_corrupt_line_gives_201_or_400(server):
    headset = await server.connect_client(Headset, "wearer", SMALL_RIG, voice=True)
    lines = headset._connection.peer.connection.localDescription.sdp.splitlines(keepends=True)
    by_status = defaultdict(list)
    for index, line in enumerate(lines):
        for corrupted in ("", line[: len(line) // 2] + "\r\n", re.sub("[0-9]+", "9" * 30, line)):
            body = {"offer": "".join([*lines[:index], corrupted, *lines[index + 1 :]]), "rig": SMALL_RIG.to_dict()}
            response = await server.send_request("POST", "/v1/join", server.create_token("sender"), json=body)
            by_status[response.status_code].append((line, corrupted))
    assert by_status.keys() == {201, 400}, by_status[500]
    await assert_pose_follows_head(headset, headset, 2)


@pytest.mark.slow
@pytest.mark.parametrize("for_operators", [False, True])
async def test_schemathesis_finds_no_server_error(server, tmp_path, for_operators):
    await server.connect_headset("wearer", Rig())
    token = (
        create_admin_token("admin", server.secret)
        if for_operators
        else server.create_token("wearer", roles=("headset", "viewer", "host"))
    )
    (tmp_path / "hooks.py").write_text("import schemathesis as s; s.serializer.alias('application/sdp', 'text/plain')")
    status, output, errors = await run_command(
        *(Path(sys.executable).with_name("schemathesis"), "run", f"{server.url}/v1/openapi.json"),
        *("--header", f"Authorization: Bearer {token}", "--checks", "not_a_server_error"),
        *("--phases", "examples,coverage,fuzzing", "--max-examples", 25, "--seed", 1, "--warnings", "off"),
        *("--include-tag" if for_operators else "--exclude-tag", "operations"),
        cwd=tmp_path,
        env={**os.environ, "SCHEMATHESIS_HOOKS": "hooks"},
    )
    assert status == 0, output + errors
    assert "passed" in output, output + errors


async def test_leave_message_ends_connection_without_error(server):
    headset = await server.connect_client(Headset, "wearer", Rig(), reconnect=False)
    (connection,) = server.node.sessions
    headset._connection.peer.send_control(encode_message(type="leave"))
    await wait_until(lambda: not server.node.sessions, timeout_s=30)  # Shorter than the heartbeat timeout.
    assert connection.close_error is None
