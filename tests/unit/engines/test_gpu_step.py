"""Tests of the tracking step as one CUDA graph, without a GPU. test_gpu.py runs it on one."""

from dataclasses import replace
from importlib import import_module

import numpy as np
import pytest

from egocast.devices.rig import REFERENCE_RIG
from egocast.errors import EgocastError
from egocast_engines.paths import ModelPaths
from egocast_engines.runtime.selection import get_tensorrt_unavailable_reason
from egocast_engines.runtime.tracing import ELEMENTWISE_OPERATIONS
from egocast_engines.tracker import Tracker, TrackerState
from support.basic_weights import write_basic_weights
from support.fake_tensorrt import FakeTensorRt, compile_kernel_for_host

pytest.importorskip("cuda.bindings", reason="CUDA's bindings are installed only on Linux")
from egocast_engines.runtime import cuda_kernels
from egocast_engines.runtime.cuda_kernels import compile_kernel


@pytest.fixture
def tensorrt(monkeypatch, tmp_path):
    fake = FakeTensorRt()
    fake.install_fakes(monkeypatch)
    monkeypatch.setenv("EGOCAST_ENGINE_CACHE", str(tmp_path / "engines"))
    get_tensorrt_unavailable_reason.cache_clear()
    yield fake
    get_tensorrt_unavailable_reason.cache_clear()


def vary_inputs(frame, index):
    """Return five subjects' inputs, which is more than one batch of the fake engines."""
    return [
        frame,
        replace(frame, tracking=None),
        replace(frame, frames={}),
        replace(frame, frames={"back": frame.frames["back"]}),
        frame if index % 3 else replace(frame, frames={}, tracking=None),
    ]


@pytest.mark.parametrize(
    ("model", "is_basic"), [("fast", False), pytest.param("accurate", True, marks=pytest.mark.slow)]
)
def test_graph_gives_the_poses_of_separate_stages(tensorrt, tmp_path, sensor_frames, model, is_basic):
    model_paths = ModelPaths(write_basic_weights(tmp_path / "weights") if is_basic else None)
    tracker = Tracker(model_paths=model_paths, model=model)
    graph_states = [TrackerState(REFERENCE_RIG) for _ in range(5)]
    staged_states = [TrackerState(REFERENCE_RIG) for _ in range(5)]
    for index, sensor_frame in enumerate(sensor_frames[:5]):
        frames = vary_inputs(sensor_frame, index)
        tensorrt.cuda.graph_launch_count = 0
        poses = tracker.track_batch(list(zip(graph_states, frames, strict=True)))
        assert tensorrt.cuda.graph_launch_count == 2
        detections = tracker.detect_keypoints([(REFERENCE_RIG, frame) for frame in frames])
        expected_poses = tracker.track_detections(list(zip(staged_states, frames, strict=True)), detections)
        for pose, expected in zip(poses, expected_poses, strict=True):
            np.testing.assert_allclose(pose.rotvecs, expected.rotvecs, atol=5e-3)
            np.testing.assert_allclose(pose.pelvis, expected.pelvis, atol=1e-3)
            assert pose.confidence == pytest.approx(expected.confidence, abs=0.005)


def test_kernel_matches_numpy_for_every_traced_operation(tensorrt):
    def apply_operations(values):
        operands = values[:2], values[2:]
        results = [ufunc(*operands[: ufunc.nin]) for ufunc in ELEMENTWISE_OPERATIONS]
        simplified = [2 * values, values**2, values**2.5, 1 / values, np.minimum(values, np.inf)]
        return [np.concatenate([*results, *simplified, np.where(values > 0.5, values, -3)])]

    pipeline = import_module("egocast_engines.runtime.gpu_pipeline").GpuPipeline([ModelPaths(None).get_path("fuser")])
    values = np.array([0.25, 0.75, 0.5, 0.125])
    arguments = pipeline.add_input(values, np.float32)
    results = pipeline.add_function(apply_operations, arguments)
    pipeline.capture_graphs()
    arguments.write_row(2, values)
    pipeline.run_batch(3, results)
    np.testing.assert_allclose(results[0].read_row(2).values, apply_operations(values)[0])


@pytest.mark.slow
def test_nvrtc_compiles_every_kernel(tensorrt, monkeypatch):
    cubins = []

    def compile_for_both(source, architecture):
        cubins.append(compile_kernel(source, architecture))
        return compile_kernel_for_host(source, architecture)

    monkeypatch.setattr(cuda_kernels, "compile_kernel", compile_for_both)
    Tracker()
    assert cubins
    assert all(cubin.startswith(b"\x7fELF") and cuda_kernels.KERNEL_NAME.encode() in cubin for cubin in cubins)


def test_compilation_error_includes_the_log():
    with pytest.raises(EgocastError, match=r"(?s)NVRTC failed .* sm_90.*undefined_name"):
        compile_kernel("__global__ void kernel() { undefined_name(); }", "sm_90")
