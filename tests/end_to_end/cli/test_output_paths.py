"""No command overwrites an input, or replaces an output with another kind of file."""

import os
import shutil
import stat

import pytest

from egocast_engines.avatar import get_placeholder_glb
from egocast_engines.samples import SAMPLES
from support.commands import run_main
from support.motion_files import make_motion, save_motion


@pytest.fixture
def directory(tmp_path, monkeypatch):
    """A working directory with one input of each kind."""
    monkeypatch.chdir(tmp_path)
    shutil.copytree(SAMPLES["explaining"], tmp_path / "recording")
    (tmp_path / "room").mkdir()
    save_motion(tmp_path / "room/bob.npz", make_motion(3))
    (tmp_path / "room/bob.glb").write_bytes(get_placeholder_glb())
    (tmp_path / "room/people.json").write_text('{"bob": {"identity": "bob", "name": "Bob"}}')
    for name in ("photo.png", "model.npz", "calibration.npz", "calibration.json"):
        (tmp_path / name).write_bytes(b"input")
    (tmp_path / "symbolic.mp4").symlink_to("recording/front.mp4")
    (tmp_path / "hard.mp4").hardlink_to(tmp_path / "recording/back.mp4")
    return tmp_path


def read_all_files(directory):
    return {path: path.read_bytes() for path in directory.rglob("*") if path.is_file()}


def assert_rejected(directory, capsys, command, expected_message):
    original_files = read_all_files(directory)
    assert run_main(*command.split()) == 1
    assert expected_message in capsys.readouterr().err
    assert read_all_files(directory) == original_files


@pytest.mark.parametrize(
    "command",
    [
        "track recording --preview recording/front.mp4",
        "track recording --preview symbolic.mp4",
        "track recording --preview hard.mp4",
        "track recording --preview missing/../recording/front.mp4",
        "track symbolic.mp4 --preview recording/front.mp4",
        "track recording -o recording/rig.json",
        "track recording -o recording/truth.npz",
        "track recording --rig calibration.npz:cam0 -o calibration.npz",
        "avatar photo.png -o photo.png",
        "avatar photo.png --preview photo.png",
        "export room/bob.npz -o room/bob.glb",
        "export room/bob.npz -o room/bob.npz --smpl model.npz",
        "export room/bob.npz -o model.npz --smpl model.npz",
        "export room/bob.glb -o room/bob.glb --smpl model.npz",
        "export room -o room/bob.glb",
        "export room --participant bob -o room/bob.npz",
        "rig check photo.png -o photo.png",
        "rig import --front calibration.json -o calibration.json",
    ],
)
def test_output_that_is_input_is_rejected(directory, capsys, command):
    assert_rejected(directory, capsys, command, "is an input file")


@pytest.mark.parametrize(
    "command",
    [
        "track recording -o poses.bvh",
        "track recording --preview preview.txt",
        "avatar recording -o avatar.fbx",
        "avatar recording --preview preview.mp4",
        "export room/bob.npz -o motion.fbx",
        "export room -o meeting.fbx",
    ],
)
def test_wrong_suffix_is_rejected(directory, capsys, command):
    assert_rejected(directory, capsys, command, "must end in")


def test_two_outputs_that_are_one_file_are_rejected(directory, capsys):
    (directory / "preview.mp4").symlink_to("poses.npz")
    assert_rejected(directory, capsys, "track recording --preview preview.mp4", "is given for two outputs")


def test_special_file_is_not_replaced(directory, capsys):
    os.mkfifo(directory / "motion.bvh")
    assert_rejected(directory, capsys, "export room/bob.npz -o motion.bvh", "is not a regular file")
    assert (directory / "motion.bvh").is_fifo()


def test_output_through_symbolic_link_keeps_link_and_mode(directory):
    target_path = directory / "target.bvh"
    target_path.touch(0o600)
    (directory / "link.bvh").symlink_to(target_path)
    assert run_main("export", "room/bob.npz", "-o", "link.bvh") == 0
    assert (directory / "link.bvh").is_symlink()
    assert target_path.read_text().startswith("HIERARCHY")
    assert stat.S_IMODE(target_path.stat().st_mode) == 0o600


def test_earlier_output_inside_input_directory_is_replaced(directory):
    (directory / "room/meeting.glb").write_bytes(b"earlier")
    assert run_main("export", "room", "-o", "room/meeting.glb") == 0
    assert (directory / "room/meeting.glb").read_bytes().startswith(b"glTF")
