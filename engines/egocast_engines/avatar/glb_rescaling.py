"""Replaces the geometry of an avatar's GLB, and keeps its textures, weights and morph targets."""

import numpy as np

from egocast.array_types import FloatArray
from egocast.body.glb import Glb
from egocast.body.skeleton import PARENTS, PELVIS
from egocast_engines.avatar.character.glb_writer import ATTACHMENTS_NODE_NAME


def _overwrite_accessor(glb: Glb, index: int, values: FloatArray) -> None:
    """Replace the data of the float32 accessor `index`, and the bounds of every accessor that shares that data."""
    accessor = glb.document["accessors"][index]
    data = values.astype(np.float32).tobytes()
    start = glb.document["bufferViews"][accessor["bufferView"]].get("byteOffset", 0) + accessor.get("byteOffset", 0)
    glb.binary = glb.binary[:start] + data + glb.binary[start + len(data) :]
    for other_index, other in enumerate(glb.document["accessors"]):
        if other.get("bufferView") == accessor["bufferView"]:
            rows = glb.read_accessor(other_index)
            other.update(min=rows.min(0).tolist(), max=rows.max(0).tolist())


def replace_glb_geometry(glb: Glb, vertices: FloatArray, rest_joints: FloatArray, scale: float) -> None:
    """Give an avatar that egocast built a new size, in place.

    Args:
        glb: The avatar.
        vertices: Shape (V, 3): the positions of mesh 0, of which the other meshes use ranges.
        rest_joints: Shape (24, 3): the body's joints.
        scale: The factor for the bones of the fingers and the eyes.
    """
    document = glb.document
    nodes = document["nodes"]
    _overwrite_accessor(glb, document["meshes"][0]["primitives"][0]["attributes"]["POSITION"], vertices)
    positions = dict(enumerate(rest_joints))
    for joint, parent in enumerate(PARENTS):
        nodes[joint]["translation"] = (rest_joints[joint] - positions.get(parent, 0)).tolist()
    # A parent always precedes its children.
    for parent, parent_node in enumerate(nodes):
        for child in parent_node.get("children", []):
            node = nodes[child]
            if node["name"] == ATTACHMENTS_NODE_NAME:
                node["translation"] = (-rest_joints[PELVIS]).tolist()
            elif child not in positions and "mesh" not in node:
                offset = scale * np.array(node["translation"])
                node["translation"] = offset.tolist()
                positions[child] = positions[parent] + offset
                if "extras" in node:
                    node["extras"]["tip"] = (scale * np.array(node["extras"]["tip"])).tolist()
    for skin in document["skins"]:
        matrices = glb.read_accessor(skin["inverseBindMatrices"]).reshape(-1, 4, 4).copy()
        matrices[:, 3, :3] = [-positions[joint] for joint in skin["joints"]]
        _overwrite_accessor(glb, skin["inverseBindMatrices"], matrices)
