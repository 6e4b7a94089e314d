"""Fits and shades cloth, for all kinds of garment.

A garment has two images. Where `tint` is 1, `texture` is half the factor by which the wearer's color is multiplied.
Where `tint` is 0, as on a sole or a button, `texture` is the color itself.
"""

from dataclasses import replace

import numpy as np

from egocast.array_types import FloatArray
from egocast.body.skeleton import JOINT_COUNT
from egocast.rotations import normalize_vectors
from egocast_engines.avatar.character.body_shape import compute_smoothstep
from egocast_engines.avatar.character.mesh import CharacterMesh
from egocast_engines.avatar.character.texture_layout import TILES
from egocast_engines.avatar.geometry import skirt_mesh
from egocast_engines.color import LUMINANCE_WEIGHTS
from egocast_training.baking.character.base_mesh import BaseMesh, limit_weights
from egocast_training.baking.character.part_writer import BakedPart
from egocast_training.baking.character.skin import fit_skin
from egocast_training.baking.character.surface import (
    find_gaussian_neighbors,
    label_pieces,
    move_vertices,
    pack_uv_islands,
    select_vertices,
)
from egocast_training.baking.character.texels import Texels, compute_noise

CLEARANCE_M = 0.005
_FOLD_DEPTH = 0.075
_LEG_SEPARATION = 1.6
"""Narrows the part of a skirt that follows both legs, so that a knee or a calf carries the cloth that covers it."""


def push_outside(mesh: CharacterMesh, obstacle: CharacterMesh, clearances_m: FloatArray | float) -> CharacterMesh:
    """Move `mesh` smoothly along the normals of `obstacle`, until it is `clearances_m` outside it."""
    neighbors, neighbor_weights = find_gaussian_neighbors(mesh.vertices, mesh.vertices, 24, 0.012)
    for _ in range(3):
        indices, weights = find_gaussian_neighbors(mesh.vertices, obstacle.vertices, 4, 0.01)
        distances_m = np.vecdot(mesh.vertices[:, None] - obstacle.vertices[indices], obstacle.normals[indices])
        deficits_m = (clearances_m - np.vecdot(distances_m, weights)).clip(0, 0.03)
        offsets = deficits_m[:, None] * np.einsum("nk,nkc->nc", weights, obstacle.normals[indices])
        mesh = move_vertices(mesh, np.einsum("nk,nkc->nc", neighbor_weights, offsets[neighbors]))
    return mesh


def load_outfit_half(base: BaseMesh, outfit: str, *, is_trousers: bool) -> CharacterMesh:
    """Return the trousers of the asset `outfit`, or everything else."""
    mesh = base.fit_proxy(base.load_wardrobe_proxy(f"outfits/{outfit}"))
    pieces = label_pieces(mesh)
    is_bottom = pieces == pieces[mesh.vertices[:, 1].argmin()]
    return select_vertices(mesh, is_bottom == is_trousers)


def compute_close_fit_offsets(base: BaseMesh, mesh: CharacterMesh, gap_m: float, fraction: float) -> FloatArray:
    """Return smooth offsets (V, 3) that remove `fraction` of the distance, beyond `gap_m`, from `mesh` to the skin."""
    skin = fit_skin(base)
    indices, weights = find_gaussian_neighbors(mesh.vertices, skin.vertices, 8, 0.015)
    normals = normalize_vectors(np.einsum("nk,nkc->nc", weights, skin.normals[indices]))
    gaps_m = np.vecdot(np.vecdot(mesh.vertices[:, None] - skin.vertices[indices], skin.normals[indices]), weights)
    neighbors, neighbor_weights = find_gaussian_neighbors(mesh.vertices, mesh.vertices, 96, 0.025)
    # The innermost layer nearby limits the offset, so that pockets and lapels keep their thickness.
    inner_gaps_m = np.percentile(gaps_m[neighbors[:, :24]], 15, axis=1)
    offsets = -fraction * (inner_gaps_m - gap_m).clip(0)[:, None] * normals
    return np.asarray(np.einsum("nk,nkc->nc", neighbor_weights, offsets[neighbors]), np.float16)


def compute_hanging_radii(
    points: FloatArray, top_y: float, hem_y: float, angles: FloatArray
) -> tuple[FloatArray, FloatArray]:
    """Return the centers (R, 3) and radii (R, A) of rings of cloth that hang around `points` (N, 3).

    `angles` (A,) are in radians from the back, as in `skirt_mesh`.
    """
    centers = skirt_mesh.compute_ring_centers(points, top_y, hem_y)
    segment_angles = np.linspace(0, 2 * np.pi, skirt_mesh.SEGMENT_COUNT, endpoint=False)
    rings = skirt_mesh.compute_min_radii(points, centers, taper=0.03)
    return centers, np.array([np.interp(angles, segment_angles, ring, period=2 * np.pi) for ring in rings])


def build_ring_vertices(centers: FloatArray, radii: FloatArray, angles: FloatArray) -> FloatArray:
    """Return the vertices (R × A, 3) of the rings that `compute_hanging_radii` describes."""
    directions = np.column_stack([-np.sin(angles), np.zeros_like(angles), -np.cos(angles)])
    return np.asarray((centers[:, None] + radii[..., None] * directions).reshape(-1, 3))


def create_texels(mesh: CharacterMesh, tile: str) -> tuple[CharacterMesh, Texels]:
    """Return `mesh` with its UV islands packed, and its texels in the size of the texture tile `tile`."""
    uv = pack_uv_islands(mesh)
    return replace(mesh, uv=uv), Texels.from_mesh(mesh, uv, TILES[tile].width)


def _compute_folds(texels: Texels, coordinates_m: FloatArray, spacing_m: float, seed: int) -> FloatArray:
    """Return the shading (N,) of irregular folds along the contours of `coordinates_m` (N,), from about −1 to 1."""
    scale_m = 9 * spacing_m
    phases = 2 * np.pi * coordinates_m / spacing_m + 1.5 * compute_noise(texels.positions, (scale_m,) * 3, seed)
    presence = compute_smoothstep(compute_noise(texels.positions, (0.7 * scale_m,) * 3, seed + 1), -0.9, 1)
    # A fold has a soft lit side, and a sharp dark crease.
    return np.asarray(presence * (np.sin(phases) + 0.45 * np.sin(2 * phases + 1.2)))


def _compute_fold_shading(texels: Texels) -> FloatArray:
    """Return the sum (N,) of the folds that form at the armpits, elbows, cuffs, waist, knees and ankles."""
    _, y, z = texels.positions.T
    x = np.abs(texels.positions[:, 0])
    is_sleeve = compute_smoothstep(x, 0.18, 0.25) * (y > 1.2)
    sleeves = np.interp(x, [0.2, 0.33, 0.43, 0.52, 0.62, 0.66], [0.6, 0.3, 1.1, 0.3, 0.8, 0])
    sleeves *= is_sleeve * _compute_folds(texels, x + 0.45 * (y - 1.4) + 0.25 * z, 0.036, 0)
    chest = np.interp(np.hypot(x - 0.17, y - 1.3), [0, 0.07, 0.2], [0.5, 1, 0]) * compute_smoothstep(y, 1.37, 1.29)
    chest *= (1 - is_sleeve) * _compute_folds(texels, 0.1 * np.arctan2(0.22 - x, 1.4 - y), 0.032, 2)
    waist = np.interp(y, [0.86, 0.98, 1.08, 1.2], [0, 0.9, 0.7, 0]) * np.interp(x, [0, 0.14], [0.45, 1])
    waist *= _compute_folds(texels, y - 3 * x**2, 0.055, 4)
    legs = np.interp(y, [0.06, 0.13, 0.27, 0.42, 0.5, 0.6, 0.72, 0.82, 0.88], [0, 1.2, 0.3, 0.4, 1, 0.3, 0.3, 0.8, 0])
    legs *= _compute_folds(texels, y - 0.45 * x + 0.3 * z, 0.052, 6)
    return np.asarray(sleeves + chest + waist + legs)


def compute_cloth_shading(texels: Texels, fold_strength: float = 1) -> FloatArray:
    """Return factors (N,) for ambient occlusion, the seams between panels, folds and the weave."""
    seams = np.interp(texels.compute_seam_distances(), [1, 2.5, 3.5, 4.5, 5.5], [0.8, 1.02, 1.02, 0.92, 1])
    weave = texels.blur_values(np.random.default_rng(0).normal(0, 0.035, len(seams)), 0.7)
    # The hanging arms shade the sides of the torso, which the T-pose does not show.
    x, y, _ = np.abs(texels.positions).T
    flanks = np.abs(texels.normals[:, 0]) ** 3 * compute_smoothstep(y, 1.36, 1.27) * np.interp(y, [0.8, 1.2], [0.4, 1])
    underarms = (-texels.normals[:, 1]).clip(0) ** 2 * (y > 1.2) * compute_smoothstep(x, 0.14, 0.2)
    occlusion = (0.4 + 0.6 * texels.compute_ambient_light()) * (1 - 0.16 * np.maximum(flanks, underarms))
    return np.asarray(occlusion * seams * (1 + _FOLD_DEPTH * fold_strength * _compute_fold_shading(texels) + weave))


def normalize_luminance(colors: FloatArray, contrast: float) -> FloatArray:
    """Return the luminance (N,) of `colors` (N, 4) relative to its median, raised to the power `contrast`."""
    luminance = colors[:, :3] @ LUMINANCE_WEIGHTS + 0.02
    return np.asarray((luminance / np.median(luminance)) ** contrast)


def create_garment(
    mesh: CharacterMesh,
    texels: Texels,
    shading: FloatArray,
    trim: FloatArray | None = None,
    trim_colors: FloatArray | float = 0.5,
) -> BakedPart:
    """Encode `shading` (N,). Where `trim` (N,) is 1, the garment has `trim_colors` and not the wearer's color."""
    trim = np.zeros(len(shading)) if trim is None else trim
    shading = shading / np.median(shading[trim < 0.5])
    colors = shading[:, None] * (0.5 + trim[:, None] * (trim_colors - 0.5))
    return BakedPart(mesh, {"texture": texels.encode_values(colors), "tint": texels.encode_values(1 - trim)})


def blend_skirt_weights(base: BaseMesh, vertices: FloatArray, weights: FloatArray) -> FloatArray:
    """Below the hips, replace `weights` (V, 24 or more) with weights that do not split between the legs."""
    blend = compute_smoothstep(vertices[:, 1:2], 0.88, 0.76)
    scaled_vertices = vertices.copy()
    is_behind_thigh = compute_smoothstep(vertices[:, 2], 0.08, -0.08) * compute_smoothstep(vertices[:, 1], 0.3, 0.5)
    scaled_vertices[:, 0] *= _LEG_SEPARATION + is_behind_thigh * (1 - _LEG_SEPARATION)
    skirt_weights = skirt_mesh.compute_skirt_weights(scaled_vertices, base.joints)
    return limit_weights(blend * skirt_weights + (1 - blend) * weights[:, :JOINT_COUNT])
