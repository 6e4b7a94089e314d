"""Adds expressions, which arrive only while they change, to the frames of a motion."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from egocast.array_types import FloatArray
from egocast.expression.expression import MAX_INTERPOLATION_S
from egocast_engines.motion.expression_rows import ExpressionRows, flatten_expression
from egocast_engines.motion.sequence import MotionSequence, MotionStream

type ExpressionChunks = Iterator[tuple[FloatArray, FloatArray]]
"""Increasing times, (N,), each with a row from `flatten_expression`."""


def attach_expressions(
    motion: MotionStream, read_expressions: Callable[[], ExpressionChunks], offset_s: float
) -> MotionStream:
    """Return `motion` with the expression of each frame. `offset_s` converts its times to the expressions' clock."""

    def read_chunks() -> Iterator[MotionSequence]:
        source = read_expressions()
        # The window starts with the untracked state, which holds until the first expression.
        window_times_s: FloatArray = np.array([-np.inf])
        window_rows = flatten_expression(None)[None]
        for chunk in motion.read_chunks():
            times_s = chunk.times_s + offset_s
            while window_times_s[-1] <= times_s[-1] and (item := next(source, None)):
                source_times_s, source_rows = item
                window_times_s = np.append(window_times_s, source_times_s)
                window_rows = np.vstack([window_rows, source_rows])
            frame_indices = _compute_hold_indices(times_s, window_times_s)
            yield replace(chunk, expressions=ExpressionRows(window_rows).sample_frames(frame_indices))
            window_times_s = window_times_s[int(frame_indices[-1]) :]
            window_rows = window_rows[int(frame_indices[-1]) :]

    return replace(motion, read_chunks=read_chunks, has_expressions=True)


def _compute_hold_indices(times_s: FloatArray, row_times_s: FloatArray) -> FloatArray:
    """Return fractional row indices. Each row holds until `MAX_INTERPOLATION_S` before the next."""
    earlier = np.searchsorted(row_times_s, times_s, "right") - 1
    end_s = np.append(row_times_s, times_s[-1] + 2 * MAX_INTERPOLATION_S)[earlier + 1]
    start_s = np.maximum(row_times_s[earlier], end_s - MAX_INTERPOLATION_S)
    indices: FloatArray = earlier + ((times_s - start_s) / (end_s - start_s)).clip(0)
    return indices
