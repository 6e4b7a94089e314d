"""Removes a photo's expression from the offsets of its landmarks, which leaves the shape of the resting face.

Offsets are from the reference landmarks, in meters in the face frame, and have shape (468, 3).
"""

import numpy as np

from egocast.array_types import FloatArray
from egocast_engines.avatar.character.body_shape import compute_smoothstep
from egocast_engines.avatar.character.parts import load_part
from egocast_engines.avatar.character.rig import MORPH_TARGET_NAMES
from egocast_engines.avatar.portrait.frontal_view import (
    EYE_CONTOURS,
    LIP_CONTOUR,
    LOWER_LIDS,
    MOUTH_CONTOUR,
    UPPER_LIDS,
    get_face_origin,
)
from egocast_engines.mesh_utils import find_nearest_indices
from egocast_engines.photo.face import SURFACE_LANDMARKS, load_reference_landmarks

_UPPER_LIP = [0, 37, 267]
_UPPER_LIP_INSIDE = [13, 82, 312]
_LOWER_LIP = [17, 84, 314]
_LOWER_LIP_INSIDE = [14, 87, 317]
_MOUTH_CORNERS = [291, 61]
_EYE_OUTER_CORNERS = [263, 33]
_EYE_INNER_CORNERS = [362, 133]

_FULL_SMILE_LIFT_M = 0.008
_FULL_SMILE_GAP_M = 0.012
_SMILE_TARGET_WEIGHT = 0.8
_MAX_TEETH_GAP_M = 0.008
"""The lips alone open this far. The jaw accounts for the rest."""
_UPPER_LIP_SHARE = 0.35
"""The fraction of the gap between the lips that the upper lip's rise makes."""
_MOUTH_WIDTH_SCALES = (0.88, 1.12)
_SMILE_WIDTH_SCALE = 1.22
_SMILE_LIP_THICKNESS_SCALE = 0.8
_LIP_THICKNESS_SCALES = (0.7, 1.7)
_RESTING_CORNER_LIFT_M = 0.0012
_EYE_WIDTH_SCALES = (0.92, 1.04)
_EYE_HEIGHT_SCALES = (0.86, 1.02)
"""People squint in sunlight and when they smile, so the opening is kept near the mean head's."""
_EYE_ENLARGEMENT = 1.1
"""About what the builder adds to any face."""
_EYE_SLOPES = (-0.05, 0.12)


def _measure_mouth_gap_m(offsets: FloatArray) -> float:
    return max(float((offsets[_UPPER_LIP_INSIDE, 1] - offsets[_LOWER_LIP_INSIDE, 1]).mean()), 0)


def measure_smile(offsets: FloatArray) -> float:
    """Return a value from 0 for a resting mouth to 1 for a broad smile."""
    lift_m = offsets[_MOUTH_CORNERS, 1].mean() - offsets[_UPPER_LIP_INSIDE + _LOWER_LIP_INSIDE, 1].mean()
    return float(np.clip((lift_m / _FULL_SMILE_LIFT_M + _measure_mouth_gap_m(offsets) / _FULL_SMILE_GAP_M) / 2, 0, 1))


def _sample_morph_targets(reference: FloatArray, prefix: str) -> FloatArray:
    """Return the sum (L, 3) at `reference` (L, 3) of the head's morph targets whose names start with `prefix`."""
    head = load_part("head")
    targets = head.arrays["targets"][find_nearest_indices(reference + get_face_origin(), head.mesh.template)]
    return np.asarray(targets[:, [name.startswith(prefix) for name in MORPH_TARGET_NAMES]].sum(1), float)


def _model_resting_mouth(reference: FloatArray, offsets: FloatArray, smile: float) -> FloatArray:
    """Return the offsets (L, 2) of a closed mouth that has the measured position, width and lips."""
    points = reference + offsets

    def measure_scale(first: list[int], second: list[int], axis: int) -> float:
        return float(
            (points[first] - points[second])[:, axis].sum() / (reference[first] - reference[second])[:, axis].sum()
        )

    width_scale = measure_scale(_MOUTH_CORNERS[:1], _MOUTH_CORNERS[1:], 0) / (1 + smile * (_SMILE_WIDTH_SCALE - 1))
    thickness_scales = np.array(
        [measure_scale(_UPPER_LIP, _UPPER_LIP_INSIDE, 1), measure_scale(_LOWER_LIP, _LOWER_LIP_INSIDE, 1)]
    )
    thickness_scales /= 1 + smile * (_SMILE_LIP_THICKNESS_SCALE - 1)
    upper_scale, lower_scale = thickness_scales.clip(*_LIP_THICKNESS_SCALES)
    gap_m = min(_measure_mouth_gap_m(offsets), _MAX_TEETH_GAP_M)
    line_offset_m = offsets[_UPPER_LIP_INSIDE, 1].mean() - _UPPER_LIP_SHARE * gap_m

    x = reference[:, 0]
    line = reference[list(MOUTH_CONTOUR)]
    line = line[line[:, 0].argsort()]
    heights_m = reference[:, 1] - np.interp(x, line[:, 0], line[:, 1])
    lip_heights_m = heights_m.clip(heights_m[_LOWER_LIP].min(), heights_m[_UPPER_LIP].max())
    half_width_m = reference[_MOUTH_CORNERS[0], 0]
    lifts_m = _RESTING_CORNER_LIFT_M * np.minimum((x / half_width_m) ** 2, 1)
    lip_scales = lower_scale + (heights_m > 0) * (upper_scale - lower_scale)
    y_offsets = line_offset_m + lifts_m + lip_heights_m * (lip_scales - 1)
    return np.column_stack([x * (np.clip(width_scale, *_MOUTH_WIDTH_SCALES) - 1), y_offsets])


def _model_open_eyes(reference: FloatArray, offsets: FloatArray) -> FloatArray:
    """Return the offsets (L, 2) of two open eyes that have the measured position, size and slope."""

    def measure_eyes(points: FloatArray) -> tuple[FloatArray, FloatArray, float]:
        """Return the center (2,), the vector (2,) from the inner to the outer corner, and the height, as a left eye."""
        outer, inner = (
            np.array([np.abs(points[corners, 0]).mean(), points[corners, 1].mean()])
            for corners in (_EYE_OUTER_CORNERS, _EYE_INNER_CORNERS)
        )
        return (outer + inner) / 2, outer - inner, float((points[UPPER_LIDS, 1] - points[LOWER_LIDS, 1]).mean())

    reference_center, reference_axis, reference_height_m = measure_eyes(reference)
    center, axis, height_m = measure_eyes(reference + offsets)
    width_scale = np.clip(axis[0] / reference_axis[0] / _EYE_ENLARGEMENT, *_EYE_WIDTH_SCALES)
    height_scale = np.clip(height_m / reference_height_m / _EYE_ENLARGEMENT, *_EYE_HEIGHT_SCALES)
    slope = np.clip(axis[1] / axis[0] - reference_axis[1] / reference_axis[0], *_EYE_SLOPES)
    lateral_m = np.abs(reference[:, 0]) - reference_center[0]
    vertical_m = reference[:, 1] - reference_center[1]
    shift = center - reference_center
    x_offsets = np.sign(reference[:, 0]) * (shift[0] + lateral_m * (width_scale - 1))
    return np.column_stack([x_offsets, shift[1] + vertical_m * (height_scale - 1) + lateral_m * slope])


def _measure_distances_m(reference: FloatArray, indices: list[int]) -> FloatArray:
    """Return the distance (L,) in the frontal plane from each of `reference` to the nearest of its `indices`."""
    return np.asarray(np.linalg.norm(reference[:, None, :2] - reference[indices, :2], axis=2).min(1))


def remove_expression(offsets: FloatArray) -> FloatArray:
    """Return `offsets` with the smile removed, the mouth closed and the eyes open."""
    reference = load_reference_landmarks()[SURFACE_LANDMARKS]
    smile = measure_smile(offsets)
    gap_m = _measure_mouth_gap_m(offsets)
    resting = offsets - smile * _SMILE_TARGET_WEIGHT * _sample_morph_targets(reference, "mouthSmile")
    jaw_weights = compute_smoothstep(reference[:, 1] + 0.3 * np.abs(reference[:, 0]), -0.04, -0.075)
    resting[:, 1] += jaw_weights * max(gap_m - _MAX_TEETH_GAP_M / 2, 0) * (1 - _UPPER_LIP_SHARE)

    mouth_weights = compute_smoothstep(_measure_distances_m(reference, [*LIP_CONTOUR, *MOUTH_CONTOUR]), 0.016, 0.005)
    resting[:, :2] += mouth_weights[:, None] * (_model_resting_mouth(reference, offsets, smile) - resting[:, :2])
    resting[:, 2] += mouth_weights * (np.average(resting[:, 2], weights=mouth_weights) - resting[:, 2])
    eye_weights = compute_smoothstep(
        _measure_distances_m(reference, [*EYE_CONTOURS[0], *EYE_CONTOURS[1]]), 0.011, 0.003
    )
    resting[:, :2] += eye_weights[:, None] * (_model_open_eyes(reference, offsets) - resting[:, :2])
    return resting
