"""Compiles NumPy code on small arrays, whose time would otherwise be almost all overhead per NumPy call.

The code is traced once into a list of scalar instructions, without arithmetic on constants and without
unused results. CasADi's virtual machine executes that list in one call, so there is no native compiler to wait for.
"""

import threading
from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import Any

import numpy as np

from egocast_engines.runtime.records import Packed, RecordLayout, pack_record

type RecordFunction = Callable[..., Sequence[Any]]
"""Takes records, which it may modify, and returns a sequence of records."""


def trace_function(function: RecordFunction, layouts: Sequence[RecordLayout]) -> tuple[Any, list[RecordLayout]]:
    """Trace `function` on arguments that have `layouts`.

    Returns:
        A `casadi.Function` with a vector for each argument and each result, and the results' layouts.
    """
    # Training imports the tracker's modules on machines that have no CasADi.
    import casadi

    from egocast_engines.runtime.tracing import ExpressionGraph

    graph = ExpressionGraph()
    symbols = [casadi.SX.sym("argument", layout.size) for layout in layouts]
    arguments = [
        layout.unpack_values(graph.add_expressions(symbol, (layout.size,)))
        for layout, symbol in zip(layouts, symbols, strict=True)
    ]
    results = [pack_record(result) for result in function(*arguments)]
    expressions = [graph.get_expressions(graph.get_indices(result.values)) for result in results]
    program = casadi.Function("program", symbols, expressions)
    return program, [result.layout for result in results]


def _get_layout(argument: Any) -> RecordLayout:
    return argument.layout if isinstance(argument, Packed) else RecordLayout.from_record(argument)


def _locate_records(layouts: Sequence[RecordLayout]) -> list[tuple[RecordLayout, slice]]:
    """Pair each layout with its part of the concatenated vectors."""
    ends = accumulate(layout.size for layout in layouts)
    return [(layout, slice(end - layout.size, end)) for layout, end in zip(layouts, ends, strict=True)]


class _Executable:
    """A traced function with its buffers."""

    def __init__(self, function: RecordFunction, layouts: Sequence[RecordLayout]) -> None:
        self._layouts = layouts
        self._program, result_layouts = trace_function(function, layouts)
        self._result_parts = _locate_records(result_layouts)
        self._arguments = np.zeros(sum(layout.size for layout in layouts))
        self._results = np.zeros(sum(layout.size for layout in result_layouts))
        self._binding, self._execute = self._program.buffer()
        for index, (_, part) in enumerate(_locate_records(layouts)):
            self._binding.set_arg(index, self._arguments[part].data)
        for index, (_, part) in enumerate(self._result_parts):
            self._binding.set_res(index, self._results[part].data)

    def run_program(self, arguments: Sequence[Any]) -> list[Packed[Any]]:
        arrays: list[Any] = []
        for layout, argument in zip(self._layouts, arguments, strict=True):
            arrays += [argument.values] if isinstance(argument, Packed) else layout.list_arrays(argument)
        np.concatenate(arrays, None, self._arguments)
        self._execute()
        results = self._results.copy()
        return [Packed(layout, results[part]) for layout, part in self._result_parts]


class CompiledFunction:
    """Runs `function`, which must follow the rules of `tracing`. It is thread-safe.

    The first call traces it, so all later arguments must have the same layouts. Each argument may be a record or a
    `Packed` one, and is not modified. Each result is `Packed`.
    """

    def __init__(self, function: RecordFunction) -> None:
        self._function = function
        self._executable: _Executable | None = None
        self._lock = threading.Lock()

    def __call__(self, *arguments: Any) -> list[Packed[Any]]:
        with self._lock:
            if self._executable is None:
                self._executable = _Executable(self._function, [_get_layout(argument) for argument in arguments])
            return self._executable.run_program(arguments)

    def run_in_numpy(self, *arguments: Any) -> list[Packed[Any]]:
        """Compute the same results without tracing, so that a debugger can inspect the values."""
        records = (argument.unpack_record() if isinstance(argument, Packed) else argument for argument in arguments)
        copies = [pack_record(record).unpack_record() for record in records]
        return [pack_record(result) for result in self._function(*copies)]
