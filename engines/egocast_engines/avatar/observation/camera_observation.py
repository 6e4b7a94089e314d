"""Segments a keyframe's images, and relates their pixels to the tracked body.

Points are in meters, in the headset's frame. S is the side length of a camera's canonical view.
"""

from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import cast

import cv2
import numpy as np

from egocast.array_types import BoolArray, FloatArray, ImageArray, IntArray
from egocast.devices.rig import Camera, Rig
from egocast_engines.avatar.geometry.posed_body import PosedBody, load_surface_points
from egocast_engines.avatar.observation.keyframe_selector import Keyframe
from egocast_engines.body_model import load_body_model
from egocast_engines.image_sampling import sample_bilinear
from egocast_engines.paths import DEFAULT_MODEL_PATHS, ModelPaths
from egocast_engines.runtime import Network
from egocast_engines.segmentation import SegmentationClass
from egocast_engines.tracker.canonical_views import CANONICAL_VIEWS, remap_to_canonical_view

BODY_PARTS = slice(1, None)
"""Selects every `SegmentationClass` except the background."""

_DEPTH_PX = 64
_FAR_PLANE_M = 9.0
_INDEX_BIT_COUNT = 16
_MAX_TORSO_DISTANCE_M = 0.6
_MIN_PERSON_PROBABILITY = 0.7
_MIN_SILHOUETTE_IOU = 0.6
_MAX_STRAY_FOREGROUND_FRACTION = 0.08
"""The fraction of the pixels outside the tracked body that may be segmented as a person."""
_MAX_HIDDEN_DISTANCE_M = 0.2
"""The headset's housing can hide the body that is nearer than this to the front camera: the face and the neck."""
# A point is visible if its distance is under the depth map's value times this ratio, plus this margin.
_OCCLUSION_RATIO = 1.2
_OCCLUSION_MARGIN_M = 0.04
_OUTSIDE_IMAGE_PX = -9
_DEFAULT_VIGNETTING = 0.3
"""The fraction of light that a typical fisheye lens loses at 90° from its axis."""


@dataclass(frozen=True, eq=False)
class CameraObservation:
    """One camera's image of a keyframe, with its segmentation and the tracked body's depth."""

    camera_name: str
    camera: Camera
    """Scaled to the size of `frame`."""
    frame: ImageArray
    view: FloatArray
    """Shape (S, S, 3): the canonical view as RGB from 0 to 1, corrected for vignetting."""
    part_probabilities: FloatArray
    """Shape (S, S, 6): the probability of each `SegmentationClass`. All are zero outside the camera's field of view."""
    depth: FloatArray
    """Shape (64, 64): the distance from the camera to the tracked body, in meters."""
    patch_indices: IntArray
    """Shape (64, 64): the tracked body's surface patch at each pixel, or -1."""

    @cached_property
    def distances(self) -> FloatArray:
        """Shape (S, S): `depth` at each pixel of `view`."""
        return cast(FloatArray, cv2.resize(self.depth, self.view.shape[:2], interpolation=cv2.INTER_NEAREST))

    @cached_property
    def _is_behind_housing(self) -> BoolArray:
        """Shape (S, S): the pixels at which the tracked face or neck is expected, but the background is found."""
        is_background = self.part_probabilities[..., SegmentationClass.BACKGROUND] > 0.5
        return is_background & (self.distances < _MAX_HIDDEN_DISTANCE_M)

    @property
    def agreement(self) -> float:
        """The mean probability of the likeliest body part, over the pixels where the tracked torso is."""
        probabilities = self.part_probabilities[(self.distances < _MAX_TORSO_DISTANCE_M) & ~self._is_behind_housing]
        return float(probabilities[:, BODY_PARTS].max(1).sum() / (probabilities.sum() + 1e-6))

    def has_matching_silhouette(self) -> bool:
        """Return whether the segmented foreground coincides with the tracked body's projection.

        The keypoint detector's person probability is not enough: it can be high for test patterns and empty rooms.
        """
        is_in_view = (self.part_probabilities.sum(2) > 0.5) & ~self._is_behind_housing
        is_foreground = self.part_probabilities[..., BODY_PARTS].sum(2) > 0.5
        is_body = is_in_view & (self.distances < _FAR_PLANE_M)
        is_outside_body = is_in_view & ~is_body
        has_overlap = (is_foreground & is_body).sum() > _MIN_SILHOUETTE_IOU * (is_foreground | is_body).sum()
        stray_pixel_count = (is_foreground & is_outside_body).sum()
        return bool(has_overlap and stray_pixel_count <= _MAX_STRAY_FOREGROUND_FRACTION * is_outside_body.sum())

    def project_points(self, points: FloatArray, normals: FloatArray) -> tuple[FloatArray, FloatArray]:
        """Project surface points into `view`.

        Args:
            points: Shape (N, 3).
            normals: Shape (N, 3), of unit length.

        Returns:
            Columns and rows of shape (N, 2), and visibility weights of shape (N,). A weight is the cosine of the
            viewing angle, or 0 if the point is occluded or faces away from the camera.
        """
        view_coordinates, rays, distances = _project_to_view(points, self.camera_name, self.camera)
        columns, rows = (view_coordinates * _DEPTH_PX).astype(int).clip(0, _DEPTH_PX - 1).T
        is_visible = distances < _OCCLUSION_RATIO * self.depth[rows, columns] + _OCCLUSION_MARGIN_M
        cosines = (-np.vecdot(normals, rays) / distances).clip(0)
        return view_coordinates * len(self.view) - 0.5, is_visible * cosines

    def sample_colors(self, points: FloatArray) -> FloatArray:
        """Return the (N, 3) colors of `points` (N, 3), scaled like `view` but at the resolution of `frame`."""
        pixels = self.camera.project_points(self.camera.transform_from_headset(points))
        pixels = np.nan_to_num(pixels, nan=_OUTSIDE_IMAGE_PX)
        return sample_bilinear(self.frame, pixels) * _compute_vignetting_gain(self.camera, *pixels.T)[:, None]


@dataclass(frozen=True, eq=False)
class KeyframeObservation:
    """A keyframe in which at least one camera shows the subject."""

    posed_body: PosedBody
    points: FloatArray
    """Shape (N, 3): the surface points of `posed_body`."""
    normals: FloatArray
    """Shape (N, 3): their normals."""
    up: FloatArray
    """Shape (3,): the world's up direction."""
    camera_observations: list[CameraObservation]
    quality: float
    """See `Keyframe.quality`."""


@cache
def _load_keypoint_detector(path: Path) -> Network:
    return Network(path)


def _compute_vignetting_gain(camera: Camera, columns: FloatArray, rows: FloatArray) -> FloatArray:
    """Return the factors that convert 8-bit values at these pixels to the range 0 to 1, without vignetting."""
    radius = np.hypot((columns - camera.cx) / camera.fx, (rows - camera.cy) / camera.fy)
    angle_rad = radius if camera.model == "opencv_fisheye" else np.arctan(radius)
    angle_rad = np.minimum(angle_rad, np.pi / 2)
    transmission = 1 - _DEFAULT_VIGNETTING * (angle_rad / (np.pi / 2)) ** 2
    return np.asarray(1 / 255 / transmission, np.float32)


@lru_cache(maxsize=4)
def _compute_view_vignetting_gain(camera_name: str, camera: Camera) -> FloatArray:
    """Return the (S, S, 1) gains for a canonical view. They are zero outside the camera's field of view."""
    rows, columns = np.indices(camera.size[::-1], np.float32, sparse=True)
    gains = _compute_vignetting_gain(camera, columns, rows)
    return remap_to_canonical_view(gains, camera, CANONICAL_VIEWS[camera_name])[..., None]


def _project_to_view(points: FloatArray, camera_name: str, camera: Camera) -> tuple[FloatArray, FloatArray, FloatArray]:
    """Return canonical view coordinates (N, 2) from 0 to 1, rays from the camera (N, 3), and their lengths (N,)."""
    view = CANONICAL_VIEWS[camera_name]
    rays = points - np.array(camera.position, np.float32)
    view_coordinates = (view.project_points(rays @ view.head_from_view.astype(np.float32)) + 1) / 2
    return view_coordinates, rays, np.sqrt(np.vecdot(rays, rays))


def _render_body_maps(points: FloatArray, camera_name: str, camera: Camera) -> tuple[FloatArray, IntArray]:
    """Render the distance and the patch of the nearest of `points`, dilated by one pixel to allow for pose error."""
    view_coordinates, _, distances = _project_to_view(points, camera_name, camera)
    # Points outside the view are clipped into a border of one pixel, which is then removed.
    padded_px = _DEPTH_PX + 2
    columns, rows = (view_coordinates * _DEPTH_PX + 1).astype(int).clip(0, padded_px - 1).T
    # A key has the distance in millimeters in its high bits, so the lowest key is that of the nearest point.
    point_keys = ((1000 * distances).astype(int) << _INDEX_BIT_COUNT) + load_surface_points().patch_indices + 1.0
    padded_keys = np.full(padded_px**2, int(1000 * _FAR_PLANE_M) << _INDEX_BIT_COUNT, float)
    np.minimum.at(padded_keys, rows * padded_px + columns, point_keys)
    keys = cv2.erode(padded_keys.reshape(padded_px, padded_px)[1:-1, 1:-1], np.ones((3, 3), np.uint8))
    distances_mm, patch_numbers = np.divmod(np.asarray(keys, int), 1 << _INDEX_BIT_COUNT)
    return (distances_mm / 1000).astype(np.float32), patch_numbers - 1


def _analyze_camera_frame(
    camera_name: str, frame: ImageArray, camera: Camera, points: FloatArray, model_paths: ModelPaths
) -> CameraObservation | None:
    """Segment one image. Returns None if the keypoint detector finds no person in it."""
    camera = camera.scale_to_size(frame.shape[1], frame.shape[0])
    view = remap_to_canonical_view(frame, camera, CANONICAL_VIEWS[camera_name])
    detector = _load_keypoint_detector(model_paths.get_path(camera_name))
    (person_probability,), (part_logits,) = detector.run_inference(("person", "parts"), pictures=view[None])
    if person_probability < _MIN_PERSON_PROBABILITY:
        return None
    exponentials = np.exp(part_logits - part_logits.max(0))
    probabilities = (exponentials / exponentials.sum(0)).transpose(1, 2, 0)
    gains = _compute_view_vignetting_gain(camera_name, camera)
    depth, patch_indices = _render_body_maps(points, camera_name, camera)
    return CameraObservation(
        camera_name=camera_name,
        camera=camera,
        frame=frame,
        view=view * gains,
        part_probabilities=cast(FloatArray, cv2.resize(probabilities, view.shape[:2]) * (gains > 0)),
        depth=depth,
        patch_indices=patch_indices,
    )


def analyze_keyframe(
    keyframe: Keyframe, rig: Rig, betas: FloatArray, *, model_paths: ModelPaths = DEFAULT_MODEL_PATHS
) -> KeyframeObservation | None:
    """Segment a keyframe's images, and pose the body in the headset's frame.

    Args:
        keyframe: The images and the tracked pose.
        rig: The cameras that took the images.
        betas: Shape (10,): the subject's shape coefficients.
        model_paths: Locates the keypoint detectors, which also output the segmentation.

    Returns:
        The observation, or None if no camera shows a person.
    """
    skeleton = load_body_model().compute_skeleton(betas)
    global_rotations, joints = keyframe.pose.compute_forward_kinematics(skeleton.joints)
    headset_axes, headset_position = skeleton.compute_headset_transform(global_rotations, joints)
    posed_body = PosedBody(betas, skeleton, global_rotations, joints).transform_to_frame(headset_axes, headset_position)
    points, normals = posed_body.compute_surface_points()
    results = [
        _analyze_camera_frame(name, keyframe.frames[name], camera, points, model_paths)
        for name, camera in rig.cameras.items()
        if name in keyframe.frames
    ]
    camera_observations = [observation for observation in results if observation is not None]
    if not camera_observations:
        return None
    return KeyframeObservation(posed_body, points, normals, headset_axes[1], camera_observations, keyframe.quality)
