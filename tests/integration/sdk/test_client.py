"""Tests of token renewal, avatar downloads and capture times, with a real server."""

import time
from dataclasses import replace

import pytest

from egocast import Headset, InputError, Rig, Room, TokenError
from support.media import SMALL_RIG, make_head_sample, make_solid_frames
from support.waiting import CLIENT_TIMEOUT_OPTIONS, collect_events, wait_until

REJECTED_TOKEN = "not.accepted.anymore"


@pytest.mark.parametrize("is_async", [False, True])
async def test_token_callback_supplies_first_token_and_replaces_rejected_one(server, is_async):
    tokens = []

    def create_token():
        tokens.append(server.create_token("viewer"))
        return tokens[-1]

    async def create_token_async():
        return create_token()

    async with Room(server.url, create_token_async if is_async else create_token, **CLIENT_TIMEOUT_OPTIONS) as viewer:
        errors = collect_events(viewer.on_error)
        avatar_events = collect_events(viewer.on_avatar)
        viewer.api.token = REJECTED_TOKEN
        await server.connect_headset("newcomer", Rig())
        await wait_until(lambda: avatar_events)
    assert len(tokens) == 2
    assert not errors


async def test_connect_fails_if_callback_returns_only_rejected_tokens(server):
    with pytest.raises(TokenError):
        await Room(server.url, lambda: f"{REJECTED_TOKEN}{time.monotonic()}").connect()


async def test_newcomer_gets_avatar_once_new_token_is_set(server):
    viewer = await server.connect_viewer()
    errors = collect_events(viewer.on_error)
    viewer.api.token = REJECTED_TOKEN
    await server.connect_headset("newcomer", Rig())
    await wait_until(lambda: errors)
    viewer.api.token = server.create_token("viewer")
    await wait_until(lambda: viewer.participants["newcomer"].avatar)
    assert [type(error) for error in errors] == [TokenError]


async def test_replaced_avatar_is_removed_if_its_successor_cannot_be_downloaded(server):
    await server.connect_headset("owner", Rig())
    viewer = await server.connect_viewer()
    owner = viewer.participants["owner"]
    await wait_until(lambda: owner.avatar)
    avatar_events = collect_events(viewer.on_avatar)
    viewer.api.token = REJECTED_TOKEN
    viewer._handle_control_message({"type": "member", **replace(owner.member, avatar_hash="0" * 64).to_dict()})
    await wait_until(lambda: avatar_events)
    assert owner.avatar is owner.avatar_hash is owner.avatar_quality is None


async def test_separate_h264_streams_require_capture_time(server):
    headset = await server.connect_client(Headset, "wearer", SMALL_RIG, h264="separate")
    with pytest.raises(InputError, match="capture_time_s is required"):
        headset.send_h264(b"\0\0\1\x65", camera="front")


async def test_frames_stamped_from_zero_are_tracked_with_tracking_on_room_clock(server):
    headset = await server.connect_headset("wearer")
    updates = collect_events(headset.on_pose)
    start_s = time.monotonic()

    def send_input():
        headset.send_tracking(make_head_sample(3))
        headset.send_frames(make_solid_frames(SMALL_RIG), time.monotonic() - start_s)

    await wait_until(lambda: sum(update.from_video for update in updates) >= 20, send_input, timeout_s=20)
    pose = [update.pose for update in updates if update.from_video][-1]
    assert headset.me.place.compute_inverse().transform_pose(pose).pelvis[0] == pytest.approx(3, abs=0.7)
