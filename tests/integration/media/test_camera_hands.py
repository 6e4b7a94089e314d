"""When the server estimates fingers from the front camera. A fixed estimate replaces the network's."""

import pytest

from egocast import REFERENCE_RIG, Expression, Headset, Rig, Room
from egocast.expression.hand import hand_from_controller
from egocast_engines.hands import HandTracker
from egocast_server.tracking import camera_hands
from support.media import make_solid_frames
from support.server import start_in_process_server
from support.waiting import collect_events, wait_until

RIG = Rig(front=REFERENCE_RIG.front.scale_to_size(768, 768))
FRAMES = make_solid_frames(RIG)
FIST = hand_from_controller(1, 1)
TRACKING_SCALE = 0.25


@pytest.fixture
def updated_sizes(monkeypatch):
    """A list that collects the height of each image that the fingers are estimated in. The left hand is then a fist."""
    sizes = []
    monkeypatch.setattr(camera_hands, "_MAX_UTILIZATION", 2)  # The test's own load must not withdraw the fingers.
    monkeypatch.setattr(HandTracker, "update", lambda self, image, pose, betas: sizes.append(len(image)))
    monkeypatch.setattr(HandTracker, "sample_expression", lambda _, time_s: Expression(time_s, FIST if sizes else None))
    monkeypatch.setattr(camera_hands, "_UPDATE_DURATION_S", -1)  # The test sends frames at an irregular rate.
    return sizes


async def connect_headset(server):
    """Return a headset that is not being captured, and the scales that it is asked for."""
    headset = await server.connect_client(Headset, "wearer", RIG)
    scales = collect_events(headset.on_video_scale)
    await headset.delete_avatar()
    return headset, scales


async def wait_for_camera_hands(headset, scales, updated_sizes):
    await wait_until(lambda: scales[-1:] == [1] and 768 in updated_sizes, lambda: headset.send_frames(FRAMES))


async def test_fingers_reach_room_until_device_sends_hands(server, updated_sizes):
    headset, scales = await connect_headset(server)
    await wait_for_camera_hands(headset, scales, updated_sizes)
    viewer = await server.connect_client(Room, "viewer", expression=True)

    def get_expression():
        return viewer.participants["wearer"].expressions.latest

    await wait_until(lambda: get_expression() and get_expression().left_hand, lambda: headset.send_frames(FRAMES))
    headset.send_expression(Expression(headset.clock(), right_hand=FIST))
    await wait_until(lambda: scales[-1] == TRACKING_SCALE, lambda: headset.send_frames(FRAMES))
    await wait_until(lambda: get_expression().right_hand)
    assert get_expression().left_hand is None


async def test_load_withdraws_larger_video(server, updated_sizes, monkeypatch):
    headset, scales = await connect_headset(server)
    await wait_for_camera_hands(headset, scales, updated_sizes)
    monkeypatch.setattr(camera_hands, "_MAX_UTILIZATION", 0)
    await wait_until(lambda: scales[-1] == TRACKING_SCALE, lambda: headset.send_frames(FRAMES))


async def test_setting_disables_fingers(tmp_path, updated_sizes):
    async with start_in_process_server(tmp_path, camera_hands=False) as server:
        headset, scales = await connect_headset(server)
        updates = collect_events(headset.on_pose)
        await wait_until(lambda: len(updates) > 10, lambda: headset.send_frames(FRAMES))
        assert scales[-1] == TRACKING_SCALE
        assert not updated_sizes
