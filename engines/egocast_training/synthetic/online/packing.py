"""Meshes and appearances as rows of float32, in the layout of the structs in rasterizer.cu."""

import numpy as np

from egocast.array_types import FloatArray
from egocast_training.synthetic.render.materials import SceneAppearance
from egocast_training.synthetic.render.mesh import SLOT_COUNT, RenderMesh


def pack_mesh(mesh: RenderMesh) -> tuple[FloatArray, FloatArray]:
    """Return the vertices (V, 14) and the faces (F, 11)."""
    vertex_columns = [mesh.vertices, mesh.normals, mesh.joints, mesh.weights]
    face_columns = [mesh.faces, mesh.face_uv.reshape(-1, 6), mesh.face_texture[:, None], mesh.face_slot[:, None]]
    return np.hstack(vertex_columns, dtype=np.float32), np.hstack(face_columns, dtype=np.float32)


def unpack_mesh(vertices: FloatArray, faces: FloatArray) -> RenderMesh:
    """The inverse of `pack_mesh`."""
    positions, normals, joints, weights = map(np.ascontiguousarray, np.hsplit(vertices, [3, 6, 10]))
    corners, face_uv, textures, slots = map(np.ascontiguousarray, np.hsplit(faces, [3, 9, 10]))
    return RenderMesh(
        positions,
        normals,
        joints.astype(np.int32),
        weights,
        corners.astype(np.int32),
        face_uv.reshape(-1, 3, 2),
        textures.astype(np.int32).ravel(),
        slots.astype(np.int32).ravel(),
    )


def pack_appearance(appearance: SceneAppearance) -> FloatArray:
    """Return every field but the sun's direction as one row."""
    scalars = [appearance.ambient, appearance.room_index, appearance.floor_index]
    scalars += [appearance.floor_tiles_per_m, appearance.floor_radius_m]
    return np.concatenate([scalars, appearance.tints.ravel(), appearance.materials.ravel()], dtype=np.float32)


def unpack_appearance(row: FloatArray, sun_direction: FloatArray) -> SceneAppearance:
    """The inverse of `pack_appearance`."""
    scalars, tints, materials = np.split(row, [5, 11])
    ambient, room_index, floor_index, floor_tiles_per_m, floor_radius_m = scalars.tolist()
    return SceneAppearance(
        materials.reshape(SLOT_COUNT, -1),
        sun_direction,
        ambient,
        int(room_index),
        int(floor_index),
        floor_tiles_per_m,
        floor_radius_m,
        tints.reshape(2, 3),
    )
