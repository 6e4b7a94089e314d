"""Remaps the cameras' frames to the virtual cameras of a `ViewLayout`, in one YUV frame."""

from collections.abc import Mapping

import av
import numpy as np
from av.video.reformatter import ColorRange, VideoReformatter
from numpy.typing import NDArray

from egocast.array_types import ImageArray
from egocast.devices.rig import Camera
from egocast.media.view_layout import ViewLayout, VirtualCamera

_CHANNEL_COUNT = 4  # A pixel of RGBA is gathered as one 32-bit integer.
_SOURCE_OVERSAMPLING = 2
"""The images are sampled at this multiple of the tracker's scale, where no interpolation is needed."""
_SAMPLES_PER_AXIS = 2


class _ViewSampler:
    """Computes each pixel of a view as the mean of a grid of samples from the camera's image."""

    def __init__(self, camera: Camera, view: VirtualCamera, scale: float) -> None:
        self._camera = camera
        self._view = view
        source_scale = min(_SOURCE_OVERSAMPLING * scale, 1)
        self._source_size = [2 * round(side * source_scale / 2) for side in camera.size]
        self._planar_reformatter = VideoReformatter()
        self._rgba_reformatter = VideoReformatter()
        self._table_key: tuple[int, int, int] | None = None

    def _build_table(self, width: int, height: int, row_length: int) -> None:
        """Locate each sample in an image whose rows are `row_length` pixels apart."""
        size = self._view.size
        rays = self._view.compute_rays(size * _SAMPLES_PER_AXIS) @ self._camera.head_from_camera
        grid = self._camera.scale_to_size(width, height).project_points(rays)
        pixels = grid.reshape(size, _SAMPLES_PER_AXIS, size, _SAMPLES_PER_AXIS, 2).transpose(4, 1, 3, 0, 2)
        # A ray outside the lens model's range is NaN.
        x, y = np.rint(np.nan_to_num(pixels, nan=-1)).reshape(2, -1, size, size)
        is_inside = (x >= 0) & (x < width) & (y >= 0) & (y < height)
        self._visibility_mask = (is_inside.mean(0) >= 0.5).astype(np.uint32)
        indices = (y.clip(0, height - 1) * row_length + x.clip(0, width - 1)).astype(np.intp)
        # A sample outside the image repeats one of its pixel's samples that is inside.
        inside_indices = np.take_along_axis(indices, is_inside.argmax(0)[None], 0)
        self._indices = np.ascontiguousarray(np.where(is_inside, indices, inside_indices))

    def _convert_to_rgba(self, frame: av.VideoFrame) -> av.VideoFrame:
        if not frame.format.is_rgb:
            # swscale's conversions to RGBA are fast only from RGB and from planar YUV.
            width, height = self._source_size
            frame = self._planar_reformatter.reformat(frame, width, height, "yuv420p", interpolation="AREA", threads=1)
        return self._rgba_reformatter.reformat(frame, format="rgba", threads=1)

    def sample_view(self, frame: av.VideoFrame) -> NDArray[np.uint32]:
        """Return the view's RGBA pixels, of shape (size, size). They are black outside the camera's image."""
        rgba_frame = self._convert_to_rgba(frame)
        (plane,) = rgba_frame.planes
        table_key = rgba_frame.width, rgba_frame.height, plane.line_size // _CHANNEL_COUNT
        if table_key != self._table_key:
            self._build_table(*table_key)
            self._table_key = table_key
        # The indices are valid, and "wrap" is the fastest mode.
        samples = np.frombuffer(memoryview(plane), np.uint32).take(self._indices, mode="wrap")
        sums = samples.view(np.uint8).sum(0, np.uint16, initial=len(samples) // 2)
        means = (sums // len(samples)).astype(np.uint8)
        return means.view(np.uint32) * self._visibility_mask


class ViewStacker:
    """Has the interface of `FrameStacker`. It is not thread-safe."""

    def __init__(self, cameras: Mapping[str, Camera], layout: ViewLayout, scale: float) -> None:
        """Prepare to remap `cameras`, of which the tracker needs `scale` times the rig's size."""
        self.size = layout.width, layout.height
        self._views = layout.cameras
        self._samplers = {name: _ViewSampler(camera, layout.cameras[name], scale) for name, camera in cameras.items()}
        image: ImageArray = np.zeros((layout.height, layout.width, _CHANNEL_COUNT), np.uint8)
        self._pixels = image.view(np.uint32)[..., 0]
        self._rgba_frame = av.VideoFrame.from_numpy_buffer(image, "rgba")
        self._reformatter = VideoReformatter()

    def stack_frames(self, frames: Mapping[str, av.VideoFrame]) -> av.VideoFrame:
        """Return the frame of views."""
        for name, sampler in self._samplers.items():
            view = self._views[name]
            self._pixels[view.top : view.top + view.size, : view.size] = sampler.sample_view(frames[name])
        return self._reformatter.reformat(
            self._rgba_frame, format="yuv420p", interpolation="AREA", dst_color_range=ColorRange.MPEG, threads=1
        )
