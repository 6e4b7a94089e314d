"""One client's control channel: message dispatch, error reports, heartbeat and shutdown."""

import asyncio
import logging
import time
from collections.abc import Callable
from contextlib import suppress

from aiortc import RTCDataChannel

from egocast.errors import DisconnectedError, EgocastError, InputError, LimitError
from egocast.protocol.messages import PING_INTERVAL_S, Message, decode_message, encode_message, parse_seconds
from egocast.webrtc.peer import Peer
from egocast_server.media.clock_mapper import ClockMapper
from egocast_server.media.rate_limiter import RateLimiter
from egocast_server.monitoring.connection_stats import ConnectionStats
from egocast_server.settings import Settings

type DataHandler = Callable[[bytes | str], None]
type MessageHandler = Callable[[Message], None]

MAX_MESSAGES_PER_S = 2000
_MAX_ERRORS_PER_INTERVAL = 10
_MAX_BUFFERED_BYTES = 1 << 20
_MAX_QUOTED_TYPE_CHARACTERS = 40
_CLOSE_TIMEOUT_S = 0.5
_MAX_CLIENT_STATS_PER_S = 2
_MAX_REPORTED_DURATION_S = 10.0
_log = logging.getLogger(__name__)


class Connection:
    """The server's end of a peer connection. An invalid message gets an `error` reply, and has no other effect.

    Args:
        peer: The peer connection, before negotiation.
        settings: The source of the message size limit and the heartbeat timeout.
        identity: The client's identity, for the log.
        has_channels: False for a WHIP sender, whose heartbeat is its video, and whose first error is logged.
    """

    def __init__(self, peer: Peer, settings: Settings, identity: str, has_channels: bool) -> None:
        self.peer = peer
        self.has_channels = has_channels
        self.clock_mapper = ClockMapper()
        self.stats = ConnectionStats()
        self.close_error: EgocastError | None = None
        self.last_error: EgocastError | None = None
        self.message_handlers: dict[str, MessageHandler] = {"ping": self._handle_ping, "leave": self._handle_leave}
        """The handler of each type of control message."""
        self.on_tracking: MessageHandler = self._reject_tracking

        self._settings = settings
        self._identity = identity
        self._reconnect_reason: EgocastError | None = None
        self._message_limiter = RateLimiter(MAX_MESSAGES_PER_S, "messages")
        self._client_stats_limiter = RateLimiter(_MAX_CLIENT_STATS_PER_S, "client statistics")

        # Reset once per heartbeat interval.
        self._has_received_message = False
        self._has_received_video = False
        self._sent_error_messages: set[str] = set()

        self._opened = asyncio.Event()
        self._ended = asyncio.Event()
        self._remote_closed = asyncio.Event()

        peer.connection.on("connectionstatechange", self._handle_state_change)
        peer.control.on("open", self._opened.set)
        peer.control.on("close", self._handle_channel_close)
        self.receive_data(peer.control, lambda data: self._handle_control_message(decode_message(data)))
        self.receive_data(peer.tracking, lambda data: self.on_tracking(decode_message(data)))

    @property
    def has_ended(self) -> bool:
        """Whether the server has stopped serving the client. This becomes true before the transport closes."""
        return self._ended.is_set()

    def receive_data(self, channel: RTCDataChannel, handler: DataHandler) -> None:
        """Pass each message on `channel` that is within the limits to `handler`, and report the errors it raises."""
        channel.on("message", lambda data: self._dispatch_message(data, handler))

    def send_message(self, message: bytes) -> None:
        """Send `message` on the control channel. Before the channel opens and after the end, it is discarded."""
        if self.peer.control.bufferedAmount > _MAX_BUFFERED_BYTES:
            self.request_close(DisconnectedError("the client has stopped reading its control channel"))
        if not self.has_ended:
            self.peer.send_control(message)

    def report_error(self, error: EgocastError) -> None:
        """Send a non-fatal `error` message. The same text is sent at most once per heartbeat interval."""
        if not self.has_channels and self.last_error is None:
            _log.warning("the stream of %r has a problem: %s", self._identity, error)
        self.last_error = error
        error_message = str(error)
        if error_message not in self._sent_error_messages and len(self._sent_error_messages) < _MAX_ERRORS_PER_INTERVAL:
            self._sent_error_messages.add(error_message)
            self.send_message(_encode_error(error, fatal=False))

    def request_reconnect(self, reason: EgocastError) -> None:
        """Ask the client to join again. It is served until it has, so that the room sees no departure."""
        self._reconnect_reason = reason
        self.send_message(_encode_error(reason, fatal=True))

    def record_video_frame(self) -> None:
        """Record the arrival of a video frame, which is the heartbeat of a WHIP sender."""
        self._has_received_video = True

    def count_message(self) -> None:
        """Count one incoming message, and raise `LimitError` above `MAX_MESSAGES_PER_S`."""
        self._has_received_message = True
        self._message_limiter.acquire_permit(time.monotonic())

    def request_close(self, error: EgocastError | None) -> None:
        """Stop serving the client. Only the first call sets `close_error`."""
        if not self.has_ended:
            self.close_error = error
            self._ended.set()

    async def run_until_closed(self) -> None:
        """Monitor the heartbeat until the connection ends.

        Idle time is counted in intervals and not read from the clock, so a stalled event loop causes no timeout.
        """
        idle_s = 0.0
        while not await _wait_for_event(self._ended, PING_INTERVAL_S):
            is_alive = self._has_received_message if self.has_channels else self._has_received_video
            idle_s = 0 if is_alive else idle_s + PING_INTERVAL_S
            if idle_s >= self._settings.heartbeat_timeout_s:
                self.request_close(self._create_timeout_error(idle_s))
            self._has_received_message = False
            self._has_received_video = False
            self._sent_error_messages.clear()

    async def close(self) -> None:
        """Send `close_error` to the client, wait briefly for it to disconnect, and close the transport."""
        self.request_close(None)
        if self.close_error and self.has_channels and await _wait_for_event(self._opened, _CLOSE_TIMEOUT_S):
            self.peer.send_control(_encode_error(self.close_error, fatal=True))
            await _wait_for_event(self._remote_closed, _CLOSE_TIMEOUT_S)
        await self.peer.connection.close()

    def _create_timeout_error(self, idle_s: float) -> DisconnectedError:
        if self.has_channels:
            return DisconnectedError(f"no message for {idle_s:g} s; send a ping every second")
        return DisconnectedError(f"no video for {idle_s:g} s; send a keyframe every second")

    def _handle_channel_close(self) -> None:
        self._remote_closed.set()
        self.request_close(None)

    def _handle_state_change(self) -> None:
        if self.peer.connection.connectionState in ("failed", "closed"):
            self._handle_channel_close()

    def _dispatch_message(self, data: bytes | str, handler: DataHandler) -> None:
        if self.has_ended:
            return
        try:
            self.count_message()
            max_bytes = self._settings.max_message_bytes
            if len(data) > max_bytes:
                raise LimitError(f"a message is {len(data)} bytes; the limit is {max_bytes}")
            handler(data)
        except EgocastError as error:
            self.report_error(error)

    def _handle_control_message(self, message: Message) -> None:
        message_type = message.get("type")
        if not isinstance(message_type, str):
            raise InputError("a message needs a type")
        if message_type not in self.message_handlers:
            raise InputError(f"unknown message type {message_type[:_MAX_QUOTED_TYPE_CHARACTERS]!r}")
        self.message_handlers[message_type](message)

    def _handle_ping(self, message: Message) -> None:
        if message.get("offset_s") is not None:
            self.clock_mapper.measured_offset_s = parse_seconds(message, "offset_s")
        sent_s = parse_seconds(message, "sent_s")
        self.send_message(encode_message(type="pong", sent_s=sent_s, server_s=time.monotonic()))
        self._record_client_stats(message)
        if self._reconnect_reason:  # The first request is lost if the channel was not open yet.
            self.request_reconnect(self._reconnect_reason)

    def _handle_leave(self, message: Message) -> None:
        self.request_close(None)

    def _record_client_stats(self, ping: Message) -> None:
        """Record the durations in `ping`, limited in value and rate so that one client cannot skew the histograms."""
        durations_s = {
            key: min(max(parse_seconds(ping, key), 0), _MAX_REPORTED_DURATION_S)
            for key in ("round_trip_s", "latency_s")
            if ping.get(key) is not None
        }
        if not durations_s or not self._client_stats_limiter.try_acquire_permit(time.monotonic()):
            return
        if "round_trip_s" in durations_s:
            self.stats.record_round_trip(durations_s["round_trip_s"])
        if "latency_s" in durations_s:
            self.stats.record_stage_duration("capture_to_viewer", durations_s["latency_s"])

    def _reject_tracking(self, message: Message) -> None:
        raise InputError("this connection is a viewer's; join with a rig to send tracking")


def _encode_error(error: EgocastError, fatal: bool) -> bytes:
    return encode_message(type="error", code=error.code, message=str(error), fatal=fatal)


async def _wait_for_event(event: asyncio.Event, timeout_s: float) -> bool:
    """Return whether `event` is set within `timeout_s`."""
    with suppress(TimeoutError):
        async with asyncio.timeout(timeout_s):
            await event.wait()
    return event.is_set()
