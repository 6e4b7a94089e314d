"""How `PoseBroadcaster` bundles and prioritizes poses."""

from collections import Counter

import numpy as np

from egocast import Pose
from egocast.protocol.pose_codec import PoseUpdate, decode_poses, encode_pose
from egocast_server.rooms.pose_broadcaster import NEAREST_NEIGHBOR_COUNT, PoseBroadcaster
from support.waiting import wait_until


class FakeChannel:
    readyState = "open"
    bufferedAmount = 0

    def __init__(self):
        self.messages = []

    def send(self, data):
        self.messages.append(data)

    def on(self, event, listener):
        assert event == "bufferedamountlow"
        self.emit_buffer_drained = listener

    async def pop_messages(self):
        """Wait for the next flush, and return its messages."""
        messages = await wait_until(lambda: self.messages)
        self.messages = []
        return messages


def make_encoded_pose(member_id, time_s=0.0, x=0.0):
    return encode_pose(PoseUpdate(member_id, Pose(time_s, np.array([x, 1, 0]), np.zeros((24, 3))), True))


def decode_messages(messages):
    return [update for message in messages for update in decode_poses(message, 0)]


def add_channel(broadcaster, member_id):
    channel = FakeChannel()
    broadcaster.add_receiver(member_id, channel)
    return channel


async def test_poses_of_one_batch_share_one_message():
    broadcaster = PoseBroadcaster()
    channels = [add_channel(broadcaster, member_id) for member_id in (8, 9)]
    poses = [make_encoded_pose(member_id) for member_id in (1, 2, 3)]
    for pose in poses:
        broadcaster.enqueue_pose(pose)
    for channel in channels:
        assert await channel.pop_messages() == [b"".join(poses)]


async def test_stalled_receiver_gets_only_newest_poses_of_remaining_members():
    broadcaster = PoseBroadcaster()
    stalled_channel = add_channel(broadcaster, 8)
    healthy_channel = add_channel(broadcaster, 9)
    stalled_channel.bufferedAmount = 1
    for time_s in range(5):
        broadcaster.enqueue_pose(make_encoded_pose(1, time_s))
        broadcaster.enqueue_pose(make_encoded_pose(2, time_s))
        assert len(decode_messages(await healthy_channel.pop_messages())) == 2
    broadcaster.remove_member(2)
    assert not stalled_channel.messages

    stalled_channel.bufferedAmount = 0
    stalled_channel.emit_buffer_drained()
    assert await stalled_channel.pop_messages() == [make_encoded_pose(1, 4)]


async def test_large_room_sends_neighbors_every_flush_and_others_round_robin():
    broadcaster = PoseBroadcaster()
    channel = add_channel(broadcaster, 100)
    member_ids = range(1, 101)
    flush_count = 12
    pose_counts = Counter()
    for time_s in range(flush_count):
        for member_id in member_ids:
            broadcaster.enqueue_pose(make_encoded_pose(member_id, time_s, x=member_id))
        messages = await channel.pop_messages()
        updates = decode_messages(messages)
        assert len(messages) == 2
        assert max(map(len, messages)) <= 1160
        assert {update.pose.time_s for update in updates} == {time_s}
        pose_counts.update(update.member_id for update in updates)
    neighbor_ids = member_ids[-(NEAREST_NEIGHBOR_COUNT + 1) :]
    assert {pose_counts[member_id] for member_id in neighbor_ids} == {flush_count}
    assert min(pose_counts[member_id] for member_id in member_ids) >= 2


async def test_flush_with_few_pending_neighbors_sends_one_packet_and_defers_the_rest():
    broadcaster = PoseBroadcaster()
    for member_id in range(1, 51):
        broadcaster.enqueue_pose(make_encoded_pose(member_id, x=member_id))
    channel = add_channel(broadcaster, 1)
    for member_id in range(50, 14, -1):
        broadcaster.enqueue_pose(make_encoded_pose(member_id, x=member_id))

    messages = await channel.pop_messages()
    first_ids = [update.member_id for update in decode_messages(messages)]
    assert len(messages) == 1
    assert first_ids[:4] == [15, 16, 17, 50]

    channel.emit_buffer_drained()
    second_ids = [update.member_id for update in decode_messages(await channel.pop_messages())]
    assert {*first_ids, *second_ids} == set(range(15, 51))
