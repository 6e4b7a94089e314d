"""Camera mounts: where a camera is on the headset, and in which direction it points."""

from dataclasses import dataclass, replace

import numpy as np

from egocast.array_types import FloatArray
from egocast.devices.rig import REFERENCE_RIG, Camera
from egocast.rotations import convert_matrix_to_quaternion, convert_matrix_to_rotvec, convert_rotvec_to_matrix

QUARTER_TURNS_DEG = (0, 90, 180, 270)

_POSITION_DECIMALS = 5
_QUATERNION_DECIMALS = 6


@dataclass(frozen=True)
class CameraMount:
    """A mount relative to the reference rig's, which points straight down with the top of the image forward.

    Attributes:
        position: The position in the headset's axes, in meters. None selects the reference position.
        tilt_deg: The angle of the optical axis from straight down, toward the front.
        roll_deg: The clockwise rotation of the image that would make its top point forward.
    """

    position: tuple[float, ...] | None = None
    tilt_deg: float = 0.0
    roll_deg: float = 0.0

    def compute_head_from_camera(self, name: str) -> FloatArray:
        """Return the transform (4, 4) from the axes of the camera `name` to the headset's."""
        reference = REFERENCE_RIG.cameras[name]
        tilt = convert_rotvec_to_matrix(np.radians([self.tilt_deg, 0, 0]))
        roll = convert_rotvec_to_matrix(np.radians([0, 0, self.roll_deg]))
        transform = np.eye(4)
        transform[:3, :3] = reference.head_from_camera @ tilt @ roll
        transform[:3, 3] = self.position or reference.position
        return transform


def mount_camera(camera: Camera, rotation: FloatArray, position: FloatArray) -> Camera:
    """Return `camera` with the `rotation` (3, 3) and `position` (3,) in the headset's axes, rounded for rig.json."""
    orientation_xyzw = convert_matrix_to_quaternion(rotation).round(_QUATERNION_DECIMALS)
    rounded_position = position.round(_POSITION_DECIMALS)
    return replace(camera, position=tuple(rounded_position.tolist()), orientation_xyzw=tuple(orientation_xyzw.tolist()))


def roll_camera(camera: Camera, roll_deg: float) -> Camera:
    """Return `camera` with `roll_deg` added to its roll, which `CameraMount` defines."""
    rotation = camera.head_from_camera @ convert_rotvec_to_matrix(np.radians([0, 0, roll_deg]))
    return mount_camera(camera, rotation, np.array(camera.position))


def compute_rotation_difference(camera: Camera, reference: Camera) -> FloatArray:
    """Return the rotation vector (3,), in the headset's axes, from the orientation of `reference` to `camera`'s."""
    return convert_matrix_to_rotvec(camera.head_from_camera @ reference.head_from_camera.T)
