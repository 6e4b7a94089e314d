"""The batched tracking step, from camera images and device tracking to poses."""

from collections.abc import Sequence

import numpy as np

from egocast.body.pose import Pose
from egocast.devices.rig import REFERENCE_RIG
from egocast.recording.recording import SensorFrame
from egocast_engines.paths import DEFAULT_MODEL_PATHS, ModelPaths
from egocast_engines.runtime import runtime_name
from egocast_engines.runtime.records import Packed
from egocast_engines.tracker.basic_fusion import load_fusion_network
from egocast_engines.tracker.detection import DetectionBatch, KeypointDetectors
from egocast_engines.tracker.features import Detections
from egocast_engines.tracker.models import TrackerModel, TrackerNetworkPaths
from egocast_engines.tracker.tracker_state import TrackerState

type TrackingBatch = Sequence[tuple[TrackerState, SensorFrame]]


class Tracker:
    """Runs the networks and the solver. All per-subject state is in `TrackerState`. It is not thread-safe.

    Args:
        thread_count: The number of CPU threads for the keypoint detectors.
        model_paths: Locates the networks.
        model: By default, `accurate` on a GPU or with `look_ahead`, and otherwise `fast`.
        look_ahead: Whether `offline.track_frames` also uses later frames for each pose. `track_batch` is always causal.

    Attributes:
        model: The model in use.
        looks_ahead: The value of `look_ahead`.
    """

    def __init__(
        self,
        thread_count: int = 1,
        *,
        model_paths: ModelPaths = DEFAULT_MODEL_PATHS,
        model: TrackerModel | None = None,
        look_ahead: bool = False,
    ) -> None:
        self.model: TrackerModel = model or ("accurate" if look_ahead or runtime_name() == "tensorrt" else "fast")
        paths = TrackerNetworkPaths.resolve_paths(model_paths, self.model)
        self._detectors = KeypointDetectors(paths.detectors, thread_count, self.model == "accurate")
        self.fusion_network = load_fusion_network(paths.look_ahead_fusion if look_ahead else paths.fusion)
        self.looks_ahead = look_ahead
        self._gpu_step = None
        if runtime_name() == "tensorrt" and not look_ahead:
            from egocast_engines.tracker.gpu_step import GpuStep

            self._gpu_step = GpuStep(paths, self.model == "accurate")
        self._run_warm_up()

    def _run_warm_up(self) -> None:
        """Run one step, so that the first real frame does not pay for lazy initialization."""
        frames = {name: np.zeros((*camera.size[::-1], 3), np.uint8) for name, camera in REFERENCE_RIG.cameras.items()}
        self.track_batch([(TrackerState(REFERENCE_RIG), SensorFrame(0, frames))])

    def detect_keypoints(self, batch: DetectionBatch) -> list[Detections]:
        """Return the detections for each pair of a rig and its frames. No state is changed."""
        return [detections.unpack_record() for detections in self._detectors.detect_keypoints(batch)]

    def track_detections(
        self, batch: TrackingBatch, detections: Sequence[Detections | Packed[Detections]]
    ) -> list[Pose]:
        """As `track_batch`, with the result of `detect_keypoints` in place of the images."""
        states = [state for state, _ in batch]
        steps = [
            state.update_inputs(sensor_frame.time_s, sensor_frame.tracking, subject_detections)
            for (state, sensor_frame), subject_detections in zip(batch, detections, strict=True)
        ]
        results = self.fusion_network.predict_poses(steps, [state.recurrent_state for state in states])
        return list(map(TrackerState.solve_pose, states, steps, results))

    def track_batch(self, batch: TrackingBatch) -> list[Pose]:
        """Advance each subject by one time step. The result is causal: it depends on no later frame.

        Args:
            batch: Pairs of a subject's state and their next input. A state may appear only once.

        Returns:
            One pose for each pair, in the same order.
        """
        if not batch:
            return []
        if self._gpu_step:
            return self._gpu_step.track_batch(batch)
        detections = self._detectors.detect_keypoints([(state.rig, sensor_frame) for state, sensor_frame in batch])
        return self.track_detections(batch, detections)
