"""Removes foot skating: the toes of a low, slow foot are held in place, and catch up during its next step."""

import numpy as np

from egocast.array_types import FloatArray
from egocast.body.skeleton import ANKLES, TOES
from egocast.rotations import convert_rotvec_to_matrix
from egocast_engines.tracker.fusion import PosePrediction
from egocast_engines.yaw import compute_forward_direction, compute_yaw

_LOCK_SPEED_M_PER_S = 0.35
"""A foot whose estimate moves at this speed is half locked."""
_LOCK_CLEARANCE_M = 0.055
"""So is one whose toes are this far above the floor."""
_CATCH_UP_DISTANCE_M = 0.15
"""An unlocked foot's offset from its estimate decays over this distance of its motion."""
_CREEP_S = 4.0
"""A locked foot's offset decays with this time constant, so that a wrong first estimate does not last."""
_MAX_OFFSET_M = 0.22
"""At this offset, the decay rate is higher by 1/s. That term grows with the offset's fourth power."""
_MAX_CONTACT_HEIGHT_M = 0.08
_MAX_CONTACT_SPEED_M_PER_S = 0.25
_MAX_STEP_S = 0.5
_FOOT_LENGTH_M = 0.14
"""Converts a yaw offset to the distance by which it moves the heel."""
_UP = np.array([0.0, 1.0, 0.0])


def compute_soft_threshold(ratios: FloatArray) -> FloatArray:
    """Return about 1 for `ratios` below 1, and about 0 above."""
    return 1 / (1 + (ratios**2) ** 2)


def compute_foot_vectors(rotations: FloatArray, rest_joints: FloatArray) -> FloatArray:
    """Return the vectors (..., 2, 3) from the ankles to the toes, for the global `rotations` (..., 22, 3, 3)."""
    foot_bones = rest_joints[TOES] - rest_joints[ANKLES]
    vectors: FloatArray = (rotations[..., ANKLES, :, :] @ foot_bones[..., None])[..., 0]
    return vectors


class FootLock:
    """The contact state of both feet. The first axis of each array is the left and the right foot.

    Args:
        strength: Scales the lock's speed threshold and its duration. It is 1 for live tracking.

    Attributes:
        is_in_contact: 1 for a foot that is estimated to be planted, (2,).
        toe_offsets: From the estimated toes to the locked ones, in meters, (2, 3).
    """

    def __init__(self, strength: float) -> None:
        self._strength = strength
        self.is_in_contact: FloatArray = np.zeros(2)
        self._previous_toes = np.zeros((2, 3))
        self._previous_yaws: FloatArray = np.zeros(2)
        self.toe_offsets = np.zeros((2, 3))
        self._yaw_offsets = np.zeros(2)

    def apply_lock(
        self,
        ankles: FloatArray,
        rotations: FloatArray,
        rest_joints: FloatArray,
        prediction: PosePrediction,
        has_head_position: float,
        step_s: float,
    ) -> FloatArray:
        """Advance by one time step, correct `ankles` and `rotations` in place, and return the toes' positions (2, 3).

        Args:
            ankles: The estimated ankle positions in the world, in meters, (2, 3).
            rotations: The estimated global joint rotations, (22, 3, 3).
            rest_joints: The subject's joints in the T-pose, (24, 3).
            prediction: The source of the contact probabilities.
            has_head_position: If it is 0, the floor moves, and nothing is locked.
            step_s: The time since the previous step.
        """
        toes = ankles + compute_foot_vectors(rotations, rest_joints)
        yaws = compute_yaw(compute_forward_direction(rotations[ANKLES, :, 0]))
        displacements = toes - self._previous_toes
        yaw_changes = np.arctan2(np.sin(yaws - self._previous_yaws), np.cos(yaws - self._previous_yaws))
        self._previous_toes = toes
        self._previous_yaws = yaws
        speeds_m_per_s = np.sqrt(np.vecdot(displacements, displacements)) / step_s

        is_continuous = step_s <= _MAX_STEP_S
        can_lock = has_head_position * is_continuous
        is_low = ankles[:, 1] - rest_joints[ANKLES, 1] < _MAX_CONTACT_HEIGHT_M
        is_still = 1 - can_lock * (speeds_m_per_s > _MAX_CONTACT_SPEED_M_PER_S)
        is_predicted_planted = prediction.contacts.reshape(2, 2).max(0) > 0.5
        self.is_in_contact = np.where(prediction.has_contacts, is_predicted_planted, is_low * is_still)

        clearances_m = np.maximum(toes[:, 1] - rest_joints[TOES, 1], 0)
        weights = can_lock * compute_soft_threshold(speeds_m_per_s / (self._strength * _LOCK_SPEED_M_PER_S))
        weights *= compute_soft_threshold(clearances_m / _LOCK_CLEARANCE_M)
        self.toe_offsets -= weights[:, None] * displacements
        self._yaw_offsets -= weights * yaw_changes
        decays = self._compute_decays(weights, speeds_m_per_s, step_s) * is_continuous
        self.toe_offsets *= decays[:, None]
        self._yaw_offsets *= decays

        rotation_offsets = convert_rotvec_to_matrix(self._yaw_offsets[:, None] * _UP)
        for joints in (ANKLES, TOES):
            rotations[joints] = rotation_offsets @ rotations[joints]
        locked_toes: FloatArray = toes + self.toe_offsets
        ankles[:] = locked_toes - compute_foot_vectors(rotations, rest_joints)
        return locked_toes

    def _compute_decays(self, weights: FloatArray, speeds_m_per_s: FloatArray, step_s: float) -> FloatArray:
        squared_offsets_m2 = np.vecdot(self.toe_offsets, self.toe_offsets)
        squared_offsets_m2 += (_FOOT_LENGTH_M * self._yaw_offsets) ** 2
        rates_hz = 1 / (self._strength * _CREEP_S) + (squared_offsets_m2 / _MAX_OFFSET_M**2) ** 2
        rates_hz += (1 - weights) * speeds_m_per_s / _CATCH_UP_DISTANCE_M
        decays: FloatArray = np.exp(-step_s * rates_hz)
        return decays
