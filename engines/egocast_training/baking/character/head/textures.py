"""Paints the head's skin, and the masks with which eyebrows, the hairline and facial hair are painted on it."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from egocast.array_types import FloatArray
from egocast_engines.avatar.character.body_shape import compute_smoothstep
from egocast_engines.avatar.character.mesh import CharacterMesh
from egocast_engines.avatar.character.rig import MORPH_TARGET_NAMES
from egocast_engines.avatar.character.texture_layout import HEAD_UV_ORIGIN, HEAD_UV_SIZE, TILES
from egocast_training.baking.character.base_mesh import BaseMesh
from egocast_training.baking.character.hair.scalp import measure_hairline_distances, measure_receding_distances
from egocast_training.baking.character.head.expressions import load_morph_targets
from egocast_training.baking.character.head.eyelids import Eyelids, locate_eyelids
from egocast_training.baking.character.skin import (
    SHADOW_EXPONENTS,
    compute_skin_shading,
    find_skin_anchors,
    measure_neck_distances,
)
from egocast_training.baking.character.texels import Texels, compute_noise, encode_image


@dataclass(frozen=True)
class _Complexion:
    """How the face of one figure is painted. The strengths are from 0 to 1."""

    photo_name: str
    photo_strength: float
    lip_factors: tuple[float, float, float]
    blush_strength: float
    eyeliner_width_m: float
    eyelid_shadow_strength: float
    brow_heights_m: tuple[float, float, float, float]
    """The eyebrow's center line above the pupil, at each of `_BROW_X`."""
    brow_half_widths_m: tuple[float, float, float, float]


_COMPLEXIONS = {
    "feminine": _Complexion(
        "young_lightskinned_female_diffuse2", 0.3, (0.9, 0.67, 0.75), 0.7, 0.0014, 0.8,
        (0.0165, 0.0192, 0.0205, 0.0155), (0.0024, 0.0026, 0.002, 0.0004),
    ),
    "neutral": _Complexion(
        "young_lightskinned_female_diffuse3", 0.4, (0.93, 0.77, 0.83), 0.55, 0.0007, 0.4,
        (0.016, 0.0183, 0.0193, 0.0148), (0.0025, 0.0028, 0.0024, 0.0007),
    ),
    "masculine": _Complexion(
        "young_lightskinned_male_diffuse2", 0.5, (0.91, 0.84, 0.88), 0.4, 0.0005, 0.3,
        (0.0152, 0.0172, 0.018, 0.0138), (0.0029, 0.0033, 0.0029, 0.0009),
    ),
}  # fmt: skip
_BROW_X = (0.0105, 0.027, 0.043, 0.0565)
_BLINK_INDICES = [MORPH_TARGET_NAMES.index(name) for name in ("eyeBlinkLeft", "eyeBlinkRight")]
_PUPIL_Y = 1.6126
_BLUSH_FACTORS = (1, 0.87, 0.9)
_EYELINER_FACTORS = (0.2, 0.19, 0.21)
_EYELID_FACTORS = (0.82, 0.75, 0.77)


def _create_strand_noise(texels: Texels, sigmas_px: tuple[float, float]) -> FloatArray:
    """Return noise (N,) of unit variance. The first of `sigmas_px` is vertical on the face, the second horizontal."""
    white = np.random.default_rng(0).standard_normal((texels.atlas.size, texels.atlas.size), np.float32)
    noise = texels.atlas.gather_texels(np.asarray(cv2.GaussianBlur(white, (0, 0), sigmas_px[0], sigmaY=sigmas_px[1])))
    return np.asarray(noise[:, 0] / noise.std())


def _paint_eyebrows(texels: Texels, complexion: _Complexion) -> FloatArray:
    """Return the eyebrows' opacity (N,). Their hairs rise at the inner end, and lie flat at the outer end."""
    _, y, z = texels.positions.T
    x = np.abs(texels.positions[:, 0])
    heights_m = y - _PUPIL_Y - np.polyval(np.polyfit(_BROW_X, complexion.brow_heights_m, 3), x.clip(0, 0.06))
    half_widths_m = np.interp(x, _BROW_X, complexion.brow_half_widths_m)
    hair_coordinates = x - heights_m * np.interp(x, _BROW_X, [0.3, 1.6, 2.6, 3])
    hairs = np.interp(hair_coordinates, np.linspace(0, 0.07, 90), np.random.default_rng(0).normal(size=90))
    coverage = compute_smoothstep(half_widths_m - np.abs(heights_m) + 0.0003 * hairs, -0.0009, 0.0011)
    coverage *= compute_smoothstep(x + 0.0006 * hairs, _BROW_X[0] - 0.003, _BROW_X[0] + 0.006)
    coverage *= compute_smoothstep(x, _BROW_X[-1] + 0.001, _BROW_X[-1] - 0.005) * (z > 0.08)
    return np.asarray(coverage * (0.82 + 0.1 * hairs).clip(0, 1))


def _compute_hair_masks(texels: Texels, lips: FloatArray, ears: FloatArray) -> dict[str, FloatArray]:
    """Return the opacity (N,) of the hair on the scalp and of each style of facial hair, and the strands' shading."""
    _, y, z = texels.positions.T
    x = np.abs(texels.positions[:, 0])
    strands = _create_strand_noise(texels, (3.5, 0.7))
    follicles = _create_strand_noise(texels, (0.8, 0.6))
    lip_y = np.average(y, weights=lips)
    upper_edge_y = lip_y + np.interp(x, [0, 0.012, 0.022, 0.031], [0.0175, 0.0185, 0.0135, 0.002])
    lower_edge_y = lip_y + np.interp(x, [0, 0.02, 0.031], [0.007, 0.003, -0.003])
    moustache_m = np.minimum.reduce([upper_edge_y - y, y - lower_edge_y, 0.031 - x, z - 0.1])
    throat_m = y - np.interp(z, [0.04, 0.075, 0.11], [1.535, 1.492, 1.482])
    # The skin beside and under the lower lip stays bare.
    bare_m = 0.012 * (np.hypot(x / 0.024, (y - lip_y + 0.006) / 0.012) - 1)
    goatee_m = np.minimum.reduce([0.031 - x, lip_y + 0.002 - y, throat_m, z - 0.088, bare_m])
    cheek_y = lip_y + np.interp(x, [0.025, 0.04, 0.056, 0.065, 0.072], [0.004, 0.005, 0.018, 0.04, 0.075])
    beard_m = np.minimum.reduce([0.6 * (cheek_y - y), throat_m, z - 0.046, bare_m])

    def compute_opacity(distances_m: FloatArray, softness_m: float) -> FloatArray:
        coverage = compute_smoothstep(distances_m + 0.25 * softness_m * strands, -softness_m, softness_m)
        return np.asarray(coverage * (1 - lips) * (1 - ears))

    moustache = compute_opacity(moustache_m, 0.0022)
    beard = np.maximum(moustache, compute_opacity(beard_m, 0.0045))
    hairline_distances_m = measure_hairline_distances(texels.positions) + 0.0006 * (strands + follicles)
    scalp = compute_smoothstep(hairline_distances_m, -0.006, 0.005) * (1 - ears)
    return {
        "scalp": scalp,
        "receding_scalp": compute_opacity(measure_receding_distances(texels.positions), 0.007),
        "shaved_scalp": scalp * (0.84 + 0.07 * follicles),
        "moustache": 0.93 * moustache,
        "goatee": 0.93 * np.maximum(moustache, compute_opacity(goatee_m, 0.003)),
        "beard": 0.93 * beard,
        "stubble": texels.blur_values(beard, 4) * (1 - lips) * (0.27 + 0.09 * follicles),
    }


def _multiply_factors(mask: FloatArray, factors: tuple[float, float, float]) -> FloatArray:
    """Return RGB factors (N, 3) that go from 1 to `factors`, as `mask` (N,) goes from 0 to 1."""
    return np.asarray(1 + mask[:, None] * (np.array(factors) - 1))


def _paint_eyelids(texels: Texels, eyelids: Eyelids, complexion: _Complexion) -> FloatArray:
    """Return RGB factors (N, 3) for the lash lines and the shading of the upper lids."""
    _, y, z = texels.positions.T
    x = np.abs(texels.positions[:, 0])
    inner_x, outer_x = eyelids.upper[[0, -1], 0]
    fractions = (x - inner_x) / (outer_x - inner_x)
    above_m = y - np.interp(x, *eyelids.upper.T[:2])
    below_m = np.interp(x, *eyelids.lower.T[:2]) - y
    is_upper = compute_smoothstep(above_m - below_m, -0.001, 0.001) * (z > 0.09)
    is_lower = (1 - is_upper) * (z > 0.09)
    widths_m = complexion.eyeliner_width_m * np.interp(fractions, [0, 0.7, 1, 1.15], [0.2, 1, 1.1, 0])
    extent = compute_smoothstep(fractions, -0.08, 0.1) * compute_smoothstep(fractions, 1.15, 0.98)
    upper_line = is_upper * extent * compute_smoothstep(above_m - widths_m, 0.0004, -0.0004)
    lower_line = (
        is_lower * extent * compute_smoothstep(below_m, 0.0016, 0.0002) * np.interp(fractions, [0, 1], [0.2, 0.7])
    )
    shadow = (
        is_upper
        * compute_smoothstep(above_m, 0.009, 0.002)
        * np.interp(fractions, [-0.2, 0.3, 1, 1.35], [0, 0.6, 1, 0])
    )
    strength = complexion.eyelid_shadow_strength
    return np.asarray(
        _multiply_factors(0.9 * upper_line + (0.25 + 0.5 * strength) * lower_line, _EYELINER_FACTORS)
        * _multiply_factors(strength * texels.blur_values(shadow, 2), _EYELID_FACTORS)
    )


def _paint_blush_and_lips(texels: Texels, lips: FloatArray, ears: FloatArray, complexion: _Complexion) -> FloatArray:
    """Return RGB factors (N, 3) for the cheeks, the tip of the nose, the ears and the lips."""
    _, y, z = texels.positions.T
    x = np.abs(texels.positions[:, 0])
    cheeks = np.exp(-(((x - 0.044) / 0.021) ** 2) - ((y - 1.578) / 0.018) ** 2) * (z > 0.06)
    nose = np.exp(-((x / 0.014) ** 2) - ((y - 1.574) / 0.012) ** 2) * (z > 0.11)
    blush = complexion.blush_strength * cheeks + 0.45 * nose + 0.5 * texels.blur_values(ears, 6)
    # The upper lip faces down and is darker, and the lower lip reflects the light.
    lip_shading = 1 + lips * 0.13 * texels.normals[:, 1]
    return np.asarray(
        _multiply_factors(blush, _BLUSH_FACTORS)
        * _multiply_factors(lips, complexion.lip_factors)
        * lip_shading[:, None]
    )


def _paint_wrinkles(texels: Texels) -> FloatArray:
    """Return the depth (N,), from 0 to 1, of the lines on the forehead, around the eyes and beside the mouth."""
    _, y, z = texels.positions.T
    x = np.abs(texels.positions[:, 0])
    wobble_m = 0.0005 * compute_noise(texels.positions, (0.04, 0.04, 0.04))

    def draw_line(distances_m: FloatArray, width_m: float) -> FloatArray:
        return np.asarray(np.exp(-(((distances_m + wobble_m) / width_m) ** 2)))

    forehead = sum(draw_line(y - line_y + 2 * (x - 0.015) ** 2, 0.0009) for line_y in (1.648, 1.657, 1.666))
    forehead *= 0.55 * compute_smoothstep(x, 0.052, 0.025)
    corner_lines = sum(draw_line(y - 1.611 - slope * (x - 0.042), 0.0007) for slope in (-0.7, -0.15, 0.35))
    corner_lines *= 0.7 * np.interp(x, [0.046, 0.05, 0.061], [0, 1, 0])
    eye_bags = draw_line(y - 1.597 - 16 * (x - 0.032) ** 2, 0.0015) * np.interp(x, [0.014, 0.024, 0.05], [0, 0.8, 0])
    smile_lines = draw_line(x - 0.0325 + 11 * (y - 1.54) ** 2, 0.002) * np.interp(
        y, [1.522, 1.555, 1.577], [0, 1, 0.2], 0, 0
    )
    return np.asarray((forehead + corner_lines + eye_bags + smile_lines) * (z > 0.08))


def bake_head_textures(base: BaseMesh, head: CharacterMesh) -> dict[str, FloatArray]:
    """Return the head's images by name. A skin holds half the factor by which the skin's color is multiplied."""
    tile = TILES["head"]
    # The tile is rasterized as the left part of a square.
    tile_uv = (head.uv - HEAD_UV_ORIGIN) / HEAD_UV_SIZE
    atlas_uv = tile_uv * (tile.width / tile.height, 1)
    texels = Texels.from_mesh(head, atlas_uv, tile.height)
    tile_texels = replace(texels, source_uv=(texels.source_uv - HEAD_UV_ORIGIN) / HEAD_UV_SIZE)
    lips, ears, face = (
        texels.sample_file(base.character_directory / f"masks/{name}.jpg")[:, 0] for name in ("lips", "ears", "face")
    )
    lips = compute_smoothstep(texels.blur_values(lips, 2.5), 0.3, 0.85)
    images = _compute_hair_masks(texels, lips, ears)
    # The neck has only the shading that all skin shares, so everything else fades out toward it.
    neck_distances_m = measure_neck_distances(base, texels.positions)
    images = {name: mask * compute_smoothstep(neck_distances_m, 0.002, 0.014) for name, mask in images.items()}
    images["wrinkles"] = _paint_wrinkles(texels)
    images["strands"] = 0.5 + 0.09 * _create_strand_noise(texels, (4, 0.7))
    detail_weights = compute_smoothstep(neck_distances_m, 0, 0.03)[:, None]
    # The folds of the eyelids are shaded as when the eyes are closed, or a blink would show a dark patch.
    blinks = load_morph_targets(base)[find_skin_anchors(base, head.template)[0][:, 0]][:, _BLINK_INDICES].sum(1)
    closed_texels = Texels.from_mesh(head.displace(blinks), atlas_uv, tile.height)
    is_eyelid = compute_smoothstep(np.linalg.norm(closed_texels.positions - texels.positions, axis=1), 0, 0.002)
    occlusion = (0.52 + 0.48 * closed_texels.compute_ambient_light(0.0015, 0.04))[:, None] ** SHADOW_EXPONENTS
    shading = compute_skin_shading(texels)
    for figure, complexion in _COMPLEXIONS.items():
        colors = tile_texels.sample_file(base.character_directory / f"head_skins/{complexion.photo_name}.webp")[:, :3]
        photo_strengths = (
            complexion.photo_strength * (1 - texels.blur_values(images["scalp"], 12)) * (1 - 0.7 * is_eyelid)
        )
        factors = (colors / np.median(colors[face > 0.5], 0)) ** photo_strengths[:, None] * occlusion
        factors /= np.median(factors[face > 0.5], 0)
        factors *= _paint_blush_and_lips(texels, lips, ears, complexion)
        factors *= _paint_eyelids(texels, locate_eyelids(base), complexion)
        images[f"skin_{figure}"] = shading * (1 + detail_weights * (factors - 1)) / 2
        images[f"brows_{figure}"] = _paint_eyebrows(texels, complexion)
    return {
        name: encode_image(texels.atlas.build_filled_image(values)[:, : tile.width]) for name, values in images.items()
    }
