"""Bakes trousers and skirts."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from egocast.array_types import FloatArray
from egocast_engines.avatar.character.body_shape import compute_smoothstep
from egocast_engines.avatar.character.mesh import CharacterMesh
from egocast_engines.body_model import load_body_model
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
    move_vertices,
)
from egocast_training.baking.character.texels import Texels

_WAISTBAND_RISE_M = 0.05
_SKIRT_WAIST_Y = 1.07
_SKIRT_COLUMN_COUNT = 97


def _load_trousers(base: BaseMesh, outfit: str) -> CharacterMesh:
    """Return the lower half of the asset `outfit`, with its waistband raised so that a short top still overlaps it."""
    mesh = load_outfit_half(base, outfit, is_trousers=True)
    # The crotch stays at its height.
    x, y, _ = np.abs(mesh.vertices).T
    start_y = np.interp(x, [0.02, 0.1], [0.85, 0.72])
    rises_m = _WAISTBAND_RISE_M * ((y - start_y) / (0.96 - start_y)).clip(0, 1)
    mesh = push_outside(move_vertices(mesh, rises_m[:, None] * (0, 1, 0)), fit_skin(base), CLEARANCE_M)
    return replace(mesh, weights=limit_weights(base.sample_garment_weights(mesh.vertices)))


def _create_trousers(base: BaseMesh, mesh: CharacterMesh, texels: Texels, shading: FloatArray) -> BakedPart:
    """Return trousers whose close fit is at the hips and the thighs, so that their hems still cover the shoes."""
    offsets = compute_close_fit_offsets(base, mesh, 0.005, 0.8) * compute_smoothstep(mesh.vertices[:, 1:2], 0.2, 0.8)
    return create_garment(mesh, texels, shading).with_arrays(close_fit_offsets=(offsets * (1, 0, 1)).astype(np.float16))


def _bake_jeans(outfit: str, base: BaseMesh) -> BakedPart:
    mesh, texels = create_texels(_load_trousers(base, outfit), "bottom")
    colors = texels.sample_file(base.character_directory / f"clothes/{outfit}/{outfit}_diffuse.webp")
    return _create_trousers(base, mesh, texels, normalize_luminance(colors, 0.45) * compute_cloth_shading(texels))


def _bake_slacks(base: BaseMesh) -> BakedPart:
    mesh, texels = create_texels(_load_trousers(base, "male_elegantsuit01"), "bottom")
    x, y, _ = np.abs(texels.positions).T
    pressed_creases = 1 + np.interp(x - 0.095, [-0.02, -0.001, 0.001, 0.02], [0, 0.09, -0.07, 0]) * (y < 0.8)
    return _create_trousers(base, mesh, texels, compute_cloth_shading(texels, 0.6) * pressed_creases)


def _bake_skirt(hem_y: float, flare: float, base: BaseMesh) -> BakedPart:
    """Generate a skirt around the hips. `flare` is the increase of its radius per meter of descent."""
    angles = np.linspace(0, 2 * np.pi, _SKIRT_COLUMN_COUNT)
    centers, radii = compute_hanging_radii(load_body_model().v_template, _SKIRT_WAIST_Y, hem_y, angles)
    descents_m = (0.93 - centers[:, 1:2]).clip(0)
    folds = np.sin(13 * angles + 1.6 * np.sin(3 * angles) + 0.9 * np.sin(5 * angles + 1))
    # Cloth far behind a leg would swing down in a stride, so the back flares less.
    radii += 0.007 + descents_m * (flare * (0.7 - 0.45 * np.cos(angles).clip(0)) + (0.004 + 0.2 * flare) * folds)
    vertices = build_ring_vertices(centers, radii, angles)
    rows, columns = np.indices(radii.shape).reshape(2, -1)
    uv = np.column_stack([columns / columns.max(), rows / rows.max()])
    weights = blend_skirt_weights(base, vertices, base.sample_garment_weights(vertices))
    mesh, texels = create_texels(create_mesh(vertices, build_grid_faces(*radii.shape), uv, weights), "bottom")
    fold_shading = 1 + (0.03 + 0.5 * flare) * texels.source_uv[:, 1] * np.interp(
        texels.source_uv[:, 0], uv[: len(folds), 0], folds
    )
    y = texels.positions[:, 1]
    stitches = np.interp(np.minimum(np.abs(y - hem_y - 0.025), np.abs(y - 1.025)), [0, 0.003], [0.8, 1])
    garment = create_garment(mesh, texels, compute_cloth_shading(texels, 0) * fold_shading * stitches)
    return replace(garment, anchors=find_anchors(vertices, 32, 0.04))


BOTTOM_BAKERS: dict[str, Callable[[BaseMesh], BakedPart]] = {
    "jeans": partial(_bake_jeans, "male_casualsuit04"),
    "slim": partial(_bake_jeans, "female_casualsuit01"),
    "slacks": _bake_slacks,
    "straight_skirt": partial(_bake_skirt, 0.44, 0.015),
    "flared_skirt": partial(_bake_skirt, 0.4, 0.16),
    "long_skirt": partial(_bake_skirt, 0.19, 0.05),
}
