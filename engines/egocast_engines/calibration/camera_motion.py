"""A camera on a moving headset, as a function of the parameters that hand-eye calibration estimates."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from egocast.array_types import FloatArray
from egocast.devices.rig import Camera
from egocast.devices.tracking import Tracking
from egocast.rotations import convert_quaternion_to_matrix, convert_rotvec_to_matrix, nlerp_quaternions
from egocast_engines.calibration.extrinsics import mount_camera
from egocast_engines.calibration.lens_models import PINHOLE_MODEL

# The layout of a parameter vector. Each element is a correction to a camera, so the zero vector leaves it unchanged.
ROTATION = slice(0, 3)
"""A rotation vector in the headset's axes, in radians."""
POSITION = slice(3, 6)
"""A translation in the headset's axes, in meters."""
LOG_FOCAL_SCALE = 6
TIME_OFFSET = 7
"""Added to a frame's timestamp to get the time of its tracking sample, in seconds."""
FLOOR_HEIGHT = 8
"""The floor's y coordinate in the tracking space, in meters."""
PARAMETER_COUNT = 9

_ANGLE_TABLE_RAD = np.radians(np.linspace(0, 125, 1001))


@dataclass(frozen=True)
class HeadTrajectory:
    """At least two samples of the headset's pose: `times_s` (T,), `positions` (T, 3) and `orientations_xyzw` (T, 4)."""

    times_s: FloatArray
    positions: FloatArray
    orientations_xyzw: FloatArray

    @classmethod
    def from_samples(cls, samples: Sequence[Tracking]) -> Self:
        """Collect the head poses in `samples`, whose times must be strictly increasing."""
        heads = [sample.head for sample in samples if sample.head]
        return cls(
            np.array([sample.time_s for sample in samples if sample.head]),
            np.array([head.position for head in heads]),
            np.array([head.orientation_xyzw for head in heads]),
        )

    def interpolate_poses(self, times_s: FloatArray) -> tuple[FloatArray, FloatArray]:
        """Return the headset's rotations (N, 3, 3) and positions (N, 3) at `times_s` (N,)."""
        indices = np.interp(times_s, self.times_s, np.arange(len(self.times_s)))
        earlier = np.minimum(indices.astype(int), len(self.times_s) - 2)
        fractions = (indices - earlier)[:, None]
        orientations = nlerp_quaternions(
            self.orientations_xyzw[earlier], self.orientations_xyzw[earlier + 1], fractions
        )
        positions = self.positions[earlier] + fractions * (self.positions[earlier + 1] - self.positions[earlier])
        return convert_quaternion_to_matrix(orientations), positions


def apply_parameters(camera: Camera, parameters: FloatArray) -> Camera:
    """Return `camera` with the rotation, position and focal length that `parameters` corrects."""
    focal_scale = float(np.exp(parameters[LOG_FOCAL_SCALE]))
    return mount_camera(
        replace(camera, fx=camera.fx * focal_scale, fy=camera.fy * focal_scale),
        convert_rotvec_to_matrix(parameters[ROTATION]) @ camera.head_from_camera,
        camera.position + parameters[POSITION],
    )


class MovingCamera:
    """Converts pixels to rays in the world, for any parameter vector.

    Args:
        camera: The uncorrected camera, at the size of the images.
        trajectory: The headset's motion.
    """

    def __init__(self, camera: Camera, trajectory: HeadTrajectory) -> None:
        self.camera = camera
        self._trajectory = trajectory
        self._head_from_camera = camera.head_from_camera
        self._center = np.array([camera.cx, camera.cy])
        self._focal_lengths = np.array([camera.fx, camera.fy])
        # Rays at opposite azimuths cancel the tangential distortion, which leaves the radial function.
        sines = np.sin(_ANGLE_TABLE_RAD)
        rays = np.column_stack([sines, np.zeros_like(sines), np.cos(_ANGLE_TABLE_RAD)])
        radii = (camera.project_points(rays) - camera.project_points(rays * (-1, 1, 1)))[:, 0] / (2 * camera.fx)
        self._table_angles = _ANGLE_TABLE_RAD[np.isfinite(radii)]
        self._table_radii = radii[np.isfinite(radii)]

    def _invert_radial_function(self, pixels: FloatArray) -> FloatArray:
        offsets = (pixels - self._center) / self._focal_lengths
        radii = np.hypot(offsets[:, 0], offsets[:, 1]) + 1e-12
        angles = np.interp(radii, self._table_radii, self._table_angles)
        return np.column_stack([offsets * (np.sin(angles) / radii)[:, None], np.cos(angles)])

    def unproject_pixels(self, pixels: FloatArray) -> FloatArray:
        """Return the unit rays (N, 3) of `pixels` (N, 2), in the uncorrected camera's axes."""
        rays = self._invert_radial_function(pixels)
        if self.camera.model != PINHOLE_MODEL:
            return rays
        tangential_offsets = np.nan_to_num(self.camera.project_points(rays) - pixels)
        return self._invert_radial_function(pixels - tangential_offsets)

    def compute_poses(self, parameters: FloatArray, times_s: FloatArray) -> tuple[FloatArray, FloatArray]:
        """Return the corrected camera's rotations (N, 3, 3) and positions (N, 3) in the world, at frame `times_s`."""
        head_rotations, head_positions = self._trajectory.interpolate_poses(times_s + parameters[TIME_OFFSET])
        head_from_camera = convert_rotvec_to_matrix(parameters[ROTATION]) @ self._head_from_camera
        positions = head_positions + head_rotations @ (self.camera.position + parameters[POSITION])
        return head_rotations @ head_from_camera, positions

    def cast_rays(
        self, parameters: FloatArray, times_s: FloatArray, pixels: FloatArray
    ) -> tuple[FloatArray, FloatArray]:
        """Return the world origins (N, 3) and unit directions (N, 3) of `pixels` (N, 2) in frames at `times_s` (N,)."""
        frame_times_s, frame_indices = np.unique(times_s, return_inverse=True)
        rotations, positions = self.compute_poses(parameters, frame_times_s)
        scaled_pixels = self._center + (pixels - self._center) / np.exp(parameters[LOG_FOCAL_SCALE])
        directions = np.einsum("nij,nj->ni", rotations[frame_indices], self.unproject_pixels(scaled_pixels))
        return positions[frame_indices], directions
