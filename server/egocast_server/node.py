"""One server process: its readiness, status, draining and shutdown."""

import asyncio
import logging
from importlib.metadata import version
from typing import Any

from egocast.errors import DisconnectedError, EgocastError
from egocast_engines.runtime import runtime_name
from egocast_server.auth.signing_keys import SigningKeyProvider
from egocast_server.cluster.monitor import ClusterMonitor
from egocast_server.cluster.requests import GetNodeStatus
from egocast_server.cluster.rpc import ClusterRpc
from egocast_server.cluster.tickets import TicketService
from egocast_server.media.connection import Connection
from egocast_server.media.udp_mux import UdpMux
from egocast_server.monitoring import metrics
from egocast_server.monitoring.status import NodeStatus
from egocast_server.session.headset_registry import HeadsetRegistry
from egocast_server.session.join_handler import SHUTDOWN_MESSAGE, JoinHandler, Session
from egocast_server.session.moderation import Moderator
from egocast_server.session.services import NodeServices
from egocast_server.session.session_status import describe_dropout, describe_session, sample_session

_SESSION_SAMPLE_INTERVAL_S = 0.25
_log = logging.getLogger(__name__)


class Node:
    """The components of a running server, and its background tasks. `open_node` creates it."""

    def __init__(self, services: NodeServices, udp_mux: UdpMux, keys: SigningKeyProvider, rpc: ClusterRpc) -> None:
        self.services = services
        self.udp_mux = udp_mux
        self.keys = keys
        self.rpc = rpc
        self.headsets = HeadsetRegistry(rpc)
        self.tickets = TicketService(rpc)
        self.join_handler = JoinHandler(services, udp_mux, self.headsets, rpc)
        self.moderator = Moderator(services, self.join_handler, rpc)
        self.monitor = ClusterMonitor(rpc, self.get_status)
        self.join_handler.on_dropout = self._handle_dropout
        self._name = f"{rpc.hostname}:{udp_mux.port}"
        self._version = version("egocast")
        self._runtime = runtime_name()
        self._lag_monitor = metrics.EventLoopLagMonitor()
        self._background_tasks = [
            asyncio.create_task(self._lag_monitor.run_forever()),
            asyncio.create_task(self.monitor.run_forever()),
            asyncio.create_task(self._sample_sessions()),
        ]
        rpc.register_handler(GetNodeStatus, self._handle_status_request)

    @property
    def is_ready(self) -> bool:
        """Whether the node accepts joins."""
        return self.rpc.is_connected and self.join_handler.is_accepting

    @property
    def sessions(self) -> dict[Connection, Session]:
        """The clients that are connected to this node."""
        return self.join_handler.sessions

    def get_status(self) -> NodeStatus:
        """Return the state of this node and the health of its participants."""
        participants = [
            describe_session(session, connection, self.services.avatars, self._name, self._lag_monitor.mean_lag_s)
            for connection, session in self.sessions.items()
            if not connection.has_ended
        ]
        return NodeStatus(
            id=self.rpc.node_id,
            name=self._name,
            version=self._version,
            runtime=self._runtime,
            ready=self.is_ready,
            bus_connected=self.rpc.is_connected,
            headset_capacity=self.services.workers.capacity,
            loop_lag_s=self._lag_monitor.mean_lag_s,
            stage_counts=metrics.get_status_stage_counts(),
            participants=participants,
        )

    async def list_node_statuses(self) -> list[NodeStatus]:
        """Return the status of this node, followed by that of each peer that responds."""
        return [NodeStatus.model_validate(reply) for reply in await self.rpc.call_all_nodes(GetNodeStatus())]

    async def drain_clients(self) -> None:
        """Stop accepting joins. If a peer is ready, wait up to `drain_s` for the clients to reconnect to it."""
        await self.join_handler.stop_accepting()
        if not any(status.ready for status in await self.list_node_statuses()):
            return
        connections = [connection for connection in self.sessions if connection.has_channels]
        _log.info("draining %d clients", len(connections), extra={"event": "draining"})
        for connection in connections:
            connection.request_reconnect(DisconnectedError(SHUTDOWN_MESSAGE))
        if connections:
            tasks = [self.sessions[connection].task for connection in connections]
            await asyncio.wait(tasks, timeout=self.services.settings.drain_s)

    async def close(self) -> None:
        """Disconnect every client, and stop the background tasks and the builds."""
        await self.join_handler.stop_accepting()
        for task in self._background_tasks:
            task.cancel()
        for connection in self.sessions:
            connection.request_close(DisconnectedError(SHUTDOWN_MESSAGE))
        session_tasks = [session.task for session in self.sessions.values()]
        await asyncio.wait(self._background_tasks + session_tasks)
        self.monitor.announce_shutdown()
        await self.services.avatars.close()
        self.udp_mux.close()

    async def _sample_sessions(self) -> None:
        while True:
            await asyncio.sleep(_SESSION_SAMPLE_INTERVAL_S)
            for connection, session in self.sessions.items():
                sample_session(session, connection)

    def _handle_dropout(self, session: Session, error: EgocastError) -> None:
        self.monitor.record_dropout(describe_dropout(session, error, self._name))

    async def _handle_status_request(self, request: GetNodeStatus) -> dict[str, Any]:
        return self.get_status().model_dump()
