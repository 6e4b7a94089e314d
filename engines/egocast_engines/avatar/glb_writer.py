"""Writes a skinned, textured mesh as an avatar's glTF 2.0 binary (GLB)."""

from collections.abc import Sequence
from typing import Any

import cv2
import numpy as np

from egocast.array_types import FloatArray, ImageArray
from egocast.body.avatar import Avatar
from egocast.body.glb import Glb
from egocast.body.skeleton import HUMANOID_NAMES, JOINT_COUNT, JOINT_NAMES, PARENTS
from egocast_engines.avatar.geometry.skinned_mesh import SkinnedMesh
from egocast_engines.mesh_utils import select_top_skin_weights

VERTEX_BUFFER = 34962
INDEX_BUFFER = 34963
_JPEG_QUALITY = 88
# Only the person whom the avatar shows may use it, and they may do so for work. Nobody else may redistribute it.
_VRM_METADATA = {
    "name": "egocast avatar",
    "authors": ["Its wearer"],
    "licenseUrl": "https://vrm.dev/licenses/1.0/",
    "avatarPermission": "onlyAuthor",
    "commercialUsage": "corporation",
    "creditNotation": "unnecessary",
    "modification": "allowModification",
    "allowRedistribution": False,
}
VRM_EXTENSION: dict[str, Any] = {
    "specVersion": "1.0",
    "meta": _VRM_METADATA,
    "humanoid": {"humanBones": {name: {"node": joint} for joint, name in enumerate(HUMANOID_NAMES)}},
}


def build_joint_nodes(
    rest_joints: FloatArray, parents: Sequence[int] = PARENTS, names: Sequence[str] = JOINT_NAMES
) -> list[dict[str, Any]]:
    """Return the unrotated nodes of a skeleton with positions `rest_joints` (J, 3). The root's parent is -1."""
    nodes: list[dict[str, Any]] = []
    for joint, parent in enumerate(parents):
        offset = rest_joints[joint] - (rest_joints[parent] if parent >= 0 else 0)
        nodes.append({"name": names[joint], "translation": offset.tolist()})
        if parent >= 0:
            nodes[parent].setdefault("children", []).append(joint)
    return nodes


def add_skin(glb: Glb, rest_joints: FloatArray) -> int:
    """Add a skin whose joints are the first J nodes, at `rest_joints` (J, 3), and return its index."""
    matrices = np.tile(np.eye(4), (len(rest_joints), 1, 1))
    matrices[:, 3, :3] = -rest_joints  # glTF's matrices are column-major.
    skin = {"joints": list(range(len(rest_joints))), "skeleton": 0, "inverseBindMatrices": glb.add_accessor(matrices)}
    return glb.append_item("skins", skin)


def add_texture(glb: Glb, image_file: bytes, mime_type: str) -> dict[str, int]:
    """Add a texture, and return the reference to it that a material holds."""
    image = glb.append_item("images", {"mimeType": mime_type, "bufferView": glb.add_buffer_view(image_file)})
    return {"index": glb.append_item("textures", {"source": image})}


def add_jpeg_texture(glb: Glb, texture: ImageArray) -> dict[str, int]:
    """Like `add_texture`, for the RGB image `texture` (H, W, 3)."""
    _, jpeg = cv2.imencode(".jpg", texture[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, _JPEG_QUALITY])
    return add_texture(glb, jpeg.tobytes(), "image/jpeg")


def write_glb(mesh: SkinnedMesh, rest_joints: FloatArray, texture: ImageArray, extras: dict[str, Any]) -> bytes:
    """Serialize an avatar. Its first 24 nodes are the joints, and its second mesh is the lower level of detail.

    Args:
        mesh: The mesh in the T-pose.
        rest_joints: Shape (24, 3): the T-pose's joint positions in meters, in SMPL's order.
        texture: Shape (H, W, 3): the RGB base color, which is stored as a JPEG.
        extras: The document's `extras` property.
    """
    glb = Glb()
    joints, weights = select_top_skin_weights(mesh.weights)
    per_vertex = {
        "POSITION": mesh.vertices,
        "NORMAL": mesh.normals,
        "TEXCOORD_0": mesh.uv,
        "WEIGHTS_0": weights,
    }
    attributes = {name: glb.add_accessor(values, target=VERTEX_BUFFER) for name, values in per_vertex.items()}
    attributes["JOINTS_0"] = glb.add_accessor(joints, "uint8", target=VERTEX_BUFFER)
    index_type = "uint16" if len(mesh.vertices) < np.iinfo(np.uint16).max else "uint32"
    for faces in (mesh.faces, mesh.coarse_faces):
        indices = glb.add_accessor(faces.ravel(), index_type, target=INDEX_BUFFER)
        glb.append_item("meshes", {"primitives": [{"attributes": attributes, "indices": indices, "material": 0}]})

    add_skin(glb, rest_joints)
    material = {"baseColorTexture": add_jpeg_texture(glb, texture), "metallicFactor": 0, "roughnessFactor": 0.85}
    glb.document |= {
        "asset": {"version": "2.0", "generator": "egocast"},
        "extras": extras,
        "extensionsUsed": ["VRMC_vrm"],
        "extensions": {"VRMC_vrm": VRM_EXTENSION},
        "materials": [{"name": "avatar", "pbrMetallicRoughness": material, "doubleSided": mesh.is_double_sided}],
        "nodes": [*build_joint_nodes(rest_joints), {"name": "body", "mesh": 0, "skin": 0}],
        "scene": 0,
        "scenes": [{"nodes": [0, JOINT_COUNT]}],
    }
    return glb.to_bytes()


def decode_texture(avatar: Avatar) -> ImageArray:
    """Return the base color texture of `avatar` as RGB, of shape (H, W, 3)."""
    return np.asarray(cv2.imdecode(np.frombuffer(avatar.texture_jpeg, np.uint8), cv2.IMREAD_COLOR_RGB), np.uint8)
