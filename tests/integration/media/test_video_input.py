"""What reaches the tracker from each kind of video sender, and what happens to invalid video."""

from fractions import Fraction

import av
import numpy as np
import pytest
from aiortc import RTCRtpSender, VideoStreamTrack

from egocast import EgocastError, Headset, LimitError, Rig
from egocast.media.h264_encoder import H264Encoder
from egocast.webrtc.encoded_video import VIDEO_CLOCK_RATE_HZ
from egocast_engines.avatar import KeyframeSelector
from egocast_engines.tracker import Tracker
from egocast_server.media import jitter_buffer
from support.assertions import assert_pose_follows_head, assert_tracker_receives_frames
from support.media import SMALL_RIG, make_head_sample, make_solid_frames
from support.server import start_in_process_server
from support.waiting import collect_events, wait_until

FRAMES = make_solid_frames(SMALL_RIG)


class StillImageTrack(VideoStreamTrack):
    """A track that aiortc encodes, so that its frames have no capture time."""

    def __init__(self, image):
        super().__init__()
        self.image = image

    async def recv(self):
        pts, time_base = await self.next_timestamp()
        frame = av.VideoFrame.from_ndarray(self.image, format="rgb24")
        frame.pts = pts
        frame.time_base = time_base
        return frame


class AiortcHeadset(Headset):
    """Sends each of `images` in its own track, through aiortc's encoder instead of the SDK's."""

    def __init__(self, url, token, codec_name, images, **options):
        super().__init__(url, token, SMALL_RIG, **options)
        self._encoder_factory = None
        self._codec_name = codec_name
        self.video_tracks = [StillImageTrack(image) for image in images]

    def _prepare_peer(self, peer):
        codec = next(codec for codec in RTCRtpSender.getCapabilities("video").codecs if codec.name == self._codec_name)
        for track in self.video_tracks:
            peer.connection.addTransceiver(track, "sendonly").setCodecPreferences([codec])
        return super()._prepare_peer(peer)


async def connect_aiortc_headset(server, codec_name, *images):
    return await server.connect_client(AiortcHeadset, "wearer", codec_name, images)


def send_frames_if_connected(headset):
    if headset.connected:
        headset.send_frames(FRAMES)


@pytest.mark.parametrize("names", [("front", "back"), ("back",)])
async def test_sdk_frames_are_paired_with_tracking(server, tracker_inputs, names):
    rig = Rig(**{name: SMALL_RIG.cameras[name] for name in names})
    headset = await server.connect_headset("wearer", rig)
    updates = collect_events(headset.on_pose)

    def send_input():
        sample = make_head_sample(2)
        headset.send_tracking(sample)
        headset.send_frames(make_solid_frames(rig), sample.time_s)

    sensor_frame = await assert_tracker_receives_frames(tracker_inputs, 64, names, send_input)
    assert sensor_frame.tracking.head.position[0] == 2
    await wait_until(lambda: updates and updates[-1].from_video, send_input)


async def test_poses_follow_tracking_during_video_stall(server):
    headset = await server.connect_headset("wearer")
    updates = collect_events(headset.on_pose)
    await wait_until(lambda: updates and updates[-1].from_video, lambda: headset.send_frames(FRAMES))
    await assert_pose_follows_head(headset, headset, 5)
    assert not updates[-1].from_video


@pytest.mark.parametrize("codec_name", ["H264", "VP8"])
async def test_two_tracks_without_capture_times_are_paired(server, tracker_inputs, codec_name):
    await connect_aiortc_headset(server, codec_name, FRAMES["front"], FRAMES["back"])
    await assert_tracker_receives_frames(tracker_inputs, 64)


async def test_stacked_track_can_change_size(server, tracker_inputs):
    image = np.vstack(list(FRAMES.values()))
    headset = await connect_aiortc_headset(server, "H264", image)
    await assert_tracker_receives_frames(tracker_inputs, 64)
    headset.video_tracks[0].image = np.ascontiguousarray(image[::2, ::2])
    await assert_tracker_receives_frames(tracker_inputs, 32)


async def test_wrong_aspect_ratio_is_reported(server):
    headset = await connect_aiortc_headset(server, "H264", np.zeros((64, 128, 3), np.uint8))
    errors = collect_events(headset.on_error)
    await wait_until(lambda: errors)
    assert "should be 64×128 (front above back)" in str(errors[0])


async def test_stream_recovers_after_reported_corruption(server, tracker_inputs, monkeypatch):
    headset = await server.connect_headset("wearer")
    errors = collect_events(headset.on_error)

    def encode_random_idr_slice(self, frames, capture_time_s, keyframe):
        payload = np.random.default_rng(0).bytes(300).replace(b"\0", b"\1")
        packet = av.Packet(b"\0\0\0\1\x65" + payload)
        packet.pts = round(capture_time_s * VIDEO_CLOCK_RATE_HZ)
        packet.time_base = Fraction(1, VIDEO_CLOCK_RATE_HZ)
        return packet

    with monkeypatch.context() as patch:
        patch.setattr(H264Encoder, "encode_frames", encode_random_idr_slice)
        await wait_until(lambda: errors, lambda: headset.send_frames(FRAMES))
    assert "corrupt" in str(errors[0])
    await assert_tracker_receives_frames(tracker_inputs, 64, on_poll=lambda: headset.send_frames(FRAMES))


async def test_frame_over_packet_limit_is_reported(server, monkeypatch):
    monkeypatch.setattr(jitter_buffer, "MAX_FRAME_PACKETS", 2)
    headset = await server.connect_headset("wearer")
    errors = collect_events(headset.on_error)
    noise = np.random.default_rng(0).integers(0, 256, (64, 64, 3), np.uint8)
    await wait_until(lambda: errors, lambda: headset.send_frames({"front": noise, "back": noise}))
    assert "a video frame is too large" in str(errors[0])


async def test_video_over_size_limit_ends_only_that_connection(tmp_path):
    async with start_in_process_server(tmp_path, max_side_px=64) as server:
        other_headset = await server.connect_headset("other")
        with pytest.raises(LimitError, match="128×256; the limit is 64 a side"):
            headset = await connect_aiortc_headset(server, "H264", np.zeros((256, 128, 3), np.uint8))
            await headset.wait_closed()
        await assert_pose_follows_head(other_headset, other_headset, 2)


async def test_video_over_rate_limit_ends_connection(tmp_path):
    async with start_in_process_server(tmp_path, max_fps=2) as server:
        headset = await server.connect_headset("wearer")
        await wait_until(lambda: not headset.connected, lambda: send_frames_if_connected(headset))
        with pytest.raises(LimitError, match="limit is 2 fps"):
            await headset.wait_closed()


async def test_capture_failure_ends_only_that_connection(server, monkeypatch):
    monkeypatch.setattr(KeyframeSelector, "add_frame", lambda *_: 1 / 0)
    other_headset = await server.connect_headset("other", Rig())
    headset = await server.connect_client(Headset, "wearer", SMALL_RIG, reconnect=False)
    await wait_until(lambda: not headset.connected, lambda: send_frames_if_connected(headset))
    with pytest.raises(EgocastError, match="the server failed on this headset's input"):
        await headset.wait_closed()
    await assert_pose_follows_head(other_headset, other_headset, 2)


async def test_tracker_failure_ends_only_that_connection(server, monkeypatch):
    track_batch = Tracker.track_batch

    def fail_on_images(self, batch):
        if any(sensor_frame.frames for _, sensor_frame in batch):
            raise FloatingPointError
        return track_batch(self, batch)

    monkeypatch.setattr(Tracker, "track_batch", fail_on_images)
    other_headset = await server.connect_headset("other", Rig())
    headset = await server.connect_client(Headset, "wearer", SMALL_RIG, reconnect=False)

    def send_input():
        other_headset.send_tracking(make_head_sample(0))
        send_frames_if_connected(headset)

    await wait_until(lambda: not headset.connected, send_input)
    with pytest.raises(EgocastError, match="the tracker failed on this headset's input"):
        await headset.wait_closed()
    await assert_pose_follows_head(other_headset, other_headset, 2)
