"""Finds the likely fault in a rig, from two independent kinds of evidence.

The motion of the room in the video, compared with the head tracking, reveals a mirrored image, a wrong orientation, a
wrong focal length and a time offset. The keypoint detector's expected error, under alternative cameras, reveals swapped
cameras and quarter turns, and needs no tracking.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np

from egocast.array_types import ImageArray
from egocast.devices.rig import Camera
from egocast_engines.calibration.extrinsics import QUARTER_TURNS_DEG, compute_rotation_difference, roll_camera
from egocast_engines.calibration.hand_eye import HandEyeResult
from egocast_engines.calibration.keypoint_probe import detect_keypoints
from egocast_engines.calibration.observations import RigObservations
from egocast_engines.paths import DEFAULT_MODEL_PATHS, ModelPaths

type FaultCause = Literal["swapped", "mirrored", "focal_length", "orientation", "time_offset", "no_subject"]

_MAX_PROBE_IMAGE_COUNT = 4
_COST_MARGIN = 0.2
"""By how much an alternative must lower the cost, which is about the logarithm of the detector's expected error."""
_MIN_PERSON_PROBABILITY = 0.5

_MAX_ROTATION_ERROR_RAD = math.radians(8)
_MAX_LOG_FOCAL_ERROR = math.log(1.12)
_MAX_TIME_OFFSET_S = 0.08
_SIGNIFICANCE = 3
"""An error counts only if it exceeds this many standard deviations."""


@dataclass(frozen=True)
class RigFault:
    """A mismatch between a rig and its frames.

    Attributes:
        cause: The likely cause.
        message: The cause and its remedy, for the user.
        requires_motion: Whether the evidence came from the head's motion.
    """

    cause: FaultCause
    message: str
    requires_motion: bool = False


@dataclass(frozen=True)
class RigDiagnosis:
    """The result of `diagnose_rig`.

    Attributes:
        faults: At most one fault for each camera.
        estimates: By camera name, the camera that the head's motion implies. A camera is absent if there was no
            tracking, too little motion or too little texture. Its mirroring, tilt and focal length are then unchecked.
    """

    faults: list[RigFault]
    estimates: dict[str, HandEyeResult]


class _RollMatch(NamedTuple):
    """How well images match a canonical view, at the quarter turn that matches best."""

    cost: float
    roll_deg: int
    person_probability: float


def _find_best_roll(model_paths: ModelPaths, name: str, camera: Camera, images: list[ImageArray]) -> _RollMatch:
    matches = []
    for roll_deg in QUARTER_TURNS_DEG:
        detections = detect_keypoints(model_paths, name, roll_camera(camera, roll_deg), images)
        probability = float(detections.person_probabilities.mean())
        cost = float(detections.log_errors.mean()) + 1 - probability + (_COST_MARGIN if roll_deg else 0)
        matches.append(_RollMatch(cost, roll_deg, probability))
    return min(matches)


def _are_cameras_swapped(
    model_paths: ModelPaths,
    cameras: Mapping[str, Camera],
    images: Mapping[str, list[ImageArray]],
    matches: Mapping[str, _RollMatch],
) -> bool:
    """Compare both assignments as a whole, because a back view that is upside down resembles a front view."""
    if len(images) < 2:
        return False
    swapped_matches = [
        _find_best_roll(model_paths, name, cameras[name], images[other_name])
        for name, other_name in (("front", "back"), ("back", "front"))
    ]
    shows_subject = all(match.person_probability >= _MIN_PERSON_PROBABILITY for match in swapped_matches)
    swapped_cost = sum(match.cost for match in swapped_matches)
    return shows_subject and swapped_cost + _COST_MARGIN < sum(match.cost for match in matches.values())


def _describe_rotation(name: str, camera: Camera, estimate: Camera) -> str:
    roll_deg = min(
        QUARTER_TURNS_DEG,
        key=lambda deg: np.linalg.norm(compute_rotation_difference(estimate, roll_camera(camera, deg))),
    )
    angle_deg = math.degrees(np.linalg.norm(compute_rotation_difference(estimate, camera)))
    if roll_deg:
        return f"{_describe_roll(name, roll_deg)}, or run `egocast rig fit`"
    return f"the {name} camera's mount is tilted or rotated by {angle_deg:.0f}° from the rig's; run `egocast rig fit`"


def _describe_roll(name: str, roll_deg: int) -> str:
    return f"the {name} camera is {'upside down' if roll_deg == 180 else 'on its side'}; add {roll_deg} to its roll"


def _find_geometric_fault(name: str, camera: Camera, estimate: HandEyeResult) -> RigFault | None:
    if estimate.is_mirrored:
        return RigFault(
            "mirrored",
            f"the {name} camera's image is mirrored, or the tracking has left-handed axes; turn off the camera's "
            "flip setting, or convert the tracking to right-handed axes",
        )
    focal_ratio = camera.fx / estimate.camera.fx
    if abs(math.log(focal_ratio)) > max(_MAX_LOG_FOCAL_ERROR, _SIGNIFICANCE * estimate.log_focal_std):
        return RigFault(
            "focal_length",
            f"the {name} camera's focal length in the rig is {focal_ratio:.2f} times the one that its video shows; "
            "use the calibration of this lens and video mode, or run `egocast rig calibrate`",
        )
    rotation_error_rad = np.linalg.norm(compute_rotation_difference(estimate.camera, camera))
    if rotation_error_rad > max(_MAX_ROTATION_ERROR_RAD, _SIGNIFICANCE * estimate.rotation_std_rad):
        return RigFault("orientation", _describe_rotation(name, camera, estimate.camera))
    if abs(estimate.time_offset_s) > _MAX_TIME_OFFSET_S:
        direction = "earlier" if estimate.time_offset_s > 0 else "later"
        return RigFault(
            "time_offset",
            f"the {name} camera's timestamps are {abs(estimate.time_offset_s):.2f} s {direction} than the tracking's; "
            "stamp each frame with its capture time, on the tracking's clock",
        )
    return None


def _find_image_fault(name: str, match: _RollMatch, is_orientation_verified: bool) -> RigFault | None:
    other_name = "back" if name == "front" else "front"
    if match.person_probability < _MIN_PERSON_PROBABILITY:
        return RigFault(
            "no_subject",
            f"the {name} camera does not show the person who wears the headset; check that the headset is worn, that "
            f"the camera points down at the body, and that it is not the {other_name} camera",
        )
    if is_orientation_verified and match.roll_deg == 180:
        return RigFault(
            "swapped", f"the {name} camera sees the body from the {other_name}; it is probably the {other_name} camera"
        )
    if match.roll_deg and not is_orientation_verified:
        alternative = f", unless it is the {other_name} camera" if match.roll_deg == 180 else ""
        return RigFault("orientation", _describe_roll(name, match.roll_deg) + alternative)
    return None


def diagnose_rig(observations: RigObservations, model_paths: ModelPaths = DEFAULT_MODEL_PATHS) -> RigDiagnosis:
    """Check the rig in `observations` against its frames."""
    cameras = observations.rig.cameras
    images = {}
    for name in cameras:
        if all_images := [keyframe.frames[name] for keyframe in observations.keyframes if name in keyframe.frames]:
            images[name] = all_images[:: math.ceil(len(all_images) / _MAX_PROBE_IMAGE_COUNT)]
    matches = {name: _find_best_roll(model_paths, name, cameras[name], images[name]) for name in images}
    if _are_cameras_swapped(model_paths, cameras, images, matches):
        return RigDiagnosis([RigFault("swapped", "the front and back cameras are swapped; exchange their videos")], {})

    faults = []
    estimates = {}
    for name, match in matches.items():
        if estimate := observations.estimate_camera(name):
            estimates[name] = estimate
        if estimate and (fault := _find_geometric_fault(name, cameras[name], estimate)):
            faults.append(replace(fault, requires_motion=True))
        elif fault := _find_image_fault(name, match, is_orientation_verified=estimate is not None):
            faults.append(fault)
    return RigDiagnosis(faults, estimates)
