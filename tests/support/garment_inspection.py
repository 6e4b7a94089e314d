"""Measures how the layers of a character intersect and deform when it moves."""

import numpy as np
from scipy.spatial import KDTree

from egocast.body.skeleton import SHOULDERS
from egocast.rotations import normalize_vectors
from egocast_engines.avatar.character.rig import BODY_FROM_RIG

CANDIDATE_COUNT = 48
MAX_COVER_DISTANCE_M = 0.1
MAX_DEPTH_M = 0.04
SHOULDER_RADIUS_M = 0.09


def pose_mesh(mesh, pose, rest_joints):
    """Return the vertices and the normals of `mesh` in `pose`."""
    rotations, joints = pose.compute_forward_kinematics(rest_joints)
    weights = mesh.weights @ BODY_FROM_RIG
    matrices = np.tensordot(weights, rotations, 1)
    vertices = np.matvec(matrices, mesh.vertices) + weights @ (joints - np.matvec(rotations, rest_joints))
    return vertices.astype(np.float32), normalize_vectors(np.matvec(matrices, mesh.normals)).astype(np.float32)


def find_candidates(points, mesh):
    """Return the indices (N, K) of the faces of `mesh` that are nearest to each of `points` (N, 3)."""
    return KDTree(mesh.vertices[mesh.faces].mean(1)).query(points, CANDIDATE_COUNT)[1]


def intersect_lines(origins, directions, triangles):
    """Return the signed distances (N, K) along N lines to their `triangles` (N, K, 3, 3), or NaN for a miss."""
    corners = triangles - origins[:, None, None]
    areas = np.vecdot(np.cross(np.roll(corners, 1, 2), np.roll(corners, 2, 2)), directions[:, None, None])
    is_hit = (areas > 0).all(2) | (areas < 0).all(2)
    depths = np.vecdot(corners, directions[:, None, None])
    return np.where(is_hit, np.vecdot(areas, depths) / np.where(is_hit, areas.sum(2), 1), np.nan)


def measure_protrusions(inner, outer, poses, rest_joints):
    """Measure how far the mesh `inner` comes through the mesh `outer`.

    A vertex protrudes if `outer` is in front of it in the T-pose, and only behind it in a pose, along its normal.

    Returns:
        The distances (P, N) in meters for each of the P `poses`, and the indices (N,) of the covered vertices.
    """
    corners = outer.faces[find_candidates(inner.vertices, outer)]
    distances_m = intersect_lines(inner.vertices, inner.normals, outer.vertices[corners])
    indices = np.flatnonzero(((distances_m > 0) & (distances_m < MAX_COVER_DISTANCE_M)).any(1))
    protrusions_m = []
    for pose in poses:
        vertices, normals = pose_mesh(inner, pose, rest_joints)
        triangles = pose_mesh(outer, pose, rest_joints)[0][corners[indices]]
        distances_m = intersect_lines(vertices[indices], normals[indices], triangles)
        depths_m = np.where(distances_m > -MAX_DEPTH_M, -distances_m, 0).max(1, initial=0)
        protrusions_m.append(np.where((distances_m > 0).any(1), 0, depths_m))
    return np.array(protrusions_m), indices


def measure_shoulder_scales(top, poses, rest_joints):
    """Return, for each pose and side (P, 2), the size of the top of the shoulder relative to the T-pose."""
    offsets = top.vertices - rest_joints[SHOULDERS, None]
    radii_m = np.linalg.norm(offsets, axis=2)
    is_cap = (radii_m < SHOULDER_RADIUS_M) & (offsets[..., 1] > 0)
    scales = []
    for pose in poses:
        joints = pose.compute_forward_kinematics(rest_joints)[1]
        posed_radii_m = np.linalg.norm(pose_mesh(top, pose, rest_joints)[0] - joints[SHOULDERS, None], axis=2)
        scales.append(np.mean(posed_radii_m / radii_m, 1, where=is_cap))
    return np.array(scales)
