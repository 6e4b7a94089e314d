"""Subjects for training the tracker, with proportions and joint placements that the body model cannot express."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from egocast.array_types import FloatArray
from egocast.body.skeleton import (
    ANCESTOR_MATRIX,
    ANKLES,
    HEAD,
    HIPS,
    JOINT_COUNT,
    NECK,
    PARENT_OR_SELF,
    SHOULDERS,
    TOES,
)
from egocast_engines.body_model import SHAPE_COUNT, Skeleton, load_body_model
from egocast_training.motion.clip import MIRRORED_JOINTS
from egocast_training.synthetic.render.mesh import WHITE_TEXTURE_INDEX, MaterialSlot, RenderMesh
from egocast_training.synthetic.scene.sequence import AssetLibrary, sample_betas

_CHARACTER_PROBABILITY = 0.33
_BONE_LENGTH_STD = 0.025
_EYE_OFFSET_STD_M = 0.001, 0.004, 0.004
_JOINT_OFFSET_STD_M = np.zeros((JOINT_COUNT, 3))
"""How differently skeletons place these joints inside the same body."""
_JOINT_OFFSET_STD_M[HIPS] = 0.007, 0.014, 0.008
_JOINT_OFFSET_STD_M[SHOULDERS] = 0.006, 0.007, 0.007
_JOINT_OFFSET_STD_M[NECK] = 0, 0.01, 0.007
_JOINT_OFFSET_STD_M[TOES] = 0, 0, 0.008
_LANDMARK_TOLERANCES_M = np.append(np.full(JOINT_COUNT, 0.02), 0.003)
"""For fitting shape values to the joints and then the eyes."""


class TrainingSubject(NamedTuple):
    """A dressed subject in the T-pose, and the shape values that best approximate its skeleton."""

    meshes: list[RenderMesh]
    skeleton: Skeleton
    betas: FloatArray


def _symmetrize_noise(noise: FloatArray, signs: tuple[int, ...]) -> FloatArray:
    """Make noise (24, N) the same on both sides of the body, keeping its variance."""
    symmetric: FloatArray = (noise + noise[MIRRORED_JOINTS] * signs) / 2**0.5
    return symmetric


def _fit_betas_offset(landmark_offsets: FloatArray) -> FloatArray:
    """Return the change of shape values (10,) that best moves the joints and eyes by (25, 3), seen from the front."""
    basis = load_body_model().landmark_basis[: JOINT_COUNT + 1, :2, 1:] / _LANDMARK_TOLERANCES_M[:, None, None]
    system = np.vstack([basis.reshape(-1, SHAPE_COUNT), np.eye(SHAPE_COUNT)])
    targets = np.append(landmark_offsets[:, :2] / _LANDMARK_TOLERANCES_M[:, None], np.zeros(SHAPE_COUNT))
    return np.asarray(np.linalg.lstsq(system, targets)[0])


def vary_proportions(subject: TrainingSubject, rng: np.random.Generator) -> TrainingSubject:
    """Stretch each bone with the mesh around it, and move some joints without the mesh."""
    skeleton = subject.skeleton
    bones = skeleton.joints - skeleton.joints[PARENT_OR_SELF]
    offsets = ANCESTOR_MATRIX @ (bones * _symmetrize_noise(rng.normal(0, _BONE_LENGTH_STD, (JOINT_COUNT, 1)), (1,)))
    offsets[:, 1] -= offsets[ANKLES, 1].mean()
    vertex_offsets = offsets.astype(np.float32)
    meshes = [
        replace(mesh, vertices=mesh.vertices + np.einsum("vk,vkc->vc", mesh.weights, vertex_offsets[mesh.joints]))
        for mesh in subject.meshes
    ]
    joint_offsets = offsets + _symmetrize_noise(rng.normal(0, _JOINT_OFFSET_STD_M), (-1, 1, 1))
    eye_offset = offsets[HEAD] + rng.normal(0, _EYE_OFFSET_STD_M)
    return TrainingSubject(
        meshes,
        Skeleton(skeleton.joints + joint_offsets, skeleton.eyes + eye_offset, skeleton.height_m + offsets[HEAD, 1]),
        subject.betas + _fit_betas_offset(np.vstack([joint_offsets, eye_offset])),
    )


def sample_training_subject(assets: AssetLibrary, rng: np.random.Generator) -> TrainingSubject:
    """Sample a rigged character, or the body model in garments."""
    garments = assets.garment_library
    if assets.characters and rng.random() < _CHARACTER_PROBABILITY:
        character = assets.characters[rng.integers(len(assets.characters))].sample_variant(rng)
        mesh = character.mesh
        if rng.random() < 0.6:
            # Characters have no textures, which would otherwise reveal whose skeleton a subject has.
            slot_textures = rng.choice(np.flatnonzero(~garments.textures.has_holes), MaterialSlot.PROP)
            slot_textures[MaterialSlot.SKIN] = WHITE_TEXTURE_INDEX
            mesh = replace(mesh, face_texture=slot_textures[mesh.face_slot])
        return vary_proportions(TrainingSubject([mesh], character.skeleton, character.fit_betas()), rng)
    betas = sample_betas(rng)
    meshes = garments.fit_garments(betas, garments.sample_garment_names(rng), rng)
    subject = TrainingSubject(meshes, load_body_model().compute_skeleton(betas), betas)
    return vary_proportions(subject, rng) if rng.random() < 0.3 else subject
