"""A worker's main loop. One thread receives a frame, decodes it, tracks it and sends its pose."""

import gc
import logging
import pickle
import resource
import signal
import socket
import sys
import time
from collections.abc import Callable
from contextlib import closing, suppress
from logging.handlers import QueueHandler
from typing import Any

from egocast.body.pose import Pose
from egocast.errors import EgocastError
from egocast.recording.recording import SensorFrame
from egocast_engines.tracker import Tracker
from egocast_server.media.encoded_frame import EncodedFrame
from egocast_server.memory_trim import start_trimming_memory
from egocast_server.tracking.camera_hands import SpareTimeGate, has_time_for_update
from egocast_server.tracking.channel import WorkerChannel
from egocast_server.tracking.load_meter import LoadMeter
from egocast_server.tracking.messages import (
    NO_HEADSET_ID,
    AddHeadset,
    HeadsetError,
    HeadsetInput,
    TrackingMessage,
    WorkerFailed,
    WorkerOptions,
    WorkerStarted,
)
from egocast_server.tracking.scheduler import InferenceScheduler, StepResult
from egocast_server.tracking.tracked_headset import TrackedHeadset

_MAX_RIG_CHECK_CORES = 0.5
_MAX_IDLE_OPTIONAL_CORES = 0.01  # Below this, no rig check is running, and one may start at any load.
_SWITCH_INTERVAL_S = 0.001
_log = logging.getLogger(__spec__.name)


class _Worker:
    def __init__(self, tracker: Tracker, options: WorkerOptions, channel: WorkerChannel) -> None:
        self._options = options
        self._channel = channel
        self._scheduler = InferenceScheduler[TrackedHeadset](tracker)
        self._headsets = self._scheduler.headsets
        self._load_meter = LoadMeter()
        self._spare_time_gate = SpareTimeGate()
        self._can_start_rig_check = True

    def run_forever(self) -> None:
        try:
            while True:
                self._run_iteration()
        finally:
            for headset in self._headsets.values():
                headset.close()

    def _run_iteration(self) -> None:
        deadline_s = min(self._scheduler.get_next_step_s(time.monotonic()), self._load_meter.next_report_s)
        messages = self._channel.receive_messages(deadline_s - time.monotonic())
        start_s = time.monotonic()
        for headset_id, message in messages:
            if isinstance(message, EncodedFrame):
                start_s = min(start_s, message.arrival_s)
            if isinstance(message, (EncodedFrame, TrackingMessage)):
                self._load_meter.record_input(headset_id)
            self._dispatch_message(headset_id, message)
        self._remove_ended_headsets()

        results = self._track_due_headsets()
        self._channel.flush_messages()
        steps = [(headset, headset.remove_unusable_images(frame), pose) for headset, frame, _, pose in results]
        for headset, sensor_frame, pose in steps:
            _call_isolated(headset, headset.capture_keyframe, sensor_frame, pose)
        self._load_meter.record_busy_period(start_s, time.monotonic())

        if steps:
            with self._load_meter.exclude_optional_work():
                self._run_optional_work(steps)
        if (now_s := time.monotonic()) >= self._load_meter.next_report_s:
            self._report_load(now_s)
        self._channel.flush_messages()

    def _dispatch_message(self, headset_id: int, message: HeadsetInput) -> None:
        if isinstance(message, AddHeadset):
            self._add_headset(headset_id, message)
        elif headset := self._headsets.get(headset_id):
            _call_isolated(headset, headset.handle_message, message)

    def _add_headset(self, headset_id: int, request: AddHeadset) -> None:
        try:
            self._headsets[headset_id] = TrackedHeadset(headset_id, request, self._options, self._channel)
        except Exception:
            _log.exception("a headset could not be added")
            error = EgocastError("the server failed on this headset's rig")
            self._channel.post_message(headset_id, HeadsetError(error, is_fatal=True))

    def _remove_ended_headsets(self) -> None:
        for headset_id in [headset_id for headset_id, headset in self._headsets.items() if headset.has_ended]:
            del self._headsets[headset_id]

    def _track_due_headsets(self) -> list[StepResult[TrackedHeadset]]:
        start_s = time.monotonic()
        results = self._scheduler.run_step(start_s)
        if not results:
            return results
        inference_s = time.monotonic() - start_s
        queue_delays_s = []
        for headset, sensor_frame, from_video, pose in results:
            queue_s = None
            if sensor_frame.frames:
                queue_s = headset.get_queue_delay_s(start_s)
                queue_delays_s.append(queue_s)
            headset.step_predictor.record_input(start_s - (queue_s or 0))
            _call_isolated(headset, headset.publish_pose, pose, from_video, queue_s, inference_s)
        self._load_meter.record_step(len(results), queue_delays_s)
        return results

    def _run_optional_work(self, steps: list[tuple[TrackedHeadset, SensorFrame, Pose]]) -> None:
        if self._can_start_rig_check:
            self._start_pending_rig_check()
        for headset, sensor_frame, pose in steps:
            _call_isolated(headset, headset.run_optional_work, sensor_frame, pose, self._spare_time_gate.is_open)
        self._channel.flush_messages()
        waiting_headsets = [headset for headset in self._headsets.values() if headset.camera_hands.has_pending_update]
        for headset in sorted(waiting_headsets, key=lambda headset: headset.camera_hands.last_update_s):
            if not self._is_idle():
                return
            _call_isolated(headset, headset.camera_hands.run_update)

    def _is_idle(self) -> bool:
        """Return whether no input is waiting, and none is expected within the duration of an update of the fingers."""
        if self._channel.has_input() or self._scheduler.has_due_input(time.monotonic()):
            return False
        return has_time_for_update([headset.step_predictor for headset in self._headsets.values()])

    def _report_load(self, now_s: float) -> None:
        report = self._load_meter.pop_report(now_s)
        self._channel.post_message(NO_HEADSET_ID, report)
        self._spare_time_gate.add_report(report, now_s)
        used_cores = min(report.utilization, report.cpu_cores) + report.optional_cores
        self._can_start_rig_check = (
            used_cores < _MAX_RIG_CHECK_CORES or report.optional_cores < _MAX_IDLE_OPTIONAL_CORES
        )

    def _start_pending_rig_check(self) -> None:
        """A check tracks features in every frame for seconds, so at most one starts between two load reports."""
        headset = next((headset for headset in self._headsets.values() if headset.is_rig_check_pending), None)
        if headset:
            self._can_start_rig_check = False
            headset.start_rig_check()


def _call_isolated(headset: TrackedHeadset, method: Callable[..., None], *arguments: Any) -> None:
    """Call `method` unless `headset` has ended. An exception ends only that headset's session."""
    if headset.has_ended:
        return
    try:
        method(*arguments)
    except Exception:
        _log.exception("%s failed on a headset's input", method.__name__)
        headset.end_session(EgocastError("the server failed on this headset's input"))


def run_worker(options: WorkerOptions, channel: WorkerChannel, on_start: Callable[[], None] = lambda: None) -> None:
    """Load the tracker, call `on_start`, and serve until the event loop closes the connection."""
    with closing(channel), suppress(ConnectionError):
        try:
            tracker = Tracker(options.thread_count, model_paths=options.model_paths, model=options.model)
        except (EgocastError, OSError) as error:
            channel.post_message(NO_HEADSET_ID, WorkerFailed(error))
            channel.flush_messages()
            return
        on_start()
        channel.post_message(NO_HEADSET_ID, WorkerStarted(tracker.model))
        channel.flush_messages()
        _Worker(tracker, options, channel).run_forever()


class _LogQueue:
    """Passes log records to the event loop's process, whose handlers format them."""

    def __init__(self, channel: WorkerChannel) -> None:
        self._channel = channel

    def put_nowait(self, record: logging.LogRecord) -> None:
        self._channel.call_soon_threadsafe(self._channel.post_message, NO_HEADSET_ID, record)


def _run_process() -> None:
    """The arguments are the descriptors of the two sockets, and standard input has the pickled options."""
    # A terminal or a service manager signals every process. The worker must serve until the node has drained.
    for signal_number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(signal_number, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # A core dump would contain the images.
    sys.setswitchinterval(_SWITCH_INTERVAL_S)
    channel = WorkerChannel(*(socket.socket(fileno=int(argument)) for argument in sys.argv[1:]))
    logging.getLogger().addHandler(QueueHandler(_LogQueue(channel)))  # type: ignore[arg-type]
    start_trimming_memory()
    run_worker(pickle.load(sys.stdin.buffer), channel, on_start=gc.freeze)


if __name__ == "__main__":
    _run_process()
