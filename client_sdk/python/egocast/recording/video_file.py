"""Reading and writing one camera's video file. PyAV is imported on use, since training runs where it is missing."""

import math
import mimetypes
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Self, cast

import numpy as np

from egocast.array_types import ImageArray
from egocast.devices.rig import MAX_SIDE_PX, has_calibrated_aspect_ratio
from egocast.errors import InputError
from egocast.recording.tracking_validation import MAX_DURATION_S

if TYPE_CHECKING:
    import av
    from av.container import InputContainer

MAX_PIXEL_COUNT = 8192 * 8192
MAX_FPS = 1000
_VIDEO_SUFFIXES = (
    ".mp4", ".m4v", ".mov", ".mkv", ".webm", ".avi", ".ts", ".mts", ".m2ts", ".mpg", ".mpeg", ".flv", ".wmv", ".ivf",
    ".y4m", ".nut", ".h264", ".264", ".avc", ".h265", ".265", ".hevc", ".mjpeg", ".mjpg",
)  # fmt: skip
DEFAULT_FPS = 30.0
_TRUNCATION_TOLERANCE_S = 1.0
_MAX_BACKWARD_STEP_S = 0.5
"""AVI stores no presentation times, so its B-frames have slightly reordered timestamps."""
_DECODER_OPTIONS = {"max_pixels": str(MAX_PIXEL_COUNT)}


class DisplayTransform(NamedTuple):
    """A rotation or mirror flag, as a transposition followed by two flips."""

    transpose: bool = False
    flip_x: bool = False
    flip_y: bool = False

    def transform_size(self, size: tuple[int, int]) -> tuple[int, int]:
        """Convert a stored width and height to the displayed ones, or the reverse."""
        return size[::-1] if self.transpose else size

    def transform_image(self, image: ImageArray) -> ImageArray:
        """Convert a stored image to the displayed one."""
        if self.transpose:
            image = image.swapaxes(0, 1)
        if self.flip_x:
            image = image[:, ::-1]
        if self.flip_y:
            image = image[::-1]
        return np.ascontiguousarray(image) if any(self) else image


@dataclass(frozen=True)
class VideoFile:
    """A video file, or a still image read as a video of one frame.

    Attributes:
        path: The file.
        size: The width and height of the frames that `decode_frames` yields, after rotation and downscaling.
        fps: The nominal frame rate.
        frame_count: The number of frames.
        start_time_s: The timestamp of the first frame.
        has_arbitrary_origin: Whether the format starts its timestamps at an arbitrary value, as MPEG-TS does.
        uses_timestamps: Whether frame times come from the file. Otherwise they come from `fps`.
        pixel_aspect_ratio: The stated width of a pixel divided by its height, after rotation.
        display_transform: The file's rotation flag or EXIF orientation.
    """

    path: Path
    size: tuple[int, int]
    fps: float
    frame_count: int
    start_time_s: float
    has_arbitrary_origin: bool
    uses_timestamps: bool
    pixel_aspect_ratio: float
    display_transform: DisplayTransform

    @classmethod
    def from_path(cls, path: Path, fps: float | None = None) -> Self:
        """Scan a file and decode its first frame, so that a truncated file is rejected before any work is done.

        Args:
            path: A video or an image.
            fps: The frame rate, which replaces the file's timestamps. It is required if the file states none.

        Raises:
            InputError: The file is not a complete video or image, exceeds a limit, or needs `fps`.
        """
        import av

        if fps is not None and not 0 < fps < MAX_FPS:
            raise InputError(f"fps is {fps}; it must be above 0 and below {MAX_FPS}")
        try:
            with _open_container(path) as container:
                frame_count, duration_s = _scan_packets(container, path)
            with _open_container(path) as container:
                stream = container.streams.video[0]
                first_frame = next(container.decode(stream), None)
                flags = av.format.Flags(container.format.flags)
                is_raw = av.format.Flags.no_timestamps in flags or container.format.name.endswith("_pipe")
                container_fps = float(stream.average_rate or stream.guessed_rate or DEFAULT_FPS)
                pixel_aspect_ratio = float(stream.sample_aspect_ratio or 1)
            uses_timestamps = fps is None and not is_raw
            if fps is None:
                fps = _read_bitstream_fps(path) if is_raw and frame_count > 1 else container_fps
        except av.FFmpegError as error:
            raise InputError(f"{path} is corrupt, truncated or not a video: {error.strerror}") from None
        if first_frame is None:
            raise InputError(f"{path} is corrupt, truncated or not a video: it has no decodable frame")
        if not uses_timestamps:
            duration_s = frame_count / fps
        if duration_s > MAX_DURATION_S:
            raise InputError(
                f"{path} lasts {duration_s:g} s; the limit is {MAX_DURATION_S} s. "
                "If its timestamps are wrong, give its frame rate with --fps"
            )
        transform = _read_display_transform(first_frame, path)
        return cls(
            path=path,
            size=_limit_size(transform.transform_size((first_frame.width, first_frame.height))),
            fps=fps,
            frame_count=frame_count,
            start_time_s=(first_frame.time or 0.0) if uses_timestamps else 0.0,
            has_arbitrary_origin=av.format.Flags.ts_discont in flags,
            uses_timestamps=uses_timestamps,
            pixel_aspect_ratio=1 / pixel_aspect_ratio if transform.transpose else pixel_aspect_ratio,
            display_transform=transform,
        )

    @property
    def is_still(self) -> bool:
        """Whether the file has a single frame."""
        return self.frame_count == 1

    @property
    def duration_s(self) -> float:
        """The nominal duration."""
        return self.frame_count / self.fps

    def decode_frames(self) -> Iterator[tuple[float, ImageArray]]:
        """Yield each frame's time in seconds from the first frame, and its RGB image.

        Raises:
            InputError: A frame is corrupt, has another aspect ratio than the first, or precedes the previous one.
        """
        import av

        reformatter = av.video.reformatter.VideoReformatter()
        width, height = self.display_transform.transform_size(self.size)
        frame_index = 0
        previous_time_s = 0.0
        try:
            with _open_container(self.path) as container:
                decoder = container.streams.video[0].codec_context
                decoder.options = {**_DECODER_OPTIONS, "err_detect": "explode"}
                for frame in islice(container.decode(video=0), 1 if self.is_still else None):
                    time_s = frame_index / self.fps
                    if self.uses_timestamps and frame.time is not None:
                        time_s = frame.time - self.start_time_s
                    self._validate_frame(frame, frame_index, time_s - previous_time_s)
                    interpolation = None if (frame.width, frame.height) == (width, height) else "AREA"
                    rgb_frame = reformatter.reformat(frame, width, height, "rgb24", interpolation=interpolation)
                    yield time_s, self.display_transform.transform_image(cast(ImageArray, rgb_frame.to_ndarray()))
                    frame_index += 1
                    previous_time_s = time_s
        except av.FFmpegError as error:
            raise InputError(f"{self.path} is corrupt at frame {frame_index}: {error.strerror}") from None

    def _validate_frame(self, frame: "av.VideoFrame", frame_index: int, interval_s: float) -> None:
        if frame.is_corrupt:
            raise InputError(f"{self.path} is corrupt at frame {frame_index}")
        width, height = self.display_transform.transform_size((frame.width, frame.height))
        if not has_calibrated_aspect_ratio((width, height), self.size):
            raise InputError(
                f"{self.path} changes its aspect ratio at frame {frame_index}, to {width}×{height}; split it there"
            )
        if interval_s < -_MAX_BACKWARD_STEP_S:
            raise InputError(
                f"the timestamps of {self.path} step back by {-interval_s:g} s at frame {frame_index}; "
                "split it there, or give its frame rate with --fps"
            )


def _open_container(path: Path) -> "InputContainer":
    import av

    # FFmpeg would take the text before a colon in a relative path for a protocol.
    container = av.open(path.absolute(), options=_DECODER_OPTIONS)
    if not container.streams.video or container.streams.video[0].codec_context is None:
        container.close()
        raise InputError(f"{path} holds no video that can be decoded")
    decoder = container.streams.video[0].codec_context
    if not 0 < decoder.width * decoder.height <= MAX_PIXEL_COUNT:
        container.close()
        raise InputError(
            f"{path} is corrupt, truncated or not a video, or its frames exceed the limit of {MAX_PIXEL_COUNT:,} pixels"
        )
    decoder.options = dict(_DECODER_OPTIONS)
    return container


def _scan_packets(container: "InputContainer", path: Path) -> tuple[int, float]:
    """Return the frame count and the span of the timestamps in seconds, or raise `InputError` for a truncated file."""
    import av

    stream = container.streams.video[0]
    packet_count = 0
    frame_count = 0
    first_time_s = math.inf
    last_time_s = -math.inf
    for packet in container.demux(stream):
        if not packet.size or packet.is_corrupt:
            continue
        packet_count += 1
        frame_count += not packet.is_discard
        if packet.pts is not None and stream.time_base:
            time_s = float(packet.pts * stream.time_base)
            first_time_s = min(first_time_s, time_s)
            last_time_s = max(last_time_s, time_s)
    # Some containers state their frame count. Matroska states only a duration, which applies to all its streams.
    stated_duration_s = (container.duration or 0) / av.time_base if len(container.streams) == 1 else 0
    has_timestamps = first_time_s <= last_time_s
    end_time_s = last_time_s - min(first_time_s, 0)
    ends_early = has_timestamps and end_time_s < stated_duration_s - _TRUNCATION_TOLERANCE_S
    if not frame_count or packet_count < stream.frames or (not stream.frames and ends_early):
        raise InputError(f"{path} is truncated after {packet_count} frames")
    if _guess_media_type(path) == "image/jpeg":
        return 1, 0.0  # Further images in a JPEG file are thumbnails, depth maps or gain maps.
    return frame_count, last_time_s - first_time_s if has_timestamps else 0.0


def _read_bitstream_fps(path: Path) -> float:
    """Read the frame rate of an elementary stream with a new decoder, since FFmpeg's demuxer assumes 25 fps."""
    import av

    with _open_container(path) as container:
        stream = container.streams.video[0]
        decoder = cast("av.VideoCodecContext", av.CodecContext.create(stream.codec_context.name, "r"))
        for packet in container.demux(stream):
            if decoder.decode(packet):
                break
    if not decoder.framerate or not 0 < float(decoder.framerate) < MAX_FPS:
        raise InputError(f"{path} does not state its frame rate; give it with --fps")
    return float(decoder.framerate)


def _read_display_transform(frame: "av.VideoFrame", path: Path) -> DisplayTransform:
    """Read the frame's display matrix, which FFmpeg derives from a rotation flag or an EXIF orientation."""
    side_data = frame.side_data.get("DISPLAYMATRIX")
    if side_data is None:
        return DisplayTransform()
    matrix = np.frombuffer(bytes(side_data), np.int32).reshape(3, 3)
    # The matrix maps a stored point (x, y) to (a x + c y, b x + d y).
    (a, b), (c, d) = matrix[:2, :2].tolist()
    if b == c == 0:
        return DisplayTransform(transpose=False, flip_x=a < 0, flip_y=d < 0)
    if a == d == 0:
        return DisplayTransform(transpose=True, flip_x=c < 0, flip_y=b < 0)
    raise InputError(f"{path} has a rotation flag of {frame.rotation}°; only multiples of 90° are supported")


def _limit_size(size: tuple[int, int]) -> tuple[int, int]:
    scale = min(MAX_SIDE_PX / max(size), 1)
    width, height = size
    return max(round(width * scale), 1), max(round(height * scale), 1)


def _guess_media_type(path: Path) -> str:
    """Return the media type of the file's extension, such as "image/jpeg", or "" if it is unknown."""
    return mimetypes.guess_type(f"file{path.suffix}")[0] or ""


def is_video_file(path: Path) -> bool:
    """Return whether `path` is a video and not an image: by its extension, or else by its content."""
    media_type = _guess_media_type(path)
    if path.suffix.lower() in _VIDEO_SUFFIXES or media_type.startswith("video/"):
        return True
    if not media_type.startswith(("image/", "audio/", "text/")):
        with suppress(InputError):
            return not VideoFile.from_path(path, DEFAULT_FPS).is_still
    return False


def write_video(path: Path, frames: Iterable[ImageArray], fps: float, crf: int = 23) -> None:
    """Encode RGB `frames` as H.264. `crf` is x264's constant rate factor: a lower value gives a higher quality."""
    import av

    with av.open(path.absolute(), "w") as container:
        options = {"crf": str(crf), "preset": "veryfast"}
        stream = container.add_stream("libx264", Fraction(fps).limit_denominator(1001), options)
        for frame_index, frame in enumerate(frames):
            if frame_index == 0:
                stream.codec_context.height, stream.codec_context.width = frame.shape[:2]
            container.mux(stream.encode(av.VideoFrame.from_ndarray(frame, "rgb24")))
        container.mux(stream.encode())
