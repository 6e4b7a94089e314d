"""Builds an avatar from one photo: a portrait, or a half-length or full-length photo."""

from dataclasses import replace

import numpy as np

from egocast.array_types import FloatArray, ImageArray
from egocast.errors import InputError
from egocast_engines.avatar.appearance.catalog import OUTERWEAR_STYLES
from egocast_engines.avatar.appearance.layers import NO_LAYERS, AppearanceLayer, AppearanceLayers
from egocast_engines.avatar.assembly import BuiltAvatar, build_from_appearance
from egocast_engines.avatar.from_headset import describe_height
from egocast_engines.avatar.inference.clothing_surface import reconstruct_clothing
from egocast_engines.avatar.inference.networks import load_networks
from egocast_engines.avatar.inference.occupancy_inputs import OccupancyInput
from egocast_engines.avatar.observation.photo_sampler import PhotoSampler
from egocast_engines.avatar.photo_outfit.layer import measure_outfit_layer, measure_shoulders_layer
from egocast_engines.avatar.portrait.color_correction import correct_colors
from egocast_engines.avatar.portrait.layer import Portrait, measure_head_layer
from egocast_engines.avatar.stages import ALL_STAGES, BuildStages
from egocast_engines.color import convert_to_uint8
from egocast_engines.paths import DEFAULT_MODEL_PATHS, ModelPaths
from egocast_engines.photo import MAX_MEGAPIXELS, PhotoAnalysis, analyze_photo

_HIDDEN_SHAPE_WEIGHT = 0.5
_COLOR_FIELDS = {"skin": "skin_color", "top": "top.color", "bottom": "bottom.color", "shoes": "shoes.color"}


def _estimate_betas(photo: PhotoSampler, outfit: AppearanceLayer) -> FloatArray:
    """Return the fitted shape (10,). It moves toward the mean if outerwear or the photo's edge hides the body."""
    betas = photo.fit_result.betas
    if photo.fit_result.is_full_length and outfit.fields.get("top.style") not in OUTERWEAR_STYLES:
        return betas
    return np.append(betas[0], _HIDDEN_SHAPE_WEIGHT * betas[1:])  # The first coefficient is stature.


def _add_body_shape(
    layer: AppearanceLayer, photo: PhotoSampler, model_paths: ModelPaths, stages: BuildStages
) -> AppearanceLayer:
    """Return `layer` with the shape of the body and the clothes in the full-length `photo`."""
    betas = _estimate_betas(photo, layer)
    layer = replace(layer, fields={**layer.fields, **describe_height(betas)}, betas=betas)
    if not stages.occupancy:
        return layer
    front_view, silhouette = photo.render_front_view()
    occupancy_input = OccupancyInput(np.array([front_view, np.zeros_like(front_view)]), silhouette, photo.posed_body)
    networks = load_networks(model_paths.weights_directory)
    clothing = reconstruct_clothing(occupancy_input, networks, use_displacement=stages.displacement)
    return replace(layer, clothing_offsets_m=clothing.get_measured_offsets_m()) if clothing else layer


def _merge_layers(head: AppearanceLayer, outfit: AppearanceLayer) -> AppearanceLayer:
    return replace(
        outfit,
        fields={**head.fields, **outfit.fields},
        face_offsets=head.face_offsets,
        face_texture=head.face_texture,
        hair_outline_m=head.hair_outline_m,
    )


def _add_height(layer: AppearanceLayer, height_m: float | None) -> AppearanceLayer:
    if height_m is None:
        return layer
    return replace(layer, fields={**layer.fields, "height_m": height_m}, is_height_stated=True)


def measure_layers(
    analysis: PhotoAnalysis,
    height_m: float | None = None,
    *,
    layers: AppearanceLayers = NO_LAYERS,
    model_paths: ModelPaths = DEFAULT_MODEL_PATHS,
    stages: BuildStages = ALL_STAGES,
) -> tuple[AppearanceLayers, list[ImageArray]]:
    """Return `layers` with those that `analysis` gives, and images for a preview. See `build_from_photo`."""
    analysis = correct_colors(analysis)
    portrait = analysis.face and Portrait(analysis.face)
    photo = analysis.body and PhotoSampler(analysis.body)
    outfit = AppearanceLayer()
    if photo:
        outfit = measure_outfit_layer(photo, portrait.skin_color if portrait else None)
    elif portrait:
        outfit = measure_shoulders_layer(portrait.head_view, portrait.skin_color)
    head = measure_head_layer(portrait, outfit) if portrait else AppearanceLayer()
    if photo and photo.fit_result.is_full_length:
        body = _add_body_shape(_merge_layers(head, outfit), photo, model_paths, stages)
        layers = layers.with_layer("photo", _add_height(body, height_m))
    elif not portrait:  # A half-length photo without a face must not erase an earlier portrait.
        layers = layers.with_layer("photo", _add_height(outfit, height_m))
    else:
        outfit = replace(outfit, betas=_estimate_betas(photo, outfit)) if photo else outfit
        # The clothes rank below the headset's, so that its capture continues.
        layers = layers.with_layer("portrait", _add_height(head, height_m)).with_layer("upper_body", outfit)
    views = [convert_to_uint8(portrait.frontal_view.colors)] if portrait else []
    views += [photo.fit_result.image] if photo else []
    return layers, views


def build_with_views(
    analysis: PhotoAnalysis,
    height_m: float | None = None,
    *,
    layers: AppearanceLayers = NO_LAYERS,
    identity: str = "",
    model_paths: ModelPaths = DEFAULT_MODEL_PATHS,
    stages: BuildStages = ALL_STAGES,
) -> tuple[BuiltAvatar, list[ImageArray]]:
    """Like `build_from_photo`, but take the result of `analyze_photo`, and also return images for a preview."""
    layers, views = measure_layers(analysis, height_m, layers=layers, model_paths=model_paths, stages=stages)
    unobserved_parts = tuple(part for part, name in _COLOR_FIELDS.items() if name not in layers.find_layer(name).fields)
    return replace(build_from_appearance(layers, identity), unobserved_parts=unobserved_parts), views


def measure_portrait(data: bytes, max_megapixels: float = MAX_MEGAPIXELS) -> AppearanceLayer:
    """Return the `portrait` layer of the image file `data`, however much of the body it shows.

    Raises:
        InputError: The photo cannot be decoded, or does not show one face from the front.
    """
    face = correct_colors(analyze_photo(data, max_megapixels=max_megapixels)).face
    if face is None:
        raise InputError("the face in the photo is hidden or turned away; use a photo of a face from the front")
    return measure_head_layer(Portrait(face), AppearanceLayer())


def build_from_photo(
    data: bytes,
    height_m: float | None = None,
    max_megapixels: float = MAX_MEGAPIXELS,
    *,
    layers: AppearanceLayers = NO_LAYERS,
    identity: str = "",
    model_paths: ModelPaths = DEFAULT_MODEL_PATHS,
    stages: BuildStages = ALL_STAGES,
) -> BuiltAvatar:
    """Build a final avatar from a photo of one person.

    Args:
        data: The content of an image file.
        height_m: The person's height. Without it, the headset's measure or the mean is used; see `rescale_avatar`.
        max_megapixels: The size of the largest photo that is decoded.
        layers: What other sources have contributed. A full-length photo replaces their `photo` layer, and any other
            their `portrait` and `upper_body` layers.
        identity: Selects the defaults.
        model_paths: Locates the occupancy and displacement networks.
        stages: The stages to run.

    Raises:
        InputError: The photo cannot be decoded or does not show one person from the front, or `height_m` is out of
            range.
    """
    analysis = analyze_photo(data, height_m, max_megapixels)
    avatar, _ = build_with_views(
        analysis, height_m, layers=layers, identity=identity, model_paths=model_paths, stages=stages
    )
    return avatar
