"""Runs the tracker on batches of the headsets whose input is due."""

import logging
import math
import time
from collections.abc import Sequence
from typing import NamedTuple, Protocol

from egocast.body.pose import Pose
from egocast.errors import EgocastError
from egocast.recording.recording import SensorFrame
from egocast_engines.tracker import Tracker, TrackerState
from egocast_server.tracking.input_buffer import InputBuffer
from egocast_server.tracking.step_predictor import StepPredictor

_BATCH_WAIT_PER_HEADSET_S = 0.005
_UNDELAYED_HEADSET_COUNT = 2
_MAX_BATCH_WAIT_S = 0.015
_ARRIVAL_JITTER_S = 0.002
_MAX_STEP_DURATION_S = 0.015
_MIN_BATCH_LIMIT = 3
_FAULT_ISOLATION_S = 1.0
_log = logging.getLogger(__name__)


class ScheduledHeadset(Protocol):
    """A headset, as the scheduler sees it."""

    input_buffer: InputBuffer
    tracker_state: TrackerState
    step_predictor: StepPredictor

    def end_session(self, error: EgocastError) -> None:
        """Disconnect a headset whose input cannot be processed."""


class StepResult[Headset](NamedTuple):
    """One headset's input to a step, and its pose. `from_video` is that of `InputBuffer.pop_frame`."""

    headset: Headset
    sensor_frame: SensorFrame
    from_video: bool
    pose: Pose


class InferenceScheduler[Headset: ScheduledHeadset]:
    """The input that arrives during one step forms the next batch, so batches grow with load.

    A batch of three costs about a quarter less for each frame. So with many headsets, input also waits briefly for
    other input, but only if that is expected in time.

    If a step would exceed `_MAX_STEP_DURATION_S`, headsets are served in round-robin order. Each is then tracked at a
    lower rate, and still on its newest frame.

    Attributes:
        headsets: The headsets to track, by id, with the one that has waited longest first.
    """

    def __init__(self, tracker: Tracker) -> None:
        self.headsets: dict[int, Headset] = {}
        self._tracker = tracker
        self._batch_limit = _MIN_BATCH_LIMIT
        self._isolation_end_s = -math.inf

    def has_due_input(self, now_s: float) -> bool:
        """Return whether any headset's input is ready for a step."""
        return any(headset.input_buffer.get_next_deadline_s() <= now_s for headset in self.headsets.values())

    def get_next_step_s(self, now_s: float) -> float:
        """Return when the next step starts if no more input arrives. It is at most `now_s` if a step is due."""
        deadlines_s = [headset.input_buffer.get_next_deadline_s() for headset in self.headsets.values()]
        first_deadline_s = min(deadlines_s, default=math.inf)
        due_count = sum(deadline_s <= now_s for deadline_s in deadlines_s)
        delayed_headset_count = len(deadlines_s) - _UNDELAYED_HEADSET_COUNT
        if not 0 < due_count < self._batch_limit or delayed_headset_count <= 0:
            return first_deadline_s
        max_wait_s = min(_BATCH_WAIT_PER_HEADSET_S * delayed_headset_count, _MAX_BATCH_WAIT_S)
        latest_start_s = first_deadline_s + max_wait_s
        arrivals_s = [
            headset.step_predictor.expected_s
            for headset, deadline_s in zip(self.headsets.values(), deadlines_s, strict=True)
            if deadline_s > now_s and headset.step_predictor.expected_s < latest_start_s
        ]
        return min(max(arrivals_s, default=-math.inf) + _ARRIVAL_JITTER_S, latest_start_s)

    def run_step(self, now_s: float) -> list[StepResult[Headset]]:
        """Track the headsets that are due at `now_s`, up to the batch limit, unless the batch is still forming."""
        if self.get_next_step_s(now_s) > now_s:
            return []
        headsets = self._select_batch(now_s)
        inputs = [(headset, *headset.input_buffer.pop_frame(now_s)) for headset in headsets]
        try:
            poses = self._tracker.track_batch([(headset.tracker_state, frame) for headset, frame, _ in inputs])
        except Exception:
            _log.exception("the tracker failed on a batch of %d", len(headsets))
            self._handle_batch_failure(headsets)
            return []
        duration_s = time.monotonic() - now_s
        self._batch_limit = max(int(len(headsets) * _MAX_STEP_DURATION_S / duration_s), _MIN_BATCH_LIMIT)
        return [StepResult(*step_input, pose) for step_input, pose in zip(inputs, poses, strict=True)]

    def _select_batch(self, now_s: float) -> list[Headset]:
        """Return the first headsets that are due, and move them to the end of the order."""
        batch_limit = 1 if now_s < self._isolation_end_s else self._batch_limit
        headsets = self.headsets
        due_ids = [key for key, headset in headsets.items() if headset.input_buffer.get_next_deadline_s() <= now_s]
        batch = {headset_id: headsets.pop(headset_id) for headset_id in due_ids[:batch_limit]}
        headsets.update(batch)
        return list(batch.values())

    def _handle_batch_failure(self, headsets: Sequence[Headset]) -> None:
        """End the session that caused the failure, or identify it by running batches of one for a while.

        The batch is not retried, because the tracker may have advanced some of its states already.
        """
        if len(headsets) == 1:
            headsets[0].end_session(EgocastError("the tracker failed on this headset's input"))
        else:
            self._isolation_end_s = time.monotonic() + _FAULT_ISOLATION_S
