"""Typed access to the fields of a calibration document."""

import re
from collections.abc import Collection, Iterator
from typing import Any, Self

import numpy as np

from egocast.array_types import FloatArray
from egocast.errors import InputError

type Fields = dict[str, Any]
"""A mapping from `documents.read_document`."""

_MAX_MAGNITUDE = 1e9
_MAX_QUOTED_LENGTH = 40
_MAX_WORD_COUNT = 1000
_NULL_VALUES = (None, "", "null", "None", "~")


def normalize_name(name: str) -> str:
    """Return the lowercase letters and digits of `name`."""
    return re.sub(r"[^a-z0-9]", "", name.lower())


class FieldName(str):
    """A normalized key that keeps the file's `spelling`, for error messages."""

    spelling: str

    def __new__(cls, spelling: str) -> Self:
        name = super().__new__(cls, normalize_name(spelling))
        name.spelling = spelling[:_MAX_QUOTED_LENGTH]
        return name


def get_spelling(fields: Fields, key: str) -> str:
    """Return `key` as the file spells it."""
    return next((name.spelling for name in fields if name == key and isinstance(name, FieldName)), key)


def find_key(fields: Fields, keys: Collection[str]) -> str | None:
    """Return the first of `keys` that has a value in `fields`."""
    return next((key for key in keys if fields.get(key) not in _NULL_VALUES), None)


def _iterate_scalars(value: Any) -> Iterator[Any]:
    if isinstance(value, dict):
        # OpenCV and ROS store a matrix's elements under `data`.
        yield from _iterate_scalars(value.get("data"))
    elif isinstance(value, list):
        for item in value:
            yield from _iterate_scalars(item)
    elif isinstance(value, str):
        yield from value.split(maxsplit=_MAX_WORD_COUNT)
    else:
        yield value


def parse_numbers(fields: Fields, key: str, counts: Collection[int] = ()) -> FloatArray:
    """Return the numbers under `key`, flattened in row-major order.

    Raises:
        InputError: The key is missing, a value is not a finite number, or the count is not one of `counts`.
    """
    name = get_spelling(fields, key)
    if fields.get(key) is None:
        raise InputError(f"{name} is missing")
    numbers = []
    for scalar in _iterate_scalars(fields[key]):
        try:
            numbers.append(float(scalar))
        except (TypeError, ValueError):
            raise InputError(f"{name} contains {str(scalar)[:_MAX_QUOTED_LENGTH]!r}, which is not a number") from None
        if not abs(numbers[-1]) < _MAX_MAGNITUDE:
            raise InputError(f"{name} contains {numbers[-1]:g}, which is out of range")
    if counts and len(numbers) not in counts:
        raise InputError(f"{name} has {len(numbers)} values; expected {' or '.join(map(str, counts))}")
    return np.array(numbers)


def parse_number(fields: Fields, key: str) -> float:
    """Return the single number under `key`. Raise `InputError` if there is not exactly one."""
    return float(parse_numbers(fields, key, [1])[0])


def is_scalar(value: Any) -> bool:
    """Return whether `value` is a single number or word, and not a matrix or a mapping."""
    return isinstance(value, int | float | str)
