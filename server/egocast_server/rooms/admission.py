"""The room size limit, and seat assignment."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import count

from egocast.body.room_transform import Place
from egocast.errors import ReplacedError
from egocast.protocol.messages import Member
from egocast_server.errors import CapacityError
from egocast_server.settings import Settings

_FIRST_RING_SEAT_ORDER = (0, 2, 4, 1, 3, 5)  # The first three seats are evenly spaced.


def compute_seat_origin(seat: int, spacing_m: float) -> Place:
    """Return the origin of `seat`. Seats form rings of 6, 12, 18… around one center; seat 0 is the room's origin."""
    ring = 1
    while seat >= (ring_size := len(_FIRST_RING_SEAT_ORDER) * ring):
        seat -= ring_size
        ring += 1
    yaw_rad = math.tau * (_FIRST_RING_SEAT_ORDER[seat] if ring == 1 else seat + 0.5) / ring_size
    radius_m = ring * spacing_m
    return Place(radius_m * math.sin(yaw_rad), 0.0, radius_m * math.cos(yaw_rad) - spacing_m, yaw_rad)


def admit_member(
    new_member: Member, is_resuming: bool, settings: Settings, current_members: Sequence[Member]
) -> Member:
    """Return `new_member` with a seat. It inherits the seat and origin of a previous connection with its identity.

    A resuming member also inherits the metadata, unless it has its own. A member without an avatar has no seat, and
    neither has a replayed one, whose poses are already in the room's space.
    """
    other_members = [member for member in current_members if member.identity != new_member.identity]
    previous = next((member for member in current_members if member.identity == new_member.identity), None)
    if is_resuming and previous and previous.session != new_member.session:
        raise ReplacedError("this identity has joined the room from somewhere else")
    if len(other_members) >= settings.max_room_size:
        raise CapacityError(f"the room is full; the limit is {settings.max_room_size} people")
    if is_resuming and previous and new_member.metadata is None:
        new_member = replace(new_member, metadata=previous.metadata)
    if previous and (previous.seat is not None or any(previous.place)):
        return replace(new_member, seat=previous.seat, place=previous.place)
    if new_member.avatar_hash is None or new_member.playback or not settings.seat_spacing_m:
        return replace(new_member, seat=None)
    occupied_seats = {member.seat for member in other_members}
    seat = new_member.seat
    if seat is None or seat in occupied_seats or seat >= settings.max_room_size:
        seat = next(candidate for candidate in count() if candidate not in occupied_seats)
    return replace(new_member, seat=seat, place=compute_seat_origin(seat, settings.seat_spacing_m))
