"""A client that sends camera frames and tracking."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, Literal, Unpack

from egocast.client.events import Signal
from egocast.client.room import Room
from egocast.client.room_options import RoomOptions
from egocast.client.token_provider import TokenCallback
from egocast.devices.rig import REFERENCE_RIG, Rig
from egocast.devices.tracking import Tracking
from egocast.errors import InputError
from egocast.media.h264_encoder import H264Encoder
from egocast.media.pixel_formats import CameraFrame, PixelFormat, copy_input_frames
from egocast.media.uplink_controller import UplinkController, UplinkStats, VideoRequest, VideoTarget
from egocast.media.video_tracks import EncodingVideoTrack, H264PassthroughTrack, ParameterSetInserter
from egocast.media.video_uplink import VideoUplink
from egocast.protocol.messages import Message, encode_tracking_message, parse_seconds
from egocast.webrtc.peer import Peer

_MAX_FPS = 1000


class Headset(Room):
    """A `Room` whose participant has a body, which the server tracks from camera frames and tracking samples.

    Any thread may call the `send_` methods. They never wait for the network, and drop their input while the room
    reconnects. They raise `DisconnectedError` before `connect` and after the room has closed.

    Attributes:
        rig: The cameras.
        on_keyframe_request: With `h264`, the next frame of this camera must be an IDR. The camera is None for the
            stacked stream.
        on_video_scale: With `h264`, images of this scale times the rig's size are now sufficient. Larger images
            remain valid.
        on_video_bitrate: With `h264`, the encoders together should now stay under this many bits per second.
        on_uplink_change: `uplink_stats.is_link_limited` has changed. It receives the new `UplinkStats`.
    """

    def __init__(
        self,
        url: str | Sequence[str],
        token: str | TokenCallback,
        rig: Rig = REFERENCE_RIG,
        *,
        fps: float = 30.0,
        max_bitrate: int | None = None,
        h264: Literal["stacked", "separate"] | None = None,
        watch: bool = True,
        **options: Unpack[RoomOptions],
    ) -> None:
        """Create a headset without connecting.

        Args:
            url: As for `Room`.
            token: As for `Room`. It must have the headset role.
            rig: The cameras. `Rig()` has none, for a headset that sends only tracking.
            fps: The cameras' nominal frame rate, for the encoder's rate control.
            max_bitrate: The encoder's limit in bits per second. The default depends on the rig, and is higher
                while the server captures an avatar. A narrow link lowers either.
            h264: Set it if the application encodes the video, as one stream of the stacked cameras or as one stream
                for each camera.
            watch: If False, the headset receives no poses and no participants other than `recorders`, and its token
                does not need the viewer role.
            **options: See `RoomOptions`.

        Raises:
            InputError: `url`, `fps` or `h264` is invalid.
        """
        if rig.cameras and not 0 < fps < _MAX_FPS:
            raise InputError(f"fps is {fps}; it must be the cameras' frame rate, above 0 and below {_MAX_FPS}")
        if h264 not in (None, "stacked", "separate") or (h264 and not rig.cameras):
            raise InputError('h264 must be "stacked" or "separate", with a rig that has a camera')
        super().__init__(url, token, **options)
        self.rig = rig
        self.on_keyframe_request = Signal[[str | None]]()
        self.on_video_scale = Signal[[float]]()
        self.on_video_bitrate = Signal[[int]]()
        self.on_uplink_change = Signal[[UplinkStats]]()
        self._message_handlers["video"] = self._handle_video_scale
        self._watch = watch

        uses_encoder = bool(rig.cameras) and not h264
        self._encoder_factory = partial(H264Encoder, rig.cameras, fps, max_bitrate) if uses_encoder else None
        self._encoding_track: EncodingVideoTrack | None = None
        self._create_uplink_controller = partial(UplinkController, rig.cameras, fps, max_bitrate)
        self._uplink: VideoUplink | None = None
        self._emitted_scale: float | None = None

        # Passthrough streams are keyed by camera name, or by None for the stacked stream.
        stream_keys: list[str | None] = []
        if h264 == "separate":
            stream_keys.extend(rig.cameras)
        elif h264 == "stacked":
            stream_keys.append(None)
        self._parameter_set_inserters = {key: ParameterSetInserter() for key in stream_keys}
        self._passthrough_tracks: dict[str | None, H264PassthroughTrack] = {}

    @property
    def uplink_stats(self) -> UplinkStats | None:
        """The state of the link that carries the video, or None before `connect` and for a rig without cameras."""
        return self._uplink.stats if self._uplink else None

    def send_frames(
        self,
        frames: Mapping[str, CameraFrame],
        capture_time_s: float | None = None,
        pixel_format: PixelFormat | None = None,
    ) -> None:
        """Encode and send one frame of each camera. If the encoder is busy, the newest frames replace older ones.

        Frames that take under 2 ms to encode are encoded during the call, and others on the encoder's thread.

        Args:
            frames: The frames by camera name. A uint8 array must have the camera's size, and is copied. An
                `av.VideoFrame` must have the camera's aspect ratio, and must not be modified afterwards.
            capture_time_s: The capture time on `clock`. The default is the current time.
            pixel_format: The format of the arrays. The default is "rgb24" for three dimensions and "gray" for two.

        Raises:
            InputError: `frames` does not match the rig, or the headset was created with `h264`.
        """
        connection = self._require_connection()
        time_s = self._resolve_capture_time(capture_time_s)
        if not self._encoding_track:
            raise InputError("this headset encodes no frames: its rig has no camera, or it was made with h264")
        copied_frames = copy_input_frames(frames, self.rig.cameras, pixel_format, self._encoding_track.encoder.scale)
        if connection.is_connected:
            self._encoding_track.submit_frame(copied_frames, time_s)

    def send_h264(self, access_unit: bytes, capture_time_s: float | None = None, camera: str | None = None) -> None:
        """Send one frame that the application has encoded.

        Args:
            access_unit: One Annex B access unit of a stream without B-frames.
            capture_time_s: The capture time on `clock`. The server pairs two separate streams by it, so they
                require it. For a single stream, the default is the current time.
            camera: The camera's name if `h264` is "separate", and None if it is "stacked".

        Raises:
            InputError: `access_unit` is not Annex B, or the other arguments do not match `h264`.
        """
        connection = self._require_connection()
        time_s = self._resolve_capture_time(capture_time_s)
        if camera not in self._parameter_set_inserters:
            raise InputError('pass h264="stacked" and no camera, or h264="separate" and one of the rig\'s cameras')
        processed_unit = self._parameter_set_inserters[camera].process_access_unit(bytes(access_unit))
        if processed_unit and capture_time_s is None and len(self._parameter_set_inserters) > 1:
            raise InputError('capture_time_s is required with h264="separate", since the server pairs the views by it')
        if processed_unit and connection.is_connected:
            data, is_keyframe = processed_unit
            self._loop.call_soon_threadsafe(self._passthrough_tracks[camera].submit_frame, data, is_keyframe, time_s)

    def send_tracking(self, tracking: Tracking) -> None:
        """Send the poses of the head and the wrists. Send a sample before the frames that have the same time."""
        peer = self._require_connection().peer
        send_message = self._uplink.send_tracking if self._uplink else peer.send_tracking
        message = encode_tracking_message(tracking)
        if self._is_on_event_loop():
            # The sample leaves before the caller's next frame is encoded, so the server handles it meanwhile.
            send_message(message)
        else:
            self._loop.call_soon_threadsafe(send_message, message)
        if tracking.expression:
            self.send_expression(replace(tracking.expression, time_s=tracking.time_s))

    def _is_on_event_loop(self) -> bool:
        try:
            return asyncio.get_running_loop() is self._loop
        except RuntimeError:
            return False

    def _handle_video_scale(self, message: Message) -> None:
        if self._uplink:
            self._emitted_scale = None
            request = VideoRequest.from_message(message)
            # An application that encodes the video sends the cameras' images.
            self._uplink.set_request(request if self._encoding_track else request._replace(views=None))

    def _apply_video_target(self, target: VideoTarget) -> None:
        if self._encoding_track:
            self._encoding_track.encoder.max_bitrate = target.bitrate
            self._encoding_track.encoder.scale = target.scale
            self._encoding_track.encoder.views = target.views
        self.on_video_bitrate.emit(target.bitrate)
        if target.scale != self._emitted_scale:
            self._emitted_scale = target.scale
            self.on_video_scale.emit(target.scale)

    def _resolve_capture_time(self, capture_time_s: float | None) -> float:
        time_s = self.clock() if capture_time_s is None else float(capture_time_s)
        return parse_seconds({"capture_time_s": time_s}, "capture_time_s")

    def _create_uplink(self, peer: Peer) -> VideoUplink:
        if (stats := self.uplink_stats) and stats.is_link_limited:
            self.on_uplink_change.emit(replace(stats, is_link_limited=False))  # The new connection measures again.
        controller = self._create_uplink_controller()
        uplink = VideoUplink(peer, controller, self._apply_video_target, self.on_uplink_change.emit)
        if self._encoder_factory:
            self._encoding_track = EncodingVideoTrack(self._encoder_factory())
            self._encoding_track.encoder.max_bitrate = uplink.target.bitrate
            uplink.add_track(self._encoding_track, self._encoding_track.request_keyframe)
        for camera in self._parameter_set_inserters:
            request_keyframe = partial(self.on_keyframe_request.emit, camera)
            self._passthrough_tracks[camera] = H264PassthroughTrack(request_keyframe)
            uplink.add_track(self._passthrough_tracks[camera], request_keyframe)
        return uplink

    def _prepare_peer(self, peer: Peer) -> dict[str, Any]:
        if self.rig.cameras:
            self._uplink = self._create_uplink(peer)
        return {"rig": self.rig.to_dict(), "watch": self._watch}
