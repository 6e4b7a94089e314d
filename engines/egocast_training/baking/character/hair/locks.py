"""Converts locks of hair to an opaque mesh with a texture. A lock is a tapered strip with a ridge along its middle."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from egocast.array_types import FloatArray
from egocast.rotations import normalize_vectors
from egocast_engines.avatar.character.body_shape import compute_smoothstep
from egocast_engines.avatar.character.mesh import CharacterMesh
from egocast_engines.avatar.character.texture_layout import TILES
from egocast_training.baking.character.base_mesh import create_rigid_weights
from egocast_training.baking.character.surface import build_grid_faces

_COLUMN_COUNT = 16
"""The number of locks in a row of the texture."""
_CELL_INSET_PX = 1.5
_RIDGE_HEIGHT_FRACTION = 0.16
_EDGE_NORMAL_TILT = 0.27
_STRAND_SPACING_M = 0.0013


@dataclass(frozen=True, eq=False)
class Locks:
    """L locks, each with S points from its root to its tip.

    Attributes:
        paths: Shape (L, S, 3).
        normals: Shape (L, S, 3): the outward direction of the hair's volume.
        widths_m: Shape (L, S).
        brightness: Shape (L,): below 1 for locks that others cover.
    """

    paths: FloatArray
    normals: FloatArray
    widths_m: FloatArray
    brightness: FloatArray


@dataclass(frozen=True, eq=False)
class HairSurface:
    """A mesh, and two images (N, N): the factor `shading` for the hair's color, and the highlights' `sheen`."""

    mesh: CharacterMesh
    shading: FloatArray
    sheen: FloatArray


def resample_paths(paths: FloatArray, count: int, turn_weight_m: float = 0.04) -> FloatArray:
    """Resample `paths` (L, N, 3) to (L, `count`, 3). A turn of one radian counts as a length of `turn_weight_m`."""
    steps = np.diff(paths, axis=1)
    lengths_m = np.linalg.norm(steps, axis=2)
    turns = np.linalg.norm(np.gradient(normalize_vectors(steps + 1e-12), axis=1), axis=2) * (lengths_m > 1e-5)
    distances = np.pad((lengths_m + turn_weight_m * turns + 1e-9).cumsum(1), ((0, 0), (1, 0)))
    return np.array([
        np.column_stack([np.interp(np.linspace(0, distance[-1], count), distance, axis) for axis in path.T])
        for path, distance in zip(paths, distances, strict=True)
    ])  # fmt: skip


def _build_strips(locks: Locks, cells_px: FloatArray, cell_size_px: FloatArray) -> CharacterMesh:
    """Return the mesh of `locks`, whose cells of the texture have their corners at `cells_px` (L, 2)."""
    lock_count, point_count, _ = locks.paths.shape
    tangents = normalize_vectors(np.gradient(locks.paths, axis=1) + 1e-9)
    across = normalize_vectors(np.cross(locks.normals, tangents))
    normals = np.cross(tangents, across)
    sides = np.array([-1, 0, 1])[:, None]
    offsets = sides / 2 * across[:, :, None] + _RIDGE_HEIGHT_FRACTION * (0.6 - np.abs(sides)) * normals[:, :, None]
    vertices = (locks.paths[:, :, None] + locks.widths_m[..., None, None] * offsets).reshape(-1, 3)
    vertex_normals = normalize_vectors(normals[:, :, None] + _EDGE_NORMAL_TILT * sides * across[:, :, None])
    cell_uv = np.stack(np.meshgrid([0, 0.5, 1], np.linspace(0, 1, point_count)), 2)
    uv_px = cells_px[:, None, None] + _CELL_INSET_PX + cell_uv * (cell_size_px - 2 * _CELL_INSET_PX)
    faces = build_grid_faces(point_count, 3) + 3 * point_count * np.arange(lock_count)[:, None, None]
    uv = uv_px.reshape(-1, 2) / TILES["hair"].width
    weights = create_rigid_weights(len(vertices))
    return CharacterMesh(vertices, vertices, vertex_normals.reshape(-1, 3), uv, weights, faces.reshape(-1, 3))


def _paint_lock(locks: Locks, index: int, size_px: FloatArray, rng: np.random.Generator) -> FloatArray:
    """Return the shading and the sheen (H, W, 2) of one lock."""
    width_px, height_px = size_px
    strand_count = int(np.clip(locks.widths_m[index].max() / _STRAND_SPACING_M, 4, width_px / 1.5))
    strands = cv2.resize(rng.normal(size=(3, strand_count)), (width_px, height_px))
    along, across = np.mgrid[0 : 1 : height_px * 1j, -1 : 1 : width_px * 1j]
    fractions = np.linspace(0, 1, locks.paths.shape[1])
    steps_m = np.linalg.norm(np.gradient(locks.paths[index], axis=0), axis=1)
    distances_m = np.interp(along, fractions, steps_m.cumsum() - steps_m[0])
    upward = np.interp(along, fractions, locks.normals[index, :, 1])
    brightness = locks.brightness[index] * rng.normal(1, 0.035)
    shading = brightness * (1.05 + 0.085 * strands - 0.2 * across**2) * (1 + 0.14 * upward.clip(-1, 0.3))
    shading *= 0.87 + 0.13 * compute_smoothstep(distances_m, 0, 0.03)
    # Hair reflects a light from above in a band around the head, and again where a hanging lock turns upward.
    band = np.exp(-(((upward - 0.52 + 0.06 * strands) / 0.2) ** 2))
    sheen = (0.12 + band) * (0.6 + 0.35 * strands).clip(0) * (1 - across**2) * locks.brightness[index] ** 3
    return np.dstack([shading, sheen * compute_smoothstep(distances_m, 0, 0.015)])


def build_lock_surface(groups: Sequence[Locks]) -> HairSurface:
    """Build one mesh from `groups`, in which each lock has its own cell of the texture."""
    size = TILES["hair"].width
    row_count = -(-sum(len(locks.paths) for locks in groups) // _COLUMN_COUNT)
    cell_size_px = np.array([size // _COLUMN_COUNT, size // row_count])
    image = np.full((size, size, 2), (0.8, 0))
    rng = np.random.default_rng(0)
    meshes = []
    start = 0
    for locks in groups:
        rows, columns = np.divmod(start + np.arange(len(locks.paths)), _COLUMN_COUNT)
        cells_px = np.column_stack([columns, rows]) * cell_size_px
        for index, (left, top) in enumerate(cells_px):
            cell = _paint_lock(locks, index, cell_size_px, rng)
            image[top : top + len(cell), left : left + cell.shape[1]] = cell
        meshes.append(_build_strips(locks, cells_px, cell_size_px))
        start += len(locks.paths)
    return HairSurface(CharacterMesh.concatenate(meshes), image[..., 0], image[..., 1])
