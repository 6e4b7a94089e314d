"""The virtual cameras to which a server asks a headset to remap its images, and their layout in one video frame."""

import math
from dataclasses import asdict, dataclass
from typing import Any, Self

import numpy as np

from egocast.array_types import FloatArray
from egocast.rotations import convert_quaternion_to_matrix

MAX_VIEW_RADIUS = math.sqrt(2)
"""The radius of a view's corners. The midpoints of its edges have a radius of 1."""


@dataclass(frozen=True)
class VirtualCamera:
    """A square, radially symmetric camera at a real camera's position. Its image's left edge is at 0 in the frame.

    Attributes:
        top: The image's first row in the frame.
        size: The image's width and height, in pixels.
        orientation_xyzw: The rotation from the camera's axes (x right, y down, z forward) to the headset's.
        angles_rad: The angle from the optical axis, at evenly spaced radii from 0 to `MAX_VIEW_RADIUS`.
    """

    top: int
    size: int
    orientation_xyzw: list[float]
    angles_rad: list[float]

    def compute_rays(self, side_count: int) -> FloatArray:
        """Return the unit rays through the centers of a square grid of cells that covers the image.

        Returns:
            Rays in the headset's axes, of shape (side_count, side_count, 3).
        """
        centers = (np.arange(side_count) + 0.5) * 2 / side_count - 1
        x, y = np.meshgrid(centers, centers)
        angles_rad = np.interp(np.hypot(x, y), np.linspace(0, MAX_VIEW_RADIUS, len(self.angles_rad)), self.angles_rad)
        azimuths_rad = np.arctan2(y, x)
        sines = np.sin(angles_rad)
        rays = np.stack([sines * np.cos(azimuths_rad), sines * np.sin(azimuths_rad), np.cos(angles_rad)], -1)
        headset_rays: FloatArray = rays @ convert_quaternion_to_matrix(np.array(self.orientation_xyzw)).T
        return headset_rays


@dataclass(frozen=True)
class ViewLayout:
    """The `views` field of the `video` message.

    Attributes:
        width: The frame's width, in pixels. The server recognizes a frame of views by its size.
        height: The frame's height.
        cameras: The virtual camera for each of the rig's cameras, by name.
    """

    width: int
    height: int
    cameras: dict[str, VirtualCamera]

    @classmethod
    def from_dict(cls, fields: dict[str, Any]) -> Self:
        """Parse the result of `to_dict`. Unknown fields are ignored."""
        cameras = {
            name: VirtualCamera(camera["top"], camera["size"], camera["orientation_xyzw"], camera["angles_rad"])
            for name, camera in fields["cameras"].items()
        }
        return cls(fields["width"], fields["height"], cameras)

    def to_dict(self) -> dict[str, Any]:
        """Return the layout as it is sent."""
        return asdict(self)
