"""Combines device tracking and detections into `TrackerInputs`. It is the compiled stage before the fusion network."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from egocast.array_types import FloatArray
from egocast.devices.rig import Rig
from egocast.devices.tracking import DEFAULT_HEAD_TRANSFORM, Placement, Tracking
from egocast.rotations import convert_quaternion_to_matrix
from egocast_engines.body_model import HEADSET_FROM_HEAD_JOINT
from egocast_engines.tracker.canonical_views import CANONICAL_VIEWS
from egocast_engines.tracker.features import INITIAL_STEP_S, Detections, TrackerInputs
from egocast_engines.tracker.filters.transition_filters import HeadDropoutFilter
from egocast_engines.tracker.keypoints import KEYPOINT_COUNT

_MIN_STEP_S = 1 / 240
_MAX_STEP_S = 0.5
# A head movement that exceeds both limits is a teleport, and no velocity is computed across it.
_TELEPORT_DISTANCE_M = 0.25
_TELEPORT_SPEED_M_PER_S = 7.0

# The maximum eye height rises with a time constant of a second, so a jump adds little, and decays over an hour.
_EYE_HEIGHT_RISE_RATE_HZ = 1.0
_EYE_HEIGHT_DECAY_RATE_HZ = 0.0003

_ORIGIN = np.zeros(3)
_IDENTITY_XYZW = np.array([0.0, 0.0, 0.0, 1.0])


@dataclass
class _DeviceSample:
    """The position (3,) and the orientation (4,) of one device. Each is ignored if its flag is 0."""

    position: FloatArray
    xyzw: FloatArray
    has_position: float
    has_orientation: float

    @classmethod
    def from_placement(cls, placement: Placement | None, default_xyzw: FloatArray | None = None) -> Self:
        position = _ORIGIN if placement is None else placement.position
        xyzw = default_xyzw if placement is None else placement.orientation_xyzw
        return cls(position, _IDENTITY_XYZW if xyzw is None else xyzw, placement is not None, xyzw is not None)


@dataclass
class TrackingSample:
    """A `Tracking` as a record, which has the same layout whichever devices are tracked."""

    head: _DeviceSample
    left_wrist: _DeviceSample
    right_wrist: _DeviceSample
    elapsed_s: float

    @classmethod
    def from_tracking(cls, tracking: Tracking, elapsed_s: float) -> Self:
        """Convert `tracking`, which is `elapsed_s` after the previous step. That is infinite at the first step."""
        return cls(
            _DeviceSample.from_placement(tracking.head, tracking.head_orientation_xyzw),
            _DeviceSample.from_placement(tracking.left_wrist),
            _DeviceSample.from_placement(tracking.right_wrist),
            elapsed_s,
        )


def create_initial_inputs(rig: Rig) -> TrackerInputs:
    """Return the inputs that precede the first step. The head counts as tracked, so no dropout ends at that step."""
    view_count = len(CANONICAL_VIEWS)
    cameras = rig.cameras
    return TrackerInputs(
        points=np.zeros((view_count, KEYPOINT_COUNT, 3)),
        log_uncertainty=np.zeros((view_count, KEYPOINT_COUNT, 2)),
        person_probability=np.zeros(view_count),
        gravity=np.zeros((view_count, 5)),
        gravity_weights=np.zeros(view_count),
        head=DEFAULT_HEAD_TRANSFORM.rotation @ HEADSET_FROM_HEAD_JOINT,
        eyes=DEFAULT_HEAD_TRANSFORM.position,
        has_head_position=1.0,
        has_head_orientation=1.0,
        max_eye_height_m=0.0,
        wrists=np.zeros((2, 3)),
        has_wrists=np.zeros(2),
        wrist_rotations=np.zeros((2, 3, 3)),
        has_wrist_rotations=np.zeros(2),
        camera_positions=np.array([cameras[name].position if name in cameras else _ORIGIN for name in CANONICAL_VIEWS]),
    )


def _update_max_eye_height_m(max_height_m: FloatArray, eye_height_m: FloatArray, step_s: FloatArray) -> FloatArray:
    rate_hz = np.where(eye_height_m > max_height_m, _EYE_HEIGHT_RISE_RATE_HZ, _EYE_HEIGHT_DECAY_RATE_HZ)
    return np.where(max_height_m == 0, eye_height_m, max_height_m + (eye_height_m - max_height_m) * (rate_hz * step_s))


def update_inputs(
    head_filter: HeadDropoutFilter, previous: TrackerInputs, sample: TrackingSample, detections: Detections
) -> tuple[HeadDropoutFilter, TrackerInputs, float]:
    """Advance one subject by one step.

    Returns:
        The updated `head_filter`, the step's inputs, and its `TimeStep.step_s`.
    """
    step_s: Any = np.where(
        abs(sample.elapsed_s) <= _MAX_STEP_S, np.maximum(sample.elapsed_s, _MIN_STEP_S), INITIAL_STEP_S
    )
    has_position = sample.head.has_position
    head = head_filter.filter_rotation(sample.head.xyzw, sample.head.has_orientation, detections, previous, step_s)
    eyes = head_filter.filter_position(sample.head.position, has_position, previous, step_s)
    displacement = eyes - previous.eyes
    max_distance_m = np.maximum(_TELEPORT_DISTANCE_M, _TELEPORT_SPEED_M_PER_S * step_s)
    step_s = np.where(np.vecdot(displacement, displacement) > max_distance_m**2, INITIAL_STEP_S, step_s)
    max_eye_height_m = _update_max_eye_height_m(previous.max_eye_height_m, eyes[1], step_s)

    # A wrist's position in the world constrains the body only if the head's position is known too.
    wrists = sample.left_wrist, sample.right_wrist
    has_wrists = has_position * np.stack([wrist.has_position for wrist in wrists])
    wrist_rotations = convert_quaternion_to_matrix(np.stack([wrist.xyzw for wrist in wrists]))
    inputs = TrackerInputs(
        **vars(detections),
        head=head,
        eyes=eyes,
        has_head_position=has_position,
        has_head_orientation=sample.head.has_orientation,
        max_eye_height_m=np.where(has_position, max_eye_height_m, previous.max_eye_height_m),
        wrists=np.where(has_wrists[:, None], np.stack([wrist.position for wrist in wrists]), eyes),
        has_wrists=has_wrists,
        wrist_rotations=np.where(has_wrists[:, None, None], wrist_rotations, head),
        has_wrist_rotations=has_position * np.stack([wrist.has_orientation for wrist in wrists]),
        camera_positions=previous.camera_positions,
    )
    return head_filter, inputs, step_s
