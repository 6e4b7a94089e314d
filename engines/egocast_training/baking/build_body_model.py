"""Samples adult bodies, converts them to the T-pose, and fits a PCA model with ten shape coefficients."""

from pathlib import Path

import numpy as np
from scipy.optimize import nnls
from scipy.spatial import KDTree

from egocast.array_types import FloatArray, IntArray
from egocast.body.skeleton import ANKLES, HEAD, HIPS, NECK, PARENTS, PELVIS, TOES, build_dense_weights
from egocast_engines.body_model import SHAPE_COUNT
from egocast_engines.mesh_utils import select_top_skin_weights
from egocast_training.baking.decimation import decimate_faces
from egocast_training.baking.makehuman import MakeHuman, Quads, triangulate_quads
from egocast_training.motion.joint_names import SPINE_JOINTS
from egocast_training.motion.t_pose import compute_t_pose_rotations, convert_to_t_pose

_SAMPLE_COUNT = 600
_HELD_OUT_COUNT = 50
_REGRESSOR_SAMPLE_COUNT = 200
_REGRESSOR_RADIUS_M = 0.17
_MAX_REGRESSOR_VERTEX_COUNT = 500
_SUM_CONSTRAINT_WEIGHT = 100
_COARSE_FACE_COUNT = 4800
_NIPPLE_RADIUS_M = 0.022
_NIPPLE_TIPS = (range(1778, 1794), range(8450, 8466))
_EYES = ("helper-l-eye", "helper-r-eye")


def _compute_nipple_smoothing_weights(source: MakeHuman) -> tuple[IntArray, FloatArray]:
    """Return the N vertices around the nipples, and the (N, V) weights that interpolate them harmonically."""
    skin_indices = source.groups["body"].vertices
    centers = np.array([source.vertices[tip].mean(0) for tip in _NIPPLE_TIPS])
    near = KDTree(centers).query(source.vertices)[0] < _NIPPLE_RADIUS_M
    nipple_indices = np.intersect1d(np.flatnonzero(near), skin_indices)
    adjacency = np.zeros((len(nipple_indices), len(source.vertices)))
    for row, vertex in zip(adjacency, nipple_indices, strict=True):
        row[skin_indices[(skin_indices == vertex).any(1)]] = 1
        row[vertex] = 0
    laplacian = np.diag(adjacency.sum(1)) - adjacency[:, nipple_indices]
    adjacency[:, nipple_indices] = 0
    return nipple_indices, np.linalg.solve(laplacian, adjacency)


def _enlarge_eye_uvs(source: MakeHuman) -> FloatArray:
    """Return the UVs, with a frontal projection of each eyeball in an unused corner, large enough for an iris."""
    uv = source.uv.copy()
    for name, center in zip(_EYES, ((0.8, 0.93), (0.92, 0.93)), strict=True):
        eye = source.groups[name]
        positions_xy = source.vertices[eye.vertices][..., :2]
        positions_xy = positions_xy - (positions_xy.min((0, 1)) + positions_xy.max((0, 1))) / 2
        uv[eye.uvs] = center + 0.045 * positions_xy / np.abs(positions_xy).max()
    return uv


def _adjust_joint_positions(joints: FloatArray) -> FloatArray:
    """Center the spine, and move atypical MakeHuman joints toward the positions in other rigs, in place."""
    joints[[PELVIS, *SPINE_JOINTS, NECK, HEAD], 0] = 0
    joints[HIPS] = joints[HIPS] * (0.87, 1, 1) + (0, 0, 0.015)
    joints[ANKLES, 1] += 0.018
    joints[TOES, 1] -= 0.012
    joints[NECK, 1] -= 0.01
    return joints


def _sample_t_poses(source: MakeHuman, weights: FloatArray) -> tuple[FloatArray, FloatArray]:
    """Return vertices (N, V, 3) and joints (N, 24, 3), with the soles at y = 0 and the pelvis above the origin."""
    rng = np.random.default_rng(0)
    regressor = source.compute_joint_regressor()
    nipple_indices, smoothing_weights = _compute_nipple_smoothing_weights(source)
    skin_indices = np.unique(source.groups["body"].vertices)
    all_vertices = []
    all_joints = []
    for _ in range(_SAMPLE_COUNT + _HELD_OUT_COUNT):
        a_pose = source.sample_adult(rng)
        a_pose[nipple_indices] = smoothing_weights @ a_pose
        vertices, joints = convert_to_t_pose(a_pose, weights, _adjust_joint_positions(regressor @ a_pose))
        origin = np.array([0, vertices[skin_indices, 1].min(), joints[PELVIS, 2]])
        all_vertices.append((vertices - origin).astype(np.float32))
        all_joints.append(joints - origin)
    return np.array(all_vertices), np.array(all_joints)


def _compute_shape_basis(samples: FloatArray, areas: FloatArray) -> tuple[FloatArray, FloatArray]:
    """Return the mean (V, 3) and the unit-variance principal directions (V, 3, 10), weighted by vertex `areas`."""
    mean = samples.mean(0)
    centered = (samples - mean).reshape(len(samples), -1)
    weighted = centered * np.repeat(np.sqrt(areas), 3)
    _, eigenvectors = np.linalg.eigh(weighted @ weighted.T)
    scores = eigenvectors[:, ::-1][:, :SHAPE_COUNT]
    directions = (centered.T @ scores / np.sqrt(len(samples))).reshape(-1, 3, SHAPE_COUNT)
    return mean, directions * np.sign(directions.sum((0, 1)))


def _fit_joint_regressor(samples: FloatArray, joints: FloatArray) -> FloatArray:
    """Return the (24, V) weights that give each joint as a convex combination of nearby vertices."""
    regressor = np.zeros((joints.shape[1], samples.shape[1]))
    tree = KDTree(samples.mean(0))
    for joint, row in enumerate(regressor):
        near = np.array(tree.query_ball_point(joints[:, joint].mean(0), _REGRESSOR_RADIUS_M, return_sorted=True))
        near = near[:: 1 + len(near) // _MAX_REGRESSOR_VERTEX_COUNT]
        coordinates = samples[:_REGRESSOR_SAMPLE_COUNT, near].transpose(0, 2, 1).reshape(-1, len(near))
        # The last equation constrains the sum of the weights to 1.
        system = np.vstack([coordinates, np.full(len(near), _SUM_CONSTRAINT_WEIGHT)])
        targets = np.append(joints[:_REGRESSOR_SAMPLE_COUNT, joint].ravel(), _SUM_CONSTRAINT_WEIGHT)
        row[near], _ = nnls(system, targets, maxiter=20000)
    return np.asarray(regressor / regressor.sum(1, keepdims=True))


def build_body_model(wheel: Path, body_file: Path, helpers_file: Path) -> float:
    """Write the body model, and the helper vertices that garments need.

    Returns:
        The mean vertex error of the model on held-out bodies, in meters.
    """
    source = MakeHuman(wheel)
    weights = build_dense_weights(*select_top_skin_weights(source.load_skin_weights()))
    parts = [source.groups[name] for name in ("body", *_EYES)]
    quads = Quads(np.vstack([part.vertices for part in parts]), np.vstack([part.uvs for part in parts]))
    body_indices, faces = np.unique(triangulate_quads(quads.vertices), return_inverse=True)
    body_uv_indices, face_uv = np.unique(triangulate_quads(quads.uvs), return_inverse=True)

    samples, joints = _sample_t_poses(source, weights)
    a, b, c = samples[0][body_indices[faces].T]
    areas = np.bincount(
        body_indices[faces].ravel(), np.repeat(np.linalg.norm(np.cross(b - a, c - a), axis=1), 3), len(weights)
    )
    mean, directions = _compute_shape_basis(samples[:_SAMPLE_COUNT], areas.astype(float))
    np.savez_compressed(
        body_file,
        v_template=mean[body_indices].astype(np.float32),
        shapedirs=directions[body_indices].astype(np.float16),
        J_regressor=_fit_joint_regressor(samples[:, body_indices], joints).astype(np.float32),
        kintree_table=np.array([PARENTS, range(len(PARENTS))]),
        weights=weights[body_indices],
        f=faces.astype(np.uint16),
        uv=(_enlarge_eye_uvs(source)[body_uv_indices] * (1, -1) + (0, 1)).astype(np.float32),
        face_uv=face_uv.astype(np.uint16),
        coarse_face_uv=decimate_faces(mean[body_indices], faces, face_uv, _COARSE_FACE_COUNT).astype(np.uint16),
        eyeballs=np.flatnonzero(np.isin(body_indices, [source.groups[name].vertices for name in _EYES])),
        base_ids=body_indices.astype(np.uint16),
    )
    helpers = np.setdiff1d(np.arange(len(mean)), body_indices)
    np.savez_compressed(
        helpers_file,
        base_ids=helpers.astype(np.uint16),
        v_template=mean[helpers].astype(np.float32),
        shapedirs=directions[helpers].astype(np.float16),
        weights=weights[helpers],
        t_from_a_pose=compute_t_pose_rotations(
            _adjust_joint_positions(source.compute_joint_regressor() @ source.vertices)
        ),
    )

    held_out = (samples[_SAMPLE_COUNT:] - mean)[:, body_indices].reshape(_HELD_OUT_COUNT, -1).T
    basis = directions[body_indices].reshape(-1, SHAPE_COUNT)
    residual = held_out - basis @ np.linalg.lstsq(basis, held_out)[0]
    return float(np.linalg.norm(residual.reshape(-1, 3, _HELD_OUT_COUNT), axis=1).mean())
