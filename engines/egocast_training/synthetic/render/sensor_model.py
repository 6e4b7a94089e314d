"""Simulates a camera's field of view, vignetting, exposure, motion blur and noise."""

from dataclasses import dataclass
from typing import Self, cast

import cv2
import numpy as np

from egocast.array_types import FloatArray, ImageArray
from egocast.rotations import convert_rotvec_to_matrix

_NOISELESS_HALF_FOV_RAD = 1.6
_NOISELESS_VIGNETTING = 0.45
_AXIS_STD_RAD = [0.16, 0.05, 0.05]
_WIDE_LENS_PROBABILITY = 0.8
_CROPPED_SENSOR_PROBABILITY = 0.35
_VERTICAL_CROP_PROBABILITY = 0.8
_BLUR_PROBABILITY = 0.1
_GRAYSCALE_PROBABILITY = 0.1
_MAX_BLUR_RADIUS_PX = 2
_TARGET_MEAN_VALUE = 0.45
_MAX_EXPOSURE_GAIN = 3
_MIN_NOISE_STD = 0.004
"""Noise below one 8-bit level is not generated."""


@dataclass(frozen=True)
class SensorModel:
    """Converts rendered radiance to 8-bit camera frames. Values are on a scale where 1 is white."""

    gain: FloatArray
    """(size, size, 3): vignetting and white balance. It is zero outside the field of view."""
    auto_exposure: float = 0.0
    """From 0, for a fixed exposure, to 1, which scales every frame to the same mean."""
    black_level: float = 0.0
    noise_std: float = 0.0
    blur_probability: float = 0.0
    is_grayscale: bool = False

    @classmethod
    def create_noiseless(cls, rays: FloatArray) -> Self:
        """Create a 183° camera with mild vignetting, for pixels with the directions `rays` (size, size, 3)."""
        relative_angle = np.arccos(rays[..., 2:].clip(-1, 1)) / _NOISELESS_HALF_FOV_RAD
        vignetting = 1 - _NOISELESS_VIGNETTING * relative_angle**3
        return cls(vignetting * (relative_angle < 1) * np.ones(3, np.float32))

    @classmethod
    def create_random(cls, rays: FloatArray, axis_tilt_rad: float, rng: np.random.Generator) -> Self:
        """Create a random camera.

        Args:
            rays: (size, size, 3) directions of the pixels.
            axis_tilt_rad: The mean rotation of the optical axis about X, relative to the center of the image.
            rng: The source of randomness.
        """
        tilt = rng.normal([axis_tilt_rad, 0, 0], _AXIS_STD_RAD)
        x, y, z = np.moveaxis(rays @ convert_rotvec_to_matrix(tilt), -1, 0)
        angle_rad = np.arccos(z.clip(-1, 1))
        is_wide = rng.random() < _WIDE_LENS_PROBABILITY
        half_fov_rad = np.radians(rng.uniform(86, 100) if is_wide else rng.uniform(62, 86))
        is_visible = angle_rad < half_fov_rad
        if rng.random() < _CROPPED_SENSOR_PROBABILITY:
            # A rectangular sensor crops the image circle along one axis.
            cropped_coordinate = y if rng.random() < _VERTICAL_CROP_PROBABILITY else x
            axis_fraction = np.abs(cropped_coordinate) / (np.hypot(x, y) + 1e-9)
            is_visible &= angle_rad * axis_fraction < half_fov_rad * rng.uniform(0.68, 0.95)
        vignetting = 1 - rng.uniform(0, 0.75) * np.minimum(angle_rad / half_fov_rad, 1) ** rng.uniform(2, 5)
        channel_gains = np.exp(rng.normal(0, 0.05, 3) + rng.normal(0, 0.18))
        return cls(
            gain=((vignetting * is_visible)[..., None] * channel_gains).astype(np.float32),
            black_level=0.1 * rng.random() ** 3,
            noise_std=0.03 * rng.random() ** 3,
            auto_exposure=rng.uniform(0.2, 0.9),
            blur_probability=_BLUR_PROBABILITY,
            is_grayscale=rng.random() < _GRAYSCALE_PROBABILITY,
        )

    def apply_effects(self, radiance: FloatArray, rng: np.random.Generator) -> ImageArray:
        """Downsample a square RGB `radiance` image, and return the camera's frame (size, size, 3)."""
        size = len(self.gain)
        image = cv2.resize(radiance, (size, size), interpolation=cv2.INTER_AREA)
        if rng.random() < self.blur_probability:
            image = cv2.filter2D(image, -1, _sample_motion_blur_kernel(rng))
        full_exposure = min(_TARGET_MEAN_VALUE / (float(image.mean()) + 0.01), _MAX_EXPOSURE_GAIN)
        image = image * full_exposure**self.auto_exposure * self.gain - self.black_level
        if self.noise_std > _MIN_NOISE_STD:
            image += rng.standard_normal((size, size, 1), np.float32) * self.noise_std
        frame = (image.clip(0, 1) * 255).astype(np.uint8)
        if self.is_grayscale:
            return cast(ImageArray, cv2.cvtColor(cv2.cvtColor(frame, cv2.COLOR_RGB2GRAY), cv2.COLOR_GRAY2RGB))
        return cast(ImageArray, frame)


def _sample_motion_blur_kernel(rng: np.random.Generator) -> FloatArray:
    """Return a normalized kernel that contains a random line through its center."""
    radius = _MAX_BLUR_RADIUS_PX
    kernel = np.zeros((2 * radius + 1, 2 * radius + 1), np.float32)
    dx, dy = rng.integers(-radius, radius + 1, 2).tolist()
    cv2.line(kernel, (radius - dx, radius - dy), (radius + dx, radius + dy), (1.0,))
    return kernel / kernel.sum()
