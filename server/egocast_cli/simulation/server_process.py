"""Runs a temporary server in a child process, for `demo` and `bench`."""

import asyncio
import os
import secrets
import subprocess
import sys
import tempfile
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass

from egocast.errors import EgocastError
from egocast_cli.runtime import READY_PREFIX

_INHERITED_VARIABLES = ("EGOCAST_RUNTIME", "EGOCAST_ENGINE_CACHE")
_SECRET_BYTES = 48


@dataclass(frozen=True)
class ServerEndpoint:
    """A server's URL and token signing key. `pid` is set only for a child process."""

    url: str
    secret: str
    pid: int | None = None


@asynccontextmanager
async def start_server_process(
    *options: str, program: Sequence[str] = ("egocast_cli", "serve"), interpreter: Sequence[str] = (sys.executable,)
) -> AsyncIterator[ServerEndpoint]:
    """Run a server on loopback for the duration of the block, with a random key and a temporary data directory.

    The user's EGOCAST_* settings do not apply to it, except those that select the inference runtime.

    Args:
        options: Command-line options of `egocast serve`.
        program: The Python module to run, followed by its leading arguments.
        interpreter: The command that runs Python.
    """
    secret = secrets.token_urlsafe(_SECRET_BYTES)
    environment = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("EGOCAST_") or name in _INHERITED_VARIABLES
    }
    environment["EGOCAST_SECRET"] = secret
    with tempfile.TemporaryDirectory(prefix="egocast-") as data_directory:
        command = [*interpreter, "-P", "-m", *program, "--data-dir", data_directory, *options]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as process:  # noqa: ASYNC220
            try:
                assert process.stdout is not None
                line = await asyncio.to_thread(process.stdout.readline)
                if not line.startswith(READY_PREFIX):
                    raise EgocastError("the server process exited before it was ready")
                url = line.removeprefix(READY_PREFIX).split()[0]
                yield ServerEndpoint(url, secret, process.pid)
            finally:
                process.terminate()
