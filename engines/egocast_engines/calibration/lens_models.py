"""Lenses in the two models that a rig supports, conversion of other models to them, and plausibility checks."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from egocast.array_types import FloatArray
from egocast.devices.rig import MAX_SIDE_PX, Camera
from egocast.errors import InputError

FISHEYE_MODEL = "opencv_fisheye"
PINHOLE_MODEL = "opencv_pinhole"
SHAPE_PARAMETER_NAMES = {
    "omni": ("xi",),
    "ucm": ("alpha",),
    "eucm": ("alpha", "beta"),
    "ds": ("xi", "alpha"),
    "fov": ("omega",),
}
"""The models that `convert_wide_angle_lens` accepts, and their parameters in Kalibr's order."""

_MAX_FIT_ANGLE_RAD = np.radians(95)
"""The canonical views extend to about this angle from the optical axis."""
_RADIUS_SAMPLE_COUNT = 200
_AZIMUTH_SAMPLE_COUNT = 24
_MIN_FIT_SAMPLE_COUNT = 100
_MAX_CONVERSION_ERROR_DEG = 1.5

_MIN_SIDE_PX = 16
_FOCAL_LENGTH_RANGE = (0.1, 10.0)
"""As a fraction of the image's longer side."""
_MAX_PIXEL_ASPECT_RATIO = 2.1
_MAX_CENTER_OFFSET = 0.2
"""Of the principal point from the image's center, as a fraction of the side."""
_MAX_TANGENTIAL_RATIO = 0.1
"""The tangential displacement at the image's edge, as a fraction of the distance from the center."""
_MIN_COVERED_RADIUS = 0.25
"""As a fraction of the image's shorter side."""


class Intrinsics(NamedTuple):
    """The focal lengths and the principal point, in pixels. The first pixel's center is at (0, 0)."""

    fx: float
    fy: float
    cx: float
    cy: float


@dataclass(frozen=True)
class LensModel:
    """The intrinsic part of a rig's `Camera`.

    Attributes:
        model: `FISHEYE_MODEL` or `PINHOLE_MODEL`.
        size: The image's width and height.
        intrinsics: The focal lengths and the principal point.
        distortion: The distortion coefficients, in OpenCV's order.
        conversion_error_px: The largest difference from the source calibration, if that used another model.
    """

    model: str
    size: tuple[int, int]
    intrinsics: Intrinsics
    distortion: tuple[float, ...]
    conversion_error_px: float = 0.0

    def create_camera(
        self, position: Sequence[float] = (0, 0, 0), orientation_xyzw: Sequence[float] = (0, 0, 0, 1)
    ) -> Camera:
        """Return a camera with this lens and the given mount."""
        fx, fy, cx, cy = self.intrinsics
        return Camera(self.model, self.size, fx, fy, cx, cy, self.distortion, tuple(position), tuple(orientation_xyzw))


def _build_polar_grid(max_radius: float) -> tuple[FloatArray, FloatArray]:
    """Return radii (azimuths, radii) up to `max_radius`, and their unit directions (azimuths, radii, 2)."""
    radii, azimuths = np.meshgrid(
        np.linspace(0, max_radius, _RADIUS_SAMPLE_COUNT + 1)[1:],
        np.linspace(0, 2 * np.pi, _AZIMUTH_SAMPLE_COUNT, endpoint=False),
    )
    return radii, np.stack([np.cos(azimuths), np.sin(azimuths)], -1)


def _fit_fisheye_model(
    size: tuple[int, int], angles: FloatArray, directions: FloatArray, pixels: FloatArray, aspect_ratio: float
) -> LensModel:
    """Fit OpenCV's fisheye model to samples on a polar grid, by linear least squares.

    Args:
        size: The image's width and height.
        angles: Each ray's angle from the optical axis, in radians, (azimuths, radii).
        directions: Each ray's unit direction in the image plane, (azimuths, radii, 2).
        pixels: Each ray's pixel, (azimuths, radii, 2).
        aspect_ratio: fy / fx.
    """
    # Beyond the radius at which a model stops being monotonic, its values do not describe the lens.
    pixel_radii = np.linalg.norm(pixels - pixels[:, :1].mean(0), axis=-1)
    is_increasing = (np.diff(pixel_radii, prepend=0) > 0) & (np.diff(angles, prepend=0) > 0)
    is_in_image = ((pixels >= 0) & (pixels <= size)).all(-1)
    is_used = np.minimum.accumulate(is_increasing, 1) & is_in_image & (angles <= _MAX_FIT_ANGLE_RAD)
    if is_used.sum() < _MIN_FIT_SAMPLE_COUNT:
        raise InputError("its lens model projects almost nothing into the image; check the parameters and the size")

    # The unknowns are fx, fx × k1 to fx × k4, cx and cy.
    powers = angles[is_used][:, None] ** np.array([1, 3, 5, 7, 9])
    cosines, sines = directions[is_used].T[..., None]
    ones = np.ones_like(cosines)
    zeros = np.zeros_like(cosines)
    design_matrix = np.block([[powers * cosines, ones, zeros], [powers * sines * aspect_ratio, zeros, ones]])
    targets = pixels[is_used].T.ravel()
    solution = np.linalg.lstsq(design_matrix, targets)[0]
    error_px = float(np.hypot(*(design_matrix @ solution - targets).reshape(2, -1)).max())
    fx, cx, cy = solution[[0, -2, -1]].tolist()
    distortion = tuple((solution[1:-2] / fx).tolist())
    return LensModel(FISHEYE_MODEL, size, Intrinsics(fx, fx * aspect_ratio, cx, cy), distortion, error_px)


@np.errstate(all="ignore")
def convert_scaramuzza_lens(
    size: tuple[int, int], polynomial: FloatArray, center: FloatArray, stretch_matrix: FloatArray
) -> LensModel:
    """Convert Scaramuzza's omnidirectional model to OpenCV's fisheye model.

    Args:
        size: The image's width and height.
        polynomial: The coefficients of the direct (pixel to ray) polynomial, from the constant term up.
        center: The distortion center's x and y.
        stretch_matrix: The affine map (2, 2) from the sensor plane's x and y to the image's.
    """
    radii, directions = _build_polar_grid(math.hypot(*size) / 2)
    depths = np.polyval(polynomial[::-1], radii) * np.sign(polynomial[0])
    pixels = (radii[..., None] * directions) @ stretch_matrix.T + center
    aspect_ratio = float(stretch_matrix[1, 1] / stretch_matrix[0, 0])
    if not 0 < aspect_ratio < math.inf:
        raise InputError("its affine parameters are implausible; they should be near 1, 0 and 0")
    return _fit_fisheye_model(size, np.arctan2(radii, depths), directions, pixels, aspect_ratio)


def _compute_normalized_radii(model: str, shape: Sequence[float], angles: FloatArray) -> FloatArray:
    """Return the distance from the principal point, in focal lengths, of rays at `angles`."""
    sines = np.sin(angles)
    cosines = np.cos(angles)
    match model, shape:
        case "omni", [xi]:
            radii = sines / (cosines + xi)
        case "ucm", [alpha]:
            radii = sines / (alpha + (1 - alpha) * cosines)
        case "eucm", [alpha, beta]:
            radii = sines / (alpha * np.sqrt(beta * sines**2 + cosines**2) + (1 - alpha) * cosines)
        case "ds", [xi, alpha]:
            radii = sines / (alpha * np.hypot(sines, xi + cosines) + (1 - alpha) * (xi + cosines))
        case "fov", [omega]:
            radii = np.arctan2(2 * sines * np.tan(omega / 2), cosines) / omega
        case _:
            raise ValueError(f"{model} does not take the parameters {shape}")
    return np.where(radii > 0, radii, np.nan)


@np.errstate(all="ignore")
def convert_wide_angle_lens(
    model: str, size: tuple[int, int], intrinsics: Intrinsics, shape: Sequence[float], distortion: Sequence[float]
) -> LensModel:
    """Convert one of the models in `SHAPE_PARAMETER_NAMES` to OpenCV's fisheye model.

    Args:
        model: The model's name.
        size: The image's width and height.
        intrinsics: The model's own focal lengths and principal point.
        shape: The values of the model's shape parameters.
        distortion: k1, k2, p1 and p2 of a radial-tangential distortion that follows the projection.
    """
    angles, directions = _build_polar_grid(_MAX_FIT_ANGLE_RAD)
    radii = _compute_normalized_radii(model, shape, angles)
    x, y = np.moveaxis(radii[..., None] * directions, -1, 0)
    k1, k2, p1, p2 = distortion
    radial_scale = 1 + k1 * radii**2 + k2 * radii**4
    distorted_x = x * radial_scale + 2 * p1 * x * y + p2 * (radii**2 + 2 * x * x)
    distorted_y = y * radial_scale + 2 * p2 * x * y + p1 * (radii**2 + 2 * y * y)
    fx, fy, cx, cy = intrinsics
    pixels = np.stack([fx * distorted_x + cx, fy * distorted_y + cy], -1)
    return _fit_fisheye_model(size, angles, directions, pixels, fy / fx)


def compute_center_offset(size: Sequence[float], center: Sequence[float]) -> float:
    """Return the larger of the principal point's two offsets from the image's center, as a fraction of that side."""
    return max(abs(coordinate / side - 0.5) for coordinate, side in zip(center, size, strict=True))


def _validate_intrinsics(lens: LensModel) -> None:
    width, height = lens.size
    fx, fy, cx, cy = lens.intrinsics
    min_focal_length, max_focal_length = (fraction * max(lens.size) for fraction in _FOCAL_LENGTH_RANGE)
    if min(lens.size) < _MIN_SIDE_PX:
        raise InputError(f"the image size {width}×{height} is below the minimum of {_MIN_SIDE_PX} pixels a side")
    if not min_focal_length <= min(fx, fy) <= max(fx, fy) <= max_focal_length:
        raise InputError(
            f"the focal lengths {fx:.4g} and {fy:.4g} are implausible for a {width}×{height} image; "
            "give them in pixels, at that image size"
        )
    if max(fx / fy, fy / fx) > _MAX_PIXEL_ASPECT_RATIO:
        raise InputError(f"the focal lengths {fx:.4g} and {fy:.4g} are implausibly different")
    if compute_center_offset(lens.size, (cx, cy)) > _MAX_CENTER_OFFSET:
        raise InputError(
            f"the principal point ({cx:.4g}, {cy:.4g}) is far from the center of the {width}×{height} image; give "
            "the image size that was calibrated, or write rig.json by hand if the image is an off-center crop"
        )


@np.errstate(all="ignore")
def validate_lens(lens: LensModel) -> None:
    """Raise `InputError` if `lens` cannot describe a real camera, or differs too much from its source calibration."""
    _validate_intrinsics(lens)
    fx, _, cx, _ = lens.intrinsics
    if lens.conversion_error_px > fx * math.radians(_MAX_CONVERSION_ERROR_DEG):
        raise InputError(
            f"the nearest {lens.model} lens differs from it by {lens.conversion_error_px:.1f} pixels, which is over "
            f"{_MAX_CONVERSION_ERROR_DEG}°; calibrate again with `egocast rig calibrate`"
        )
    if lens.model == PINHOLE_MODEL:
        _, _, p1, p2, *_ = lens.distortion
        edge_radius = max(lens.size) / 2 / fx
        if 3 * math.hypot(p1, p2) * edge_radius > _MAX_TANGENTIAL_RATIO:
            raise InputError(
                f"the tangential coefficients {p1:.3g} and {p2:.3g} are implausible for the pinhole model; "
                "if this is a fisheye lens, set distortion_model to equidistant"
            )
    angles = np.linspace(0, np.pi * 2 / 3, _RADIUS_SAMPLE_COUNT)
    rays = np.column_stack([np.sin(angles), np.zeros_like(angles), np.cos(angles)])
    radii_px = np.nan_to_num(lens.create_camera().project_points(rays)[:, 0] - cx)
    covered_radius_px = radii_px[radii_px <= max(lens.size)].max(initial=0)
    if covered_radius_px < _MIN_COVERED_RADIUS * min(lens.size):
        raise InputError(
            f"as {lens.model}, its distortion is valid only within {covered_radius_px:.0f} pixels of the center; "
            "check the lens model and the order of the coefficients"
        )


def scale_lens_to_size_limit(lens: LensModel) -> LensModel:
    """Divide the image size by the smallest integer that brings it within a rig's limit, and scale the intrinsics."""
    divisor = math.ceil(max(lens.size) / MAX_SIDE_PX)
    if divisor == 1:
        return lens
    width, height = (round(side / divisor) for side in lens.size)
    camera = lens.create_camera().scale_to_size(width, height)
    return replace(
        lens,
        size=camera.size,
        intrinsics=Intrinsics(camera.fx, camera.fy, camera.cx, camera.cy),
        conversion_error_px=lens.conversion_error_px / divisor,
    )
