"""Measures a worker's utilization and queue delay."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from egocast_server.tracking.messages import LOAD_REPORT_INTERVAL_S, LoadReport

_QUEUE_DELAY_QUANTILE = 0.9


class LoadMeter:
    """Utilization is in wall time, so it includes waiting for a GPU, and for a core that another process occupies."""

    def __init__(self) -> None:
        self._idle_since_s = time.monotonic()
        self._start_window(self._idle_since_s)

    @property
    def next_report_s(self) -> float:
        """When the current window ends."""
        return self._window_start_s + LOAD_REPORT_INTERVAL_S

    def record_input(self, headset_id: int) -> None:
        """Record that a headset has sent video or tracking."""
        self._active_ids.add(headset_id)

    def record_busy_period(self, start_s: float, end_s: float) -> None:
        """Record one iteration, from the arrival of its first input at the event loop, until its poses were sent."""
        self._busy_s += end_s - max(start_s, self._idle_since_s)
        self._idle_since_s = end_s

    def record_step(self, batch_size: int, queue_delays_s: list[float]) -> None:
        """Record one tracker step, and how long each of its frames waited."""
        self._batch_sizes.append(batch_size)
        self._queue_delays_s += queue_delays_s

    @contextmanager
    def exclude_optional_work(self) -> Iterator[None]:
        """Leave the block out of the utilization and the CPU time."""
        start_cpu_s = time.thread_time()
        yield
        self._optional_cpu_s += time.thread_time() - start_cpu_s
        self._idle_since_s = time.monotonic()

    def pop_report(self, now_s: float) -> LoadReport:
        """Return the load in the current window, and start the next."""
        duration_s = now_s - self._window_start_s
        delays_s = sorted(self._queue_delays_s) or [0.0]
        report = LoadReport(
            active_count=len(self._active_ids),
            utilization=min(self._busy_s / duration_s, 1),
            cpu_cores=(time.process_time() - self._window_start_cpu_s - self._optional_cpu_s) / duration_s,
            optional_cores=self._optional_cpu_s / duration_s,
            queue_delay_s=delays_s[int(_QUEUE_DELAY_QUANTILE * len(delays_s))],
            batch_sizes=tuple(self._batch_sizes),
        )
        self._start_window(now_s)
        return report

    def _start_window(self, now_s: float) -> None:
        self._window_start_s = now_s
        self._window_start_cpu_s = time.process_time()
        self._optional_cpu_s = 0.0
        self._busy_s = 0.0
        self._active_ids: set[int] = set()
        self._batch_sizes: list[int] = []
        self._queue_delays_s: list[float] = []
