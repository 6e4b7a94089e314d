"""Builds the inputs of the occupancy and displacement networks from orthographic views and a fitted body."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import cv2
import numpy as np

from egocast.array_types import FloatArray, ImageArray
from egocast.body.skeleton import ANKLES, ELBOWS, HEAD, HIPS, JOINT_NAMES, KNEES, NECK, PELVIS, SHOULDERS, WRISTS
from egocast_engines.avatar.geometry import orthographic_views
from egocast_engines.avatar.geometry.posed_body import PosedBody, load_surface_points
from egocast_engines.avatar.observation.region_stats import REGION_STATS_SHAPE
from egocast_engines.mesh_utils import find_nearest_indices

_UPPER_SPINE = [JOINT_NAMES.index("spine2"), JOINT_NAMES.index("spine3")]
CONDITIONING_JOINTS = [PELVIS, *HIPS, *KNEES, *ANKLES, *_UPPER_SPINE, NECK, HEAD, *SHOULDERS, *ELBOWS, *WRISTS]
IMAGE_CHANNEL_COUNT = 9
POINT_CHANNEL_COUNT = 11
SILHOUETTE_CHANNEL = 6

# The signed distance and the depth are encoded as 8-bit channels.
_DISTANCE_ZERO_LEVEL = 128
_DISTANCE_LEVELS_PER_PX = 20
_DEPTH_ZERO_LEVEL = 140
_DEPTH_LEVELS_PER_M = 150


def _compute_interior_distances(mask: ImageArray) -> FloatArray:
    """Return each pixel's distance inside `mask`, which is 0 on its boundary pixels and outside it."""
    distances_px = cv2.distanceTransform(mask, cv2.DIST_L2, 3)
    # Without any zero in `mask`, OpenCV returns the largest float32, which would overflow when it is scaled.
    return np.asarray((distances_px - 1).clip(0, max(mask.shape)))


@dataclass(frozen=True, eq=False)
class OccupancyInput:
    """A subject in the orthographic views. H and W are the views' height and width."""

    views: ImageArray
    """Shape (2, H, W, 3): the front and back views. A missing back view is black."""
    silhouette: FloatArray
    """Shape (H, W): the subject's coverage of each pixel, from 0 to 1."""
    posed_body: PosedBody
    """The subject's estimated body, in the body frame."""
    region_stats: FloatArray = field(default_factory=lambda: np.zeros(REGION_STATS_SHAPE, np.float32))
    """A headset's silhouettes, from `compute_region_stats`. They apply only to a body in the T-pose."""

    @cached_property
    def _surface_points(self) -> tuple[FloatArray, FloatArray]:
        return self.posed_body.compute_surface_points()

    @cached_property
    def image_features(self) -> dict[str, Any]:
        """The ONNX inputs that all query points share, without a batch axis.

        `picture` has shape (H, W, 9): both views, the signed distance to the silhouette's edge, and the body's depth
        in both views. `joints` has shape (17, 2): the pixels of `CONDITIONING_JOINTS`.
        """
        mask = (self.silhouette > 0.5).astype(np.uint8)
        distances_px = _compute_interior_distances(mask) - _compute_interior_distances(1 - mask)
        distances_px = distances_px + self.silhouette - 0.5
        distance_levels = _DISTANCE_ZERO_LEVEL + _DISTANCE_LEVELS_PER_PX * distances_px

        points, normals = self._surface_points
        # Background pixels select the appended zero with their index of -1.
        point_depth_levels = np.append(points[:, 2] * _DEPTH_LEVELS_PER_M + _DEPTH_ZERO_LEVEL, 0)
        depth_levels = point_depth_levels.take(orthographic_views.rasterize_point_indices(points, normals))

        geometry_channels = np.dstack([distance_levels, depth_levels]).clip(0, 255).astype(np.uint8)
        joint_pixels = orthographic_views.project_to_pixels(self.posed_body.joints[CONDITIONING_JOINTS])
        return {"picture": np.dstack([*self.views, geometry_channels]), "joints": joint_pixels.astype(np.float32)}

    def compute_point_features(self, points: FloatArray) -> FloatArray:
        """Describe query points relative to the nearest surface patch of the body.

        Args:
            points: Shape (N, 3), in meters in the body frame.

        Returns:
            Shape (N, 11): the point (3), its offset along the patch's normal, its distance from the patch, the
            patch's normal (3), and the absolute value of the patch's position on the mean body (3).
        """
        point_set = load_surface_points()
        points = points.astype(np.float32)
        surface_points, surface_normals = self._surface_points
        nearest_patches = find_nearest_indices(points, surface_points[: point_set.patch_count])
        normals = surface_normals[nearest_patches]
        offsets = points - surface_points[nearest_patches]
        normal_offsets = np.vecdot(offsets, normals)
        distances = np.sqrt(np.vecdot(offsets, offsets))
        template_positions = np.abs(point_set.template_positions[nearest_patches])
        return np.column_stack([points, normal_offsets, distances, normals, template_positions])
