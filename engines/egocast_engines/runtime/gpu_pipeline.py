"""A sequence of TensorRT engines and compiled functions that runs on a batch as one CUDA graph."""

import logging
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from egocast_engines.runtime.compiled_function import RecordFunction, trace_function
from egocast_engines.runtime.cuda import Buffer, Stream, get_gpu_architecture
from egocast_engines.runtime.records import Packed, RecordLayout
from egocast_engines.runtime.tensorrt_engine import TensorRtEngine

type _Stage = Callable[[int], Callable[[], None]]
"""Takes a batch size, and returns a function that enqueues the stage's work."""

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class RecordBatch:
    """A record for each row of a batch. The host's side of `buffer` has the shape (max_batch_size, layout.size)."""

    layout: RecordLayout
    buffer: Buffer

    def write_row(self, row: int, record: Any) -> None:
        """Store `record`, which may be packed, on the host."""
        arrays = [record.values] if isinstance(record, Packed) else self.layout.list_arrays(record)
        np.concatenate(arrays, None, self.buffer.host[row])

    def read_row(self, row: int) -> Packed[Any]:
        """Return a copy of a record on the host."""
        return Packed(self.layout, self.buffer.host[row].copy())


class GpuPipeline:
    """Add the stages in order, call `capture_graphs`, and then call `run_batch` from one thread at a time.

    A batch is padded to a power of two, and each of those sizes has its own graph. Results stay on the GPU between
    stages.

    Args:
        paths: The ONNX files of all networks that will be added.

    Attributes:
        engines: The engine of each of `paths`.
        max_batch_size: The largest batch that every engine accepts.
    """

    def __init__(self, paths: Iterable[Path]) -> None:
        self._stream = Stream()
        self.engines = {path: TensorRtEngine(path, self._stream) for path in paths}
        self.max_batch_size = min(engine.max_batch_size for engine in self.engines.values())
        self._stages: list[_Stage] = []
        self._inputs: list[RecordBatch] = []
        self._launchers: list[Callable[[], None]] = []  # The one at index n is for a batch size of 2ⁿ.
        self._bound_stages: list[Sequence[Callable[[], None]]] = []  # A graph needs its contexts to stay alive.

    def _allocate_batch(self, layout: RecordLayout, dtype: DTypeLike) -> RecordBatch:
        return RecordBatch(layout, self._stream.allocate_buffer((self.max_batch_size, layout.size), dtype))

    def add_input(self, example: Any, dtype: DTypeLike = np.float64) -> RecordBatch:
        """Return a batch of records like `example`, which may be packed. Each run copies it to the GPU."""
        layout = example.layout if isinstance(example, Packed) else RecordLayout.from_record(example)
        self._inputs.append(self._allocate_batch(layout, dtype))
        return self._inputs[-1]

    def add_network(self, path: Path, inputs: Mapping[str, RecordBatch]) -> dict[str, RecordBatch]:
        """Append a run of the network at `path`, and return its outputs by name."""
        engine = self.engines[path]
        for name, empty_batch in engine.inputs.items():
            if (
                inputs[name].layout.shape != empty_batch.shape[1:]
                or inputs[name].buffer.host.dtype != empty_batch.dtype
            ):
                raise ValueError(
                    f"{engine.name} requires rows of {name} as {empty_batch.dtype} {empty_batch.shape[1:]}"
                )
        outputs = {
            name: self._allocate_batch(RecordLayout.from_record(np.empty(empty_batch.shape[1:])), empty_batch.dtype)
            for name, empty_batch in engine.outputs.items()
        }
        addresses = {name: batch.buffer.device_address for name, batch in {**inputs, **outputs}.items()}
        self._stages.append(partial(engine.bind_tensors, addresses))
        return outputs

    def add_function(
        self, function: RecordFunction, *arguments: RecordBatch, result_dtype: DTypeLike = np.float64
    ) -> list[RecordBatch]:
        """Append a kernel that applies `function` to each row, in float64, and return its results."""
        # A pipeline of networks alone needs neither CasADi nor NVRTC.
        from egocast_engines.runtime import cuda_kernels

        program, layouts = trace_function(function, [argument.layout for argument in arguments])
        results = [self._allocate_batch(layout, result_dtype) for layout in layouts]
        row_formats = [
            [cuda_kernels.RowFormat(batch.buffer.host.dtype, batch.layout.size) for batch in batches]
            for batches in (arguments, results)
        ]
        source = cuda_kernels.generate_kernel_source(program, *row_formats)
        cubin = cuda_kernels.load_or_compile_kernel(source, get_gpu_architecture())
        kernel = self._stream.load_kernel(cubin, cuda_kernels.KERNEL_NAME)
        addresses = [batch.buffer.device_address for batch in (*arguments, *results)]
        launch_kernel = self._stream.launch_kernel
        self._stages.append(lambda batch_size: partial(launch_kernel, kernel, batch_size, addresses))
        return results

    def capture_graphs(self) -> None:
        """Warm up and capture the stages at each batch size."""
        is_captured = True
        for index in range(self.max_batch_size.bit_length()):
            self._bound_stages.append([bind_stage(2**index) for bind_stage in self._stages])
            enqueue_stages = partial(_call_in_order, self._bound_stages[-1])
            # The first run does one-time initialization, which the graph must not contain.
            enqueue_stages()
            self._stream.synchronize_stream()
            graph = self._stream.capture_graph(enqueue_stages)
            is_captured &= graph is not None
            self._launchers.append(enqueue_stages if graph is None else partial(self._stream.launch_graph, graph))
        if not is_captured:
            names = ", ".join(engine.name for engine in self.engines.values())
            _log.warning("%s cannot be captured as a CUDA graph, so each kernel is launched individually", names)

    def run_batch(self, row_count: int, outputs: Iterable[RecordBatch]) -> None:
        """Run on the first `row_count` rows of the inputs, and copy those rows of `outputs` to the host."""
        for batch in self._inputs:
            self._stream.copy_to_device(batch.buffer, row_count)
        self._launchers[(row_count - 1).bit_length()]()
        for batch in outputs:
            self._stream.copy_to_host(batch.buffer, row_count)
        self._stream.synchronize_stream()


def _call_in_order(functions: Iterable[Callable[[], None]]) -> None:
    for function in functions:
        function()
