"""Generates tightly coiled hair, as small domes that cover a dark shell."""

import cv2
import numpy as np
from scipy.spatial import KDTree

from egocast.array_types import FloatArray
from egocast.rotations import normalize_vectors
from egocast_engines.avatar.character.mesh import CharacterMesh
from egocast_engines.avatar.character.texture_layout import TILES
from egocast_training.baking.character.base_mesh import create_rigid_weights
from egocast_training.baking.character.hair.locks import HairSurface
from egocast_training.baking.character.hair.scalp import (
    SKULL_CENTER,
    Skull,
    create_directions,
    measure_hairline_distances,
)
from egocast_training.baking.character.surface import build_grid_faces, create_mesh

_SHELL_GRID_SIZE = 40
_SHELL_TILT_RAD = np.radians(35)
_TUFT_COUNT = 520
_CANDIDATES_PER_TUFT = 12
_CELLS_PER_SIDE = 4
"""The texture has this many different tufts in each row and column."""
_COILS_PER_CELL = 70
_CORNER_COUNT = 5


def _build_shell(skull: Skull, center: FloatArray, radii_m: FloatArray) -> CharacterMesh:
    """Return a surface that rises from the hairline to the ellipsoid with `center` (3,) and `radii_m` (3,)."""
    planar = np.stack(np.meshgrid(*[np.linspace(-1, 1, _SHELL_GRID_SIZE)] * 2), 2).reshape(-1, 2)
    # An azimuthal equidistant projection, whose pole is tilted toward the back of the head.
    directions = create_directions(np.degrees(np.arctan2(*planar.T)), 90 - 118 * np.linalg.norm(planar, axis=1))
    cosine, sine = np.cos(_SHELL_TILT_RAD), np.sin(_SHELL_TILT_RAD)
    points = skull.compute_points(directions @ np.array([[1, 0, 0], [0, cosine, -sine], [0, sine, cosine]]))
    faces = build_grid_faces(_SHELL_GRID_SIZE, _SHELL_GRID_SIZE)
    # The shell has the color of the dark corner between four tufts.
    uv = np.full_like(planar, 1 / _CELLS_PER_SIDE)
    scalp = create_mesh(points, faces, uv, create_rigid_weights(len(points)))
    scalp = scalp.clip(np.minimum(measure_hairline_distances(points), 1 - np.linalg.norm(planar, axis=1)))

    directions = normalize_vectors(scalp.vertices - SKULL_CENTER)
    origins, steps = (scalp.vertices - center) / radii_m, directions / radii_m
    projections, squared_steps = np.vecdot(origins, steps), np.vecdot(steps, steps)
    discriminants = (projections**2 - squared_steps * (np.vecdot(origins, origins) - 1)).clip(0)
    heights_m = ((np.sqrt(discriminants) - projections) / squared_steps).clip(0.002)
    distances_m, _ = KDTree(skull.locate_hairline(np.linspace(-180, 180, 720))).query(scalp.vertices)
    heights_m *= 1 - (1 - (distances_m / (0.008 + 0.5 * heights_m)).clip(0, 1)) ** 2
    return create_mesh(scalp.vertices + heights_m[:, None] * directions, scalp.faces, scalp.uv, scalp.weights)


def _scatter_points(shell: CharacterMesh, rng: np.random.Generator) -> tuple[FloatArray, FloatArray, float]:
    """Return evenly spaced points (N, 3) on `shell`, its normals (N, 3) there, and their spacing in meters."""
    a, b, c = shell.vertices[shell.faces.T]
    areas = np.linalg.norm(np.cross(b - a, c - a), axis=1) / 2
    faces = shell.faces[rng.choice(len(areas), _CANDIDATES_PER_TUFT * _TUFT_COUNT, p=areas / areas.sum())]
    weights = rng.dirichlet(np.ones(3), len(faces))
    points, normals = (np.einsum("nk,nkc->nc", weights, values[faces]) for values in (shell.vertices, shell.normals))
    indices = [0]
    distances_m = np.full(len(points), np.inf)
    while len(indices) < _TUFT_COUNT:
        distances_m = np.minimum(distances_m, np.linalg.norm(points - points[indices[-1]], axis=1))
        indices.append(int(distances_m.argmax()))
    return points[indices], normalize_vectors(normals[indices]), float(np.sqrt(areas.sum() / _TUFT_COUNT))


def _build_tufts(shell: CharacterMesh, rng: np.random.Generator) -> CharacterMesh:
    points, normals, spacing_m = _scatter_points(shell, rng)
    # A dome has an apex and two rings, in a frame whose z is the shell's normal.
    corners = np.arange(_CORNER_COUNT)
    following = np.roll(corners, -1)
    angles = 2 * np.pi * np.append(corners, corners + 0.5) / _CORNER_COUNT
    dome = create_directions(np.degrees(np.append(0, angles)), np.repeat([90, 45, -8], [1, *[_CORNER_COUNT] * 2]))[
        :, [2, 0, 1]
    ]
    upper, lower = 1, 1 + _CORNER_COUNT
    dome_faces = np.hstack([
        [0 * corners, upper + corners, upper + following],
        [upper + corners, lower + corners, upper + following],
        [upper + following, lower + corners, lower + following],
    ]).T  # fmt: skip
    tangents = normalize_vectors(np.cross(normals, rng.normal(size=normals.shape)))
    offsets = dome @ np.stack([tangents, np.cross(normals, tangents), normals], 1)
    radii_m = spacing_m * rng.uniform(0.65, 0.9, (len(points), 1, 1))
    depths = rng.uniform(0.05, 0.45, (len(points), 1, 1))
    vertices = (points[:, None] + radii_m * (offsets - depths * normals[:, None])).reshape(-1, 3)
    cells = rng.integers(_CELLS_PER_SIDE, size=(len(points), 1, 2))
    return CharacterMesh(
        template=vertices,
        vertices=vertices,
        normals=normalize_vectors(0.6 * offsets + normals[:, None]).reshape(-1, 3),
        uv=((cells + 0.5 + 0.48 * dome[:, :2]) / _CELLS_PER_SIDE).reshape(-1, 2),
        weights=create_rigid_weights(len(vertices)),
        faces=(dome_faces + len(dome) * np.arange(len(points))[:, None, None]).reshape(-1, 3),
    )


def build_coiled_hair(center_y: float, radii_m: tuple[float, float, float], skull: Skull) -> HairSurface:
    """Return hair that fills an ellipsoid with `radii_m`, whose center is at the height `center_y`."""
    rng = np.random.default_rng(0)
    shell = _build_shell(skull, np.array([0, center_y, 0.026]), np.array(radii_m))
    size = TILES["hair"].width
    cell_px = size // _CELLS_PER_SIDE
    coils = np.zeros((size, size), np.uint8)
    for _ in range(_COILS_PER_CELL * _CELLS_PER_SIDE**2):
        axes_px = rng.integers(cell_px // 16, cell_px // 7, 2).tolist()
        center_px = rng.integers(size, size=2).tolist()
        for brightness, thickness_px in ((0, 7), (rng.uniform(60, 255), 3)):
            cv2.ellipse(coils, center_px, axes_px, 0, 0, 300, (brightness,), thickness_px, cv2.LINE_AA)
    radii = np.hypot(*(np.indices(coils.shape) % cell_px / cell_px * 2 - 1))
    light = np.interp(radii, [0.4, 1], [1, 0.35])
    mesh = CharacterMesh.concatenate([shell, _build_tufts(shell, rng)])
    return HairSurface(mesh, 0.55 + light * (0.3 + 0.5 * coils / 255), 0.55 * light**2 * coils / 255)
