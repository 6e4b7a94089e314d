"""A client that exceeds a limit or stalls does not disturb a meeting in the same room."""

import asyncio
import collections

import httpx
import psutil
import pytest

from egocast import Headset, LimitError, Rig, Room
from egocast.protocol.messages import encode_message, encode_tracking_message
from support.media import SMALL_RIG, make_head_sample, make_solid_frames
from support.meeting import start_meeting
from support.network_emulator import NetworkEmulator
from support.protocol_client import create_data_offer
from support.server import start_in_process_server
from support.waiting import CLIENT_TIMEOUT_OPTIONS, DEFAULT_TIMEOUT_S, collect_events, wait_until


async def test_stalled_viewer_has_bounded_send_buffers(server):
    emulator = NetworkEmulator(server.node.udp_mux)
    meeting = await start_meeting(server)
    stalled = await server.connect_viewer("stalled")
    connection = list(server.node.sessions)[-1]
    emulator.block_client(stalled)
    for _ in range(5):
        await meeting.assert_continues()
    assert connection.peer.poses.bufferedAmount <= 2 * 1160
    for _ in range(1100):
        connection.send_message(encode_message(type="app", id=1, data=bytes(1024)))
    assert "stopped reading" in str(connection.close_error)
    await meeting.assert_continues()


async def test_message_flood_is_rate_limited(server):
    meeting = await start_meeting(server)
    sender = await server.connect_headset("flooder", Rig())
    errors = collect_events(sender.on_error)
    peer = sender._connection.peer

    async def flood():
        while True:
            for _ in range(0 if peer.control.bufferedAmount else 100):
                peer.tracking.send(encode_tracking_message(make_head_sample(0)))
                sender.send_message("x" * 1000)
            await asyncio.sleep(0.01)

    flood_task = asyncio.create_task(flood())
    server.stack.callback(flood_task.cancel)
    await wait_until(lambda: any(isinstance(error, LimitError) for error in errors))
    await meeting.assert_continues()


async def test_join_flood_does_not_block_other_identities(server):
    meeting = await start_meeting(server)
    body = {"offer": await create_data_offer()}
    headers = {"Authorization": f"Bearer {server.create_token('flooder')}"}
    async with httpx.AsyncClient(base_url=server.url, headers=headers, timeout=DEFAULT_TIMEOUT_S) as http:
        flood = asyncio.gather(*(http.post("/v1/join", json=body) for _ in range(100)))
        await server.connect_viewer("latecomer")
        await meeting.assert_continues()
        statuses = collections.Counter(response.status_code for response in await flood)
    assert statuses.keys() == {201, 503}
    await wait_until(lambda: len(server.node.udp_mux.connections_by_username) == 4)


async def test_header_timeout_spares_streaming_request(tmp_path):
    async with start_in_process_server(tmp_path, heartbeat_timeout_s=5) as server:
        meeting = await start_meeting(server)
        port = server.port
        all_closed = asyncio.Event()

        async def generate_lines():
            yield b"\n"
            await all_closed.wait()

        streaming = asyncio.create_task(
            server.send_request("POST", "/v1/tracking", server.create_token("speaker"), content=generate_lines())
        )
        sockets = []
        for start in [b"", b"GET /healthz HTTP/1.1\r\nHost:", b"GET /healthz HTTP/1.1\r\nHost: a\r\n\r\nGET"] * 70:
            sockets.append(await asyncio.open_connection("127.0.0.1", port))
            sockets[-1][1].write(start)
        await server.connect_viewer("latecomer")
        await meeting.assert_continues()
        async with asyncio.timeout(DEFAULT_TIMEOUT_S):
            for reader, writer in sockets:
                await reader.read()
                writer.close()
        all_closed.set()
        assert (await streaming).status_code == 204


@pytest.mark.slow
@pytest.mark.parametrize("clustered", [False, True])
async def test_500_joins_and_leaves_leak_no_memory_thread_or_descriptor(cluster, clustered):
    server = await cluster.start_node_process(*(() if clustered else ("--nats-url", "")), "--max-headsets", 100)
    node = psutil.Process(server.child.pid)
    meeting = await start_meeting(server)

    async def join_and_leave(index):
        url = server.url
        token = server.create_token(f"guest-{index}", room="lobby" if index % 4 < 2 else f"room-{index}")
        if index % 2:
            client = Headset(url, token, SMALL_RIG, **CLIENT_TIMEOUT_OPTIONS)
        else:
            client = Room(url, token, voice=True, **CLIENT_TIMEOUT_OPTIONS)
        async with client as guest:
            if index % 2:
                await wait_until(lambda: guest.me.poses.latest, lambda: guest.send_frames(make_solid_frames(SMALL_RIG)))

    async def measure_resources_after(indices):
        for start in indices[::4]:
            await asyncio.gather(*map(join_and_leave, range(start, start + 4)))

        async def have_guests_left():
            status = (await server.send_admin_request("GET", "/v1/admin/status")).json()
            return len(status["nodes"][0]["participants"]) == 2

        await wait_until(have_guests_left)
        return node.memory_info().rss, node.num_threads(), node.num_fds()

    memory, threads, descriptors = await measure_resources_after(range(100))
    later_memory, *later = await measure_resources_after(range(100, 600))
    print(
        f"{memory / 1e6:.0f} to {later_memory / 1e6:.0f} MB; threads and descriptors {threads, descriptors} to {later}"
    )
    await wait_until(lambda: node.num_threads() <= threads + 2 and node.num_fds() <= descriptors + 2)  # Pools may grow.
    assert later_memory - memory < 20e6
    await meeting.assert_continues()
