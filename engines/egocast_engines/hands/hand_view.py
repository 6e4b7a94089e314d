"""An undistorted view of one hand, as MediaPipe's landmark network expects it: centered, with the fingers up."""

from dataclasses import dataclass
from typing import Self, cast

import cv2
import numpy as np

from egocast.array_types import FloatArray, ImageArray
from egocast.devices.rig import Camera
from egocast.expression.hand import Side
from egocast.rotations import compute_cross_product, normalize_vectors

VIEW_SIZE_PX = 128
WRIST_POINT = 0
_KNUCKLE_POINTS = [5, 9, 9, 13]
"""Their mean is the top of the palm. The middle finger's knuckle has twice the weight."""
_FRAMED_POINTS = [0, 1, 2, 3, 5, 6, 9, 10, 13, 14, 17, 18]
"""The palm and each digit's first joints. Unlike the tips, they move little when the hand closes."""
_MARGIN_FACTOR = 2.0
_UPWARD_SHIFT = 0.1
"""In heights of the framed points."""
_MIN_VIEW_WIDTH_M = 0.15
_MAX_VIEW_WIDTH_M = 0.36
_SEARCH_WIDTH_M = 0.3
_WRIST_TO_CENTER_M = 0.08
_FOREARM_WEIGHT = 0.6
_MAX_HALF_WIDTH = 1.0

_GRID_STEP_PX = 8
_GRID_MARGIN_PX = _GRID_STEP_PX
_GRID_SIZE_PX = VIEW_SIZE_PX + 2 * _GRID_MARGIN_PX
_GRID_CENTERS_PX = np.arange(_GRID_STEP_PX / 2, _GRID_SIZE_PX, _GRID_STEP_PX) - _GRID_MARGIN_PX
_GRID_COORDINATES = np.stack(np.meshgrid(_GRID_CENTERS_PX, _GRID_CENTERS_PX), -1) * 2 / VIEW_SIZE_PX - 1
_OUTSIDE_IMAGE_PX = -1e4


def _compute_axes(center: FloatArray, up: FloatArray) -> FloatArray:
    """Return the rotation (3, 3) whose Z is along `center`, and whose −Y is the part of `up` that is normal to it."""
    z = normalize_vectors(center)
    x = normalize_vectors(compute_cross_product(z, up))
    return np.stack([x, compute_cross_product(z, x), z], -1)


@dataclass(frozen=True, eq=False)
class HandView:
    """A square pinhole camera at the real camera's position. Its image coordinates are from −1 to 1.

    Attributes:
        axes: The view's axes as columns in the real camera's, (3, 3). For a right hand, X is negated, so that the
            view always shows a left hand.
        half_width: The tangent of half the field of view.
    """

    axes: FloatArray
    half_width: float

    @classmethod
    def from_direction(cls, center: FloatArray, up: FloatArray, half_width: float, side: Side) -> Self:
        """Aim a view at `center` (3,), with the direction `up` (3,) toward its top. Both are in the camera's axes."""
        mirror = (-1, 1, 1) if side == "right" else (1, 1, 1)
        return cls(_compute_axes(center, up) * mirror, min(half_width, _MAX_HALF_WIDTH))

    @classmethod
    def from_arm(cls, elbow: FloatArray, wrist: FloatArray, side: Side) -> Self:
        """Frame the space beyond an inexact `wrist` (3,). It and `elbow` are in the camera's axes, in meters."""
        forearm = normalize_vectors(wrist - elbow)
        center = wrist + _WRIST_TO_CENTER_M * forearm
        return cls.from_direction(center, forearm, _SEARCH_WIDTH_M / 2 / float(np.linalg.norm(center)), side)

    @classmethod
    def from_landmarks(cls, rays: FloatArray, distance_m: float, side: Side, forearm: FloatArray | None = None) -> Self:
        """Frame a hand at `distance_m`, whose 21 points are in the unit directions `rays` (21, 3).

        The view is rolled toward the unit direction `forearm` (3,), if it is given. The network tends to find fingers
        that point up, so estimated landmarks alone could hold a view in a wrong orientation.
        """
        up = normalize_vectors(rays[_KNUCKLE_POINTS].mean(0) - rays[WRIST_POINT])
        if forearm is not None:
            up = up + _FOREARM_WEIGHT * forearm
        axes = _compute_axes(rays[_FRAMED_POINTS].mean(0), up)
        points = rays[_FRAMED_POINTS] @ axes
        tangents = points[:, :2] / points[:, 2:].clip(0.1)
        lowest = tangents.min(0)
        extent = tangents.max(0) - lowest
        center = lowest + extent * (0.5, 0.5 - _UPWARD_SHIFT)
        width = np.clip(_MARGIN_FACTOR * extent.max(), _MIN_VIEW_WIDTH_M / distance_m, _MAX_VIEW_WIDTH_M / distance_m)
        return cls.from_direction(axes @ np.append(center, 1), up, float(width / 2), side)

    def unproject_coordinates(self, coordinates: FloatArray) -> FloatArray:
        """Return the unit rays (..., 3), in the camera's axes, of the image `coordinates` (..., 2)."""
        return normalize_vectors(self.half_width * coordinates @ self.axes[:, :2].T + self.axes[:, 2])

    def project_points(self, points: FloatArray) -> FloatArray:
        """Return the image coordinates (..., 2) of `points` (..., 3), which are in the camera's axes."""
        view_points = points @ self.axes
        coordinates: FloatArray = view_points[..., :2] / view_points[..., 2:] / self.half_width
        return coordinates

    def remap_image(self, image: ImageArray, camera: Camera) -> ImageArray:
        """Return this view of `image`, which has the size of `camera`. Beyond the image, its border repeats.

        The lens model is evaluated on a coarse grid and interpolated, which is a hundred times faster.
        """
        grid = camera.project_points(self.unproject_coordinates(_GRID_COORDINATES))
        grid = np.nan_to_num(grid, nan=_OUTSIDE_IMAGE_PX).astype(np.float32)
        inner = slice(_GRID_MARGIN_PX, -_GRID_MARGIN_PX)
        pixels = cv2.resize(grid, (_GRID_SIZE_PX, _GRID_SIZE_PX), interpolation=cv2.INTER_LINEAR)[inner, inner]
        return cast(ImageArray, cv2.remap(image, pixels, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE))
