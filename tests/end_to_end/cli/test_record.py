"""`egocast record`."""

import asyncio
import json
import signal
from contextlib import asynccontextmanager

import numpy as np
import psutil
import pytest

from egocast import Avatar, Rig
from support.commands import build_client_command, run_main
from support.media import make_head_sample
from support.motion_files import load_motion, read_glb_joints
from support.processes import read_line_containing, run_checked, run_command, start_process
from support.waiting import wait_until

FPS = 30


@asynccontextmanager
async def start_recorder(server, directory):
    command = build_client_command(server, "record", "recorder")
    async with start_process(*command, "-o", directory, stderr=asyncio.subprocess.PIPE) as recorder:
        await read_line_containing(recorder, "recording to")
        yield recorder


async def stream_head(headset, x, duration_s):
    """Hold the head at `x` until the headset has received `duration_s` of its own poses, and return their span."""
    times_s = []
    headset.on_pose(lambda participant, update: participant is headset.me and times_s.append(update.pose.time_s))
    await wait_until(
        lambda: times_s and times_s[-1] - times_s[0] > duration_s, lambda: headset.send_tracking(make_head_sample(x))
    )
    return times_s[-1] - times_s[0]


def export_room(directory):
    """Return the joints of `egocast export DIRECTORY`, (participants, frames, 24, 3)."""
    assert run_main("export", directory, "-o", directory / "meeting.glb") == 0
    return read_glb_joints(directory / "meeting.glb")


@pytest.mark.parametrize(("ending", "expected_status"), [("interrupted", 0), ("replaced", 1)])
async def test_record_saves_participants_on_one_timeline(server, tmp_path, ending, expected_status):
    directory = tmp_path / "motion"
    first_headset = await server.connect_headset("../Ann", Rig(), name="Ånn")
    async with start_recorder(server, directory) as recorder:
        await wait_until(lambda: [participant.identity for participant in first_headset.recorders] == ["recorder"])
        await stream_head(first_headset, -2, 1.5)
        await stream_head(await server.connect_headset("ann", Rig()), 1, 1.5)
        if ending == "interrupted":
            recorder.send_signal(signal.SIGINT)
        else:
            await server.connect_viewer("recorder")
        assert await recorder.wait() == expected_status
    await wait_until(lambda: not first_headset.recorders)

    expected_names = {"Ann.glb", "Ann.npz", "ann-2.glb", "ann-2.npz", "people.json"}
    assert {path.name for path in directory.iterdir()} == expected_names
    assert json.loads((directory / "people.json").read_text()) == {
        "Ann": {"identity": "../Ann", "name": "Ånn"},
        "ann-2": {"identity": "ann", "name": "ann"},
    }
    first = load_motion(directory / "Ann.npz")
    second = load_motion(directory / "ann-2.npz")
    np.testing.assert_array_equal(first.times_s, second.times_s)
    assert first.pelvis[-1, 0] == pytest.approx(-2, abs=0.4)
    assert second.confidence[0] == 0
    assert second.confidence.max() > 0
    avatar = Avatar.from_glb((directory / "Ann.glb").read_bytes())
    np.testing.assert_allclose(first.rest_joints, avatar.rest_joints, atol=0.02)


async def test_record_killed_loses_under_two_seconds(server, tmp_path):
    headset = await server.connect_headset("wearer", Rig())
    async with start_recorder(server, tmp_path / "motion") as recorder:
        streamed_s = await stream_head(headset, -2, 3.5)
        recorder.kill()
    (joints,) = export_room(tmp_path / "motion")
    assert len(joints) / FPS > streamed_s - 2
    assert joints[-1, 0, 0] == pytest.approx(-2, abs=0.4)


async def test_record_after_failed_write_stops_with_readable_journal(server, tmp_path):
    directory = tmp_path / "motion"
    headset = await server.connect_headset("wearer", Rig())
    async with start_recorder(server, directory) as recorder:
        streamed_s = await stream_head(headset, -2, 3)
        # As on a full disk, a write is cut short and the following ones fail.
        max_file_bytes = (directory / "journal/wearer.poses").stat().st_size + 1000
        psutil.Process(recorder.pid).rlimit(psutil.RLIMIT_FSIZE, (max_file_bytes, max_file_bytes))
        await wait_until(lambda: recorder.returncode is not None, lambda: headset.send_tracking(make_head_sample(-2)))
        errors = await recorder.stderr.read()
    assert recorder.returncode == 1
    assert errors.decode().startswith(f"egocast record: cannot write to {directory}: File too large;")
    (joints,) = export_room(directory)
    assert len(joints) / FPS > streamed_s - 2


async def test_record_rejects_directory_of_running_recorder(server, tmp_path):
    async with start_recorder(server, tmp_path / "motion") as first_recorder:
        command = build_client_command(server, "record", "second")
        status, _, errors = await run_command(*command, "--seconds", 1, "-o", tmp_path / "motion")
        assert first_recorder.returncode is None
    assert status == 1
    assert "the journal of a running or interrupted recorder" in errors


async def test_record_without_poses_leaves_directory_empty(server, tmp_path):
    command = build_client_command(server, "record", "recorder")
    output = await run_checked(*command, "--seconds", 0.1, "--output", tmp_path / "motion")
    assert "nothing was saved" in output
    assert list((tmp_path / "motion").iterdir()) == []
