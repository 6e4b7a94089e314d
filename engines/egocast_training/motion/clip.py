"""A motion clip that is independent of body proportions."""

from dataclasses import dataclass

import numpy as np
from scipy.ndimage import gaussian_filter1d, minimum_filter1d

from egocast.array_types import FloatArray
from egocast.body.pose_resampling import resample_motion
from egocast.body.skeleton import (
    ANKLES,
    HIPS,
    JOINT_NAMES,
    KNEES,
    TOES,
    compute_global_rotations,
    compute_joint_positions,
)
from egocast.rotations import convert_quaternion_to_matrix

FPS = 30
_OPPOSITE_SIDES = {"left": "right", "right": "left"}
MIRRORED_JOINTS = [
    JOINT_NAMES.index("_".join(_OPPOSITE_SIDES.get(word, word) for word in name.split("_"))) for name in JOINT_NAMES
]
"""The index of each joint's counterpart on the other side of the body."""

# The height of a joint when the skin around it touches the floor.
_KNEE_CLEARANCE_M = 0.05
_HIP_CLEARANCE_M = 0.1
# The floor estimate spans more time than a jump, and follows the drift that different limb proportions cause.
_FLOOR_HALF_WINDOW_S = 0.3
_FLOOR_SMOOTHING_S = 0.13


@dataclass(frozen=True)
class MotionClip:
    """T frames of motion on the SMPL skeleton."""

    xyzw: FloatArray
    """(T, 24, 4): each joint's rotation relative to its parent."""
    hips: FloatArray
    """(T, 3): the midpoint of the hip joints, in leg lengths."""

    def __len__(self) -> int:
        return len(self.hips)

    def resample_frames(self, frames: FloatArray) -> "MotionClip":
        """Interpolate the clip at the fractional frame indices `frames`, of shape (N,)."""
        hips, xyzw = resample_motion(self.hips.astype(float), self.xyzw, frames)
        return MotionClip(xyzw, hips)

    def convert_frame_rate(self, source_fps: float, target_fps: float) -> "MotionClip":
        """Resample a clip whose frames are at `source_fps`, from its first frame up to its last."""
        # The end is just past the last index, which np.arange would otherwise exclude.
        return self.resample_frames(np.arange(0, len(self) - 0.999, source_fps / target_fps))

    def mirror_motion(self) -> "MotionClip":
        """Reflect the motion in the plane x = 0."""
        return MotionClip(self.xyzw[:, MIRRORED_JOINTS] * (1, -1, -1, 1), self.hips * (-1, 1, 1))

    def compute_grounded_poses(self, rest_joints: FloatArray, fps: float = FPS) -> tuple[FloatArray, FloatArray]:
        """Apply the motion to a skeleton, and keep the lowest body part on the floor.

        Args:
            rest_joints: (24, 3) joint positions in the T-pose, in meters.
            fps: The frame rate of this clip.

        Returns:
            The global rotations (T, 24, 3, 3) and the joint positions (T, 24, 3), in meters.
        """
        global_rotations = compute_global_rotations(convert_quaternion_to_matrix(self.xyzw))
        joints = compute_joint_positions(global_rotations, rest_joints, np.zeros(3))
        leg_length_m = np.linalg.norm(rest_joints[HIPS[0]] - rest_joints[ANKLES[0]])
        joints += (self.hips * leg_length_m - joints[:, HIPS].mean(1))[:, None]

        clearances_m = np.concatenate([rest_joints[ANKLES + TOES, 1], [_KNEE_CLEARANCE_M] * 2, [_HIP_CLEARANCE_M] * 2])
        lowest_y = (joints[:, ANKLES + TOES + KNEES + HIPS, 1] - clearances_m).min(1)
        window_frame_count = 1 + 2 * round(_FLOOR_HALF_WINDOW_S * fps)
        floor_y = gaussian_filter1d(minimum_filter1d(lowest_y, window_frame_count), _FLOOR_SMOOTHING_S * fps)
        joints[:, :, 1] -= floor_y[:, None]
        return global_rotations, joints
