"""Tests of the tracker with the shipped weights."""

from dataclasses import replace

import cv2
import numpy as np
import pytest
import skimage.data

from egocast.body.joint_limits import JOINT_MAX_RAD, JOINT_MIN_RAD
from egocast.body.skeleton import ANKLES, ELBOWS, SHOULDERS, TOES, WRISTS
from egocast.devices.rig import REFERENCE_RIG, Rig
from egocast.devices.tracking import Placement, Tracking, interpolate_tracking
from egocast.recording.recording import SensorFrame
from egocast.rotations import (
    convert_matrix_to_quaternion,
    convert_rotvec_to_matrix,
    convert_rotvec_to_quaternion,
    normalize_vectors,
)
from egocast_engines.body_model import load_body_model
from egocast_engines.motion import MotionSequence
from egocast_engines.paths import TRACKER_WEIGHTS_DIRECTORY
from egocast_engines.samples import SAMPLES
from egocast_engines.tracker import Tracker, TrackerState
from egocast_engines.tracker.canonical_views import CANONICAL_VIEWS
from egocast_engines.tracker.ik_solver import PREDICTED_JOINT_COUNT
from egocast_training.datasets.labeled_recordings import find_labeled_recordings
from egocast_training.evaluation.tracker import DEFAULT_INPUTS, INPUT_COMBINATIONS, evaluate_recording
from egocast_training.evaluation.tracker_metrics import compute_rank_correlation
from egocast_training.evaluation.wrong_rigs import RIG_FAULTS, evaluate_rig_fault

BETAS = np.eye(10)[0] * -0.6
SKELETON = load_body_model().compute_skeleton(BETAS)
BODY_JOINTS = slice(PREDICTED_JOINT_COUNT)
IDENTITY_XYZW = (0, 0, 0, 1)
FPS = 30


def track_frames(tracker, sensor_frames):
    """Return the poses and their joint positions (frames, 24, 3)."""
    state = TrackerState(REFERENCE_RIG, BETAS)
    poses = [tracker.track_batch([(state, sensor_frame)])[0] for sensor_frame in sensor_frames]
    return poses, MotionSequence.from_poses(poses, state.posed_betas).compute_joint_positions()


def make_tracking_frame(time_s, *placements):
    return SensorFrame(time_s, {}, Tracking(time_s, *placements))


def add_wrist_tracking(sensor_frames, joints):
    return [
        replace(frame, tracking=Tracking(frame.time_s, frame.tracking.head, *map(Placement, frame_joints[WRISTS])))
        for frame, frame_joints in zip(sensor_frames, joints, strict=True)
    ]


def remove_images(sensor_frames):
    return [replace(sensor_frame, frames={}) for sensor_frame in sensor_frames]


def compute_max_displacement_m(joints):
    """Return the greatest distance that any joint moves between consecutive frames."""
    return np.linalg.norm(np.diff(joints[:, BODY_JOINTS], axis=0), axis=-1).max()


def assert_poses_valid(poses, joints):
    rotvecs = np.array([pose.rotvecs for pose in poses])
    assert np.isfinite(rotvecs).all()
    assert np.isfinite(joints).all()
    assert (rotvecs[:, 1:] >= JOINT_MIN_RAD[1:] - 1e-9).all()
    assert (rotvecs[:, 1:] <= JOINT_MAX_RAD[1:] + 1e-9).all()
    assert joints[:, BODY_JOINTS, 1].min() > -1e-6


@pytest.fixture(scope="module")
def sample_metrics(tracker):
    """For each bundled sample, the metrics of each input combination."""
    recordings = find_labeled_recordings(SAMPLES.values())
    return [evaluate_recording(tracker, recording, INPUT_COMBINATIONS) for recording in recordings]


@pytest.mark.parametrize(
    ("combination_name", "limit_mm"),
    list(zip([inputs.name for inputs in INPUT_COMBINATIONS], [60, 50, 65, 95, 75, 150, 100, 100, 60], strict=True)),
)
def test_joint_error_on_bundled_samples_is_within_limit(sample_metrics, combination_name, limit_mm):
    assert np.mean([metrics[combination_name]["All"] for metrics in sample_metrics]) < limit_mm


def test_jitter_on_bundled_samples_is_within_limit(sample_metrics):
    assert max(metrics[DEFAULT_INPUTS.name]["Jitter"] for metrics in sample_metrics) < 1.15


def test_foot_slide_on_bundled_samples_is_within_limit(sample_metrics):
    assert np.mean([metrics[DEFAULT_INPUTS.name]["Slide cm/s"] for metrics in sample_metrics]) < 4


def test_shipped_weights_fit_size_budget():
    assert sum(path.stat().st_size for path in TRACKER_WEIGHTS_DIRECTORY.glob("*.onnx")) <= 6e6


@pytest.mark.parametrize("path", sorted(TRACKER_WEIGHTS_DIRECTORY.glob("*.onnx")), ids=lambda path: path.name)
def test_shipped_weights_contain_no_source_path(path):
    content = path.read_bytes()
    assert b"site-packages" not in content
    assert b"egocast_training" not in content


def test_batched_poses_match_unbatched_poses(tracker, sensor_frames):
    streams = [
        sensor_frames[:20],
        remove_images(sensor_frames[50:70]),
        [replace(sensor_frame, tracking=None) for sensor_frame in sensor_frames[:20]],
    ]
    states = [TrackerState(REFERENCE_RIG, BETAS) for _ in streams]
    for step_frames in zip(*streams, strict=True):
        batched_poses = tracker.track_batch(list(zip(states, step_frames, strict=True)))
    expected_rotvecs = [track_frames(tracker, stream)[0][-1].rotvecs for stream in streams]
    np.testing.assert_allclose([pose.rotvecs for pose in batched_poses], expected_rotvecs, atol=1e-3)


def test_poses_do_not_depend_on_thread_count(tracker, sensor_frames):
    back_only_frames = [replace(frame, frames={"back": frame.frames["back"]}) for frame in sensor_frames[10:20]]
    stream = sensor_frames[:10] + back_only_frames
    _, actual = track_frames(Tracker(thread_count=2), stream)
    _, expected = track_frames(tracker, stream)
    np.testing.assert_array_equal(actual, expected)


def test_head_matches_headset_transform(tracker, sensor_frames):
    poses, joints = track_frames(tracker, sensor_frames)
    assert_poses_valid(poses, joints)
    for sensor_frame, pose in zip(sensor_frames, poses, strict=True):
        rotation, position = SKELETON.compute_headset_transform(*pose.compute_forward_kinematics(SKELETON.joints))
        np.testing.assert_allclose(rotation, sensor_frame.tracking.head.rotation, atol=1e-5)
        np.testing.assert_allclose(position, sensor_frame.tracking.head.position, atol=1e-3)


def test_pose_is_equivariant_to_yaw_and_horizontal_translation(tracker, sensor_frames):
    rotation = convert_rotvec_to_matrix(np.array([0, 2.5, 0]))
    translation = np.array([30, 0, -12])

    def transform_frame(sensor_frame):
        head = sensor_frame.tracking.head
        head = Placement(rotation @ head.position + translation, convert_matrix_to_quaternion(rotation @ head.rotation))
        return replace(sensor_frame, tracking=Tracking(sensor_frame.time_s, head))

    _, original_joints = track_frames(tracker, sensor_frames[:40])
    _, transformed_joints = track_frames(tracker, map(transform_frame, sensor_frames[:40]))
    np.testing.assert_allclose(transformed_joints, original_joints @ rotation.T + translation, atol=2e-3)


def test_wrists_match_tracked_positions(tracker, sensor_frames, ground_truth_joints):
    _, joints = track_frames(tracker, add_wrist_tracking(remove_images(sensor_frames), ground_truth_joints))
    errors_m = np.linalg.norm(joints[:, WRISTS] - ground_truth_joints[:, WRISTS], axis=-1)
    assert np.median(errors_m) < 0.001
    assert errors_m.mean() < 0.008


def test_wrists_match_tracked_orientations(tracker):
    head = Placement((0, 1.54, 0), IDENTITY_XYZW)
    # Both hands are extended forward, with the palms down and the fingers along −Z.
    wrists = [
        Placement((x, 1.2, -0.3), convert_rotvec_to_quaternion(np.array([0, yaw, 0])))
        for x, yaw in ((-0.2, 1.57), (0.2, -1.57))
    ]
    poses, _ = track_frames(tracker, [make_tracking_frame(index / FPS, head, *wrists) for index in range(FPS)])
    global_rotations, _ = poses[-1].compute_forward_kinematics(SKELETON.joints)
    np.testing.assert_allclose(global_rotations[WRISTS], [wrist.rotation for wrist in wrists], atol=0.1)


@pytest.mark.parametrize(
    "lost_inputs",
    [{"front"}, {"back"}, {"front", "back"}, {"wrists"}, {"head"}, {"front", "back", "head"}],
    ids=lambda names: "+".join(sorted(names)),
)
def test_pose_is_continuous_across_input_dropout(tracker, sensor_frames, ground_truth_joints, lost_inputs):
    dropout_start = 50
    dropout_end = 110
    recovery_end = 160

    def remove_lost_inputs(sensor_frame):
        images = {name: image for name, image in sensor_frame.frames.items() if name not in lost_inputs}
        return SensorFrame(sensor_frame.time_s, images, None if "head" in lost_inputs else sensor_frame.tracking)

    stream = add_wrist_tracking(sensor_frames, ground_truth_joints) if "wrists" in lost_inputs else list(sensor_frames)
    stream[dropout_start:dropout_end] = map(remove_lost_inputs, sensor_frames[dropout_start:dropout_end])
    poses, joints = track_frames(tracker, stream)

    assert_poses_valid(poses, joints)
    max_displacement_m = compute_max_displacement_m(ground_truth_joints) + 0.04
    assert compute_max_displacement_m(joints[dropout_start - 1 : dropout_start + 12]) < max_displacement_m
    assert compute_max_displacement_m(joints[dropout_end - 1 : dropout_end + 12]) < max_displacement_m
    errors_m = np.linalg.norm(joints[:, BODY_JOINTS] - ground_truth_joints, axis=-1)
    assert errors_m[recovery_end:].mean() < 0.07


@pytest.mark.parametrize("fps", [15, 60, 72, 90])
def test_pose_does_not_depend_on_frame_rate(tracker, sensor_frames, ground_truth_joints, fps):
    samples = [sensor_frame.tracking for sensor_frame in add_wrist_tracking(sensor_frames, ground_truth_joints)]

    def sample_joints_at_3_hz(frame_rate):
        times_s = np.arange(5 * frame_rate) / frame_rate
        stream = [SensorFrame(time_s, {}, interpolate_tracking(samples, time_s)) for time_s in times_s]
        _, joints = track_frames(tracker, stream)
        return joints[:: frame_rate // 3]

    assert np.linalg.norm(sample_joints_at_3_hz(fps) - sample_joints_at_3_hz(FPS), axis=-1).mean() < 0.02


def make_empty_room_image(image):
    """Tile the part of `image` that shows only the room: the top of the front view, or the bottom of the back view."""
    is_front_view = image[20:60, 170:214].mean() > 25
    room = image[:120] if is_front_view else image[:263:-1]
    return cv2.resize(np.vstack([room, room[::-1]]), (384, 384))


def make_color_bars(image):
    colors = [(1, 1, 1), (1, 1, 0), (0, 1, 1), (0, 1, 0), (1, 0, 1), (1, 0, 0), (0, 0, 1)]
    return cv2.resize(191 * np.array([colors], np.uint8), image.shape[1::-1], interpolation=cv2.INTER_NEAREST)


def make_third_person_image(image):
    """Return scikit-image's public-domain portrait of an astronaut."""
    return cv2.resize(skimage.data.astronaut(), image.shape[1::-1], interpolation=cv2.INTER_AREA)


@pytest.mark.parametrize(
    "replace_image",
    [
        pytest.param(np.zeros_like, id="black"),
        pytest.param(lambda image: np.full_like(image, 255), id="overexposed"),
        pytest.param(lambda image: np.full_like(image, (120, 50, 40)), id="covered"),
        pytest.param(make_empty_room_image, id="empty room"),
        pytest.param(make_color_bars, id="color bars"),
        pytest.param(make_third_person_image, id="third person"),
    ],
)
def test_confidence_falls_when_images_show_no_subject(tracker, sensor_frames, replace_image):
    empty_frames = [
        replace(frame, frames={name: replace_image(image) for name, image in frame.frames.items()})
        for frame in sensor_frames[20:40]
    ]
    poses, _ = track_frames(tracker, sensor_frames[:20] + empty_frames)
    assert poses[19].confidence > 0.9
    assert poses[-1].confidence < 0.4


def test_confidence_falls_as_rig_faults_raise_error(tracker):
    (recording,) = find_labeled_recordings([SAMPLES["presenting"]])
    metrics = [evaluate_rig_fault(tracker, recording, fault) for fault in RIG_FAULTS]
    errors_mm, confidence = np.array([[row["All"], row["Confidence"]] for row in metrics]).T
    assert compute_rank_correlation(confidence, errors_mm) < -0.6
    assert confidence.min() == pytest.approx(0.1, abs=0.01)
    assert confidence[errors_mm > 150].max() < confidence[0] - 0.05


def compute_headset_transforms(poses):
    """Return the rotations (frames, 3, 3) and the positions (frames, 3) of the headset in `poses`."""
    transforms = [
        SKELETON.compute_headset_transform(*pose.compute_forward_kinematics(SKELETON.joints)) for pose in poses
    ]
    return map(np.array, zip(*transforms, strict=True))


def test_untracked_head_has_tilt_and_height_from_images(tracker, sensor_frames):
    poses, joints = track_frames(tracker, [replace(sensor_frame, tracking=None) for sensor_frame in sensor_frames])
    rotations, positions = compute_headset_transforms(poses)
    heads = [sensor_frame.tracking.head for sensor_frame in sensor_frames]
    true_up_directions = np.array([head.rotation[1] for head in heads])
    errors_deg = np.degrees(np.arccos(np.vecdot(rotations[:, 1], true_up_directions).clip(max=1)))
    level_errors_deg = np.degrees(np.arccos(true_up_directions[:, 1]))
    assert errors_deg.mean() < min(6, 0.6 * level_errors_deg.mean())
    assert np.abs(positions[:, 1] - [head.position[1] for head in heads]).mean() < 0.04
    assert np.abs(joints[:, ANKLES, 1].min(1) - SKELETON.joints[ANKLES[0], 1]).mean() < 0.02


def test_orientation_only_tracking_turns_head_and_keeps_feet_on_floor(tracker, sensor_frames):
    stream = [
        replace(frame, tracking=Tracking(frame.time_s, head_orientation_xyzw=frame.tracking.head.orientation_xyzw))
        for frame in sensor_frames
    ]
    poses, joints = track_frames(tracker, stream)
    rotations, _ = compute_headset_transforms(poses)
    np.testing.assert_allclose(rotations, [frame.tracking.head.rotation for frame in sensor_frames], atol=1e-5)
    assert np.abs(joints[:, ANKLES, 1].min(1) - SKELETON.joints[ANKLES[0], 1]).mean() < 0.02


def test_served_arms_follow_confident_keypoints(tracker, sensor_frames):
    """The keypoints of one arm are moved to where the fusion network does not expect them."""
    sensor_frame = sensor_frames[40]
    (detections,) = tracker.detect_keypoints([(REFERENCE_RIG, sensor_frame)])
    left_arm = [ELBOWS[0], WRISTS[0]]
    detections.points[0, left_arm] = detections.points[0, left_arm] @ convert_rotvec_to_matrix(np.array([0, 0.15, 0]))
    state = TrackerState(REFERENCE_RIG, BETAS)
    for index in range(3 * FPS):
        (pose,) = tracker.track_detections([(state, replace(sensor_frame, time_s=index / FPS))], [detections])
    global_rotations, joints = pose.compute_forward_kinematics(SKELETON.joints)
    in_headset = SKELETON.transform_to_headset(joints[left_arm], global_rotations, joints)
    served = (in_headset - REFERENCE_RIG.front.position) @ CANONICAL_VIEWS["front"].head_from_view
    cosines = np.vecdot(normalize_vectors(served), normalize_vectors(detections.points[0, left_arm]))
    assert np.degrees(np.arccos(cosines)).mean() < 1.5


def test_pose_becomes_idle_without_inputs(tracker, sensor_frames):
    poses, joints = track_frames(tracker, sensor_frames[:60] + [SensorFrame(2 + index / 10) for index in range(25)])
    assert poses[-1].confidence == 0
    np.testing.assert_allclose(joints[-1], joints[-8], atol=1e-6)
    assert (joints[-1, WRISTS, 1] < joints[-1, SHOULDERS, 1] - 0.3).all()


def test_planted_feet_do_not_slide_while_head_sways(tracker):
    positions = [(0.03 * np.sin(index / 12), 1.53, 0.02 * np.cos(index / 17)) for index in range(240)]
    stream = [
        make_tracking_frame(index / FPS, Placement(position, IDENTITY_XYZW)) for index, position in enumerate(positions)
    ]
    _, joints = track_frames(tracker, stream)
    horizontal_toe_positions = joints[60:, TOES, ::2]
    speeds_m_per_s = FPS * np.linalg.norm(np.diff(horizontal_toe_positions, axis=0), axis=-1)
    assert np.median(speeds_m_per_s) < 0.005


def test_stationary_subject_does_not_drift_in_two_minutes(tracker):
    head = Placement((0, 1.62, 0), (-0.05, 0, 0, 1))
    state = TrackerState(Rig())
    poses = [tracker.track_batch([(state, make_tracking_frame(index / 15, head))])[0] for index in range(1800)]
    joints = MotionSequence.from_poses(poses[150:], state.posed_betas).compute_joint_positions()
    assert np.ptp(joints, axis=0).max() < 0.05
    assert load_body_model().compute_skeleton(state.betas).eyes[1] == pytest.approx(1.63, abs=0.04)


def test_poses_are_valid_for_random_tracking(tracker, sensor_frames):
    rng = np.random.default_rng(0)

    def make_random_placement():
        position = rng.normal(size=3) * rng.choice([0, 1, 100])
        return Placement(position, convert_rotvec_to_quaternion(rng.normal(size=3) * 2)) if rng.random() < 0.8 else None

    stream = []
    for index, time_s in enumerate(np.cumsum(rng.choice([0, 1e-5, 0.03, 0.03, -0.2, 40], 300))):
        images = sensor_frames[0].frames if index % 7 == 0 else {}
        placements = [make_random_placement() for _ in range(3)]
        stream.append(SensorFrame(time_s, images, Tracking(time_s, *placements)))
    assert_poses_valid(*track_frames(tracker, stream))
