"""Keeps tracking in another unit, axis convention or origin away from the tracker."""

import math
from collections import deque
from collections.abc import Callable
from dataclasses import replace

from egocast.devices.tracking import MAX_SAMPLE_AGE_S, Placement, Tracking
from egocast.devices.tracking_plausibility import find_tracking_problem
from egocast.errors import InputError
from egocast_server.media.rate_limiter import RateLimiter

_Y = 1
_Z = 2
_WINDOW_S = 1.0
_SAMPLING_INTERVAL_S = 0.03
_CHECK_INTERVAL_S = 0.25

# A wearer who is upright for this long confirms the sender's conventions.
_CONFIRMATION_S = 1.0
_MIN_UPRIGHT_HEIGHT_M = 0.5
_MAX_AMBIGUOUS_HEIGHT_M = 1.0  # A lower head whose z exceeds its y may be standing in a space where Z is up.
_MIN_UPRIGHT_COSINE = 0.8

# After the confirmation, only these start the checks again.
_MIN_POSSIBLE_HEIGHT_M = -0.3
_MAX_POSSIBLE_HEIGHT_M = 3.0
_MIN_RECENTERING_DROP_M = 0.5
_MAX_RECENTERED_HEIGHT_M = 0.15

_MAX_WRIST_DISTANCE_M = 1.5


class TrackingValidator:
    """Checks a sender's samples until its conventions are confirmed, and after any sign that they have changed.

    Some valid poses resemble wrong conventions: a wearer who is prone, or a headset that lies on the floor or upside
    down on a shelf. Conventions do not change during a continuous motion, so a confirmed sender is not checked.
    Wrong conventions also resemble valid poses at times, so a rejected sender is accepted again only when upright.

    Args:
        report_error: Called, at most once a second, with the reason why samples are discarded.
    """

    def __init__(self, report_error: Callable[[InputError], None]) -> None:
        self._report_error = report_error
        self._report_limiter = RateLimiter(1, "reports")
        self._previous_height_m = 0.0
        self._previous_arrival_s = -math.inf
        self._restart_checks()

    def filter_sample(self, sample: Tracking, arrival_s: float) -> Tracking | None:
        """Return `sample` without any wrist that is out of reach, or None while the head's data is implausible."""
        head = sample.head
        if head is None:
            return sample
        if self._is_confirmed and self._has_convention_changed(head, arrival_s):
            self._restart_checks()
        self._previous_height_m = head.position[_Y]
        self._previous_arrival_s = arrival_s
        if not self._is_confirmed:
            self._check_sample(sample, head, arrival_s)
        return None if self._rejection_reason else _remove_unreachable_wrists(sample, head)

    def _restart_checks(self) -> None:
        self._is_confirmed = False
        self._rejection_reason: str | None = None
        self._window = deque[tuple[float, Tracking]]()  # The arrival time of each sample, and the sample.
        self._next_check_s = -math.inf
        self._upright_since_s = math.inf

    def _has_convention_changed(self, head: Placement, arrival_s: float) -> bool:
        height_m = head.position[_Y]
        if not _MIN_POSSIBLE_HEIGHT_M < height_m < _MAX_POSSIBLE_HEIGHT_M:
            return True
        is_consecutive = arrival_s - self._previous_arrival_s < MAX_SAMPLE_AGE_S
        has_dropped = self._previous_height_m - height_m > _MIN_RECENTERING_DROP_M
        return bool(is_consecutive and has_dropped and height_m < _MAX_RECENTERED_HEIGHT_M)

    def _check_sample(self, sample: Tracking, head: Placement, arrival_s: float) -> None:
        window = self._window
        if window and arrival_s - window[-1][0] < _SAMPLING_INTERVAL_S:
            return
        window.append((arrival_s, sample))
        while arrival_s - window[0][0] > _WINDOW_S:
            window.popleft()
        if arrival_s < self._next_check_s:
            return
        self._next_check_s = arrival_s + _CHECK_INTERVAL_S

        problem = find_tracking_problem(recent_sample for _, recent_sample in window)
        if problem and problem.cause != "wrists":
            self._rejection_reason = problem.message
            self._upright_since_s = math.inf
        elif _is_upright(head):
            self._rejection_reason = None
            self._upright_since_s = min(self._upright_since_s, arrival_s)
            self._is_confirmed = arrival_s - self._upright_since_s >= _CONFIRMATION_S
        else:
            self._upright_since_s = math.inf

        if self._rejection_reason:
            self._report_problem(f"tracking is ignored: {self._rejection_reason}", arrival_s)
        elif problem:
            self._report_problem(f"wrist tracking is ignored: {problem.message}", arrival_s)

    def _report_problem(self, message: str, now_s: float) -> None:
        if self._report_limiter.try_acquire_permit(now_s):
            self._report_error(InputError(message))


def _is_upright(head: Placement) -> bool:
    min_height_m = min(max(head.position[_Z], _MIN_UPRIGHT_HEIGHT_M), _MAX_AMBIGUOUS_HEIGHT_M)
    return bool(head.position[_Y] > min_height_m and head.rotation[_Y, _Y] > _MIN_UPRIGHT_COSINE)


def _remove_unreachable_wrists(sample: Tracking, head: Placement) -> Tracking:
    """A wrist that is out of reach is in another space, or is a controller that the wearer has put down."""
    if _is_out_of_reach(sample.left_wrist, head):
        sample = replace(sample, left_wrist=None)
    if _is_out_of_reach(sample.right_wrist, head):
        sample = replace(sample, right_wrist=None)
    return sample


def _is_out_of_reach(wrist: Placement | None, head: Placement) -> bool:
    return wrist is not None and math.dist(wrist.position.tolist(), head.position.tolist()) > _MAX_WRIST_DISTANCE_M
