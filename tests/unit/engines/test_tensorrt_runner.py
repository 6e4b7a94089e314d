"""Tests of buffers, batching and the engine cache, with fakes. test_gpu.py runs the real TensorRT."""

import gc
import shutil

import numpy as np
import pytest

from egocast.errors import EgocastError
from egocast_cli.main import main
from egocast_engines.paths import DEFAULT_MODEL_PATHS
from egocast_engines.runtime import Network, runtime_name
from egocast_engines.runtime.cpu_runner import CpuRunner
from egocast_engines.runtime.precisions import build_fp16_model
from egocast_engines.runtime.selection import get_tensorrt_unavailable_reason
from egocast_engines.runtime.verification import generate_random_inputs
from support.fake_tensorrt import FakeTensorRt

FUSER_PATH = DEFAULT_MODEL_PATHS.get_path("fuser")
BACK_PATH = DEFAULT_MODEL_PATHS.get_path("back")

pytest.importorskip("cuda.bindings", reason="CUDA's bindings are installed only on Linux")


@pytest.fixture
def cache_directory(tmp_path):
    return tmp_path / "engines"


@pytest.fixture(autouse=True)
def tensorrt(monkeypatch, cache_directory):
    fake = FakeTensorRt()
    fake.install_fakes(monkeypatch)
    monkeypatch.setenv("EGOCAST_ENGINE_CACHE", str(cache_directory))
    get_tensorrt_unavailable_reason.cache_clear()
    yield fake
    get_tensorrt_unavailable_reason.cache_clear()


@pytest.fixture
def only_fuser_shipped(monkeypatch):
    monkeypatch.setattr("egocast_engines.runtime.find_onnx_files", lambda _: [FUSER_PATH])
    monkeypatch.setattr("egocast_engines.tracker.models.TRACKER_MODELS", ())


def test_auto_selects_tensorrt_when_available():
    assert runtime_name() == "tensorrt"


def test_auto_selects_cpu_when_tensorrt_is_too_old(tensorrt):
    tensorrt.__version__ = "10.13.3.9"
    assert runtime_name() == "cpu"


def test_requiring_old_tensorrt_names_both_versions(tensorrt, monkeypatch):
    tensorrt.__version__ = "10.13.3.9"
    monkeypatch.setenv("EGOCAST_RUNTIME", "tensorrt")
    with pytest.raises(EgocastError, match=r"TensorRT 10\.13\.3\.9 is installed, but version 11 is required"):
        Network(FUSER_PATH)


def test_get_input_shape_omits_batch_axis():
    assert Network(FUSER_PATH).get_input_shape("heading") == (3, 3)


@pytest.mark.parametrize("can_capture", [True, False])
def test_padded_and_split_batches_match_cpu(tensorrt, can_capture):
    tensorrt.cuda.can_capture = can_capture
    network = Network(FUSER_PATH)
    reference = CpuRunner(build_fp16_model(FUSER_PATH).SerializeToString())
    batches = [generate_random_inputs(reference, batch_size) for batch_size in (4, 1, 3, 11)]
    output_names = ["next_state", "reach"]

    # All batches run first, so that a result that aliases a buffer would be overwritten.
    results = [network.run_inference(output_names, **inputs) for inputs in batches]

    for inputs, outputs in zip(batches, results, strict=True):
        for actual, expected in zip(outputs, reference.run_inference(output_names, inputs), strict=True):
            np.testing.assert_allclose(actual, expected, atol=5e-3)


@pytest.mark.parametrize(("channel_count", "dtype"), [(1, np.uint8), (3, np.float32)])
def test_input_with_wrong_shape_or_dtype_is_rejected(channel_count, dtype):
    network = Network(BACK_PATH)
    height, width, _ = network.get_input_shape("pictures")
    with pytest.raises(ValueError, match=rf"back.onnx requires the input pictures as uint8 \(1, {height}, {width}, 3"):
        network.run_inference(["person"], pictures=np.zeros((1, height, width, channel_count), dtype))


@pytest.mark.parametrize("memory_kind", ["host_allocations", "device_allocations"])
def test_memory_is_freed_with_network(tensorrt, memory_kind):
    allocations = getattr(tensorrt.cuda, memory_kind)
    network = Network(FUSER_PATH)
    assert allocations
    del network
    gc.collect()
    assert not allocations


@pytest.mark.parametrize("change", ["corrupt engine", "GPU model", "TensorRT version", "network"])
def test_cached_engine_is_rebuilt_once_after_change(tensorrt, tmp_path, cache_directory, change):
    path = shutil.copy(FUSER_PATH, tmp_path / "network.onnx")
    Network(path)
    match change:
        case "corrupt engine":
            next(cache_directory.glob("*.engine")).write_bytes(b"corrupt")
        case "GPU model":
            tensorrt.cuda.gpu_name = b"Another GPU"
        case "TensorRT version":
            tensorrt.__version__ = "11.1.0"
        case "network":
            shutil.copy(BACK_PATH, path)
    Network(path)
    Network(path)
    assert len(tensorrt.built_names) == 2


def test_builds_share_one_timing_cache(cache_directory):
    Network(FUSER_PATH)
    Network(BACK_PATH)
    (timings_path,) = cache_directory.glob("*.timings")
    assert timings_path.read_bytes() == b"fuser.onnx" + b"back.onnx"


def test_unwritable_cache_error_names_variable(cache_directory):
    cache_directory.touch()
    with pytest.raises(EgocastError, match=r"cannot write to .*set EGOCAST_ENGINE_CACHE"):
        Network(FUSER_PATH)


@pytest.mark.usefixtures("only_fuser_shipped")
def test_check_command_reuses_engine_from_build_command(tensorrt, capsys):
    assert main(["engines", "build"]) == 0
    assert main(["engines", "check"]) == 0
    assert tensorrt.built_names == ["fuser.onnx"]
    assert capsys.readouterr().out.count("fuser.onnx") == 4


@pytest.mark.usefixtures("only_fuser_shipped")
@pytest.mark.parametrize("output_error", [0.1, np.nan])
def test_check_command_fails_for_faulty_engine(tensorrt, capsys, output_error):
    tensorrt.output_error = output_error
    assert main(["engines", "check"]) == 1
    assert "the error exceeds 2% for tracker/fuser.onnx" in capsys.readouterr().err
