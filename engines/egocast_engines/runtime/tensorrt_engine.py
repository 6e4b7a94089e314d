"""A loaded TensorRT engine, and its execution contexts."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import tensorrt as trt
from numpy.typing import NDArray

from egocast.errors import EgocastError
from egocast_engines.runtime.cuda import Stream, get_gpu_name
from egocast_engines.runtime.tensorrt_builder import get_tensorrt_logger
from egocast_engines.runtime.tensorrt_cache import load_or_build_engine


class TensorRtEngine:
    """The engine for the ONNX file at `path`. Its contexts share one scratch allocation, and run on `stream`.

    Attributes:
        name: The file's name.
        inputs: By input name, an array with zero rows that has the input's data type and item shape.
        outputs: The same for the outputs.
        max_batch_size: A power of two.
    """

    def __init__(self, path: Path, stream: Stream) -> None:
        self.name = path.name
        self._stream = stream
        # The runtime must outlive the engine.
        self._runtime = trt.Runtime(get_tensorrt_logger(trt))
        engine = load_or_build_engine(trt, get_gpu_name(), path, self._runtime.deserialize_cuda_engine)
        self._engine = engine
        self._scratch_address = stream.allocate_device_memory(engine.device_memory_size_v2)

        tensor_names = [engine.get_tensor_name(index) for index in range(engine.num_io_tensors)]
        dtypes = {name: trt.nptype(engine.get_tensor_dtype(name)) for name in tensor_names}
        output_names = [name for name in tensor_names if engine.get_tensor_mode(name) == trt.TensorIOMode.OUTPUT]
        self.inputs: dict[str, NDArray[Any]] = {}
        for name in tensor_names:
            if name not in output_names:
                _, _, max_shape = engine.get_tensor_profile_shape(name, 0)
                max_batch_size, *item_shape = max_shape
                self.inputs[name] = np.empty((0, *item_shape), dtypes[name])
        self.max_batch_size: int = max_batch_size
        context = self._create_context(1)
        self.outputs: dict[str, NDArray[Any]] = {
            name: np.empty((0, *tuple(context.get_tensor_shape(name))[1:]), dtypes[name]) for name in output_names
        }

    def _require_success(self, is_successful: bool, action: str) -> None:
        if not is_successful:
            raise EgocastError(f"TensorRT failed to {action} {self.name}; see its log above")

    def _create_context(self, batch_size: int) -> Any:
        context = self._engine.create_execution_context(trt.ExecutionContextAllocationStrategy.USER_MANAGED)
        self._require_success(context is not None, "create an execution context for")
        context.set_device_memory(self._scratch_address, self._engine.device_memory_size_v2)
        for name, empty_batch in self.inputs.items():
            shape = (batch_size, *empty_batch.shape[1:])
            self._require_success(context.set_input_shape(name, shape), "set an input shape of")
        return context

    def bind_tensors(self, addresses: Mapping[str, int], batch_size: int) -> Callable[[], None]:
        """Return a function that enqueues one run, with each input and output at its device address."""
        context = self._create_context(batch_size)
        for name, address in addresses.items():
            self._require_success(context.set_tensor_address(name, address), "bind a tensor of")
        return lambda: self._require_success(context.execute_async_v3(self._stream.handle), "run")
