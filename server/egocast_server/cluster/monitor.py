"""Every node's view of the whole service: its history, its dropouts, and the nodes that have stopped responding."""

import asyncio
import time
from collections import deque
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from egocast_server.cluster.requests import GetNodeStatus
from egocast_server.cluster.rpc import ClusterRpc, NoRespondersError
from egocast_server.monitoring import metrics
from egocast_server.monitoring.history import SAMPLE_INTERVAL_S, NodeReport, ServiceHistory
from egocast_server.monitoring.status import Dropout, NodeStatus, ServiceStatus, UnresponsiveNode

MAX_DROPOUTS = 200
RETENTION_S = 3600
"""How long a dropout or an unresponsive node stays listed."""
_STATUS_TIMEOUT_S = 1.0


class _Peer(NamedTuple):
    name: str
    participant_count: int
    last_report_s: float


class ClusterMonitor:
    """The nodes announce their reports to each other, so a failed node's history and dropouts outlive it."""

    def __init__(self, rpc: ClusterRpc, get_local_status: Callable[[], NodeStatus]) -> None:
        self.history = ServiceHistory()
        self._rpc = rpc
        self._get_local_status = get_local_status
        self._peers: dict[str, _Peer] = {}
        self._dropouts = deque[Dropout](maxlen=MAX_DROPOUTS)
        self._unreported_dropouts = deque[Dropout](maxlen=MAX_DROPOUTS)
        self._reported_stage_counts = metrics.get_stage_counts()
        rpc.on_announcement = self._handle_announcement

    def record_dropout(self, dropout: Dropout) -> None:
        """Record a dropout from this node."""
        self._dropouts.append(dropout)
        self._unreported_dropouts.append(dropout)

    async def run_forever(self) -> None:
        """Report at each multiple of `SAMPLE_INTERVAL_S` on the wall clock, until canceled."""
        while True:
            self._publish_report(has_stopped=False)
            await asyncio.sleep(SAMPLE_INTERVAL_S / 4)  # A timer that fires early must not cause a second report.
            await asyncio.sleep(-time.time() % SAMPLE_INTERVAL_S)

    def announce_shutdown(self) -> None:
        """Send the last report, so that the peers do not list this node as unresponsive."""
        self._publish_report(has_stopped=True)

    async def get_service_status(self) -> ServiceStatus:
        """Return the status of every node. A peer that takes over `_STATUS_TIMEOUT_S` counts as unresponsive."""
        results = await self._rpc.poll_peer_nodes(GetNodeStatus(), _STATUS_TIMEOUT_S)
        nodes = [self._get_local_status()]
        nodes += [NodeStatus.model_validate(result) for result in results.values() if isinstance(result, dict)]
        self._remove_expired_peers()
        running_ids = {node.id for node in nodes}
        running_names = {node.name for node in nodes}
        unresponsive_nodes = [
            UnresponsiveNode(
                id=node_id,
                name=peer.name,
                silent_s=time.monotonic() - peer.last_report_s,
                participant_count=peer.participant_count,
            )
            for node_id, peer in self._peers.items()
            if node_id not in running_ids and peer.name not in running_names
        ]
        # A peer that has sent no report runs release 0.1.0, or hung before this node started.
        unresponsive_nodes += [
            UnresponsiveNode(id=node_id, name=node_id)
            for node_id, result in results.items()
            if node_id not in self._peers and not isinstance(result, dict | NoRespondersError)
        ]
        now_s = time.time()
        dropouts = [dropout for dropout in self._dropouts if now_s - dropout.time_s < RETENTION_S]
        dropouts.sort(key=lambda dropout: dropout.time_s, reverse=True)
        return ServiceStatus(nodes=nodes, unresponsive_nodes=unresponsive_nodes, dropouts=dropouts, time_s=now_s)

    def _publish_report(self, has_stopped: bool) -> None:
        status = self._get_local_status()
        stage_counts = metrics.get_stage_counts()
        headset_count = sum(participant.role == "headset" for participant in status.participants)
        report = NodeReport(
            id=status.id,
            name=status.name,
            headset_count=headset_count,
            viewer_count=len(status.participants) - headset_count,
            loop_lag_s=status.loop_lag_s,
            stage_counts={
                stage: np.subtract(counts, self._reported_stage_counts[stage]).tolist()
                for stage, counts in stage_counts.items()
            },
            dropouts=list(self._unreported_dropouts),
            has_stopped=has_stopped,
        )
        self._reported_stage_counts = stage_counts
        self._unreported_dropouts.clear()
        self._remove_expired_peers()
        self.history.add_report(report, time.time())
        self._rpc.publish_announcement(report.model_dump_json().encode())

    def _handle_announcement(self, payload: bytes) -> None:
        report = NodeReport.model_validate_json(payload)
        self.history.add_report(report, time.time())
        self._dropouts.extend(report.dropouts)
        # A node that restarts has a new id and the same name.
        self._peers = {node_id: peer for node_id, peer in self._peers.items() if peer.name != report.name}
        if not report.has_stopped:
            self._peers[report.id] = _Peer(report.name, report.headset_count + report.viewer_count, time.monotonic())

    def _remove_expired_peers(self) -> None:
        start_s = time.monotonic() - RETENTION_S
        self._peers = {node_id: peer for node_id, peer in self._peers.items() if peer.last_report_s > start_s}
