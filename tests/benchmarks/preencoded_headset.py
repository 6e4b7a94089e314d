"""A headset that replays encoded video, so that one client core can overload a server."""

from functools import cache

from egocast import Headset
from egocast.media.h264_encoder import H264Encoder, compute_default_bitrate
from egocast.media.pixel_formats import copy_input_frames
from egocast.protocol.capture_time_sei import insert_capture_time_sei
from egocast_cli.simulation.simulated_headsets import load_simulated_headsets
from egocast_engines.tracker.canonical_views import compute_min_video_scale
from egocast_engines.tracker.frame_converter import create_view_layout


@cache
def _encode_sample(video_format):
    """Return the access units of a bundled recording, as the SDK encodes them, without their capture times.

    `video_format` is "full", "reduced" or "views".
    """
    recording = load_simulated_headsets(1)[0].recording
    cameras = recording.rig.cameras
    encoder = H264Encoder(cameras, recording.fps)
    if video_format != "full":
        encoder.scale = compute_min_video_scale(cameras)
        encoder.max_bitrate = compute_default_bitrate(cameras, recording.fps, encoder.scale, is_capturing=False)
        encoder.views = create_view_layout(cameras) if video_format == "views" else None
    access_units = []
    for sensor_frame in recording.moments():
        frames = copy_input_frames(sensor_frame.frames, cameras)
        packet = encoder.encode_frames(frames, sensor_frame.time_s, keyframe=not access_units)
        access_units.append(bytes(packet).replace(insert_capture_time_sei(b"", sensor_frame.time_s), b""))
    return access_units


class PreencodedHeadset(Headset):
    """Ignores the frames that it is given, and sends the next access unit.

    If `follows_requests`, it sends the format that the server requests, as the SDK does. Otherwise it sends full size.
    """

    def __init__(self, *arguments, follows_requests=False, **options):
        super().__init__(*arguments, **options, h264="stacked")
        formats = ("full", "reduced", "views") if follows_requests else ("full",)
        self._access_units_by_format = {video_format: _encode_sample(video_format) for video_format in formats}
        self._access_units = self._access_units_by_format["full"]
        self._next_index = 0
        self.on_keyframe_request(self._handle_keyframe_needed)

    def _handle_keyframe_needed(self, _):
        self._next_index = 0

    def _handle_video_scale(self, message):
        requested_format = "views" if message.get("views") else "reduced" if message["scale"] < 1 else "full"
        access_units = self._access_units_by_format.get(requested_format, self._access_units)
        if access_units is not self._access_units:
            self._access_units = access_units
            self._next_index = 0

    def send_frames(self, frames, capture_time_s):
        self.send_h264(self._access_units[self._next_index], capture_time_s)
        self._next_index = (self._next_index + 1) % len(self._access_units)
