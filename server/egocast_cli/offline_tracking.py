"""Runs the server's tracker over a recording, for `track` and `avatar`."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, repeat
from pathlib import Path
from tempfile import TemporaryFile
from typing import NamedTuple

from tqdm import tqdm

from egocast.array_types import FloatArray, ImageArray
from egocast.body.pose import Pose
from egocast.errors import InputError
from egocast.recording.recording import Recording, SensorFrame
from egocast.recording.video_file import write_video
from egocast_cli.prefetch import prefetch_items
from egocast_engines.hands import HandTracker, compute_hand_video_scale
from egocast_engines.hands.offline import track_hands, track_still_hands
from egocast_engines.motion.array_spool import ArraySpool
from egocast_engines.motion.npz_writer import write_motion_npz
from egocast_engines.motion.pose_spool import PoseSpool
from egocast_engines.paths import ModelPaths
from egocast_engines.tracker import Tracker, TrackerState
from egocast_engines.tracker.offline import track_frames
from egocast_engines.tracker.overlay import draw_overlay

_STILL_PREVIEW_DURATION_S = 2


class TrackedFrame(NamedTuple):
    """One step's input and pose. `state` is the same object in every step, and the next step updates it."""

    sensor_frame: SensorFrame
    pose: Pose
    state: TrackerState


def track_recording(
    recording: Recording, model_paths: ModelPaths, max_frame_count: int | None = None
) -> Iterator[TrackedFrame]:
    """Track all frames of `recording` causally, or the first `max_frame_count`, with a progress bar."""
    tracker = Tracker(model_paths=model_paths)
    state = TrackerState(recording.rig)
    sensor_frames = prefetch_items(islice(recording.moments(), max_frame_count))
    frame_count = min(recording.frame_count, max_frame_count or recording.frame_count)
    for sensor_frame in tqdm(sensor_frames, "tracking", frame_count, unit="frame", disable=None):
        (pose,) = tracker.track_batch([(state, sensor_frame)])
        yield TrackedFrame(sensor_frame, pose, state)


def _has_camera_hands(recording: Recording) -> bool:
    """Return whether the front camera is large enough for fingers, and the device has recorded none."""
    expressions = recording.tracking.expressions
    return compute_hand_video_scale(recording.rig) is not None and not (expressions and expressions.has_hands)


def write_tracked_motion(
    recording: Recording, tracker: Tracker, model_paths: ModelPaths, motion_path: Path, preview_path: Path | None
) -> int:
    """Track `recording`, write its motion as .npz and an optional overlay video, and return the number of poses."""
    betas: FloatArray | None = None
    repeat_count = round(_STILL_PREVIEW_DURATION_S * recording.fps) if recording.is_still else 1
    hand_tracker = HandTracker(recording.rig, model_paths) if _has_camera_hands(recording) else None
    estimate_hands = track_still_hands if recording.is_still else track_hands
    # The system's temporary directory can be in memory, so the spools are next to the output.
    with TemporaryFile(dir=motion_path.parent) as pose_file, TemporaryFile(dir=motion_path.parent) as array_file:
        pose_spool = PoseSpool(pose_file)
        array_spool = ArraySpool(array_file)

        def store_frames() -> Iterator[tuple[SensorFrame, Pose, FloatArray]]:
            nonlocal betas
            frames = track_frames(tracker, recording.rig, prefetch_items(recording.moments()))
            # With look-ahead, a pose is ready long after its frame was read, so the frames are decoded again.
            sensor_frames = recording.moments() if hand_tracker or preview_path else repeat(SensorFrame(0))
            progress = tqdm(frames, "tracking", recording.frame_count, unit="frame", disable=None)
            for frame, sensor_frame in zip(progress, sensor_frames, strict=False):
                expression = recording.tracking.sample_expression(frame.pose.time_s)
                if hand_tracker:
                    hands = estimate_hands(hand_tracker, sensor_frame.frames.get("front"), frame.pose, frame.betas)
                    expression = replace(expression or hands, left_hand=hands.left_hand, right_hand=hands.right_hand)
                pose_spool.add_pose(frame.pose, expression)
                array_spool.add_row(frame.arrays)
                betas = frame.betas
                yield sensor_frame, frame.pose, frame.betas

        def draw_preview() -> Iterator[ImageArray]:
            for sensor_frame, pose, pose_betas in store_frames():
                yield from [draw_overlay(recording.rig, sensor_frame, pose, pose_betas)] * repeat_count

        if preview_path:
            write_video(preview_path, draw_preview(), recording.fps)
        else:
            for _ in store_frames():
                pass
        if betas is None:
            raise InputError("the input has no frame that can be decoded")
        write_motion_npz(motion_path, pose_spool.create_stream(betas, recording.fps))
        array_spool.append_to_npz(motion_path)
    return pose_spool.pose_count
