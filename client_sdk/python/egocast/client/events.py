"""Typed events."""

import logging
from collections.abc import Callable

_logger = logging.getLogger(__name__)


class Signal[**Arguments]:
    """An event with typed arguments. Its listeners run on the event loop, and must not block."""

    def __init__(self) -> None:
        """Create a signal with no listeners."""
        self._listeners: list[Callable[Arguments, object]] = []

    def __call__(self, listener: Callable[Arguments, object]) -> Callable[Arguments, object]:
        """Add `listener` and return it, so that the signal also works as a decorator."""
        self._listeners.append(listener)
        return listener

    def emit(self, *args: Arguments.args, **kwargs: Arguments.kwargs) -> None:
        """Call every listener. An exception is logged, and affects neither the other listeners nor the connection."""
        for listener in self._listeners:
            try:
                listener(*args, **kwargs)
            except Exception:
                _logger.exception("an event listener raised an exception")
