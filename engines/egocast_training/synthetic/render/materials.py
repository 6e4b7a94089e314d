"""Random materials, lighting and backgrounds: the scene parameters that are independent of the mesh."""

import colorsys
from dataclasses import dataclass

import numpy as np

from egocast.array_types import FloatArray
from egocast.rotations import normalize_vectors
from egocast_engines.segmentation import interpolate_skin_color
from egocast_training.synthetic.render import rasterizer
from egocast_training.synthetic.render.mesh import SLOT_COUNT, MaterialSlot
from egocast_training.synthetic.render.texture_banks import FOLD_PATTERN_COUNT, EnvironmentTextures

# Black, dark brown, brown, blond, red and gray.
_HAIR_COLORS = np.array(
    [[0.04, 0.04, 0.04], [0.1, 0.07, 0.05], [0.27, 0.17, 0.1], [0.7, 0.56, 0.35], [0.5, 0.2, 0.1], [0.6, 0.6, 0.6]]
)
_HAIR_COLOR_PROBABILITIES = [0.3, 0.25, 0.2, 0.13, 0.05, 0.07]
# Black, white, gray, blue and any other color.
_CLOTH_COLOR_PROBABILITIES = [0.16, 0.12, 0.1, 0.17, 0.45]
_HEADSET_GRAY_LEVELS = [0.05, 0.15, 0.85]
_TEXTURE_COLOR_PROBABILITY = 0.12
_PLAIN_BOTTOM_PROBABILITY = 0.8
_PLAIN_CLOTH_PROBABILITY = 0.65
_MATCHING_BOTTOM_PROBABILITY = 0.15
_NO_FLOOR_PROBABILITY = 0.12


@dataclass(frozen=True)
class SceneAppearance:
    """The materials, lighting and background of a scene."""

    materials: FloatArray
    """(SLOT_COUNT, MATERIAL_COLUMNS): a row from `create_material` for each `MaterialSlot`."""
    sun_direction: FloatArray
    """(3,): the unit vector toward the directional light."""
    ambient: float
    """The ambient intensity, from 0 to 1. The directional light has the remainder."""
    room_index: int
    floor_index: int
    floor_tiles_per_m: float
    floor_radius_m: float
    """Beyond this distance from the camera, the room's panorama replaces the floor."""
    tints: FloatArray
    """(2, 3): the RGB gains of the floor and the room."""


def create_material(
    color: FloatArray,
    secondary_color: FloatArray | None = None,
    *,
    texture_color_weight: float = 0,
    detail: float = 0,
    pattern: int = 0,
    pattern_scale: float = 0,
    pattern_shift: float = 0,
    folds: int = 0,
    fold_depth: float = 0,
) -> FloatArray:
    """Return one row of `SceneAppearance.materials`.

    Args:
        color: (3,) RGB from 0 to 1, where the pattern is 0.
        secondary_color: (3,) RGB where the pattern is 1. The default is `color`.
        texture_color_weight: 1 multiplies the color by the face's texture; 0 uses only the texture's `detail`.
        detail: The strength of the texture's brightness variation.
        pattern: The index into `EnvironmentTextures.patterns` that blends the two colors.
        pattern_scale: The pattern's repetitions per meter.
        pattern_shift: The pattern's vertical offset, in repetitions.
        folds: The index into `EnvironmentTextures.patterns` that shades the creases.
        fold_depth: The strength of that shading.
    """
    material = np.zeros(rasterizer.MATERIAL_COLUMNS, np.float32)
    material[rasterizer.COLOR : rasterizer.COLOR + 3] = color
    material[rasterizer.SECONDARY_COLOR : rasterizer.SECONDARY_COLOR + 3] = (
        color if secondary_color is None else secondary_color
    )
    material[rasterizer.TEXTURE_COLOR_WEIGHT] = texture_color_weight
    material[rasterizer.DETAIL] = detail
    material[rasterizer.PATTERN] = pattern
    material[rasterizer.PATTERN_SCALE] = pattern_scale
    material[rasterizer.PATTERN_SHIFT] = pattern_shift
    material[rasterizer.FOLDS] = folds
    material[rasterizer.FOLD_DEPTH] = fold_depth
    return material


def _sample_cloth_color(rng: np.random.Generator) -> FloatArray:
    """Return an RGB color (3,), biased toward the most common clothing colors."""
    # HSV values. A hue of 0 is replaced by a random one.
    black = (0, 0.15, rng.uniform(0.03, 0.16))
    white = (0, 0.04, rng.uniform(0.8, 1))
    gray = (0, 0.1, rng.random())
    blue = rng.uniform([0.55, 0.25, 0.15], [0.66, 0.7, 0.75])
    other = rng.uniform([0, 0.15, 0.15], [1, 0.9, 0.95])
    candidates = np.array([black, white, gray, blue, other])
    hue, saturation, value = candidates[rng.choice(len(candidates), p=_CLOTH_COLOR_PROBABILITIES)]
    return np.array(colorsys.hsv_to_rgb(hue or rng.random(), saturation, value))


def _sample_cloth_material(environment: EnvironmentTextures, slot: int, rng: np.random.Generator) -> FloatArray:
    if rng.random() < _TEXTURE_COLOR_PROBABILITY:
        return create_material(np.full(3, rng.uniform(0.7, 1.2)), texture_color_weight=1)
    color = _sample_cloth_color(rng)
    is_plain = rng.random() < (_PLAIN_BOTTOM_PROBABILITY if slot == MaterialSlot.BOTTOM else _PLAIN_CLOTH_PROBABILITY)
    secondary_color = color * rng.uniform(0.75, 1.1) if is_plain else _sample_cloth_color(rng)
    return create_material(
        color,
        secondary_color,
        detail=rng.random(),
        pattern=int(rng.integers(FOLD_PATTERN_COUNT, len(environment.patterns))),
        pattern_scale=rng.uniform(1.5, 6),
        pattern_shift=rng.random(),
        folds=int(rng.integers(FOLD_PATTERN_COUNT)),
        fold_depth=0.7 * rng.random() ** 2,
    )


def _sample_materials(environment: EnvironmentTextures, skin_lightness: float, rng: np.random.Generator) -> FloatArray:
    materials = np.array([_sample_cloth_material(environment, slot, rng) for slot in range(SLOT_COUNT)])
    if rng.random() < _MATCHING_BOTTOM_PROBABILITY:
        materials[MaterialSlot.BOTTOM] = materials[MaterialSlot.TOP]
    skin_color = interpolate_skin_color(skin_lightness) * rng.normal(1, 0.035, 3)
    materials[MaterialSlot.SKIN] = create_material(skin_color, detail=rng.uniform(0.3, 1.2))
    hair_color = _HAIR_COLORS[rng.choice(len(_HAIR_COLORS), p=_HAIR_COLOR_PROBABILITIES)] * rng.uniform(0.7, 1.3)
    materials[MaterialSlot.HAIR] = create_material(
        hair_color, detail=rng.random(), folds=int(rng.integers(FOLD_PATTERN_COUNT)), fold_depth=0.6
    )
    materials[MaterialSlot.HEADSET] = create_material(np.full(3, rng.choice(_HEADSET_GRAY_LEVELS)))
    return materials


def _sample_tints(rng: np.random.Generator) -> FloatArray:
    log_color_balance = rng.normal(0, 0.1, (2, 3))
    log_brightness = rng.normal(0, 0.25, (2, 1))
    return np.exp(log_color_balance + log_brightness).astype(np.float32)


def sample_appearance(
    environment: EnvironmentTextures, skin_lightness: float, rng: np.random.Generator
) -> SceneAppearance:
    """Return a random appearance. `skin_lightness` is from 0, the darkest skin tone, to 1, the lightest."""
    return SceneAppearance(
        materials=_sample_materials(environment, skin_lightness, rng),
        sun_direction=normalize_vectors(np.array([rng.normal(), rng.uniform(0.6, 2.5), rng.normal()])),
        ambient=rng.uniform(0.4, 0.95),
        room_index=int(rng.integers(len(environment.rooms))),
        floor_index=int(rng.integers(len(environment.floors))),
        floor_tiles_per_m=float(np.exp(rng.uniform(-1.2, 0.8))),
        floor_radius_m=0.0 if rng.random() < _NO_FLOOR_PROBABILITY else rng.uniform(1.5, 5),
        tints=_sample_tints(rng),
    )
