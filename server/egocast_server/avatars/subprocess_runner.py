"""Runs slow calls in a low-priority child process, whose memory use and crashes do not affect the server."""

import asyncio
import logging
import os
import pickle
import resource
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

from egocast.errors import EgocastError
from egocast_server.memory_trim import trim_memory

NICENESS = 10
TIMEOUT_S = 600
_log = logging.getLogger(__name__)


class _ProcessExit(NamedTuple):
    status: int
    """It is negative if a signal killed the process."""


class BuilderProcess:
    """A child process that starts at the first call, and keeps its imports and caches for later ones."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._call_lock = asyncio.Lock()
        self._is_shut_down = False

    async def call_function[Argument, Result](
        self, function: Callable[[Argument], Result], argument: Argument
    ) -> Result:
        """Return `function(argument)`, after the earlier calls. If a signal kills the process, retry once.

        A cancellation kills the process, and the next call starts another.

        Raises:
            EgocastError: The error that `function` raised, or the process failed or exceeded `TIMEOUT_S`.
        """
        async with self._call_lock:
            reply = await self._send_request((function, argument))
            if isinstance(reply, _ProcessExit) and reply.status < 0:
                reply = await self._send_request((function, argument))
        if isinstance(reply, _ProcessExit):
            raise EgocastError(f"the avatar builder failed with exit status {reply.status}")
        if isinstance(reply, EgocastError):
            raise reply
        result: Result = reply
        return result

    async def shut_down(self) -> None:
        """Kill the process, if it is running. The pending calls and all later ones fail."""
        self._is_shut_down = True
        await self._kill_process()
        async with self._call_lock:
            pass

    async def _kill_process(self) -> None:
        if process := self._process:
            self._process = None
            process.kill()
            await asyncio.shield(asyncio.to_thread(_release_process, process))

    async def _send_request(self, request: object) -> Any:
        if self._is_shut_down:
            raise EgocastError("the avatar builder has stopped")
        if self._process is None:
            command = [sys.executable, "-P", "-m", __name__]
            self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, process_group=0)  # noqa: ASYNC220
        try:
            reply = await asyncio.wait_for(asyncio.to_thread(_exchange_pickles, self._process, request), TIMEOUT_S)
        except TimeoutError:
            await self._kill_process()
            raise EgocastError(f"the avatar builder did not finish within {TIMEOUT_S} s") from None
        except BaseException:
            await self._kill_process()
            raise
        if isinstance(reply, _ProcessExit):
            if not self._is_shut_down:
                _log.warning("the builder process ended with status %d", reply.status)
            await self._kill_process()
        return reply


async def call_in_subprocess[Argument, Result](function: Callable[[Argument], Result], argument: Argument) -> Result:
    """Like `BuilderProcess.call_function`, in a process that ends afterwards, so that it retains no image or file."""
    builder = BuilderProcess()
    try:
        return await builder.call_function(function, argument)
    finally:
        await builder.shut_down()


def _exchange_pickles(process: subprocess.Popen[bytes], request: object) -> Any:
    """Pickle directly into the pipe, because copying the images would hold the GIL for milliseconds."""
    assert process.stdin and process.stdout
    try:
        pickle.dump(request, process.stdin, pickle.HIGHEST_PROTOCOL)
        process.stdin.flush()
        return pickle.load(process.stdout)
    except BrokenPipeError, EOFError, pickle.UnpicklingError:
        return _ProcessExit(process.wait())
    except ValueError:
        if not process.stdout.closed:  # `_release_process` closes the pipes during a call that is interrupted.
            raise
        return _ProcessExit(process.wait())


def _release_process(process: subprocess.Popen[bytes]) -> None:
    """Close the pipes of a killed process, and wait for it."""
    with suppress(BrokenPipeError), process:
        pass


def _serve_calls() -> None:
    os.nice(NICENESS)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # A core dump would contain the images.
    with open(os.dup(sys.stdout.fileno()), "wb") as reply_file:
        os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # Output from a library must not corrupt the reply.
        while sys.stdin.buffer.peek(1):  # type: ignore[union-attr]
            pickle.dump(_compute_reply(), reply_file, pickle.HIGHEST_PROTOCOL)
            reply_file.flush()
            trim_memory()


def _compute_reply() -> object:
    function, argument = pickle.load(sys.stdin.buffer)
    try:
        return function(argument)
    except EgocastError as error:
        return error


if __name__ == "__main__":
    _serve_calls()
