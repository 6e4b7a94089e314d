"""Boxes that represent the headset, furniture and handheld objects. Sizes and positions are in meters."""

from dataclasses import replace

import numpy as np

from egocast.array_types import FloatArray
from egocast.body.skeleton import ELBOWS, HEAD, KNEES, PELVIS, WRISTS
from egocast.rotations import convert_rotvec_to_matrix
from egocast_engines.body_model import Skeleton
from egocast_engines.yaw import compute_yaw
from egocast_training.synthetic.render.mesh import (
    PROP_SLOT_COUNT,
    STATIC_JOINT,
    WHITE_TEXTURE_INDEX,
    MaterialSlot,
    RenderMesh,
)

_SUBDIVISION_COUNT = 5
_HEADSET_PROBABILITY = 0.4
_WATCH_PROBABILITY = 0.12
_WATCH_SIZE_M = np.array([0.025, 0.055, 0.065])
_HANDHELD_PROBABILITY = 0.14
# A controller, a phone and a sheet of paper.
_HANDHELD_SIZES_M = np.array([(0.04, 0.04, 0.15), (0.14, 0.01, 0.07), (0.25, 0.004, 0.2)])
_MAX_CLUTTER_COUNT = 6
_CLUTTER_BOX_PROBABILITY = 0.8
_MIN_CLUTTER_DISTANCE_M = 0.55
_MAX_STATIONARY_RANGE_M = 0.35
_SEAT_PROBABILITY = 0.75
_BACKREST_PROBABILITY = 0.6
_SEATED_DESK_PROBABILITY = 0.4
_STANDING_DESK_PROBABILITY = 0.1
_MAX_DESK_ITEM_COUNT = 3


def _create_unit_box() -> RenderMesh:
    """Return a subdivided cube. The rasterizer draws straight edges, which a fisheye lens would curve."""
    row_length = _SUBDIVISION_COUNT + 1
    coordinates = np.linspace(-0.5, 0.5, row_length)
    grid = np.stack([*np.meshgrid(coordinates, coordinates), np.full((row_length, row_length), 0.5)], -1).reshape(-1, 3)
    cell_corners = np.arange(_SUBDIVISION_COUNT)[:, None] * row_length + np.arange(_SUBDIVISION_COUNT)
    cell_faces = np.array([[0, 1, row_length + 1], [0, row_length + 1, row_length]])
    side_faces = (cell_corners.reshape(-1, 1, 1) + cell_faces).reshape(-1, 3)
    sides = [np.roll(grid * (sign, 1, sign), axis, 1) for axis in range(3) for sign in (1, -1)]
    vertices = np.vstack(sides)
    faces = np.vstack([side_faces + len(grid) * index for index in range(len(sides))])
    weights = np.tile([1.0, 0, 0, 0], (len(vertices), 1))
    return RenderMesh.from_dense_weights(vertices, weights, faces, np.zeros((len(faces), 3, 2)), WHITE_TEXTURE_INDEX, 0)


_UNIT_BOX = _create_unit_box()


def create_box(
    center: FloatArray, size: FloatArray, joint: int, slot: int, rotvec: tuple[float, ...] = (0, 0, 0)
) -> RenderMesh:
    """Return a box that is rigidly attached to `joint`. `center`, `size` and `rotvec` are (3,), in the T-pose."""
    rotation = convert_rotvec_to_matrix(np.array(rotvec, float))
    return replace(
        _UNIT_BOX,
        vertices=(_UNIT_BOX.vertices * size) @ rotation.T + center,
        normals=_UNIT_BOX.normals @ rotation.T,
        joints=np.full_like(_UNIT_BOX.joints, joint),
        face_slot=np.full_like(_UNIT_BOX.face_slot, slot),
    )


def _sample_prop_slot(rng: np.random.Generator) -> int:
    return int(MaterialSlot.PROP + rng.integers(PROP_SLOT_COUNT))


def sample_accessories(skeleton: Skeleton, front_camera: FloatArray, rng: np.random.Generator) -> list[RenderMesh]:
    """Sample a headset housing, watches and handheld objects. `front_camera` (3,) is a position in the T-pose."""
    props = []
    if rng.random() < _HEADSET_PROBABILITY:
        size = rng.uniform([0.14, 0.05, 0.04], [0.2, 0.1, 0.08])
        center_y = front_camera[1] + size[1] / 2 - rng.uniform(0, 0.02)
        center_z = front_camera[2] - size[2] / 2 - rng.uniform(0.015, 0.04)
        props.append(create_box(np.array([0, center_y, center_z]), size, HEAD, MaterialSlot.HEADSET))
    for elbow, wrist in zip(ELBOWS, WRISTS, strict=True):
        wrist_position = skeleton.joints[wrist]
        side_sign = np.sign(wrist_position[0])
        if rng.random() < _WATCH_PROBABILITY:
            center = wrist_position - (0.025 * side_sign, 0, 0)
            props.append(create_box(center, _WATCH_SIZE_M, elbow, MaterialSlot.HEADSET))
        if rng.random() < _HANDHELD_PROBABILITY:
            size = _HANDHELD_SIZES_M[rng.integers(len(_HANDHELD_SIZES_M))] * rng.uniform(0.8, 1.25, 3)
            center = wrist_position + np.array([side_sign * (0.07 + size[0] / 3), -0.035, 0.02])
            props.append(create_box(center, size, wrist, _sample_prop_slot(rng), tuple(rng.normal(0, 0.25, 3))))
    return props


def sample_furniture(joints: FloatArray, pelvis_rotation: FloatArray, rng: np.random.Generator) -> list[RenderMesh]:
    """Sample floor clutter and, for a stationary subject, a seat and a desk.

    Args:
        joints: (T, 24, 3) joint positions of the whole sequence.
        pelvis_rotation: (3, 3) global rotation of the pelvis, which orients the furniture.
        rng: The source of randomness.
    """
    pelvis = joints[:, PELVIS]
    origin = pelvis.mean(0) * (1, 0, 1)
    yaw_rad = float(compute_yaw(pelvis_rotation[:, 2]))
    world_from_subject = convert_rotvec_to_matrix(np.array([0, yaw_rad, 0]))
    props = []

    def add_box(offset: tuple[float, float, float], size: FloatArray, relative_yaw_rad: float = 0) -> None:
        center = origin + world_from_subject @ offset
        props.append(create_box(center, size, STATIC_JOINT, _sample_prop_slot(rng), (0, yaw_rad + relative_yaw_rad, 0)))

    for _ in range(rng.integers(_MAX_CLUTTER_COUNT + 1)):
        is_cable = rng.random() >= _CLUTTER_BOX_PROBABILITY
        size = np.array([rng.uniform(0.5, 2), 0.02, 0.02]) if is_cable else rng.uniform(0.08, [0.7, 0.9, 0.7])
        offset = np.array([rng.uniform(-2, 2), size[1] / 2, rng.uniform(-2, 2)])
        horizontal_distances = np.linalg.norm((origin + world_from_subject @ offset - pelvis)[:, ::2], axis=1)
        if horizontal_distances.min() > _MIN_CLUTTER_DISTANCE_M:
            add_box(tuple(offset), size, rng.uniform(0, np.pi))
    if np.ptp(pelvis, axis=0).max() > _MAX_STATIONARY_RANGE_M:
        return props

    pelvis_y = float(pelvis[:, 1].mean())
    is_seated = 0.4 < pelvis_y < joints[:, KNEES, 1].mean() + 0.25
    if is_seated and rng.random() < _SEAT_PROBABILITY:
        add_box((0, pelvis_y - 0.19, 0), rng.uniform([0.35, 0.05, 0.35], [0.7, 0.08, 0.5]))
        if rng.random() < _BACKREST_PROBABILITY:
            add_box((0, pelvis_y + 0.1, -0.26), rng.uniform([0.35, 0.3, 0.03], [0.55, 0.6, 0.08]))
    if rng.random() < (_SEATED_DESK_PROBABILITY if is_seated else _STANDING_DESK_PROBABILITY):
        desk_y = pelvis_y + (0.13 if is_seated else -0.08)
        edge_z = rng.uniform(0.22, 0.45)
        size = rng.uniform([0.8, 0.03, 0.5], [1.8, 0.04, 0.9])
        add_box((rng.normal(0, 0.2), desk_y, edge_z + size[2] / 2), size)
        for _ in range(rng.integers(_MAX_DESK_ITEM_COUNT + 1)):
            item_size = rng.uniform([0.06, 0.01, 0.06], [0.38, 0.05, 0.26])
            item_offset = (rng.uniform(-0.4, 0.4), desk_y + 0.03, edge_z + rng.uniform(0.15, 0.4))
            add_box(item_offset, item_size, rng.normal(0, 0.3))
    return props
