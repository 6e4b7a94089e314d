"""Converts artist-made clothed characters from 3ds Max Biped rigs to the SMPL skeleton."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from egocast.array_types import FloatArray
from egocast.body.skeleton import ANKLES, JOINT_COUNT, NECK, PELVIS, SHOULDERS, WRISTS, build_dense_weights
from egocast_engines.body_model import SHAPE_COUNT, Skeleton, load_body_model
from egocast_training.motion.t_pose import convert_to_t_pose
from egocast_training.synthetic.render.mesh import WHITE_TEXTURE_INDEX, MaterialSlot, RenderMesh

_BIPED_BONES = (
    "Pelvis", "L Thigh", "R Thigh", "Spine", "L Calf", "R Calf", "Spine1", "L Foot", "R Foot", "Spine2", "L Toe0",
    "R Toe0", "Neck", "L Clavicle", "R Clavicle", "Head", "L UpperArm", "R UpperArm", "L Forearm", "R Forearm",
    "L Hand", "R Hand", "L Finger2", "R Finger2",
)  # fmt: skip
"""The bone that corresponds to each SMPL joint."""
_LONG_SLEEVE_PROBABILITY = 0.55
_SHORTS_PROBABILITY = 0.25
_JOINT_STD_M = 0.03
_EYE_STD_M = 0.003


@dataclass(frozen=True)
class RiggedCharacter:
    """An untextured character in the T-pose."""

    mesh: RenderMesh
    skeleton: Skeleton

    def sample_variant(self, rng: np.random.Generator) -> "RiggedCharacter":
        """Return a randomly scaled copy whose faces have material slots according to their positions."""
        joints = self.skeleton.joints
        eyes = self.skeleton.eyes
        x, y, z = self.mesh.compute_face_centers().T
        shoulder_x, wrist_x = joints[[SHOULDERS[0], WRISTS[0]], 0]
        sleeve_x = (
            wrist_x - 0.01 if rng.random() < _LONG_SLEEVE_PROBABILITY else rng.uniform(shoulder_x + 0.05, wrist_x)
        )
        hem_y = rng.uniform(0.25, 0.65) if rng.random() < _SHORTS_PROBABILITY else 0
        collar_y = joints[NECK, 1] + 0.02 - rng.uniform(0.2, 1.2) * (z - joints[NECK, 2]).clip(0)
        is_scalp = (y - eyes[1] > 0.07 + 0.9 * (z - eyes[2])) & (y > collar_y)
        is_face_or_neck = (y > collar_y) & (np.abs(x) < 0.09)
        # A face gets the slot of the first region that contains it.
        regions = {
            MaterialSlot.HAIR: (self.mesh.face_slot == MaterialSlot.HAIR) | is_scalp,
            MaterialSlot.SHOES: y < joints[ANKLES[0], 1] + rng.uniform(-0.01, 0.06),
            MaterialSlot.SKIN: (np.abs(x) > sleeve_x) | (y < hem_y) | is_face_or_neck,
            MaterialSlot.BOTTOM: y < joints[PELVIS, 1] + rng.uniform(-0.08, 0.15),
        }
        slots = np.select(list(regions.values()), list(map(int, regions)), MaterialSlot.TOP)
        scale = rng.uniform(0.88, 1.07) * np.array([rng.uniform(0.92, 1.06), 1, rng.uniform(0.92, 1.12)])
        mesh = replace(self.mesh, vertices=self.mesh.vertices * scale, face_slot=slots)
        return RiggedCharacter(mesh, Skeleton(joints * scale, eyes * scale, self.skeleton.height_m * scale[1]))

    def fit_betas(self) -> FloatArray:
        """Return the shape coefficients (10,) that best match the x and y of this character's joints and eyes."""
        landmarks = np.vstack([self.skeleton.joints, self.skeleton.eyes])[:, :2]
        basis = load_body_model().landmark_basis[: len(landmarks), :2]
        weights = 1 / np.array([*[_JOINT_STD_M] * JOINT_COUNT, _EYE_STD_M])[:, None]
        weighted_directions = (basis[:, :, 1:] * weights[:, :, None]).reshape(-1, SHAPE_COUNT)
        # The identity rows are a standard normal prior.
        system = np.vstack([weighted_directions, np.eye(SHAPE_COUNT)])
        targets = np.append((landmarks - basis[:, :, 0]) * weights, np.zeros(SHAPE_COUNT))
        return np.linalg.lstsq(system, targets)[0]


def _map_bone_to_smpl_joint(bone: int, names: list[str], parents: list[int]) -> int:
    """Return the joint for a bone. The thumb uses the wrist, and a bone without a joint uses its parent's."""
    side, is_finger, finger_index = names[bone].partition(" Finger")
    if is_finger:
        return _BIPED_BONES.index(f"{side} Hand" if finger_index.startswith("0") else f"{side} Finger2")
    if names[bone] in _BIPED_BONES:
        return _BIPED_BONES.index(names[bone])
    return _map_bone_to_smpl_joint(parents[bone], names, parents) if parents[bone] >= 0 else PELVIS


def read_character(path: Path) -> RiggedCharacter:
    """Read a character's .npz file, and convert it to a T-pose on the floor."""
    arrays = dict(np.load(path))
    names = [name.removeprefix("Bip01 ") for name in arrays["joint_names"]]
    smpl_joints = np.array([_map_bone_to_smpl_joint(bone, names, arrays["parents"]) for bone in range(len(names))])
    weights = build_dense_weights(smpl_joints[arrays["skin_index"]], arrays["skin_weight"])
    joints = arrays["joints"][[names.index(bone) for bone in _BIPED_BONES]].astype(float)
    eyes = arrays["joints"][[names.index("LEye"), names.index("REye")]].mean(0)
    vertices, joints = convert_to_t_pose(arrays["vertices"], weights, joints)
    floor_offset = np.array([0, -vertices[:, 1].min(), 0])
    mesh = RenderMesh.from_dense_weights(
        vertices + floor_offset, weights, arrays["faces"], arrays["face_uv"], WHITE_TEXTURE_INDEX, MaterialSlot.TOP
    )
    is_hair_card = np.char.endswith(arrays["materials"], "_opacity")[arrays["face_material"]]
    mesh.face_slot[is_hair_card] = MaterialSlot.HAIR
    return RiggedCharacter(mesh, Skeleton(joints + floor_offset, eyes + floor_offset, float(mesh.vertices[:, 1].max())))
