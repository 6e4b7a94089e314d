"""The open body model, in SMPL's layout: a mesh and a skeleton for any ten shape coefficients.

In shapes, V is the number of vertices, F of faces, and U of texture coordinates. Lengths are in meters.
"""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from egocast.array_types import FloatArray, IntArray
from egocast.body.skeleton import HEAD, JOINT_COUNT
from egocast_engines import paths

ASSETS_DIRECTORY = paths.ASSETS_DIRECTORY
BODY_MODEL_PATH = ASSETS_DIRECTORY / "body.npz"
SHAPE_COUNT = 10
HEADSET_FROM_HEAD_JOINT = np.diag([-1.0, 1.0, -1.0])
"""(3, 3): the body faces +Z and the headset faces −Z. This rotation is its own inverse."""
HINGE_AXES = np.array([[0, -1, 0], [0, 1, 0], [1, 0, 0], [1, 0, 0]], float)
"""(4, 3): the flexion axis of each joint in `ELBOWS + KNEES`, in the T-pose."""

_EYES_LANDMARK = JOINT_COUNT
_CROWN_LANDMARK = JOINT_COUNT + 1


@dataclass(frozen=True, eq=False)
class Skeleton:
    """One subject's skeleton in the T-pose, with the soles at y = 0.

    Attributes:
        joints: Joint positions, (24, 3).
        eyes: The midpoint of the eyes, which is the headset's origin, (3,).
        height_m: The height of the crown.
    """

    joints: FloatArray
    eyes: FloatArray
    height_m: float

    @property
    def eyes_from_head(self) -> FloatArray:
        """The offset (3,) from the head joint to the eyes, in the head joint's axes."""
        offset: FloatArray = self.eyes - self.joints[HEAD]
        return offset

    def compute_headset_transform(
        self, global_rotations: FloatArray, joints: FloatArray
    ) -> tuple[FloatArray, FloatArray]:
        """Return the headset's rotation (3, 3) and position (3,) in the world.

        Args:
            global_rotations: The pose's global joint rotations, (24, 3, 3).
            joints: The pose's joint positions, (24, 3).
        """
        head_rotation = global_rotations[HEAD]
        position = joints[HEAD] + head_rotation @ self.eyes_from_head
        return head_rotation @ HEADSET_FROM_HEAD_JOINT, position

    def transform_to_headset(self, points: FloatArray, global_rotations: FloatArray, joints: FloatArray) -> FloatArray:
        """Transform world `points` (..., 3) to the frame of the headset that `compute_headset_transform` returns."""
        rotation, position = self.compute_headset_transform(global_rotations, joints)
        return (points - position) @ rotation


@dataclass(frozen=True, eq=False)
class BodyModel:
    """A linear shape model with skinning weights. The first four attributes have SMPL's names and layout.

    Attributes:
        v_template: Vertices of the mean shape, (V, 3).
        shapedirs: Vertex offsets per unit of each shape coefficient, (V, 3, 10).
        J_regressor: The linear map from vertices to joints, (24, V).
        weights: Skinning weights, (V, 24).
        faces: Vertex indices, (F, 3).
        uv: Texture coordinates, with v down as in glTF, (U, 2).
        face_uv: Indices into `uv`, (F, 3).
        coarse_face_uv: Indices into `uv` for the faces of the second level of detail.
        eyeball_indices: Indices of the eyeballs' vertices.
        base_mesh_indices: Each vertex's index in MakeHuman's base mesh, which garments refer to, (V,).
    """

    v_template: FloatArray
    shapedirs: FloatArray
    J_regressor: FloatArray
    weights: FloatArray
    faces: IntArray
    uv: FloatArray
    face_uv: IntArray
    coarse_face_uv: IntArray
    eyeball_indices: IntArray
    base_mesh_indices: IntArray

    def compute_vertices(self, betas: FloatArray) -> FloatArray:
        """Return the T-pose vertices (V, 3) for the shape coefficients `betas` (10,)."""
        return self.v_template + self.shapedirs @ betas.astype(np.float32)

    @cached_property
    def landmark_basis(self) -> FloatArray:
        """(26, 3, 11): the joints, the eyes and the crown, as a constant and one term per shape coefficient."""
        eyes_regressor = np.zeros(len(self.v_template), np.float32)
        eyes_regressor[self.eyeball_indices] = 1 / len(self.eyeball_indices)
        crown_regressor = np.zeros(len(self.v_template), np.float32)
        crown_regressor[self.v_template[:, 1].argmax()] = 1
        regressor = np.vstack([self.J_regressor, eyes_regressor, crown_regressor])
        vertex_basis = np.concatenate([self.v_template[:, :, None], self.shapedirs], 2)
        return np.tensordot(regressor, vertex_basis, 1).astype(float)

    def compute_skeleton(self, betas: FloatArray) -> Skeleton:
        """Return the skeleton for the shape coefficients `betas` (10,)."""
        landmarks = self.landmark_basis[:, :, 0] + self.landmark_basis[:, :, 1:] @ betas
        return Skeleton(landmarks[:JOINT_COUNT], landmarks[_EYES_LANDMARK], landmarks[_CROWN_LANDMARK, 1])


@cache
def load_body_model() -> BodyModel:
    """Return the packaged body model, which is read once per process."""
    with np.load(BODY_MODEL_PATH) as arrays:
        return BodyModel(
            v_template=arrays["v_template"].astype(np.float32),
            shapedirs=arrays["shapedirs"].astype(np.float32),
            J_regressor=arrays["J_regressor"].astype(np.float32),
            weights=arrays["weights"].astype(np.float32),
            faces=arrays["f"].astype(np.int32),
            uv=arrays["uv"].astype(np.float32),
            face_uv=arrays["face_uv"].astype(np.int32),
            coarse_face_uv=arrays["coarse_face_uv"].astype(np.int32),
            eyeball_indices=arrays["eyeballs"].astype(np.int32),
            base_mesh_indices=arrays["base_ids"].astype(np.int32),
        )
