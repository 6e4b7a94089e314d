"""Generates the headscarf and the beanie, which have the images of a hairstyle."""

import cv2
import numpy as np

from egocast.array_types import FloatArray
from egocast_engines.avatar.character.body_shape import compute_smoothstep
from egocast_engines.avatar.character.mesh import CharacterMesh
from egocast_engines.avatar.character.texture_layout import TILES
from egocast_training.baking.character.base_mesh import BaseMesh, create_rigid_weights
from egocast_training.baking.character.garments.cloth import compute_close_fit_offsets, push_outside
from egocast_training.baking.character.garments.tops import load_top
from egocast_training.baking.character.hair.scalp import Skull, create_directions
from egocast_training.baking.character.hair.styles import compute_hair_weights
from egocast_training.baking.character.part_writer import BakedPart, find_anchors
from egocast_training.baking.character.skin import fit_skin
from egocast_training.baking.character.surface import (
    build_grid_faces,
    create_mesh,
    find_gaussian_neighbors,
    move_vertices,
)
from egocast_training.baking.character.texels import Texels, compute_noise, encode_image

_SKULL_CENTER = np.array([0, 1.63, 0.04])
_SCARF_SHAPE = (44, 65)


def _wrap_head(skin: CharacterMesh) -> tuple[FloatArray, FloatArray]:
    """Return the points and outward directions (R, C, 3) of a grid that is stretched over the head and the collar."""
    fractions, azimuths = np.mgrid[0 : 1 : _SCARF_SHAPE[0] * 1j, -np.pi : np.pi : _SCARF_SHAPE[1] * 1j]
    # The rays fan out from the skull's center down to its equator, and then descend to the hem.
    elevations = np.interp(fractions, [0, 0.3, 0.7, 1], [1.57, 0, 0, 0.5])
    hem_y = np.interp(np.abs(azimuths), [0, 0.7, 1.57, 2.4, np.pi], [1.27, 1.3, 1.37, 1.33, 1.31])
    descents = ((fractions - 0.3) / 0.7).clip(0)[..., None]
    origins = _SKULL_CENTER + descents * (np.stack([0 * hem_y, hem_y, 0 * hem_y + 0.01], 2) - _SKULL_CENTER)
    horizontal = np.cos(elevations)
    directions = np.stack([horizontal * np.sin(azimuths), np.sin(elevations), horizontal * np.cos(azimuths)], 2)
    points = skin.vertices[(skin.vertices[:, 1] > 1.3) & (np.abs(skin.vertices[:, 0]) < 0.16)]
    min_radii = np.zeros(_SCARF_SHAPE)
    for row, (row_origins, row_directions) in enumerate(zip(origins, directions, strict=True)):
        offsets = points - row_origins[:, None]
        depths = np.vecdot(offsets, row_directions[:, None])
        is_near_ray = np.vecdot(offsets, offsets) - depths**2 < 0.012**2
        min_radii[row] = np.where(is_near_ray, depths, 0).max(1).clip(0.05, 0.17)
    min_radii += np.interp(fractions, [0, 0.3, 0.45, 0.7, 1], [0.012, 0.006, 0.004, 0.016, 0.008])
    # The cloth hangs from the hair at the back of the head, and does not follow the nape.
    back_weights = compute_smoothstep(np.abs(azimuths), 1.2, 2.8)
    min_radii += back_weights * np.interp(fractions, [0.05, 0.25, 0.45, 0.62, 0.8], [0, 0.02, 0.028, 0.025, 0])
    radii = min_radii
    for is_constrained in [True] * 14 + [False] * 2:
        padded = np.pad(np.pad(radii[:, :-1], ((0, 0), (1, 2)), "wrap"), ((1, 1), (0, 0)), "edge")
        radii = np.asarray(cv2.blur(padded, (3, 3)), float)[1:-1, 1:-1]
        radii[0] = radii[0].mean()
        radii = np.maximum(radii, min_radii) if is_constrained else radii
    return origins + radii[..., None] * directions, directions


def _measure_face_opening(points: FloatArray) -> FloatArray:
    """Return a measure (N,) of the distance of `points` (N, 3) from the face, which is 1 on the opening's edge."""
    x, y, z = points.T
    half_widths_m = np.interp(y, [1.5, 1.58], [0.06, 0.068])
    return np.asarray(np.hypot(x / half_widths_m, (y - 1.588) / 0.083) + 40 * (0.06 - z).clip(0))


def _compute_scarf_folds(points: FloatArray) -> FloatArray:
    """Return a wave (N,) from -1 to 1, whose crests hang in arcs under the chin and rise toward the back."""
    x, y, z = points.T
    phases = 170 * (y + 0.55 * z - 3 * x**2 + 0.12 * x) + 0.7 * compute_noise(points, (0.3, 0.3, 0.3))
    return np.asarray(np.sin(phases) * np.interp(y, [1.5, 1.62], [1, 0.2]) * np.interp(z, [-0.08, 0], [0.3, 1]))


def bake_headscarf(base: BaseMesh) -> BakedPart:
    """Wrap a scarf around the head and the collar, with an opening for the face."""
    skin = fit_skin(base)
    grid, directions = _wrap_head(skin)
    vertices = grid.reshape(-1, 3)
    vertices += 0.0028 * _compute_scarf_folds(vertices)[:, None] * directions.reshape(-1, 3)
    rows, columns = np.indices(_SCARF_SHAPE).reshape(2, -1)
    uv = np.column_stack([columns / columns.max(), rows / rows.max()])
    head_weights = compute_smoothstep(vertices[:, 1] + 0.4 * vertices[:, 2], 1.45, 1.535)
    mesh = create_mesh(
        vertices, build_grid_faces(*_SCARF_SHAPE), uv, compute_hair_weights(base, vertices, head_weights)
    )
    sweater = load_top(base, "male_casualsuit02")
    sweater = move_vertices(sweater, compute_close_fit_offsets(base, sweater, 0.007, 0.3))
    mesh = push_outside(mesh, sweater, np.interp(mesh.vertices[:, 1], [1.49, 1.52], [0.008, -1]))
    x, y, _ = mesh.vertices.T
    mesh = mesh.clip(1 - np.hypot(x / 0.108, (1.47 - y).clip(0) / 0.12))
    mesh = mesh.clip(_measure_face_opening(mesh.vertices) - 1)
    # The edge of the opening lies on the skin.
    indices, weights = find_gaussian_neighbors(mesh.vertices, skin.vertices, 16, 0.006)
    contacts = np.einsum("nk,nkc->nc", weights, (skin.vertices + 0.004 * skin.normals)[indices])
    edge_weights = compute_smoothstep(_measure_face_opening(mesh.vertices), 1.3, 1)
    mesh = move_vertices(mesh, edge_weights[:, None] * (contacts - mesh.vertices))
    texels = Texels.from_mesh(mesh, mesh.uv, TILES["hair"].width)
    hem = np.interp(np.abs(_measure_face_opening(texels.positions) - 1.2), [0, 0.04], [0.82, 1])
    # The edge of the outer wrap crosses from one temple to the opposite shoulder, and shades the layer below it.
    x, y, z = texels.positions.T
    wrap_distances_m = y - 1.475 + 0.75 * x + 0.7 * (z - 0.09).clip(max=0)
    wrap = np.interp(wrap_distances_m, [-0.03, -0.002, 0.001, 0.012, 0.014, 0.016], [1, 0.7, 1.08, 1.05, 0.93, 1.03])
    shading = hem * wrap * (1 + 0.15 * _compute_scarf_folds(texels.positions))
    arrays = {
        "texture": texels.encode_values(shading / 2),
        "sheen": texels.encode_values(0.25 * (shading - 0.8).clip(0)),
        "covers_ears": np.array(True),
    }
    return BakedPart(mesh, arrays, find_anchors(mesh.vertices, 16, 0.02))


def bake_beanie(base: BaseMesh) -> BakedPart:
    """Generate a knitted cap with a folded cuff."""
    # Each row's position from the crown to the edge, and its height above the scalp.
    row_fractions = np.array([*np.linspace(0, 0.72, 11), 0.725, 0.75, 0.86, 0.98, 1, 0.995])
    row_heights_m = np.array([*np.linspace(0.032, 0.009, 11), 0.014, 0.016, 0.016, 0.014, 0.009, -0.002])
    azimuths = np.linspace(-180, 180, 49)
    edge_elevations = -2 + 23 * np.cos(np.radians(azimuths))
    directions = create_directions(azimuths, 90 + row_fractions[:, None] * (edge_elevations - 90))
    vertices = Skull.from_base_mesh(base).compute_points(directions, row_heights_m[:, None] + 0 * azimuths)
    vertices[..., 2] -= 0.5 * (row_heights_m[:, None] - 0.016).clip(0)
    uv = np.stack(np.meshgrid(np.linspace(0, 1, len(azimuths)), row_fractions), 2).reshape(-1, 2)
    mesh = create_mesh(
        vertices.reshape(-1, 3), build_grid_faces(*directions.shape[:2]), uv, create_rigid_weights(len(uv))
    )
    v, u = np.mgrid[0 : 1 : TILES["hair"].height * 1j, 0 : 1 : TILES["hair"].width * 1j]
    ribs = 1 + np.interp(v, [0.05, 0.3, 0.72, 0.73], [0, 0.07, 0.08, 0.13]) * np.sin(2 * np.pi * 64 * u)
    shading = ribs * np.interp(v, [0.66, 0.72, 0.735], [1, 0.7, 1])
    arrays = {"texture": encode_image(shading / 2), "sheen": encode_image(0 * shading)}
    return BakedPart(mesh, arrays, find_anchors(mesh.vertices, 16, 0.02))
