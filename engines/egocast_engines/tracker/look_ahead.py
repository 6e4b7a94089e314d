"""Predicts each pose of a recording from later frames as well as earlier ones."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice, pairwise

import numpy as np

from egocast.array_types import FloatArray
from egocast.body.pose import Pose
from egocast.rotations import convert_matrix_to_quaternion, convert_quaternion_to_matrix, nlerp_quaternions
from egocast_engines.body_model import load_body_model
from egocast_engines.runtime.compiled_function import CompiledFunction
from egocast_engines.tracker.features import INITIAL_STEP_S, TrackerInputs
from egocast_engines.tracker.filters.foot_smoother import FootSmoother
from egocast_engines.tracker.filters.shape_estimator import ShapeEstimator
from egocast_engines.tracker.fusion import FusionNetwork, FusionResult, PosePrediction, TimeStep
from egocast_engines.tracker.ik_solver import PREDICTED_JOINT_COUNT
from egocast_engines.tracker.keypoints import MIRRORED_KEYPOINTS
from egocast_engines.tracker.tracker_state import TrackerState

_WINDOW_STEP_COUNT = 600
_HORIZON_STEP_COUNT = 180
"""Steps are predicted a window at a time, with at least this many later steps. At 90 fps, they last 2 s."""
_REVERSE_WEIGHT = 0.45
"""It is below a half, because the networks were trained on motion that runs forward."""
SMOOTHED_FOOT_LOCK_STRENGTH = 0.4
"""The `foot_lock_strength` of the state that `track_with_look_ahead` is given."""
_MIRROR_SIGNS = np.array([-1.0, 1.0, 1.0])
_MIRROR_MATRIX_SIGNS = np.outer(_MIRROR_SIGNS, _MIRROR_SIGNS)
_MIRRORED_LIMBS = [1, 0, 3, 2]
_MIRRORED_SIDES = [1, 0]


def _predict_sequence(
    network: FusionNetwork,
    steps: Sequence[TimeStep],
    recurrent_state: FloatArray | None = None,
    look_ahead: FloatArray | None = None,
) -> Iterator[FusionResult]:
    for index, step in enumerate(steps):
        row = None if look_ahead is None else look_ahead[index : index + 1]
        (result,) = network.predict_poses([step], [recurrent_state], row)
        recurrent_state = result.recurrent_state
        yield result


def mirror_inputs(inputs: TrackerInputs) -> tuple[TrackerInputs]:
    """Return the inputs of the subject's mirror image in the plane x = 0."""
    mirrored = replace(
        inputs,
        points=inputs.points[:, MIRRORED_KEYPOINTS] * _MIRROR_SIGNS,
        log_uncertainty=inputs.log_uncertainty[:, MIRRORED_KEYPOINTS],
        gravity=inputs.gravity * np.append(_MIRROR_SIGNS, [1, 1]),
        head=inputs.head * _MIRROR_MATRIX_SIGNS,
        eyes=inputs.eyes * _MIRROR_SIGNS,
        wrists=inputs.wrists[_MIRRORED_SIDES] * _MIRROR_SIGNS,
        has_wrists=inputs.has_wrists[_MIRRORED_SIDES],
        wrist_rotations=inputs.wrist_rotations[_MIRRORED_SIDES] * _MIRROR_MATRIX_SIGNS,
        has_wrist_rotations=inputs.has_wrist_rotations[_MIRRORED_SIDES],
        camera_positions=inputs.camera_positions * _MIRROR_SIGNS,
    )
    return (mirrored,)


_mirror_inputs = CompiledFunction(mirror_inputs)


def _reverse_steps(steps: Sequence[TimeStep]) -> list[TimeStep]:
    """Return the steps of the same recording played backward in a mirror, in which the network errs differently."""
    mirrored_steps = [replace(step, current=_mirror_inputs(step.current)[0]) for step in reversed(steps)]
    reversed_steps = [replace(mirrored_steps[0], step_s=INITIAL_STEP_S)]
    for later, step in pairwise(mirrored_steps):
        reversed_steps.append(replace(step, previous=later.current, step_s=later.step_s))
    return reversed_steps


@CompiledFunction
def _blend_predictions(forward: PosePrediction, reverse: PosePrediction) -> tuple[PosePrediction]:
    """Blend `reverse`, which is for the steps of `_reverse_steps`, into `forward`."""
    reverse_rotations = reverse.rotations[MIRRORED_KEYPOINTS[:PREDICTED_JOINT_COUNT]] * _MIRROR_MATRIX_SIGNS
    reverse_positions = reverse.end_effector_positions[_MIRRORED_LIMBS] * _MIRROR_SIGNS
    quaternions = nlerp_quaternions(
        convert_matrix_to_quaternion(forward.rotations),
        convert_matrix_to_quaternion(reverse_rotations),
        _REVERSE_WEIGHT,
    )
    forward.rotations = convert_quaternion_to_matrix(quaternions)
    forward.end_effector_positions += _REVERSE_WEIGHT * (reverse_positions - forward.end_effector_positions)
    forward.betas += _REVERSE_WEIGHT * (reverse.betas - forward.betas)
    return (forward,)


def _blend_results(forward: FusionResult, reverse: FusionResult) -> FusionResult:
    (prediction,) = _blend_predictions(forward.prediction, reverse.prediction)
    return FusionResult(prediction.unpack_record(), forward.recurrent_state)


def _predict_window(
    network: FusionNetwork, steps: Sequence[TimeStep], recurrent_state: FloatArray | None
) -> Iterator[FusionResult]:
    """Yield a result for each step.

    A network that was trained to look ahead reads the results of its own reverse pass. Any other is run in both
    directions, and its two predictions are blended.
    """
    if network.supports_look_ahead:
        return _predict_sequence(network, steps, recurrent_state, network.compute_look_ahead(steps))
    reverse_results = list(_predict_sequence(network, _reverse_steps(steps)))
    return map(_blend_results, _predict_sequence(network, steps, recurrent_state), reversed(reverse_results))


def track_with_look_ahead(
    network: FusionNetwork, state: TrackerState, steps: Iterator[TimeStep]
) -> Iterator[tuple[TimeStep, Pose]]:
    """Yield each of one subject's `steps` with its pose. The first window determines the shape for all of them."""
    window: list[TimeStep] = []
    foot_smoother = FootSmoother()
    while window := window + list(islice(steps, _WINDOW_STEP_COUNT + _HORIZON_STEP_COUNT - len(window))):
        is_last_window = len(window) < _WINDOW_STEP_COUNT + _HORIZON_STEP_COUNT
        step_count = len(window) if is_last_window else _WINDOW_STEP_COUNT
        results = list(_predict_window(network, window, state.recurrent_state))
        predictions = [result.prediction for result in results]
        inputs = [step.current.unpack_record() for step in window]
        if state.recurrent_state is None:
            shape_estimator = ShapeEstimator()
            for step, step_inputs, prediction in zip(window, inputs, predictions, strict=True):
                shape_estimator.add_prediction(step_inputs, prediction.betas, step.step_s)
            state.set_shape(shape_estimator.betas)
        foot_smoother.smooth_feet(
            predictions,
            np.array([step.step_s for step in window]),
            np.array([step_inputs.has_head_position for step_inputs in inputs]),
            load_body_model().compute_skeleton(state.posed_betas).joints,
            step_count,
        )
        for step, result in zip(window[:step_count], results, strict=False):
            yield step, state.solve_pose(step, result)
        del window[:step_count]
