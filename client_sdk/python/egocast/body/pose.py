"""One body's pose at one instant."""

from dataclasses import dataclass

from egocast.array_types import FloatArray
from egocast.body.skeleton import compute_global_rotations, compute_joint_positions
from egocast.rotations import convert_rotvec_to_matrix


@dataclass(frozen=True, eq=False)
class Pose:
    """The pose of one body at one time. It contains no bone lengths, so it applies to any avatar.

    Attributes:
        time_s: The capture time, in seconds.
        pelvis: The world position of the pelvis in meters, of shape (3,).
        rotvecs: Rotation vectors in radians, of shape (24, 3). The first is the pelvis in the world, and each other
            is relative to its parent.
        confidence: From 0, for a pose that no input supports, to 1.
    """

    time_s: float
    pelvis: FloatArray
    rotvecs: FloatArray
    confidence: float = 1.0

    def compute_forward_kinematics(self, rest_joints: FloatArray) -> tuple[FloatArray, FloatArray]:
        """Apply the pose to a skeleton.

        Args:
            rest_joints: The skeleton's joint positions in the T-pose, in meters, of shape (24, 3).

        Returns:
            The world rotations, of shape (24, 3, 3), and the world positions, of shape (24, 3), of the joints.
        """
        global_rotations = compute_global_rotations(convert_rotvec_to_matrix(self.rotvecs))
        return global_rotations, compute_joint_positions(global_rotations, rest_joints, self.pelvis)
