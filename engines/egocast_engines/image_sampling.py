"""Bilinear sampling of an image at arbitrary coordinates."""

import cv2
import numpy as np

from egocast.array_types import FloatArray, ImageArray

_MAP_WIDTH = 1024
"""`cv2.remap` limits each side of its map to 32,766, so the coordinates are wrapped into rows."""
_CHANNELS_PER_CALL = 3


def sample_bilinear(image: FloatArray | ImageArray, pixels: FloatArray) -> FloatArray:
    """Sample `image` (H, W, C) at `pixels` (N, 2), given as x and y.

    Returns:
        The samples, (N, C), as float32. Samples outside the image are zero.
    """
    sample_count = len(pixels)
    channel_count = image.shape[2]
    row_count = sample_count // _MAP_WIDTH + 1
    coordinates = np.zeros((2, row_count * _MAP_WIDTH), np.float32)
    coordinates[:, :sample_count] = pixels.T
    map_x, map_y = coordinates.reshape(2, row_count, _MAP_WIDTH)
    channel_groups = [
        cv2.remap(image[..., start : start + _CHANNELS_PER_CALL], map_x, map_y, cv2.INTER_LINEAR)
        for start in range(0, channel_count, _CHANNELS_PER_CALL)
    ]
    return np.dstack(channel_groups).reshape(-1, channel_count)[:sample_count].astype(np.float32)
