"""The conventions of a tracking file, and their conversion to egocast's."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from egocast.array_types import FloatArray
from egocast.errors import InputError
from egocast.rotations import convert_matrix_to_quaternion, convert_quaternion_to_matrix

LENGTH_UNITS_M = {"m": 1.0, "cm": 0.01, "mm": 0.001}
TIME_UNITS_S = {"s": 1.0, "ms": 1e-3, "us": 1e-6, "ns": 1e-9}

_Z_UP = [[1, 0, 0], [0, 0, 1], [0, -1, 0]]
# The rows are egocast's right, up and backward directions, in each convention's world axes.
_WORLD_AXES = {
    "openxr": [[1, 0, 0], [0, 1, 0], [0, 0, 1]],
    "unity": [[1, 0, 0], [0, 1, 0], [0, 0, -1]],
    "unreal": [[0, 1, 0], [0, 0, 1], [-1, 0, 0]],
    "ros": [[0, -1, 0], [0, 0, 1], [-1, 0, 0]],
    "z-up": _Z_UP,
    "blender": _Z_UP,
}
# The same for a tracked object's local axes. A Blender camera has OpenXR's local axes in a Z-up world.
_LOCAL_AXES = _WORLD_AXES | {"blender": _WORLD_AXES["openxr"]}


@dataclass(frozen=True)
class TrackingFormat:
    """How a tracking file differs from egocast's conventions.

    Attributes:
        axes: The coordinate system. The default is OpenXR's, with a warning if the motion looks left-handed.
        length_unit: The unit of the positions. The default is the unit in the column's name, or else centimeters
            for "unreal" and meters for other axes.
        time_unit: The unit of the time column. The default is the unit in the column's name, or else seconds.
        quaternion_order: "wxyz" if the columns named qx, qy, qz and qw really hold w, x, y and z.
        origin_height_m: The height of the tracking origin above the floor.
        start_time: The value of the time column at the first video frame.
        columns: Maps a column name in the file to egocast's name for it, or to "" to ignore the column.

    Raises:
        InputError: A field has an unknown value, or is not finite.
    """

    axes: Literal["openxr", "unity", "unreal", "ros", "z-up", "blender"] | None = None
    length_unit: Literal["m", "cm", "mm"] | None = None
    time_unit: Literal["s", "ms", "us", "ns"] | None = None
    quaternion_order: Literal["xyzw", "wxyz"] = "xyzw"
    origin_height_m: float = 0.0
    start_time: float | None = None
    columns: Mapping[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        """Validate the fields."""
        choices_by_field = {
            "axes": list(_WORLD_AXES),
            "length_unit": list(LENGTH_UNITS_M),
            "time_unit": list(TIME_UNITS_S),
            "quaternion_order": ["xyzw", "wxyz"],
        }
        for name, choices in choices_by_field.items():
            value = getattr(self, name)
            if value is not None and value not in choices:
                raise InputError(f"{name} is {value!r}; it must be one of {', '.join(choices)}")
        if not math.isfinite(self.origin_height_m) or not math.isfinite(self.start_time or 0):
            raise InputError("the tracking's origin height and start time must be finite")

    @property
    def default_length_unit(self) -> str:
        """The unit of a position column whose name states none."""
        return self.length_unit or ("cm" if self.axes == "unreal" else "m")

    def convert_positions(self, positions_m: FloatArray) -> FloatArray:
        """Convert positions of shape (N, 3), already in meters, to egocast's axes and origin."""
        world_axes = np.array(_WORLD_AXES[self.axes or "openxr"])
        return np.asarray(positions_m @ world_axes.T + (0, self.origin_height_m, 0))

    def convert_local_direction(self, direction: FloatArray) -> FloatArray:
        """Convert a direction of shape (3,), in a tracked object's own axes, to egocast's."""
        return np.asarray(np.array(_LOCAL_AXES[self.axes or "openxr"]) @ direction)

    def convert_orientations(self, quaternions: FloatArray) -> FloatArray:
        """Convert nonzero quaternions of shape (N, 4) to egocast's axes, in the order x, y, z, w."""
        xyzw = np.roll(quaternions, -1, axis=1) if self.quaternion_order == "wxyz" else quaternions
        if self.axes is None or self.axes == "openxr":
            return xyzw
        rotations = convert_quaternion_to_matrix(xyzw / np.linalg.norm(xyzw, axis=1, keepdims=True))
        world_axes = np.array(_WORLD_AXES[self.axes])
        local_axes = np.array(_LOCAL_AXES[self.axes])
        return convert_matrix_to_quaternion(world_axes @ rotations @ local_axes.T)


DEFAULT_TRACKING_FORMAT = TrackingFormat()
