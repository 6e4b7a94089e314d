"""Reads and validates the motion .npz files that `egocast track` and `egocast record` write."""

import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from egocast.array_types import FloatArray
from egocast.body.skeleton import JOINT_COUNT, PELVIS
from egocast.errors import InputError
from egocast_engines.body_model import SHAPE_COUNT, load_body_model
from egocast_engines.motion.expression_rows import EXPRESSION_ARRAY_SHAPES, ExpressionRows
from egocast_engines.motion.npz_archive import NpzReader
from egocast_engines.motion.sequence import CHUNK_FRAME_COUNT, MAX_FRAME_COUNT, MotionSequence, MotionStream

_COLUMN_COUNTS = {"time": 1, "trans": 3, "poses": 3 * JOINT_COUNT, "confidence": 1}
"""The arrays that have one row per frame."""
_EXPRESSION_COLUMN_COUNTS = {name: math.prod(shape) for name, shape in EXPRESSION_ARRAY_SHAPES.items()}
_MAX_MAGNITUDES = dict.fromkeys(EXPRESSION_ARRAY_SHAPES, 100.0) | {
    "time": 1e12,
    "trans": 1e6,
    "poses": 1e6,
    "confidence": 1e6,
    "betas": 100,
    "mocap_framerate": 1e5,
}
_MIN_FPS = 0.001


def read_motion_npz(path: Path) -> MotionStream:
    """Open a motion file.

    Raises:
        InputError: The file is damaged, is not a motion of egocast's body model, or is over a limit. A fault in the
            poses themselves is raised when their chunk is read.
    """
    reader = NpzReader(path)
    if "body" not in reader.list_names():
        raise InputError(f"{path} is not a motion from `egocast track` or `egocast record`: it has no `body` array")
    if reader.read_shape("body") != () or reader.read_array("body").item() != "egocast":
        raise InputError(f"{path} is in another model's shape space; give the motion that it was exported from")
    has_expressions = "tracked" in reader.list_names()
    column_counts = _COLUMN_COUNTS | _EXPRESSION_COLUMN_COUNTS if has_expressions else _COLUMN_COUNTS
    frame_count = _read_frame_count(reader, column_counts)
    betas = _read_numbers(reader, "betas", SHAPE_COUNT)
    fps = _read_numbers(reader, "mocap_framerate", 1).item()
    if fps < _MIN_FPS:
        raise InputError(f"{path}: `mocap_framerate` is {fps:g}; it must be at least {_MIN_FPS}")
    start_s, end_s = _read_time_range(reader, fps)
    rest_pelvis = load_body_model().compute_skeleton(betas).joints[PELVIS]

    def read_chunks() -> Iterator[MotionSequence]:
        arrays = [_read_number_chunks(reader, name) for name in column_counts]
        for times_s, translations, poses, confidence, *expression_arrays in zip(*arrays, strict=True):
            rotvecs = poses.reshape(-1, JOINT_COUNT, 3)
            expressions = ExpressionRows(np.hstack(expression_arrays)) if has_expressions else None
            pelvis = translations + rest_pelvis
            yield MotionSequence(times_s.ravel(), pelvis, rotvecs, confidence.ravel(), betas, fps, expressions)

    return MotionStream(read_chunks, frame_count, start_s, end_s, betas, fps, has_expressions)


def _read_frame_count(reader: NpzReader, column_counts: dict[str, int]) -> int:
    """Return the number of frames, after checking the shape of each per-frame array."""
    frame_count = math.prod(reader.read_shape("time"))
    if not 1 <= frame_count <= MAX_FRAME_COUNT:
        raise InputError(f"{reader.path} has {frame_count:,} frames; it must have from 1 to {MAX_FRAME_COUNT:,}")
    for name, column_count in column_counts.items():
        shape = reader.read_shape(name)
        if shape[:1] != (frame_count,) or math.prod(shape[1:]) != column_count:
            raise InputError(
                f"{reader.path}: `{name}` has shape {shape}; expected {frame_count} rows of {column_count} values"
            )
    return frame_count


def _read_time_range(reader: NpzReader, fps: float) -> tuple[float, float]:
    """Return the first and the last time, after checking that no time decreases or is too far from the first."""
    start_s = end_s = math.nan
    for chunk_index, chunk in enumerate(_read_number_chunks(reader, "time")):
        times_s = chunk.ravel()
        if chunk_index == 0:
            start_s = end_s = float(times_s[0])
        previous_times_s = np.append(end_s, times_s[:-1])
        is_invalid = (times_s < previous_times_s) | ((times_s - start_s) * fps > MAX_FRAME_COUNT - 1)
        if is_invalid.any():
            row = int(is_invalid.argmax())
            raise InputError(
                f"{reader.path}: `time` goes from {previous_times_s[row]:.12g} to {times_s[row]:.12g} "
                f"at frame {chunk_index * CHUNK_FRAME_COUNT + row}; times are in seconds, must not decrease, "
                f"and may span {MAX_FRAME_COUNT:,} frames ({MAX_FRAME_COUNT / fps / 3600:.3g} hours at {fps:g} fps)"
            )
        end_s = float(times_s[-1])
    return start_s, end_s


def _read_numbers(reader: NpzReader, name: str, expected_count: int) -> FloatArray:
    count = math.prod(reader.read_shape(name))
    if count != expected_count:
        raise InputError(f"{reader.path}: `{name}` has {count} values; expected {expected_count}")
    return _convert_to_floats(reader.read_array(name).ravel(), reader.path, name)


def _read_number_chunks(reader: NpzReader, name: str) -> Iterator[FloatArray]:
    for chunk_index, chunk in enumerate(reader.read_chunks(name, CHUNK_FRAME_COUNT)):
        yield _convert_to_floats(chunk, reader.path, name, chunk_index * CHUNK_FRAME_COUNT)


def _convert_to_floats(values: NDArray[Any], path: Path, name: str, first_index: int = 0) -> FloatArray:
    """Return `values`, the rows of the array `name` from `first_index`, as float64 within that array's limit."""
    if not np.issubdtype(values.dtype, np.number):
        raise InputError(f"{path}: `{name}` contains text; expected numbers")
    floats = values.astype(float)
    is_valid = np.abs(floats) <= _MAX_MAGNITUDES[name]  # False for NaN.
    if not is_valid.all():
        position = np.argwhere(~is_valid)[0]
        raise InputError(
            f"{path}: `{name}` contains {floats[tuple(position)]:g} at index {first_index + position[0]}; "
            f"its values must be finite and within ±{_MAX_MAGNITUDES[name]:g}"
        )
    return floats
