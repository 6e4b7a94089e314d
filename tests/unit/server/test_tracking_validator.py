"""Which tracking samples `TrackingValidator` passes, at 30 Hz."""

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from egocast import Placement, Recording, Tracking
from egocast_engines.samples import SAMPLES
from egocast_server.tracking.tracking_validator import TrackingValidator

RATE_HZ = 30
Z_UP_FROM_Y_UP = Rotation.from_euler("x", 90, degrees=True)


def make_head(position, pitch_deg=0, yaw_deg=0, roll_deg=0):
    return Placement(position, Rotation.from_euler("YXZ", [yaw_deg, pitch_deg, roll_deg], degrees=True).as_quat())


STANDING = make_head((0, 1.6, 1))


def make_motion(*keyframes, duration_s=2):
    """Return heads that hold each keyframe for `duration_s`, and take as long to move to the next."""
    times_s = np.arange(2 * len(keyframes)) * duration_s
    values = np.repeat([[*head.position, *head.orientation_xyzw] for head in keyframes], 2, axis=0)
    sample_times_s = np.arange(0, times_s[-1], 1 / RATE_HZ)
    rows = np.column_stack([np.interp(sample_times_s, times_s, column) for column in values.T])
    return [Placement(row[:3], row[3:] / np.linalg.norm(row[3:])) for row in rows]


def filter_heads(heads):
    """Return whether each head is passed, and the error messages."""
    errors = []
    validator = TrackingValidator(errors.append)
    results = [validator.filter_sample(Tracking(0, head), index / RATE_HZ) for index, head in enumerate(heads)]
    return [result is not None for result in results], [str(error) for error in errors]


def convert_to_z_up(head):
    orientation = Z_UP_FROM_Y_UP * Rotation.from_quat(head.orientation_xyzw)
    return Placement(Z_UP_FROM_Y_UP.apply(head.position), orientation.as_quat())


@pytest.fixture(scope="module", params=sorted(SAMPLES))
def recorded_heads(request):
    return [sensor_frame.tracking.head for sensor_frame in Recording.open(SAMPLES[request.param]).moments()]


def test_recorded_motion_is_passed(recorded_heads):
    is_passed, errors = filter_heads(recorded_heads)
    assert all(is_passed)
    assert not errors


@pytest.mark.parametrize(
    ("convert_head", "expected_message"),
    [
        (lambda head: Placement(head.position * 100, head.orientation_xyzw), "must be in meters"),
        (convert_to_z_up, "Z is up"),
        (lambda head: Placement(head.position, np.roll(head.orientation_xyzw, 1)), "w first"),
        (lambda head: Placement(head.position - (0, 1.6, 0), head.orientation_xyzw), "floor at y = 0"),
    ],
    ids=["centimeters", "z-up", "w-first", "origin-at-eye-level"],
)
def test_wrong_convention_is_discarded_and_reported(recorded_heads, convert_head, expected_message):
    is_passed, errors = filter_heads(map(convert_head, recorded_heads))
    assert not any(is_passed)
    assert expected_message in errors[0]
    assert len(errors) <= len(recorded_heads) / RATE_HZ + 1


@pytest.mark.parametrize(
    "head",
    [
        pytest.param(make_head((0, 0.7, 1)), id="sitting-on-floor"),
        pytest.param(make_head((0, 0.2, 1), pitch_deg=90), id="supine"),
        pytest.param(make_head((0, 0.3, 1)), id="prone"),
        pytest.param(make_head((0, 0.15, 1), roll_deg=90), id="lying-on-side"),
        pytest.param(make_head((0, 1.5, 1), pitch_deg=-90, yaw_deg=179), id="looking-straight-down"),
        pytest.param(make_head((0, 0.78, 1)), id="on-desk"),
        pytest.param(make_head((0, 1.2, 1), roll_deg=179), id="upside-down-on-shelf"),
        pytest.param(make_head((0, 0.03, 1)), id="on-floor"),
        pytest.param(make_head((0, 2.7, 1)), id="on-ladder"),
    ],
)
def test_unusual_pose_of_confirmed_sender_is_passed(head):
    is_passed, errors = filter_heads(make_motion(STANDING, head, STANDING))
    assert all(is_passed)
    assert not errors


@pytest.mark.parametrize(
    "head",
    [
        pytest.param(make_head((0, 1.15, 1)), id="sitting"),
        pytest.param(make_head((0, 0.2, 0), pitch_deg=90), id="supine"),
        pytest.param(make_head((0, 1.5, 1), pitch_deg=-90), id="looking-straight-down"),
        pytest.param(make_head((0, 0.78, 1), roll_deg=179), id="upside-down-on-desk"),
    ],
)
def test_unusual_initial_pose_is_passed(head):
    is_passed, _ = filter_heads(make_motion(head))
    assert all(is_passed)


def test_recentering_to_eye_level_is_discarded_until_corrected():
    standing_heads = make_motion(STANDING)
    is_passed, errors = filter_heads([*standing_heads, *make_motion(make_head((0, 0, 0))), *standing_heads])
    count = len(standing_heads)
    assert not any(is_passed[count : 2 * count])
    assert all(is_passed[-RATE_HZ:])
    assert "eye level" in errors[0]


def test_unreachable_wrist_is_removed_from_valid_sample():
    validator = TrackingValidator(lambda error: None)
    sample = Tracking(0, STANDING, left_wrist=Placement((4, 0.8, 0)), right_wrist=Placement((0.3, 1, 1)))
    assert validator.filter_sample(sample, 0) == Tracking(0, STANDING, right_wrist=sample.right_wrist)
