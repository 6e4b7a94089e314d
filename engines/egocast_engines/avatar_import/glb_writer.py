"""Writes an imported mesh in the structure of an egocast avatar, which `character.glb_writer` describes."""

from typing import Any

import cv2
import numpy as np

from egocast.array_types import BoolArray, FloatArray, ImageArray, IntArray
from egocast.body.glb import Glb
from egocast.body.skeleton import JOINT_COUNT
from egocast.errors import InputError
from egocast.rotations import normalize_vectors
from egocast_engines.avatar.character.glb_writer import (
    MIN_MORPH_OFFSET_M,
    add_meshes,
    add_primitive,
    add_rig_and_scene,
    add_vectors,
    add_weights,
)
from egocast_engines.avatar.character.mesh import simplify_faces
from egocast_engines.avatar.character.rig import BODY_FROM_RIG
from egocast_engines.avatar.glb_writer import add_jpeg_texture, add_texture
from egocast_engines.avatar_import.source_mesh import SourceMesh

_ROUGHNESS = 0.8
_COARSE_CELL_SIZE_M = 0.02
_TEXTURE_REGION_COUNT = 32
"""The lower level of detail divides each side of the texture into this many regions, and merges within each."""
_OPAQUE_MATERIAL = 0


def _add_materials(glb: Glb, atlas: ImageArray) -> int:
    """Add the opaque material that mesh 0 has, and return the material for the scene's meshes."""
    surface = {"metallicFactor": 0, "roughnessFactor": _ROUGHNESS}
    opaque_surface = surface | {"baseColorTexture": add_jpeg_texture(glb, atlas[..., :3])}
    glb.append_item("materials", {"name": "avatar", "pbrMetallicRoughness": opaque_surface, "doubleSided": True})
    if atlas[..., 3].all():
        return _OPAQUE_MATERIAL
    _, png = cv2.imencode(".png", cv2.cvtColor(atlas, cv2.COLOR_RGBA2BGRA), [cv2.IMWRITE_PNG_COMPRESSION, 3])
    masked_surface = surface | {"baseColorTexture": add_texture(glb, png.tobytes(), "image/png")}
    material = {"name": "masked", "pbrMetallicRoughness": masked_surface, "alphaMode": "MASK", "doubleSided": True}
    return glb.append_item("materials", material)


def _add_attributes(glb: Glb, mesh: SourceMesh, weights: FloatArray) -> dict[str, int]:
    return {
        "POSITION": add_vectors(glb, mesh.vertices),
        "NORMAL": add_vectors(glb, normalize_vectors(mesh.normals + 1e-6)),
        "TEXCOORD_0": add_vectors(glb, mesh.uv),
        **add_weights(glb, weights),
    }


def _classify_faces(mesh: SourceMesh) -> dict[str, BoolArray]:
    """Divide the faces into those with morph targets, those that need finger or eye joints, and the body's."""
    is_morphed = (np.abs(mesh.morph_offsets).max((1, 2)) > MIN_MORPH_OFFSET_M)[mesh.faces].any(1)
    has_detail_joint = mesh.weights[:, JOINT_COUNT:].any(1)[mesh.faces].any(1)
    is_body = ~is_morphed & ~has_detail_joint
    if not is_body.any():
        raise InputError("the model's expressions or fingers move all of its triangles; check its skin weights")
    return {"body": is_body, "face": is_morphed, "hands": has_detail_joint & ~is_morphed}


def _select_visible_faces(mesh: SourceMesh, atlas: ImageArray) -> IntArray:
    """Return the faces that are opaque at their center, for mesh 0, whose texture has no alpha."""
    columns, rows = (mesh.uv[mesh.faces].mean(1) * len(atlas)).astype(int).T
    faces: IntArray = mesh.faces[atlas[rows, columns, 3] > 0]
    if not len(faces):
        raise InputError("the model's materials are fully transparent")
    return faces


def write_imported_glb(
    mesh: SourceMesh,
    atlas: ImageArray,
    joints: FloatArray,
    fingertips: FloatArray,
    vrm_metadata: dict[str, Any],
    extras: dict[str, Any],
) -> bytes:
    """Serialize an imported avatar.

    Args:
        mesh: The mesh in the rest pose, with coordinates in `atlas`.
        atlas: The RGBA base color, (N, N, 4).
        joints: The rig's rest positions, (56, 3).
        fingertips: The left and then the right fingertips, (10, 3).
        vrm_metadata: The `meta` object of VRM 1.0.
        extras: The document's application data.
    """
    glb = Glb()
    material = _add_materials(glb, atlas)
    whole_attributes = _add_attributes(glb, mesh, mesh.weights @ BODY_FROM_RIG)
    primitives = {"whole": add_primitive(glb, whole_attributes, _select_visible_faces(mesh, atlas), _OPAQUE_MATERIAL)}
    parts = {name: mesh.select_faces(mask) for name, mask in _classify_faces(mesh).items() if mask.any()}
    coarse_faces = {}
    for name, part in parts.items():
        primitives[name] = add_primitive(glb, _add_attributes(glb, part, part.weights), part.faces, material)
        regions = np.round(part.uv * _TEXTURE_REGION_COUNT).astype(int) @ np.array([_TEXTURE_REGION_COUNT + 1, 1])
        coarse_faces[name] = simplify_faces(part.vertices, part.faces, regions, _COARSE_CELL_SIZE_M)
    mesh_indices = add_meshes(glb, primitives, coarse_faces, parts.get("face", mesh).morph_offsets)
    add_rig_and_scene(glb, mesh_indices, joints, fingertips, extras)
    # Any part may hold some of the head, so a VRM client must split each by its weights.
    vrm = glb.document["extensions"]["VRMC_vrm"]
    for annotation in vrm["firstPerson"]["meshAnnotations"]:
        annotation["type"] = "auto"
    vrm["meta"] = vrm_metadata
    return glb.to_bytes()
