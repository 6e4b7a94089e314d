"""H.264 encoding of the stacked cameras, with x264."""

import math
import time
from collections.abc import Callable, Mapping
from fractions import Fraction

import av
from av.stream import Stream
from av.video.frame import PictureType

from egocast.devices.rig import Camera
from egocast.media.frame_stacking import FrameStacker, compute_stacked_size
from egocast.media.view_layout import ViewLayout
from egocast.media.view_stacking import ViewStacker
from egocast.protocol.capture_time_sei import insert_capture_time_sei
from egocast.webrtc.encoded_video import VIDEO_CLOCK_RATE_HZ

_CAPTURE_BITS_PER_PIXEL = 0.11
_HAND_BITS_PER_PIXEL = 0.08
_MIN_CAPTURE_BITRATE = 300_000
_TRACKING_BITRATE = 168_000
"""For `_TRACKING_PIXEL_RATE`. With packet headers and capture times, it is under 200 kbit/s."""
_TRACKING_FPS = 30
_TRACKING_PIXEL_RATE = 192 * 384 * _TRACKING_FPS
_VBV_BUFFER_S = 0.15
_MAX_BITRATE_RATIO = 3
"""An open codec's VBV buffer cannot be resized, so a bitrate that has changed by this factor needs a new codec."""
_MAX_SUPERFAST_PIXELS = 200_000
"""At the tracker's size, `superfast` needs a third of the bits of `ultrafast`, for 0.1 ms more."""
_MAX_SLICE_BYTES = 1110
"""A slice of this size shares an RTP packet with the capture time SEI."""
_VIEW_CHROMA_QP_OFFSET = -6
"""A view's chroma has half the detectors' resolution. Quantizing it more finely lowers the joint error by 2 mm."""
_PIXELS_PER_THREAD = 600_000
_MAX_THREAD_COUNT = 4
_MAX_CAPTURE_TIME_LEAD_S = 1.0


def compute_default_bitrate(cameras: Mapping[str, Camera], fps: float, scale: float, is_capturing: bool) -> int:
    """Compute the bitrate limit for video at `scale` times the rig's size, for an avatar or for tracking alone."""
    pixel_rate = math.prod(compute_stacked_size(cameras, scale)) * fps
    if is_capturing:
        # Dividing by the scale gives a downscaled image more bits per pixel.
        return max(round(pixel_rate / scale * _CAPTURE_BITS_PER_PIXEL), _MIN_CAPTURE_BITRATE)
    # The tracker's input has a fixed size, so additional pixels and frames add little that it uses.
    return round(_TRACKING_BITRATE * math.sqrt(max(pixel_rate / _TRACKING_PIXEL_RATE, 1)))


def compute_hand_bitrate(cameras: Mapping[str, Camera], fps: float, scale: float) -> int:
    """Compute the bitrate limit for video in which the server estimates fingers, which are a few pixels wide."""
    return round(math.prod(compute_stacked_size(cameras, scale)) * fps * _HAND_BITS_PER_PIXEL)


def compute_view_bitrate(fps: float) -> int:
    """Compute the bitrate limit for a `ViewLayout`, whose size does not depend on the cameras."""
    return round(_TRACKING_BITRATE * math.sqrt(max(fps / _TRACKING_FPS, 1)))


class RtpTimestamper:
    """Converts one stream's capture times to strictly increasing RTP timestamps.

    The receiver measures its loss timeouts in RTP time. So across a discontinuity of the capture times, the timestamps
    advance by the real elapsed time.
    """

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        """Start a stream whose first timestamp is 0. `clock` measures the real elapsed time."""
        self._clock = clock
        self._offset_s: float | None = None
        self._last_pts = -1
        self._last_capture_time_s = 0.0
        self._last_call_s = 0.0

    def advance_pts(self, capture_time_s: float) -> int:
        """Return the timestamp of the next frame, in RTP clock ticks."""
        now_s = self._clock()
        elapsed_s = now_s - self._last_call_s
        capture_step_s = capture_time_s - self._last_capture_time_s
        if self._offset_s is None:
            self._offset_s = -capture_time_s
        elif not 0 < capture_step_s < elapsed_s + _MAX_CAPTURE_TIME_LEAD_S:
            self._offset_s += elapsed_s - capture_step_s
        self._last_call_s = now_s
        self._last_capture_time_s = capture_time_s
        self._last_pts = max(round((capture_time_s + self._offset_s) * VIDEO_CLOCK_RATE_HZ), self._last_pts + 1)
        return self._last_pts


def create_packet(access_unit: bytes, capture_time_s: float, pts: int) -> "av.Packet[Stream]":
    """Create a packet of `access_unit` and a capture time SEI, with the RTP timestamp `pts`."""
    packet = av.Packet(insert_capture_time_sei(access_unit, capture_time_s))
    packet.pts = pts
    packet.time_base = Fraction(1, VIDEO_CLOCK_RATE_HZ)
    return packet


class H264Encoder:
    """An encoder with no frame delay. It emits a keyframe on request, and when it reopens the codec."""

    def __init__(self, cameras: Mapping[str, Camera], fps: float, max_bitrate: int | None = None) -> None:
        """Create the codec. `max_bitrate` is in bits per second, and its default depends on the pixel rate."""
        self._cameras = cameras
        self._fps = fps
        self._timestamper = RtpTimestamper()
        self.scale = 1.0
        """The size of the encoded image relative to the rig's. Any thread may assign it."""
        self.views: ViewLayout | None = None
        """If it is set, these views are encoded in place of the cameras' images. Any thread may assign it."""
        self.max_bitrate = max_bitrate or compute_default_bitrate(cameras, fps, self.scale, is_capturing=True)
        """Any thread may assign it. A change takes effect at the next frame."""
        self._open_codec(self.scale, self.views, self.max_bitrate)

    @property
    def is_reopening_due(self) -> bool:
        """Whether the next frame needs a new codec, which makes it take much longer than the others."""
        is_buffer_suitable = 1 / _MAX_BITRATE_RATIO < self.max_bitrate / self._opened_bitrate < _MAX_BITRATE_RATIO
        return self.scale != self._opened_scale or self.views != self._opened_views or not is_buffer_suitable

    def _open_codec(self, scale: float, views: ViewLayout | None, max_bitrate: int) -> None:
        self._stacker = ViewStacker(self._cameras, views, scale) if views else FrameStacker(self._cameras, scale)
        self._opened_scale = scale
        self._opened_views = views
        self._opened_bitrate = max_bitrate
        pixel_count = math.prod(self._stacker.size)
        self._codec = av.CodecContext.create("libx264", "w")
        self._codec.width, self._codec.height = self._stacker.size
        self._codec.pix_fmt = "yuv420p"
        self._codec.time_base = Fraction(1, VIDEO_CLOCK_RATE_HZ)
        self._codec.framerate = Fraction(self._fps).limit_denominator(1001)
        self._codec.thread_count = min(1 + pixel_count // _PIXELS_PER_THREAD, _MAX_THREAD_COUNT)
        self._codec.max_bit_rate = max_bitrate
        self._codec.rc_buffer_size = round(max_bitrate * _VBV_BUFFER_S)
        self._codec.options = {
            "preset": "superfast" if pixel_count <= _MAX_SUPERFAST_PIXELS else "ultrafast",
            "tune": "zerolatency",
            # `superfast` uses CABAC. The server decodes High whichever H.264 profile the offer names.
            "profile": "high",
            "crf": "23",
            "forced-idr": "1",
            "chromaoffset": str(_VIEW_CHROMA_QP_OFFSET if views else 0),
            # The perceptual optimizations are off, because the images are input to networks.
            "x264-params": f"keyint=infinite:scenecut=0:psy=0:aq-mode=0:slice-max-size={_MAX_SLICE_BYTES}",
        }

    def encode_frames(
        self, frames: Mapping[str, av.VideoFrame], capture_time_s: float, keyframe: bool
    ) -> "av.Packet[Stream]":
        """Stack and encode one frame of each camera, as an access unit that contains `capture_time_s`."""
        if self.is_reopening_due:
            self._open_codec(self.scale, self.views, self.max_bitrate)
        self._codec.max_bit_rate = self.max_bitrate
        stacked_frame = self._stacker.stack_frames(frames)
        pts = self._timestamper.advance_pts(capture_time_s)
        stacked_frame.pts = pts
        stacked_frame.pict_type = PictureType.I if keyframe else PictureType.NONE
        access_unit = b"".join(bytes(packet) for packet in self._codec.encode(stacked_frame))
        return create_packet(access_unit, capture_time_s, pts)
