"""Samples sequences: one clothed subject with a headset, in motion for a few seconds."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from egocast.array_types import FloatArray
from egocast.body.skeleton import HANDS, PELVIS
from egocast.rotations import convert_rotvec_to_matrix
from egocast_engines.body_model import HEADSET_FROM_HEAD_JOINT, SHAPE_COUNT, Skeleton, load_body_model
from egocast_engines.tracker.features import REFERENCE_CAMERA_POSITIONS
from egocast_training.motion.clip import FPS, MotionClip
from egocast_training.synthetic.render.materials import SceneAppearance
from egocast_training.synthetic.render.mesh import RenderMesh, merge_meshes
from egocast_training.synthetic.render.renderer import Scene
from egocast_training.synthetic.render.texture_banks import EnvironmentTextures
from egocast_training.synthetic.scene import props
from egocast_training.synthetic.scene.garments import GarmentLibrary
from egocast_training.synthetic.scene.rigged_characters import read_character

_CAMERA_POSITION_STD_M = np.array([[0.022, 0.015, 0.02], [0.022, 0.025, 0.025]])
_RIGGED_CHARACTER_PROBABILITY = 0.3
_BETA_STDS = [0.8, *[1] * (SHAPE_COUNT - 1)]
_MAX_BETA = 2.4


class AssetLibrary:
    """The contents of a source directory's `wardrobe/`, `photos/` and optional `people/`."""

    def __init__(self, directory: Path) -> None:
        self.garment_library = GarmentLibrary(directory / "wardrobe")
        self.environment_textures = EnvironmentTextures(directory / "photos")
        self.characters = [read_character(path) for path in sorted((directory / "people").glob("*.npz"))]


@dataclass(frozen=True)
class SyntheticSequence:
    """A subject and T frames of motion. Positions are in meters."""

    mesh: RenderMesh
    """The clothed subject and the props."""
    skeleton: Skeleton
    betas: FloatArray
    skin_lightness: float
    camera_positions: FloatArray
    """(2, 3): the front and back cameras' positions in the headset's axes."""
    global_rotations: FloatArray
    """(T, 24, 3, 3)."""
    joints: FloatArray
    """(T, 24, 3)."""

    def get_headset_pose(self, frame: int) -> tuple[FloatArray, FloatArray]:
        """Return the headset's rotation (3, 3) and position (3,) in the world frame."""
        return self.skeleton.compute_headset_transform(self.global_rotations[frame], self.joints[frame])

    def build_scene(self, frame: int, appearance: SceneAppearance, assets: AssetLibrary) -> Scene:
        """Return the scene at the index `frame`."""
        textures = assets.garment_library.textures
        return Scene(
            self.mesh, self.skeleton.joints, self.global_rotations[frame], self.joints[frame], appearance, textures
        )


def sample_sequence(
    assets: AssetLibrary,
    clip: MotionClip,
    rng: np.random.Generator,
    parametric_body_only: bool = False,
    fps: float = FPS,
) -> SyntheticSequence:
    """Sample a subject who performs `clip`, whose frame rate is `fps`.

    `parametric_body_only` excludes the rigged characters, whose skeletons the body model cannot represent exactly.
    """
    if assets.characters and not parametric_body_only and rng.random() < _RIGGED_CHARACTER_PROBABILITY:
        character = assets.characters[rng.integers(len(assets.characters))].sample_variant(rng)
        return assemble_sequence([character.mesh], character.skeleton, character.fit_betas(), clip, rng, fps)
    betas = sample_betas(rng)
    garment_names = assets.garment_library.sample_garment_names(rng)
    meshes = assets.garment_library.fit_garments(betas, garment_names, rng)
    return assemble_sequence(meshes, load_body_model().compute_skeleton(betas), betas, clip, rng, fps)


def sample_betas(rng: np.random.Generator) -> FloatArray:
    """Sample body shape coefficients (10,)."""
    return (rng.normal(size=SHAPE_COUNT) * _BETA_STDS).clip(-_MAX_BETA, _MAX_BETA)


def assemble_sequence(
    meshes: list[RenderMesh],
    skeleton: Skeleton,
    betas: FloatArray,
    clip: MotionClip,
    rng: np.random.Generator,
    fps: float = FPS,
) -> SyntheticSequence:
    """Animate a subject's `meshes`, and sample the camera positions, accessories, furniture and skin tone."""
    global_rotations, joints = clip.compute_grounded_poses(skeleton.joints, fps)
    finger_curl_rad = rng.uniform(-0.3, 1.2, 2) * rng.random() * (-1, 1)
    global_rotations[:, HANDS] = global_rotations[:, HANDS] @ convert_rotvec_to_matrix(
        finger_curl_rad[:, None] * np.array([0, 0, 1.0])
    )
    camera_positions = REFERENCE_CAMERA_POSITIONS + rng.normal(size=(2, 3)).clip(-2, 2) * _CAMERA_POSITION_STD_M
    front_camera = skeleton.eyes + HEADSET_FROM_HEAD_JOINT @ camera_positions[0]
    accessories = props.sample_accessories(skeleton, front_camera, rng)
    furniture = props.sample_furniture(joints, global_rotations[len(global_rotations) // 2, PELVIS], rng)
    mesh = merge_meshes(meshes + accessories + furniture)
    skin_lightness = rng.random()
    return SyntheticSequence(mesh, skeleton, betas, skin_lightness, camera_positions, global_rotations, joints)
