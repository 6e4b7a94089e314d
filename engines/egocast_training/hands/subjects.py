"""Subjects whose fingers move. The renderer skins 24 joints, so the fingers are posed in its T-pose mesh."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np

from egocast.array_types import BoolArray, FloatArray
from egocast.body.skeleton import HANDS, WRISTS
from egocast.errors import InputError
from egocast.expression.hand import BONES_PER_DIGIT, DIGIT_COUNT, HAND_BONE_COUNT, SIDES, HandPose, Side
from egocast.expression.hand_retargeting import HandSkeleton
from egocast.rotations import convert_rotvec_to_matrix, normalize_vectors
from egocast_training.motion.clip import MotionClip
from egocast_training.synthetic.render.mesh import RenderMesh
from egocast_training.synthetic.scene.rigged_characters import RiggedCharacter, read_character
from egocast_training.synthetic.scene.sequence import SyntheticSequence, assemble_sequence

_VALIDATION_STRIDE = 4
_JOINT_POINTS = np.arange(1, 21).reshape(DIGIT_COUNT, -1)[:, :BONES_PER_DIGIT].ravel()
"""The index, among a hand's 21 points, of each of its 15 bones' joints."""
_RIGID_WEIGHT = 0.999
_TIP_QUANTILE = 0.7
_BONE_LENGTH_STD = 0.06


@dataclass(frozen=True)
class HandRig:
    """One hand of a mesh with V vertices.

    Attributes:
        skeleton: The hand's bones, in the mesh's space.
        weights: The skin weights of the 15 finger bones, (V, 15).
        is_hand: Whether a vertex belongs to the palm or the fingers, (V,).
    """

    skeleton: HandSkeleton
    weights: FloatArray
    is_hand: BoolArray


def _create_hand_rig(arrays: dict[str, FloatArray], vertices: FloatArray, side: Side) -> HandRig:
    """Find a Biped's hand in `vertices` (V, 3), which are those of the file's `arrays` in another pose and size."""
    names = list(arrays["joint_names"])
    prefix = f"Bip01 {side[0].upper()} "
    wrist = names.index(prefix + "Hand")
    bones = [names.index(f"{prefix}Finger{digit}{end}") for digit in range(DIGIT_COUNT) for end in ("", "1", "2")]
    weights = (arrays["skin_weight"][..., None] * (arrays["skin_index"][..., None] == [wrist, *bones])).sum(1)
    is_rigid = weights.sum(1) > _RIGID_WEIGHT
    source_vertices = np.insert(arrays["vertices"][is_rigid], 3, 1, 1)
    transform = np.linalg.lstsq(source_vertices.astype(float), vertices[is_rigid])[0]
    joints = np.insert(arrays["joints"][[wrist, *bones]], 3, 1, 1) @ transform

    points = np.zeros((1 + DIGIT_COUNT * (BONES_PER_DIGIT + 1), 3))
    points[[0, *_JOINT_POINTS]] = joints
    for bone in range(BONES_PER_DIGIT - 1, HAND_BONE_COUNT, BONES_PER_DIGIT):
        distal_point = _JOINT_POINTS[bone]
        distal_vertices = vertices[weights[:, 1 + bone] > 0.5]
        distances = np.linalg.norm(distal_vertices - points[distal_point], axis=1)
        points[distal_point + 1] = distal_vertices[distances >= np.quantile(distances, _TIP_QUANTILE)].mean(0)
    return HandRig(HandSkeleton(points, side), weights[:, 1:], weights.sum(1) > 0.5)


@dataclass(frozen=True)
class HandSubject:
    """A subject in motion, with the rigs of its left and right hands for the first vertices of `sequence.mesh`."""

    sequence: SyntheticSequence
    rigs: Sequence[HandRig]

    def pose_fingers(self, hands: Sequence[HandPose]) -> tuple[SyntheticSequence, FloatArray]:
        """Return the sequence with the two `hands` in its mesh, and their points (2, 21, 3) in the T-pose."""
        mesh = self.sequence.mesh
        vertices = mesh.vertices.copy()
        normals = mesh.normals.copy()
        hand_points = []
        for rig, hand in zip(self.rigs, hands, strict=True):
            rotations = convert_rotvec_to_matrix(rig.skeleton.compute_rotvecs(hand.angles, hand.pinch))
            for bone in range(HAND_BONE_COUNT):
                if bone % BONES_PER_DIGIT:
                    rotations[bone] = rotations[bone - 1] @ rotations[bone]
            points = rig.skeleton.compute_points(hand.angles, hand.pinch)
            translations = points[_JOINT_POINTS] - np.matvec(rotations, rig.skeleton.rest_points[_JOINT_POINTS])
            indices = np.flatnonzero(rig.weights.any(1))
            linear_changes = np.tensordot(rig.weights[indices], rotations - np.eye(3), 1)
            vertices[indices] += np.matvec(linear_changes, vertices[indices]) + rig.weights[indices] @ translations
            normals[indices] = normalize_vectors(normals[indices] + np.matvec(linear_changes, normals[indices]))
            hand_points.append(points)
        return replace(self.sequence, mesh=replace(mesh, vertices=vertices, normals=normals)), np.array(hand_points)

    def transform_to_world(self, hand_points: FloatArray, frame: int) -> FloatArray:
        """Transform the T-pose `hand_points` (2, 21, 3) to the world at the index `frame`."""
        sequence = self.sequence
        offsets = hand_points - sequence.skeleton.joints[WRISTS, None]
        points: FloatArray = (
            offsets @ sequence.global_rotations[frame, WRISTS].mT + sequence.joints[frame, WRISTS, None]
        )
        return points


@dataclass(frozen=True)
class HandCharacter:
    """A character of a source directory's `people/`, with the arrays of its file."""

    character: RiggedCharacter
    arrays: dict[str, FloatArray]

    @classmethod
    def load_split(cls, directory: Path, split: str) -> list[Self]:
        """Read the characters of `split`. As for the avatar's networks, every fourth one is `val`.

        Raises:
            InputError: `directory` has fewer than four characters.
        """
        paths = sorted(directory.glob("*.npz"))
        if len(paths) < _VALIDATION_STRIDE:
            raise InputError(f"{directory} has {len(paths)} characters; hands need at least {_VALIDATION_STRIDE}")
        paths = [path for number, path in enumerate(paths, 1) if (number % _VALIDATION_STRIDE == 0) == (split == "val")]
        return [cls(read_character(path), dict(np.load(path))) for path in paths]

    def sample_subject(self, clip: MotionClip, rng: np.random.Generator) -> HandSubject:
        """Sample a variant with its own finger lengths and clothes, who performs `clip`."""
        variant = self.character.sample_variant(rng)
        mesh = variant.mesh
        rigs = []
        for side in SIDES:
            mesh, rig = _vary_bone_lengths(mesh, _create_hand_rig(self.arrays, mesh.vertices, side), rng)
            used_vertices = np.unique(mesh.faces)
            rigs.append(replace(rig, weights=rig.weights[used_vertices], is_hand=rig.is_hand[used_vertices]))
        sequence = assemble_sequence([mesh], variant.skeleton, variant.fit_betas(), clip, rng)
        sequence.global_rotations[:, HANDS] = sequence.global_rotations[:, WRISTS]
        return HandSubject(sequence, rigs)


def _vary_bone_lengths(mesh: RenderMesh, rig: HandRig, rng: np.random.Generator) -> tuple[RenderMesh, HandRig]:
    points = rig.skeleton.rest_points
    digit_points = points[1:].reshape(DIGIT_COUNT, -1, 3)
    length_changes = rng.normal(0, _BONE_LENGTH_STD) + rng.normal(0, _BONE_LENGTH_STD, (DIGIT_COUNT, 3, 1))
    shifts = np.zeros_like(digit_points)
    shifts[:, 1:] = (np.diff(digit_points, axis=1) * length_changes).cumsum(1)
    # A bone moves rigidly, so the tip moves with the last joint.
    shifts[:, -1] = shifts[:, -2]
    shifts = np.insert(shifts.reshape(-1, 3), 0, 0, 0)
    mesh = replace(mesh, vertices=mesh.vertices + rig.weights @ shifts[_JOINT_POINTS])
    return mesh, replace(rig, skeleton=HandSkeleton(points + shifts, rig.skeleton.side))
