"""Tests of training, fine-tuning and exporting the tracker's networks."""

import os
import socket
import subprocess
import sys

import numpy as np
import pytest
import torch

from egocast_cli.main import main
from egocast_engines.paths import DEFAULT_MODEL_PATHS, ModelPaths
from egocast_engines.runtime.cpu_runner import CpuRunner
from egocast_engines.runtime.precisions import full_precision
from egocast_engines.samples import SAMPLES
from egocast_engines.tracker import Tracker
from egocast_engines.tracker.models import TRACKER_MODELS
from egocast_training.datasets.labeled_recordings import LabeledRecording
from egocast_training.datasets.recording_shards import convert_recording_to_shard
from egocast_training.evaluation.tracker import DEFAULT_INPUTS, evaluate_recording
from egocast_training.export.tracker_export import load_keypoint_detector
from egocast_training.tasks.fine_tuning import create_fine_tuning_task
from support.basic_weights import write_basic_weights

TIMEOUT_S = 900


@pytest.fixture(scope="module")
def labeled_recording():
    return LabeledRecording.from_directory(SAMPLES["explaining"])


def compute_error_mm(tracker, labeled_recording):
    return evaluate_recording(tracker, labeled_recording, [DEFAULT_INPUTS])[DEFAULT_INPUTS.name]["All"]


@pytest.mark.slow
def test_packed_source_trains_every_network_offline_and_without_pyav(source, labeled_recording, tmp_path):
    assert main(["dataset", str(source), "-o", str(tmp_path / "pack"), "--pack"]) == 0
    (tmp_path / "av.py").write_text("raise ImportError")
    python_path = os.pathsep.join([str(tmp_path), os.environ.get("PYTHONPATH", "")])
    environment = os.environ | {"PYTHONPATH": python_path, "HF_HUB_OFFLINE": "1", "HF_HOME": str(tmp_path / "empty")}
    command = [
        "-m",
        "egocast_training",
        tmp_path / "pack",
        "-o",
        tmp_path,
        "--networks",
        "tracker",
        "--minutes",
        "0.05",
    ]
    subprocess.run([sys.executable, *command], check=True, timeout=TIMEOUT_S, env=environment)
    names = {path.stem for path in tmp_path.glob("*.onnx")}
    assert names == {"front", "back", "fuser", "front_accurate", "fuser_accurate"}
    for model in TRACKER_MODELS:
        tracker = Tracker(model_paths=ModelPaths(tmp_path), model=model, look_ahead=model == "accurate")
        # After a few steps, the networks can only place a body under the head.
        assert compute_error_mm(tracker, labeled_recording) < 600


def test_shipped_detector_loads_into_torch():
    path = DEFAULT_MODEL_PATHS.get_path("back")
    images = np.random.default_rng(0).integers(0, 255, (3, 64, 64, 3), np.uint8)
    (expected,) = CpuRunner(full_precision(path).SerializeToString()).run_inference(["keypoints"], {"pictures": images})
    with torch.no_grad():
        actual = load_keypoint_detector("back", path)(torch.tensor(images)).keypoints
    np.testing.assert_allclose(actual, expected, atol=2e-3)


@torch.no_grad()
def compute_back_detector_loss(path, shard):
    task = create_fine_tuning_task(load_keypoint_detector("back", path), [[shard]])
    batches = task.iterate_batches(10**6, torch.device("cpu"))
    return np.mean([task.compute_losses(next(batches))["loss"] for _ in range(4)])


def test_fine_tuning_version_0_1_weights_lowers_loss(labeled_recording, tmp_path):
    initial_directory = write_basic_weights(tmp_path / "initial")
    recording_directory = tmp_path / "recording"
    recording_directory.mkdir()
    for name in ("back.mp4", "rig.json", "tracking.csv", "truth.npz"):
        (recording_directory / name).symlink_to(SAMPLES["explaining"] / name)
    arguments = ["--recordings", recording_directory, "--weights", initial_directory, "-o", tmp_path / "tuned"]
    assert main(["train", *map(str, arguments), "--minutes", "0.2"]) == 0

    shard = convert_recording_to_shard(labeled_recording)
    tuned_loss = compute_back_detector_loss(tmp_path / "tuned" / "back.onnx", shard)
    assert tuned_loss < 0.9 * compute_back_detector_loss(initial_directory / "back.onnx", shard)
    assert (tmp_path / "tuned" / "fuser.onnx").read_bytes() == (initial_directory / "fuser.onnx").read_bytes()
    assert compute_error_mm(Tracker(model_paths=ModelPaths(tmp_path / "tuned")), labeled_recording) < 70


@pytest.mark.slow
def test_fine_tuning_under_torchrun_updates_weights(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    torchrun = ["-m", "torch.distributed.run", "--nproc-per-node=2", "--master-addr=127.0.0.1", f"--master-port={port}"]
    command = ["-m", "egocast_cli", "train", "--recordings", SAMPLES["explaining"], "-o", tmp_path, "--minutes", "0.05"]
    environment = os.environ | {"GLOO_SOCKET_IFNAME": "lo"}
    subprocess.run([sys.executable, *torchrun, *command], check=True, timeout=TIMEOUT_S, env=environment)
    shipped = load_keypoint_detector("front", DEFAULT_MODEL_PATHS.get_path("front"))
    tuned = torch.load(tmp_path / "front-tuned.pt")["model"]
    assert not torch.equal(tuned["out_heat.weight"], shipped.out_heat.weight)
    assert (tmp_path / "front.onnx").exists()
