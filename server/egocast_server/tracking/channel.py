"""A worker's end of its connection to the event loop."""

import logging
import pickle
import select
import socket
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import Any

from egocast_server.tracking.framing import RECEIVE_BYTES, ValueDecoder, encode_value
from egocast_server.tracking.messages import HeadsetInput, HeadsetOutput, WorkerEvent

_log = logging.getLogger(__name__)


class WorkerChannel:
    """Only the worker's own thread may call the methods, except `call_soon_threadsafe`.

    Args:
        message_socket: Carries `(headset_id, messages)` to the worker, and lists of `(headset_id, message)` from it.
        bulk_socket: Carries pairs that contain images from the worker, so that no pose waits behind megabytes.
    """

    def __init__(self, message_socket: socket.socket, bulk_socket: socket.socket) -> None:
        self._message_socket = message_socket
        self._bulk_socket = bulk_socket
        self._bulk_executor = ThreadPoolExecutor(1, "bulk-writer")
        self._decoder = ValueDecoder()
        self._outbox: list[tuple[int, HeadsetOutput | WorkerEvent]] = []
        self._callbacks = deque[Callable[[], None]]()
        self._wakeup_reader, self._wakeup_writer = socket.socketpair()
        self._wakeup_writer.setblocking(False)
        self._poller = select.poll()
        self._poller.register(message_socket, select.POLLIN)
        self._poller.register(self._wakeup_reader, select.POLLIN)

    def has_input(self) -> bool:
        """Return whether a message or a callback is waiting."""
        return bool(self._poller.poll(0))

    def receive_messages(self, timeout_s: float) -> list[tuple[int, HeadsetInput]]:
        """Wait up to `timeout_s` for input, run the pending callbacks, and return the messages.

        Raises:
            ConnectionError: The event loop has closed the connection.
        """
        messages = []
        for descriptor, _ in self._poller.poll(max(1000 * timeout_s, 0)):
            if descriptor == self._wakeup_reader.fileno():
                self._wakeup_reader.recv(RECEIVE_BYTES)
                while self._callbacks:
                    self._callbacks.popleft()()
            elif data := self._message_socket.recv(RECEIVE_BYTES):
                values = self._decoder.decode_values(data)
                messages = [(headset_id, message) for headset_id, group in values for message in group]
            else:
                raise ConnectionError("the event loop has closed the connection")
        return messages

    def call_soon_threadsafe(self, callback: Callable[..., None], *arguments: Any) -> None:
        """Run `callback` on the worker's thread."""
        self._callbacks.append(partial(callback, *arguments))
        with suppress(OSError):  # A wakeup is already pending, or the channel is closed.
            self._wakeup_writer.send(b"\0")

    def post_message(self, headset_id: int, message: HeadsetOutput | WorkerEvent) -> None:
        """Queue `message` until `flush_messages`."""
        self._outbox.append((headset_id, message))

    def flush_messages(self) -> None:
        """Send the queued messages in one write."""
        if self._outbox:
            self._message_socket.sendall(encode_value(self._outbox))
            self._outbox.clear()

    def send_bulk_message(self, headset_id: int, message: HeadsetOutput) -> None:
        """Send `message` from another thread. The caller must not modify it afterward."""
        self._bulk_executor.submit(self._write_bulk_message, (headset_id, message))

    def close(self) -> None:
        """Close the sockets, after the pending bulk messages."""
        self._bulk_executor.shutdown()
        for endpoint in (self._message_socket, self._bulk_socket, self._wakeup_reader, self._wakeup_writer):
            endpoint.close()

    def _write_bulk_message(self, value: object) -> None:
        """Pickle directly into the socket, because copying the images would hold the GIL for milliseconds."""
        try:
            with suppress(ConnectionError), self._bulk_socket.makefile("wb") as file:
                pickle.dump(value, file, pickle.HIGHEST_PROTOCOL)
        except Exception:
            _log.exception("a bulk message was not sent")
