"""Measures a wearer's eye height with the headset, and rescales an avatar to it."""

import math
from typing import NamedTuple

import numpy as np

from egocast.array_types import FloatArray
from egocast.body.avatar import Avatar
from egocast.body.glb import Glb
from egocast.devices.tracking_plausibility import find_tracking_problem
from egocast.errors import InputError
from egocast.recording.recording import SensorFrame
from egocast_engines.avatar.geometry.posed_body import get_eye_height_gradient
from egocast_engines.avatar.glb_rescaling import replace_glb_geometry
from egocast_engines.body_model import load_body_model

_MIN_EYE_HEIGHT_M = 1.0
_MAX_EYE_HEIGHT_M = 2.2
_SAMPLING_INTERVAL_S = 0.1
_SAMPLE_COUNT = 50
_UPRIGHT_PERCENTILE = 90
"""A person is below their full height for much of the time, and above it only briefly."""
_MAX_STANDING_DEFICIT_M = 0.12
"""A wearer whose head stays further than this below the tracker's estimate of their eye height is not standing."""


class RescaledAvatar(NamedTuple):
    """The result of `rescale_avatar`."""

    glb: bytes
    betas: FloatArray


class EyeHeightEstimator:
    """Estimates the standing eye height of a headset's wearer from 5 s of head tracking."""

    def __init__(self) -> None:
        self.eye_height_m: float | None = None
        """None until the estimate is ready. It does not change afterward."""
        self._head_heights_m: list[float] = []
        self._previous_time_s = -math.inf

    def add_frame(self, sensor_frame: SensorFrame, betas: FloatArray) -> None:
        """Add one of the tracker's inputs, with the tracker's current shape estimate `betas` (10,)."""
        tracking = sensor_frame.tracking
        if self.eye_height_m is not None or tracking is None or tracking.head is None:
            return
        if 0 <= sensor_frame.time_s - self._previous_time_s < _SAMPLING_INTERVAL_S - 1e-3:
            return
        self._previous_time_s = sensor_frame.time_s
        head_height_m = float(tracking.head.position[1])
        if head_height_m > _MAX_EYE_HEIGHT_M or find_tracking_problem([tracking]):
            return
        self._head_heights_m.append(head_height_m)
        if len(self._head_heights_m) < _SAMPLE_COUNT:
            return
        measured_m = float(np.percentile(self._head_heights_m, _UPRIGHT_PERCENTILE))
        tracker_estimate_m = float(load_body_model().compute_skeleton(betas).eyes[1])
        is_standing = measured_m > tracker_estimate_m - _MAX_STANDING_DEFICIT_M
        self.eye_height_m = max(measured_m if is_standing else tracker_estimate_m, _MIN_EYE_HEIGHT_M)


def rescale_avatar(glb: bytes, eye_height_m: float) -> RescaledAvatar:
    """Change an avatar's height, keeping its texture, its clothes and its build.

    The skeleton is exactly the body model's for the new shape coefficients, so the tracker's poses fit it.

    Args:
        glb: An avatar in the T-pose, as the builder writes it.
        eye_height_m: The new height of the eyes above the floor.

    Raises:
        InputError: `glb` is not an avatar, or `eye_height_m` is out of range.
    """
    if not _MIN_EYE_HEIGHT_M <= eye_height_m <= _MAX_EYE_HEIGHT_M:
        raise InputError(f"eye_height_m is {eye_height_m:g}; it must be {_MIN_EYE_HEIGHT_M} to {_MAX_EYE_HEIGHT_M}")
    avatar = Avatar.from_glb(glb)
    body = load_body_model()
    previous_eye_height_m = body.compute_skeleton(avatar.betas).eyes[1]
    # The smallest change of the coefficients that gives the new height.
    gradient = get_eye_height_gradient()
    betas = avatar.betas + gradient * (eye_height_m - previous_eye_height_m) / (gradient @ gradient)
    skeleton = body.compute_skeleton(betas)
    joints = skeleton.joints

    # Each vertex keeps its scaled offset from its joints. This needs no correspondence with the body's mesh.
    scale = eye_height_m / previous_eye_height_m
    vertices = scale * avatar.vertices + avatar.weights @ (joints - scale * avatar.rest_joints)
    vertices[:, 1] = np.maximum(vertices[:, 1], 0)
    file = Glb.from_bytes(glb)
    replace_glb_geometry(file, vertices, joints, scale)
    file.document["extras"]["betas"] = betas.tolist()
    if appearance := file.document["extras"].get("appearance"):
        appearance["height_m"] = round(skeleton.height_m, 3)
    return RescaledAvatar(file.to_bytes(), betas)
