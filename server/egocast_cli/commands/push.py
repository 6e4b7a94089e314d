"""`egocast push`: join a room as a headset, and send a recording or live cameras."""

import argparse
import asyncio
import logging
import threading
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from egocast.errors import InputError
from egocast_cli.arguments import add_client_arguments, add_demuxer_argument
from egocast_cli.input_arguments import add_input_arguments, has_tracking_arguments, load_rig_argument, open_recording
from egocast_cli.runtime import run_event_loop

if TYPE_CHECKING:
    from egocast import UplinkStats

_DEFAULT_CAMERA_FPS = 30
_log = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the command's options to `parser`."""
    parser.add_argument(
        "recording",
        type=Path,
        nargs="?",
        metavar="RECORDING",
        help="a recording directory, or the front camera's video file",
    )
    add_client_arguments(parser)
    parser.add_argument("--loop", action="store_true", help="repeat the recording until Ctrl-C")
    add_input_arguments(parser)
    camera_group = parser.add_argument_group(
        "live cameras",
        f"Use --front, --back or both instead of RECORDING. "
        f"--fps is their nominal frame rate, {_DEFAULT_CAMERA_FPS} by default.",
    )
    camera_group.add_argument(
        "--front", metavar="CAMERA", help="the front camera: a V4L2 device such as /dev/video0, or an rtsp:// URL"
    )
    add_demuxer_argument(camera_group)


def run_command(args: argparse.Namespace) -> None:
    """Stream until the input ends or the command is stopped."""
    if args.recording and not args.front:
        run_event_loop(_push_recording(args))
    elif args.recording or not (args.front or args.back):
        raise InputError("give either a recording directory or video file, or live cameras with --front and --back")
    elif has_tracking_arguments(args) or args.center_crop:
        raise InputError(
            "the tracking options and --center-crop are for a recording directory or video file, not for live cameras"
        )
    else:
        run_event_loop(_push_cameras(args))


def _report_uplink_change(stats: UplinkStats) -> None:
    if stats.is_link_limited:
        _log.warning(
            "the link is the limit: video is reduced to %d of %d kbit/s, at %.0f%% of the rig's size (%.0f%% loss)",
            stats.target_bitrate // 1000,
            stats.max_bitrate // 1000,
            100 * stats.scale,
            100 * stats.loss,
        )
    else:
        _log.warning("the link no longer limits the video")


async def _push_recording(args: argparse.Namespace) -> None:
    from tqdm import tqdm

    from egocast import Headset
    from egocast.recording.replay import replay_recording

    recording = open_recording(args.recording, args)
    if recording.is_still:
        raise InputError(f"{args.recording} is a still image; push needs a video")
    headset = Headset(args.url, args.token, recording.rig, fps=recording.fps, watch=False, download_avatars=False)
    headset.on_uplink_change(_report_uplink_change)
    async with headset:
        with tqdm(total=recording.frame_count, unit="frame", disable=None) as progress:

            def update_progress(*_: object) -> None:
                progress.set_postfix(avatar=headset.me and headset.me.member.avatar_quality, refresh=False)
                progress.update()

            while True:
                await replay_recording(headset, recording.moments(), recording.tracking, update_progress)
                if not args.loop:
                    return
                progress.reset()


async def _push_cameras(args: argparse.Namespace) -> None:
    from av import VideoFrame
    from tqdm import tqdm

    from egocast import REFERENCE_RIG, Headset, Rig
    from egocast.devices.rig import CAMERA_NAMES
    from egocast_cli.camera_reader import read_camera

    sources = {name: source for name in CAMERA_NAMES if (source := getattr(args, name))}
    cameras = (load_rig_argument(args) or REFERENCE_RIG).cameras
    if missing_names := sources.keys() - cameras.keys():
        raise InputError(f"{args.rig} has no {missing_names.pop()} camera")
    rig = Rig(**{name: cameras[name] for name in sources})
    fps = args.fps or _DEFAULT_CAMERA_FPS
    headset = Headset(args.url, args.token, rig, fps=fps, watch=False, download_avatars=False)
    headset.on_uplink_change(_report_uplink_change)
    primary_name = next(iter(sources))
    latest_frames: dict[str, VideoFrame] = {}
    stop_event = threading.Event()

    def handle_frame(name: str, frame: VideoFrame, arrival_s: float) -> None:
        # The cameras are not synchronized, so each frame of the primary one is paired with the other's latest frame.
        latest_frames[name] = frame
        if name == primary_name and len(latest_frames) == len(sources):
            headset.send_frames(dict(latest_frames), arrival_s)
            progress.update()

    with tqdm(unit=" frames", disable=None) as progress:
        async with headset, asyncio.TaskGroup() as task_group:
            options = dict(args.input_option)
            for name, source in sources.items():
                on_frame = partial(handle_frame, name)
                reader = asyncio.to_thread(read_camera, source, cameras[name].size, options, on_frame, stop_event)
                task_group.create_task(reader)
            try:
                await headset.wait_closed()
            finally:
                stop_event.set()
