"""Estimates the fingers in a recording."""

from dataclasses import replace

import numpy as np

from egocast.array_types import FloatArray, ImageArray
from egocast.body.pose import Pose
from egocast.expression.expression import Expression
from egocast_engines.hands.hand_tracker import HandTracker

_STILL_STEP_S = 1 / 15
_STILL_STEP_COUNT = 12


def track_hands(tracker: HandTracker, image: ImageArray | None, pose: Pose, betas: FloatArray) -> Expression:
    """Update every hand that is due from the front camera's `image`, if there is one, and return both."""
    while image is not None and tracker.is_update_due(pose.time_s):
        tracker.update(image, pose, betas)
    return tracker.sample_expression(pose.time_s)


def track_still_hands(tracker: HandTracker, image: ImageArray | None, pose: Pose, betas: FloatArray) -> Expression:
    """Return the hands that `tracker` converges to in a still `image`."""
    times_s = pose.time_s + _STILL_STEP_S * np.arange(1 - _STILL_STEP_COUNT, 1)
    return [track_hands(tracker, image, replace(pose, time_s=time_s), betas) for time_s in times_s.tolist()][-1]
