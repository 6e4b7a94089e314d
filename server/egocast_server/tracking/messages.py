"""The messages between the event loop and a worker. All times are on the host's monotonic clock."""

from logging import LogRecord
from typing import TYPE_CHECKING, NamedTuple

from egocast.body.room_transform import Place
from egocast.devices.rig import Rig
from egocast.errors import EgocastError
from egocast.expression.expression import Expression
from egocast.protocol.messages import Message
from egocast_engines.avatar import BuildInput
from egocast_engines.calibration.rig_monitor import RigMonitor
from egocast_engines.paths import ModelPaths
from egocast_engines.tracker.models import TrackerModel
from egocast_server.media.encoded_frame import EncodedFrame

if TYPE_CHECKING:
    from egocast_server.monitoring.metrics import DropReason

NO_HEADSET_ID = 0
"""The headset id of a message that concerns the whole worker."""
LOAD_REPORT_INTERVAL_S = 0.5


class WorkerOptions(NamedTuple):
    """The settings that a worker uses."""

    model_paths: ModelPaths
    model: TrackerModel | None
    thread_count: int
    max_side_px: int
    max_fps: int


# To a worker


class AddHeadset(NamedTuple):
    """The first message of a headset."""

    rig: Rig
    member_id: int


class RemoveHeadset(NamedTuple):
    """The last message of a headset."""


class CaptureConfig(NamedTuple):
    """What to collect for a headset's avatar. An id of None disables its activity, and a new id restarts it."""

    video_scale: float = 1.0
    """The scale that the headset is asked to send."""
    selection_id: int | None = None
    """Identifies a set of keyframes."""
    is_selection_paused: bool = False
    submission_id: int | None = None
    """Permits one `SelectedKeyframes` message."""
    height_id: int | None = None
    """Identifies a measurement of the eye height."""


class HeadsetConfig(NamedTuple):
    """All of a headset's state that the event loop owns. It is sent whenever it changes."""

    place: Place = Place()
    betas: tuple[float, ...] = ()
    """The shape of the avatar that the room sees, or empty if the tracker estimates the shape."""
    is_link_lossy: bool = False
    permits_camera_hands: bool = False
    capture: CaptureConfig = CaptureConfig()


class TrackingMessage(NamedTuple):
    """A tracking message that has not been validated. Its `time_s` is already on the server's clock."""

    message: Message
    arrival_s: float


class RigDiagnosed(NamedTuple):
    """The reply to `RigObserved`: the monitor after its diagnosis."""

    monitor: RigMonitor


type HeadsetInput = AddHeadset | RemoveHeadset | HeadsetConfig | EncodedFrame | TrackingMessage | RigDiagnosed


# From a worker, about one headset


class TrackedPose(NamedTuple):
    """A pose in the room's space, and the durations of its stages. `queue_s` is None if it had no images."""

    encoded_pose: bytes
    queue_s: float | None
    inference_s: float


class FrameDecoded(NamedTuple):
    """A frame has reached the input buffer."""

    decode_s: float


class FrameDropped(NamedTuple):
    """A frame will not be tracked."""

    reason: DropReason


class KeyframeRequest(NamedTuple):
    """The decoder of a track cannot continue without a keyframe."""

    camera_names: tuple[str, ...]


class VideoDemand(NamedTuple):
    """The video that the worker needs besides a capture's. It is sent whenever it changes."""

    needs_images: bool = True
    """Whether canonical views are not enough."""
    min_scale: float = 0.0


class CameraHandsEstimated(NamedTuple):
    """The fingers at the time of the newest pose."""

    expression: Expression


class HeadsetError(NamedTuple):
    """An error for the sender. After a fatal one, the worker has removed the headset."""

    error: EgocastError
    is_fatal: bool


class SelectedKeyframes(NamedTuple):
    """Keyframes for a build or a comparison. `selection_id` is that of `CaptureConfig`."""

    selection_id: int
    build_input: BuildInput


class HeightMeasured(NamedTuple):
    """The wearer's standing eye height. `height_id` is that of `CaptureConfig`."""

    height_id: int
    eye_height_m: float


class RigObserved(NamedTuple):
    """A monitor whose diagnosis is due."""

    monitor: RigMonitor


type HeadsetOutput = (
    TrackedPose
    | FrameDecoded
    | FrameDropped
    | KeyframeRequest
    | VideoDemand
    | CameraHandsEstimated
    | HeadsetError
    | SelectedKeyframes
    | HeightMeasured
    | RigObserved
)


# From a worker, about itself


class WorkerStarted(NamedTuple):
    """The tracker is loaded and warmed up."""

    model: TrackerModel


class WorkerFailed(NamedTuple):
    """The tracker cannot be loaded, and the worker exits."""

    error: EgocastError | OSError


class LoadReport(NamedTuple):
    """A worker's load since its previous report, which is also its heartbeat."""

    active_count: int = 0
    """The number of headsets that sent any input."""
    utilization: float = 0.0
    """The fraction of the time in which input was waiting or being processed."""
    cpu_cores: float = 0.0
    optional_cores: float = 0.0
    """The CPU use of optional work, which `utilization` and `cpu_cores` exclude."""
    queue_delay_s: float = 0.0
    """The 90th percentile of the time that a frame waited."""
    batch_sizes: tuple[int, ...] = ()


type WorkerEvent = WorkerStarted | WorkerFailed | LoadReport | LogRecord
