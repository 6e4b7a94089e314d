"""Reading and writing a recording's tracking.csv."""

import csv
import logging
import math
from array import array
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TextIO

import numpy as np

from egocast.devices.tracking import QUATERNION_LENGTH_TOLERANCE, Tracking
from egocast.errors import InputError
from egocast.expression.face import gaze_from_direction
from egocast.recording.expression_columns import GAZE_KEYS, UNITLESS_KEYS, ExpressionSeries
from egocast.recording.tracking_columns import (
    COLUMN_REMEDY,
    ORIENTATION_AXES,
    PART_NAMES,
    POSITION_AXES,
    Column,
    ColumnLayout,
    PartColumns,
    is_header,
    parse_header,
)
from egocast.recording.tracking_format import DEFAULT_TRACKING_FORMAT, TrackingFormat
from egocast.recording.tracking_series import (
    ORIENTATION_COLUMNS,
    PLACEMENT_SIZE,
    POSITION_COLUMNS,
    UNTRACKED,
    PartSeries,
    TrackingSeries,
)
from egocast.recording.tracking_validation import compute_time_order
from egocast.validation import MAX_DISTANCE_M

MAX_LINE_LENGTH = 65_536
MAX_ROW_COUNT = 10_000_000
_MAX_HEADER_LINE_NUMBER = 20
_DELIMITERS = ",;\t| "
_MISSING_VALUE_MARKERS = frozenset({"na", "n/a", "#n/a", "null", "none", "nan(ind)", "-nan(ind)"})
_UNITS_ROW_CELLS = frozenset({"", "-", "s", "m"})
"""A row of other units is an error, because ignoring it would misread the values."""
_MAX_QUOTED_CELL_LENGTH = 40
_MAX_UNITLESS_VALUE = 2.0
"""Devices exceed 1 slightly. A larger weight is a percentage, which would be misread."""
_CONVERSION_BATCH_ROWS = 10_000
_ZERO_QUATERNION = [0.0] * len(ORIENTATION_AXES)
_UNKNOWN_POSITION = [math.nan] * len(POSITION_AXES)
_logger = logging.getLogger(__name__)


def read_tracking_csv(path: Path, tracking_format: TrackingFormat = DEFAULT_TRACKING_FORMAT) -> TrackingSeries:
    """Read a tracking file line by line, and convert it to egocast's conventions.

    Empty, NaN or all-zero cells mean that a part was not tracked. Of several rows with one time, the last is used.

    Raises:
        InputError: The file cannot be read or is invalid. The message names the line and the column.
    """
    try:
        with path.open(encoding="utf-8-sig") as file:
            return _parse_file(file, tracking_format)
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text; save it as CSV in UTF-8") from None
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except (InputError, csv.Error) as error:
        raise InputError(f"{path}: {error}") from None


def write_tracking_csv(path: Path, samples: Iterable[Tracking]) -> None:
    """Write `samples` with five decimal places, and with only the columns that some sample has."""
    rows = []
    for sample in samples:
        row = {"time": sample.time_s}
        if sample.head_orientation_xyzw is not None:
            row |= zip((f"head_{axis}" for axis in ORIENTATION_AXES), sample.head_orientation_xyzw, strict=True)
        for part_name, placement in zip(PART_NAMES, (sample.head, sample.left_wrist, sample.right_wrist), strict=True):
            if placement is None:
                continue
            components = dict(zip(POSITION_AXES, placement.position, strict=True))
            if placement.orientation_xyzw is not None:
                components |= zip(ORIENTATION_AXES, placement.orientation_xyzw, strict=True)
            row |= {f"{part_name}_{axis}": value for axis, value in components.items()}
        rows.append({column: f"{value:.5f}" for column, value in row.items()})
    column_names = dict.fromkeys(column for row in rows for column in row)
    with open(path, "w", newline="") as file:
        writer = csv.DictWriter(file, list(column_names), lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)


class _SeriesBuilder:
    """Accumulates rows in typed arrays, which take 8 bytes for each number."""

    def __init__(self, layout: ColumnLayout, tracking_format: TrackingFormat) -> None:
        self._layout = layout
        self._format = tracking_format
        self._times_s = array("d")
        self._line_numbers = array("I")
        self._row_indices = [array("i") for _ in layout.parts]
        self._values = [array("d") for _ in layout.parts]
        self._expression_values = array("f")

    def add_row(self, cells: list[str], line_number: int) -> None:
        """Parse and append a row. If it raises `InputError`, nothing is appended."""
        layout = self._layout
        if any(cell.strip() for cell in cells[len(layout.names) :]):
            raise InputError(f"it has {len(cells)} values for {len(layout.names)} columns")
        if len(self._times_s) == MAX_ROW_COUNT:
            raise InputError(f"the limit is {MAX_ROW_COUNT:,} rows; split the recording")
        cells = cells + [""] * (len(layout.names) - len(cells))
        _reject_unknown_vector(cells, layout)
        time = _parse_number(cells, layout.time)
        if math.isnan(time):
            raise InputError(f"{layout.time.name} is {cells[layout.time.cell_index]!r}, not a number")
        placements = [_parse_placement(cells, part, self._format) for part in layout.parts]
        self._expression_values.extend(_parse_expression_values(cells, layout, self._format))
        self._times_s.append((time - (self._format.start_time or 0)) * layout.time.scale)
        self._line_numbers.append(line_number)
        for placement, row_indices, values in zip(placements, self._row_indices, self._values, strict=True):
            row_indices.append(len(values) // PLACEMENT_SIZE if placement else UNTRACKED)
            values.extend(placement)

    def build_series(self) -> TrackingSeries:
        """Sort the rows by time, and convert their axes."""
        if not self._times_s:
            raise InputError("it has a header and no rows")
        times_s = np.asarray(self._times_s)
        order = compute_time_order(times_s, np.asarray(self._line_numbers))
        parts = []
        for row_indices, flat_values in zip(self._row_indices, self._values, strict=True):
            values = np.asarray(flat_values).reshape(-1, PLACEMENT_SIZE)
            for start in range(0, len(values), _CONVERSION_BATCH_ROWS):
                batch = values[start : start + _CONVERSION_BATCH_ROWS]
                batch[:, POSITION_COLUMNS] = self._format.convert_positions(batch[:, POSITION_COLUMNS])
                quaternions = batch[:, ORIENTATION_COLUMNS]
                has_orientation = quaternions.any(axis=1)
                quaternions[has_orientation] = self._format.convert_orientations(quaternions[has_orientation])
            parts.append(PartSeries(np.asarray(row_indices)[order], values))
        expressions = None
        if self._layout.expression:
            expression_values = np.asarray(self._expression_values).reshape(len(times_s), -1)
            expressions = ExpressionSeries(list(self._layout.expression), expression_values[order], self._format)
        return TrackingSeries(times_s[order], parts, expressions)


def _parse_file(file: TextIO, tracking_format: TrackingFormat) -> TrackingSeries:
    lines = _iterate_lines(file)
    delimiter, layout = _find_header(lines, tracking_format)
    builder = _SeriesBuilder(layout, tracking_format)
    for line_number, line in lines:
        cells = _split_cells(line, delimiter)
        is_empty_or_units = all(cell.strip(" \t[]()") in _UNITS_ROW_CELLS for cell in cells)
        if is_empty_or_units or line.lstrip().startswith("# "):
            continue
        try:
            builder.add_row(cells, line_number)
        except InputError as error:
            if line.endswith("\n") or not _is_truncated_row(cells, layout):
                raise InputError(f"line {line_number}: {error}") from None
            _logger.warning("%s: line %d, the last, is incomplete and is ignored", file.name, line_number)
    return builder.build_series()


def _iterate_lines(file: TextIO) -> Iterator[tuple[int, str]]:
    for line_number, line in enumerate(iter(partial(file.readline, MAX_LINE_LENGTH + 1), ""), 1):
        if len(line) > MAX_LINE_LENGTH:
            raise InputError(f"line {line_number} is over the limit of {MAX_LINE_LENGTH:,} characters")
        yield line_number, line.rstrip("\0")  # A power cut can leave zero bytes at the end of a file.


def _split_cells(line: str, delimiter: str) -> list[str]:
    return next(csv.reader([line.rstrip("\n")], delimiter=delimiter, skipinitialspace=True), [])


def _find_header(lines: Iterator[tuple[int, str]], tracking_format: TrackingFormat) -> tuple[str, ColumnLayout]:
    """Consume the lines up to the header, and return its delimiter and its layout."""
    first_error = None
    for _, line in islice(lines, _MAX_HEADER_LINE_NUMBER):
        for delimiter in _DELIMITERS:
            names = [cell.strip() for cell in _split_cells(line.lstrip("# "), delimiter)]
            if not is_header(names, tracking_format):
                continue
            try:
                return delimiter, parse_header(names, tracking_format)
            except InputError as error:
                # A comment that describes the columns may precede the real header.
                first_error = first_error or error
                break
    raise first_error or InputError(
        f"no header in the first {_MAX_HEADER_LINE_NUMBER} lines names the columns time, head_x, head_y, head_z, "
        "head_qx … head_qw; add one, or map other names with --tracking-column NAME=COLUMN"
    )


def _is_truncated_row(cells: list[str], layout: ColumnLayout) -> bool:
    """Return whether an invalid row can be the start of a valid one."""
    if len(cells) != len(layout.names):
        return len(cells) < len(layout.names)
    columns = [layout.time, *(column for part in layout.parts for column in part.position + part.orientation)]
    columns += layout.expression.values()
    last_index = len(cells) - 1
    try:
        for column in columns:
            if column.cell_index != last_index and cells[column.cell_index].strip():
                _parse_number(cells, column)
    except InputError:
        return False
    return any(column.cell_index == last_index for column in columns)


def _parse_number(cells: list[str], column: Column) -> float:
    """Parse one cell as a finite number, or as NaN if it holds a marker for a missing value."""
    cell = cells[column.cell_index].strip()
    try:
        # A comma can be inside a cell only as a decimal mark.
        number = float(cell.replace(",", ".").replace("\N{MINUS SIGN}", "-"))
        if not math.isinf(number):
            return number
    except ValueError:
        if cell.lower() in _MISSING_VALUE_MARKERS:
            return math.nan
    if not cell:
        raise InputError(f"{column.name} is missing")
    raise InputError(f"{column.name} is {cell[:_MAX_QUOTED_CELL_LENGTH]!r}, not a number")


def _parse_vector(cells: list[str], columns: list[Column]) -> list[float] | None:
    """Parse and scale the cells of one vector. Return None if they are all empty, or if any is NaN."""
    with suppress(ValueError):  # The fast path, for plain finite numbers.
        vector = [float(cells[index]) * scale for index, _, scale in columns]
        if math.isfinite(sum(vector)):
            return vector or None
    if not any(cells[column.cell_index].strip() for column in columns):
        return None
    vector = [_parse_number(cells, column) * column.scale for column in columns]
    return None if any(map(math.isnan, vector)) else vector


def _parse_placement(cells: list[str], part: PartColumns, tracking_format: TrackingFormat) -> list[float]:
    """Return a position followed by a quaternion, or an empty list if the part is not tracked."""
    if not part.position and not part.orientation:
        return []
    position = _parse_vector(cells, part.position)
    quaternion = _parse_vector(cells, part.orientation) or _ZERO_QUATERNION
    is_head = part.name == "head"
    if is_head and position is None and not any(cells[column.cell_index].strip() for column in part.position):
        position = _UNKNOWN_POSITION
    if position is None or (is_head and not any(quaternion)):
        return []
    # Engines report an inactive device at the origin. A head that rotates there is tracked, with another origin.
    is_rotated = sum(map(bool, quaternion)) > 1
    if not any(position) and not (is_head and is_rotated):
        return []
    if max(map(abs, position)) > MAX_DISTANCE_M - abs(tracking_format.origin_height_m):
        raise InputError(
            f"{part.name} position is over {MAX_DISTANCE_M:.0f} m from the origin; "
            "give it in meters, or give its unit with --tracking-unit"
        )
    length = math.hypot(*quaternion)
    if length and abs(length - 1) >= QUATERNION_LENGTH_TOLERANCE:
        raise InputError(f"{part.name} orientation has length {length:.3g}; it must be a unit quaternion")
    return position + quaternion


def _parse_expression_values(cells: list[str], layout: ColumnLayout, tracking_format: TrackingFormat) -> list[float]:
    """Return the value of each expression column, which is NaN if it is missing."""
    if not layout.expression:
        return []
    values = {}
    for key, column in layout.expression.items():
        value = _parse_number(cells, column) * column.scale if cells[column.cell_index].strip() else math.nan
        limit = _MAX_UNITLESS_VALUE if key in UNITLESS_KEYS else MAX_DISTANCE_M
        if abs(value) > limit:
            expected = "a value from 0 to 1, or a component of a unit vector" if key in UNITLESS_KEYS else "a position"
            raise InputError(f"{column.name} is {cells[column.cell_index].strip()}, which is too large for {expected}")
        values[key] = value
    direction = np.nan_to_num([values.get(key, 0.0) for key in GAZE_KEYS])
    if direction.any():
        gaze_from_direction(tracking_format.convert_local_direction(direction))
    return list(values.values())


def _reject_unknown_vector(cells: list[str], layout: ColumnLayout) -> None:
    """Raise `InputError` if enough unknown columns hold fractional numbers to be a position."""
    if len(layout.unknown_indices) < len(POSITION_AXES):
        return
    names = []
    for index in layout.unknown_indices:
        with suppress(ValueError):
            if float(cells[index].replace(",", ".")) % 1 > 0:
                names.append(layout.names[index] or f"number {index + 1}")
    if len(names) >= len(POSITION_AXES):
        raise InputError(f"the columns {', '.join(names)} are unknown and hold numeric data; {COLUMN_REMEDY}")
