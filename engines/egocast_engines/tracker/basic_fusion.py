"""Runs a fusion network that has the interface of version 0.1: fewer features, and no `contacts` or `error` output."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from egocast.array_types import FloatArray
from egocast.body.skeleton import HEAD
from egocast_engines.runtime import Network
from egocast_engines.runtime.compiled_function import CompiledFunction
from egocast_engines.tracker.features import TrackerInputs, compute_rotation_to_vertical, compute_world_from_heading
from egocast_engines.tracker.fusion import FusionNetwork, FusionResult, PosePrediction, TimeStep

_ERROR_WITHOUT_INPUTS_M = 0.24
_ERROR_REDUCTIONS = np.array([0.62, 0.4, 0.35, 0.28, 0.28])
"""The fraction of the error that the front view, the back view, the head's position and each wrist remove."""
_MIN_ERROR_WITHOUT_HEAD_POSITION_M = 0.08
LEVEL_UP_DIRECTION = np.array([0.0, 1.0, 0.0])


def needs_tilt_estimate(inputs: TrackerInputs) -> Any:
    """Return 1 if the head's tilt is not tracked, but a view shows the wearer, and otherwise 0."""
    return (1 - inputs.has_head_orientation) * inputs.person_probability.any()


def set_head_tilt(inputs: TrackerInputs, up_in_head: FloatArray) -> tuple[TrackerInputs]:
    """Return `inputs` with a head of the same heading, in whose axes the up direction is `up_in_head` (3,)."""
    return (replace(inputs, head=compute_world_from_heading(inputs.head) @ compute_rotation_to_vertical(up_in_head)),)


def complete_prediction(prediction: PosePrediction, inputs: TrackerInputs) -> tuple[PosePrediction]:
    """Return `prediction` with the head of `inputs`, and an expected error that depends on which inputs exist."""
    availability = np.stack([*inputs.person_probability, inputs.has_head_position, *inputs.has_wrists])
    error_m = _ERROR_WITHOUT_INPUTS_M * (1 - _ERROR_REDUCTIONS * availability).prod()
    prediction.error_m = np.maximum(error_m, _MIN_ERROR_WITHOUT_HEAD_POSITION_M * (1 - inputs.has_head_position))
    prediction.rotations[HEAD] = inputs.head
    return (prediction,)


_needs_tilt_estimate = CompiledFunction(lambda inputs: [needs_tilt_estimate(inputs)])
_set_head_tilt = CompiledFunction(set_head_tilt)
_complete_prediction = CompiledFunction(complete_prediction)


def _tilt_step(step: TimeStep, up_in_head: FloatArray) -> TimeStep:
    (current,) = _set_head_tilt(step.current, up_in_head)
    return replace(step, current=current)


class BasicFusionNetwork(FusionNetwork):
    """Without a tracked orientation, it runs the network twice, each run with its own recurrent state.

    Given a level head, the network estimates the true tilt well, but predicts a body for the level head. The second
    run is therefore given the first run's tilt.
    """

    def predict_poses(
        self,
        steps: Sequence[TimeStep],
        recurrent_states: Sequence[FloatArray | None],
        look_ahead: FloatArray | None = None,
    ) -> list[FusionResult]:
        """See `FusionNetwork.predict_poses`. A recurrent state has one row for each run."""
        steps = list(steps)
        first_run_states = {}
        rows = [row for row, step in enumerate(steps) if _needs_tilt_estimate(step.current)[0].values[0]]
        if rows:
            level_steps = [_tilt_step(steps[row], LEVEL_UP_DIRECTION) for row in rows]
            states = [None if (state := recurrent_states[row]) is None else state[0] for row in rows]
            for row, result in zip(rows, super().predict_poses(level_steps, states), strict=True):
                steps[row] = _tilt_step(steps[row], result.prediction.rotations[HEAD, 1])
                first_run_states[row] = result.recurrent_state

        results = super().predict_poses(steps, [None if state is None else state[1] for state in recurrent_states])
        return [
            FusionResult(
                _complete_prediction(prediction, step.current)[0].unpack_record(),
                np.array([first_run_states.get(row, state), state]),
            )
            for row, (step, (prediction, state)) in enumerate(zip(steps, results, strict=True))
        ]


def load_fusion_network(path: Path) -> FusionNetwork:
    """Return the runner that suits the ONNX file at `path`."""
    network = Network(path)
    return FusionNetwork(network) if "error" in network.output_names else BasicFusionNetwork(network)
