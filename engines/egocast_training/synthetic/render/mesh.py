"""A skinned, textured mesh whose faces refer to material slots."""

from dataclasses import dataclass, replace
from enum import IntEnum
from typing import Self

import numpy as np

from egocast.array_types import BoolArray, FloatArray, IntArray
from egocast.body.skeleton import JOINT_COUNT
from egocast_engines.mesh_utils import compute_vertex_normals, select_top_skin_weights

STATIC_JOINT = JOINT_COUNT
"""An extra joint index with the identity transform, for furniture."""
WHITE_TEXTURE_INDEX = 0
"""The index of the plain white texture in a `TextureBank`."""


class MaterialSlot(IntEnum):
    """A row of `SceneAppearance.materials`. The first five values equal those of `SegmentationClass`."""

    SKIN = 1
    TOP = 2
    BOTTOM = 3
    SHOES = 4
    HAIR = 5
    COAT = 6
    HEADSET = 7
    PROP = 8
    """The first of `PROP_SLOT_COUNT` consecutive slots."""


PROP_SLOT_COUNT = 5
SLOT_COUNT = MaterialSlot.PROP + PROP_SLOT_COUNT


@dataclass(frozen=True)
class RenderMesh:
    """A triangle mesh in the T-pose, with V vertices and F faces."""

    vertices: FloatArray
    """(V, 3), in meters."""
    normals: FloatArray
    """(V, 3)."""
    joints: IntArray
    """(V, 4): the joints that influence each vertex."""
    weights: FloatArray
    """(V, 4): their skin weights, in descending order."""
    faces: IntArray
    """(F, 3)."""
    face_uv: FloatArray
    """(F, 3, 2): texture coordinates, with v increasing downward."""
    face_texture: IntArray
    """(F,): indices into a `TextureBank`."""
    face_slot: IntArray
    """(F,): `MaterialSlot` values."""

    @classmethod
    def from_dense_weights(
        cls, vertices: FloatArray, weights: FloatArray, faces: IntArray, face_uv: FloatArray, texture: int, slot: int
    ) -> Self:
        """Create a mesh with one texture index and one material slot, from skin `weights` of shape (V, 24)."""
        top_joints, top_weights = select_top_skin_weights(weights)
        return cls(
            vertices=vertices,
            normals=compute_vertex_normals(vertices, faces),
            joints=top_joints,
            weights=top_weights,
            faces=faces,
            face_uv=face_uv,
            face_texture=np.full(len(faces), texture),
            face_slot=np.full(len(faces), slot),
        )

    def select_faces(self, mask: BoolArray) -> Self:
        """Return a mesh with the same vertices, and only the faces for which `mask` (F,) is true."""
        return replace(
            self,
            faces=self.faces[mask],
            face_uv=self.face_uv[mask],
            face_texture=self.face_texture[mask],
            face_slot=self.face_slot[mask],
        )

    def compute_face_centers(self) -> FloatArray:
        """Return the centroids (F, 3)."""
        centers: FloatArray = self.vertices[self.faces].mean(1)
        return centers


def merge_meshes(meshes: list[RenderMesh]) -> RenderMesh:
    """Concatenate `meshes`, remove unused vertices, and convert the arrays to the rasterizer's 32-bit types."""
    vertex_offsets = np.cumsum([0, *(len(mesh.vertices) for mesh in meshes)])
    faces = np.concatenate([mesh.faces + offset for mesh, offset in zip(meshes, vertex_offsets[:-1], strict=True)])
    is_used = np.zeros(vertex_offsets[-1], bool)
    is_used[faces] = True
    new_indices = np.cumsum(is_used, dtype=np.int32) - 1

    def concatenate_floats(arrays: list[FloatArray]) -> FloatArray:
        return np.ascontiguousarray(np.concatenate(arrays), np.float32)

    def concatenate_integers(arrays: list[IntArray]) -> IntArray:
        return np.ascontiguousarray(np.concatenate(arrays), np.int32)

    return RenderMesh(
        vertices=concatenate_floats([mesh.vertices for mesh in meshes])[is_used],
        normals=concatenate_floats([mesh.normals for mesh in meshes])[is_used],
        joints=concatenate_integers([mesh.joints for mesh in meshes])[is_used],
        weights=concatenate_floats([mesh.weights for mesh in meshes])[is_used],
        faces=new_indices[faces],
        face_uv=concatenate_floats([mesh.face_uv for mesh in meshes]),
        face_texture=concatenate_integers([mesh.face_texture for mesh in meshes]),
        face_slot=concatenate_integers([mesh.face_slot for mesh in meshes]),
    )
