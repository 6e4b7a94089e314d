"""Checks that a tracking file's times and poses are in the conventions that it was read with."""

import numpy as np

from egocast.array_types import FloatArray, IntArray
from egocast.devices.tracking import MAX_SAMPLE_AGE_S
from egocast.devices.tracking_plausibility import find_tracking_problem
from egocast.errors import InputError
from egocast.recording.tracking_series import (
    ORIENTATION_COLUMNS,
    POSITION_COLUMNS,
    UNTRACKED,
    TrackingSeries,
)
from egocast.rotations import convert_quaternion_to_matrix, normalize_vectors

MAX_GAP_S = 3600
MAX_DURATION_S = 24 * 3600
_MAX_MEDIAN_INTERVAL_S = 1.0
_MIN_REPEATED_ROW_COUNT = 10
_MAX_RESTART_FRACTION = 0.05
"""With more backward steps per row than this, the rows are unsorted and the clock did not restart."""
_MAX_CHECKED_SAMPLES = 500
_REMEDIES = {
    "unit": "give the unit with --tracking-unit",
    "axes": "give the axes with --tracking-axes",
    "quaternion_order": "use --tracking-quaternion-order wxyz",
    "origin": "use --tracking-origin-height, --tracking-axes or --tracking-unit",
    "wrists": "correct those columns, or ignore each with --tracking-column NAME=",
}
_HANDEDNESS_INTERVAL_S = 0.125
_HANDEDNESS_SAMPLE_COUNTS = (16, 4800)
_LEFT_HANDED_CORRELATION = -0.15


def compute_time_order(times_s: FloatArray, line_numbers: IntArray) -> IntArray:
    """Validate the times of a file's rows, and return the row indices in time order, with one row for each time.

    Args:
        times_s: The time of each row, in the file's order, of shape (N,).
        line_numbers: The line of each row, of shape (N,).

    Raises:
        InputError: The times restart, have a gap or a duration over the limit, or are not in seconds.
    """
    with np.errstate(over="ignore"):
        _reject_restart(times_s, line_numbers)
        sorted_rows = np.argsort(times_s, kind="stable")
        is_last_of_time = np.append(np.diff(times_s[sorted_rows]) > 0, True)
        order = np.asarray(sorted_rows[is_last_of_time], np.intp)
        intervals_s = np.diff(times_s[order])
    median_interval_s = _compute_lower_median(intervals_s) if len(intervals_s) else np.inf
    if len(times_s) > 2 * len(order) and median_interval_s > MAX_SAMPLE_AGE_S:
        raise InputError(
            f"its {len(times_s)} rows have only {len(order)} different times; save the times with more digits"
        )
    if not len(intervals_s):
        return order
    if median_interval_s >= _MAX_MEDIAN_INTERVAL_S:
        raise InputError(
            f"its rows are {median_interval_s:g} s apart; give its times in seconds, "
            "or give their unit with --tracking-time-unit"
        )
    gap_index = int(intervals_s.argmax())
    if intervals_s[gap_index] > MAX_GAP_S:
        earlier_row, later_row = order[gap_index : gap_index + 2]
        raise InputError(
            f"the time jumps from {times_s[earlier_row]:g} s in line {line_numbers[earlier_row]} to "
            f"{times_s[later_row]:g} s in line {line_numbers[later_row]}; the limit for a gap is {MAX_GAP_S} s"
        )
    if intervals_s.sum() > MAX_DURATION_S:
        raise InputError(f"it lasts {intervals_s.sum():g} s; the limit is {MAX_DURATION_S} s")
    return order


def _compute_lower_median(values: FloatArray) -> float:
    return float(np.quantile(values, 0.5, method="lower"))


def _reject_restart(times_s: FloatArray, line_numbers: IntArray) -> None:
    """Reject a file that holds two recordings with overlapping times, which sorting would interleave."""
    restart_indices = np.flatnonzero(np.diff(times_s) < -MAX_SAMPLE_AGE_S) + 1
    if not 0 < len(restart_indices) <= _MAX_RESTART_FRACTION * len(times_s):
        return
    index = restart_indices[0]
    earlier_times_s = times_s[: index - 1]  # The row before the step may itself be the outlier.
    later_times_s = times_s[index:]
    if not len(earlier_times_s):
        return
    is_repeated = (later_times_s > earlier_times_s.min()) & (later_times_s < earlier_times_s.max())
    if is_repeated.sum() >= _MIN_REPEATED_ROW_COUNT:
        raise InputError(
            f"line {line_numbers[index]}: the time restarts from {times_s[index - 1]:g} s to {times_s[index]:g} s; "
            "keep one recording in each file"
        )


def describe_implausibility(series: TrackingSeries, has_confirmed_axes: bool) -> str | None:
    """Return the cause and the remedy if the poses are implausible, and None otherwise.

    A person who lies down can resemble a Z-up coordinate system, so `has_confirmed_axes` disables that finding.
    """
    head, *_ = series.parts
    tracked_indices = np.flatnonzero(head.row_indices != UNTRACKED)
    stride = len(tracked_indices) // _MAX_CHECKED_SAMPLES + 1
    problem = find_tracking_problem(series[index] for index in tracked_indices[::stride].tolist())
    if problem is None or (has_confirmed_axes and problem.cause == "axes"):
        return None
    return f"{problem.message}; {_REMEDIES[problem.cause]}"


def appears_left_handed(series: TrackingSeries) -> bool:
    """Return whether the head appears to face +Z in its local axes, as it does in Unity.

    The eyes are in front of the neck, so their acceleration correlates with that of the forward vector. Reading
    left-handed data as right-handed negates that correlation. Body motion can do so too, so this is only evidence.
    """
    min_sample_count, max_sample_count = _HANDEDNESS_SAMPLE_COUNTS
    head, *_ = series.parts
    sample_count = min(int((series.times_s[-1] - series.times_s[0]) / _HANDEDNESS_INTERVAL_S), max_sample_count)
    sample_times_s = series.times_s[0] + _HANDEDNESS_INTERVAL_S * np.arange(sample_count)
    row_indices = head.row_indices[np.searchsorted(series.times_s, sample_times_s)]
    values = head.values[row_indices[row_indices != UNTRACKED]]
    if len(values) < min_sample_count:
        return False
    forward_vectors = -convert_quaternion_to_matrix(normalize_vectors(values[:, ORIENTATION_COLUMNS]))[:, :, 2]
    eye_accelerations = np.diff(values[:, POSITION_COLUMNS], 2, axis=0).ravel()
    forward_accelerations = np.diff(forward_vectors, 2, axis=0).ravel()
    correlation = normalize_vectors(eye_accelerations) @ normalize_vectors(forward_accelerations)
    return bool(correlation < _LEFT_HANDED_CORRELATION)
