"""A posed body, and evenly spaced points on its surface that are cheaper to skin and project than its mesh."""

from dataclasses import dataclass
from functools import cache
from typing import Self

import numpy as np

from egocast.array_types import FloatArray, IntArray
from egocast.body.skeleton import JOINT_COUNT, apply_linear_blend_skinning
from egocast_engines.avatar.geometry.uv_atlas import load_uv_atlas
from egocast_engines.body_model import Skeleton, load_body_model
from egocast_engines.mesh_utils import compute_vertex_normals

_POINT_SPACING_M = 0.015
_PATCH_SPACING_M = 0.04
_SAMPLING_ATLAS_PX = 256
_CELL_KEY_STRIDES = (1 << 20, 1 << 10, 2)
"""Packs a cell's three grid coordinates into one integer, and leaves the lowest bit free."""


@dataclass(frozen=True, eq=False)
class SurfacePointSet:
    """N points on the body's surface, grouped into patches. The first `patch_count` points represent the patches."""

    basis: FloatArray
    """Shape (N, 3, 11): the position on the mean body, then its derivative for each shape coefficient."""
    normals: FloatArray
    """Shape (N, 3), on the mean body."""
    weights: FloatArray
    """Shape (N, 24): skinning weights."""
    patch_indices: IntArray
    """Shape (N,): the patch that each point belongs to."""
    patch_count: int

    @property
    def template_positions(self) -> FloatArray:
        """Shape (N, 3): positions on the mean body, in meters."""
        return self.basis[:, :, 0]


def get_eye_height_gradient() -> FloatArray:
    """Return the derivative of the standing eye height with respect to the shape coefficients: (10,), in meters."""
    eyes_index = JOINT_COUNT
    return load_body_model().landmark_basis[eyes_index, 1, 1:]


def _assign_grid_cells(points: FloatArray, normals: FloatArray, cell_size_m: float) -> tuple[IntArray, IntArray]:
    """Group points by voxel, keeping front-facing and back-facing points apart.

    Returns:
        The index of the first point in each cell, and the cell index of each point.
    """
    is_front_facing = normals[:, 2] > 0
    keys = np.floor(points / cell_size_m).astype(int) @ _CELL_KEY_STRIDES + is_front_facing
    _, first_point_indices, cell_indices = np.unique(keys, return_index=True, return_inverse=True)
    return first_point_indices, cell_indices


@cache
def load_surface_points() -> SurfacePointSet:
    """Sample the body's surface. The result is deterministic, and the avatar networks were trained with it."""
    body = load_body_model()
    atlas = load_uv_atlas(_SAMPLING_ATLAS_PX)
    positions = atlas.interpolate_vertex_values(body.v_template)
    normals = atlas.interpolate_vertex_values(compute_vertex_normals(body.v_template, body.faces))

    texel_indices, _ = _assign_grid_cells(positions, normals, _POINT_SPACING_M)
    texel_indices = np.random.default_rng(0).permutation(texel_indices)
    representatives, patch_indices = _assign_grid_cells(
        positions[texel_indices], normals[texel_indices], _PATCH_SPACING_M
    )
    others = np.setdiff1d(np.arange(len(texel_indices)), representatives)
    order = np.concatenate([representatives, others])
    texel_indices = texel_indices[order]

    vertex_basis = np.concatenate([body.v_template[:, :, None], body.shapedirs], 2)
    point_basis = atlas.interpolate_vertex_values(vertex_basis.reshape(len(vertex_basis), -1), texel_indices)
    return SurfacePointSet(
        basis=point_basis.reshape(len(texel_indices), 3, -1),
        normals=normals[texel_indices],
        weights=atlas.interpolate_vertex_values(body.weights, texel_indices),
        patch_indices=patch_indices[order],
        patch_count=len(representatives),
    )


@dataclass(frozen=True, eq=False)
class PosedBody:
    """One body shape in one pose."""

    betas: FloatArray
    """Shape (10,): shape coefficients."""
    skeleton: Skeleton
    """The T-pose for `betas`."""
    global_rotations: FloatArray
    """Shape (24, 3, 3)."""
    joints: FloatArray
    """Shape (24, 3): posed joint positions in meters."""

    @classmethod
    def from_rest_pose(cls, betas: FloatArray) -> Self:
        """Create the body with shape coefficients `betas` in the T-pose."""
        skeleton = load_body_model().compute_skeleton(betas)
        identity_rotations = np.tile(np.eye(3), (len(skeleton.joints), 1, 1))
        return cls(betas, skeleton, identity_rotations, skeleton.joints)

    def transform_to_frame(self, axes: FloatArray, origin: FloatArray) -> Self:
        """Express the pose in the frame that has the columns of `axes` (3, 3) as its axes, and `origin` (3,)."""
        return type(self)(self.betas, self.skeleton, axes.T @ self.global_rotations, (self.joints - origin) @ axes)

    def skin_points(
        self, rest_points: FloatArray, normals: FloatArray, weights: FloatArray
    ) -> tuple[FloatArray, FloatArray]:
        """Move points from the T-pose to this pose by linear blend skinning.

        Args:
            rest_points: Shape (N, 3), in meters.
            normals: Shape (N, 3): directions, which are rotated but not translated.
            weights: Shape (N, 24): skinning weights.

        Returns:
            The posed points and normals, each of shape (N, 3).
        """
        rotations = self.global_rotations
        zero_joints = np.zeros_like(self.joints)
        posed_points = apply_linear_blend_skinning(rest_points, weights, self.skeleton.joints, rotations, self.joints)
        posed_normals = apply_linear_blend_skinning(normals, weights, zero_joints, rotations, zero_joints)
        return posed_points, posed_normals

    def compute_surface_points(self, count: int | None = None) -> tuple[FloatArray, FloatArray]:
        """Return the posed positions and normals, each (N, 3), of the first `count` surface points, or of all."""
        point_set = load_surface_points()
        basis = point_set.basis[:count]
        coefficients = np.append(1, self.betas).astype(np.float32)
        rest_points = (basis.reshape(-1, len(coefficients)) @ coefficients).reshape(-1, 3)
        return self.skin_points(rest_points, point_set.normals[:count], point_set.weights[:count])
