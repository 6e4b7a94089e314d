"""Projects the keyframes' pixels onto the garments through the tracked poses, to capture stripes, logos and panels."""

from collections.abc import Sequence

import numpy as np

from egocast.array_types import FloatArray, ImageArray, IntArray
from egocast_engines.avatar.geometry.uv_atlas import UvAtlas, load_uv_atlas
from egocast_engines.avatar.observation.aggregation import AggregatedObservations
from egocast_engines.avatar.observation.camera_observation import KeyframeObservation
from egocast_engines.avatar.texturing.outfit import Outfit
from egocast_engines.avatar.texturing.prints import create_print, measure_pattern_strength
from egocast_engines.avatar.texturing.stripe_detection import extrapolate_stripes
from egocast_engines.body_model import load_body_model
from egocast_engines.color import LUMINANCE_WEIGHTS, compute_color_similarity
from egocast_engines.image_sampling import sample_bilinear
from egocast_engines.mesh_utils import compute_vertex_normals
from egocast_engines.segmentation import SegmentationClass

_ATLAS_PX = 512
_MIN_VISIBILITY_WEIGHT = 0.12
_FULL_VISIBILITY_WEIGHT = 0.4
_VIEW_WEIGHT_EXPONENT = 6
"""It is high so that the best view dominates. The poses are inexact, so a mean of many views would blur a print."""
_BLACK_LEVEL = 0.04
_HAIR_COLOR_DISTANCES = [0.25, 0.45]
_MIN_STRIPE_Y = 0.1
"""Stripes continue below the waist, for a long top or a dress."""
# Blur radii, as fractions of the texture's width.
_SHADING_RADIUS = 0.018
_FEATHER_RADIUS = 0.008


def label_garment_texels(atlas: UvAtlas, outfit: Outfit) -> tuple[IntArray, FloatArray]:
    """Return the garment (N,) and the garment's color (N, 3) of each texel of `atlas`.

    A texel outside the top and the bottom, or on a garment with a fallback color, is labeled as background.
    """
    top = SegmentationClass.TOP
    bottom = SegmentationClass.BOTTOM
    coverage = outfit.compute_coverage(atlas.interpolate_vertex_values(load_body_model().v_template))
    parts = np.select([coverage[top] > 0.99, coverage[bottom] > 0.99], [top, bottom], SegmentationClass.BACKGROUND)
    colors = np.where((parts == top)[:, None], outfit.colors[top], outfit.colors[bottom]).astype(np.float32)
    is_replaced = np.isin(parts, list(outfit.replaced_parts))
    return np.where(is_replaced, SegmentationClass.BACKGROUND, parts), colors


def _compute_camera_gain(camera_name: str, aggregated: AggregatedObservations, outfit: Outfit) -> FloatArray:
    """Return RGB gains that match a camera's exposure and white balance to the color of the outfit's top."""
    observed_color = aggregated.compute_mean_color(camera_name, SegmentationClass.TOP)
    gain = (outfit.colors[SegmentationClass.TOP] + 0.05) / (observed_color + 0.05)
    return np.asarray((gain / gain.mean()).clip(0.93, 1.07) * gain.mean().clip(0.5, 2.5))


def _blend_views(
    atlas: UvAtlas,
    parts: IntArray,
    keyframes: Sequence[KeyframeObservation],
    aggregated: AggregatedObservations,
    outfit: Outfit,
) -> tuple[FloatArray, FloatArray]:
    """Return each texel's weighted mean color (N, 3) over all images, and its highest visibility weight (N,)."""
    body = load_body_model()
    rest_vertices = body.compute_vertices(keyframes[0].posed_body.betas)
    rest_normals = compute_vertex_normals(rest_vertices, body.faces)
    garment_texels = np.flatnonzero(parts)
    color_sums = np.zeros((len(parts), 3), np.float32)
    weight_sums = np.zeros(len(parts), np.float32)
    max_weights = np.zeros(len(parts), np.float32)
    # The quality only ranks the keyframes, because the confidence is low throughout much real footage.
    max_quality = max(keyframe.quality for keyframe in keyframes) + 1e-6
    for keyframe in keyframes:
        vertices, normals = keyframe.posed_body.skin_points(rest_vertices, rest_normals, body.weights)
        for observation in keyframe.camera_observations:
            vertex_pixels, vertex_weights = observation.project_points(vertices, normals)
            vertex_weights = vertex_weights * keyframe.quality / max_quality
            is_vertex_visible = vertex_weights > _MIN_VISIBILITY_WEIGHT
            texels = garment_texels[is_vertex_visible[atlas.vertex_indices[:, garment_texels]].all(0)]
            per_vertex = np.column_stack([vertices, vertex_pixels, vertex_weights])
            points, pixels, weights = np.split(atlas.interpolate_vertex_values(per_vertex, texels), [3, 5], 1)
            gain = _compute_camera_gain(observation.camera_name, aggregated, outfit)
            colors = observation.sample_colors(points) * gain

            # A pixel counts only if it is segmented as this garment, and not as the floor, furniture or a hand.
            class_probabilities = sample_bilinear(observation.part_probabilities, pixels)
            garment_probabilities = class_probabilities[np.arange(len(texels)), parts[texels]]
            segmentation_weights = (10 * garment_probabilities - 8.7).clip(0, 1)
            non_skin_weights = 1 - compute_color_similarity(colors, outfit.colors[SegmentationClass.SKIN])
            weights = weights[:, 0].clip(0) * segmentation_weights * non_skin_weights
            if observation.camera_name == "back":
                # The segmentation misses thin strands of hair, which would stain the back.
                hair_distances = np.linalg.norm(colors - outfit.colors[SegmentationClass.HAIR], axis=1)
                weights *= np.interp(hair_distances, _HAIR_COLOR_DISTANCES, [0, 1])
            color_sums[texels] += colors * weights[:, None] ** _VIEW_WEIGHT_EXPONENT
            weight_sums[texels] += weights**_VIEW_WEIGHT_EXPONENT
            max_weights[texels] = np.maximum(max_weights[texels], weights)
    return color_sums / (weight_sums[:, None] + 1e-20), max_weights


def _remove_shading(atlas: UvAtlas, colors: FloatArray, garment_colors: FloatArray, alpha: FloatArray) -> FloatArray:
    """Divide out low-frequency brightness, which comes from the room's lighting. Clients light the avatar again."""
    shading = (colors @ LUMINANCE_WEIGHTS + _BLACK_LEVEL) / (garment_colors @ LUMINANCE_WEIGHTS + _BLACK_LEVEL)
    smooth_shading = atlas.gather_texels(atlas.compute_weighted_blur(shading[:, None], alpha, _SHADING_RADIUS))
    return np.asarray((colors + _BLACK_LEVEL) / smooth_shading.clip(0.4, 2.5) - _BLACK_LEVEL)


def project_garment_prints(
    keyframe_observations: Sequence[KeyframeObservation], aggregated: AggregatedObservations, outfit: Outfit
) -> tuple[ImageArray | None, ImageArray | None]:
    """Project the images of `keyframe_observations`, whose mean is `aggregated`, onto the garments of `outfit`.

    Returns:
        The prints of the top and of the bottom. A plain garment has none.
    """
    atlas = load_uv_atlas(_ATLAS_PX)
    parts, garment_colors = label_garment_texels(atlas, outfit)
    colors, weights = _blend_views(atlas, parts, keyframe_observations, aggregated, outfit)
    alpha = ((weights - _MIN_VISIBILITY_WEIGHT) / (_FULL_VISIBILITY_WEIGHT - _MIN_VISIBILITY_WEIGHT)).clip(0, 1)
    colors = _remove_shading(atlas, colors, garment_colors, alpha)
    blurred_alpha = atlas.compute_weighted_blur(alpha[:, None], np.ones_like(alpha), _FEATHER_RADIUS)
    alpha *= (2 * atlas.gather_texels(blurred_alpha)[:, 0] - 0.8).clip(0, 1)

    def create_garment_print(part: SegmentationClass) -> ImageArray | None:
        texels = np.flatnonzero(parts == part)
        strengths = measure_pattern_strength(colors[texels], outfit.colors[part])
        return create_print(atlas, texels, colors[texels], alpha[texels] * strengths)

    bottom_print = create_garment_print(SegmentationClass.BOTTOM)
    positions = atlas.interpolate_vertex_values(load_body_model().v_template)
    top_texels = np.flatnonzero(positions[:, 1] > _MIN_STRIPE_Y)
    top_alpha = (alpha * (parts == SegmentationClass.TOP))[top_texels]
    stripe_colors = extrapolate_stripes(positions[top_texels], colors[top_texels], top_alpha)
    if stripe_colors is None:
        return create_garment_print(SegmentationClass.TOP), bottom_print
    return create_print(atlas, top_texels, stripe_colors, np.ones(len(top_texels))), bottom_print
