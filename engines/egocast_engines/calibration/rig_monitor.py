"""Diagnoses a live headset's rig, at a bounded cost."""

from egocast.devices.rig import Rig
from egocast.recording.recording import SensorFrame
from egocast_engines.calibration.diagnosis import diagnose_rig
from egocast_engines.calibration.observations import RigObservations
from egocast_engines.paths import DEFAULT_MODEL_PATHS, ModelPaths
from egocast_engines.tracker.frame_converter import contains_canonical_views

_KEYFRAME_COUNT = 4
_WINDOW_S = 8.0
_INITIAL_PAUSE_S = 5.0
_MAX_PAUSE_S = 120.0


class RigMonitor:
    """Collects frames for 8 s, diagnoses them, and repeats after growing pauses until the rig is verified.

    Call `add_frame` from one thread. When `is_diagnosis_due` is true, call `run_diagnosis` once, from any thread.
    `add_frame` does nothing until that call has finished, so no lock is needed.

    Attributes:
        problem: The messages of the latest diagnosis's faults, or None.
        is_diagnosis_due: Whether a window of frames is complete.
    """

    def __init__(self, rig: Rig, model_paths: ModelPaths = DEFAULT_MODEL_PATHS) -> None:
        self.problem: str | None = None
        self.is_diagnosis_due = False
        self._model_paths = model_paths
        self._observations = RigObservations(rig, _KEYFRAME_COUNT)
        self._is_verified = False
        self._has_motion_fault = False
        self._window_start_s: float | None = None
        self._latest_time_s = 0.0
        self._pause_s = _INITIAL_PAUSE_S

    def needs_images(self, time_s: float) -> bool:
        """Return whether `add_frame` would use the cameras' images of a frame that is captured at `time_s`."""
        is_in_window = self._window_start_s is None or time_s >= self._window_start_s
        return is_in_window and not (self._is_verified or self.is_diagnosis_due)

    def add_frame(self, sensor_frame: SensorFrame) -> None:
        """Add the tracker's next input. The images may have any scale, and are not retained."""
        frames = sensor_frame.frames
        if not (self.needs_images(sensor_frame.time_s) and frames) or contains_canonical_views(frames):
            return
        if self._window_start_s is None:
            self._window_start_s = sensor_frame.time_s
        self._latest_time_s = sensor_frame.time_s
        self._observations.add_frame(sensor_frame)
        self.is_diagnosis_due = sensor_frame.time_s - self._window_start_s >= _WINDOW_S

    def run_diagnosis(self) -> None:
        """Update `problem` from the completed window, and discard its frames. This blocks for up to a few seconds."""
        rig = self._observations.rig
        try:
            diagnosis = diagnose_rig(self._observations, self._model_paths)
            has_all_estimates = len(diagnosis.estimates) == len(rig.cameras)
            # A window in which the head was still cannot disprove a fault that only motion reveals.
            if diagnosis.faults or has_all_estimates or not self._has_motion_fault:
                self.problem = "; ".join(fault.message for fault in diagnosis.faults) or None
                self._has_motion_fault = any(fault.requires_motion for fault in diagnosis.faults)
            self._is_verified = has_all_estimates and not diagnosis.faults
        finally:
            self._window_start_s = self._latest_time_s + self._pause_s
            self._pause_s = min(2 * self._pause_s, _MAX_PAUSE_S)
            self._observations = RigObservations(rig, _KEYFRAME_COUNT)
            self.is_diagnosis_due = False
