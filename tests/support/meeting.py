"""A meeting of two participants, which the other clients of a test must not disturb."""

import os
from contextlib import AsyncExitStack, asynccontextmanager

import pytest

from egocast import Rig
from support.assertions import assert_pose_follows_head
from support.server import ServerHandle
from support.waiting import collect_events, wait_until


class Meeting:
    """The viewer "bystander" and the headset "speaker", in the default room of `server`."""

    def __init__(self, server, viewer, headset):
        self.server = server
        self._viewer = viewer
        self._headset = headset
        self._error_events = [
            collect_events(signal) for room in (viewer, headset) for signal in (room.on_error, room.on_reconnecting)
        ]

    def assert_no_errors(self):
        assert not any(self._error_events)

    async def assert_continues(self):
        for x in (-2, 2):
            await assert_pose_follows_head(self._headset, self._viewer, x)
        self.assert_no_errors()

    @asynccontextmanager
    async def open_test_scope(self):
        """Yield a handle of the server whose clients have left when the context exits, for a shared meeting."""
        server = self.server
        async with AsyncExitStack() as stack:
            yield ServerHandle(server.url, server.node, stack, server.child)
        await wait_until(lambda: len(self._viewer.participants) == 2)
        self.assert_no_errors()


async def start_meeting(server):
    return Meeting(server, await server.connect_viewer("bystander"), await server.connect_headset("speaker", Rig()))


@asynccontextmanager
async def share_meeting(start_server):
    """Yield a meeting for a module-scoped fixture, which starts before the per-test isolation of the environment."""
    with pytest.MonkeyPatch.context() as monkeypatch:
        for name in [name for name in os.environ if name.startswith("EGOCAST_")]:
            monkeypatch.delenv(name)
        async with start_server() as server:
            meeting = await start_meeting(server)
            await meeting.assert_continues()
            yield meeting
            await meeting.assert_continues()
