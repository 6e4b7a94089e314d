"""Collects poses in a temporary file, so that memory use does not grow with their number."""

from collections.abc import Iterator
from dataclasses import replace
from typing import IO

import numpy as np

from egocast.array_types import FloatArray
from egocast.body.pose import Pose
from egocast.expression.expression import Expression
from egocast_engines.motion.expression_rows import EXPRESSION_VALUE_COUNT, ExpressionRows, flatten_expression
from egocast_engines.motion.sequence import (
    CHUNK_FRAME_COUNT,
    POSE_VALUE_COUNT,
    MotionSequence,
    MotionStream,
    flatten_pose,
)

_ROW_DTYPE = np.dtype(
    [("time_s", float), ("values", float, POSE_VALUE_COUNT), ("expression", float, EXPRESSION_VALUE_COUNT)]
)


class PoseSpool:
    """Stores poses in `file`, an empty binary file that is open for reading and writing."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._start_s = 0.0
        self._end_s = 0.0
        self._has_expressions = False
        self.pose_count = 0

    def add_pose(self, pose: Pose, expression: Expression | None = None) -> None:
        """Append `pose`, which must not precede the previous one, with the `expression` of the same frame."""
        self._file.write(
            np.array((pose.time_s, flatten_pose(pose), flatten_expression(expression)), _ROW_DTYPE).tobytes()
        )
        self._has_expressions |= bool(expression and not expression.is_empty)
        if self.pose_count == 0:
            self._start_s = pose.time_s
        self._end_s = pose.time_s
        self.pose_count += 1

    def create_stream(self, betas: FloatArray, fps: float) -> MotionStream:
        """Return the poses as a stream, which is valid while the file is open. No pose may be added afterwards."""

        def read_chunks() -> Iterator[MotionSequence]:
            for index in range(0, self.pose_count, CHUNK_FRAME_COUNT):
                self._file.seek(index * _ROW_DTYPE.itemsize)
                rows = np.frombuffer(self._file.read(CHUNK_FRAME_COUNT * _ROW_DTYPE.itemsize), _ROW_DTYPE)
                chunk = MotionSequence.from_flat_poses(rows["time_s"], rows["values"], betas, fps)
                yield replace(chunk, expressions=ExpressionRows(rows["expression"])) if self._has_expressions else chunk

        return MotionStream(read_chunks, self.pose_count, self._start_s, self._end_s, betas, fps, self._has_expressions)
