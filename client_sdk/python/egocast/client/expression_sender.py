"""Sending of expressions only while they change."""

import asyncio
from collections.abc import Callable
from dataclasses import replace

from egocast.expression.expression import Expression
from egocast.protocol.expression_codec import encode_expression, has_expression_changed

_REPEAT_DELAYS_S = (0.05, 0.15, 0.4)
"""The times after the last change at which the state is sent again, so that a lost packet leaves no stale state."""


class ExpressionSender:
    """Sends each changed expression, repeats the last one, and is then silent. Call it from the event loop only."""

    def __init__(self, send: Callable[[bytes], None], clock: Callable[[], float]) -> None:
        """Create a sender that passes each encoded record to `send`. `clock` is that of the expressions' times."""
        self._send = send
        self._clock = clock
        self._last_sent = Expression(0.0)
        self._latest = self._last_sent
        self._latest_submit_time_s = 0.0
        self._repeat_timers: list[asyncio.TimerHandle] = []

    def submit(self, expression: Expression) -> None:
        """Send `expression` if it differs from the last one that was sent."""
        self._latest = expression
        self._latest_submit_time_s = self._clock()
        if has_expression_changed(self._last_sent, expression):
            self._send_expression(expression)
            self._schedule_repeats()

    def resend(self) -> None:
        """Send the current state on a new connection."""
        if not self._latest.is_empty:
            self._schedule_repeats()

    def close(self) -> None:
        """Cancel the pending repeats."""
        for timer in self._repeat_timers:
            timer.cancel()

    def _schedule_repeats(self) -> None:
        self.close()
        loop = asyncio.get_running_loop()
        self._repeat_timers = [loop.call_later(delay_s, self._repeat_latest) for delay_s in _REPEAT_DELAYS_S]

    def _repeat_latest(self) -> None:
        # The time keeps the sample's capture latency, so that it does not overtake the next sample.
        elapsed_s = self._clock() - self._latest_submit_time_s
        self._send_expression(replace(self._latest, time_s=self._latest.time_s + elapsed_s))

    def _send_expression(self, expression: Expression) -> None:
        self._last_sent = expression
        self._send(encode_expression(expression))
