"""The glTF 2.0 binary container: one JSON document and one buffer, with tightly packed accessors."""

import json
import struct
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

FILE_HEADER = struct.Struct("<4sII")
CHUNK_HEADER = struct.Struct("<I4s")
_ALIGNMENT_BYTES = 4
_COMPONENT_TYPES = {"uint8": 5121, "uint16": 5123, "uint32": 5125, "float32": 5126}
_COMPONENT_COUNTS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}
_DTYPES = {code: dtype for dtype, code in _COMPONENT_TYPES.items()}
ACCESSOR_TYPES = {width: name for name, width in _COMPONENT_COUNTS.items()}


@dataclass
class Glb:
    """A glTF file: the parsed JSON `document`, and the `binary` buffer that its buffer views refer to."""

    document: dict[str, Any] = field(default_factory=dict)
    binary: bytes = b""

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        """Parse a .glb file, or raise `ValueError`."""
        json_start = FILE_HEADER.size + CHUNK_HEADER.size
        if len(data) < json_start or FILE_HEADER.unpack_from(data) != (b"glTF", 2, len(data)):
            raise ValueError("the data is not a complete glTF 2.0 binary")
        json_length, _ = CHUNK_HEADER.unpack_from(data, FILE_HEADER.size)
        json_end = json_start + json_length
        return cls(json.loads(data[json_start:json_end]), data[json_end + CHUNK_HEADER.size :])

    def to_bytes(self) -> bytes:
        """Serialize as a .glb file."""
        document = self.document | {"buffers": [{"byteLength": len(self.binary)}]}
        text = json.dumps(document, separators=(",", ":"), allow_nan=False).encode()
        text += b" " * (-len(text) % _ALIGNMENT_BYTES)
        json_chunk = CHUNK_HEADER.pack(len(text), b"JSON") + text
        binary_chunk = CHUNK_HEADER.pack(len(self.binary), b"BIN\0") + self.binary
        chunks = json_chunk + binary_chunk
        return FILE_HEADER.pack(b"glTF", 2, FILE_HEADER.size + len(chunks)) + chunks

    def get_buffer_view(self, index: int) -> memoryview:
        """Return the bytes of the buffer view at `index`, without a copy."""
        view = self.document["bufferViews"][index]
        return memoryview(self.binary)[view.get("byteOffset", 0) :][: view["byteLength"]]

    def read_accessor(self, index: int) -> NDArray[Any]:
        """Return the values of the accessor at `index`, of shape (element count, component count)."""
        accessor = self.document["accessors"][index]
        width = _COMPONENT_COUNTS[accessor["type"]]
        dtype = _DTYPES[accessor["componentType"]]
        value_count = accessor["count"] * width
        view = self.get_buffer_view(accessor["bufferView"])
        values = np.frombuffer(view, dtype, value_count, accessor.get("byteOffset", 0))
        return values.reshape(-1, width)

    def append_item(self, collection: str, item: dict[str, Any]) -> int:
        """Append `item` to the document's list named `collection`, and return its index."""
        self.document.setdefault(collection, []).append(item)
        return len(self.document[collection]) - 1

    def add_buffer_view(self, data: bytes, **fields: int) -> int:
        """Append `data` to the buffer, and return the index of a new view with the additional glTF `fields`."""
        view = {"buffer": 0, "byteOffset": len(self.binary), "byteLength": len(data), **fields}
        self.binary += data + bytes(-len(data) % _ALIGNMENT_BYTES)
        return self.append_item("bufferViews", view)

    def add_accessor(self, values: NDArray[Any], dtype: str = "float32", **view_fields: int) -> int:
        """Append `values`, of shape (element count, ...), as `dtype`, and return the index of a new accessor."""
        values = values.astype(dtype).reshape(len(values), -1)
        accessor = {
            "bufferView": self.add_buffer_view(values.tobytes(), **view_fields),
            "componentType": _COMPONENT_TYPES[dtype],
            "count": len(values),
            "type": ACCESSOR_TYPES[values.shape[1]],
            "min": values.min(0).tolist(),
            "max": values.max(0).tolist(),
        }
        return self.append_item("accessors", accessor)
