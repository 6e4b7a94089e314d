"""The two canonical views that are the networks' input, and the remapping of any camera's image to them."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, cast

import cv2
import numpy as np

from egocast.array_types import FloatArray, ImageArray
from egocast.devices.rig import Camera
from egocast.rotations import convert_rotvec_to_matrix
from egocast_engines.tracker.array_module import ArrayModule

CENTER_MAGNIFICATION = 0.3
"""A ray at angle θ projects to radius θ / (1 + 0.3 θ), which magnifies the center, where the legs are."""

_MAX_PROJECTED_RADIUS = 1.6
"""Limits unprojected rays to 176° from the optical axis."""
_MIN_SIDE_PX = 64
_PYRAMID_LEVEL_BIAS = 0.3
"""Selects the next coarser pyramid level when it has at least 2^−0.3, or 81%, of the view's resolution."""
_MIN_MAP_COORDINATE_PX = -9
_MAX_MAP_COORDINATE_PX = 1e4
_EPSILON = 1e-9


@dataclass(frozen=True)
class CanonicalView:
    """A virtual square fisheye camera, at the real camera's position, with a fixed orientation on the headset.

    Attributes:
        size: The width and height, in pixels.
        half_angle_rad: The angle from the optical axis to the midpoint of an edge.
        forward_tilt_rad: The angle of the optical axis from straight down, toward the front.
    """

    size: int
    half_angle_rad: float
    forward_tilt_rad: float

    @cached_property
    def head_from_view(self) -> FloatArray:
        """The rotation (3, 3) to the headset's axes. The image's top is forward, and its right is the subject's."""
        return convert_rotvec_to_matrix(np.array([np.pi / 2 + self.forward_tilt_rad, 0, 0]))

    @property
    def edge_radius(self) -> float:
        """The projected radius, before normalization, of the midpoint of an edge."""
        return self.half_angle_rad / (1 + CENTER_MAGNIFICATION * self.half_angle_rad)

    def compute_radius(self, angle: FloatArray) -> FloatArray:
        """Return the normalized radius of rays at `angle` radians: 0 at the center, 1 at the midpoint of an edge."""
        return angle / (1 + CENTER_MAGNIFICATION * angle) / self.edge_radius

    def project_points[Array: Any](self, points: Array, xp: ArrayModule = np) -> Array:
        """Project `points` (..., 3), in the view's axes, to image coordinates (..., 2) from −1 to 1."""
        axis_distance = xp.hypot(points[..., :1], points[..., 1:2]) + _EPSILON
        angle = xp.arctan2(axis_distance, points[..., 2:])
        coordinates: Array = points[..., :2] / axis_distance * self.compute_radius(angle)
        return coordinates

    def unproject_coordinates[Array: Any](self, coordinates: Array, xp: ArrayModule = np) -> Array:
        """Return the unit rays (..., 3) of image `coordinates` (..., 2). This is the inverse of `project_points`."""
        radius = xp.hypot(coordinates[..., :1], coordinates[..., 1:]) + _EPSILON
        projected_radius = (radius * self.edge_radius).clip(max=_MAX_PROJECTED_RADIUS)
        angle = projected_radius / (1 - CENTER_MAGNIFICATION * projected_radius)
        rays: Array = xp.concatenate([coordinates * (xp.sin(angle) / radius), xp.cos(angle)], -1)
        return rays

    def compute_pixel_rays(self) -> FloatArray:
        """Return the unit ray through each pixel's center, (size, size, 3), in the view's axes."""
        pixel_centers = (np.arange(self.size) + 0.5) * 2 / self.size - 1
        return self.unproject_coordinates(np.stack(np.meshgrid(pixel_centers, pixel_centers), -1))


CANONICAL_VIEWS = {
    "front": CanonicalView(size=128, half_angle_rad=np.radians(88), forward_tilt_rad=0.0),
    "back": CanonicalView(size=64, half_angle_rad=np.radians(70), forward_tilt_rad=np.radians(22)),
}


class CanonicalImage(np.ndarray[Any, np.dtype[np.uint8]]):
    """An image that its sender has already remapped to a canonical view. It is not an image of the rig's camera."""


def _compute_pyramid_level(camera: Camera, view: CanonicalView) -> int:
    """Return how many times to downsample the camera's image by two, so that remapping it does not alias."""
    view_focal_length_px = view.size / 2 / view.edge_radius
    level = np.log2(camera.fx / view_focal_length_px) + _PYRAMID_LEVEL_BIAS
    max_level = np.log2(min(camera.size)) - 1
    return int(np.clip(level, 0, max_level))


def compute_min_video_scale(cameras: Mapping[str, Camera]) -> float:
    """Return the smallest power-of-two scale of all the `cameras`' images that loses nothing in the views."""
    min_side_px = min(min(camera.size) for camera in cameras.values())
    max_level = max(int(np.log2(min_side_px / _MIN_SIDE_PX)), 0)
    common_level = min(_compute_pyramid_level(camera, CANONICAL_VIEWS[name]) for name, camera in cameras.items())
    return 0.5 ** min(common_level, max_level)


@lru_cache(maxsize=256)
def _build_remap_table(camera: Camera, view: CanonicalView, width: int, height: int) -> tuple[int, FloatArray]:
    """Return the pyramid level for an image of `width` × `height`, and the x and y maps (2, size, size) into it."""
    level = _compute_pyramid_level(camera.scale_to_size(width, height), view)
    rays = view.compute_pixel_rays() @ view.head_from_view.T @ camera.head_from_camera
    pixels = camera.scale_to_size(width >> level, height >> level).project_points(rays)
    # Rays outside the lens model's range are NaN. They are mapped outside the image, which gives black.
    pixels = np.nan_to_num(pixels, nan=_MIN_MAP_COORDINATE_PX).clip(_MIN_MAP_COORDINATE_PX, _MAX_MAP_COORDINATE_PX)
    return level, np.ascontiguousarray(pixels.transpose(2, 0, 1), np.float32)


def downsample_by_two[ImageT: (ImageArray, FloatArray)](frame: ImageT, level_count: int) -> ImageT:
    """Halve the size of `frame` (H, W, C) `level_count` times.

    OpenCV's area interpolation is several times faster for a factor of two than for any other factor.
    """
    for _ in range(level_count):
        height, width = frame.shape[:2]
        frame = cast(ImageT, cv2.resize(frame, (width // 2, height // 2), interpolation=cv2.INTER_AREA))
    return frame


def remap_to_canonical_view[ImageT: (ImageArray, FloatArray)](
    frame: ImageT, camera: Camera, view: CanonicalView
) -> ImageT:
    """Remap `frame` (H, W, C), an image from `camera` at any scale, to `view`. A `CanonicalImage` is unchanged.

    Returns:
        An image (size, size, C), which is black outside the camera's field of view.
    """
    if isinstance(frame, CanonicalImage):
        return frame
    height, width = frame.shape[:2]
    level, (map_x, map_y) = _build_remap_table(camera, view, width, height)
    return cast(ImageT, cv2.remap(downsample_by_two(frame, level), map_x, map_y, cv2.INTER_LINEAR))
