"""The parameters that are fitted to a photo: the body's pose and shape, and a camera."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from egocast.array_types import FloatArray
from egocast.body.skeleton import (
    JOINT_COUNT,
    apply_linear_blend_skinning,
    compute_global_rotations,
    compute_joint_positions,
)
from egocast.rotations import convert_rotvec_to_matrix
from egocast_engines.body_model import SHAPE_COUNT, load_body_model
from egocast_engines.photo.correspondences import SkinnedPoints
from egocast_engines.photo.visibility import VisibilityMap

POSE_VALUES = slice(0, 3 * JOINT_COUNT)
SHAPE_VALUES = slice(POSE_VALUES.stop, POSE_VALUES.stop + SHAPE_COUNT)
_LOG_SCALE_VALUE = SHAPE_VALUES.stop
_TRANSLATION_VALUES = slice(_LOG_SCALE_VALUE + 1, None)


class SkeletonPose(NamedTuple):
    """The last three arguments of `apply_linear_blend_skinning`."""

    rest_joints: FloatArray
    global_rotations: FloatArray
    joints: FloatArray


@dataclass(frozen=True, eq=False)
class FitParameters:
    """One estimate, or a batch whose axis precedes every shape below.

    Positions are in meters, with the pelvis at the origin and +Z toward the camera.
    """

    values: FloatArray
    """Shape (85,): 24 rotation vectors, 10 shape coefficients, log(`px_per_m`), and the pelvis's pixel / `px_per_m`."""
    inverse_depth: float = 0
    """The reciprocal of the camera's distance in meters, or 0 for an orthographic camera."""

    @property
    def rotvecs(self) -> FloatArray:
        """Shape (24, 3): local rotations."""
        return self.values[..., POSE_VALUES].reshape(*self.values.shape[:-1], JOINT_COUNT, 3)

    @property
    def betas(self) -> FloatArray:
        """Shape (10,): shape coefficients."""
        return self.values[..., SHAPE_VALUES]

    @property
    def px_per_m(self) -> float:
        """The image's scale at the depth of the pelvis, for one estimate."""
        return float(np.exp(self.values[_LOG_SCALE_VALUE]))

    def _apply_shape(self, basis: FloatArray) -> FloatArray:
        """Return the rest positions (N, 3) of points whose `basis` (N, 3, 11) is like that of `SkinnedPoints`."""
        return np.asarray(basis[..., 0] + np.tensordot(self.betas, basis[..., 1:], (-1, -1)))

    @cached_property
    def pose(self) -> SkeletonPose:
        """The result of forward kinematics."""
        rest_joints = self._apply_shape(load_body_model().landmark_basis[:JOINT_COUNT])
        global_rotations = compute_global_rotations(convert_rotvec_to_matrix(self.rotvecs))
        joints = compute_joint_positions(global_rotations, rest_joints, np.zeros(3))
        return SkeletonPose(rest_joints, global_rotations, joints)

    def skin_points(self, points: SkinnedPoints) -> FloatArray:
        """Return the (N, 3) positions of `points` in this shape and pose."""
        rest_joints, rotations, joints = self.pose
        transforms = np.concatenate([rotations, (joints - np.matvec(rotations, rest_joints))[..., None]], -1)
        blended = points.weights @ transforms.reshape(*transforms.shape[:-2], -1)
        blended = blended.reshape(*blended.shape[:-1], 3, 4)
        return np.asarray(np.einsum("...ab,...b", blended[..., :3], self._apply_shape(points.basis)) + blended[..., 3])

    def project_points(self, positions: FloatArray) -> FloatArray:
        """Project `positions` (N, 3) to columns and rows (N, 2)."""
        image_plane_m = positions[..., :2] * (1, -1) / (1 - self.inverse_depth * positions[..., 2:])
        camera_values = self.values[..., None, :]
        px_per_m = np.exp(camera_values[..., _LOG_SCALE_VALUE, None])
        return np.asarray((image_plane_m + camera_values[..., _TRANSLATION_VALUES]) * px_per_m)

    def compute_vertices(self) -> FloatArray:
        """Return one estimate's posed vertices, of shape (V, 3)."""
        body = load_body_model()
        return apply_linear_blend_skinning(body.compute_vertices(self.betas), body.weights, *self.pose)

    def render_visibility_map(self, shape: tuple[int, ...]) -> VisibilityMap:
        """Render the body in an image of `shape` (height, width)."""
        vertices = self.compute_vertices()
        return VisibilityMap.from_vertices(vertices, self.project_points(vertices), self.px_per_m, shape)
