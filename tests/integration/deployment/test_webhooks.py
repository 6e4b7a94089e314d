"""Webhooks, as a real HTTP receiver on loopback gets them."""

import asyncio
import base64
import hashlib
import hmac
import json

import pytest

from egocast_server.webhooks import dispatcher
from support.server import SECRET, start_in_process_server
from support.waiting import wait_until

MEETING_EVENTS = [
    ("room_started", None),
    ("participant_joined", "ann"),
    ("participant_joined", "bob"),
    ("participant_left", "ann"),
    ("participant_left", "bob"),
    ("room_finished", None),
]


class Receiver:
    """Verifies each signature as docs/webhooks.md describes, and rejects the events for which `is_failing` is true."""

    def __init__(self):
        self.url = None
        self.accepted = []
        self.rejected = []
        self.is_failing = lambda event: False

    def list_events(self, room="lobby"):
        return [(event["event"], event.get("identity")) for event in self.accepted if event.get("room") == room]

    async def handle_connection(self, reader, writer):
        _, *lines = (await reader.readuntil(b"\r\n\r\n")).decode().strip().split("\r\n")
        headers = dict(line.split(": ", 1) for line in lines)
        body = await reader.readexactly(int(headers["Content-Length"]))
        signed = f"{headers['webhook-id']}.{headers['webhook-timestamp']}.".encode() + body
        signature = base64.b64encode(hmac.new(SECRET.encode(), signed, hashlib.sha256).digest()).decode()
        event = json.loads(body)
        is_valid = (headers["webhook-signature"], headers["webhook-id"]) == (f"v1,{signature}", event["id"])
        is_accepted = is_valid and not self.is_failing(event)
        (self.accepted if is_accepted else self.rejected).append(event)
        writer.write(f"HTTP/1.1 {204 if is_accepted else 500} X\r\nConnection: close\r\n\r\n".encode())
        writer.close()


@pytest.fixture
async def receiver():
    receiver = Receiver()
    async with await asyncio.start_server(receiver.handle_connection, "127.0.0.1", 0) as listener:
        receiver.url = f"http://127.0.0.1:{listener.sockets[0].getsockname()[1]}/events"
        yield receiver


@pytest.fixture
async def server(receiver, tmp_path):
    async with start_in_process_server(tmp_path, webhook_url=receiver.url, webhook_secret=SECRET) as handle:
        yield handle


async def hold_meeting(first, second):
    """Cause `MEETING_EVENTS`. The second join of "ann" is a reconnection."""
    await first.connect_viewer("ann")
    bob = await second.connect_viewer("bob")
    ann = await second.connect_viewer("ann")
    await ann.close()
    await wait_until(lambda: "ann" not in bob.participants)
    await bob.close()


async def test_failures_delay_only_their_room_and_keep_its_order(receiver, server):
    receiver.is_failing = lambda event: event["room"] == "lobby"
    await hold_meeting(server, server)
    await server.connect_viewer(room="other")
    await wait_until(lambda: len(receiver.list_events("other")) == 2)
    receiver.is_failing = lambda event: False
    await wait_until(lambda: receiver.list_events() == MEETING_EVENTS)
    assert len({event["id"] for event in receiver.rejected}) == 1
    assert len({event["id"] for event in receiver.accepted}) == len(receiver.accepted)


async def test_backlog_is_bounded_in_size_and_age(receiver, server, monkeypatch, caplog):
    monkeypatch.setattr(dispatcher, "MAX_PENDING_EVENTS", 1)
    monkeypatch.setattr(dispatcher, "MAX_EVENT_AGE_S", 0.4)
    receiver.is_failing = lambda event: True
    viewer = await server.connect_viewer()
    await wait_until(lambda: "1 events are pending" in caplog.text and "not accepted within" in caplog.text)
    receiver.is_failing = lambda event: False
    await viewer.close()
    await wait_until(lambda: receiver.list_events() == [("participant_left", "viewer")])


async def test_avatar_deletion_is_reported(receiver, server):
    await server.send_request("DELETE", "/v1/avatar", server.create_token("ann", issuer="app"))
    (event,) = await wait_until(lambda: receiver.accepted)
    assert (event["event"], event["issuer"], event["identity"]) == ("avatar_updated", "app", "ann")
    assert event["avatar"] == {"hash": None, "quality": "placeholder", "placeholder_chosen": False, "deleted": True}


async def test_cluster_delivers_each_event_once_in_order(receiver, cluster):
    first, second = [await cluster.start_node(webhook_url=receiver.url) for _ in range(2)]
    await hold_meeting(first, second)
    await wait_until(lambda: ("room_finished", None) in receiver.list_events())
    await cluster.stack.aclose()
    assert receiver.list_events() == MEETING_EVENTS
    assert not receiver.rejected


async def test_shutdown_of_last_node_reports_departures(receiver, cluster):
    node = await cluster.start_node_process("--webhook-url", receiver.url)
    await node.connect_viewer("ann")
    node.child.terminate()
    await node.child.wait()
    assert receiver.list_events()[-2:] == [("participant_left", "ann"), ("room_finished", None)]


async def test_remaining_node_reports_departures_from_killed_node(receiver, cluster):
    await cluster.start_node(webhook_url=receiver.url, heartbeat_timeout_s=3)
    failing = await cluster.start_node_process("--heartbeat-timeout-s", 3)
    await failing.connect_viewer("bob")
    failing.child.kill()
    await wait_until(lambda: receiver.list_events() == [event for event in MEETING_EVENTS if event[1] != "ann"])


async def test_events_resume_after_nats_loses_its_disk(receiver, cluster):
    node = await cluster.start_node(webhook_url=receiver.url)
    ann = await node.connect_viewer("ann")
    await wait_until(lambda: len(receiver.accepted) == 2)
    await cluster.kill_nats()
    await cluster.start_nats("empty")
    await wait_until(lambda: node.node.rpc.connected_duration_s > 1)
    await ann.close()
    await wait_until(lambda: receiver.list_events()[-2:] == [("participant_left", "ann"), ("room_finished", None)])
