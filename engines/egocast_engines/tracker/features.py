"""The pose fusion network's input features, which training and serving both build here.

Features are expressed in the heading frame, which has its origin at the eyes, +Y up, and the head's yaw. In shapes,
`...` is any number of leading axes, C is the number of canonical views, and K is the number of keypoints.

The scales and limits in this module bring each feature to about unit magnitude. The weights were trained with them.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from egocast.devices.rig import REFERENCE_RIG
from egocast_engines.body_model import HEADSET_FROM_HEAD_JOINT
from egocast_engines.tracker.array_module import ArrayModule, convert_constant
from egocast_engines.tracker.canonical_views import CANONICAL_VIEWS, CanonicalView
from egocast_engines.tracker.keypoints import KEYPOINT_COUNT

_FEATURES_PER_VIEW = 5 * KEYPOINT_COUNT + 8
_FEATURES_PER_WRIST = 14
_HEAD_FEATURE_COUNT = 16
FEATURE_COUNT = len(CANONICAL_VIEWS) * _FEATURES_PER_VIEW + 2 * _FEATURES_PER_WRIST + _HEAD_FEATURE_COUNT

INITIAL_STEP_S = 1.0
"""The time step of a stream's first frame, and of the first frame after a discontinuity."""
POINT_SCALE = 3.0
"""The features of a position are its coordinates in meters, times this."""
REFERENCE_CAMERA_POSITIONS = np.array([REFERENCE_RIG.cameras[name].position for name in CANONICAL_VIEWS])
HEADSET_AXIS_SIGNS = HEADSET_FROM_HEAD_JOINT.diagonal().astype(np.float32)
"""Multiplying by these (3,) converts a vector between the headset's axes and the head joint's."""
HEAD_JOINT_FROM_VIEWS = np.array(
    [view.head_from_view * HEADSET_AXIS_SIGNS[:, None] for view in CANONICAL_VIEWS.values()], np.float32
)
"""The rotations (C, 3, 3) from each view's axes to the head joint's."""

_MAX_LOG_DISTANCE = 1
_LOG_UNCERTAINTY_OFFSET = 3
_LOG_UNCERTAINTY_SCALE = 0.7
_CAMERA_OFFSET_SCALE = 40
_TYPICAL_EYE_HEIGHT_M = 1.5
_TYPICAL_STANDING_EYE_HEIGHT_M = 1.6
_TYPICAL_LOG_CAMERA_HEIGHT = 0.35
_TYPICAL_LOG_GRAVITY_ERROR = -2.5
_MAX_FEATURE_MAGNITUDE = 10
_VERTICAL_PRIOR = np.array([0, 1e-3, 0])
"""Added to the weighted sum of the views' up directions, so that the head is level if no view has any weight."""


@dataclass
class Detections:
    """The keypoint detectors' results at one time step. A view's values are ignored where its weight is zero.

    Attributes:
        points: The detected keypoints in each view's axes, in meters, (..., C, K, 3).
        log_uncertainty: The logarithms of each keypoint's expected image and distance errors, (..., C, K, 2).
        person_probability: The weight of each view's keypoints, from `saturate_probability`, (..., C).
        gravity: The up direction in each view's axes, not normalized, the logarithm of the camera's height in meters,
            and the logarithm of the direction's expected error in radians, (..., C, 5).
        gravity_weights: As `person_probability`, but zero for a detector without that output, (..., C).
    """

    points: Any
    log_uncertainty: Any
    person_probability: Any
    gravity: Any
    gravity_weights: Any


@dataclass
class TrackerInputs(Detections):
    """All measurements at one time step. A value is ignored where its `has_` flag is zero.

    Attributes:
        head: The head joint's rotation in the world, (..., 3, 3). If it is not tracked, it has the last known heading
            and the tilt that `estimate_head_tilt` gives.
        eyes: The position of the eyes in the world, in meters, (..., 3). If it is not tracked, it is constant.
        has_head_position: 1 if `eyes` is tracked, (...).
        has_head_orientation: 1 if `head` is tracked, (...).
        max_eye_height_m: The greatest sustained eye height, which distinguishes sitting from short stature, (...).
        wrists: The left and the right wrist's positions in the world, in meters, (..., 2, 3).
        has_wrists: 1 for each tracked wrist, (..., 2).
        wrist_rotations: The wrists' rotations in the world, (..., 2, 3, 3).
        has_wrist_rotations: 1 for each wrist with a tracked orientation, (..., 2).
        camera_positions: The cameras' positions in the headset's axes, in meters, (..., C, 3).
    """

    head: Any
    eyes: Any
    has_head_position: Any
    has_head_orientation: Any
    max_eye_height_m: Any
    wrists: Any
    has_wrists: Any
    wrist_rotations: Any
    has_wrist_rotations: Any
    camera_positions: Any


def saturate_probability(probability: Any) -> Any:
    """Map a detector's person probability of 0.3 or less to 0, and of 0.8 or more to 1."""
    return (2 * probability - 0.6).clip(0, 1)


def unproject_keypoints[Array: Any](detections: Array, view: CanonicalView, xp: ArrayModule = np) -> Array:
    """Convert the detector's output (..., K, 5) to points (..., K, 3) in the axes of `view`, in meters."""
    distances_m = xp.exp(detections[..., 2:3].clip(max=_MAX_LOG_DISTANCE))
    points: Array = view.unproject_coordinates(detections[..., :2], xp) * distances_m
    return points


def _stack_matrices(elements: list[Any], xp: ArrayModule) -> Any:
    """Stack nine arrays (...), in row-major order, into matrices (..., 3, 3)."""
    return xp.stack(elements, -1).reshape(*elements[0].shape, 3, 3)


def _normalize_vectors(vectors: Any) -> Any:
    return vectors / ((vectors * vectors).sum(-1)[..., None] + 1e-18) ** 0.5


def compute_world_from_heading[Array: Any](head: Array, xp: ArrayModule = np) -> Array:
    """Return the rotation about the vertical (..., 3, 3) that is nearest to `head` (..., 3, 3).

    It uses both the forward and the left axis, so it remains defined when the subject looks straight down.
    """
    yaw = xp.arctan2(head[..., 0, 2] - head[..., 2, 0], head[..., 0, 0] + head[..., 2, 2])
    heading: Array = xp.zeros_like(head)
    heading[..., 0, 0] = heading[..., 2, 2] = xp.cos(yaw)
    heading[..., 0, 2] = xp.sin(yaw)
    heading[..., 2, 0] = -heading[..., 0, 2]
    heading[..., 1, 1] = 1
    return heading


def compute_rotation_to_vertical(directions: Any, xp: ArrayModule = np) -> Any:
    """Return the smallest rotations (..., 3, 3) that turn the unit vectors `directions` (..., 3) to +Y."""
    x, y, z = (directions[..., axis] for axis in range(3))
    scale = 1 / (1 + y).clip(min=1e-3)
    shear = -x * z * scale
    return _stack_matrices([1 - x * x * scale, -x, shear, x, y, z, shear, -z, 1 - z * z * scale], xp)


def _compute_up_directions(detections: Detections, xp: ArrayModule) -> Any:
    """Return each view's estimate of the up direction, in the head joint's axes, (..., C, 3)."""
    directions = _normalize_vectors(detections.gravity[..., :3])
    return (convert_constant(HEAD_JOINT_FROM_VIEWS, directions, xp) @ directions[..., None])[..., 0]


def estimate_head_tilt(detections: Detections, xp: ArrayModule = np) -> Any:
    """Return the head joint's rotation (..., 3, 3) in the heading frame, from the images alone."""
    inverse_variances = detections.gravity_weights * xp.exp(-2 * detections.gravity[..., 4].clip(-5, 0))
    up = (_compute_up_directions(detections, xp) * inverse_variances[..., None]).sum(-2)
    return compute_rotation_to_vertical(_normalize_vectors(up + convert_constant(_VERTICAL_PRIOR, up, xp)), xp)


def _build_view_features(inputs: TrackerInputs, heading_from_head: Any, xp: ArrayModule) -> list[Any]:
    head_joint_from_views, axis_signs, reference_positions = (
        convert_constant(constant, inputs.points, xp)
        for constant in (HEAD_JOINT_FROM_VIEWS, HEADSET_AXIS_SIGNS, REFERENCE_CAMERA_POSITIONS)
    )
    camera_positions = (inputs.camera_positions * axis_signs)[..., None]
    points = heading_from_head[..., None, :, :] @ (head_joint_from_views @ inputs.points.mT + camera_positions)
    view_weights = inputs.person_probability[..., None, None]
    camera_offsets = inputs.camera_positions - reference_positions
    return [
        POINT_SCALE * points * view_weights,
        (inputs.log_uncertainty + _LOG_UNCERTAINTY_OFFSET) * _LOG_UNCERTAINTY_SCALE * view_weights,
        inputs.person_probability,
        (_CAMERA_OFFSET_SCALE * camera_offsets).clip(-2, 2) * view_weights[..., 0],
    ]


def _build_wrist_features(current: TrackerInputs, previous: TrackerInputs, rate_hz: Any, heading: Any) -> list[Any]:
    has_wrists = current.has_wrists[..., None]
    positions = (current.wrists - current.eyes[..., None, :]) @ heading * has_wrists
    displacements = (current.wrists - previous.wrists) @ heading * has_wrists * previous.has_wrists[..., None]
    heading_from_world = heading.mT[..., None, :, :]
    xy_axes = heading_from_world @ current.wrist_rotations[..., :2] * current.has_wrist_rotations[..., None, None]
    return [
        (POINT_SCALE * positions).clip(-5, 5),
        (displacements * rate_hz[..., None]).clip(-5, 5),
        xy_axes,
        current.has_wrists,
        current.has_wrist_rotations,
    ]


def _build_head_features(
    current: TrackerInputs, previous: TrackerInputs, rate_hz: Any, heading: Any, heading_from_head: Any
) -> list[Any]:
    has_position = current.has_head_position
    displacement = ((current.eyes - previous.eyes)[..., None, :] @ heading)[..., 0, :]
    velocity = displacement * (has_position * previous.has_head_position)[..., None] * rate_hz
    rotation_step = heading_from_head @ previous.head.mT @ heading
    # For a small rotation, the antisymmetric part of the matrix is twice the rotation vector.
    antisymmetric_part = (rotation_step - rotation_step.mT)[..., [2, 0, 1], [1, 2, 0]]
    has_rotation_step = (current.has_head_orientation * previous.has_head_orientation)[..., None]
    half_angular_velocity = antisymmetric_part * has_rotation_step * rate_hz / 4
    xz_axes = heading_from_head[..., ::2]
    return [
        2 * xz_axes,
        (2 * velocity).clip(-8, 8),
        half_angular_velocity.clip(-5, 5),
        (5 * (current.eyes[..., 1] - _TYPICAL_EYE_HEIGHT_M)).clip(-8, 5) * has_position,
        (8 * (current.max_eye_height_m - _TYPICAL_STANDING_EYE_HEIGHT_M)).clip(-8, 5) * has_position,
        has_position,
        current.has_head_orientation,
    ]


def _build_gravity_features(inputs: TrackerInputs, heading_from_head: Any, xp: ArrayModule) -> list[Any]:
    horizontal_errors = (_compute_up_directions(inputs, xp) @ heading_from_head.mT)[..., ::2]
    return [
        (5 * horizontal_errors).clip(-3, 3) * inputs.gravity_weights[..., None],
        (4 * (inputs.gravity[..., 3] - _TYPICAL_LOG_CAMERA_HEIGHT)).clip(-5, 5) * inputs.gravity_weights,
        (inputs.gravity[..., 4] - _TYPICAL_LOG_GRAVITY_ERROR) * _LOG_UNCERTAINTY_SCALE * inputs.gravity_weights,
    ]


def build_features(
    current: TrackerInputs, previous: TrackerInputs, step_s: Any, heading: Any, xp: ArrayModule = np
) -> Any:
    """Build the pose fusion network's `features` input.

    Args:
        current: The inputs at this time step.
        previous: The inputs at the previous time step.
        step_s: The time between the two, (...).
        heading: `compute_world_from_heading` of `current.head`, (..., 3, 3).
        xp: The arrays' module.

    Returns:
        The features, (..., FEATURE_COUNT). The keypoints come first, flattened from (C, 3, K). New features must be
        appended, because a network that users trained with an earlier version reads the first ones only.
    """
    heading_from_head = heading.mT @ current.head
    rate_hz = 1 / step_s[..., None]
    groups = [
        *_build_view_features(current, heading_from_head, xp),
        *_build_wrist_features(current, previous, rate_hz, heading),
        *_build_head_features(current, previous, rate_hz, heading, heading_from_head),
        *_build_gravity_features(current, heading_from_head, xp),
    ]
    features = xp.concatenate([group.reshape(*step_s.shape, -1) for group in groups], -1)
    return features.clip(-_MAX_FEATURE_MAGNITUDE, _MAX_FEATURE_MAGNITUDE)
