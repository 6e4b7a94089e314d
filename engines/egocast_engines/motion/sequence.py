"""Poses of one body over time: in memory, or as a stream of chunks whose memory use does not grow with duration."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from egocast.array_types import BoolArray, FloatArray
from egocast.body.pose import Pose
from egocast.body.pose_resampling import compute_frame_indices, resample_motion
from egocast.body.skeleton import JOINT_COUNT, compute_global_rotations, compute_joint_positions
from egocast.errors import InputError
from egocast.rotations import convert_quaternion_to_rotvec, convert_rotvec_to_matrix, convert_rotvec_to_quaternion
from egocast_engines.body_model import load_body_model
from egocast_engines.motion.expression_rows import ExpressionRows

CHUNK_FRAME_COUNT = 512
MAX_FRAME_COUNT = 8_000_000
"""74 hours at 30 fps. glTF stores times as float32, which cannot distinguish more than 2**23 uniform frames."""
POSE_VALUE_COUNT = 4 + 3 * JOINT_COUNT
_CONFIDENCE_COLUMN = 0
_PELVIS_COLUMNS = slice(1, 4)
_ROTVEC_COLUMNS = slice(4, POSE_VALUE_COUNT)
_TIME_TOLERANCE_S = 1e-6


def flatten_pose(pose: Pose) -> FloatArray:
    """Return the confidence, pelvis position and rotation vectors of `pose`, of shape (POSE_VALUE_COUNT,)."""
    return np.concatenate([[pose.confidence], pose.pelvis, pose.rotvecs.ravel()])


@dataclass(frozen=True)
class MotionSequence:
    """N poses in memory.

    Attributes:
        times_s: Non-decreasing times, (N,).
        pelvis: World positions, (N, 3), in meters.
        rotvecs: Axis-angle rotations relative to each joint's parent, (N, 24, 3).
        confidence: Values from 0 to 1, (N,).
        betas: The body's shape coefficients, (10,).
        fps: The nominal frame rate. Frames may be missing.
        expressions: The hands, face and gaze in each frame, if the motion has them.
    """

    times_s: FloatArray
    pelvis: FloatArray
    rotvecs: FloatArray
    confidence: FloatArray
    betas: FloatArray
    fps: float
    expressions: ExpressionRows | None = None

    @classmethod
    def from_poses(cls, poses: Sequence[Pose], betas: FloatArray, fps: float = 30) -> Self:
        """Build a sequence from one or more `poses` in time order."""
        times_s = np.array([pose.time_s for pose in poses], float)
        return cls.from_flat_poses(times_s, np.array([flatten_pose(pose) for pose in poses]), betas, fps)

    @classmethod
    def from_flat_poses(cls, times_s: FloatArray, values: FloatArray, betas: FloatArray, fps: float) -> Self:
        """Build a sequence from `times_s`, (N,), and rows from `flatten_pose`, (N, POSE_VALUE_COUNT)."""
        rotvecs = values[:, _ROTVEC_COLUMNS].reshape(-1, JOINT_COUNT, 3)
        return cls(times_s, values[:, _PELVIS_COLUMNS], rotvecs, values[:, _CONFIDENCE_COLUMN], betas, fps)

    @classmethod
    def from_chunks(cls, chunks: Iterable[Self]) -> Self:
        """Concatenate one or more consecutive sequences of one body."""
        chunks = list(chunks)
        expression_values = [chunk.expressions.values for chunk in chunks if chunk.expressions]
        return replace(
            chunks[0],
            times_s=np.concatenate([chunk.times_s for chunk in chunks]),
            pelvis=np.concatenate([chunk.pelvis for chunk in chunks]),
            rotvecs=np.concatenate([chunk.rotvecs for chunk in chunks]),
            confidence=np.concatenate([chunk.confidence for chunk in chunks]),
            expressions=ExpressionRows(np.concatenate(expression_values)) if expression_values else None,
        )

    @property
    def rest_joints(self) -> FloatArray:
        """The joint positions of the body in the T-pose, (24, 3), in meters."""
        return load_body_model().compute_skeleton(self.betas).joints

    def compute_joint_positions(self, rest_joints: FloatArray | None = None) -> FloatArray:
        """Return world joint positions, (N, 24, 3), in meters, of this body or of the skeleton `rest_joints`."""
        if rest_joints is None:
            rest_joints = self.rest_joints
        global_rotations = compute_global_rotations(convert_rotvec_to_matrix(self.rotvecs))
        return compute_joint_positions(global_rotations, rest_joints, self.pelvis)

    def select_frames(self, frames: slice) -> Self:
        """Return the frames in the index range `frames`."""
        return replace(
            self,
            times_s=self.times_s[frames],
            pelvis=self.pelvis[frames],
            rotvecs=self.rotvecs[frames],
            confidence=self.confidence[frames],
            expressions=self.expressions and ExpressionRows(self.expressions.values[frames]),
        )

    def resample_at(self, times_s: FloatArray, max_gap_s: float = math.inf) -> Self:
        """Interpolate the poses at `times_s`, (M,).

        The subject is absent before the first pose and in each gap of more than `max_gap_s`, including the unbounded
        gap after the last pose. There, the first or the preceding pose is held with a confidence of 0.
        """
        previous = np.searchsorted(self.times_s, times_s + _TIME_TOLERANCE_S, "right") - 1
        is_before_start = previous < 0
        previous = previous.clip(0)
        gaps_s = np.diff(self.times_s, append=math.inf)
        is_between_frames = times_s > self.times_s[previous] + _TIME_TOLERANCE_S
        is_absent = is_before_start | (is_between_frames & (gaps_s[previous] > max_gap_s))

        frame_indices = np.where(is_absent, previous, compute_frame_indices(times_s, self.times_s))
        pelvis, rotations_xyzw = resample_motion(self.pelvis, convert_rotvec_to_quaternion(self.rotvecs), frame_indices)
        return replace(
            self,
            times_s=times_s,
            pelvis=pelvis,
            rotvecs=convert_quaternion_to_rotvec(rotations_xyzw),
            confidence=np.where(is_absent, 0, self.confidence[previous]),
            expressions=self.expressions and self.expressions.sample_frames(frame_indices),
        )


@dataclass(frozen=True)
class Timeline:
    """`frame_count` uniformly spaced times, at `fps` frames per second from `start_s`."""

    start_s: float
    frame_count: int
    fps: float

    @classmethod
    def from_time_range(cls, start_s: float, end_s: float, fps: float) -> Self:
        """Cover `start_s` to `end_s`. Raises `InputError` if that takes more than `MAX_FRAME_COUNT` frames."""
        frame_count = 1 + round((end_s - start_s) * fps)
        if frame_count > MAX_FRAME_COUNT:
            raise InputError(
                f"the times from {start_s:.12g} to {end_s:.12g} s span {frame_count:,} frames at {fps:g} fps; "
                f"the limit is {MAX_FRAME_COUNT:,}"
            )
        return cls(start_s, frame_count, fps)

    def iterate_offsets_s(self, start_index: int, end_index: int) -> Iterator[FloatArray]:
        """Yield, in chunks, the times since `start_s` of the frames in [`start_index`, `end_index`)."""
        for index in range(start_index, end_index, CHUNK_FRAME_COUNT):
            yield np.arange(index, min(index + CHUNK_FRAME_COUNT, end_index)) / self.fps


@dataclass(frozen=True)
class MotionStream:
    """One or more poses that are read in chunks, any number of times.

    Attributes:
        read_chunks: Returns a new iterator over consecutive, non-empty chunks.
        frame_count: The number of poses in all chunks.
        start_s: The time of the first pose.
        end_s: The time of the last pose.
        betas: The body's shape coefficients, (10,).
        fps: The nominal frame rate.
        has_expressions: Whether the chunks have `expressions`.
    """

    read_chunks: Callable[[], Iterable[MotionSequence]]
    frame_count: int
    start_s: float
    end_s: float
    betas: FloatArray
    fps: float
    has_expressions: bool = False

    @classmethod
    def from_sequence(cls, sequence: MotionSequence) -> Self:
        """Wrap a sequence that is already in memory."""
        times_s = sequence.times_s
        return cls(
            lambda: [sequence],
            len(times_s),
            float(times_s[0]),
            float(times_s[-1]),
            sequence.betas,
            sequence.fps,
            bool(sequence.expressions),
        )

    def read_expression_chunks(self) -> Iterator[ExpressionRows]:
        """Yield the expressions of each chunk, or nothing if the motion has none."""
        if self.has_expressions:
            yield from (chunk.expressions for chunk in self.read_chunks() if chunk.expressions)

    def find_tracked_parts(self) -> BoolArray:
        """Return whether the left hand, the right hand, the face and the gaze are tracked in any frame, (4,)."""
        is_tracked = np.zeros(4, bool)
        for rows in self.read_expression_chunks():
            is_tracked |= rows.is_tracked.any(axis=0)
        return is_tracked

    def resample_uniformly(self) -> Self:
        """Return one pose every 1 / `fps` seconds, with times from 0, for formats that have no timestamps."""
        return self.resample_on_timeline(Timeline.from_time_range(self.start_s, self.end_s, self.fps))

    def resample_on_timeline(self, timeline: Timeline, max_gap_s: float = math.inf) -> Self:
        """Return one pose per frame of `timeline`, with times from 0. `max_gap_s` is as for `resample_at`."""

        def resample_window(window: MotionSequence, start_index: int, end_index: int) -> Iterator[MotionSequence]:
            for offsets_s in timeline.iterate_offsets_s(start_index, end_index):
                chunk = window.resample_at(timeline.start_s + offsets_s, max_gap_s)
                yield replace(chunk, times_s=offsets_s, fps=timeline.fps)

        def read_chunks() -> Iterator[MotionSequence]:
            next_index = 0
            # Each window starts with the previous chunk's last pose, so that interpolation spans the boundary.
            overlap: list[MotionSequence] = []
            for chunk in self.read_chunks():
                window = MotionSequence.from_chunks([*overlap, chunk])
                covered_count = 1 + math.floor((window.times_s[-1] - timeline.start_s) * timeline.fps)
                end_index = min(max(covered_count, next_index), timeline.frame_count)
                yield from resample_window(window, next_index, end_index)
                next_index = end_index
                overlap = [window.select_frames(slice(-1, None))]
            yield from resample_window(overlap[0], next_index, timeline.frame_count)

        end_s = (timeline.frame_count - 1) / timeline.fps
        return type(self)(read_chunks, timeline.frame_count, 0.0, end_s, self.betas, timeline.fps, self.has_expressions)
