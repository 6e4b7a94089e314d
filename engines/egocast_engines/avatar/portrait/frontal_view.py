"""Warps a face in a photo onto the mean head, seen from the front, so that each feature has a fixed position.

Coordinates are in the face frame, in meters. An image of the view has shape (H, W) or (H, W, C).
"""

from dataclasses import dataclass
from functools import cache
from typing import Self

import cv2
import numpy as np

from egocast.array_types import BoolArray, FloatArray
from egocast_engines.avatar.character.body_shape import compute_smoothstep
from egocast_engines.avatar.geometry.uv_atlas import UvAtlas, rasterize_uv_atlas
from egocast_engines.body_model import SHAPE_COUNT, load_body_model
from egocast_engines.image_sampling import sample_bilinear
from egocast_engines.photo.face import SURFACE_LANDMARKS, Face, load_reference_landmarks
from egocast_engines.photo.roi import RegionOfInterest

PX_PER_M = 2000
_SHAPE = (400, 320)
_ORIGIN_PX = np.array([159.5, 160])
_CROP_PX = 512
_CROP_RADIUS_M = 0.14
_HIDDEN_SIDE_YAW_DEG = 20

X = np.broadcast_to((np.arange(_SHAPE[1], dtype=np.float32) - _ORIGIN_PX[0]) / PX_PER_M, _SHAPE)
Y = np.broadcast_to((_ORIGIN_PX[1] - np.arange(_SHAPE[0], dtype=np.float32)[:, None]) / PX_PER_M, _SHAPE)

# Face Mesh's contours. In each pair, the person's left is first.
EYE_CONTOURS = (
    (263, 249, 390, 373, 374, 380, 381, 382, 362, 398, 384, 385, 386, 387, 388, 466),
    (33, 7, 163, 144, 145, 153, 154, 155, 133, 173, 157, 158, 159, 160, 161, 246),
)
UPPER_LIDS = [386, 159]
LOWER_LIDS = [374, 145]
BROW_CONTOURS = ((300, 293, 334, 296, 336, 285, 295, 282, 283, 276), (70, 63, 105, 66, 107, 55, 65, 52, 53, 46))
LIP_CONTOUR = (61, 146, 91, 181, 84, 17, 314, 405, 321, 375, 291, 409, 270, 269, 267, 0, 37, 39, 40, 185)
OVAL_CONTOUR = (
    10, 338, 297, 332, 284, 251, 389, 356, 454, 323, 361, 288, 397, 365, 379, 378, 400, 377,
    152, 148, 176, 149, 150, 136, 172, 58, 132, 93, 234, 127, 162, 21, 54, 103, 67, 109,
)  # fmt: skip
MOUTH_CONTOUR = (78, 95, 88, 178, 87, 14, 317, 402, 318, 324, 308, 415, 310, 311, 312, 13, 82, 81, 80, 191)


def get_face_origin() -> FloatArray:
    """Return the origin (3,) of the face frame on the mean body."""
    return load_body_model().compute_skeleton(np.zeros(SHAPE_COUNT)).eyes


def project_to_view(points: FloatArray) -> FloatArray:
    """Return the columns and rows (N, 2) of `points` (N, 2 or more)."""
    return np.asarray(points[:, :2] * (PX_PER_M, -PX_PER_M) + _ORIGIN_PX)


def blur_image(image: FloatArray | BoolArray, sigma_m: float) -> FloatArray:
    """Approximate a Gaussian filter with the standard deviation `sigma_m`, by three box filters."""
    box_px = 2 * round(sigma_m * PX_PER_M) + 1
    blurred = image.astype(np.float32)
    for _ in range(3):
        blurred = np.asarray(cv2.blur(blurred, (box_px, box_px)), np.float32)
    return blurred


def compute_weighted_blur(image: FloatArray, weights: FloatArray, sigma_m: float) -> FloatArray:
    """Return the local mean of `image` (H, W, 3) by `weights` (H, W). Where they are 0, a wider mean takes over."""
    weighted = np.dstack([image, np.ones_like(weights)]) * (weights[..., None] + 1e-9)
    sums = blur_image(weighted, sigma_m) + 0.02 * blur_image(weighted, 3 * sigma_m) + 1e-4 * weighted.mean((0, 1))
    return np.asarray(sums[..., :3] / sums[..., 3:], np.float32)


def select_ellipse(x_m: float, y_m: float, half_width_m: float, half_height_m: float) -> BoolArray:
    """Return a mask (H, W) of the ellipse around (`x_m`, `y_m`) and of its mirror image."""
    return np.asarray(np.hypot((np.abs(X) - x_m) / half_width_m, (Y - y_m) / half_height_m) < 1)


@cache
def draw_contours(contours: tuple[tuple[int, ...], ...], margin_m: float = 0) -> FloatArray:
    """Return a mask (H, W) that is 1 inside the landmark polygons `contours`, and within `margin_m` of them."""
    pixels = project_to_view(load_reference_landmarks()).round().astype(np.int32)
    polygons = [pixels[list(contour)] for contour in contours]
    mask = cv2.fillPoly(np.zeros(_SHAPE, np.float32), polygons, (1,))
    return np.asarray(cv2.polylines(mask, polygons, True, (1,), 1 + round(2 * margin_m * PX_PER_M)), np.float32)


@cache
def _rasterize_landmark_mesh() -> UvAtlas:
    """Rasterize the Delaunay triangulation of the reference landmarks, in a square that includes the view."""
    size = max(_SHAPE)
    pixels = project_to_view(load_reference_landmarks()[SURFACE_LANDMARKS]).astype(np.float32)
    triangulation = cv2.Subdiv2D((0, 0, size, size))
    triangulation.insert(pixels.tolist())
    corners = np.reshape(triangulation.getTriangleList(), (-1, 3, 2))
    faces = ((corners[:, :, None] - pixels) ** 2).sum(3).argmin(2)
    return rasterize_uv_atlas((pixels[faces] + 0.5) / size, faces, size)


@dataclass(frozen=True, eq=False)
class FrontalView:
    """A warped face.

    Attributes:
        colors: Shape (H, W, 3): RGB from 0 to 1.
        photo_pixels: Shape (H, W, 2): each pixel's source in the photo.
        coverage: Shape (H, W): 1 where the source is between the landmarks and inside the photo, and otherwise 0.
        side_weights: Shape (H, W): 1 on the side that is turned toward the camera, and down to 0 on the other.
        px_per_m: The photo's scale, which limits the detail in `colors`.
    """

    colors: FloatArray
    photo_pixels: FloatArray
    coverage: FloatArray
    side_weights: FloatArray
    px_per_m: float

    @classmethod
    def from_face(cls, face: Face) -> Self:
        """Warp `face` piecewise linearly between its landmarks."""
        atlas = _rasterize_landmark_mesh()
        # With this offset, the pixels that no triangle covers get the source (−1, −1), which is outside the photo.
        offset_pixels = atlas.scatter_to_image(atlas.interpolate_vertex_values(face.landmarks[:, :2] + 1))
        pixels = offset_pixels[: _SHAPE[0], : _SHAPE[1]] - 1
        roi = RegionOfInterest(face.landmarks[:, :2].mean(0), np.array([0, -_CROP_RADIUS_M * face.px_per_m]))
        crop = face.pyramid.sample_region(roi, _CROP_PX)
        colors = sample_bilinear(crop, roi.transform_to_view(pixels.reshape(-1, 2), _CROP_PX))
        coverage = face.pyramid.contains_pixels(pixels).astype(np.float32)
        turn = np.clip(face.yaw_deg / _HIDDEN_SIDE_YAW_DEG, -1, 1)
        side_weights = 1 - turn**2 * compute_smoothstep(X * np.sign(turn), -0.004, 0.004)
        return cls(colors.reshape(*_SHAPE, 3), pixels, coverage, side_weights.astype(np.float32), face.px_per_m)

    def get_visible_sides(self) -> list[BoolArray]:
        """Return a mask (H, W) for each half of the face that is not turned away."""
        return [side for side in (X < -0.004, X > 0.004) if self.side_weights[side].mean() > 0.5]
