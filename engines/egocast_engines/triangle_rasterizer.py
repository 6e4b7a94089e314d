"""Triangle rasterization on the CPU, by the painter's algorithm."""

import cv2
import numpy as np

from egocast.array_types import FloatArray, IntArray

_SUBPIXEL_BITS = 4


def rasterize_triangles(triangles_px: FloatArray, shape: tuple[int, ...]) -> IntArray:
    """Find the triangle that covers each pixel. A later triangle hides an earlier one.

    Args:
        triangles_px: Shape (F, 3, 2): the column and row of each corner. Pixel centers are at whole numbers.
        shape: The image's height and width. Further entries are ignored.

    Returns:
        Shape (height, width): an index into `triangles_px`, or -1 where there is no triangle.
    """
    triangle_indices = np.full(shape[:2], -1, np.int32)
    fixed_point_triangles = (triangles_px * 2**_SUBPIXEL_BITS).round().astype(np.int32)
    for index, corners in enumerate(fixed_point_triangles):
        cv2.fillConvexPoly(triangle_indices, corners, (index,), shift=_SUBPIXEL_BITS)
    return triangle_indices
