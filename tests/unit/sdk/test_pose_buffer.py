"""Tests of pose playout, through `Participant`."""

import numpy as np
import pytest

from egocast import Participant, Pose
from egocast.body.joint_limits import JOINT_MAX_RAD
from egocast.protocol.messages import Member


def make_pose(time_s, x=0.0, yaw_rad=0.0):
    rotvecs = np.zeros((24, 3))
    rotvecs[0, 1] = yaw_rad
    return Pose(time_s, np.array([x, 1.0, 0]), rotvecs)


@pytest.fixture
def participant():
    return Participant(Member(1, "a", "A", "headset"))


def test_pose_at_interpolates_along_shorter_arc(participant):
    assert participant.pose_at(0) is None
    participant.poses.add_pose(make_pose(1.0, x=0, yaw_rad=3.0), 1.0)
    participant.poses.add_pose(make_pose(2.0, x=4, yaw_rad=-3.0), 2.0)
    interpolated = participant.pose_at(1.25, delay_s=0)
    assert interpolated.pelvis[0] == pytest.approx(1)
    assert interpolated.rotvecs[0, 1] == pytest.approx(3 + (2 * np.pi - 6) / 4, abs=1e-3)
    assert [participant.pose_at(time_s, delay_s=0).pelvis[0] for time_s in (0, 2, 9)] == [0, 4, 4]


def test_late_or_duplicate_pose_is_dropped(participant):
    assert [participant.poses.add_pose(make_pose(time_s), 3) for time_s in (2, 1, 2, 3)] == [True, False, False, True]


def test_default_delay_gives_constant_speed(participant):
    displayed_xs = []
    for frame in range(60):
        participant.poses.add_pose(make_pose(frame / 30, x=frame / 30), frame / 30 + 0.2)
        displayed_xs += [participant.pose_at(frame / 30 + 0.2 + part / 90).pelvis[0] for part in range(3)]
    assert participant.latency_s == pytest.approx(0.2)
    np.testing.assert_allclose(np.diff(displayed_xs[30:]), 1 / 90)


def test_delay_follows_jitter_continuously(participant):
    rng = np.random.default_rng(0)
    delays_s = []
    arrivals_s = np.maximum.accumulate([n / 30 + 0.02 + 0.1 * rng.random() * (100 < n < 300) for n in range(500)])
    pending_arrivals = list(enumerate(arrivals_s))
    for now_s in np.arange(0.03, 16, 0.01):
        while pending_arrivals[0][1] <= now_s:
            frame, arrival_s = pending_arrivals.pop(0)
            participant.poses.add_pose(make_pose(frame / 30), arrival_s)
        delays_s.append(participant.poses.get_playout_delay_s(now_s))
    assert [delays_s[300], delays_s[-1]] == pytest.approx([0.02 + 1 / 30 + 0.005] * 2)
    assert 0.13 < delays_s[950] < 0.16
    assert np.abs(np.diff(delays_s)).max() < 0.00101


def test_extrapolation_decays_within_joint_limits(participant):
    for frame in range(4):
        moving = make_pose(frame / 30, x=frame / 30)
        moving.rotvecs[4, 0] = JOINT_MAX_RAD[4, 0] - (3 - frame) / 5
        participant.poses.add_pose(moving, frame / 30)
    predictions = [participant.pose_at(0.1 + overrun_s, delay_s=0) for overrun_s in (0.02, 0.05, 0.175, 1)]
    assert [prediction.pelvis[0] for prediction in predictions] == pytest.approx([0.12, 0.15, 0.125, 0.1])
    assert all(prediction.rotvecs[4, 0] == JOINT_MAX_RAD[4, 0] for prediction in predictions)


def test_discontinuity_is_not_interpolated(participant):
    participant.poses.add_pose(make_pose(0.0), 0)
    participant.poses.add_pose(make_pose(0.03, x=5), 0.03)
    assert [participant.pose_at(time_s, delay_s=0).pelvis[0] for time_s in (0.015, 0.06)] == [5, 5]
