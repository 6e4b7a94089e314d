"""The CUDA calls that a pipeline needs: memory, a stream, kernels and graphs, on the first visible GPU."""

import ctypes
import math
import weakref
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any

import numpy as np
from cuda.bindings import driver
from cuda.bindings import runtime as cudart
from numpy.typing import DTypeLike, NDArray

from egocast.errors import EgocastError

_WARP_SIZE = 32

type _CudaResult = tuple[Any, ...]
"""What each function in the bindings returns: a status, followed by its value if it has one."""


def _unwrap_result(result: _CudaResult) -> Any:
    """Return the value in `result`, or raise `EgocastError` if its status is an error."""
    status, *values = result
    if status not in (cudart.cudaError_t.cudaSuccess, driver.CUresult.CUDA_SUCCESS):
        raise EgocastError(f"CUDA returned {status.name}")
    return values[0] if values else None


def get_gpu_name() -> str:
    """Return the model name of the first visible GPU."""
    name: bytes = _unwrap_result(cudart.cudaGetDeviceProperties(0)).name
    return name.rstrip(b"\0").decode()


def get_gpu_architecture() -> str:
    """Return the first visible GPU's architecture, as NVRTC names it."""
    properties = _unwrap_result(cudart.cudaGetDeviceProperties(0))
    return f"sm_{properties.major}{properties.minor}"


@dataclass(frozen=True)
class Buffer:
    """An array in pinned host memory, and the address of a device allocation of the same size."""

    host: NDArray[Any]
    device_address: int


class Stream:
    """A non-blocking CUDA stream. Its memory, kernels and graphs are freed when it is garbage collected."""

    def __init__(self) -> None:
        self._resources = ExitStack()
        # At interpreter exit, the CUDA context may already be destroyed.
        weakref.finalize(self, self._resources.close).atexit = False
        result = cudart.cudaStreamCreateWithFlags(cudart.cudaStreamNonBlocking)
        self._stream = self._register_resource(result, cudart.cudaStreamDestroy)
        self.handle = int(self._stream)

    def _register_resource(self, result: _CudaResult, free: Callable[[Any], object]) -> Any:
        resource = _unwrap_result(result)
        self._resources.callback(free, resource)
        return resource

    def allocate_device_memory(self, byte_count: int) -> int:
        """Allocate `byte_count` bytes on the device, and return their address."""
        return int(self._register_resource(cudart.cudaMalloc(max(byte_count, 1)), cudart.cudaFree))

    def allocate_buffer(self, shape: tuple[int, ...], dtype: DTypeLike) -> Buffer:
        """Allocate a buffer, and fill it with zeros on the host and on the device."""
        byte_count = math.prod(shape) * np.dtype(dtype).itemsize
        host_address = int(self._register_resource(cudart.cudaMallocHost(byte_count), cudart.cudaFreeHost))
        host_memory = memoryview((ctypes.c_byte * byte_count).from_address(host_address))
        buffer = Buffer(np.ndarray(shape, dtype, host_memory), self.allocate_device_memory(byte_count))
        buffer.host.fill(0)
        self.copy_to_device(buffer, shape[0])
        return buffer

    def copy_to_device(self, buffer: Buffer, row_count: int) -> None:
        """Enqueue a copy of the first `row_count` rows from the host to the device."""
        rows = buffer.host[:row_count]
        kind = cudart.cudaMemcpyKind.cudaMemcpyHostToDevice
        _unwrap_result(cudart.cudaMemcpyAsync(buffer.device_address, rows.ctypes.data, rows.nbytes, kind, self._stream))

    def copy_to_host(self, buffer: Buffer, row_count: int) -> None:
        """Enqueue a copy of the first `row_count` rows from the device to the host."""
        rows = buffer.host[:row_count]
        kind = cudart.cudaMemcpyKind.cudaMemcpyDeviceToHost
        _unwrap_result(cudart.cudaMemcpyAsync(rows.ctypes.data, buffer.device_address, rows.nbytes, kind, self._stream))

    def load_kernel(self, cubin: bytes, name: str) -> Any:
        """Return the kernel `name` in `cubin`, for `launch_kernel`."""
        module = self._register_resource(driver.cuModuleLoadData(cubin), driver.cuModuleUnload)
        return _unwrap_result(driver.cuModuleGetFunction(module, name.encode()))

    def launch_kernel(self, kernel: Any, thread_count: int, addresses: Sequence[int]) -> None:
        """Enqueue `kernel`, whose parameters are the device `addresses`, on `thread_count` threads, a power of two."""
        block_size = min(thread_count, _WARP_SIZE)
        dimensions = thread_count // block_size, 1, 1, block_size, 1, 1
        parameters = tuple(addresses), (ctypes.c_void_p,) * len(addresses)
        _unwrap_result(driver.cuLaunchKernel(kernel, *dimensions, 0, self.handle, parameters, 0))

    def synchronize_stream(self) -> None:
        """Block until all enqueued work has finished."""
        _unwrap_result(cudart.cudaStreamSynchronize(self._stream))

    def capture_graph(self, enqueue: Callable[[], None]) -> Any | None:
        """Capture the work that `enqueue` puts on the stream. `enqueue` raises `EgocastError` if it fails.

        Returns:
            An executable graph for `launch_graph`, or None if the work cannot be captured.
        """
        mode = cudart.cudaStreamCaptureMode.cudaStreamCaptureModeThreadLocal
        _unwrap_result(cudart.cudaStreamBeginCapture(self._stream, mode))
        try:
            enqueue()
            is_enqueued = True
        except EgocastError:
            is_enqueued = False
        finally:
            capture_result = cudart.cudaStreamEndCapture(self._stream)
        if capture_result[0] != cudart.cudaError_t.cudaSuccess:
            # This clears the error, which the next call would otherwise return.
            cudart.cudaGetLastError()
            return None
        graph = self._register_resource(capture_result, cudart.cudaGraphDestroy)
        if not is_enqueued:
            return None
        return self._register_resource(cudart.cudaGraphInstantiate(graph, 0), cudart.cudaGraphExecDestroy)

    def launch_graph(self, graph: Any) -> None:
        """Enqueue a graph from `capture_graph`."""
        _unwrap_result(cudart.cudaGraphLaunch(graph, self._stream))
