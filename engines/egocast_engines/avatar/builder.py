"""Builds an avatar from a headset's keyframes."""

from dataclasses import replace

from egocast.array_types import FloatArray, ImageArray
from egocast_engines.avatar.appearance.layers import NO_LAYERS, AppearanceLayer, AppearanceLayers
from egocast_engines.avatar.assembly import AvatarQuality, BuiltAvatar, build_from_appearance
from egocast_engines.avatar.from_headset import describe_figure, describe_hair, describe_height, describe_outfit
from egocast_engines.avatar.geometry.posed_body import PosedBody
from egocast_engines.avatar.inference.clothing_surface import reconstruct_clothing
from egocast_engines.avatar.inference.hair_classifier import HairClass, classify_hair
from egocast_engines.avatar.inference.networks import AvatarNetworks, load_networks
from egocast_engines.avatar.inference.skirt_classifier import detect_skirt
from egocast_engines.avatar.inference.view_translation import TranslatedViews, average_shape_estimates, generate_texture
from egocast_engines.avatar.observation.keyframe_selector import SHAPE_CONVERGENCE_S, BuildInput
from egocast_engines.avatar.observation.keyframe_set import KeyframeSet
from egocast_engines.avatar.stages import ALL_STAGES, BuildStages
from egocast_engines.avatar.texturing.outfit import Outfit
from egocast_engines.avatar.texturing.projection import project_garment_prints
from egocast_engines.paths import DEFAULT_MODEL_PATHS, ModelPaths
from egocast_engines.segmentation import SegmentationClass

_FOLD_ALLOWANCE_M = 0.004
"""The builder's garments are fitted this far inside the clothed surface, because their folds stand out."""
_REQUIRED_PARTS_FOR_FINAL = {SegmentationClass.SKIN, SegmentationClass.TOP, SegmentationClass.BOTTOM}
_MIN_FINAL_AGREEMENT = 0.6
_SHOES_TIMEOUT_S = 40.0
"""The observed duration after which an avatar becomes final even if the shoes have not been observed."""


def _list_unobserved_parts(observed_parts: set[SegmentationClass]) -> tuple[str, ...]:
    excluded = {SegmentationClass.BACKGROUND, *observed_parts}
    return tuple(part.name.lower() for part in SegmentationClass if part not in excluded)


def _assess_quality(build_input: BuildInput, keyframes: KeyframeSet) -> AvatarQuality:
    """Decide whether an avatar from `keyframes`, which show a person, is final or provisional."""
    observed_parts = keyframes.observed_parts
    min_duration_s = SHAPE_CONVERGENCE_S if SegmentationClass.SHOES in observed_parts else _SHOES_TIMEOUT_S
    is_final = (
        build_input.has_head_tracking
        and build_input.observed_duration_s >= min_duration_s
        and observed_parts >= _REQUIRED_PARTS_FOR_FINAL
        and keyframes.mean_agreement >= _MIN_FINAL_AGREEMENT
    )
    return "final" if is_final else "provisional"


def estimate_outfit(
    keyframes: KeyframeSet, betas: FloatArray, networks: AvatarNetworks, stages: BuildStages = ALL_STAGES
) -> tuple[TranslatedViews, Outfit]:
    """Run the skirt classifier, the view translator and the texture generator.

    Args:
        keyframes: Keyframes that show a person.
        betas: Shape (10,): the tracker's shape estimate.
        networks: The networks to run.
        stages: The stages to run.

    Returns:
        The subject's third-person views in the T-pose, and the outfit that is fitted to them.
    """
    front_views = keyframes.headset_views[:, 0]
    posed_bodies = [observation.posed_body for observation in keyframes.observations]
    has_skirt = stages.skirt_classification and detect_skirt(front_views, posed_bodies, keyframes.aggregate, networks)
    translation = TranslatedViews.from_headset_views(
        keyframes.headset_views, keyframes.aggregate, PosedBody.from_rest_pose(betas), has_skirt, networks
    )
    if stages.texture_generation:
        texture = generate_texture(translation, keyframes.measurements, networks)
    else:
        texture = translation.project_to_uv()
    return translation, Outfit.from_texture(texture, translation.estimate_skirt_hem_y())


def _measure_layer(
    keyframes: KeyframeSet, betas: FloatArray, networks: AvatarNetworks, stages: BuildStages
) -> tuple[AppearanceLayer, TranslatedViews]:
    """Run the networks on `keyframes`, which show a person whose shape the tracker estimated as `betas` (10,)."""
    translation, outfit = estimate_outfit(keyframes, betas, networks, stages)
    if stages.mesh_recovery:
        betas = average_shape_estimates(translation, networks)
    hair = classify_hair(keyframes.measurements, networks) if stages.hair_classification else HairClass.SHORT
    fields = describe_height(betas) | describe_outfit(outfit) | describe_hair(hair)
    fields |= describe_figure(betas, outfit, hair)
    layer = AppearanceLayer(fields, betas, waist_y=outfit.waist_y, hem_y=outfit.skirt_y or outfit.hem_y)
    if stages.occupancy:
        occupancy_input = translation.build_occupancy_input(PosedBody.from_rest_pose(betas))
        occupancy_input = replace(occupancy_input, region_stats=keyframes.measurements.region_stats)
        if clothing := reconstruct_clothing(occupancy_input, networks, use_displacement=stages.displacement):
            layer = replace(layer, clothing_offsets_m=clothing.get_measured_offsets_m() - _FOLD_ALLOWANCE_M)
    if stages.texture_projection:
        top_print, bottom_print = project_garment_prints(keyframes.observations, keyframes.aggregate, outfit)
        layer = replace(layer, top_print=top_print, bottom_print=bottom_print)
    return layer, translation


def build_with_views(
    build_input: BuildInput,
    networks: AvatarNetworks,
    stages: BuildStages = ALL_STAGES,
    *,
    layers: AppearanceLayers = NO_LAYERS,
    identity: str = "",
) -> tuple[BuiltAvatar, list[ImageArray]]:
    """Like `build_avatar`, but also return images for a preview.

    Returns:
        The avatar, and a list of the last keyframe's two views and the two translated views. The list is empty if
        the view translator did not run.
    """
    keyframes = KeyframeSet.from_build_input(build_input, networks.model_paths)
    quality: AvatarQuality = "provisional" if keyframes.has_person() else "fallback"
    layer = AppearanceLayer(describe_height(build_input.betas), build_input.betas)
    observed_parts: set[SegmentationClass] = set()
    views = []
    if keyframes.has_person() and stages.view_translation:
        layer, translation = _measure_layer(keyframes, build_input.betas, networks, stages)
        quality = _assess_quality(build_input, keyframes)
        observed_parts = keyframes.observed_parts
        front_view, mirrored_back_view = translation.views
        views = [*keyframes.headset_views[-1], front_view, mirrored_back_view[:, ::-1]]
    avatar = build_from_appearance(layers.with_layer("headset", layer), identity)
    return replace(avatar, quality=quality, unobserved_parts=_list_unobserved_parts(observed_parts)), views


def build_avatar(
    build_input: BuildInput,
    *,
    layers: AppearanceLayers = NO_LAYERS,
    identity: str = "",
    model_paths: ModelPaths = DEFAULT_MODEL_PATHS,
    stages: BuildStages = ALL_STAGES,
) -> BuiltAvatar:
    """Build an avatar from a headset's keyframes.

    Args:
        build_input: The result of `KeyframeSelector.create_build_input`.
        layers: What other sources have contributed. Their `headset` layer is replaced.
        identity: Selects the defaults.
        model_paths: Locates the avatar networks and the keypoint detectors.
        stages: The stages to run.

    Returns:
        The avatar. Its quality is `fallback` if the keyframes show no person.
    """
    networks = load_networks(model_paths.weights_directory)
    avatar, _ = build_with_views(build_input, networks, stages, layers=layers, identity=identity)
    return avatar
