"""Runs a pose fusion network, which combines the detections and the device tracking into a pose estimate."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np

from egocast.array_types import FloatArray
from egocast.body.skeleton import ANKLES, ELBOWS, HIPS, KNEES, NECK, SHOULDERS, TOES, WRISTS
from egocast_engines.runtime import Network
from egocast_engines.runtime.compiled_function import CompiledFunction
from egocast_engines.runtime.records import Packed, select_record
from egocast_engines.tracker.features import INITIAL_STEP_S, TrackerInputs, build_features, compute_world_from_heading
from egocast_engines.tracker.ik_solver import END_EFFECTOR_JOINTS

LIMB_TARGET_JOINTS = END_EFFECTOR_JOINTS + ELBOWS + KNEES
"""The joints whose positions the network predicts directly. The elbows and knees only assist its training."""
CONTACT_JOINTS = ANKLES + TOES
SCORED_JOINTS = [*HIPS, NECK, *SHOULDERS, *ELBOWS, *WRISTS, *KNEES, *ANKLES, *TOES]
"""The joints on which different skeletons agree best. Errors are averaged over them."""
REVERSE_PASS_FLAG = -3.0
"""The last column of the network's `look_ahead` input while it runs backward in time."""
_NO_CONTACTS = np.zeros(len(CONTACT_JOINTS))


@dataclass
class TimeStep:
    """One subject's inputs to the network.

    Attributes:
        time_s: The time of this step.
        current: The measurements at this step.
        previous: Those at the previous step. They are ignored after a discontinuity.
        step_s: The time between the two, or `INITIAL_STEP_S` after a discontinuity.
    """

    time_s: float
    current: Packed[TrackerInputs]
    previous: Packed[TrackerInputs]
    step_s: float


@dataclass
class PosePrediction:
    """The network's estimate for one subject.

    Attributes:
        rotations: Global joint rotations, (22, 3, 3).
        end_effector_positions: The wrists and the ankles in the world, in meters, (4, 3).
        betas: Shape coefficients, (10,).
        contacts: The probability that each of `CONTACT_JOINTS` is planted, (4,).
        has_contacts: 0 if the network lacks that output, and otherwise 1.
        error_m: The expected mean error of `SCORED_JOINTS`.
    """

    rotations: FloatArray
    end_effector_positions: FloatArray
    betas: FloatArray
    contacts: FloatArray
    has_contacts: float
    error_m: float

    @classmethod
    def from_outputs(cls, outputs: Mapping[str, Any]) -> Self:
        """Create a prediction from one subject's row of each of the network's outputs, by name."""
        return cls(
            outputs["rotations"],
            outputs["reach"][: len(END_EFFECTOR_JOINTS)],
            outputs["betas"],
            outputs.get("contacts", _NO_CONTACTS),
            float("contacts" in outputs),
            outputs.get("error", 0.0),
        )


class FusionResult(NamedTuple):
    """One subject's prediction, and the recurrent state to pass with their next step."""

    prediction: PosePrediction
    recurrent_state: FloatArray


@dataclass
class NetworkInputs:
    """The network's inputs, by their names in its file, except for `state` and `look_ahead`."""

    features: FloatArray
    heading: FloatArray
    eyes: FloatArray
    step_s: float


def build_network_inputs(current: TrackerInputs, previous: TrackerInputs, step_s: float) -> tuple[NetworkInputs]:
    """Return one subject's inputs, from the fields of their `TimeStep`."""
    previous = select_record(step_s < INITIAL_STEP_S, previous, current)
    heading = compute_world_from_heading(current.head)
    return (NetworkInputs(build_features(current, previous, step_s, heading), heading, current.eyes, step_s),)


_build_network_inputs = CompiledFunction(build_network_inputs)


class FusionNetwork:
    """Runs `network`, and builds its inputs."""

    def __init__(self, network: Network) -> None:
        self._network = network
        self._output_names = ["rotations", "reach", "betas"]
        self._output_names += [name for name in ("contacts", "error") if name in self._network.output_names]
        (self._feature_count,) = self._network.get_input_shape("features")
        self._initial_state = np.zeros(self._network.get_input_shape("state"), np.float32)
        self.supports_look_ahead = "look_ahead_out" in self._network.output_names

    def _build_inputs(self, steps: Sequence[TimeStep]) -> dict[str, FloatArray]:
        rows = [_build_network_inputs(step.current, step.previous, step.step_s)[0] for step in steps]
        batch = rows[0].layout.unpack_values(np.array([row.values for row in rows], np.float32))
        inputs: dict[str, FloatArray] = vars(batch)
        inputs["features"] = inputs["features"][:, : self._feature_count]
        if self.supports_look_ahead:
            inputs["look_ahead"] = np.zeros((len(steps), *self._network.get_input_shape("look_ahead")), np.float32)
        return inputs

    def predict_poses(
        self,
        steps: Sequence[TimeStep],
        recurrent_states: Sequence[FloatArray | None],
        look_ahead: FloatArray | None = None,
    ) -> list[FusionResult]:
        """Advance each of B subjects by one step.

        Args:
            steps: Each subject's inputs.
            recurrent_states: Each subject's state from the previous prediction, or None at the first step.
            look_ahead: For each subject, this step's row of `compute_look_ahead`. None for a causal prediction.
        """
        inputs = self._build_inputs(steps)
        inputs["state"] = np.array([self._initial_state if state is None else state for state in recurrent_states])
        if look_ahead is not None:
            inputs["look_ahead"] = look_ahead
        *outputs, next_states = self._network.run_inference([*self._output_names, "next_state"], **inputs)
        return [
            FusionResult(PosePrediction.from_outputs(dict(zip(self._output_names, row, strict=True))), next_state)
            for next_state, *row in zip(next_states, *outputs, strict=True)
        ]

    def compute_look_ahead(self, steps: Sequence[TimeStep]) -> FloatArray:
        """Run backward over one subject's N steps, and return what later steps reveal at each one, (N, size)."""
        inputs = self._build_inputs(steps)
        inputs["step_s"] = np.append(inputs["step_s"][1:], np.float32(INITIAL_STEP_S))
        inputs["look_ahead"][:, -1] = REVERSE_PASS_FLAG
        results, state = np.empty_like(inputs["look_ahead"]), self._initial_state[None]
        for index in reversed(range(len(steps))):
            row = {name: values[index : index + 1] for name, values in inputs.items()}
            (results[index],), state = self._network.run_inference(("look_ahead_out", "next_state"), state=state, **row)
        return results
