"""Compact storage for the tracking samples of a recording."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, overload

import numpy as np

from egocast.array_types import FloatArray, IntArray
from egocast.devices.tracking import Placement, Tracking, interpolate_tracking
from egocast.expression.expression import Expression
from egocast.recording.expression_columns import ExpressionSeries

UNTRACKED = -1
POSITION_COLUMNS = slice(0, 3)
ORIENTATION_COLUMNS = slice(3, 7)
PLACEMENT_SIZE = 7


class PartSeries(NamedTuple):
    """The placements of the head or of one wrist, stored only for the samples in which it is tracked."""

    row_indices: IntArray
    """Shape (sample count,): each sample's row in `values`, or `UNTRACKED`."""
    values: FloatArray
    """Shape (row count, 7): a position, which is NaN if unknown, and a quaternion, which is zero if unknown."""

    def get_placement(self, sample_index: int) -> Placement | None:
        """Return the placement in one sample, or None if the part is not tracked in it."""
        row_index = self.row_indices[sample_index]
        if row_index == UNTRACKED or np.isnan(self.values[row_index, 0]):
            return None
        row = self.values[row_index]
        xyzw = row[ORIENTATION_COLUMNS]
        return Placement(row[POSITION_COLUMNS], xyzw if xyzw.any() else None)

    def get_orientation(self, sample_index: int) -> FloatArray | None:
        """Return the quaternion in one sample, or None if the part is not tracked in it."""
        row_index = self.row_indices[sample_index]
        return None if row_index == UNTRACKED else self.values[row_index, ORIENTATION_COLUMNS]


@dataclass(frozen=True, eq=False)
class TrackingSeries(Sequence[Tracking]):
    """Samples in time order. Each `Tracking` is created on access, since it takes 20 times the memory of its values.

    Attributes:
        times_s: The strictly increasing sample times, of shape (sample count,).
        parts: The head, the left wrist and the right wrist.
        expressions: The hands, face and gaze, if the file has such columns.
    """

    times_s: FloatArray
    parts: Sequence[PartSeries] = ()
    expressions: ExpressionSeries | None = None

    def __len__(self) -> int:
        """Return the number of samples."""
        return len(self.times_s)

    @overload
    def __getitem__(self, index: int) -> Tracking: ...

    @overload
    def __getitem__(self, index: slice) -> list[Tracking]: ...

    def __getitem__(self, index: int | slice) -> Tracking | list[Tracking]:
        """Create one sample, or a list of samples for a slice."""
        if isinstance(index, slice):
            return [self[sample_index] for sample_index in range(len(self))[index]]
        time_s = float(self.times_s[index])
        head, left_wrist, right_wrist = (part.get_placement(index) for part in self.parts)
        head_series, *_ = self.parts
        head_orientation_xyzw = head_series.get_orientation(index) if head is None else None
        wrists = (left_wrist, right_wrist)
        expression = self.expressions.create_expression(index, time_s, wrists) if self.expressions else None
        return Tracking(time_s, head, left_wrist, right_wrist, head_orientation_xyzw, expression)

    def sample_expression(self, time_s: float) -> Expression | None:
        """Return the expression of the valid sample that is nearest to `time_s`, if there is one."""
        sample = self.interpolate_sample(time_s) if self.expressions else None
        return sample.expression if sample else None

    def interpolate_sample(self, time_s: float) -> Tracking | None:
        """Interpolate the samples at `time_s`. Return None if no sample is valid then."""
        later_index = int(np.searchsorted(self.times_s, time_s))
        return interpolate_tracking(self[max(later_index - 1, 0) : later_index + 1], time_s)


EMPTY_TRACKING = TrackingSeries(np.empty(0))
