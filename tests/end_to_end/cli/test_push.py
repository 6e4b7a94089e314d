"""`egocast push`."""

import asyncio
import json
import threading

import cv2
import numpy as np
import pytest

from egocast.errors import InputError
from egocast.recording.video_file import write_video
from egocast_cli.camera_reader import read_camera, select_demuxer
from egocast_engines.samples import SAMPLES
from support.assertions import assert_tracker_receives_frames
from support.commands import build_client_command
from support.media import SMALL_RIG, make_solid_frames
from support.network_emulator import Bottleneck, NetworkEmulator
from support.paths import TOOLS_DIRECTORY
from support.processes import find_free_port, read_line_containing, run_command, start_process

RTSP_PUBLISH_OPTIONS = "-nostdin -loglevel fatal -re -stream_loop -1 -i {path} -c copy -f rtsp -rtsp_transport tcp"


async def start_rtsp_cameras(stack, directory):
    """Publish a solid video for each camera, and return the RTSP server's address and the publishers by name."""
    address = f"127.0.0.1:{find_free_port()}"
    settings = dict.fromkeys(["rtmp", "hls", "webrtc", "srt"], False)
    settings |= {"rtspAddress": address, "rtspTransports": ["tcp"], "paths": {"all_others": None}}
    (directory / "mediamtx.yml").write_text(json.dumps(settings))
    rtsp_server = await stack.enter_async_context(start_process(TOOLS_DIRECTORY / "mediamtx", cwd=directory))
    await read_line_containing(rtsp_server, address)
    publishers = {}
    for name, frame in make_solid_frames(SMALL_RIG).items():
        write_video(directory / f"{name}.mp4", [frame] * 15, 30)
        options = RTSP_PUBLISH_OPTIONS.format(path=f"{name}.mp4").split()
        publisher = start_process(TOOLS_DIRECTORY / "ffmpeg", *options, f"rtsp://{address}/{name}", cwd=directory)
        publishers[name] = await stack.enter_async_context(publisher)
        await read_line_containing(rtsp_server, f"publishing to path '{name}'")
    return address, publishers


async def test_push_rtsp_cameras_reports_ended_stream_without_password(server, tracker_inputs, tmp_path):
    address, publishers = await start_rtsp_cameras(server.stack, tmp_path)
    (tmp_path / "rig.json").write_text(json.dumps(SMALL_RIG.to_dict()))
    command = [*build_client_command(server, "push", "wearer"), "--rig", tmp_path / "rig.json"]
    for name in publishers:
        command += [f"--{name}", f"rtsp://admin:hunter2@{address}/{name}"]

    async with start_process(*command, stderr=asyncio.subprocess.PIPE) as push:
        await assert_tracker_receives_frames(tracker_inputs, 64)
        publishers["back"].terminate()
        _, errors = await push.communicate()

    assert push.returncode == 1
    (message,) = errors.decode().splitlines()
    assert f"rtsp://{address}/back" in message
    assert "hunter2" not in message


async def test_push_missing_device_reports_path(server):
    command = build_client_command(server, "push", "wearer")
    status, _, errors = await run_command(*command, "--front", "/dev/no-such-camera")
    assert status == 1
    assert errors.endswith("cannot read the camera /dev/no-such-camera: No such file or directory\n")


async def test_push_video_files_reach_tracker(server, tracker_inputs, tmp_path):
    for name, frame in make_solid_frames(SMALL_RIG).items():
        write_video(tmp_path / f"{name}_clip.mp4", [frame] * 15, 30)
    arguments = [tmp_path / "front_clip.mp4", "--back", tmp_path / "back_clip.mp4", "--loop"]
    async with start_process(*build_client_command(server, "push", "wearer"), *arguments):
        await assert_tracker_receives_frames(tracker_inputs, 64)


async def test_push_rejects_still_image(server, tmp_path):
    cv2.imwrite(str(tmp_path / "frame.png"), np.zeros((64, 64, 3), np.uint8))
    status, _, errors = await run_command(*build_client_command(server, "push", "wearer"), tmp_path / "frame.png")
    assert status == 1
    assert "frame.png is a still image" in errors


async def test_push_rejects_tracking_for_live_cameras(server):
    command = build_client_command(server, "push", "wearer")
    status, _, errors = await run_command(*command, "--front", "/dev/no-such-camera", "--tracking", "head.csv")
    assert status == 1
    assert "not for live cameras" in errors


def test_select_demuxer_requests_calibrated_size_from_device():
    demuxer, options = select_demuxer("/dev/video0", (640, 480), {"input_format": "mjpeg"})
    assert demuxer == "v4l2"
    assert options == {"video_size": "640x480", "input_format": "mjpeg"}


def test_read_camera_rejects_other_aspect_ratio(tmp_path):
    path = tmp_path / "clip.mp4"
    write_video(path, [np.zeros((128, 160, 3), np.uint8)] * 15, 30)
    frames = []
    with pytest.raises(InputError, match=r"160×128.* 640×480"):
        read_camera(path.as_uri(), (640, 480), {}, lambda frame, _: frames.append(frame), threading.Event())
    assert frames == []


async def test_push_warns_when_link_is_the_limit(server):
    NetworkEmulator(server.node.udp_mux, uplink=Bottleneck(250_000))
    command = (*build_client_command(server, "push", "wearer"), min(SAMPLES.values()), "--loop")
    async with start_process(*command, stderr=asyncio.subprocess.STDOUT) as push:
        assert "of 973 kbit/s, at 50% of the rig's size" in await read_line_containing(push, "the link is the limit")
