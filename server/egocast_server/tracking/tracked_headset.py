"""One headset in a worker: its decoders, input buffer, tracker state and avatar capture."""

import math
import time
from collections.abc import Mapping
from dataclasses import replace
from functools import partial

import numpy as np

from egocast.array_types import ImageArray
from egocast.body.pose import Pose
from egocast.errors import EgocastError, InputError
from egocast.protocol.messages import parse_tracking_message
from egocast.protocol.pose_codec import PoseUpdate, encode_pose
from egocast.recording.recording import SensorFrame
from egocast_engines.calibration.rig_monitor import RigMonitor
from egocast_engines.tracker import TrackerState
from egocast_engines.tracker.frame_converter import contains_canonical_views
from egocast_server.media.encoded_frame import EncodedFrame
from egocast_server.tracking.avatar_capture import AvatarCapture
from egocast_server.tracking.camera_hands import CameraHands
from egocast_server.tracking.channel import WorkerChannel
from egocast_server.tracking.input_buffer import InputBuffer
from egocast_server.tracking.messages import (
    AddHeadset,
    FrameDecoded,
    FrameDropped,
    HeadsetConfig,
    HeadsetError,
    HeadsetInput,
    RigDiagnosed,
    RigObserved,
    TrackedPose,
    TrackingMessage,
    VideoDemand,
    WorkerOptions,
)
from egocast_server.tracking.step_predictor import StepPredictor
from egocast_server.tracking.tracking_validator import TrackingValidator
from egocast_server.tracking.video_decoder import VideoDecoder

_DAMAGED_CONFIDENCE_FACTOR = 0.5
_DAMAGE_MARGIN_S = 0.01
_MAX_UNPAIRED_S = 3.0
_UNPAIRED_MESSAGE = (
    "only one camera is being tracked, because the two tracks have no frames with matching capture times; "
    "send both, and keep their delays within 0.5 s of each other"
)


class TrackedHeadset:
    """All methods run on the worker's thread.

    Attributes:
        has_ended: Whether the headset has been closed. The worker then removes it.
        is_rig_check_pending: Whether the headset has sent video, and `start_rig_check` has not been called.
    """

    def __init__(self, headset_id: int, request: AddHeadset, options: WorkerOptions, channel: WorkerChannel) -> None:
        self.input_buffer = InputBuffer(len(request.rig.cameras))
        self.tracker_state = TrackerState(request.rig)
        self.has_ended = False
        self.is_rig_check_pending = False
        self.post_message = partial(channel.post_message, headset_id)
        self.call_soon_threadsafe = channel.call_soon_threadsafe
        self.camera_hands = CameraHands(request.rig, options.model_paths, self.post_message)
        self.step_predictor = StepPredictor()
        self._send_bulk_message = partial(channel.send_bulk_message, headset_id)
        self._rig = request.rig
        self._member_id = request.member_id
        self._options = options
        self._config = HeadsetConfig()
        self._decoders: dict[tuple[str, ...], VideoDecoder] = {}
        self._tracking_validator = TrackingValidator(self.report_error)
        self._avatar_capture = AvatarCapture(request.rig, self._send_bulk_message)
        self._rig_monitor: RigMonitor | None = None  # None before the check starts, and during each diagnosis.
        self._video_demand = VideoDemand()
        self._damaged_until_s = -math.inf  # Just after the capture time of the newest frame with a concealed loss.
        self._queued_since_s = math.inf  # When the newest frame would have been decoded, had it not waited.

    @property
    def video_scale(self) -> float:
        """The fraction of the rig's resolution that the headset is asked to send."""
        return self._config.capture.video_scale

    def close(self) -> None:
        """Stop the decoders."""
        self.has_ended = True
        for decoder in self._decoders.values():
            decoder.close()

    def report_error(self, error: EgocastError) -> None:
        """Report a non-fatal error to the sender."""
        self.post_message(HeadsetError(error, is_fatal=False))

    def end_session(self, error: EgocastError) -> None:
        """Disconnect the sender, with `error` as the reason."""
        self.post_message(HeadsetError(error, is_fatal=True))
        self.close()

    # Input

    def handle_message(self, message: HeadsetInput) -> None:
        """Handle a message from the event loop."""
        match message:
            case EncodedFrame():
                self._handle_encoded_frame(message)
            case TrackingMessage():
                self._handle_tracking(message)
            case HeadsetConfig():
                self._apply_config(message)
            case RigDiagnosed():
                self._rig_monitor = message.monitor
            case _:
                self.close()

    def handle_decoded_frames(
        self, frames: Mapping[str, ImageArray], capture_time_s: float, arrival_s: float, decode_s: float
    ) -> None:
        """Buffer the RGB images of one track, by camera name."""
        now_s = time.monotonic()
        self._queued_since_s = arrival_s + decode_s
        self.post_message(FrameDecoded(decode_s))
        if drop_reason := self.input_buffer.add_frames(frames, capture_time_s, now_s):
            self.post_message(FrameDropped(drop_reason))
        if now_s - self.input_buffer.unpaired_since_s > _MAX_UNPAIRED_S:
            self.report_error(InputError(_UNPAIRED_MESSAGE))

    def _handle_encoded_frame(self, frame: EncodedFrame) -> None:
        if frame.camera_names not in self._decoders:
            self.is_rig_check_pending |= not self._decoders
            cameras = {name: self._rig.cameras[name] for name in frame.camera_names}
            self._decoders[frame.camera_names] = VideoDecoder(cameras, self._options, self)
        if frame.is_damaged:
            self._damaged_until_s = frame.capture_time_s + _DAMAGE_MARGIN_S
        self._decoders[frame.camera_names].submit_frame(frame)

    def _handle_tracking(self, tracking: TrackingMessage) -> None:
        try:
            sample = self._tracking_validator.filter_sample(
                parse_tracking_message(tracking.message), tracking.arrival_s
            )
        except InputError as error:
            self.report_error(error)
            return
        if sample is not None:
            self.input_buffer.add_tracking(sample, tracking.arrival_s)

    def _apply_config(self, config: HeadsetConfig) -> None:
        if config.betas and config.betas != self._config.betas:
            self.tracker_state.set_shape(np.array(config.betas))
        self.input_buffer.is_lossy = config.is_link_lossy
        self._avatar_capture.apply_config(config.capture)
        self._config = config

    # Output

    def get_queue_delay_s(self, step_start_s: float) -> float:
        """Return how long the newest frame waited between its arrival at the event loop and `step_start_s`."""
        return step_start_s - self._queued_since_s

    def publish_pose(self, pose: Pose, from_video: bool, queue_s: float | None, inference_s: float) -> None:
        """Transform `pose` from the headset's space to the room's, encode it, and post it."""
        if pose.time_s < self._damaged_until_s:
            pose = replace(pose, confidence=_DAMAGED_CONFIDENCE_FACTOR * pose.confidence)
        update = PoseUpdate(self._member_id, self._config.place.transform_pose(pose), from_video)
        self.post_message(TrackedPose(encode_pose(update), queue_s, inference_s))

    def remove_unusable_images(self, sensor_frame: SensorFrame) -> SensorFrame:
        """Return `sensor_frame` without its images if only the tracker can use them: damaged ones, or views."""
        if sensor_frame.time_s < self._damaged_until_s or contains_canonical_views(sensor_frame.frames):
            return SensorFrame(sensor_frame.time_s, {}, sensor_frame.tracking)
        return sensor_frame

    def capture_keyframe(self, sensor_frame: SensorFrame, pose: Pose) -> None:
        """Offer a step's input and result for the avatar."""
        self._avatar_capture.add_frame(sensor_frame, pose, self.tracker_state.betas)

    # Optional work

    def start_rig_check(self) -> None:
        """Start collecting the observations from which the rig is diagnosed."""
        self.is_rig_check_pending = False
        self._rig_monitor = RigMonitor(self._rig, self._options.model_paths)

    def run_optional_work(self, sensor_frame: SensorFrame, pose: Pose, has_spare_time: bool) -> None:
        """Offer a step's input and result to the fingers and the rig check, and request the video that they need."""
        has_camera_hands = has_spare_time and self._config.permits_camera_hands
        self.camera_hands.add_step(sensor_frame, pose, self.tracker_state.posed_betas, has_camera_hands)
        self._observe_rig(sensor_frame)
        is_checking_rig = self._rig_monitor is not None and self._rig_monitor.needs_images(sensor_frame.time_s)
        min_scale = self.camera_hands.video_scale
        demand = VideoDemand(is_checking_rig or min_scale > 0, min_scale)
        if demand != self._video_demand:
            self._video_demand = demand
            self.post_message(demand)

    def _observe_rig(self, sensor_frame: SensorFrame) -> None:
        """The diagnosis is slow, so another process runs it."""
        monitor = self._rig_monitor
        if monitor is None:
            return
        monitor.add_frame(sensor_frame)
        if monitor.is_diagnosis_due:
            self._rig_monitor = None
            self._send_bulk_message(RigObserved(monitor))
