"""The animation channels of one avatar, and their values."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from egocast.array_types import FloatArray
from egocast.body.avatar import read_hand_skeletons
from egocast.body.skeleton import JOINT_COUNT, PELVIS
from egocast.expression.face import BLEND_SHAPE_NAMES, EYE_BONE_NAMES, convert_gaze_to_rotvec
from egocast.expression.hand import BONE_NAMES_BY_SIDE, SIDES
from egocast.rotations import convert_rotvec_to_quaternion
from egocast_engines.motion.expression_rows import FACE_PART, GAZE_PART
from egocast_engines.motion.sequence import MotionSequence, MotionStream


class Channel(NamedTuple):
    """One animated property of a node, with `value_count` numbers in each frame."""

    node: int
    property_name: str
    value_count: int


class AvatarChannels:
    """Animates the body, and each part that both the motion and the avatar have.

    Attributes:
        motion: The motion, at a uniform frame rate.
        channels: The pelvis translation, the rotations, and the morph target weights.
    """

    def __init__(self, document: dict[str, Any], motion: MotionStream, node_offset: int = 0) -> None:
        """Take the avatar's own glTF `document`. Its nodes start at `node_offset` in the output file."""
        self.motion = motion
        is_tracked = motion.find_tracked_parts()
        nodes = document["nodes"]
        node_indices = {node.get("name"): index for index, node in enumerate(nodes)}
        self._hand_skeletons = [
            skeleton for skeleton in read_hand_skeletons(nodes) if is_tracked[SIDES.index(skeleton.side)]
        ]
        self._eye_names = [name for name in EYE_BONE_NAMES if is_tracked[GAZE_PART] and name in node_indices]
        self._target_matrices = _map_blend_shapes(document) if is_tracked[FACE_PART] else {}

        finger_names = [name for skeleton in self._hand_skeletons for name in BONE_NAMES_BY_SIDE[skeleton.side]]
        rotated_nodes = document["skins"][0]["joints"][:JOINT_COUNT]
        rotated_nodes += [node_indices[name] for name in finger_names + self._eye_names]
        self.channels = [
            Channel(node_offset + rotated_nodes[PELVIS], "translation", 3),
            *(Channel(node_offset + node, "rotation", 4) for node in rotated_nodes),
            *(
                Channel(node_offset + node, "weights", matrix.shape[1])
                for node, matrix in self._target_matrices.items()
            ),
        ]

    def compute_values(self) -> Iterator[list[FloatArray]]:
        """Yield, for each chunk, the values of each channel, (frames, value_count)."""
        previous_xyzw: FloatArray = np.array([0.0, 0, 0, 1])
        for chunk in self.motion.read_chunks():
            xyzw = convert_rotvec_to_quaternion(self._compute_rotvecs(chunk))
            # Some players interpolate without checking signs, so each quaternion is in its predecessor's hemisphere.
            predecessors = np.concatenate([np.broadcast_to(previous_xyzw, xyzw[:1].shape), xyzw[:-1]])
            xyzw *= np.cumprod(np.copysign(1, np.vecdot(xyzw, predecessors)), axis=0)[..., None]
            previous_xyzw = xyzw[-1]
            values = [chunk.pelvis, *xyzw.swapaxes(0, 1)]
            if chunk.expressions:
                values += [
                    chunk.expressions.get_array("blend_shapes") @ matrix for matrix in self._target_matrices.values()
                ]
            yield values

    def _compute_rotvecs(self, chunk: MotionSequence) -> FloatArray:
        """Return the rotations of the body, the fingers and the eyes, (frames, rotation channels, 3)."""
        if not chunk.expressions:
            return chunk.rotvecs
        finger_rotvecs = map(chunk.expressions.compute_finger_rotvecs, self._hand_skeletons)
        eye_rotvecs = convert_gaze_to_rotvec(chunk.expressions.get_array("gaze"))[:, None]
        return np.hstack([chunk.rotvecs, *finger_rotvecs, eye_rotvecs.repeat(len(self._eye_names), axis=1)])


def _map_blend_shapes(document: dict[str, Any]) -> dict[int, FloatArray]:
    """Return, for each node with named morph targets, the matrix (52, targets) from ARKit's weights to its own."""
    matrices = {}
    for index, node in enumerate(document["nodes"]):
        mesh = document["meshes"][node["mesh"]] if "mesh" in node else {}
        if target_names := mesh.get("extras", {}).get("targetNames"):
            matrices[index] = np.array(
                [[name == target for target in target_names] for name in BLEND_SHAPE_NAMES], float
            )
    return matrices
