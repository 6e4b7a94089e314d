"""The layout of both cameras in one image: front above back, left-aligned, and padded to even dimensions."""

import math
from collections.abc import Mapping
from typing import NamedTuple

import av
import numpy as np
from av.video.plane import VideoPlane
from av.video.reformatter import ColorRange, VideoReformatter

from egocast.array_types import ImageArray
from egocast.devices.rig import Camera, has_calibrated_aspect_ratio
from egocast.errors import InputError

_ROUNDING_PX = 2
_BLACK_YUV = (16, 128, 128)


class CameraRegion(NamedTuple):
    """One camera's rectangle in the stacked image, in pixels. Its left edge is at 0."""

    top: int
    width: int
    height: int


def compute_stacked_size(cameras: Mapping[str, Camera], scale: float = 1) -> tuple[int, int]:
    """Compute the width and height of the stacked image at `scale` times the rig's size."""
    width = max(camera.size[0] for camera in cameras.values())
    height = sum(camera.size[1] for camera in cameras.values())
    return 2 * math.ceil(width * scale / 2), 2 * math.ceil(height * scale / 2)


def is_scaled_size(size: tuple[int, int], full_size: tuple[int, int]) -> bool:
    """Return whether `size` is `full_size` scaled uniformly, and then rounded to even dimensions."""
    min_scale = max((side - _ROUNDING_PX) / full_side for side, full_side in zip(size, full_size, strict=True))
    max_scale = min((side + _ROUNDING_PX) / full_side for side, full_side in zip(size, full_size, strict=True))
    return min_scale <= max_scale or has_calibrated_aspect_ratio(size, full_size)


def compute_camera_regions(size: tuple[int, int], cameras: Mapping[str, Camera]) -> dict[str, CameraRegion]:
    """Locate each camera in a stacked image whose width and height are `size`.

    Raises:
        InputError: `size` does not have the aspect ratio of the stacked cameras.
    """
    full_width, full_height = compute_stacked_size(cameras)
    if not is_scaled_size(size, (full_width, full_height)):
        raise InputError(
            f"video is {size[0]}×{size[1]}, but by the rig it should be {full_width}×{full_height} "
            f"({' above '.join(cameras)}), or another size with that aspect ratio"
        )
    scale_x = size[0] / full_width
    scale_y = size[1] / full_height
    regions = {}
    full_top = 0
    for name, camera in cameras.items():
        camera_width, camera_height = camera.size
        top = round(full_top * scale_y)
        bottom = round((full_top + camera_height) * scale_y)
        regions[name] = CameraRegion(top, round(camera_width * scale_x), bottom - top)
        full_top += camera_height
    return regions


def split_stacked_image(stacked_image: ImageArray, cameras: Mapping[str, Camera]) -> dict[str, ImageArray]:
    """Return a view of each camera's region of `stacked_image`, which has shape (height, width, 3)."""
    image_height, image_width = stacked_image.shape[:2]
    regions = compute_camera_regions((image_width, image_height), cameras)
    return {name: stacked_image[top : top + height, :width] for name, (top, width, height) in regions.items()}


class FrameStacker:
    """Scales the cameras' frames into one YUV frame, with no intermediate RGB image. It is not thread-safe."""

    def __init__(self, cameras: Mapping[str, Camera], scale: float = 1) -> None:
        """Allocate a stacked frame of `scale` times the rig's size."""
        self.size = compute_stacked_size(cameras, scale)
        self._regions = compute_camera_regions(self.size, cameras)
        self._reformatters = {name: VideoReformatter() for name in cameras}
        self._stacked_frame = av.VideoFrame(*self.size, "yuv420p")
        self._planes = [get_plane_array(plane) for plane in self._stacked_frame.planes]
        for plane, black in zip(self._planes, _BLACK_YUV, strict=True):
            plane.fill(black)

    def stack_frames(self, frames: Mapping[str, av.VideoFrame]) -> av.VideoFrame:
        """Return the stacked frame. The next call overwrites it."""
        for name, (top, width, height) in self._regions.items():
            scaled_frame = self._reformatters[name].reformat(
                frames[name], width, height, "yuv420p", interpolation="AREA", dst_color_range=ColorRange.MPEG, threads=1
            )
            plane_tops = (top, top // 2, top // 2)
            for target, source, plane_top in zip(self._planes, scaled_frame.planes, plane_tops, strict=True):
                target[plane_top : plane_top + source.height, : source.width] = get_plane_array(source)
        return self._stacked_frame


def get_plane_array(plane: VideoPlane) -> ImageArray:
    """Return a view of an 8-bit `plane`, of shape (height, width)."""
    return np.ndarray((plane.height, plane.width), np.uint8, memoryview(plane), strides=(plane.line_size, 1))
