"""Samples clips from a motion library, with random speed, posture, gaze and heading."""

from collections import Counter

import numpy as np

from egocast.array_types import FloatArray
from egocast.body.joint_limits import clamp_to_joint_limits
from egocast.body.skeleton import (
    ANKLES,
    COLLARS,
    ELBOWS,
    HEAD,
    HIPS,
    JOINT_COUNT,
    KNEES,
    NECK,
    PELVIS,
    SHOULDERS,
    WRISTS,
)
from egocast.rotations import (
    convert_matrix_to_rotvec,
    convert_quaternion_to_rotvec,
    convert_rotvec_to_matrix,
    convert_rotvec_to_quaternion,
)
from egocast_training.motion.clip import FPS, MIRRORED_JOINTS, MotionClip
from egocast_training.motion.joint_names import SPINE_JOINTS
from egocast_training.motion.library import MotionEntry

_ARM_JOINTS = COLLARS + SHOULDERS + ELBOWS + WRISTS
_PELVIS_CHILDREN = [*HIPS, SPINE_JOINTS[0]]

_SUBJECT_BALANCE_EXPONENT = -0.2
"""A subject with four times as many frames is sampled three times as often."""
_MAX_SEATED_HIP_HEIGHT = 0.75
"""In leg lengths."""
_MIRROR_PROBABILITY = 0.5
_ARM_REPLACEMENT_PROBABILITY = 0.15
_MAX_COLLAR_WEIGHT = 0.16
_PELVIS_TILT_STD_RAD = 0.06
_GAZE_DRIFT_STD_RAD = (0.2, 0.3, 0.04)
_NECK_GAZE_FRACTION = 0.35
_HEAD_GAZE_FRACTION = 0.65
_SINE_SUM_STD = 1.22
"""The standard deviation of a sum of three unit sinusoids."""

# The standard deviation of a subject's constant posture offset, for each joint and axis.
_POSTURE_STD_RAD = np.zeros((JOINT_COUNT, 3))
_POSTURE_STD_RAD[SPINE_JOINTS] = 0.05, 0.015, 0.015
_POSTURE_STD_RAD[HIPS + KNEES] = 0.03, 0.03, 0.02
_POSTURE_STD_RAD[ANKLES + COLLARS] = 0.06
_POSTURE_STD_RAD[SHOULDERS + ELBOWS] = 0.08
_POSTURE_STD_RAD[WRISTS] = 0.3, 0.12, 0.18
_POSTURE_STD_RAD[NECK] = 0.1, 0.02, 0.02
_POSTURE_SYMMETRY_WEIGHT = 0.9
_POSTURE_NORMALIZATION = 1.4


def sample_drift(frame_count: int, rng: np.random.Generator) -> FloatArray:
    """Return (frame_count, 3) low-frequency noise with a standard deviation of 1."""
    times_s = np.arange(frame_count)[:, None, None] / FPS
    angular_frequencies = rng.uniform(0.1, 2.2, (3, 3))
    phases_rad = rng.uniform(0, 7, (3, 3))
    sine_sum: FloatArray = np.sin(times_s * angular_frequencies + phases_rad).sum(2)
    return sine_sum / _SINE_SUM_STD


def _compose_rotvecs(outer: FloatArray, inner: FloatArray) -> FloatArray:
    """Return the rotation vectors (..., 3) that apply `inner` and then `outer`."""
    return convert_matrix_to_rotvec(convert_rotvec_to_matrix(outer) @ convert_rotvec_to_matrix(inner))


def _randomize_posture(rotvecs: FloatArray, rng: np.random.Generator) -> None:
    """Add a constant, mostly symmetric offset and a pelvic tilt to `rotvecs` (T, 24, 3), in place."""
    offsets = rng.normal(0, _POSTURE_STD_RAD)
    rotvecs += (offsets + _POSTURE_SYMMETRY_WEIGHT * offsets[MIRRORED_JOINTS] * (1, -1, -1)) / _POSTURE_NORMALIZATION
    # Rigs and people differ in pelvic tilt. The spine and the legs keep their global rotations.
    tilt = np.array([rng.normal(0, _PELVIS_TILT_STD_RAD), 0, 0])
    rotvecs[:, PELVIS] = _compose_rotvecs(rotvecs[:, PELVIS], tilt)
    rotvecs[:, _PELVIS_CHILDREN] = _compose_rotvecs(-tilt, rotvecs[:, _PELVIS_CHILDREN])


def _randomize_gaze(rotvecs: FloatArray, rng: np.random.Generator) -> None:
    """Add head motion to `rotvecs` (T, 24, 3), in place. Headset users look around and down more than actors do."""
    drift = sample_drift(len(rotvecs), rng) * _GAZE_DRIFT_STD_RAD * rng.random() ** 2
    pitch_rad = rng.normal(0.06, 0.14)
    gaze = drift + np.array([pitch_rad, 0, 0])
    rotvecs[:, NECK] += _NECK_GAZE_FRACTION * gaze
    rotvecs[:, HEAD] += _HEAD_GAZE_FRACTION * gaze


def constrain_clip(clip: MotionClip, collar_weight: float = 0.1) -> MotionClip:
    """Clamp `clip` to the joint limits, and lower the collars with the arms, which most captures omit.

    Args:
        clip: The motion to constrain.
        collar_weight: The fraction of each shoulder's rotation about Z that moves to its collar.
    """
    rotvecs = convert_quaternion_to_rotvec(clip.xyzw)
    collar_rotvecs = rotvecs[:, SHOULDERS] * (0, 0, collar_weight)
    rotvecs[:, COLLARS] += collar_rotvecs
    rotvecs[:, SHOULDERS] = _compose_rotvecs(-collar_rotvecs, rotvecs[:, SHOULDERS])
    return MotionClip(convert_rotvec_to_quaternion(clamp_to_joint_limits(rotvecs)), clip.hips)


class MotionSampler:
    """Samples augmented clips. Seated motion is rare in the source data, so it has up to twice the weight."""

    def __init__(self, entries: list[MotionEntry]) -> None:
        self._entries = entries
        frame_counts: Counter[str] = Counter()
        for entry in entries:
            frame_counts[entry.subject] += len(entry.clip)
        weights = np.array(
            [len(entry.clip) * frame_counts[entry.subject] ** _SUBJECT_BALANCE_EXPONENT for entry in entries]
        )
        weights *= [1 + (entry.clip.hips[:, 1] < _MAX_SEATED_HIP_HEIGHT).mean() for entry in entries]
        self._probabilities = weights / weights.sum()

    def _sample_segment(self, max_frame_count: int, rng: np.random.Generator) -> MotionClip:
        clip = self._entries[rng.choice(len(self._entries), p=self._probabilities)].clip
        speed = float(np.exp(rng.normal(-0.03, 0.12)))
        frame_count = min(max_frame_count, 1 + int((len(clip) - 1) / speed))
        start_frame = rng.random() * (len(clip) - 1 - (frame_count - 1) * speed)
        segment = clip.resample_frames(start_frame + np.arange(frame_count) * speed)
        return segment.mirror_motion() if rng.random() < _MIRROR_PROBABILITY else segment

    def sample_clip(self, max_frame_count: int, rng: np.random.Generator) -> MotionClip:
        """Return at most `max_frame_count` frames that start above the origin, with a random heading."""
        clip = self._sample_segment(max_frame_count, rng)
        rotvecs = convert_quaternion_to_rotvec(clip.xyzw)
        if rng.random() < _ARM_REPLACEMENT_PROBABILITY:
            arm_clip = self._sample_segment(len(clip), rng)
            if len(arm_clip) == len(clip):
                rotvecs[:, _ARM_JOINTS] = convert_quaternion_to_rotvec(arm_clip.xyzw[:, _ARM_JOINTS])
        _randomize_posture(rotvecs, rng)
        collar_weight = rng.uniform(0, _MAX_COLLAR_WEIGHT)
        _randomize_gaze(rotvecs, rng)

        heading = np.array([0, rng.uniform(-np.pi, np.pi), 0])
        rotvecs[:, PELVIS] = _compose_rotvecs(heading, rotvecs[:, PELVIS])
        hips = (clip.hips - clip.hips[0] * (1, 0, 1)) @ convert_rotvec_to_matrix(heading).T
        return constrain_clip(MotionClip(convert_rotvec_to_quaternion(rotvecs), hips), collar_weight)
