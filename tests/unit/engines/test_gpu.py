"""Tests that run the real TensorRT on a real GPU."""

import numpy as np
import pytest

from egocast import Recording
from egocast_cli.main import main
from egocast_engines.motion import MotionSequence
from egocast_engines.runtime.selection import get_tensorrt_unavailable_reason
from egocast_engines.samples import SAMPLES
from egocast_engines.tracker import Tracker, TrackerState

pytestmark = [
    pytest.mark.gpu,
    pytest.mark.skipif(bool(get_tensorrt_unavailable_reason()), reason=str(get_tensorrt_unavailable_reason())),
]


@pytest.fixture(autouse=True)
def cache_directory(isolated_environment, monkeypatch, tmp_path_factory):
    """One engine cache for the whole session, since building is slow."""
    directory = tmp_path_factory.getbasetemp() / "engines"
    monkeypatch.setenv("EGOCAST_ENGINE_CACHE", str(directory))
    monkeypatch.setenv("EGOCAST_RUNTIME", "tensorrt")
    return directory


def test_built_engines_pass_check_without_rebuild(cache_directory):
    def read_modification_times():
        return {path: path.stat().st_mtime_ns for path in cache_directory.glob("*.engine")}

    assert main(["engines", "build"]) == 0
    modification_times = read_modification_times()
    assert modification_times
    assert main(["engines", "check"]) == 0
    assert read_modification_times() == modification_times


def compute_max_error_m(subject_count, sensor_frames, ground_truth_joints):
    """Track one recording as a batch of `subject_count` subjects, and return the largest mean joint error."""
    tracker = Tracker()
    rig = Recording.open(SAMPLES["explaining"]).rig
    states = [TrackerState(rig) for _ in range(subject_count)]
    steps = [tracker.track_batch([(state, sensor_frame) for state in states]) for sensor_frame in sensor_frames]
    errors_m = []
    for state, poses in zip(states, zip(*steps, strict=True), strict=True):
        joints = MotionSequence.from_poses(poses, state.posed_betas).compute_joint_positions()
        errors_m.append(np.linalg.norm(joints[:, :22] - ground_truth_joints, axis=-1).mean())
    return max(errors_m)


@pytest.mark.parametrize("subject_count", [1, 5, 40])
def test_tracker_error_is_within_2_mm_of_cpu(subject_count, sensor_frames, ground_truth_joints, monkeypatch):
    gpu_error_m = compute_max_error_m(subject_count, sensor_frames, ground_truth_joints)
    monkeypatch.setenv("EGOCAST_RUNTIME", "cpu")
    assert gpu_error_m < compute_max_error_m(1, sensor_frames, ground_truth_joints) + 0.002
