"""Combines several avatars in one glTF scene."""

from typing import Any

from egocast.body.glb import Glb

_COLLECTIONS = ("bufferViews", "accessors", "images", "samplers", "textures", "materials", "meshes", "skins", "nodes")
_REFERENCES = {
    "accessors": {"bufferView": "bufferViews"},
    "images": {"bufferView": "bufferViews"},
    "textures": {"source": "images", "sampler": "samplers"},
    "skins": {"inverseBindMatrices": "accessors", "skeleton": "nodes", "joints": "nodes"},
    "nodes": {"children": "nodes", "mesh": "meshes", "skin": "skins"},
}
"""For each collection, the properties that hold indices, and the collection that they index."""
_PRIMITIVE_REFERENCES = {"indices": "accessors", "material": "materials"}


def create_empty_scene() -> Glb:
    """Return a glTF file with one empty scene, for `append_avatar`."""
    return Glb({"asset": {"version": "2.0", "generator": "egocast"}, "scene": 0, "scenes": [{"nodes": []}]})


def append_avatar(scene: Glb, avatar_glb: bytes, name: str, extras: dict[str, Any]) -> list[int]:
    """Copy an avatar into `scene`, without its animations or its VRM extension, which describes a whole file.

    Args:
        scene: The destination.
        avatar_glb: A valid avatar file.
        name: The name of a new node that becomes the parent of the avatar's skeleton.
        extras: That node's application data.

    Returns:
        The indices in `scene` of the avatar's joint nodes, in joint order.
    """
    avatar = Glb.from_bytes(avatar_glb)
    document = avatar.document
    offsets = {collection: len(scene.document.get(collection, [])) for collection in _COLLECTIONS}
    _offset_document(document, offsets)
    for view in document["bufferViews"]:
        view["byteOffset"] = view.get("byteOffset", 0) + len(scene.binary)
    scene.binary += avatar.binary
    for collection in _COLLECTIONS:
        for item in document.get(collection, []):
            scene.append_item(collection, item)

    joint_nodes: list[int] = document["skins"][0]["joints"]
    parent_node = scene.append_item("nodes", {"name": name, "extras": extras, "children": joint_nodes[:1]})
    # glTF ignores the parent of a skinned mesh, so all meshes are moved to the root.
    mesh_nodes = [offsets["nodes"] + index for index, node in enumerate(document["nodes"]) if "skin" in node]
    for node in document["nodes"]:
        if children := [child for child in node.pop("children", []) if child not in mesh_nodes]:
            node["children"] = children
    scene.document["scenes"][0]["nodes"] += [parent_node, *mesh_nodes]
    return joint_nodes


def _offset_document(document: dict[str, Any], offsets: dict[str, int]) -> None:
    """Add to every index in `document` the offset of the collection that it refers to."""
    for collection, references in _REFERENCES.items():
        for item in document.get(collection, []):
            _offset_references(item, references, offsets)
    for accessor in document["accessors"]:
        if sparse := accessor.get("sparse"):
            for item in (sparse["indices"], sparse["values"]):
                item["bufferView"] += offsets["bufferViews"]
    for mesh in document["meshes"]:
        for primitive in mesh["primitives"]:
            _offset_references(primitive, _PRIMITIVE_REFERENCES, offsets)
            for attributes in (primitive["attributes"], *primitive.get("targets", [])):
                _offset_references(attributes, dict.fromkeys(attributes, "accessors"), offsets)
    for material in document["materials"]:
        for key, value in (material | material.get("pbrMetallicRoughness", {})).items():
            if key.endswith("Texture"):
                value["index"] += offsets["textures"]


def _offset_references(item: dict[str, Any], references: dict[str, str], offsets: dict[str, int]) -> None:
    for key in references.keys() & item.keys():
        offset = offsets[references[key]]
        if isinstance(item[key], list):
            item[key] = [index + offset for index in item[key]]
        else:
            item[key] += offset
