"""Bakes the meshes of the face with their morph targets: the head, eyes, lashes, teeth, tongue and glasses."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from egocast.array_types import FloatArray
from egocast.rotations import normalize_vectors
from egocast_engines.avatar.character.body_shape import compute_smoothstep
from egocast_engines.avatar.character.mesh import CharacterMesh
from egocast_engines.avatar.character.rig import MORPH_TARGET_NAMES
from egocast_engines.avatar.character.texture_layout import HEAD_UV_ORIGIN, HEAD_UV_SIZE, TILES
from egocast_training.baking.character.base_mesh import BaseMesh, Proxy, create_rigid_weights
from egocast_training.baking.character.head.expressions import apply_resting_expression, load_morph_targets
from egocast_training.baking.character.head.eyes import bake_eyes, bake_glasses, bake_lashes
from egocast_training.baking.character.head.face_shapes import bake_face_shapes
from egocast_training.baking.character.head.textures import bake_head_textures
from egocast_training.baking.character.part_writer import BakedPart, find_anchors
from egocast_training.baking.character.skin import (
    classify_head_vertices,
    find_skin_anchors,
    fit_skin,
)
from egocast_training.baking.character.surface import (
    decimate_mesh,
    find_gaussian_neighbors,
    move_vertices,
    select_vertices,
)
from egocast_training.baking.character.texels import encode_image, read_image, sample_texture

_UPPER_TEETH_OFFSET_M = (0, -0.0062, 0)
"""Brings the upper teeth into view when the mouth opens."""
_CHIN = (0, 1.5, 0.115)
_MAX_TEETH_FACE_COUNT = 1300
_TOOTH_COLOR = np.array([0.88, 0.85, 0.78])
_GUM_COLOR = np.array([0.62, 0.28, 0.28])


def _create_skin_part(base: BaseMesh, mesh: CharacterMesh, arrays: dict[str, FloatArray]) -> BakedPart:
    anchors = find_skin_anchors(base, mesh.template)
    return apply_resting_expression(BakedPart(mesh, arrays, anchors), load_morph_targets(base)[anchors[0][:, 0]])


def _bake_head(base: BaseMesh) -> BakedPart:
    skin = fit_skin(base)
    mesh = select_vertices(skin, classify_head_vertices(skin)[0])
    arrays = bake_head_textures(base, mesh) | bake_face_shapes(base)
    return _create_skin_part(base, replace(mesh, uv=(mesh.uv - HEAD_UV_ORIGIN) / HEAD_UV_SIZE), arrays)


def _compute_mouth_uv(vertices: FloatArray, redness: FloatArray | float) -> FloatArray:
    """Return UVs in the mouth's texture, where u runs from teeth to gums, and v from the lips into the dark."""
    depths = np.interp(vertices[:, 2], [0.085, 0.126], [0.85, 0.08])
    return np.column_stack([np.broadcast_to(0.1 + 0.8 * redness, len(vertices)), depths])


def _bake_cavities(base: BaseMesh) -> BakedPart:
    """Bake the inside of the mouth and of the eye sockets."""
    skin = fit_skin(base)
    mesh = select_vertices(skin, classify_head_vertices(skin)[1])
    v, u = np.mgrid[0 : 1 : TILES["mouth"].height * 1j, 0 : 1 : TILES["mouth"].width * 1j][..., None]
    texture = (_TOOTH_COLOR + compute_smoothstep(u, 0.3, 0.7) * (_GUM_COLOR - _TOOTH_COLOR)) * (1.05 - v)
    mesh = replace(mesh, uv=_compute_mouth_uv(mesh.vertices, 1))
    return _create_skin_part(base, mesh, {"texture": encode_image(texture)})


def _fit_to_head(base: BaseMesh, proxy: Proxy) -> CharacterMesh:
    return base.fit_proxy(proxy, create_rigid_weights(len(proxy.uv)))


def _transfer_jaw_targets(base: BaseMesh, proxy: Proxy) -> FloatArray:
    """Return morph targets (V, 67, 3) for a mesh in the mouth. Where a target omits it, it follows the chin."""
    base_targets = load_morph_targets(base)
    targets = proxy.interpolate_values(base_targets)
    chin_offsets = base_targets[find_anchors(np.array([_CHIN]), 12)[0][0]].mean(0)
    jaw_open = MORPH_TARGET_NAMES.index("jawOpen")
    is_on_jaw = np.linalg.norm(targets[:, jaw_open], axis=1, keepdims=True) > 0.003
    for index, name in enumerate(MORPH_TARGET_NAMES):
        if name.startswith("viseme") and not targets[:, index].any():
            opening = chin_offsets[index] @ chin_offsets[jaw_open] / (chin_offsets[jaw_open] @ chin_offsets[jaw_open])
            targets[:, index] = max(opening, 0) * targets[:, jaw_open]
        elif name.startswith("jaw") and not targets[:, index].any():
            targets[:, index] = is_on_jaw * chin_offsets[index]
    return targets


def _bake_teeth(base: BaseMesh) -> BakedPart:
    """Bake the teeth, the gums and the tongue."""
    proxies = [base.load_mhclo_proxy(name) for name in ("teeth/teeth_base/teeth_base", "tongue/tongue01/tongue01")]
    teeth, tongue = (_fit_to_head(base, proxy) for proxy in proxies)
    points = np.vstack([teeth.vertices, tongue.vertices])
    targets = np.vstack([_transfer_jaw_targets(base, proxy) for proxy in proxies])
    colors = sample_texture(read_image(base.character_directory / "teeth/materials/teeth.webp"), teeth.uv)
    teeth = replace(teeth, uv=_compute_mouth_uv(teeth.vertices, (colors[:, 0] > 1.4 * colors[:, 1]).astype(float)))
    # Without UV seams, the decimation can collapse any edge.
    _, first_indices, groups = np.unique(teeth.vertices.round(6), axis=0, return_index=True, return_inverse=True)
    teeth = replace(teeth, faces=first_indices[groups][teeth.faces])
    teeth = select_vertices(teeth, teeth.vertices[:, 2] > teeth.vertices[:, 2].max() - 0.03)
    tongue = replace(tongue, uv=_compute_mouth_uv(tongue.vertices, 1))
    mesh = CharacterMesh.concatenate([decimate_mesh(teeth, _MAX_TEETH_FACE_COUNT), decimate_mesh(tongue, 200)])
    source_indices = find_gaussian_neighbors(mesh.vertices, points, 1, 1)[0][:, 0]
    is_upper = np.linalg.norm(targets[source_indices, MORPH_TARGET_NAMES.index("jawOpen")], axis=1) < 0.003
    mesh = move_vertices(mesh, is_upper[:, None] * np.array(_UPPER_TEETH_OFFSET_M))
    # The edges of the upper teeth face down, and would look gray under a light from above.
    mesh = replace(mesh, normals=normalize_vectors(0.3 * mesh.normals + np.array([0, 0.3, 1])))
    return BakedPart(mesh, {"targets": targets[source_indices].astype(np.float16)}, find_anchors(mesh.vertices, 24))


FACE_BAKERS: dict[str, Callable[[BaseMesh], BakedPart]] = {
    "head": _bake_head,
    "cavities": _bake_cavities,
    "teeth": _bake_teeth,
    "eyes": bake_eyes,
    "lashes": partial(bake_lashes, 0.0028),
    "long_lashes": partial(bake_lashes, 0.006),
    "glasses": bake_glasses,
    "sunglasses": partial(bake_glasses, has_lenses=True),
}
