"""The status and the history from which an operator finds a stalled camera, a dropout or a failed node."""

import signal
import time

from egocast.protocol.messages import encode_ping_message
from support.media import SMALL_RIG, make_solid_frames
from support.protocol_client import connect_protocol_client
from support.server import SECRET, start_in_process_server
from support.waiting import wait_until


async def wait_for_status(server, condition, on_poll=lambda: None):
    async def get_matching_status():
        status = (await server.send_admin_request("GET", "/v1/admin/status")).json()
        return condition(status) and status

    return await wait_until(get_matching_status, on_poll)


def get_participant(status):
    return status["nodes"][0]["participants"][0]


async def test_status_shows_frame_rate_then_stall(server):
    headset = await server.connect_headset("wearer")
    frames = make_solid_frames(SMALL_RIG)
    await wait_for_status(
        server, lambda status: get_participant(status)["video"]["fps"], lambda: headset.send_frames(frames)
    )
    status = await wait_for_status(server, lambda status: get_participant(status)["video"]["stalled"])
    assert get_participant(status)["video"]["fps"] == 0
    assert get_participant(status)["video"]["age_s"] >= 2
    assert status["level"] == "admin"


async def test_status_follows_avatar_state(server):
    token = server.create_token("laptop")
    await connect_protocol_client(server, token, body=True)
    await wait_for_status(server, lambda status: get_participant(status)["avatar_state"] == "placeholder")
    await server.send_request("PUT", "/v1/avatar/placeholder", token, json={"enabled": True})
    await wait_for_status(server, lambda status: get_participant(status)["avatar_state"] == "hidden")
    await server.send_request("DELETE", "/v1/avatar", token)
    await wait_for_status(server, lambda status: get_participant(status)["avatar_state"] == "deleted")


async def test_timeout_is_listed_as_dropout_and_leaving_is_not(tmp_path):
    async with start_in_process_server(tmp_path, heartbeat_timeout_s=3) as server:
        await (await server.connect_viewer("leaver")).close()
        await connect_protocol_client(server, server.create_token("silent"))
        status = await wait_for_status(server, lambda status: status["dropouts"])
    assert [(dropout["identity"], dropout["cause"]) for dropout in status["dropouts"]] == [("silent", "timeout")]


async def test_history_has_latency_above_one_second(server):
    client = await connect_protocol_client(server, server.create_token("far"))

    async def list_latencies():
        samples = (await server.send_admin_request("GET", "/v1/admin/history")).json()["samples"]
        return [sample["stages"]["capture_to_viewer"]["p50_s"] for sample in samples if sample["stages"]]

    client.peer.send_control(encode_ping_message(0, None, latency_s=3.5))
    assert await wait_until(list_latencies) == [3.5]


async def test_hung_then_dead_node_stays_listed_with_its_dropouts(cluster):
    observer = await cluster.start_node()
    async with start_in_process_server(cluster.directory, nats_url=cluster.nats_url, secret=SECRET):
        pass  # A node that shuts down must not be listed.
    failing = await cluster.start_node_process()
    await connect_protocol_client(failing, failing.create_token("guest"))
    await failing.send_admin_request("DELETE", "/v1/admin/participant", room="lobby", identity="guest")
    status = await wait_for_status(observer, lambda status: status["dropouts"] and len(status["nodes"]) == 2)
    failing_name = status["nodes"][1]["name"]

    for signal_number in (signal.SIGSTOP, signal.SIGKILL):
        failing.child.send_signal(signal_number)
        start_s = time.monotonic()
        status = await wait_for_status(observer, lambda status: len(status["nodes"]) == 1)
        assert time.monotonic() - start_s < 4  # A request to another node otherwise times out after 5 s.
        assert [node["name"] for node in status["unresponsive_nodes"]] == [failing_name]
        assert [dropout["node"] for dropout in status["dropouts"]] == [failing_name]
