"""A session over a link with loss, delay or little bandwidth."""

import asyncio

import numpy as np

from egocast import REFERENCE_RIG, Headset
from egocast.media.h264_encoder import H264Encoder
from egocast.media.pixel_formats import copy_input_frames
from support.assertions import assert_pose_follows_head
from support.media import SMALL_RIG, make_head_sample, make_solid_frames
from support.network_emulator import Bottleneck, NetworkEmulator
from support.waiting import collect_events, wait_until


async def test_poses_resume_after_blackout_on_lossy_link(server):
    network = NetworkEmulator(server.node.udp_mux, loss=0.05, one_way_s=0.02)
    viewer, headset = await asyncio.gather(server.connect_viewer(), server.connect_headset("wearer", watch=False))
    updates = collect_events(viewer.on_pose)

    def send_input():
        sample = make_head_sample(0)
        headset.send_tracking(sample)
        headset.send_frames(make_solid_frames(SMALL_RIG), sample.time_s)

    await wait_until(lambda: network.lost_count > 15, send_input)
    await wait_until(lambda: sum(update.from_video for update in updates) > 30, send_input)

    network.loss = 1
    network.lost_count = 0
    await wait_until(lambda: network.lost_count > 40, send_input)

    network.loss = 0
    restored_s = viewer.clock()
    await wait_until(lambda: updates[-1].from_video and updates[-1].pose.time_s > restored_s, send_input)
    await assert_pose_follows_head(headset, viewer, 2)


def create_moving_scene():
    """Return a function that returns the next frames of a scene with more detail than a narrow link carries."""
    texture = np.random.default_rng(0).integers(0, 256, (48, 48), np.uint8).repeat(8, 0).repeat(8, 1)
    generator = np.random.default_rng(1)
    return lambda: dict.fromkeys(REFERENCE_RIG.cameras, np.roll(texture, generator.integers(0, 384, 2), (0, 1)))


async def test_sdk_adapts_to_narrow_link_and_reports_it(server, tracker_inputs):
    headset = await server.connect_headset("wearer", REFERENCE_RIG, watch=False)
    changes = collect_events(headset.on_uplink_change)
    link = Bottleneck(250_000, queue_s=5)
    NetworkEmulator(server.node.udp_mux, one_way_s=0.01, uplink=link)
    get_frames = create_moving_scene()

    def has_fresh_reduced_frames():
        sensor_frame = tracker_inputs[-1]
        is_fresh = headset.clock() - sensor_frame.time_s < 0.2
        return is_fresh and sensor_frame.frames and sensor_frame.frames["front"].shape == (192, 192, 3)

    await wait_until(lambda: changes, lambda: headset.send_frames(get_frames()))
    assert changes[0].is_link_limited
    assert changes[0].target_bitrate < link.bitrate
    await wait_until(has_fresh_reduced_frames, lambda: headset.send_frames(get_frames()))


async def test_external_encoder_is_told_bitrate_and_scale(server):
    headset = await server.connect_client(Headset, "wearer", REFERENCE_RIG, h264="stacked", watch=False)
    NetworkEmulator(server.node.udp_mux, uplink=Bottleneck(250_000))
    encoder = H264Encoder(REFERENCE_RIG.cameras, 30)
    keyframe_requests = collect_events(headset.on_keyframe_request)
    headset.on_video_bitrate(lambda bitrate: setattr(encoder, "max_bitrate", bitrate))
    headset.on_video_scale(lambda scale: setattr(encoder, "scale", scale))
    get_frames = create_moving_scene()

    def send_frame():
        frames = copy_input_frames(get_frames(), REFERENCE_RIG.cameras)
        headset.send_h264(bytes(encoder.encode_frames(frames, headset.clock(), keyframe=bool(keyframe_requests))))
        keyframe_requests.clear()

    await wait_until(lambda: encoder.max_bitrate < 250_000 and encoder.scale == 0.5, send_frame)
