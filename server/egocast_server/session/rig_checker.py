"""Diagnoses a live headset's rig from its worker's observations, and reports a mismatch to the sender."""

import asyncio
import logging
from collections.abc import Callable

from egocast.errors import EgocastError, InputError
from egocast_engines.calibration.rig_monitor import RigMonitor
from egocast_server.avatars.service import AvatarService
from egocast_server.media.connection import Connection
from egocast_server.tracking.messages import RigDiagnosed

_log = logging.getLogger(__name__)


class RigChecker:
    """A diagnosis takes about half a second of CPU time, so it runs in the low-priority builder process."""

    def __init__(self, avatars: AvatarService, connection: Connection) -> None:
        self._avatars = avatars
        self._connection = connection
        self._reported_error: InputError | None = None
        self._tasks: set[asyncio.Task[None]] = set()

    def start_diagnosis(self, monitor: RigMonitor, send_reply: Callable[[RigDiagnosed], None]) -> None:
        """Diagnose in the background, and return the updated monitor to its worker through `send_reply`."""
        task = asyncio.create_task(self._diagnose_rig(monitor, send_reply))
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def _diagnose_rig(self, monitor: RigMonitor, send_reply: Callable[[RigDiagnosed], None]) -> None:
        try:
            diagnosed = await self._avatars.diagnose_rig(monitor, lambda: self._connection.has_ended)
        except EgocastError as error:
            if not self._connection.has_ended:
                _log.error("a rig could not be diagnosed: %s", error)
            return
        send_reply(RigDiagnosed(diagnosed))
        if diagnosed.problem:
            self._reported_error = InputError(diagnosed.problem)
            self._connection.report_error(self._reported_error)
        elif self._connection.last_error is self._reported_error:
            self._connection.last_error = None
