"""Rotations about the vertical axis, +Y. A yaw of zero faces +Z, and a yaw of π/2 faces +X."""

import numpy as np

from egocast.array_types import FloatArray

_QUARTER_TURN_SIGNS = np.array([-1, 0, 1], np.int8)


def compute_yaw(forward: FloatArray) -> FloatArray:
    """Return the yaw (...), in radians, of the direction vectors `forward` (..., 3), which may have any length."""
    yaw: FloatArray = np.arctan2(forward[..., 0], forward[..., 2])
    return yaw


def compute_forward_direction(left: FloatArray) -> FloatArray:
    """Return the horizontal forward direction (..., 3), not normalized, of a body whose left is `left` (..., 3)."""
    forward: FloatArray = left[..., ::-1] * _QUARTER_TURN_SIGNS
    return forward


def convert_yaw_to_matrix(yaw: FloatArray) -> FloatArray:
    """Return the rotation matrices (..., 3, 3) of the angles `yaw` (...), in radians."""
    cosine = np.cos(yaw)
    sine = np.sin(yaw)
    matrix = np.zeros((*cosine.shape, 3, 3), cosine.dtype)
    matrix[..., 0, 0] = cosine
    matrix[..., 0, 2] = sine
    matrix[..., 1, 1] = 1
    matrix[..., 2, 0] = -sine
    matrix[..., 2, 2] = cosine
    return matrix
