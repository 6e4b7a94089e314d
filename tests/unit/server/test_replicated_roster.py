"""Conflict resolution after NATS has lost a roster."""

import pytest

from egocast.protocol.messages import Member
from egocast_server.rooms.replicated_roster import ReplicatedRoster, RosterEntry, resolve_conflicts

ENTRIES = [
    RosterEntry("node-a", 1, Member(5, "first", "", "viewer")),
    RosterEntry("node-b", 2, Member(5, "duplicate-id", "", "viewer")),
    RosterEntry("node-a", 3, Member(6, "rejoined", "", "viewer")),
    RosterEntry("node-b", 4, Member(7, "rejoined", "", "viewer")),
]


@pytest.mark.parametrize("entries", [ENTRIES, ENTRIES[::-1]])
def test_conflict_resolution_is_independent_of_order(entries):
    assert resolve_conflicts(entries) == {5: ENTRIES[0], 7: ENTRIES[3]}


def test_restore_optional_keys_undoes_only_what_release_1_dropped():
    known = RosterEntry("node", 1, Member(1, "ann", "Ann", "viewer", metadata="text", recording_audio=True))
    rewritten = known._replace(member=Member(1, "ann", "Ann", "viewer", muted=False))
    restored = ReplicatedRoster(entries={1: rewritten}).restore_optional_keys({1: known})
    assert restored.entries[1].member == known.member.apply_changes({"muted": False})
