"""Scores the served pose on still images from a front camera, against joints that are labeled in pixels."""

import json
from pathlib import Path

import cv2
import numpy as np
from tabulate import tabulate

from egocast.array_types import FloatArray, ImageArray
from egocast.devices.rig import Camera, Rig
from egocast.errors import InputError
from egocast.recording.recording import SensorFrame
from egocast_engines.body_model import load_body_model
from egocast_engines.tracker import Tracker
from egocast_engines.tracker.offline import track_frames

_UNPROJECTION_STEP_COUNT = 200
_UNPROJECTION_STEP_SIZE = 0.2


def _unproject_pixels(camera: Camera, pixels: FloatArray) -> FloatArray:
    """Return the rays (N, 3) that `camera` projects to `pixels` (N, 2), by fixed-point iteration on their angles."""
    angles = np.zeros_like(pixels)
    for _ in range(_UNPROJECTION_STEP_COUNT):
        off_axis_angles = np.linalg.norm(angles, axis=1, keepdims=True)
        rays = np.hstack([angles * np.sinc(off_axis_angles / np.pi), np.cos(off_axis_angles)])
        angles += _UNPROJECTION_STEP_SIZE * (pixels - camera.project_points(rays)) / (camera.fx, camera.fy)
    return rays


def _compute_angles_deg(first_rays: FloatArray, second_rays: FloatArray) -> FloatArray:
    sines = np.linalg.norm(np.cross(first_rays, second_rays), axis=-1)
    return np.degrees(np.arctan2(sines, np.vecdot(first_rays, second_rays)))


def _read_center_crop(path: Path, camera: Camera) -> ImageArray:
    """Return the central part of the image that has the size of `camera`."""
    image = cv2.imread(path, cv2.IMREAD_COLOR_RGB) if path.is_file() else None
    width, height = camera.size
    if image is None or image.shape[1] < width or image.shape[0] < height:
        raise InputError(f"{path} is not an image of at least {width}×{height} pixels")
    left, top = (image.shape[1] - width) // 2, (image.shape[0] - height) // 2
    return np.ascontiguousarray(image[top : top + height, left : left + width])


def _evaluate_image(
    tracker: Tracker, camera: Camera, path: Path, joints: list[int], pixels: FloatArray
) -> tuple[FloatArray, FloatArray]:
    """Return the angular errors of the served joints, and of the detector's keypoints."""
    (result,) = track_frames(tracker, Rig(camera), [SensorFrame(0, {"front": _read_center_crop(path, camera)})])
    skeleton = load_body_model().compute_skeleton(result.betas)
    global_rotations, positions = result.pose.compute_forward_kinematics(skeleton.joints)
    served = camera.transform_from_headset(skeleton.transform_to_headset(positions, global_rotations, positions))
    detected = _unproject_pixels(camera, result.arrays["keypoints_front"].astype(float))
    labeled = _unproject_pixels(camera, pixels)
    return _compute_angles_deg(served[joints], labeled), _compute_angles_deg(detected[joints], labeled)


def build_labeled_images_table(tracker: Tracker, labels_path: Path) -> str:
    """Return a Markdown table of the mean angle, seen from the camera, between the labels and the tracker's joints."""
    try:
        document = json.loads(labels_path.read_bytes())
        camera = Rig.from_dict({"cameras": {"front": document["camera"]}}).cameras["front"]
        labels = {
            frame["file"]: (list(map(int, frame["joints"])), np.array(list(frame["joints"].values()), float))
            for frame in document["frames"]
        }
    except (KeyError, TypeError, ValueError, AttributeError) as error:
        raise InputError(f"{labels_path} needs a `camera`, and `frames` with `file` and `joints`: {error!r}") from None
    errors = {name: _evaluate_image(tracker, camera, labels_path.parent / name, *labels[name]) for name in labels}
    served, detected = map(np.concatenate, zip(*errors.values(), strict=True))
    rows = [(name, len(pair[0]), *map(np.mean, pair)) for name, pair in (errors | {"All": (served, detected)}).items()]
    return tabulate(rows, ["Image", "Joints", "Served °", "Detected °"], "pipe", ".1f")
