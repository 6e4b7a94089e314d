"""Hand-eye calibration from feature tracks: the camera orientation and focal length that make the room static.

With the right camera and the headset's poses, all rays of a feature in the room meet in one point. Features on the
subject are outliers. No network is involved.
"""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from egocast.array_types import FloatArray
from egocast.devices.rig import Camera
from egocast_engines.calibration.camera_motion import (
    LOG_FOCAL_SCALE,
    PARAMETER_COUNT,
    POSITION,
    ROTATION,
    TIME_OFFSET,
    HeadTrajectory,
    MovingCamera,
    apply_parameters,
)
from egocast_engines.calibration.extrinsics import QUARTER_TURNS_DEG, compute_rotation_difference, roll_camera
from egocast_engines.calibration.feature_tracker import FeatureTracks
from egocast_engines.calibration.least_squares import solve_least_squares
from egocast_engines.calibration.track_model import TrackModel

_MIN_TRACK_COUNT = 20
_MAX_TRACK_COUNT = 250
_MIN_TRACK_MOTION_RAD = math.radians(1.5)
"""A feature that moves less than this in the image is on the headset, or was seen while the head was still."""
_MIN_ERROR_RAD = 0.002
_MAX_ERROR_RATIO = 0.2
_MAX_ROTATION_STD_RAD = math.radians(5)
_ACCEPTED_ERROR_RATIO = 0.12
_ACCEPTED_ROTATION_RAD = math.radians(10)
"""If the given camera needs less correction than this, and has less than the ratio above, no other is tried."""
_ALTERNATIVE_PENALTY = 1.3
"""An alternative camera must reduce the error by this factor to be preferred."""
_SEARCHED_TIME_OFFSETS_S = (-0.35, -0.15, 0.15, 0.35)
_SEARCH_ITERATION_COUNT = 6
_ITERATION_COUNT = 15

_SEARCH_PRIOR_STDS = np.zeros(PARAMETER_COUNT)
_SEARCH_PRIOR_STDS[ROTATION] = 0.5
_SEARCH_PRIOR_STDS[TIME_OFFSET] = 0.1
_PRIOR_STDS = _SEARCH_PRIOR_STDS.copy()
_PRIOR_STDS[POSITION] = 0.03
_PRIOR_STDS[LOG_FOCAL_SCALE] = 0.3


@dataclass(frozen=True)
class HandEyeResult:
    """The camera that best explains a set of feature tracks.

    Attributes:
        camera: The corrected camera. Its position is imprecise.
        is_mirrored: Whether `camera` applies to the horizontally flipped image.
        time_offset_s: What to add to a frame's timestamp to get the time of its tracking sample.
        rotation_std_rad: The standard deviation of the orientation, about its least certain axis.
        log_focal_std: The standard deviation of the logarithm of the focal length.
        error_ratio: A typical inlier's error, relative to a typical feature's motion.
    """

    camera: Camera
    is_mirrored: bool
    time_offset_s: float
    rotation_std_rad: float
    log_focal_std: float
    error_ratio: float


class _StartingPoint(NamedTuple):
    camera: Camera
    is_mirrored: bool = False
    time_offset_s: float = 0.0


def _select_moving_tracks(
    camera: Camera, trajectory: HeadTrajectory, tracks: FeatureTracks
) -> tuple[FeatureTracks, float] | None:
    """Return a bounded number of tracks that move in the image, and their median motion in radians."""
    if tracks.track_count < _MIN_TRACK_COUNT:
        return None
    moving_camera = MovingCamera(camera.scale_to_size(*tracks.image_size), trajectory)
    motions_rad = TrackModel(moving_camera, tracks).compute_motions_rad()
    moving_indices = np.flatnonzero(motions_rad > _MIN_TRACK_MOTION_RAD)
    if len(moving_indices) < _MIN_TRACK_COUNT:
        return None
    selected_indices = moving_indices[:: math.ceil(len(moving_indices) / _MAX_TRACK_COUNT)]
    return tracks.select_tracks(selected_indices), float(np.median(motions_rad[selected_indices]))


def _compute_score(result: HandEyeResult) -> float:
    """Return the error ratio, or infinity for a camera that points up.

    For distant features, a mirrored camera that points in the opposite direction is equivalent. Only the direction
    distinguishes the two.
    """
    optical_axis = result.camera.head_from_camera[:, 2]
    return result.error_ratio if optical_axis[1] < 0 else math.inf


def solve_hand_eye(camera: Camera, trajectory: HeadTrajectory, tracks: FeatureTracks) -> HandEyeResult | None:
    """Estimate the camera that explains `tracks`, starting from `camera`.

    If no nearby camera explains them, each quarter turn is tried, with and without mirroring, as are time offsets.

    Returns:
        The best camera, or None if too few features move, or if no camera explains them with certainty.
    """
    selection = _select_moving_tracks(camera, trajectory, tracks)
    if selection is None:
        return None
    moving_tracks, typical_motion_rad = selection

    def refine_camera(start: _StartingPoint, prior_stds: FloatArray, iteration_count: int) -> HandEyeResult:
        moving_camera = MovingCamera(start.camera.scale_to_size(*tracks.image_size), trajectory)
        model = TrackModel(moving_camera, moving_tracks.mirror_tracks() if start.is_mirrored else moving_tracks)
        parameters = np.zeros(PARAMETER_COUNT)
        parameters[TIME_OFFSET] = start.time_offset_s
        solution = solve_least_squares(model.compute_residuals, parameters, prior_stds, _MIN_ERROR_RAD, iteration_count)
        return HandEyeResult(
            camera=apply_parameters(start.camera, solution.parameters),
            is_mirrored=start.is_mirrored,
            time_offset_s=float(solution.parameters[TIME_OFFSET]),
            rotation_std_rad=float(solution.stds[ROTATION].max()),
            log_focal_std=float(solution.stds[LOG_FOCAL_SCALE]),
            error_ratio=solution.inlier_error / typical_motion_rad,
        )

    def search_cameras(starts: list[_StartingPoint]) -> HandEyeResult:
        candidates = [refine_camera(start, _SEARCH_PRIOR_STDS, _SEARCH_ITERATION_COUNT) for start in starts]
        best = min(candidates, key=_compute_score)
        start = _StartingPoint(best.camera, best.is_mirrored, best.time_offset_s)
        return refine_camera(start, _PRIOR_STDS, _ITERATION_COUNT)

    result = refine_camera(_StartingPoint(camera), _PRIOR_STDS, _ITERATION_COUNT)
    is_near = np.linalg.norm(compute_rotation_difference(result.camera, camera)) < _ACCEPTED_ROTATION_RAD
    if not is_near or result.error_ratio > _ACCEPTED_ERROR_RATIO:
        mirrored_camera = replace(camera, cx=camera.size[0] - 1 - camera.cx)
        rolled_starts = [_StartingPoint(roll_camera(camera, roll_deg)) for roll_deg in QUARTER_TURNS_DEG]
        shifted_starts = [_StartingPoint(camera, time_offset_s=offset_s) for offset_s in _SEARCHED_TIME_OFFSETS_S]
        mirrored_starts = [_StartingPoint(roll_camera(mirrored_camera, deg), True) for deg in QUARTER_TURNS_DEG]
        alternative = min(map(search_cameras, (rolled_starts + shifted_starts, mirrored_starts)), key=_compute_score)
        if _ALTERNATIVE_PENALTY * _compute_score(alternative) < _compute_score(result):
            result = alternative
    is_certain = _compute_score(result) < _MAX_ERROR_RATIO and result.rotation_std_rad < _MAX_ROTATION_STD_RAD
    return result if is_certain else None
