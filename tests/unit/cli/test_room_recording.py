import errno
import tracemalloc
from types import SimpleNamespace

import numpy as np
import pytest

from egocast import Avatar, Place, Pose
from egocast.errors import EgocastError, InputError
from egocast_cli.room_recording.directory import RecordingDirectory
from egocast_cli.room_recording.journal import Record, append_record, read_records
from egocast_cli.room_recording.recorder import RoomRecorder, choose_file_stem
from egocast_engines.avatar import build_default_avatar_glb, get_placeholder_glb
from egocast_engines.motion import MotionSequence
from support.motion_files import load_motion

FPS = 32  # Frame times are then exact in binary.
CLOCK_START_S = 5000
RECORDS = [Record(1.0, b"first"), Record(2.0, b""), Record(3.0, b"third")]


@pytest.fixture
def stream_path(tmp_path):
    path = tmp_path / "ann.audio"
    for record in RECORDS:
        append_record(path, record)
    return path


@pytest.fixture
def recorder(tmp_path):
    return RoomRecorder(tmp_path, FPS)


def add_poses(recorder, identity, frames, avatar=None):
    """Add poses whose pelvis X coordinate equals the frame index."""
    participant = SimpleNamespace(
        identity=identity, name=identity.title(), place=Place(), avatar=avatar, avatar_hash=id(avatar)
    )
    for frame in frames:
        recorder.add_pose(participant, Pose(CLOCK_START_S + frame / FPS, np.array([frame, 1, 0]), np.zeros((24, 3))))


def read_motions(directory):
    participants = RecordingDirectory(directory).read_participants()
    return {stem: MotionSequence.from_chunks(entry.motion.read_chunks()) for stem, entry in participants.items()}


def test_read_records_returns_appended_records(stream_path):
    assert list(read_records(stream_path)) == RECORDS


@pytest.mark.parametrize("missing_byte_count", [1, 5, 20])
def test_read_records_ignores_truncated_record(stream_path, missing_byte_count):
    stream_path.write_bytes(stream_path.read_bytes()[:-missing_byte_count])
    assert list(read_records(stream_path)) == RECORDS[:2]


@pytest.mark.parametrize("tail", [bytes(4096), b"\xff" * 4096], ids=["zeros", "ones"])
def test_read_records_reports_corrupt_tail(stream_path, caplog, tail):
    content = stream_path.read_bytes()
    stream_path.write_bytes(content + tail)
    assert list(read_records(stream_path)) == RECORDS
    assert f"is corrupt at byte {len(content)}" in caplog.text


def test_journal_holds_absent_participant_with_zero_confidence(recorder, tmp_path):
    add_poses(recorder, "bob", range(700))
    add_poses(recorder, "ann", [*range(10, 20), *range(22, 30), *range(600, 650)])
    motions = read_motions(tmp_path)
    assert list(motions) == ["bob", "ann"]
    np.testing.assert_array_equal(motions["ann"].times_s, np.arange(700) / FPS)
    expected_x = [*[10] * 10, *range(10, 30), *[29] * 570, *range(600, 650), *[649] * 50]
    np.testing.assert_allclose(motions["ann"].pelvis[:, 0], expected_x)
    assert np.flatnonzero(motions["ann"].confidence).tolist() == [*range(10, 30), *range(600, 650)]


def test_journal_ignores_unknown_stream(recorder, tmp_path):
    add_poses(recorder, "ann", range(3))
    append_record(tmp_path / "journal/ann.audio", RECORDS[0])
    assert len(read_motions(tmp_path)["ann"].times_s) == 3


def test_saved_files_equal_journal(recorder, tmp_path):
    add_poses(recorder, "bob", range(600))
    add_poses(recorder, "ann", range(100, 200))
    expected = read_motions(tmp_path)
    assert recorder.save_files() == [tmp_path / "bob.npz", tmp_path / "ann.npz"]
    for stem, motion in read_motions(tmp_path).items():
        np.testing.assert_allclose(motion.pelvis, expected[stem].pelvis)
        np.testing.assert_array_equal(motion.confidence, expected[stem].confidence)
    assert (tmp_path / "ann.glb").read_bytes() == get_placeholder_glb()


def test_saved_motion_has_shape_of_latest_avatar(recorder, tmp_path):
    avatar = Avatar.from_glb(build_default_avatar_glb(np.ones(10)))
    add_poses(recorder, "ann", [0], Avatar.from_glb(get_placeholder_glb()))
    add_poses(recorder, "ann", [1], avatar)
    add_poses(recorder, "ann", [2], avatar=None)
    recorder.save_files()
    assert (tmp_path / "ann.glb").read_bytes() == avatar.glb
    np.testing.assert_array_equal(load_motion(tmp_path / "ann.npz").betas, avatar.betas)


def test_save_files_on_full_disk_keeps_journal(recorder, tmp_path, monkeypatch):
    def raise_disk_full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    add_poses(recorder, "ann", range(50))
    monkeypatch.setattr("egocast_cli.room_recording.recorder.write_motion_npz", raise_disk_full)
    with pytest.raises(EgocastError, match="No space left on device"):
        recorder.save_files()
    assert len(read_motions(tmp_path)["ann"].times_s) == 50


def test_recorder_memory_does_not_grow_with_duration(tmp_path):
    def measure_peak_bytes(frame_count):
        tracemalloc.start()
        try:
            recorder = RoomRecorder(tmp_path / str(frame_count), FPS)
            add_poses(recorder, "ann", range(frame_count))
            recorder.save_files()
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    get_placeholder_glb()
    # The additional 4,000 poses take 1.2 MB as float32.
    assert measure_peak_bytes(5600) < measure_peak_bytes(1600) + 300_000


def test_recorder_rejects_non_empty_directory(tmp_path):
    (tmp_path / "notes.txt").touch()
    with pytest.raises(InputError, match="is not empty"):
        RoomRecorder(tmp_path, FPS)
    assert list(tmp_path.iterdir()) == [tmp_path / "notes.txt"]


@pytest.mark.parametrize(
    ("identity", "used_stems", "expected"),
    [
        ("a/b", [], "a_b"),
        ("A b", ["a_b", "a_b-2"], "A_b-3"),
        ("..", [], "person"),
        ("李", ["person"], "person-2"),
        ("-rf", [], "rf"),
        ("NUL", [], "NUL-2"),
        ("x" * 128, [], "x" * 48),
    ],
)
def test_choose_file_stem_is_portable_and_unique(identity, used_stems, expected):
    assert choose_file_stem(identity, used_stems) == expected
