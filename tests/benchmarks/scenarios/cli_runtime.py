"""The wall time of commands on recordings of several sizes, including process start-up, and the SDK's skinning time."""

import shutil
import tempfile
import time
from pathlib import Path
from statistics import median

import cv2

from benchmarks.results import BenchmarkResult
from benchmarks.scenarios.pose_encoding import track_sample
from egocast import Avatar, Recording
from egocast.recording.video_file import write_video
from egocast_cli.main import COMMANDS
from egocast_engines.samples import SAMPLES
from support.processes import EGOCAST_COMMAND, run_command

_SAMPLE = SAMPLES["presenting"]
_RECORDINGS = {
    "384×384 at 30 fps, 6 s": ((384, 384), 30, 6),
    "384×384 at 30 fps, 60 s": ((384, 384), 30, 60),
    "384×384 at 72 fps, 6 s": ((384, 384), 72, 6),
    "1280×1024 at 30 fps, 6 s": ((1280, 1024), 30, 6),
}


async def _measure_command_s(*arguments):
    start_s = time.monotonic()
    status, _, errors = await run_command(*EGOCAST_COMMAND, *arguments)
    assert status == 0, errors
    return time.monotonic() - start_s


def _write_recording(directory, size, fps, duration_s):
    """Write a resized and looped copy of a bundled recording."""
    sample = Recording.open(_SAMPLE)
    shutil.copytree(_SAMPLE, directory, dirs_exist_ok=True)
    for name, video in sample.videos.items():
        frames = [frame for _, frame in video.decode_frames()]
        looped_frames = (frames[int(index * sample.fps / fps) % len(frames)] for index in range(fps * duration_s))
        write_video(directory / f"{name}.mp4", (cv2.resize(frame, size) for frame in looped_frames), fps)


def _measure_skinning_ms(glb, participant_count):
    avatars = [Avatar.from_glb(glb.read_bytes()) for _ in range(participant_count)]
    times_s = []
    for pose in track_sample("presenting")[0][:30]:
        start_s = time.monotonic()
        for avatar in avatars:
            avatar.compute_posed_vertices(pose)
        times_s.append(time.monotonic() - start_s)
    return 1000 * median(times_s)


async def measure_commands(_):
    start_ups_s = {name: min([await _measure_command_s(name, "--help") for _ in range(3)]) for name in COMMANDS}
    slowest = max(start_ups_s, key=start_ups_s.get)
    results = [BenchmarkResult(f"Slowest start-up, `egocast {slowest} --help`, s", start_ups_s[slowest])]
    with tempfile.TemporaryDirectory() as name:
        directory = Path(name)
        track = "track", directory, "-o", directory / "poses.npz"
        for description, recording in _RECORDINGS.items():
            _write_recording(directory, *recording)
            results.append(BenchmarkResult(f"`track` on {description}, s", await _measure_command_s(*track)))
        results.append(
            BenchmarkResult(
                "The same with `--preview`, s", await _measure_command_s(*track, "--preview", directory / "preview.mp4")
            )
        )
        results.append(
            BenchmarkResult(
                "`avatar` on the same, s", await _measure_command_s("avatar", directory, "-o", directory / "avatar.glb")
            )
        )
        results.append(
            BenchmarkResult(
                "Skinning 50 of those avatars in the SDK, ms", _measure_skinning_ms(directory / "avatar.glb", 50)
            )
        )
    return results
