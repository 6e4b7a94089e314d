"""Reads the arrays, images and node transforms of a glTF 2.0 binary from any exporter. It follows no URI."""

import io
from typing import Any

import meshopt
import numpy as np
import PIL.Image
from numpy.typing import NDArray

from egocast.array_types import FloatArray, ImageArray
from egocast.body.glb import Glb
from egocast.errors import InputError
from egocast.rotations import convert_quaternion_to_matrix
from egocast_engines.avatar_import import limits

_MESHOPT_EXTENSION = "EXT_meshopt_compression"
_WEBP_EXTENSION = "EXT_texture_webp"
_SUPPORTED_EXTENSIONS = (_MESHOPT_EXTENSION, _WEBP_EXTENSION, "KHR_mesh_quantization", "KHR_texture_transform")
# Only the base color of a material is used, so an extension of the other properties can be ignored.
_IGNORED_EXTENSION_PREFIXES = ("KHR_materials_", "KHR_lights_", "VRM")
_DTYPES = {5120: "<i1", 5121: "<u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
_COMPONENT_COUNTS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}


class GltfFile:
    """A parsed file. A malformed document raises `LookupError`, `TypeError` or `ValueError` when it is read.

    Attributes:
        document: The file's JSON.
        parents: The parent of each node that has one.
        node_order: The nodes of the default scene, each after its parent.
        world_from_node: Each node's transform, of shape (node count, 4, 4).
    """

    def __init__(self, data: bytes) -> None:
        limits.check_limit(len(data), limits.MAX_FILE_BYTES, "bytes")
        if not data.startswith(b"glTF"):
            raise InputError("the file is not a VRM or a binary glTF (.glb); export the model in one of those formats")
        self._glb = Glb.from_bytes(data)
        self.document = self._glb.document
        self._decompressed_views: dict[int, bytes] = {}
        self._decoded_pixel_count = 0
        self._check_self_contained()
        self.parents: dict[int, int] = {}
        self.node_order: list[int] = []
        self.world_from_node = self._traverse_scene()

    def _check_self_contained(self) -> None:
        for name in self.document.get("extensionsRequired", ()):
            if name not in _SUPPORTED_EXTENSIONS and not name.startswith(_IGNORED_EXTENSION_PREFIXES):
                raise InputError(f"the model requires the unsupported extension {name[:64]!r}; export it without that")
        for collection in ("buffers", "images"):
            if any("uri" in item for item in self.document.get(collection, ())):
                raise InputError(f"the model's {collection} refer to a URI; export it with all data embedded")

    def _traverse_scene(self) -> FloatArray:
        nodes = self.document["nodes"]
        limits.check_limit(len(nodes), limits.MAX_NODES, "nodes")
        transforms = np.tile(np.eye(4), (len(nodes), 1, 1))
        pending = list(self.document["scenes"][self.document.get("scene", 0)]["nodes"])
        while pending:
            index = pending.pop()
            self.node_order.append(index)
            if len(self.node_order) > len(nodes):
                raise ValueError("the nodes do not form a tree")
            transforms[index] = _compute_local_transform(nodes[index])
            if index in self.parents:
                transforms[index] = transforms[self.parents[index]] @ transforms[index]
            children = nodes[index].get("children", ())
            self.parents |= dict.fromkeys(children, index)
            pending += children
        return transforms

    def _read_buffer_view(self, index: int) -> bytes | memoryview:
        compression = self.document["bufferViews"][index].get("extensions", {}).get(_MESHOPT_EXTENSION)
        if not compression:
            return self._glb.get_buffer_view(index)
        if index not in self._decompressed_views:
            count = compression["count"]
            stride = compression["byteStride"]
            total_bytes = int(count) * int(stride) + sum(map(len, self._decompressed_views.values()))
            limits.check_limit(total_bytes, limits.MAX_DECOMPRESSED_BYTES, "bytes of decompressed geometry")
            start = compression.get("byteOffset", 0)
            source = self._glb.binary[start : start + compression["byteLength"]]
            rows = meshopt.decode_gltf_buffer(
                source, count, stride, compression["mode"], compression.get("filter", "NONE")
            )
            self._decompressed_views[index] = rows.tobytes()
        return self._decompressed_views[index]

    def _read_elements(self, location: dict[str, Any], count: int, width: int, component_type: int) -> NDArray[Any]:
        dtype = np.dtype(_DTYPES[component_type])
        view_index = location["bufferView"]
        stride = self.document["bufferViews"][view_index].get("byteStride", width * dtype.itemsize)
        if not 0 < stride <= 256:
            raise ValueError(f"a buffer view has a byteStride of {stride}")
        buffer = np.frombuffer(self._read_buffer_view(view_index), np.uint8)[location.get("byteOffset", 0) :]
        if len(buffer) < (count - 1) * stride + width * dtype.itemsize:
            raise ValueError("an accessor extends past its buffer view")
        return np.ndarray((count, width), dtype, buffer, strides=(stride, dtype.itemsize)).copy()

    def read_accessor(self, index: int) -> NDArray[Any]:
        """Return an accessor's values, of shape (element count, component count). Normalized integers are scaled."""
        accessor = self.document["accessors"][index]
        count = accessor["count"]
        limits.check_limit(count, limits.MAX_ACCESSOR_ELEMENTS, "elements in one accessor")
        width = _COMPONENT_COUNTS[accessor["type"]]
        component_type = accessor["componentType"]
        if "bufferView" in accessor:
            values = self._read_elements(accessor, count, width, component_type)
        else:
            values = np.zeros((count, width), _DTYPES[component_type])
        if sparse := accessor.get("sparse"):
            sparse_count = min(sparse["count"], count)
            rows = self._read_elements(sparse["indices"], sparse_count, 1, sparse["indices"]["componentType"])
            values[rows[:, 0]] = self._read_elements(sparse["values"], sparse_count, width, component_type)
        if accessor.get("normalized"):
            values = np.maximum(values / np.iinfo(values.dtype).max, -1)
        if not np.isfinite(values).all():
            raise ValueError("an accessor contains NaN or infinity")
        return values

    def decode_texture(self, index: int) -> ImageArray:
        """Return a texture's image as RGBA, of shape (H, W, 4)."""
        texture = self.document["textures"][index]
        source = texture.get("extensions", {}).get(_WEBP_EXTENSION, texture)["source"]
        file = io.BytesIO(self._read_buffer_view(self.document["images"][source]["bufferView"]))
        with PIL.Image.open(file, formats=("PNG", "JPEG", "WEBP")) as image:
            limits.check_limit(max(image.size), limits.MAX_TEXTURE_SIDE_PX, "pixels on one side of a texture")
            self._decoded_pixel_count += image.width * image.height
            limits.check_limit(self._decoded_pixel_count >> 20, limits.MAX_TEXTURE_MEGAPIXELS, "megapixels of textures")
            return np.asarray(image.convert("RGBA"))


def _compute_local_transform(node: dict[str, Any]) -> FloatArray:
    if "matrix" in node:
        return np.array(node["matrix"], float).reshape(4, 4).T
    transform = np.eye(4)
    rotation = convert_quaternion_to_matrix(np.array(node.get("rotation", (0, 0, 0, 1)), float))
    transform[:3, :3] = rotation * np.array(node.get("scale", (1, 1, 1)), float)
    transform[:3, 3] = node.get("translation", (0, 0, 0))
    return transform
