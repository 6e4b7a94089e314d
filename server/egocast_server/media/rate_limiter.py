"""The sliding-window rate limiter for everything that a client sends."""

from collections import deque

from egocast.errors import LimitError


class RateLimiter:
    """Permits at most `max_per_s` events a second, averaged over a sliding window.

    Args:
        max_per_s: The limit, in events a second.
        description: The events' name in the plural, for the error message.
        window_s: The length of the window. A longer one permits longer bursts.
    """

    def __init__(self, max_per_s: float, description: str, window_s: float = 1.0) -> None:
        self._window_s = window_s
        self._permit_times_s = deque[float](maxlen=round(max_per_s * window_s))
        self._error_message = f"{description} are being dropped; the limit is {max_per_s:g} a second"

    def try_acquire_permit(self, now_s: float) -> bool:
        """Count an event at `now_s` and return True, or return False if the window is full."""
        times_s = self._permit_times_s
        if len(times_s) == times_s.maxlen and now_s - times_s[0] < self._window_s:
            return False
        times_s.append(now_s)
        return True

    def acquire_permit(self, now_s: float) -> None:
        """Count an event at `now_s`, or raise `LimitError` if the window is full."""
        if not self.try_acquire_permit(now_s):
            raise LimitError(self._error_message)
