"""One WebRTC session with the server. A `Room` creates a new one for each reconnection."""

import asyncio
from collections.abc import Callable, Mapping
from itertools import count

from aiortc import RTCSessionDescription

from egocast.client.clock_sync import ClockSync
from egocast.client.http_client import HttpClient
from egocast.errors import DisconnectedError, EgocastError, create_error_from_code
from egocast.protocol.expression_codec import ExpressionUpdate, decode_expressions
from egocast.protocol.messages import PING_INTERVAL_S, Message, decode_message, encode_ping_message
from egocast.protocol.pose_codec import PoseUpdate, decode_poses
from egocast.webrtc.congestion_feedback import offer_transport_feedback
from egocast.webrtc.ice_gathering import restrict_ice_candidates
from egocast.webrtc.peer import Peer

_INITIAL_PING_COUNT = 5
_INITIAL_PING_INTERVAL_S = 0.05
_MIN_IDLE_TIMEOUT_S = 2 * PING_INTERVAL_S
_IDLE_CHECK_INTERVAL_S = 0.25


class Connection:
    """Runs the heartbeat and the clock synchronization, and passes other messages and poses to callbacks."""

    def __init__(
        self,
        clock: Callable[[], float],
        idle_timeout_s: float,
        on_message: Callable[[Message], None],
        on_pose: Callable[[PoseUpdate, float], None],
        on_expression: Callable[[ExpressionUpdate], None],
    ) -> None:
        """Create the peer connection. `on_pose` receives a pose and its arrival time, both on `clock`."""
        self.peer = Peer()
        self.clock_sync = ClockSync()
        self.failure: EgocastError | None = None
        self.ended = asyncio.Event()
        self._clock = clock
        self._idle_timeout_s = idle_timeout_s
        self._on_message = on_message
        self._on_pose = on_pose
        self._on_expression = on_expression
        self._has_received_welcome = False
        self._pending_stats: dict[str, float] = {}
        self._handshake_done = asyncio.Event()
        self._heartbeat_tasks: list[asyncio.Task[None]] = []
        self.peer.control.on("open", self._start_heartbeat)
        self.peer.control.on("message", self._handle_control_data)
        self.peer.control.on(
            "close", lambda: self._mark_ended(DisconnectedError("the connection to the server was lost"))
        )
        self.peer.poses.on("message", self._handle_pose_bundle)
        self.peer.expression.on("message", self._handle_expression_bundle)

    @property
    def is_connected(self) -> bool:
        """True from the end of `join_room` until the connection ends."""
        return self._handshake_done.is_set() and not self.ended.is_set()

    async def join_room(
        self, http_client: HttpClient, request: Mapping[str, object], timeout_s: float, relay_only: bool
    ) -> None:
        """Send the join `request`, and wait until the roster is complete and the clocks are synchronized."""
        connection = self.peer.connection
        offer = await connection.createOffer()
        offer_sdp = offer_transport_feedback(offer.sdp)
        response = await http_client.send_request("POST", "join", {"offer": offer_sdp, **request})
        try:
            answer = response.json()["answer"]
            restrict_ice_candidates(self.peer, answer, response.json()["ice_servers"], relay_only)
            await connection.setLocalDescription(offer)
            await connection.setRemoteDescription(RTCSessionDescription(answer, "answer"))
        except EgocastError:
            raise
        except (ValueError, LookupError, TypeError, OSError) as error:  # A captive portal responds with an HTML page.
            raise DisconnectedError(f"the answer from {http_client.url} cannot be used: {error!r}") from None
        try:
            await asyncio.wait_for(self._handshake_done.wait(), timeout_s)
        except TimeoutError:
            raise DisconnectedError("the server answered, but its UDP media port cannot be reached") from None
        if self.failure:
            raise self.failure

    async def close(self) -> None:
        """Close the peer connection."""
        self._mark_ended(DisconnectedError("the connection was closed"))
        await asyncio.shield(self.peer.connection.close())

    def _mark_ended(self, failure: EgocastError) -> None:
        self.failure = self.failure or failure
        self.ended.set()
        self._handshake_done.set()
        for task in self._heartbeat_tasks:
            task.cancel()

    def _start_heartbeat(self) -> None:
        self._heartbeat_tasks = [
            asyncio.create_task(self._run_ping_loop()),
            asyncio.create_task(self._monitor_idle_timeout()),
        ]

    async def _run_ping_loop(self) -> None:
        for ping_index in count():
            self.peer.send_control(encode_ping_message(self._clock(), self.clock_sync.offset_s, **self._pending_stats))
            self._pending_stats.clear()
            await asyncio.sleep(_INITIAL_PING_INTERVAL_S if ping_index < _INITIAL_PING_COUNT else PING_INTERVAL_S)

    async def _monitor_idle_timeout(self) -> None:
        """End the connection when no packet arrives. It counts checks, so a stalled event loop causes no timeout."""
        packet_count = self.peer.packets_received
        idle_s = 0.0
        while idle_s < max(self._idle_timeout_s, _MIN_IDLE_TIMEOUT_S):
            await asyncio.sleep(_IDLE_CHECK_INTERVAL_S)
            is_idle = packet_count == self.peer.packets_received
            idle_s = idle_s + _IDLE_CHECK_INTERVAL_S if is_idle else 0.0
            packet_count = self.peer.packets_received
        self._mark_ended(DisconnectedError(f"nothing from the server for {idle_s:g} s"))

    def _handle_control_data(self, data: bytes) -> None:
        if self.ended.is_set():
            return
        message = decode_message(data)
        if message["type"] == "pong":
            self.clock_sync.add_sample(message["sent_s"], message["server_s"], self._clock())
            self._pending_stats["round_trip_s"] = float(self._clock() - message["sent_s"])
            if self._has_received_welcome:
                self._handshake_done.set()
        elif message["type"] == "error" and message["fatal"]:
            self._mark_ended(create_error_from_code(message["code"], message["message"]))
        else:
            self._has_received_welcome |= message["type"] == "welcome"
            self._on_message(message)

    def _handle_pose_bundle(self, bundle: bytes) -> None:
        now_s = self._clock()
        offset_s = self.clock_sync.offset_s
        if offset_s is not None and not self.ended.is_set():
            for update in decode_poses(bundle, now_s, offset_s):
                if update.from_video or update.pose.confidence:
                    self._pending_stats["latency_s"] = float(now_s - update.pose.time_s)
                self._on_pose(update, now_s)

    def _handle_expression_bundle(self, bundle: bytes) -> None:
        offset_s = self.clock_sync.offset_s
        if offset_s is not None and not self.ended.is_set():
            for update in decode_expressions(bundle, self._clock(), offset_s):
                self._on_expression(update)
