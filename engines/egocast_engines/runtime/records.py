"""Stores records in flat float64 vectors, which are the arguments and the results of compiled functions.

A record is a number, an array, or an object whose attributes are all records.
"""

import math
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from egocast.array_types import FloatArray


def _is_leaf(record: object) -> bool:
    return hasattr(record, "shape") or isinstance(record, float | int)


@dataclass(frozen=True)
class RecordLayout:
    """The position of each of a record's arrays in its vector. They are in the order of the attributes.

    Attributes:
        size: The length of the vector.
        shape: The shape of an array, or None for an object.
        record_type: The class of an object.
        fields: For each attribute of an object: its name, its part of the vector, and its layout.
    """

    size: int
    shape: tuple[int, ...] | None = None
    record_type: type = object
    fields: tuple[tuple[str, slice, "RecordLayout"], ...] = ()

    @classmethod
    def from_record(cls, record: Any) -> Self:
        """Return the layout of all records that have the same classes and shapes as `record`."""
        if _is_leaf(record):
            shape = getattr(record, "shape", ())
            return cls(math.prod(shape), shape)
        size = 0
        fields = []
        for name, value in vars(record).items():
            layout = cls.from_record(value)
            fields.append((name, slice(size, size + layout.size), layout))
            size += layout.size
        return cls(size, None, type(record), tuple(fields))

    def list_arrays(self, record: Any) -> list[Any]:
        """Return the arrays of `record`, in the order of its vector."""
        if self.shape is not None:
            return [record]
        return [array for name, _, layout in self.fields for array in layout.list_arrays(getattr(record, name))]

    def unpack_values(self, values: Any) -> Any:
        """Return a record of views of `values` (..., size). Each of its arrays gains the leading axes."""
        if self.shape is not None:
            return values.reshape(values.shape[:-1] + self.shape)
        record: Any = object.__new__(self.record_type)
        for name, part, layout in self.fields:
            record.__dict__[name] = layout.unpack_values(values[..., part])
        return record


@dataclass(frozen=True, eq=False, slots=True)
class Packed[Record]:
    """A record as a vector. Passing it from one compiled function to another costs one copy, whatever it contains."""

    layout: RecordLayout
    values: FloatArray

    def unpack_record(self) -> Record:
        """Return the record, as views of `values`. A number or a boolean becomes a float64 array with no axes."""
        record: Record = self.layout.unpack_values(self.values)
        return record


def pack_record[Record](record: Record) -> Packed[Record]:
    """Copy `record` into a vector. If it contains a traced array, the vector is traced too."""
    layout = RecordLayout.from_record(record)
    return Packed(layout, np.concatenate([np.empty(0), *layout.list_arrays(record)], None))


def select_record[Record](condition: Any, if_true: Record, if_false: Record) -> Record:
    """Apply `np.where` to two records of one layout, with a scalar `condition`."""
    packed = pack_record(if_true)
    record: Record = packed.layout.unpack_values(np.where(condition, packed.values, pack_record(if_false).values))
    return record
