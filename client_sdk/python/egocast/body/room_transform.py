"""The transform from a participant's tracking space to the room."""

import math
from dataclasses import replace
from typing import NamedTuple, Self

import numpy as np

from egocast.array_types import FloatArray
from egocast.body.pose import Pose
from egocast.body.skeleton import PELVIS
from egocast.errors import InputError
from egocast.rotations import convert_quaternion_to_rotvec, convert_rotvec_to_quaternion
from egocast.validation import MAX_DISTANCE_M, parse_finite_vector


class Place(NamedTuple):
    """A participant's origin in the room: a rotation about +Y, followed by a translation.

    Attributes:
        x: The translation along X, in meters.
        y: The translation along Y, in meters.
        z: The translation along Z, in meters.
        yaw_rad: The rotation. A positive angle turns the participant to their left.
    """

    x: float = 0.0
    y: float = 0.0
    z: float = 0.0
    yaw_rad: float = 0.0

    @classmethod
    def parse_values(cls, values: object) -> Self:
        """Validate and convert `[x, y, z, yaw]`.

        Raises:
            InputError: `values` is not four finite numbers, or a coordinate exceeds 500 m.
        """
        place = cls(*parse_finite_vector(values, 4, "a place, which is x, y, z and yaw,").tolist())
        if max(abs(place.x), abs(place.y), abs(place.z)) > MAX_DISTANCE_M:
            raise InputError(f"the place is over {MAX_DISTANCE_M:.0f} m from the origin; give it in meters")
        return place

    def compute_inverse(self) -> Self:
        """Compute the transform from the room to the participant's tracking space."""
        cos = math.cos(self.yaw_rad)
        sin = math.sin(self.yaw_rad)
        return type(self)(sin * self.z - cos * self.x, -self.y, -sin * self.x - cos * self.z, -self.yaw_rad)

    def transform_pose(self, pose: Pose) -> Pose:
        """Transform `pose` from the participant's tracking space to the room."""
        is_identity = not any(self)
        if is_identity:
            return pose
        rotvecs = pose.rotvecs.copy()
        rotvecs[PELVIS] = self._transform_rotvec(pose.rotvecs[PELVIS])
        return replace(pose, pelvis=self._transform_point(pose.pelvis), rotvecs=rotvecs)

    def _transform_point(self, point: FloatArray) -> FloatArray:
        cos = math.cos(self.yaw_rad)
        sin = math.sin(self.yaw_rad)
        x, y, z = point.tolist()
        return np.array([self.x + cos * x + sin * z, self.y + y, self.z + cos * z - sin * x])

    def _transform_rotvec(self, rotvec: FloatArray) -> FloatArray:
        """Multiply on the left by the yaw's quaternion, which is (0, sin, 0, cos)."""
        cos = math.cos(self.yaw_rad / 2)
        sin = math.sin(self.yaw_rad / 2)
        x, y, z, w = convert_rotvec_to_quaternion(rotvec).tolist()
        product_xyzw = np.array([cos * x + sin * z, cos * y + sin * w, cos * z - sin * x, cos * w - sin * y])
        return convert_quaternion_to_rotvec(product_xyzw)
