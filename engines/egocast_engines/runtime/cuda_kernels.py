"""Turns a traced function into a CUDA kernel, in which each thread computes one row of a batch."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import casadi
import numpy as np
from cuda.bindings import nvrtc

from egocast.errors import EgocastError
from egocast_engines.runtime.tensorrt_cache import compute_digest, get_cache_directory, write_cache_file

KERNEL_NAME = "run_rows"
_C_FUNCTIONS = "acos", "cos", "exp", "fabs", "floor", "log", "sin", "sqrt", "tanh"
_C_BINARY_FUNCTIONS = "atan2", "copysign", "fmax", "fmin", "hypot", "pow"
_C_EXPRESSIONS = {
    **{getattr(casadi, f"OP_{name.upper()}"): name + "({0})" for name in _C_FUNCTIONS},
    **{getattr(casadi, f"OP_{name.upper()}"): name + "({0}, {1})" for name in _C_BINARY_FUNCTIONS},
    casadi.OP_ADD: "{0} + {1}",
    casadi.OP_CONSTPOW: "pow({0}, {1})",
    casadi.OP_DIV: "{0} / {1}",
    casadi.OP_EQ: "{0} == {1}",
    casadi.OP_IF_ELSE_ZERO: "{0} ? {1} : 0.0",
    casadi.OP_INV: "1.0 / {0}",
    casadi.OP_LE: "{0} <= {1}",
    casadi.OP_LT: "{0} < {1}",
    casadi.OP_MUL: "{0} * {1}",
    casadi.OP_NE: "{0} != {1}",
    casadi.OP_NEG: "-{0}",
    casadi.OP_NOT: "!{0}",
    casadi.OP_SQ: "{0} * {0}",
    casadi.OP_SUB: "{0} - {1}",
    casadi.OP_TWICE: "2.0 * {0}",
}
"""The operations that `tracing` records, and those to which CasADi simplifies them."""
_KERNEL_TEMPLATE = """
extern "C" __global__ void {name}({parameters}) {{
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  {row_offsets}
  {statements}
}}
"""
_C_TYPES = {np.dtype(np.float32): "float", np.dtype(np.float64): "double"}


class RowFormat(NamedTuple):
    """The data type, float32 or float64, and the length of each row of a buffer."""

    dtype: np.dtype[Any]
    size: int


def _format_instruction(program: Any, index: int) -> str:
    """Return one instruction of `program` as a C statement on its registers r0, r1, and so on."""
    operation = program.instruction_id(index)
    sources = program.instruction_input(index)
    targets = program.instruction_output(index)
    if operation == casadi.OP_OUTPUT:
        return f"result{targets[0]}[{targets[1]}] = r{sources[0]};"
    if operation == casadi.OP_INPUT:
        expression = f"argument{sources[0]}[{sources[1]}]"
    elif operation == casadi.OP_CONST:
        value = program.instruction_constant(index)
        expression = repr(value) if math.isfinite(value) else f"{math.copysign(1, value)} / 0.0"
    else:
        expression = _C_EXPRESSIONS[operation].format(*(f"r{source}" for source in sources))
    return f"r{targets[0]} = {expression};"


def generate_kernel_source(program: Any, arguments: Sequence[RowFormat], results: Sequence[RowFormat]) -> str:
    """Return CUDA C++ for `program`, from `trace_function`. The kernel takes a buffer for each argument and result.

    CasADi's own generator has one data type for all buffers. Converting a row in an array would take local memory,
    which CUDA reserves for every thread that the GPU can hold.
    """
    buffers = {f"argument{index}": row_format for index, row_format in enumerate(arguments)}
    buffers |= {f"result{index}": row_format for index, row_format in enumerate(results)}
    statements = [f"double r{index};" for index in range(program.sz_w())]
    statements += [_format_instruction(program, index) for index in range(program.n_instructions())]
    return _KERNEL_TEMPLATE.format(
        name=KERNEL_NAME,
        parameters=", ".join(f"{_C_TYPES[dtype]}* {name}" for name, (dtype, _) in buffers.items()),
        row_offsets="\n  ".join(f"{name} += row * {size};" for name, (_, size) in buffers.items()),
        statements="\n  ".join(statements),
    )


def compile_kernel(source: str, architecture: str) -> bytes:
    """Compile `source` with NVRTC, which needs no GPU, and return the cubin for `architecture`, such as "sm_90"."""
    _, program = nvrtc.nvrtcCreateProgram(source.encode(), b"kernel.cu", 0, [], [])
    try:
        options = [f"--gpu-architecture={architecture}".encode()]
        (status,) = nvrtc.nvrtcCompileProgram(program, len(options), options)
        if status != nvrtc.nvrtcResult.NVRTC_SUCCESS:
            log = bytearray(nvrtc.nvrtcGetProgramLogSize(program)[1])
            nvrtc.nvrtcGetProgramLog(program, log)
            raise EgocastError(f"NVRTC failed to compile a kernel for {architecture}: {log.decode()}")
        cubin = bytearray(nvrtc.nvrtcGetCUBINSize(program)[1])
        nvrtc.nvrtcGetCUBIN(program, cubin)
        return bytes(cubin)
    finally:
        nvrtc.nvrtcDestroyProgram(program)


def load_or_compile_kernel(source: str, architecture: str) -> bytes:
    """As `compile_kernel`, through the engine cache."""
    path = get_cache_directory() / f"{compute_digest(source, architecture, nvrtc.nvrtcVersion()[1:])}.cubin"
    if not path.is_file():
        write_cache_file(path, compile_kernel(source, architecture))
    return path.read_bytes()
