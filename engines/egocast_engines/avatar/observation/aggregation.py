"""Averages the observations of all keyframes into the inputs of the view translator and the skirt classifier."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np

from egocast.array_types import FloatArray, ImageArray
from egocast.body.skeleton import ANKLES, HIPS, KNEES, PELVIS
from egocast_engines.avatar.geometry import orthographic_views
from egocast_engines.avatar.geometry.posed_body import PosedBody, load_surface_points
from egocast_engines.avatar.observation.camera_observation import BODY_PARTS, CameraObservation, KeyframeObservation
from egocast_engines.color import LUMINANCE_WEIGHTS
from egocast_engines.image_sampling import sample_bilinear
from egocast_engines.segmentation import SegmentationClass
from egocast_engines.tracker.canonical_views import CANONICAL_VIEWS

COLOR_WEIGHTING_COUNT = 4
LEG_GAP_SAMPLE_COUNT = 8
CONDITIONING_CHANNEL_COUNT = 12

# The avatar networks were trained with the values below, and with the scale factors in this module's functions.
_CAMERA_NAMES = list(CANONICAL_VIEWS)
_CLASS_COUNT = len(SegmentationClass)
_AREA_WEIGHTING = 0
_M2_PER_AREA_WEIGHT = 0.048
_TEMPLATE_EXTENT_M = (0.9, 1.8)
_MAX_FACE_DISTANCE_M = 0.15
_FACE_AREA_WEIGHT = 0.003
_BACKGROUND_KERNEL_SIZE = (11, 11)
_MAX_SQUARED_CONTRAST = 0.3
_MIN_CONFIDENT_PROBABILITY = 0.9
_LEG_GAP_DEPTH_OFFSET_M = 0.07
_REFERENCE_LEG_GAP_M = 0.3


@dataclass(frozen=True, eq=False)
class AggregatedObservations:
    """Means over the keyframes. The last axis of each array holds a weight, then values multiplied by that weight."""

    patch_stats: FloatArray
    """Shape (patches, 9): the color and the five body parts' probabilities at each surface patch of the body."""
    part_color_stats: FloatArray
    """Shape (cameras, 6, 4, 4): each segmentation class's color under four weightings. It tolerates pose error."""
    leg_gap_samples: FloatArray
    """Shape (cameras, 8, 7): class probabilities at points between the legs, which only a skirt or a coat covers."""

    @classmethod
    def from_keyframes(cls, observations: Sequence[KeyframeObservation]) -> Self:
        """Average `observations`."""
        patch_count = load_surface_points().patch_count
        camera_count = len(_CAMERA_NAMES)
        patch_stats = np.zeros((patch_count, 3 + _CLASS_COUNT), np.float32)
        part_color_stats = np.zeros((camera_count, _CLASS_COUNT, COLOR_WEIGHTING_COUNT, 4), np.float32)
        leg_gap_samples = np.zeros((camera_count, LEG_GAP_SAMPLE_COUNT, 1 + _CLASS_COUNT), np.float32)
        for keyframe in observations:
            weight = 1 / len(observations)
            patch_points = keyframe.points[:patch_count]
            patch_normals = keyframe.normals[:patch_count]
            for observation in keyframe.camera_observations:
                camera_index = _CAMERA_NAMES.index(observation.camera_name)
                patch_stats += weight * _sample_patches(observation, patch_points, patch_normals)
                part_color_stats[camera_index] += weight * _compute_part_color_stats(observation)
                leg_gap_samples[camera_index] += weight * _sample_leg_gap(observation, keyframe.posed_body)
        return cls(patch_stats, part_color_stats, leg_gap_samples)

    def estimate_area_m2(self, part: SegmentationClass) -> float:
        """Estimate the area of `part` that the cameras show in one keyframe."""
        return float(self.part_color_stats[:, part, _AREA_WEIGHTING, 0].sum()) * _M2_PER_AREA_WEIGHT

    def compute_mean_color(self, camera: str, part: SegmentationClass) -> FloatArray:
        """Return the mean RGB color (3,) of `part` in the images of the camera that is named `camera`."""
        stats = self.part_color_stats[_CAMERA_NAMES.index(camera), part, _AREA_WEIGHTING]
        return np.asarray(stats[1:] / (stats[0] + 1e-9))

    def render_conditioning_image(self, posed_body: PosedBody) -> ImageArray:
        """Render the patch statistics on `posed_body`, in the two orthographic views.

        Returns:
            Shape (HEIGHT_PX, WIDTH_PX, 2 × 12), with the front view's channels first. A view's channels are the
            body's mask, |x| and y on the mean body, a confidence, and the color and part probabilities times it.
        """
        point_set = load_surface_points()
        weights = self.patch_stats[:, :1]
        confidences = np.sqrt(weights / (weights + 0.05))
        patch_features = np.hstack([confidences, self.patch_stats[:, 1:] / (weights + 1e-6) * confidences])
        patch_features = (255 * patch_features.clip(0, 1)).astype(np.uint8)
        template_coordinates = np.abs(point_set.template_positions[:, :2]) / _TEMPLATE_EXTENT_M

        # The last row stays zero. Background pixels select it with their index of -1.
        point_features = np.zeros((len(template_coordinates) + 1, CONDITIONING_CHANNEL_COUNT), np.uint8)
        point_features[:-1, 0] = 255
        point_features[:-1, 1:3] = 255 * template_coordinates
        point_features[:-1, 3:] = patch_features.take(point_set.patch_indices, 0)
        point_indices = orthographic_views.rasterize_point_indices(*posed_body.compute_surface_points())
        return point_features.take(point_indices, 0).reshape(*point_indices.shape[:2], -1)


def stack_headset_views(observation: KeyframeObservation) -> ImageArray:
    """Return a keyframe's front and back canonical views, of shape (2, 128, 128, 3). A missing view is black."""
    size = (orthographic_views.HEIGHT_PX, orthographic_views.HEIGHT_PX)
    views = np.zeros((len(_CAMERA_NAMES), *size, 3), np.uint8)
    for camera_observation in observation.camera_observations:
        camera_index = _CAMERA_NAMES.index(camera_observation.camera_name)
        views[camera_index] = cv2.convertScaleAbs(cv2.resize(camera_observation.view, size), alpha=255)
    return views


def _compute_fourth_power(values: FloatArray) -> FloatArray:
    """Two squares are faster than `values**4`."""
    return np.square(np.square(values))


def _sample_patches(observation: CameraObservation, points: FloatArray, normals: FloatArray) -> FloatArray:
    """Return one image's contribution to `patch_stats`, for the patches' `points` and `normals`, each (P, 3)."""
    pixels, visibility_weights = observation.project_points(points, normals)
    part_probabilities = sample_bilinear(observation.part_probabilities, pixels)[:, BODY_PARTS]
    foreground = part_probabilities.sum(1, keepdims=True)
    colors = sample_bilinear(observation.view, pixels)
    values = np.hstack([np.ones_like(foreground), colors, part_probabilities / (foreground + 1e-6)])
    return np.asarray(values * np.sqrt(visibility_weights)[:, None] * foreground**3)


def _compute_background_contrast(observation: CameraObservation) -> FloatArray:
    """Return each pixel's squared color distance from the background around it, flattened to shape (S × S,)."""
    background_weights = _compute_fourth_power(observation.part_probabilities[..., :1])
    weighted_view = np.dstack([observation.view * background_weights, background_weights])
    blurred = cv2.blur(weighted_view, _BACKGROUND_KERNEL_SIZE).reshape(-1, 4)
    differences = observation.view.reshape(-1, 3) - blurred[:, :3] / (blurred[:, 3:] + 1e-9)
    return np.asarray(np.minimum(np.vecdot(differences, differences), _MAX_SQUARED_CONTRAST))


def _compute_part_color_stats(observation: CameraObservation) -> FloatArray:
    """Return one image's contribution to `part_color_stats`, of shape (6, 4, 4).

    The four weightings are: area; area and brightness; confidence alone; area and contrast with the background.
    """
    colors = observation.view.reshape(-1, 3)
    pixel_count = len(colors)
    probabilities = observation.part_probabilities.reshape(-1, _CLASS_COUNT)
    class_weights = _compute_fourth_power(probabilities)
    distances = observation.distances.ravel()
    # The chin fills much of the front view and is in shadow, so it gets a small weight.
    areas = np.where(distances < _MAX_FACE_DISTANCE_M, _FACE_AREA_WEIGHT, distances.clip(0.2, 1.2) ** 2)
    areas = areas * np.float32(100 / pixel_count)
    values = np.column_stack([np.ones_like(areas), colors])

    def sum_by_class(pixel_weights: FloatArray) -> FloatArray:
        return np.asarray(class_weights.T @ (values * pixel_weights[:, None]))

    by_area = sum_by_class(areas)
    by_brightness = sum_by_class(areas * (colors @ LUMINANCE_WEIGHTS) ** 3)
    confident_weights = np.where(probabilities > _MIN_CONFIDENT_PROBABILITY, class_weights, 0)
    by_confidence = confident_weights.T @ values * (10 / pixel_count)
    by_contrast = sum_by_class(areas * _compute_background_contrast(observation))
    return np.stack([by_area, by_brightness, by_confidence, by_contrast], 1)


def _sample_leg_gap(observation: CameraObservation, posed_body: PosedBody) -> FloatArray:
    """Return one image's contribution to `leg_gap_samples`: four heights, in front of the legs and then behind."""
    hips, knees, ankles = posed_body.joints[[HIPS, KNEES, ANKLES]]
    # Shape (4 heights, 2 legs, 3).
    leg_points = np.array([0.4 * hips + 0.6 * knees, 0.1 * hips + 0.9 * knees, 0.7 * knees + 0.3 * ankles, ankles])
    midpoints = leg_points.mean(1)
    forward_offset = _LEG_GAP_DEPTH_OFFSET_M * posed_body.global_rotations[PELVIS][:, 2]
    points = np.concatenate([midpoints + forward_offset, midpoints - forward_offset]).astype(np.float32)

    to_camera = np.array(observation.camera.position) - points
    normals = to_camera / np.linalg.norm(to_camera, axis=1, keepdims=True)
    pixels, visibility_weights = observation.project_points(points, normals)
    # A sample is more informative when the legs are further apart.
    gaps_m = np.linalg.norm(leg_points[:, 0] - leg_points[:, 1], axis=1)
    weights = visibility_weights * np.tile(gaps_m / _REFERENCE_LEG_GAP_M, 2) ** 2
    probabilities = sample_bilinear(observation.part_probabilities, pixels)
    return np.asarray(np.column_stack([np.ones(len(points)), probabilities]) * weights[:, None])
