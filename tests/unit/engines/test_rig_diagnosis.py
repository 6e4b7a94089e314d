"""Tests of diagnosing a rig and fitting its mounts, on the bundled samples with known faults added."""

import json
import re
import shutil
from dataclasses import replace

import cv2
import numpy as np
import pytest

from egocast.devices.rig import REFERENCE_RIG, Rig
from egocast.devices.tracking import Placement, Tracking
from egocast.recording.recording import Recording
from egocast.recording.tracking_csv import write_tracking_csv
from egocast.rotations import convert_rotvec_to_matrix
from egocast_cli.main import main
from egocast_engines.calibration.diagnosis import diagnose_rig
from egocast_engines.calibration.extrinsics import CameraMount, compute_rotation_difference, mount_camera
from egocast_engines.calibration.observations import RigObservations
from egocast_engines.calibration.rig_monitor import RigMonitor
from egocast_engines.motion import MotionSequence
from egocast_engines.samples import SAMPLES
from egocast_engines.tracker import TrackerState

FPS = 30


def move_camera(camera, rotvec_deg, offset_m=(0, 0, 0)):
    rotation = convert_rotvec_to_matrix(np.radians(rotvec_deg)) @ camera.head_from_camera
    return mount_camera(camera, rotation, np.add(camera.position, offset_m))


def scale_focal_length(camera, scale):
    return replace(camera, fx=scale * camera.fx, fy=scale * camera.fy)


def transform_images(sensor_frames, camera_name, transform):
    return [
        replace(frame, frames=frame.frames | {camera_name: np.ascontiguousarray(transform(frame.frames[camera_name]))})
        for frame in sensor_frames
    ]


def swap_cameras(sensor_frames):
    return [
        replace(frame, frames={"front": frame.frames["back"], "back": frame.frames["front"]}) for frame in sensor_frames
    ]


def remove_tracking(sensor_frames):
    return [replace(frame, tracking=None) for frame in sensor_frames]


def diagnose_frames(rig, sensor_frames):
    observations = RigObservations(rig, max_keyframe_count=8)
    for frame in sensor_frames:
        observations.add_frame(frame)
    return diagnose_rig(observations)


def get_only_fault(rig, sensor_frames):
    (fault,) = diagnose_frames(rig, sensor_frames).faults
    return fault


@pytest.fixture
def recording_directory(tmp_path):
    return shutil.copytree(SAMPLES["presenting"], tmp_path / "recording")


def write_rig(directory, rig):
    (directory / "rig.json").write_text(json.dumps(rig.to_dict()))


@pytest.mark.parametrize("sample_name", SAMPLES)
def test_check_passes_bundled_sample(sample_name, tmp_path, capsys):
    assert main(["rig", "check", str(SAMPLES[sample_name]), "-o", str(tmp_path / "views.png")]) == 0
    assert capsys.readouterr().out.count("camera looks right\n") == 2
    assert cv2.imread(str(tmp_path / "views.png")).shape == (692, 984, 3)


def test_check_of_still_image_states_what_was_not_checked(sensor_frames, tmp_path, capsys):
    cv2.imwrite(str(tmp_path / "front.png"), sensor_frames[0].frames["front"][..., ::-1])
    assert main(["rig", "check", str(tmp_path / "front.png"), "-o", str(tmp_path / "views.png")]) == 0
    assert "mirroring, tilt and focal length were not checked" in capsys.readouterr().out


def test_check_fails_and_names_tilted_camera(recording_directory, tmp_path, capsys):
    write_rig(recording_directory, replace(REFERENCE_RIG, front=move_camera(REFERENCE_RIG.front, (25, 0, 0))))
    assert main(["rig", "check", str(recording_directory), "-o", str(tmp_path / "views.png")]) == 1
    assert re.search("the front camera's mount is tilted or rotated by 2[3-7]°", capsys.readouterr().err)


def test_check_fails_for_tracking_origin_at_eye_level(recording_directory, tmp_path, capsys):
    samples = list(Recording.open(recording_directory).tracking)
    origin = samples[0].head.position
    heads = [Placement(sample.head.position - origin, sample.head.orientation_xyzw) for sample in samples]
    write_tracking_csv(
        recording_directory / "tracking.csv",
        [Tracking(sample.time_s, head) for sample, head in zip(samples, heads, strict=True)],
    )
    assert main(["rig", "check", str(recording_directory), "-o", str(tmp_path / "views.png")]) == 1
    assert "eye level" in capsys.readouterr().err


def test_swapped_cameras_are_diagnosed_without_tracking(sensor_frames):
    assert get_only_fault(REFERENCE_RIG, remove_tracking(swap_cameras(sensor_frames))).cause == "swapped"


@pytest.mark.parametrize(("camera_name", "flip"), [("front", np.fliplr), ("back", np.flipud)])
def test_mirrored_image_is_diagnosed(sensor_frames, camera_name, flip):
    fault = get_only_fault(REFERENCE_RIG, transform_images(sensor_frames, camera_name, flip))
    assert fault.message.startswith(f"the {camera_name} camera's image is mirrored")


@pytest.mark.parametrize("scale", [1.4, 0.75])
def test_wrong_focal_length_is_diagnosed_with_its_ratio(sensor_frames, scale):
    rig = replace(REFERENCE_RIG, front=scale_focal_length(REFERENCE_RIG.front, scale))
    diagnosis = diagnose_frames(rig, sensor_frames)
    assert [fault.cause for fault in diagnosis.faults] == ["focal_length"]
    assert rig.front.fx / diagnosis.estimates["front"].camera.fx == pytest.approx(scale, rel=0.04)


def test_late_timestamps_are_diagnosed(sensor_frames):
    delay_frame_count = 4
    delayed_frames = [
        replace(frame, frames=earlier_frame.frames)
        for frame, earlier_frame in zip(sensor_frames[delay_frame_count:], sensor_frames, strict=False)
    ]
    faults = diagnose_frames(REFERENCE_RIG, delayed_frames).faults
    assert [fault.cause for fault in faults] == ["time_offset"] * 2
    assert "0.13 s later than the tracking's" in faults[0].message


@pytest.mark.parametrize("has_tracking", [True, False])
@pytest.mark.parametrize(("camera_name", "roll_deg"), [("front", 90), ("back", 180)])
def test_rolled_camera_is_diagnosed_with_roll_that_corrects_it(sensor_frames, camera_name, roll_deg, has_tracking):
    frames = transform_images(sensor_frames, camera_name, lambda image: np.rot90(image, roll_deg // 90))
    frames = frames if has_tracking else remove_tracking(frames)
    message = get_only_fault(REFERENCE_RIG, frames).message
    assert message.startswith(f"the {camera_name} camera")
    assert f"add {roll_deg} to its roll" in message

    transform = CameraMount(roll_deg=roll_deg).compute_head_from_camera(camera_name)
    camera = mount_camera(REFERENCE_RIG.cameras[camera_name], transform[:3, :3], transform[:3, 3])
    assert diagnose_frames(replace(REFERENCE_RIG, **{camera_name: camera}), frames).faults == []


def test_covered_camera_is_diagnosed(sensor_frames):
    assert get_only_fault(REFERENCE_RIG, transform_images(sensor_frames, "back", np.zeros_like)).cause == "no_subject"


def feed_monitor(monitor, sensor_frames, start_s, duration_s):
    """Feed `sensor_frames` forward and backward at half size, and return the number of diagnoses that ran."""
    cycle = sensor_frames + sensor_frames[::-1]
    diagnosis_count = 0
    for index in range(duration_s * FPS):
        frame = cycle[index % len(cycle)]
        images = {
            name: cv2.resize(image, (192, 192), None, 0, 0, cv2.INTER_AREA) for name, image in frame.frames.items()
        }
        monitor.add_frame(replace(frame, time_s=start_s + index / FPS, frames=images))
        if monitor.is_diagnosis_due:
            monitor.run_diagnosis()
            diagnosis_count += 1
    return diagnosis_count


def test_monitor_stops_after_verifying_correct_rig(sensor_frames):
    monitor = RigMonitor(REFERENCE_RIG)
    assert feed_monitor(monitor, sensor_frames, 1000, 25) == 1
    assert monitor.problem is None


def test_monitor_clears_problem_when_fault_ends(sensor_frames):
    monitor = RigMonitor(REFERENCE_RIG)
    feed_monitor(monitor, swap_cameras(sensor_frames), 0, 9)
    assert "swapped" in monitor.problem
    feed_monitor(monitor, sensor_frames, 9, 13)
    assert monitor.problem is None


def test_monitor_keeps_geometric_problem_while_head_is_still(sensor_frames):
    monitor = RigMonitor(replace(REFERENCE_RIG, front=scale_focal_length(REFERENCE_RIG.front, 1.4)))
    feed_monitor(monitor, sensor_frames, 0, 9)
    assert feed_monitor(monitor, sensor_frames[:1], 9, 13) == 1
    assert "focal length" in monitor.problem


def test_fit_recovers_mounts_that_are_off_by_25_degrees_and_5_cm(recording_directory, tracker, tmp_path):
    front = move_camera(REFERENCE_RIG.front, (20, 10, 11), (0.03, -0.03, 0.027))
    back = move_camera(REFERENCE_RIG.back, (-22, -5, 11), (-0.027, 0.03, -0.03))
    write_rig(recording_directory, Rig(front, back))

    assert main(["rig", "fit", str(recording_directory), "-o", str(tmp_path / "fitted.json")]) == 0

    fitted_rig = Rig.load(tmp_path / "fitted.json")
    for name, camera in fitted_rig.cameras.items():
        assert np.degrees(np.linalg.norm(compute_rotation_difference(camera, REFERENCE_RIG.cameras[name]))) < 1
    states = [TrackerState(fitted_rig), TrackerState(REFERENCE_RIG)]
    frames = Recording.open(recording_directory).moments()
    steps = [tracker.track_batch([(state, frame) for state in states]) for frame in frames]
    with np.load(recording_directory / "truth.npz") as arrays:
        expected_joints = arrays["joints"]
    errors_m = []
    for state, poses in zip(states, zip(*steps, strict=True), strict=True):
        joints = MotionSequence.from_poses(poses, state.posed_betas).compute_joint_positions()
        errors_m.append(np.linalg.norm(joints[:, :22] - expected_joints, axis=-1).mean())
    fitted_error_m, true_rig_error_m = errors_m
    assert fitted_error_m < true_rig_error_m + 0.005


def test_fit_keeps_known_position(recording_directory, tmp_path):
    (recording_directory / "back.mp4").unlink()
    write_rig(recording_directory, Rig(move_camera(REFERENCE_RIG.front, (0, 0, 15))))
    assert main(["rig", "fit", str(recording_directory), "--keep-positions", "-o", str(tmp_path / "fitted.json")]) == 0
    assert Rig.load(tmp_path / "fitted.json").front.position == REFERENCE_RIG.front.position


def test_fit_rejects_wrong_lens(recording_directory, tmp_path, capsys):
    write_rig(recording_directory, replace(REFERENCE_RIG, front=scale_focal_length(REFERENCE_RIG.front, 1.4)))
    assert main(["rig", "fit", str(recording_directory), "-o", str(tmp_path / "fitted.json")]) == 1
    assert "focal length" in capsys.readouterr().err


def test_fit_rejects_video_without_tracking(tmp_path, capsys):
    assert main(["rig", "fit", str(SAMPLES["presenting"] / "front.mp4"), "-o", str(tmp_path / "fitted.json")]) == 1
    assert "--tracking" in capsys.readouterr().err
