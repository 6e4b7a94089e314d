"""Renders photos of avatars, with ground truth, for the tests of photo fitting."""

import io
from dataclasses import dataclass

import cv2
import numpy as np
import PIL.Image

from egocast.body.avatar import Avatar
from egocast.body.pose import Pose
from egocast.body.skeleton import (
    JOINT_NAMES,
    PELVIS,
    apply_linear_blend_skinning,
    compute_global_rotations,
    compute_joint_positions,
)
from egocast.rotations import convert_rotvec_to_matrix
from egocast_engines.avatar import NO_LAYERS, AppearanceLayer, build_from_appearance
from egocast_engines.avatar.glb_writer import decode_texture
from egocast_engines.body_model import SHAPE_COUNT, load_body_model
from egocast_engines.mesh_utils import compute_vertex_normals
from egocast_training.synthetic.render.rasterizer import rasterize_faces

SIZE = 900
PX_PER_M = 440
ORIGIN_PX = (SIZE / 2, SIZE - 60)
ZOOM_CENTER_PX = (SIZE / 2, 70)
DEPTH_OFFSET_M = 100
"""Makes the rasterizer's perspective correction negligible."""
LIGHT_DIRECTION = (0.3, 0.45, 0.84)
DEFAULT_FIELDS = {"top.sleeves": "short", "top.color": "#6b8099", "hair.style": "buzz"}
MEAN_BETAS = np.zeros(SHAPE_COUNT)
RELAXED_POSE = {
    "left_shoulder": (0, 0, -1.05),
    "right_shoulder": (0, 0, 1.05),
    "left_hip": (0, 0, 0.08),
    "right_hip": (0, 0, -0.08),
}


@dataclass
class RenderedPhoto:
    image: np.ndarray
    mask: np.ndarray
    joints: np.ndarray
    vertex_pixels: np.ndarray


def make_background(seed=0):
    """Return low-frequency color noise."""
    return cv2.resize(np.random.default_rng(seed).uniform(130, 235, (9, 9, 3)), (SIZE, SIZE)).astype(np.uint8)


def render_photo(betas=MEAN_BETAS, fields=None, *, zoom=1, face_offsets=None, **rotvecs_by_joint):
    """Render a standing person with the appearance `fields`.

    A `zoom` above 1 enlarges the image around the top of the head. `rotvecs_by_joint` overrides `RELAXED_POSE`.
    """
    body = load_body_model()
    rest_joints = body.compute_skeleton(betas).joints
    layer = AppearanceLayer(DEFAULT_FIELDS | (fields or {}), betas, face_offsets=face_offsets)
    avatar = Avatar.from_glb(build_from_appearance(NO_LAYERS.with_layer("photo", layer)).glb)
    texture = decode_texture(avatar)
    rotvecs = np.array([(RELAXED_POSE | rotvecs_by_joint).get(name, (0, 0, 0)) for name in JOINT_NAMES], float)
    global_rotations = compute_global_rotations(convert_rotvec_to_matrix(rotvecs))
    joints = compute_joint_positions(global_rotations, rest_joints, rest_joints[PELVIS])
    vertices = avatar.compute_posed_vertices(Pose(0, rest_joints[PELVIS], rotvecs))
    faces = avatar.triangles.astype(np.int32)

    def project_points(points):
        return (points[:, :2] * (PX_PER_M, -PX_PER_M) + ORIGIN_PX - ZOOM_CENTER_PX) * zoom + ZOOM_CENTER_PX

    pixels = project_points(vertices)

    screen_vertices = np.column_stack([pixels, vertices[:, 2] + DEPTH_OFFSET_M]).astype(np.float32)
    face_uvs = avatar.uvs[faces].astype(np.float32)
    no_alpha_textures = (np.zeros(len(faces), np.int32), np.zeros((1, 1, 1, 4), np.uint8), np.zeros(1, bool))
    face_map, hits = rasterize_faces(screen_vertices, faces, face_uvs, *no_alpha_textures, SIZE)
    mask = face_map >= 0
    face_indices = face_map[mask]
    weights = np.column_stack([1 - hits[mask, 1:].sum(1), hits[mask, 1:]])[:, :, None]
    uvs = (face_uvs[face_indices] * weights).sum(1).clip(0, 0.9999)
    columns, rows = (uvs * texture.shape[1::-1]).astype(int).T
    normals = (compute_vertex_normals(vertices, faces)[faces[face_indices]] * weights).sum(1)
    image = make_background()
    image[mask] = texture[rows, columns] * (0.4 + 0.6 * (normals @ LIGHT_DIRECTION).clip(0, 1))[:, None]

    body_vertices = body.compute_vertices(betas)
    posed_vertices = apply_linear_blend_skinning(body_vertices, body.weights, rest_joints, global_rotations, joints)
    return RenderedPhoto(image, mask, joints, project_points(posed_vertices))


def disable_face_landmarks(monkeypatch):
    """Make every face on a body undetectable. Face Mesh finds landmarks even on a head without features."""
    monkeypatch.setattr("egocast_engines.photo.subject_selection.detect_face_on_body", lambda *_: None)


def encode_image(image, file_format="PNG", **options):
    """Return the content of an image file, from an array or a Pillow image."""
    if isinstance(image, np.ndarray):
        image = PIL.Image.fromarray(image)
    file = io.BytesIO()
    image.save(file, file_format, **options)
    return file.getvalue()
