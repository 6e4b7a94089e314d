"""Keeps the irises of a stylized model inside its eyes."""

from egocast.array_types import FloatArray
from egocast.body.skeleton import HEAD
from egocast_engines.avatar.character.rig import EYE_JOINTS
from egocast_engines.avatar_import.source_mesh import SourceMesh

_IRIS_ROTATION_FRACTION = 0.3
"""Such a model's eyes are made to rotate by about 10°, and clients rotate eyes by up to 35°."""


def limit_iris_travel(mesh: SourceMesh, rest_joints: FloatArray) -> None:
    """Give most of an eye's skin weight to the head, in place, if it is a disc far in front of its joint.

    An eyeball surrounds its joint, and is left as it is. `mesh` and `rest_joints` (56, 3) face +Z.
    """
    for joint in EYE_JOINTS:
        depths_m = mesh.vertices[mesh.weights[:, joint] > 0.5, 2] - rest_joints[joint, 2]
        if len(depths_m) and depths_m.min() > depths_m.max() / 2:
            mesh.weights[:, HEAD] += (1 - _IRIS_ROTATION_FRACTION) * mesh.weights[:, joint]
            mesh.weights[:, joint] *= _IRIS_ROTATION_FRACTION
