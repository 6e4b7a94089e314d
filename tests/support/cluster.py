"""A cluster on loopback, and the secrets that compose.yaml generates."""

import os
import sys
from contextlib import AsyncExitStack
from pathlib import Path

from support.paths import REPOSITORY_ROOT
from support.processes import find_free_port, run_command, start_tool
from support.server import SECRET, start_in_process_server, start_server_process


async def make_secrets(directory):
    path = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
    status, _, errors = await run_command(
        REPOSITORY_ROOT / "docker/make-secrets.sh", directory, env={**os.environ, "PATH": path}
    )
    assert status == 0, errors


class Cluster:
    """A real nats-server, and the nodes that a test adds to it."""

    def __init__(self, directory, stack):
        self.directory = directory
        self.stack = stack
        self.port = find_free_port()
        self.nats_url = f"nats://egocast:hunter2@127.0.0.1:{self.port}"
        self._nats_stack = AsyncExitStack()
        stack.push_async_callback(self._nats_stack.aclose)

    async def start_nats(self, store_name="nats", options=("--jetstream", "--user", "egocast", "--pass", "hunter2")):
        address = ("--addr", "127.0.0.1", "--port", self.port, "--store_dir", self.directory / store_name)
        self.nats = await self._nats_stack.enter_async_context(start_tool(self.port, "nats-server", *address, *options))

    async def kill_nats(self):
        self.nats.kill()
        await self.nats.wait()

    async def start_node(self, **settings):
        return await self.stack.enter_async_context(
            start_in_process_server(self.directory, **{"nats_url": self.nats_url, "secret": SECRET, **settings})
        )

    async def start_node_process(self, *options):
        return await self.stack.enter_async_context(start_server_process("--nats-url", self.nats_url, *options))
