"""Waiting for conditions. Tests never wait for a fixed time, so load slows them without failing them."""

import asyncio
import inspect

DEFAULT_TIMEOUT_S = 60
POLL_INTERVAL_S = 1 / 30
CLIENT_TIMEOUT_OPTIONS = {"timeout_s": DEFAULT_TIMEOUT_S, "silence_s": DEFAULT_TIMEOUT_S}


async def wait_until(condition, on_poll=lambda: None, timeout_s=DEFAULT_TIMEOUT_S):
    """Poll `condition`, which may be async, and return its first true value. `on_poll` runs before each poll.

    The error after `timeout_s` quotes the condition's source and its last value.
    """
    last_value = None
    try:
        async with asyncio.timeout(timeout_s) as timeout:
            while True:
                on_poll()
                value = condition()
                last_value = await value if inspect.isawaitable(value) else value
                if last_value:
                    return last_value
                await asyncio.sleep(POLL_INTERVAL_S)
    except TimeoutError as error:
        if timeout.expired():
            error.add_note(f"waited {timeout_s} s for: {describe_condition(condition)}")
            error.add_note(f"last value: {last_value!r}")
        raise


def describe_condition(condition):
    """Return the source of a Python function or method, and the repr of any other callable."""
    if hasattr(condition, "__code__"):
        return inspect.getsource(condition).strip()
    return repr(condition)


def collect_events(signal):
    """Return a list that receives the last argument of each event that `signal` emits."""
    values = []
    signal(lambda *arguments: values.append(arguments[-1]))
    return values
