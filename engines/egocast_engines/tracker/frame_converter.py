"""Converts a decoded video frame to RGB images: the cameras', at the size that is needed, or the canonical views."""

import math
from collections.abc import Mapping
from typing import cast

import av
import cv2
import numpy as np
from av.video.reformatter import VideoReformatter

from egocast.array_types import ImageArray
from egocast.devices.rig import Camera
from egocast.media.frame_stacking import compute_camera_regions, compute_stacked_size, get_plane_array, is_scaled_size
from egocast.media.view_layout import MAX_VIEW_RADIUS, ViewLayout, VirtualCamera
from egocast.rotations import convert_matrix_to_quaternion
from egocast_engines.tracker.canonical_views import (
    CANONICAL_VIEWS,
    CanonicalImage,
    CanonicalView,
    compute_min_video_scale,
)

_PLANAR_FORMATS = ("yuv420p", "yuvj420p")
_LENS_SAMPLE_COUNT = 48
"""Linear interpolation between this many angles is within 0.02 pixels of a canonical view's lens."""
_MACROBLOCK_PX = 16


def _create_virtual_camera(view: CanonicalView, top: int) -> VirtualCamera:
    radii = np.linspace(0, MAX_VIEW_RADIUS, _LENS_SAMPLE_COUNT)
    rays = view.unproject_coordinates(radii[:, None] * (1, 0))
    angles_rad = np.arctan2(rays[:, 0], rays[:, 2])
    return VirtualCamera(
        top, view.size, convert_matrix_to_quaternion(view.head_from_view).tolist(), angles_rad.tolist()
    )


def create_view_layout(cameras: Mapping[str, Camera]) -> ViewLayout | None:
    """Return the layout in which a headset with `cameras` may send only the canonical views.

    Returns:
        None if there is no camera, or if the cameras have too few pixels to be remapped without interpolation.
    """
    if not cameras or compute_min_video_scale(cameras) == 1:
        return None
    views = {}
    height = 0
    for name in cameras:
        views[name] = _create_virtual_camera(CANONICAL_VIEWS[name], height)
        height += views[name].size
    width = max(view.size for view in views.values())
    # The size identifies a frame of views, so it must not be valid for the cameras' images.
    while is_scaled_size((width, height), compute_stacked_size(cameras)):
        width += _MACROBLOCK_PX
    return ViewLayout(width, height, views)


def contains_canonical_views(frames: Mapping[str, ImageArray]) -> bool:
    """Return whether `frames`, from `FrameConverter`, are canonical views, which only the tracker can use."""
    return any(isinstance(image, CanonicalImage) for image in frames.values())


def _halve_frame(frame: av.VideoFrame) -> av.VideoFrame:
    """Average each 2×2 block of each plane. The sides of `frame` must be multiples of 4."""
    halved_frame = av.VideoFrame(frame.width // 2, frame.height // 2, frame.format.name)
    halved_frame.colorspace = frame.colorspace
    halved_frame.color_range = frame.color_range
    for source, target in zip(frame.planes, halved_frame.planes, strict=True):
        size = target.width, target.height
        cv2.resize(get_plane_array(source), size, get_plane_array(target), interpolation=cv2.INTER_AREA)
    return halved_frame


class FrameConverter:
    """Converts the frames of one video track, in which `cameras` are stacked. It is not thread-safe."""

    def __init__(self, cameras: Mapping[str, Camera]) -> None:
        self._cameras = cameras
        self._full_width, _ = compute_stacked_size(cameras)
        self._view_layout = create_view_layout(cameras)
        self._reformatter = VideoReformatter()

    def convert_frame(self, frame: av.VideoFrame, scale: float = 1) -> dict[str, ImageArray]:
        """Return each camera's image (height, width, 3), by name.

        If `frame` has the size of `create_view_layout`'s result, each image is a `CanonicalImage`.

        Args:
            frame: A decoded frame.
            scale: The scale of the rig's size that is needed. A larger frame is halved toward it in its YUV planes,
                which costs a fraction of converting every pixel.

        Raises:
            InputError: `frame` does not have the aspect ratio of the stacked cameras.
        """
        layout = self._view_layout
        if layout and (frame.width, frame.height) == (layout.width, layout.height):
            views = self._convert_to_rgb(frame).view(CanonicalImage)
            return {name: views[view.top : view.top + view.size, : view.size] for name, view in layout.cameras.items()}

        regions = compute_camera_regions((frame.width, frame.height), self._cameras)
        level_count = 0
        # A region's edges must fall between the halved pixels, or its image would no longer match its calibration.
        edges_divisor = math.gcd(*(value for region in regions.values() for value in region))
        while edges_divisor % (2 << level_count) == 0 and self._can_halve_frame(frame, scale):
            frame = _halve_frame(frame)
            level_count += 1
        image = self._convert_to_rgb(frame)
        return {
            name: image[top >> level_count : (top + height) >> level_count, : width >> level_count]
            for name, (top, width, height) in regions.items()
        }

    def _convert_to_rgb(self, frame: av.VideoFrame) -> ImageArray:
        return cast(ImageArray, self._reformatter.reformat(frame, format="rgb24", threads=1).to_ndarray())

    def _can_halve_frame(self, frame: av.VideoFrame, scale: float) -> bool:
        has_even_planes = frame.width % 4 == 0 and frame.height % 4 == 0
        is_oversized = frame.width >= 2 * scale * self._full_width
        return is_oversized and has_even_planes and frame.format.name in _PLANAR_FORMATS
