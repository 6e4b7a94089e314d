"""Inflates or flattens a hairstyle to the outline that a photo shows.

An outline has the hair's distance from the point between the eyes, seen from the front, at each of `_ANGLES_RAD`.
"""

import numpy as np

from egocast.array_types import FloatArray
from egocast.rotations import normalize_vectors
from egocast_engines.avatar.character.body_shape import compute_smoothstep
from egocast_engines.avatar.character.mesh import CharacterMesh
from egocast_engines.avatar.character.parts import load_part
from egocast_engines.body_model import SHAPE_COUNT, load_body_model
from egocast_engines.mesh_utils import find_nearest_indices

_SECTOR_RAD = np.radians(15)
_ANGLES_RAD = _SECTOR_RAD * (np.arange(8) + 0.5)
"""From straight up to below the ears."""
_SKULL_CENTER = np.array([0, 0, -0.065])
_SCALP_LAYER_M = 0.004
"""Hair this close to the head stays in place, so that the hairline does."""
_MAX_GROWTH_M = 0.07
_MAX_THICKNESS_GAIN = 1.5
_MAX_THICKNESS_LOSS = 0.5
_FRONT_WEIGHT = 0.4


def measure_outline_m(x: FloatArray, y: FloatArray) -> FloatArray:
    """Return the outline (8,) of the points `x`, `y` (N,), with NaN at each angle that has none."""
    sectors = (np.arctan2(np.abs(x), y) / _SECTOR_RAD).astype(int).clip(max=len(_ANGLES_RAD))
    radii_m = np.full(len(_ANGLES_RAD) + 1, np.nan)
    np.fmax.at(radii_m, sectors, np.hypot(x, y))
    return radii_m[:-1]


def fit_hair_to_outline(mesh: CharacterMesh, outline_m: FloatArray) -> CharacterMesh:
    """Scale the thickness of the hair `mesh` toward `outline_m` (8,). Where that is NaN, the thickness is kept."""
    head = load_part("head").mesh.template
    points = mesh.template - load_body_model().compute_skeleton(np.zeros(SHAPE_COUNT)).eyes - _SKULL_CENTER
    x, y, z = points.T
    angles_rad = np.arctan2(np.hypot(x, z), y)
    heights_m = np.linalg.norm(mesh.template - head[find_nearest_indices(mesh.template, head)], axis=1)
    thicknesses_m = np.full(len(_ANGLES_RAD) + 1, 2 * _SCALP_LAYER_M)
    is_lateral = np.abs(z) < 0.05
    sectors = (angles_rad / _SECTOR_RAD).astype(int).clip(max=len(_ANGLES_RAD))
    np.maximum.at(thicknesses_m, sectors[is_lateral], heights_m[is_lateral])
    thicknesses_m = thicknesses_m[:-1]

    growths_m = np.nan_to_num(outline_m - measure_outline_m(x, y))
    growths_m = growths_m.clip(-_MAX_THICKNESS_LOSS * thicknesses_m, _MAX_THICKNESS_GAIN * thicknesses_m)
    gains = np.minimum(growths_m, _MAX_GROWTH_M) / (thicknesses_m - _SCALP_LAYER_M / 2)
    gains = np.convolve(np.pad(gains, 1, "edge"), [0.25, 0.5, 0.25], "valid")
    # Below the last angle, hair rests on the shoulders.
    weights = compute_smoothstep(angles_rad, np.radians(150), _ANGLES_RAD[-1])
    weights *= 1 - (1 - _FRONT_WEIGHT) * compute_smoothstep(z, 0.02, 0.09)
    layer_heights_m = (heights_m - _SCALP_LAYER_M).clip(0, np.interp(angles_rad, _ANGLES_RAD, thicknesses_m))
    offsets_m = weights * np.interp(angles_rad, _ANGLES_RAD, gains) * layer_heights_m
    return mesh.displace(offsets_m[:, None] * normalize_vectors(points))
