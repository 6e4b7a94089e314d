"""Replays a training step as a CUDA graph. The tracker's networks are small, so kernel launches dominate their time."""

from collections.abc import Callable

import torch
from torch import Tensor

_EAGER_STEP_COUNT = 3
"""Steps before the capture, in which cuDNN selects its kernels and the optimizer allocates its state."""


class CudaGraphStep:
    """Wraps `run_step`, whose tensors must keep their shapes and which must not wait for the GPU.

    The tensors that a call returns are overwritten by the next call.
    """

    def __init__(self, run_step: Callable[[dict[str, Tensor]], dict[str, Tensor]]) -> None:
        self._run_step = run_step
        self._stream = torch.cuda.Stream()
        self._graph = torch.cuda.CUDAGraph()
        self._inputs: dict[str, Tensor] = {}
        self._outputs: dict[str, Tensor] = {}
        self._call_count = 0

    def __call__(self, batch: dict[str, Tensor]) -> dict[str, Tensor]:
        self._call_count += 1
        self._inputs = self._inputs or {name: values.clone() for name, values in batch.items()}
        for name, values in batch.items():
            self._inputs[name].copy_(values)
        if self._call_count <= _EAGER_STEP_COUNT:
            torch.cuda.synchronize()
            with torch.cuda.stream(self._stream):
                self._outputs = self._run_step(self._inputs)
            torch.cuda.synchronize()
            return self._outputs
        if self._call_count == _EAGER_STEP_COUNT + 1:
            # The data loader's thread keeps allocating pinned memory during the capture.
            with torch.cuda.graph(self._graph, stream=self._stream, capture_error_mode="thread_local"):
                self._outputs = self._run_step(self._inputs)
        self._graph.replay()
        return self._outputs
