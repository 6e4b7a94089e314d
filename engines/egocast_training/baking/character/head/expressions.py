"""Loads the face's morph targets, and bakes the resting expression into a part."""

from dataclasses import replace
from functools import cache

import numpy as np

from egocast.array_types import FloatArray
from egocast_engines.avatar.character.body_shape import compute_smoothstep
from egocast_engines.avatar.character.rig import MORPH_TARGET_NAMES
from egocast_training.baking.character.base_mesh import BaseMesh
from egocast_training.baking.character.part_writer import BakedPart
from egocast_training.baking.character.skin import measure_neck_distances
from egocast_training.baking.makehuman import parse_target

_RESTING_EXPRESSION = {
    "browInnerUp": 0.12, "eyeBlinkLeft": -0.03, "eyeBlinkRight": -0.03, "mouthSmileLeft": 0.52, "mouthSmileRight": 0.52,
}  # fmt: skip
"""The base mesh frowns, so this expression is baked into it."""
_SMILE_WEIGHTS = {"mouthSmile": 0.72, "cheekSquint": 0.4, "mouthUpperUp": 0.1}
"""The source's smile moves only the corners of the mouth, and too far, so it is replaced by this mixture."""


@cache
def load_morph_targets(base: BaseMesh) -> FloatArray:
    """Return the offsets (B, 67, 3) of the base vertices. They are zero where the head joins the neck."""
    paths = {path.stem: path for path in (base.character_directory / "expressions").glob("*/*.target")}
    targets = np.stack([parse_target(paths[name].read_text(), len(base.t_pose)) for name in MORPH_TARGET_NAMES], 1)
    for side in ("Left", "Right"):
        indices = [MORPH_TARGET_NAMES.index(f"{shape}{side}") for shape in _SMILE_WEIGHTS]
        targets[:, indices[0]] = np.einsum("t,vtc->vc", list(_SMILE_WEIGHTS.values()), targets[:, indices])
    return np.asarray(
        targets * compute_smoothstep(measure_neck_distances(base, base.t_pose), 0.001, 0.02)[:, None, None]
    )


def apply_resting_expression(part: BakedPart, targets: FloatArray) -> BakedPart:
    """Add the morph `targets` (V, 67, 3) to `part`. A weight of 1 gives the same shape as without this expression."""
    weights = np.array([_RESTING_EXPRESSION.get(name, 0) for name in MORPH_TARGET_NAMES])
    mesh = part.mesh.displace(np.einsum("t,vtc->vc", weights, targets))
    return replace(
        part, mesh=mesh, arrays=part.arrays | {"targets": (targets * (1 - weights[:, None])).astype(np.float16)}
    )
