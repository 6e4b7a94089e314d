"""Maps a model's morph targets and VRM expressions to egocast's morph targets."""

import re
from collections import defaultdict
from typing import Any, NamedTuple

from egocast_engines.avatar.character.rig import MORPH_TARGET_NAMES
from egocast_engines.avatar_import import limits
from egocast_engines.avatar_import.gltf_file import GltfFile

_INDICES_BY_NAME = {name.lower(): index for index, name in enumerate(MORPH_TARGET_NAMES)}
_VRCHAT_VISEMES = {"ee": "e", "ih": "i", "oh": "o", "ou": "u"}
_VRM_0_PRESETS = {
    "a": "aa",
    "i": "ih",
    "u": "ou",
    "e": "ee",
    "o": "oh",
    "blink_l": "blinkLeft",
    "blink_r": "blinkRight",
    "joy": "happy",
}
_PRESET_TARGETS: dict[str, dict[str, float]] = {
    "aa": {"viseme_aa": 1, "jawOpen": 1, "viseme_DD": 0.3, "viseme_kk": 0.4, "viseme_TH": 0.3, "viseme_nn": 0.2},
    "ih": {"viseme_I": 1, "viseme_SS": 0.5, "viseme_FF": 0.2},
    "ou": {"viseme_U": 1, "mouthPucker": 1, "viseme_CH": 0.5},
    "ee": {"viseme_E": 1},
    "oh": {"viseme_O": 1, "mouthFunnel": 1, "viseme_RR": 0.4},
    "blinkLeft": {"eyeBlinkLeft": 1},
    "blinkRight": {"eyeBlinkRight": 1},
    "blink": {"eyeBlinkLeft": 0.5, "eyeBlinkRight": 0.5},
    "happy": {"mouthSmileLeft": 0.25, "mouthSmileRight": 0.25},
}
"""The targets that each VRM preset approximates in a model that lacks them. An earlier preset takes precedence."""
_VRM_0_FULL_WEIGHT = 100


class MorphBinding(NamedTuple):
    """Target `source_index` of the glTF mesh `mesh_index` contributes to one of egocast's targets, with `weight`."""

    mesh_index: int
    source_index: int
    weight: float


def _find_target_index(name: str) -> int | None:
    """Return the index of egocast's target for an ARKit, Meta or VRChat name, with any prefix that ends in a period."""
    name = re.sub(r"^vrc[._]v_|^v_", "viseme_", name.lower().rpartition(".")[2])
    name = re.sub(r"_l$", "left", re.sub(r"_r$", "right", name))
    prefix, separator, viseme = name.partition("viseme_")
    return _INDICES_BY_NAME.get(prefix + separator + _VRCHAT_VISEMES.get(viseme, viseme))


def _read_vrm_expressions(document: dict[str, Any]) -> dict[str, list[MorphBinding]]:
    """Return the bindings of each VRM expression, by its VRM 1.0 preset name or its custom name."""
    extensions = document.get("extensions", {})
    expressions = {}
    for group in extensions.get("VRM", {}).get("blendShapeMaster", {}).get("blendShapeGroups", ()):
        preset = group.get("presetName", "unknown")
        name = group["name"] if preset == "unknown" else _VRM_0_PRESETS.get(preset, preset)
        expressions[name] = [
            MorphBinding(bind["mesh"], bind["index"], bind["weight"] / _VRM_0_FULL_WEIGHT)
            for bind in group.get("binds", ())
        ]
    vrm_1_expressions = extensions.get("VRMC_vrm", {}).get("expressions", {})
    for name, expression in (vrm_1_expressions.get("custom", {}) | vrm_1_expressions.get("preset", {})).items():
        expressions[name] = [
            MorphBinding(document["nodes"][bind["node"]]["mesh"], bind["index"], bind["weight"])
            for bind in expression.get("morphTargetBinds", ())
        ]
    return expressions


def find_morph_bindings(file: GltfFile) -> dict[int, list[MorphBinding]]:
    """Return the bindings of each of `MORPH_TARGET_NAMES` that the model can show, by its index."""
    bindings: dict[int, list[MorphBinding]] = defaultdict(list)
    for mesh_index, mesh in enumerate(file.document["meshes"]):
        extras = mesh.get("extras") or mesh["primitives"][0].get("extras") or {}
        for source_index, name in enumerate(extras.get("targetNames", ())):
            if (index := _find_target_index(name)) is not None:
                bindings[index].append(MorphBinding(mesh_index, source_index, 1))
    expressions = _read_vrm_expressions(file.document)
    for name, sources in expressions.items():
        if (index := _find_target_index(name)) is not None and not bindings[index]:
            bindings[index] = sources
    for preset, target_weights in _PRESET_TARGETS.items():
        for name, weight in target_weights.items():
            index = _INDICES_BY_NAME[name.lower()]
            if not bindings[index]:
                sources = expressions.get(preset, [])
                bindings[index] = [source._replace(weight=source.weight * weight) for source in sources]
    limits.check_limit(sum(map(len, bindings.values())), limits.MAX_MORPH_BINDINGS, "morph target bindings")
    return bindings
