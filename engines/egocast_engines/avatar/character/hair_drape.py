"""Moves long hair forward or backward until it lies on the top."""

import cv2
import numpy as np

from egocast.array_types import FloatArray, IntArray
from egocast_engines.avatar.character.mesh import CharacterMesh
from egocast_engines.image_sampling import sample_bilinear

_CELL_SIZE_M = 0.01
_GRID_SHAPE = (120, 60)
_GAP_M = 0.009
_MAX_HANGING_Y = 1.515
"""Above this height on the mean body, hair lies on the head."""
_NECK_AXIS_Z = 0.01
_MAX_SLOPE = 0.6
"""The displacement decreases by at most this much per meter of height, so that the hair does not kink."""


def _find_cells(points_px: FloatArray) -> tuple[IntArray, IntArray]:
    columns, rows = points_px.round().astype(int).clip(0, np.array(_GRID_SHAPE[::-1]) - 1).T
    return rows, columns


def drape_hair(hair: CharacterMesh, top: CharacterMesh) -> CharacterMesh:
    """Displace `hair` along z, by a smooth field that keeps its layers in order, until it is outside `top`."""
    is_hanging = hair.template[:, 1] < _MAX_HANGING_Y
    if not is_hanging.any():
        return hair
    origin = np.array([-_GRID_SHAPE[1] / 2 * _CELL_SIZE_M, hair.vertices[:, 1].max()])
    is_torso = (top.template[:, 1] < _MAX_HANGING_Y) & (np.abs(top.template[:, 0]) < 0.25)
    corners = top.vertices[top.faces[is_torso[top.faces].all(1)]]
    top_points = np.vstack(
        [corners.mean(1), *(corners + np.roll(corners, 1, 1)).swapaxes(0, 1) / 2, *corners.swapaxes(0, 1)]
    )
    hair_px, top_px = ((points[:, :2] - origin) * (1, -1) / _CELL_SIZE_M for points in (hair.vertices, top_points))
    offsets_z = np.zeros(len(hair.vertices))
    for sign in (1, -1):
        depths = np.full(_GRID_SHAPE, -1, np.float32)
        np.maximum.at(depths, _find_cells(top_px), sign * top_points[:, 2])
        depths = np.asarray(cv2.morphologyEx(depths, cv2.MORPH_CLOSE, np.ones((3, 3))))
        side_distances_m = sign * (hair.template[:, 2] - _NECK_AXIS_Z)
        is_tested = is_hanging & (side_distances_m > 0.03)
        cells = _find_cells(hair_px[is_tested])
        deficits_m = np.zeros(_GRID_SHAPE, np.float32)
        np.maximum.at(deficits_m, cells, depths[cells] + _GAP_M - sign * hair.vertices[is_tested, 2])
        deficits_m = np.asarray(cv2.dilate(deficits_m, np.ones((3, 5))))
        ramp = _MAX_SLOPE * _CELL_SIZE_M * np.arange(len(deficits_m), dtype=np.float32)[:, None]
        above = np.maximum.accumulate((deficits_m - ramp)[::-1])[::-1] + ramp
        below = np.maximum.accumulate(deficits_m + ramp / 4) - ramp / 4
        field = np.asarray(cv2.blur(np.maximum(above, below), (3, 3)), np.float32)
        weights = (side_distances_m / 0.03).clip(0, 1) * np.interp(hair.template[:, 1], [_MAX_HANGING_Y, 1.6], [1, 0])
        offsets_z += sign * weights * sample_bilinear(field[..., None], hair_px)[:, 0]
    return hair.displace(offsets_z[:, None] * (0, 0, 1))
