"""Builds a rig from calibration files and camera mounts."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from egocast.array_types import FloatArray
from egocast.devices.rig import CAMERA_NAMES, Rig
from egocast.errors import InputError
from egocast_engines.calibration.extrinsics import CameraMount, mount_camera
from egocast_engines.calibration.formats.documents import read_document
from egocast_engines.calibration.formats.parsers import Calibration, read_calibrations
from egocast_engines.calibration.lens_models import LensModel, scale_lens_to_size_limit

_MAX_STEREO_BASELINE_M = 0.18
"""A head is about 0.2 m long, so cameras that are closer than this cannot be on opposite sides of it."""
_MIN_BACK_CAMERA_SETBACK_M = 0.15


@dataclass(frozen=True)
class ImportedRig:
    """A rig, with a description of each camera's lens model and of the source of its mount, by camera name."""

    rig: Rig
    descriptions: dict[str, str]


def _parse_source(source: str) -> tuple[Path, int | None]:
    """Split `FILE` or `FILE:camN` into the path and the camera index."""
    path, *suffix = re.split(r":cam(?=\d{1,2}$)", source)
    return Path(path), int(suffix[0]) if suffix else None


def _select_calibration(source: str, name: str, lens_model: str | None, size: tuple[int, int] | None) -> Calibration:
    path, index = _parse_source(source)
    calibrations = read_calibrations(path, lens_model, size)
    if index is None and len(calibrations) == 1:
        return calibrations[0]
    if index is None or index >= len(calibrations):
        raise InputError(f"{path} has cam0 to cam{len(calibrations) - 1}; select the {name} camera, as in {path}:cam0")
    return calibrations[index]


def _compute_front_from_back(front: Calibration, back: Calibration) -> FloatArray | None:
    """Return the transform (4, 4) between two cameras of one file, or None if the file does not give it."""
    if front.device_from_camera is None or back.device_from_camera is None:
        return None
    return np.asarray(np.linalg.inv(front.device_from_camera) @ back.device_from_camera)


def _is_stereo_pair(front: Calibration, back: Calibration) -> bool:
    """Return whether two cameras of one file are side by side."""
    front_from_back = _compute_front_from_back(front, back)
    if front_from_back is None:
        return back.is_second_stereo_camera
    return bool(np.linalg.norm(front_from_back[:3, 3]) < _MAX_STEREO_BASELINE_M)


def _derive_back_transform(
    sources: Mapping[str, str], calibrations: Mapping[str, Calibration], head_from_front: FloatArray
) -> FloatArray | None:
    """Return the back camera's `head_from_camera` if its file gives its pose relative to the front camera.

    Raises:
        InputError: The calibration shows that the camera is not behind the head.
    """
    front_path, front_index = _parse_source(sources["front"])
    back_path, back_index = _parse_source(sources["back"])
    is_same_file = front_path.samefile(back_path)
    if is_same_file and (front_index or 0) == (back_index or 0):
        return None
    front = calibrations["front"]
    back = calibrations["back"]
    if _is_stereo_pair(front, back) if is_same_file else back.is_second_stereo_camera:
        raise InputError(
            f"{sources['front']} and {sources['back']} are a stereo pair, but the back camera must be behind the "
            "head; omit --back, or give --back-position if a camera behind the head has this lens"
        )
    front_from_back = _compute_front_from_back(front, back) if is_same_file else None
    return None if front_from_back is None else head_from_front @ front_from_back


def _require_behind_front_camera(source: str, head_from_front: FloatArray, head_from_back: FloatArray) -> None:
    right_m, up_m, back_m = head_from_back[:3, 3] - head_from_front[:3, 3]
    if back_m < _MIN_BACK_CAMERA_SETBACK_M:
        raise InputError(
            f"the extrinsics put {source} at x = {right_m:.2f}, y = {up_m:.2f}, z = {back_m:.2f} m from the front "
            "camera, which is not behind the head; with `egocast rig import`, check which camera is --front and which "
            "is --back, and give --front-roll and --front-tilt"
        )


def _describe_lens(lens: LensModel, scaled_lens: LensModel) -> str:
    parts = [lens.model]
    if scaled_lens.size != lens.size:
        parts.append("scaled from {}×{} to {}×{}".format(*lens.size, *scaled_lens.size))
    if lens.conversion_error_px:
        parts.append(f"converted with an error of at most {scaled_lens.conversion_error_px:.2f} px")
    return ", ".join(parts)


def import_rig(
    sources: Mapping[str, str],
    mounts: Mapping[str, CameraMount],
    lens_model: str | None = None,
    size: tuple[int, int] | None = None,
) -> ImportedRig:
    """Build a rig from calibration files.

    Args:
        sources: Each camera's calibration, `FILE` or `FILE:camN`, by camera name.
        mounts: The known mounts, by camera name. Any other camera gets the reference mount, unless it is the back
            camera and its file gives its pose relative to the front camera.
        lens_model: `fisheye` or `pinhole`, for files that state no model.
        size: The calibrated width and height, for files that give none.

    Raises:
        InputError: A file is unusable, or its extrinsics show that the back camera is not behind the head.
    """
    calibrations = {name: _select_calibration(source, name, lens_model, size) for name, source in sources.items()}
    transforms = {name: mounts.get(name, CameraMount()).compute_head_from_camera(name) for name in sources}
    mount_sources = {name: "the options" if name in mounts else "the reference rig" for name in sources}
    if len(sources) == len(CAMERA_NAMES) and not mounts.get("back", CameraMount()).position:
        head_from_back = _derive_back_transform(sources, calibrations, transforms["front"])
        if head_from_back is not None and "back" not in mounts:
            _require_behind_front_camera(sources["back"], transforms["front"], head_from_back)
            transforms["back"] = head_from_back
            mount_sources["back"] = "the calibration's extrinsics"

    cameras = {}
    descriptions = {}
    for name, calibration in calibrations.items():
        lens = scale_lens_to_size_limit(calibration.lens)
        cameras[name] = mount_camera(lens.create_camera(), transforms[name][:3, :3], transforms[name][:3, 3])
        descriptions[name] = f"{_describe_lens(calibration.lens, lens)}; mount from {mount_sources[name]}"
    # The round trip applies the same validation as loading the file would.
    return ImportedRig(Rig.from_dict(Rig(**cameras).to_dict()), descriptions)


def _is_rig_json(path: Path) -> bool:
    try:
        document = read_document(path)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    cameras = document.get("cameras") if isinstance(document, dict) else None
    return isinstance(cameras, dict) and (not cameras or any(name in cameras for name in CAMERA_NAMES))


def load_rig(source: str, lens_model: str | None = None) -> Rig:
    """Load a rig.json, or import a calibration, `FILE` or `FILE:camN`, with the default mounts.

    A single lens applies to both cameras. Of several cameras, the first is the front camera, and the back camera is
    the next one that does not form a stereo pair with it. If there is no such camera, the rig has no back camera.
    """
    path, index = _parse_source(source)
    if _is_rig_json(path):
        rig = Rig.load(path)
        for name, camera in rig.cameras.items():
            if lens_model and camera.model != f"opencv_{lens_model}":
                raise InputError(f"--lens-model is {lens_model}, but the {name} camera in {path} is {camera.model}")
        return rig
    front, *others = read_calibrations(path, lens_model)
    if index is not None or not others:
        return import_rig(dict.fromkeys(CAMERA_NAMES, source), {}, lens_model).rig
    sources = {"front": f"{path}:cam0"}
    back_indices = [index for index, other in enumerate(others, 1) if not _is_stereo_pair(front, other)]
    if back_indices:
        sources["back"] = f"{path}:cam{back_indices[0]}"
    return import_rig(sources, {}, lens_model).rig
