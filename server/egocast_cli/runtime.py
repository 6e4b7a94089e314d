"""The event loop and signal handling of the real-time commands."""

import asyncio
import logging
import signal
import sys
from collections.abc import Coroutine
from contextlib import suppress

import uvloop

from egocast_cli.thread_pools import limit_thread_pools

READY_PREFIX = "egocast is ready at "
"""The start of the line that `egocast serve` prints once it accepts connections. The server's URL follows it."""
# With Python's default of 5 ms, waiting for the GIL would be a large part of the pose latency.
_SWITCH_INTERVAL_S = 0.001


def run_event_loop(coroutine: Coroutine[None, None, None]) -> None:
    """Run `coroutine` until it returns, or until SIGINT, SIGTERM or SIGHUP cancels it.

    This calls `limit_thread_pools`, so call it before importing NumPy. Of a task group's errors, the first is raised.
    """
    limit_thread_pools()
    sys.setswitchinterval(_SWITCH_INTERVAL_S)
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    try:
        uvloop.run(_run_until_signal(coroutine))
    except ExceptionGroup as group:
        error = group.exceptions[0]
        while isinstance(error, ExceptionGroup):
            error = error.exceptions[0]
        raise error from None


async def _run_until_signal(coroutine: Coroutine[None, None, None]) -> None:
    task = asyncio.create_task(coroutine)

    def cancel_once() -> None:
        # A second cancellation would interrupt the task's cleanup.
        if not task.cancelling():
            task.cancel()

    signal_numbers = [signal.SIGINT, signal.SIGTERM]
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # nohup sets SIG_IGN.
        signal_numbers.append(signal.SIGHUP)
    for signal_number in signal_numbers:
        asyncio.get_running_loop().add_signal_handler(signal_number, cancel_once)
    with suppress(asyncio.CancelledError):
        await task
