"""Installation into new environments outside the checkout. These tests download packages."""

import json
import sys

import cv2
import numpy as np
import pytest

from egocast.recording.recording import Recording
from egocast.recording.video_file import VideoFile
from egocast_engines.samples import SAMPLES
from support.assertions import assert_demo_runs
from support.paths import REPOSITORY_ROOT
from support.processes import run_checked
from support.waiting import collect_events

pytestmark = pytest.mark.slow

SAMPLE_DIRECTORY = SAMPLES["explaining"]
SDK_DIRECTORY = REPOSITORY_ROOT / "client_sdk/python"
MAX_WHEEL_BYTES = 40_000_000


@pytest.fixture(autouse=True)
def without_checkout_on_path(monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)


async def run_uv(*arguments):
    await run_checked(sys.executable, "-m", "uv", *arguments, timeout_s=900)


async def install_requirement(directory, requirement):
    """Install `requirement` into a new environment in `directory`, and return its bin directory."""
    await run_uv("venv", "--python", sys.executable, directory / "venv")
    await run_uv("pip", "install", "--python", directory / "venv", requirement)
    return directory / "venv/bin"


async def assert_still_image_is_tracked(egocast_path, directory):
    """Run `track` on an image and an OpenCV fisheye calibration, which are generated from a bundled recording."""
    recording = Recording.open(SAMPLE_DIRECTORY)
    image = next(recording.moments()).frames["front"]
    cv2.imwrite(str(directory / "frame.png"), cv2.cvtColor(image, cv2.COLOR_RGB2BGR))
    camera = recording.rig.front
    calibration = {
        "image_width": camera.size[0],
        "image_height": camera.size[1],
        "camera_matrix": [[camera.fx, 0, camera.cx], [0, camera.fy, camera.cy], [0, 0, 1]],
        "distortion_model": "equidistant",
        "distortion_coefficients": list(camera.distortion),
    }
    (directory / "calibration.json").write_text(json.dumps(calibration))

    arguments = ["frame.png", "--rig", "calibration.json", "--preview", "preview.mp4"]
    await run_checked(egocast_path, "track", *arguments, cwd=directory)

    with np.load(directory / "poses.npz") as motion:
        (joints,) = motion["joints"]
    assert 1.2 < np.ptp(joints[:, 1]) < 1.8
    preview = VideoFile.from_path(directory / "preview.mp4")
    assert preview.frame_count == 2 * preview.fps


async def test_wheel_installation_runs_demo_and_track(tmp_path):
    await run_uv("build", "--wheel", "--out-dir", tmp_path / "dist", REPOSITORY_ROOT)
    (wheel_path,) = (tmp_path / "dist").glob("egocast-*.whl")
    assert wheel_path.stat().st_size < MAX_WHEEL_BYTES
    bin_directory = await install_requirement(tmp_path, wheel_path)
    await assert_still_image_is_tracked(bin_directory / "egocast", tmp_path)
    await assert_demo_runs(bin_directory / "egocast", cwd=tmp_path)


async def test_git_url_installation_runs_demo_and_track(tmp_path):
    bin_directory = await install_requirement(tmp_path, f"git+{REPOSITORY_ROOT.as_uri()}")
    await assert_still_image_is_tracked(bin_directory / "egocast", tmp_path)
    await assert_demo_runs(bin_directory / "egocast", cwd=tmp_path)


async def test_client_installation_sends_video_without_server_package(tmp_path, server):
    bin_directory = await install_requirement(tmp_path, SDK_DIRECTORY)
    viewer = await server.connect_viewer()
    updates = collect_events(viewer.on_pose)
    example_path = SDK_DIRECTORY / "examples/send_from_a_headset.py"
    token = server.create_token("wearer")
    await run_checked(bin_directory / "python", example_path, server.url, token, SAMPLE_DIRECTORY, cwd=tmp_path)
    assert any(update.from_video for update in updates)
    assert not (bin_directory / "egocast").exists()
