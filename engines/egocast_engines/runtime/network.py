"""Loads an ONNX file on the selected runtime."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from egocast.errors import InputError
from egocast_engines.runtime.runner import Runner
from egocast_engines.runtime.selection import runtime_name


def _create_runner(path: Path, thread_count: int) -> Runner:
    # Each runtime is imported only when it is selected: TensorRT is optional, and both are slow to import.
    if runtime_name() == "tensorrt":
        from egocast_engines.runtime.tensorrt_runner import TensorRtRunner

        return TensorRtRunner(path)
    from egocast_engines.runtime.cpu_runner import CpuRunner

    return CpuRunner.from_file(path, thread_count)


class Network:
    """A network that is ready to run: on TensorRT, its engine is built and warmed up by the constructor.

    The first axis of every input and output is the batch. It is the only dynamic axis, and rows must be independent.

    Args:
        path: The ONNX file.
        thread_count: The number of threads on the CPU runtime. TensorRT ignores it.

    Raises:
        InputError: `path` does not exist, or is not an ONNX model.
    """

    def __init__(self, path: Path, thread_count: int = 1) -> None:
        if not path.is_file():
            raise InputError(f"the network file {path} does not exist")
        self._runner = _create_runner(path, thread_count)

    @property
    def input_names(self) -> list[str]:
        """The names of the network's inputs."""
        return list(self._runner.inputs)

    @property
    def output_names(self) -> list[str]:
        """The names of the network's outputs."""
        return self._runner.outputs

    def get_input_shape(self, name: str) -> tuple[int, ...]:
        """Return the shape of the input `name`, without the batch axis."""
        return self._runner.inputs[name].shape[1:]

    def run_inference(self, outputs: Sequence[str], **inputs: NDArray[Any]) -> list[NDArray[Any]]:
        """Return the values of the named `outputs`, in order, for one batch of `inputs`."""
        return self._runner.run_inference(outputs, inputs)


def find_onnx_files(directory: Path) -> list[Path]:
    """Return the ONNX files in `directory` and its subdirectories, sorted. Raise `InputError` if there are none."""
    paths = sorted(directory.rglob("*.onnx"))
    if not paths:
        raise InputError(f"{directory} contains no .onnx file")
    return paths
