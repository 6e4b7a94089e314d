"""Detection of video that is a camera's whole image stretched to another aspect ratio."""

import numpy as np

from egocast.array_types import FloatArray, ImageArray
from egocast.devices.rig import Camera

_BLACK_LEVEL = 24
_RAY_COUNT = 72
_SAMPLES_PER_RAY = 400
_MIN_EDGE_FRACTION = 0.5
_MAX_RADIUS_SPREAD = 0.03
_MIN_SPREAD_RATIO = 3.0


def is_stretched_image(image: ImageArray, camera: Camera) -> bool:
    """Return whether a fisheye's image circle shows that `image` is the calibrated image, scaled non-uniformly.

    The circle is round in a cropped image. In a stretched image it is round only after the stretch is undone.

    Args:
        image: An RGB frame of shape (height, width, 3), whose aspect ratio differs from the camera's.
        camera: The calibration, at its own size.
    """
    height, width = image.shape[:2]
    stretched_camera = camera.scale_to_size(width, height)
    offsets_px = _find_circle_edge(image, np.array([stretched_camera.cx, stretched_camera.cy]))
    if len(offsets_px) < _MIN_EDGE_FRACTION * _RAY_COUNT:
        return False
    stretched_spread = _compute_radius_spread(offsets_px / (stretched_camera.fx, stretched_camera.fy))
    cropped_spread = _compute_radius_spread(offsets_px / (camera.fx, camera.fy))
    return stretched_spread < _MAX_RADIUS_SPREAD and cropped_spread > _MIN_SPREAD_RATIO * stretched_spread


def _find_circle_edge(image: ImageArray, center_px: FloatArray) -> FloatArray:
    """Return the offsets (N, 2) from `center_px` of the last bright pixel of each ray that ends in black."""
    height, width = image.shape[:2]
    relative_distances = np.linspace(0, np.sqrt(0.5), _SAMPLES_PER_RAY)
    edge_offsets_px = []
    for angle in np.linspace(0, 2 * np.pi, _RAY_COUNT, endpoint=False):
        offsets_px = np.outer(relative_distances, (width * np.cos(angle), height * np.sin(angle)))
        pixels = np.rint(center_px + offsets_px).astype(int)
        is_inside = ((pixels >= 0) & (pixels < (width, height))).all(axis=1)
        x, y = pixels[is_inside].T
        is_bright = image[y, x].max(axis=1) > _BLACK_LEVEL
        if is_bright.any() and not is_bright[-1]:
            edge_offsets_px.append(offsets_px[is_inside][is_bright][-1])
    return np.reshape(edge_offsets_px, (-1, 2))


def _compute_radius_spread(offsets: FloatArray) -> float:
    """Compute the interquartile range of the offsets' lengths, relative to their median."""
    lower, median, upper = np.percentile(np.linalg.norm(offsets, axis=1), (25, 50, 75)).tolist()
    return float((upper - lower) / median) if median else np.inf
