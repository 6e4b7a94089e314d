"""Third-person views from two orthographic cameras, one in front of the subject and one behind.

The views use the body frame: the floor is at y = 0, the hips are above the origin, and the subject faces +Z. The back
view is stored mirrored, so a point has the same pixel in both views. The field of view contains an adult in any pose.
"""

import cv2
import numpy as np

from egocast.array_types import FloatArray, IntArray
from egocast.body.skeleton import HIPS
from egocast.rotations import convert_rotvec_to_matrix
from egocast_engines.avatar.geometry.posed_body import PosedBody
from egocast_engines.avatar.geometry.uv_atlas import load_uv_atlas
from egocast_engines.body_model import load_body_model
from egocast_engines.image_sampling import sample_bilinear
from egocast_engines.mesh_utils import compute_vertex_normals

HEIGHT_PX = 128
WIDTH_PX = 96
PX_PER_M = HEIGHT_PX / 2.4
VIEW_CENTER = np.array([0, 1.14, 0], np.float32)
"""The point of the body frame that is at the center of both views."""
BACKGROUND_VALUE = 0.5
"""The gray level of the background, from 0 to 1."""
UV_PX = 128
"""The side length of the texture generator's input and output."""

_BACK_FACE_TOLERANCE = 0.2
"""A point is drawn while its normal's component away from the camera is below this."""
_EXTRAPOLATION_SIGMA_PX = 2
_EXTRAPOLATION_WEIGHT = 1e-3


def compute_body_frame(joints: FloatArray) -> tuple[FloatArray, FloatArray]:
    """Compute the body frame of a pose.

    Args:
        joints: Shape (24, 3): world positions in meters.

    Returns:
        The frame's axes as the columns of a (3, 3) matrix, and its origin, both in world coordinates.
    """
    left_hip, right_hip = joints[HIPS]
    yaw_rad = np.arctan2(right_hip[2] - left_hip[2], left_hip[0] - right_hip[0])
    axes = convert_rotvec_to_matrix(np.array([0, yaw_rad, 0]))
    origin = (left_hip + right_hip) * (0.5, 0, 0.5)
    return axes, origin


def project_to_pixels(points: FloatArray) -> FloatArray:
    """Project `points`, of shape (..., 3) in the body frame, to columns and rows of shape (..., 2)."""
    center_px = ((WIDTH_PX - 1) / 2, (HEIGHT_PX - 1) / 2)
    return (points - VIEW_CENTER)[..., :2] * np.float32(PX_PER_M) * (1, -1) + center_px


def rasterize_point_indices(points: FloatArray, normals: FloatArray) -> IntArray:
    """Find the surface point that each pixel of the two views shows.

    Args:
        points: Shape (N, 3), in meters in the body frame.
        normals: Shape (N, 3), of unit length.

    Returns:
        Shape (HEIGHT_PX, WIDTH_PX, 2): an index into `points`, or -1, for the front view and the back view.
    """
    columns, rows = project_to_pixels(points).round().astype(int).T
    is_in_view = (columns >= 0) & (columns < WIDTH_PX) & (rows >= 0) & (rows < HEIGHT_PX)
    back_to_front = np.argsort(points[:, 2])
    back_to_front = back_to_front[is_in_view[back_to_front]]
    normals_z = normals[back_to_front, 2]
    front_draw_order = back_to_front[normals_z > -_BACK_FACE_TOLERANCE]
    back_draw_order = back_to_front[normals_z < _BACK_FACE_TOLERANCE][::-1]

    point_indices = np.full((HEIGHT_PX, WIDTH_PX, 2), -1, np.int16)
    for view_index, draw_order in enumerate((front_draw_order, back_draw_order)):
        point_indices[rows[draw_order], columns[draw_order], view_index] = draw_order
    without_holes = cv2.morphologyEx(point_indices, cv2.MORPH_CLOSE, np.ones((1, 3), np.uint8))
    return np.where(point_indices < 0, without_holes, point_indices)


def _sample_foreground(view: FloatArray, foreground: FloatArray, pixels: FloatArray) -> FloatArray:
    """Sample `view` at `pixels`. Where the weight `foreground` is zero, nearby values are extrapolated."""
    weighted = np.dstack([view * foreground, foreground]).astype(np.float32)
    blurred = cv2.GaussianBlur(weighted, (0, 0), _EXTRAPOLATION_SIGMA_PX)
    samples = sample_bilinear(weighted + _EXTRAPOLATION_WEIGHT * blurred, pixels)
    return samples[:, :-1] / (samples[:, -1:] + 1e-9)


def project_views_to_uv(views: FloatArray, silhouette: FloatArray, posed_body: PosedBody) -> FloatArray:
    """Project the front and back views onto the body's UV map.

    Args:
        views: Shape (2, HEIGHT_PX, WIDTH_PX, C).
        silhouette: Shape (HEIGHT_PX, WIDTH_PX): the subject's coverage of each pixel, from 0 to 1.
        posed_body: The subject's body, in the body frame.

    Returns:
        Shape (UV_PX, UV_PX, C). Texels that project outside the silhouette get values from its edge.
    """
    body = load_body_model()
    atlas = load_uv_atlas(UV_PX)
    rest_vertices = body.compute_vertices(posed_body.betas)
    rest_normals = compute_vertex_normals(rest_vertices, body.faces)
    vertices, normals = posed_body.skin_points(rest_vertices, rest_normals, body.weights)
    texel_pixels = project_to_pixels(atlas.interpolate_vertex_values(vertices))
    texel_normals = atlas.interpolate_vertex_values(normals)

    # The high power excludes pixels that are blended with the background.
    foreground = (silhouette**8).astype(np.float32)[..., None]
    front, back = (_sample_foreground(view, foreground, texel_pixels) for view in views)
    front_weights = (0.5 + 2 * texel_normals[:, 2:]).clip(0, 1)
    return atlas.scatter_to_image(front_weights * front + (1 - front_weights) * back)
