"""Bakes the default faces, as mixtures of MakeHuman's shape targets."""

import numpy as np

from egocast.array_types import FloatArray
from egocast_engines.avatar.character.body_shape import compute_smoothstep
from egocast_engines.body_model import load_body_model
from egocast_training.baking.character.base_mesh import BaseMesh

_MASCULINITIES = {"feminine": -0.6, "neutral": -0.3, "masculine": 0.3}
# A name with `*` stands for a left and a right target.
_COMMON_TARGETS = {
    "eyes/*-eye-bag-decr": 0.5, "mouth/mouth-angles-up": 0.45, "neck/neck-double-decr": 0.5,
    "ears/*-ear-scale-decr": 0.15, "ears/*-ear-flap-decr": 0.3,
}  # fmt: skip
_FIGURE_TARGETS = {
    "feminine": {
        "head/head-age-decr": 0.3, "head/head-oval": 0.3, "head/head-invertedtriangular": 0.25,
        "head/head-fat-decr": 0.25, "chin/chin-width-decr": 0.4, "chin/chin-bones-decr": 0.55,
        "chin/chin-height-decr": 0.1, "nose/nose-scale-horiz-decr": 0.3, "nose/nose-scale-vert-decr": 0.15,
        "nose/nose-volume-decr": 0.3, "nose/nose-point-up": 0.2, "nose/nose-point-width-decr": 0.3,
        "cheek/*-cheek-bones-incr": 0.25, "eyebrows/eyebrows-trans-backward": 0.3,
        "mouth/mouth-lowerlip-volume-incr": 0.25, "mouth/mouth-upperlip-volume-incr": 0.2,
        "mouth/mouth-cupidsbow-incr": 0.3, "mouth/mouth-scale-horiz-incr": 0.15,
        "neck/measure-neck-circ-decr": 0.7, "ears/*-ear-scale-decr": 0.15,
    },
    "neutral": {
        "head/head-age-decr": 0.15, "head/head-oval": 0.2, "head/head-fat-decr": 0.25, "chin/chin-bones-decr": 0.4,
        "nose/nose-scale-horiz-decr": 0.12, "nose/nose-volume-decr": 0.15, "neck/measure-neck-circ-decr": 0.5,
    },
    "masculine": {
        "head/head-fat-decr": 0.3, "chin/chin-prominent-incr": 0.2, "chin/chin-width-incr": 0.15,
        "cheek/*-cheek-bones-incr": 0.15, "mouth/mouth-scale-horiz-incr": 0.15,
        "nose/nose-scale-vert-decr": 0.15, "nose/nose-volume-decr": 0.15,
        "mouth/mouth-upperlip-volume-decr": 0.2, "mouth/mouth-lowerlip-volume-decr": 0.2,
    },
}  # fmt: skip
_AGE_TARGETS = {
    "head/head-age-incr": 0.7, "eyes/*-eye-bag-incr": 0.5, "mouth/mouth-laugh-lines-in": 0.5,
    "mouth/mouth-upperlip-volume-decr": 0.4, "mouth/mouth-lowerlip-volume-decr": 0.3, "neck/neck-double-incr": 0.3,
}  # fmt: skip
_FACE_SHAPE_TARGETS = {
    "oval": {},
    "round": {
        "head/head-round": 0.3, "head/head-fat-incr": 0.1, "head/head-scale-vert-decr": 0.15,
        "cheek/*-cheek-volume-incr": 0.15, "nose/nose-scale-horiz-incr": 0.35, "nose/nose-scale-depth-decr": 0.35,
        "mouth/mouth-lowerlip-volume-incr": 0.4, "mouth/mouth-upperlip-volume-incr": 0.4,
    },
    "square": {
        "head/head-square": 0.2, "chin/chin-width-incr": 0.25, "chin/chin-bones-incr": 0.15,
        "mouth/mouth-scale-horiz-incr": 0.3, "nose/nose-greek-incr": 0.3, "eyebrows/eyebrows-trans-down": 0.25,
    },
    "heart": {
        "head/head-invertedtriangular": 0.2, "chin/chin-width-decr": 0.15, "nose/nose-point-up": 0.35,
        "nose/nose-scale-vert-decr": 0.25, "mouth/mouth-scale-horiz-decr": 0.2, "eyes/*-eye-trans-out": 0.25,
    },
    "long": {
        "head/head-scale-vert-incr": 0.15, "head/head-scale-horiz-decr": 0.15, "chin/chin-height-incr": 0.15,
        "nose/nose-scale-vert-incr": 0.15, "nose/nose-hump-incr": 0.25, "nose/nose-scale-depth-incr": 0.2,
        "mouth/mouth-upperlip-volume-decr": 0.3,
    },
    "diamond": {
        "head/head-diamond": 0.5, "cheek/*-cheek-bones-incr": 0.5, "nose/nose-flaring-incr": 0.4,
        "nose/nose-scale-depth-decr": 0.25, "mouth/mouth-scale-horiz-incr": 0.2, "mouth/mouth-scale-vert-incr": 0.25,
        "eyebrows/eyebrows-angle-up": 0.3,
    },
}  # fmt: skip


def _compute_masculine_offsets(base: BaseMesh) -> FloatArray:
    """Return the difference (V, 3) between a man's head and a woman's, apart from position and size."""
    body = load_body_model()
    difference = base.source.load_mean_adult_target("male") - base.source.load_mean_adult_target("female")
    offsets = difference[body.base_mesh_indices]
    _, y, z = body.v_template.T
    weights = compute_smoothstep(y + 0.5 * z, 1.47, 1.55)
    centered = body.v_template - body.v_template[weights == 1].mean(0)
    offsets -= offsets[weights == 1].mean(0)
    scale = np.sum((offsets * centered)[weights == 1]) / np.sum(centered[weights == 1] ** 2)
    return np.asarray(weights[:, None] * (offsets - 0.7 * scale * centered))


def _mix_targets(base: BaseMesh, weights: dict[str, float]) -> FloatArray:
    """Return the offsets (V, 3) of the body model's vertices, for `weights` by target name."""
    offsets = np.zeros_like(base.t_pose)
    for pattern, weight in weights.items():
        for name in sorted({pattern.replace("*", side) for side in "lr"}):
            offsets += weight * base.source.load_target(name)
    return np.asarray(offsets[load_body_model().base_mesh_indices])


def bake_face_shapes(base: BaseMesh) -> dict[str, FloatArray]:
    """Return offsets (V, 3) of the body model's vertices, by the name of a figure or of a face shape."""
    masculine_offsets = _compute_masculine_offsets(base)
    common_offsets = _mix_targets(base, _COMMON_TARGETS)
    shapes = {"masculine_offsets": masculine_offsets, "age_offsets": _mix_targets(base, _AGE_TARGETS)}
    for figure, weights in _FIGURE_TARGETS.items():
        shapes[f"shape_{figure}"] = (
            common_offsets + _MASCULINITIES[figure] * masculine_offsets + _mix_targets(base, weights)
        )
    for face_shape, weights in _FACE_SHAPE_TARGETS.items():
        shapes[f"shape_{face_shape}"] = _mix_targets(base, weights)
    return {name: offsets.astype(np.float16) for name, offsets in shapes.items()}
