"""Fits the body's shape and pose, and an orthographic camera, to landmarks and a silhouette by Gauss-Newton."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache

import numpy as np

from egocast.array_types import FloatArray
from egocast.body.joint_limits import JOINT_MAX_RAD, JOINT_MIN_RAD, clamp_to_joint_limits
from egocast.body.skeleton import (
    ANKLES,
    ELBOWS,
    HANDS,
    HEAD,
    HIPS,
    JOINT_COUNT,
    JOINT_NAMES,
    KNEES,
    NECK,
    PELVIS,
    SHOULDERS,
    WRISTS,
)
from egocast.rotations import compute_shortest_arc_rotation, convert_matrix_to_rotvec, normalize_vectors
from egocast_engines.body_model import HINGE_AXES, SHAPE_COUNT, load_body_model
from egocast_engines.image_sampling import sample_bilinear
from egocast_engines.photo.correspondences import LandmarkCorrespondences, SkinnedPoints
from egocast_engines.photo.fit_parameters import POSE_VALUES, SHAPE_VALUES, FitParameters

_JOINT_STDS_RAD = {
    "pelvis": (0.12, 1, 3),
    "hip": (0.35, 0.2, 0.3),
    "knee": (0.35, 0.08, 0.04),
    "ankle": (0.25, 0.2, 0.1),
    "foot": (0.02, 0.02, 0.02),
    "spine1": (0.08, 0.08, 0.08),
    "spine2": (0.07, 0.08, 0.07),
    "spine3": (0.07, 0.08, 0.07),
    "neck": (0.15, 0.2, 0.12),
    "head": (0.2, 0.3, 0.15),
    "collar": (0.02, 0.08, 0.1),
    "shoulder": (0.4, 0.5, 1),
    "elbow": (0.3, 0.7, 0.1),
    "wrist": (0.4, 0.15, 0.25),
    "hand": (0.02, 0.02, 0.02),
}
"""The prior's standard deviation of each rotation vector, for a person who poses for a photo."""
_POSE_STDS = np.array([_JOINT_STDS_RAD[name.split("_")[-1]] for name in JOINT_NAMES])
_REST_ROTVECS = clamp_to_joint_limits(np.zeros((JOINT_COUNT, 3)))
_LIMIT_STD_RAD = 0.02
_LEAN_M = np.array([-0.04, 0.02])
"""The typical depths of the ankles and the neck relative to the pelvis, for a camera slightly above the pelvis."""
_LEAN_STDS_M = np.array([0.03, 0.015])
_KNOWN_HEIGHT_STD_M = 0.001
_DEFAULT_HEIGHT_STD_M = 0.02
_SHAPE_STDS = np.array([2, *[0.9] * (SHAPE_COUNT - 1)])
"""The first coefficient is stature, which the height determines. The others are below the population's value of 1,
because the errors of neighboring landmarks are correlated."""
_MIN_VOLUME_CHANGE = -0.15
"""Relative to the mean body. A silhouette that has lost its dark edges would otherwise give an emaciated one."""
_VOLUME_STD = 0.01

_CLOTH_THICKNESS_M = 0.014
_LOOSE_CLOTH_SCALE_M = 0.03
_CONTOUR_STD_M = 0.013
_MIN_ALIGNMENT_COSINE = 0.6
_LANDMARK_OUTLIER_STDS = 1.5
_DEFAULT_CAMERA_DISTANCE_M = 3.3
_SPINE = [JOINT_NAMES.index(name) for name in ("pelvis", "spine1", "spine2", "spine3")]
_TORSO_RADIUS_M = 0.17
_ARM_RADIUS_M = 0.04
_PENETRATION_STD_M = 0.03
_BEHIND_TORSO_MARGIN_M = 0.08
_FINITE_DIFFERENCE_STEP = 1e-5
_SHAPE_DAMPING_DIVISOR = 20

type ResidualFunction = Callable[[FitParameters], FloatArray]
"""Maps a batch of B estimates to their residuals (B, R)."""
type CostTerm = Callable[[FitParameters], ResidualFunction]
"""Fixes its correspondences and robust weights at the current estimate, and returns the residuals for one step."""


def _flatten_residuals(residuals: FloatArray) -> FloatArray:
    return residuals.reshape(len(residuals), residuals[0].size)


@cache
def _compute_shape_gradients() -> tuple[FloatArray, FloatArray]:
    """Return the derivatives (10,) by each shape coefficient of the height, and of log(volume / height²)."""
    body = load_body_model()
    shapes = np.eye(SHAPE_COUNT + 1)[:, 1:]
    heights_m = np.array([body.compute_skeleton(betas).height_m for betas in shapes])
    volumes_m3 = np.array([np.linalg.det(body.compute_vertices(betas)[body.faces]).sum() / 6 for betas in shapes])
    log_volumes = np.log(volumes_m3 / heights_m**2)
    return heights_m[1:] - heights_m[0], log_volumes[1:] - log_volumes[0]


def _create_prior_term(height_m: float | None) -> CostTerm:
    """Penalize distance from the rest pose, the joint limits, an upright stance, the mean shape and the height."""
    body = load_body_model()
    height_std_m = _DEFAULT_HEIGHT_STD_M if height_m is None else _KNOWN_HEIGHT_STD_M
    mean_height_m = body.compute_skeleton(np.zeros(SHAPE_COUNT)).height_m
    height_gradient_m, volume_gradient = _compute_shape_gradients()
    height_offset_m = (height_m or mean_height_m) - mean_height_m

    def compute_residuals(fit: FitParameters) -> FloatArray:
        pose_residuals = (fit.rotvecs - _REST_ROTVECS) / _POSE_STDS
        limit_residuals = (fit.rotvecs - fit.rotvecs.clip(JOINT_MIN_RAD, JOINT_MAX_RAD))[:, 1:] / _LIMIT_STD_RAD
        depths_m = fit.pose.joints[..., 2]
        lean_residuals = (np.column_stack([depths_m[:, ANKLES].mean(1), depths_m[:, NECK]]) - _LEAN_M) / _LEAN_STDS_M
        lean_residuals = 3 * np.arcsinh(lean_residuals / 3)  # A robust loss, since a seated person is an outlier.
        shape_residuals = fit.betas / _SHAPE_STDS
        height_residuals = (fit.betas @ height_gradient_m - height_offset_m) / height_std_m
        volume_residuals = np.minimum(fit.betas @ volume_gradient - _MIN_VOLUME_CHANGE, 0) / _VOLUME_STD
        residuals = [
            pose_residuals,
            limit_residuals,
            lean_residuals,
            shape_residuals,
            height_residuals,
            volume_residuals,
        ]
        return np.hstack([_flatten_residuals(values) for values in residuals])

    return lambda _: compute_residuals


def _create_landmark_term(landmarks: LandmarkCorrespondences, px_per_m: float, outlier_stds: float) -> CostTerm:
    """Penalize reprojection and relative depth errors, with lower weights beyond `outlier_stds` deviations."""
    depth_precisions = landmarks.stds_m[:, 2] ** -2

    def compute_errors(fit: FitParameters) -> FloatArray:
        positions = fit.skin_points(landmarks.points)
        image_errors_m = (fit.project_points(positions) - landmarks.pixels) / px_per_m
        depth_errors_m = positions[..., 2] - landmarks.depths_m
        depth_errors_m -= (depth_errors_m @ depth_precisions / depth_precisions.sum())[..., None]
        return np.asarray(np.concatenate([image_errors_m, depth_errors_m[..., None]], -1) / landmarks.stds_m)

    def create_residual_function(estimate: FitParameters) -> ResidualFunction:
        weights = (1 + (compute_errors(estimate) / outlier_stds) ** 2) ** -0.25
        return lambda fit: _flatten_residuals(compute_errors(fit) * weights)

    return create_residual_function


def _create_arm_depth_term(limbs: LandmarkCorrespondences) -> CostTerm:
    """Keep a forearm that overlaps the torso in front of it, unless the pose model puts its wrist well behind."""
    torso_depth_m = limbs.depths_m[limbs.find_joint_indices(SHOULDERS + HIPS)].mean()
    is_in_front = limbs.depths_m[limbs.find_joint_indices(WRISTS)] > torso_depth_m - _BEHIND_TORSO_MARGIN_M
    arm_joints = np.array([ELBOWS, WRISTS, HANDS])[:, is_in_front]

    def compute_residuals(fit: FitParameters) -> FloatArray:
        joints = fit.pose.joints
        elbows, wrists, hands = joints[:, arm_joints].swapaxes(0, 1)
        offsets = np.hstack([(elbows + wrists) / 2, wrists, hands])[:, :, None] - joints[:, None, _SPINE]
        overlaps_m2 = _TORSO_RADIUS_M**2 - (offsets[..., :2] ** 2).sum(-1)
        min_depths_m = overlaps_m2.clip(0) / _TORSO_RADIUS_M + _ARM_RADIUS_M
        penetrations_m = (min_depths_m - offsets[..., 2]).clip(0)
        return _flatten_residuals(penetrations_m * (overlaps_m2 * 100).clip(0, 1) / _PENETRATION_STD_M)

    return lambda _: compute_residuals


def _create_silhouette_term(initial_fit: FitParameters, distance_field: FloatArray) -> CostTerm:
    """Keep the body inside the silhouette, and its contour near the silhouette's edge where clothes are not loose."""
    visibility = initial_fit.render_visibility_map(distance_field.shape)
    vertices, directions, is_outer = visibility.find_contour_vertices()
    points = SkinnedPoints.from_vertices(vertices)
    # Hair has any thickness, so the silhouette says little about the skull.
    reliabilities = 1 - 0.7 * points.weights[:, HEAD]

    def create_residual_function(estimate: FitParameters) -> ResidualFunction:
        pixels = estimate.project_points(estimate.skin_points(points))
        samples = sample_bilinear(distance_field, pixels)
        distances_m = samples[:, 0] / visibility.px_per_m + _CLOTH_THICKNESS_M
        gradients = samples[:, 1:]
        is_matched = is_outer & (np.vecdot(gradients, directions) > _MIN_ALIGNMENT_COSINE)
        inside_weights = is_matched * reliabilities / (1 + (distances_m / _LOOSE_CLOTH_SCALE_M) ** 2)
        outside_weights = np.where(is_outer, 1, 0.5) / np.hypot(1, distances_m / 0.02)
        weights = np.where(distances_m > 0, outside_weights, inside_weights)

        def compute_residuals(fit: FitParameters) -> FloatArray:
            displacements_px = fit.project_points(fit.skin_points(points)) - pixels
            distance_changes_m = np.vecdot(displacements_px, gradients) / visibility.px_per_m
            return np.asarray((distances_m + distance_changes_m) * weights / _CONTOUR_STD_M)

        return compute_residuals

    return create_residual_function


def _run_gauss_newton(
    fit: FitParameters, terms: list[CostTerm], *, step_count: int, damping: float = 10, is_shape_fixed: bool = False
) -> FitParameters:
    """Run damped Gauss-Newton from `fit`, with a Jacobian by finite differences."""
    value_count = len(fit.values)
    dampings = np.full(value_count, damping, float)
    dampings[SHAPE_VALUES] /= _SHAPE_DAMPING_DIVISOR
    is_free = np.ones(value_count, bool)
    is_free[SHAPE_VALUES] = not is_shape_fixed
    free_directions = np.eye(value_count)[is_free]
    for _ in range(step_count):
        perturbed_values = fit.values + _FINITE_DIFFERENCE_STEP * free_directions
        trials = FitParameters(np.vstack([fit.values, perturbed_values]), fit.inverse_depth)
        residuals = np.hstack([term(fit)(trials) for term in terms])
        jacobian_t = (residuals[1:] - residuals[0]) / _FINITE_DIFFERENCE_STEP
        step = np.linalg.solve(jacobian_t @ jacobian_t.T + np.diag(dampings[is_free]), jacobian_t @ residuals[0])
        fit = FitParameters(fit.values - step @ free_directions, fit.inverse_depth)
    return fit


def _compute_initial_estimate(limbs: LandmarkCorrespondences) -> FitParameters:
    """Align the mean body's torso by a 2D similarity transform, and aim and bend its limbs like the landmarks'."""
    root_joints = SHOULDERS + HIPS
    hinge_joints = ELBOWS + KNEES
    roots = limbs.find_joint_indices(root_joints)
    hinges = limbs.find_joint_indices(hinge_joints)
    ends = limbs.find_joint_indices(WRISTS + ANKLES)
    rest_positions = limbs.points.basis[:, :, 0]

    # 2D points are complex numbers here, so one complex factor is both a scale and a rotation.
    design_matrix = np.column_stack([rest_positions[roots, :2] @ (1, -1j), np.ones(len(roots))])
    similarity, translation = np.linalg.lstsq(design_matrix, limbs.pixels[roots] @ (1, 1j))[0]
    aligned = limbs.pixels @ (1, 1j) / similarity
    positions = np.column_stack([aligned.real, -aligned.imag, limbs.depths_m])
    upper_directions = normalize_vectors(positions[hinges] - positions[roots])
    lower_directions = normalize_vectors(positions[ends] - positions[hinges])

    rotvecs = _REST_ROTVECS.copy()
    rotvecs[PELVIS, 2] = -np.angle(similarity)
    root_rotations = compute_shortest_arc_rotation(rest_positions[hinges] - rest_positions[roots], upper_directions)
    rotvecs[root_joints] = convert_matrix_to_rotvec(root_rotations)
    hinge_angles_rad = np.arccos(np.vecdot(upper_directions, lower_directions).clip(-1, 1))
    rotvecs[hinge_joints] = HINGE_AXES * hinge_angles_rad[:, None]

    rest_pelvis_y = load_body_model().landmark_basis[PELVIS, 1, 0]
    px_per_m = abs(similarity)
    pelvis_m = (translation + similarity * -1j * rest_pelvis_y) / px_per_m
    camera_values = (np.log(px_per_m), pelvis_m.real, pelvis_m.imag)
    values = np.hstack([clamp_to_joint_limits(rotvecs).ravel(), np.zeros(SHAPE_COUNT), camera_values])
    return FitParameters(values, inverse_depth=1 / _DEFAULT_CAMERA_DISTANCE_M)


def fit_body(
    limbs: LandmarkCorrespondences, head: LandmarkCorrespondences, distance_field: FloatArray, height_m: float | None
) -> FitParameters:
    """Fit the body to a person in an image.

    Args:
        limbs: The pose landmarks.
        head: The head's landmarks.
        distance_field: The result of `compute_signed_distances`.
        height_m: The person's height, if it is known.

    Returns:
        The parameters, with an orthographic camera and a pose within the joint limits.
    """
    fit = _compute_initial_estimate(limbs)
    prior_term = _create_prior_term(height_m)
    # At first, depth has the same weight as the image axes. Otherwise a bent limb could converge behind the body.
    isotropic_limbs = replace(limbs, stds_m=np.hypot(limbs.stds_m[:, [0, 0, 0]], 0.03))
    coarse_terms = [prior_term, _create_landmark_term(isotropic_limbs, fit.px_per_m, np.inf)]
    fit = _run_gauss_newton(fit, coarse_terms, step_count=5, damping=40, is_shape_fixed=True)

    terms = [
        prior_term,
        _create_arm_depth_term(limbs),
        _create_landmark_term(limbs, fit.px_per_m, _LANDMARK_OUTLIER_STDS),
        _create_landmark_term(head, fit.px_per_m, _LANDMARK_OUTLIER_STDS),
    ]
    fit = _run_gauss_newton(fit, terms, step_count=5)
    fit = _run_gauss_newton(fit, [*terms, _create_silhouette_term(fit, distance_field)], step_count=4)

    # The shape was fitted with a perspective camera, because foreshortening looks like short legs and a large head.
    # Only the pose is refitted for the orthographic camera.
    fit = FitParameters(fit.values, inverse_depth=0)
    silhouette_term = _create_silhouette_term(fit, distance_field)
    fit = _run_gauss_newton(fit, [*terms, silhouette_term], step_count=3, is_shape_fixed=True)
    values = fit.values.copy()
    values[POSE_VALUES] = clamp_to_joint_limits(fit.rotvecs).ravel()
    return FitParameters(values)
