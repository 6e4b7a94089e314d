"""Runs a network on ONNX Runtime's CPU provider."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from egocast.errors import InputError
from egocast_engines.runtime.runner import NamedArrays

_BINDINGS = onnxruntime.capi.onnxruntime_pybind11_state
_LOAD_ERRORS = (_BINDINGS.Fail, _BINDINGS.InvalidArgument, _BINDINGS.InvalidGraph, _BINDINGS.InvalidProtobuf)


def _create_empty_batch(tensor: onnxruntime.NodeArg) -> NDArray[Any]:
    element_type = tensor.type.removeprefix("tensor(").removesuffix(")")
    return np.empty((0, *tensor.shape[1:]), np.float32 if element_type == "float" else element_type)


class CpuRunner:
    """A `Runner`. Layers between QuantizeLinear and DequantizeLinear nodes run in int8, and the rest in FP32.

    Args:
        model: A serialized ONNX model.
        thread_count: The number of threads within an operator.
    """

    def __init__(self, model: bytes, thread_count: int = 1) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = thread_count
        # An arena retains the peak memory of each network, and makes none of them faster.
        options.enable_cpu_mem_arena = False
        # Spinning threads would occupy the core that decodes the next frame.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        if b"QuantizeLinear" not in model:
            # Weights that are only stored in int8 are then dequantized once, at load time, and not in every run.
            options.add_session_config_entry("session.disable_quant_qdq", "1")
        self._session = onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
        self.inputs = {tensor.name: _create_empty_batch(tensor) for tensor in self._session.get_inputs()}
        self.outputs: list[str] = [tensor.name for tensor in self._session.get_outputs()]

    @classmethod
    def from_file(cls, path: Path, thread_count: int = 1) -> Self:
        """Load the ONNX file at `path`. Raise `InputError` if it is not a valid model."""
        try:
            return cls(path.read_bytes(), thread_count)
        except _LOAD_ERRORS as error:
            raise InputError(f"{path} is not a valid ONNX model: {error}") from None

    def run_inference(self, outputs: Sequence[str], inputs: NamedArrays) -> list[NDArray[Any]]:
        """Return the values of the named `outputs`, in order, for one batch of `inputs`."""
        return list(self._session.run(outputs, inputs))
