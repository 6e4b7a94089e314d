"""Estimates fingers from the front camera, in the time that a worker has left between poses."""

import math
import time
from collections.abc import Callable, Collection
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from typing import NamedTuple

from egocast.array_types import FloatArray, ImageArray
from egocast.body.pose import Pose
from egocast.devices.rig import Rig
from egocast.recording.recording import SensorFrame
from egocast_engines.hands import HandTracker, compute_hand_video_scale, load_hand_networks
from egocast_engines.paths import ModelPaths
from egocast_server.tracking.messages import CameraHandsEstimated, LoadReport
from egocast_server.tracking.step_predictor import StepPredictor

_MAX_START_UTILIZATION = 0.45
_MAX_UTILIZATION = 0.65
_RESTART_DELAY_S = 10.0  # Each change of the video's size costs a keyframe.
_UPDATE_DURATION_S = 0.005


class SpareTimeGate:
    """Decides from a worker's load whether its headsets are asked for the larger video that fingers need."""

    def __init__(self) -> None:
        self.is_open = True
        self._reopen_s = -math.inf

    def add_report(self, report: LoadReport, now_s: float) -> None:
        """Close at once under load, and reopen once the load has been low for a while."""
        if report.utilization > (_MAX_UTILIZATION if self.is_open else _MAX_START_UTILIZATION):
            self._reopen_s = now_s + _RESTART_DELAY_S
        self.is_open = now_s >= self._reopen_s


def has_time_for_update(predictors: Collection[StepPredictor]) -> bool:
    """Return whether `CameraHands.run_update` would end before any headset's next step."""
    now_s = time.monotonic()
    return not any(predictor.is_step_expected(now_s, now_s + _UPDATE_DURATION_S) for predictor in predictors)


@cache
def _start_loading_networks(model_paths: ModelPaths) -> Future[object]:
    executor = ThreadPoolExecutor(1, "hand-networks")
    future: Future[object] = executor.submit(load_hand_networks, model_paths)
    executor.shutdown(wait=False)
    return future


class _PendingUpdate(NamedTuple):
    image: ImageArray
    pose: Pose
    betas: FloatArray


class CameraHands:
    """One headset's fingers. It does nothing if the front camera of `rig` has too few pixels.

    Attributes:
        video_scale: The scale of the video that is needed now, or 0 if the fingers are not being estimated.
        last_update_s: When `run_update` was last called.
    """

    def __init__(self, rig: Rig, model_paths: ModelPaths, post_message: Callable[[CameraHandsEstimated], None]) -> None:
        self.video_scale = 0.0
        self.last_update_s = -math.inf
        self._required_scale = compute_hand_video_scale(rig) or 0.0
        self._tracker = HandTracker(rig, model_paths) if self._required_scale else None
        self._model_paths = model_paths
        self._post_message = post_message
        self._pending_update: _PendingUpdate | None = None
        self._was_relaxed = False  # The hands that a previous worker sent must be replaced.

    @property
    def has_pending_update(self) -> bool:
        """Whether `run_update` has work to do."""
        return self._pending_update is not None

    def add_step(self, sensor_frame: SensorFrame, pose: Pose, betas: FloatArray, is_enabled: bool) -> None:
        """Post the hands at the time of `pose`, and keep the step for `run_update` if an update is due."""
        if self._tracker is None:
            return
        self.video_scale = self._required_scale if is_enabled else 0.0
        expression = self._tracker.sample_expression(pose.time_s)
        if not (expression.is_empty and self._was_relaxed):
            self._post_message(CameraHandsEstimated(expression))
        self._was_relaxed = expression.is_empty
        self._pending_update = None
        is_due = is_enabled and "front" in sensor_frame.frames and self._tracker.is_update_due(pose.time_s)
        if is_due and _start_loading_networks(self._model_paths).done():
            self._pending_update = _PendingUpdate(sensor_frame.frames["front"], pose, betas)

    def run_update(self) -> None:
        """Estimate one hand in the newest frame, which takes milliseconds."""
        self.last_update_s = time.monotonic()
        if self._tracker and (update := self._pending_update):
            self._pending_update = None
            self._tracker.update(*update)
