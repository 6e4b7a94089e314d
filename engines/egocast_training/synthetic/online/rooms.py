"""Boxes that stand for the walls and contents of real rooms, in addition to a sequence's own furniture."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from egocast.array_types import FloatArray
from egocast.body.skeleton import PELVIS, WRISTS
from egocast_engines.tracker.features import compute_world_from_heading
from egocast_training.synthetic.render.mesh import PROP_SLOT_COUNT, STATIC_JOINT, MaterialSlot, RenderMesh
from egocast_training.synthetic.scene.props import create_box
from egocast_training.synthetic.scene.sequence import SyntheticSequence

_WALL_HEIGHT_M = 2.6


def _sample_slot(rng: np.random.Generator, plain_probability: float = 0) -> int:
    """Sample a patterned material, or with `plain_probability` the headset's plain black or white."""
    return (
        MaterialSlot.HEADSET
        if rng.random() < plain_probability
        else MaterialSlot.PROP + int(rng.integers(PROP_SLOT_COUNT))
    )


def _create_static_box(center: ArrayLike, size: ArrayLike, slot: int, yaw: float = 0) -> RenderMesh:
    return create_box(np.array(center, float), np.array(size, float), STATIC_JOINT, slot, (0, yaw, 0))


def _sample_walls(joints: FloatArray, rng: np.random.Generator) -> Iterator[RenderMesh]:
    """Without walls, the edge of the round floor would reveal the camera's tilt more exactly than any real room."""
    low = joints.min((0, 1)) - rng.uniform(0.4, 2.5, 3)
    high = joints.max((0, 1)) + rng.uniform(0.4, 2.5, 3)
    low[1], high[1] = 0, _WALL_HEIGHT_M
    slot = _sample_slot(rng)
    for axis in (0, 2):
        for bound in (low, high):
            if rng.random() < 0.8:
                center, size = (low + high) / 2, high - low
                center[axis], size[axis] = bound[axis], 0.05
                yield _create_static_box(center, size, slot)


def _sample_floor_papers(pelvis: FloatArray, rng: np.random.Generator) -> Iterator[RenderMesh]:
    for _ in range(rng.integers(2, 9)):
        x, _, z = rng.normal(pelvis.mean(0), 1)
        size = rng.uniform([0.03, 0.004, 0.1], [0.4, 0.006, 0.5])
        yield _create_static_box((x, 0.004, z), size, _sample_slot(rng), rng.uniform(0, np.pi))


def _sample_tables(pelvis: FloatArray, rng: np.random.Generator) -> Iterator[RenderMesh]:
    """Tables and stools, whose thin legs resemble limbs."""
    for _ in range(rng.integers(1, 3)):
        x, _, z = rng.normal(pelvis.mean(0), 1.1)
        if np.hypot(pelvis[:, 0] - x, pelvis[:, 2] - z).min() < 0.8:
            continue
        slot, (width, height, depth) = _sample_slot(rng, 0.5), rng.uniform([0.35, 0.4, 0.35], [0.9, 0.8, 0.9])
        yield _create_static_box((x, height, z), (width, 0.05, depth), slot)
        for leg_x in (x - 0.45 * width, x + 0.45 * width):
            for leg_z in (z - 0.45 * depth, z + 0.45 * depth):
                yield _create_static_box((leg_x, height / 2, leg_z), (0.04, height, 0.04), slot)


def _sample_desk(sequence: SyntheticSequence, rng: np.random.Generator) -> Iterator[RenderMesh]:
    """A desk just under the hands, and usually a laptop, if the subject stays in place with both hands forward."""
    pelvis = sequence.joints[:, PELVIS]
    heading = compute_world_from_heading(sequence.global_rotations[len(pelvis) // 2, PELVIS])
    _, wrist_heights, wrist_distances = ((sequence.joints[:, WRISTS] - pelvis.mean(0)) @ heading).T
    if np.ptp(pelvis, axis=0).max() > 0.25 or wrist_distances.min() < 0.2 or not 0.08 < wrist_heights.min() < 0.4:
        return

    def create_part(offset: tuple[float, float, float], size: ArrayLike, slot: int) -> RenderMesh:
        return _create_static_box(
            pelvis.mean(0) + heading @ offset, size, slot, np.arctan2(heading[0, 2], heading[0, 0])
        )

    top, desk_size = wrist_heights.min() - 0.055, rng.uniform([0.8, 0.03, 0.5], [1.8, 0.04, 0.9])
    yield create_part(
        (rng.normal(0, 0.15), top, rng.uniform(0.17, 0.3) + desk_size[2] / 2), desk_size, _sample_slot(rng)
    )
    if rng.random() < 0.7:
        laptop_slot = _sample_slot(rng, 0.5)
        yield create_part((0, top + 0.025, wrist_distances.mean() + 0.1), (0.33, 0.015, 0.22), laptop_slot)
        yield create_part((0, top + 0.13, wrist_distances.mean() + 0.24), (0.33, 0.22, 0.015), laptop_slot)


def sample_room(sequence: SyntheticSequence, rng: np.random.Generator) -> list[RenderMesh]:
    """Sample static boxes around the subject's path."""
    pelvis = sequence.joints[:, PELVIS]
    options = [
        (0.4, _sample_walls(sequence.joints, rng)),
        (0.3, _sample_floor_papers(pelvis, rng)),
        (0.3, _sample_tables(pelvis, rng)),
        (0.7, _sample_desk(sequence, rng)),
    ]
    return [box for probability, boxes in options if rng.random() < probability for box in boxes]
