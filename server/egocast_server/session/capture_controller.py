"""Decides what a worker collects for an avatar: keyframes for a build or for verifying the wearer, or a height.

It also requests the video resolution that this needs.
"""

import asyncio
import itertools
import logging
import time
from collections.abc import Callable, Coroutine
from dataclasses import dataclass
from typing import NamedTuple

from egocast.devices.rig import Rig
from egocast.errors import EgocastError
from egocast.protocol.messages import encode_message
from egocast_engines.avatar import BuildInput
from egocast_engines.avatar.observation.keyframe_selector import MAX_KEYFRAME_SIDE_PX
from egocast_engines.tracker.canonical_views import compute_min_video_scale
from egocast_engines.tracker.frame_converter import create_view_layout
from egocast_server.auth.scoped_name import ScopedName
from egocast_server.avatars.capture_schedule import CapturePhase, get_capture_phase
from egocast_server.avatars.service import AvatarService
from egocast_server.media.connection import Connection
from egocast_server.storage.records import AvatarRecord
from egocast_server.tracking.messages import CaptureConfig, HeightMeasured, SelectedKeyframes, VideoDemand

_VERIFICATION_INTERVAL_S = 300.0
_MAX_VERIFICATION_ATTEMPTS = 3
_log = logging.getLogger(__name__)


@dataclass
class _Capture:
    """One run of keyframe capture."""

    selection_id: int
    schedule_start_s: float


@dataclass
class _Verification:
    """One check that the wearer still matches a final avatar."""

    selection_id: int
    start_s: float
    attempt_count: int = 0
    is_comparing: bool = False


class _VideoRequest(NamedTuple):
    scale: float
    is_capturing: bool
    permits_views: bool


def _compute_capture_scale(rig: Rig) -> float:
    """Return the smallest scale at which no camera has fewer pixels than a keyframe keeps."""
    side_px = min((max(camera.size) for camera in rig.cameras.values()), default=MAX_KEYFRAME_SIDE_PX)
    return min(MAX_KEYFRAME_SIDE_PX / side_px, 1.0)


class CaptureController:
    """Each activity has an id, so a result that arrives after its activity has been replaced is discarded."""

    def __init__(self, avatars: AvatarService, owner: ScopedName, rig: Rig, connection: Connection) -> None:
        self._avatars = avatars
        self._owner = owner
        self._has_cameras = bool(rig.cameras)
        self._connection = connection
        self._tracking_scale = compute_min_video_scale(rig.cameras) if rig.cameras else 1.0
        self._capture_scale = _compute_capture_scale(rig)
        self._view_layout = create_view_layout(rig.cameras)
        self._avatar = AvatarRecord()
        self._create_id: Callable[[], int] = itertools.count().__next__
        self._capture: _Capture | None = None
        self._verification: _Verification | None = None
        self._height_id: int | None = None
        self._submission_id = self._create_id()
        self._requested_video: _VideoRequest | None = None
        self._tasks: set[asyncio.Task[None]] = set()
        connection.peer.control.on("open", self._send_video_request)

    def set_avatar(self, avatar: AvatarRecord) -> None:
        """Record the avatar that the room sees, and start the measurement or the verification that it needs."""
        self._avatar = avatar
        self._height_id = self._create_id() if avatar.height_source == "assumed" else None
        self._schedule_verification(delay_s=0)

    def set_enabled(self, enabled: bool) -> None:
        """Discard the captured keyframes, and restart or stop capture for a build."""
        was_capturing = self._capture is not None
        self._capture = _Capture(self._create_id(), time.monotonic()) if enabled and self._has_cameras else None
        self._schedule_verification(delay_s=_VERIFICATION_INTERVAL_S if was_capturing else 0)

    def update_config(self, now_s: float, demand: VideoDemand) -> CaptureConfig:
        """Return what the worker must collect at `now_s`, and request the video that this and `demand` need."""
        selection_id = None
        is_paused = False
        can_submit = False
        is_capturing = False
        if capture := self._capture:
            if self._avatar.quality == "placeholder":
                capture.schedule_start_s = now_s
            phase = get_capture_phase(now_s - capture.schedule_start_s)
            selection_id = capture.selection_id
            is_paused = phase is not CapturePhase.ACTIVE
            can_submit = self._avatars.can_enqueue_build(self._owner)
            is_capturing = phase is not CapturePhase.IDLE
        elif (verification := self._verification) and now_s >= verification.start_s:
            selection_id = verification.selection_id
            can_submit = not verification.is_comparing

        # The tracker's resolution costs less at every stage.
        scale = max(self._capture_scale if is_capturing else 0, self._tracking_scale, demand.min_scale)
        is_selecting = selection_id is not None and not is_paused
        request = _VideoRequest(scale, is_capturing, not (is_capturing or is_selecting or demand.needs_images))
        if request != self._requested_video:
            self._requested_video = request
            self._send_video_request()
        submission_id = self._submission_id if can_submit else None
        return CaptureConfig(scale, selection_id, is_paused, submission_id, self._height_id)

    def handle_keyframes(self, message: SelectedKeyframes) -> None:
        """Start the build or the comparison that the keyframes were selected for."""
        self._submission_id = self._create_id()
        if self._capture and self._capture.selection_id == message.selection_id:
            self._avatars.start_build(self._owner, message.build_input)
        elif (verification := self._verification) and verification.selection_id == message.selection_id:
            verification.attempt_count += 1
            verification.is_comparing = True
            self._start_task(self._verify_wearer(verification, message.build_input))

    def handle_height(self, message: HeightMeasured) -> None:
        """Rescale the photo avatar that the height was measured for."""
        if message.height_id == self._height_id:
            self._height_id = None
            self._start_task(self._apply_height(message.eye_height_m))

    def _send_video_request(self) -> None:
        if not (self._has_cameras and self._requested_video):
            return
        scale, is_capturing, permits_views = self._requested_video
        fields: dict[str, object] = {"scale": scale, "tracking_scale": self._tracking_scale, "capturing": is_capturing}
        if permits_views and self._view_layout:
            fields["views"] = self._view_layout.to_dict()
        self._connection.send_message(encode_message(type="video", **fields))

    def _schedule_verification(self, delay_s: float) -> None:
        """Only a final avatar from video is verified. A record without `height_source` may be from video."""
        is_automatic = self._avatar.quality == "final" and self._avatar.height_source in ("measured", None)
        if is_automatic and self._has_cameras and self._capture is None:
            self._verification = _Verification(self._create_id(), time.monotonic() + delay_s)
        else:
            self._verification = None

    async def _verify_wearer(self, verification: _Verification, build_input: BuildInput) -> None:
        """If the wearer differs, the avatar service enables capture, which replaces `verification`."""
        result = await self._avatars.verify_wearer(self._owner, build_input)
        if verification is not self._verification:
            return
        if result == "unknown" and verification.attempt_count < _MAX_VERIFICATION_ATTEMPTS:
            verification.is_comparing = False
        else:
            self._schedule_verification(delay_s=_VERIFICATION_INTERVAL_S)

    async def _apply_height(self, eye_height_m: float) -> None:
        try:
            await self._avatars.apply_measured_height(self._owner, eye_height_m)
        except (EgocastError, OSError) as error:
            _log.warning("the avatar of %r could not be rescaled: %s", self._owner.name, error)

    def _start_task(self, coroutine: Coroutine[None, None, None]) -> None:
        task = asyncio.create_task(coroutine)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
