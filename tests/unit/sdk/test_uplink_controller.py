"""`UplinkController` and its bandwidth estimator, on a simulated link in virtual time."""

import pytest

from egocast import REFERENCE_RIG
from egocast.media.uplink_controller import UplinkController, VideoRequest
from support.network_emulator import Bottleneck
from support.simulated_uplink import TRACKING_REQUEST, SimulatedUplink

QUEUE_LENGTHS_S = (0.03, 0.15, 5)


def assert_link_is_used_well(uplink, duration_s):
    fps, delay_p95_s, load = uplink.run_for(duration_s)
    assert fps >= 27
    assert delay_p95_s < 0.15
    assert 0.75 < load < 1.1


def has_full_quality(uplink):
    stats = uplink.controller.get_stats()
    return stats.scale == 1 and stats.target_bitrate == stats.max_bitrate


@pytest.mark.parametrize("queue_s", QUEUE_LENGTHS_S)
@pytest.mark.parametrize("tracking_hz", [30, 90])
def test_narrow_link_keeps_frame_rate_at_tracking_scale(queue_s, tracking_hz):
    uplink = SimulatedUplink(Bottleneck(250_000, queue_s), tracking_hz=tracking_hz)
    uplink.run_for(3)
    assert_link_is_used_well(uplink, 30)
    stats = uplink.controller.get_stats()
    assert stats.is_link_limited
    assert stats.scale == 0.5


@pytest.mark.parametrize("queue_s", QUEUE_LENGTHS_S)
def test_bitrate_follows_link_down_and_up(queue_s):
    uplink = SimulatedUplink(Bottleneck(2_000_000, queue_s))
    uplink.run_for(2)
    assert has_full_quality(uplink)

    uplink.bottleneck.bitrate = 300_000
    uplink.run_for(3)
    assert_link_is_used_well(uplink, 10)

    uplink.bottleneck.bitrate = 2_000_000
    uplink.run_for(10)
    assert has_full_quality(uplink)
    assert not uplink.controller.get_stats().is_link_limited


def test_moderate_link_keeps_full_size_without_flapping():
    uplink = SimulatedUplink(Bottleneck(600_000, 5), tracking_hz=90)
    uplink.run_for(10)
    keyframe_count = uplink.keyframe_count
    assert_link_is_used_well(uplink, 30)
    assert uplink.keyframe_count == keyframe_count


def test_very_narrow_link_lowers_frame_rate():
    uplink = SimulatedUplink(Bottleneck(80_000, 5))
    uplink.run_for(10)
    fps, delay_p95_s, _ = uplink.run_for(30)
    assert 12 < fps < 27
    assert delay_p95_s < 0.25


@pytest.mark.parametrize("impairment", [{"loss": 0.05}, {"jitter_s": 0.02}, {"one_way_s": 0.2}], ids=str)
def test_impairment_without_congestion_keeps_full_quality(impairment):
    uplink = SimulatedUplink(Bottleneck(5_000_000), **impairment)
    uplink.run_for(5)
    _, _, load = uplink.run_for(30)
    assert load > 0.2
    assert uplink.keyframe_count == 1


def test_longer_route_keeps_frame_rate():
    uplink = SimulatedUplink(Bottleneck(5_000_000), TRACKING_REQUEST)
    uplink.run_for(3)
    uplink.one_way_s += 0.08
    fps, _, _ = uplink.run_for(10)
    assert fps > 29


def test_outage_pauses_video_until_link_returns():
    uplink = SimulatedUplink(Bottleneck(2_000_000))
    uplink.run_for(3)
    uplink.loss = 1
    _, _, load = uplink.run_for(3)
    assert load < 0.15
    uplink.loss = 0
    fps, _, _ = uplink.run_for(1)
    assert fps >= 15


def test_server_without_feedback_gets_full_bitrate():
    controller = UplinkController(REFERENCE_RIG.cameras, 30, max_bitrate=3_000_000)
    controller.has_feedback = False
    controller.record_sent_packet(1000, now_s=0)
    controller.record_sent_packet(1000, now_s=10)
    assert not controller.is_paused(10)
    assert controller.get_video_target() == (1, 3_000_000, None)


def test_default_uplink_outside_capture_is_under_200_kbits():
    uplink = SimulatedUplink(Bottleneck(200_000), TRACKING_REQUEST, tracking_hz=0.01)
    fps, _, load = uplink.run_for(30)
    assert fps > 29.9
    assert load < 1


def test_release_1_video_message_does_not_permit_downscaling():
    assert VideoRequest.from_message({"scale": 1.0}) == VideoRequest(1, tracking_scale=1, is_capturing=True)


def test_keyframe_requests_are_limited_per_track():
    controller = UplinkController(REFERENCE_RIG.cameras, 30)
    results = [controller.try_acquire_keyframe("front", now_s) for now_s in (0, 0.2, 0.4, 0.6)]
    assert results == [True, False, False, True]
    assert controller.try_acquire_keyframe("back", 0.6)


def test_retransmissions_are_limited_to_quarter_of_video():
    controller = UplinkController(REFERENCE_RIG.cameras, 30)
    retransmission_count = 0
    for _ in range(400):
        controller.record_sent_frame(1000)
        retransmission_count += controller.try_acquire_retransmission(1000, now_s=0)
    assert retransmission_count == pytest.approx(100, abs=5)
