"""Tests of calibrating a lens, on videos of boards that are rendered through a known lens."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from egocast.devices.rig import REFERENCE_RIG
from egocast.recording.video_file import write_video
from egocast.rotations import compute_shortest_arc_rotation, convert_rotvec_to_matrix, normalize_vectors
from egocast_cli.main import main
from egocast_engines.calibration.board_calibration import BoardView, calibrate_lens
from egocast_engines.calibration.rig_import import load_rig

SIZE = (640, 480)
FISHEYE = replace(REFERENCE_RIG.front, size=SIZE, fx=200, fy=202, cx=325, cy=234, distortion=(-0.03, 0.004, 0, 0))
PINHOLE = replace(FISHEYE, model="opencv_pinhole", fx=420, fy=424, distortion=(-0.2, 0.05, 0.001, -0.002, 0))
LARGE_FISHEYE = replace(FISHEYE, size=(1440, 1080), fx=450, fy=454, cx=731, cy=527)
SQUARE_COUNTS = (9, 6)
SQUARE_PX = 48
MARGIN_PX = 32
VIEW_COUNT = 12


def draw_checkerboard():
    squares = np.indices(SQUARE_COUNTS[::-1]).sum(0) % 2 * 255
    return np.kron(squares, np.ones((SQUARE_PX, SQUARE_PX))).astype(np.uint8)


def draw_charuco_board():
    board = cv2.aruco.CharucoBoard(SQUARE_COUNTS, 1, 0.75, cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_5X5_100))
    return board.generateImage([count * SQUARE_PX for count in SQUARE_COUNTS])


def compute_pixel_rays(camera):
    """Return the ray of each pixel by OpenCV's own undistortion, which covers up to 90° from the axis."""
    pixels = np.stack(np.meshgrid(*map(np.arange, camera.size)), -1).reshape(1, -1, 2).astype(float)
    matrix = np.array([[camera.fx, 0, camera.cx], [0, camera.fy, camera.cy], [0, 0, 1]], float)
    undistort = cv2.fisheye.undistortPoints if camera.model == "opencv_fisheye" else cv2.undistortPoints
    points = undistort(pixels, matrix, np.array(camera.distortion, float)).reshape(*camera.size[::-1], 2)
    return normalize_vectors(np.dstack([points, np.ones(points.shape[:2])]))


def render_board_video(path, camera, board_image, max_tilt_deg=30):
    """Write views of the board, at different tilts, in a ring around the optical axis."""
    is_fisheye = camera.model == "opencv_fisheye"
    distance_px, ring_radius = (300, 0.9) if is_fisheye else (650, 0.2)
    texture = cv2.GaussianBlur(np.pad(board_image, MARGIN_PX, constant_values=255), (0, 0), 1)
    rays = compute_pixel_rays(camera)
    rng = np.random.default_rng(0)
    frames = []
    for azimuth in np.linspace(0, 2 * np.pi, VIEW_COUNT, endpoint=False):
        direction = normalize_vectors(np.array([ring_radius * np.cos(azimuth), ring_radius * np.sin(azimuth) * 0.7, 1]))
        facing = compute_shortest_arc_rotation(np.array([0, 0, 1.0]), direction) if max_tilt_deg else np.eye(3)
        rotation = facing @ convert_rotvec_to_matrix(np.radians(rng.uniform(-max_tilt_deg, max_tilt_deg, 3)))
        board_rays = rays @ rotation
        camera_position = -distance_px * direction @ rotation
        distances = -camera_position[2] / np.maximum(board_rays[..., 2:], 1e-3)
        points = (camera_position + distances * board_rays)[..., :2] + np.array(texture.shape[::-1]) / 2
        image = cv2.remap(texture, points.astype(np.float32), None, cv2.INTER_LINEAR, borderValue=120)
        frames.append(cv2.cvtColor(image, cv2.COLOR_GRAY2RGB))
    write_video(path, frames, 30, crf=18)
    return str(path)


@pytest.mark.parametrize(
    ("camera", "max_angle_deg"),
    [(FISHEYE, 70), (PINHOLE, 30), pytest.param(LARGE_FISHEYE, 70, marks=pytest.mark.slow)],
    ids=["fisheye", "pinhole", "large fisheye"],
)
@pytest.mark.parametrize(
    ("draw_board", "options"),
    [(draw_checkerboard, []), (draw_charuco_board, ["--charuco", "9", "6"])],
    ids=["checkerboard", "ChArUco"],
)
def test_calibrate_recovers_lens_within_quarter_degree(tmp_path, camera, max_angle_deg, draw_board, options):
    video = render_board_video(tmp_path / "board.mp4", camera, draw_board())
    model = camera.model.removeprefix("opencv_")

    assert main(["rig", "calibrate", video, "--model", model, *options, "-o", str(tmp_path / "lens.json")]) == 0

    calibrated = load_rig(str(tmp_path / "lens.json")).front
    rays = compute_pixel_rays(camera)[::20, ::20].reshape(-1, 3)
    rays = rays[rays[:, 2] > np.cos(np.radians(max_angle_deg))]
    errors_px = np.linalg.norm(calibrated.project_points(rays) - camera.project_points(rays), axis=1)
    assert (calibrated.model, calibrated.size) == (camera.model, camera.size)
    assert np.degrees(errors_px.max() / camera.fx) < 0.25


class ProjectedCornerDetector:
    """Returns the exact corners of a board that spirals out to 100° from the optical axis, one view per call."""

    def __init__(self, view_count):
        self._angles_rad = iter(np.radians(np.linspace(5, 100, view_count)))
        self._rng = np.random.default_rng(0)

    def detect_board(self, image):
        angle = next(self._angles_rad)
        azimuth = self._rng.uniform(0, 2 * np.pi)
        rotation = convert_rotvec_to_matrix(angle * np.array([np.cos(azimuth), np.sin(azimuth), 0]))
        tilt = convert_rotvec_to_matrix(self._rng.uniform(-0.5, 0.5, 3))
        board_points = np.indices((8, 5)).reshape(2, -1).T - (3.5, 2)
        points = (board_points @ tilt[:, :2].T + (0, 0, 9)) @ rotation.T
        return BoardView(board_points, FISHEYE.project_points(points))


def test_calibrate_lens_converges_with_corners_beyond_90_degrees():
    images = [np.zeros((*SIZE[::-1], 3), np.uint8)] * 24
    result = calibrate_lens(images, ProjectedCornerDetector(len(images)), "opencv_fisheye")
    np.testing.assert_allclose(result.lens.intrinsics, (FISHEYE.fx, FISHEYE.fy, FISHEYE.cx, FISHEYE.cy), atol=0.1)


def test_calibrate_rejects_board_that_is_never_tilted(tmp_path, capsys):
    video = render_board_video(tmp_path / "board.mp4", PINHOLE, draw_checkerboard(), max_tilt_deg=0)
    assert main(["rig", "calibrate", video, "--model", "pinhole", "-o", str(tmp_path / "lens.json")]) == 1
    assert "tilt it by about 30°" in capsys.readouterr().err


def test_calibrate_rejects_video_without_board(tmp_path, capsys):
    write_video(tmp_path / "wall.mp4", [np.full((96, 128, 3), 128, np.uint8)] * 10, 30)
    assert main(["rig", "calibrate", str(tmp_path / "wall.mp4"), "-o", str(tmp_path / "lens.json")]) == 1
    assert "the board is usable in 0 of 10 frames" in capsys.readouterr().err
