"""MakeHuman's base mesh in the mean body's shape, and the proxies that are fitted to it."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np

from egocast.array_types import FloatArray, IntArray
from egocast.body.skeleton import HEAD, JOINT_COUNT, NECK, PELVIS, compute_joint_positions
from egocast.rotations import normalize_vectors
from egocast_engines.avatar.character.body_shape import flatten_chest
from egocast_engines.avatar.character.mesh import CharacterMesh
from egocast_engines.avatar.character.rig import RIG_JOINT_COUNT
from egocast_engines.body_model import SHAPE_COUNT, load_body_model
from egocast_engines.mesh_utils import select_top_skin_weights
from egocast_training.baking.character.surface import compute_smooth_normals, find_gaussian_neighbors
from egocast_training.baking.makehuman import METERS_PER_UNIT, MakeHuman, parse_obj, triangulate_quads
from egocast_training.synthetic.scene.garments import HELPERS_FILE

_WEIGHT_NEIGHBOR_COUNT = 64
_WEIGHT_SIGMA_M = 0.022
_CROTCH_Y = 0.76


@dataclass(frozen=True, eq=False)
class Proxy:
    """A mesh whose V vertices are defined relative to the base mesh. A vertex on a UV seam is duplicated.

    Attributes:
        references: Three base vertices for each vertex, (V, 3).
        barycentric: Their weights, (V, 3).
        offsets: Offsets in the A-pose, in meters, (V, 3).
        uv: Texture coordinates, with v down, (V, 2).
        faces: Vertex indices, (F, 3).
    """

    references: IntArray
    barycentric: FloatArray
    offsets: FloatArray
    uv: FloatArray
    faces: IntArray

    @classmethod
    def from_arrays(cls, bindings: FloatArray, faces: IntArray, uv: FloatArray, face_uv: IntArray) -> Self:
        """Create a proxy from `bindings` (N, 9) in a .mhclo file's column order, and `uv` with v up."""
        pairs, split_faces = np.unique(np.stack([faces, face_uv], 2).reshape(-1, 2), axis=0, return_inverse=True)
        references, barycentric, offsets = np.split(bindings[pairs[:, 0]], 3, 1)
        flipped_uv = uv[pairs[:, 1]] * (1, -1) + (0, 1)
        return cls(references.astype(int), barycentric, offsets, flipped_uv, split_faces.reshape(-1, 3))

    def interpolate_values(self, per_base_vertex: FloatArray) -> FloatArray:
        """Interpolate values (B, ...) of the base vertices at this proxy's vertices."""
        return np.asarray(np.einsum("vk,vk...->v...", self.barycentric, per_base_vertex[self.references]))


def limit_weights(weights: FloatArray) -> FloatArray:
    """Keep the four largest of each row of `weights` (V, J), and pad the rows to the rig's joint count."""
    joints, top_weights = select_top_skin_weights(weights)
    limited = np.zeros((len(weights), RIG_JOINT_COUNT))
    np.add.at(limited, (np.arange(len(weights))[:, None], joints), top_weights)
    return limited


def create_rigid_weights(vertex_count: int, joint: int = HEAD) -> FloatArray:
    """Return the skinning weights (`vertex_count`, 56) of vertices that follow only `joint`."""
    return np.tile(np.eye(RIG_JOINT_COUNT)[joint], (vertex_count, 1))


def _blend_transforms(
    weights: FloatArray, rotations: FloatArray, rest_joints: FloatArray, posed_joints: FloatArray
) -> tuple[FloatArray, FloatArray]:
    """Return each vertex's matrix (V, 3, 3) and translation (V, 3) under linear blend skinning."""
    translations = posed_joints - np.matvec(rotations, rest_joints)
    return np.tensordot(weights, rotations, 1), weights @ translations


class BaseMesh:
    """The base mesh's B vertices, helpers included, and the directories of the assets that refer to them.

    Attributes:
        source: The rig and the shape targets.
        character_directory: The large textures, the parts of the face and the expressions.
        wardrobe_directory: The meshes of garments and shoes.
        t_pose: Positions (B, 3) with a flattened chest.
        a_pose: The same in the pose in which the assets were modeled.
        weights: MakeHuman's skinning weights, (B, 24).
    """

    def __init__(self, wheel: Path, character_directory: Path, wardrobe_directory: Path) -> None:
        self.source = MakeHuman(wheel)
        self.character_directory = character_directory
        self.wardrobe_directory = wardrobe_directory
        body = load_body_model()
        with np.load(HELPERS_FILE) as helpers:
            order = np.argsort(np.concatenate([body.base_mesh_indices, helpers["base_ids"]]))
            self.t_pose: FloatArray = np.concatenate([body.v_template, helpers["v_template"]], dtype=float)[order]
            self.weights: FloatArray = np.concatenate([body.weights, helpers["weights"]], dtype=float)[order]
            self._a_from_t_pose = helpers["t_from_a_pose"].swapaxes(1, 2)
        for group in ("body", "helper-tights"):
            indices = np.unique(self.source.groups[group].vertices)
            self.t_pose[indices] = flatten_chest(self.t_pose[indices], self.t_pose[indices])
        self.joints = body.compute_skeleton(np.zeros(SHAPE_COUNT)).joints
        self._a_pose_joints = compute_joint_positions(self._a_from_t_pose, self.joints, self.joints[PELVIS])
        matrices, translations = _blend_transforms(
            self.weights, self._a_from_t_pose.swapaxes(1, 2), self._a_pose_joints, self.joints
        )
        self.a_pose: FloatArray = np.matvec(np.linalg.inv(matrices), self.t_pose - translations)

    def _scale_offsets(self, proxy: Proxy, vertex_pairs: IntArray, lengths_m: FloatArray) -> Proxy:
        """Scale each axis of the offsets by the distance between two base vertices, over its original length."""
        distances_m = np.abs(np.diff(self.a_pose[vertex_pairs.T, range(3)], axis=0)[0])
        scales = np.divide(distances_m, lengths_m, out=np.ones(3), where=lengths_m > 0)
        return replace(proxy, offsets=proxy.offsets * scales)

    def load_wardrobe_proxy(self, name: str) -> Proxy:
        """Read the mesh `name`, such as `shoes/shoes01`, from the wardrobe directory."""
        with np.load(self.wardrobe_directory / f"{name}.npz") as arrays:
            bindings = np.hstack([arrays["ref"], arrays["bary"], arrays["offset"]], dtype=float)
            proxy = Proxy.from_arrays(bindings, arrays["f"], arrays["vt"], arrays["ft"])
            return self._scale_offsets(proxy, arrays["scale_idx"], arrays["scale_len"])

    def load_mhclo_proxy(self, name: str) -> Proxy:
        """Read the .mhclo and .obj files `name`, such as `tongue/tongue01/tongue01`, from the character directory."""
        _, uv, groups = parse_obj((self.character_directory / f"{name}.obj").read_text())
        rows = [line.split() for line in (self.character_directory / f"{name}.mhclo").read_text().splitlines()]
        # A row with only a vertex index is that base vertex itself.
        vertex_rows = [row for row in rows if row and row[0].isdigit()]
        bindings = np.array([row if len(row) > 1 else [*row * 3, 1, 0, 0, 0, 0, 0] for row in vertex_rows], float)
        bindings[:, 6:] *= METERS_PER_UNIT
        faces = triangulate_quads(np.vstack([group.vertices for group in groups.values()]))
        face_uv = triangulate_quads(np.vstack([group.uvs for group in groups.values()]))
        values_by_key = {row[0]: row[1:] for row in rows if row}
        scales = np.array([values_by_key.get(f"{axis}_scale", (0, 0, 0)) for axis in "xyz"], float)
        proxy = Proxy.from_arrays(bindings, faces, uv, face_uv)
        return self._scale_offsets(proxy, scales[:, :2].astype(int), scales[:, 2] * METERS_PER_UNIT)

    def create_skin_proxy(self) -> Proxy:
        """Return the body's own surface, without the eyeballs."""
        skin = self.source.groups["body"]
        bindings = np.zeros((len(self.t_pose), 9))
        bindings[:, :3] = np.arange(len(bindings))[:, None]
        bindings[:, 3] = 1
        return Proxy.from_arrays(
            bindings, triangulate_quads(skin.vertices), self.source.uv, triangulate_quads(skin.uvs)
        )

    def sample_weights(self, points: FloatArray) -> FloatArray:
        """Return smoothed skinning weights (N, 24) at `points` (N, 3). Layers that share them do not intersect."""
        skin_indices = load_body_model().base_mesh_indices

        def separate_legs(positions: FloatArray) -> FloatArray:
            gaps = np.sign(positions[:, 0]) * (_CROTCH_Y + 0.06 - positions[:, 1]).clip(0, 0.1)
            return np.asarray(positions + gaps[:, None] * (1, 0, 0))

        indices, weights = find_gaussian_neighbors(
            separate_legs(points), separate_legs(self.t_pose[skin_indices]), _WEIGHT_NEIGHBOR_COUNT, _WEIGHT_SIGMA_M
        )
        return np.asarray(np.einsum("nk,nkj->nj", weights, self.weights[skin_indices][indices]))

    def sample_garment_weights(self, points: FloatArray) -> FloatArray:
        """Like `sample_weights`, but a collar does not follow the head."""
        weights = self.sample_weights(points)
        weights[:, NECK] += weights[:, HEAD]
        weights[:, HEAD] = 0
        return weights

    def fit_proxy(self, proxy: Proxy, weights: FloatArray | None = None) -> CharacterMesh:
        """Fit `proxy` in the A-pose, and return the T-pose from which skinning reproduces that fit exactly.

        Skinning the A-pose into the T-pose instead would collapse the shoulders twice when the arms hang.

        Args:
            proxy: The mesh.
            weights: Skinning weights (V, 24). The default is `sample_garment_weights`.
        """
        a_pose = proxy.interpolate_values(self.a_pose) + proxy.offsets
        if weights is None:
            base_weights = proxy.interpolate_values(self.weights).clip(0)
            weights = self.sample_garment_weights(self._convert_to_t_pose(a_pose, limit_weights(base_weights))[0])
        weights = limit_weights(weights)
        vertices, inverse_matrices = self._convert_to_t_pose(a_pose, weights)
        normals = normalize_vectors(np.matvec(inverse_matrices, compute_smooth_normals(a_pose, proxy.faces)))
        return CharacterMesh(vertices, vertices, normals, proxy.uv, weights, proxy.faces)

    def _convert_to_t_pose(self, a_pose: FloatArray, weights: FloatArray) -> tuple[FloatArray, FloatArray]:
        matrices, translations = _blend_transforms(
            weights[:, :JOINT_COUNT], self._a_from_t_pose, self.joints, self._a_pose_joints
        )
        inverse_matrices = np.linalg.inv(matrices)
        return np.matvec(inverse_matrices, a_pose - translations), inverse_matrices
