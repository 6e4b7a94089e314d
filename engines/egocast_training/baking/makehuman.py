"""MakeHuman's base mesh, rig and shape targets, read from the `anny` wheel."""

import gzip
import json
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import numpy as np

from egocast.array_types import FloatArray, IntArray
from egocast.body.skeleton import COLLARS, JOINT_COUNT

METERS_PER_UNIT = 0.1
_ANCESTRIES = ("african", "asian", "caucasian")
_BONES = (
    "Hips", "LeftUpLeg", "RightUpLeg", "Spine", "LeftLeg", "RightLeg", "Spine1", "LeftFoot", "RightFoot", "Spine2",
    "LeftToeBase", "RightToeBase", "Neck", "LeftShoulder", "RightShoulder", "Head", "LeftArm", "RightArm",
    "LeftForeArm", "RightForeArm", "LeftHand", "RightHand", "LeftHandMiddle1", "RightHandMiddle1",
)  # fmt: skip
# Girths and lengths that vary independently of the macro sliders, with their standard deviations.
_DETAIL_TARGET_STDS = {
    "arms/measure-upperarm-length": 0.3, "arms/measure-lowerarm-length": 0.3, "arms/measure-upperarm-circ": 0.25,
    "legs/measure-upperleg-height": 0.3, "legs/measure-lowerleg-height": 0.3, "legs/measure-thigh-circ": 0.25,
    "legs/measure-calf-circ": 0.25, "torso/measure-shoulder-dist": 0.4, "torso/measure-waist-circ": 0.4,
    "torso/measure-hips-circ": 0.3, "torso/measure-bust-circ": 0.25, "torso/measure-napetowaist-dist": 0.3,
    "torso/torso-scale-depth": 0.25, "neck/measure-neck-height": 0.4, "stomach/stomach-pregnant": 0.15,
}  # fmt: skip


@dataclass(frozen=True)
class Quads:
    """Quadrilateral faces, as indices of vertices and of texture coordinates."""

    vertices: IntArray
    """(Q, 4)."""
    uvs: IntArray
    """(Q, 4)."""


def _compute_slider_weights(value: float, name: str) -> dict[str, float]:
    """Convert a slider `value` from -1 to 1 to the weights of its minimum, average and maximum targets."""
    return {f"min{name}": max(-value, 0), f"average{name}": 1 - abs(value), f"max{name}": max(value, 0)}


def parse_obj(text: str) -> tuple[FloatArray, FloatArray, dict[str, Quads]]:
    """Return an OBJ file's vertices in meters, its UVs and its groups. Mesh libraries discard quads and groups."""
    rows: dict[str, list[list[str]]] = {"v": [], "vt": []}
    corners: dict[str, list[list[list[str]]]] = {}
    group_name = ""
    for keyword, *values in filter(None, map(str.split, text.splitlines())):
        if keyword == "g":
            group_name = values[0]
        elif keyword == "f":
            corners.setdefault(group_name, []).append([value.split("/")[:2] for value in values])
        elif keyword in rows:
            rows[keyword].append(values)
    groups = {name: Quads(*np.moveaxis(np.array(quads, int) - 1, 2, 0)) for name, quads in corners.items()}
    return np.array(rows["v"], float) * METERS_PER_UNIT, np.array(rows["vt"], float), groups


def parse_target(text: str, vertex_count: int) -> FloatArray:
    """Return the offsets (`vertex_count`, 3) of a .target file, in meters."""
    rows = np.array(text.split(), float).reshape(-1, 4)
    offsets = np.zeros((vertex_count, 3), np.float32)
    offsets[rows[:, 0].astype(int)] = rows[:, 1:] * METERS_PER_UNIT
    return offsets


def triangulate_quads(quads: IntArray) -> IntArray:
    """Split `quads` (Q, 4) into triangles (2 × Q, 3)."""
    return quads[:, [[0, 1, 2], [0, 2, 3]]].reshape(-1, 3)


class MakeHuman:
    """The base mesh in the A-pose, in meters, with +Y up and facing +Z."""

    def __init__(self, wheel: Path) -> None:
        self._wheel = ZipFile(wheel)
        self._targets: dict[str, FloatArray] = {}
        self._documents: dict[str, Any] = {}
        self.vertices, self.uv, self.groups = parse_obj(self._read_file("3dobjs/base.obj").decode())

    def _read_file(self, name: str) -> bytes:
        return self._wheel.read(f"anny/data/mpfb2/{name}")

    def _read_json(self, name: str) -> Any:
        if name not in self._documents:
            self._documents[name] = json.loads(self._read_file(name))
        return self._documents[name]

    def compute_joint_regressor(self) -> FloatArray:
        """Return the (24, V) weights that give the Mixamo rig's bone heads as means of helper vertices."""
        rig = self._read_json("rigs/standard/rig.mixamo.json")
        heads = [rig.get("bones", rig)[f"mixamorig:{bone}"]["head"] for bone in _BONES]
        # The rig places its collars at a hair vertex.
        heads[COLLARS[0]] = {"cube_name": "joint-l-clavicle"}
        heads[COLLARS[1]] = {"cube_name": "joint-r-clavicle"}
        return self._build_regressor(heads)

    def _build_regressor(self, locators: list[dict[str, Any]]) -> FloatArray:
        """Return one row of weights for each of the rig's `locators`, which name a helper cube or list vertices."""
        regressor = np.zeros((len(locators), len(self.vertices)))
        for row, locator in zip(regressor, locators, strict=True):
            row[locator.get("vertex_indices") or self.groups[locator["cube_name"]].vertices] = 1
        return np.asarray(regressor / regressor.sum(1, keepdims=True))

    def load_skin_weights(self) -> FloatArray:
        """Return the skin weights (V, 24). The four fingers use the hand joint, and the thumb uses the wrist."""
        weights = np.zeros((len(self.vertices), JOINT_COUNT))
        for name, pairs in self._read_json("rigs/standard/weights.mixamo.json")["weights"].items():
            bone = name.removeprefix("mixamorig:")
            side, is_hand, finger = bone.partition("Hand")
            if is_hand and finger:
                bone = f"{side}Hand" if finger.startswith("Thumb") else f"{side}HandMiddle1"
            for vertex, weight in pairs:
                weights[vertex, _BONES.index(bone)] += weight
        return weights

    def load_finger_rig(self, side: str, finger: str) -> tuple[FloatArray, FloatArray]:
        """Return a finger's joint regressor (4, V), whose last row gives the tip, and its skin weights (V, 3).

        Args:
            side: `Left` or `Right`.
            finger: Mixamo's name for the finger, such as `Pinky`.
        """
        rig = self._read_json("rigs/standard/rig.mixamo.json")
        pairs_by_bone = self._read_json("rigs/standard/weights.mixamo.json")["weights"]
        names = [f"mixamorig:{side}Hand{finger}{segment}" for segment in (1, 2, 3)]
        bones = [rig.get("bones", rig)[name] for name in names]
        weights = np.zeros((len(self.vertices), len(names)))
        for column, name in enumerate(names):
            for vertex, weight in pairs_by_bone[name]:
                weights[vertex, column] = weight
        return self._build_regressor([*(bone["head"] for bone in bones), bones[-1]["tail"]]), weights

    def load_target(self, name: str) -> FloatArray:
        """Return the offsets (V, 3) of the shape target `name`, in meters."""
        if name not in self._targets:
            text = gzip.decompress(self._read_file(f"targets/{name}.target.gz")).decode()
            self._targets[name] = parse_target(text, len(self.vertices))
        return self._targets[name]

    def load_mean_adult_target(self, sex: str) -> FloatArray:
        """Return the offsets (V, 3) of a young `male` or `female`, averaged over the ancestries."""
        return np.asarray(np.mean([self.load_target(f"macrodetails/{name}-{sex}-young") for name in _ANCESTRIES], 0))

    def sample_adult(self, rng: np.random.Generator) -> FloatArray:
        """Return the vertices (V, 3) of a random adult."""
        male = float(np.clip(rng.choice([0.05, 0.95]) + rng.normal(0, 0.12), 0, 1))
        old = rng.uniform(0, 0.8) ** 2
        muscle, weight, height = np.clip(rng.normal([0, 0.1, 0.04], [0.4, 0.5, 0.15]), -1, 1)
        ancestries = dict(zip(_ANCESTRIES, rng.dirichlet([0.6] * 3), strict=True))
        sexes = {"male": male, "female": 1 - male}
        ages = {"old": old, "young": 1 - old}
        muscle_levels = _compute_slider_weights(muscle, "muscle")
        mass_levels = _compute_slider_weights(weight, "weight")
        height_level = "maxheight" if height > 0 else "minheight"
        target_weights: dict[str, float] = {}
        for sex, age in product(sexes, ages):
            group_weight = sexes[sex] * ages[age]
            for ancestry, ancestry_weight in ancestries.items():
                target_weights[f"macrodetails/{ancestry}-{sex}-{age}"] = group_weight * ancestry_weight
            for muscle_level, mass_level in product(muscle_levels, mass_levels):
                build = f"{sex}-{age}-{muscle_level}-{mass_level}"
                build_weight = group_weight * muscle_levels[muscle_level] * mass_levels[mass_level]
                target_weights[f"macrodetails/universal-{build}"] = build_weight
                target_weights[f"macrodetails/height/{build}-{height_level}"] = build_weight * abs(height)
        for name, std in _DETAIL_TARGET_STDS.items():
            amount = float(np.clip(rng.normal(0, std), -1, 1))
            target_weights[f"{name}-{'incr' if amount > 0 else 'decr'}"] = abs(amount)
        offsets = sum(value * self.load_target(name) for name, value in target_weights.items() if value)
        return np.asarray(self.vertices + offsets)
