"""An avatar's mesh, read from the GLB that the server builds."""

from dataclasses import dataclass
from itertools import batched
from typing import Any, Self

import numpy as np

from egocast.array_types import FloatArray, IntArray
from egocast.body.glb import Glb
from egocast.body.pose import Pose
from egocast.body.skeleton import ANCESTOR_MATRIX, apply_linear_blend_skinning, build_dense_weights
from egocast.errors import InputError
from egocast.expression.expression import Expression
from egocast.expression.face import EYE_BONE_NAMES, convert_gaze_to_rotvec
from egocast.expression.hand import BONE_NAMES_BY_SIDE, BONES_PER_DIGIT, SIDES
from egocast.expression.hand_retargeting import HandSkeleton


def read_hand_skeletons(nodes: list[dict[str, Any]]) -> tuple[HandSkeleton, ...]:
    """Read both hands from an avatar's glTF nodes, with each wrist at the origin, or none if it lacks a finger bone."""
    nodes_by_name = {node.get("name"): node for node in nodes}
    skeletons = []
    for side in SIDES:
        if not nodes_by_name.keys() >= set(BONE_NAMES_BY_SIDE[side]):
            return ()
        digit_offsets = []
        for names in batched(BONE_NAMES_BY_SIDE[side], BONES_PER_DIGIT):
            bones = [nodes_by_name[name] for name in names]
            digit_offsets.append([*(bone["translation"] for bone in bones), bones[-1]["extras"]["tip"]])
        digit_points = np.cumsum(digit_offsets, axis=1).reshape(-1, 3)
        skeletons.append(HandSkeleton(np.vstack([np.zeros(3), digit_points]), side))
    return tuple(skeletons)


@dataclass(frozen=True, eq=False)
class Avatar:
    """A skinned, textured mesh in the T-pose, with V vertices and F triangles.

    Attributes:
        glb: The glTF 2.0 binary, for an engine that skins on the GPU.
        vertices: Positions in meters, of shape (V, 3).
        normals: Unit vectors of shape (V, 3).
        uvs: Texture coordinates from the top left corner, of shape (V, 2).
        triangles: Vertex indices of shape (F, 3), counterclockwise from outside.
        weights: Skinning weights of shape (V, 24).
        rest_joints: Joint positions in meters, of shape (24, 3).
        texture_jpeg: The base color texture, as a JPEG file.
        betas: The shape coefficients of the body under the clothes, of shape (10,).
        hand_skeletons: The left and the right hand's finger bones. It is empty for an avatar that has none.
    """

    glb: bytes
    vertices: FloatArray
    normals: FloatArray
    uvs: FloatArray
    triangles: IntArray
    weights: FloatArray
    rest_joints: FloatArray
    texture_jpeg: bytes
    betas: FloatArray
    hand_skeletons: tuple[HandSkeleton, ...] = ()

    @classmethod
    def from_glb(cls, glb: bytes) -> Self:
        """Parse an avatar that egocast wrote. This is not a general glTF loader.

        Raises:
            InputError: `glb` is truncated, or is not an egocast avatar.
        """
        try:
            container = Glb.from_bytes(glb)
            document = container.document
            primitive = document["meshes"][0]["primitives"][0]
            attributes = {name: container.read_accessor(index) for name, index in primitive["attributes"].items()}
            joint_nodes = [document["nodes"][index] for index in document["skins"][0]["joints"]]
            bone_offsets = [node.get("translation", (0, 0, 0)) for node in joint_nodes]
            material = document["materials"][primitive["material"]]
            texture = document["textures"][material["pbrMetallicRoughness"]["baseColorTexture"]["index"]]
            image = document["images"][texture["source"]]
            return cls(
                glb=glb,
                vertices=attributes["POSITION"],
                normals=attributes["NORMAL"],
                uvs=attributes["TEXCOORD_0"],
                triangles=container.read_accessor(primitive["indices"]).reshape(-1, 3),
                weights=build_dense_weights(attributes["JOINTS_0"], attributes["WEIGHTS_0"]),
                rest_joints=ANCESTOR_MATRIX @ np.array(bone_offsets, float),
                texture_jpeg=bytes(container.get_buffer_view(image["bufferView"])),
                betas=np.array(document["extras"]["betas"], float),
                hand_skeletons=read_hand_skeletons(document["nodes"]),
            )
        except (LookupError, TypeError, ValueError, RecursionError) as error:
            raise InputError(f"not an egocast avatar: {error!r}") from None

    def compute_bone_rotvecs(self, expression: Expression) -> dict[str, FloatArray]:
        """Compute the rotations of the finger and eye bones relative to their parents, by node name.

        Each is a rotation vector of shape (3,). The bones of an untracked part are omitted, and so are all bones of
        an avatar that has only the body's 24 joints.
        """
        rotvecs: dict[str, FloatArray] = {}
        for skeleton, hand in zip(self.hand_skeletons, expression.hands, strict=False):
            if hand:
                hand_rotvecs = skeleton.compute_rotvecs(hand.angles, hand.pinch)
                rotvecs |= zip(BONE_NAMES_BY_SIDE[skeleton.side], hand_rotvecs, strict=True)
        if self.hand_skeletons and expression.gaze is not None:
            rotvecs |= dict.fromkeys(EYE_BONE_NAMES, convert_gaze_to_rotvec(expression.gaze))
        return rotvecs

    def compute_posed_joints(self, pose: Pose) -> FloatArray:
        """Compute the world positions of the joints in `pose`, in meters, of shape (24, 3)."""
        _, joints = pose.compute_forward_kinematics(self.rest_joints)
        return joints

    def compute_posed_vertices(self, pose: Pose) -> FloatArray:
        """Compute the world positions of the vertices in `pose`, in meters, of shape (V, 3)."""
        global_rotations, joints = pose.compute_forward_kinematics(self.rest_joints)
        return apply_linear_blend_skinning(self.vertices, self.weights, self.rest_joints, global_rotations, joints)
