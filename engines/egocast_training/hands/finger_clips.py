"""Reads BVH clips whose Biped skeleton has finger joints, and samples hand poses that such clips lack."""

import zlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from egocast.array_types import FloatArray
from egocast.errors import InputError
from egocast.expression.hand import (
    BONES_PER_DIGIT,
    DIGIT_COUNT,
    FINGERS,
    FLEXION,
    RELAXED_HAND,
    SIDES,
    SPREAD,
    THUMB,
    HandPose,
    Side,
    hand_from_controller,
    hand_from_joints,
)
from egocast_training.motion.bvh_reader import BvhMotion, read_bvh
from egocast_training.motion.clip import MotionClip
from egocast_training.motion.retarget import retarget_motion

_VALIDATION_STRIDE = 5
_ANGLES_SHAPE = (DIGIT_COUNT, BONES_PER_DIGIT, 2)
_RELAXED_ANGLES = RELAXED_HAND.angles.reshape(_ANGLES_SHAPE)
_FIST_ANGLES = hand_from_controller(1, 1).angles.reshape(_ANGLES_SHAPE)
_EXTENDED_CURL = -0.3
"""On the scale where 0 is relaxed and 1 is a fist."""
_GESTURES = {
    "open": (0, 0, 0, 0, 0),
    "fist": (1, 1, 1, 1, 1),
    "thumb up": (0, 1, 1, 1, 1),
    "point": (1, 0, 1, 1, 1),
    "two": (1, 0, 0, 1, 1),
    "three": (1, 0, 0, 0, 1),
    "four": (1, 0, 0, 0, 0),
    "thumb and index": (0, 0, 1, 1, 1),
    "thumb and little": (0, 1, 1, 1, 0),
    "pinch": (0.3, 0.55, 0.25, 0.2, 0.15),
    "closed pinch": (0.3, 0.55, 1, 1, 1),
}
"""Each digit's closure, from 0 for extended to 1 for a fist."""
_FINGER_FAN = np.array([1, 0.1, -0.7, -1.5])
_EXTENDED_THUMB_ANGLES = np.radians([(12, 32), (0, 0), (-5, 3)])


@dataclass(frozen=True)
class FingerClip:
    """T frames of a body and its hands.

    Attributes:
        body: The motion of the 24 joints.
        hand_points: The 21 points of the left and the right hand, in centimeters, (T, 2, 21, 3).
    """

    body: MotionClip
    hand_points: FloatArray

    def get_hands(self, frame: int) -> list[HandPose]:
        """Return the left and the right hand at the index `frame`."""
        return [hand_from_joints(points, side) for points, side in zip(self.hand_points[frame], SIDES, strict=True)]


def list_clip_paths(directory: Path, split: str) -> list[Path]:
    """Return the BVH files of `directory` in `split`.

    A fifth of the names are `val`. A name excludes its prefix, such as `f_`, and its number, so that the takes of one
    action are all in the same split.

    Raises:
        InputError: There is no such file.
    """

    def get_split(path: Path) -> str:
        action = path.name.partition(".")[0].partition("_")[2].rstrip("_0123456789")
        return "val" if zlib.crc32(action.encode()) % _VALIDATION_STRIDE == 0 else "train"

    paths = sorted([*directory.glob("*.bvh"), *directory.glob("*.bvh.gz")])
    paths = [path for path in paths if get_split(path) == split]
    if not paths:
        raise InputError(f"{directory} has no BVH file in the {split} split")
    return paths


def extract_hand_points(motion: BvhMotion, side: Side) -> FloatArray:
    """Return one hand's points (T, 21, 3), in the file's unit, or raise `InputError` if a joint is missing."""
    prefix = f"Bip01_{side[0].upper()}_"
    suffixes = ("", "1", "2", "2/end")
    names = [prefix + "Hand", *(f"{prefix}Finger{digit}{end}" for digit in range(DIGIT_COUNT) for end in suffixes)]
    if missing_names := [name for name in names if name not in motion.names]:
        raise InputError(f"a clip has no joint {missing_names[0]}; finger motion needs Biped's joint names")
    return motion.positions[:, [motion.names.index(name) for name in names]]


def read_finger_clip(path: Path) -> FingerClip:
    """Read a BVH file at 30 fps."""
    motion = read_bvh(path)
    body, _ = retarget_motion(motion)
    hand_points = np.stack([extract_hand_points(motion, side) for side in SIDES], 1)
    return FingerClip(body, hand_points[-len(body) :].astype(np.float32))


def sample_gesture(rng: np.random.Generator) -> HandPose:
    """Sample a deliberate gesture, such as pointing, counting or pinching, with random imprecision."""
    name = list(_GESTURES)[rng.integers(len(_GESTURES))]
    closures = np.array(_GESTURES[name]) * rng.uniform(0.75, 1) + rng.uniform(0, 0.2) * rng.random()
    closures = (closures[:, None] + rng.normal(0, 0.05, (DIGIT_COUNT, BONES_PER_DIGIT))).clip(0, 1)[..., None]
    extended_angles = _RELAXED_ANGLES + _EXTENDED_CURL * (_FIST_ANGLES - _RELAXED_ANGLES)
    extended_angles[THUMB] = _EXTENDED_THUMB_ANGLES + rng.normal(0, 0.12, (BONES_PER_DIGIT, 2))
    extended_angles[FINGERS, 0, SPREAD] = _FINGER_FAN * rng.uniform(0, 0.25)
    extended_angles[FINGERS, 0, FLEXION] += rng.normal(0.05, 0.12)
    angles = extended_angles + closures * (_FIST_ANGLES - extended_angles)
    pinch = np.zeros(DIGIT_COUNT - 1)
    if "pinch" in name:
        pinch[0] = rng.uniform(0.55, 0.9)
    return HandPose(angles.reshape(-1, 2), pinch)
