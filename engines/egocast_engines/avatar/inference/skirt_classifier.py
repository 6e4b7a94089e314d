"""Decides from the headset's views of the legs whether the subject wears a skirt."""

import cv2
import numpy as np

from egocast.array_types import FloatArray, ImageArray
from egocast.body.skeleton import ANKLES, HIPS, KNEES
from egocast.devices.rig import REFERENCE_RIG
from egocast.rotations import normalize_vectors
from egocast_engines.avatar.geometry.posed_body import PosedBody, load_surface_points
from egocast_engines.avatar.inference.networks import AvatarNetworks
from egocast_engines.avatar.observation.aggregation import LEG_GAP_SAMPLE_COUNT, AggregatedObservations
from egocast_engines.segmentation import SegmentationClass
from egocast_engines.tracker.canonical_views import CANONICAL_VIEWS

LEG_CROP_PX = 48
_CROP_HALF_WIDTH_M = 0.45
_CROP_CENTER_WEIGHTS = (0.1, 0.8, 0.1)
"""The weights of the hips, the knees and the ankles."""

_CLASS_COUNT = len(SegmentationClass)
_BAND_EDGES_Y = [0, 0.1, 0.28, 0.42, 0.56, 0.72, 0.9]
"""Divides the mean body's legs into horizontal bands."""
_BAND_COUNT = len(_BAND_EDGES_Y) - 1
_MAX_LEG_X = 0.3
_PATCH_COLUMNS_WITHOUT_COLOR = [0, *range(4, 3 + _CLASS_COUNT)]
LEG_FEATURE_COUNT = len(CANONICAL_VIEWS) * LEG_GAP_SAMPLE_COUNT * (1 + _CLASS_COUNT) + _BAND_COUNT * _CLASS_COUNT
_FEATURE_SCALE = 3
_MIN_SKIRT_LOGIT = 0.9
"""It is above zero because showing trousers as a skirt is the worse error."""


def crop_leg_view(front_view: ImageArray, posed_body: PosedBody) -> ImageArray:
    """Crop the front view around the knees, at a fixed metric scale and with the hips horizontal.

    Args:
        front_view: Shape (S, S, 3): the front camera's canonical view.
        posed_body: The tracked body at the time of that view.

    Returns:
        Shape (LEG_CROP_PX, LEG_CROP_PX, 3).
    """
    joints = posed_body.skeleton.transform_to_headset(posed_body.joints, posed_body.global_rotations, posed_body.joints)
    leg_midpoints = joints[[HIPS, KNEES, ANKLES]].mean(1)
    center_ray = _CROP_CENTER_WEIGHTS @ leg_midpoints - REFERENCE_RIG.cameras["front"].position
    row_axis = normalize_vectors(np.cross(center_ray, joints[HIPS[1]] - joints[HIPS[0]]))
    column_axis = normalize_vectors(np.cross(row_axis, center_ray))
    offsets_m = np.linspace(-_CROP_HALF_WIDTH_M, _CROP_HALF_WIDTH_M, LEG_CROP_PX)[:, None]
    rays = center_ray + offsets_m * column_axis + offsets_m[:, None] * row_axis

    view = CANONICAL_VIEWS["front"]
    view_coordinates = view.project_points(rays @ view.head_from_view)
    pixels = ((view_coordinates + 1) * len(front_view) / 2 - 0.5).astype(np.float32)
    return np.asarray(cv2.remap(front_view, pixels[..., 0], pixels[..., 1], cv2.INTER_LINEAR), np.uint8)


def _normalize_weighted_sums(sums: FloatArray, prior_weight: float) -> FloatArray:
    """Flatten rows of a weight and weighted values into the weight's square root and the values' means."""
    weights = sums[:, :1]
    return np.hstack([np.sqrt(weights), sums[:, 1:] / (weights + prior_weight)]).ravel()


def build_leg_features(observations: AggregatedObservations) -> FloatArray:
    """Describe the points between the legs, and the horizontal bands of the legs.

    Returns:
        Shape (LEG_FEATURE_COUNT,): the observation weight and the class probabilities of each point and band.
    """
    point_set = load_surface_points()
    x, y, _ = np.abs(point_set.template_positions[: point_set.patch_count]).T
    is_in_band = (np.digitize(y, _BAND_EDGES_Y) == np.arange(1, _BAND_COUNT + 1)[:, None]) & (x < _MAX_LEG_X)
    band_stats = is_in_band / is_in_band.sum(1, keepdims=True) @ observations.patch_stats
    gap_features = _normalize_weighted_sums(observations.leg_gap_samples.reshape(-1, 1 + _CLASS_COUNT), 0.02)
    band_features = _normalize_weighted_sums(band_stats[:, _PATCH_COLUMNS_WITHOUT_COLOR], 0.003)
    return _FEATURE_SCALE * np.concatenate([gap_features, band_features], dtype=np.float32)


def detect_skirt(
    front_views: ImageArray,
    posed_bodies: list[PosedBody],
    observations: AggregatedObservations,
    networks: AvatarNetworks,
) -> bool:
    """Run the skirt classifier on N keyframes, and threshold its mean logit.

    Args:
        front_views: Shape (N, 128, 128, 3): the front camera's canonical views.
        posed_bodies: The tracked body in each view.
        observations: The aggregate of the same keyframes.
        networks: Provides the classifier.
    """
    leg_crops = np.array([crop_leg_view(view, body) for view, body in zip(front_views, posed_bodies, strict=True)])
    leg_features = np.tile(build_leg_features(observations), (len(leg_crops), 1))
    (logits,) = networks.skirt_classifier.run_inference(["odds"], legs=leg_crops, hints=leg_features)
    return bool(logits.mean() > _MIN_SKIRT_LOGIT)
