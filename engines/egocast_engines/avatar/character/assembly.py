"""Assembles the meshes, the skeleton and the texture of an appearance."""

from dataclasses import dataclass

import numpy as np

from egocast.array_types import FloatArray, ImageArray
from egocast.body.skeleton import JOINT_COUNT
from egocast.expression.hand import BONES_PER_DIGIT
from egocast_engines.avatar.appearance.description import Appearance
from egocast_engines.avatar.appearance.layers import AppearanceLayers
from egocast_engines.avatar.character.body_shape import compute_body_offsets
from egocast_engines.avatar.character.face import build_face
from egocast_engines.avatar.character.hair_drape import drape_hair
from egocast_engines.avatar.character.hair_fit import fit_hair_to_outline
from egocast_engines.avatar.character.mesh import CharacterMesh
from egocast_engines.avatar.character.parts import Anchors, load_part
from egocast_engines.avatar.character.tailoring import dress_body, select_hair_part
from egocast_engines.avatar.character.texture import paint_texture
from egocast_engines.avatar.character.texture_layout import TILES
from egocast_engines.body_model import load_body_model


@dataclass(frozen=True, eq=False)
class Character:
    """Everything that an avatar's file contains, in the T-pose.

    Attributes:
        body: The garments, and the skin that neither fingers nor expressions move.
        face: The head, with the eyes, teeth, lashes and any glasses.
        hands: The skin that the fingers move.
        hair: The hair, unless the head is bald or shaved.
        morph_targets: The offsets of the face's vertices, (V, 67, 3).
        joints: The rig's joint positions, (56, 3).
        fingertips: The tips of the left and then the right fingers, (10, 3).
        is_hair_matte: Whether `hair` is cloth or coiled hair, which has no gloss.
        texture: The RGB texture of all four meshes.
    """

    body: CharacterMesh
    face: CharacterMesh
    hands: CharacterMesh
    hair: CharacterMesh | None
    morph_targets: FloatArray
    joints: FloatArray
    fingertips: FloatArray
    is_hair_matte: bool
    texture: ImageArray


def _build_hair(
    appearance: Appearance, layers: AppearanceLayers, body_offsets: FloatArray, top: CharacterMesh
) -> CharacterMesh | None:
    part = select_hair_part(appearance)
    if part is None:
        return None
    mesh = part.fit_to_body(body_offsets)
    measured = layers.find_layer("hair_outline_m")
    if measured.hair_outline_m is not None and measured.fields.get("hair.style") == appearance.hair_style:
        mesh = fit_hair_to_outline(mesh, measured.hair_outline_m)
    return TILES["hair"].map_mesh(drape_hair(mesh, top))


def _locate_joints(
    betas: FloatArray, body_offsets: FloatArray, eye_centers: FloatArray
) -> tuple[FloatArray, FloatArray]:
    """Return the rig's joints (56, 3) and the fingertips (10, 3)."""
    limbs = load_part("limbs").arrays
    finger_anchors = Anchors(limbs["landmark_indices"].astype(int), limbs["landmark_weights"])
    landmarks = limbs["finger_landmarks"].reshape(-1, 3) + finger_anchors.interpolate_offsets(body_offsets)
    chains = landmarks.reshape(-1, BONES_PER_DIGIT + 1, 3)
    body_joints = load_body_model().compute_skeleton(betas).joints
    return np.vstack([body_joints, chains[:, :-1].reshape(-1, 3), eye_centers]), chains[:, -1]


def build_character(appearance: Appearance, layers: AppearanceLayers, betas: FloatArray) -> Character:
    """Build `appearance` on the body with shape coefficients `betas` (10,), with the measurements in `layers`."""
    face_offsets = layers.find_layer("face_offsets").face_offsets
    body_offsets, head_scale = compute_body_offsets(betas, appearance, face_offsets)
    dressed = dress_body(appearance, body_offsets, layers.find_layer("betas"))
    limbs = TILES["limbs"].map_mesh(dressed.limbs)
    is_hand_face = limbs.weights[:, JOINT_COUNT:].any(1)[limbs.faces].any(1)
    garments = [TILES[name].map_mesh(getattr(dressed, name)) for name in ("top", "bottom", "shoes")]
    face = build_face(appearance, body_offsets, head_scale)
    joints, fingertips = _locate_joints(betas, body_offsets, face.eye_centers)
    return Character(
        body=CharacterMesh.concatenate([*garments, limbs.select_faces(~is_hand_face)]),
        face=face.mesh,
        hands=limbs.select_faces(np.asarray(is_hand_face)),
        hair=_build_hair(appearance, layers, body_offsets, dressed.top),
        morph_targets=face.morph_targets,
        joints=joints,
        fingertips=fingertips,
        is_hair_matte=appearance.hair_length == "covered" or appearance.hair_style in ("afro", "curly"),
        texture=paint_texture(appearance, layers),
    )
