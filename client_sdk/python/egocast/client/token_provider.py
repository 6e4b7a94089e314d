"""The access token of a client, and its renewal by a callback."""

import asyncio
import inspect
from collections.abc import Awaitable, Callable

from egocast.errors import DisconnectedError, EgocastError, TokenError

TokenCallback = Callable[[], str | Awaitable[str]]
"""Returns a new access token. A synchronous function runs in a worker thread, so it may block."""

_CALLBACK_TIMEOUT_S = 20.0


class TokenProvider:
    """Caches a token, and calls a callback for the first one and after each rejection.

    Attributes:
        token: The cached token, or "" before the callback's first call.
        assignment_count: The number of calls to `set_token`.
    """

    def __init__(self, token: str | TokenCallback) -> None:
        """Start with a token or a callback."""
        self.token = ""
        self.assignment_count = 0
        self._callback: TokenCallback | None = None
        self._renewal_lock = asyncio.Lock()
        self.set_token(token)

    def set_token(self, token: str | TokenCallback) -> None:
        """Replace the cached token or the callback. Any thread may call this."""
        if callable(token):
            self._callback = token
            self.token = ""
        else:
            self.token = token
        self.assignment_count += 1

    async def get_token(self, rejected_token: str = "") -> str:
        """Return the cached token, after renewing it if it is missing or is `rejected_token`.

        Concurrent requests share one renewal. Without a callback, the result may be `rejected_token`.

        Raises:
            DisconnectedError: The callback timed out, or raised an exception that is not an `EgocastError`.
        """
        async with self._renewal_lock:
            if self._callback and self.token in ("", rejected_token):
                self.token = await _call_token_callback(self._callback)
            return self.token


async def _call_token_callback(callback: TokenCallback) -> str:
    try:
        async with asyncio.timeout(_CALLBACK_TIMEOUT_S):
            result = await asyncio.to_thread(callback)
            token: object = await result if inspect.isawaitable(result) else result
    except EgocastError:
        raise
    except Exception as error:
        # The application's backend may be unreachable for the same reason as the server, so this is retryable.
        raise DisconnectedError(f"the token callback failed with {type(error).__name__}") from error
    if not isinstance(token, str):
        raise TokenError(f"the token callback returned {type(token).__name__}; it must return a string")
    return token
