"""Rosters, roles, room isolation, heartbeats and shutdown, over real connections."""

import asyncio
import threading
import time

import psutil
import pytest

from egocast import DisconnectedError, FullError, GrantError, Headset, ReplacedError, Rig, Room
from egocast.webrtc.peer import Peer
from support.assertions import assert_pose_follows_head
from support.media import make_head_sample
from support.server import start_in_process_server
from support.waiting import collect_events, wait_until


async def test_roster_tracks_joins_and_leaves(server):
    early = await server.connect_viewer("early")
    joined = collect_events(early.on_join)
    left = collect_events(early.on_leave)
    headset = await server.connect_headset("wearer", Rig(), name="<b>Å</b>")
    await assert_pose_follows_head(headset, early, 3)

    late = await server.connect_viewer("late")
    roster = {participant.identity: (participant.name, participant.role) for participant in late.participants.values()}
    assert roster == {"early": ("early", "viewer"), "wearer": ("<b>Å</b>", "headset"), "late": ("late", "viewer")}
    assert late.me.identity == "late"
    wearer = late.participants["wearer"]
    await wait_until(lambda: wearer.vertices_at(late.clock()) is not None)
    assert wearer.vertices_at(late.clock())[:, 0].mean() == pytest.approx(3, abs=0.5)

    await headset.close()
    await wait_until(lambda: left)
    assert [participant.identity for participant in joined + left] == ["wearer", "late", "wearer"]
    assert set(early.participants) == {"early", "late"}


async def test_rooms_and_issuers_are_isolated(server):
    outsiders = [
        await server.connect_viewer("wearer", room="another"),
        await server.connect_viewer("wearer", issuer="another app"),
    ]
    poses = [collect_events(outsider.on_pose) for outsider in outsiders]
    headset = await server.connect_headset("wearer", Rig())
    await assert_pose_follows_head(headset, headset, 2)
    assert poses == [[], []]
    assert all(room.connected and [p.role for p in room.participants.values()] == ["viewer"] for room in outsiders)


@pytest.mark.parametrize(("granted", "missing"), [("viewer", "headset"), ("headset", "viewer")])
async def test_watching_headset_requires_both_roles(server, granted, missing):
    with pytest.raises(GrantError, match=f"{missing} role"):
        await server.connect_headset("a", roles=(granted,))


async def test_send_only_headset_sees_only_recorders(server):
    viewer = await server.connect_viewer(roles=("viewer",))
    sender = await server.connect_headset("a", Rig(), watch=False, roles=("headset",))
    poses = collect_events(sender.on_pose)
    await server.connect_viewer("later")
    await assert_pose_follows_head(sender, viewer, 2)
    assert set(sender.participants) == {"a"}
    assert not poses
    recorder = await server.connect_client(Room, "recorder", recording=True)
    await wait_until(lambda: [participant.identity for participant in sender.recorders] == ["recorder"])
    await recorder.close()
    await wait_until(lambda: not sender.recorders)


async def test_second_connection_replaces_first_on_full_node(tmp_path):
    async with start_in_process_server(tmp_path, max_headsets=1, max_room_size=2) as server:
        viewer = await server.connect_viewer()
        first = await server.connect_headset("wearer", Rig())
        second = await server.connect_headset("wearer", Rig())
        with pytest.raises(ReplacedError):
            await first.wait_closed()
        with pytest.raises(ReplacedError):
            first.send_tracking(make_head_sample(0))
        await assert_pose_follows_head(second, viewer, 2)
        assert viewer.participants["wearer"].member.id == second.me.member.id


async def test_capacity_error_names_limit_until_a_client_leaves(tmp_path):
    async with start_in_process_server(tmp_path, max_headsets=1, max_room_size=2) as server:
        headset = await server.connect_headset("a")
        viewer = await server.connect_viewer()
        with pytest.raises(FullError, match="limit is 2 people"):
            await server.connect_viewer("third")
        body = {"offer": "", "rig": Rig().to_dict()}
        response = await server.send_request("POST", "/v1/join", server.create_token("b", room="another"), json=body)
        assert (response.status_code, response.headers["Retry-After"]) == (503, "5")
        assert "1 headsets" in response.text
        await headset.close()
        await wait_until(lambda: "a" not in viewer.participants)
        assert (await server.connect_headset("b")).connected


async def test_capture_time_is_converted_between_three_clocks(server):
    clients = [
        Headset(server.url, server.create_token("wearer"), Rig(), clock=lambda: time.monotonic() + 5000),
        Room(server.url, server.create_token("viewer"), clock=lambda: time.monotonic() - 70_000),
    ]
    headset, viewer = [await server.stack.enter_async_context(client) for client in clients]
    poses = collect_events(viewer.on_pose)
    await wait_until(
        lambda: all(connection.clock_mapper.measured_offset_s is not None for connection in server.node.sessions)
    )
    captured_s = time.monotonic() - 2
    await wait_until(lambda: poses, lambda: headset.send_tracking(make_head_sample(0, captured_s + 5000)))
    assert poses[0].pose.time_s + 70_000 == pytest.approx(captured_s, abs=0.5)


async def test_confidence_falls_to_zero_after_input_stops(server):
    headset = await server.connect_headset("wearer", Rig())
    await wait_until(
        lambda: (pose := headset.me.poses.latest) and pose.confidence > 0.1,
        lambda: headset.send_tracking(make_head_sample(0)),
    )
    await wait_until(lambda: headset.me.poses.latest.confidence == 0)


async def test_idle_or_unconnected_client_times_out(tmp_path):
    async with start_in_process_server(tmp_path, heartbeat_timeout_s=3) as server:
        viewer = await server.connect_viewer()
        silent = await server.connect_client(Room, "silent", reconnect=False)
        left = collect_events(viewer.on_leave)
        silent._connection.peer.send_control = lambda message: None
        absent = Peer().connection
        server.stack.push_async_callback(absent.close)
        await server.send_request(
            "POST", "/v1/join", server.create_token("absent"), json={"offer": (await absent.createOffer()).sdp}
        )
        with pytest.raises(DisconnectedError, match="send a ping every second"):
            await silent.wait_closed()
        await wait_until(lambda: {participant.identity for participant in left} == {"silent", "absent"})
        assert viewer.connected


async def test_client_times_out_on_unresponsive_server(server):
    viewer = await server.connect_client(Room, "viewer", reconnect=False)
    viewer._connection._idle_timeout_s = 1
    server.node.udp_mux.connections_by_address.clear()
    server.node.udp_mux.connections_by_username.clear()
    with pytest.raises(DisconnectedError, match="nothing from the server"):
        await viewer.wait_closed()


async def test_shutdown_notifies_clients_and_fails_readiness(server):
    viewer = await server.connect_client(Room, "viewer", reconnect=False)
    assert [(await server.send_request("GET", path)).status_code for path in ("/healthz", "/readyz")] == [200, 200]
    await server.node.close()
    with pytest.raises(DisconnectedError, match="shutting down"):
        await viewer.wait_closed()
    assert [(await server.send_request("GET", path)).status_code for path in ("/healthz", "/readyz")] == [200, 503]


async def test_closed_sessions_leak_no_thread_socket_task_or_room(server):
    def count_resources():
        decoders = [thread for thread in threading.enumerate() if "decoder" in thread.name]
        return len(decoders), len(psutil.Process().net_connections("udp")), len(asyncio.all_tasks())

    await server.send_request("GET", "/readyz")
    before = count_resources()
    for _ in range(3):
        headset = await server.connect_headset("wearer")
        await assert_pose_follows_head(headset, headset, 1)
        await headset.close()
    await wait_until(lambda: all(count <= limit for count, limit in zip(count_resources(), before, strict=True)))
    assert not server.node.services.bus._rooms
    assert not server.node.udp_mux.connections_by_username
