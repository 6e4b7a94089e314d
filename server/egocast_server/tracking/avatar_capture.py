"""Selects keyframes and measures the eye height of one headset, as its `CaptureConfig` directs."""

from collections.abc import Callable

from egocast.array_types import FloatArray
from egocast.body.pose import Pose
from egocast.devices.rig import Rig
from egocast.recording.recording import SensorFrame
from egocast_engines.avatar import EyeHeightEstimator, KeyframeSelector
from egocast_server.tracking.messages import CaptureConfig, HeadsetOutput, HeightMeasured, SelectedKeyframes


class AvatarCapture:
    """Passes each result to `send_result`."""

    def __init__(self, rig: Rig, send_result: Callable[[HeadsetOutput], None]) -> None:
        self._rig = rig
        self._send_result = send_result
        self._config = CaptureConfig()
        self._selector = KeyframeSelector(rig)
        self._height_estimator = EyeHeightEstimator()
        self._used_submission_id: int | None = None

    def apply_config(self, config: CaptureConfig) -> None:
        """Discard what was collected under an id that `config` replaces."""
        if config.selection_id != self._config.selection_id:
            self._selector = KeyframeSelector(self._rig)
        if config.height_id != self._config.height_id:
            self._height_estimator = EyeHeightEstimator()
        self._config = config

    def add_frame(self, sensor_frame: SensorFrame, pose: Pose, betas: FloatArray) -> None:
        """Offer one tracked frame. `betas`, of shape (10,), is the tracker's estimate of the body shape."""
        config = self._config
        if config.selection_id is not None and not config.is_selection_paused:
            self._selector.add_frame(sensor_frame, pose, betas)
            if config.submission_id not in (None, self._used_submission_id) and self._selector.is_build_due():
                self._used_submission_id = config.submission_id
                self._send_result(SelectedKeyframes(config.selection_id, self._selector.create_build_input()))
        estimator = self._height_estimator
        if config.height_id is not None and estimator.eye_height_m is None:
            estimator.add_frame(sensor_frame, betas)
            if estimator.eye_height_m is not None:
                self._send_result(HeightMeasured(config.height_id, estimator.eye_height_m))
