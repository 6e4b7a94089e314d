"""Sends a room's hand, face and gaze records to the receivers on this node, in the capacity that poses leave."""

import asyncio
import math
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from egocast.protocol.expression_codec import read_member_id, stamp_expression
from egocast_server.rooms.pose_broadcaster import MAX_PACKET_PAYLOAD_BYTES

PRIORITY_NEIGHBOR_COUNT = 8
CONGESTION_BACKOFF_S = 0.25
_TARGET_MESSAGES_PER_S = 600
_MAX_FLUSH_INTERVAL_S = 0.1
_RETRY_DELAY_S = 0.01
_REPLAY_DELAYS_S = (0.25, 0.6, 1.2)
"""A new client discards records until its clock is synchronized, and any one message may be lost."""
_MIN_IDLE_S = 0.2


class ExpressionLink(Protocol):
    """The subset of `Peer` that the broadcaster uses."""

    @property
    def has_send_capacity(self) -> bool: ...

    def send_expression(self, message: bytes) -> None: ...


@dataclass
class _Receiver:
    link: ExpressionLink
    pending_records: dict[int, bytes] = field(default_factory=dict)
    """The newest unsent record by sender id, with the sender that has waited longest first."""
    backoff_until_s: float = -math.inf


class _LastRecord(NamedTuple):
    record: bytes
    arrival_s: float


class ExpressionBroadcaster:
    """Sends at most one packet to a receiver at a time. A record waits until it is sent, or replaced by a newer one.

    All data channels share one congestion window. A record is sent only while that window has room, so a pose never
    queues behind one, and a receiver whose window was full gets none for `CONGESTION_BACKOFF_S`.

    Args:
        get_neighbor_ids: Returns the members that are nearest to a receiver, nearest first.
    """

    def __init__(self, get_neighbor_ids: Callable[[int], list[int]]) -> None:
        self._get_neighbor_ids = get_neighbor_ids
        self._receivers: dict[int, _Receiver] = {}
        self._last_records: dict[int, _LastRecord] = {}
        self._is_flush_scheduled = False
        self._last_flush_s = -math.inf

    def add_receiver(self, member_id: int, link: ExpressionLink) -> None:
        """Start sending to a member, including the state of the members that are not moving."""
        self._receivers[member_id] = _Receiver(link)
        for delay_s in _REPLAY_DELAYS_S:
            asyncio.get_running_loop().call_later(delay_s, self._replay_idle_records, member_id)

    def remove_member(self, member_id: int) -> None:
        """Stop sending to a member, and discard its records."""
        self._receivers.pop(member_id, None)
        self._last_records.pop(member_id, None)
        for receiver in self._receivers.values():
            receiver.pending_records.pop(member_id, None)

    def enqueue_record(self, record: bytes) -> None:
        """Queue one stamped record for every receiver."""
        sender_id = read_member_id(record)
        self._last_records[sender_id] = _LastRecord(record, time.monotonic())
        for receiver in self._receivers.values():
            receiver.pending_records[sender_id] = record
        self._schedule_flush()

    def collect_idle_records(self, member_ids: Iterable[int]) -> dict[int, bytes]:
        """Return the last record, with the current time, of each of `member_ids` that has stopped sending."""
        now_s = time.monotonic()
        return {
            member_id: stamp_expression(last.record, member_id, time_s=now_s)
            for member_id in member_ids
            if (last := self._last_records.get(member_id)) and now_s - last.arrival_s >= _MIN_IDLE_S
        }

    def _replay_idle_records(self, receiver_id: int) -> None:
        if receiver := self._receivers.get(receiver_id):
            receiver.pending_records |= self.collect_idle_records(self._last_records)
            self._schedule_flush()

    def _schedule_flush(self, min_delay_s: float = 0) -> None:
        if self._is_flush_scheduled or not any(receiver.pending_records for receiver in self._receivers.values()):
            return
        self._is_flush_scheduled = True
        room_size = max(len(self._receivers), len(self._last_records))
        interval_s = min(room_size / _TARGET_MESSAGES_PER_S, _MAX_FLUSH_INTERVAL_S)
        delay_s = max(self._last_flush_s + interval_s - time.monotonic(), min_delay_s)
        asyncio.get_running_loop().call_later(delay_s, self._flush_records)

    def _flush_records(self) -> None:
        self._is_flush_scheduled = False
        now_s = time.monotonic()
        self._last_flush_s = now_s
        for receiver_id, receiver in self._receivers.items():
            if not receiver.pending_records or now_s < receiver.backoff_until_s:
                continue
            if receiver.link.has_send_capacity:
                receiver.link.send_expression(self._pop_bundle(receiver_id, receiver.pending_records))
            else:
                receiver.backoff_until_s = now_s + CONGESTION_BACKOFF_S
        self._schedule_flush(_RETRY_DELAY_S)

    def _pop_bundle(self, receiver_id: int, pending_records: dict[int, bytes]) -> bytes:
        """Fill one packet with the receiver's nearest neighbors, and then the senders that have waited longest."""
        sender_ids = list(pending_records)
        if sum(map(len, pending_records.values())) > MAX_PACKET_PAYLOAD_BYTES:
            sender_ids = [*self._get_neighbor_ids(receiver_id)[:PRIORITY_NEIGHBOR_COUNT], *sender_ids]
        bundle = b""
        for sender_id in sender_ids:
            if len(bundle) + len(pending_records.get(sender_id, b"")) > MAX_PACKET_PAYLOAD_BYTES:
                break
            bundle += pending_records.pop(sender_id, b"")
        return bundle
