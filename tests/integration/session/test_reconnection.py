"""Automatic reconnection after packet loss, a restart, a replacement and a rejected token."""

import pytest

from egocast import DisconnectedError, Headset, Place, ReplacedError, Rig, Room, TokenError
from support.assertions import assert_pose_follows_head
from support.media import (
    SMALL_RIG,
    collect_audio,
    create_sine_generator,
    make_head_sample,
    make_solid_frames,
    measure_pitch_hz,
)
from support.network_emulator import NetworkEmulator
from support.server import start_in_process_server
from support.waiting import CLIENT_TIMEOUT_OPTIONS, collect_events, wait_until


async def drop_connection(client, emulator):
    """Drop all of a client's packets, and wait until its connection times out."""
    connection = client._connection
    emulator.block_client(client)
    connection._idle_timeout_s = 1
    await connection.ended.wait()


async def test_reconnected_headset_keeps_participant_video_and_voice(server):
    emulator = NetworkEmulator(server.node.udp_mux)
    viewer = await server.connect_client(Room, "viewer", voice=True)
    headset = await server.connect_client(Headset, "wearer", SMALL_RIG, voice=True)
    await (await server.connect_viewer("host", roles=("viewer", "host"))).set_place("wearer", Place(7, 0, 0, 0))
    participant = viewer.participants["wearer"]
    me = headset.me
    avatar = await wait_until(
        lambda: participant.place.x == 7 and "host" in viewer.participants and me.avatar and participant.avatar
    )
    events = [
        collect_events(signal) for room in (viewer, headset) for signal in (room.on_join, room.on_leave, room.on_avatar)
    ]
    reasons = collect_events(headset.on_reconnecting)

    await drop_connection(headset, emulator)
    with pytest.raises(DisconnectedError, match="not sent"):
        headset.send_message("lost")
    poses = collect_events(viewer.on_pose)
    sine = create_sine_generator(440)
    await wait_until(lambda: poses and poses[-1].from_video, lambda: headset.send_frames(make_solid_frames(SMALL_RIG)))
    await measure_pitch_hz(collect_audio(viewer)["wearer"], lambda: headset.send_audio(sine()))
    assert (viewer.participants["wearer"], headset.me, participant.avatar, participant.place.x) == (
        participant,
        me,
        avatar,
        7,
    )
    assert not any(events)
    assert "nothing from the server" in str(reasons[0])


async def test_reconnect_after_restart_keeps_seat_and_refreshes_roster(tmp_path):
    async with start_in_process_server(tmp_path) as first:
        await first.connect_client(Headset, "gone", Rig(), reconnect=False)
        headset = Headset(first.url, first.create_token("wearer"), Rig(), **CLIENT_TIMEOUT_OPTIONS)
        await headset.connect()
        await first.node.close()
    try:
        await wait_until(lambda: not headset.connected, lambda: headset.send_tracking(make_head_sample(0)))
        async with start_in_process_server(tmp_path, port=first.port) as second:
            await assert_pose_follows_head(headset, await second.connect_viewer(), 2)
            await wait_until(lambda: set(headset.participants) == {"wearer", "viewer"})
            assert headset.me.member.seat == 1
    finally:
        await headset.close()


async def test_reconnect_raises_replaced_error_after_takeover(server):
    emulator = NetworkEmulator(server.node.udp_mux)
    first = await server.connect_headset("wearer", Rig())
    emulator.block_client(first)
    second = await server.connect_headset("wearer", Rig())
    await drop_connection(first, emulator)
    with pytest.raises(ReplacedError):
        await first.wait_closed()
    await assert_pose_follows_head(second, second, 2)


async def test_reconnect_raises_token_error_for_invalid_token(server):
    emulator = NetworkEmulator(server.node.udp_mux)
    viewer = await server.connect_viewer()
    viewer.api.token = viewer.api.token[:-4] + "AAAA"
    await drop_connection(viewer, emulator)
    with pytest.raises(TokenError):
        await viewer.wait_closed()
