"""A headset's outgoing video tracks. They yield H.264 packets, because aiortc's encoder is several times slower."""

import asyncio
import math
import re
import threading
import time
from collections.abc import Callable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial

import av
from aiortc import MediaStreamTrack
from av.stream import Stream

from egocast.errors import InputError
from egocast.media.h264_encoder import H264Encoder, RtpTimestamper, create_packet

_START_CODES = (b"\0\0\1", b"\0\0\0\1")
_NAL_HEADER_PATTERN = re.compile(rb"\x00\x00\x01(.)", re.DOTALL)
_NAL_TYPE_MASK = 0x1F
_NAL_TYPE_SLICE = 1
_NAL_TYPE_IDR = 5
_NAL_TYPE_SPS = 7
_MAX_QUEUED_PACKETS = 16
_MAX_INLINE_ENCODING_S = 0.002
"""Passing a frame to another thread and its packet back adds over 0.5 ms, which only a slower encoding justifies."""


class EncodingVideoTrack(MediaStreamTrack):
    """Encodes the newest frames whenever the RTP sender requests a packet. Older pending frames are dropped."""

    kind = "video"

    def __init__(self, encoder: H264Encoder) -> None:
        """Create a track that runs `encoder`."""
        super().__init__()
        self.encoder = encoder
        self._executor = ThreadPoolExecutor(1, "encoder")
        self._lock = threading.Lock()
        self._pending_frames: tuple[Mapping[str, av.VideoFrame], float] | None = None
        self._packet_future: Future[av.Packet[Stream]] | None = None
        self._is_keyframe_requested = False
        self._encoding_s = math.inf  # How long the latest frame took.

    def submit_frame(self, frames: Mapping[str, av.VideoFrame], capture_time_s: float) -> None:
        """Replace the pending frames. Any thread may call this, and encodes them itself if that is quick."""
        with self._lock:
            self._pending_frames = frames, capture_time_s
            encode_packet = self._pop_encoding_job()
        if encode_packet and self._encoding_s < _MAX_INLINE_ENCODING_S and not self.encoder.is_reopening_due:
            encode_packet()
        elif encode_packet:
            self._executor.submit(encode_packet)

    def request_keyframe(self) -> None:
        """Encode the next frame as an IDR."""
        with self._lock:
            self._is_keyframe_requested = True

    async def recv(self) -> "av.Packet[Stream]":
        """Wait for the next packet. aiortc's RTP sender calls this."""
        packet_future: Future[av.Packet[Stream]] = Future()
        with self._lock:
            self._packet_future = packet_future
            encode_packet = self._pop_encoding_job()
        if encode_packet:
            self._executor.submit(encode_packet)
        return await asyncio.wrap_future(packet_future)

    def _pop_encoding_job(self) -> Callable[[], None] | None:
        """Return a function that encodes the pending frames, if there are any and the RTP sender is waiting."""
        future = self._packet_future
        if not (self._pending_frames and future):
            return None
        self._packet_future = None
        if not future.set_running_or_notify_cancel():
            return None
        job = partial(self._encode_packet, future, *self._pending_frames, self._is_keyframe_requested)
        self._pending_frames = None
        self._is_keyframe_requested = False
        return job

    def _encode_packet(
        self, future: "Future[av.Packet[Stream]]", frames: Mapping[str, av.VideoFrame], time_s: float, keyframe: bool
    ) -> None:
        try:
            start_s = time.perf_counter()
            packet = self.encoder.encode_frames(frames, time_s, keyframe)
            self._encoding_s = time.perf_counter() - start_s
            future.set_result(packet)
        except Exception as error:
            future.set_exception(error)


class ParameterSetInserter:
    """Repeats a stream's SPS and PPS before each IDR, because many encoders emit them only once."""

    def __init__(self) -> None:
        """Start without parameter sets."""
        self._parameter_sets = b""

    def process_access_unit(self, data: bytes) -> tuple[bytes, bool] | None:
        """Return the access unit to send and whether it is a keyframe, or None if `data` contains no slice."""
        if not data.startswith(_START_CODES):
            raise InputError("H.264 must be one Annex B access unit, which starts with 00 00 01 or 00 00 00 01")
        first_offsets_by_type: dict[int, int] = {}
        for match in _NAL_HEADER_PATTERN.finditer(data):
            nal_type = ord(match[1]) & _NAL_TYPE_MASK
            first_offsets_by_type.setdefault(nal_type, match.start())
        is_keyframe = _NAL_TYPE_IDR in first_offsets_by_type
        slice_offset = first_offsets_by_type.get(_NAL_TYPE_IDR if is_keyframe else _NAL_TYPE_SLICE)
        if _NAL_TYPE_SPS in first_offsets_by_type:
            self._parameter_sets = data[first_offsets_by_type[_NAL_TYPE_SPS] : slice_offset]
        elif is_keyframe:
            data = self._parameter_sets + data
        return None if slice_offset is None else (data, is_keyframe)


class H264PassthroughTrack(MediaStreamTrack):
    """Sends access units from an external encoder.

    Each frame references the previous one, so a full queue is dropped entirely, up to the next keyframe.
    """

    kind = "video"

    def __init__(self, request_keyframe: Callable[[], None]) -> None:
        """Create a track that calls `request_keyframe` once each time that it starts to drop frames."""
        super().__init__()
        self._request_keyframe = request_keyframe
        self._timestamper = RtpTimestamper()
        self._packet_queue: asyncio.Queue[av.Packet[Stream]] = asyncio.Queue(_MAX_QUEUED_PACKETS)
        self._is_waiting_for_keyframe = True
        self._has_requested_keyframe = False

    def submit_frame(self, access_unit: bytes, is_keyframe: bool, capture_time_s: float) -> None:
        """Queue the next access unit. Call this on the event loop."""
        if self._packet_queue.full():
            self._is_waiting_for_keyframe = True
            while not self._packet_queue.empty():
                self._packet_queue.get_nowait()
        if is_keyframe:
            self._is_waiting_for_keyframe = False
            self._has_requested_keyframe = False
        if not self._is_waiting_for_keyframe:
            pts = self._timestamper.advance_pts(capture_time_s)
            self._packet_queue.put_nowait(create_packet(access_unit, capture_time_s, pts))
        elif not self._has_requested_keyframe:
            self._has_requested_keyframe = True
            self._request_keyframe()

    async def recv(self) -> "av.Packet[Stream]":
        """Wait for the next packet. aiortc's RTP sender calls this."""
        return await self._packet_queue.get()
