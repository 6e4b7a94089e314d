"""Writes a character as a glTF 2.0 binary (GLB).

The structure keeps clients working that know only the body's 24 joints. Such a client reads either mesh 0 with skin 0,
so mesh 0 is the whole avatar with 24-joint weights, and is not in the scene; or the scene's first skinned mesh and the
descendants of joint 0, so that mesh has skin 0, and the meshes that need skin 1 are descendants of joint 0.
"""

from typing import Any

import cv2
import numpy as np

from egocast.array_types import FloatArray, IntArray
from egocast.body.glb import Glb
from egocast.body.skeleton import JOINT_COUNT, JOINT_NAMES, PELVIS
from egocast.rotations import normalize_vectors
from egocast_engines.avatar.character.assembly import Character
from egocast_engines.avatar.character.mesh import CharacterMesh, simplify_faces
from egocast_engines.avatar.character.rig import (
    BODY_FROM_RIG,
    DETAIL_JOINT_NAMES,
    FINGER_JOINTS,
    MORPH_TARGET_NAMES,
    RIG_PARENTS,
)
from egocast_engines.avatar.character.texture_layout import TILES, find_tile_indices
from egocast_engines.avatar.character.vrm_extension import build_vrm_extension
from egocast_engines.avatar.glb_writer import (
    INDEX_BUFFER,
    VERTEX_BUFFER,
    add_jpeg_texture,
    add_skin,
    add_texture,
    build_joint_nodes,
)
from egocast_engines.mesh_utils import select_top_skin_weights

ATTACHMENTS_NODE_NAME = "attachments"

_FLOAT = 5126
_UNSIGNED_SHORT = 5123
_COARSE_CELL_SIZES_M = {"body": 0.035, "hair": 0.018, "face": 0.011, "hands": 0.016}
MIN_MORPH_OFFSET_M = 0.00025
_ROUGHNESS = {"head": 0.52, "limbs": 0.52, "eyes": 0.2, "glasses": 0.35, "shoes": 0.65}
_CLOTH_ROUGHNESS = 0.92
_HAIR_ROUGHNESS = 0.68
_ROUGHNESS_TEXEL_PX = 16


def add_weights(glb: Glb, weights: FloatArray) -> dict[str, int]:
    """Add the four largest of each row of `weights` (V, J), and return the accessors by attribute name."""
    joints, top_weights = select_top_skin_weights(weights)
    return {
        "JOINTS_0": glb.add_accessor(joints, "uint8", target=VERTEX_BUFFER, byteStride=4),
        "WEIGHTS_0": glb.add_accessor(top_weights, target=VERTEX_BUFFER, byteStride=16),
    }


def add_vectors(glb: Glb, values: FloatArray) -> int:
    """Add the vertex attribute `values` (V, C), and return its accessor."""
    return glb.add_accessor(values, target=VERTEX_BUFFER, byteStride=4 * values.shape[1])


def _add_accessor_range(glb: Glb, index: int, start: int, count: int) -> int:
    """Add an accessor for `count` elements of the accessor `index`, from `start`, without copying them."""
    values = glb.read_accessor(index)[start : start + count]
    fields = {"byteOffset": start * values[0].nbytes, "count": count}
    bounds = {"min": values.min(0).tolist(), "max": values.max(0).tolist()}
    return glb.append_item("accessors", glb.document["accessors"][index] | fields | bounds)


def _add_indices(glb: Glb, faces: IntArray) -> int:
    return glb.add_accessor(faces.ravel(), "uint16", target=INDEX_BUFFER)


def add_primitive(glb: Glb, attributes: dict[str, int], faces: IntArray, material: int) -> dict[str, Any]:
    """Add the indices `faces` (F, 3), and return a primitive that draws them."""
    return {"attributes": attributes, "indices": _add_indices(glb, faces), "material": material}


def _add_morph_target(glb: Glb, offsets: FloatArray) -> dict[str, int]:
    """Add `offsets` (V, 3) as a sparse accessor, which must have at least one element."""
    lengths_m = np.linalg.norm(offsets, axis=1)
    indices = np.union1d(np.flatnonzero(lengths_m > MIN_MORPH_OFFSET_M), [lengths_m.argmax()])
    values = offsets[indices]
    sparse = {
        "count": len(indices),
        "indices": {
            "bufferView": glb.add_buffer_view(indices.astype("<u2").tobytes()),
            "componentType": _UNSIGNED_SHORT,
        },
        "values": {"bufferView": glb.add_buffer_view(values.tobytes())},
    }
    dense = np.zeros_like(offsets)
    dense[indices] = values
    bounds = {"min": dense.min(0).tolist(), "max": dense.max(0).tolist()}
    accessor = {"componentType": _FLOAT, "count": len(offsets), "type": "VEC3", "sparse": sparse, **bounds}
    return {"POSITION": glb.append_item("accessors", accessor)}


def _add_materials(glb: Glb, character: Character) -> dict[str, int]:
    """Add the materials, and return each mesh's. Garments and hair are double-sided, and a face is not."""
    roughness = np.full(character.texture.shape, 255 * _CLOTH_ROUGHNESS, np.uint8)
    hair_roughness = {} if character.is_hair_matte else {"hair": _HAIR_ROUGHNESS}
    for name, value in (_ROUGHNESS | hair_roughness).items():
        roughness[TILES[name].get_slices()] = 255 * value
    _, roughness_png = cv2.imencode(".png", roughness[::_ROUGHNESS_TEXEL_PX, ::_ROUGHNESS_TEXEL_PX])
    surface = {
        "baseColorTexture": add_jpeg_texture(glb, character.texture),
        "metallicRoughnessTexture": add_texture(glb, roughness_png.tobytes(), "image/png"),
        "metallicFactor": 0,
    }
    body = glb.append_item("materials", {"name": "avatar", "pbrMetallicRoughness": surface, "doubleSided": True})
    skin = glb.append_item("materials", {"name": "skin", "pbrMetallicRoughness": surface})
    return {"body": body, "hair": body, "face": skin, "hands": skin}


def _add_meshes(glb: Glb, character: Character) -> dict[str, int]:
    """Add mesh 0, mesh 1 and the meshes that the scene draws, and return the index of each of those by its name."""
    materials = _add_materials(glb, character)
    hair = {"hair": character.hair} if character.hair else {}
    parts = {"body": character.body, **hair, "face": character.face, "hands": character.hands}
    whole = CharacterMesh.concatenate(list(parts.values()))
    shared_attributes = {
        "POSITION": add_vectors(glb, whole.vertices),
        "NORMAL": add_vectors(glb, normalize_vectors(whole.normals + 1e-6)),
        "TEXCOORD_0": add_vectors(glb, whole.uv),
        **add_weights(glb, whole.weights @ BODY_FROM_RIG),
    }
    primitives = {"whole": add_primitive(glb, shared_attributes, whole.faces, materials["body"])}
    coarse_faces = {}
    start = 0
    for name, part in parts.items():
        count = len(part.vertices)
        own_attributes = add_weights(glb, part.weights) if part.weights[:, JOINT_COUNT:].any() else {}
        attributes = {
            key: own_attributes.get(key) or _add_accessor_range(glb, index, start, count)
            for key, index in shared_attributes.items()
        }
        primitives[name] = add_primitive(glb, attributes, part.faces, materials[name])
        coarse_faces[name] = simplify_faces(
            part.vertices, part.faces, find_tile_indices(part.uv), _COARSE_CELL_SIZES_M[name]
        )
        start += count
    return add_meshes(glb, primitives, coarse_faces, character.morph_targets)


def add_meshes(
    glb: Glb, primitives: dict[str, dict[str, Any]], coarse_faces: dict[str, IntArray], morph_offsets: FloatArray
) -> dict[str, int]:
    """Add an avatar's meshes in the order that clients expect, and return the index of each that the scene draws.

    Args:
        glb: A file that has no meshes.
        primitives: `whole`, and those that the scene draws: `body`, and any of `face`, `hands` and `hair`.
        coarse_faces: The lower level of detail (F, 3) of each primitive that the scene draws.
        morph_offsets: The offsets of the vertices of `face`, (V, 67, 3).
    """
    body = primitives["body"]
    coarse_body = add_primitive(glb, body["attributes"], coarse_faces["body"], body["material"])
    glb.append_item("meshes", {"name": "whole", "primitives": [primitives["whole"]]})
    glb.append_item("meshes", {"name": "coarse", "primitives": [coarse_body]})
    indices = {}
    for name, faces in coarse_faces.items():
        mesh: dict[str, Any] = {"name": name, "primitives": [primitives[name]]}
        if name != "body":
            mesh["extras"] = {"coarseIndices": _add_indices(glb, faces)}
        if name == "face":
            mesh["extras"]["targetNames"] = list(MORPH_TARGET_NAMES)
            primitives[name]["targets"] = [_add_morph_target(glb, offsets) for offsets in morph_offsets.swapaxes(0, 1)]
        indices[name] = glb.append_item("meshes", mesh)
    return indices


def add_rig_and_scene(
    glb: Glb, meshes: dict[str, int], joints: FloatArray, fingertips: FloatArray, extras: dict[str, Any]
) -> None:
    """Complete an avatar's file with its nodes, skins, scene and VRM extension.

    Args:
        glb: A file that has the meshes and no nodes.
        meshes: The index of each mesh that the scene draws, by name: `body`, and any of `face`, `hands` and `hair`.
        joints: The rig's joint positions, (56, 3).
        fingertips: The tips of the left and then the right fingers, (10, 3).
        extras: The document's application data.
    """
    body_skin = add_skin(glb, joints[:JOINT_COUNT])
    rig_skin = add_skin(glb, joints)
    nodes = build_joint_nodes(joints, RIG_PARENTS, (*JOINT_NAMES, *DETAIL_JOINT_NAMES))
    for joint, fingertip in zip(FINGER_JOINTS[..., -1].ravel(), fingertips, strict=True):
        nodes[joint]["extras"] = {"tip": (fingertip - joints[joint]).tolist()}
    glb.document["nodes"] = nodes
    mesh_nodes = {
        name: glb.append_item("nodes", {"name": name, "mesh": mesh, "skin": body_skin if name == "body" else rig_skin})
        for name, mesh in meshes.items()
    }
    # The translation cancels the pelvis's, for tools that apply a skinned mesh's node transform.
    attachments = {
        "name": ATTACHMENTS_NODE_NAME,
        "translation": (-joints[PELVIS]).tolist(),
        "children": [node for name, node in mesh_nodes.items() if name != "body"],
    }
    if attachments["children"]:
        nodes[PELVIS]["children"].append(glb.append_item("nodes", attachments))
    glb.document |= {
        "asset": {"version": "2.0", "generator": "egocast"},
        "extras": extras,
        "extensionsUsed": ["VRMC_vrm"],
        "extensions": {"VRMC_vrm": build_vrm_extension(joints, mesh_nodes)},
        "scene": 0,
        "scenes": [{"nodes": [mesh_nodes["body"], PELVIS]}],
    }


def write_character_glb(character: Character, extras: dict[str, Any]) -> bytes:
    """Serialize `character`, with `extras` as the document's application data."""
    glb = Glb()
    add_rig_and_scene(glb, _add_meshes(glb, character), character.joints, character.fingertips, extras)
    return glb.to_bytes()
