"""Starts workers as the load requires, assigns headsets to them, and replaces those that fail."""

import asyncio
import itertools
import logging
import math
import os
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass
from typing import Protocol, cast

from egocast.errors import EgocastError
from egocast_engines.paths import ModelPaths
from egocast_engines.tracker.models import TrackerModel
from egocast_server.monitoring import metrics
from egocast_server.settings import Settings
from egocast_server.tracking.messages import (
    LOAD_REPORT_INTERVAL_S,
    NO_HEADSET_ID,
    HeadsetInput,
    HeadsetOutput,
    LoadReport,
    RemoveHeadset,
    WorkerEvent,
    WorkerFailed,
    WorkerOptions,
    WorkerStarted,
)
from egocast_server.workers.admission import MAX_UTILIZATION, WorkerLoad, compute_capacity, smooth_value
from egocast_server.workers.handle import WorkerHandle

_GROWTH_UTILIZATION = 0.6
_HEARTBEAT_TIMEOUT_S = 5.0
_START_RETRY_DELAY_S = 10.0
_MAX_FAILURE_COUNT = 3
_FAILURE_WINDOW_S = 60.0
_log = logging.getLogger(__name__)


class PoolClient(Protocol):
    """A headset's session, as the pool sees it."""

    def attach_worker(self, link: WorkerLink) -> None:
        """Send the headset's state to a worker that does not know it: the first, or one that replaces it."""

    def handle_worker_message(self, message: HeadsetOutput) -> None:
        """Handle a result."""

    def end_session(self, error: EgocastError) -> None:
        """Disconnect the headset."""


@dataclass(frozen=True)
class WorkerLink:
    """The route from one headset to its worker."""

    headset_id: int
    handle: WorkerHandle
    load: WorkerLoad

    def send_messages(self, *messages: HeadsetInput) -> None:
        """Send `messages` without blocking."""
        self.handle.send_messages(self.headset_id, *messages)


class _Worker:
    def __init__(self, pool: WorkerPool, options: WorkerOptions, is_in_process: bool) -> None:
        self.clients: dict[int, PoolClient] = {}
        self.load = WorkerLoad()
        self.started: asyncio.Future[WorkerStarted | WorkerFailed] = asyncio.get_running_loop().create_future()
        self.missed_report_count = 0
        self.handle = WorkerHandle(options, is_in_process, self._handle_message, lambda: pool.replace_worker(self))

    @property
    def is_ready(self) -> bool:
        return self.started.done() and isinstance(self.started.result(), WorkerStarted)

    def _handle_message(self, headset_id: int, message: HeadsetOutput | WorkerEvent) -> None:
        if headset_id == NO_HEADSET_ID:
            self._handle_event(cast(WorkerEvent, message))
        elif client := self.clients.get(headset_id):
            client.handle_worker_message(cast(HeadsetOutput, message))

    def _handle_event(self, event: WorkerEvent) -> None:
        match event:
            case LoadReport():
                self.missed_report_count = 0
                self.load.add_report(event)
                for batch_size in event.batch_sizes:
                    metrics.BATCH_SIZE.observe(batch_size)
            case logging.LogRecord():
                logging.getLogger(event.name).handle(event)
            case _:
                self.started.set_result(event)


class WorkerPool:
    """A headset stays on its worker until that worker fails. `open_worker_pool` creates the pool."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._options = WorkerOptions(
            ModelPaths(settings.weights), settings.model, settings.threads, settings.max_side_px, settings.max_fps
        )
        self._workers: list[_Worker] = []
        self._headset_ids = itertools.count(NO_HEADSET_ID + 1)
        self._failure_times_s: dict[int, list[float]] = {}  # When the workers of each headset failed.
        self._stop_tasks: set[asyncio.Task[None]] = set()
        self._next_start_s = -math.inf
        self._loop_cores = 0.0
        self._start_required_workers()
        self._initial_starts = [worker.started for worker in self._workers]
        self._monitor_task = asyncio.create_task(self._monitor_workers())

    @property
    def capacity(self) -> int:
        """The number of headsets that the node accepts."""
        if self._settings.max_headsets:
            return self._settings.max_headsets
        loads = [worker.load for worker in self._workers]
        return compute_capacity(loads, self._get_max_worker_count(), _get_core_count(), self._loop_cores)

    @property
    def is_full(self) -> bool:
        """Whether another headset would exceed `capacity`."""
        return len(self._failure_times_s) >= self.capacity

    async def wait_until_started(self) -> TrackerModel:
        """Wait for the initial workers, and return their model. Raise the error of one that cannot start."""
        events = [await asyncio.shield(started) for started in self._initial_starts]
        for event in events:
            if isinstance(event, WorkerFailed):
                raise event.error
        return cast(WorkerStarted, events[0]).model

    @contextmanager
    def register_headset(self, client: PoolClient) -> Iterator[None]:
        """Track the headset of `client` for the duration of the block."""
        headset_id = next(self._headset_ids)
        self._failure_times_s[headset_id] = []
        try:
            self._assign_worker(headset_id, client)
            yield
        finally:
            del self._failure_times_s[headset_id]
            for worker in self._workers:
                if worker.clients.pop(headset_id, None):
                    worker.load.headset_count -= 1
                    worker.handle.send_messages(headset_id, RemoveHeadset())

    def replace_worker(self, worker: _Worker) -> None:
        """Stop a worker that has exited or hung, and move its headsets to the others or to a new one."""
        now_s = time.monotonic()
        if not worker.started.done():
            worker.started.set_result(WorkerFailed(EgocastError("a worker exited while it was starting")))
        event = worker.started.result()
        if isinstance(event, WorkerFailed):
            self._next_start_s = now_s + _START_RETRY_DELAY_S
        reason = event.error if isinstance(event, WorkerFailed) else "it has exited or stopped responding"
        fields = {"event": "worker_failed", "reason": str(reason)}
        _log.error("a worker with %d headsets has failed: %s", len(worker.clients), reason, extra=fields)
        metrics.WORKER_FAILURES.inc()
        self._stop_worker(worker)
        if worker.is_ready:
            self._start_worker()
        clients, worker.clients = worker.clients, {}
        for headset_id, client in clients.items():
            times_s = self._failure_times_s[headset_id]
            times_s[:] = [time_s for time_s in times_s if now_s - time_s < _FAILURE_WINDOW_S] + [now_s]
            if len(times_s) < _MAX_FAILURE_COUNT:
                self._assign_worker(headset_id, client)
            else:
                client.end_session(EgocastError(f"the worker that tracks this headset has failed {len(times_s)} times"))

    async def close(self) -> None:
        """Stop all workers."""
        self._monitor_task.cancel()
        for worker in self._workers.copy():
            self._stop_worker(worker)
        await asyncio.gather(*self._stop_tasks)

    def _get_max_worker_count(self) -> int:
        """The event loop needs only a part of a core, so each core may have a worker."""
        worker_count = self._settings.workers
        return _get_core_count() if worker_count is None else max(worker_count, 1)

    def _start_worker(self) -> None:
        self._workers.append(_Worker(self, self._options, is_in_process=self._settings.workers == 0))
        metrics.WORKERS.set(len(self._workers))

    def _stop_worker(self, worker: _Worker) -> None:
        self._workers.remove(worker)
        metrics.WORKERS.set(len(self._workers))
        task = asyncio.create_task(worker.handle.stop())
        self._stop_tasks.add(task)
        task.add_done_callback(self._stop_tasks.discard)

    def _start_required_workers(self) -> None:
        """Start the number that the settings fix, or else one more before those that run are full."""
        while time.monotonic() >= self._next_start_s and len(self._workers) < self._get_max_worker_count():
            has_spare_worker = any(worker.load.expected_utilization < _GROWTH_UTILIZATION for worker in self._workers)
            if has_spare_worker and self._settings.workers is None:
                return
            self._start_worker()

    def _stop_surplus_worker(self) -> None:
        """Stop one worker without headsets, if another has ample spare time and the settings fix no number."""
        spare_workers = [
            worker
            for worker in self._workers
            if worker.is_ready and worker.load.expected_utilization < _GROWTH_UTILIZATION / 2
        ]
        unused_workers = [worker for worker in spare_workers if not worker.clients]
        if self._settings.workers is None and unused_workers and len(spare_workers) > 1:
            self._stop_worker(unused_workers[-1])

    def _assign_worker(self, headset_id: int, client: PoolClient) -> None:
        """Choose the least loaded worker. One that is still starting is chosen only if the others are full."""
        if not self._workers:
            self._start_worker()

        def rank_worker(worker: _Worker) -> tuple[bool, float]:
            utilization = worker.load.expected_utilization
            return not (worker.is_ready and utilization < MAX_UTILIZATION), utilization

        worker = min(self._workers, key=rank_worker)
        worker.clients[headset_id] = client
        worker.load.headset_count += 1
        client.attach_worker(WorkerLink(headset_id, worker.handle, worker.load))
        self._start_required_workers()

    async def _monitor_workers(self) -> None:
        """Missed reports are counted and not timed, so that a stalled event loop causes no replacement."""
        while True:
            start_s = time.monotonic()
            start_cpu_s = time.thread_time()
            await asyncio.sleep(LOAD_REPORT_INTERVAL_S)
            loop_cores = (time.thread_time() - start_cpu_s) / (time.monotonic() - start_s)
            self._loop_cores = smooth_value(self._loop_cores, loop_cores)
            for worker in [worker for worker in self._workers if worker.is_ready and worker.handle.process]:
                worker.missed_report_count += 1
                if worker.missed_report_count * LOAD_REPORT_INTERVAL_S > _HEARTBEAT_TIMEOUT_S:
                    self.replace_worker(worker)
            self._stop_surplus_worker()
            self._start_required_workers()


def _get_core_count() -> int:
    return os.process_cpu_count() or 1


@asynccontextmanager
async def open_worker_pool(settings: Settings) -> AsyncIterator[WorkerPool]:
    """Yield a pool whose first workers are starting."""
    pool = WorkerPool(settings)
    try:
        yield pool
    finally:
        await pool.close()
