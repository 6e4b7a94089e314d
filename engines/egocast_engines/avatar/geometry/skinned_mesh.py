"""An avatar's mesh in glTF's layout: each vertex has one UV coordinate, so vertices on UV seams are duplicated."""

from dataclasses import dataclass

from egocast.array_types import FloatArray, IntArray


@dataclass(frozen=True, eq=False)
class SkinnedMesh:
    """A triangle mesh in the T-pose, with two levels of detail that share their vertices."""

    vertices: FloatArray
    """Shape (V, 3), in meters."""
    normals: FloatArray
    """Shape (V, 3)."""
    weights: FloatArray
    """Shape (V, 24): skinning weights."""
    uv: FloatArray
    """Shape (V, 2), with v increasing downward."""
    faces: IntArray
    """Shape (F, 3)."""
    coarse_faces: IntArray
    """Shape (C, 3): the lower level of detail."""
    is_double_sided: bool = False
    """Whether back faces can be seen, as on the inside of a skirt."""
