"""Pairs the images of two cameras that arrive on separate tracks, by capture time."""

import math
import statistics
from collections import defaultdict, deque
from typing import NamedTuple

from egocast.array_types import ImageArray

_MAX_PENDING_IMAGES = 32
_MAX_PENDING_BYTES = 64 << 20
_INTERVAL_SAMPLE_COUNT = 9
_DEFAULT_INTERVAL_S = 1 / 30
_TOLERANCE_INTERVALS = 0.55  # Unsynchronized cameras are up to half a frame apart.
_MIN_PAIR_TIMEOUT_S = 0.15
_PAIR_TIMEOUT_INTERVALS = 2.5


class _TimedImage(NamedTuple):
    capture_time_s: float
    image: ImageArray


class _CameraQueue:
    """The unpaired images of one camera, oldest first, and its frame interval."""

    def __init__(self) -> None:
        self.images = deque[_TimedImage]()
        self.interval_s = _DEFAULT_INTERVAL_S
        self._intervals_s = deque[float](maxlen=_INTERVAL_SAMPLE_COUNT)
        self._last_time_s = math.inf

    def add_image(self, image: ImageArray, capture_time_s: float) -> None:
        if capture_time_s > self._last_time_s:
            self._intervals_s.append(capture_time_s - self._last_time_s)
            self.interval_s = statistics.median_low(self._intervals_s)
        self._last_time_s = capture_time_s
        max_length = min(_MAX_PENDING_IMAGES, _MAX_PENDING_BYTES // image.nbytes)
        while self.images and len(self.images) >= max_length:
            self.images.popleft()
        self.images.append(_TimedImage(capture_time_s, image))

    def pop_nearest_image(self, capture_time_s: float, tolerance_s: float) -> ImageArray | None:
        """Remove and return the image nearest to `capture_time_s`, if it is within `tolerance_s`, and those before."""
        distances_s = [abs(pending.capture_time_s - capture_time_s) for pending in self.images]
        if not distances_s or min(distances_s) > tolerance_s:
            return None
        for _ in range(distances_s.index(min(distances_s))):
            self.images.popleft()
        return self.images.popleft().image


class FramePairer:
    """Holds the leading camera's images until the other camera's arrive.

    While no pairs form, because a camera has stopped or is too far behind, the leading camera's images pass alone.
    """

    def __init__(self) -> None:
        self.unpaired_since_s = math.inf
        """The arrival of the first image after the last pair: infinity if there is none."""
        self._queues = defaultdict[str, _CameraQueue](_CameraQueue)
        self._last_pair_s = -math.inf
        self._last_single_time_s = -math.inf

    def add_image(
        self, camera_name: str, image: ImageArray, capture_time_s: float, now_s: float
    ) -> dict[str, ImageArray]:
        """Add one image, and return the images to track at `capture_time_s`, by camera name: two, one or none."""
        queue = self._queues[camera_name]
        queue.add_image(image, capture_time_s)
        intervals_s = [camera_queue.interval_s for camera_queue in self._queues.values()]
        tolerance_s = _TOLERANCE_INTERVALS * min(intervals_s)
        for other_name, other_queue in self._queues.items():
            if other_queue is queue:
                continue
            other_image = other_queue.pop_nearest_image(capture_time_s, tolerance_s)
            if other_image is not None:
                queue.images.clear()
                self._last_pair_s = now_s
                self.unpaired_since_s = math.inf
                return {other_name: other_image, camera_name: image}

        self.unpaired_since_s = min(self.unpaired_since_s, now_s)
        timeout_s = max(_MIN_PAIR_TIMEOUT_S, _PAIR_TIMEOUT_INTERVALS * max(intervals_s))
        if now_s - self._last_pair_s < timeout_s or capture_time_s <= self._last_single_time_s:
            return {}
        self._last_single_time_s = capture_time_s
        return {camera_name: image}
