"""Selects the runtime, from EGOCAST_RUNTIME and from what is installed."""

import os
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from typing import Literal

from egocast.errors import EgocastError, InputError
from egocast_engines.optional_dependencies import format_missing_extra_message

_GPU_MODULE_NAMES = ("tensorrt", "cuda", "onnx")
_MIN_TENSORRT_MAJOR_VERSION = 11
"""Earlier versions build weakly typed networks by default, and would ignore the precisions in the FP16 graph."""


def runtime_name() -> Literal["cpu", "tensorrt"]:
    """Return the runtime that EGOCAST_RUNTIME selects. The default, `auto`, selects TensorRT if it is available.

    Raises:
        InputError: EGOCAST_RUNTIME has an unknown value.
        EgocastError: EGOCAST_RUNTIME is `tensorrt`, and TensorRT is unavailable.
    """
    match os.environ.get("EGOCAST_RUNTIME") or "auto":
        case "cpu":
            return "cpu"
        case "auto":
            return "cpu" if get_tensorrt_unavailable_reason() else "tensorrt"
        case "tensorrt":
            require_tensorrt()
            return "tensorrt"
        case unknown_value:
            raise InputError(f"EGOCAST_RUNTIME is {unknown_value!r}; it must be auto, cpu or tensorrt")


def require_tensorrt() -> None:
    """Raise `EgocastError`, with the reason, if TensorRT is unavailable."""
    if reason := get_tensorrt_unavailable_reason():
        raise EgocastError(f"TensorRT is unavailable: {reason}")


@cache
def get_tensorrt_unavailable_reason() -> str | None:
    """Return why TensorRT cannot be used and how to fix that, or None if it can be used."""
    for module_name in _GPU_MODULE_NAMES:
        if not find_spec(module_name):
            return format_missing_extra_message(module_name, "gpu")
    try:
        from egocast_engines.runtime.cuda import get_gpu_name

        get_gpu_name()
    except (EgocastError, ImportError, RuntimeError) as error:
        return f"no GPU was found ({error}); an NVIDIA GPU and a driver for CUDA 13 are required"
    # TensorRT is imported last, because it crashes the process if there is no driver.
    version: str = import_module("tensorrt").__version__
    if int(version.partition(".")[0]) < _MIN_TENSORRT_MAJOR_VERSION:
        return (
            f"TensorRT {version} is installed, but version {_MIN_TENSORRT_MAJOR_VERSION} is required; "
            "run `pip install '.[gpu]'` in egocast's source directory"
        )
    return None
