"""Matches the joint names of different BVH exporters to SMPL joints."""

import re

from egocast.body.skeleton import JOINT_NAMES
from egocast.errors import InputError

SPINE_JOINTS = [JOINT_NAMES.index(name) for name in ("spine1", "spine2", "spine3")]

_SIDES = ("left", "right")
_HEAD_ALIASES = ["head", "face"]
# The order matters, because a source joint is matched once. A rig with a `collar` uses `shoulder` for the upper
# arm, and a rig without one uses `shoulder` for the collar.
_LIMB_ALIASES = {
    "hip": ("upleg", "upperleg", "thigh", "femur", "hip"),
    "knee": ("lowleg", "lowerleg", "shin", "calf", "tibia", "knee", "leg"),
    "ankle": ("ankle", "foot"),
    "foot": ("toebase", "toe", "toes", "foot"),
    "shoulder": ("uparm", "upperarm", "arm", "shldr", "humerus", "shoulder"),
    "collar": ("collar", "clavicle", "shoulder"),
    "elbow": ("forearm", "lowarm", "lowerarm", "radius", "elbow"),
    "wrist": ("wrist", "hand"),
}
_REQUIRED_JOINTS = [f"{side}_{joint}" for side in _SIDES for joint in ("hip", "knee", "ankle", "shoulder", "elbow")]


def _normalize_name(name: str) -> str:
    """Return the lowercase letters of `name`, without a namespace or a 3ds Max Biped prefix."""
    return re.sub(r"^bip\d+|[^a-z]", "", name.rpartition(":")[2].lower())


def _list_joint_aliases() -> dict[str, list[str]]:
    """Return the normalized source names of each SMPL joint, in order of preference."""
    aliases = {"head": _HEAD_ALIASES}
    for side in _SIDES:
        for joint, stems in _LIMB_ALIASES.items():
            aliases[f"{side}_{joint}"] = [
                alias for stem in stems for affix in (side, side[0]) for alias in (affix + stem, stem + affix)
            ]
    return aliases


def find_joints(names: list[str]) -> dict[int, int]:
    """Map the SMPL indices of the head and the limb joints to indices into `names`.

    An optional joint without a match is omitted.

    Raises:
        InputError: A hip, knee, ankle, shoulder or elbow has no match.
    """
    normalized_names = [_normalize_name(name) for name in names]
    joint_map: dict[int, int] = {}
    for joint_name, aliases in _list_joint_aliases().items():
        matches = [index for alias in aliases for index, name in enumerate(normalized_names) if name == alias]
        unused_matches = [index for index in matches if index not in joint_map.values()]
        if unused_matches:
            joint_map[JOINT_NAMES.index(joint_name)] = unused_matches[0]
    missing_names = [name for name in _REQUIRED_JOINTS if JOINT_NAMES.index(name) not in joint_map]
    if missing_names:
        raise InputError(f"no joint name matches {', '.join(missing_names)}")
    return joint_map
