"""Renders the two recordings that are bundled with the package."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from tqdm import tqdm

from egocast.array_types import FloatArray
from egocast.body.skeleton import HEAD, PELVIS
from egocast_engines.body_model import SHAPE_COUNT, load_body_model
from egocast_engines.tracker.features import REFERENCE_CAMERA_POSITIONS, compute_world_from_heading
from egocast_training.motion.augmentation import constrain_clip
from egocast_training.motion.bvh_reader import read_bvh
from egocast_training.motion.clip import FPS
from egocast_training.motion.retarget import retarget_motion
from egocast_training.synthetic.recording_writer import write_recording
from egocast_training.synthetic.render.materials import create_material, sample_appearance
from egocast_training.synthetic.render.mesh import MaterialSlot, merge_meshes
from egocast_training.synthetic.scene.sequence import AssetLibrary, SyntheticSequence

_DURATION_S = 6


@dataclass(frozen=True)
class _SampleConfig:
    motion_file_name: str
    start_s: float
    first_beta: float
    skin_lightness: float
    garments: list[str]
    colors: dict[MaterialSlot, tuple[float, float, float]]
    seed: int


# Both motions are in the `val` split, so the tracker was not trained on them.
_SAMPLE_CONFIGS = {
    "presenting": _SampleConfig(
        "cmu_18_08.bvh.gz", 8, 0.6, 0.8, ["young_caucasian_male", "male_casualsuit06", "shoes01", "short02"],
        {MaterialSlot.TOP: (0.1, 0.55, 0.52), MaterialSlot.BOTTOM: (0.2, 0.22, 0.3),
         MaterialSlot.SHOES: (0.3, 0.2, 0.14), MaterialSlot.HAIR: (0.25, 0.16, 0.1)},
        seed=3,
    ),
    "explaining": _SampleConfig(
        "cmu_18_10.bvh.gz", 0, -0.6, 0.3, ["young_african_female", "female_casualsuit01", "shoes05", "short03"],
        {MaterialSlot.TOP: (0.9, 0.62, 0.15), MaterialSlot.BOTTOM: (0.22, 0.34, 0.56),
         MaterialSlot.SHOES: (0.9, 0.9, 0.9), MaterialSlot.HAIR: (0.06, 0.05, 0.05)},
        seed=11,
    ),
}  # fmt: skip


def _center_motion(global_rotations: FloatArray, joints: FloatArray) -> tuple[FloatArray, FloatArray]:
    """Transform T poses so that, on average, the pelvis is above the origin and the head faces -Z."""
    rotation = compute_world_from_heading(global_rotations[:, HEAD].mean(0)).T * [[-1], [1], [-1]]
    return rotation @ global_rotations, (joints - joints[:, PELVIS].mean(0) * (1, 0, 1)) @ rotation.T


def render_bundled_samples(source_directory: Path, output_directory: Path) -> None:
    """Write each recording to a subdirectory of `output_directory`, from the assets in `source_directory`."""
    assets = AssetLibrary(source_directory)
    for name, config in tqdm(_SAMPLE_CONFIGS.items(), "rendering", unit="recording"):
        betas = np.eye(SHAPE_COUNT)[0] * config.first_beta
        skeleton = load_body_model().compute_skeleton(betas)
        clip, _ = retarget_motion(read_bvh(source_directory / "motion" / config.motion_file_name))
        clip = clip.resample_frames(config.start_s * FPS + np.arange(_DURATION_S * FPS))
        global_rotations, joints = _center_motion(*constrain_clip(clip).compute_grounded_poses(skeleton.joints))
        mesh = merge_meshes(assets.garment_library.fit_garments(betas, config.garments))
        appearance = sample_appearance(
            assets.environment_textures, config.skin_lightness, np.random.default_rng(config.seed)
        )
        for slot, color in config.colors.items():
            appearance.materials[slot] = create_material(np.array(color), detail=0.25, fold_depth=0.15)
        sequence = SyntheticSequence(
            mesh, skeleton, betas, config.skin_lightness, REFERENCE_CAMERA_POSITIONS, global_rotations, joints
        )
        write_recording(output_directory / name, sequence, appearance, assets, FPS)
