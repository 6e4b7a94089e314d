"""Loads the baked parts, and fits them to a body."""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from egocast.array_types import FloatArray, ImageArray, IntArray
from egocast_engines.avatar.character.mesh import CharacterMesh
from egocast_engines.avatar.character.rig import RIG_JOINT_COUNT
from egocast_engines.paths import ASSETS_DIRECTORY

CHARACTER_DIRECTORY = ASSETS_DIRECTORY / "character"


@dataclass(frozen=True, eq=False)
class Anchors:
    """Ties each of N points to K vertices of the body model, so that it follows the body's shape.

    Attributes:
        indices: The body's vertices, (N, K).
        weights: Their weights, (N, K), which sum to 1.
    """

    indices: IntArray
    weights: FloatArray

    def interpolate_offsets(self, body_offsets: FloatArray) -> FloatArray:
        """Return the points' offsets (N, 3), given the offsets (V, 3) of the body's vertices from the mean body."""
        offsets: FloatArray = np.einsum("nk,nkc->nc", self.weights, body_offsets[self.indices])
        return offsets


@dataclass(frozen=True, eq=False)
class Part:
    """A garment, a hairstyle or a part of the body, on the mean body.

    Attributes:
        name: The file's name, without its suffix.
        mesh: The mesh, whose UVs span the part's own texture.
        anchors: The anchors of the mesh's vertices.
        arrays: The file's other arrays. An image is stored as the bytes of an image file.
    """

    name: str
    mesh: CharacterMesh
    anchors: Anchors
    arrays: dict[str, FloatArray]

    def fit_to_body(self, body_offsets: FloatArray) -> CharacterMesh:
        """Return the mesh on the body whose vertices have `body_offsets` (V, 3) from the mean body's."""
        return self.mesh.displace(self.anchors.interpolate_offsets(body_offsets))

    def decode_image(self, name: str) -> ImageArray:
        """Return the image `name` as RGB, of shape (H, W, 3)."""
        return np.asarray(cv2.imdecode(self.arrays[name], cv2.IMREAD_COLOR_RGB), np.uint8)

    def decode_mask(self, name: str) -> FloatArray:
        """Return the grayscale image `name`, from 0 to 1, of shape (H, W)."""
        return np.asarray(cv2.imdecode(self.arrays[name], cv2.IMREAD_GRAYSCALE), np.float32) / 255


def _normalize_rows(values: FloatArray) -> FloatArray:
    return np.asarray(values / values.sum(1, keepdims=True), np.float32)


@cache
def load_part(name: str) -> Part:
    """Return the packaged part `name`, which is read once per process."""
    with np.load(CHARACTER_DIRECTORY / f"{name}.npz") as archive:
        arrays = dict(archive)
    vertices = arrays.pop("vertices")
    weights = np.zeros((len(vertices), RIG_JOINT_COUNT), np.float32)
    np.add.at(weights, (np.arange(len(vertices))[:, None], arrays.pop("joints")), arrays.pop("weights"))
    mesh = CharacterMesh(
        template=vertices,
        vertices=vertices,
        normals=arrays.pop("normals").astype(np.float32),
        uv=arrays.pop("uv") / np.float32(np.iinfo(np.uint16).max),
        weights=_normalize_rows(weights),
        faces=arrays.pop("faces").astype(np.int32),
    )
    anchors = Anchors(arrays.pop("anchor_indices"), _normalize_rows(arrays.pop("anchor_weights")))
    return Part(name, mesh, anchors, arrays)
