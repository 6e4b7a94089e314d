"""Bakes the tops. Outerwear has an inner layer, which its image `inner` and its vertex mask `is_inner` mark."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from scipy.interpolate import interpn
from scipy.spatial import KDTree

from egocast.array_types import FloatArray
from egocast.body.skeleton import HIPS, PELVIS
from egocast.rotations import normalize_vectors
from egocast_engines.avatar.character.body_shape import compute_smoothstep
from egocast_engines.avatar.character.mesh import CharacterMesh
from egocast_training.baking.character.base_mesh import BaseMesh, limit_weights
from egocast_training.baking.character.garments.cloth import (
    CLEARANCE_M,
    blend_skirt_weights,
    build_ring_vertices,
    compute_close_fit_offsets,
    compute_cloth_shading,
    compute_hanging_radii,
    create_garment,
    create_texels,
    load_outfit_half,
    normalize_luminance,
    push_outside,
)
from egocast_training.baking.character.part_writer import BakedPart, find_anchors
from egocast_training.baking.character.skin import fit_skin
from egocast_training.baking.character.surface import (
    build_grid_faces,
    create_mesh,
    decimate_mesh,
    find_boundary_points,
    find_gaussian_neighbors,
    label_components,
    label_pieces,
    move_vertices,
    select_vertices,
)
from egocast_training.baking.character.texels import Texels, read_image, sample_texture

_MAX_TOP_FACE_COUNT = 5000
_WAIST_Y = 1.09
_BELT_BOTTOM_Y = 1.045
_COAT_HEM_Y = 0.57
_SUIT = "male_elegantsuit01"
_MAX_INNER_FACE_COUNT = 900
_BUTTON_COLOR = np.array([0.8, 0.79, 0.75])
_DRAWSTRING_COLOR = np.array([0.9, 0.9, 0.88])


def _level_back_hem(mesh: CharacterMesh) -> CharacterMesh:
    """Lower the middle of the hem at the back, where the assets have a notch."""
    x, y, z = mesh.vertices.T
    hem = find_boundary_points(mesh)
    hem = hem[(hem[:, 1] < 1.0) & (hem[:, 2] < -0.03) & (np.abs(hem[:, 0]) < 0.14)]
    indices, weights = find_gaussian_neighbors(x[:, None], hem[:, :1], 24, 0.015)
    local_hem_y = np.vecdot(weights, hem[indices, 1])
    drops_m = (local_hem_y - np.percentile(hem[:, 1], 25)).clip(0, 0.04) * compute_smoothstep(y - local_hem_y, 0.12, 0)
    drops_m *= compute_smoothstep(z, 0, -0.05) * compute_smoothstep(np.abs(x), 0.14, 0.08)
    return move_vertices(mesh, drops_m[:, None] * (0, -1, 0))


def _hang_from_hips(mesh: CharacterMesh) -> CharacterMesh:
    """Move the hem outward where it follows the crotch and the buttocks, and let it follow the pelvis, not the legs."""
    angles = np.linspace(0, 2 * np.pi, 49)
    centers, radii_m = compute_hanging_radii(mesh.vertices, _WAIST_Y, 0.8, angles)
    offsets = (mesh.vertices - centers[0]) * (1, 0, 1)
    y = mesh.vertices[:, 1]
    coordinates = np.column_stack([y.clip(0.8, _WAIST_Y), np.arctan2(-offsets[:, 0], -offsets[:, 2]) % (2 * np.pi)])
    gaps_m = interpn(
        (centers[:, 1], angles), radii_m, coordinates, bounds_error=False, fill_value=None
    ) - np.linalg.norm(offsets, axis=1)
    neighbors, weights = find_gaussian_neighbors(mesh.vertices, mesh.vertices, 12, 0.012)
    gaps_m = np.vecdot(weights, gaps_m[neighbors[:, :6]].min(1)[neighbors]).clip(0) * compute_smoothstep(y, 1.08, 0.96)
    mesh = move_vertices(mesh, gaps_m[:, None] * normalize_vectors(offsets))
    # The front still follows the thighs, which lift it when the wearer sits.
    hip_fractions = compute_smoothstep(mesh.vertices[:, 2:], 0.04, -0.04) * 0.6
    skin_weights = mesh.weights.copy()
    skin_weights[:, PELVIS] += (hip_fractions * skin_weights[:, HIPS]).sum(1)
    skin_weights[:, HIPS] *= 1 - hip_fractions
    return replace(mesh, weights=limit_weights(skin_weights))


def load_top(base: BaseMesh, outfit: str) -> CharacterMesh:
    """Return the upper half of the asset `outfit`, clear of the skin."""
    mesh = decimate_mesh(load_outfit_half(base, outfit, is_trousers=False), _MAX_TOP_FACE_COUNT)
    return _hang_from_hips(_level_back_hem(push_outside(mesh, fit_skin(base), CLEARANCE_M)))


def _bake_t_shirt(base: BaseMesh) -> BakedPart:
    mesh, texels = create_texels(load_top(base, "male_casualsuit06"), "top")
    normal_map = texels.sample_file(
        base.character_directory / "clothes/male_casualsuit06/male_casualsuit06_normal.webp"
    )
    folds = 1 + 0.45 * (normal_map[:, 1] - 0.5) + 0.25 * (normal_map[:, 0] - 0.5)
    return create_garment(mesh, texels, compute_cloth_shading(texels, 0.6) ** 0.75 * folds)


def _compute_ribbing(mesh: CharacterMesh, texels: Texels) -> FloatArray:
    """Return factors (N,) for the knitted bands at the cuffs, the collar and the hem of `mesh`."""
    x, y, z = np.abs(texels.positions[:, 0]), texels.positions[:, 1], texels.positions[:, 2]
    cuff_distances_m = x - (x.max() - 0.05)
    neckline = find_boundary_points(mesh)
    neckline = neckline[(neckline[:, 1] > 1.35) & (np.abs(neckline[:, 0]) < 0.2)]
    collar_distances_m = 0.02 - KDTree(neckline).query(texels.positions, distance_upper_bound=0.05)[0]
    band_distances_m = np.maximum.reduce([cuff_distances_m, collar_distances_m, y.min() + 0.065 - y])
    angles = np.where(x > 0.4, 22 * np.arctan2(y - 1.4, z), np.where(y > 1.3, 70, 110) * np.arctan2(x, z))
    ribs = np.where(band_distances_m > 0, 0.92 + 0.06 * np.sin(angles), 1)
    band_seams = np.interp(np.abs(band_distances_m), [0, 0.004], [0.78, 1])
    return np.asarray(ribs * band_seams)


def _bake_sweater(base: BaseMesh) -> BakedPart:
    mesh, texels = create_texels(load_top(base, "male_casualsuit02"), "top")
    return create_garment(mesh, texels, compute_cloth_shading(texels) * _compute_ribbing(mesh, texels))


def _build_hood(base: BaseMesh) -> CharacterMesh:
    """Return a lowered hood, as a tube around the neck that is thin at the throat and deep on the back."""
    around, across = np.mgrid[0.04 : 2 * np.pi - 0.04 : 37j, 0 : 2 * np.pi : 11j]
    backness = (1 - np.cos(around)) / 2
    outward = np.stack([np.sin(around), 0 * around, np.cos(around)], 2)
    centers = outward * (0.088, 0, 0.09) + (0, 0, 0.002)
    centers[..., 1] = np.interp(backness, [0, 0.15, 0.45, 1], [1.418, 1.45, 1.478, 1.462])
    widths_m = 0.008 + 0.028 * backness**0.7 + 0.002 * np.sin(9 * around + 2 * across)
    heights_m = 0.014 + 0.016 * backness**0.5 + 0.075 * backness**5 * (np.sin(across) < 0)
    offsets_y = heights_m * np.sin(across)
    vertices = (
        centers + (widths_m * np.cos(across) - 0.4 * offsets_y)[..., None] * outward + offsets_y[..., None] * (0, 1, 0)
    )
    vertices = vertices.reshape(-1, 3)
    uv = np.column_stack([0.06 * around.ravel(), 0.02 * across.ravel()])
    return create_mesh(
        vertices, build_grid_faces(*around.shape), uv, limit_weights(base.sample_garment_weights(vertices))
    )


def _bake_hoodie(base: BaseMesh) -> BakedPart:
    """Add a hood, a pocket and drawstrings to the sweater."""
    sweater = load_top(base, "male_casualsuit02")
    mesh, texels = create_texels(CharacterMesh.concatenate([sweater, _build_hood(base)]), "top")
    x, y, z = np.abs(texels.positions[:, 0]), texels.positions[:, 1], texels.positions[:, 2]
    pocket_m = np.minimum.reduce([1.1 - y, y - 0.95, np.interp(y, [1.0, 1.1], [0.125, 0.075]) - x, z - 0.03])
    pocket = np.interp(pocket_m, [-0.008, -0.001, 0.001, 0.007, 0.009, 0.011], [1, 0.76, 1.04, 1.03, 0.9, 1.02])
    strings_m = np.maximum.reduce([np.abs(x - 0.03 - 0.03 * (1.41 - y)), y - 1.41, 1.27 - y, 0.03 - z])
    shadows = np.interp(strings_m, [0.002, 0.003, 0.008], [1, 0.8, 1])
    shading = compute_cloth_shading(texels) * np.where(y < 1.3, _compute_ribbing(sweater, texels), 1) * pocket * shadows
    return create_garment(mesh, texels, shading, compute_smoothstep(strings_m, 0.003, 0.0018), _DRAWSTRING_COLOR)


def _bake_buttoned_top(outfit: str, base: BaseMesh) -> BakedPart:
    mesh, texels = create_texels(load_top(base, outfit), "top")
    x, y, z = texels.positions.T
    is_placket = (z > 0.04) & (y < 1.385)
    placket_seams = np.where(is_placket, np.interp(np.abs(np.abs(x) - 0.014), [0.0005, 0.003], [0.78, 1]), 1)
    buttons = is_placket * compute_smoothstep(np.hypot(x, y % 0.085 - 0.0125), 0.0062, 0.0042)
    return create_garment(mesh, texels, compute_cloth_shading(texels) * placket_seams, buttons, _BUTTON_COLOR)


def _build_inner_layer(base: BaseMesh, hem_y: float, hem_half_width_m: float) -> CharacterMesh:
    """Return the part of a close-fitting top with a crew neck that open outerwear shows, down to `hem_y`."""
    skin = fit_skin(base)
    x, y, z = np.abs(skin.vertices[:, 0]), skin.vertices[:, 1], skin.vertices[:, 2]
    mesh = select_vertices(skin, (x < 0.135) & (y > hem_y - 0.03) & (y < 1.5) & ((z > 0.03) | (y > 1.41)))
    mesh = decimate_mesh(mesh, _MAX_INNER_FACE_COUNT)
    x, y, z = mesh.vertices.T
    half_widths_m = np.interp(y, [hem_y, 1.28, 1.42], [hem_half_width_m, 0.065, 0.1])
    mesh = mesh.clip(np.minimum.reduce([y - hem_y, 1.466 - y - 0.5 * z.clip(0), half_widths_m - np.abs(x)]))
    # The cloth bridges the hollows of the body, and passes over the waistband.
    indices, weights = find_gaussian_neighbors(mesh.vertices, skin.vertices, 48, 0.025)
    normals = normalize_vectors(np.einsum("nk,nkc->nc", weights, skin.normals[indices]))
    gaps_m = np.interp(mesh.vertices[:, 1], [0.98, 1.15], [0.018, 0.004])
    mesh = replace(move_vertices(mesh, gaps_m[:, None] * normals), normals=normals)
    return replace(mesh, uv=0.8 * mesh.uv, weights=limit_weights(base.sample_garment_weights(mesh.vertices)))


def _bake_lined_garment(
    base: BaseMesh,
    shell: CharacterMesh,
    outfit: str,
    inner: CharacterMesh | None,
    paint_details: Callable[[Texels, FloatArray], FloatArray] = lambda _, details: details,
) -> BakedPart:
    """Bake outerwear from the `shell` of the asset `outfit`. Without `inner`, the asset's shirt and tie are shown.

    `paint_details` may replace the factors (N,) that come from the asset's texture.
    """
    mesh, texels = create_texels(CharacterMesh.concatenate([shell, inner] if inner else [shell]), "top")
    is_inner = np.arange(len(mesh.uv)) >= len(shell.uv)
    is_inner_texel = texels.atlas.interpolate_vertex_values(is_inner[:, None].astype(float))[:, 0] > 0.5
    colors = texels.sample_file(base.character_directory / f"clothes/{outfit}/{outfit}_diffuse.webp")
    luminance = normalize_luminance(colors, 1)
    # The suit's texture is dark, apart from its white shirt and its tie.
    is_suit = outfit == _SUIT
    is_light = is_suit * ~is_inner_texel * (texels.positions[:, 1] > 1.15) * compute_smoothstep(luminance, 1.5, 2)
    is_tie = (
        is_light
        * (colors[:, :3].min(1) < 0.75)
        * (np.abs(texels.positions[:, 0]) < 0.05)
        * (inner is None)
        * (texels.positions[:, 1] > 1.15)
    )
    is_tie = compute_smoothstep(texels.blur_values(is_tie, 2), 0.3, 0.5)
    is_light = compute_smoothstep(texels.blur_values(is_light, 2), 0.1, 0.4)
    details = np.where((is_light > 0) | is_inner_texel, 1, (luminance**0.8).clip(0.6, 1.25))
    details = paint_details(texels, details)
    garment = create_garment(mesh, texels, compute_cloth_shading(texels, 0.7) * details, is_tie, colors[:, :3])
    return garment.with_arrays(inner=texels.encode_values(np.maximum(is_light, is_inner_texel)), is_inner=is_inner)


def _bake_jacket(base: BaseMesh) -> BakedPart:
    mesh = load_top(base, "male_casualsuit05")
    shell = select_vertices(mesh, label_pieces(mesh) != 1)
    return _bake_lined_garment(base, shell, "male_casualsuit05", _build_inner_layer(base, 0.92, 0.12))


def _load_suit_jacket(base: BaseMesh, *, has_tie: bool) -> tuple[CharacterMesh, CharacterMesh | None]:
    """Return the jacket, and the inner layer that replaces its shirt unless it `has_tie`."""
    mesh = load_top(base, _SUIT)
    if has_tie:
        return mesh, None
    islands = label_components(mesh.faces, len(mesh.uv))
    colors = sample_texture(read_image(base.character_directory / f"clothes/{_SUIT}/{_SUIT}_diffuse.webp"), mesh.uv)
    island_brightness = np.bincount(islands, colors[:, 0]) / np.bincount(islands)
    is_shirt = (island_brightness[islands] > 0.35) & (mesh.vertices[:, 1] > 1.1) & (np.abs(mesh.vertices[:, 0]) < 0.2)
    return select_vertices(mesh, ~is_shirt), _build_inner_layer(base, 1.1, 0.02)


def _bake_suit_jacket(base: BaseMesh, *, has_tie: bool) -> BakedPart:
    shell, inner = _load_suit_jacket(base, has_tie=has_tie)
    return _bake_lined_garment(base, shell, _SUIT, inner)


def _paint_coat_details(texels: Texels, details: FloatArray) -> FloatArray:
    """Paint the belt, its buckle, the front edge and the pockets."""
    x, y, z = texels.positions.T
    is_front = z > 0.02
    belt = np.interp(
        y - _BELT_BOTTOM_Y,
        [-0.025, -0.002, 0.002, 0.006, 0.009, 0.036, 0.039, 0.045],
        [1, 0.7, 1, 0.8, 0.92, 0.92, 0.8, 1],
    )
    buckle_m = np.maximum(np.abs(x) - 0.022, np.abs(y - _BELT_BOTTOM_Y - 0.022) - 0.018)
    buckle = 1 - 0.55 * is_front * compute_smoothstep(np.abs(buckle_m), 0.005, 0.002)
    edge = 1 + is_front * (y < _BELT_BOTTOM_Y) * np.interp(
        x, [-0.03, -0.012, -0.008, 0.01, 0.013, 0.016], [0, -0.35, 0.04, 0, -0.12, 0]
    )
    pockets = 1 - 0.35 * is_front * (np.abs(y - 0.92) < 0.06) * compute_smoothstep(
        np.abs(np.abs(x) - 0.135 + 0.25 * (y - 0.92)), 0.005, 0.002
    )
    hem = np.interp(np.abs(y - _COAT_HEM_Y - 0.025), [0, 0.004], [0.85, 1])
    return np.where(y > _WAIST_Y + 0.002, details, belt * buckle * edge * pockets * hem)


def _bake_coat(base: BaseMesh, *, has_tie: bool) -> BakedPart:
    """Replace the suit's jacket below the waist with a belt and a skirt."""
    jacket, inner = _load_suit_jacket(base, has_tie=has_tie)
    angles = np.linspace(0, 2 * np.pi, 49)
    centers, radii_m = compute_hanging_radii(jacket.vertices, _WAIST_Y, _COAT_HEM_Y, angles)
    descents_m = (0.95 - centers[:, 1:2]).clip(0)
    radii_m += 0.002 + descents_m * (0.04 + 0.016 * np.sin(9 * angles + np.sin(4 * angles)))
    # A first ring inside the jacket closes the gap behind the belt.
    centers = np.vstack([centers[0] + np.array([0, 0.002, 0]), centers])
    radii_m = np.vstack([radii_m[0] - 0.02, radii_m])
    vertices = build_ring_vertices(centers, radii_m, angles)
    uv = np.column_stack([np.tile(0.08 * angles, len(centers)), 0.5 * (_WAIST_Y + 0.002 - vertices[:, 1])])
    weights = blend_skirt_weights(base, vertices, base.sample_garment_weights(vertices))
    skirt = create_mesh(vertices, build_grid_faces(*radii_m.shape), uv, weights)
    shell = CharacterMesh.concatenate([jacket.clip(jacket.vertices[:, 1] - _WAIST_Y + 0.015), skirt])
    return _bake_lined_garment(base, shell, _SUIT, inner, _paint_coat_details)


def _add_close_fit(bake: Callable[[BaseMesh], BakedPart], base: BaseMesh) -> BakedPart:
    """Bake a top, and add the offsets that give it a close fit. The assets are loose, and most are cut for men."""
    part = bake(base)
    is_outerwear = "is_inner" in part.arrays
    offsets = compute_close_fit_offsets(base, part.mesh, 0.014 if is_outerwear else 0.007, 0.8)
    offsets *= np.interp(part.mesh.vertices[:, 1:2], [0.92, 1.1], [0.4, 1])
    if is_outerwear:
        offsets *= ~part.arrays["is_inner"].astype(bool)[:, None] * compute_smoothstep(
            part.mesh.vertices[:, 1:2], 1.05, 1.3
        )
    # The hem hangs free, so it follows the average of a wide part of the body.
    sigmas_m = np.interp(part.mesh.vertices[:, 1:2], [0.95, 1.15], [0.06, 0.01])
    return replace(part, anchors=find_anchors(part.mesh.vertices, 40, sigmas_m)).with_arrays(close_fit_offsets=offsets)


_LOOSE_TOP_BAKERS: dict[str, Callable[[BaseMesh], BakedPart]] = {
    "t_shirt": _bake_t_shirt,
    "sweater": _bake_sweater,
    "hoodie": _bake_hoodie,
    "shirt": partial(_bake_buttoned_top, "male_casualsuit03"),
    "blouse": partial(_bake_buttoned_top, "female_elegantsuit01"),
    "jacket": _bake_jacket,
    "suit_jacket": partial(_bake_suit_jacket, has_tie=False),
    "suit_jacket_with_tie": partial(_bake_suit_jacket, has_tie=True),
    "coat": partial(_bake_coat, has_tie=False),
    "coat_with_tie": partial(_bake_coat, has_tie=True),
}
TOP_BAKERS = {name: partial(_add_close_fit, bake) for name, bake in _LOOSE_TOP_BAKERS.items()}
