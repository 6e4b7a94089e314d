"""The schedule on which keyframes are captured, at full resolution, for an avatar that is not final.

A seated wearer may never show enough of the body for a final avatar, so capture is periodic after an initial phase.
"""

from enum import Enum, auto

_CONTINUOUS_CAPTURE_S = 45.0
_CAPTURE_PERIOD_S = 30.0
_CAPTURE_DURATION_S = 5.0
_REQUEST_LEAD_TIME_S = 1.0


class CapturePhase(Enum):
    """The state of keyframe capture."""

    IDLE = auto()
    """Video is at the tracker's resolution, and no keyframes are captured."""
    REQUESTED = auto()
    """Full-resolution video has been requested, and may not have arrived yet."""
    ACTIVE = auto()
    """Keyframes are captured."""


def get_capture_phase(elapsed_s: float) -> CapturePhase:
    """Return the phase at `elapsed_s` after the wearer first had an avatar, or joined with one."""
    if elapsed_s < _CONTINUOUS_CAPTURE_S:
        return CapturePhase.ACTIVE
    period_elapsed_s = (elapsed_s - _CONTINUOUS_CAPTURE_S) % _CAPTURE_PERIOD_S
    time_until_capture_s = _CAPTURE_PERIOD_S - _CAPTURE_DURATION_S - period_elapsed_s
    if time_until_capture_s <= 0:
        return CapturePhase.ACTIVE
    if time_until_capture_s <= _REQUEST_LEAD_TIME_S:
        return CapturePhase.REQUESTED
    return CapturePhase.IDLE
