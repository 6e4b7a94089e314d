"""The server's side of the expression channel."""

import time

import pytest

from egocast import Headset, Rig, Room
from egocast.expression.expression import Expression
from egocast.expression.hand import hand_from_controller
from egocast.protocol.expression_codec import decode_expressions, encode_expression
from support.waiting import collect_events, wait_until

FIST = hand_from_controller(1, 1)


class RawExpressionRoom(Room):
    """Collects the expression channel's messages, with or without having asked for them."""

    def __init__(self, url, token, is_subscribed, **options):
        super().__init__(url, token, **options)
        self.updates = []
        self._is_subscribed = is_subscribed

    def _prepare_peer(self, peer):
        peer.expression.on("message", lambda data: self.updates.extend(decode_expressions(data, time.monotonic())))
        return {"expression": self._is_subscribed}


def send_fist(client, member_id=0):
    time_s = client.clock()
    client._connection.peer.send_expression(encode_expression(Expression(time_s, right_hand=FIST), member_id))


async def test_record_is_stamped_and_sent_only_to_subscribers(server):
    subscriber = await server.connect_client(RawExpressionRoom, "subscriber", True)
    other_viewer = await server.connect_client(RawExpressionRoom, "other", False)
    headset = await server.connect_client(Headset, "wearer", Rig(), clock=lambda: time.monotonic() - 500)
    await wait_until(lambda: len(subscriber.updates) > 5, lambda: send_fist(headset, subscriber.me.member.id))
    update = subscriber.updates[-1]
    assert update.member_id == headset.me.member.id
    assert update.expression.time_s == pytest.approx(time.monotonic(), abs=2)
    assert update.expression.right_hand.angles == pytest.approx(FIST.angles, abs=0.05)
    assert not other_viewer.updates


async def test_late_joiner_on_another_node_gets_last_record(cluster):
    first_node = await cluster.start_node()
    second_node = await cluster.start_node()
    sender = await first_node.connect_client(RawExpressionRoom, "sender", True)
    await wait_until(lambda: sender.updates, lambda: send_fist(sender))
    for index, node in enumerate((first_node, second_node, second_node)):
        late_viewer = await node.connect_client(RawExpressionRoom, f"late-{index}", True)
        await wait_until(lambda viewer=late_viewer: viewer.updates)
        assert late_viewer.updates[0].member_id == sender.me.member.id


async def test_http_tracking_hands_are_relayed(server):
    subscriber = await server.connect_client(RawExpressionRoom, "subscriber", True)
    await server.connect_headset("wearer", Rig())
    sample = {"head": [0, 1.6, 0, 0, 0, 0, 1], "left_hand": {"trigger": 1, "grip": 1}}
    await server.send_request("POST", "/v1/tracking", server.create_token("wearer"), json=sample)
    await wait_until(lambda: subscriber.updates)
    assert subscriber.updates[0].expression.left_hand.angles == pytest.approx(FIST.angles, abs=0.05)


@pytest.mark.parametrize("message", ["text", b"", b"\0" * 5, b"\0" * 12, b"\0\0\0\0\0\xff"], ids=repr)
async def test_invalid_record_is_reported(server, message):
    viewer = await server.connect_client(RawExpressionRoom, "viewer", True)
    errors = collect_events(viewer.on_error)
    viewer._connection.peer.expression.send(message)
    await wait_until(lambda: errors)
    assert "expression" in str(errors[0])
    assert not viewer.updates


async def test_full_congestion_window_leaves_no_send_capacity(server):
    peer = (await server.connect_viewer())._connection.peer
    await wait_until(lambda: peer.has_send_capacity)
    peer.poses.send(bytes(100_000))
    assert not peer.has_send_capacity
