"""Validation of numeric input."""

import math

import numpy as np

from egocast.array_types import FloatArray
from egocast.errors import InputError

MAX_DISTANCE_M = 500.0
"""The limit on each coordinate of a position."""


def parse_finite_vector(values: object, count: int, name: str) -> FloatArray:
    """Convert `values` to a float array of shape (`count`,).

    Raises:
        InputError: `values` is not `count` finite numbers. The message refers to it as `name`.
    """
    try:
        numbers = np.array(values, float)
    except (TypeError, ValueError, OverflowError):
        raise InputError(f"{name} must be {count} numbers") from None
    if numbers.shape != (count,):
        raise InputError(f"{name} must be {count} numbers")
    if not all(map(math.isfinite, numbers.tolist())):
        raise InputError(f"{name} holds a NaN or an infinity; every value must be a finite number")
    return numbers


def parse_finite_array(values: object, shape: tuple[int | None, ...], name: str) -> FloatArray:
    """Copy `values` to a float array of `shape`, in which None is any length.

    Raises:
        InputError: `values` has another shape, or a value is not finite. The message refers to it as `name`.
    """
    try:
        numbers = np.array(values, float)
        has_shape = all(expected in (None, actual) for expected, actual in zip(shape, numbers.shape, strict=True))
    except (TypeError, ValueError, OverflowError):
        has_shape = False
    if not has_shape:
        raise InputError(f"{name} must be numbers of shape {str(shape).replace('None', 'N')}")
    if not np.isfinite(numbers).all():
        raise InputError(f"{name} must be finite, but a value is NaN or infinite")
    return numbers
