"""One connected headset: passes its input to a worker, and its poses and avatar to the room."""

import asyncio
import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from aiortc import RTCRtpReceiver

from egocast.client.expression_sender import ExpressionSender
from egocast.devices.rig import Rig
from egocast.errors import EgocastError
from egocast.protocol.expression_codec import read_capture_time_s
from egocast.protocol.messages import Message, parse_seconds, parse_tracking_message
from egocast_server.auth.tokens import TokenClaims
from egocast_server.media.clock_mapper import ClockMapper
from egocast_server.media.connection import Connection
from egocast_server.media.encoded_frame import EncodedFrame
from egocast_server.media.video_receiver import VideoReceiver
from egocast_server.rooms.registry import RoomMembership
from egocast_server.session.capture_controller import CaptureController
from egocast_server.session.expression_mixer import ExpressionMixer
from egocast_server.session.rig_checker import RigChecker
from egocast_server.session.services import NodeServices
from egocast_server.storage.records import AvatarRecord
from egocast_server.tracking.messages import (
    AddHeadset,
    CameraHandsEstimated,
    FrameDecoded,
    FrameDropped,
    HeadsetConfig,
    HeadsetError,
    HeadsetOutput,
    HeightMeasured,
    KeyframeRequest,
    RigObserved,
    SelectedKeyframes,
    TrackedPose,
    TrackingMessage,
    VideoDemand,
)
from egocast_server.workers.pool import WorkerLink

# The worker validates a message that has only these keys. Any other may hold an expression, which is published here.
_BODY_TRACKING_KEYS = frozenset(["time_s", "head", "left_wrist", "right_wrist", "head_orientation"])
# After a frame, the worker waits longer than this for the next one, and has no use for tracking until then.
_TRACKING_HOLD_S = 0.07


class HeadsetSession:
    """Holds all state that a replacement worker needs. The pool calls `attach_worker` before any input arrives.

    Attributes:
        frame_count: The number of frames that have been decoded.
    """

    def __init__(
        self,
        services: NodeServices,
        claims: TokenClaims,
        membership: RoomMembership,
        connection: Connection,
        rig: Rig,
        mixer: ExpressionMixer,
    ) -> None:
        self.frame_count = 0
        self._services = services
        self._claims = claims
        self._membership = membership
        self._connection = connection
        self._rig = rig
        self._mixer = mixer
        self._capture_controller = CaptureController(services.avatars, claims.owner, rig, connection)
        self._rig_checker = RigChecker(services.avatars, connection)
        self._http_clock_mapper = ClockMapper()
        self._expression_sender = ExpressionSender(self._publish_expression, time.monotonic)
        self._video_receivers: dict[tuple[str, ...], VideoReceiver] = {}
        self._tracking_count = 0
        self._held_tracking: list[TrackingMessage] = []
        self._hold_timer: asyncio.TimerHandle | None = None
        self._hold_until_s = -math.inf
        self._avatar_betas: tuple[float, ...] = ()
        self._is_link_lossy = False
        self._video_demand = VideoDemand()
        self._link: WorkerLink | None = None
        self._sent_config: HeadsetConfig | None = None
        connection.on_tracking = lambda message: self._handle_tracking(message, connection.clock_mapper)

    def get_status(self) -> dict[str, object]:
        """Return the fields of `GET /v1/headset` that this session knows."""
        member = self._membership.member
        last_error = self._connection.last_error
        return {
            "frames": self.frame_count,
            "tracking_samples": self._tracking_count,
            "avatar_quality": member.avatar_quality,
            "avatar_shape": member.avatar_shape,
            "problem": str(last_error) if last_error else None,
        }

    def is_authorized_by(self, claims: TokenClaims) -> bool:
        """Return whether the session is connected, and joined with a token issued no later than `claims`."""
        return not self._connection.has_ended and claims.issued_s >= self._claims.issued_s

    def report_error(self, error: EgocastError) -> None:
        """Report a non-fatal error to the headset."""
        self._connection.report_error(error)

    def end_session(self, error: EgocastError) -> None:
        """Disconnect the headset, with `error` as the reason."""
        self._connection.request_close(error)

    # Input

    @contextmanager
    def receive_video(self, receiver: RTCRtpReceiver, camera_names: tuple[str, ...]) -> Iterator[None]:
        """Pass the track of `receiver`, which stacks `camera_names`, to the worker for the duration of the block."""
        video_receiver = VideoReceiver(receiver, camera_names, self._connection, self._services.settings, self)
        self._video_receivers[camera_names] = video_receiver
        try:
            yield
        finally:
            video_receiver.close()

    def handle_encoded_frame(self, frame: EncodedFrame) -> None:
        """Pass `frame` to the worker, or skip to a keyframe if the worker is not reading."""
        self._hold_until_s = -math.inf if self._is_link_lossy else frame.arrival_s + _TRACKING_HOLD_S
        if not self._try_send_input(frame):
            self._connection.stats.record_dropped_frame("decoder_behind")
            self._video_receivers[frame.camera_names].request_keyframe()

    def set_link_lossy(self, is_lossy: bool) -> None:
        """Select the input buffer's timeout for stalled video."""
        self._is_link_lossy = is_lossy

    def handle_http_tracking(self, message: Message) -> None:
        """Accept a sample from `POST /v1/tracking`, whose `time_s` may be on any clock, or absent."""
        self._connection.count_message()
        message = {"time_s": time.monotonic(), **message}
        parse_tracking_message(message)  # The response to an invalid sample must be an error.
        self._handle_tracking(message, self._http_clock_mapper)

    def _handle_tracking(self, message: Message, clock_mapper: ClockMapper) -> None:
        now_s = time.monotonic()
        sender_time_s = parse_seconds(message, "time_s")
        expression = None
        if not _BODY_TRACKING_KEYS.issuperset(message):
            expression = parse_tracking_message(message).expression
            message = {key: value for key, value in message.items() if key in _BODY_TRACKING_KEYS}
        self._tracking_count += 1
        time_s = clock_mapper.convert_to_server_time(sender_time_s, now_s)
        self._held_tracking.append(TrackingMessage({**message, "time_s": time_s}, now_s))
        if now_s >= self._hold_until_s:
            self._try_send_input()
        elif not self._hold_timer:  # Sending it with the next frame saves the worker a wakeup.
            self._hold_timer = asyncio.get_running_loop().call_later(self._hold_until_s - now_s, self._try_send_input)
        if expression:
            self._expression_sender.submit(replace(expression, time_s=time_s))
        if not self._rig.cameras:
            self._connection.stats.record_stage_duration("uplink", now_s - time_s)

    # The worker

    def attach_worker(self, link: WorkerLink) -> None:
        """Send the headset's state to a new worker. One that replaces another also needs a keyframe."""
        if self._link:
            for video_receiver in self._video_receivers.values():
                video_receiver.request_keyframe()
        self._link = link
        self._sent_config = None
        self._video_demand = VideoDemand()
        link.send_messages(AddHeadset(self._rig, self._membership.member.id))
        self._update_config()

    def handle_worker_message(self, message: HeadsetOutput) -> None:
        """Handle a result of the headset's worker."""
        if self._connection.has_ended or not self._link:
            return
        match message:
            case TrackedPose():
                self._publish_pose(message)
            case FrameDecoded():
                self.frame_count += 1
                self._connection.stats.record_stage_duration("decode", message.decode_s)
            case FrameDropped():
                self._connection.stats.record_dropped_frame(message.reason)
            case KeyframeRequest():
                self._video_receivers[message.camera_names].request_keyframe()
            case CameraHandsEstimated():
                self._mixer.submit_camera_hands(message.expression)
            case VideoDemand():
                self._video_demand = message
                self._update_config()
            case HeadsetError(is_fatal=True):
                self.end_session(message.error)
            case HeadsetError():
                self.report_error(message.error)
            case SelectedKeyframes():
                self._capture_controller.handle_keyframes(message)
            case HeightMeasured():
                self._capture_controller.handle_height(message)
            case RigObserved():
                self._rig_checker.start_diagnosis(message.monitor, self._link.send_messages)

    def _try_send_input(self, *frames: EncodedFrame) -> bool:
        """Send the held tracking and `frames`, or discard them and return False if the worker is not reading."""
        if self._hold_timer:
            self._hold_timer.cancel()
            self._hold_timer = None
        held_tracking = self._held_tracking
        self._held_tracking = []
        link = self._link
        if link is None or link.handle.is_congested:
            return False
        if self._sent_config and self._sent_config.place != self._membership.member.place:
            self._update_config()
        link.send_messages(*held_tracking, *frames)
        return True

    def _update_config(self) -> None:
        if not self._link:
            return
        capture = self._capture_controller.update_config(time.monotonic(), self._video_demand)
        permits_camera_hands = self._services.settings.camera_hands and not self._mixer.has_device_hands
        place = self._membership.member.place
        config = HeadsetConfig(place, self._avatar_betas, self._is_link_lossy, permits_camera_hands, capture)
        if config != self._sent_config:
            self._sent_config = config
            self._link.send_messages(config)

    # Output

    def _publish_pose(self, result: TrackedPose) -> None:
        self._services.bus.publish_pose(self._membership.room, result.encoded_pose)
        stats = self._connection.stats
        stats.record_stage_duration("inference", result.inference_s)
        if result.queue_s is not None:
            stats.record_stage_duration("queue", result.queue_s)
        self._update_config()

    def _publish_expression(self, record: bytes) -> None:
        if not self._connection.has_ended:
            self._mixer.submit_device_record(record, read_capture_time_s(record, time.monotonic()))

    async def apply_avatar(self, avatar: AvatarRecord) -> None:
        """Publish `avatar` in the roster, and fit later poses to its shape, unless its height is only assumed."""
        self._avatar_betas = () if avatar.height_source == "assumed" else avatar.betas
        self._capture_controller.set_avatar(avatar)
        self._update_config()
        membership = self._membership
        await self._services.bus.update_member(membership.room, membership.member.id, avatar.get_roster_fields())

    def set_capture_enabled(self, enabled: bool) -> None:
        """Discard the captured keyframes, and restart or stop capture."""
        self._capture_controller.set_enabled(enabled)
        self._update_config()
