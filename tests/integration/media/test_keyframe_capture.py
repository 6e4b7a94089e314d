"""When keyframes are captured, and the video resolution that the server requests for them."""

import time

import pytest

from egocast import REFERENCE_RIG, Headset, Placement, Rig, Tracking
from egocast_engines.avatar import KeyframeSelector, get_placeholder_glb
from egocast_engines.body_model import load_body_model
from egocast_engines.calibration.rig_monitor import RigMonitor
from egocast_engines.tracker.frame_converter import contains_canonical_views
from egocast_server.auth.scoped_name import ScopedName
from egocast_server.avatars import service
from egocast_server.avatars.capture_schedule import CapturePhase
from egocast_server.session import capture_controller
from egocast_server.storage.records import AvatarRecord, compute_content_hash
from support.media import make_solid_frames
from support.waiting import collect_events, wait_until

FRAMES = make_solid_frames(REFERENCE_RIG)
FULL_SIZE_PX = 384
TRACKER_SIZE_PX = 192
OWNER = ScopedName("egocast", "wearer")


@pytest.fixture
def keyframe_candidates(monkeypatch):
    """A list that collects, in place of `KeyframeSelector`, each sensor frame with images that is offered to it."""
    sensor_frames = []

    def record_frame(self, sensor_frame, pose, betas):
        if sensor_frame.frames:
            sensor_frames.append(sensor_frame)

    monkeypatch.setattr(KeyframeSelector, "add_frame", record_frame)
    return sensor_frames


@pytest.fixture
def comparison_results(monkeypatch):
    """The results that wearer comparisons will return, in order. A comparison is due at every frame."""
    results = []

    async def pop_result(*arguments):
        return results.pop(0)

    monkeypatch.setattr(service, "compare_wearer_in_subprocess", pop_result)
    monkeypatch.setattr(KeyframeSelector, "is_build_due", lambda self: True)
    return results


async def store_final_avatar(server, height_source):
    glb = get_placeholder_glb()
    record = AvatarRecord(glb, compute_content_hash(glb), (0.0,) * 10, "final", height_source=height_source)
    await server.node.services.avatars.store.save_avatar(OWNER, record)


async def wait_for_video_size(headset, tracker_inputs, size_px, frame_count=1):
    """Send video until the tracker has received `frame_count` more frames with a height of `size_px`."""

    def count_frames():
        return sum(len(sensor_frame.frames.get("back", ())) == size_px for sensor_frame in tracker_inputs)

    tracker_inputs.clear()
    await wait_until(lambda: count_frames() >= frame_count, lambda: headset.send_frames(FRAMES))


async def test_video_is_full_size_only_during_capture(server, tracker_inputs):
    headset = await server.connect_client(Headset, "wearer", REFERENCE_RIG)
    scales = collect_events(headset.on_video_scale)
    errors = collect_events(headset.on_error)
    await wait_for_video_size(headset, tracker_inputs, FULL_SIZE_PX)
    await headset.delete_avatar()
    await wait_for_video_size(headset, tracker_inputs, TRACKER_SIZE_PX)
    await headset.rebuild_avatar()
    await wait_for_video_size(headset, tracker_inputs, FULL_SIZE_PX)
    assert scales[-2:] == [0.5, 1]
    assert not errors


async def test_video_is_reduced_with_final_avatar(server, tracker_inputs):
    await store_final_avatar(server, "measured")
    headset = await server.connect_client(Headset, "wearer", REFERENCE_RIG)
    await wait_for_video_size(headset, tracker_inputs, TRACKER_SIZE_PX)


async def test_views_are_requested_only_while_no_images_are_needed(server, tracker_inputs, monkeypatch):
    def is_sending_views():
        return contains_canonical_views(next((item.frames for item in tracker_inputs[::-1] if item.frames), {}))

    headset = await server.connect_client(Headset, "wearer", REFERENCE_RIG)
    await headset.delete_avatar()
    await wait_for_video_size(headset, tracker_inputs, TRACKER_SIZE_PX)
    assert not is_sending_views()
    monkeypatch.setattr(RigMonitor, "needs_images", lambda self, time_s: False)
    await wait_until(is_sending_views, lambda: headset.send_frames(FRAMES))
    await headset.rebuild_avatar()
    await wait_for_video_size(headset, tracker_inputs, FULL_SIZE_PX)


async def test_keyframes_are_captured_only_in_active_phase(server, tracker_inputs, keyframe_candidates, monkeypatch):
    def set_phase(phase):
        monkeypatch.setattr(capture_controller, "get_capture_phase", lambda elapsed_s: phase)

    set_phase(CapturePhase.IDLE)
    headset = await server.connect_client(Headset, "wearer", REFERENCE_RIG)
    await wait_for_video_size(headset, tracker_inputs, TRACKER_SIZE_PX)
    set_phase(CapturePhase.REQUESTED)
    await wait_for_video_size(headset, tracker_inputs, FULL_SIZE_PX)
    assert not keyframe_candidates

    set_phase(CapturePhase.ACTIVE)
    await wait_until(lambda: keyframe_candidates, lambda: headset.send_frames(FRAMES))
    assert {len(sensor_frame.frames["back"]) for sensor_frame in keyframe_candidates} == {FULL_SIZE_PX}


@pytest.mark.parametrize("method_name", ["show_placeholder", "delete_avatar"])
async def test_owner_choice_stops_capture_across_reconnection(server, tracker_inputs, keyframe_candidates, method_name):
    headset = await server.connect_client(Headset, "wearer", REFERENCE_RIG)
    await wait_until(lambda: keyframe_candidates, lambda: headset.send_frames(FRAMES))
    await getattr(headset, method_name)()
    await wait_for_video_size(headset, tracker_inputs, TRACKER_SIZE_PX)
    keyframe_candidates.clear()
    await wait_for_video_size(headset, tracker_inputs, TRACKER_SIZE_PX, frame_count=5)
    await headset.close()

    headset = await server.connect_client(Headset, "wearer", REFERENCE_RIG)
    await wait_for_video_size(headset, tracker_inputs, TRACKER_SIZE_PX, frame_count=5)
    assert not keyframe_candidates


async def test_different_wearer_restarts_capture(server, tracker_inputs, comparison_results):
    await store_final_avatar(server, "measured")
    comparison_results += ["unknown", "different"]
    headset = await server.connect_client(Headset, "wearer", REFERENCE_RIG)
    await wait_until(lambda: not comparison_results, lambda: headset.send_frames(FRAMES))
    await wait_for_video_size(headset, tracker_inputs, FULL_SIZE_PX, frame_count=5)


@pytest.mark.parametrize("results", [["same"], ["unknown"] * 3])
async def test_verification_pauses_without_a_difference(server, tracker_inputs, comparison_results, results):
    await store_final_avatar(server, "measured")
    comparison_results += [*results, "different"]
    headset = await server.connect_client(Headset, "wearer", REFERENCE_RIG)
    await wait_for_video_size(headset, tracker_inputs, TRACKER_SIZE_PX, frame_count=20)
    assert comparison_results == ["different"]


async def test_verification_repeats_during_session(server, tracker_inputs, comparison_results, monkeypatch):
    monkeypatch.setattr(capture_controller, "_VERIFICATION_INTERVAL_S", 0.1)
    await store_final_avatar(server, "measured")
    comparison_results += ["same", "different"]
    headset = await server.connect_client(Headset, "wearer", REFERENCE_RIG)
    await wait_until(lambda: not comparison_results, lambda: headset.send_frames(FRAMES))


async def test_photo_avatar_without_height_gets_headset_height(server):
    await store_final_avatar(server, "assumed")
    headset = await server.connect_headset("wearer", Rig())
    head = Placement((0, 1.8, 0), (0, 0, 0, 1))

    def is_rescaled():
        return headset.me.avatar and headset.me.avatar.glb != get_placeholder_glb()

    await wait_until(is_rescaled, lambda: headset.send_tracking(Tracking(time.monotonic(), head)))
    skeleton = load_body_model().compute_skeleton(headset.me.avatar.betas)
    assert skeleton.eyes[1] == pytest.approx(1.8, abs=0.01)
