"""The event loop's end of the connection to one worker."""

import asyncio
import pickle
import socket
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from egocast_server.tracking import worker
from egocast_server.tracking.channel import WorkerChannel
from egocast_server.tracking.framing import RECEIVE_BYTES, ValueDecoder, encode_value
from egocast_server.tracking.messages import HeadsetInput, WorkerOptions

_MAX_BACKLOG_BYTES = 16 << 20


class WorkerHandle:
    """Starts a worker. Messages may be sent at once, and the event loop never waits for the worker to read them.

    Args:
        options: The worker's settings.
        is_in_process: Whether the worker is a thread of this process instead of a child process.
        on_message: Receives a headset id and a message.
        on_disconnect: Called if the worker ends before `stop` is called.

    Attributes:
        process: The child process, if there is one.
    """

    def __init__(
        self,
        options: WorkerOptions,
        is_in_process: bool,
        on_message: Callable[[int, Any], None],
        on_disconnect: Callable[[], None],
    ) -> None:
        self.process: subprocess.Popen[bytes] | None = None
        self._on_message = on_message
        self._on_disconnect = on_disconnect
        self._loop = asyncio.get_running_loop()
        self._decoder = ValueDecoder()
        self._backlog = bytearray()
        self._is_connected = True
        self._socket, worker_socket = socket.socketpair()
        self._bulk_socket, worker_bulk_socket = socket.socketpair()
        self._threads = [threading.Thread(target=self._read_bulk_messages, name="bulk-reader", daemon=True)]
        if is_in_process:
            arguments = options, WorkerChannel(worker_socket, worker_bulk_socket)
            self._threads.append(threading.Thread(target=worker.run_worker, args=arguments, name="worker", daemon=True))
        else:
            with worker_socket, worker_bulk_socket:
                self.process = _start_process(options, [worker_socket.fileno(), worker_bulk_socket.fileno()])
        for thread in self._threads:
            thread.start()
        self._socket.setblocking(False)
        self._loop.add_reader(self._socket, self._read_messages)

    @property
    def is_congested(self) -> bool:
        """Whether so much is unread that the caller must drop video and tracking."""
        return len(self._backlog) > _MAX_BACKLOG_BYTES

    def send_messages(self, headset_id: int, *messages: HeadsetInput) -> None:
        """Send `messages` in one write, without blocking. They are discarded if the worker has ended."""
        if not self._is_connected:
            return
        was_empty = not self._backlog
        self._backlog += encode_value((headset_id, messages))
        if was_empty:
            self._write_backlog()
            if self._backlog:
                self._loop.add_writer(self._socket, self._handle_writable)

    async def stop(self) -> None:
        """End the worker, and wait until its resources are released."""
        self._disconnect()
        if self.process:
            self.process.kill()
        await asyncio.to_thread(self._wait_for_exit)

    def _wait_for_exit(self) -> None:
        if self.process:
            self.process.wait()
        for thread in self._threads:
            thread.join()

    def _disconnect(self) -> None:
        if self._is_connected:
            self._is_connected = False
            self._loop.remove_reader(self._socket)
            self._loop.remove_writer(self._socket)
            self._socket.close()

    def _write_backlog(self) -> None:
        with suppress(BlockingIOError, ConnectionError):  # The reader detects that the worker has ended.
            del self._backlog[: self._socket.send(self._backlog)]

    def _handle_writable(self) -> None:
        self._write_backlog()
        if not self._backlog:
            self._loop.remove_writer(self._socket)

    def _read_messages(self) -> None:
        try:
            data = self._socket.recv(RECEIVE_BYTES)
        except ConnectionError:
            data = b""
        if not data:
            self._disconnect()
            self._on_disconnect()
        for messages in self._decoder.decode_values(data):
            for headset_id, message in messages:
                self._on_message(headset_id, message)

    def _read_bulk_messages(self) -> None:
        with (
            self._bulk_socket,
            self._bulk_socket.makefile("rb") as file,
            suppress(EOFError, ConnectionError, pickle.UnpicklingError),
        ):
            while True:
                self._loop.call_soon_threadsafe(self._on_message, *pickle.load(file))


def _start_process(options: WorkerOptions, descriptors: list[int]) -> subprocess.Popen[bytes]:
    command = [sys.executable, "-P", "-m", worker.__name__, *map(str, descriptors)]
    process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, pass_fds=descriptors)
    assert process.stdin
    with suppress(BrokenPipeError), process.stdin:
        pickle.dump(options, process.stdin)
    return process
