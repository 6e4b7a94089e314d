"""Sends a participant's poses to a Virtual Motion Capture (VMC) application over UDP."""

import asyncio
import math
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing

import numpy as np

from egocast import Expression, Participant, Place, Room
from egocast.errors import InputError
from egocast.expression.hand import RELAXED_HAND
from egocast_engines.motion.vmc import encode_vmc_packets

# A headset's forward direction is −Z, and the models of VMC applications face +Z.
_VMC_FROM_HEADSET = Place(yaw_rad=math.pi)


@asynccontextmanager
async def open_udp_transport(address: tuple[str, int]) -> AsyncIterator[asyncio.DatagramTransport]:
    """Open a transport to `address`, a host and a port. Raises `InputError` if it cannot be resolved or routed to."""
    loop = asyncio.get_running_loop()
    try:
        transport, _ = await loop.create_datagram_endpoint(asyncio.DatagramProtocol, remote_addr=address)
    except OSError as error:
        raise InputError(f"cannot send to {address[0]}: {error.strerror}") from None
    with closing(transport):
        yield transport


async def relay_poses(
    room: Room, transport: asyncio.DatagramTransport, identity: str | None, fps: float
) -> AsyncIterator[Participant]:
    """Send `fps` poses per second, relative to the participant's own origin, until `room` closes.

    Args:
        room: A connected room that downloads avatars and receives expressions.
        transport: The transport to the application.
        identity: The participant to follow, or None for the first headset in the room.
        fps: The send rate.

    Yields:
        The followed participant, each time that it changes.
    """
    start_s = room.clock()
    previous_participant = None
    expression = Expression(start_s)
    while not room.closed:
        now_s = room.clock()
        participant = _find_headset(room, identity)
        if participant and (avatar := participant.avatar) and (room_pose := participant.pose_at(now_s)):
            if participant is not previous_participant:
                previous_participant = participant
                yield participant
            local_pose = participant.place.compute_inverse().transform_pose(room_pose)
            vmc_pose = _VMC_FROM_HEADSET.transform_pose(local_pose)
            expression = _reset_lost_parts(expression, participant.expression_at(now_s) or Expression(now_s))
            for packet in encode_vmc_packets(vmc_pose, avatar.rest_joints, now_s - start_s, expression):
                transport.sendto(packet)
        await asyncio.sleep(now_s + 1 / fps - room.clock())


def _reset_lost_parts(previous: Expression, current: Expression) -> Expression:
    """Return `current` with a neutral value for each part that only `previous` has, since VMC holds the last value."""
    return Expression(
        current.time_s,
        current.left_hand or (previous.left_hand and RELAXED_HAND),
        current.right_hand or (previous.right_hand and RELAXED_HAND),
        np.zeros_like(previous.face) if current.face is None and previous.face is not None else current.face,
        np.zeros_like(previous.gaze) if current.gaze is None and previous.gaze is not None else current.gaze,
    )


def _find_headset(room: Room, identity: str | None) -> Participant | None:
    for participant in room.participants.values():
        if participant.role == "headset" and identity in (None, participant.identity):
            return participant
    return None
