"""Bakes the shoes."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from egocast.array_types import FloatArray
from egocast_engines.avatar.character.body_shape import compute_smoothstep
from egocast_engines.avatar.character.texture_layout import TILES
from egocast_training.baking.character.base_mesh import BaseMesh
from egocast_training.baking.character.garments.cloth import (
    compute_close_fit_offsets,
    create_garment,
    normalize_luminance,
    push_outside,
)
from egocast_training.baking.character.part_writer import BakedPart
from egocast_training.baking.character.skin import fit_skin
from egocast_training.baking.character.surface import (
    decimate_mesh,
    label_pieces,
    move_vertices,
    select_vertices,
)
from egocast_training.baking.character.texels import Texels

_MAX_SHOES_FACE_COUNT = 2000
_SOLE_COLOR = np.array([0.85, 0.84, 0.81])


def _bake_shoes(asset: str, base: BaseMesh, *, has_light_sole: bool = False, has_shaft: bool = False) -> BakedPart:
    """Bake a pair of shoes. The asset's socks become the shafts of boots, and are otherwise removed."""
    mesh = base.fit_proxy(base.load_wardrobe_proxy(f"shoes/{asset}"))
    pieces = label_pieces(mesh)
    is_sock = np.isin(pieces, pieces[mesh.vertices[:, 1] > 0.18])
    if has_shaft:
        mesh = move_vertices(mesh, 0.004 * is_sock[:, None] * mesh.normals)
    else:
        mesh = select_vertices(mesh, ~is_sock)
    # The soles extend below the bare feet, so the lower part is compressed to stand on the floor.
    y = mesh.vertices[:, 1]
    sole_y = float(y.min())
    mesh = move_vertices(mesh, np.interp(y, [sole_y, 0.1], [-sole_y, 0])[:, None] * (0, 1, 0))
    mesh = decimate_mesh(mesh, _MAX_SHOES_FACE_COUNT)
    # The two shoes share their texels.
    texels = Texels.from_mesh(mesh, mesh.uv, TILES["shoes"].width)
    _, y, z = texels.positions.T
    colors = texels.sample_file(base.character_directory / f"clothes/{asset}/{asset}_diffuse.webp")
    details = normalize_luminance(colors, 0.45).clip(0.6, 1.4)
    if not has_light_sole:
        return create_garment(mesh, texels, np.where(y > 0.11, 1, details) * np.interp(y, [0.012, 0.018], [0.5, 1]))
    # The sides are plain, because the asset has stripes there that resemble a trademark.
    lacing = compute_smoothstep(texels.normals[:, 1], 0.55, 0.8) * (z > 0.03)
    soles = compute_smoothstep(y, 0.026, 0.022)
    return create_garment(mesh, texels, 1 + lacing * (1 - soles) * (details - 1), soles, _SOLE_COLOR)


def _bake_flats(base: BaseMesh) -> BakedPart:
    """Cut the instep out of the dress shoes, and move the rest close to the foot."""
    mesh = _bake_shoes("shoes01", base).mesh
    mesh = move_vertices(mesh, compute_close_fit_offsets(base, mesh, 0.003, 1) * (1, 0.7, 1))
    mesh = push_outside(mesh, fit_skin(base), np.where(mesh.vertices[:, 1] > 0.015, 0.003, -1))

    def measure_edge_distances(points: FloatArray) -> FloatArray:
        return np.asarray(
            np.interp(points[:, 2], [-0.05, 0.02, 0.1, 0.135], [0.066, 0.042, 0.036, 0.075]) - points[:, 1]
        )

    mesh = mesh.clip(measure_edge_distances(mesh.vertices))
    mesh = replace(mesh, vertices=np.maximum(mesh.vertices, (-np.inf, 0, -np.inf)))
    texels = Texels.from_mesh(mesh, mesh.uv, TILES["shoes"].width)
    piping = np.interp(measure_edge_distances(texels.positions), [0.003, 0.005], [0.75, 1])
    return create_garment(mesh, texels, piping * np.interp(texels.positions[:, 1], [0.005, 0.008], [0.5, 1]))


def _add_close_fit(bake: Callable[[BaseMesh], BakedPart], base: BaseMesh) -> BakedPart:
    part = bake(base)
    offsets = compute_close_fit_offsets(base, part.mesh, 0.004, 0.7) * np.array([1, 0, 1], np.float16)
    return part.with_arrays(close_fit_offsets=offsets)


SHOES_BAKERS: dict[str, Callable[[BaseMesh], BakedPart]] = {
    "trainers": partial(_add_close_fit, partial(_bake_shoes, "shoes06", has_light_sole=True)),
    "dress_shoes": partial(_add_close_fit, partial(_bake_shoes, "shoes01")),
    "boots": partial(_add_close_fit, partial(_bake_shoes, "shoes03", has_shaft=True)),
    "flats": _bake_flats,
}
