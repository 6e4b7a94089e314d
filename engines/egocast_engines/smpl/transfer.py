"""Fits an SMPL model to a shape of egocast's body model, and transfers motion and texture to it."""

from dataclasses import replace

import numpy as np

from egocast.array_types import FloatArray, IntArray
from egocast.body.avatar import Avatar
from egocast.body.skeleton import (
    ANKLES,
    ELBOWS,
    HANDS,
    HIPS,
    JOINT_COUNT,
    KNEES,
    PELVIS,
    SHOULDERS,
    WRISTS,
    apply_linear_blend_skinning,
    compute_global_rotations,
    compute_joint_positions,
    compute_local_rotations,
)
from egocast.rotations import (
    compute_shortest_arc_rotation,
    convert_matrix_to_rotvec,
    convert_rotvec_to_matrix,
    normalize_vectors,
)
from egocast_engines.avatar.geometry.skinned_mesh import SkinnedMesh
from egocast_engines.avatar.glb_writer import decode_texture, write_glb
from egocast_engines.body_model import SHAPE_COUNT, load_body_model
from egocast_engines.mesh_utils import compute_vertex_normals, find_nearest_indices
from egocast_engines.motion import MotionSequence, MotionStream
from egocast_engines.smpl.model_loader import SmplModel
from egocast_engines.smpl.uv_transfer import transfer_uvs

_LIMB_BONES = list(zip(HIPS + KNEES + SHOULDERS + ELBOWS, KNEES + ANKLES + ELBOWS + WRISTS, strict=True))
"""The start and end joint of each arm and leg bone."""
_ITERATION_COUNT = 6
_SAMPLE_VERTEX_COUNT = 1500
_SHAPE_PRIOR_WEIGHT = 0.01
_EXTENT_WEIGHT = 10
_X_AXIS = 0
_Y_AXIS = 1


class SmplTransfer:
    """An SMPL model, fitted to the shape `source_betas`, (10,), of egocast's body model (the source).

    Attributes:
        betas: The fitted shape coefficients, (10,), in the SMPL model's shape space.
    """

    def __init__(self, model: SmplModel, source_betas: FloatArray) -> None:
        body_model = load_body_model()
        self._model = model
        self._source_joints = body_model.compute_skeleton(source_betas).joints
        self._source_vertices = body_model.compute_vertices(source_betas)
        self._source_normals = compute_vertex_normals(self._source_vertices, body_model.faces)
        self._pelvis = self._source_joints[PELVIS].copy()
        self.betas: FloatArray = np.zeros(SHAPE_COUNT)
        self._fit_shape()

    @property
    def rest_joints(self) -> FloatArray:
        """The fitted model's joint positions in its own rest pose, (24, 3), in meters."""
        return self._compute_rest_geometry(self.betas)[1]

    def retarget_motion(self, motion: MotionStream) -> MotionStream:
        """Return the rotations and pelvis positions that move the SMPL model as `motion` moves the source."""
        return replace(motion, read_chunks=lambda: map(self._retarget_chunk, motion.read_chunks()), betas=self.betas)

    def convert_avatar(self, avatar: Avatar) -> bytes:
        """Return a GLB of the SMPL mesh with the texture of `avatar`, in SMPL's rest pose with its soles at y = 0."""
        faces = self._model.faces
        vertices, joints = self._compute_rest_geometry(self.betas)
        floor_offset = np.array([0, -vertices[:, _Y_AXIS].min(), 0])
        # Each triangle has its own three vertices, since adjacent triangles can be on different UV islands.
        corner_vertices = faces.ravel()
        corner_faces = np.arange(len(corner_vertices)).reshape(-1, 3)
        mesh = SkinnedMesh(
            vertices[corner_vertices] + floor_offset,
            compute_vertex_normals(vertices, faces)[corner_vertices],
            self._model.weights[corner_vertices],
            transfer_uvs(avatar, self._compute_aligned_vertices(self.betas), self._model).reshape(-1, 2),
            corner_faces,
            corner_faces,
        )
        extras = {"betas": self.betas.tolist(), "shape": "smpl"}
        return write_glb(mesh, joints + floor_offset, decode_texture(avatar), extras)

    def _fit_shape(self) -> None:
        """Optimize `betas` and the pelvis position by point-to-plane iterative closest point (ICP)."""
        sample_indices = self._sample_vertex_indices()
        prior_rows = _SHAPE_PRIOR_WEIGHT * np.eye(SHAPE_COUNT, SHAPE_COUNT + 3)
        for iteration in range(_ITERATION_COUNT):
            self._alignment_rotations = self._compute_alignment_rotations()
            points, jacobian = self._linearize_vertices(sample_indices)
            # Closest points are reliable correspondences only once the height and the arm span agree.
            build_system = self._build_surface_system if iteration else self._build_extent_system
            rows, residuals = build_system(points, jacobian)
            prior_residuals = -_SHAPE_PRIOR_WEIGHT * self.betas
            step = np.linalg.lstsq(np.vstack([rows, prior_rows]), np.append(residuals, prior_residuals))[0]
            self.betas = self.betas + step[:SHAPE_COUNT]
            self._pelvis = self._pelvis + step[SHAPE_COUNT:]

    def _sample_vertex_indices(self) -> IntArray:
        """Sample in proportion to area, so that densely meshed regions such as the face do not dominate the fit."""
        first, second, third = self._model.v_template[self._model.faces.T]
        areas = np.linalg.norm(np.cross(second - first, third - first), axis=1)
        return np.random.default_rng(0).choice(self._model.faces[:, 0], _SAMPLE_VERTEX_COUNT, p=areas / areas.sum())

    def _linearize_vertices(self, indices: IntArray) -> tuple[FloatArray, FloatArray]:
        """Return the aligned vertices at `indices`, (N, 3), and their Jacobian by shape and translation, (N, 3, 13)."""
        points = self._compute_aligned_vertices(self.betas)[indices]
        columns = [self._compute_aligned_vertices(self.betas + step)[indices] - points for step in np.eye(SHAPE_COUNT)]
        translation_jacobian = np.broadcast_to(np.eye(3), (len(indices), 3, 3))
        return points, np.dstack([*columns, translation_jacobian])

    def _build_extent_system(self, points: FloatArray, jacobian: FloatArray) -> tuple[FloatArray, FloatArray]:
        """Return the rows, (4, 13), and residuals, (4,), that match the source's bounds along X and Y."""
        rows = []
        residuals = []
        for axis in (_X_AXIS, _Y_AXIS):
            for find_extreme in (np.argmin, np.argmax):
                index = find_extreme(points[:, axis])
                source_index = find_extreme(self._source_vertices[:, axis])
                rows.append(jacobian[index, axis])
                residuals.append(self._source_vertices[source_index, axis] - points[index, axis])
        return _EXTENT_WEIGHT * np.array(rows), _EXTENT_WEIGHT * np.array(residuals)

    def _build_surface_system(self, points: FloatArray, jacobian: FloatArray) -> tuple[FloatArray, FloatArray]:
        """Return the rows, (N, 13), and residuals, (N,), of the distances to the source along its normals."""
        nearest = find_nearest_indices(points, self._source_vertices)
        normals = self._source_normals[nearest]
        return np.einsum("nc,nck->nk", normals, jacobian), np.vecdot(self._source_vertices[nearest] - points, normals)

    def _compute_rest_geometry(self, betas: FloatArray) -> tuple[FloatArray, FloatArray]:
        """Return the SMPL model's vertices, (V, 3), and joints, (24, 3), in its own rest pose."""
        vertices = self._model.v_template + self._model.shapedirs @ betas
        return vertices, self._model.J_regressor @ vertices

    def _compute_alignment_rotations(self) -> FloatArray:
        """Return the global rotations, (24, 3, 3), from SMPL's rest pose to the source's, whose limbs are straight."""
        joints = self.rest_joints
        rotations = np.tile(np.eye(3), (JOINT_COUNT, 1, 1))
        for start, end in _LIMB_BONES:
            direction = normalize_vectors(joints[end] - joints[start])
            source_direction = normalize_vectors(self._source_joints[end] - self._source_joints[start])
            rotations[start] = compute_shortest_arc_rotation(direction, source_direction)
        rotations[WRISTS] = rotations[ELBOWS]
        rotations[HANDS] = rotations[ELBOWS]
        return rotations

    def _compute_aligned_vertices(self, betas: FloatArray) -> FloatArray:
        """Return the SMPL model's vertices, (V, 3), in the source's rest pose."""
        vertices, joints = self._compute_rest_geometry(betas)
        posed_joints = compute_joint_positions(self._alignment_rotations, joints, self._pelvis)
        return apply_linear_blend_skinning(
            vertices, self._model.weights, joints, self._alignment_rotations, posed_joints
        )

    def _retarget_chunk(self, chunk: MotionSequence) -> MotionSequence:
        global_rotations = compute_global_rotations(convert_rotvec_to_matrix(chunk.rotvecs))
        pelvis_offset = self._pelvis - self._source_joints[PELVIS]
        local_rotations = compute_local_rotations(global_rotations @ self._alignment_rotations)
        return replace(
            chunk,
            pelvis=chunk.pelvis + global_rotations[:, PELVIS] @ pelvis_offset,
            rotvecs=convert_matrix_to_rotvec(local_rotations),
            betas=self.betas,
        )
