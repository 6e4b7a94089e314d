"""Removes a photo's lighting from a face, and maps what remains onto the head's UV island."""

from functools import cache

import cv2
import numpy as np

from egocast.array_types import BoolArray, FloatArray, ImageArray
from egocast_engines.avatar.character.body_shape import compute_smoothstep
from egocast_engines.avatar.character.parts import load_part
from egocast_engines.avatar.character.texture_layout import TILES
from egocast_engines.avatar.geometry.uv_atlas import rasterize_uv_atlas
from egocast_engines.avatar.portrait.frontal_view import (
    BROW_CONTOURS,
    EYE_CONTOURS,
    LIP_CONTOUR,
    MOUTH_CONTOUR,
    OVAL_CONTOUR,
    FrontalView,
    X,
    Y,
    blur_image,
    compute_weighted_blur,
    draw_contours,
    get_face_origin,
    project_to_view,
    select_ellipse,
)
from egocast_engines.color import compute_log_ratios, compute_skin_likeness, convert_to_uint8
from egocast_engines.image_sampling import sample_bilinear

_SURFACE_MAP_PX = 512
_ILLUMINATION_SIGMA_M = 0.011
_DETAIL_SIGMA_M = 0.0012
"""Finer detail, such as a mole, stays on its side of the face. Coarser differences between the sides are lighting."""
_SKIN_LOG_RATIO_LIMITS = (0.45, 0.16)
"""The most that a texel of bare skin is darker and lighter than its surroundings. More is a shadow or a highlight."""
_FEATURE_LOG_RATIO_LIMITS = (1.6, 0.8)
_SOFT_SHADING_RMS = 0.09
_SKIN_CHROMA_WEIGHT = 0.8
_MAX_BLUE_LOG_RATIO = 0.07
_FOLD_ATTENUATIONS = (0.4, 0.8)
"""At rest, and in a smile."""
_FEATHER_M = 0.005
_RIM_FEATHER_M = 0.009
_RESOLUTIONS_PX_PER_M = (200, 550)
"""At the first, a face is a blur that only tints the default skin. At the second, it replaces it."""
_MIN_LIP_REDNESS = np.array([0, 0.2, 0.15])
"""The least by which each log ratio of the lips is below the red one."""
_BEARD_OPACITY = 0.3
"""The builder's beard has strands and an edge, where the photo's has the shadows of one light."""
_MIN_OPACITY = 0.35
_MIN_BROW_FRACTION = 0.9
_PALEST_BROW_LOG_RATIO = -0.3
_LID_LOG_RATIOS = np.array([-0.15, -0.25, -0.25], np.float32)


def _select_features() -> FloatArray:
    """Return a mask (H, W) of the features whose color is not the skin's."""
    masks = [
        draw_contours(BROW_CONTOURS, 0.001),
        draw_contours((LIP_CONTOUR,), 0.0005),
        np.roll(draw_contours(EYE_CONTOURS, 0.0015), -2, 0),
    ]
    return np.asarray(np.max(masks, 0))


def _select_beard_region() -> BoolArray:
    return np.asarray(np.interp(np.abs(X), [0.02, 0.045, 0.07], [-0.047, -0.045, -0.01]) > Y)


def _combine_sides(log_ratios: FloatArray, weights: FloatArray, detail_weight: float) -> FloatArray:
    """Average `log_ratios` (H, W, 3) with its mirror image by `weights` (H, W), and keep each side's own detail."""
    shares = ((weights + 1e-6) / (weights + weights[:, ::-1] + 2e-6))[..., None]
    symmetric = shares * log_ratios + (1 - shares) * log_ratios[:, ::-1]
    differences = log_ratios - symmetric
    details = differences - blur_image(differences, _DETAIL_SIGMA_M)
    return np.asarray(symmetric + detail_weight * np.minimum(2 * shares, 1) * details)


def _limit_contrast(log_ratios: FloatArray, skin_weights: FloatArray, beard: FloatArray, smile: float) -> FloatArray:
    """Scale the shading in `log_ratios` (H, W, 3) to that of soft light, and compress what is left of highlights.

    The brows, the lashes, the lips and `beard` (H, W) keep their contrast.
    """
    brightness = log_ratios.mean(2)
    shading_rms = np.sqrt(np.average(brightness**2, weights=skin_weights + 1e-9))
    skin_gain = min(_SOFT_SHADING_RMS / (shading_rms + 1e-6), 1)
    # The avatar rests, so the folds of a smile would look like age.
    folds = blur_image(select_ellipse(0.05, -0.055, 0.032, 0.045) | select_ellipse(0, -0.09, 0.06, 0.035), 0.003)
    skin_gains = skin_gain * (1 - np.interp(smile, (0, 0.6), _FOLD_ATTENUATIONS) * folds)
    nostrils = select_ellipse(0.009, -0.042, 0.008, 0.004)
    features = np.maximum(blur_image(np.maximum(_select_features(), 0.3 * nostrils), 0.001), beard)
    is_dark = brightness < 0
    gains = skin_gains + np.where(is_dark, features, beard) * (1 - skin_gains)
    dark_limit, light_limit = (
        skin_limit + weights * (feature_limit - skin_limit)
        for weights, skin_limit, feature_limit in zip(
            (features, beard), _SKIN_LOG_RATIO_LIMITS, _FEATURE_LOG_RATIO_LIMITS, strict=True
        )
    )
    limits = np.where(is_dark, dark_limit, light_limit)
    chroma_weights = np.maximum(_SKIN_CHROMA_WEIGHT * skin_gains, 0.9 * features)
    chroma = (log_ratios - brightness[..., None]) * chroma_weights[..., None]
    # Lips reflect a blue sky more than skin does, which would make them violet.
    chroma[..., 2] = np.minimum(chroma[..., 2], chroma[..., 1] + _MAX_BLUE_LOG_RATIO + beard)
    return np.asarray(chroma + (limits * np.tanh(gains * brightness / limits))[..., None])


def _complete_brows(log_ratios: FloatArray) -> FloatArray:
    """Darken the parts of the brows that a highlight, a shadow around them or a strand of hair has erased."""
    brows = draw_contours(BROW_CONTOURS)
    minimum = _MIN_BROW_FRACTION * np.minimum(log_ratios[brows > 0].mean(0), _PALEST_BROW_LOG_RATIO)
    weights = compute_smoothstep(blur_image(brows, 0.001), 0.4, 1)[..., None]
    return np.asarray(log_ratios + weights * np.minimum(minimum - blur_image(log_ratios, 0.001), 0))


def _compute_opacities(sharpness: float) -> FloatArray:
    """Return the weight (H, W) of the photo over the default skin. It hides the default brows."""
    oval = compute_smoothstep(blur_image(draw_contours((OVAL_CONTOUR,)), _RIM_FEATHER_M), 0.55, 0.95)
    opacities = np.maximum(oval, blur_image(draw_contours(BROW_CONTOURS, 0.007), 0.002))
    lips = blur_image(draw_contours((LIP_CONTOUR,)), 0.0005)
    return np.asarray(opacities * np.maximum(_MIN_OPACITY + (1 - _MIN_OPACITY) * sharpness, 0.8 * lips))


def _fill_openings(log_ratios: FloatArray, sharpness: float) -> FloatArray:
    """Paint over the eyeballs and the teeth, which are meshes. The lips move toward their mean color."""
    lips = draw_contours((LIP_CONTOUR,))
    mouth = draw_contours((MOUTH_CONTOUR,), 0.0012)
    lip_weights = lips * (1 - mouth)
    lip_log_ratios = compute_weighted_blur(log_ratios, lip_weights, 0.005)
    # Lips reflect more of the surroundings than skin does, and would look gray without a minimum of color.
    mean_log_ratios = np.average(log_ratios, (0, 1), np.broadcast_to(lip_weights[..., None], log_ratios.shape))
    tint = -np.maximum(_MIN_LIP_REDNESS - (mean_log_ratios[0] - mean_log_ratios), 0)
    lip_log_ratios += tint
    log_ratios = log_ratios + blur_image(lips, 0.0005)[..., None] * tint
    line = blur_image(draw_contours((MOUTH_CONTOUR,)), 0.0005)
    replacement_weights = blur_image(np.maximum(mouth, (1 - 0.65 * sharpness) * lips), 0.0005)[..., None]
    log_ratios = log_ratios + replacement_weights * (lip_log_ratios - 0.6 * line[..., None] - log_ratios)

    eyes = draw_contours(EYE_CONTOURS, 0.0005)
    lid_log_ratios = compute_weighted_blur(log_ratios, draw_contours(EYE_CONTOURS, 0.002) - eyes, 0.001)
    lid_log_ratios = np.minimum(lid_log_ratios, _LID_LOG_RATIOS)
    return np.asarray(log_ratios + blur_image(eyes, 0.0003)[..., None] * (lid_log_ratios - log_ratios))


@cache
def _load_head_positions() -> FloatArray:
    """Return the position (H, W, 3) in the face frame of each texel of the head."""
    head = load_part("head")
    atlas = rasterize_uv_atlas(head.mesh.uv[head.mesh.faces], head.mesh.faces, _SURFACE_MAP_PX)
    positions = atlas.build_filled_image(atlas.interpolate_vertex_values(head.mesh.template - get_face_origin()))
    return np.asarray(cv2.resize(positions, (TILES["head"].width, TILES["head"].height)), np.float32)


def _map_to_head(colors: FloatArray, opacities: FloatArray) -> ImageArray:
    positions = _load_head_positions()
    depth_weights = compute_smoothstep(positions[..., 2], -0.055, -0.025)
    is_front = depth_weights > 0
    samples = sample_bilinear(np.dstack([colors, opacities]), project_to_view(positions[is_front]))
    samples[:, 3] *= depth_weights[is_front]
    texture = np.zeros((*is_front.shape, 4), np.uint8)
    texture[is_front] = convert_to_uint8(samples)
    texture[texture[..., 3] == 0] = 0
    return texture


def extract_face_texture(
    view: FrontalView,
    hair: FloatArray,
    *,
    photo_skin_color: FloatArray,
    skin_color: FloatArray,
    smile: float,
    has_glasses: bool,
    has_facial_hair: bool,
) -> ImageArray:
    """Return an `AppearanceLayer`'s `face_texture`.

    Args:
        view: The face.
        hair: Shape (H, W): the probability of scalp hair in `view`.
        photo_skin_color: Shape (3,): the skin's color in the photo.
        skin_color: Shape (3,): the avatar's skin color.
        smile: The result of `measure_smile`.
        has_glasses: Whether to leave out the region that glasses cover. The avatar's glasses are a mesh.
        has_facial_hair: Whether what differs from the skin on the lower face is a beard, and not an occluder.
    """
    features = _select_features()
    beard = _select_beard_region() & has_facial_hair
    is_skin = compute_skin_likeness(blur_image(view.colors, 0.001), photo_skin_color) > 0.05
    is_inner_face = select_ellipse(0, -0.035, 0.03, 0.055) | select_ellipse(0.028, 0, 0.022, 0.02)
    is_valid = (view.coverage > 0) & (beard | ((hair < 0.5) & (is_skin | is_inner_face | (features > 0))))
    is_below_glasses = np.interp(np.abs(X), [0.012, 0.022], [-0.028, -0.042]) > Y
    is_valid &= is_below_glasses | (not has_glasses)
    skin_weights = is_valid * is_skin * (1 - features) * ~beard
    illumination = compute_weighted_blur(view.colors, skin_weights, _ILLUMINATION_SIGMA_M)
    validity = compute_smoothstep(blur_image(is_valid, _FEATHER_M), 0.55, 0.95)
    # Within the mask's soft edge the colors are unreliable, but the brows reach it.
    validity = np.maximum(validity, compute_smoothstep(blur_image(is_valid * features, 0.001), 0.3, 1))

    sharpness = float(compute_smoothstep(np.array(view.px_per_m), *_RESOLUTIONS_PX_PER_M))
    # The side that faces the light has less noise and no cast shadows.
    weights = validity * view.side_weights * (illumination.mean(2) / (photo_skin_color.mean() + 1e-3)) ** 4
    log_ratios = _combine_sides(compute_log_ratios(view.colors, illumination), weights, sharpness)
    validity *= compute_smoothstep(view.side_weights, 0, 0.5)
    validity = np.maximum(validity, validity[:, ::-1])
    soft_beard = blur_image(beard, 0.003)
    log_ratios = _limit_contrast(log_ratios, skin_weights, soft_beard, smile) * validity[..., None]
    log_ratios = _fill_openings(_complete_brows(log_ratios), sharpness * (1 - 0.7 * smile))

    opacities = _compute_opacities(sharpness)
    opacities *= compute_smoothstep(blur_image(is_below_glasses | (not has_glasses), _FEATHER_M), 0.5, 0.95)
    opacities *= 1 - soft_beard * (1 - draw_contours((LIP_CONTOUR,))) * (1 - _BEARD_OPACITY * validity)
    return _map_to_head(np.exp(log_ratios) * skin_color, opacities)
