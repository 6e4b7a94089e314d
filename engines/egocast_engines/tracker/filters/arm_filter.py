"""Removes the jitter that the detectors' noise leaves in the arms."""

import numpy as np

from egocast.array_types import FloatArray
from egocast.body.skeleton import SHOULDERS, WRISTS
from egocast_engines.tracker.ik_solver import ARM_LIMBS

_ARM_JOINTS = slice(SHOULDERS[0], WRISTS[1] + 1)
_VECTOR_COUNT = len(WRISTS) + 3 * (_ARM_JOINTS.stop - _ARM_JOINTS.start)
_TIME_CONSTANT_S = 0.05
_MAX_STEP_S = 0.2


class ArmFilter:
    """A critically damped alpha-beta filter, which does not delay motion at a constant velocity."""

    def __init__(self) -> None:
        self._values = np.zeros((_VECTOR_COUNT, 3))
        self._velocities = np.zeros((_VECTOR_COUNT, 3))

    def filter_arms(self, rotations: FloatArray, end_effector_positions: FloatArray, step_s: float) -> None:
        """Filter the arms' rows of `rotations` (22, 3, 3) and of `end_effector_positions` (4, 3), in place.

        The rotations are filtered element by element. The solver makes them orthonormal again.
        """
        measured = np.concatenate([end_effector_positions[ARM_LIMBS], rotations[_ARM_JOINTS].reshape(-1, 3)])
        is_continuous = step_s <= _MAX_STEP_S
        decay = np.exp(-step_s / _TIME_CONSTANT_S) * is_continuous
        innovations = measured - (self._values + step_s * self._velocities)
        self._values = measured - decay**2 * innovations
        self._velocities = (self._velocities + (1 - decay) ** 2 / step_s * innovations) * is_continuous
        end_effector_positions[ARM_LIMBS] = self._values[ARM_LIMBS]
        rotations[_ARM_JOINTS] = self._values[ARM_LIMBS.stop :].reshape(-1, 3, 3)
