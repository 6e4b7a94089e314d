"""Renders an avatar on the CPU, for `egocast avatar --preview`."""

from collections.abc import Sequence

import cv2
import numpy as np

from egocast.array_types import FloatArray, ImageArray
from egocast.body.avatar import Avatar
from egocast.body.pose import Pose
from egocast.body.skeleton import JOINT_COUNT, PELVIS, SHOULDERS
from egocast.rotations import convert_rotvec_to_matrix
from egocast_engines.avatar.glb_writer import decode_texture
from egocast_engines.image_sampling import sample_bilinear
from egocast_engines.mesh_utils import compute_vertex_normals
from egocast_engines.triangle_rasterizer import rasterize_triangles

_DEFAULT_SIZE_PX = 512
VIEW_HEIGHT_M = 2.1
FLOOR_ROW_FRACTION = 0.98
_BACKGROUND_VALUE = 235
_LIGHT_DIRECTION = (0.2, 0.35, 0.9)
_AMBIENT_LIGHT = 0.6
_DIFFUSE_LIGHT = 0.45
_SHOULDER_ANGLES_RAD = (-1.2, 1.2)


def _resize_image(image: ImageArray, scale: float) -> ImageArray:
    size = (round(image.shape[1] * scale), round(image.shape[0] * scale))
    return np.asarray(cv2.resize(image, size, interpolation=cv2.INTER_AREA), np.uint8)


def render_avatar(avatar: Avatar, pose: Pose, yaw_rad: float, size: int = _DEFAULT_SIZE_PX) -> ImageArray:
    """Render `avatar` in `pose` orthographically from the azimuth `yaw_rad`, as RGB of shape (size, size / 2, 3)."""
    # The image is supersampled by a factor of two.
    height = 2 * size
    width = size
    vertices = avatar.compute_posed_vertices(pose) @ convert_rotvec_to_matrix(np.array([0, yaw_rad, 0]))
    vertex_pixels = vertices[:, :2] * (1, -1) / VIEW_HEIGHT_M * height + (width / 2, FLOOR_ROW_FRACTION * height)
    far_to_near_faces = avatar.triangles[np.argsort(vertices[avatar.triangles, 2].sum(1))]
    triangles_px = vertex_pixels[far_to_near_faces]
    face_map = rasterize_triangles(triangles_px, (height, width))
    rows, columns = np.nonzero(face_map >= 0)
    face_indices = face_map[rows, columns]

    barycentric_from_pixel = np.linalg.pinv(np.dstack([triangles_px, np.ones(triangles_px.shape[:2])]))
    homogeneous_pixels = np.column_stack([columns, rows, np.ones(len(rows))])
    weights = np.einsum("nk,nkc->nc", homogeneous_pixels, barycentric_from_pixel[face_indices]).clip(0, 1)
    weights /= weights.sum(1, keepdims=True) + 1e-9

    def interpolate_attribute(per_vertex: FloatArray) -> FloatArray:
        return np.asarray(np.einsum("nkc,nk->nc", per_vertex[far_to_near_faces[face_indices]], weights))

    texture = decode_texture(avatar)
    colors = sample_bilinear(texture, interpolate_attribute(avatar.uvs) * texture.shape[1::-1] - 0.5)
    normals = interpolate_attribute(compute_vertex_normals(vertices, avatar.triangles))
    shading = _AMBIENT_LIGHT + _DIFFUSE_LIGHT * np.abs(normals @ _LIGHT_DIRECTION)
    image = np.full((height, width, 3), _BACKGROUND_VALUE, np.uint8)
    image[rows, columns] = (colors * shading[:, None]).clip(0, 255)
    return _resize_image(image, 0.5)


def render_preview(glb: bytes, views: Sequence[ImageArray]) -> ImageArray:
    """Return an RGB image with `views` and the texture in its first row, and the avatar from four sides below."""
    avatar = Avatar.from_glb(glb)
    rotvecs = np.zeros((JOINT_COUNT, 3))
    rotvecs[SHOULDERS, 2] = _SHOULDER_ANGLES_RAD
    pose = Pose(0, avatar.rest_joints[PELVIS], rotvecs)
    second_row = np.hstack([render_avatar(avatar, pose, quarter_turns * np.pi / 2) for quarter_turns in range(4)])
    images = [*views, decode_texture(avatar)]
    first_row = np.hstack([_resize_image(image, _DEFAULT_SIZE_PX / len(image)) for image in images])
    return np.vstack([_resize_image(first_row, second_row.shape[1] / first_row.shape[1]), second_row])
