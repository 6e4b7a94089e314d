"""Bakes the reference face landmarks, by running the landmark network on a rendering of the mean head.

A face's shape is measured as its difference from these landmarks, so the network's systematic errors cancel.
Run `python -m egocast_training.baking.face_landmarks` after changing the head or the network.
"""

import numpy as np

from egocast.array_types import FloatArray, ImageArray
from egocast_engines.avatar import NO_LAYERS
from egocast_engines.avatar.character.assembly import build_character
from egocast_engines.avatar.geometry.uv_atlas import rasterize_uv_atlas
from egocast_engines.avatar.portrait.frontal_view import get_face_origin
from egocast_engines.body_model import SHAPE_COUNT
from egocast_engines.color import convert_to_uint8
from egocast_engines.image_sampling import sample_bilinear
from egocast_engines.photo.face import REFERENCE_LANDMARKS_PATH
from egocast_engines.photo.face_landmarks import detect_face_landmarks
from egocast_engines.photo.roi import ImagePyramid, RegionOfInterest

_IMAGE_PX = 1024
_IMAGE_SIZE_M = 0.36
_LIGHT_DIRECTION = (0, 0.4, 0.9)
_BACKGROUND_VALUE = 0.9
_INITIAL_RADIUS_M = 0.13
_EYE_CORNERS = [33, 133, 263, 362]
_EYE_CORNER_DEPTH_M = 0.012


def _render_mean_head() -> ImageArray:
    """Render the face's template, which has none of the builder's enlargements, centered on the eyes."""
    layers = NO_LAYERS.with_patch({"hair": {"style": "buzz"}})
    character = build_character(layers.resolve(), layers, np.zeros(SHAPE_COUNT))
    mesh = character.face
    points = mesh.template - get_face_origin()
    far_to_near_faces = mesh.faces[np.argsort(points[mesh.faces, 2].sum(1))]
    image_uv = points[:, :2] * (1, -1) / _IMAGE_SIZE_M + 0.5
    atlas = rasterize_uv_atlas(image_uv[far_to_near_faces], far_to_near_faces, _IMAGE_PX)
    texels = atlas.interpolate_vertex_values(mesh.uv) * character.texture.shape[1::-1] - 0.5
    shading = 0.55 + 0.5 * (atlas.interpolate_vertex_values(mesh.normals) @ _LIGHT_DIRECTION).clip(0)
    colors = sample_bilinear(character.texture, texels) / 255 * shading[:, None]
    return convert_to_uint8(atlas.scatter_to_image(colors - _BACKGROUND_VALUE) + _BACKGROUND_VALUE)


def detect_reference_landmarks() -> FloatArray:
    """Return the mean head's landmarks (478, 3), in the face frame."""
    px_per_m = _IMAGE_PX / _IMAGE_SIZE_M
    eyes_px = np.full(2, (_IMAGE_PX - 1) / 2)
    roi = RegionOfInterest(eyes_px, np.array([0, -_INITIAL_RADIUS_M * px_per_m]))
    landmarks = detect_face_landmarks(ImagePyramid(_render_mean_head()), [roi])
    if landmarks is None:
        raise RuntimeError("the landmark network found no face on the mean head")
    origin = np.append(eyes_px, landmarks[_EYE_CORNERS, 2].mean() - _EYE_CORNER_DEPTH_M * px_per_m)
    return np.asarray((landmarks - origin) * (1, -1, 1) / px_per_m, np.float32)


if __name__ == "__main__":
    np.save(REFERENCE_LANDMARKS_PATH, detect_reference_landmarks())
