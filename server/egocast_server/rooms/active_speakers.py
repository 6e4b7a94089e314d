"""Selects which of a room's voices are forwarded, from the audio level of each packet."""

import math
from dataclasses import dataclass

from egocast.protocol.messages import VOICE_SLOT_COUNT

SPEAKING_HOLD_S = 0.4
_SPEAKING_THRESHOLD_DBOV = -45
_AUDIBLE_THRESHOLD_DBOV = -70
_DECAY_DB_PER_S = 20
_PREEMPTION_MARGIN_DB = 6


@dataclass
class _SpeakerLevel:
    """A peak meter with linear decay in decibels."""

    peak_dbov: float = -math.inf
    peak_time_s: float = 0.0
    last_speech_s: float = -math.inf

    def get_level_dbov(self, now_s: float) -> float:
        return self.peak_dbov - _DECAY_DB_PER_S * (now_s - self.peak_time_s)

    def record_level(self, level_dbov: int, now_s: float) -> None:
        self.peak_dbov = max(level_dbov, self.get_level_dbov(now_s))
        self.peak_time_s = now_s
        if level_dbov > _SPEAKING_THRESHOLD_DBOV:
            self.last_speech_s = now_s


class ActiveSpeakerSelector:
    """A member keeps its slot until another is `_PREEMPTION_MARGIN_DB` louder, so pauses between words keep it too."""

    def __init__(self) -> None:
        self.slots: list[int | None] = [None] * VOICE_SLOT_COUNT
        """The member id in each slot."""
        self._levels: dict[int, _SpeakerLevel] = {}

    def assign_slot(self, member_id: int, level_dbov: int, now_s: float) -> int | None:
        """Record a packet's level, and return the index of the slot to forward it in, or None to drop it."""
        speaker = self._levels.setdefault(member_id, _SpeakerLevel())
        speaker.record_level(level_dbov, now_s)
        if speaker.peak_dbov < _AUDIBLE_THRESHOLD_DBOV:
            return None
        if member_id not in self.slots:
            slot_levels_dbov = [self._get_level_dbov(occupant_id, now_s) for occupant_id in self.slots]
            min_level_dbov = min(slot_levels_dbov)
            if speaker.peak_dbov < min_level_dbov + _PREEMPTION_MARGIN_DB:
                return None
            self.slots[slot_levels_dbov.index(min_level_dbov)] = member_id
        return self.slots.index(member_id)

    def list_active_speakers(self, now_s: float) -> list[int]:
        """Return the members that have a slot, and exceeded the speech threshold in the last `SPEAKING_HOLD_S`."""
        return [
            member_id
            for member_id in self.slots
            if member_id and now_s - self._levels[member_id].last_speech_s < SPEAKING_HOLD_S
        ]

    def remove_member(self, member_id: int) -> None:
        """Release the slot of a member that has left or muted."""
        self._levels.pop(member_id, None)
        self.slots = [None if occupant_id == member_id else occupant_id for occupant_id in self.slots]

    def _get_level_dbov(self, member_id: int | None, now_s: float) -> float:
        return -math.inf if member_id is None else self._levels[member_id].get_level_dbov(now_s)
