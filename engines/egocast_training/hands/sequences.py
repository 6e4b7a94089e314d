"""Renders the held-out video on which the camera's fingers are evaluated."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.random import Generator

from egocast.array_types import BoolArray, FloatArray
from egocast.devices.rig import Rig
from egocast.expression.hand import SIDES, HandPose
from egocast.recording.recording import SensorFrame
from egocast_training.hands.close_ups import measure_unoccluded_fraction
from egocast_training.hands.finger_clips import FingerClip, list_clip_paths, read_finger_clip, sample_gesture
from egocast_training.hands.subjects import HandCharacter, HandSubject
from egocast_training.motion.clip import FPS, MotionClip
from egocast_training.synthetic.recording_writer import build_rig, get_head_tracking
from egocast_training.synthetic.render.materials import sample_appearance
from egocast_training.synthetic.render.renderer import RadialLens
from egocast_training.synthetic.render.sensor_model import SensorModel
from egocast_training.synthetic.scene.sequence import AssetLibrary

IMAGE_SIZE_PX = 768
_FRAME_COUNT = 40
_GESTURE_CLIP_STRIDE = 3
_GESTURE_FRAME_COUNT = 20
_GESTURE_TRANSITION_FRAME_COUNT = 6
_MIN_UNOCCLUDED_FRACTION = 0.7
_HALF_FIELD_RAD = 1.6
_SEED = 4


@dataclass(frozen=True)
class HandSequence:
    """T frames from a headset with one front camera and head tracking.

    Attributes:
        has_gestures: Whether deliberate gestures replace the fingers of the clip.
        rig: The headset's camera.
        sensor_frames: Its output, before compression.
        points: Both hands' points in the camera's axes, in meters, (T, 2, 21, 3).
        is_visible: Whether a hand is inside the image, with at least 70% of its silhouette uncovered, (T, 2).
    """

    has_gestures: bool
    rig: Rig
    sensor_frames: list[SensorFrame]
    points: FloatArray
    is_visible: BoolArray


@cache
def _get_lens() -> RadialLens:
    return RadialLens(IMAGE_SIZE_PX, lambda angle: angle / _HALF_FIELD_RAD)


def _sample_gesture_track(rng: Generator) -> list[HandPose]:
    """Return one hand's pose in each frame: it holds a gesture, and then moves to the next."""
    gestures = [sample_gesture(rng) for _ in range(_FRAME_COUNT // _GESTURE_FRAME_COUNT + 1)]
    hands = []
    for frame in range(_FRAME_COUNT):
        index, gesture_frame = divmod(frame, _GESTURE_FRAME_COUNT)
        earlier, later = gestures[index : index + 2] if index else gestures[1:2] * 2
        fraction = min(gesture_frame / _GESTURE_TRANSITION_FRAME_COUNT, 1)
        angles = earlier.angles + fraction * (later.angles - earlier.angles)
        hands.append(HandPose(angles, earlier.pinch + fraction * (later.pinch - earlier.pinch)))
    return hands


def _render_sequence(
    subject: HandSubject, hands: Sequence[Sequence[HandPose]], has_gestures: bool, assets: AssetLibrary, rng: Generator
) -> HandSequence:
    sequence = subject.sequence
    camera = build_rig(sequence, (IMAGE_SIZE_PX, IMAGE_SIZE_PX)).cameras["front"]
    appearance = sample_appearance(assets.environment_textures, sequence.skin_lightness, rng)
    sensor = SensorModel.create_noiseless(_get_lens().rays)
    sensor_frames = []
    points = []
    unoccluded_fractions = []
    for frame, frame_hands in enumerate(hands):
        posed_sequence, hand_points = subject.pose_fingers(frame_hands)
        scene = posed_sequence.build_scene(frame, appearance, assets)
        world_from_head, head_position = sequence.get_headset_pose(frame)
        rotation = world_from_head @ camera.head_from_camera
        origin = head_position + world_from_head @ camera.position
        radiance, _ = scene.render_perspective(_get_lens(), rotation, origin, assets.environment_textures)
        images = {"front": sensor.apply_effects(radiance, rng)}
        sensor_frames.append(SensorFrame(frame / FPS, images, get_head_tracking(sequence, frame, FPS)))
        world_points = subject.transform_to_world(hand_points, frame)
        points.append((world_points - origin) @ rotation)
        for side, center in zip(SIDES, world_points.mean(1), strict=True):
            unoccluded_fractions.append(measure_unoccluded_fraction(subject, scene, side, origin, center, assets))
    camera_points = np.array(points)
    is_in_image = (camera_points[..., 2] > np.cos(_HALF_FIELD_RAD) * np.linalg.norm(camera_points, axis=-1)).all(-1)
    is_unoccluded = np.reshape(unoccluded_fractions, is_in_image.shape) >= _MIN_UNOCCLUDED_FRACTION
    return HandSequence(has_gestures, Rig(camera), sensor_frames, camera_points, is_in_image & is_unoccluded)


def read_validation_clips(source_directory: Path) -> list[FingerClip]:
    """Read the `val` clips of `source_directory`'s `finger_motion/`."""
    return [read_finger_clip(path) for path in list_clip_paths(source_directory / "finger_motion", "val")]


def render_validation_sequences(source_directory: Path, clips: Sequence[FingerClip]) -> Iterator[HandSequence]:
    """Render the middle of each clip on a `val` character, and every third one again with gestures."""
    characters = HandCharacter.load_split(source_directory / "people", "val")
    assets = AssetLibrary(source_directory)
    jobs = [(clip, False) for clip in clips] + [(clip, True) for clip in clips[::_GESTURE_CLIP_STRIDE]]
    for index, (clip, has_gestures) in enumerate(jobs):
        rng = np.random.default_rng([_SEED, index])
        first_frame = max(len(clip.body) - _FRAME_COUNT, 0) // 2
        frames = range(first_frame, min(first_frame + _FRAME_COUNT, len(clip.body)))
        body = MotionClip(clip.body.xyzw[frames], clip.body.hips[frames])
        subject = characters[index % len(characters)].sample_subject(body, rng)
        hands = [clip.get_hands(frame) for frame in frames]
        if has_gestures:
            gesture_tracks = [_sample_gesture_track(rng) for _ in SIDES]
            hands = [[track[frame] for track in gesture_tracks] for frame in range(len(frames))]
        yield _render_sequence(subject, hands, has_gestures, assets, rng)
