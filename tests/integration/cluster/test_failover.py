"""A meeting continues after a node or NATS fails."""

import signal

import pytest

from egocast import FullError, Headset, Rig, Room
from support.assertions import assert_avatar_received, assert_pose_follows_head
from support.browser import open_viewer, wait_for_text
from support.media import SMALL_RIG, make_head_sample, make_solid_frames
from support.processes import find_free_port
from support.server import store_avatar
from support.waiting import CLIENT_TIMEOUT_OPTIONS, collect_events, wait_until


async def connect_headset_with_failover(*nodes, identity="wearer", rig=SMALL_RIG):
    headset = Headset([node.url for node in nodes], nodes[0].create_token(identity), rig, **CLIENT_TIMEOUT_OPTIONS)
    return await nodes[-1].stack.enter_async_context(headset)


async def test_clients_of_killed_node_reconnect_with_avatar_and_seat(cluster):
    remaining_node = await cluster.start_node()
    failed_node = await cluster.start_node_process()
    glb = await store_avatar(remaining_node.node.services.avatars.store)
    await remaining_node.connect_headset("neighbor", Rig())
    viewer = await remaining_node.connect_viewer()
    headset = await connect_headset_with_failover(failed_node, remaining_node)
    await assert_pose_follows_head(headset, viewer, 2)
    leave_events = collect_events(viewer.on_leave)

    failed_node.child.kill()
    headset._connection._idle_timeout_s = 1
    await wait_until(lambda: len(remaining_node.node.get_status().participants) == 3)
    poses = collect_events(viewer.on_pose)
    await wait_until(lambda: poses and poses[-1].from_video, lambda: headset.send_frames(make_solid_frames(SMALL_RIG)))
    await assert_avatar_received(await remaining_node.connect_viewer("latecomer"), "wearer", glb)
    assert headset.me.member.seat == 1
    assert not leave_events


@pytest.mark.slow
async def test_members_of_killed_node_expire_with_its_lease(cluster):
    remaining_node = await cluster.start_node(heartbeat_timeout_s=5)
    failed_node = await cluster.start_node_process("--heartbeat-timeout-s", 5)
    viewer = await remaining_node.connect_viewer()
    await failed_node.connect_client(Room, "gone", reconnect=False)
    await wait_until(lambda: "gone" in viewer.participants)
    await store_avatar(remaining_node.node.services.avatars.store, "gone")
    failed_node.child.kill()
    await wait_until(lambda: "gone" not in viewer.participants)
    await remaining_node.send_admin_request("DELETE", "/v1/admin/avatar", identity="gone")
    assert len((await remaining_node.send_admin_request("GET", "/v1/admin/status")).json()["nodes"]) == 1


async def test_sigterm_drains_clients_before_exit(cluster):
    remaining_node = await cluster.start_node()
    draining_node = await cluster.start_node_process("--drain-s", 600)
    viewer = await remaining_node.connect_viewer()
    headset = await connect_headset_with_failover(draining_node, remaining_node, rig=Rig())
    single_url_viewer = await draining_node.connect_viewer("single_url")
    slow = await draining_node.connect_viewer("slow")
    mark_ended = slow._connection._mark_ended
    slow._connection._mark_ended = lambda failure: None
    leave_events = collect_events(viewer.on_leave)
    reasons = collect_events(headset.on_reconnecting)

    draining_node.child.send_signal(signal.SIGTERM)
    await wait_until(lambda: len(remaining_node.node.get_status().participants) == 3 and single_url_viewer.connected)
    assert [(await draining_node.send_request("GET", path)).status_code for path in ("/healthz", "/readyz")] == [
        200,
        503,
    ]
    slow._connection._mark_ended = mark_ended
    await wait_until(lambda: draining_node.child.returncode is not None)
    await assert_pose_follows_head(headset, slow, 2)
    assert draining_node.child.returncode == 0
    assert not leave_events
    assert "shutting down" in str(reasons[0])


@pytest.mark.slow
async def test_browser_fails_over_from_unreachable_and_draining_nodes(cluster, page):
    first = await cluster.start_node(drain_s=600)
    second = await cluster.start_node()
    devtools = await page.context.new_cdp_session(page)
    await devtools.send("Page.setBypassCSP", {"enabled": True})  # Else the viewer may call only its own node.
    await open_viewer(page, second)
    await wait_for_text(page, "#people", "viewer")
    urls = [f"http://127.0.0.1:{find_free_port()}", first.url, second.url]
    join = "([urls, token]) => (window.mover = new viewer.room.constructor(urls, token, { silenceS: 60 })).connect()"
    await page.evaluate(join, [urls, first.create_token("mover")])
    assert [participant.identity for participant in first.node.get_status().participants] == ["mover"]
    await first.node.drain_clients()
    await wait_until(lambda: page.evaluate("mover.connected"))
    assert await page.evaluate("mover.api.url") == second.url
    assert len(second.node.get_status().participants) == 2


@pytest.mark.parametrize("store_name", ["nats", "empty", pytest.param(None, marks=pytest.mark.slow, id="stalls")])
async def test_nats_outage_preserves_local_traffic_then_recovers(cluster, store_name):
    first = await cluster.start_node()
    second = await cluster.start_node()
    glb = await store_avatar(first.node.services.avatars.store)
    headset = await first.connect_client(Headset, "wearer", Rig(), voice=True)
    local_viewer = await first.connect_viewer("local_viewer")
    remote_viewer = await second.connect_viewer("remote_viewer")
    departing_viewer = await first.connect_viewer("departing_viewer")
    await assert_avatar_received(local_viewer, "wearer", glb)
    await wait_until(lambda: len(local_viewer.participants) == len(remote_viewer.participants) == 4)
    error_events = [
        collect_events(event)
        for room in (headset, local_viewer, remote_viewer)
        for event in (room.on_reconnecting, room.on_error)
    ]
    leave_events = collect_events(local_viewer.on_leave)
    messages = collect_events(local_viewer.on_message)

    if store_name:
        await cluster.kill_nats()
    else:
        cluster.nats.send_signal(signal.SIGSTOP)
    await wait_until(lambda: not first.node.is_ready)
    await assert_pose_follows_head(headset, local_viewer, 2)
    headset.set_muted(True)
    headset.send_message("still here")
    await departing_viewer.close()
    await wait_until(lambda: messages and leave_events and local_viewer.participants["wearer"].muted)
    with pytest.raises(FullError, match="bus"):
        await first.connect_viewer("refused")

    if store_name:
        await cluster.start_nats(store_name)
    else:
        cluster.nats.send_signal(signal.SIGCONT)
    await assert_pose_follows_head(headset, remote_viewer, -2)
    await wait_until(
        lambda: remote_viewer.participants["wearer"].muted and "departing_viewer" not in remote_viewer.participants
    )
    await wait_until(lambda: second.node.is_ready, lambda: headset.send_tracking(make_head_sample(0)))
    newcomer = await second.connect_viewer("newcomer")
    await wait_until(lambda: set(newcomer.participants) == {"wearer", "local_viewer", "remote_viewer", "newcomer"})
    if store_name == "nats":
        await assert_avatar_received(newcomer, "wearer", glb)
    assert not any(error_events)
    assert [participant.identity for participant in leave_events] == ["departing_viewer"]
