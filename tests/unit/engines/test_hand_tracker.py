"""Fingers from the front camera, on images of a hand that is drawn from a known pose."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from egocast import HandPose, InputError, Rig
from egocast.expression.hand import RELAXED_HAND, SIDES
from egocast.rotations import convert_rotvec_to_matrix, normalize_vectors
from egocast_engines.hands import HandTracker, compute_hand_video_scale
from egocast_engines.hands.hand_filter import MAX_ANGLES, HandFilter
from egocast_engines.hands.hand_view import VIEW_SIZE_PX, HandView
from egocast_engines.hands.network import HandEstimate
from egocast_engines.hands.offline import track_hands
from support.hand_images import BACKGROUND, BETAS, CAMERA, compute_tip_error_m, draw_hand, make_pose
from support.hands import FIST

OPEN_HAND = HandPose(
    np.radians([(12, 32), *[(0, 0)] * 2, (0, 10), *[(0, 0)] * 8, (0, -14), *[(0, 0)] * 2]), np.zeros(4)
)


def track_image(tracker, image, start_s=0.0, duration_s=1.0):
    times_s = np.arange(start_s, start_s + duration_s, 1 / 30)
    return [track_hands(tracker, image, make_pose(time_s), BETAS) for time_s in times_s][-1]


def make_estimate(hand, error_m):
    return HandEstimate(hand.angles, hand.pinch, np.zeros((21, 2)), error_m, 0.1)


@pytest.mark.parametrize(("size_px", "expected"), [(384, None), (576, 1), (768, 1), (1536, 0.5)])
def test_video_scale_is_smallest_that_resolves_fingers(size_px, expected):
    assert compute_hand_video_scale(Rig(CAMERA.scale_to_size(size_px, size_px))) == expected


def test_rig_without_front_camera_is_rejected():
    assert compute_hand_video_scale(Rig(back=CAMERA)) is None
    with pytest.raises(InputError, match="no front camera"):
        HandTracker(Rig(back=CAMERA))


@pytest.mark.parametrize("side", SIDES)
def test_view_shows_a_point_where_it_projects(side):
    point = np.array([0.3, -0.1, 0.2])
    image = np.zeros((768, 768, 3), np.uint8)
    cv2.circle(image, np.round(16 * CAMERA.project_points(point)).astype(int), 48, (255,) * 3, -1, cv2.LINE_AA, 4)
    up = convert_rotvec_to_matrix(np.array([0, 0, 0.7]))[0]
    view = HandView.from_direction(point + 0.04, up, 0.3, side)
    rows, columns = np.nonzero(view.remap_image(image, CAMERA)[..., 0] > 127)
    coordinates = (np.array([columns.mean(), rows.mean()]) + 0.5) * 2 / VIEW_SIZE_PX - 1
    assert view.project_points(point) == pytest.approx(coordinates, abs=0.01)
    assert view.unproject_coordinates(coordinates) == pytest.approx(normalize_vectors(point), abs=0.003)


def measure_error_ratio(hand, side):
    """Return the mean fingertip error on a drawing of `hand`, as a fraction of the relaxed pose's error.

    The estimate of a still image varies with its crop, so a single frame's error would be arbitrary.
    """
    tracker = HandTracker(Rig(CAMERA))
    image = draw_hand(hand, side)
    expressions = [track_image(tracker, image, start_s, 0.2) for start_s in np.arange(0, 2, 0.2)]
    errors_m = [compute_tip_error_m(expression.hands[SIDES.index(side)], hand) for expression in expressions[2:]]
    return np.mean(errors_m) / compute_tip_error_m(RELAXED_HAND, hand)


@pytest.mark.parametrize("side", SIDES)
@pytest.mark.parametrize(
    "hand",
    [FIST, pytest.param(OPEN_HAND, marks=pytest.mark.xfail(reason="the ratio is about 0.6", strict=True))],
    ids=["fist", "open"],
)
def test_drawn_hand_has_half_the_error_of_relaxed_pose(hand, side):
    assert measure_error_ratio(hand, side) < 0.5


@pytest.mark.parametrize("side", SIDES)
def test_drawn_open_hand_has_less_error_than_relaxed_pose(side):
    assert measure_error_ratio(OPEN_HAND, side) < 0.75


@pytest.mark.parametrize("side", SIDES)
def test_absent_hand_relaxes_beside_a_drawn_one(side):
    hands = track_image(HandTracker(Rig(CAMERA)), draw_hand(FIST, side)).hands
    assert [hand is not None for hand in hands] == [other_side == side for other_side in SIDES]


@pytest.mark.parametrize("image", [BACKGROUND, None, cv2.resize(draw_hand(FIST, "left"), (384, 384))])
def test_hand_relaxes_within_a_second_without_a_usable_image(image):
    tracker = HandTracker(Rig(CAMERA))
    assert track_image(tracker, draw_hand(FIST, "left")).left_hand is not None
    assert track_image(tracker, image, start_s=1).is_empty


def test_image_is_not_requested_while_no_hand_is_in_view():
    upward_camera = replace(CAMERA, orientation_xyzw=(-0.707107, 0, 0, 0.707107))
    assert track_image(HandTracker(Rig(upward_camera)), lambda: pytest.fail("the image was requested")).is_empty


@pytest.mark.parametrize("error_m", [0.04, np.nan])
def test_filter_ignores_uncertain_estimate(error_m):
    hand_filter = HandFilter()
    hand_filter.add_estimate(make_estimate(FIST, error_m), 0)
    assert hand_filter.sample_hand(0) is None


def test_filter_moves_gradually_and_stops_at_joint_limits():
    hand_filter = HandFilter()
    hand_filter.sample_hand(-1 / 30)
    angles = [RELAXED_HAND.angles]
    for time_s in np.arange(30) / 30:
        hand_filter.add_estimate(make_estimate(HandPose(np.full((15, 2), 3.0), np.zeros(4)), 0.01), time_s)
        angles.append(hand_filter.sample_hand(time_s).angles)
    assert np.degrees(np.abs(np.diff(angles, axis=0))).max() < 50
    assert angles[-1] == pytest.approx(MAX_ANGLES, abs=1e-3)
