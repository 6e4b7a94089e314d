"""Tests of tracking whole recordings, and of the choice of networks."""

import shutil
from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np
import pytest

from egocast.body.skeleton import ANKLES, WRISTS
from egocast.recording.recording import Recording
from egocast_engines.motion import MotionSequence
from egocast_engines.paths import TRACKER_WEIGHTS_DIRECTORY, ModelPaths
from egocast_engines.samples import SAMPLES
from egocast_engines.tracker import Tracker, TrackerState, look_ahead
from egocast_engines.tracker.fusion import SCORED_JOINTS, build_network_inputs
from egocast_engines.tracker.keypoints import KEYPOINT_COUNT, MIRRORED_KEYPOINTS
from egocast_engines.tracker.models import TrackerNetworkPaths
from egocast_engines.tracker.offline import track_frames
from support.basic_weights import write_basic_weights

RIG = Recording.open(SAMPLES["explaining"]).rig


class Result(NamedTuple):
    poses: list
    betas: np.ndarray
    arrays: dict


def track_recording(tracker, rig, sensor_frames):
    frames = list(track_frames(tracker, rig, sensor_frames))
    arrays = {name: np.array([frame.arrays[name] for frame in frames]) for name in frames[0].arrays}
    return Result([frame.pose for frame in frames], frames[-1].betas, arrays)


@pytest.fixture(scope="module")
def causal_result(tracker, sensor_frames):
    return track_recording(tracker, RIG, sensor_frames)


def compute_error_m(result, ground_truth_joints):
    joints = MotionSequence.from_poses(result.poses, result.betas).compute_joint_positions()
    return np.linalg.norm(joints[:, SCORED_JOINTS] - ground_truth_joints[:, SCORED_JOINTS], axis=-1).mean()


def test_causal_result_equals_live_poses(tracker, sensor_frames, causal_result):
    state = TrackerState(RIG)
    expected = [tracker.track_batch([(state, sensor_frame)])[0].rotvecs for sensor_frame in sensor_frames]
    np.testing.assert_array_equal([pose.rotvecs for pose in causal_result.poses], expected)


def test_look_ahead_lowers_error(sensor_frames, ground_truth_joints, causal_result):
    result = track_recording(Tracker(model="fast", look_ahead=True), RIG, sensor_frames)
    assert compute_error_m(result, ground_truth_joints) < compute_error_m(causal_result, ground_truth_joints)


def test_look_ahead_recovers_arms_from_frames_after_an_outage(tracker, sensor_frames, ground_truth_joints):
    outage = slice(0, 6)
    frames = [replace(frame, frames={}) for frame in sensor_frames[outage]] + sensor_frames[outage.stop : 40]

    def compute_wrist_error_m(selected_tracker):
        result = track_recording(selected_tracker, RIG, frames)
        joints = MotionSequence.from_poses(result.poses, result.betas).compute_joint_positions()
        return np.linalg.norm(joints[outage, WRISTS] - ground_truth_joints[outage, WRISTS], axis=-1).mean()

    assert compute_wrist_error_m(Tracker(model="fast", look_ahead=True)) < 0.8 * compute_wrist_error_m(tracker)


@pytest.mark.parametrize("frame_count", [69, 70, 71, 110])
def test_look_ahead_in_windows_matches_one_pass(sensor_frames, monkeypatch, frame_count):
    tracker = Tracker(model="fast", look_ahead=True)
    expected = track_recording(tracker, RIG, sensor_frames[:frame_count])
    monkeypatch.setattr(look_ahead, "_WINDOW_STEP_COUNT", 40)
    monkeypatch.setattr(look_ahead, "_HORIZON_STEP_COUNT", 30)
    actual = track_recording(tracker, RIG, sensor_frames[:frame_count])
    assert [pose.time_s for pose in actual.poses] == [pose.time_s for pose in expected.poses]
    expected_joints = MotionSequence.from_poses(expected.poses, expected.betas).compute_joint_positions()
    assert compute_error_m(actual, expected_joints) < 0.01


def test_mirrored_inputs_give_mirrored_features(tracker, sensor_frames):
    frame = sensor_frames[40]
    (detections,) = tracker.detect_keypoints([(RIG, frame)])
    inputs = TrackerState(RIG).update_inputs(frame.time_s, frame.tracking, detections).current.unpack_record()
    (mirrored,) = look_ahead.mirror_inputs(inputs)
    points, mirrored_points = (
        build_network_inputs(values, values, np.array(1.0))[0].features[: 6 * KEYPOINT_COUNT].reshape(2, 3, -1)
        for values in (inputs, mirrored)
    )
    np.testing.assert_allclose(mirrored_points, points[..., MIRRORED_KEYPOINTS] * [[-1], [1], [1]], atol=1e-5)


def test_headset_rows_equal_measured_transform(sensor_frames, causal_result):
    headset = causal_result.arrays["headset"]
    heads = [sensor_frame.tracking.head for sensor_frame in sensor_frames]
    np.testing.assert_allclose(headset[:, :3], [head.position for head in heads], atol=1e-3)
    cosines = np.vecdot(headset[:, 3:], [head.orientation_xyzw for head in heads])
    np.testing.assert_allclose(np.abs(cosines), 1, atol=1e-6)


@pytest.mark.parametrize("scale", [1, 2])
def test_keypoints_are_in_source_pixels(tracker, sensor_frames, ground_truth_joints, scale):
    frames = [
        replace(frame, frames={"front": cv2.resize(frame.frames["front"], None, fx=scale, fy=scale)})
        for frame in sensor_frames[:30]
    ]
    camera = RIG.front.scale_to_size(*frames[0].frames["front"].shape[1::-1])
    arrays = track_recording(tracker, replace(RIG, front=camera), frames).arrays
    heads = [frame.tracking.head for frame in frames]
    wrists = [
        (joints[WRISTS] - head.position) @ head.rotation
        for joints, head in zip(ground_truth_joints, heads, strict=False)
    ]
    expected = camera.project_points(camera.transform_from_headset(np.array(wrists)))
    assert np.median(np.linalg.norm(arrays["keypoints_front"][:, WRISTS] - expected, axis=-1)) < 0.02 * camera.size[0]
    assert np.median(arrays["keypoints_front_confidence"][:, WRISTS]) > 0.5
    assert np.isnan(arrays["keypoints_back"]).all()
    assert not arrays["keypoints_back_confidence"].any()


def test_foot_contacts_agree_with_true_foot_speed(causal_result, ground_truth_joints):
    speeds_m_per_s = 30 * np.linalg.norm(np.gradient(ground_truth_joints[:, ANKLES], axis=0), axis=-1)
    is_planted = speeds_m_per_s < 0.15
    contacts = causal_result.arrays["foot_contacts"]
    assert contacts[is_planted].mean() > 0.7
    assert contacts[speeds_m_per_s > 0.5].mean() < 0.3


def test_single_frame_gives_one_converged_pose(tracker, sensor_frames):
    frame = sensor_frames[40]
    result = track_recording(tracker, RIG, [frame])
    repeated = track_recording(tracker, RIG, [replace(frame, time_s=index / 30) for index in range(240)])
    assert [pose.time_s for pose in result.poses] == [frame.time_s]
    assert {len(rows) for rows in result.arrays.values()} == {1}
    np.testing.assert_allclose(result.poses[0].rotvecs, repeated.poses[-1].rotvecs, atol=0.02)


@pytest.mark.parametrize(("model", "looks_ahead"), [("fast", False), ("accurate", True)])
def test_version_0_1_weights_track_accurately(sensor_frames, ground_truth_joints, tmp_path, model, looks_ahead):
    model_paths = ModelPaths(write_basic_weights(tmp_path / "weights"))
    result = track_recording(Tracker(model_paths=model_paths, model=model, look_ahead=looks_ahead), RIG, sensor_frames)
    assert compute_error_m(result, ground_truth_joints) < 0.07
    assert result.poses[-1].confidence > 0.8


def test_accurate_model_prefers_tuned_detector_to_shipped_one(tmp_path):
    shutil.copy(TRACKER_WEIGHTS_DIRECTORY / "front.onnx", tmp_path)
    paths = TrackerNetworkPaths.resolve_paths(ModelPaths(tmp_path), "accurate")
    assert paths.detectors["front"] == tmp_path / "front.onnx"
    assert paths.fusion.parent == TRACKER_WEIGHTS_DIRECTORY
