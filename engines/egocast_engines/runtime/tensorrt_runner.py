"""Runs a network as a TensorRT engine."""

import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from egocast_engines.runtime.gpu_pipeline import GpuPipeline
from egocast_engines.runtime.runner import NamedArrays


class TensorRtRunner:
    """A `Runner` on a `GpuPipeline` of one network. It is thread-safe, and splits a batch that is too large."""

    def __init__(self, path: Path) -> None:
        self._name = path.name
        self._pipeline = GpuPipeline([path])
        engine = self._pipeline.engines[path]
        self.inputs = engine.inputs
        self.outputs = list(engine.outputs)
        self._input_batches = {
            name: self._pipeline.add_input(np.empty(empty_batch.shape[1:]), empty_batch.dtype)
            for name, empty_batch in self.inputs.items()
        }
        self._output_batches = self._pipeline.add_network(path, self._input_batches)
        self._pipeline.capture_graphs()
        self._lock = threading.Lock()

    def run_inference(self, outputs: Sequence[str], inputs: NamedArrays) -> list[NDArray[Any]]:
        """Return the values of the named `outputs`, in order, for one batch of `inputs`."""
        row_count = len(next(iter(inputs.values())))
        self._validate_inputs(inputs, row_count)
        batches = [self._output_batches[name] for name in outputs]
        results = [np.empty((row_count, batch.layout.size), batch.buffer.host.dtype) for batch in batches]
        max_batch_size = self._pipeline.max_batch_size
        with self._lock:
            for start in range(0, row_count, max_batch_size):
                chunk_size = min(row_count - start, max_batch_size)
                chunk = slice(start, start + chunk_size)
                for name, batch in self._input_batches.items():
                    batch.buffer.host[:chunk_size] = inputs[name][chunk].reshape(chunk_size, -1)
                self._pipeline.run_batch(chunk_size, batches)
                for result, batch in zip(results, batches, strict=True):
                    result[chunk] = batch.buffer.host[:chunk_size]
        return [batch.layout.unpack_values(result) for result, batch in zip(results, batches, strict=True)]

    def _validate_inputs(self, inputs: NamedArrays, row_count: int) -> None:
        for name, empty_batch in self.inputs.items():
            shape = (row_count, *empty_batch.shape[1:])
            if name not in inputs or inputs[name].shape != shape or inputs[name].dtype != empty_batch.dtype:
                raise ValueError(f"{self._name} requires the input {name} as {empty_batch.dtype} {shape}")
