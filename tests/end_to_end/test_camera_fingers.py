"""A fist in the front camera's image becomes a fist in a viewer's expression, and in `egocast track`'s file."""

import json

import numpy as np
import pytest

from egocast import Expression, HandPose, Headset, Rig, Room
from egocast.expression.hand import RELAXED_HAND
from egocast.recording.tracking_csv import write_tracking_csv
from egocast.recording.video_file import write_video
from egocast_server.tracking import camera_hands
from support.hand_images import CAMERA, compute_tip_error_m, draw_hand, make_tracking
from support.hands import FIST
from support.processes import EGOCAST_COMMAND, run_command
from support.waiting import wait_until

RIG = Rig(CAMERA)


def is_fist(hand):
    return hand is not None and compute_tip_error_m(hand, FIST) < 0.5 * compute_tip_error_m(RELAXED_HAND, FIST)


async def test_viewer_receives_camera_fingers_with_device_face(server, monkeypatch):
    monkeypatch.setattr(camera_hands, "_MAX_UTILIZATION", 2)  # The test's own load must not withdraw the fingers.
    monkeypatch.setattr(camera_hands, "_UPDATE_DURATION_S", -1)  # The test sends frames at an irregular rate.
    headset = await server.connect_client(Headset, "wearer", RIG)
    viewer = await server.connect_client(Room, "viewer", expression=True)
    await headset.delete_avatar()
    headset.send_expression(Expression(headset.clock(), face=np.ones(52)))
    frames = {"front": draw_hand(FIST, "left")}

    def send_sensor_frame():
        headset.send_tracking(make_tracking(headset.clock()))
        headset.send_frames(frames)

    def has_fist_and_face():
        expression = viewer.participants["wearer"].expressions.latest
        return expression and is_fist(expression.left_hand) and expression.face is not None

    await wait_until(has_fist_and_face, send_sensor_frame)


@pytest.mark.slow
async def test_track_writes_camera_fingers(tmp_path):
    write_video(tmp_path / "front.mp4", [draw_hand(FIST, "right")] * 20, 30)
    write_tracking_csv(tmp_path / "tracking.csv", map(make_tracking, np.arange(20) / 30))
    (tmp_path / "rig.json").write_text(json.dumps(RIG.to_dict()))
    status, _, errors = await run_command(*EGOCAST_COMMAND, "track", tmp_path, "-o", tmp_path / "poses.npz")
    assert status == 0, errors
    with np.load(tmp_path / "poses.npz") as arrays:
        assert arrays["tracked"][-1].tolist() == [0, 1, 0, 0]
        assert is_fist(HandPose(arrays["hand_angles"][-1, 1], arrays["hand_pinch"][-1, 1]))
