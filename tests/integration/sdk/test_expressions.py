"""Hands and faces from one SDK client to another, through a real server."""

import numpy as np

from egocast import Expression, Headset, Rig, Room, face_from_arkit
from support.commands import build_client_command, run_main
from support.hands import FIST
from support.motion_files import load_arrays
from support.processes import start_process
from support.waiting import collect_events, wait_until

SENDER_RECORD_COUNT = 4
SERVER_REPLAY_COUNT = 3
FACE = face_from_arkit({"jawOpen": 1})


def write_recording(directory):
    """Write a second of tracking in which the right hand is a fist and the jaw is open."""
    header = "time,head_x,head_y,head_z,head_qx,head_qy,head_qz,head_qw,right_trigger,right_grip,jawOpen"
    rows = [f"{index / 30},0,1.6,0,0,0,0,1,1,1,1" for index in range(30)]
    directory.mkdir()
    (directory / "tracking.csv").write_text("\n".join([header, *rows, ""]))
    return directory


async def test_still_expression_is_silent_and_reaches_late_joiner(server):
    viewer = await server.connect_client(Room, "viewer", expression=True)
    expressions = collect_events(viewer.on_expression)
    wearer = await server.connect_client(Headset, "wearer", Rig())
    await wait_until(
        lambda: expressions and viewer.clock() - expressions[-1].time_s > 1,
        lambda: wearer.send_expression(Expression(wearer.clock(), FIST, face=FACE)),
    )
    assert len(expressions) <= SENDER_RECORD_COUNT + SERVER_REPLAY_COUNT

    late_viewer = await server.connect_client(Room, "late", expression=True)
    participant = late_viewer.participants["wearer"]
    expression = await wait_until(lambda: participant.expression_at(late_viewer.clock()))
    np.testing.assert_allclose(expression.face, FACE)
    await wait_until(lambda: participant.avatar)
    assert participant.avatar.compute_bone_rotvecs(expression)["leftIndexIntermediate"][2] < -0.8


async def test_push_sends_expression_columns(server, tmp_path):
    viewer = await server.connect_client(Room, "viewer", expression=True)
    expressions = collect_events(viewer.on_expression)
    async with start_process(*build_client_command(server, "push", "wearer"), write_recording(tmp_path / "input")):
        await wait_until(lambda: expressions)
    np.testing.assert_allclose(expressions[0].right_hand.angles, FIST.angles, atol=0.05)


def test_track_keeps_expression_columns(tmp_path):
    assert run_main("track", write_recording(tmp_path / "input"), "-o", tmp_path / "motion.npz") == 0
    assert load_arrays(tmp_path / "motion.npz")["tracked"].tolist() == [[0, 1, 1, 0]] * 30
