"""The layout of an avatar's texture, in which each part has a rectangular tile."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from egocast.array_types import FloatArray, IntArray
from egocast_engines.avatar.character.mesh import CharacterMesh

TEXTURE_WIDTH = 1792
TEXTURE_HEIGHT = 1408
HEAD_UV_ORIGIN = np.array([1280, 352]) / 2048
HEAD_UV_SIZE = np.array([768, 1408]) / 2048
"""With `HEAD_UV_ORIGIN`, the rectangle of the body model's UV map that the head's tile shows."""
_INSET_PX = 2
"""Keeps the UVs of a tile this far from its edges, so that texture filtering does not read its neighbors."""


class Tile(NamedTuple):
    """A rectangle of the texture, in texels."""

    left: int
    top: int
    width: int
    height: int

    def get_slices(self) -> tuple[slice, slice]:
        """Return the tile's rows and columns."""
        return slice(self.top, self.top + self.height), slice(self.left, self.left + self.width)

    def map_mesh(self, mesh: CharacterMesh) -> CharacterMesh:
        """Return `mesh` with its UVs, which span this tile, converted to span the whole texture."""
        size = np.array([self.width, self.height])
        texels = (mesh.uv * size).clip(_INSET_PX, size - _INSET_PX) + np.array([self.left, self.top])
        return replace(mesh, uv=texels / (TEXTURE_WIDTH, TEXTURE_HEIGHT))


TILES = {
    "head": Tile(0, 0, 768, 1408),
    "top": Tile(768, 0, 768, 768),
    "bottom": Tile(768, 768, 512, 512),
    "hair": Tile(1280, 768, 512, 512),
    "shoes": Tile(1536, 0, 256, 256),
    "limbs": Tile(1536, 256, 256, 256),
    "eyes": Tile(1536, 512, 256, 256),
    "mouth": Tile(768, 1280, 128, 128),
    "lashes": Tile(896, 1280, 128, 128),
    "glasses": Tile(1024, 1280, 768, 128),
}


def find_tile_indices(uv: FloatArray) -> IntArray:
    """Return the index (V,) in `TILES` of the tile that contains each of `uv` (V, 2)."""
    tiles = np.array(list(TILES.values()))
    offsets = uv[:, None] * (TEXTURE_WIDTH, TEXTURE_HEIGHT) - tiles[:, :2]
    return np.asarray(((offsets >= 0) & (offsets < tiles[:, 2:])).all(2).argmax(1))
