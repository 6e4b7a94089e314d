"""The shape of the body under the clothes, as offsets from the mean body.

Regions are selected by their coordinates in meters on the mean body, in the T-pose.
"""

import numpy as np

from egocast.array_types import FloatArray
from egocast_engines.avatar.appearance.catalog import AGE_WEIGHTS
from egocast_engines.avatar.appearance.description import Appearance
from egocast_engines.avatar.character.parts import load_part
from egocast_engines.body_model import load_body_model

_BUST_DEPTH_M = 0.03
_STRAIGHT_WAIST_WEIGHTS = {"neutral": 0.6, "masculine": 1.0}
_SHOULDER_AXIS = np.array([1.403, 0.007])
"""The y and z of the line through the shoulders, the elbows and the wrists."""
_SHOULDER_DROP_M = 0.017
"""The T-pose raises the collarbones, and tracked poses lower them little, which would look like a shrug."""
_HEAD_SCALE = 1.08
"""At the distances of a meeting, a head of true size looks small on its clothed body."""
_EYE_LEVEL_CENTER = np.array([0, 1.63, 0.05])


def compute_smoothstep(values: FloatArray, start: float, end: float) -> FloatArray:
    """Return a smooth ramp that is 0 where `values` are at `start` and 1 where they are at `end`."""
    fractions = ((values - start) / (end - start)).clip(0, 1)
    return np.asarray(fractions * fractions * (3 - 2 * fractions))


def flatten_chest(vertices: FloatArray, template: FloatArray) -> FloatArray:
    """Replace the front of the chest with a polynomial surface, so that no garment outlines the anatomy.

    Args:
        vertices: Shape (N, 3): one layer of a body.
        template: Shape (N, 3): the same vertices on the mean body.
    """
    x, y, z = template.T
    weights = compute_smoothstep(y, 1.08, 1.17) * compute_smoothstep(y, 1.43, 1.35)
    weights *= compute_smoothstep(np.abs(x), 0.17, 0.125) * compute_smoothstep(z, 0.03, 0.07)
    indices = np.flatnonzero(weights)
    lateral, vertical = ((vertices[indices, :2] - vertices[indices, :2].mean(0)) * 10).T
    terms = np.column_stack([lateral**0, lateral**2, lateral**4, vertical, vertical**2, vertical * lateral**2])
    # The mesh is densest on the breasts, which are given less influence than the rib cage around them.
    distances = np.hypot(np.abs(x[indices]) - 0.085, y[indices] - 1.26)
    influences = np.interp(distances, [0.02, 0.08], [0.15, 1])
    coefficients, *_ = np.linalg.lstsq(terms * influences[:, None], vertices[indices, 2] * influences)
    flattened = vertices.copy()
    flattened[indices, 2] += weights[indices] * (terms @ coefficients - vertices[indices, 2])
    return flattened


def _fit_similarity(source: FloatArray, target: FloatArray) -> tuple[float, FloatArray]:
    """Return the uniform scale and the translation (3,) that best map `source` (N, 3) to `target` (N, 3)."""
    scale = float(np.sqrt(target.var(0).sum() / source.var(0).sum()))
    return scale, target.mean(0) - scale * source.mean(0)


def get_default_betas(figure: str) -> FloatArray:
    """Return the shape coefficients (10,) of a typical body with `figure`."""
    return load_part("limbs").arrays[f"betas_{figure}"].astype(float)


def get_default_face_offsets(figure: str) -> FloatArray:
    """Return the offsets (V, 3) from the mean head to the default face of `figure`."""
    return load_part("head").arrays[f"shape_{figure}"].astype(np.float32)


def _compute_feminine_offsets(template: FloatArray) -> FloatArray:
    """Return offsets (V, 3) for a bust, a narrower chest and waist, and slimmer arms. The joints do not move."""
    x = np.abs(template[:, 0])
    _, y, z = template.T
    bust_weights = compute_smoothstep(y, 1.15, 1.255) * compute_smoothstep(y, 1.41, 1.265)
    bust_weights *= compute_smoothstep(x, 0.165, 0.07) * compute_smoothstep(z, 0.0, 0.07)
    reductions = np.interp(y, [0.7, 0.9, 1.0, 1.09, 1.2, 1.33, 1.45], [0, 0.02, 0.06, 0.1, 0.1, 0.08, 0])
    reductions *= compute_smoothstep(x, 0.26, 0.15)
    offsets = -reductions[:, None] * (template - (0, 0, 0.02)) * (1, 0, 0.8)
    offsets[:, 2] += _BUST_DEPTH_M * bust_weights
    arm_reductions = np.interp(x, [0.08, 0.19, 0.4, 0.66, 0.7], [0, 0.15, 0.11, 0.06, 0]) * compute_smoothstep(
        y, 1.25, 1.34
    )
    offsets[:, 1:] -= arm_reductions[:, None] * (template[:, 1:] - _SHOULDER_AXIS)
    return np.asarray(offsets)


def compute_body_offsets(
    betas: FloatArray, appearance: Appearance, face_offsets: FloatArray | None
) -> tuple[FloatArray, float]:
    """Compute the shape that the parts follow.

    Args:
        betas: Shape (10,): shape coefficients. They only move and scale the head, because they do not measure a face.
        appearance: Gives the figure and the face's shape.
        face_offsets: Shape (V, 3): a measured face, relative to the mean head. Without it, the figure selects one.

    Returns:
        The offsets (V, 3) of the body model's vertices, and the head's size relative to the mean head.
    """
    body = load_body_model()
    template = body.v_template
    x, y, z = template.T
    vertices = flatten_chest(body.compute_vertices(betas), template)
    shoulder_weights = compute_smoothstep(np.abs(x), 0.04, 0.15) * compute_smoothstep(np.abs(x), 0.3, 0.18)
    vertices[:, 1] -= _SHOULDER_DROP_M * shoulder_weights * compute_smoothstep(y, 1.34, 1.44) * (y < 1.52)
    if appearance.figure == "feminine":
        vertices += _compute_feminine_offsets(template)
    else:
        # The mean body is halfway between the sexes, and has a waist that a man's clothes would not show.
        widenings = np.interp(y, [0.6, 0.88, 0.98, 1.1, 1.3], [0, -0.05, 0, 0.08, 0]) * (np.abs(x) < 0.3)
        vertices[:, 0] += _STRAIGHT_WAIST_WEIGHTS[appearance.figure] * widenings * x

    if face_offsets is None:
        face_offsets = get_default_face_offsets(appearance.figure)
    shapes = load_part("head").arrays
    face_offsets = (
        face_offsets + shapes[f"shape_{appearance.face_shape}"] + AGE_WEIGHTS[appearance.age] * shapes["age_offsets"]
    )
    head_weights = compute_smoothstep(y + 0.5 * z, 1.48, 1.55)
    is_head = head_weights == 1
    scale, translation = _fit_similarity(template[is_head], vertices[is_head])
    head = scale * (_EYE_LEVEL_CENTER + _HEAD_SCALE * (template - _EYE_LEVEL_CENTER)) + translation
    vertices += head_weights[:, None] * (head - vertices) + scale * face_offsets
    return np.asarray(vertices - flatten_chest(template, template), np.float32), scale * _HEAD_SCALE
