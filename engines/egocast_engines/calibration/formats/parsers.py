"""Finds the cameras in a calibration file, and reads their lenses and their relative poses."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from egocast.array_types import FloatArray
from egocast.errors import InputError
from egocast.rotations import convert_quaternion_to_matrix, normalize_vectors
from egocast_engines.calibration.formats.documents import SUPPORTED_FORMATS, read_document
from egocast_engines.calibration.formats.fields import (
    Fields,
    find_key,
    get_spelling,
    is_scalar,
    parse_number,
    parse_numbers,
)
from egocast_engines.calibration.formats.lens_parser import (
    DISTORTION_KEYS,
    LENS_KEYS,
    MATRIX_KEYS,
    SHARED_KEYS,
    parse_lens,
)
from egocast_engines.calibration.lens_models import LensModel

MAX_CAMERA_COUNT = 64

_PARAMETER_GROUP_KEYS = (
    *("projectionparameters", "distortionparameters", "mirrorparameters", "affineparameters"),
    *("fisheyeparams", "intrinsics", "intrinsic", "distortion"),
)
"""Mappings under these keys hold part of one camera's fields."""
_STEREO_AFFIXES = (("1", "2"), ("left", "right"), ("l", "r"))
_ROTATION_TOLERANCE = 0.01


@dataclass(frozen=True)
class Calibration:
    """One camera in a calibration file.

    Attributes:
        lens: The lens, at its calibrated size.
        device_from_camera: The transform (4, 4), in meters, to a frame that the file's cameras share, if it has one.
        is_second_stereo_camera: Whether the format itself marks the camera as the second of a stereo pair.
    """

    lens: LensModel
    device_from_camera: FloatArray | None = None
    is_second_stereo_camera: bool = False


def _split_basalt_cameras(fields: Fields) -> list[Fields]:
    """Basalt has one list for each kind of value, with an element for each camera."""
    keys = [key for key in ("resolution", "timucam") if isinstance(fields.get(key), list)]
    return [
        camera | {key: fields[key][index] for key in keys if index < len(fields[key])}
        for index, camera in enumerate(fields["intrinsics"])
    ]


def _split_stereo_cameras(fields: Fields) -> list[Fields]:
    """Split the results of `cv2.stereoCalibrate`, whose names are like `K1` and `K2`, or `mtxL` and `mtxR`."""
    for affixes in _STEREO_AFFIXES:
        cameras = [
            {
                key: fields[affixed_key]
                for key in (*MATRIX_KEYS, *DISTORTION_KEYS, "xi")
                for affixed_key in (key + affix, affix + key)
                if affixed_key in fields and (key == "xi" or not is_scalar(fields[affixed_key]))
            }
            for affix in affixes
        ]
        if all(find_key(camera, MATRIX_KEYS) for camera in cameras):
            return [cameras[0], cameras[1] | {"issecondstereocamera": True}]
    return []


def _split_orb_slam_cameras(fields: Fields) -> list[Fields]:
    """ORB-SLAM has the size and the model under `Camera`, and the lenses under `Camera`, `Camera1` or `Camera2`."""
    shared_fields = {key: value for key, value in fields["camera"].items() if key in SHARED_KEYS}
    first_camera = fields["camera"] | fields.get("camera1", {})
    second_camera = fields.get("camera2")
    return [first_camera, shared_fields | second_camera | {"issecondstereocamera": True} if second_camera else {}]


def _convert_gyroflow_profile(fields: Fields) -> Fields:
    """In Gyroflow, `camera_model` and `lens_model` are product names, and the default model is the fisheye."""
    for key in ("inputhorizontalstretch", "inputverticalstretch"):
        if find_key(fields, [key]) and parse_number(fields, key) not in (0, 1):
            raise InputError(f"{get_spelling(fields, key)} is not 1; record in a mode without stretching")
    if find_key(fields, ["digitallens"]):
        raise InputError("it is a profile for a digital lens, such as SuperView; record in a mode without one")
    return {
        "calibdimension": fields.get("calibdimension"),
        "distortionmodel": fields.get("distortionmodel") or "opencv_fisheye",
        "fisheyeparams": fields["fisheyeparams"],
    }


def _split_cameras(fields: Fields) -> list[Fields]:
    """Return one mapping for each camera if `fields` interleaves several, and otherwise an empty list."""
    lenses = fields.get("intrinsics")
    if isinstance(lenses, list) and lenses and all(isinstance(lens, dict) for lens in lenses):
        return _split_basalt_cameras(fields)
    if "camera" in fields and all(isinstance(fields.get(key, {}), dict) for key in ("camera", "camera1", "camera2")):
        return _split_orb_slam_cameras(fields)
    return _split_stereo_cameras(fields)


def _find_cameras(value: Any, inherited_fields: Fields) -> Iterator[Fields]:
    """Yield the fields of each camera in `value`, at any depth."""
    if isinstance(value, list):
        for item in value:
            yield from _find_cameras(item, inherited_fields)
    if not isinstance(value, dict):
        return
    fields = _convert_gyroflow_profile(value) if "fisheyeparams" in value else dict(value)
    for key in _PARAMETER_GROUP_KEYS:
        if isinstance(fields.get(key), dict) and "data" not in fields[key]:
            group = fields.pop(key)
            fields |= group
    children: list[Any] = _split_cameras(fields)
    if not children and find_key(fields, LENS_KEYS):
        yield inherited_fields | fields
        return
    if not children:
        numbered_keys = sorted((key for key in fields if re.fullmatch(r"cam\d{1,2}", key)), key=lambda k: int(k[3:]))
        children = [fields[key] for key in numbered_keys or fields]
    yield from _find_cameras(children, inherited_fields | {key: fields[key] for key in SHARED_KEYS if key in fields})


def _parse_transform(fields: Fields, key: str) -> FloatArray:
    """Return the rigid transform (4, 4) under `key`: a matrix, or Basalt's position and quaternion."""
    transform = np.eye(4)
    if isinstance(pose := fields[key], dict) and "qw" in pose:
        values = np.array([parse_number(pose, name) for name in ("px", "py", "pz", "qx", "qy", "qz", "qw")])
        transform[:3, 3] = values[:3]
        transform[:3, :3] = convert_quaternion_to_matrix(normalize_vectors(values[3:]))
    else:
        transform[:3] = parse_numbers(fields, key, [12, 16])[:12].reshape(3, 4)
    rotation = transform[:3, :3]
    if not np.allclose(rotation @ rotation.T, np.eye(3), atol=_ROTATION_TOLERANCE) or np.linalg.det(rotation) < 0:
        raise InputError(f"{get_spelling(fields, key)} is not a rigid transform")
    return transform


def _parse_device_transforms(cameras: list[Fields]) -> list[FloatArray | None]:
    """Return each camera's `device_from_camera`, from Kalibr's chain or from the transforms to an IMU."""
    if len(cameras) > 1 and all("tcncnm1" in camera for camera in cameras[1:]):
        chain = [np.eye(4)]
        for camera in cameras[1:]:
            chain.append(chain[-1] @ np.linalg.inv(_parse_transform(camera, "tcncnm1")))
        return list(chain)
    transforms: list[FloatArray | None] = []
    for camera in cameras:
        if key := find_key(camera, ("timucam", "tbs")):
            transforms.append(_parse_transform(camera, key))
        elif find_key(camera, ["tcamimu"]):
            transforms.append(np.linalg.inv(_parse_transform(camera, "tcamimu")))
        else:
            transforms.append(None)
    return transforms


def _is_second_stereo_camera(fields: Fields) -> bool:
    """ROS marks the right camera of a stereo pair with a horizontal baseline in its projection matrix."""
    key = find_key(fields, ("projectionmatrix", "projection", "p"))
    if key and not is_scalar(fields[key]):
        values = parse_numbers(fields, key)
        return len(values) == 12 and bool(values[3])
    return "issecondstereocamera" in fields


def read_calibrations(
    path: Path, lens_model: str | None = None, size: tuple[int, int] | None = None
) -> list[Calibration]:
    """Return the cameras in the file at `path`, in order.

    Args:
        path: The calibration file.
        lens_model: `fisheye` or `pinhole`. It applies if the file states no model, and must agree otherwise.
        size: The calibrated width and height. It applies if the file gives none, and must agree otherwise.

    Raises:
        InputError: The file is malformed, ambiguous or implausible, or exceeds a limit.
    """
    try:
        default_fields = {"imageshape": list(size)} if size else {}
        cameras = list(_find_cameras(read_document(path), default_fields))
        if not cameras:
            raise InputError(f"it contains no camera matrix or focal length; egocast reads {SUPPORTED_FORMATS}")
        if len(cameras) > MAX_CAMERA_COUNT:
            raise InputError(f"it has {len(cameras)} cameras; the limit is {MAX_CAMERA_COUNT}")
        calibrations = [
            Calibration(parse_lens(camera, lens_model), transform, _is_second_stereo_camera(camera))
            for camera, transform in zip(cameras, _parse_device_transforms(cameras), strict=True)
        ]
        for calibration in calibrations:
            if size and calibration.lens.size != size:
                raise InputError(f"its image size is {calibration.lens.size}, but --size is {size}")
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    return calibrations
