"""Validation and copying of the frames that an application passes to `Headset.send_frames`."""

from collections.abc import Mapping
from typing import Any, Literal

import av
import numpy as np
from av.video.reformatter import ColorRange
from numpy.typing import NDArray

from egocast.array_types import ImageArray
from egocast.devices.rig import Camera, has_calibrated_aspect_ratio
from egocast.errors import InputError

PixelFormat = Literal["rgb24", "bgr24", "rgba", "bgra", "gray", "yuv420p", "nv12", "yuyv422"]
"""FFmpeg's names. `yuv420p` is I420."""
CameraFrame = ImageArray | av.VideoFrame

_CHANNEL_SHAPES = {"rgb24": (3,), "bgr24": (3,), "rgba": (4,), "bgra": (4,), "gray": (), "yuyv422": (2,)}
_RGB_FORMATS = ("rgb24", "bgr24", "rgba", "bgra")
_PLANAR_FORMATS = ("yuv420p", "nv12")
_SUBSAMPLED_FORMATS = (*_PLANAR_FORMATS, "yuyv422")
_PIXEL_FORMATS = (*_CHANNEL_SHAPES, *_PLANAR_FORMATS)
_INPUT_ROWS_PER_OUTPUT_ROW = 2


def copy_input_frames(
    frames: Mapping[str, CameraFrame],
    cameras: Mapping[str, Camera],
    pixel_format: PixelFormat | None = None,
    scale: float = 1,
) -> dict[str, av.VideoFrame]:
    """Validate one frame of each camera, and copy those that are arrays.

    Args:
        frames: The frames, by camera name.
        cameras: The rig's cameras.
        pixel_format: The format of the arrays. The default is "gray" for two dimensions and "rgb24" for three.
        scale: The scale of the `FrameStacker` that receives the result. RGB conversion is slow, so only two RGB rows
            are copied for each row of the stacked image.

    Raises:
        InputError: The camera names, or a frame's shape or dtype, do not match the rig.
    """
    if frames.keys() != cameras.keys():
        raise InputError(f"frames are for {sorted(frames)}, but the rig's cameras are {sorted(cameras)}")
    row_step = max(int(1 / (_INPUT_ROWS_PER_OUTPUT_ROW * scale)), 1)
    return {
        name: _copy_input_frame(name, frames[name], camera.size, pixel_format, row_step)
        for name, camera in cameras.items()
    }


def _copy_input_frame(
    name: str, frame: CameraFrame, size: tuple[int, int], pixel_format: PixelFormat | None, row_step: int
) -> av.VideoFrame:
    width, height = size
    if isinstance(frame, av.VideoFrame):
        if not has_calibrated_aspect_ratio((frame.width, frame.height), size):
            raise InputError(
                f"the {name} frame is {frame.width}×{frame.height}; the rig needs {width}×{height}, "
                "or another size with that aspect ratio"
            )
        row_step = row_step * frame.height // height
        if frame.format.name not in _RGB_FORMATS or row_step <= 1:
            return frame
        return _copy_rows(frame.to_ndarray(), frame.format.name, row_step)
    pixels = np.asarray(frame)
    pixel_format = pixel_format or ("gray" if pixels.ndim == 2 else "rgb24")
    if pixel_format not in _PIXEL_FORMATS:
        raise InputError(f"pixel_format is {pixel_format!r}; it must be one of {', '.join(_PIXEL_FORMATS)}")
    if pixel_format in _SUBSAMPLED_FORMATS and (width % 2 or height % 2):
        raise InputError(f"the {name} camera is {width}×{height}; {pixel_format} needs even sides")
    expected_shape = _compute_array_shape(width, height, pixel_format)
    if pixels.shape != expected_shape or pixels.dtype != np.uint8:
        raise InputError(
            f"the {name} frame is {pixels.dtype} {pixels.shape}; {pixel_format} needs uint8 {expected_shape}"
        )
    return _copy_rows(pixels, pixel_format, row_step if pixel_format in _RGB_FORMATS else 1)


def _copy_rows(pixels: NDArray[Any], pixel_format: str, row_step: int) -> av.VideoFrame:
    rows = pixels[row_step // 2 :: row_step]
    copied_frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(rows), pixel_format)
    if pixel_format == "gray":
        copied_frame.color_range = ColorRange.JPEG
    return copied_frame


def _compute_array_shape(width: int, height: int, pixel_format: PixelFormat) -> tuple[int, ...]:
    if pixel_format in _PLANAR_FORMATS:
        return height * 3 // 2, width
    return height, width, *_CHANNEL_SHAPES[pixel_format]
