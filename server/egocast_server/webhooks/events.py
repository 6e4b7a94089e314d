"""The webhook events, and their derivation from changes of a roster."""

import hashlib
import json
import secrets
import time
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from egocast_server.auth.scoped_name import ScopedName
from egocast_server.rooms.replicated_roster import RosterEntry
from egocast_server.storage.records import AvatarRecord

EventName = Literal["room_started", "participant_joined", "participant_left", "room_finished", "avatar_updated"]
_ID_CHARACTERS = 32
_MAX_REMEMBERED_CAUSES = 10_000


@dataclass(frozen=True)
class WebhookEvent:
    """Events with the same `queue_key` are delivered in order. `created_s` is a Unix time."""

    id: str
    queue_key: str
    created_s: float
    body: bytes


def _create_event(event_id: str, name: EventName, queue_key: str, /, **fields: object) -> WebhookEvent:
    now_s = time.time()
    body = json.dumps({"id": event_id, "event": name, "time_s": now_s, **fields}).encode()
    return WebhookEvent(event_id, queue_key, now_s, body)


def create_avatar_event(owner: ScopedName, record: AvatarRecord) -> WebhookEvent:
    """Return the `avatar_updated` event for the record that has just been stored. An avatar belongs to no room."""
    avatar = {
        "hash": record.hash or None,
        "quality": record.quality,
        "placeholder_chosen": record.placeholder_chosen,
        "deleted": record.is_deleted,
    }
    event_id = secrets.token_hex(_ID_CHARACTERS // 2)
    queue_key = owner.compute_storage_key("avatar")
    return _create_event(event_id, "avatar_updated", queue_key, issuer=owner.issuer, identity=owner.name, avatar=avatar)


class RoomEventTracker:
    """Compares each roster with the previous one, by identity, so that a reconnection causes no event.

    An event's id depends only on the rosters, so the nodes of a cluster derive the same id for the same event.
    """

    def __init__(self) -> None:
        self._entries_by_room: dict[ScopedName, dict[str, RosterEntry]] = {}
        self._cause_counts = Counter[str]()

    def update_room(self, room: ScopedName, entries: Iterable[RosterEntry]) -> list[WebhookEvent]:
        """Record that `room` now has `entries`, and return the events since its previous update, in order."""
        previous = self._entries_by_room.pop(room, {})
        current = {entry.member.identity: entry for entry in sorted(entries, key=lambda entry: entry.join_version)}
        if current:
            self._entries_by_room[room] = current
        arrivals = [entry for identity, entry in current.items() if identity not in previous]
        departures = [entry for identity, entry in previous.items() if identity not in current]
        changes: list[tuple[EventName, RosterEntry]] = []
        if arrivals and not previous:
            changes.append(("room_started", arrivals[0]))
        changes += [("participant_left", entry) for entry in departures]
        changes += [("participant_joined", entry) for entry in arrivals]
        if departures and not current:
            changes.append(("room_finished", departures[-1]))
        return [self._create_room_event(room, name, entry) for name, entry in changes]

    def _create_room_event(self, room: ScopedName, name: EventName, entry: RosterEntry) -> WebhookEvent:
        member = entry.member
        fields: dict[str, object] = {"issuer": room.issuer, "room": room.name}
        if name in ("participant_joined", "participant_left"):
            fields |= {
                "identity": member.identity,
                "name": member.name,
                "role": member.role,
                "metadata": member.metadata,
                "recording": member.recording,
                "playback": member.playback,
            }
        cause = room.compute_storage_key(name, member.identity, str(entry.join_version))
        return _create_event(self._derive_event_id(cause), name, room.compute_storage_key("room"), **fields)

    def _derive_event_id(self, cause: str) -> str:
        """A cause repeats when a node that hung restores its members, which must give a new event."""
        self._cause_counts[cause] += 1
        digest = hashlib.sha256(f"{cause}.{self._cause_counts[cause]}".encode()).hexdigest()
        if len(self._cause_counts) > _MAX_REMEMBERED_CAUSES:
            del self._cause_counts[next(iter(self._cause_counts))]
        return digest[:_ID_CHARACTERS]
