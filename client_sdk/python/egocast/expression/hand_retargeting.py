"""Retargeting of hand poses to one skeleton, whatever its size, proportions and rest pose."""

import numpy as np

from egocast.array_types import FloatArray
from egocast.expression.hand import (
    BONES_PER_DIGIT,
    DIGIT_COUNT,
    FINGERS,
    FLEXION,
    HAND_BONE_COUNT,
    INDEX_FINGER,
    PINCH_RANGE,
    THUMB,
    Side,
    compute_bone_frames,
    compute_palm_frame,
    measure_bone_angles,
    mirror_to_left,
    parse_hand_points,
)
from egocast.rotations import compute_cross_product, convert_matrix_to_rotvec, convert_rotvec_to_matrix

PALM_CLEARANCE = 0.16
"""The least distance of a fingertip from the plane of the wrist and the knuckles, in palm lengths."""
_CLEARANCE_ITERATIONS = 8
_CLEARANCE_GAIN = 0.8
_PINCH_ITERATIONS = 8
_PINCH_DAMPING = 0.02
_FULL_CORRECTION_PINCH = 0.5
"""The pinch correction fades in up to this strength, so that it starts without a jump."""

FLAT_HAND_POINTS = np.array([
    (0, 0, 0),
    (25, -10, 22), (53, -18, 46), (77, -23, 66), (98, -27, 83),
    (90, 0, 24), (130, 0, 24), (154, 0, 24), (176, 0, 24),
    (94, 0, 0), (138, 0, 0), (166, 0, 0), (189, 0, 0),
    (88, -2, -20), (128, -2, -20), (154, -2, -20), (177, -2, -20),
    (78, -5, -38), (109, -5, -38), (128, -5, -38), (149, -5, -38),
]) / 1000  # fmt: skip
"""A typical adult's left hand in the T-pose, with straight fingers, in meters from the wrist."""


class HandSkeleton:
    """The finger bones of one hand of an avatar.

    Attributes:
        side: The hand.
        rest_points: The wrist, and then three joints and the tip of each digit, at rest, of shape (21, 3).
    """

    def __init__(self, rest_points: FloatArray, side: Side) -> None:
        """Measure the bones, or raise `InputError` if joints coincide."""
        self.side = side
        self.rest_points = rest_points
        digit_points = parse_hand_points(rest_points, side)
        self._wrist_from_palm, self._palm_length = compute_palm_frame(digit_points)
        # The private geometry is in the palm's axes, and in palm lengths.
        palm_points = digit_points @ self._wrist_from_palm / self._palm_length
        self._knuckles = palm_points[:, :1]
        self._rest_frames = compute_bone_frames(measure_bone_angles(palm_points))
        self._bone_vectors = np.vecmat(np.diff(palm_points, axis=1), self._rest_frames)

    def compute_rotvecs(self, angles: FloatArray, pinch: FloatArray) -> FloatArray:
        """Compute each bone's rotation relative to its parent, of shape (..., 15, 3), in radians.

        Args:
            angles: `HandPose.angles`, of shape (..., 15, 2).
            pinch: `HandPose.pinch`, of shape (..., 4).
        """
        rotations = self._solve_frames(angles, pinch) @ self._rest_frames.mT
        rotations[:, :, 1:] = rotations[:, :, :-1].mT @ rotations[:, :, 1:]
        rotvecs = convert_matrix_to_rotvec(rotations) @ self._wrist_from_palm.T
        if self.side == "right":
            rotvecs *= (1, -1, -1)
        return rotvecs.reshape(*angles.shape[:-2], HAND_BONE_COUNT, 3)

    def compute_points(self, angles: FloatArray, pinch: FloatArray) -> FloatArray:
        """Compute `rest_points` in a pose, with the wrist at rest, of shape (..., 21, 3)."""
        palm_points = self._compute_palm_points(self._solve_frames(angles, pinch))
        offsets = mirror_to_left(palm_points @ self._wrist_from_palm.T * self._palm_length, self.side)
        offsets = offsets.reshape(*angles.shape[:-2], -1, 3)
        points: FloatArray = np.insert(offsets, 0, 0, -2) + self.rest_points[0]
        return points

    def _solve_frames(self, angles: FloatArray, pinch: FloatArray) -> FloatArray:
        """Compute the bones' axes in the palm's, of shape (N, 5, 3, 3, 3)."""
        frames = self._avoid_palm(angles.reshape(-1, DIGIT_COUNT, BONES_PER_DIGIT, 2).copy())
        pinch = pinch.reshape(len(frames), -1)
        is_pinching = pinch.any(1)
        if is_pinching.any():
            frames[is_pinching] = self._close_pinch(frames[is_pinching], pinch[is_pinching])
        return frames

    def _compute_palm_points(self, frames: FloatArray) -> FloatArray:
        """Convert bone axes of shape (N, 5, 3, 3, 3) to digit points of shape (N, 5, 4, 3)."""
        offsets = np.zeros((len(frames), DIGIT_COUNT, BONES_PER_DIGIT + 1, 3))
        offsets[:, :, 1:] = np.matvec(frames, self._bone_vectors).cumsum(2)
        points: FloatArray = self._knuckles + offsets
        return points

    def _avoid_palm(self, angles: FloatArray) -> FloatArray:
        """Reduce the flexion of each finger whose tip is inside the palm, and return the bones' axes."""
        frames = compute_bone_frames(angles)
        for _ in range(_CLEARANCE_ITERATIONS):
            tips = self._compute_palm_points(frames)[:, FINGERS, -1]
            distance_behind_knuckle = self._knuckles[FINGERS, 0, 0] - tips[..., 0]
            penetration = np.minimum(tips[..., 1] + PALM_CLEARANCE, distance_behind_knuckle).clip(0)
            if not penetration.any():
                break
            angles[:, FINGERS, :, FLEXION] *= 1 - _CLEARANCE_GAIN * penetration[..., None]
            frames = compute_bone_frames(angles)
        return frames

    def _close_pinch(self, frames: FloatArray, pinch: FloatArray) -> FloatArray:
        """Bend the thumb and the pinched finger until their tips are as near as `pinch` states.

        Each iteration is one step of damped least squares. A digit's first joint rotates freely, and the other two
        only about their flexion axes.
        """
        rows = np.arange(len(frames))[:, None]
        digits = np.stack([np.full(len(frames), THUMB), pinch.argmax(1) + INDEX_FINGER], 1)
        strength = pinch.max(1, keepdims=True)
        target_distance = None
        for _ in range(_PINCH_ITERATIONS):
            points = self._compute_palm_points(frames)[rows, digits]
            gap = points[:, 1, -1] - points[:, 0, -1]
            distance = np.linalg.norm(gap, axis=1, keepdims=True) + 1e-9
            if target_distance is None:
                excess = (distance - (1 - strength) * PINCH_RANGE).clip(0)
                target_distance = distance - excess * np.minimum(strength / _FULL_CORRECTION_PINCH, 1)
            # The gradient of the distance with respect to each joint's rotation vector has shape (N, 2, 3, 3).
            toward_other_tip = np.stack([gap, -gap], 1)[:, :, None] / distance[..., None, None]
            gradients = compute_cross_product(points[:, :, -1:] - points[:, :, :-1], toward_other_tip)
            digit_frames = frames[rows, digits]
            hinge_axes = digit_frames[:, :, 1:, :, 2]
            gradients[:, :, 1:] = hinge_axes * np.vecdot(hinge_axes, gradients[:, :, 1:])[..., None]
            step = (distance - target_distance)[:, 0] / (np.square(gradients).sum((1, 2, 3)) + _PINCH_DAMPING)
            rotations = convert_rotvec_to_matrix(gradients * step[:, None, None, None])
            for bone in range(1, BONES_PER_DIGIT):
                rotations[:, :, bone] = rotations[:, :, bone - 1] @ rotations[:, :, bone]
            frames[rows, digits] = rotations @ digit_frames
        return frames
