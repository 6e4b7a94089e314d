"""Child processes: egocast's commands, and the third-party servers that `make tools` installs."""

import asyncio
import socket
import sys
from contextlib import asynccontextmanager

from support.paths import TOOLS_DIRECTORY
from support.waiting import DEFAULT_TIMEOUT_S, wait_until

EGOCAST_COMMAND = (sys.executable, "-m", "egocast_cli")


@asynccontextmanager
async def start_process(*command, **options):
    """Yield a child process whose standard output is a pipe, and terminate it on exit."""
    pipe = asyncio.subprocess.PIPE
    child = await asyncio.create_subprocess_exec(*map(str, command), **{"stdout": pipe, **options})
    try:
        yield child
    finally:
        if child.returncode is None:
            child.terminate()
        await child.communicate()


def find_free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@asynccontextmanager
async def start_tool(port, program, *arguments, **options):
    """Start `program` from the tools directory, and yield its process once it listens on TCP `port`."""
    quiet = {"stdout": asyncio.subprocess.DEVNULL, "stderr": asyncio.subprocess.DEVNULL}
    async with start_process(TOOLS_DIRECTORY / program, *arguments, **{**quiet, **options}) as child:
        await wait_until(lambda: child.returncode is not None or is_listening(port))
        assert child.returncode is None, f"{program} did not start"
        yield child


async def run_command(*command, timeout_s=5 * DEFAULT_TIMEOUT_S, **options):
    """Run a command, and return its exit status, standard output and standard error."""
    async with start_process(*command, stderr=asyncio.subprocess.PIPE, **options) as child, asyncio.timeout(timeout_s):
        output, errors = await child.communicate()
    return child.returncode, output.decode(), errors.decode()


async def run_checked(*command, **options):
    """Run a command, assert that it exits with status 0, and return its standard output."""
    status, output, errors = await run_command(*command, **options)
    assert status == 0, output + errors
    return output


async def read_line_containing(child, text):
    """Return the first line of `child`'s standard output that contains `text`."""
    async with asyncio.timeout(DEFAULT_TIMEOUT_S):
        async for line in child.stdout:
            if text in line.decode():
                return line.decode().strip()
    raise AssertionError(f"the process ended without printing {text!r}")
