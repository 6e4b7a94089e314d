"""Tests of runtime selection, the derived FP32 and FP16 graphs, and engine building. None needs a GPU."""

import os
import subprocess
import sys
from dataclasses import replace
from importlib import import_module
from unittest.mock import patch

import numpy as np
import onnx
import onnxruntime
import pytest
from onnx import TensorProto, helper, numpy_helper

from egocast.devices.tracking import Placement, Tracking
from egocast.errors import EgocastError, InputError
from egocast.recording.recording import Recording
from egocast_cli.main import main
from egocast_engines.motion import MotionSequence
from egocast_engines.paths import ASSETS_DIRECTORY, DEFAULT_MODEL_PATHS
from egocast_engines.runtime import Network, find_onnx_files, runtime_name, selection
from egocast_engines.runtime.cpu_runner import CpuRunner
from egocast_engines.runtime.precisions import build_fp16_model, full_precision
from egocast_engines.runtime.tensorrt_builder import build_engine, compute_batch_profile
from egocast_engines.runtime.verification import TOLERANCE, compute_error_from_fp32, generate_random_inputs
from egocast_engines.samples import SAMPLES
from egocast_engines.tracker import Tracker, TrackerState
from egocast_engines.tracker.canonical_views import CANONICAL_VIEWS
from support.processes import EGOCAST_COMMAND
from support.waiting import DEFAULT_TIMEOUT_S

pytestmark = pytest.mark.filterwarnings("ignore:.*Timing cache operations are no-ops in TensorRT-RTX")
for_each_network = pytest.mark.parametrize(
    "path", find_onnx_files(ASSETS_DIRECTORY), ids=lambda path: str(path.relative_to(ASSETS_DIRECTORY))
)

INT8_WEIGHTS = np.random.default_rng(0).integers(-127, 128, (40, 30), np.int8)
WEIGHT_SCALE = 0.01


class Fp16Simulator:
    """A runner that executes each node of the FP16 graph separately, so that every FP16 tensor is really rounded.

    Accumulation within a node is in FP32. Given the whole graph, ONNX Runtime would keep all tensors in FP32.
    """

    def __init__(self, path):
        self._model = build_fp16_model(path)
        self._initializers = {initializer.name: initializer for initializer in self._model.graph.initializer}
        self._node_runners = {}
        reference = CpuRunner.from_file(path)
        self.inputs = reference.inputs
        self.outputs = reference.outputs
        self.fp16_tensor_count = 0

    def _create_node_runner(self, node, node_inputs):
        inputs = [
            helper.make_tensor_value_info(name, helper.np_dtype_to_tensor_dtype(value.dtype), None)
            for name, value in node_inputs.items()
        ]
        outputs = [helper.make_empty_tensor_value_info(name) for name in node.output if name]
        initializers = [self._initializers[name] for name in set(node.input) if name in self._initializers]
        graph = helper.make_graph([node], "node", inputs, outputs, initializers)
        model = helper.make_model(graph, opset_imports=self._model.opset_import, ir_version=self._model.ir_version)
        return CpuRunner(model.SerializeToString())

    def run_inference(self, outputs, inputs):
        tensors = dict(inputs)
        for index, node in enumerate(self._model.graph.node):
            node_inputs = {name: tensors[name] for name in node.input if name in tensors}
            if index not in self._node_runners:
                self._node_runners[index] = self._create_node_runner(node, node_inputs)
            runner = self._node_runners[index]
            tensors.update(zip(runner.outputs, runner.run_inference(runner.outputs, node_inputs), strict=True))
        self.fp16_tensor_count = sum(tensor.dtype == np.float16 for tensor in tensors.values())
        return [tensors[name] for name in outputs]


def create_fp32_runner(path):
    return CpuRunner(full_precision(path).SerializeToString())


def track_joints(create_runner, sensor_frames, offset_m=0):
    """Track with every network on `create_runner(path)`, and with the subject moved by `offset_m` along X."""
    with patch("egocast_engines.runtime.network._create_runner", lambda path, _: create_runner(path)):
        tracker = Tracker()
    state = TrackerState(Recording.open(SAMPLES["explaining"]).rig)
    poses = []
    for sensor_frame in sensor_frames:
        head = sensor_frame.tracking.head
        head = Placement(head.position + np.array([offset_m, 0, 0]), head.orientation_xyzw)
        poses += tracker.track_batch([(state, replace(sensor_frame, tracking=Tracking(sensor_frame.time_s, head)))])
    return MotionSequence.from_poses(poses, state.posed_betas).compute_joint_positions()


@pytest.fixture
def linear_network_path(tmp_path):
    """A network of one linear layer, from `points` to `values`, whose weights are stored in int8."""
    input_size, output_size = INT8_WEIGHTS.shape
    nodes = [
        helper.make_node("DequantizeLinear", ["int8_weights", "scales"], ["weights"], axis=1),
        helper.make_node("MatMul", ["points", "weights"], ["values"]),
    ]
    inputs = [helper.make_tensor_value_info("points", TensorProto.FLOAT, ["batch", input_size])]
    outputs = [helper.make_tensor_value_info("values", TensorProto.FLOAT, ["batch", output_size])]
    initializers = [
        numpy_helper.from_array(INT8_WEIGHTS, "int8_weights"),
        numpy_helper.from_array(np.full(output_size, WEIGHT_SCALE, np.float32), "scales"),
    ]
    graph = helper.make_graph(nodes, "linear", inputs, outputs, initializers)
    path = tmp_path / "linear.onnx"
    onnx.save(helper.make_model(graph, opset_imports=[helper.make_opsetid("", 20)], ir_version=10), path)
    return path


@pytest.fixture(scope="module")
def tensorrt_rtx():
    if sys.platform != "linux":
        pytest.skip("TensorRT-RTX is installed only on Linux")
    return import_module("tensorrt_rtx")


@pytest.fixture
def without_gpu_extra(monkeypatch):
    monkeypatch.setattr(selection, "find_spec", lambda _: None)
    selection.get_tensorrt_unavailable_reason.cache_clear()
    yield
    selection.get_tensorrt_unavailable_reason.cache_clear()


@for_each_network
def test_fp16_graph_builds_with_tensorrt_rtx(tensorrt_rtx, path):
    model = build_fp16_model(path)
    onnx.checker.check_model(model, full_check=True)
    engine, _ = build_engine(tensorrt_rtx, path.name, model, b"corrupt timing cache")
    assert len(engine) > sum(len(initializer.raw_data) for initializer in model.graph.initializer) / 2


def test_build_error_names_network(tensorrt_rtx, linear_network_path):
    model = build_fp16_model(linear_network_path)
    assert build_engine(tensorrt_rtx, "linear", model)[0]
    # This bypasses the cast, so that MatMul gets one FP32 and one FP16 input.
    next(node for node in model.graph.node if node.op_type == "MatMul").input[0] = "points"
    with pytest.raises(EgocastError, match=r"TensorRT .* mixed"):
        build_engine(tensorrt_rtx, "mixed", model)


@for_each_network
def test_fp16_graph_is_within_half_of_tolerance(path):
    simulator = Fp16Simulator(path)
    assert 0 < compute_error_from_fp32(path, simulator, generate_random_inputs(simulator, 2)) < TOLERANCE / 2
    assert simulator.fp16_tensor_count > 0


def test_fp16_moves_joints_under_2_mm_far_from_origin(sensor_frames):
    fp16_joints = track_joints(Fp16Simulator, sensor_frames, offset_m=100)
    fp32_joints = track_joints(create_fp32_runner, sensor_frames, offset_m=100)
    errors_mm = 1000 * np.linalg.norm(fp16_joints - fp32_joints, axis=-1)
    print(f"FP16 moves a joint by {errors_mm.mean():.2f} mm on average, and {errors_mm.max():.2f} mm at most")
    assert 0 < errors_mm.max() < 2


def test_int8_adds_under_1_mm_of_error(sensor_frames, ground_truth_joints):
    def compute_error_m(create_runner):
        return np.linalg.norm(track_joints(create_runner, sensor_frames)[:, :22] - ground_truth_joints, axis=-1).mean()

    int8_error_m = compute_error_m(CpuRunner.from_file)
    fp32_error_m = compute_error_m(create_fp32_runner)
    assert int8_error_m != fp32_error_m
    assert int8_error_m < fp32_error_m + 0.001


@pytest.mark.parametrize("view_name", CANONICAL_VIEWS)
def test_detector_convolutions_fuse_to_reduced_range_int8(view_name, tmp_path):
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_EXTENDED
    options.optimized_model_filepath = str(tmp_path / "fused.onnx")
    onnxruntime.InferenceSession(DEFAULT_MODEL_PATHS.get_path(view_name), options, ["CPUExecutionProvider"])
    graph = onnx.load(tmp_path / "fused.onnx").graph
    initializers = {initializer.name: numpy_helper.to_array(initializer) for initializer in graph.initializer}
    kernels = [initializers[node.input[3]] for node in graph.node if node.op_type == "QLinearConv"]
    assert len(kernels) >= 14
    assert max(np.abs(kernel).max() for kernel in kernels) <= 64


@pytest.mark.parametrize("create_runner", [CpuRunner.from_file, Fp16Simulator], ids=["CPU", "FP16"])
def test_weights_stored_in_int8_are_dequantized(linear_network_path, create_runner):
    points = np.random.default_rng(1).random((5000, 40), np.float32)
    (values,) = create_runner(linear_network_path).run_inference(["values"], {"points": points})
    np.testing.assert_allclose(values, points @ (INT8_WEIGHTS * WEIGHT_SCALE), atol=2e-2)


def test_fp16_graph_stores_only_fp16_weights(linear_network_path):
    initializers = build_fp16_model(linear_network_path).graph.initializer
    assert [initializer.data_type for initializer in initializers] == [TensorProto.FLOAT16]


@pytest.mark.parametrize(("item_size", "expected"), [(128 * 128 * 3, (1, 4, 32)), (40, (1, 2048, 16384))])
def test_batch_profile_scales_with_input_size(linear_network_path, item_size, expected):
    model = onnx.load(linear_network_path)
    model.graph.input[0].type.tensor_type.shape.dim[1].dim_value = item_size
    assert compute_batch_profile(model) == expected


@pytest.mark.parametrize("content", [b"", b"version https://git-lfs.github.com/spec/v1\n"], ids=["empty", "text"])
def test_invalid_network_file_raises_input_error(tmp_path, content):
    (tmp_path / "front.onnx").write_bytes(content)
    with pytest.raises(InputError, match=r"front\.onnx is not a valid ONNX model"):
        Network(tmp_path / "front.onnx")


@pytest.mark.usefixtures("without_gpu_extra")
def test_auto_selects_cpu_without_gpu_extra():
    assert runtime_name() == "cpu"


@pytest.mark.usefixtures("without_gpu_extra")
def test_build_command_without_gpu_extra_names_install_command(capsys):
    assert main(["engines", "build"]) == 1
    assert "pip install '.[gpu]'" in capsys.readouterr().err


@pytest.mark.usefixtures("without_gpu_extra")
def test_requiring_tensorrt_without_gpu_extra_raises(monkeypatch):
    monkeypatch.setenv("EGOCAST_RUNTIME", "tensorrt")
    with pytest.raises(EgocastError, match="TensorRT is unavailable: tensorrt is missing"):
        Tracker()


def test_unknown_runtime_raises_input_error(monkeypatch):
    monkeypatch.setenv("EGOCAST_RUNTIME", "cuda")
    with pytest.raises(InputError, match="must be auto, cpu or tensorrt"):
        Tracker()


@pytest.mark.usefixtures("tensorrt_rtx")
def test_serve_without_gpu_fails_before_importing_tensorrt(tmp_path, monkeypatch):
    (tmp_path / "tensorrt.py").write_text("raise SystemExit('TensorRT was imported')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    monkeypatch.setenv("EGOCAST_RUNTIME", "tensorrt")
    result = subprocess.run(
        [*EGOCAST_COMMAND, "serve", "--port", "0"], capture_output=True, text=True, timeout=DEFAULT_TIMEOUT_S
    )
    assert result.returncode == 1
    assert "TensorRT is unavailable: no GPU was found" in result.stderr
