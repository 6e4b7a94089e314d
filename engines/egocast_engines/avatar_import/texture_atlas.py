"""Packs the base colors of a model's materials into one texture."""

from typing import Any

import cv2
import numpy as np

from egocast.array_types import FloatArray, ImageArray, IntArray
from egocast.body.skeleton import HEAD
from egocast_engines.avatar.character.rig import EYE_JOINTS
from egocast_engines.avatar_import.gltf_file import GltfFile
from egocast_engines.avatar_import.source_mesh import SourceMesh, get_material

ATLAS_SIZE_PX = 2048
_PADDING_PX = 4
_MIN_TILE_SIZE_PX = 16
_SHRINK_FACTOR = 0.96
_HEAD_AREA_WEIGHT = 6
"""People look at faces, so a surface on the head gets this many times the texels of one on the body."""
_DISPLAY_GAMMA = 2.2
_DEFAULT_ALPHA_CUTOFF = 0.5
_BORDER_MODES = {33071: cv2.BORDER_REPLICATE, 33648: cv2.BORDER_REFLECT}


def _measure_surface_areas(mesh: SourceMesh, materials: IntArray) -> FloatArray:
    """Return the area that each of `materials` covers, with the head's weighted."""
    first, second, third = mesh.vertices[mesh.faces.T]
    areas = np.linalg.norm(np.cross(second - first, third - first), axis=1) / 2
    corners = mesh.faces[:, 0]
    areas *= 1 + (_HEAD_AREA_WEIGHT - 1) * mesh.weights[corners][:, [HEAD, *EYE_JOINTS]].sum(1)
    return np.bincount(np.searchsorted(materials, mesh.materials[corners]), areas, len(materials))


def _pack_shelves(sizes_px: IntArray) -> IntArray | None:
    """Return the top left corners (N, 2) of squares in rows, from the largest, or None if they do not fit."""
    corners = np.zeros((len(sizes_px), 2), int)
    left = top = bottom = 0
    for index in np.argsort(-sizes_px, kind="stable"):
        if left + sizes_px[index] > ATLAS_SIZE_PX:
            left = 0
            top = bottom
        corners[index] = left, top
        left += sizes_px[index]
        bottom = max(bottom, top + sizes_px[index])
    return corners if bottom <= ATLAS_SIZE_PX else None


def _allocate_tiles(areas: FloatArray) -> tuple[IntArray, IntArray]:
    """Return the corner (N, 2) and the size (N,) of each tile. Small surfaces get more than their proportion."""
    sizes_px = ATLAS_SIZE_PX * np.cbrt(areas / areas.max())
    while True:
        integer_sizes_px = sizes_px.astype(int).clip(_MIN_TILE_SIZE_PX)
        if (corners := _pack_shelves(integer_sizes_px)) is not None:
            return corners, integer_sizes_px
        sizes_px *= _SHRINK_FACTOR


def _render_tile(file: GltfFile, material: dict[str, Any], uv_bounds: FloatArray, size_px: int) -> ImageArray:
    """Return the material's RGBA color over `uv_bounds` (2, 2), with padding around it and an alpha of 0 or 255."""
    surface = material.get("pbrMetallicRoughness", {})
    tile = np.full((size_px, size_px, 4), 255, np.uint8)
    if texture := surface.get("baseColorTexture"):
        image = file.decode_texture(texture["index"])
        uv_per_px = (uv_bounds[1] - uv_bounds[0]) / (size_px - 2 * _PADDING_PX)
        image_size = np.minimum(image.shape[1::-1], np.ceil(1 / uv_per_px)).astype(int)
        reduced_image = cv2.resize(image, image_size.tolist(), interpolation=cv2.INTER_AREA)
        first_center_uv = uv_bounds[0] + (0.5 - _PADDING_PX) * uv_per_px
        image_from_tile = np.column_stack([np.diag(uv_per_px * image_size), first_center_uv * image_size - 0.5])
        sampler_index = file.document["textures"][texture["index"]].get("sampler")
        wrap_mode = None if sampler_index is None else file.document["samplers"][sampler_index].get("wrapS")
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        border_mode = _BORDER_MODES.get(wrap_mode or 0, cv2.BORDER_WRAP)
        cv2.warpAffine(reduced_image, image_from_tile, (size_px, size_px), tile, flags, border_mode)
    factor = np.array(surface.get("baseColorFactor", (1, 1, 1, 1)), float).clip(0, 1)
    is_opaque = material.get("alphaMode", "OPAQUE") == "OPAQUE"
    alpha_cutoff = 0 if is_opaque else material.get("alphaCutoff", _DEFAULT_ALPHA_CUTOFF)
    tile[..., 3] = 255 * (tile[..., 3] * factor[3] >= 255 * alpha_cutoff)
    tile[..., :3] = tile[..., :3] * factor[:3] ** (1 / _DISPLAY_GAMMA)
    return tile


def build_texture_atlas(file: GltfFile, mesh: SourceMesh) -> tuple[ImageArray, FloatArray]:
    """Return an RGBA texture (2048, 2048, 4) for all of `mesh`, and each vertex's coordinates in it, (V, 2)."""
    materials = np.unique(mesh.materials)
    corners, sizes_px = _allocate_tiles(_measure_surface_areas(mesh, materials))
    atlas = np.full((ATLAS_SIZE_PX, ATLAS_SIZE_PX, 4), 255, np.uint8)
    atlas_uv = np.empty((len(mesh.uv), 2))
    for material_index, corner, size_px in zip(materials, corners, sizes_px.tolist(), strict=True):
        has_material = mesh.materials == material_index
        uv = mesh.uv[has_material]
        uv_bounds = np.stack([uv.min(0), uv.max(0) + 1 / ATLAS_SIZE_PX])
        left, top = corner
        tile = _render_tile(file, get_material(file, material_index), uv_bounds, size_px)
        atlas[top : top + size_px, left : left + size_px] = tile
        fractions = (uv - uv_bounds[0]) / (uv_bounds[1] - uv_bounds[0])
        atlas_uv[has_material] = (corner + _PADDING_PX + fractions * (size_px - 2 * _PADDING_PX)) / ATLAS_SIZE_PX
    return atlas, atlas_uv
