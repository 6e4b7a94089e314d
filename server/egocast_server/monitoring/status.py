"""The status reports of the admin API."""

from typing import Literal

from egocast_server.monitoring import metrics
from egocast_server.monitoring.connection_stats import Health
from egocast_server.monitoring.wire_model import WireModel, declare_key, declare_optional_key

AvatarState = Literal["placeholder", "building", "provisional", "final", "hidden", "deleted"]
DropoutCause = Literal["timeout", "replaced", "removed", "shutdown", "error"]


class VideoStatus(WireModel):
    """A headset's decoded video."""

    fps: float = declare_key("fps")
    age_s: float = declare_key("age_s")
    """The time since the last frame, or since the join if there has been none."""
    is_stalled: bool = declare_key("stalled")


class ParticipantStatus(WireModel):
    """One client connection."""

    issuer: str = declare_key("issuer")
    room: str = declare_key("room")
    identity: str = declare_key("identity")
    name: str = declare_key("name")
    role: str = declare_key("role")
    avatar_quality: str | None = declare_key("avatar_quality", None)
    avatar_shape: str | None = declare_key("avatar_shape", None)
    node: str = declare_key("node")
    health: Health = declare_key("health")
    video: VideoStatus | None = declare_optional_key("video")
    avatar_state: AvatarState | None = declare_optional_key("avatar_state")
    is_playback: bool | None = declare_optional_key("playback")
    connected_s: float | None = declare_optional_key("connected_s")
    last_error: str | None = declare_optional_key("problem")


class NodeStatus(WireModel):
    """One server process."""

    id: str = declare_key("id")
    name: str = declare_key("name")
    version: str = declare_key("version")
    runtime: str = declare_key("runtime")
    ready: bool = declare_key("ready")
    bus_connected: bool = declare_key("bus_connected")
    headset_capacity: int = declare_key("headset_capacity")
    loop_lag_s: float = declare_key("loop_lag_s")
    stage_counts: dict[metrics.Stage, list[float]] = declare_key("stage_counts")
    """Cumulative histograms: one count for each of the service's `buckets_s`, followed by the total."""
    participants: list[ParticipantStatus] = declare_key("participants")

    def set_gauges(self) -> None:
        """Copy the status to this process's Prometheus gauges."""
        metrics.ROOMS.set(len({(participant.issuer, participant.room) for participant in self.participants}))
        for role in ("headset", "viewer"):
            metrics.PARTICIPANTS.labels(role).set(sum(participant.role == role for participant in self.participants))
        metrics.HEADSET_CAPACITY.set(self.headset_capacity)
        metrics.RUNTIME.labels(self.runtime).set(1)
        metrics.READY.set(self.ready)
        metrics.BUS_CONNECTED.set(self.bus_connected)


class UnresponsiveNode(WireModel):
    """A node that has hung or has stopped without a shutdown. The optional fields come from its last report."""

    id: str = declare_key("id")
    name: str = declare_key("name")
    silent_s: float | None = declare_key("silent_s", None)
    participant_count: int | None = declare_key("participant_count", None)


class Dropout(WireModel):
    """A connection that ended for another reason than that the client left. `time_s` is a Unix time."""

    time_s: float = declare_key("time_s")
    issuer: str = declare_key("issuer")
    room: str = declare_key("room")
    identity: str = declare_key("identity")
    name: str = declare_key("name")
    role: str = declare_key("role")
    node: str = declare_key("node")
    cause: DropoutCause = declare_key("cause")
    message: str = declare_key("message")


class ServiceStatus(WireModel):
    """Every node that responded, those that did not, and the recent dropouts."""

    buckets_s: tuple[float, ...] = declare_key("buckets_s", metrics.STATUS_BUCKETS_S)
    nodes: list[NodeStatus] = declare_key("nodes")
    unresponsive_nodes: list[UnresponsiveNode] | None = declare_optional_key("unresponsive_nodes")
    dropouts: list[Dropout] | None = declare_optional_key("dropouts")
    time_s: float | None = declare_optional_key("time_s")
    level: str | None = declare_optional_key("level")
    """The level of the request's token."""


class RoomStatus(WireModel):
    """One room, across all nodes."""

    issuer: str = declare_key("issuer")
    room: str = declare_key("room")
    participants: list[ParticipantStatus] = declare_key("participants")
