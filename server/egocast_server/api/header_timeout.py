"""A request header timeout, which uvicorn lacks: it waits indefinitely for headers that never end."""

import asyncio
from typing import Any

from uvicorn.protocols.http.h11_impl import H11Protocol


def create_header_timeout_protocol(timeout_s: float) -> type[H11Protocol]:
    """Return a protocol that closes a connection if a request's headers take longer than `timeout_s`."""

    class HeaderTimeoutProtocol(H11Protocol):
        _timer: asyncio.TimerHandle | None = None

        def connection_made(self, transport: Any) -> None:
            super().connection_made(transport)
            self._restart_timer()

        def on_response_complete(self) -> None:
            self._restart_timer()
            super().on_response_complete()

        def connection_lost(self, exc: Exception | None) -> None:
            if self._timer:
                self._timer.cancel()
            super().connection_lost(exc)

        def _restart_timer(self) -> None:
            if self._timer:
                self._timer.cancel()
            self._timer = self.loop.call_later(timeout_s, self._close_if_no_new_request, self.cycle)

        def _close_if_no_new_request(self, previous_cycle: object) -> None:
            if self.cycle is previous_cycle:
                self.transport.close()

    return HeaderTimeoutProtocol
