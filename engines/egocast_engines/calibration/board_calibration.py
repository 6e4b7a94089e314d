"""Calibrates a lens from a video of a checkerboard or a ChArUco board, with OpenCV."""

import math
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple, Protocol

import cv2
import numpy as np

from egocast.array_types import FloatArray, ImageArray
from egocast.errors import InputError
from egocast.rotations import convert_rotvec_to_matrix
from egocast_engines.calibration.lens_models import FISHEYE_MODEL, PINHOLE_MODEL, Intrinsics, LensModel, validate_lens

MAX_IMAGE_COUNT = 60
"""More views than this make calibration slower, and hardly more accurate."""

_MIN_VIEW_COUNT = 8
_MIN_CORNER_COUNT = 12
_MIN_GRID_SIZE = (3, 3)
_MAX_UPSAMPLED_SIDE_PX = 1000
"""Upsampling refines the corners of a small image. It makes detection about five times slower."""
_DICTIONARIES = ("DICT_4X4_1000", "DICT_5X5_1000", "DICT_6X6_1000", "DICT_7X7_1000", "DICT_ARUCO_ORIGINAL")
"""OpenCV's smaller dictionaries are prefixes of these."""
_INITIAL_FOCAL_RATIOS = (0.3, 0.5, 0.9)
"""Starting points for the fisheye solver, as fractions of the image's longer side."""
_TERMINATION_CRITERIA = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 100, 1e-8)
_MAX_FISHEYE_ANGLE_RAD = math.radians(87)
_MAX_GRID_ERROR = 0.15
"""In squares."""
_OUTLIER_RATIO = 3
_MAX_ERROR_DEG = 0.3
_MIN_TILT_RANGE_DEG = 20
_MIN_COVERAGE = 0.6
_HIGHER_ORDER_GAIN = 1.1
"""Higher-order coefficients extrapolate badly, so they are used only if they reduce the error by this factor."""


class BoardView(NamedTuple):
    """The corners in one image: `board_points` (N, 2), in squares, and `pixels` (N, 2)."""

    board_points: FloatArray
    pixels: FloatArray


class BoardDetector(Protocol):
    """Finds one kind of board."""

    def detect_board(self, image: ImageArray) -> BoardView | None:
        """Return the corners in the grayscale `image`, or None if it shows no board."""
        ...


class CheckerboardDetector:
    """Finds a checkerboard of any size, or the part of it that is in view."""

    def detect_board(self, image: ImageArray) -> BoardView | None:
        """Return the corners in the grayscale `image`, or None if it shows no board."""
        flags = cv2.CALIB_CB_LARGER
        if min(image.shape) < _MAX_UPSAMPLED_SIDE_PX:
            flags |= cv2.CALIB_CB_ACCURACY
        is_found, corners, grid = cv2.findChessboardCornersSBWithMeta(image, _MIN_GRID_SIZE, flags)
        if not is_found:
            return None
        rows, columns = np.indices(grid.shape[:2])
        return BoardView(
            np.column_stack([columns.ravel(), rows.ravel()]).astype(float), corners.reshape(-1, 2).astype(float)
        )


class CharucoDetector:
    """Finds a ChArUco board. The first image that shows it determines its marker dictionary and layout version.

    Args:
        square_counts: The number of squares across and down.
        marker_ratio: The side of a marker divided by the side of a square.
    """

    def __init__(self, square_counts: tuple[int, int], marker_ratio: float) -> None:
        if min(square_counts) < 4 or math.prod(square_counts) > 2000 or not 0 < marker_ratio < 1:
            raise InputError("a ChArUco board needs 4×4 to 2,000 squares, and a marker ratio between 0 and 1")
        self._detectors = []
        for dictionary_name in _DICTIONARIES:
            dictionary = cv2.aruco.getPredefinedDictionary(getattr(cv2.aruco, dictionary_name))
            # OpenCV 4.6 changed the layout of boards with an even number of rows.
            for is_legacy in (False, True):
                board = cv2.aruco.CharucoBoard(square_counts, 1, marker_ratio, dictionary)
                board.setLegacyPattern(is_legacy)
                self._detectors.append(cv2.aruco.CharucoDetector(board))

    def detect_board(self, image: ImageArray) -> BoardView | None:
        """Return the corners in the grayscale `image`, or None if it shows no board."""
        for detector in self._detectors:
            corners, ids, _, _ = detector.detectBoard(image)
            board = detector.getBoard()
            if ids is not None and len(ids) >= _MIN_CORNER_COUNT and not board.checkCharucoCornersCollinear(ids):
                self._detectors = [detector]
                return BoardView(
                    np.asarray(board.getChessboardCorners())[ids.ravel().astype(int), :2],
                    corners.reshape(-1, 2).astype(float),
                )
        return None


@dataclass(frozen=True)
class BoardCalibration:
    """The result of `calibrate_lens`.

    Attributes:
        lens: The calibrated lens.
        view_count: The number of images that were used.
        rms_error_px: The RMS reprojection error.
        max_angle_deg: The largest angle of a corner from the optical axis. Beyond it, the lens is extrapolated.
    """

    lens: LensModel
    view_count: int
    rms_error_px: float
    max_angle_deg: float


class _Solution(NamedTuple):
    """A lens, with each of V views' board normal (V, 3), RMS error (V,) and largest corner angle (V,)."""

    lens: LensModel
    normals: FloatArray
    errors_px: FloatArray
    max_angles_rad: FloatArray


def _run_solver(
    views: Sequence[BoardView], size: tuple[int, int], model: str, focal_length_px: float, has_higher_order: bool
) -> _Solution:
    """Run OpenCV's calibration once. Raise `cv2.error` if it diverges."""
    board_points = [np.pad(view.board_points, ((0, 0), (0, 1)))[None].astype(np.float32) for view in views]
    pixels = [view.pixels[None].astype(np.float32) for view in views]
    matrix = np.array([[focal_length_px, 0, size[0] / 2], [0, focal_length_px, size[1] / 2], [0, 0, 1]])
    if model == FISHEYE_MODEL:
        flags = cv2.CALIB_USE_INTRINSIC_GUESS | cv2.CALIB_RECOMPUTE_EXTRINSIC | cv2.CALIB_FIX_SKEW
        flags |= 0 if has_higher_order else cv2.CALIB_FIX_K3 | cv2.CALIB_FIX_K4
        result = cv2.fisheye.calibrate(
            board_points, pixels, size, matrix, np.zeros((4, 1)), flags=flags, criteria=_TERMINATION_CRITERIA
        )
    else:
        flags = 0 if has_higher_order else cv2.CALIB_FIX_K3
        result = cv2.calibrateCamera(
            board_points, pixels, size, matrix, np.zeros(5), flags=flags, criteria=_TERMINATION_CRITERIA
        )
    _, fitted_matrix, distortion, rotvecs, translations = result
    (fx, _, cx), (_, fy, cy), _ = fitted_matrix.tolist()
    lens = LensModel(model, size, Intrinsics(fx, fy, cx, cy), tuple(distortion.ravel().tolist()))

    rotations = convert_rotvec_to_matrix(np.reshape(rotvecs, (-1, 3)))
    errors_px = []
    max_angles_rad = []
    for view, rotation, translation in zip(views, rotations, translations, strict=True):
        points = view.board_points @ rotation[:, :2].T + translation.ravel()
        squared_errors = ((lens.create_camera().project_points(points) - view.pixels) ** 2).sum(1)
        errors_px.append(np.sqrt(squared_errors.mean()))
        max_angles_rad.append(np.arctan2(np.hypot(points[:, 0], points[:, 1]), points[:, 2]).max())
    normals = rotations[:, :, 2] * np.sign(rotations[:, 2:, 2])
    return _Solution(lens, normals, np.nan_to_num(errors_px, nan=max(size)), np.array(max_angles_rad))


def _compute_cost(solution: _Solution) -> float:
    return float(np.median(solution.errors_px))


@np.errstate(all="ignore")
def _solve_views(views: Sequence[BoardView], size: tuple[int, int], model: str, allow_higher_order: bool) -> _Solution:
    """Return the best of several runs, since OpenCV's fisheye solver depends on its starting point."""
    ratios = _INITIAL_FOCAL_RATIOS if model == FISHEYE_MODEL else _INITIAL_FOCAL_RATIOS[:1]
    candidates = []
    for has_higher_order, ratio in product({False, allow_higher_order}, ratios):
        with suppress(cv2.error):
            solution = _run_solver(views, size, model, ratio * max(size), has_higher_order)
            penalty = _HIGHER_ORDER_GAIN if has_higher_order else 1
            candidates.append((penalty * _compute_cost(solution), solution))
    if not candidates:
        raise InputError("the calibration did not converge; move the board slowly, and keep it flat and in focus")
    return min(candidates, key=lambda candidate: candidate[0])[1]


def _solve_without_outliers(
    views: list[BoardView], size: tuple[int, int], model: str, allow_higher_order: bool
) -> tuple[_Solution, list[BoardView]]:
    """Solve, and solve again without the views whose error is outlying. Also return the views that remain."""
    solution = _solve_views(views, size, model, allow_higher_order)
    is_inlier = solution.errors_px <= _OUTLIER_RATIO * _compute_cost(solution)
    if is_inlier.all():
        return solution, views
    inliers = [view for view, is_kept in zip(views, is_inlier, strict=True) if is_kept]
    return _solve_views(inliers, size, model, allow_higher_order), inliers


def _is_usable_fisheye_view(view: BoardView, lens: LensModel) -> bool:
    """Return whether the corners are within the solver's range, and form a plane grid when undistorted by `lens`."""
    fx, fy, cx, cy = lens.intrinsics
    matrix = np.array([[fx, 0, cx], [0, fy, cy], [0, 0, 1]])
    points = cv2.fisheye.undistortPoints(view.pixels[None], matrix, np.array(lens.distortion))
    if not np.linalg.norm(points, axis=-1).max() < math.tan(_MAX_FISHEYE_ANGLE_RAD):
        return False
    homography, _ = cv2.findHomography(points[0], view.board_points)
    if homography is None:
        return False
    errors = np.linalg.norm(cv2.perspectiveTransform(points, homography)[0] - view.board_points, axis=1)
    return bool(errors.max() < _MAX_GRID_ERROR)


def _select_fisheye_views(views: Sequence[BoardView], size: tuple[int, int]) -> list[BoardView]:
    """Remove the views on which OpenCV's fisheye solver diverges, by a preliminary calibration on the central ones."""
    image_center = np.array(size) / 2
    sorted_views = sorted(views, key=lambda view: np.linalg.norm(view.pixels - image_center, axis=1).max())
    central_views = sorted_views[: max(len(views) // 3, _MIN_VIEW_COUNT)]
    solution, _ = _solve_without_outliers(central_views, size, FISHEYE_MODEL, allow_higher_order=False)
    return [view for view in views if _is_usable_fisheye_view(view, solution.lens)]


def _validate_solution(solution: _Solution, views: Sequence[BoardView], rms_error_px: float) -> None:
    lens = solution.lens
    tilt_range_deg = math.degrees(math.acos(min((solution.normals @ solution.normals.T).min(), 1)))
    if not tilt_range_deg >= _MIN_TILT_RANGE_DEG:
        raise InputError(
            f"the board's tilt varies by only {tilt_range_deg:.0f}°, which leaves the focal length undetermined; "
            "tilt it by about 30° in each direction"
        )
    if rms_error_px > lens.intrinsics.fx * math.radians(_MAX_ERROR_DEG):
        remedy = "use --model fisheye for a wide lens, and " if lens.model == PINHOLE_MODEL else ""
        raise InputError(f"the reprojection error is {rms_error_px:.1f} px; {remedy}keep the board flat and in focus")
    image_center = np.array(lens.size) / 2
    max_radius_px = max(np.linalg.norm(view.pixels - image_center, axis=1).max() for view in views)
    if max_radius_px < _MIN_COVERAGE * image_center.min():
        raise InputError("the board stays near the center of the image; move it to the edges as well")
    validate_lens(lens)


def calibrate_lens(images: Iterable[ImageArray], detector: BoardDetector, model: str) -> BoardCalibration:
    """Calibrate a lens.

    Args:
        images: RGB images of one size, which show the board at different positions and tilts.
        detector: Finds the board.
        model: `FISHEYE_MODEL` or `PINHOLE_MODEL`.

    Raises:
        InputError: The images do not determine the lens. The message says what to change.
    """
    views = []
    image_count = 0
    for image in images:
        image_count += 1
        size = (image.shape[1], image.shape[0])
        view = detector.detect_board(np.asarray(cv2.cvtColor(image, cv2.COLOR_RGB2GRAY), np.uint8))
        if view and len(view.pixels) >= _MIN_CORNER_COUNT:
            views.append(view)
    if model == FISHEYE_MODEL and len(views) >= _MIN_VIEW_COUNT:
        views = _select_fisheye_views(views, size)
    if len(views) < _MIN_VIEW_COUNT:
        raise InputError(
            f"the board is usable in {len(views)} of {image_count} frames, and {_MIN_VIEW_COUNT} are required; hold it "
            "closer and move it slowly, and for a ChArUco board check --charuco and --marker-ratio"
        )

    solution, views = _solve_without_outliers(views, size, model, allow_higher_order=True)
    rms_error_px = float(np.sqrt(np.mean(solution.errors_px**2)))
    _validate_solution(solution, views, rms_error_px)
    return BoardCalibration(solution.lens, len(views), rms_error_px, math.degrees(solution.max_angles_rad.max()))
