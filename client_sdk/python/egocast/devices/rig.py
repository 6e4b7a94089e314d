"""The intrinsics and extrinsics of a headset's cameras."""

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

import numpy as np

from egocast.array_types import FloatArray
from egocast.devices.tracking import Placement
from egocast.errors import InputError
from egocast.validation import parse_finite_vector

CAMERA_NAMES = ("front", "back")
MAX_SIDE_PX = 2048
"""The default limit for a live camera. Larger recorded frames are scaled down to it."""
MAX_CALIBRATION_SIDE_PX = 16_384
MAX_RIG_FILE_BYTES = 1 << 20
_ASPECT_RATIO_TOLERANCE = 0.01
"""Relative. It allows for rounding to even dimensions, and for 1080 rows padded to 1088."""
_MIN_SIDE_PX = 16
_MAX_FOCAL_LENGTH_PX = 1e5
_MAX_MOUNT_DISTANCE_M = 1.0
_MAX_RAY_ANGLES_DEG = {"opencv_fisheye": 125, "opencv_pinhole": 85}
_RAY_ANGLE_SAMPLE_COUNT = 251
_DISTORTION_COUNTS = {"opencv_fisheye": (4,), "opencv_pinhole": (4, 5, 8)}


@dataclass(frozen=True)
class Camera:
    """One camera, with OpenCV's axes and lens models.

    Attributes:
        model: "opencv_fisheye" or "opencv_pinhole".
        size: The image's width and height, in pixels.
        fx: The horizontal focal length, in pixels.
        fy: The vertical focal length, in pixels.
        cx: The principal point's x. Pixel centers are at integer coordinates.
        cy: The principal point's y.
        distortion: OpenCV's coefficients: 4 for a fisheye, and 4, 5 or 8 for a pinhole.
        position: The camera's position in the headset's axes, in meters.
        orientation_xyzw: The rotation from the camera's axes to the headset's.
    """

    model: str
    size: tuple[int, int]
    fx: float
    fy: float
    cx: float
    cy: float
    distortion: tuple[float, ...]
    position: tuple[float, ...]
    orientation_xyzw: tuple[float, ...]

    @property
    def head_from_camera(self) -> FloatArray:
        """The rotation matrix from the camera's axes to the headset's, of shape (3, 3)."""
        return Placement(self.position, self.orientation_xyzw).rotation

    def transform_from_headset(self, points: FloatArray) -> FloatArray:
        """Transform `points`, of shape (..., 3) and in meters, from the headset's axes to the camera's."""
        return np.asarray((points - self.position) @ self.head_from_camera)

    def scale_to_size(self, width: int, height: int) -> Self:
        """Return the camera of the same image scaled to `width` × `height` pixels."""
        scale_x = width / self.size[0]
        scale_y = height / self.size[1]
        cx = (self.cx + 0.5) * scale_x - 0.5
        cy = (self.cy + 0.5) * scale_y - 0.5
        return replace(self, size=(width, height), fx=self.fx * scale_x, fy=self.fy * scale_y, cx=cx, cy=cy)

    def project_points(self, points: FloatArray) -> FloatArray:
        """Project `points`, of shape (..., 3) and in the camera's axes, to the image.

        Returns:
            Pixel coordinates of shape (..., 2). They are NaN outside the valid range of the lens model.
        """
        x, y, z = np.moveaxis(points, -1, 0)
        axis_distance = np.hypot(x, y) + 1e-12
        angle = np.arctan2(axis_distance, z)
        radius = self._compute_distorted_radius(angle)
        x = x / axis_distance
        y = y / axis_distance
        u = radius * x
        v = radius * y
        if self.model == "opencv_pinhole":
            _, _, p1, p2, *_ = self.distortion
            tangent_squared = np.tan(angle) ** 2
            u = u + tangent_squared * (2 * p1 * x * y + p2 * (1 + 2 * x * x))
            v = v + tangent_squared * (2 * p2 * x * y + p1 * (1 + 2 * y * y))
        pixels = np.stack([self.fx * u + self.cx, self.fy * v + self.cy], -1)
        is_in_range = angle <= self._compute_max_angle()
        return np.where(is_in_range[..., None], pixels, np.nan)

    def _compute_distorted_radius(self, angle: FloatArray) -> FloatArray:
        """Compute the distance from the principal point, in focal lengths, of a ray at `angle` from the lens axis."""
        if self.model == "opencv_fisheye":
            return angle * np.polyval([*self.distortion[::-1], 1], angle**2)
        k1, k2, _, _, k3, k4, k5, k6 = (*self.distortion, 0, 0, 0, 0)[:8]
        tangent = np.tan(angle)
        numerator = np.polyval([k3, k2, k1, 1], tangent**2)
        denominator = np.polyval([k6, k5, k4, 1], tangent**2)
        return np.asarray(tangent * numerator / denominator)

    def _compute_max_angle(self) -> float:
        """Find the angle at which the distorted radius stops increasing, and so maps rays back into the image."""
        angles = np.radians(np.linspace(0, _MAX_RAY_ANGLES_DEG[self.model], _RAY_ANGLE_SAMPLE_COUNT))
        decreasing_indices = np.flatnonzero(np.diff(self._compute_distorted_radius(angles)) <= 0)
        return float(angles[decreasing_indices[0] if len(decreasing_indices) else -1])


def has_calibrated_aspect_ratio(frame_size: tuple[int, int], camera_size: tuple[int, int]) -> bool:
    """Return whether `frame_size` is `camera_size` scaled uniformly, within 1%. Both are width and height."""
    return math.isclose(frame_size[0] * camera_size[1], frame_size[1] * camera_size[0], rel_tol=_ASPECT_RATIO_TOLERANCE)


def _build_json_object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Convert the keys to lowercase, and reject a repeated key, whose first value would be lost."""
    fields = {}
    for key, value in pairs:
        if key.lower() in fields:
            raise InputError(f"the key {key[:40]!r} occurs twice in one object")
        fields[key.lower()] = value
    return fields


def _parse_camera(fields: object) -> Camera:
    if not isinstance(fields, Mapping):
        raise InputError("it must be an object")
    required = ("model", "size", "fx", "fy", "cx", "cy", "distortion", "position", "orientation_xyzw")
    if missing := [key for key in required if fields.get(key) is None]:
        raise InputError(f"{', '.join(missing)} missing")
    model = str(fields["model"]).lower()
    if model not in _DISTORTION_COUNTS:
        raise InputError(f"model must be {' or '.join(_DISTORTION_COUNTS)}")
    width, height = parse_finite_vector(fields["size"], 2, "size").tolist()
    if min(width, height) < _MIN_SIDE_PX or width % 1 or height % 1:
        raise InputError(f"size must be two integers of at least {_MIN_SIDE_PX}")
    intrinsics = [fields[key] for key in ("fx", "fy", "cx", "cy")]
    fx, fy, cx, cy = parse_finite_vector(intrinsics, 4, "fx, fy, cx, cy").tolist()
    has_valid_focal_lengths = min(fx, fy) >= 1 and max(fx, fy) < _MAX_FOCAL_LENGTH_PX
    has_valid_center = 0 <= cx <= width and 0 <= cy <= height
    if not (has_valid_focal_lengths and has_valid_center):
        raise InputError("fx, fy, cx and cy must be in pixels, with the principal point inside the image")
    distortion = fields["distortion"] or [0, 0, 0, 0]
    counts = _DISTORTION_COUNTS[model]
    if not isinstance(distortion, list | tuple) or len(distortion) not in counts:
        raise InputError(f"distortion must be {' or '.join(map(str, counts))} numbers for {model}")
    distortion = tuple(parse_finite_vector(distortion, len(distortion), "distortion").tolist())
    position = Placement(fields["position"], fields["orientation_xyzw"]).position
    if np.linalg.norm(position) > _MAX_MOUNT_DISTANCE_M:
        raise InputError(f"position is over {_MAX_MOUNT_DISTANCE_M:.0f} m from the eyes; give it in meters")
    xyzw = tuple(map(float, fields["orientation_xyzw"]))
    return Camera(model, (int(width), int(height)), fx, fy, cx, cy, distortion, tuple(position.tolist()), xyzw)


def _serialize_camera(camera: Camera) -> dict[str, Any]:
    return {
        "model": camera.model,
        "size": camera.size,
        "fx": camera.fx,
        "fy": camera.fy,
        "cx": camera.cx,
        "cy": camera.cy,
        "distortion": camera.distortion,
        "position": camera.position,
        "orientation_xyzw": camera.orientation_xyzw,
    }


@dataclass(frozen=True)
class Rig:
    """The cameras of a headset. A rig with neither describes a headset that sends only tracking.

    Attributes:
        front: The camera under the visor, or None.
        back: The camera behind the head, or None.
    """

    front: Camera | None = None
    back: Camera | None = None

    @property
    def cameras(self) -> dict[str, Camera]:
        """The cameras that the rig has, by name, front first."""
        return {name: camera for name, camera in (("front", self.front), ("back", self.back)) if camera}

    @classmethod
    def from_dict(cls, document: object, max_side_px: int = MAX_SIDE_PX) -> Self:
        """Validate and convert the parsed content of a rig.json.

        Raises:
            InputError: `document` is invalid, or a camera's width or height exceeds `max_side_px`.
        """
        camera_fields = document.get("cameras") if isinstance(document, Mapping) else None
        if not isinstance(camera_fields, Mapping) or not set(camera_fields) <= set(CAMERA_NAMES):
            raise InputError('a rig is an object whose "cameras" holds "front", "back", both or neither')
        cameras = {}
        for name, fields in camera_fields.items():
            try:
                cameras[name] = _parse_camera(fields)
            except InputError as error:
                raise InputError(f"{name} camera: {error}") from None
            width, height = cameras[name].size
            if max(width, height) > max_side_px:
                raise InputError(f"{name} camera is {width}×{height}; the limit is {max_side_px} a side")
        return cls(cameras.get("front"), cameras.get("back"))

    @classmethod
    def load(cls, path: str | Path) -> Self:
        """Read the rig.json at `path`.

        Raises:
            InputError: The file cannot be read, or is invalid.
        """
        try:
            with open(path, "rb") as file:
                content = file.read(MAX_RIG_FILE_BYTES + 1)
            if len(content) > MAX_RIG_FILE_BYTES:
                raise InputError(f"the limit for a rig file is {MAX_RIG_FILE_BYTES:,} bytes")
            return cls.from_dict(json.loads(content, object_pairs_hook=_build_json_object), MAX_CALIBRATION_SIDE_PX)
        except OSError as error:
            raise InputError(f"cannot read {path}: {error.strerror}") from None
        except json.JSONDecodeError as error:
            raise InputError(f"{path} is not valid JSON: {error}") from None
        except UnicodeDecodeError:
            raise InputError(f"{path} is not UTF-8 text; save it as JSON in UTF-8") from None
        except RecursionError:
            raise InputError(f"{path} is not a rig: its JSON is nested too deeply") from None
        except InputError as error:
            raise InputError(f"{path}: {error}") from None
        except ValueError:
            raise InputError(f"{path} is not a rig: it has a number with too many digits") from None

    def to_dict(self) -> dict[str, Any]:
        """Return the content of a rig.json."""
        return {"cameras": {name: _serialize_camera(camera) for name, camera in self.cameras.items()}}


def _create_reference_camera(position: tuple[float, float, float]) -> Camera:
    downward_xyzw = (0.707107, 0.0, 0.0, 0.707107)
    return Camera("opencv_fisheye", (384, 384), 120.0, 120.0, 191.5, 191.5, (0.0,) * 4, position, downward_xyzw)


REFERENCE_RIG = Rig(_create_reference_camera((0.0, -0.05, -0.1)), _create_reference_camera((0.0, 0.0, 0.27)))
"""Two 183° fisheyes that look straight down, one under the visor and one behind the head."""
