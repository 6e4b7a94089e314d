"""Generates hair that lies on the skull: short cuts, and hair that is pulled toward a tie."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from egocast.array_types import FloatArray
from egocast.rotations import normalize_vectors
from egocast_engines.avatar.character.body_shape import compute_smoothstep
from egocast_training.baking.character.hair.locks import Locks, resample_paths
from egocast_training.baking.character.hair.scalp import (
    SKULL_CENTER,
    Skull,
    compute_azimuths,
    create_directions,
    create_uniform_directions,
    measure_hairline_distances,
)

_STEP_COUNT = 24
_CROWN = np.array([0.01, 1.705, -0.02])
_SIDE_FLOW = np.array([0, -1, -0.65])


@dataclass(frozen=True)
class ShortCut:
    """A short haircut. Each pair has a value for the sides and one for the top.

    Attributes:
        top_flow: The direction in which the top is combed, or None if it radiates from the crown.
        lengths_m: The length of a lock.
        heights_m: The hair's thickness.
        quiff_m: The additional thickness above the forehead.
        fringe_m: How far the hair may hang over the forehead.
        part_x: The position of a parting, from which the top is combed to both sides.
        disorder: The standard deviation of a lock's direction, in radians.
        measure_root_distances: Is positive where the hair grows.
    """

    top_flow: tuple[float, float, float] | None
    lengths_m: tuple[float, float]
    heights_m: tuple[float, float]
    quiff_m: float = 0
    fringe_m: float = 0
    part_x: float | None = None
    disorder: float = 0.1
    measure_root_distances: Callable[[FloatArray], FloatArray] = measure_hairline_distances


def _trace_paths(skull: Skull, roots: FloatArray, compute_steps: Callable[[FloatArray], FloatArray]) -> FloatArray:
    """Return paths (L, N, 3) on the scalp from `roots` (L, 3). `compute_steps` maps points (L, 3) to steps (L, 3)."""
    points = [roots]
    for _ in range(_STEP_COUNT):
        steps = compute_steps(points[-1])
        normals = normalize_vectors(points[-1] - SKULL_CENTER)
        tangents = normalize_vectors(steps - np.vecdot(steps, normals)[:, None] * normals + 1e-9)
        moved = points[-1] + np.linalg.norm(steps, axis=1, keepdims=True) * tangents
        points.append(skull.compute_points(moved - SKULL_CENTER))
    return np.stack(points, 1)


def _lift_paths(skull: Skull, paths: FloatArray, heights_m: FloatArray) -> tuple[FloatArray, FloatArray]:
    """Return `paths` (L, S, 3) at `heights_m` (L, S) above the scalp, and the scalp's approximate normals."""
    offsets = paths - SKULL_CENTER
    return skull.compute_points(offsets, heights_m), normalize_vectors(offsets * (1.5, 1, 1))


def comb_short_hair(cut: ShortCut, skull: Skull) -> list[Locks]:
    """Return the locks of `cut`."""
    rng = np.random.default_rng(0)
    points = skull.compute_points(create_uniform_directions(620) + rng.normal(0, 0.015, (620, 3)))
    roots = np.vstack([points, skull.locate_hairline(np.linspace(-66, 66, 44)) + np.array([0, 0.003, 0])])
    if cut.part_x is not None:
        elevations = np.linspace(36, 112, 12)
        parting = skull.compute_points(create_directions(0, elevations) * 0.09 + (cut.part_x, 0, 0))
        parting[:, 0] = cut.part_x + 0.001
        roots = np.vstack([roots, parting, parting - (0.002, 0, 0)])
    roots = roots[cut.measure_root_distances(roots) > 0.0005]
    x, y, z = roots.T
    top_weights = compute_smoothstep(y + 0.22 * z, 1.655, 1.705)
    top_flows = normalize_vectors(roots - _CROWN) if cut.top_flow is None else np.tile(cut.top_flow, (len(roots), 1))
    if cut.part_x is not None:
        top_flows = np.where((x > cut.part_x)[:, None], top_flows * (-1, 1, 1) - (0, 0.4, 0), top_flows)
    deviations = rng.normal(0, cut.disorder, roots.shape) * (0.4 + 0.6 * top_weights[:, None])
    step_lengths_m = np.interp(top_weights, [0, 1], cut.lengths_m) * rng.uniform(0.8, 1.15, len(roots)) / _STEP_COUNT
    overhang_fractions = rng.uniform(0.6, 1, len(roots))

    def compute_steps(points: FloatArray) -> FloatArray:
        weights = compute_smoothstep(points[:, 1] + 0.4 * points[:, 2], 1.655, 1.71)[:, None]
        flows = normalize_vectors(weights * top_flows + (1 - weights) * _SIDE_FLOW + deviations)
        overhangs_m = np.interp(np.abs(compute_azimuths(points)), [45, 70], [cut.fringe_m, 0.003])
        is_growing = measure_hairline_distances(points) > -overhangs_m * overhang_fractions
        return np.asarray((step_lengths_m * is_growing)[:, None] * flows)

    fractions = np.linspace(0, 1, 6)
    paths = resample_paths(_trace_paths(skull, roots, compute_steps), len(fractions), 0)
    lengths_m = np.linalg.norm(np.diff(paths, axis=1), axis=2).sum(1)
    depths = rng.uniform(0.65, 1.1, len(roots))
    peaks_m = np.interp(top_weights, [0, 1], cut.heights_m) + cut.quiff_m * top_weights * compute_smoothstep(
        z, 0.03, 0.11
    )
    # The tip of a lock that reaches the hairline returns to the skin.
    tip_heights = np.interp(measure_hairline_distances(paths[:, -1]), [0, 0.035], [0.3, 0.72 + cut.disorder])
    profiles = np.array([0, 0.66, 0.95, 1, 0.95, 0.9]) + (tip_heights[:, None] - 0.9) * fractions**2
    heights_m = 0.0005 + np.minimum(peaks_m * depths, 0.35 * lengths_m)[:, None] * profiles
    paths, normals = _lift_paths(skull, paths, heights_m)
    widths_m = np.minimum(0.014 + 0.006 * top_weights, 0.55 * lengths_m)[:, None] * (0.5, 0.95, 1, 0.8, 0.45, 0.03)
    brightness = np.interp(depths, [0.65, 1.1], [0.9, 1.04]) * (0.92 + 0.08 * top_weights)
    is_kept = lengths_m > 0.006
    return [Locks(paths[is_kept], normals[is_kept], widths_m[is_kept], brightness[is_kept])]


def gather_hair(skull: Skull, tie: FloatArray) -> list[Locks]:
    """Return locks that run from the hairline to the point `tie` (3,) on the scalp."""
    rng = np.random.default_rng(0)
    azimuths = np.linspace(-180, 180, 84, endpoint=False)
    azimuths -= 18 * np.sin(np.radians(azimuths))
    roots = skull.locate_hairline(azimuths) + np.array([0, 0.002, 0])
    sweeps = np.tanh((azimuths - 12) / 18) * compute_smoothstep(np.abs(azimuths), 65, 25)

    def compute_steps(points: FloatArray) -> FloatArray:
        distances_m = np.linalg.norm(tie - points, axis=1)
        # A lock from the forehead passes over the top of the head, and one from a temple passes over the ear.
        detours = compute_smoothstep(points[:, 2], 0, 0.1)[:, None] * np.column_stack(
            [0.3 * sweeps, 0 * sweeps + 0.55, 0 * sweeps]
        )
        flows = normalize_vectors(normalize_vectors(tie - points) + detours)
        return np.asarray(np.minimum(0.012, 0.6 * distances_m)[:, None] * flows)

    fractions = np.linspace(0, 1, 12)
    paths = resample_paths(_trace_paths(skull, roots, compute_steps), len(fractions), 0)
    depths = rng.uniform(0.7, 1.1, len(roots))
    peaks_m = depths * np.interp(np.abs(azimuths), [30, 90, 150], [0.016, 0.01, 0.006])
    heights_m = 0.0005 + peaks_m[:, None] * np.interp(fractions, [0, 0.09, 0.25, 0.7, 1], [0, 0.7, 1, 0.8, 0.5])
    paths, normals = _lift_paths(skull, paths, heights_m)
    widths_m = np.tile(np.interp(fractions, [0, 0.1, 0.5, 1], [0.008, 0.017, 0.024, 0.01]), (len(roots), 1))
    return [Locks(paths, normals, widths_m, np.interp(depths, [0.7, 1.1], [0.9, 1.03]))]
