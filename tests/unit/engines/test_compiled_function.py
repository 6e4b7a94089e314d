"""Tests that compiled functions compute what NumPy computes."""

import math
import pickle
from dataclasses import dataclass, replace

import numpy as np
import pytest

from egocast.devices.rig import REFERENCE_RIG
from egocast.devices.tracking import Placement, Tracking
from egocast.rotations import convert_matrix_to_rotvec, convert_rotvec_to_matrix
from egocast_engines.runtime.compiled_function import CompiledFunction
from egocast_engines.tracker import TrackerState


def modify_view(matrix, vector):
    row = matrix[1]
    row += vector
    matrix[[0, 2], 1:] *= 2
    return matrix


EXPRESSIONS = {
    "arithmetic": lambda matrix, vector: (1 - matrix) * vector / (2 + vector**2) + -(abs(matrix) ** 0.5),
    "functions": lambda matrix, vector: np.arctan2(np.sin(matrix), np.hypot(np.exp(vector), np.cos(matrix))),
    "products": lambda matrix, vector: np.stack([matrix @ vector, vector @ matrix, np.vecdot(np.eye(3), matrix.T)]),
    "selection": lambda matrix, vector: np.where(matrix > vector, np.copysign(2, matrix), matrix.clip(-0.5, 0.1)),
    "reductions": lambda matrix, _: matrix.sum(0, keepdims=True) + matrix.max(1) * matrix.min() + matrix.prod(-1),
    "argmax": lambda matrix, _: np.concatenate([matrix.argmax(0), (0 * matrix).argmax(1), (matrix > 0.5).any(1)]),
    "views": modify_view,
    "rotations": lambda matrix, _: convert_matrix_to_rotvec(convert_rotvec_to_matrix(2 * matrix)),
}


@pytest.mark.parametrize("name", EXPRESSIONS)
def test_compiled_expression_matches_numpy(name):
    function = CompiledFunction(lambda matrix, vector: [EXPRESSIONS[name](matrix, vector)])
    for *rows, vector in np.random.default_rng(0).normal(size=(20, 4, 3)):
        (result,) = function(np.array(rows), vector)
        np.testing.assert_allclose(result.unpack_record(), EXPRESSIONS[name](np.array(rows), vector), atol=1e-12)


@dataclass
class Accumulator:
    total: np.ndarray
    count: float

    def add_value(self, value):
        self.total += value
        self.count += 1
        return self, self.total / self.count


def test_packed_result_can_be_the_next_argument():
    add_value = CompiledFunction(Accumulator.add_value)
    initial = accumulator = Accumulator(np.zeros(2), 0)
    for value in ([1, 2], [3, 6]):
        accumulator, mean = add_value(accumulator, np.array(value))
    assert mean.unpack_record().tolist() == [2, 4]
    assert not initial.total.any()


@pytest.mark.parametrize(
    "function", [lambda x: [x if x > 0 else -x], lambda x: [math.exp(x)], lambda x: [np.array([x])]]
)
def test_reading_a_traced_value_is_an_error(function):
    with pytest.raises(TypeError, match="has no values"):
        CompiledFunction(function)(1.0)


def vary_inputs(sensor_frames):
    """Change the set of available inputs every 8 frames."""
    for index, frame in enumerate(sensor_frames[:64]):
        head = frame.tracking.head
        wrist = Placement(head.position + np.array([0.2, -0.5, -0.2]), [0, 0.6, 0, 0.8])
        with_wrist = Tracking(frame.time_s, head, wrist)
        orientation_only = Tracking(frame.time_s, head_orientation_xyzw=head.orientation_xyzw)
        tracking = [frame.tracking, with_wrist, None, orientation_only][index // 8 % 4]
        yield replace(frame, tracking=tracking, frames=frame.frames if index < 48 else {})


def track_rotvecs(tracker, state, sensor_frames):
    return np.array([tracker.track_batch([(state, frame)])[0].rotvecs for frame in sensor_frames])


def test_compiled_tracker_matches_numpy(tracker, sensor_frames, monkeypatch):
    actual = track_rotvecs(tracker, TrackerState(REFERENCE_RIG), vary_inputs(sensor_frames))
    monkeypatch.setattr(CompiledFunction, "__call__", CompiledFunction.run_in_numpy)
    expected = track_rotvecs(tracker, TrackerState(REFERENCE_RIG), vary_inputs(sensor_frames))
    np.testing.assert_allclose(actual, expected, atol=1e-4)


def test_pickled_state_continues_identically(tracker, sensor_frames):
    state = TrackerState(REFERENCE_RIG)
    track_rotvecs(tracker, state, sensor_frames[:5])
    actual = track_rotvecs(tracker, pickle.loads(pickle.dumps(state)), sensor_frames[5:10])
    np.testing.assert_array_equal(actual, track_rotvecs(tracker, state, sensor_frames[5:10]))
