"""Refines a camera's mount by matching top-down views of the floor.

Each keyframe is resampled to a top-down view in world coordinates, and with the right mount all those views coincide.
Matching them directly has none of the drift of frame-to-frame tracking, and works across large head rotations. Those
rotations swing the camera around the head, which makes its position observable.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import cv2
import numpy as np

from egocast.array_types import BoolArray, FloatArray, ImageArray
from egocast.devices.rig import Camera
from egocast.rotations import normalize_vectors
from egocast_engines.calibration.camera_motion import (
    FLOOR_HEIGHT,
    PARAMETER_COUNT,
    POSITION,
    ROTATION,
    TIME_OFFSET,
    HeadTrajectory,
    MovingCamera,
    apply_parameters,
)
from egocast_engines.calibration.feature_tracker import FeatureTracks, match_points
from egocast_engines.calibration.least_squares import solve_least_squares
from egocast_engines.calibration.track_model import TrackModel
from egocast_engines.image_sampling import sample_bilinear
from egocast_engines.tracker.canonical_views import CanonicalView

_VIEW_SIZE_PX = 256
_VIEW_EXTENT_RATIO = 1.4
"""A top-down view extends this many camera heights to each side."""
_PAIR_OFFSETS = (-20, -9, -4, -1, 2, 6, 13, 28)
"""Each keyframe is matched with those that are this many keyframes later, cyclically."""
_CONTRAST_SIGMA_PX = 6
_CONTRAST_GAIN = 40
_NOISE_LEVEL = 2.0
_SUBJECT_MARGIN_PX = 11
_CORNER_COUNT = 50
_MIN_CORNER_QUALITY = 0.01
_CORNER_SPACING_PX = 12
_WINDOW_SIZE_PX = 17
_PYRAMID_LEVEL_COUNT = 1
_MIN_CORRELATION = 0.7
_MIN_SAMPLE_COUNT = 3
_MIN_TRACK_COUNT = 50
_FLOOR_TOLERANCES = (0.4, 0.2, 0.15)
"""The tolerance for classifying a track as floor, in each round of solving."""
_MIN_ERROR_RAD = 0.001
_ITERATION_COUNT = 8
_INDEPENDENT_TRACK_COUNT = 250
"""The same floor points recur in many tracks, so more tracks than this add no independent information."""

_PRIOR_STDS = np.zeros(PARAMETER_COUNT)
_PRIOR_STDS[ROTATION] = 0.03
_PRIOR_STDS[TIME_OFFSET] = 0.1
_PRIOR_STDS[FLOOR_HEIGHT] = 0.01


@dataclass(frozen=True)
class Keyframe:
    """A timestamp, a grayscale `image` (H, W), and the subject's mask over the camera's canonical view."""

    time_s: float
    image: ImageArray
    subject_mask: FloatArray


@dataclass(frozen=True)
class MountEstimate:
    """A mounted `camera`, with the standard deviation (3,) of its position on each of the headset's axes.

    `time_offset_s` is what to add to a frame's timestamp to get the time of its tracking sample.
    """

    camera: Camera
    position_stds_m: FloatArray
    time_offset_s: float


@dataclass(frozen=True)
class _FloorView:
    """A keyframe's top-down view.

    Attributes:
        time_s: The keyframe's timestamp.
        image: The contrast-normalized view, (size, size).
        is_usable: Whether each pixel is inside the keyframe and away from the subject, (size, size).
        source_pixels: The keyframe's x and y at each pixel, (size, size, 2).
        origin_px: The position (2,) of the first pixel, on a grid that all views share.
    """

    time_s: float
    image: ImageArray
    is_usable: BoolArray
    source_pixels: FloatArray
    origin_px: FloatArray


def _normalize_contrast(image: FloatArray) -> ImageArray:
    """Remove exposure, vignetting and soft shadows, which differ between keyframes."""
    detail = image - cv2.GaussianBlur(image, (0, 0), _CONTRAST_SIGMA_PX)
    contrast = cv2.GaussianBlur(np.abs(detail), (0, 0), _CONTRAST_SIGMA_PX) + _NOISE_LEVEL
    return np.asarray(128 + _CONTRAST_GAIN * detail / contrast).clip(0, 255).astype(np.uint8)


def _remap_image(image: FloatArray | ImageArray, pixels: FloatArray, interpolation: int) -> FloatArray:
    coordinates = np.nan_to_num(pixels, nan=-2).astype(np.float32)
    return np.asarray(cv2.remap(image.astype(np.float32), coordinates[..., 0], coordinates[..., 1], interpolation))


def _render_floor_views(
    moving_camera: MovingCamera, view: CanonicalView, parameters: FloatArray, keyframes: Sequence[Keyframe]
) -> list[_FloorView]:
    camera = moving_camera.camera
    times_s = np.array([keyframe.time_s for keyframe in keyframes])
    rotations, positions = moving_camera.compute_poses(parameters, times_s)
    pixel_size_m = 2 * _VIEW_EXTENT_RATIO * np.median(positions[:, 1]) / _VIEW_SIZE_PX
    grid_px = np.stack(np.meshgrid(np.arange(_VIEW_SIZE_PX), np.arange(_VIEW_SIZE_PX)), -1)
    margin_kernel = np.ones((_SUBJECT_MARGIN_PX, _SUBJECT_MARGIN_PX), np.uint8)
    floor_views = []
    for keyframe, rotation, position in zip(keyframes, rotations, positions, strict=True):
        origin_px = np.round(position[::2] / pixel_size_m - _VIEW_SIZE_PX / 2)
        floor_points = np.insert((origin_px + grid_px) * pixel_size_m, 1, 0, axis=-1)
        rays = ((floor_points - position) @ rotation).astype(np.float32)
        source_pixels = camera.project_points(rays).astype(np.float32)
        image = _normalize_contrast(_remap_image(keyframe.image, source_pixels, cv2.INTER_CUBIC))

        view_coordinates = view.project_points(rays @ (camera.head_from_camera.T @ view.head_from_view))
        mask_pixels = (view_coordinates + 1) / 2 * len(keyframe.subject_mask) - 0.5
        is_subject = _remap_image(keyframe.subject_mask, mask_pixels, cv2.INTER_LINEAR) > 0.5
        is_inside = ((source_pixels >= 0) & (source_pixels <= np.subtract(camera.size, 1))).all(-1)
        is_usable = cv2.erode((is_inside & ~is_subject).astype(np.uint8), margin_kernel) > 0
        floor_views.append(_FloorView(keyframe.time_s, image, is_usable, source_pixels, origin_px))
    return floor_views


def _extract_patches(image: ImageArray, points: FloatArray) -> FloatArray:
    """Return the window around each of `points` (M, 2), flattened, with zero mean and unit norm."""
    steps = np.arange(_WINDOW_SIZE_PX) - _WINDOW_SIZE_PX // 2
    offsets = np.stack(np.meshgrid(steps, steps), -1).reshape(-1, 2)
    patches = _remap_image(image, points[:, None] + offsets, cv2.INTER_LINEAR)
    return normalize_vectors(patches - patches.mean(1, keepdims=True))


def _match_corners(first: _FloorView, corners: FloatArray, second: _FloorView) -> tuple[FloatArray, BoolArray]:
    """Return the positions (M, 2) in `second` of the `corners` (M, 2) of `first`, and which of them are reliable."""
    predicted_points = corners + first.origin_px - second.origin_px
    points, is_matched = match_points(
        first.image, second.image, corners, predicted_points, _WINDOW_SIZE_PX, _PYRAMID_LEVEL_COUNT
    )
    correlations = np.vecdot(_extract_patches(first.image, corners), _extract_patches(second.image, points))
    is_usable = _remap_image(second.is_usable.astype(np.uint8), points[None], cv2.INTER_LINEAR)[0] > 0.99
    return points, is_matched & is_usable & (correlations > _MIN_CORRELATION)


def _match_floor_views(views: Sequence[_FloorView], image_size: tuple[int, int]) -> FeatureTracks:
    """Return a track for each corner of each view that is also found in other views."""
    samples = [np.empty((0, 4))]
    for index, first in enumerate(views):
        detected_corners = cv2.goodFeaturesToTrack(
            first.image, _CORNER_COUNT, _MIN_CORNER_QUALITY, _CORNER_SPACING_PX, mask=first.is_usable.astype(np.uint8)
        )
        if detected_corners is None:
            continue
        corners: FloatArray = detected_corners.reshape(-1, 2).astype(np.float32)
        ids = index * _CORNER_COUNT + np.arange(len(corners))
        other_indices = {(index + offset) % len(views) for offset in _PAIR_OFFSETS} - {index}
        matches = [(first, corners, np.ones(len(corners), bool))]
        matches += [(views[other], *_match_corners(first, corners, views[other])) for other in sorted(other_indices)]
        for view, points, is_matched in matches:
            pixels = sample_bilinear(view.source_pixels, points)
            samples.append(np.column_stack([ids, np.full(len(ids), view.time_s), pixels])[is_matched])
    return FeatureTracks.from_samples(np.vstack(samples), image_size, _MIN_SAMPLE_COUNT)


def refine_mount(
    estimate: MountEstimate, view: CanonicalView, trajectory: HeadTrajectory, keyframes: Sequence[Keyframe]
) -> MountEstimate:
    """Refine `estimate`, whose orientation must be within about 2° and whose position is the prior.

    Args:
        estimate: The initial mount.
        view: The canonical view that the keyframes' masks cover.
        trajectory: The headset's motion.
        keyframes: Images of one size, in time order.

    Returns:
        The refined mount, or `estimate` itself if the keyframes show too little texture.
    """
    height, width = keyframes[0].image.shape
    moving_camera = MovingCamera(estimate.camera.scale_to_size(width, height), trajectory)
    parameters: FloatArray = np.zeros(PARAMETER_COUNT)
    parameters[TIME_OFFSET] = estimate.time_offset_s
    tracks = _match_floor_views(_render_floor_views(moving_camera, view, parameters, keyframes), (width, height))
    if tracks.track_count < _MIN_TRACK_COUNT:
        return estimate

    # Narrowing the prior has the same effect on the solution as widening the errors of the tracks.
    std_inflation = math.sqrt(max(tracks.track_count / _INDEPENDENT_TRACK_COUNT, 1))
    prior_stds = _PRIOR_STDS.copy()
    prior_stds[POSITION] = estimate.position_stds_m
    model = TrackModel(moving_camera, tracks)
    for tolerance in _FLOOR_TOLERANCES:
        compute_residuals = partial(model.compute_residuals, is_on_floor=model.find_floor_tracks(parameters, tolerance))
        solution = solve_least_squares(
            compute_residuals, parameters, prior_stds / std_inflation, _MIN_ERROR_RAD, _ITERATION_COUNT
        )
        parameters = solution.parameters
    return MountEstimate(
        apply_parameters(estimate.camera, parameters),
        solution.stds[POSITION] * std_inflation,
        float(parameters[TIME_OFFSET]),
    )
