"""The last 15 minutes of the whole service's load and latency, summed from the reports of its nodes."""

from collections import deque
from collections.abc import Sequence

import numpy as np

from egocast_server.monitoring import metrics
from egocast_server.monitoring.status import Dropout
from egocast_server.monitoring.wire_model import WireModel, declare_key

SAMPLE_INTERVAL_S = 2
HISTORY_DURATION_S = 900


class NodeReport(WireModel):
    """What a node announces to its peers once per `SAMPLE_INTERVAL_S`."""

    id: str = declare_key("id")
    name: str = declare_key("name")
    headset_count: int = declare_key("headsets")
    viewer_count: int = declare_key("viewers")
    loop_lag_s: float = declare_key("loop_lag_s")
    stage_counts: dict[str, list[float]] = declare_key("stage_counts")
    """Cumulative histograms over `metrics.BUCKETS_S` of the durations since the previous report."""
    dropouts: list[Dropout] = declare_key("dropouts")
    """Those since the previous report."""
    has_stopped: bool = declare_key("stopped")


class StageQuantiles(WireModel):
    """The median and the 95th percentile of a stage's durations."""

    p50_s: float = declare_key("p50_s")
    p95_s: float = declare_key("p95_s")


class HistorySample(WireModel):
    """The interval that ended at the Unix time `time_s`. A stage without measurements is omitted."""

    time_s: float = declare_key("time_s")
    node_count: int = declare_key("nodes")
    headset_count: int = declare_key("headsets")
    viewer_count: int = declare_key("viewers")
    loop_lag_s: float = declare_key("loop_lag_s")
    """The largest of the nodes' mean lags."""
    stages: dict[str, StageQuantiles] = declare_key("stages")


class HistoryResponse(WireModel):
    """The samples, oldest first. An interval in which the responding node was not running has none."""

    interval_s: float = declare_key("interval_s", SAMPLE_INTERVAL_S)
    duration_s: float = declare_key("duration_s", HISTORY_DURATION_S)
    time_s: float = declare_key("time_s")
    samples: list[HistorySample] = declare_key("samples")


def estimate_quantile(cumulative_counts: Sequence[float], quantile: float) -> float:
    """Interpolate within a histogram that has one count for each of `metrics.BUCKETS_S`, followed by the total."""
    *bucket_counts, total_count = cumulative_counts
    return float(np.interp(quantile * total_count, [0, *bucket_counts], [0, *metrics.BUCKETS_S]))


class ServiceHistory:
    """Assigns each report to the interval boundary nearest to its arrival, so the nodes' clocks need not agree."""

    def __init__(self) -> None:
        self._samples = deque[HistorySample](maxlen=HISTORY_DURATION_S // SAMPLE_INTERVAL_S)
        self._pending_time_s = 0
        self._pending_reports: list[NodeReport] = []

    def add_report(self, report: NodeReport, now_s: float) -> None:
        """Add a report that arrived at the Unix time `now_s`."""
        self._close_interval(now_s)
        self._pending_reports.append(report)

    def list_samples(self, now_s: float, since_s: float = 0) -> list[HistorySample]:
        """Return the complete samples after the Unix time `since_s`."""
        self._close_interval(now_s)
        start_s = max(since_s, now_s - HISTORY_DURATION_S)
        return [sample for sample in self._samples if sample.time_s > start_s]

    def _close_interval(self, now_s: float) -> None:
        time_s = round(now_s / SAMPLE_INTERVAL_S) * SAMPLE_INTERVAL_S
        if time_s != self._pending_time_s and self._pending_reports:
            self._samples.append(_summarize_reports(self._pending_reports, self._pending_time_s))
            self._pending_reports = []
        self._pending_time_s = time_s


def _summarize_reports(reports: list[NodeReport], time_s: float) -> HistorySample:
    latest_reports = {report.id: report for report in reports}.values()
    stages = {}
    for stage in metrics.STAGE_DURATIONS:
        counts = np.zeros(len(metrics.BUCKETS_S) + 1)
        for report in reports:
            counts += report.stage_counts.get(stage, 0)
        if counts[-1]:
            totals = counts.tolist()
            stages[str(stage)] = StageQuantiles(
                p50_s=estimate_quantile(totals, 0.5), p95_s=estimate_quantile(totals, 0.95)
            )
    return HistorySample(
        time_s=time_s,
        node_count=len(latest_reports),
        headset_count=sum(report.headset_count for report in latest_reports),
        viewer_count=sum(report.viewer_count for report in latest_reports),
        loop_lag_s=max(report.loop_lag_s for report in latest_reports),
        stages=stages,
    )
