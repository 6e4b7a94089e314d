"""The tracking step for a whole batch as one CUDA graph, from the canonical views to the solved poses.

It composes the same networks and functions as `Tracker.track_batch` does on the CPU. A graph has no branches, so every
stage runs on every row, and flags select the results.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from egocast.array_types import FloatArray
from egocast.body.pose import Pose
from egocast.body.skeleton import HEAD
from egocast.devices.rig import REFERENCE_RIG
from egocast.recording.recording import SensorFrame
from egocast_engines.runtime.gpu_pipeline import GpuPipeline, RecordBatch
from egocast_engines.runtime.records import select_record
from egocast_engines.tracker import basic_fusion, detection
from egocast_engines.tracker.canonical_views import CANONICAL_VIEWS
from egocast_engines.tracker.features import TrackerInputs
from egocast_engines.tracker.fusion import PosePrediction, build_network_inputs
from egocast_engines.tracker.input_filter import update_inputs
from egocast_engines.tracker.models import TrackerNetworkPaths
from egocast_engines.tracker.pose_solver import PoseSolver
from egocast_engines.tracker.tracker_state import TrackerState


def _collect_detector_outputs(has_image: float, *outputs: Any) -> list[detection.DetectorOutputs]:
    return [select_record(has_image, detection.DetectorOutputs.from_outputs(*outputs), detection.NO_IMAGE_OUTPUTS)]


def _tilt_if_untracked(inputs: TrackerInputs, up_in_head: FloatArray) -> list[TrackerInputs]:
    (tilted_inputs,) = basic_fusion.set_head_tilt(inputs, up_in_head)
    return [select_record(basic_fusion.needs_tilt_estimate(inputs), tilted_inputs, inputs)]


class _DetectorStage:
    """One view's detector, and the host's side of its inputs.

    Attributes:
        outputs: The `DetectorOutputs` of each row.
    """

    def __init__(self, pipeline: GpuPipeline, paths: TrackerNetworkPaths, name: str, uses_mirror_images: bool) -> None:
        self._name = name
        size = CANONICAL_VIEWS[name].size
        self._has_image = pipeline.add_input(0.0)
        self._images = [pipeline.add_input(np.empty((size, size, 3)), np.uint8) for _ in range(1 + uses_mirror_images)]
        results = []
        for images in self._images:
            tensors = pipeline.add_network(paths.detectors[name], {"pictures": images})
            used_tensors = [tensors[key] for key in detection.DETECTOR_OUTPUT_NAMES if key in tensors]
            results += pipeline.add_function(_collect_detector_outputs, self._has_image, *used_tensors)
        (self.outputs,) = (
            pipeline.add_function(detection.average_mirrored_outputs, *results) if uses_mirror_images else results
        )

    def write_images(self, batch: detection.DetectionBatch) -> None:
        self._has_image.buffer.host.fill(0)
        for row, image in detection.remap_batch(batch, self._name).items():
            self._has_image.write_row(row, 1.0)
            for images, variant in zip(self._images, (image, image[:, ::-1]), strict=False):
                images.write_row(row, variant)


class GpuStep:
    """Runs the networks at `paths`. With `uses_mirror_images`, each detector also runs on the mirror image."""

    def __init__(self, paths: TrackerNetworkPaths, uses_mirror_images: bool) -> None:
        self._pipeline = pipeline = GpuPipeline([*paths.detectors.values(), paths.fusion])
        self._fusion_path = paths.fusion
        fusion_engine = pipeline.engines[paths.fusion]
        is_basic = "error" not in fusion_engine.outputs
        (state_size,) = fusion_engine.inputs["state"].shape[1:]
        self._initial_recurrent_state = np.zeros((2, state_size) if is_basic else state_size)

        example = TrackerState(REFERENCE_RIG)
        examples = example.head_filter, example.inputs, example.solver, self._initial_recurrent_state
        self._states = [pipeline.add_input(record) for record in examples]
        head_filter, self._previous, solver, recurrent_state = self._states
        self._sample = pipeline.add_input(example.advance_time(0, None))
        self._detectors = [_DetectorStage(pipeline, paths, name, uses_mirror_images) for name in CANONICAL_VIEWS]

        (detections,) = pipeline.add_function(detection.build_detections, *(stage.outputs for stage in self._detectors))
        head_filter, inputs, self._step_s = pipeline.add_function(
            update_inputs, head_filter, self._previous, self._sample, detections
        )
        add_fusion = self._add_basic_fusion if is_basic else self._add_fusion
        prediction, recurrent_state = add_fusion(inputs, recurrent_state)
        solver, solved_pose = pipeline.add_function(PoseSolver.solve_pose, solver, inputs, prediction, self._step_s)
        self._outputs = [head_filter, inputs, solver, recurrent_state, solved_pose, self._step_s]
        pipeline.capture_graphs()

    def _add_fusion(self, inputs: RecordBatch, recurrent_state: RecordBatch) -> tuple[RecordBatch, RecordBatch]:
        """Append a run of the fusion network, and return its `PosePrediction` and its next state."""
        pipeline = self._pipeline
        empty_batches = pipeline.engines[self._fusion_path].inputs

        def build_tensors(current: TrackerInputs, previous: TrackerInputs, step_s: float, state: Any) -> list[Any]:
            tensors = vars(build_network_inputs(current, previous, step_s)[0]) | {"state": state}
            tensors["features"] = tensors["features"][: empty_batches["features"].shape[1]]
            return [tensors.get(name, np.zeros(empty.shape[1:])) for name, empty in empty_batches.items()]

        arguments = inputs, self._previous, self._step_s, recurrent_state
        tensors = pipeline.add_function(build_tensors, *arguments, result_dtype=np.float32)
        outputs = pipeline.add_network(self._fusion_path, dict(zip(empty_batches, tensors, strict=True)))
        next_state = outputs.pop("next_state")
        (prediction,) = pipeline.add_function(
            lambda *values: [PosePrediction.from_outputs(dict(zip(outputs, values, strict=True)))], *outputs.values()
        )
        return prediction, next_state

    def _add_basic_fusion(self, inputs: RecordBatch, recurrent_states: RecordBatch) -> tuple[RecordBatch, RecordBatch]:
        """As `_add_fusion`, with the two runs of `BasicFusionNetwork`."""
        add_function = self._pipeline.add_function
        level_inputs, first_state, second_state = add_function(
            lambda inputs, states: [*_tilt_if_untracked(inputs, basic_fusion.LEVEL_UP_DIRECTION), *states],
            inputs,
            recurrent_states,
        )
        level_prediction, first_state = self._add_fusion(level_inputs, first_state)
        (tilted_inputs,) = add_function(
            lambda inputs, prediction: _tilt_if_untracked(inputs, prediction.rotations[HEAD, 1]),
            inputs,
            level_prediction,
        )
        prediction, second_state = self._add_fusion(tilted_inputs, second_state)

        def combine_runs(inputs: TrackerInputs, prediction: PosePrediction, first: Any, second: Any) -> list[Any]:
            states = np.stack([np.where(basic_fusion.needs_tilt_estimate(inputs), first, second), second])
            return [*basic_fusion.complete_prediction(prediction, inputs), states]

        prediction, recurrent_states = add_function(combine_runs, tilted_inputs, prediction, first_state, second_state)
        return prediction, recurrent_states

    def track_batch(self, batch: Sequence[tuple[TrackerState, SensorFrame]]) -> list[Pose]:
        """See `Tracker.track_batch`."""
        chunk_size = self._pipeline.max_batch_size
        chunks = (batch[start : start + chunk_size] for start in range(0, len(batch), chunk_size))
        return [pose for chunk in chunks for pose in self._track_chunk(chunk)]

    def _track_chunk(self, batch: Sequence[tuple[TrackerState, SensorFrame]]) -> list[Pose]:
        for detector in self._detectors:
            detector.write_images([(state.rig, sensor_frame) for state, sensor_frame in batch])
        for row, (state, sensor_frame) in enumerate(batch):
            recurrent_state = self._initial_recurrent_state if state.recurrent_state is None else state.recurrent_state
            records = state.head_filter, state.inputs, state.solver, recurrent_state
            for state_batch, record in zip(self._states, records, strict=True):
                state_batch.write_row(row, record)
            self._sample.write_row(row, state.advance_time(sensor_frame.time_s, sensor_frame.tracking))

        self._pipeline.run_batch(len(batch), self._outputs)

        poses = []
        for row, (state, sensor_frame) in enumerate(batch):
            results = [output.read_row(row) for output in self._outputs]
            state.head_filter, state.inputs, state.solver, next_state, solved_pose, step_s = results
            state.recurrent_state = next_state.unpack_record().astype(np.float32)
            poses.append(state.finalize_pose(solved_pose.unpack_record(), sensor_frame.time_s, step_s.values.item()))
        return poses
