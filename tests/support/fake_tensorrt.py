"""Fakes of TensorRT and CUDA, which run engines on ONNX Runtime and kernels as C++, in host memory.

They exercise egocast's handling of buffers, batches and the cache, and prove nothing about TensorRT itself. Copies and
runs are deferred until the stream is synchronized, which is the latest that a GPU could execute them.
"""

import ctypes
import subprocess
import sys
import tempfile
from enum import Enum
from importlib import import_module
from importlib.machinery import ModuleSpec
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType, SimpleNamespace

import numpy as np

from egocast_engines.runtime.cpu_runner import CpuRunner

Status = Enum("Status", "cudaSuccess cudaErrorStreamCaptureInvalidated")
_ENGINE_HEADER = b"fake"
_KERNEL_PRELUDE = """
#include <math.h>
#define __global__
struct Index { int x; };
Index blockIdx, blockDim, threadIdx;
"""


def compile_kernel_for_host(source, architecture):
    """Replaces egocast's `compile_kernel`, and returns a shared library."""
    with tempfile.TemporaryDirectory() as directory:
        path = Path(directory, "kernel.so")
        command = ["g++", "-shared", "-fPIC", "-x", "c++", "-", "-o", path]
        subprocess.run(command, input=_KERNEL_PRELUDE + source, text=True, check=True)
        return path.read_bytes()


class FakeDriver:
    """Replaces `cuda.bindings.driver`. A module is a shared library."""

    CUresult = SimpleNamespace(CUDA_SUCCESS=Status.cudaSuccess)

    def __init__(self, cuda):
        self._cuda = cuda

    def cuModuleLoadData(self, image):
        with tempfile.NamedTemporaryFile(suffix=".so") as file:
            Path(file.name).write_bytes(image)
            return Status.cudaSuccess, ctypes.CDLL(file.name)

    def cuModuleUnload(self, module):
        return (Status.cudaSuccess,)

    def cuModuleGetFunction(self, module, name):
        return Status.cudaSuccess, (module, module[name.decode()])

    def cuLaunchKernel(self, kernel, block_count, _y, _z, block_size, *other_arguments):
        module, function = kernel
        *_, (addresses, types), _ = other_arguments
        assert set(addresses) <= self._cuda.device_allocations.keys()
        function.argtypes = types

        def run_threads():
            for thread in range(block_count * block_size):
                indices = {"blockDim": block_size, "blockIdx": thread // block_size, "threadIdx": thread % block_size}
                for name, value in indices.items():
                    ctypes.c_int.in_dll(module, name).value = value
                function(*addresses)

        self._cuda.pending_operations.append(run_threads)
        return (Status.cudaSuccess,)


class FakeCuda:
    """Replaces `cuda.bindings.runtime`. Allocations are arrays, by address."""

    cudaError_t = Status
    cudaStreamNonBlocking = 1
    cudaMemcpyKind = SimpleNamespace(cudaMemcpyHostToDevice="to device", cudaMemcpyDeviceToHost="to host")
    cudaStreamCaptureMode = SimpleNamespace(cudaStreamCaptureModeThreadLocal=1)

    def __init__(self):
        self.gpu_name = b"Fake GPU"
        self.can_capture = True
        self.host_allocations = {}
        self.device_allocations = {}
        self.pending_operations = []
        self.graph_launch_count = 0

    @staticmethod
    def _allocate_memory(allocations, size):
        memory = np.full(size, 0xFF, np.uint8)
        allocations[memory.ctypes.data] = memory
        return Status.cudaSuccess, memory.ctypes.data

    def cudaGetDeviceProperties(self, device):
        return Status.cudaSuccess, SimpleNamespace(name=self.gpu_name, major=9, minor=0)

    def cudaMalloc(self, size):
        return self._allocate_memory(self.device_allocations, size)

    def cudaMallocHost(self, size):
        return self._allocate_memory(self.host_allocations, size)

    def cudaFree(self, address):
        del self.device_allocations[address]

    def cudaFreeHost(self, address):
        del self.host_allocations[address]

    def cudaStreamCreateWithFlags(self, flags):
        return Status.cudaSuccess, 1

    def cudaMemcpyAsync(self, destination, source, size, kind, stream):
        device_address, host_address = (destination, source) if kind == "to device" else (source, destination)
        assert size <= len(self.device_allocations[device_address])
        assert size <= len(self.host_allocations[host_address])
        self.pending_operations.append(lambda: ctypes.memmove(destination, source, size))
        return (Status.cudaSuccess,)

    def cudaStreamSynchronize(self, stream):
        while self.pending_operations:
            self.pending_operations.pop(0)()
        return (Status.cudaSuccess,)

    def cudaStreamBeginCapture(self, stream, mode):
        assert not self.pending_operations
        return (Status.cudaSuccess,)

    def cudaStreamEndCapture(self, stream):
        graph = self.pending_operations
        self.pending_operations = []
        return (Status.cudaSuccess, graph) if self.can_capture else (Status.cudaErrorStreamCaptureInvalidated, None)

    def cudaGraphInstantiate(self, graph, flags):
        return Status.cudaSuccess, graph

    def cudaGraphLaunch(self, graph, stream):
        self.pending_operations += graph
        self.graph_launch_count += 1
        return (Status.cudaSuccess,)

    def _return_success(self, *_):
        return (Status.cudaSuccess,)

    cudaStreamDestroy = cudaGraphDestroy = cudaGraphExecDestroy = cudaGetLastError = _return_success


class FakeContext:
    """Replaces `tensorrt.IExecutionContext`."""

    def __init__(self, engine):
        self._engine = engine
        self._cuda = engine.tensorrt.cuda
        self._addresses = {}
        self._batch_size = 0

    def set_device_memory(self, address, size):
        assert size <= len(self._cuda.device_allocations[address])

    def set_input_shape(self, name, shape):
        self._batch_size = shape[0]
        return self._batch_size <= self._engine.max_batch_size

    def get_tensor_shape(self, name):
        return self._batch_size, *self._engine.example_tensors[name].shape[1:]

    def set_tensor_address(self, name, address):
        self._addresses[name] = address
        return True

    def execute_async_v3(self, stream):
        runner = self._engine.runner
        tensors = {
            name: np.ndarray(
                self.get_tensor_shape(name), self._engine.get_tensor_dtype(name), self._cuda.device_allocations[address]
            )
            for name, address in self._addresses.items()
        }

        def run_network():
            outputs = runner.run_inference(runner.outputs, {name: tensors[name] for name in runner.inputs})
            for name, value in zip(runner.outputs, outputs, strict=True):
                tensors[name][:] = value + self._engine.tensorrt.output_error

        self._cuda.pending_operations.append(run_network)
        return True


class FakeEngine:
    """Replaces `tensorrt.ICudaEngine`."""

    device_memory_size_v2 = 64
    max_batch_size = 4

    def __init__(self, tensorrt, model):
        self.tensorrt = tensorrt
        self.runner = CpuRunner(model)
        inputs = {name: np.zeros((1, *empty.shape[1:]), empty.dtype) for name, empty in self.runner.inputs.items()}
        outputs = self.runner.run_inference(self.runner.outputs, inputs)
        self.example_tensors = inputs | dict(zip(self.runner.outputs, outputs, strict=True))
        self.num_io_tensors = len(self.example_tensors)

    def get_tensor_name(self, index):
        return list(self.example_tensors)[index]

    def get_tensor_dtype(self, name):
        return self.example_tensors[name].dtype

    def get_tensor_mode(self, name):
        return "input" if name in self.runner.inputs else "output"

    def get_tensor_profile_shape(self, name, profile_index):
        return [(batch_size, *self.example_tensors[name].shape[1:]) for batch_size in (1, 1, self.max_batch_size)]

    def create_execution_context(self, strategy):
        return FakeContext(self)


class FakeTensorRt(ModuleType):
    """Replaces the `tensorrt` module, and egocast's `build_engine`.

    Attributes:
        built_names: The file name of each network that was built.
        output_error: Added to every output, to simulate a faulty engine.
    """

    __version__ = "11.0.0"
    TensorIOMode = SimpleNamespace(OUTPUT="output")
    ExecutionContextAllocationStrategy = SimpleNamespace(USER_MANAGED=1)
    nptype = staticmethod(np.dtype)

    class Logger(int):
        WARNING = 2

    def __init__(self):
        super().__init__("tensorrt")
        self.__spec__ = ModuleSpec("tensorrt", None)
        self.cuda = FakeCuda()
        self.built_names = []
        self.output_error = 0

    def Runtime(self, logger):
        def deserialize_engine(content):
            is_valid = content.startswith(_ENGINE_HEADER)
            return FakeEngine(self, content.removeprefix(_ENGINE_HEADER)) if is_valid else None

        return SimpleNamespace(deserialize_cuda_engine=deserialize_engine)

    def build_engine(self, trt, name, model, timings):
        self.built_names.append(name)
        return _ENGINE_HEADER + model.SerializeToString(), timings + name.encode()

    def install_fakes(self, monkeypatch):
        """Patch the fakes into egocast for the duration of the test."""
        with monkeypatch.context() as import_patch:
            # Where the real TensorRT is absent, this lets the engine's module be imported.
            if "tensorrt" not in sys.modules and not find_spec("tensorrt"):
                import_patch.setitem(sys.modules, "tensorrt", self)
            engine_module = import_module("egocast_engines.runtime.tensorrt_engine")
        monkeypatch.setitem(sys.modules, "tensorrt", self)
        monkeypatch.setattr(engine_module, "trt", self)
        monkeypatch.setattr("egocast_engines.runtime.cuda.cudart", self.cuda)
        monkeypatch.setattr("egocast_engines.runtime.cuda.driver", FakeDriver(self.cuda))
        monkeypatch.setattr("egocast_engines.runtime.cuda_kernels.compile_kernel", compile_kernel_for_host)
        monkeypatch.setattr("egocast_engines.runtime.tensorrt_cache.build_engine", self.build_engine)
