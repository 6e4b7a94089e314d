"""`track`, `avatar`, `evaluate` and `rig check`."""

import json
import shutil

import cv2
import numpy as np
import pytest

from egocast.body.avatar import Avatar
from egocast.body.pose import Pose
from egocast.body.skeleton import PELVIS, WRISTS
from egocast.recording.recording import Recording
from egocast.recording.video_file import VideoFile, write_video
from egocast.rotations import normalize_vectors
from egocast_engines.avatar import get_placeholder_glb
from egocast_engines.body_model import load_body_model
from egocast_engines.samples import SAMPLES
from egocast_engines.tracker import Tracker, TrackerState
from support.commands import run_main
from support.motion_files import load_arrays

SAMPLE = SAMPLES["explaining"]
SAMPLE_FRAME_COUNT = 180
FILE_OPTIONS = ["--back", SAMPLE / "back.mp4", "--rig", SAMPLE / "rig.json", "--tracking", SAMPLE / "tracking.csv"]


@pytest.fixture(scope="module")
def tracked_directory(tmp_path_factory):
    """A directory with the poses.npz and the preview.mp4 of the sample."""
    directory = tmp_path_factory.mktemp("tracked")
    assert run_main("track", SAMPLE, "-o", directory / "poses.npz", "--preview", directory / "preview.mp4") == 0
    return directory


@pytest.fixture(scope="module")
def tracked_arrays(tracked_directory):
    return load_arrays(tracked_directory / "poses.npz")


@pytest.fixture
def still_image(tmp_path):
    return save_rgb_image(tmp_path / "frame.png", next(Recording.open(SAMPLE).moments()).frames["front"])


def save_rgb_image(path, image):
    cv2.imwrite(str(path), cv2.cvtColor(image, cv2.COLOR_RGB2BGR))
    return path


def test_track_writes_one_pose_per_frame(tracked_arrays):
    assert tracked_arrays["poses"].shape == (SAMPLE_FRAME_COUNT, 72)
    assert tracked_arrays["trans"].shape == (SAMPLE_FRAME_COUNT, 3)
    assert tracked_arrays["mocap_framerate"] == 30


def test_track_joints_equal_forward_kinematics(tracked_arrays):
    rest_joints = load_body_model().compute_skeleton(tracked_arrays["betas"]).joints
    for frame, joints in enumerate(tracked_arrays["joints"]):
        pelvis = tracked_arrays["trans"][frame] + rest_joints[PELVIS]
        pose = Pose(0, pelvis, tracked_arrays["poses"][frame].reshape(24, 3))
        _, expected = pose.compute_forward_kinematics(rest_joints)
        np.testing.assert_allclose(joints, expected, atol=1e-9)


def test_track_joints_are_near_ground_truth(tracked_arrays):
    ground_truth = load_arrays(SAMPLE / "truth.npz")["joints"]
    errors_m = np.linalg.norm(tracked_arrays["joints"][:, :22] - ground_truth, axis=-1)
    assert errors_m.mean() < 0.06


def test_track_preview_has_three_views_per_frame(tracked_directory):
    preview = VideoFile.from_path(tracked_directory / "preview.mp4")
    assert preview.frame_count == SAMPLE_FRAME_COUNT
    assert preview.size == (3 * 384, 384)


def test_track_separate_files_equal_directory(tmp_path, tracked_arrays):
    assert run_main("track", SAMPLE / "front.mp4", *FILE_OPTIONS, "--output", tmp_path / "poses.npz") == 0
    np.testing.assert_array_equal(load_arrays(tmp_path / "poses.npz")["joints"], tracked_arrays["joints"])


def test_track_with_tracking_conventions_equals_native_file(tmp_path, tracked_arrays):
    samples = np.genfromtxt(SAMPLE / "tracking.csv", delimiter=",", names=True)
    columns = {"clock": 1000 * samples["time"] + 5000, "noise_x": np.ones(len(samples))}
    for device in {name.partition("_")[0] for name in samples.dtype.names} - {"time"}:
        x, y, z, qx, qy, qz, qw = (samples[f"{device}_{name}"] for name in ("x", "y", "z", "qx", "qy", "qz", "qw"))
        # Unity mirrors the Z axis. The origin is 1.5 m above the floor, and the quaternion's w is first.
        values = {"x": 100 * x, "y": 100 * (y - 1.5), "z": -100 * z, "qx": qw, "qy": -qx, "qz": -qy, "qw": qz}
        columns |= {f"{device}_{name}": column for name, column in values.items()}
    path = tmp_path / "unity.csv"
    np.savetxt(path, np.column_stack(list(columns.values())), delimiter=",", header=",".join(columns), comments="")
    options = (
        "--tracking-axes unity --tracking-unit cm --tracking-time-unit ms --tracking-quaternion-order wxyz "
        "--tracking-origin-height 1.5 --tracking-start-time 5000 "
        "--tracking-column clock=time --tracking-column noise_x="
    )
    assert run_main("track", SAMPLE, "--tracking", path, *options.split(), "-o", tmp_path / "poses.npz") == 0
    np.testing.assert_allclose(load_arrays(tmp_path / "poses.npz")["joints"], tracked_arrays["joints"], atol=1e-3)


def test_track_fps_option_replaces_timestamps(tmp_path):
    write_video(tmp_path / "clip.mp4", [np.zeros((64, 64, 3), np.uint8)] * 4, 30)
    assert run_main("track", tmp_path / "clip.mp4", "--fps", 10, "-o", tmp_path / "poses.npz") == 0
    np.testing.assert_allclose(load_arrays(tmp_path / "poses.npz")["time"], [0, 0.1, 0.2, 0.3])


def test_track_without_rig_or_tracking_stands_on_floor_at_origin(tmp_path):
    shutil.copy(SAMPLE / "front.mp4", tmp_path)
    assert run_main("track", tmp_path, "-o", tmp_path / "poses.npz") == 0
    arrays = load_arrays(tmp_path / "poses.npz")
    np.testing.assert_allclose(arrays["headset"][:, [0, 2]], 0, atol=0.001)
    np.testing.assert_allclose(arrays["joints"][:, :, 1].min(1), 0.02, atol=0.04)


def test_track_writes_headset_keypoints_and_contacts(tracked_arrays):
    expected_shapes = {
        "headset": (7,),
        "foot_contacts": (2,),
        "keypoints_front": (26, 2),
        "keypoints_back": (26, 2),
        "keypoints_front_confidence": (26,),
        "keypoints_back_confidence": (26,),
    }
    for name, row_shape in expected_shapes.items():
        assert tracked_arrays[name].shape == (SAMPLE_FRAME_COUNT, *row_shape)
    expected_positions = [frame.tracking.head.position for frame in Recording.open(SAMPLE).moments()]
    np.testing.assert_allclose(tracked_arrays["headset"][:, :3], expected_positions, atol=0.001)


def test_track_causal_option_gives_live_result(tmp_path, tracked_arrays):
    assert run_main("track", SAMPLE, "--causal", "-o", tmp_path / "poses.npz") == 0
    recording = Recording.open(SAMPLE)
    tracker = Tracker()
    state = TrackerState(recording.rig)
    expected = [tracker.track_batch([(state, frame)])[0].rotvecs.ravel() for frame in recording.moments()]
    np.testing.assert_allclose(load_arrays(tmp_path / "poses.npz")["poses"], expected, atol=1e-9)
    assert not np.allclose(tracked_arrays["poses"], expected, atol=0.01)


def test_track_still_image_gives_converged_pose(tmp_path, still_image):
    clip_path = tmp_path / "clip.mp4"
    write_video(clip_path, [cv2.imread(str(still_image), cv2.IMREAD_COLOR_RGB)] * 240, 30, crf=0)
    _, decoded_frame = next(VideoFile.from_path(clip_path).decode_frames())
    save_rgb_image(still_image, decoded_frame)
    assert run_main("track", clip_path, "-o", tmp_path / "clip.npz") == 0
    assert run_main("track", still_image, "-o", tmp_path / "still.npz", "--preview", tmp_path / "preview.mp4") == 0

    still_joints = load_arrays(tmp_path / "still.npz")["joints"]
    assert still_joints.shape == (1, 24, 3)
    errors_m = np.linalg.norm(load_arrays(tmp_path / "clip.npz")["joints"] - still_joints, axis=-1).mean(axis=1)
    assert errors_m[-1] < 0.002 < errors_m[0]
    preview = VideoFile.from_path(tmp_path / "preview.mp4")
    assert len(list(preview.decode_frames())) == 2 * preview.fps


@pytest.mark.parametrize(
    ("command", "file_name"), [("track", "front.onnx"), ("avatar", "fuser.onnx"), ("avatar", "translator.onnx")]
)
def test_weights_option_replaces_network(tmp_path, capsys, monkeypatch, command, file_name):
    monkeypatch.chdir(tmp_path)
    (tmp_path / file_name).write_bytes(b"not a network")
    assert run_main(command, SAMPLE, "--weights", tmp_path) == 1
    assert str(tmp_path / file_name) in capsys.readouterr().err


def test_avatar_accepts_video_file(tmp_path):
    arguments = [SAMPLE / "front.mp4", *FILE_OPTIONS, "--preview", tmp_path / "preview.png"]
    assert run_main("avatar", *arguments, "-o", tmp_path / "avatar.glb") == 0
    avatar = Avatar.from_glb((tmp_path / "avatar.glb").read_bytes())
    assert avatar.texture_jpeg != Avatar.from_glb(get_placeholder_glb()).texture_jpeg
    assert cv2.imread(str(tmp_path / "preview.png")).std() > 10


def test_avatar_rejects_rig_for_photo(tmp_path, still_image, capsys):
    assert run_main("avatar", still_image, "--rig", SAMPLE / "rig.json", "-o", tmp_path / "avatar.glb") == 1
    assert "frame.png is a photo" in capsys.readouterr().err


def test_avatar_failure_keeps_existing_output(tmp_path, capsys):
    write_video(tmp_path / "front.mp4", [np.zeros((64, 64, 3), np.uint8)] * 60, 30)
    output_path = tmp_path / "output/avatar.glb"
    output_path.parent.mkdir()
    output_path.write_bytes(b"earlier")
    assert run_main("avatar", tmp_path, "-o", output_path) == 1
    assert "shows no wearer" in capsys.readouterr().err
    assert [path.read_bytes() for path in output_path.parent.iterdir()] == [b"earlier"]


def test_evaluate_prints_table_with_errors_in_millimeters(capsys):
    assert run_main("evaluate", SAMPLE) == 0
    lines = capsys.readouterr().out.splitlines()
    header, _, *rows = ([cell.strip() for cell in line.strip("|").split("|")] for line in lines)
    assert {len(row) for row in rows} == {len(header)}
    rows_by_condition = {row[1]: row for row in rows}
    assert {"Head, wrists", "Skin: dark", "Size: 1.67 m or less"} <= rows_by_condition.keys()
    assert 10 < float(rows_by_condition["Both cameras, head"][header.index("All")]) < 60
    assert float(rows_by_condition["Head, wrists"][header.index("Wrists")]) < 5


def test_rig_check_accepts_cropped_image_only_with_center_crop(tmp_path, still_image, capsys):
    lens = {"size": [480, 384], "image_center": [239.5, 191.5], "polynomialC2W": [-120, 0, 1 / 360, 0, 1.6e-8]}
    (tmp_path / "lens.json").write_text(json.dumps(lens))
    command = ["rig", "check", still_image, "--rig", tmp_path / "lens.json", "-o", tmp_path / "views.png"]
    assert run_main(*command) == 1
    assert "--center-crop" in capsys.readouterr().err
    assert run_main(*command, "--center-crop") == 0


def test_evaluate_labels_reports_angle_from_label(tmp_path, capsys):
    recording = Recording.open(SAMPLE)
    sensor_frame = list(recording.moments())[40]
    save_rgb_image(tmp_path / "frame.png", sensor_frame.frames["front"])
    head = sensor_frame.tracking.head
    wrist = (load_arrays(SAMPLE / "truth.npz")["joints"][40, WRISTS[0]] - head.position) @ head.rotation
    camera = recording.rig.front
    pixel = camera.project_points(camera.transform_from_headset(wrist))
    # A displacement along the radius of an equidistant lens is an angle times the focal length.
    displacement = np.radians(20) * camera.fx * normalize_vectors(pixel - (camera.cx, camera.cy))
    errors_deg = []
    for label in (pixel, pixel + displacement):
        frames = [{"file": "frame.png", "joints": {WRISTS[0]: label.tolist()}}]
        document = {"camera": recording.rig.to_dict()["cameras"]["front"], "frames": frames}
        (tmp_path / "labels.json").write_text(json.dumps(document))
        assert run_main("evaluate", "--labels", tmp_path / "labels.json") == 0
        errors_deg.append(float(capsys.readouterr().out.splitlines()[-1].split("|")[3]))
    assert errors_deg == pytest.approx([0, 20], abs=4)
