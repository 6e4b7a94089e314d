"""Alignment in time of a recording's videos, with each other and with its tracking."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from egocast.array_types import FloatArray, ImageArray
from egocast.devices.tracking import MAX_SAMPLE_AGE_S
from egocast.recording.video_file import VideoFile

_MAX_PAIRING_INTERVALS = 0.75
"""The limit on the time between paired frames, in frame intervals. It is above 0.5 to allow for jitter."""
_MAX_CODEC_DELAY_S = 0.15
"""A muxer shifts the first timestamp by up to this much for B-frames or audio priming, which is not a late start."""


def compute_start_times(videos: Mapping[str, VideoFile], tracking_times_s: FloatArray) -> dict[str, float]:
    """Compute the time of each video's first frame on the recording's clock, which is the tracking's.

    Videos keep their relative start times if their timestamps can come from one clock. The earliest starts at 0,
    unless the tracking covers it at least as well at its own timestamps.

    Args:
        videos: The videos, by camera name.
        tracking_times_s: The increasing times of the tracking samples, if the tracking may use the videos' clock.
    """
    if not videos:
        return {}
    start_times_s = {name: video.start_time_s for name, video in videos.items()}
    first_start_s = min(start_times_s.values())
    end_times_s = [video.start_time_s + video.duration_s for video in videos.values()]
    origin_kinds = {video.has_arbitrary_origin for video in videos.values()}
    if max(start_times_s.values()) >= min(end_times_s) or len(origin_kinds) > 1:
        return dict.fromkeys(videos, 0.0)

    origin_s = first_start_s
    if len(tracking_times_s) and first_start_s > _MAX_CODEC_DELAY_S:
        duration_s = max(end_times_s) - first_start_s
        coverage_at_timestamps_s = _compute_coverage(tracking_times_s, first_start_s, duration_s)
        coverage_from_zero_s = _compute_coverage(tracking_times_s, 0.0, duration_s)
        margin_s = MAX_SAMPLE_AGE_S if any(origin_kinds) else -MAX_SAMPLE_AGE_S
        if coverage_at_timestamps_s > coverage_from_zero_s + margin_s:
            origin_s = 0.0
    return {name: start_s - origin_s for name, start_s in start_times_s.items()}


def _compute_coverage(tracking_times_s: FloatArray, start_s: float, duration_s: float) -> float:
    """Compute the length of the overlap of the tracking and an interval. It is negative if they are apart."""
    return float(min(tracking_times_s[-1], start_s + duration_s) - max(tracking_times_s[0], start_s))


class _TimedImage(NamedTuple):
    time_s: float
    image: ImageArray


def _decode_timed_images(video: VideoFile, start_time_s: float) -> Iterator[_TimedImage]:
    return (_TimedImage(start_time_s + time_s, image) for time_s, image in video.decode_frames())


def pair_frames(
    videos: Mapping[str, VideoFile], start_times_s: Mapping[str, float], primary_camera: str
) -> Iterator[tuple[float, dict[str, ImageArray]]]:
    """Yield each frame time of the primary camera, with the images of the cameras that have a frame near it.

    The other camera's frames before and after the primary video are yielded alone, at their own times.
    """
    primary_frames = _decode_timed_images(videos[primary_camera], start_times_s[primary_camera])
    other_camera = next((name for name in videos if name != primary_camera), None)
    if other_camera is None:
        yield from ((time_s, {primary_camera: image}) for time_s, image in primary_frames)
        return

    other_frames = _decode_timed_images(videos[other_camera], start_times_s[other_camera])
    tolerance_s = 0.5 / videos[other_camera].fps
    other_frame = next(other_frames, None)
    while other_frame and other_frame.time_s + tolerance_s < start_times_s[primary_camera]:
        yield other_frame.time_s, {other_camera: other_frame.image}
        other_frame = next(other_frames, None)
    time_s = start_times_s[primary_camera]
    for time_s, image in primary_frames:
        while other_frame and other_frame.time_s + tolerance_s < time_s:
            other_frame = next(other_frames, None)
        images = {primary_camera: image}
        if other_frame and other_frame.time_s - time_s < _MAX_PAIRING_INTERVALS / videos[other_camera].fps:
            images[other_camera] = other_frame.image
        yield time_s, {name: images[name] for name in videos if name in images}
    while other_frame:
        if other_frame.time_s - tolerance_s > time_s:
            yield other_frame.time_s, {other_camera: other_frame.image}
        other_frame = next(other_frames, None)
