"""Interpolation between poses: linear for positions, and normalized linear for rotations."""

import numpy as np

from egocast.array_types import FloatArray
from egocast.body.pose import Pose
from egocast.rotations import convert_quaternion_to_rotvec, convert_rotvec_to_quaternion, nlerp_quaternions


def compute_frame_indices(times_s: FloatArray, frame_times_s: FloatArray) -> FloatArray:
    """Convert times to fractional frame indices, for `resample_motion`.

    Args:
        times_s: The times to sample, of shape (M,).
        frame_times_s: The increasing times of the frames, of shape (N,).

    Returns:
        Indices from 0 to N - 1, of shape (M,).
    """
    return np.asarray(np.interp(times_s, frame_times_s, np.arange(len(frame_times_s))))


def resample_motion(
    positions: FloatArray, rotations_xyzw: FloatArray, frame_indices: FloatArray
) -> tuple[FloatArray, FloatArray]:
    """Sample a motion between its frames. An index outside the motion gives the first or the last frame.

    Args:
        positions: The root position in each frame, of shape (N, 3).
        rotations_xyzw: The unit quaternions of J joints, of shape (N, J, 4).
        frame_indices: Fractional frame indices, of shape (M,).

    Returns:
        The positions, of shape (M, 3), and the quaternions, of shape (M, J, 4).
    """
    frame_indices = frame_indices.clip(0, len(positions) - 1)
    earlier = frame_indices.astype(int)
    later = np.ceil(frame_indices).astype(int)
    fractions = frame_indices[:, None] % 1
    sampled_positions = positions[earlier] + fractions * (positions[later] - positions[earlier])
    sampled_xyzw = nlerp_quaternions(rotations_xyzw[earlier], rotations_xyzw[later], fractions[:, None])
    return sampled_positions, sampled_xyzw


def interpolate_poses(earlier: Pose, later: Pose, fraction: float) -> Pose:
    """Interpolate every field of two poses.

    Args:
        earlier: The result for a `fraction` of 0.
        later: The result for a `fraction` of 1.
        fraction: The interpolation parameter. A value above 1 extrapolates.
    """
    earlier_xyzw = convert_rotvec_to_quaternion(earlier.rotvecs)
    later_xyzw = convert_rotvec_to_quaternion(later.rotvecs)
    return Pose(
        time_s=earlier.time_s + fraction * (later.time_s - earlier.time_s),
        pelvis=earlier.pelvis + fraction * (later.pelvis - earlier.pelvis),
        rotvecs=convert_quaternion_to_rotvec(nlerp_quaternions(earlier_xyzw, later_xyzw, fraction)),
        confidence=earlier.confidence + fraction * (later.confidence - earlier.confidence),
    )
