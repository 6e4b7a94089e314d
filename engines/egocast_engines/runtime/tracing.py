"""Records what NumPy code computes, as a graph of scalar CasADi expressions.

A `TracedArray` stands in for a float64 array through NumPy's dispatch protocols. It has a shape and no values, so the
code must not branch on it or index with it: `np.where` selects between results instead. A comparison gives 0 or 1.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from typing import Any, NoReturn

import casadi
import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

from egocast.array_types import IntArray

_INITIAL_CAPACITY = 1024
ELEMENTWISE_OPERATIONS: dict[Any, Callable[..., Any]] = {
    np.absolute: casadi.fabs,
    np.add: casadi.plus,
    np.arccos: casadi.acos,
    np.arctan2: casadi.atan2,
    np.copysign: casadi.copysign,
    np.cos: casadi.cos,
    np.divide: casadi.rdivide,
    np.equal: casadi.eq,
    np.exp: casadi.exp,
    np.floor: casadi.floor,
    np.greater: casadi.gt,
    np.greater_equal: casadi.ge,
    np.hypot: casadi.hypot,
    np.less: casadi.lt,
    np.less_equal: casadi.le,
    np.log: casadi.log,
    np.maximum: casadi.fmax,
    np.minimum: casadi.fmin,
    np.multiply: casadi.times,
    np.negative: casadi.SX.__neg__,
    np.not_equal: casadi.ne,
    np.power: casadi.power,
    np.sin: casadi.sin,
    np.sqrt: casadi.sqrt,
    np.subtract: casadi.minus,
    np.tanh: casadi.tanh,
}


class ExpressionGraph:
    """The scalar expressions of one trace. Each has an index, and a `TracedArray` is an array of those indices."""

    def __init__(self) -> None:
        self._expressions = casadi.SX.zeros(_INITIAL_CAPACITY)
        self._capacity = _INITIAL_CAPACITY
        self._expression_count = 0

    def add_expressions(self, expressions: Any, shape: tuple[int, ...]) -> "TracedArray":
        """Append the CasADi column vector `expressions`, and return it as an array of `shape`."""
        start = self._expression_count
        self._expression_count += math.prod(shape)
        if self._expression_count > self._capacity:
            self._expressions = casadi.vertcat(self._expressions, casadi.SX.zeros(3 * self._expression_count))
            self._capacity += 3 * self._expression_count
        self._expressions.set_nz(expressions, False, slice(start, self._expression_count))
        return TracedArray(self, np.arange(start, self._expression_count).reshape(shape))

    def get_expressions(self, indices: IntArray) -> Any:
        """Return the expressions at `indices`, in row-major order, as a CasADi column vector."""
        return self._expressions.get_nz(False, indices.ravel().tolist())

    def get_indices(self, value: Any) -> IntArray:
        """Return the indices of `value`, which is a `TracedArray` or an array of constants."""
        if isinstance(value, TracedArray):
            return value.indices
        constants = np.asarray(value, float)
        return self.add_expressions(casadi.SX(constants.ravel().tolist()), constants.shape).indices

    def apply_elementwise(self, operation: Callable[..., Any], operands: Sequence[Any]) -> "TracedArray":
        """Apply the CasADi function `operation` to `operands`, with NumPy's broadcasting."""
        indices = np.broadcast_arrays(*map(self.get_indices, operands))
        return self.add_expressions(operation(*map(self.get_expressions, indices)), indices[0].shape)


def _multiply_matrices(left: "TracedArray", right: "TracedArray") -> Any:
    if right.ndim == 1:
        return (left * right).sum(-1)
    if left.ndim == 1:
        return (left[:, None] * right).sum(-2)
    return (left[..., None] * right[..., None, :, :]).sum(-2)


class TracedArray(NDArrayOperatorsMixin):
    """An array of expressions. Indexing gives views and in-place operators modify them, exactly as in NumPy."""

    def __init__(self, graph: ExpressionGraph, indices: IntArray) -> None:
        self._graph = graph
        self.indices = indices

    def _wrap_indices(self, indices: Any) -> "TracedArray":
        return TracedArray(self._graph, np.asarray(indices))

    def _convert_operand(self, value: Any) -> "TracedArray":
        return self._wrap_indices(self._graph.get_indices(value))

    def _reject_value_access(self, *_: object, **__: object) -> NoReturn:
        raise TypeError(
            "a traced array has no values; use np.where in place of a branch, np.stack in place of np.array, "
            "and NumPy's functions in place of the math module's"
        )

    __array__ = __bool__ = __float__ = __index__ = _reject_value_access

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *operands: Any, out: Any = None) -> Any:
        if method != "__call__":
            return NotImplemented
        if ufunc is np.matmul:
            result = _multiply_matrices(*map(self._convert_operand, operands))
        elif ufunc is np.vecdot:
            result = (operands[0] * operands[1]).sum(-1)
        elif ufunc in ELEMENTWISE_OPERATIONS:
            result = self._graph.apply_elementwise(ELEMENTWISE_OPERATIONS[ufunc], operands)
        else:
            return NotImplemented
        if out is None:
            return result
        out[0][...] = result
        return out[0]

    def __array_function__(self, function: Any, types: Any, arguments: Any, options: dict[str, Any]) -> Any:
        if function in (np.concatenate, np.stack):
            arrays, *other_arguments = arguments
            indices = [self._graph.get_indices(array) for array in arrays]
            return self._wrap_indices(function(indices, *other_arguments, **options))
        if function is np.where:
            return self._graph.apply_elementwise(casadi.if_else, arguments)
        if function is np.zeros_like:
            return self._convert_operand(np.zeros(self.shape))
        return NotImplemented

    # Layout

    @property
    def shape(self) -> tuple[int, ...]:
        return self.indices.shape

    @property
    def ndim(self) -> int:
        return self.indices.ndim

    @property
    def T(self) -> "TracedArray":
        return self._wrap_indices(self.indices.T)

    @property
    def mT(self) -> "TracedArray":
        return self._wrap_indices(self.indices.mT)

    def __len__(self) -> int:
        return len(self.indices)

    def __iter__(self) -> Iterator["TracedArray"]:
        return map(self._wrap_indices, self.indices)

    def __getitem__(self, key: Any) -> "TracedArray":
        return self._wrap_indices(self.indices[key])

    def __setitem__(self, key: Any, value: Any) -> None:
        self.indices[key] = self._graph.get_indices(value)

    def copy(self) -> "TracedArray":
        return self._wrap_indices(self.indices.copy())

    def reshape(self, *shape: Any) -> "TracedArray":
        return self._wrap_indices(self.indices.reshape(*shape))

    def swapaxes(self, first_axis: int, second_axis: int) -> "TracedArray":
        return self._wrap_indices(self.indices.swapaxes(first_axis, second_axis))

    def take(self, indices: IntArray, axis: int) -> "TracedArray":
        return self._wrap_indices(self.indices.take(indices, axis))

    # Arithmetic

    def clip(self, min: Any = None, max: Any = None) -> Any:
        result = self if min is None else np.maximum(self, min)
        return result if max is None else np.minimum(result, max)

    def _split_axis(self, axis: int | None) -> "TracedArray":
        """Return an array whose first axis is `axis`, or the flattened array if `axis` is None."""
        return self._wrap_indices(self.indices.ravel() if axis is None else np.moveaxis(self.indices, axis, 0))

    def _reduce_axis(self, ufunc: np.ufunc, axis: int | None) -> "TracedArray":
        return reduce(ufunc, self._split_axis(axis))

    def sum(self, axis: int | None = None, keepdims: bool = False) -> "TracedArray":
        total = self._reduce_axis(np.add, axis)
        return total.reshape(self.indices.sum(axis, keepdims=True).shape) if keepdims else total

    def mean(self, axis: int | None = None) -> Any:
        return self.sum(axis) / len(self._split_axis(axis))

    def prod(self, axis: int | None = None) -> "TracedArray":
        return self._reduce_axis(np.multiply, axis)

    def min(self, axis: int | None = None) -> "TracedArray":
        return self._reduce_axis(np.minimum, axis)

    def max(self, axis: int | None = None) -> "TracedArray":
        return self._reduce_axis(np.maximum, axis)

    def any(self, axis: int | None = None) -> Any:
        return (self != 0).max(axis)

    def argmax(self, axis: int | None = None) -> Any:
        """Return the index of the first maximum. It can be compared with numbers, but not used to index."""
        maximum = self.max(axis)
        result: Any = 0
        for candidate in reversed(list(self._split_axis(axis))):
            result = (candidate != maximum) * (result + 1)
        return result
