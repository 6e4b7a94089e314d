"""The schedule of keyframe capture."""

from itertools import pairwise

from egocast_server.avatars.capture_schedule import CapturePhase, get_capture_phase

STEP_S = 0.25


def list_phases(start_s, end_s):
    return [get_capture_phase(index * STEP_S) for index in range(round(start_s / STEP_S), round(end_s / STEP_S))]


def test_capture_is_continuous_at_first():
    assert set(list_phases(0, 45)) == {CapturePhase.ACTIVE}


def test_long_session_needs_full_resolution_a_fifth_of_the_time():
    phases = list_phases(600, 3600)
    assert phases.count(CapturePhase.IDLE) == 0.8 * len(phases)


def test_full_resolution_is_requested_before_each_capture():
    phases = list_phases(0, 600)
    transitions = {pair for pair in pairwise(phases) if pair[0] is not pair[1]}
    assert transitions == {
        (CapturePhase.ACTIVE, CapturePhase.IDLE),
        (CapturePhase.IDLE, CapturePhase.REQUESTED),
        (CapturePhase.REQUESTED, CapturePhase.ACTIVE),
    }
