"""Generates the tracker's training sequences on the CPU, as meshes and poses that the training device renders.

Frames that are 1/30 s apart teach nearly the same thing. So a sequence has 48 steps, of which 16 are at a camera's
frame rate and the others are further apart. The fusion network's memory decays with time, so it treats both alike.
"""

from dataclasses import replace
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits
from torch.utils.data import Dataset

from egocast.array_types import FloatArray
from egocast.body.skeleton import HEAD, WRISTS
from egocast.errors import InputError
from egocast.rotations import convert_matrix_to_quaternion, convert_quaternion_to_matrix, nlerp_quaternions
from egocast_engines.tracker.canonical_views import CANONICAL_VIEWS
from egocast_engines.tracker.features import INITIAL_STEP_S
from egocast_engines.tracker.fusion import CONTACT_JOINTS
from egocast_training.engine.trainer import ArrayDict, get_rank, stack_examples
from egocast_training.motion.clip import FPS
from egocast_training.motion.library import load_library
from egocast_training.synthetic.online.distractors import extend_backgrounds, generate_negative_image
from egocast_training.synthetic.online.motion_variation import TrainingMotionSampler
from egocast_training.synthetic.online.packing import pack_appearance, pack_mesh
from egocast_training.synthetic.online.rooms import sample_room
from egocast_training.synthetic.online.subjects import sample_training_subject
from egocast_training.synthetic.render.materials import SceneAppearance, sample_appearance
from egocast_training.synthetic.render.mesh import MaterialSlot, merge_meshes
from egocast_training.synthetic.render.rasterizer import COLOR, SECONDARY_COLOR
from egocast_training.synthetic.scene.sequence import AssetLibrary, SyntheticSequence, assemble_sequence

STEP_COUNT = 48
_DENSE_STEP_COUNT = 16
_FIRST_DENSE_STEP = 14
_MAX_CLIP_FRAMES = 210
_FRAME_RATE_PROBABILITIES = {15: 0.12, 24: 0.05, 30: 0.68, 60: 0.07, 72: 0.04, 90: 0.04}
_MAX_CONTACT_SPEED_M_PER_S = 0.13
_MAX_CONTACT_LIFT_M = 0.12, 0.12, 0.07, 0.07
_CLOTHING_SLOTS = [MaterialSlot.TOP, MaterialSlot.BOTTOM, MaterialSlot.COAT]


def sample_step_frames(frame_count: int, rng: np.random.Generator) -> tuple[FloatArray, FloatArray]:
    """Return each step's fractional frame index (48,), and the frames since the camera's previous image (48,)."""
    camera_gap = FPS / rng.choice(list(_FRAME_RATE_PROBABILITIES), p=list(_FRAME_RATE_PROBABILITIES.values()))
    max_sparse_gap = (frame_count - 1 - _DENSE_STEP_COUNT * camera_gap) / (STEP_COUNT - _DENSE_STEP_COUNT)
    sparse_gap = min(rng.uniform(3, 7), max_sparse_gap) if rng.random() < 0.85 else 1.0
    gaps = np.full(STEP_COUNT, max(sparse_gap, camera_gap))
    dense_start = rng.integers(_FIRST_DENSE_STEP, STEP_COUNT - _DENSE_STEP_COUNT + 1)
    gaps[dense_start : dense_start + _DENSE_STEP_COUNT] = camera_gap
    if rng.random() < 0.15:
        dropped_frame_counts = (rng.random(STEP_COUNT) < 0.12) * rng.integers(1, 3, STEP_COUNT)
        gaps += camera_gap * dropped_frame_counts
    gaps[0] = 0
    gaps *= min((frame_count - 1) / gaps.sum(), 1)
    return gaps.cumsum() + rng.random() * max(frame_count - 1 - gaps.sum(), 0), np.minimum(gaps, camera_gap)


def _interpolate_poses(sequence: SyntheticSequence, frames: FloatArray) -> tuple[FloatArray, FloatArray, FloatArray]:
    """Return the global rotations, joints and eyes at fractional frame indices."""
    earlier = frames.astype(int).clip(0, len(sequence.joints) - 2)
    fractions = (frames - earlier)[:, None, None]
    start_xyzw, end_xyzw = convert_matrix_to_quaternion(sequence.global_rotations[[earlier, earlier + 1]])
    rotations = convert_quaternion_to_matrix(nlerp_quaternions(start_xyzw, end_xyzw, fractions))
    joints = (1 - fractions) * sequence.joints[earlier] + fractions * sequence.joints[earlier + 1]
    return rotations, joints, joints[:, HEAD] + rotations[:, HEAD] @ sequence.skeleton.eyes_from_head


def _detect_contacts(sequence: SyntheticSequence) -> FloatArray:
    """Return (frames, 4): 1 where a joint of `CONTACT_JOINTS` is low and still."""
    feet = sequence.joints[:, CONTACT_JOINTS]
    is_still = np.linalg.norm(np.gradient(feet, axis=0), axis=-1) * FPS < _MAX_CONTACT_SPEED_M_PER_S
    is_low = feet[..., 1] - sequence.skeleton.joints[CONTACT_JOINTS, 1] < _MAX_CONTACT_LIFT_M
    return np.asarray(is_still & is_low, float)


def _vary_appearance(appearance: SceneAppearance, rng: np.random.Generator) -> None:
    """Add what real footage often has: all-black clothes, strongly colored walls and overexposed floors."""
    if rng.random() < 0.06:
        colors = rng.uniform(0.03, 0.14) * rng.uniform(0.85, 1.15, 6)
        appearance.materials[_CLOTHING_SLOTS, COLOR : SECONDARY_COLOR + 3] = colors
    floor_tint, room_tint = appearance.tints
    if rng.random() < 0.2:
        room_tint *= rng.uniform(0.3, 1.2, 3)
    if rng.random() < 0.08:
        floor_tint *= rng.uniform(1.3, 2.5)


class SequenceSource(Dataset[ArrayDict]):
    """Maps a seed to `group_size` random sequences. With T = 48, each has these arrays:

        global_rotations (T, 24, 3, 3), joints (T, 24, 3), eyes (T, 3), contacts (T, 4), step_s (T,)
        previous_head (T, 3, 3), previous_eyes (T, 3), previous_wrists (T, 2, 3): `camera_step_s` (T,) earlier
        betas (10,), rest_joints (24, 3), eye_height_m (), camera_positions (2, 3)
        appearance, sun_direction (3,), negative_image (128, 128, 3)
        mesh_sizes (2,): its numbers of rows in `vertices` and `faces`, which hold the whole group's meshes

    Args:
        dataset_directory: Holds motion.npz and the source's assets. Only the `train` split is used.
        group_size: The number of sequences for each seed.
    """

    def __init__(self, dataset_directory: Path, group_size: int) -> None:
        if not (dataset_directory / "wardrobe").is_dir():
            raise InputError(
                f"{dataset_directory} has no assets to render from; "
                f"run `egocast dataset SOURCE -o {dataset_directory}`, which keeps what the directory holds"
            )
        self.group_size = group_size
        self.assets = AssetLibrary(dataset_directory)
        extend_backgrounds(self.assets.environment_textures, np.random.default_rng(0))
        entries = load_library(dataset_directory / "motion.npz")
        self._motions = TrainingMotionSampler([entry for entry in entries if entry.split == "train"])
        # Worker processes inherit these limits, without which each would start a thread for every core.
        cv2.setNumThreads(1)
        threadpool_limits(1, "blas")

    def _sample_sequence(self, rng: np.random.Generator) -> tuple[ArrayDict, tuple[NDArray[Any], NDArray[Any]]]:
        clip = self._motions.sample_clip(_MAX_CLIP_FRAMES, rng)
        sequence = assemble_sequence(*sample_training_subject(self.assets, rng), clip, rng)
        if room := sample_room(sequence, rng):
            sequence = replace(sequence, mesh=merge_meshes([sequence.mesh, *room]))
        textures = self.assets.environment_textures
        appearance = sample_appearance(textures, sequence.skin_lightness, rng)
        _vary_appearance(appearance, rng)

        frames, camera_gaps = sample_step_frames(len(clip), rng)
        rotations, joints, eyes = _interpolate_poses(sequence, frames)
        previous_rotations, previous_joints, previous_eyes = _interpolate_poses(sequence, frames - camera_gaps)
        arrays = {
            "global_rotations": rotations,
            "joints": joints,
            "eyes": eyes,
            "contacts": _detect_contacts(sequence)[frames.round().astype(int)],
            "step_s": np.append(INITIAL_STEP_S, np.diff(frames) / FPS),
            "previous_head": previous_rotations[:, HEAD],
            "previous_eyes": previous_eyes,
            "previous_wrists": previous_joints[:, WRISTS],
            "camera_step_s": np.maximum(camera_gaps, 0.1) / FPS,
            "betas": sequence.betas,
            "rest_joints": sequence.skeleton.joints,
            "eye_height_m": sequence.skeleton.eyes[1],
            "camera_positions": sequence.camera_positions,
            "appearance": pack_appearance(appearance),
            "sun_direction": appearance.sun_direction,
            "negative_image": generate_negative_image(CANONICAL_VIEWS["front"].size, textures.rooms, rng),
            "mesh_sizes": (len(sequence.mesh.vertices), len(sequence.mesh.faces)),
        }
        return arrays, pack_mesh(sequence.mesh)

    def __getitem__(self, seed: int) -> ArrayDict:
        rng = np.random.default_rng([4, get_rank(), seed])
        examples, meshes = zip(*(self._sample_sequence(rng) for _ in range(self.group_size)), strict=True)
        vertices, faces = map(np.concatenate, zip(*meshes, strict=True))
        return stack_examples(list(examples)) | {"vertices": vertices, "faces": faces}
