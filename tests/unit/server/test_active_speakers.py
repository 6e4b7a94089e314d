"""The assignment of voice slots."""

import pytest

from egocast_server.rooms.active_speakers import ActiveSpeakerSelector

SPEECH_DBOV = -20
SILENCE_DBOV = -127


@pytest.fixture
def selector():
    """Members 1 to 4 have spoken at time 0, and hold the four slots."""
    selector = ActiveSpeakerSelector()
    slots = [selector.assign_slot(member_id, SPEECH_DBOV, 0) for member_id in (1, 2, 3, 4)]
    assert slots == [0, 1, 2, 3]
    return selector


def test_equally_loud_fifth_member_gets_no_slot(selector):
    assert selector.assign_slot(5, SPEECH_DBOV, 0) is None


def test_slot_is_kept_between_words(selector):
    assert selector.assign_slot(1, SILENCE_DBOV, 0.2) == 0
    assert selector.assign_slot(5, SPEECH_DBOV, 0.2) is None


def test_louder_member_preempts_quietest_slot(selector):
    for member_id in (2, 3, 4):
        selector.assign_slot(member_id, SPEECH_DBOV, 1)
    assert selector.assign_slot(5, SPEECH_DBOV, 1) == 0
    assert selector.list_active_speakers(1) == [5, 2, 3, 4]


def test_long_silence_is_not_forwarded(selector):
    assert selector.assign_slot(2, SILENCE_DBOV, 9) is None
    assert selector.list_active_speakers(9) == []
