"""Sends a room's poses to the receivers on this node. Each pose is encoded once, and bundled per receiver."""

import asyncio
import heapq
import math
import time
from collections.abc import Callable
from typing import NamedTuple, Protocol

from egocast.protocol.pose_codec import POSE_BYTES, decode_pose_header
from egocast_server.monitoring import metrics

MAX_PACKET_PAYLOAD_BYTES = 1160
POSES_PER_PACKET = MAX_PACKET_PAYLOAD_BYTES // POSE_BYTES
NEAREST_NEIGHBOR_COUNT = 16
_TARGET_MESSAGES_PER_S = 1500
_MAX_FLUSH_INTERVAL_S = 1 / 48  # Well under 1/30, so that a neighbor's pose is sent before the next replaces it.
_MIN_DISTANT_POSES = 4
_NEIGHBOR_CACHE_TTL_S = 0.5
_ORIGIN = (0.0, 0.0, 0.0)


class PoseChannel(Protocol):
    """The subset of `RTCDataChannel` that the broadcaster uses."""

    @property
    def bufferedAmount(self) -> int: ...

    @property
    def readyState(self) -> str: ...

    def send(self, data: bytes) -> None: ...

    def on(self, event: str, listener: Callable[[], None], /) -> object: ...


class _Receiver(NamedTuple):
    channel: PoseChannel
    pending_poses: dict[int, bytes]
    """The newest unsent pose by sender id, with the sender that has waited longest first."""


class _NeighborCacheEntry(NamedTuple):
    expiry_s: float
    member_ids: list[int]


class PoseBroadcaster:
    """Keeps at most one unsent pose per sender and receiver, so a stalled receiver accumulates no backlog."""

    def __init__(self) -> None:
        self._receivers: dict[int, _Receiver] = {}
        self._pelvis_positions: dict[int, list[float]] = {}
        self._neighbor_cache: dict[int, _NeighborCacheEntry] = {}
        self._is_flush_scheduled = False
        self._last_flush_s = -math.inf
        self._flush_requested_s = -math.inf

    def add_receiver(self, member_id: int, channel: PoseChannel) -> None:
        """Start sending poses to a member."""
        receiver = _Receiver(channel, {})
        self._receivers[member_id] = receiver
        channel.on("bufferedamountlow", lambda: self._schedule_flush() if receiver.pending_poses else None)

    def remove_member(self, member_id: int) -> None:
        """Stop sending to a member, and discard its unsent poses."""
        self._receivers.pop(member_id, None)
        self._pelvis_positions.pop(member_id, None)
        self._neighbor_cache.pop(member_id, None)
        for receiver in self._receivers.values():
            receiver.pending_poses.pop(member_id, None)

    def enqueue_pose(self, encoded_pose: bytes) -> None:
        """Queue one encoded pose for every receiver."""
        sender_id, pelvis_position = decode_pose_header(encoded_pose)
        self._pelvis_positions[sender_id] = pelvis_position
        for _, pending_poses in self._receivers.values():
            pending_poses[sender_id] = encoded_pose  # Replacing a value keeps its key's position in the order.
        self._schedule_flush()

    def _schedule_flush(self) -> None:
        """A message's cost is independent of its size, so the interval between flushes grows with the room."""
        if self._is_flush_scheduled or not self._receivers:
            return
        self._is_flush_scheduled = True
        self._flush_requested_s = time.monotonic()
        room_size = max(len(self._receivers), len(self._pelvis_positions))
        interval_s = min(room_size / _TARGET_MESSAGES_PER_S, _MAX_FLUSH_INTERVAL_S)
        delay_s = max(self._last_flush_s + interval_s - self._flush_requested_s, 0)
        asyncio.get_running_loop().call_later(delay_s, self._flush_poses)

    def _flush_poses(self) -> None:
        self._is_flush_scheduled = False
        self._last_flush_s = time.monotonic()
        for receiver_id, (channel, pending_poses) in self._receivers.items():
            if pending_poses and channel.readyState == "open" and channel.bufferedAmount == 0:
                poses = self._pop_poses(receiver_id, pending_poses)
                for start in range(0, len(poses), POSES_PER_PACKET):
                    channel.send(b"".join(poses[start : start + POSES_PER_PACKET]))
        metrics.STAGE_DURATIONS["fan_out"].observe(time.monotonic() - self._flush_requested_s)

    def _pop_poses(self, receiver_id: int, pending_poses: dict[int, bytes]) -> list[bytes]:
        """Remove and return the poses of the receiver's nearest neighbors, and then those that have waited longest.

        The result fills one packet, or two if the neighbors almost fill the first. More packets per flush would
        exceed SCTP's congestion window on a lossy link.
        """
        poses = []
        if len(pending_poses) > POSES_PER_PACKET:
            poses = [pending_poses.pop(key) for key in self.get_neighbor_ids(receiver_id) if key in pending_poses]
        packet_count = 1 if len(poses) + _MIN_DISTANT_POSES <= POSES_PER_PACKET else 2
        sender_ids = list(pending_poses)[: packet_count * POSES_PER_PACKET - len(poses)]
        poses += map(pending_poses.pop, sender_ids)
        return poses

    def get_neighbor_ids(self, receiver_id: int) -> list[int]:
        """Return the `NEAREST_NEIGHBOR_COUNT` senders nearest to the receiver, and the receiver if it is a sender."""
        entry = self._neighbor_cache.get(receiver_id)
        if entry is None or self._last_flush_s >= entry.expiry_s:
            positions = self._pelvis_positions
            receiver_position = positions.get(receiver_id, _ORIGIN)
            count = NEAREST_NEIGHBOR_COUNT + (receiver_id in positions)
            member_ids = heapq.nsmallest(
                count, positions, key=lambda sender_id: math.dist(receiver_position, positions[sender_id])
            )
            entry = _NeighborCacheEntry(self._last_flush_s + _NEIGHBOR_CACHE_TTL_S, member_ids)
            self._neighbor_cache[receiver_id] = entry
        return entry.member_ids
