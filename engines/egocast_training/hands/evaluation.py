"""Scores the fingers that the front camera gives, and those of a device after the wire."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import av
import numpy as np
from tabulate import tabulate
from tqdm import tqdm

from egocast.array_types import BoolArray, FloatArray
from egocast.expression.expression import Expression
from egocast.expression.hand import (
    FINGERS,
    RELAXED_HAND,
    SIDES,
    HandPose,
    compute_palm_frame,
    hand_from_joints,
    parse_hand_points,
)
from egocast.expression.hand_retargeting import PALM_CLEARANCE, HandSkeleton
from egocast.media.h264_encoder import H264Encoder, compute_hand_bitrate
from egocast.protocol.expression_codec import decode_expression_parts, encode_expression, has_expression_changed
from egocast.recording.recording import SensorFrame
from egocast_engines.hands import HandTracker
from egocast_engines.hands.hand_view import WRIST_POINT
from egocast_engines.paths import ModelPaths
from egocast_engines.tracker import Tracker, TrackerState
from egocast_training.hands.finger_clips import FingerClip
from egocast_training.hands.sequences import HandSequence, read_validation_clips, render_validation_sequences
from egocast_training.motion.clip import FPS

_TIP_POINTS = slice(4, None, 4)
_WARM_UP_FRAME_COUNT = 10
_NEAR_DISTANCE_M = 0.55
_WRONG_MARGIN_M = 0.02
"""A hand is wrong if its error exceeds the relaxed pose's by this much."""
_MAX_WIRE_ERROR_M = 0.003
_METERS_PER_CLIP_UNIT = 0.01
_SCORE_TYPE = np.dtype(
    [("has_gestures", bool), ("is_visible", bool), ("is_shown", bool)]
    + [(name, float) for name in ("distance_m", "error_m", "relaxed_error_m")]
)


def _compute_tip_errors_m(skeleton: HandSkeleton, hand: HandPose) -> FloatArray:
    """Return the distance (5,) of each tip in `hand` from its rest position in `skeleton`, with the palm fixed."""
    offsets = skeleton.compute_points(hand.angles, hand.pinch) - skeleton.rest_points
    return np.asarray(np.linalg.norm(offsets[_TIP_POINTS], axis=1))


def _compress_frames(sequence: HandSequence) -> Iterator[SensorFrame]:
    """Yield the frames as a server decodes them, at the SDK's default bitrate for fingers."""
    cameras = sequence.rig.cameras
    encoder = H264Encoder(cameras, FPS, compute_hand_bitrate(cameras, FPS, scale=1.0))
    decoder = av.CodecContext.create("h264", "r")
    for sensor_frame in sequence.sensor_frames:
        frames = {"front": av.VideoFrame.from_ndarray(sensor_frame.frames["front"], "rgb24")}
        (frame,) = decoder.decode(encoder.encode_frames(frames, sensor_frame.time_s, keyframe=False))
        yield replace(sensor_frame, frames={"front": np.asarray(frame.to_ndarray(format="rgb24"), np.uint8)})


def score_sequences(sequences: Iterable[HandSequence], model_paths: ModelPaths) -> np.recarray:
    """Track the body and the hands as a server does, and return a record of `_SCORE_TYPE` for each hand and frame."""
    tracker = Tracker(model_paths=model_paths, model="fast")
    scores = []
    for sequence in sequences:
        state = TrackerState(sequence.rig)
        hand_tracker = HandTracker(sequence.rig, model_paths)
        for frame, sensor_frame in enumerate(_compress_frames(sequence)):
            (pose,) = tracker.track_batch([(state, sensor_frame)])
            hand_tracker.update(sensor_frame.frames["front"], pose, state.posed_betas)
            hands = hand_tracker.sample_expression(pose.time_s).hands
            if frame < _WARM_UP_FRAME_COUNT:
                continue
            rows = zip(SIDES, hands, sequence.points[frame], sequence.is_visible[frame], strict=True)
            for side, hand, points, is_visible in rows:
                skeleton = HandSkeleton(points, side)
                errors_m = [
                    _compute_tip_errors_m(skeleton, pose).mean() for pose in (hand or RELAXED_HAND, RELAXED_HAND)
                ]
                distance_m = np.linalg.norm(points[WRIST_POINT])
                scores.append((sequence.has_gestures, is_visible, hand is not None, distance_m, *errors_m))
    return np.array(scores, _SCORE_TYPE).view(np.recarray)


def build_camera_table(scores: np.recarray) -> str:
    """Summarize the result of `score_sequences` as a Markdown table."""
    is_near = scores.distance_m < _NEAR_DISTANCE_M
    masks = {
        "Visible (target: a ratio of 0.5)": scores.is_visible,
        "Visible, the clips' own fingers": scores.is_visible & ~scores.has_gestures,
        "Visible, deliberate gestures": scores.is_visible & scores.has_gestures,
        f"Visible, within {_NEAR_DISTANCE_M} m": scores.is_visible & is_near,
        "Visible, further": scores.is_visible & ~is_near,
        "Not visible": ~scores.is_visible,
    }
    rows = []
    for name, mask in masks.items():
        if mask.any():
            error_m = scores.error_m[mask]
            relaxed_error_m = scores.relaxed_error_m[mask]
            errors_mm = [1000 * error_m.mean(), 1000 * relaxed_error_m.mean()]
            fractions = [scores.is_shown[mask].mean(), (error_m > relaxed_error_m + _WRONG_MARGIN_M).mean()]
            rows.append([name, mask.sum(), *errors_mm, errors_mm[0] / errors_mm[1], *100 * np.array(fractions)])
    headers = ["Camera fingers", "Hands", "Tip error, mm", "Relaxed, mm", "Ratio", "Shown, %", "Wrong, %"]
    return tabulate(rows, headers, "pipe", floatfmt=("", ".0f", ".1f", ".1f", ".2f", ".0f", ".1f"))


def _find_tips_inside_palm(skeleton: HandSkeleton) -> BoolArray:
    """Return whether each digit's tip (5,) is where retargeting would move it out of the palm."""
    digit_points = parse_hand_points(skeleton.rest_points, skeleton.side)
    palm_frame, palm_length = compute_palm_frame(digit_points)
    knuckles, *_, tips = np.moveaxis(digit_points @ palm_frame / palm_length, 1, 0)
    is_inside = np.zeros(len(tips), bool)
    is_inside[FINGERS] = ((tips[:, 1] > -PALM_CLEARANCE) & (tips[:, 0] < knuckles[:, 0]))[FINGERS]
    return is_inside


def build_wire_table(clips: Sequence[FingerClip]) -> str:
    """Pass each frame through the change detection, the codec and retargeting, onto the clip's own hand."""
    errors_m = []
    is_inside_palm = []
    for clip in clips:
        for index, side in enumerate(SIDES):
            received = sent = Expression(0)
            for points in _METERS_PER_CLIP_UNIT * clip.hand_points[:, index].astype(float):
                expression = Expression(0, hand_from_joints(points, side))
                if has_expression_changed(sent, expression):
                    sent = expression
                    received = decode_expression_parts(encode_expression(sent), 0)
                skeleton = HandSkeleton(points, side)
                errors_m.append(_compute_tip_errors_m(skeleton, received.left_hand or RELAXED_HAND))
                is_inside_palm.append(_find_tips_inside_palm(skeleton))
    all_errors_m = np.ravel(errors_m)
    subsets = {"All (target: 3 mm)": all_errors_m, "Outside the palm": all_errors_m[~np.ravel(is_inside_palm)]}
    rows = [
        [name, len(values), 1000 * values.mean(), 1000 * values.max(), 100 * (values > _MAX_WIRE_ERROR_M).mean()]
        for name, values in subsets.items()
    ]
    headers = ["Device fingers after the wire", "Tips", "Mean, mm", "Maximum, mm", "Over 3 mm, %"]
    return tabulate(rows, headers, "pipe", floatfmt=("", ".0f", ".2f", ".1f", ".3f"))


def build_hand_report(source_directory: Path, model_paths: ModelPaths) -> str:
    """Return both tables, for the `val` characters and clips of `source_directory`."""
    clips = read_validation_clips(source_directory)
    sequences = tqdm(render_validation_sequences(source_directory, clips), "rendering", unit="clip", disable=None)
    return f"{build_camera_table(score_sequences(sequences, model_paths))}\n\n{build_wire_table(clips)}"
