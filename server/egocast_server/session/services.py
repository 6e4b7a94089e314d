"""The node-wide components that sessions and routes share."""

from dataclasses import dataclass

from egocast_server.auth.issuers import IssuerRegistry
from egocast_server.avatars.service import AvatarService
from egocast_server.rooms.bus import RoomBus
from egocast_server.settings import Settings
from egocast_server.storage.repositories import RevocationRepository, RigRepository
from egocast_server.workers.pool import WorkerPool


@dataclass(frozen=True)
class NodeServices:
    """One instance for each node, created by `open_node`."""

    settings: Settings
    bus: RoomBus
    avatars: AvatarService
    workers: WorkerPool
    rigs: RigRepository
    revocations: RevocationRepository
    issuers: IssuerRegistry
