"""A view of the head and the shoulders at a fixed scale, with the person and the hair segmented.

`X` and `Y` are in meters: from the middle of the skull to the image's right, and upward from the eyes.
"""

from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np

from egocast.array_types import BoolArray, FloatArray
from egocast_engines.image_sampling import sample_bilinear
from egocast_engines.photo.face import Face
from egocast_engines.photo.litert_runner import compute_sigmoid, run_model
from egocast_engines.photo.roi import RegionOfInterest

_VIEW_PX = 512
_RADIUS_M = 0.3
_CENTER_BELOW_EYES_M = 0.08
_CLOSE_UP = np.s_[20:390, 71:441]
_SKULL_CENTER = np.array([0, 0, -0.06])
"""In the face frame."""
PIXEL_AREA_M2 = (2 * _RADIUS_M / _VIEW_PX) ** 2

_COORDINATES_M = np.linspace(-_RADIUS_M, _RADIUS_M, _VIEW_PX, dtype=np.float32)
X, Y = np.meshgrid(_COORDINATES_M, -_COORDINATES_M - _CENTER_BELOW_EYES_M)


def _segment_hair(colors: FloatArray) -> FloatArray:
    """Return the probability (H, W) of hair. The network's fourth input channel is a previous frame's mask."""
    (logits,) = run_model("hair_segmentation", np.dstack([colors, np.zeros_like(colors[..., 0])]))
    return compute_sigmoid(logits[..., 1] - logits[..., 0])


def _segment_hair_at_two_scales(colors: FloatArray) -> FloatArray:
    """Average a pass over `colors` and a mirrored one over the head alone. They mistake different things for hair."""
    hair = _segment_hair(colors)
    close_up = np.asarray(cv2.resize(colors[_CLOSE_UP], (_VIEW_PX, _VIEW_PX)), np.float32)
    close_up_hair = _segment_hair(close_up[:, ::-1])[:, ::-1]
    hair[_CLOSE_UP] = (hair[_CLOSE_UP] + cv2.resize(close_up_hair, hair[_CLOSE_UP].shape)) / 2
    return hair


def _segment_person(colors: FloatArray) -> FloatArray:
    """Return the probability (H, W) of the foreground."""
    (probabilities,) = run_model("selfie_segmentation", np.asarray(cv2.pyrDown(colors), np.float32))
    return np.asarray(cv2.resize(probabilities, (_VIEW_PX, _VIEW_PX)), np.float32)


@dataclass(frozen=True, eq=False)
class HeadView:
    """A square image in which the head is upright.

    Attributes:
        roi: Its region in the photo.
        colors: Shape (H, W, 3): RGB from 0 to 1.
        hair: Shape (H, W): the probability of hair.
        is_person: Shape (H, W).
        is_in_photo: Shape (H, W).
        is_face: Shape (H, W): the convex hull of the landmarks.
    """

    roi: RegionOfInterest
    colors: FloatArray
    hair: FloatArray
    is_person: BoolArray
    is_in_photo: BoolArray
    is_face: BoolArray

    @classmethod
    def from_face(cls, face: Face) -> Self:
        """Sample and segment the region around `face`."""
        up_px_per_m = face.up_direction * face.px_per_m
        center = face.project_points(_SKULL_CENTER) - _CENTER_BELOW_EYES_M * up_px_per_m
        roi = RegionOfInterest(center, _RADIUS_M * up_px_per_m)
        colors = face.pyramid.sample_region(roi, _VIEW_PX)
        photo_pixels = roi.transform_to_photo(np.indices(X.shape, float).T + 0.5, _VIEW_PX)
        is_in_photo = face.pyramid.contains_pixels(photo_pixels)
        # The black border around a tight portrait would look like dark hair.
        colors[~is_in_photo] = 0.5
        person = _segment_person(colors) * is_in_photo
        hair = _segment_hair_at_two_scales(colors) * np.minimum(4 * person, 1)
        hull = cv2.convexHull(roi.transform_to_view(face.landmarks[:, :2], _VIEW_PX).astype(np.int32))
        is_face = cv2.fillConvexPoly(np.zeros(X.shape, np.uint8), hull, (1,)) > 0
        return cls(roi, colors, hair, person > 0.5, is_in_photo, is_face)

    def sample_hair(self, photo_pixels: FloatArray) -> FloatArray:
        """Return the probability (...) of hair at `photo_pixels` (..., 2)."""
        pixels = self.roi.transform_to_view(photo_pixels.reshape(-1, 2), _VIEW_PX)
        return sample_bilinear(self.hair[..., None], pixels).reshape(photo_pixels.shape[:-1])
