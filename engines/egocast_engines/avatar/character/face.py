"""Assembles the head, the mouth, the eyes, the lashes and the glasses into one mesh with morph targets."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from egocast.array_types import FloatArray
from egocast_engines.avatar.appearance.description import Appearance
from egocast_engines.avatar.character.body_shape import compute_smoothstep
from egocast_engines.avatar.character.mesh import CharacterMesh
from egocast_engines.avatar.character.parts import load_part
from egocast_engines.avatar.character.rig import MORPH_TARGET_NAMES
from egocast_engines.avatar.character.tailoring import select_hair_part
from egocast_engines.avatar.character.texture_layout import TILES
from egocast_engines.image_sampling import sample_bilinear

_FACIAL_HAIR_THICKNESSES_M = {"moustache": 0.002, "goatee": 0.003, "beard": 0.006}
_EYE_ENLARGEMENTS = {"feminine": 0.16, "neutral": 0.13, "masculine": 0.1}
"""Eyes of true size are a few pixels wide across a table, too small to show a glance or a blink."""
_EYE_ENLARGEMENT_RADII_M = (0.02, 0.05)
"""The enlargement is uniform within the first distance from an eye's center, and ends at the second."""
_CORNEA_OFFSET_M = (0, 0, 0.014)


@dataclass(frozen=True, eq=False)
class Face:
    """A `mesh`, the offsets `morph_targets` (V, 67, 3) of its vertices, and the left and right `eye_centers` (2, 3)."""

    mesh: CharacterMesh
    morph_targets: FloatArray
    eye_centers: FloatArray


def _add_facial_hair(head: CharacterMesh, style: str) -> CharacterMesh:
    """Raise the skin of `head` under the facial hair `style`."""
    if style not in _FACIAL_HAIR_THICKNESSES_M:
        return head
    mask = np.asarray(cv2.blur(load_part("head").decode_mask(style), (15, 15)), np.float32)
    coverage = sample_bilinear(mask[..., None], head.uv * mask.shape[::-1])
    return head.displace(_FACIAL_HAIR_THICKNESSES_M[style] * coverage**2 * head.normals)


def _flatten_ears(head: CharacterMesh) -> CharacterMesh:
    """Press the ears of `head` toward the skull, so that they do not come through hair that covers them."""
    x, y, _ = head.template.T
    protrusions_m = (np.abs(x) - np.interp(y, [1.55, 1.6], [0.062, 0.07])).clip(0) * (y < 1.64)
    return head.displace((-0.75 * np.sign(x) * protrusions_m)[:, None] * (1, 0, 0))


def _enlarge_eyes(face: Face, enlargement: float, head_scale: float) -> Face:
    """Scale each eye and its lids about its cornea, so that it does not protrude."""
    vertices = face.mesh.vertices
    offsets = np.zeros_like(vertices)
    scales = np.ones(len(vertices), np.float32)
    for center in face.eye_centers:
        distances_m = np.linalg.norm(vertices - center, axis=1) / head_scale
        weights = enlargement * compute_smoothstep(distances_m, *_EYE_ENLARGEMENT_RADII_M[::-1])
        # The nose keeps its width.
        weights *= compute_smoothstep(vertices[:, 0] / center[0], 0, 0.45)
        offsets += weights[:, None] * (vertices - center - _CORNEA_OFFSET_M)
        scales += weights
    return Face(
        replace(face.mesh, vertices=vertices + offsets),
        face.morph_targets * scales[:, None, None],
        face.eye_centers - enlargement * np.array(_CORNEA_OFFSET_M),
    )


def build_face(appearance: Appearance, body_offsets: FloatArray, head_scale: float) -> Face:
    """Build the face of `appearance` from the results of `compute_body_offsets`."""
    lashes_name = "long_lashes" if appearance.figure == "feminine" else "lashes"
    tiles = {"head": "head", "cavities": "mouth", "teeth": "mouth", "eyes": "eyes", lashes_name: "lashes"}
    meshes = {name: load_part(name).fit_to_body(body_offsets) for name in tiles}
    meshes["head"] = _add_facial_hair(meshes["head"], appearance.facial_hair)
    if (hair_part := select_hair_part(appearance)) and hair_part.arrays.get("covers_ears"):
        meshes["head"] = _flatten_ears(meshes["head"])
    # An eyeball's anchors give only its translation.
    eyes = load_part("eyes")
    is_right = (eyes.mesh.template[:, 0] < 0).astype(int)
    eye_centers = eyes.arrays["centers"] + eyes.anchors.interpolate_offsets(body_offsets)[[0, -1]]
    eye_vertices = eye_centers[is_right] + head_scale * (eyes.mesh.template - eyes.arrays["centers"][is_right])
    meshes["eyes"] = replace(eyes.mesh, vertices=eye_vertices)
    target_shape = (len(MORPH_TARGET_NAMES), 3)
    targets = [
        load_part(name).arrays.get("targets", np.zeros((len(mesh.uv), *target_shape))) for name, mesh in meshes.items()
    ]
    mesh = CharacterMesh.concatenate([TILES[tiles[name]].map_mesh(mesh) for name, mesh in meshes.items()])
    face = Face(mesh, head_scale * np.vstack(targets, dtype=np.float32), eye_centers)
    face = _enlarge_eyes(face, _EYE_ENLARGEMENTS[appearance.figure], head_scale)
    if not appearance.glasses and not appearance.sunglasses:
        return face
    glasses = TILES["glasses"].map_mesh(
        load_part("sunglasses" if appearance.sunglasses else "glasses").fit_to_body(body_offsets)
    )
    padded_targets = np.pad(face.morph_targets, ((0, len(glasses.uv)), (0, 0), (0, 0)))
    return Face(CharacterMesh.concatenate([face.mesh, glasses]), padded_targets, face.eye_centers)
