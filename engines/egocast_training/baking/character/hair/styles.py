"""Bakes the hairstyles. Each has two images: half the factor for the hair's color, and the highlights' strength."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from egocast.array_types import FloatArray
from egocast.body.skeleton import HEAD, JOINT_COUNT
from egocast_engines.avatar.character.body_shape import compute_smoothstep
from egocast_engines.avatar.character.hair_drape import drape_hair
from egocast_training.baking.character.base_mesh import BaseMesh, limit_weights
from egocast_training.baking.character.hair.coiled_hair import build_coiled_hair
from egocast_training.baking.character.hair.locks import HairSurface, Locks, build_lock_surface
from egocast_training.baking.character.hair.long_hair import (
    LooseCut,
    comb_braid,
    comb_bun,
    comb_loose_hair,
    comb_ponytail,
)
from egocast_training.baking.character.hair.scalp import Skull, measure_receding_distances
from egocast_training.baking.character.hair.short_hair import ShortCut, comb_short_hair
from egocast_training.baking.character.part_writer import BakedPart, find_anchors
from egocast_training.baking.character.skin import fit_skin
from egocast_training.baking.character.texels import encode_image

_SHORT_CUTS = {
    "side_part": ShortCut((-1, 0.1, -0.3), (0.032, 0.075), (0.006, 0.015), quiff_m=0.01, fringe_m=0.004, part_x=0.034),
    "crop": ShortCut((-0.15, 0, 1), (0.032, 0.046), (0.004, 0.011), quiff_m=0.003, fringe_m=0.007, disorder=0.18),
    "fringe": ShortCut((-0.35, -0.2, 1), (0.042, 0.07), (0.009, 0.016), fringe_m=0.03, disorder=0.18),
    "slicked": ShortCut((-0.1, 0.35, -1), (0.04, 0.09), (0.006, 0.013), quiff_m=0.013, disorder=0.05),
    "pixie": ShortCut((-1, -0.25, 0.6), (0.055, 0.095), (0.012, 0.018), fringe_m=0.034, part_x=0.036),
    "receding": ShortCut(None, (0.026, 0.026), (0.005, 0.004), measure_root_distances=measure_receding_distances),
}
_LOOSE_CUTS = {
    "bob": LooseCut((1.515, 1.52), 0, flare=(0.03, -0.16), has_fringe=True),
    "angled_bob": LooseCut((1.49, 1.54), 20, flare=(0.02, -0.18)),
    "shoulder": LooseCut((1.482, 1.474), -18, 0.019, (0.04, -0.08), 0.025, (0.004, 0.13), point_count=17),
    "straight": LooseCut((1.33, 1.27), 6, flare=(0, -0.05), raggedness_m=0.05, point_count=18),
    "wavy": LooseCut((1.34, 1.29), 18, 0.021, (0.02, 0.02), 0.05, (0.007, 0.115), point_count=22),
    "long_curly": LooseCut((1.39, 1.36), -12, 0.032, (0.08, 0.02), 0.05, (0.008, 0.082), 0.8, 24),
}  # fmt: skip
_COMBS: dict[str, Callable[[Skull], list[Locks]]] = {
    **{style: partial(comb_short_hair, cut) for style, cut in _SHORT_CUTS.items()},
    **{style: partial(comb_loose_hair, cut) for style, cut in _LOOSE_CUTS.items()},
    "ponytail": comb_ponytail,
    "braid": comb_braid,
    "bun": comb_bun,
}
_COILED_CUTS = {"curly": (1.645, (0.083, 0.094, 0.108)), "afro": (1.662, (0.124, 0.118, 0.125))}
"""The height of the center of each style's ellipsoid, and its radii."""


def compute_hair_weights(base: BaseMesh, vertices: FloatArray, head_weights: FloatArray) -> FloatArray:
    """Return skinning weights that pass from those of the garments to the head's, as `head_weights` (V,) goes to 1."""
    weights = base.sample_garment_weights(vertices) * (1 - head_weights[:, None])
    return limit_weights(weights + head_weights[:, None] * np.eye(JOINT_COUNT)[HEAD])


def _bake_hairstyle(style: str, base: BaseMesh) -> BakedPart:
    skull = Skull.from_base_mesh(base)
    surface: HairSurface = (
        build_lock_surface(_COMBS[style](skull)) if style in _COMBS else build_coiled_hair(*_COILED_CUTS[style], skull)
    )
    mesh = drape_hair(surface.mesh, fit_skin(base))
    _, y, z = mesh.vertices.T
    # Hair that reaches the shoulders rests on them, and follows the head only above the jaw.
    blend_y = np.interp(y.min(), [1.44, 1.5], [1.49, 1.42]) - 0.022 * compute_smoothstep(z, -0.02, 0.04)
    head_weights = compute_smoothstep(y - blend_y, 0, 0.11)
    mesh = replace(mesh, weights=compute_hair_weights(base, mesh.vertices, head_weights))
    arrays = {
        "texture": encode_image(surface.shading / 2),
        "sheen": encode_image(surface.sheen),
        "covers_ears": np.array(style in _LOOSE_CUTS),
    }
    return BakedPart(mesh, arrays, find_anchors(mesh.vertices, 8, 0.02))


HAIR_BAKERS: dict[str, Callable[[BaseMesh], BakedPart]] = {
    style: partial(_bake_hairstyle, style) for style in (*_COMBS, *_COILED_CUTS)
}
