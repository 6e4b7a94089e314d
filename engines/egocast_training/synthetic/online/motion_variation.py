"""Motion for training the tracker: the library's clips, recombined and varied, with more of what meetings contain."""

import numpy as np

from egocast.array_types import FloatArray
from egocast.body.joint_limits import clamp_to_joint_limits
from egocast.body.skeleton import COLLARS, ELBOWS, HEAD, HIPS, KNEES, NECK, SHOULDERS, WRISTS
from egocast.rotations import (
    convert_matrix_to_rotvec,
    convert_quaternion_to_rotvec,
    convert_rotvec_to_matrix,
    convert_rotvec_to_quaternion,
)
from egocast_training.motion.augmentation import MotionSampler, sample_drift
from egocast_training.motion.clip import MotionClip
from egocast_training.motion.library import MotionEntry

_SPINE = [3, 6, 9]
_ARMS = COLLARS + SHOULDERS + ELBOWS + WRISTS
_UPPER_BODY = [*_SPINE, NECK, HEAD, *_ARMS]
_ARM_DRIFT_STD_RAD = np.repeat([0.03, 0.11, 0.11, 0.2], 2)[:, None]
_MIN_LONG_CLIP_FRAMES = 90
_SEATED_HIP_HEIGHTS = 0.45, 0.8
"""In leg lengths, as `MotionClip.hips` is."""


def _is_stationary(clip: MotionClip, max_travel: float) -> bool:
    return bool(np.ptp(clip.hips, axis=0).max() < max_travel)


def _is_seated(clip: MotionClip) -> bool:
    return bool(_SEATED_HIP_HEIGHTS[0] < np.median(clip.hips[:, 1]) < _SEATED_HIP_HEIGHTS[1])


def _replace_arms(rotvecs: FloatArray, donor: MotionClip, rng: np.random.Generator) -> None:
    """Copy one or both arms, and sometimes the head, from `donor`, which is played back and forth if it is short."""
    joints = [_ARMS, [*_ARMS, NECK, HEAD], _ARMS[::2], _ARMS[1::2]][rng.choice(4, p=[0.35, 0.35, 0.15, 0.15])]
    period = max(2 * len(donor) - 2, 1)
    frames = np.arange(len(rotvecs)) % period
    rotvecs[:, joints] = convert_quaternion_to_rotvec(donor.xyzw[np.minimum(frames, period - frames)][:, joints])


def _vary_stance(rotvecs: FloatArray, is_seated: bool, rng: np.random.Generator) -> None:
    """Move the legs apart or together. A seated subject also tucks or stretches them, and leans."""
    rotvecs[:, HIPS] += rng.normal(0, (0.06, 0.14, 0.1) if is_seated else (0.035, 0.1, 0.035), (2, 3))
    if is_seated:
        rotvecs[:, KNEES, 0] += rng.normal(0, 0.3) + rng.normal(0, 0.15, 2)
        rotvecs[:, _SPINE, 0] += rng.normal(0.02, 0.07)


def pose_arms_for_typing(rotvecs: FloatArray, rng: np.random.Generator) -> None:
    """Hold the forearms forward with the palms down, moving slightly. `rotvecs` (T, 24, 3) is modified."""
    flexion, abduction, elbow_flexion, inward_rotation = rng.uniform([0.2, 0.05, 0.8, 0.1], [0.8, 0.35, 1.5, 0.6])
    frame_count = len(rotvecs)
    for collar, shoulder, elbow, wrist, sign in zip(COLLARS, SHOULDERS, ELBOWS, WRISTS, (1, -1), strict=True):
        angles = [rng.normal(-flexion, 0.07), -sign * inward_rotation, -sign * (np.pi / 2 - abduction)]
        about_x, about_y, about_z = convert_rotvec_to_matrix(np.diag(angles))
        shoulder_rotvec = convert_matrix_to_rotvec(about_x @ about_y @ about_z)
        rotvecs[:, collar] = 0
        rotvecs[:, shoulder] = shoulder_rotvec + 0.03 * sample_drift(frame_count, rng)
        rotvecs[:, elbow] = np.array([0, -sign * elbow_flexion, 0]) + 0.04 * sample_drift(frame_count, rng)
        rotvecs[:, wrist] = np.array([1.0, 0, 0]) + 0.1 * sample_drift(frame_count, rng)


def _vary_amplitude(rotvecs: FloatArray, rng: np.random.Generator) -> None:
    """Scale the upper body's motion about its mean pose, and add a slow drift to the arms."""
    mean_pose = rotvecs[:, _UPPER_BODY].mean(0)
    scales = np.exp(rng.normal(0, 0.15) + rng.normal(0, 0.12, (len(_UPPER_BODY), 1)))
    rotvecs[:, _UPPER_BODY] = mean_pose + (rotvecs[:, _UPPER_BODY] - mean_pose) * scales
    drift = np.stack([sample_drift(len(rotvecs), rng) for _ in _ARMS], 1)
    rotvecs[:, _ARMS] += drift * _ARM_DRIFT_STD_RAD * rng.random()


class TrainingMotionSampler:
    """Samples clips from `entries`. Legs are varied and arms replaced only in clips that do not walk."""

    def __init__(self, entries: list[MotionEntry]) -> None:
        long_entries = [entry for entry in entries if len(entry.clip) > _MIN_LONG_CLIP_FRAMES]
        seated_entries = [entry for entry in long_entries if _is_seated(entry.clip)]
        upright_entries = [
            entry
            for entry in long_entries
            if _is_stationary(entry.clip, 0.45) and entry.clip.hips[:, 1].min() > _SEATED_HIP_HEIGHTS[0]
        ]
        self._all_motion = MotionSampler(entries)
        self._seated_motion = MotionSampler(seated_entries or entries)
        self._upright_motion = MotionSampler(upright_entries or entries)

    def sample_clip(self, max_frame_count: int, rng: np.random.Generator) -> MotionClip:
        """Return a clip that is within the joint limits, starts over the origin and faces in any direction."""
        samplers = self._all_motion, self._seated_motion, self._upright_motion
        sampler = samplers[rng.choice(len(samplers), p=[0.88, 0.08, 0.04])]
        clip = sampler.sample_clip(max_frame_count, rng)
        if len(clip) < _MIN_LONG_CLIP_FRAMES and rng.random() < 0.5:
            clip = sampler.sample_clip(max_frame_count, rng)
        rotvecs, hips = convert_quaternion_to_rotvec(clip.xyzw), clip.hips
        if _is_stationary(clip, 0.35):
            if rng.random() < 0.4:
                _replace_arms(rotvecs, self._upright_motion.sample_clip(len(clip), rng), rng)
            if rng.random() < 0.6:
                _vary_stance(rotvecs, _is_seated(clip), rng)
            if _is_seated(clip) and rng.random() < 0.2:
                pose_arms_for_typing(rotvecs, rng)
            if rng.random() < 0.25:
                rotvecs, hips = rotvecs[::-1].copy(), hips[::-1]
        if rng.random() < 0.6:
            _vary_amplitude(rotvecs, rng)
        return MotionClip(convert_rotvec_to_quaternion(clamp_to_joint_limits(rotvecs)), hips)
