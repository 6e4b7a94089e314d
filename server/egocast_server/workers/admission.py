"""Decides from measured load whether a node accepts another headset, and which worker tracks it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from egocast_server.tracking.messages import LoadReport

MAX_QUEUE_DELAY_S = 0.025
MAX_UTILIZATION = 0.8
"""Frames arrive at regular intervals, so queue delay stays low until shortly before saturation, and is no warning."""
_MIN_CAPACITY = 2
_SMOOTHING_WEIGHT = 0.4
# The load of a headset, until one has been measured.
_ASSUMED_WORKER_UTILIZATION = 0.1
_ASSUMED_LOOP_UTILIZATION = 0.04


def smooth_value(mean: float, value: float) -> float:
    """Return the exponential moving average `mean` after one more `value`."""
    return mean + _SMOOTHING_WEIGHT * (value - mean)


@dataclass
class WorkerLoad:
    """The moving averages of one worker's `LoadReport`s."""

    headset_count: int = 0
    active_count: float = 0.0
    utilization: float = 0.0
    cpu_cores: float = 0.0
    queue_delay_s: float = 0.0

    def add_report(self, report: LoadReport) -> None:
        """Update the averages."""
        self.active_count = smooth_value(self.active_count, report.active_count)
        self.utilization = smooth_value(self.utilization, report.utilization)
        self.cpu_cores = smooth_value(self.cpu_cores, report.cpu_cores)
        self.queue_delay_s = smooth_value(self.queue_delay_s, report.queue_delay_s)

    @property
    def is_delayed(self) -> bool:
        """Whether frames wait too long for the worker to accept another headset."""
        return self.queue_delay_s > MAX_QUEUE_DELAY_S

    @property
    def expected_utilization(self) -> float:
        """The utilization once the headsets that have not sent input yet do, or 1 if the worker is delayed."""
        if self.is_delayed:
            return 1.0
        return self.utilization + _ASSUMED_WORKER_UTILIZATION * max(self.headset_count - self.active_count, 0)


def compute_capacity(loads: Sequence[WorkerLoad], max_worker_count: int, core_count: int, loop_cores: float) -> int:
    """Return how many headsets the node accepts now.

    While every worker is delayed, that is the current number. Otherwise the load of the active headsets is scaled
    until the workers, the event loop or the cores together would reach `MAX_UTILIZATION`.

    Args:
        loads: The load of each running worker.
        max_worker_count: The number of workers that may run.
        core_count: The number of cores that the node may use.
        loop_cores: The CPU use of the event loop's thread.
    """
    headset_count = sum(load.headset_count for load in loads)
    if all(load.is_delayed for load in loads):
        return max(headset_count, _MIN_CAPACITY)
    active_count = sum(load.active_count for load in loads)
    utilization = sum(load.utilization for load in loads)
    worker_cores = sum(load.cpu_cores for load in loads)
    delayed_utilization = sum(max(MAX_UTILIZATION - load.utilization, 0) for load in loads if load.is_delayed)

    def get_load_per_headset(total_load: float, assumed_load: float) -> float:
        return total_load / active_count if active_count > 0.5 and total_load > 0 else assumed_load

    # Viewers also load the event loop, and another headset does not repeat their share.
    loop_share = min(get_load_per_headset(loop_cores, _ASSUMED_LOOP_UTILIZATION), _ASSUMED_LOOP_UTILIZATION)
    worker_share = get_load_per_headset(utilization, _ASSUMED_WORKER_UTILIZATION)
    cpu_share = get_load_per_headset(worker_cores, _ASSUMED_WORKER_UTILIZATION) + loop_share
    additional_count = min(
        (MAX_UTILIZATION * max_worker_count - utilization - delayed_utilization) / worker_share,
        (MAX_UTILIZATION - loop_cores) / loop_share,
        (MAX_UTILIZATION * core_count - worker_cores - loop_cores) / cpu_share,
    )
    return max(math.floor(active_count + additional_count), _MIN_CAPACITY)
