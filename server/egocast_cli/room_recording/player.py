"""Replays a recording into a room, with one connection for each recorded participant."""

import asyncio
import math
import time
from collections.abc import Iterator, Sequence
from contextlib import AsyncExitStack
from dataclasses import dataclass, replace
from itertools import chain, dropwhile, islice, takewhile
from typing import NamedTuple

import numpy as np

from egocast import Avatar, Expression, Place, Pose
from egocast.array_types import FloatArray
from egocast.body.skeleton import JOINT_COUNT, PELVIS, SHOULDERS
from egocast_cli.room_recording.directory import RecordedMember
from egocast_cli.room_recording.playback_client import PlaybackClient
from egocast_cli.room_recording.voice import SILENT_PACKETS
from egocast_cli.room_recording.voice_sender import send_voice
from egocast_engines.motion import MotionStream

_JOIN_LEAD_S = 1.5
_MIN_ABSENCE_S = 5.0
"""A participant leaves the room for an interval of at least this long without motion or voice."""
_LEAVE_DELAY_S = 0.3
_MAX_LATENESS_S = 0.1
_STANDING_FPS = 30
_LOWERED_ARM_RAD = 1.3
_MAX_NAME_LENGTH = 128


class _Interval(NamedTuple):
    start_s: float
    end_s: float


@dataclass(frozen=True)
class _Visit:
    """One connection of the member at `member_index`."""

    member_index: int
    member: RecordedMember
    interval: _Interval


class RecordingPlayer:
    """Plays `members` to the room of `token`. The constructor reads every file, so a damaged one fails before a join.

    Attributes:
        duration_s: The time of the last pose or sound.
    """

    def __init__(self, url: str, token: str, members: Sequence[RecordedMember]) -> None:
        self._url = url
        self._token = token
        self._visits = [
            _Visit(index, member, interval)
            for index, member in enumerate(members)
            for interval in _find_presence_intervals(member)
        ]
        self.duration_s = max((visit.interval.end_s for visit in self._visits), default=0.0)

    async def play_once(self) -> None:
        """Connect those who are present at the start, and then play in real time until the end."""
        async with AsyncExitStack() as stack, asyncio.TaskGroup() as task_group:
            clients = {}
            for index, visit in enumerate(self._visits):
                if visit.interval.start_s < _JOIN_LEAD_S:
                    clients[index] = await stack.enter_async_context(self._create_client(visit))
                    await clients[index].upload_recorded_avatar(visit.member.avatar_glb)
            start_s = time.monotonic() + _MAX_LATENESS_S
            for index, visit in enumerate(self._visits):
                task_group.create_task(self._play_visit(visit, clients.get(index), start_s))

    def _create_client(self, visit: _Visit) -> PlaybackClient:
        member = visit.member
        name = (member.info.name or member.info.identity)[:_MAX_NAME_LENGTH]
        return PlaybackClient(self._url, self._token, visit.member_index, name, has_voice=bool(member.read_voice))

    async def _play_visit(self, visit: _Visit, connected_client: PlaybackClient | None, start_s: float) -> None:
        """Play one visit, and then leave. `start_s` is the live time of the recording's time 0."""
        member = visit.member
        interval = _Interval(visit.interval.start_s - _JOIN_LEAD_S, visit.interval.end_s)
        await asyncio.sleep(start_s + interval.start_s - time.monotonic())
        # Seeking in a long recording takes time, which must not delay the other participants.
        frames = await asyncio.to_thread(_seek_frames, member, interval)
        client = connected_client or self._create_client(visit)
        try:
            if not connected_client:
                await client.connect()
            async with asyncio.TaskGroup() as task_group:
                task_group.create_task(_send_frames(client, frames, start_s))
                if not connected_client:
                    task_group.create_task(client.upload_recorded_avatar(member.avatar_glb))
                if member.read_voice:
                    packets = dropwhile(lambda packet: packet.time_s < interval.start_s, member.read_voice())
                    await asyncio.to_thread(next, packets, None)
                    await send_voice(client, takewhile(lambda packet: packet.time_s < interval.end_s, packets), start_s)
            await asyncio.sleep(_LEAVE_DELAY_S)
        finally:
            await client.close()


def _find_presence_intervals(member: RecordedMember) -> list[_Interval]:
    """Return the intervals with motion or voice. A member without motion is present from first word to last."""
    times_s: list[FloatArray] = [np.empty(0)]
    if member.motion:
        times_s += [chunk.times_s[chunk.confidence > 0] for chunk in member.motion.read_chunks()]
    if member.read_voice:
        end_times_s = (packet.end_s for packet in member.read_voice() if packet.data not in SILENT_PACKETS)
        times_s.append(np.fromiter(end_times_s, float))
    active_times_s = np.sort(np.concatenate(times_s))
    min_absence_s = _MIN_ABSENCE_S if member.motion else math.inf
    groups = np.split(active_times_s, np.flatnonzero(np.diff(active_times_s) >= min_absence_s) + 1)
    return [_Interval(float(group[0]), float(group[-1])) for group in groups if len(group)]


def _seek_frames(member: RecordedMember, interval: _Interval) -> Iterator[tuple[Pose, Expression | None]]:
    """Return the member's frames in `interval`, of which the first has already been read."""
    frames = _read_frames(member.motion, interval) if member.motion else _create_standing_frames(member, interval)
    return chain(list(islice(frames, 1)), frames)


def _read_frames(motion: MotionStream, interval: _Interval) -> Iterator[tuple[Pose, Expression | None]]:
    for chunk in motion.read_chunks():
        if chunk.times_s[0] > interval.end_s:
            return
        for index in np.flatnonzero((chunk.times_s >= interval.start_s) & (chunk.times_s <= interval.end_s)).tolist():
            time_s = float(chunk.times_s[index])
            pose = Pose(time_s, chunk.pelvis[index], chunk.rotvecs[index], float(chunk.confidence[index]))
            yield pose, chunk.expressions.create_expression(index, time_s) if chunk.expressions else None


def _create_standing_frames(member: RecordedMember, interval: _Interval) -> Iterator[tuple[Pose, Expression | None]]:
    """Yield a pose that stands at the member's place, for a speaker who had no tracked body."""
    rotvecs = np.zeros((JOINT_COUNT, 3))
    rotvecs[PELVIS] = (0, math.pi, 0)  # The body faces +Z, and a participant faces −Z at their place.
    rotvecs[SHOULDERS] = [(0, 0, -_LOWERED_ARM_RAD), (0, 0, _LOWERED_ARM_RAD)]
    pelvis = Avatar.from_glb(member.avatar_glb).rest_joints[PELVIS]
    pose = Place(*member.info.place or ()).transform_pose(Pose(0.0, pelvis, rotvecs))
    for time_s in np.arange(interval.start_s, interval.end_s, 1 / _STANDING_FPS).tolist():
        yield replace(pose, time_s=time_s), None


async def _send_frames(
    client: PlaybackClient, frames: Iterator[tuple[Pose, Expression | None]], start_s: float
) -> None:
    """Send each frame when it is due. After a stall, the overdue frames are dropped, to keep time with the voices."""
    for pose, expression in frames:
        time_s = start_s + pose.time_s
        delay_s = time_s - client.clock()
        if delay_s < -_MAX_LATENESS_S:
            continue
        await asyncio.sleep(delay_s)
        client.send_pose(replace(pose, time_s=time_s))
        if expression:
            client.send_expression(replace(expression, time_s=time_s))
