"""Merges the primitives of a model into one mesh, in the pose of its scene, with weights for egocast's rig."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from egocast.array_types import FloatArray, IntArray
from egocast.errors import InputError
from egocast.rotations import normalize_vectors
from egocast_engines.avatar.character.mesh import CharacterMesh
from egocast_engines.avatar.character.rig import MORPH_TARGET_NAMES, RIG_JOINT_COUNT
from egocast_engines.avatar_import import limits
from egocast_engines.avatar_import.gltf_file import GltfFile
from egocast_engines.avatar_import.morph_targets import MorphBinding, find_morph_bindings
from egocast_engines.mesh_utils import compute_vertex_normals

DEFAULT_MATERIAL = -1
_TRIANGLES_MODE = 4


@dataclass(frozen=True, eq=False)
class SourceMesh(CharacterMesh):
    """A character's mesh, whose `template` is in the file's own pose, with two further attributes.

    Attributes:
        materials: Each vertex's glTF material index, or `DEFAULT_MATERIAL`, (V,). `uv` is in that material's texture.
        morph_offsets: The displacement by each of `MORPH_TARGET_NAMES`, (V, 67, 3).
    """

    materials: IntArray
    morph_offsets: FloatArray

    def apply_transforms(self, transforms: FloatArray) -> None:
        """Move each vertex by its affine transform, of shape (V, 3, 4) or (3, 4), in place."""
        linear = np.broadcast_to(transforms[..., :3], (len(self.vertices), 3, 3))
        self.vertices[:] = np.matvec(linear, self.vertices) + transforms[..., 3]
        self.normals[:] = normalize_vectors(np.matvec(linear, self.normals))
        self.morph_offsets[:] = self.morph_offsets @ linear.mT.astype(np.float32)


def get_material(file: GltfFile, index: int) -> dict[str, Any]:
    """Return the glTF material at `index`, which may be `DEFAULT_MATERIAL`."""
    return {} if index == DEFAULT_MATERIAL else dict(file.document["materials"][index])


def _read_uv(file: GltfFile, primitive: dict[str, Any], rows: IntArray) -> FloatArray:
    material = get_material(file, primitive.get("material", DEFAULT_MATERIAL))
    texture = material.get("pbrMetallicRoughness", {}).get("baseColorTexture")
    attributes = primitive["attributes"]
    if not texture:
        if "COLOR_0" in attributes and np.ptp(file.read_accessor(attributes["COLOR_0"]), axis=0).any():
            raise InputError("the model has vertex colors and no texture; bake the colors into a texture")
        return np.zeros((len(rows), 2))
    transform = texture.get("extensions", {}).get("KHR_texture_transform", {})
    set_index = transform.get("texCoord", texture.get("texCoord", 0))
    uv = file.read_accessor(attributes[f"TEXCOORD_{set_index}"])[rows] * np.array(transform.get("scale", (1, 1)), float)
    angle = transform.get("rotation", 0)
    rotation = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
    transformed: FloatArray = uv @ rotation + np.array(transform.get("offset", (0, 0)), float)
    return transformed


def _read_influences(
    file: GltfFile, node_index: int, attributes: dict[str, int], rows: IntArray
) -> tuple[IntArray, FloatArray, FloatArray]:
    """Return the K nodes that move each vertex (V, K), their weights (V, K), and the vertex's transform (V, 3, 4)."""
    node = file.document["nodes"][node_index]
    if "skin" not in node or "JOINTS_0" not in attributes:
        return np.full((len(rows), 1), node_index), np.ones((len(rows), 1)), file.world_from_node[node_index, :3]
    skin = file.document["skins"][node["skin"]]
    skin_nodes = np.array(skin["joints"])
    joint_transforms = file.world_from_node[skin_nodes]
    if "inverseBindMatrices" in skin:
        inverse_bind_matrices = file.read_accessor(skin["inverseBindMatrices"]).reshape(-1, 4, 4).mT
        joint_transforms = joint_transforms @ inverse_bind_matrices[: len(skin_nodes)]
    set_indices = [index for index in (0, 1) if f"JOINTS_{index}" in attributes]
    joints = np.hstack([file.read_accessor(attributes[f"JOINTS_{index}"])[rows] for index in set_indices])
    weights = np.hstack([file.read_accessor(attributes[f"WEIGHTS_{index}"])[rows] for index in set_indices]).clip(0)
    weights[:, 0] += weights.sum(1) == 0
    weights = weights / weights.sum(1, keepdims=True)
    return skin_nodes[joints], weights, np.einsum("vk,vkab->vab", weights, joint_transforms[joints, :3])


def _read_primitive(
    file: GltfFile,
    node_index: int,
    primitive: dict[str, Any],
    joints_by_node: IntArray,
    bindings: dict[int, list[MorphBinding]],
) -> SourceMesh:
    attributes = primitive["attributes"]
    positions = file.read_accessor(attributes["POSITION"])
    indices = file.read_accessor(primitive["indices"]) if "indices" in primitive else np.arange(len(positions))
    # Some exporters give every primitive of a mesh all of the mesh's vertices.
    rows, faces = np.unique(indices.ravel(), return_inverse=True)
    limits.check_limit(len(rows), limits.MAX_VERTICES, "vertices")
    faces = faces.reshape(-1, 3)
    vertices = positions[rows].astype(float)

    def read_offsets(target_index: int) -> FloatArray:
        target = primitive["targets"][target_index]
        if "POSITION" not in target:
            return np.zeros((len(rows), 3))
        offsets: FloatArray = file.read_accessor(target["POSITION"])[rows]
        return offsets

    mesh_index = file.document["nodes"][node_index]["mesh"]
    morph_offsets = np.zeros((len(rows), len(MORPH_TARGET_NAMES), 3), np.float32)
    if "targets" in primitive:
        default_weights = file.document["meshes"][mesh_index].get("weights", [])[: limits.MAX_MORPH_BINDINGS]
        for target_index in np.flatnonzero(default_weights).tolist():
            vertices += default_weights[target_index] * read_offsets(target_index)
        for index, sources in bindings.items():
            for source in sources:
                if source.mesh_index == mesh_index:
                    morph_offsets[:, index] += source.weight * read_offsets(source.source_index)

    nodes, node_weights, transforms = _read_influences(file, node_index, attributes, rows)
    weights = np.zeros((len(rows), RIG_JOINT_COUNT), np.float32)
    np.add.at(weights, (np.arange(len(rows))[:, None], joints_by_node[nodes]), node_weights)
    normals = file.read_accessor(attributes["NORMAL"])[rows] if "NORMAL" in attributes else None
    mesh = SourceMesh(
        template=positions[rows],
        vertices=vertices,
        normals=(compute_vertex_normals(vertices, faces) if normals is None else normals).astype(float),
        uv=_read_uv(file, primitive, rows),
        materials=np.full(len(rows), primitive.get("material", DEFAULT_MATERIAL)),
        weights=weights,
        morph_offsets=morph_offsets,
        faces=faces,
    )
    mesh.apply_transforms(transforms)
    return mesh


def read_source_mesh(file: GltfFile, joints_by_node: list[int]) -> SourceMesh:
    """Merge the triangles of the scene. `joints_by_node` gives the rig joint that moves each node."""
    nodes = file.document["nodes"]
    bindings = find_morph_bindings(file)
    meshes: list[SourceMesh] = []
    for node_index in [index for index in file.node_order if "mesh" in nodes[index]]:
        for primitive in file.document["meshes"][nodes[node_index]["mesh"]]["primitives"]:
            if primitive.get("mode", _TRIANGLES_MODE) != _TRIANGLES_MODE:
                raise InputError("the model has points, lines or triangle strips; export it with triangles only")
            meshes.append(_read_primitive(file, node_index, primitive, np.array(joints_by_node), bindings))
            limits.check_limit(len(meshes), limits.MAX_PRIMITIVES, "or more primitives")
            limits.check_limit(sum(len(mesh.faces) for mesh in meshes), limits.MAX_TRIANGLES, "or more triangles")
            limits.check_limit(sum(len(mesh.vertices) for mesh in meshes), limits.MAX_VERTICES, "or more vertices")
    if not meshes:
        raise InputError("the model's scene has no mesh")
    return SourceMesh.concatenate(meshes)
