"""Generates hair that hangs: loose cuts, a ponytail, a braid and a bun."""

from dataclasses import dataclass

import numpy as np
from scipy.interpolate import CubicSpline
from scipy.ndimage import gaussian_filter1d

from egocast.array_types import FloatArray
from egocast.rotations import normalize_vectors
from egocast_engines.avatar.character.body_shape import compute_smoothstep
from egocast_training.baking.character.hair.locks import Locks, resample_paths
from egocast_training.baking.character.hair.scalp import SKULL_CENTER, Skull, create_directions
from egocast_training.baking.character.hair.short_hair import gather_hair

_DENSE_POINT_COUNT = 40
_MAX_FRONT_AZIMUTH = 92
"""A long lock that leaves the skull at a smaller azimuth hangs in front of the shoulder."""
_SHOULDER_Y = 1.46
# For each layer, from the inside: the locks on a side, its share of the thickness, their width and brightness.
_LAYERS = ((12, 0.3, 0.046, 0.68), (22, 0.75, 0.028, 0.9), (26, 1.0, 0.018, 1.02))


@dataclass(frozen=True)
class LooseCut:
    """Hair that falls from a parting.

    Attributes:
        end_y: The height of the tips at the front and at the back.
        part_azimuth: Where the parting meets the hairline.
        thickness_m: The hair's height above the scalp at the ears.
        flare: The relative increase of the hair's radius, halfway down and at the tips.
        raggedness_m: The range of the locks' lengths.
        wave_m: The amplitude and the wavelength of waves.
        wave_disorder: The standard deviation of a lock's phase, in radians.
        point_count: The number of points on a lock.
        has_fringe: Whether a fringe covers the forehead.
    """

    end_y: tuple[float, float]
    part_azimuth: float
    thickness_m: float = 0.019
    flare: tuple[float, float] = (0, -0.15)
    raggedness_m: float = 0.012
    wave_m: tuple[float, float] = (0, 1)
    wave_disorder: float = 0.35
    point_count: int = 15
    has_fringe: bool = False


def _interpolate_quadratic(
    start: FloatArray, control: FloatArray, end: FloatArray, fractions: FloatArray
) -> FloatArray:
    """Return Bézier curves (L, N, 3), for points (L, 3) and `fractions` (N,)."""
    basis = np.stack([(1 - fractions) ** 2, 2 * fractions * (1 - fractions), fractions**2], 1)
    return np.asarray(basis @ np.stack([start, control, end], 1))


def _compute_volume_normals(paths: FloatArray) -> FloatArray:
    """Return directions (L, S, 3) away from the skull, and below it away from the neck's axis."""
    offsets = paths - SKULL_CENTER
    offsets[..., 1] = offsets[..., 1].clip(0)
    # On the chest and on the back, a lock lies flat.
    offsets[..., 0] *= np.interp(paths[..., 1], [1.42, 1.54], [0.3, 1.2])
    offsets[..., 2] += np.interp(paths[..., 1], [1.42, 1.54], [0.03, 0])
    return normalize_vectors(offsets)


def _hang_locks(cut: LooseCut, starts: FloatArray, azimuths: FloatArray, rng: np.random.Generator) -> FloatArray:
    """Return the paths (L, N, 3) that hang from `starts` (L, 3), which are at the unsigned `azimuths` (L,)."""
    fractions = np.linspace(0, 1, _DENSE_POINT_COUNT + 1)[1:]
    end_y = np.interp(azimuths, [60, 150], cut.end_y) + cut.raggedness_m * rng.uniform(-0.3, 0.7, len(starts))
    y = starts[:, 1:2] + (end_y - starts[:, 1])[:, None] * fractions
    scales = 1 + CubicSpline([0, 0.5, 1], [0, *cut.flare])(fractions)
    x = starts[:, :1] * scales
    z = SKULL_CENTER[2] + (starts[:, 2:] - SKULL_CENTER[2]) * scales
    if min(cut.end_y) < _SHOULDER_Y:
        parting_weights = compute_smoothstep(y, 1.6, 1.46)
        is_front = azimuths[:, None] < _MAX_FRONT_AZIMUTH
        z += parting_weights * (np.where(is_front, np.maximum(z, 0.055 + 0.25 * z), np.minimum(z, 0.3 * z - 0.055)) - z)
        x *= 1 + is_front * compute_smoothstep(y, 1.56, 1.42) * (azimuths[:, None] - 92) / 130
    return np.stack([x, y, z], 2)


def _comb_layer(cut: LooseCut, skull: Skull, layer: tuple[int, float, float, float], side: int) -> Locks:
    """Return one of `_LAYERS` on the left (`side` is 1) or on the right (−1) of the parting."""
    count, thickness_fraction, width_m, brightness = layer
    rng = np.random.default_rng([count, side + 1])
    positions = (np.linspace(0, 1, count) + rng.normal(0, 0.15 / count, count)).clip(0, 1)
    # The dark inner layer starts behind the others, so that it does not frame the face.
    positions = np.maximum(positions, 0.25 * (0.75 - thickness_fraction))
    front = normalize_vectors(skull.locate_hairline(np.array([cut.part_azimuth])) - SKULL_CENTER)
    crown = create_directions(180, 52)
    roots = normalize_vectors(
        _interpolate_quadratic(front, front * (1, 0, 0) + (0, 1.3, 0.3), crown[None], (1.25 * positions).clip(0, 1))[0]
    )
    azimuths = np.interp(positions, [0, 0.5, 1], [60 + 130 * width_m, 105, 182])
    exits = create_directions(side * azimuths, -4)
    controls = 0.68 * normalize_vectors(roots + exits) + 0.5 * create_directions(side * azimuths, 40)
    # The first locks sweep across the corner of the forehead.
    controls += compute_smoothstep(positions, 0.3, 0)[:, None] * (0, -0.12, 0.12)
    fractions = np.linspace(0, 1, _DENSE_POINT_COUNT)
    thicknesses_m = cut.thickness_m * thickness_fraction * rng.uniform(0.88, 1.12, count)
    thicknesses_m *= np.interp(positions, [0, 0.25, 1], [0.62, 1, 0.8])
    heights_m = 0.001 + thicknesses_m[:, None] * np.interp(fractions, [0, 0.06, 0.2, 1], [0.3, 0.6, 0.8, 1.1])
    upper = skull.compute_points(_interpolate_quadratic(roots, controls, exits, fractions), heights_m)
    paths = np.concatenate([upper, _hang_locks(cut, upper[:, -1], azimuths, rng)], 1)
    paths[:, 10:-6] = gaussian_filter1d(paths, 2, axis=1)[:, 10:-6]

    amplitude_m, wavelength_m = cut.wave_m
    paths = resample_paths(paths, cut.point_count, 0.02 if amplitude_m else 0.05)
    normals = _compute_volume_normals(paths)
    phases = 2 * np.pi * paths[..., 1:2] / wavelength_m + rng.normal(0, cut.wave_disorder, (count, 1, 1))
    waves = side * np.sin(phases) * np.cross(normals, (0, 1, 0)) + 0.7 * np.cos(phases) * normals
    wave_weights = (
        compute_smoothstep(paths[..., 1:2], 1.7, 1.56)
        * compute_smoothstep(np.linspace(0, 1, cut.point_count), 1.1, 0.8)[:, None]
    )
    paths += amplitude_m * wave_weights * waves
    normals = normalize_vectors(normals + 45 * amplitude_m * wave_weights * np.sin(phases) * (0, 1, 0))
    profile = np.interp(np.linspace(0, 1, cut.point_count), [0, 0.2, 0.7, 0.9, 1], [0.65, 1, 1, 0.9, 0.3])
    widths_m = width_m * np.interp(positions, [0, 0.2], [0.6, 1])[:, None] * profile
    return Locks(paths, normals, widths_m, np.full(count, brightness))


def _comb_fringe(skull: Skull) -> Locks:
    rng = np.random.default_rng(0)
    azimuths = np.linspace(-52, 52, 24)
    roots = create_directions(0.4 * azimuths, 66)
    tips = create_directions(azimuths - 5, np.interp(np.abs(azimuths), [25, 52], [8.5, 2]) + rng.uniform(0, 3.5, 24))
    heights_m = np.array([0.004, 0.012, 0.014, 0.014, 0.012, 0.009, 0.005]) * rng.uniform(0.8, 1.1, (24, 1))
    controls = normalize_vectors(roots + tips)
    paths = skull.compute_points(_interpolate_quadratic(roots, controls, tips, np.linspace(0, 1, 7)), heights_m)
    widths_m = np.tile([0.008, 0.013, 0.016, 0.017, 0.016, 0.013, 0.003], (24, 1))
    return Locks(paths, _compute_volume_normals(paths), widths_m, np.ones(24))


def comb_loose_hair(cut: LooseCut, skull: Skull) -> list[Locks]:
    """Return the locks of `cut`."""
    layers = [_comb_layer(cut, skull, layer, side) for layer in _LAYERS for side in (1, -1)]
    return [*layers, _comb_fringe(skull)] if cut.has_fringe else layers


def _bundle_locks(axis: FloatArray, radii_m: FloatArray, count: int, twist: float, raggedness: float = 0) -> Locks:
    """Return `count` locks around the curve `axis` (S, 3), at `radii_m` (S,), which turn by `twist` radians."""
    rng = np.random.default_rng(0)
    fractions = np.linspace(0, 1, len(axis))
    positions = fractions * (1 - raggedness * rng.uniform(size=(count, 1)))
    spline = CubicSpline(fractions, axis)
    tangents = normalize_vectors(spline(positions, 1))
    across = normalize_vectors(np.cross(tangents, (1, 0, 0)))
    angles = (2 * np.pi * np.arange(count)[:, None] / count + twist * positions)[..., None]
    normals = np.cos(angles) * across + np.sin(angles) * np.cross(tangents, across)
    lock_radii_m = np.interp(positions, fractions, radii_m) * rng.uniform(0.88, 1.1, (count, 1))
    widths_m = lock_radii_m * min(14 / count, 1.5) * np.interp(fractions, [0.8, 1], [1, 0.1 if raggedness else 1])
    return Locks(
        spline(positions) + lock_radii_m[..., None] * normals, normals, widths_m, rng.uniform(0.9, 1.05, count)
    )


def _sample_curve(points: FloatArray, count: int) -> FloatArray:
    return np.asarray(CubicSpline(np.linspace(0, 1, len(points)), points)(np.linspace(0, 1, count)))


def comb_ponytail(skull: Skull) -> list[Locks]:
    """Return hair that is tied at the back of the head, and hangs to the shoulder blades."""
    tie = skull.compute_points(create_directions(180, 22))
    offsets = [
        (0, -0.005, 0.005),
        (0, 0.012, -0.04),
        (0, -0.03, -0.072),
        (0, -0.11, -0.072),
        (0.005, -0.2, -0.062),
        (0.012, -0.3, -0.08),
    ]
    axis = _sample_curve(tie + np.array(offsets), 16)
    radii_m = np.interp(np.linspace(0, 1, 16), [0, 0.1, 0.35, 0.65, 1], [0.016, 0.013, 0.028, 0.031, 0.008])
    return [*gather_hair(skull, tie), _bundle_locks(axis, radii_m, 26, 0.9, 0.15)]


def comb_bun(skull: Skull) -> list[Locks]:
    """Return hair that is wound into a bun behind the crown."""
    direction = create_directions(180, 42)
    tie = skull.compute_points(direction)
    angles = np.linspace(0.5, np.pi - 0.05, 12)
    axis = tie + (0.03 - 0.032 * np.cos(angles))[:, None] * direction
    bun = _bundle_locks(axis, 0.042 * np.sin(angles), 24, 2.6)
    normals = normalize_vectors(bun.paths - tie - 0.03 * direction)
    return [*gather_hair(skull, tie), Locks(bun.paths, normals, bun.widths_m, bun.brightness)]


def comb_braid(skull: Skull) -> list[Locks]:
    """Return hair that is gathered at the nape, into a braid of three strands down the back."""
    tie = skull.compute_points(create_directions(180, -18))
    offsets = [(0, 0.012, 0.004), (0, -0.07, -0.026), (0, -0.16, -0.052), (0, -0.26, -0.085), (0, -0.35, -0.095)]
    axis = _sample_curve(tie + np.array(offsets), 36)
    fractions = np.linspace(0, 1, len(axis))
    scales = np.interp(fractions, [0, 0.8, 0.9, 0.95, 1], [1, 0.7, 0.35, 0.55, 0.1])
    strands = []
    for strand in range(3):
        phases = 2 * np.pi * (3.6 * fractions + strand / 3)
        weave = np.column_stack([0.016 * np.sin(phases), 0 * phases, 0.007 * np.sin(2 * phases)])
        strands.append(_bundle_locks(axis + scales[:, None] * weave, 0.012 * scales, 6, 0))
    return [*gather_hair(skull, tie), *strands]
