"""Writes a part in the format that `egocast_engines.avatar.character.parts` reads."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from egocast.array_types import FloatArray, IntArray
from egocast_engines.avatar.character.mesh import CharacterMesh
from egocast_engines.body_model import load_body_model
from egocast_engines.color import convert_to_uint8
from egocast_engines.mesh_utils import select_top_skin_weights
from egocast_training.baking.character.surface import find_gaussian_neighbors

type AnchorArrays = tuple[IntArray, FloatArray]


def find_anchors(points: FloatArray, count: int = 8, sigma_m: FloatArray | float = 0.015) -> AnchorArrays:
    """Tie `points` (N, 3) to their `count` nearest vertices of the mean body, with Gaussian weights."""
    return find_gaussian_neighbors(points, load_body_model().v_template, count, sigma_m)


@dataclass(frozen=True, eq=False)
class BakedPart:
    """A mesh, its further `arrays`, and its `anchors` if they are not those of `find_anchors`."""

    mesh: CharacterMesh
    arrays: dict[str, FloatArray] = field(default_factory=dict)
    anchors: AnchorArrays | None = None

    def with_arrays(self, **arrays: NDArray[Any]) -> Self:
        """Return a copy that also has `arrays`."""
        return replace(self, arrays=self.arrays | arrays)

    def write_file(self, path: Path) -> None:
        """Write the part as a NumPy archive, with quantized attributes."""
        mesh = self.mesh
        joints, weights = select_top_skin_weights(mesh.weights)
        anchor_indices, anchor_weights = self.anchors or find_anchors(mesh.vertices)
        np.savez_compressed(
            path,
            allow_pickle=False,
            vertices=mesh.vertices.astype(np.float32),
            normals=mesh.normals.astype(np.float16),
            uv=(mesh.uv.clip(0, 1) * np.iinfo(np.uint16).max).round().astype(np.uint16),
            faces=mesh.faces.astype(np.uint16),
            joints=joints.astype(np.uint8),
            weights=convert_to_uint8(weights),
            anchor_indices=anchor_indices.astype(np.uint16),
            anchor_weights=convert_to_uint8(anchor_weights),
            **self.arrays,
        )
