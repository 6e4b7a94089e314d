"""Conversions between rotation vectors, x-y-z-w quaternions and matrices, over any leading axes."""

import numpy as np

from egocast.array_types import FloatArray


def _build_product_table() -> FloatArray:
    """Build the (16, 9) linear map from the pairwise products of a quaternion's components to its rotation matrix."""
    table = np.zeros((4, 4, 3, 3))
    table[3, 3] = np.eye(3)
    for i in range(3):
        j = (i + 1) % 3
        k = (i + 2) % 3
        table[i, i] = -np.eye(3)
        table[i, i, i, i] = 1
        table[i, j, i, j] = table[i, j, j, i] = table[j, i, i, j] = table[j, i, j, i] = 1
        table[i, 3, k, j] = table[3, i, k, j] = 1
        table[i, 3, j, k] = table[3, i, j, k] = -1
    return table.reshape(16, 9)


_PRODUCT_TABLE = _build_product_table()
_FLAT_IDENTITY = np.eye(4).reshape(16)
_FLAT_DIAGONAL = slice(None, None, 5)
_ROW_INDICES = np.arange(4)
_NEXT_AXIS = np.array([1, 2, 0])
_PREVIOUS_AXIS = np.array([2, 0, 1])
_EPSILON = 1e-12


def _compute_norm(vectors: FloatArray) -> FloatArray:
    """Compute the length of the last axis, of shape (..., 1). An epsilon makes it safe to divide by."""
    length: FloatArray = np.sqrt(np.vecdot(vectors, vectors))[..., None] + _EPSILON
    return length


def convert_quaternion_to_matrix(xyzw: FloatArray) -> FloatArray:
    """Convert unit quaternions of shape (..., 4) to rotation matrices of shape (..., 3, 3)."""
    leading_shape = xyzw.shape[:-1]
    products = (xyzw[..., :, None] * xyzw[..., None, :]).reshape(-1, 16)
    return (products @ _PRODUCT_TABLE).reshape(*leading_shape, 3, 3)


def _compute_unnormalized_quaternion(matrix: FloatArray) -> FloatArray:
    """Compute a nonzero multiple of the quaternion of each rotation matrix.

    Each row of the 4×4 matrix of pairwise products is such a multiple. The row with the largest diagonal element is
    the best conditioned.
    """
    products = matrix.reshape(-1, 9) @ _PRODUCT_TABLE.T + _FLAT_IDENTITY
    # A mask selects the row, because the tracker compiles this function, which rules out a computed index.
    is_best_row = products[:, _FLAT_DIAGONAL].argmax(1)[:, None, None] == _ROW_INDICES
    multiple: FloatArray = is_best_row @ products.reshape(-1, 4, 4)
    return multiple.reshape(*matrix.shape[:-2], 4)


def convert_matrix_to_quaternion(matrix: FloatArray) -> FloatArray:
    """Convert rotation matrices of shape (..., 3, 3) to unit quaternions of shape (..., 4), with w ≥ 0."""
    multiple = _compute_unnormalized_quaternion(matrix)
    xyzw: FloatArray = multiple / np.copysign(_compute_norm(multiple), multiple[..., 3:])
    return xyzw


def convert_rotvec_to_quaternion(rotvec: FloatArray) -> FloatArray:
    """Convert rotation vectors of shape (..., 3), in radians, to unit quaternions of shape (..., 4)."""
    angle = _compute_norm(rotvec)
    half_angle = 0.5 * angle
    return np.concatenate([rotvec * (np.sin(half_angle) / angle), np.cos(half_angle)], -1)


def convert_quaternion_to_rotvec(xyzw: FloatArray) -> FloatArray:
    """Convert quaternions of shape (..., 4) and any length to rotation vectors of shape (..., 3), of at most π."""
    axis = xyzw[..., :3]
    w = xyzw[..., 3:]
    sine = _compute_norm(axis)
    rotvec: FloatArray = axis * np.copysign(2 * np.arctan2(sine, np.abs(w)) / sine, w)
    return rotvec


def convert_rotvec_to_matrix(rotvec: FloatArray) -> FloatArray:
    """Convert rotation vectors of shape (..., 3), in radians, to rotation matrices of shape (..., 3, 3)."""
    return convert_quaternion_to_matrix(convert_rotvec_to_quaternion(rotvec))


def convert_matrix_to_rotvec(matrix: FloatArray) -> FloatArray:
    """Convert rotation matrices of shape (..., 3, 3) to rotation vectors of shape (..., 3), in radians."""
    return convert_quaternion_to_rotvec(_compute_unnormalized_quaternion(matrix))


def normalize_vectors(vectors: FloatArray) -> FloatArray:
    """Scale `vectors` to unit length along the last axis. A zero vector remains zero."""
    unit: FloatArray = vectors / _compute_norm(vectors)
    return unit


def compute_cross_product(a: FloatArray, b: FloatArray) -> FloatArray:
    """Compute `a` × `b` for shapes (..., 3). For the few vectors of one pose, it is 4 times as fast as `np.cross`."""
    return a.take(_NEXT_AXIS, -1) * b.take(_PREVIOUS_AXIS, -1) - a.take(_PREVIOUS_AXIS, -1) * b.take(_NEXT_AXIS, -1)


def nlerp_quaternions(start: FloatArray, end: FloatArray, fraction: float | FloatArray) -> FloatArray:
    """Interpolate quaternions along the shorter arc, by normalized linear interpolation.

    The angular speed is nearly constant only between nearby rotations.

    Args:
        start: Unit quaternions of shape (..., 4), the result for a `fraction` of 0.
        end: Unit quaternions of shape (..., 4), the result for a `fraction` of 1.
        fraction: A scalar, or an array that broadcasts to (..., 1).
    """
    hemisphere_sign = np.copysign(1, (start * end).sum(-1, keepdims=True))
    return normalize_vectors(start * (1 - fraction) + end * hemisphere_sign * fraction)


def compute_shortest_arc_rotation(start: FloatArray, end: FloatArray) -> FloatArray:
    """Compute the smallest rotations (..., 3, 3) that map the directions `start` to `end`, both of shape (..., 3)."""
    start = normalize_vectors(start)
    end = normalize_vectors(end)
    w = 1 + np.vecdot(start, end)[..., None]
    xyzw = np.concatenate([compute_cross_product(start, end), w], -1)
    return convert_quaternion_to_matrix(normalize_vectors(xyzw))
