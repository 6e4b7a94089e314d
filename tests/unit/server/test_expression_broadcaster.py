"""How `ExpressionBroadcaster` bundles, prioritizes and defers records."""

import time
from collections import Counter

import numpy as np

from egocast.expression.expression import Expression
from egocast.expression.hand import RELAXED_HAND
from egocast.protocol.expression_codec import encode_expression, read_member_id, split_expressions
from egocast_server.rooms.expression_broadcaster import (
    CONGESTION_BACKOFF_S,
    PRIORITY_NEIGHBOR_COUNT,
    ExpressionBroadcaster,
)
from egocast_server.rooms.pose_broadcaster import MAX_PACKET_PAYLOAD_BYTES
from support.waiting import wait_until


class FakeLink:
    def __init__(self, capacities=()):
        self.messages = []
        self._capacities = iter(capacities)

    @property
    def has_send_capacity(self):
        return next(self._capacities, True)

    def send_expression(self, message):
        self.messages.append(message)

    def list_sender_ids(self):
        return [read_member_id(record) for message in self.messages for record in split_expressions(message)]


def make_record(member_id, time_s=0):
    return encode_expression(Expression(time_s, RELAXED_HAND, RELAXED_HAND, np.zeros(52), np.zeros(2)), member_id)


async def test_congested_receiver_later_gets_newest_records_of_remaining_members():
    broadcaster = ExpressionBroadcaster(lambda _: [])
    link = FakeLink(capacities=[False])
    broadcaster.add_receiver(9, link)
    start_s = time.monotonic()
    for record in (make_record(1, 1), make_record(2, 1), make_record(3, 1), make_record(1, 2)):
        broadcaster.enqueue_record(record)
    broadcaster.remove_member(2)
    await wait_until(lambda: link.messages)
    assert time.monotonic() - start_s >= CONGESTION_BACKOFF_S
    assert [record[5:] for record in split_expressions(link.messages[0])] == [make_record(1)[5:]] * 2
    assert link.list_sender_ids()[:2] == [1, 3]


async def test_large_room_sends_neighbors_in_every_packet_and_others_in_turn():
    sender_ids = range(1, 51)
    broadcaster = ExpressionBroadcaster(lambda _: list(reversed(sender_ids)))
    link = FakeLink()
    broadcaster.add_receiver(99, link)
    records = [make_record(sender_id) for sender_id in sender_ids]
    await wait_until(lambda: len(link.messages) >= 8, lambda: list(map(broadcaster.enqueue_record, records)))
    counts = Counter(link.list_sender_ids())
    assert counts.keys() == set(sender_ids)
    assert {counts[sender_id] for sender_id in sender_ids[-PRIORITY_NEIGHBOR_COUNT:]} == {len(link.messages)}
    assert max(map(len, link.messages)) <= MAX_PACKET_PAYLOAD_BYTES
