"""Reads live cameras through PyAV: V4L2 devices, RTSP, and any other stream that FFmpeg can open."""

import re
import threading
import time
from collections.abc import Callable, Mapping

import av
from av.video.stream import VideoStream

from egocast.devices.rig import has_calibrated_aspect_ratio
from egocast.errors import InputError

_OPEN_TIMEOUT_S = 15.0
_READ_TIMEOUT_S = 10.0
# By default, FFmpeg buffers several seconds to probe a stream, and delivers those frames late.
_RTSP_OPTIONS = {"rtsp_transport": "tcp", "fflags": "nobuffer", "analyzeduration": "500000", "max_delay": "0"}
_CREDENTIALS_PATTERN = re.compile(r"(?<=://).*@|\?.*")
"""The user information and the query of a URL. Either can contain a camera's password."""


def select_demuxer(
    source: str, size: tuple[int, int] | None, options: Mapping[str, str]
) -> tuple[str | None, dict[str, str]]:
    """Return FFmpeg's input format for `source`, or None to detect it, and the demuxer options.

    Args:
        source: A device path or a stream URL.
        size: The calibrated width and height in pixels, which are requested from a device, or None for any size.
        options: Demuxer options that override the defaults.
    """
    if source.startswith("/dev/"):
        size_options = {"video_size": f"{size[0]}x{size[1]}"} if size else {}
        return "v4l2", {**size_options, **options}
    if source.startswith(("rtsp://", "rtsps://")):
        return "rtsp", {**_RTSP_OPTIONS, **options}
    if "://" not in source:
        raise InputError(
            f"{source} is neither a device under /dev nor a stream URL; for a file, run `egocast push VIDEO`"
        )
    return None, dict(options)


def read_camera(
    source: str,
    size: tuple[int, int] | None,
    options: Mapping[str, str],
    on_frame: Callable[[av.VideoFrame, float], None],
    stop_event: threading.Event,
) -> None:
    """Decode a camera's frames until `stop_event` is set. This blocks, so run it on a thread.

    Args:
        source: A device path or a stream URL.
        size: The calibrated width and height in pixels, or None for any size.
        options: FFmpeg demuxer options.
        on_frame: Receives each frame and its arrival time, from `time.monotonic`.
        stop_event: Makes the function return when the next packet arrives.

    Raises:
        InputError: The camera cannot be read, its stream ends, or its aspect ratio differs from that of `size`.
    """
    redacted_source = _CREDENTIALS_PATTERN.sub("", source)
    demuxer, options = select_demuxer(source, size, options)
    try:
        with av.open(source, format=demuxer, options=options, timeout=(_OPEN_TIMEOUT_S, _READ_TIMEOUT_S)) as container:
            if not container.streams.video:
                raise InputError(f"{redacted_source} has no video stream")
            stream = container.streams.video[0]
            stream.codec_context.thread_count = 1  # Each additional decoder thread adds one frame of latency.
            for packet in container.demux(stream):
                arrival_s = time.monotonic()
                if stop_event.is_set():
                    return
                for frame in _decode_packet(stream, packet):
                    if size:
                        _validate_aspect_ratio(frame, size, redacted_source)
                    on_frame(frame, arrival_s)
    except av.FFmpegError as error:
        raise InputError(f"cannot read the camera {redacted_source}: {error.strerror}") from None
    raise InputError(f"the stream of the camera {redacted_source} has ended")


def _decode_packet(stream: VideoStream, packet: av.Packet[VideoStream]) -> list[av.VideoFrame]:
    try:
        return stream.decode(packet)
    except av.InvalidDataError:
        # A live stream is usually opened between keyframes, and USB cameras sometimes deliver a truncated frame.
        return []


def _validate_aspect_ratio(frame: av.VideoFrame, size: tuple[int, int], source: str) -> None:
    if not has_calibrated_aspect_ratio((frame.width, frame.height), size):
        width, height = size
        raise InputError(
            f"the camera {source} is {frame.width}×{frame.height}, but its rig is {width}×{height}; "
            "select a mode with the rig's aspect ratio, or give this mode's calibration with --rig"
        )
