"""A client's estimate of the server's clock."""

from collections import deque

_MAX_SAMPLE_COUNT = 16


class ClockSync:
    """Estimates the clock offset from the recent ping with the shortest round trip, whose delay is the most symmetric.

    Attributes:
        round_trip_s: The shortest recent round-trip time.
        offset_s: The server's clock minus the client's, or None before the first pong.
    """

    def __init__(self) -> None:
        """Start without an estimate."""
        self._samples: deque[tuple[float, float]] = deque(maxlen=_MAX_SAMPLE_COUNT)
        self.round_trip_s = 0.0
        self.offset_s: float | None = None

    def add_sample(self, sent_s: float, server_s: float, received_s: float) -> None:
        """Add one exchange. `sent_s` and `received_s` are on the client's clock, and `server_s` on the server's."""
        round_trip_s = received_s - sent_s
        offset_s = server_s - (sent_s + received_s) / 2
        self._samples.append((round_trip_s, offset_s))
        self.round_trip_s, self.offset_s = min(self._samples)
