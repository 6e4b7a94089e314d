"""A connection's last input error, for as long as it keeps recurring."""

RETENTION_S = 10.0


class RecentError:
    """Samples the connection's last error. Each occurrence is a new exception object."""

    def __init__(self) -> None:
        self.message: str | None = None
        self._error: Exception | None = None
        self._occurred_s = 0.0

    def record_last_error(self, error: Exception | None, now_s: float) -> None:
        """Update `message`, which becomes None `RETENTION_S` after the last occurrence."""
        if error is not self._error:
            self._error = error
            self._occurred_s = now_s
        self.message = str(error) if error and now_s - self._occurred_s < RETENTION_S else None
