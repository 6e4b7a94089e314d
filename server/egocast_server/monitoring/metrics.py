"""The Prometheus metrics. All label values are fixed in the code, so user text never becomes a label."""

import asyncio
import time
from typing import Literal, get_args

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram

from egocast_server.monitoring.process_tree_collector import ProcessTreeCollector

Stage = Literal["uplink", "decode", "queue", "inference", "fan_out", "capture_to_viewer"]
DropReason = Literal["decoder_behind", "corrupt", "late", "tracker_behind"]
_STATUS_BUCKETS_MS = (0.25, 0.5, 1, 2, 3, 5, 7.5, 10, 15, 25, 35, 50, 75, 100, 150, 250, 500, 1000)
STATUS_BUCKETS_S = tuple(ms / 1000 for ms in _STATUS_BUCKETS_MS)
"""The buckets of a node's status, which nodes of all versions share."""
BUCKETS_S = (*STATUS_BUCKETS_S, 1.25, 1.5, 2.0, 2.5, 3.0, 4.0, 5.0, 7.5, 10.0)
_LAG_SAMPLE_INTERVAL_S = 0.1
_LAG_SMOOTHING_WEIGHT = 0.1

REGISTRY = CollectorRegistry()
ProcessTreeCollector(registry=REGISTRY)


def _create_histogram(name: str, description: str, buckets: tuple[float, ...] = BUCKETS_S, *labels: str) -> Histogram:
    return Histogram(name, description, labels, "egocast", registry=REGISTRY, buckets=buckets)


def _create_labeled_counters(name: str, description: str, label: str, *values: str) -> dict[str, Counter]:
    """Create every series at startup, so that `rate()` includes its first event."""
    counter = Counter(name, description, [label], "egocast", registry=REGISTRY)
    return {value: counter.labels(value) for value in values}


def _create_gauge(name: str, description: str, *labels: str) -> Gauge:
    return Gauge(name, description, labels, "egocast", registry=REGISTRY)


_stage_histogram = _create_histogram("stage_seconds", "Time in each stage of the live path", BUCKETS_S, "stage")
STAGE_DURATIONS: dict[Stage, Histogram] = {stage: _stage_histogram.labels(stage) for stage in get_args(Stage)}
ROUND_TRIP = _create_histogram("round_trip_seconds", "Ping times, as clients report them")
LOOP_LAG = _create_histogram("event_loop_lag_seconds", "Delay of the event loop's timers")
BATCH_SIZE = _create_histogram("batch_size", "Headsets in one step of the tracker", (1, 2, 3, 4, 6, 8, 12, 16, 32, 64))
BUILD_DURATION = _create_histogram(
    "avatar_build_seconds", "Time to build an avatar", (1, 2, 5, 10, 20, 40, 80, 160, 600)
)
FRAMES_RECEIVED = Counter("frames", "Video frames received", namespace="egocast", registry=REGISTRY)
FRAMES_DROPPED = _create_labeled_counters(
    "frames_dropped", "Video frames that were not tracked", "reason", *get_args(DropReason)
)
VIDEO_PACKETS = _create_labeled_counters(
    "video_packets", "Video packets on the uplink, before repair", "outcome", "received", "lost"
)
JOINS = _create_labeled_counters(
    "joins", "Well-formed joins with a valid token", "outcome", "joined", "full", "unavailable", "refused"
)
BUILDS = _create_labeled_counters("avatar_builds", "Avatar builds that ended", "outcome", "built", "no_body", "failed")
WEBHOOKS = _create_labeled_counters(
    "webhooks", "Webhook requests, and events that were never delivered", "outcome", "delivered", "failed", "dropped"
)
WORKER_FAILURES = Counter("worker_failures", "Workers that exited or hung", namespace="egocast", registry=REGISTRY)
ROOMS = _create_gauge("rooms", "Rooms with a participant on this node")
PARTICIPANTS = _create_gauge("participants", "Participants on this node", "role")
HEADSET_CAPACITY = _create_gauge("headset_capacity", "Headsets that this node accepts")
WORKERS = _create_gauge("workers", "Workers that decode and track on this node")
READY = _create_gauge("ready", "1 if the node accepts joins")
RUNTIME = _create_gauge("runtime", "1 for the inference runtime in use", "runtime")
BUS_CONNECTED = _create_gauge("bus_connected", "0 if the node is disconnected from NATS")


def get_stage_counts() -> dict[Stage, list[float]]:
    """Return each stage's cumulative histogram: one count for each of `BUCKETS_S`, followed by the total."""
    buckets = [sample for family in _stage_histogram.collect() for sample in family.samples if "le" in sample.labels]
    return {stage: [sample.value for sample in buckets if sample.labels["stage"] == stage] for stage in STAGE_DURATIONS}


def get_status_stage_counts() -> dict[Stage, list[float]]:
    """Return the result of `get_stage_counts` for `STATUS_BUCKETS_S`."""
    return {stage: [*counts[: len(STATUS_BUCKETS_S)], counts[-1]] for stage, counts in get_stage_counts().items()}


class EventLoopLagMonitor:
    """Measures the delay of the event loop, which affects every stage except decoding and inference."""

    def __init__(self) -> None:
        self.mean_lag_s = 0.0

    async def run_forever(self) -> None:
        """Sample the delay until canceled."""
        while True:
            due_s = time.monotonic() + _LAG_SAMPLE_INTERVAL_S
            await asyncio.sleep(_LAG_SAMPLE_INTERVAL_S)
            lag_s = max(time.monotonic() - due_s, 0)
            LOOP_LAG.observe(lag_s)
            self.mean_lag_s += _LAG_SMOOTHING_WEIGHT * (lag_s - self.mean_lag_s)
