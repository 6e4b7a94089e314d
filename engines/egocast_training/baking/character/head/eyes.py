"""Generates the eyeballs, the eyelashes and the frame of the glasses."""

from dataclasses import replace

import numpy as np

from egocast.array_types import FloatArray
from egocast.rotations import normalize_vectors
from egocast_engines.avatar.character.body_shape import compute_smoothstep
from egocast_engines.avatar.character.mesh import CharacterMesh
from egocast_engines.avatar.character.rig import EYE_JOINTS
from egocast_engines.avatar.character.texture_layout import TILES
from egocast_training.baking.character.base_mesh import BaseMesh, create_rigid_weights
from egocast_training.baking.character.head.expressions import apply_resting_expression, load_morph_targets
from egocast_training.baking.character.head.eyelids import (
    EYEBALL_RADIUS_M,
    get_eye_centers,
    get_eyeball_indices,
    locate_eyelids,
)
from egocast_training.baking.character.part_writer import BakedPart, find_anchors
from egocast_training.baking.character.skin import classify_head_vertices, find_skin_anchors, fit_skin
from egocast_training.baking.character.surface import (
    build_grid_faces,
    create_mesh,
    find_gaussian_neighbors,
    select_vertices,
)
from egocast_training.baking.character.texels import encode_image

_IRIS_RADIUS_M = 0.0064
_PUPIL_RADIUS_M = 0.0025
_SCLERA_COLOR = np.array([0.92, 0.91, 0.9])
_EYE_CORNER_COLOR = np.array([0.8, 0.62, 0.58])
_POLAR_DEGREES = [0, 10, 20, 30, 42, 55, 70, 90, 115]
_MERIDIAN_COUNT = 19
_LASH_COUNT = 22


def _paint_eye() -> dict[str, FloatArray]:
    """Return the `texture` and the `tint` of an eyeball, in an orthographic view from the front."""
    size = TILES["eyes"].width
    y, x = (np.mgrid[1 : -1 : size * 1j, -1 : 1 : size * 1j]) * EYEBALL_RADIUS_M
    radii = np.hypot(x, y)
    angles = np.arctan2(y, x)
    fibers = np.interp(angles, np.linspace(-np.pi, np.pi, 70), np.random.default_rng(0).normal(0, 0.13, 70))
    # The cornea focuses light from above onto the lower half of the iris.
    iris = (1.1 + fibers - 0.5 * y / _IRIS_RADIUS_M) * np.interp(
        radii / _IRIS_RADIUS_M, [0.35, 0.6, 0.8, 0.97], [0.7, 1.1, 1, 0.3]
    )
    iris *= 0.08 + 0.92 * compute_smoothstep(radii, _PUPIL_RADIUS_M - 0.0003, _PUPIL_RADIUS_M + 0.0003)
    is_iris = compute_smoothstep(radii, _IRIS_RADIUS_M + 0.0003, _IRIS_RADIUS_M - 0.0002)[..., None]
    corners = compute_smoothstep(radii, 0.008, EYEBALL_RADIUS_M)[..., None]
    eyelid_shadow = np.interp(y, [0, 0.005], [1, 0.68])[..., None]
    sclera = (_SCLERA_COLOR + corners * (_EYE_CORNER_COLOR - _SCLERA_COLOR)) * eyelid_shadow
    # A scene without an environment map gives an eye no reflection, which would look lifeless.
    highlight = compute_smoothstep(np.hypot(x - 0.0021, y - 0.0017), 0.0012, 0.0006)[..., None]
    texture = is_iris * iris[..., None] / 2 + (1 - is_iris) * sclera
    return {
        "texture": encode_image(texture + highlight * (1 - texture)),
        "tint": encode_image(is_iris * (1 - highlight)),
    }


def bake_eyes(_: BaseMesh) -> BakedPart:
    """Generate the front of two spheres, which share one texture."""
    polar, azimuth = np.meshgrid(np.radians(_POLAR_DEGREES), np.linspace(0, 2 * np.pi, _MERIDIAN_COUNT), indexing="ij")
    normals = np.stack([np.sin(polar) * np.cos(azimuth), np.sin(polar) * np.sin(azimuth), np.cos(polar)], 2)
    normals = normals.reshape(-1, 3)
    faces = build_grid_faces(*polar.shape)
    uv = 0.5 + normals[:, :2] * (0.5, -0.5)
    centers = get_eye_centers()
    meshes = []
    for center, joint in zip(centers, EYE_JOINTS, strict=True):
        vertices = center + EYEBALL_RADIUS_M * normals
        meshes.append(CharacterMesh(vertices, vertices, normals, uv, create_rigid_weights(len(uv), joint), faces))
    anchor_indices = np.repeat(get_eyeball_indices(), len(uv), 0)
    anchors = anchor_indices, np.full(anchor_indices.shape, 1 / anchor_indices.shape[1])
    return BakedPart(CharacterMesh.concatenate(meshes), _paint_eye() | {"centers": centers}, anchors)


def bake_lashes(length_m: float, base: BaseMesh) -> BakedPart:
    """Generate the upper lashes as a band with pointed tips, which follows the nearest vertices of the eyelid."""
    margin = locate_eyelids(base).upper
    fractions = np.linspace(0.06, 1, 2 * _LASH_COUNT + 1)
    roots = margin[(fractions * (len(margin) - 1)).astype(int)] + (0, -0.0005, 0.0002)
    lengths_m = length_m * np.interp(fractions, [0, 0.4, 0.85, 1], [0.15, 0.7, 1, 0.9])[:, None]
    lateral = np.interp(fractions, [0, 0.5, 1], [-0.1, 0.15, 0.85])
    middles = roots + 0.55 * lengths_m * np.column_stack([lateral, 0 * lateral + 0.3, 0 * lateral + 0.9])
    tips = middles + 0.5 * lengths_m * np.column_stack([1.2 * lateral, 0 * lateral + 0.8, 0 * lateral + 0.4])
    count = len(roots)
    tip_faces = 2 * np.arange(_LASH_COUNT)[:, None] + (count, count + 2, 2 * count + 1)
    left_faces = np.vstack([build_grid_faces(2, count), tip_faces])
    faces = np.vstack([left_faces, left_faces + 3 * count])
    left_vertices = np.vstack([roots, middles, tips])
    vertices = np.vstack([left_vertices, left_vertices * (-1, 1, 1)])
    vertex_roots = np.vstack([*[roots] * 3, *[roots * (-1, 1, 1)] * 3])

    skin = fit_skin(base)
    head = select_vertices(skin, classify_head_vertices(skin)[0])
    indices, weights = find_gaussian_neighbors(vertex_roots + np.array([0, 0.0008, 0]), head.vertices, 3, 0.001)
    base_indices = find_skin_anchors(base, head.template)[0][indices, 0]
    targets = np.einsum("nk,nktc->ntc", weights, load_morph_targets(base)[base_indices])
    # The face's material is single-sided, so each triangle is also stored reversed.
    mesh = CharacterMesh(
        template=vertices,
        vertices=vertices,
        normals=np.tile([0.0, 0, 1], (len(vertices), 1)),
        uv=np.full((len(vertices), 2), 0.5),
        weights=create_rigid_weights(len(vertices)),
        faces=np.vstack([faces, faces[:, ::-1]]),
    )
    return apply_resting_expression(BakedPart(mesh, {}, (base_indices, weights)), targets)


def _build_tube(path: FloatArray, radii_m: FloatArray | float) -> CharacterMesh:
    """Return a tube around the points `path` (N, 3), with one radius or a radius (N,) at each point."""
    tangents = normalize_vectors(np.gradient(path, axis=0))
    # The path's direction of least variance is never parallel to a tangent.
    across = normalize_vectors(np.cross(tangents, np.linalg.svd(path - path.mean(0))[2][2]))
    angles = np.linspace(0, 2 * np.pi, 6)[:, None]
    rings = np.cos(angles) * across[:, None] + np.sin(angles) * np.cross(across, tangents)[:, None]
    vertices = (path[:, None] + np.reshape(radii_m, (-1, 1, 1)) * rings).reshape(-1, 3)
    uv = np.full((len(vertices), 2), (0.25, 0.5))
    mesh = create_mesh(vertices, build_grid_faces(len(path), len(angles)), uv, create_rigid_weights(len(vertices)))
    is_inside_out = np.vecdot(mesh.normals, rings.reshape(-1, 3)).sum() < 0
    return replace(mesh, normals=rings.reshape(-1, 3), faces=mesh.faces[:, ::-1] if is_inside_out else mesh.faces)


def _build_lens(rim: FloatArray) -> CharacterMesh:
    """Return a convex lens in the closed curve `rim` (N, 3)."""
    center = rim[:-1].mean(0)
    vertices = np.vstack([center + radius * (rim - center) + (0, 0, 0.003 * (1 - radius**2)) for radius in (0, 0.6, 1)])
    uv = np.full((len(vertices), 2), (0.75, 0.5))
    return create_mesh(vertices, build_grid_faces(3, len(rim)), uv, create_rigid_weights(len(vertices)))


def bake_glasses(_: BaseMesh, *, has_lenses: bool = False) -> BakedPart:
    """Generate a frame. Its color is in the left half of its texture, and that of opaque lenses in the right half."""
    angles = np.linspace(-np.pi / 2, 1.5 * np.pi, 33)
    cosines = np.sign(np.cos(angles)) * np.abs(np.cos(angles)) ** 0.6
    sines = np.sign(np.sin(angles)) * np.abs(np.sin(angles)) ** 0.62
    rim_x = 0.0335 + cosines * (0.0238 + 0.0017 * sines)
    rim_y = 1.6085 + sines * ((0.02 if has_lenses else 0.018) + 0.0008 * cosines)
    rim = np.column_stack([rim_x, rim_y, 0.14 - 2.8 * rim_x**2])
    temple = np.array([
        (0.057, 1.62, 0.131), (0.065, 1.62, 0.127), (0.069, 1.62, 0.115), (0.074, 1.62, 0.08), (0.076, 1.621, 0.04),
        (0.07, 1.605, 0.015),
    ])  # fmt: skip
    bridge = np.array([(-0.0095, 1.616, 0.14), (-0.004, 1.619, 0.142), (0.004, 1.619, 0.142), (0.0095, 1.616, 0.14)])
    tubes = [_build_tube(bridge, 0.0017)]
    for sign in (1, -1):
        tubes.append(_build_tube(rim * (sign, 1, 1), 0.0016 + 0.0005 * sines))
        tubes.append(_build_tube(temple * (sign, 1, 1), np.linspace(0.0024, 0.0015, len(temple))))
    lenses = [_build_lens(rim), _build_lens(rim[::-1] * (-1, 1, 1))] if has_lenses else []
    mesh = CharacterMesh.concatenate([*tubes, *lenses])
    return BakedPart(mesh, anchors=find_anchors(mesh.vertices, 96, 0.03))
