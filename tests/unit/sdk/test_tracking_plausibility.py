"""Tests of the detection of tracking data in other conventions."""

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from egocast import Placement, Tracking
from egocast.devices.tracking_plausibility import find_tracking_problem


def make_samples(position, yaw=0, pitch=0, roll=0, quaternion_shift=0, wrist_position=None):
    xyzw = np.roll(Rotation.from_euler("YXZ", [yaw, pitch, roll], degrees=True).as_quat(), quaternion_shift)
    wrist = wrist_position and Placement(wrist_position)
    return [Tracking(index / 30, Placement(position, xyzw), wrist) for index in range(30)]


@pytest.mark.parametrize(
    "samples",
    [
        pytest.param(make_samples((3, 1.7, 1.6), yaw=140, wrist_position=(3, 0.9, 1.6)), id="standing"),
        pytest.param(make_samples((0, 1.5, 1.6), yaw=180, pitch=-80), id="looking at the feet"),
        pytest.param(make_samples((0, 0.6, 0)), id="sitting on the floor"),
        pytest.param(make_samples((0, 0.7, 0), pitch=-160), id="touching the toes"),
        pytest.param(make_samples((0, 0.2, 0), pitch=90), id="lying on the back"),
        pytest.param(make_samples((0, 0.15, 0), roll=90), id="lying on one side"),
        pytest.param(make_samples((0, 1.6, 0)) + make_samples((0, 0, 0))[:5], id="outliers"),
        pytest.param([Tracking(0)], id="no head"),
    ],
)
def test_human_postures_are_plausible(samples):
    assert find_tracking_problem(samples) is None


@pytest.mark.parametrize(
    ("samples", "expected_cause", "expected_text"),
    [
        (make_samples((10, 160, 1.5)), "unit", "centimeters"),
        (make_samples((0, 5.3, 0)), "origin", "in meters"),
        (make_samples((0.1, 0.3, 1.6)), "axes", "Z is up"),
        (make_samples((0.1, 0.3, 1.6), pitch=70), "axes", "Z is up"),
        (make_samples((0.1, 1.4, 1.6), roll=90), "axes", "Z is up"),
        (make_samples((0.1, 1.4, 1.6), pitch=90), "axes", "Z is up"),
        (make_samples((0, 1.6, 0), quaternion_shift=1), "quaternion_order", "w first"),
        (make_samples((0, 1.2, 0), yaw=120, pitch=-40, quaternion_shift=1), "quaternion_order", "w first"),
        (make_samples((0, 0.01, 0), pitch=-50), "origin", "eye level"),
        (make_samples((0, 0.4, 0)), "origin", "eye level"),
        (make_samples((0, 1.6, 0), wrist_position=(20, 100, 0)), "wrists", "from the head"),
    ],
)
def test_other_convention_is_reported_with_its_cause(samples, expected_cause, expected_text):
    problem = find_tracking_problem(samples)
    assert problem.cause == expected_cause
    assert expected_text in problem.message
