"""Paints an avatar's texture: the parts' baked shading, multiplied by the appearance's colors and prints."""

import math
from functools import cache

import cv2
import numpy as np

from egocast.array_types import FloatArray, ImageArray
from egocast_engines.avatar.appearance.catalog import AGE_WEIGHTS, OUTERWEAR_STYLES
from egocast_engines.avatar.appearance.description import Appearance, parse_color
from egocast_engines.avatar.appearance.layers import AppearanceLayers, project_to_print
from egocast_engines.avatar.character.parts import Part, load_part
from egocast_engines.avatar.character.tailoring import (
    find_top_hem_height,
    measure_hem_distances,
    measure_top_edge_distances,
    select_bottom_part,
    select_hair_part,
    select_top_part,
)
from egocast_engines.avatar.character.texture_layout import TEXTURE_HEIGHT, TEXTURE_WIDTH, TILES
from egocast_engines.avatar.geometry.uv_atlas import rasterize_uv_atlas
from egocast_engines.image_sampling import sample_bilinear

_MAX_LEG_Y = 0.9
_LASH_COLOR = (0.06, 0.045, 0.04)
_WRINKLE_FACTORS = np.array([0.8, 0.72, 0.7], np.float32)
_BLACK_LEVEL = 0.08
_MAX_DARK_VALUE = 0.25
"""A garment darker than this is lightened, by up to `_BLACK_LEVEL`, so that its folds and seams show."""
_LENS_COLOR = np.array([0.13, 0.12, 0.13])
_SCALP_MASKS = {
    "bald": None,
    "headscarf": None,
    "beanie": "shaved_scalp",
    "buzz": "shaved_scalp",
    "receding": "receding_scalp",
}
_SHEEN_GRAY = 0.15
"""A highlight adds this to every channel, so that black hair shows its strands too."""
# The shading of a cut edge's folded hem, by the distance from the edge.
_HEM_DISTANCES_M = [0, 0.004, 0.012, 0.0145, 0.018]
_HEM_SHADING = [0.82, 1, 1.02, 0.86, 1]
_BELT_SHADING = ([0.027, 0.03, 0.045], [0.8, 0.88, 1])
"""Heights above the waist of a dress, and the shading at each."""
_TOP_SHADOW = ([-0.01, 0.04], [0.8, 1])
"""Distances below the top's hem, and the bottom's shading at each."""


def _resize_image(image: ImageArray, shape: tuple[int, ...]) -> FloatArray:
    return np.asarray(cv2.resize(image.astype(np.float32), shape[1::-1]), np.float32)


def _blend_colors(image: FloatArray, colors: FloatArray, opacities: FloatArray) -> FloatArray:
    """Composite `colors`, (3,) or (H, W, 3), over `image` (H, W, 3), with `opacities` (H, W)."""
    return image + opacities[..., None] * (colors - image)


def _decode_factors(part: Part, name: str) -> FloatArray:
    return part.decode_image(name) * np.float32(2 / 255)


def _tint_part(part: Part, colors: FloatArray) -> FloatArray:
    """Multiply the texture of `part` by `colors`, (3,) or (H, W, 3), except where it has a fixed color."""
    return _decode_factors(part, "texture") * (0.5 + part.decode_mask("tint")[..., None] * (colors - 0.5))


@cache
def _load_surface_map(part: Part, tile: str) -> FloatArray:
    """Return, for each of the N texels of `tile`, the position on the mean body and the normal's z: (N, 4)."""
    mesh = part.mesh
    atlas = rasterize_uv_atlas(mesh.uv[mesh.faces], mesh.faces, TILES[tile].width)
    values = atlas.interpolate_vertex_values(np.column_stack([mesh.template, mesh.normals[:, 2]]))
    return atlas.build_filled_image(values).reshape(-1, 4)


def _sample_garment_colors(surface: FloatArray, color: str, images: ImageArray | None) -> FloatArray:
    """Return the colors (N, 3) on `surface` (N, 4), which are `color` under the print `images`, if there is one."""
    colors = np.tile(parse_color(color), (len(surface), 1))
    if images is None:
        return colors
    pixels = project_to_print(surface[:, :3], images.shape[1])
    front, back = (sample_bilinear(image, pixels) / 255 for image in images)
    front_weights = (0.5 + 2.5 * surface[:, 3]).clip(0, 1)
    return colors + sum(
        (weights * samples[:, 3])[:, None] * (samples[:, :3] - colors)
        for weights, samples in ((front_weights, front), (1 - front_weights, back))
    )


def _paint_garment(part: Part, colors: FloatArray, shading: FloatArray, inner_color: str) -> FloatArray:
    """Paint `part` with `colors` (N, 3) times `shading` (N,), and its inner layer, if any, with `inner_color`."""
    size = math.isqrt(len(colors))
    colors = colors + _BLACK_LEVEL * (1 - colors.max(1, keepdims=True) / _MAX_DARK_VALUE).clip(0)
    image = (colors * shading.astype(np.float32)[:, None]).reshape(size, size, 3)
    if "inner" in part.arrays:
        image = _blend_colors(image, parse_color(inner_color), part.decode_mask("inner"))
    return _tint_part(part, image)


def _paint_top(appearance: Appearance, layers: AppearanceLayers) -> FloatArray:
    part = select_top_part(appearance)
    surface = _load_surface_map(part, "top")
    colors = _sample_garment_colors(surface, appearance.top_color, layers.find_layer("top.color").top_print)
    edge_distances_m = measure_top_edge_distances(surface, appearance, layers.find_layer("betas").waist_y)
    shading = np.interp(edge_distances_m, _HEM_DISTANCES_M, _HEM_SHADING)
    if appearance.bottom_type == "dress" and appearance.top_style not in OUTERWEAR_STYLES:
        shading *= np.interp(surface[:, 1] - find_top_hem_height(appearance, None), *_BELT_SHADING)
    return _paint_garment(part, colors, shading, appearance.top_inner_color)


def _paint_bottom(appearance: Appearance, layers: AppearanceLayers) -> FloatArray:
    part = select_bottom_part(appearance)
    surface = _load_surface_map(part, "bottom")
    if appearance.bottom_type == "dress":
        colors = _sample_garment_colors(surface, appearance.top_color, layers.find_layer("top.color").top_print)
    else:
        colors = _sample_garment_colors(
            surface, appearance.bottom_color, layers.find_layer("bottom.color").bottom_print
        )
    measured = layers.find_layer("betas")
    shading = np.interp(measure_hem_distances(surface, appearance, measured), _HEM_DISTANCES_M, _HEM_SHADING)
    shading *= np.interp(find_top_hem_height(appearance, measured.waist_y) - surface[:, 1], *_TOP_SHADOW)
    return _paint_garment(part, colors, shading, appearance.top_inner_color)


def _paint_limbs(appearance: Appearance) -> FloatArray:
    """Paint the skin, and any leggings. Under trousers, the ankles have socks."""
    limbs = load_part("limbs")
    image = _decode_factors(limbs, "texture") * parse_color(appearance.skin_color)
    if not appearance.bottom_leggings and (appearance.bottom_type != "trousers" or appearance.shoes_style == "flats"):
        return image
    is_leg = _load_surface_map(limbs, "limbs")[:, 1].reshape(image.shape[:2]) < _MAX_LEG_Y
    return np.where(is_leg[..., None], parse_color(appearance.bottom_color) * np.float32(0.8), image)


def _paint_head(appearance: Appearance, layers: AppearanceLayers) -> FloatArray:
    head = load_part("head")
    skin_color = parse_color(appearance.skin_color)
    hair_color = parse_color(appearance.hair_color)
    facial_hair_color = parse_color(appearance.facial_hair_color) * np.float32(0.85)
    strands = 2 * head.decode_mask("strands")[..., None]
    image: FloatArray = _decode_factors(head, f"skin_{appearance.figure}") * skin_color
    if age_weight := AGE_WEIGHTS[appearance.age]:
        image = _blend_colors(image, image * _WRINKLE_FACTORS, age_weight * head.decode_mask("wrinkles"))
    image = _blend_colors(image, facial_hair_color * np.float32(0.8), head.decode_mask(f"brows_{appearance.figure}"))
    if appearance.facial_hair != "none":
        image = _blend_colors(image, facial_hair_color * strands, head.decode_mask(appearance.facial_hair))

    face_layer = layers.find_layer("face_texture")
    if face_layer.face_texture is not None:
        face = _resize_image(face_layer.face_texture, image.shape) / 255
        measured_skin_color = parse_color(str(face_layer.fields.get("skin_color", appearance.skin_color)))
        opacities = face[..., 3]
        measured_facial_hair = str(face_layer.fields.get("facial_hair", appearance.facial_hair))
        # If the owner has changed the facial hair, the photo is not used where either style grows.
        if measured_facial_hair != appearance.facial_hair:
            region = cv2.dilate(head.decode_mask("beard"), np.ones((15, 15)))
            opacities = opacities * (1 - 1.2 * cv2.blur(region, (15, 15))).clip(0)
        image = _blend_colors(image, face[..., :3] * ((skin_color + 0.01) / (measured_skin_color + 0.01)), opacities)
    if scalp_mask := _SCALP_MASKS.get(appearance.hair_style, "scalp"):
        scalp_color = facial_hair_color if appearance.hair_length == "covered" else hair_color * np.float32(0.75)
        image = _blend_colors(image, scalp_color, head.decode_mask(scalp_mask))
    return image


def _paint_hair(appearance: Appearance) -> FloatArray:
    color = parse_color(appearance.hair_color)
    part = select_hair_part(appearance)
    if part is None:
        return color[None, None]
    return _decode_factors(part, "texture") * color + part.decode_mask("sheen")[..., None] * (
        0.22 * color + _SHEEN_GRAY * (1 - color)
    )


def paint_texture(appearance: Appearance, layers: AppearanceLayers) -> ImageArray:
    """Return the RGB texture for `appearance`, with the face and the prints of `layers`."""
    # The whites of the eyes would glare in a dark face.
    eye_brightness = np.interp(parse_color(appearance.skin_color).mean(), [0.2, 0.6], [0.88, 1])
    images = {
        "head": _paint_head(appearance, layers),
        "top": _paint_top(appearance, layers),
        "bottom": _paint_bottom(appearance, layers),
        "shoes": _tint_part(load_part(appearance.shoes_style), parse_color(appearance.shoes_color)),
        "limbs": _paint_limbs(appearance),
        "eyes": eye_brightness * _tint_part(load_part("eyes"), parse_color(appearance.eye_color)),
        "mouth": load_part("cavities").decode_image("texture") / 255,
        "hair": _paint_hair(appearance),
        "lashes": np.array([[_LASH_COLOR]]),
        "glasses": np.repeat([[parse_color(appearance.glasses_color), _LENS_COLOR]], TILES["glasses"].width // 2, 1),
    }
    texture = np.zeros((TEXTURE_HEIGHT, TEXTURE_WIDTH, 3), np.uint8)
    for name, image in images.items():
        texture[TILES[name].get_slices()] = cv2.convertScaleAbs(image, alpha=255)
    return texture
