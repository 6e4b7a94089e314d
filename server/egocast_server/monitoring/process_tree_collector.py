"""The standard `process_` metrics, for a node that does most of its work in child processes."""

from collections.abc import Iterator
from contextlib import suppress

import psutil
from prometheus_client import Metric, ProcessCollector


class ProcessTreeCollector(ProcessCollector):
    """Adds the CPU time and the unshared resident memory of the workers and the builders to this process's."""

    def collect(self) -> Iterator[Metric]:
        """Yield the metrics. There are none unless the system has /proc."""
        metrics = list(super().collect())
        child_totals = _measure_children() if metrics else {}
        for metric in metrics:
            metric.samples = [
                sample._replace(value=sample.value + child_totals.get(sample.name, 0)) for sample in metric.samples
            ]
            yield metric


def _measure_children() -> dict[str, float]:
    process = psutil.Process()
    own_times = process.cpu_times()
    cpu_s = own_times.children_user + own_times.children_system  # Of the children that have ended.
    resident_bytes = 0
    for child in process.children():
        with suppress(psutil.NoSuchProcess):
            times = child.cpu_times()
            memory = child.memory_info()
            cpu_s += times.user + times.system
            resident_bytes += memory.rss - memory.shared
    return {"process_cpu_seconds_total": cpu_s, "process_resident_memory_bytes": resident_bytes}
