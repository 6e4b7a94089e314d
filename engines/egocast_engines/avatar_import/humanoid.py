"""Finds the nodes of a model that correspond to the joints of egocast's rig."""

import re

from egocast.body.skeleton import HUMANOID_NAMES, JOINT_COUNT
from egocast.errors import InputError
from egocast_engines.avatar.character.rig import DETAIL_JOINT_NAMES
from egocast_engines.avatar_import.gltf_file import GltfFile

_JOINTS_BY_VRM_NAME = {
    **{name: joint for joint, name in enumerate(HUMANOID_NAMES)},
    **{name: joint for joint, name in enumerate(DETAIL_JOINT_NAMES, JOINT_COUNT)},
}
_REQUIRED_LIMB_BONES = ("UpperLeg", "LowerLeg", "Foot", "UpperArm", "LowerArm", "Hand")
_REQUIRED_BONES = ("hips", "head", *(side + bone for side in ("left", "right") for bone in _REQUIRED_LIMB_BONES))
_VRM_0_RENAMED_BONES = {"ThumbProximal": "ThumbMetacarpal", "ThumbIntermediate": "ThumbProximal"}
_MIXAMO_BONES = {
    "Spine1": "Chest",
    "Spine2": "UpperChest",
    "UpLeg": "UpperLeg",
    "Leg": "LowerLeg",
    "ToeBase": "Toes",
    "Arm": "UpperArm",
    "ForeArm": "LowerArm",
    **{f"HandThumb{number}": f"Thumb{bone}" for number, bone in enumerate(("Metacarpal", "Proximal", "Distal"), 1)},
    **{
        f"Hand{finger}{number}": finger.replace("Pinky", "Little") + bone
        for finger in ("Index", "Middle", "Ring", "Pinky")
        for number, bone in enumerate(("Proximal", "Intermediate", "Distal"), 1)
    },
}
# Exporters add a prefix such as "mixamorig:", and some add a numeric suffix such as "_012".
_NODE_NAME_PATTERN = re.compile(r"(?:.*:|mixamorig\d*_?)?(left|right)?(\w*?)(?:[_.]\d+)?", re.IGNORECASE)
_MAX_NAME_LENGTH = 128


def _convert_node_name(name: str, renamed_bones: dict[str, str]) -> str:
    """Return the VRM 1.0 name of a bone, given the `renamed_bones` of its convention without their side."""
    match = _NODE_NAME_PATTERN.fullmatch(name[:_MAX_NAME_LENGTH])
    if not match:
        return ""
    side, bone = match.groups("")
    vrm_name = side + renamed_bones.get(bone, bone)
    return vrm_name[:1].lower() + vrm_name[1:]


def _find_nodes_by_vrm_name(file: GltfFile) -> dict[str, int]:
    extensions = file.document.get("extensions", {})
    if "VRMC_vrm" in extensions:
        return {name: bone["node"] for name, bone in extensions["VRMC_vrm"]["humanoid"]["humanBones"].items()}
    if "VRM" in extensions:
        bones = extensions["VRM"]["humanoid"]["humanBones"]
        return {_convert_node_name(bone["bone"], _VRM_0_RENAMED_BONES): bone["node"] for bone in bones}
    nodes = file.document["nodes"]
    bone_nodes = [index for index in reversed(file.node_order) if "mesh" not in nodes[index]]
    return {_convert_node_name(nodes[index].get("name", ""), _MIXAMO_BONES): index for index in bone_nodes}


def find_joint_nodes(file: GltfFile) -> dict[int, int]:
    """Return the node of each rig joint that the model has.

    Raises:
        InputError: The model lacks the hips, the head or a bone of a limb.
    """
    nodes = _find_nodes_by_vrm_name(file)
    if missing_bones := [name for name in _REQUIRED_BONES if name not in nodes]:
        raise InputError(
            f"the model is not a recognized humanoid: it lacks the bones {', '.join(missing_bones)}; "
            "export it as VRM, or rig it with Mixamo's bone names"
        )
    return {joint: nodes[name] for name, joint in _JOINTS_BY_VRM_NAME.items() if name in nodes}


def assign_nodes_to_joints(file: GltfFile, joint_nodes: dict[int, int]) -> list[int]:
    """Return the rig joint that moves each node: its own, or its nearest ancestor's, or else the pelvis."""
    joints_by_node = {node: joint for joint, node in joint_nodes.items()}
    joints = [0] * len(file.document["nodes"])
    for node in file.node_order:
        inherited_joint = joints[file.parents[node]] if node in file.parents else 0
        joints[node] = joints_by_node.get(node, inherited_joint)
    return joints
