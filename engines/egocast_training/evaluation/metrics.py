"""Image and mesh metrics."""

from collections.abc import Callable
from functools import cached_property

import numpy as np
from scipy.spatial import KDTree
from skimage.metrics import structural_similarity

from egocast.array_types import BoolArray, FloatArray, ImageArray, IntArray
from egocast_training.synthetic.render.isosurface import extract_isosurface
from egocast_training.synthetic.render.occupancy_volume import OccupancyVolume, sample_surface_points, smooth_vertices

Scores = dict[str, float]
_SURFACE_POINT_COUNT = 20_000
_VOLUME_POINT_COUNT = 40_000
_MARGIN_M = 0.03


def compute_image_metrics(views: ImageArray, ground_truth: ImageArray, silhouette: FloatArray) -> Scores:
    """Compare two pairs of views (2, H, W, 3), from 0 to 255. `silhouette` (H, W) is from 0 to 1."""
    squared_errors = np.square(views.astype(float) - ground_truth).mean((0, 3))
    return {
        "SSIM": structural_similarity(np.vstack(list(views)), np.vstack(list(ground_truth)), channel_axis=2),  # type: ignore[no-untyped-call]
        "RMSE": np.sqrt(squared_errors.mean()),
        "RMSE in the mask": np.sqrt(squared_errors[silhouette >= 0.5].mean()),
    }


class GroundTruthMesh:
    """A clothed mesh, converted to a watertight surface."""

    def __init__(self, vertices: FloatArray, faces: IntArray) -> None:
        self._volume = OccupancyVolume(vertices, faces)

    @cached_property
    def _surface(self) -> FloatArray:
        volume = self._volume
        mesh = extract_isosurface(
            lambda points: volume.contains_points(points) - 0.5,
            volume.low - _MARGIN_M,
            volume.high + _MARGIN_M,
            refinement_levels=3,
        )
        assert mesh is not None
        return sample_surface_points(smooth_vertices(*mesh), mesh[1], _SURFACE_POINT_COUNT, np.random.default_rng(0))

    def compute_metrics(
        self, vertices: FloatArray, faces: IntArray, contains: Callable[[FloatArray], BoolArray]
    ) -> Scores:
        """Compare a predicted mesh, whose inside test is `contains`, with this one.

        P2S is the mean distance from the prediction to the ground truth. Chamfer is the mean of both directions.
        """
        rng = np.random.default_rng(1)
        ground_truth = self._surface
        box = np.minimum(vertices.min(0), self._volume.low), np.maximum(vertices.max(0), self._volume.high)
        points = rng.uniform(*box, (_VOLUME_POINT_COUNT, 3)).astype(np.float32)
        is_inside = contains(points)
        is_inside_ground_truth = self._volume.contains_points(points)
        surface = sample_surface_points(vertices, faces, _SURFACE_POINT_COUNT, rng)
        distances_cm = []
        normal_cosines = []
        for source, target in ((surface, ground_truth), (ground_truth, surface)):
            distance, nearest = KDTree(target[:, :3]).query(source[:, :3])
            distances_cm.append(100 * distance.mean())
            normal_cosines.append(np.abs(np.vecdot(source[:, 3:], target[nearest, 3:])).mean())
        return {
            "IoU": (is_inside & is_inside_ground_truth).sum() / (is_inside | is_inside_ground_truth).sum(),
            "Normals": float(np.mean(normal_cosines)),
            "Chamfer cm": float(np.mean(distances_cm)),
            "P2S cm": distances_cm[0],
        }
