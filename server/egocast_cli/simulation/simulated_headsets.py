"""Provides the bundled recordings as input for simulated headsets."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import cycle, islice

import numpy as np

from egocast.devices.tracking import Placement, Tracking
from egocast.recording.recording import Recording
from egocast.rotations import convert_matrix_to_quaternion
from egocast_engines.samples import SAMPLES
from egocast_engines.yaw import compute_yaw, convert_yaw_to_matrix

_HORIZONTAL_MASK = (1, 0, 1)


@dataclass(frozen=True)
class SimulatedHeadset:
    """A bundled recording. `tracking` is centered on the origin, so that the subject appears at the assigned seat."""

    sample_name: str
    recording: Recording
    tracking: list[Tracking]


def load_simulated_headsets(headset_count: int) -> list[SimulatedHeadset]:
    """Return `headset_count` headsets, which use the bundled recordings in round-robin order."""
    headsets = []
    for name, path in SAMPLES.items():
        recording = Recording.open(path)
        headsets.append(SimulatedHeadset(name, recording, _center_tracking(recording.tracking)))
    return list(islice(cycle(headsets), headset_count))


def _center_tracking(samples: Sequence[Tracking]) -> list[Tracking]:
    """Rotate and translate `samples` so that, on average, the head is above the origin and faces −Z."""
    heads = [sample.head for sample in samples if sample.head]
    mean_backward = np.mean([head.rotation[:, 2] for head in heads], axis=0)
    rotation = convert_yaw_to_matrix(-compute_yaw(mean_backward))
    mean_position = np.mean([head.position for head in heads], axis=0)
    translation = -rotation @ mean_position * _HORIZONTAL_MASK

    def transform_placement(placement: Placement | None) -> Placement | None:
        if placement is None:
            return None
        position = rotation @ placement.position + translation
        if placement.orientation_xyzw is None:
            return Placement(position, None)
        return Placement(position, convert_matrix_to_quaternion(rotation @ placement.rotation))

    return [
        Tracking(
            sample.time_s,
            transform_placement(sample.head),
            transform_placement(sample.left_wrist),
            transform_placement(sample.right_wrist),
        )
        for sample in samples
    ]
