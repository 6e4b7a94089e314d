"""Measures how the segmented person differs from the tracked body, region by region.

Each pixel is assigned to the nearest region of the tracked body, so the result tolerates pose error. It shows where
the person is wider than the body, where cloth spans the legs, and how far down the hair, sleeves and hems reach.
"""

from collections.abc import Sequence
from functools import cache

import cv2
import numpy as np

from egocast.array_types import FloatArray, IntArray
from egocast_engines.avatar.geometry.posed_body import load_surface_points
from egocast_engines.avatar.observation.camera_observation import CameraObservation, KeyframeObservation
from egocast_engines.segmentation import SegmentationClass
from egocast_engines.tracker.canonical_views import CANONICAL_VIEWS

# The avatar networks were trained with these values. Coordinates are in meters on the mean body, in the T-pose.
_BAND_EDGES_Y = [0.1, 0.25, 0.4, 0.52, 0.64, 0.76, 0.88, 1.0, 1.12, 1.24, 1.34, 1.42, 1.48, 1.54]
_ARM_EDGES_X = [0.3, 0.4, 0.52, 0.66]
_MIN_ARM_X = 0.2
_MIN_ARM_Y = 1.2
_MIN_LATERAL_NORMAL = 0.5
_SECTOR_COUNT = 3
_TRUNK_REGION_COUNT = _SECTOR_COUNT * (len(_BAND_EDGES_Y) + 1)
_REGION_COUNT = _TRUNK_REGION_COUNT + len(_ARM_EDGES_X) + 1
_ZONE_EDGES_PX = [-2.5, 0.5, 3.5]
"""Divides the signed distance from the body's outline into its interior, its rim, and the margin around it."""
_CLASS_COUNT = len(SegmentationClass)
REGION_STATS_SHAPE = (len(CANONICAL_VIEWS), _REGION_COUNT, len(_ZONE_EDGES_PX), _CLASS_COUNT)
LEG_REGIONS = slice(_SECTOR_COUNT * (_BAND_EDGES_Y.index(0.76) + 1))
"""The regions below the crotch."""


@cache
def _label_patches() -> IntArray:
    """Return each surface patch's region: a band of an arm, or the inner, middle or outer sector of a trunk's band."""
    point_set = load_surface_points()
    x, y, _ = point_set.template_positions[: point_set.patch_count].T
    lateral_normals = np.sign(x) * point_set.normals[: point_set.patch_count, 0]
    sectors = np.digitize(lateral_normals, [-_MIN_LATERAL_NORMAL, _MIN_LATERAL_NORMAL])
    trunk_regions = _SECTOR_COUNT * np.digitize(y, _BAND_EDGES_Y) + sectors
    arm_regions = _TRUNK_REGION_COUNT + np.digitize(np.abs(x), _ARM_EDGES_X)
    return np.asarray(np.where((np.abs(x) > _MIN_ARM_X) & (y > _MIN_ARM_Y), arm_regions, trunk_regions))


def _count_class_pixels(observation: CameraObservation) -> FloatArray:
    """Return one image's pixel counts, of shape (regions, zones, classes)."""
    is_body = observation.patch_indices >= 0
    if not is_body.any():
        return np.zeros(REGION_STATS_SHAPE[1:])
    # The labels count the body's pixels from 1, in row-major order.
    outer_distances_px, labels = cv2.distanceTransformWithLabels(
        (~is_body).astype(np.uint8), cv2.DIST_L2, 3, labelType=cv2.DIST_LABEL_PIXEL
    )
    distances_px = outer_distances_px - cv2.distanceTransform(is_body.astype(np.uint8), cv2.DIST_L2, 3)
    zones = np.digitize(distances_px, _ZONE_EDGES_PX)
    regions = _label_patches()[observation.patch_indices[is_body]][np.asarray(labels, int) - 1]
    is_near = zones < len(_ZONE_EDGES_PX)
    probabilities = cv2.resize(observation.part_probabilities, is_body.shape)[is_near]
    bins = (regions * len(_ZONE_EDGES_PX) + zones)[is_near, None] * _CLASS_COUNT + np.arange(_CLASS_COUNT)
    counts = np.bincount(bins.ravel(), probabilities.ravel(), int(np.prod(REGION_STATS_SHAPE[1:])))
    return counts.reshape(REGION_STATS_SHAPE[1:])


def compute_region_stats(keyframes: Sequence[KeyframeObservation]) -> FloatArray:
    """Return the mean number of pixels per keyframe, by camera, region, zone and `SegmentationClass`."""
    stats = np.zeros(REGION_STATS_SHAPE, np.float32)
    for keyframe in keyframes:
        for observation in keyframe.camera_observations:
            stats[list(CANONICAL_VIEWS).index(observation.camera_name)] += _count_class_pixels(observation)
    return stats / len(keyframes)
