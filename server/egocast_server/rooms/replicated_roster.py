"""A room's roster as it is stored in NATS. Each node owns the entries of its clients, and renews their lease."""

import random
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

from egocast.protocol.messages import Member
from egocast.protocol.pose_codec import MAX_MEMBER_ID
from egocast_server.auth.scoped_name import ScopedName
from egocast_server.storage.records import decode_record, encode_record


class RosterEntry(NamedTuple):
    """A member, and the node to which they are connected."""

    node_id: str
    join_version: int
    """The first version of the roster that contained the member."""
    member: Member


def resolve_conflicts(entries: Iterable[RosterEntry]) -> dict[int, RosterEntry]:
    """Return the newest entry of each identity, by member id. If an id was allocated twice, the older entry wins."""
    newest = {entry.member.identity: entry for entry in sorted(entries, key=lambda entry: entry.join_version)}
    by_id: dict[int, RosterEntry] = {}
    for entry in sorted(newest.values(), key=lambda entry: entry.join_version):
        by_id.setdefault(entry.member.id, entry)
    return by_id


@dataclass(frozen=True)
class ReplicatedRoster:
    """The value of a room's key in the `egocast_rooms` bucket."""

    version: int = 0
    last_id: int = field(default_factory=lambda: random.randrange(MAX_MEMBER_ID))
    entries: dict[int, RosterEntry] = field(default_factory=dict)
    lease_ends_s: dict[str, float] = field(default_factory=dict)
    """The Unix time at which each node's entries expire, by node id."""
    room: ScopedName | None = None
    """The key is a hash, so webhooks need the name. It is None if a release 0.1.0 node wrote the roster."""

    def remove_expired_entries(self, now_s: float) -> Self:
        """Return a copy without the entries whose lease ended before the Unix time `now_s`."""
        leases = {node_id: end_s for node_id, end_s in self.lease_ends_s.items() if end_s > now_s}
        entries = {member_id: entry for member_id, entry in self.entries.items() if entry.node_id in leases}
        return replace(self, entries=entries, lease_ends_s=leases)

    def restore_optional_keys(self, known_entries: Mapping[int, RosterEntry]) -> Self:
        """Return a copy whose members keep the keys of `known_entries` that a release 0.1.0 node has dropped.

        This cannot undo a change, because a connection's optional key never returns to its default.
        """
        entries = dict(self.entries)
        for member_id, entry in self.entries.items():
            known = known_entries.get(member_id)
            if known and known != entry and known.join_version == entry.join_version:
                entries[member_id] = entry._replace(member=known.member.apply_changes(entry.member.to_dict()))
        return replace(self, entries=entries)

    def merge_node_entries(self, node_id: str, node_entries: Iterable[RosterEntry]) -> dict[int, RosterEntry]:
        """Return all entries, with those of `node_id` replaced by `node_entries`."""
        return resolve_conflicts(
            [*(entry for entry in self.entries.values() if entry.node_id != node_id), *node_entries]
        )

    def to_bytes(self) -> bytes:
        """Return the stored form."""
        entries = [(node_id, join_version, member.to_dict()) for node_id, join_version, member in self.entries.values()]
        fields = {"version": self.version, "last_id": self.last_id, "lines": entries, "lease_ends_s": self.lease_ends_s}
        return encode_record({**fields, "room": self.room} if self.room else fields)

    @classmethod
    def from_bytes(cls, stored: bytes) -> Self:
        """Parse the result of `to_bytes`. Malformed data raises one of `PARSE_ERRORS`."""
        fields = decode_record(stored)
        entries = {
            member["id"]: RosterEntry(node_id, join_version, Member.from_message(member))
            for node_id, join_version, member in fields["lines"]
        }
        room = ScopedName(*fields["room"]) if "room" in fields else None
        return cls(int(fields["version"]), int(fields["last_id"]), entries, dict(fields["lease_ends_s"]), room)
