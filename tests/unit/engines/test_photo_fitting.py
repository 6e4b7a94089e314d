"""Fitting of the body model to rendered photos."""

import cv2
import numpy as np
import pytest

from egocast.body.joint_limits import clamp_to_joint_limits
from egocast.body.skeleton import (
    JOINT_NAMES,
    PELVIS,
    apply_linear_blend_skinning,
    compute_joint_positions,
    compute_local_rotations,
)
from egocast.errors import InputError
from egocast.rotations import convert_matrix_to_rotvec
from egocast_engines.body_model import SHAPE_COUNT, load_body_model
from egocast_engines.photo import analyze_photo
from support.photo_factory import (
    MEAN_BETAS,
    PX_PER_M,
    SIZE,
    disable_face_landmarks,
    encode_image,
    make_background,
    render_photo,
)

BODY = load_body_model()
EYES = BODY.compute_skeleton(MEAN_BETAS).eyes


def fit_body_to_photo(data, height_m=None):
    return analyze_photo(data, height_m).body


@pytest.fixture(scope="module")
def photo():
    return render_photo()


@pytest.fixture(scope="module")
def fit(photo):
    return fit_body_to_photo(encode_image(photo.image))


def find_crop_corner(fit, photo):
    _, _, best_match, _ = cv2.minMaxLoc(cv2.matchTemplate(photo.image, fit.image, cv2.TM_SQDIFF))
    return np.array(best_match)


def compute_silhouette_iou(fit, photo):
    left, top = find_crop_corner(fit, photo)
    height, width = fit.silhouette.shape
    silhouette = np.zeros_like(photo.mask)
    silhouette[top : top + height, left : left + width] = fit.silhouette
    return (silhouette & photo.mask).sum() / (silhouette | photo.mask).sum()


def compute_mpjpe_m(fit, photo):
    errors = (fit.joints - fit.joints[PELVIS]) - (photo.joints - photo.joints[PELVIS])
    return np.linalg.norm(errors, axis=1).mean()


def select_vertices_near(offset_from_eyes, radius_m):
    return np.linalg.norm(BODY.v_template - EYES - offset_from_eyes, axis=1) < radius_m


def compute_waist_width_m(betas):
    is_waist = np.abs(BODY.v_template[:, 1] - 1.05) < 0.02
    return np.ptp(BODY.compute_vertices(betas)[is_waist, 0])


def test_silhouette_matches_ground_truth(fit, photo):
    assert compute_silhouette_iou(fit, photo) > 0.96


def test_pose_matches_ground_truth(fit, photo):
    assert compute_mpjpe_m(fit, photo) < 0.06


def test_scale_matches_ground_truth(fit):
    assert fit.px_per_m == pytest.approx(PX_PER_M, rel=0.04)


def test_pose_is_within_joint_limits(fit):
    rotvecs = convert_matrix_to_rotvec(compute_local_rotations(fit.global_rotations))
    np.testing.assert_allclose(clamp_to_joint_limits(rotvecs), rotvecs, atol=1e-6)


def test_joints_match_rotations(fit):
    rest_joints = BODY.compute_skeleton(fit.betas).joints
    joints = compute_joint_positions(fit.global_rotations, rest_joints, fit.joints[PELVIS])
    np.testing.assert_allclose(joints, fit.joints, atol=1e-6)


def test_camera_projects_posed_body_onto_image(fit):
    rest_joints = BODY.compute_skeleton(fit.betas).joints
    rest_vertices = BODY.compute_vertices(fit.betas)
    vertices = apply_linear_blend_skinning(rest_vertices, BODY.weights, rest_joints, fit.global_rotations, fit.joints)
    warp_offsets_m = (fit.vertex_pixels - fit.origin_px) / fit.px_per_m - vertices[:, :2] * (1, -1)
    assert vertices[:, 1].min() == pytest.approx(0, abs=1e-4)
    assert np.linalg.norm(warp_offsets_m, axis=1).mean() < 0.01


def test_warped_vertices_are_inside_silhouette(fit):
    columns, rows = fit.vertex_pixels.round().astype(int).T
    assert fit.silhouette[rows, columns].mean() > 0.95


@pytest.mark.parametrize(
    "vertices",
    [
        BODY.eyeball_indices,
        select_vertices_near((0, -0.036, 0.04), 0.015),
        select_vertices_near((0, -0.07, 0.03), 0.02),
    ],
    ids=["eyes", "nose", "mouth"],
)
def test_warped_face_matches_ground_truth(fit, photo, vertices):
    errors_px = fit.vertex_pixels + find_crop_corner(fit, photo) - photo.vertex_pixels
    assert fit.has_face
    assert np.linalg.norm(errors_px[vertices], axis=1).mean() / PX_PER_M < 0.005


def test_hand_in_front_of_torso_occludes_it(fit):
    photo = render_photo(left_shoulder=(0.9, -0.7, -0.9), left_elbow=(0, -1.7, 0), head=(0, 0.3, 0))
    occluded_fit = fit_body_to_photo(encode_image(photo.image))
    x, y, z = BODY.v_template.T
    is_torso = (np.abs(x) < 0.1) & (y > 0.95) & (y < 1.3)
    hand_pixel = photo.vertex_pixels[BODY.weights[:, JOINT_NAMES.index("left_wrist")] > 0.9].mean(0)
    is_near_hand = np.linalg.norm(photo.vertex_pixels - hand_pixel, axis=1) < 0.025 * PX_PER_M
    is_occluded = is_torso & (z > 0.05) & is_near_hand
    assert compute_mpjpe_m(occluded_fit, photo) < 0.07
    assert np.median(fit.visibility_weights[is_occluded]) > 0.7
    assert np.median(occluded_fit.visibility_weights[is_occluded]) == 0
    assert not occluded_fit.visibility_weights[is_torso & (z < -0.06)].any()


def test_wide_subject_with_stated_height_gets_wider_shape(fit):
    gradient = np.array([compute_waist_width_m(betas) for betas in np.eye(SHAPE_COUNT)])
    gradient -= compute_waist_width_m(MEAN_BETAS)
    betas = 2.5 * gradient / np.linalg.norm(gradient)
    height_m = BODY.compute_skeleton(betas).height_m
    wide_fit = fit_body_to_photo(encode_image(render_photo(betas.astype(float)).image), height_m)
    assert BODY.compute_skeleton(wide_fit.betas).height_m == pytest.approx(height_m, abs=0.005)
    assert compute_waist_width_m(wide_fit.betas) > compute_waist_width_m(fit.betas) + 0.025
    assert compute_waist_width_m(wide_fit.betas) < compute_waist_width_m(betas) + 0.01


@pytest.mark.parametrize("height_m", [175, 0, np.nan])
def test_height_out_of_range_is_rejected(photo, height_m):
    with pytest.raises(InputError, match="in meters"):
        fit_body_to_photo(encode_image(photo.image), height_m)


def test_large_photo_is_cropped_around_subject(photo):
    wide_image = np.hstack([make_background(1), make_background(2), photo.image])
    fit = fit_body_to_photo(encode_image(cv2.resize(wide_image, None, fx=2, fy=2), "JPEG"))
    height, width = fit.image.shape[:2]
    assert width < height <= 1024
    assert fit.silhouette.shape == (height, width)
    assert fit.px_per_m * 1.72 > 0.85 * height
    assert compute_mpjpe_m(fit, photo) < 0.06


def test_sideways_photo_is_rotated_upright(photo):
    assert compute_silhouette_iou(fit_body_to_photo(encode_image(np.rot90(photo.image))), photo) > 0.96


def test_alpha_mask_is_used_as_silhouette(photo):
    fit = fit_body_to_photo(encode_image(np.dstack([photo.image, photo.mask * np.uint8(255)])))
    assert fit.silhouette.sum() == photo.mask.sum()


def test_small_bystander_is_ignored(photo):
    image = photo.image.copy()
    bystander_mask = photo.mask[::3, ::3]
    image[200:500, :300][bystander_mask] = photo.image[::3, ::3][bystander_mask]
    assert fit_body_to_photo(encode_image(image)).px_per_m == pytest.approx(PX_PER_M, rel=0.04)


def test_front_view_without_face_landmarks_is_accepted(photo, monkeypatch):
    disable_face_landmarks(monkeypatch)
    fit = fit_body_to_photo(encode_image(photo.image))
    assert not fit.has_face
    assert compute_mpjpe_m(fit, photo) < 0.1


@pytest.mark.parametrize(
    ("transform_image", "expected_message"),
    [
        (lambda image: make_background(), "no person"),
        (lambda image: image[:1], "too small"),
        (lambda image: image[SIZE // 2 :], "part of"),
        (lambda image: np.hstack([image[:, 150:750]] * 2), "several people"),
        (lambda image: cv2.resize(image, (120, 120), interpolation=cv2.INTER_AREA), "too small"),
    ],
)
def test_unusable_photo_is_rejected_with_reason(photo, transform_image, expected_message):
    with pytest.raises(InputError, match=expected_message):
        fit_body_to_photo(encode_image(transform_image(photo.image)))


@pytest.mark.parametrize("hair_style", ["buzz", "bald"])
def test_back_view_is_rejected(hair_style):
    with pytest.raises(InputError, match="from behind"):
        fit_body_to_photo(encode_image(render_photo(fields={"hair.style": hair_style}, pelvis=(0, np.pi, 0)).image))
