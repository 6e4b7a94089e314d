"""Square regions of interest in a photo, and an image pyramid from which they are sampled."""

from dataclasses import dataclass

import cv2
import numpy as np

from egocast.array_types import BoolArray, FloatArray, ImageArray

_MAX_TOP_LEVEL_PX = 256


@dataclass(frozen=True)
class RegionOfInterest:
    """A square at any rotation, in the photo's pixels."""

    center: FloatArray
    """Shape (2,): a column and a row."""
    up: FloatArray
    """Shape (2,): the vector from the center to the midpoint of the top side."""
    is_mirrored: bool = False

    @property
    def radius(self) -> float:
        """Half of the side length."""
        return float(np.hypot(*self.up))

    @property
    def up_direction(self) -> FloatArray:
        """`up` with unit length."""
        return self.up / self.radius

    def compute_photo_from_view(self, size: int) -> FloatArray:
        """Return the (2, 3) affine transform from the pixels of a `size` × `size` view to those of the photo."""
        right = np.array([-self.up[1], self.up[0]]) * (-1 if self.is_mirrored else 1)
        axes = np.column_stack([right, -self.up]) * 2 / size
        return np.column_stack([axes, self.center - axes.sum(1) * (size - 1) / 2])

    def transform_to_photo(self, points: FloatArray, size: int) -> FloatArray:
        """Convert a network's `points` (..., 2), measured from the corner of its input of `size`, to photo pixels."""
        photo_from_view = self.compute_photo_from_view(size)
        return (points - 0.5) @ photo_from_view[:, :2].T + photo_from_view[:, 2]

    def transform_to_view(self, pixels: FloatArray, size: int) -> FloatArray:
        """Convert the photo's `pixels` (..., 2) to those of a `size` × `size` view."""
        view_from_photo = np.asarray(cv2.invertAffineTransform(self.compute_photo_from_view(size)), float)
        return np.asarray(pixels @ view_from_photo[:, :2].T + view_from_photo[:, 2])


class ImagePyramid:
    """A Gaussian pyramid, from which a region of any size is sampled without aliasing."""

    def __init__(self, image: ImageArray) -> None:
        self.size = np.array(image.shape[1::-1])
        """The width and height of `image`."""
        self.image = image
        self._levels = [image]
        while max(self._levels[-1].shape) > _MAX_TOP_LEVEL_PX:
            self._levels.append(np.asarray(cv2.pyrDown(self._levels[-1]), np.uint8))

    def get_thumbnail(self) -> ImageArray:
        """Return the smallest level, which has at most 256 px on a side."""
        return self._levels[-1]

    def contains_pixels(self, pixels: FloatArray) -> BoolArray:
        """Return whether each of `pixels` (..., 2) is inside the image."""
        return np.asarray(((pixels >= 0) & (pixels < self.size)).all(-1))

    def sample_region(self, roi: RegionOfInterest, size: int) -> FloatArray:
        """Return `roi` as RGB from 0 to 1, of shape (size, size, 3). It is black outside the image."""
        level = int(np.clip(np.log2(2 * roi.radius / size + 1e-9), 0, len(self._levels) - 1))
        level_from_view = roi.compute_photo_from_view(size) / 2**level
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        view = cv2.warpAffine(self._levels[level], level_from_view, (size, size), flags=flags)
        return np.asarray(view, np.float32) / 255
