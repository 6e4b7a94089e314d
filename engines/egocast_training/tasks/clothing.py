"""Batches and losses of the occupancy and displacement networks."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import torch
from scipy.spatial import KDTree
from torch import nn
from torch.nn import functional

from egocast.array_types import FloatArray
from egocast.errors import InputError
from egocast_engines.avatar.geometry.orthographic_views import project_to_pixels
from egocast_engines.avatar.geometry.posed_body import PosedBody, load_surface_points
from egocast_engines.avatar.inference.clothing_surface import BODY_RAY_OFFSETS_M, find_surface_crossings
from egocast_engines.avatar.inference.occupancy_inputs import CONDITIONING_JOINTS, OccupancyInput
from egocast_engines.avatar.inference.view_translation import TranslatedViews
from egocast_engines.body_model import load_body_model
from egocast_training.datasets.avatar_samples import (
    T_POSE_INDEX,
    UNIFORM_POINT_COUNT,
    AvatarSample,
)
from egocast_training.engine.trainer import ArrayDict, TensorDict, TrainingTask, run_inference, stack_examples
from egocast_training.models.occupancy import DisplacementNetwork, OccupancyConfig, OccupancyNetwork
from egocast_training.models.slack_regression import SlackRegression
from egocast_training.synthetic.render.isosurface import ScalarField

type FieldFactory = Callable[[OccupancyInput], ScalarField]
"""Returns the occupancy logits of a subject."""

_POINT_COUNT = 1024
_DENSE_UNIFORM_POINT_COUNT = _POINT_COUNT // 5
_BATCH_SIZE = 12
_POSITIVE_WEIGHT = 25.0
_BACK_VIEW_PROBABILITY = 0.5
_RAY_COUNT = 340
_SLACK_RANGE_M = (-0.03, 0.05)
_SURFACE_RAY_OFFSETS_M = np.array([-0.05, -0.025, -0.008, 0.008, 0.025, 0.05], np.float32)


def _interpolate_tracking_error(sample: AvatarSample, fraction: float) -> PosedBody:
    """Return the labeled frame's body, with `fraction` of the tracker's error."""
    exact = sample.get_posed_body(sample.occupancy.frame_index, tracked=False)
    tracked = sample.get_posed_body(sample.occupancy.frame_index, tracked=True)
    betas = exact.betas + fraction * (tracked.betas - exact.betas)
    global_rotations = exact.global_rotations + fraction * (tracked.global_rotations - exact.global_rotations)
    joints = exact.joints + fraction * (tracked.joints - exact.joints)
    return PosedBody(betas, load_body_model().compute_skeleton(betas), global_rotations, joints)


def sample_occupancy_input(sample: AvatarSample, rng: np.random.Generator) -> OccupancyInput:
    """Return the labeled frame's input, with permuted colors, a random pose error and possibly no back view."""
    views, _, silhouette = sample.decode_orthographic_views(sample.occupancy.frame_index)
    views = views[..., rng.permutation(3)]
    views[1] *= rng.random() < _BACK_VIEW_PROBABILITY
    error_fraction = rng.uniform(0, 1) if sample.occupancy.frame_index == T_POSE_INDEX else rng.uniform(0.3, 1.1)
    return OccupancyInput(views, silhouette, _interpolate_tracking_error(sample, error_fraction))


def build_image_inputs(occupancy_input: OccupancyInput, sample: AvatarSample, config: OccupancyConfig) -> ArrayDict:
    """Return `picture` and `joints`. Without a fitted body, the network gets ground-truth joints, as in the paper."""
    if config.body:
        return occupancy_input.image_features
    body = sample.get_posed_body(sample.occupancy.frame_index, tracked=False)
    return occupancy_input.image_features | {"joints": project_to_pixels(body.joints[CONDITIONING_JOINTS])}


def _build_point_inputs(occupancy_input: OccupancyInput, points: FloatArray, config: OccupancyConfig) -> FloatArray:
    return occupancy_input.compute_point_features(points) if config.body else points


def create_field_function(
    model: OccupancyNetwork | DisplacementNetwork, occupancy_input: OccupancyInput, sample: AvatarSample
) -> ScalarField:
    """Return a function that evaluates `model` at points (N, 3)."""
    config = model.encode.config
    image_inputs = build_image_inputs(occupancy_input, sample, config)

    def evaluate_field(points: FloatArray) -> FloatArray:
        (batch_values,) = run_inference(
            model, [image_inputs | {"points": _build_point_inputs(occupancy_input, points, config)}]
        )
        return np.asarray(batch_values[0])

    return evaluate_field


def create_occupancy_task(model: OccupancyNetwork, samples: list[AvatarSample]) -> tuple[nn.Module, TrainingTask]:
    """Train with the cross-entropy of labeled points, and the KL divergence of the latent code."""
    config = model.config

    def sample_example(rng: np.random.Generator) -> ArrayDict:
        sample = samples[rng.integers(len(samples))]
        labels = sample.occupancy
        occupancy_input = sample_occupancy_input(sample, rng)
        indices = rng.integers(0, UNIFORM_POINT_COUNT, _POINT_COUNT)
        if config.dense:
            surface_point_count = _POINT_COUNT - _DENSE_UNIFORM_POINT_COUNT
            indices[_DENSE_UNIFORM_POINT_COUNT:] = rng.integers(
                UNIFORM_POINT_COUNT, len(labels.points), surface_point_count
            )
        points = _build_point_inputs(occupancy_input, labels.points[indices], config)
        return build_image_inputs(occupancy_input, sample, config) | {
            "points": points,
            "inside": labels.is_inside[indices] * 1.0,
        }

    def compute_losses(batch: TensorDict) -> TensorDict:
        logits, divergence = model.compute_logits_and_kl(
            batch["picture"], batch["joints"], batch["points"], batch["inside"]
        )
        weight = torch.tensor(_POSITIVE_WEIGHT if config.weighted else 1.0)
        cross_entropy = functional.binary_cross_entropy_with_logits(logits, batch["inside"], pos_weight=weight)
        return {
            "loss": 3 * (cross_entropy + divergence / _POINT_COUNT),
            "cross_entropy": cross_entropy,
            "kl": divergence,
        }

    return model, TrainingTask.from_example_sampler(sample_example, _BATCH_SIZE, compute_losses)


@dataclass(frozen=True)
class DisplacementExample:
    """N points on the occupancy network's surface, and their distances from the true surface."""

    image_inputs: ArrayDict
    points: FloatArray
    """(N, C): the points' features."""
    displacements_m: FloatArray
    """(N,), along the normals."""


def build_photo_example(
    sample: AvatarSample, create_field: FieldFactory, config: OccupancyConfig, rng: np.random.Generator
) -> DisplacementExample:
    """Find the surface that is predicted from the rendered views, along the true surface's normals."""
    occupancy_input = sample_occupancy_input(sample, rng)
    origins, normals = np.hsplit(sample.occupancy.surface[:_RAY_COUNT].astype(np.float32), 2)
    offsets_m, is_hit = find_surface_crossings(origins, normals, _SURFACE_RAY_OFFSETS_M, create_field(occupancy_input))
    points = _build_point_inputs(occupancy_input, origins + offsets_m[:, None] * normals, config)
    return DisplacementExample(build_image_inputs(occupancy_input, sample, config), points[is_hit], -offsets_m[is_hit])


def _measure_true_offsets(sample: AvatarSample, points: FloatArray, normals: FloatArray) -> FloatArray:
    """Return the distances (N,) along `normals` from `points`, near the tracked T-pose, to the true surface."""
    tracked, exact = (sample.get_posed_body(T_POSE_INDEX, tracked=is_tracked) for is_tracked in (True, False))
    true_points = sample.t_pose_surface.align_to_body(tracked)
    # The height's error cannot be seen in the views, so it is removed from the targets.
    true_points[:, 1] *= tracked.skeleton.eyes[1] / exact.skeleton.eyes[1]
    _, nearest_indices = KDTree(true_points, balanced_tree=False).query(points)
    return np.asarray(np.vecdot(true_points[nearest_indices] - points, normals))


def fit_slack_regression(samples: list[AvatarSample]) -> SlackRegression:
    """Fit the regression to the subjects who wear no skirt or coat, since the builder fits only tops and trousers."""
    rows = []
    for sample in [sample for sample in samples if not (sample.has_skirt or sample.has_coat)] or samples:
        body = sample.get_posed_body(T_POSE_INDEX, tracked=True)
        offsets_m = _measure_true_offsets(sample, *body.compute_surface_points(load_surface_points().patch_count))
        rows.append({"stats": sample.measurements.region_stats, "offsets": offsets_m.clip(*_SLACK_RANGE_M)})
    model = SlackRegression()
    model.fit_offsets(*map(torch.from_numpy, stack_examples(rows).values()))
    return model


def build_headset_example(
    sample: AvatarSample, translation: TranslatedViews, create_field: FieldFactory, rng: np.random.Generator
) -> DisplacementExample:
    """Find the surface that is predicted from `translation`, in the T-pose, along the body's normals."""
    body = translation.posed_body
    occupancy_input = translation.build_occupancy_input(body)
    origins, normals = body.compute_surface_points(load_surface_points().patch_count)
    indices = rng.choice(len(origins), _RAY_COUNT, replace=False)
    origins, normals = origins[indices], normals[indices]
    offsets_m, is_hit = find_surface_crossings(origins, normals, BODY_RAY_OFFSETS_M, create_field(occupancy_input))
    points = origins + offsets_m[:, None] * normals
    displacements_m = _measure_true_offsets(sample, points, normals)
    features = occupancy_input.compute_point_features(points)
    return DisplacementExample(occupancy_input.image_features, features[is_hit], displacements_m[is_hit])


def create_displacement_task(
    model: DisplacementNetwork, examples: list[DisplacementExample]
) -> tuple[nn.Module, TrainingTask]:
    """Train with an L1 loss, which ignores the few points at which the occupancy network has missed a limb.

    Raises:
        InputError: No example has a point, because the occupancy network predicts only empty volumes.
    """
    examples = [example for example in examples if len(example.points)]
    if not examples:
        raise InputError("the occupancy network predicts an empty volume for every sample; increase --minutes")

    def sample_example(rng: np.random.Generator) -> ArrayDict:
        example = examples[rng.integers(len(examples))]
        indices = rng.integers(len(example.points), size=_RAY_COUNT)
        inputs = example.image_inputs | {"points": example.points[indices]}
        # Permuting the colors keeps the network from recognizing a subject.
        color_channels = np.concatenate([(order := rng.permutation(3)), order + 3])
        inputs["picture"] = np.dstack([inputs["picture"][..., color_channels], inputs["picture"][..., 6:]])
        return inputs | {"displacements": example.displacements_m[indices]}

    def compute_losses(batch: TensorDict) -> TensorDict:
        error = (model(batch["picture"], batch["joints"], batch["points"]) - batch["displacements"]).abs().mean()
        undisplaced_error = batch["displacements"].abs().mean()
        return {"loss": 50 * error, "error_mm": 1000 * error, "undisplaced_error_mm": 1000 * undisplaced_error}

    return model, TrainingTask.from_example_sampler(sample_example, _BATCH_SIZE, compute_losses)
