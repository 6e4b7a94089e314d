"""Describes an avatar's rig in the terms of VRM 1.0."""

from typing import Any

from egocast.array_types import FloatArray
from egocast.body.skeleton import HEAD, HUMANOID_NAMES, JOINT_COUNT
from egocast_engines.avatar.character.rig import DETAIL_JOINT_NAMES, EYE_JOINTS, MORPH_TARGET_NAMES
from egocast_engines.avatar.glb_writer import VRM_EXTENSION

_EXPRESSIONS: dict[str, dict[str, float]] = {
    "aa": {"viseme_aa": 1},
    "ih": {"viseme_I": 1},
    "ou": {"viseme_U": 1},
    "ee": {"viseme_E": 1},
    "oh": {"viseme_O": 1},
    "blink": {"eyeBlink": 1},
    "blinkLeft": {"eyeBlinkLeft": 1},
    "blinkRight": {"eyeBlinkRight": 1},
    "happy": {"mouthSmile": 0.8, "cheekSquint": 0.4, "eyeSquint": 0.3},
    "angry": {"browDown": 1, "noseSneer": 0.4, "mouthPress": 0.5, "mouthFrown": 0.4},
    "sad": {"browInnerUp": 0.9, "mouthFrown": 0.8},
    "relaxed": {"mouthSmile": 0.35, "eyeBlink": 0.2},
    "surprised": {"browInnerUp": 0.8, "browOuterUp": 0.8, "eyeWide": 0.8, "jawOpen": 0.3},
    "neutral": {"viseme_sil": 1},
}
"""The weights of each preset expression. A name without a side stands for both sides."""
_LOOK_AT_RANGES_DEG = {"HorizontalInner": 25, "HorizontalOuter": 25, "VerticalDown": 15, "VerticalUp": 12}
_FIRST_PERSON_TYPES = {"body": "both", "hands": "both", "face": "thirdPersonOnly", "hair": "thirdPersonOnly"}


def _bind_morph_targets(weights: dict[str, float], face_node: int) -> list[dict[str, float]]:
    return [
        {"node": face_node, "index": index, "weight": weight}
        for shape, weight in weights.items()
        for index, name in enumerate(MORPH_TARGET_NAMES)
        if name in (shape, f"{shape}Left", f"{shape}Right")
    ]


def build_vrm_extension(joints: FloatArray, mesh_nodes: dict[str, int]) -> dict[str, Any]:
    """Return the `VRMC_vrm` object for the rig's `joints` (56, 3), and the index of each mesh's node by its name."""
    bone_nodes = [*enumerate(HUMANOID_NAMES), *enumerate(DETAIL_JOINT_NAMES, JOINT_COUNT)]
    range_maps = {
        f"rangeMap{name}": {"inputMaxValue": limit_deg, "outputScale": limit_deg}
        for name, limit_deg in _LOOK_AT_RANGES_DEG.items()
    }
    eyes_from_head = joints[EYE_JOINTS].mean(0) - joints[HEAD]
    presets = {
        name: {"morphTargetBinds": _bind_morph_targets(weights, mesh_nodes["face"])}
        for name, weights in _EXPRESSIONS.items()
        if "face" in mesh_nodes
    }
    annotations = [{"node": node, "type": _FIRST_PERSON_TYPES[name]} for name, node in mesh_nodes.items()]
    return VRM_EXTENSION | {
        "humanoid": {"humanBones": {name: {"node": node} for node, name in bone_nodes}},
        "expressions": {"preset": presets},
        "lookAt": {"type": "bone", "offsetFromHeadBone": eyes_from_head.tolist(), **range_maps},
        "firstPerson": {"meshAnnotations": annotations},
    }
