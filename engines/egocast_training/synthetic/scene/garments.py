"""Fits MakeHuman garments to the parametric body."""

import json
from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from scipy.sparse import coo_matrix
from scipy.sparse.csgraph import connected_components

from egocast.array_types import FloatArray, IntArray
from egocast.body.skeleton import (
    HIPS,
    KNEES,
    PELVIS,
    SHOULDERS,
    WRISTS,
    apply_linear_blend_skinning,
    compute_joint_positions,
)
from egocast.errors import InputError
from egocast_engines.body_model import Skeleton, load_body_model
from egocast_training.synthetic.render.mesh import MaterialSlot, RenderMesh
from egocast_training.synthetic.render.texture_banks import TextureBank

HELPERS_FILE = Path(__file__).parents[2] / "assets" / "helpers.npz"
"""The MakeHuman helper vertices, which garments refer to and the served body omits."""

_SLOT_OF_KIND = {
    "outfits": MaterialSlot.TOP,
    "tops": MaterialSlot.TOP,
    "dresses": MaterialSlot.TOP,
    "bottoms": MaterialSlot.BOTTOM,
    "coats": MaterialSlot.COAT,
    "shoes": MaterialSlot.SHOES,
    "hair": MaterialSlot.HAIR,
    "hats": MaterialSlot.HAIR,
}
_CLOTHING_KINDS = ("outfits", "tops", "bottoms", "dresses")
_KIND_COMBINATIONS = [["outfits"], ["tops", "bottoms"], ["dresses"], ["bottoms"]]
_KIND_COMBINATION_PROBABILITIES = [0.66, 0.19, 0.14, 0.01]
_SHORT_SLEEVE_PROBABILITY = 0.3
_SHORT_HEM_PROBABILITY = 0.12
_WAIST_ABOVE_PELVIS_M = 0.03
_HEM_OVERLAP_M = 0.06
"""The skin continues this far under a shortened sleeve or hem."""
_MIN_NORMAL_OFFSET_M = 0.005
"""Prevents the skin from intersecting the clothing when the shoulders move."""
_MAX_EXTRA_NORMAL_OFFSET_M = 0.02


@dataclass(frozen=True)
class Garment:
    """One entry of the library. A skin has no arrays."""

    kind: str
    texture: int
    """The index into `GarmentLibrary.textures`."""
    arrays: dict[str, FloatArray]


def _find_trouser_faces(mesh: RenderMesh, waist_y: float) -> IntArray:
    """Return the faces of an outfit's connected components below the waist. A one-piece outfit is split by height."""
    edges = mesh.faces.ravel(), np.roll(mesh.faces, 1, axis=1).ravel()
    adjacency = coo_matrix((np.ones(mesh.faces.size), edges), (len(mesh.vertices), len(mesh.vertices)))
    _, components = connected_components(adjacency)
    component_y = np.bincount(components, mesh.vertices[:, 1]) / np.bincount(components)
    face_y = mesh.compute_face_centers()[:, 1]
    is_in_low_component = component_y[components[mesh.faces[:, 0]]] < waist_y
    is_below_thighs = face_y < waist_y - 0.35
    return np.flatnonzero((is_in_low_component | is_below_thighs) & (face_y < waist_y + 0.09))


def _sample_garment_lengths(skeleton: Skeleton, rng: np.random.Generator) -> tuple[float, float]:
    """Return the maximum |x| of the sleeves and the minimum y of the hem, in the T-pose. Infinity is uncropped."""
    shoulder_x, wrist_x = skeleton.joints[[SHOULDERS[0], WRISTS[0]], 0]
    hip_y, knee_y = skeleton.joints[[HIPS[0], KNEES[0]], 1]
    sleeve_x = rng.uniform(shoulder_x + 0.06, wrist_x - 0.05) if rng.random() < _SHORT_SLEEVE_PROBABILITY else np.inf
    hem_y = rng.uniform(knee_y - 0.2, hip_y - 0.2) if rng.random() < _SHORT_HEM_PROBABILITY else -np.inf
    return sleeve_x, hem_y


class GarmentLibrary:
    """The garments and skins that a directory's index.json lists.

    Attributes:
        garments: Each garment by its name.
        names: The names of the garments of each kind.
        textures: The textures of all garments.
    """

    def __init__(self, directory: Path) -> None:
        index_path = directory / "index.json"
        if not index_path.exists():
            raise InputError(f"{directory} has no index.json")
        index = json.loads(index_path.read_bytes())
        self.textures = TextureBank([directory / asset["texture"] for asset in index.values()])
        self.garments: dict[str, Garment] = {}
        self.names: dict[str, list[str]] = defaultdict(list)
        for texture, (name, asset) in enumerate(index.items(), 1):
            arrays = dict(np.load(directory / asset["mesh"])) if "mesh" in asset else {}
            self.garments[name] = Garment(asset["kind"], texture, arrays)
            self.names[asset["kind"]].append(name)

        # Garments index MakeHuman's base mesh, which consists of the body and the helper vertices.
        self._body = body = load_body_model()
        with np.load(HELPERS_FILE) as helpers:
            order = np.argsort(np.concatenate([body.base_mesh_indices, helpers["base_ids"]]))
            self._template = np.concatenate([body.v_template, helpers["v_template"]], dtype=np.float32)[order]
            self._shapedirs = np.concatenate([body.shapedirs, helpers["shapedirs"]], dtype=np.float32)[order]
            self._weights = np.concatenate([body.weights, helpers["weights"]], dtype=np.float32)[order]
            self._t_from_a_pose = helpers["t_from_a_pose"]

    def sample_garment_names(self, rng: np.random.Generator, coat_probability: float = 0.06) -> list[str]:
        """Return the name of a skin, followed by those of a plausible set of garments."""
        clothing_kinds = _KIND_COMBINATIONS[rng.choice(len(_KIND_COMBINATIONS), p=_KIND_COMBINATION_PROBABILITIES)]
        probabilities = {"shoes": 0.92, "hair": 0.9, "coats": coat_probability, "hats": 0.04}
        optional_kinds = [kind for kind, probability in probabilities.items() if rng.random() < probability]
        kinds = ["skins", *clothing_kinds, *optional_kinds]
        return [str(rng.choice(self.names[kind])) for kind in kinds if self.names[kind]]

    def fit_garments(
        self, betas: FloatArray, names: list[str], rng: np.random.Generator | None = None
    ) -> list[RenderMesh]:
        """Return the uncovered part of the body, followed by each garment.

        Args:
            betas: (10,) body shape coefficients.
            names: A skin, followed by garments.
            rng: If given, randomizes the lengths and the looseness of the clothing.
        """
        skin, *garments = (self.garments[name] for name in names)
        skeleton = self._body.compute_skeleton(betas)
        t_pose = self._template + self._shapedirs @ betas.astype(np.float32)
        a_from_t_pose = self._t_from_a_pose.swapaxes(1, 2)
        a_pose_joints = compute_joint_positions(a_from_t_pose, skeleton.joints, skeleton.joints[PELVIS])
        a_pose = apply_linear_blend_skinning(t_pose, self._weights, skeleton.joints, a_from_t_pose, a_pose_joints)
        is_hidden = np.zeros(len(t_pose), bool)
        meshes = []
        for garment in garments:
            mesh = self._fit_garment(garment, t_pose, a_pose)
            if garment.kind == "outfits":
                waist_y = skeleton.joints[PELVIS, 1] + _WAIST_ABOVE_PELVIS_M
                mesh.face_slot[_find_trouser_faces(mesh, waist_y)] = MaterialSlot.BOTTOM
            covered_vertices = garment.arrays["delete"].astype(int)
            is_clothing = garment.kind in _CLOTHING_KINDS
            offset_m = _MIN_NORMAL_OFFSET_M if is_clothing else 0.0
            if rng is not None and is_clothing:
                sleeve_x, hem_y = _sample_garment_lengths(skeleton, rng)
                x, y, _ = mesh.compute_face_centers().T
                mesh = mesh.select_faces((np.abs(x) < sleeve_x) & (y > hem_y))
                x, y, _ = t_pose[covered_vertices].T
                is_still_covered = (np.abs(x) < sleeve_x - _HEM_OVERLAP_M) & (y > hem_y + _HEM_OVERLAP_M)
                covered_vertices = covered_vertices[is_still_covered]
                offset_m += _MAX_EXTRA_NORMAL_OFFSET_M * rng.random() ** 3
            is_hidden[covered_vertices] = True
            meshes.append(replace(mesh, vertices=mesh.vertices + mesh.normals * offset_m))

        body = self._body
        body_vertices = t_pose[body.base_mesh_indices]
        body_mesh = RenderMesh.from_dense_weights(
            body_vertices, body.weights, body.faces, body.uv[body.face_uv], skin.texture, MaterialSlot.SKIN
        )
        is_face_hidden = is_hidden[body.base_mesh_indices][body.faces].all(1)
        return [body_mesh.select_faces(np.asarray(~is_face_hidden)), *meshes]

    def _fit_garment(self, garment: Garment, t_pose: FloatArray, a_pose: FloatArray) -> RenderMesh:
        """Fit a garment to the base mesh, whose vertices (V, 3) are given in both poses.

        Each garment vertex is a barycentric combination of three base vertices, plus an offset that is defined in
        the A-pose. Along each axis, the offsets scale with the distance between two reference vertices.
        """
        arrays = garment.arrays
        base_indices = arrays["ref"].astype(int)
        barycentric_weights = arrays["bary"][:, :, None]
        scale_starts, scale_ends = arrays["scale_idx"].astype(int).T
        lengths = np.abs(a_pose[scale_starts, range(3)] - a_pose[scale_ends, range(3)])
        scales = np.divide(lengths, arrays["scale_len"], out=np.ones(3), where=arrays["scale_len"] > 0)
        offsets = arrays["offset"] * scales
        weights = (self._weights[base_indices] * barycentric_weights.clip(0)).sum(1) + 1e-9
        rotations = np.tensordot(weights / weights.sum(1, keepdims=True), self._t_from_a_pose, 1)
        vertices = (t_pose[base_indices] * barycentric_weights).sum(1) + (rotations @ offsets[:, :, None])[:, :, 0]
        flipped_uv = arrays["vt"] * (1, -1) + (0, 1)
        face_uv = flipped_uv[arrays["ft"].astype(int)]
        slot = _SLOT_OF_KIND[garment.kind]
        return RenderMesh.from_dense_weights(vertices, weights, arrays["f"].astype(int), face_uv, garment.texture, slot)
