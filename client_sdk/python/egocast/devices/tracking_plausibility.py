"""Detection of tracking data whose unit, axes, quaternion order or origin is not egocast's."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

import numpy as np

from egocast.array_types import FloatArray
from egocast.devices.tracking import Tracking
from egocast.rotations import convert_quaternion_to_matrix

_X, _Y, _Z = range(3)
_MAX_EYE_HEIGHT_M = 2.6
_MIN_EYE_HEIGHT_M = 0.05
"""The eyes of a person who lies on the floor are higher than this."""
_MIN_UPRIGHT_EYE_HEIGHT_M = 0.5
"""The eyes of a child who sits on the floor are higher than this."""
_MAX_INVERTED_EYE_HEIGHT_M = 1.0
"""The head is upside down or on its side only while a person bends or lies down, which puts it lower than this."""
_MAX_WRIST_DISTANCE_M = 1.5
_UPRIGHT_COSINE = 0.8
_INVERTED_COSINE = -0.2
_SIDEWAYS_ROLL_SINE = 0.8
_ALIGNED_COSINE = 0.995
_UNIT_LENGTHS_M = {"centimeters": 0.01, "millimeters": 0.001}


class TrackingProblem(NamedTuple):
    """The reason why tracking data is implausible."""

    cause: Literal["unit", "axes", "quaternion_order", "origin", "wrists"]
    """The most probable mistake."""
    message: str
    """The measured value and the expected convention, for the user."""


def find_tracking_problem(samples: Iterable[Tracking]) -> TrackingProblem | None:
    """Check whether a person can have produced a run of samples.

    The checks use medians, so a few outliers have no effect. Left-handed axes are not detected here, because a
    mirrored motion has plausible heights and tilts.

    Args:
        samples: The samples of one headset, in its own tracking space. One second is enough.

    Returns:
        The first problem, or None if the samples are plausible or none of them has a head.
    """
    positions = []
    orientations_xyzw = []
    wrist_distances_m = []
    for sample in samples:
        if sample.head is None:
            continue
        positions.append(sample.head.position)
        orientations_xyzw.append(sample.head.orientation_xyzw)
        for wrist in (sample.left_wrist, sample.right_wrist):
            if wrist is not None:
                wrist_distances_m.append(np.linalg.norm(wrist.position - sample.head.position))
    if not positions:
        return None
    head_problem = _find_head_problem(np.array(positions), np.array(orientations_xyzw))
    return head_problem or _find_wrist_problem(np.array(wrist_distances_m))


def _find_head_problem(positions: FloatArray, orientations_xyzw: FloatArray) -> TrackingProblem | None:
    """Check the head's part of a run of samples, as `find_tracking_problem` does.

    Args:
        positions: The headset's positions, of shape (N, 3), with N > 0.
        orientations_xyzw: The headset's unit quaternions, of shape (N, 4).
    """
    rotations = convert_quaternion_to_matrix(orientations_xyzw)
    _, height, median_z = np.median(positions, axis=0).tolist()
    _, up_y, up_z = np.median(rotations[:, :, _Y], axis=0).tolist()
    roll_sine = float(np.median(np.abs(rotations[:, _Y, _X])))

    is_too_high = height > _MAX_EYE_HEIGHT_M
    stays_low = np.percentile(positions[:, _Y], 95) < _MIN_UPRIGHT_EYE_HEIGHT_M
    is_too_low = height < _MIN_EYE_HEIGHT_M or (stays_low and up_y > _UPRIGHT_COSINE)
    is_raised = height > _MAX_INVERTED_EYE_HEIGHT_M
    is_sideways = is_raised and roll_sine > _SIDEWAYS_ROLL_SINE
    # A person who looks down also points the top of the head along Z, so a raised head must be closely aligned.
    points_along_z = up_z > (_ALIGNED_COSINE if is_raised else _UPRIGHT_COSINE)
    observed = f"the head is at y = {height:.2f}"

    if _is_eye_height(median_z) and (is_too_high or is_too_low or is_sideways or points_along_z):
        if unit_problem := _find_unit_problem(height):
            return unit_problem
        return TrackingProblem(
            "axes",
            f"{observed} and z = {median_z:.2f}, which suggests that Z is up; Y must be up, with the floor at y = 0",
        )
    if is_too_high:
        message = f"{observed}, above {_MAX_EYE_HEIGHT_M} m; positions must be in meters, with the floor at y = 0"
        return _find_unit_problem(height) or TrackingProblem("origin", message)
    if is_too_low:
        return TrackingProblem(
            "origin",
            f"{observed}, on or below the floor, which suggests an origin at eye level; "
            "Y must be up, with the floor at y = 0",
        )
    if is_raised and up_y < _INVERTED_COSINE:
        return TrackingProblem(
            "quaternion_order",
            "the head is upside down, which suggests quaternions with w first; their order must be x, y, z, w",
        )
    if is_sideways:
        return TrackingProblem("axes", "the head is on its side; its axes must be +X right, +Y up and -Z forward")
    return None


def _is_eye_height(height_m: float) -> bool:
    return _MIN_UPRIGHT_EYE_HEIGHT_M < height_m < _MAX_EYE_HEIGHT_M


def _find_unit_problem(height: float) -> TrackingProblem | None:
    for unit, length_m in _UNIT_LENGTHS_M.items():
        if _is_eye_height(height * length_m):
            message = f"the head is at y = {height:.0f}, which suggests {unit}; positions must be in meters"
            return TrackingProblem("unit", message)
    return None


def _find_wrist_problem(distances_m: FloatArray) -> TrackingProblem | None:
    if not len(distances_m) or (distance_m := np.median(distances_m)) <= _MAX_WRIST_DISTANCE_M:
        return None
    return TrackingProblem(
        "wrists", f"the wrists are {distance_m:.2f} m from the head; they must be in the head's tracking space and unit"
    )
