"""A recording: a headset's videos, its rig and its tracking, from a directory or from separate files."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

import numpy as np

from egocast.array_types import ImageArray
from egocast.devices.rig import CAMERA_NAMES, REFERENCE_RIG, Camera, Rig, has_calibrated_aspect_ratio
from egocast.devices.tracking import MAX_SAMPLE_AGE_S, Tracking
from egocast.errors import InputError
from egocast.recording.image_circle import is_stretched_image
from egocast.recording.synchronization import compute_start_times, pair_frames
from egocast.recording.tracking_csv import read_tracking_csv
from egocast.recording.tracking_format import DEFAULT_TRACKING_FORMAT, TrackingFormat
from egocast.recording.tracking_series import EMPTY_TRACKING, TrackingSeries
from egocast.recording.tracking_validation import appears_left_handed, describe_implausibility
from egocast.recording.video_file import DEFAULT_FPS, VideoFile, is_video_file

_PROXY_SUFFIXES = (".lrv", ".lrf")
"""Action cameras write a low-resolution copy of each video with one of these."""
_MISNAMED_FILES = {
    "tracking.csv": ("tracking.csv.txt", "tracking.csv.csv", "tracking.tsv", "tracking.txt", "tracking.xlsx"),
    "rig.json": ("rig.json.txt", "rig.json.json"),
}
_MAX_REGULAR_INTERVAL_RATIO = 1.5
"""An interval longer than this times the median is a dropout, and does not count toward the sample rate."""
_logger = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class SensorFrame:
    """The output of a headset's sensors at one time.

    Attributes:
        time_s: The capture time, in seconds.
        frames: The RGB images, of shape (height, width, 3), by camera name. A camera may be absent.
        tracking: The tracking interpolated at `time_s`, or None if there is no valid sample then.
    """

    time_s: float
    frames: dict[str, ImageArray] = field(default_factory=dict)
    tracking: Tracking | None = None


@dataclass(frozen=True)
class Recording:
    """Recorded camera frames and tracking, with the rig that captured them.

    Attributes:
        rig: The cameras that have a video, scaled to the size of its frames.
        videos: The videos, by camera name.
        tracking: The tracking samples, in time order.
        start_times_s: The time of each video's first frame, on the tracking's clock.
        input_paths: The files that the recording was read from.
    """

    rig: Rig
    videos: dict[str, VideoFile]
    tracking: TrackingSeries
    start_times_s: dict[str, float]
    input_paths: list[Path]

    @classmethod
    def open(
        cls,
        path: str | Path,
        *,
        back: str | Path | None = None,
        rig: Rig | None = None,
        tracking: str | Path | None = None,
        center_crop: bool = False,
        fps: float | None = None,
        tracking_format: TrackingFormat = DEFAULT_TRACKING_FORMAT,
    ) -> Self:
        """Open and validate a recording. Frames are decoded later, by `moments`.

        Args:
            path: A recording directory, or the front camera's video or still image. Files next to a video or an
                image are not read.
            back: The back camera's file. It overrides the directory's, as `rig` and `tracking` do.
            rig: The cameras. The default is the directory's rig.json, or else `REFERENCE_RIG`.
            tracking: A tracking CSV file.
            center_crop: Whether the frames are the largest centered crop of the calibrated image, at any scale.
                Otherwise they must have their camera's aspect ratio.
            fps: The videos' frame rate, which replaces their timestamps. It is required if a video states none.
            tracking_format: The axes, units and column names of the tracking file.

        Raises:
            InputError: A file is missing, invalid, implausible, over a limit, or inconsistent with another.
        """
        path = Path(path)
        for required_path in filter(None, (path, back, tracking)):
            if not Path(required_path).exists():
                raise InputError(f"{required_path} does not exist")
        files = _list_files(path)
        explicit_paths = {"front": None if path.is_dir() else path, "back": back}
        video_paths = {name: explicit_paths[name] or _find_video(files, name) for name in CAMERA_NAMES}
        videos = {name: VideoFile.from_path(Path(file), fps) for name, file in video_paths.items() if file}
        if len({video.is_still for video in videos.values()}) > 1:
            raise InputError(
                f"only one of {videos['front'].path} and {videos['back'].path} is a still image; "
                "give two videos or two images"
            )

        tracking_path = Path(tracking) if tracking else _find_file(files, "tracking.csv")
        if not videos and not tracking_path:
            raise InputError(f"{path} holds none of front.mp4, back.mp4 and tracking.csv")
        if not tracking_path and tracking_format != DEFAULT_TRACKING_FORMAT:
            raise InputError(f"tracking options were given, but {path} has no tracking file; add --tracking FILE")
        samples = _load_tracking(tracking_path, tracking_format) if tracking_path else EMPTY_TRACKING

        rig_path = None if rig else _find_file(files, "rig.json")
        rig = rig or (Rig.load(rig_path) if rig_path else REFERENCE_RIG)
        cameras = {name: _fit_camera(rig, name, video, center_crop) for name, video in videos.items()}

        starts_at_first_frame = tracking_format.start_time is not None
        start_times_s = compute_start_times(videos, np.empty(0) if starts_at_first_frame else samples.times_s)
        input_paths = [video.path for video in videos.values()] + list(filter(None, (tracking_path, rig_path)))
        recording = cls(Rig(**cameras), videos, samples, start_times_s, input_paths)
        if tracking_path and videos:
            recording._validate_tracking_overlap(tracking_path)
        return recording

    @property
    def is_still(self) -> bool:
        """Whether each camera has a single frame."""
        return bool(self.videos) and all(video.is_still for video in self.videos.values())

    @property
    def fps(self) -> float:
        """The frame rate of the video with the most frames, or the tracking's sample rate if there is no video."""
        if self.videos:
            return self.videos[self._primary_camera].fps
        intervals_s = np.diff(self.tracking.times_s)
        if not len(intervals_s):
            return DEFAULT_FPS
        regular_intervals_s = intervals_s[intervals_s < _MAX_REGULAR_INTERVAL_RATIO * np.median(intervals_s)]
        return round(float(1 / regular_intervals_s.mean()), 2)

    @property
    def frame_count(self) -> int:
        """The number of items that `moments` yields. It is an estimate if two videos start or end apart."""
        if not self.videos:
            return len(self.tracking)
        primary_start_s, primary_end_s = self._get_time_range(self._primary_camera)
        frame_count = self.videos[self._primary_camera].frame_count
        for name, video in self.videos.items():
            start_s, end_s = self._get_time_range(name)
            unpaired_duration_s = max(primary_start_s - start_s, 0) + max(end_s - primary_end_s, 0)
            frame_count += round(unpaired_duration_s * video.fps)
        return frame_count

    def moments(self) -> Iterator[SensorFrame]:
        """Yield one item for each video frame, or for each tracking sample if there is no video.

        Raises:
            InputError: A frame is corrupt.
        """
        if not self.videos:
            yield from (SensorFrame(sample.time_s, {}, sample) for sample in self.tracking)
            return
        for time_s, images in pair_frames(self.videos, self.start_times_s, self._primary_camera):
            yield SensorFrame(time_s, images, self.tracking.interpolate_sample(time_s))

    @property
    def _primary_camera(self) -> str:
        """The camera whose frame times are used: the one with the most frames."""
        return max(self.videos, key=lambda name: self.videos[name].frame_count)

    def _get_time_range(self, camera_name: str) -> tuple[float, float]:
        start_s = self.start_times_s[camera_name]
        return start_s, start_s + self.videos[camera_name].duration_s

    def _validate_tracking_overlap(self, tracking_path: Path) -> None:
        """Reject tracking that is on another clock than the videos."""
        start_s, end_s = self._get_time_range(self._primary_camera)
        times_s = self.tracking.times_s
        if not np.any((times_s >= start_s - MAX_SAMPLE_AGE_S) & (times_s <= max(end_s, start_s + MAX_SAMPLE_AGE_S))):
            raise InputError(
                f"{tracking_path} runs from {times_s[0]:.3f} to {times_s[-1]:.3f} s and the video from {start_s:g} to "
                f"{end_s:g} s; give its times in seconds from the first frame, or give the time of that frame with "
                "--tracking-start-time"
            )


def _list_files(path: Path) -> dict[str, Path]:
    """Return the entries of a directory by lowercase name, or none if `path` is a file."""
    try:
        return {file.name.lower(): file for file in path.iterdir()} if path.is_dir() else {}
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None


def _find_file(files: dict[str, Path], name: str) -> Path | None:
    """Return the optional file `name`. A file that was evidently meant to be it is an error, and is not ignored."""
    if name not in files:
        for other_name in _MISNAMED_FILES[name]:
            if other_name in files:
                raise InputError(f"{files[other_name]} would be ignored; save it as {name}, or move it elsewhere")
    return files.get(name)


def _find_video(files: dict[str, Path], camera_name: str) -> Path | None:
    """Return the video that is named after the camera, ignoring sidecar files such as subtitles and thumbnails."""
    paths = [path for name, path in files.items() if Path(name).stem == camera_name and is_video_file(path)]
    paths = [path for path in paths if path.suffix.lower() not in _PROXY_SUFFIXES] or paths
    if len(paths) > 1:
        raise InputError(f"{' and '.join(map(str, sorted(paths)))} are both the {camera_name} camera's video; keep one")
    return paths[0] if paths else None


def _load_tracking(path: Path, tracking_format: TrackingFormat) -> TrackingSeries:
    samples = read_tracking_csv(path, tracking_format)
    if description := describe_implausibility(samples, has_confirmed_axes=tracking_format.axes == "openxr"):
        raise InputError(f"{path}: {description}")
    if tracking_format.axes is None and appears_left_handed(samples):
        _logger.warning(
            "%s: the head's motion suggests left-handed axes. If it is from Unity, add --tracking-axes unity; "
            "if it is right-handed, --tracking-axes openxr turns off this warning",
            path,
        )
    return samples


def _format_size(size: tuple[int, int]) -> str:
    return f"{size[0]}×{size[1]} ({size[0] / size[1]:.2f}:1)"


def _crop_camera(camera: Camera, size: tuple[int, int], pixel_aspect_ratio: float) -> Camera:
    """Compute the intrinsics of the largest centered crop with the displayed aspect ratio of `size`, at `size`."""
    scale_y = max(size[0] * pixel_aspect_ratio / camera.size[0], size[1] / camera.size[1])
    scale_x = scale_y / pixel_aspect_ratio
    cx = (camera.cx - (camera.size[0] - 1) / 2) * scale_x + (size[0] - 1) / 2
    cy = (camera.cy - (camera.size[1] - 1) / 2) * scale_y + (size[1] - 1) / 2
    return replace(camera, size=size, fx=camera.fx * scale_x, fy=camera.fy * scale_y, cx=cx, cy=cy)


def _fit_camera(rig: Rig, camera_name: str, video: VideoFile, center_crop: bool) -> Camera:
    """Scale the rig's camera to the size of `video`. Another aspect ratio must be a declared crop or a stretch."""
    camera = rig.cameras.get(camera_name)
    if camera is None:
        raise InputError(f"the rig has no {camera_name} camera for {video.path}; add one to its rig.json")
    width, height = video.size
    displayed_size = (round(width * video.pixel_aspect_ratio), height)
    if any(has_calibrated_aspect_ratio(size, camera.size) for size in (video.size, displayed_size)):
        return camera.scale_to_size(width, height)
    if center_crop:
        return _crop_camera(camera, video.size, video.pixel_aspect_ratio)
    _, first_image = next(video.decode_frames())
    if is_stretched_image(first_image, camera):
        return camera.scale_to_size(width, height)
    if rig is REFERENCE_RIG:
        rig_name = "the reference rig"
        remedy = "give this camera's calibration with --rig, or as a rig.json"
    else:
        rig_name = "the rig"
        remedy = "add --center-crop if it is a centered crop of the calibrated image, or else calibrate in this mode"
    rotation_note = " after its rotation flag is applied" if video.display_transform.transpose else ""
    raise InputError(
        f"{video.path} is {_format_size(video.size)}{rotation_note}, but {rig_name}'s {camera_name} camera is "
        f"{_format_size(camera.size)}; {remedy}"
    )
