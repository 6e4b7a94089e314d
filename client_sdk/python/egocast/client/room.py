"""A client's session in a room, across any number of connections."""

import asyncio
import logging
import random
import secrets
from collections.abc import Callable, Sequence
from typing import Any, Self, Unpack

from numpy.typing import ArrayLike

from egocast.client.avatar_downloader import AvatarDownloader
from egocast.client.clock_sync import ClockSync
from egocast.client.connection import Connection
from egocast.client.events import Signal
from egocast.client.expression_sender import ExpressionSender
from egocast.client.http_client import HttpClient
from egocast.client.participant import Participant
from egocast.client.room_api import RoomApi
from egocast.client.room_options import RoomOptions, apply_default_options
from egocast.client.roster import Roster
from egocast.client.token_provider import TokenCallback
from egocast.errors import DisconnectedError, EgocastError, FullError, InputError, create_error_from_code
from egocast.expression.expression import Expression
from egocast.media.opus_audio import OpusAudio, convert_to_float_samples
from egocast.protocol.messages import Message, encode_app_message, encode_mute_message
from egocast.webrtc.encoded_audio import VoicePacket
from egocast.webrtc.peer import Peer

_INITIAL_BACKOFF_S = 0.25
_MAX_BACKOFF_S = 5.0
_SESSION_ID_BYTES = 12
_RETRYABLE_ERRORS = (DisconnectedError, FullError, EgocastError)
"""Only these exact types are retryable. Their other subclasses are permanent."""
_logger = logging.getLogger(__name__)


class Room(RoomApi):
    """A session in the room that the token names: `async with Room(url, token) as room`.

    An object can join only once. After a lost connection it reconnects until it succeeds or receives a permanent
    error. Any thread may call the `send_` methods and `set_muted`.

    Attributes:
        api: The HTTP client. Assign `api.token` to renew the token.
        clock: The clock of every time that the room accepts or returns.
        on_join: A participant has joined, or was present when this client connected.
        on_leave: A participant has left.
        on_change: A field of a participant's roster entry has changed, such as `place`, `muted` or `recording`.
        on_avatar: A participant's `avatar` has changed. It is None if its replacement could not be downloaded.
        on_speaking: A participant has started or stopped speaking.
        on_pose: A participant's newest pose has arrived, as a `PoseUpdate`.
        on_expression: A participant's hands, face or gaze have changed. It needs the option `expression`.
        on_audio: A packet of a participant's audio has arrived, as mono float32 samples at 48 kHz.
        on_message: An application message has arrived from a participant.
        on_muted_by_host: A host has muted the local participant. `set_muted(False)` unmutes.
        on_removed: The server is ending this session, for the reason "host", "operator" or "room_ended".
        on_reconnecting: The connection was lost because of the given error, and the room is reconnecting.
        on_reconnected: The room has reconnected.
        on_error: An operation failed, and the connection continues. The error is also logged.
    """

    def __init__(self, url: str | Sequence[str], token: str | TokenCallback, **options: Unpack[RoomOptions]) -> None:
        """Create a room without connecting.

        Args:
            url: The server's base URL. Several, as a sequence or separated by commas, are tried in order.
            token: An access token, which names the room, the identity and the roles. It may also be a function,
                synchronous or not, that is called for the first token and whenever the server rejects one.
            **options: See `RoomOptions`.

        Raises:
            InputError: `url` is not an HTTP or HTTPS URL.
        """
        self._options = apply_default_options(options)
        self.api = HttpClient(url, token)
        self.clock = self._options["clock"]

        self._roster = Roster()
        self.on_join = self._roster.on_join
        self.on_leave = self._roster.on_leave
        self.on_change = self._roster.on_change
        self.on_speaking = self._roster.on_speaking
        self.on_pose = self._roster.on_pose
        self.on_expression = self._roster.on_expression
        self.on_audio = self._roster.on_audio
        self.on_message = self._roster.on_message
        self.on_avatar = Signal[[Participant]]()
        self.on_muted_by_host = Signal[[]]()
        self.on_removed = Signal[[str]]()
        self.on_reconnecting = Signal[[EgocastError]]()
        self.on_reconnected = Signal[[]]()
        self.on_error = Signal[[EgocastError]]()

        self._session_id = secrets.token_urlsafe(_SESSION_ID_BYTES)
        self._is_muted = not self._options["voice"]
        self._connection: Connection | None = None
        self._audio: OpusAudio | None = None
        self._reconnect_task: asyncio.Task[None] | None = None
        self._closed = asyncio.Event()
        self._failure: EgocastError | None = None
        self._message_handlers: dict[str, Callable[[Message], None]] = {
            "error": self._handle_error_message,
            "muted": self._handle_muted_message,
            "removed": lambda message: self.on_removed.emit(message["reason"]),
        }
        self._expression_sender = ExpressionSender(self._send_expression_record, self.clock)

        self._avatar_downloader = AvatarDownloader(self.api, self.on_avatar.emit, self._report_error)
        if self._options["download_avatars"]:
            self.on_join(self._avatar_downloader.update_avatar)
            self.on_change(self._avatar_downloader.update_avatar)
            self.on_leave(self._avatar_downloader.cancel_download)

    async def __aenter__(self) -> Self:
        """Call `connect`."""
        await self.connect()
        return self

    async def __aexit__(self, *_: object) -> None:
        """Call `close`."""
        await self.close()

    @property
    def participants(self) -> dict[str, Participant]:
        """The participants by identity, including the local one. Any thread may iterate over this snapshot."""
        return self._roster.participants

    @property
    def me(self) -> Participant | None:
        """The local participant, or None before the first connection succeeds."""
        return self._roster.local_participant

    @property
    def recorders(self) -> list[Participant]:
        """The participants who have declared that they record the room. Show them to the user."""
        return [participant for participant in self.participants.values() if participant.recording]

    @property
    def audio_recorders(self) -> list[Participant]:
        """The `recorders` who also keep the voices."""
        return [participant for participant in self.recorders if participant.recording_audio]

    @property
    def connected(self) -> bool:
        """False before `connect`, while reconnecting, and after closing."""
        return bool(self._connection and self._connection.is_connected) and not self.closed

    @property
    def closed(self) -> bool:
        """True once the session has ended permanently."""
        return self._closed.is_set()

    @property
    def clock_sync(self) -> ClockSync:
        """The round-trip time to the server, and the offset of its clock."""
        return self._require_connection().clock_sync

    async def connect(self) -> None:
        """Join the room, and wait until the roster is complete and the clocks are synchronized.

        It does not retry, and a failure closes the room.

        Raises:
            TokenError: The token is not valid.
            GrantError: The token lacks a role that this client needs.
            FullError: The room or the service has no free capacity.
            DisconnectedError: The server is unreachable, or this object has already been used.
        """
        if self._connection or self.closed:
            raise DisconnectedError("this object has been used; create a new one to join again")
        self._loop = asyncio.get_running_loop()
        try:
            connection = await self._open_connection()
        except BaseException:
            await self.close()
            raise
        self._reconnect_task = asyncio.create_task(self._run_reconnect_loop(connection))

    async def close(self) -> None:
        """Leave the room and release all resources. Calling it again has no effect."""
        self._closed.set()
        self._expression_sender.close()
        if self._reconnect_task:
            self._reconnect_task.cancel()
            await asyncio.gather(self._reconnect_task, return_exceptions=True)
        await self._avatar_downloader.close()
        if self._connection:
            await self._connection.close()
        await self.api.close()

    async def wait_closed(self) -> None:
        """Wait until the session has ended.

        Raises:
            EgocastError: The cause, if the session was not ended by `close`.
        """
        await self._closed.wait()
        if self._failure:
            raise self._failure

    def send_message(self, data: str | bytes, to: str | None = None) -> None:
        """Send an application message on the reliable channel.

        Args:
            data: At most 1,024 bytes. A string is measured in UTF-8.
            to: The identity of the recipient. By default, all other participants receive the message.

        Raises:
            LimitError: `data` is too long.
            DisconnectedError: The room is not connected, which includes while it is reconnecting.
        """
        connection = self._require_connection()
        message = encode_app_message(data, to)
        if not connection.is_connected:
            raise DisconnectedError("the message was not sent: the room is reconnecting")
        self._loop.call_soon_threadsafe(connection.peer.send_control, message)

    def send_expression(self, expression: Expression) -> None:
        """Set the local participant's hands, face and gaze, which hold until the next call.

        Call it for every sample: one that differs from the previous only by noise is not sent.

        Raises:
            DisconnectedError: The room has not connected, or is closed.
        """
        self._require_connection()
        self._loop.call_soon_threadsafe(self._expression_sender.submit, expression)

    def send_audio(self, samples: ArrayLike) -> None:
        """Send the microphone's next samples. They are dropped while muted or reconnecting.

        Args:
            samples: Mono audio at 48 kHz, of shape (N,) for any N: int16, or floats from -1 to 1.

        Raises:
            InputError: The room was created without `voice`, or `samples` has another shape or dtype.
            DisconnectedError: The room has not connected, or is closed.
        """
        connection = self._require_connection()
        if not self._audio:
            raise InputError("this connection has no voice; pass voice=True")
        if connection.is_connected and not self._is_muted:
            self._loop.call_soon_threadsafe(self._audio.send_samples, convert_to_float_samples(samples))

    def set_muted(self, muted: bool) -> None:
        """Mute or unmute the microphone, and notify the other participants.

        Raises:
            DisconnectedError: The room has not connected, or is closed.
        """
        connection = self._require_connection()
        self._is_muted = muted
        self._loop.call_soon_threadsafe(self._send_mute_state, connection)

    def _prepare_peer(self, peer: Peer) -> dict[str, Any]:
        """Add a subclass's media tracks to a new `peer`, and return its additional fields of the join request."""
        return {}

    def _require_connection(self) -> Connection:
        if self._connection is None or self.closed:
            raise self._failure or DisconnectedError("not connected; use `async with`, or call `connect` first")
        return self._connection

    async def _open_connection(self) -> Connection:
        options = self._options
        connection = Connection(
            self.clock,
            options["silence_s"],
            self._handle_control_message,
            self._roster.handle_pose,
            self._roster.handle_expression,
        )
        self._connection = connection
        self._roster.clear_member_ids()
        request = self._build_join_request() | self._prepare_peer(connection.peer)
        if options["voice"]:
            self._audio = OpusAudio(connection.peer, self._roster.handle_audio, self._handle_voice_packet)
        await connection.join_room(self.api, request, options["timeout_s"], options["relay_only"])
        if self._is_muted != request["muted"]:
            self._send_mute_state(connection)
        self._expression_sender.resend()
        return connection

    def _build_join_request(self) -> Message:
        options = self._options
        request: Message = {"session": self._session_id, "muted": self._is_muted, "recording": options["recording"]}
        optional_fields = {
            "expression": options["expression"],
            "recording_audio": options["recording_audio"],
            "body": options["body"],
            "name": options["name"],
            "metadata": self.me.metadata if self.me else options["metadata"],
        }
        request |= {key: value for key, value in optional_fields.items() if value}
        if self.me:
            request |= {"resume": True, "seat": self.me.member.seat}
        return request

    async def _run_reconnect_loop(self, connection: Connection) -> None:
        try:
            while True:
                await connection.ended.wait()
                assert connection.failure
                connection = await self._reconnect_with_backoff(connection.failure)
        except EgocastError as error:
            self._failure = error
        finally:
            self._closed.set()
            await self._avatar_downloader.close()

    def _should_reconnect(self, error: EgocastError) -> bool:
        return self._options["reconnect"] and type(error) in _RETRYABLE_ERRORS

    async def _reconnect_with_backoff(self, cause: EgocastError) -> Connection:
        if self._should_reconnect(cause):
            _logger.warning("%s; reconnecting", cause)
            self.on_reconnecting.emit(cause)
        self.api.deprioritize_url(self.api.url)
        backoff_s = _INITIAL_BACKOFF_S
        while self._should_reconnect(cause):
            # The previous connection stays open until the new one replaces it, so the others receive no leave event.
            previous_connection = self._require_connection()
            try:
                await asyncio.sleep(random.uniform(backoff_s / 2, backoff_s))
                connection = await self._open_connection()
                self.on_reconnected.emit()
                return connection
            except EgocastError as error:
                cause = error
                backoff_s = min(2 * backoff_s, _MAX_BACKOFF_S)
            finally:
                await previous_connection.close()
        await self._require_connection().close()
        raise cause

    def _send_mute_state(self, connection: Connection) -> None:
        connection.peer.send_control(encode_mute_message(self._is_muted))

    def _send_expression_record(self, record: bytes) -> None:
        if self._connection and self._connection.is_connected:
            self._connection.peer.send_expression(record)

    def _handle_voice_packet(self, packet: VoicePacket) -> None:
        """Receive an Opus packet before it is decoded, in a subclass that stores packets."""

    def _handle_muted_message(self, message: Message) -> None:
        self._is_muted = True
        self.on_muted_by_host.emit()

    def _handle_control_message(self, message: Message) -> None:
        handler = self._message_handlers.get(message["type"], self._roster.handle_message)
        handler(message)

    def _handle_error_message(self, message: Message) -> None:
        self._report_error(create_error_from_code(message["code"], message["message"]))

    def _report_error(self, error: EgocastError) -> None:
        _logger.warning("%s", error)
        self.on_error.emit(error)
