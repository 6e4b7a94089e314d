"""Real-time replay of a recording through a headset."""

import asyncio
from collections.abc import Callable, Iterable
from dataclasses import replace

from egocast.client.headset import Headset
from egocast.devices.tracking import SAME_TIME_TOLERANCE_S, Tracking
from egocast.recording.recording import SensorFrame

_MAX_LATENESS_S = 0.1
_READ_DELAY_S = 0.001
"""Reading the next frame at once would delay the packets of the one that has just been encoded."""


class _PlaybackClock:
    """Maps recording times to a live clock. It skips ahead after a stall, so that lateness does not accumulate."""

    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock
        self._offset_s: float | None = None

    async def wait_until(self, recording_time_s: float) -> float:
        """Sleep until `recording_time_s` is due, and return that time on the live clock."""
        if self._offset_s is None or self._clock() - (self._offset_s + recording_time_s) > _MAX_LATENESS_S:
            self._offset_s = self._clock() - recording_time_s
        live_time_s = self._offset_s + recording_time_s
        await asyncio.sleep(max(live_time_s - self._clock(), 0))
        return live_time_s


async def replay_recording(
    headset: Headset,
    sensor_frames: Iterable[SensorFrame],
    tracking_samples: Iterable[Tracking],
    on_sent: Callable[[SensorFrame, float], object] = lambda sensor_frame, capture_time_s: None,
) -> None:
    """Send frames and tracking as if they were being captured now. A slow machine replays more slowly.

    Args:
        headset: A connected headset.
        sensor_frames: The frames, in time order. They are read in a thread, so the iterator may decode them.
        tracking_samples: The samples, in time order. They are sent at their own rate.
        on_sent: Receives each item of `sensor_frames` and the capture time that it was given.
    """
    frame_iterator = iter(sensor_frames)
    sample_iterator = iter(tracking_samples)
    sample = next(sample_iterator, None)
    playback_clock = _PlaybackClock(headset.clock)
    previous_time_s = 0.0
    frame_interval_s = 0.0
    while sensor_frame := await asyncio.to_thread(lambda: next(frame_iterator, None)):
        while sample and sample.time_s <= sensor_frame.time_s + SAME_TIME_TOLERANCE_S:
            if sample.time_s > sensor_frame.time_s - _MAX_LATENESS_S:
                sample_time_s = await playback_clock.wait_until(sample.time_s)
                headset.send_tracking(replace(sample, time_s=sample_time_s))
            sample = next(sample_iterator, None)
        capture_time_s = await playback_clock.wait_until(sensor_frame.time_s)
        on_sent(sensor_frame, capture_time_s)
        if sensor_frame.frames and sensor_frame.frames.keys() == headset.rig.cameras.keys():
            headset.send_frames(sensor_frame.frames, capture_time_s)
            await asyncio.sleep(_READ_DELAY_S)
        frame_interval_s = sensor_frame.time_s - previous_time_s
        previous_time_s = sensor_frame.time_s
    await asyncio.sleep(min(frame_interval_s, _MAX_LATENESS_S))  # The last frame lasts as long as the others.
