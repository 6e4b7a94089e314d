"""`egocast capture`."""

import json
from contextlib import AsyncExitStack, suppress

import numpy as np
import pytest

from egocast import Recording
from egocast.errors import InputError
from egocast.recording.video_file import VideoFile
from end_to_end.cli.test_push import start_rtsp_cameras
from support.media import SMALL_RIG, make_solid_frames
from support.processes import EGOCAST_COMMAND, run_checked, run_command, start_process
from support.waiting import wait_until


@pytest.fixture
async def camera_options(tmp_path):
    async with AsyncExitStack() as stack:
        address, publishers = await start_rtsp_cameras(stack, tmp_path)
        yield [f"--{name}=rtsp://{address}/{name}" for name in publishers]


async def test_capture_writes_recording_with_both_cameras_and_rig(camera_options, tmp_path):
    (tmp_path / "rig.json").write_text(json.dumps(SMALL_RIG.to_dict()))
    options = ["--rig", tmp_path / "rig.json", "--seconds", 2, "-o", tmp_path / "recording"]

    await run_checked(*EGOCAST_COMMAND, "capture", *camera_options, *options)

    recording = Recording.open(tmp_path / "recording")
    sensor_frames = list(recording.moments())
    assert recording.rig == SMALL_RIG
    assert recording.fps == pytest.approx(30, abs=1)
    assert sensor_frames[-1].time_s == pytest.approx(2, abs=0.7)
    for name, expected in make_solid_frames(SMALL_RIG).items():
        np.testing.assert_allclose(sensor_frames[len(sensor_frames) // 2].frames[name], expected, atol=8)


async def test_capture_leaves_readable_video_when_killed(camera_options, tmp_path):
    path = tmp_path / "recording" / "front.mkv"

    def count_frames():
        with suppress(InputError):
            return VideoFile.from_path(path).frame_count if path.exists() else 0
        return 0

    async with start_process(*EGOCAST_COMMAND, "capture", camera_options[0], "-o", path.parent) as capture:
        await wait_until(lambda: count_frames() >= 30)
        capture.kill()
        await capture.wait()

    assert len(list(VideoFile.from_path(path).decode_frames())) >= 30


async def test_capture_refuses_directory_that_is_not_empty(tmp_path):
    (tmp_path / "front.mkv").write_text("an earlier recording")
    status, _, errors = await run_command(*EGOCAST_COMMAND, "capture", "--front", "/dev/no-such-camera", "-o", tmp_path)
    assert status == 1
    assert "is not empty" in errors


async def test_capture_of_missing_camera_creates_nothing(tmp_path):
    options = ["--front", "/dev/no-such-camera", "-o", tmp_path / "recording"]
    status, _, errors = await run_command(*EGOCAST_COMMAND, "capture", *options)
    assert status == 1
    assert "cannot read the camera /dev/no-such-camera" in errors
    assert not (tmp_path / "recording").exists()
