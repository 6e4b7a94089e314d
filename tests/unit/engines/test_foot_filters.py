"""Tests of the foot lock and the foot smoother, on estimates with known noise."""

import numpy as np
import pytest

from egocast.body.skeleton import ANKLES, TOES
from egocast.rotations import convert_rotvec_to_matrix
from egocast_engines.body_model import load_body_model
from egocast_engines.tracker.filters.foot_lock import FootLock, compute_foot_vectors
from egocast_engines.tracker.filters.foot_smoother import FootSmoother
from egocast_engines.tracker.fusion import PosePrediction
from egocast_engines.tracker.ik_solver import LEG_LIMBS, PREDICTED_JOINT_COUNT

REST_JOINTS = load_body_model().compute_skeleton(np.zeros(10)).joints
FPS = 30
TIMES_S = np.arange(4 * FPS) / FPS
WOBBLE_M = 0.02 * np.sin(5 * TIMES_S)[:, None] * np.array([1, 0.3, 1])


def make_predictions(offsets_m, pitches_rad=0):
    """Return a prediction for each row of `offsets_m` (N, 3), which moves both feet from their rest positions."""
    predictions = []
    for offset_m, pitch_rad in zip(offsets_m, np.broadcast_to(pitches_rad, len(offsets_m)), strict=True):
        rotations = np.tile(convert_rotvec_to_matrix(np.array([pitch_rad, 0, 0])), (PREDICTED_JOINT_COUNT, 1, 1))
        positions = np.tile(REST_JOINTS[ANKLES] + offset_m, (2, 1))
        predictions.append(PosePrediction(rotations, positions, np.zeros(10), np.zeros(4), 0, 0))
    return predictions


def compute_toe_offsets_m(predictions):
    """Return the left toes' offsets (N, 3) from their rest position."""
    ankles = np.array([prediction.end_effector_positions[LEG_LIMBS] for prediction in predictions])
    toes = ankles + compute_foot_vectors(np.array([prediction.rotations for prediction in predictions]), REST_JOINTS)
    return (toes - REST_JOINTS[TOES])[:, 0]


def lock_feet(predictions, has_head_position=1):
    foot_lock = FootLock(strength=1)
    for index, prediction in enumerate(predictions):
        ankles = prediction.end_effector_positions[LEG_LIMBS]
        step_s = 1 / FPS if index else 1
        foot_lock.apply_lock(ankles, prediction.rotations, REST_JOINTS, prediction, has_head_position, step_s)
    return compute_toe_offsets_m(predictions)


def smooth_feet(predictions, has_head_position=1):
    steps_s = np.append(1, np.diff(TIMES_S))
    FootSmoother().smooth_feet(predictions, steps_s, np.full(len(steps_s), has_head_position), REST_JOINTS, 1)
    return compute_toe_offsets_m(predictions)


def compute_path_length_m(positions):
    return np.linalg.norm(np.diff(positions, axis=0), axis=-1).sum()


@pytest.mark.parametrize("filter_feet", [lock_feet, smooth_feet])
def test_toes_stay_still_while_ankle_and_pitch_estimates_wobble(filter_feet):
    toes = filter_feet(make_predictions(WOBBLE_M, 0.1 * np.sin(3 * TIMES_S)))
    assert compute_path_length_m(toes) < 0.1 * compute_path_length_m(WOBBLE_M)


@pytest.mark.parametrize("filter_feet", [lock_feet, smooth_feet])
def test_foot_follows_a_step(filter_feet):
    progress = ((TIMES_S - 2) / 0.4).clip(0, 1)
    step_m = np.column_stack([0 * progress, 0.1 * np.sin(np.pi * progress), 0.5 * progress])
    np.testing.assert_allclose(filter_feet(make_predictions(step_m)), step_m, atol=0.02)


@pytest.mark.parametrize("filter_feet", [lock_feet, smooth_feet])
def test_feet_are_unchanged_without_head_position(filter_feet):
    np.testing.assert_allclose(filter_feet(make_predictions(WOBBLE_M), has_head_position=0), WOBBLE_M, atol=1e-6)


def test_locked_foot_is_not_left_behind_by_a_slow_shuffle():
    shuffle_m = TIMES_S[:, None] * np.array([0.25, 0, 0])
    assert np.abs(lock_feet(make_predictions(shuffle_m)) - shuffle_m).max() < 0.25


def test_smoother_puts_foot_at_mean_of_estimates():
    # The first estimate, at which a lock would hold the foot, is 2 cm from the mean.
    estimates_m = 0.02 * np.cos(5 * TIMES_S)[:, None] * np.array([1, 0, 0])
    assert np.abs(smooth_feet(make_predictions(estimates_m))).max() < 0.005


def test_smoother_is_continuous_across_windows():
    expected = smooth_feet(make_predictions(WOBBLE_M))
    smoother = FootSmoother()
    steps_s = np.append(1, np.diff(TIMES_S))
    for start in (0, 50):
        predictions = make_predictions(WOBBLE_M[start:])
        smoother.smooth_feet(predictions, steps_s[start:], np.ones(len(predictions)), REST_JOINTS, 50)
    np.testing.assert_allclose(compute_toe_offsets_m(predictions), expected[50:], atol=1e-6)
