"""Interpretation of the column names in the header of a tracking file."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from egocast.errors import InputError
from egocast.recording.expression_columns import UNITLESS_KEYS, parse_expression_name, select_expression_keys
from egocast.recording.tracking_format import LENGTH_UNITS_M, TIME_UNITS_S, TrackingFormat

PART_NAMES = ("head", "left", "right")
POSITION_AXES = ("x", "y", "z")
ORIENTATION_AXES = ("qx", "qy", "qz", "qw")
COLUMN_REMEDY = "map each with --tracking-column NAME=COLUMN (such as lx=left_x), or ignore it with NAME="

# The patterns match a name in lowercase, without its separators.
_TIME_PATTERN = re.compile(
    r"(?:t|time(?:stamp)?|(?=sec))(?:(?P<s>s|secs?|seconds)|(?P<ms>ms|msec|millis(?:econds)?)"
    r"|(?P<us>[uµ]s|usec|micros(?:econds)?)|(?P<ns>ns|nsec|nanos(?:econds)?))?"
)
_PART_PATTERN = re.compile(
    r"(?:(?P<head>head|headset|hmd)|(?P<left>left|l(?:eft)?wrist|wristl(?:eft)?)"
    r"|(?P<right>right|r(?:ight)?wrist|wristr(?:ight)?))"
    r"(?:(?:p|pos|position|loc|location|translation)?(?P<position_axis>[xyz])(?P<unit>m|cm|mm)?"
    r"|(?:q|quat|quaternion|(?:rot|rotation|ori|orientation)q?)(?P<orientation_axis>[xyzw]))"
)
_WORD_PATTERN = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_TRACKING_WORD_PATTERN = re.compile(
    r"[lrh]?w?[pq]?[xyz]|[lrh]?w?qw|.*(?:pos|rot|quat)[xyzw]?|yaw|pitch|roll|position|rotation|orientation"
    r"|head|hmd|left|right|[lr]?(?:wrist|hand|controller)|tracked|valid"
)


class Column(NamedTuple):
    """A column that holds the time, or one component of a position or a quaternion."""

    cell_index: int
    name: str
    """The name in the file."""
    scale: float
    """The factor that converts a value to seconds or meters."""


class PartColumns(NamedTuple):
    """The columns of the head or of one wrist. Each list is complete or empty."""

    name: str
    position: list[Column]
    orientation: list[Column]


@dataclass(frozen=True)
class ColumnLayout:
    """The meaning of each column of a tracking file.

    Attributes:
        names: The names in the file, in order.
        time: The time column.
        parts: The columns of the head, the left wrist and the right wrist.
        expression: The columns of the hands, the face and the gaze, by egocast's names.
        unknown_indices: The columns that are neither recognized nor explicitly ignored.
    """

    names: Sequence[str]
    time: Column
    parts: list[PartColumns]
    expression: dict[str, Column]
    unknown_indices: list[int]


def is_header(names: Sequence[str], tracking_format: TrackingFormat) -> bool:
    """Return whether the cells of a line are column names: one for the time or a part, and three for tracking data."""
    mapped_names = _apply_column_mapping(names, tracking_format)
    has_known_name = any(name and _parse_name(name) for name in mapped_names)
    data_name_count = sum(bool(name and (_parse_name(name) or _resembles_tracking(name))) for name in mapped_names)
    return has_known_name and data_name_count >= len(POSITION_AXES)


def parse_header(names: Sequence[str], tracking_format: TrackingFormat) -> ColumnLayout:
    """Determine the meaning of each column.

    Raises:
        InputError: A column is missing or repeated, or has an unknown name that suggests tracking data.
    """
    simplified_names = [_simplify_name(name) for name in names]
    for name, target in tracking_format.columns.items():
        if _simplify_name(name) not in simplified_names:
            raise InputError(f"--tracking-column names {name!r}, but the header has no such column")
        if target and not _parse_name(target):
            raise InputError(f"--tracking-column maps to {target!r}; expected a name such as time, head_x or left_qw")

    mapped_names = _apply_column_mapping(names, tracking_format)
    has_exact_time = any(name and _simplify_name(name) == "time" for name in mapped_names)
    columns: dict[str, Column] = {}
    unknown_indices = []
    for index, mapped_name in enumerate(mapped_names):
        if mapped_name is None:
            continue
        parsed_name = _parse_name(mapped_name)
        if parsed_name is None:
            unknown_indices.append(index)
            continue
        key, unit = parsed_name
        if key == "time" and has_exact_time and _simplify_name(mapped_name) != "time":
            continue  # Loggers often add a second clock, such as a Unix timestamp.
        if key in columns:
            raise InputError(f"the header names {key} twice, as {columns[key].name!r} and {names[index]!r}")
        columns[key] = Column(index, names[index], _get_scale(key, names[index], unit, tracking_format))

    if suspect_names := [names[index] for index in unknown_indices if _resembles_tracking(names[index])]:
        raise InputError(f"the columns {', '.join(suspect_names)} are unknown; {COLUMN_REMEDY}")
    if "time" not in columns:
        raise InputError("the header has no time column; name it with --tracking-column NAME=time")
    parts = [_collect_part_columns(part_name, columns) for part_name in PART_NAMES]
    expression = {key: columns[key] for key in select_expression_keys(columns)}
    return ColumnLayout(names, columns["time"], parts, expression, unknown_indices)


def _simplify_name(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())


def _apply_column_mapping(names: Sequence[str], tracking_format: TrackingFormat) -> list[str | None]:
    """Rename the columns. An ignored column becomes None."""
    targets = {_simplify_name(name): target or None for name, target in tracking_format.columns.items()}
    return [targets.get(_simplify_name(name), name) for name in names]


def _parse_name(name: str) -> tuple[str, str | None] | None:
    """Return egocast's name for a column and the unit that `name` states, or None if `name` is unknown."""
    simplified_name = _simplify_name(name)
    if match := _TIME_PATTERN.fullmatch(simplified_name):
        return "time", match.lastgroup
    if match := _PART_PATTERN.fullmatch(simplified_name):
        part_name = next(part_name for part_name in PART_NAMES if match[part_name])
        axis = match["position_axis"] or f"q{match['orientation_axis']}"
        return f"{part_name}_{axis}", match["unit"]
    return parse_expression_name(simplified_name)


def _resembles_tracking(name: str) -> bool:
    return any(_TRACKING_WORD_PATTERN.fullmatch(word.lower()) for word in _WORD_PATTERN.findall(name))


def _get_scale(key: str, name: str, stated_unit: str | None, tracking_format: TrackingFormat) -> float:
    if key.endswith(ORIENTATION_AXES) or key in UNITLESS_KEYS:
        return 1.0
    option_unit = tracking_format.time_unit if key == "time" else tracking_format.length_unit
    if stated_unit and option_unit and stated_unit != option_unit:
        raise InputError(f"the column {name!r} is in {stated_unit}, but an option gives its unit as {option_unit}")
    if key == "time":
        return TIME_UNITS_S[stated_unit or option_unit or "s"]
    return LENGTH_UNITS_M[stated_unit or tracking_format.default_length_unit]


def _collect_part_columns(part_name: str, columns: dict[str, Column]) -> PartColumns:
    position_keys = [f"{part_name}_{axis}" for axis in POSITION_AXES]
    orientation_keys = [f"{part_name}_{axis}" for axis in ORIENTATION_AXES]
    if not columns.keys() & {*position_keys, *orientation_keys}:
        return PartColumns(part_name, [], [])
    if part_name != "head" and not columns.keys() & orientation_keys:
        orientation_keys = []
    if part_name == "head" and not columns.keys() & position_keys:
        position_keys = []
    if missing_keys := [key for key in position_keys + orientation_keys if key not in columns]:
        raise InputError(
            f"the header has no {', '.join(missing_keys)}; a position needs x, y and z, "
            "and an orientation must be a quaternion"
        )
    return PartColumns(part_name, [columns[key] for key in position_keys], [columns[key] for key in orientation_keys])
