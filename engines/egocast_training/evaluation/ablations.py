"""Ablations: trains each architecture for the same time, and evaluates it on validation subjects."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import get_args

import numpy as np

from egocast.errors import InputError
from egocast_engines.avatar.inference.networks import load_networks
from egocast_engines.color import convert_to_uint8
from egocast_training.datasets.avatar_samples import AvatarSample
from egocast_training.engine.trainer import run_inference
from egocast_training.evaluation.avatar import (
    MetricTable,
    build_single_image_input,
    compute_mean_views,
    get_ground_truth_mesh,
    is_skirt_detected,
    score_body,
    score_fields,
    score_views,
)
from egocast_training.models.baseline_view_translator import (
    BaselineViewTranslator,
    ViewArrangement,
)
from egocast_training.models.occupancy import (
    DEFAULT_CONFIG,
    PUBLISHED_CONFIG,
    DisplacementNetwork,
    OccupancyConfig,
    OccupancyNetwork,
)
from egocast_training.models.view_translator import (
    ViewTranslator,
    ViewTranslatorExportWrapper,
)
from egocast_training.tasks.appearance import (
    build_translator_inputs,
    create_baseline_translator_task,
    create_translator_task,
)
from egocast_training.tasks.clothing import (
    DisplacementExample,
    build_photo_example,
    create_displacement_task,
    create_field_function,
    create_occupancy_task,
)
from egocast_training.tasks.train_avatar import train_avatar_network

_OCCUPANCY_CONFIGS = {
    "Occupancy only": OccupancyConfig(),
    "+ weighted cross-entropy": OccupancyConfig(weighted=True),
    "+ KL term": OccupancyConfig(weighted=True, latent=True),
    "+ dense sampling": OccupancyConfig(weighted=True, latent=True, dense=True),
    "+ joints": PUBLISHED_CONFIG,
    "+ fitted body and silhouette": replace(PUBLISHED_CONFIG, body=True),
    "+ pixel-aligned features": replace(PUBLISHED_CONFIG, body=True, aligned=True),
    "− weighting (shipped)": DEFAULT_CONFIG,
}
ABLATION_RUN_COUNT = len(get_args(ViewArrangement)) + 1 + len(_OCCUPANCY_CONFIGS) + 1
"""The baseline translators, the shipped translator, the occupancy networks and one displacement network."""
_DISPLACEMENT_SAMPLE_COUNT = 200
_VALIDATION_SHAPE_COUNT = 40


def compare_translators(
    training_samples: list[AvatarSample], validation_samples: list[AvatarSample], output_directory: Path, minutes: float
) -> MetricTable:
    """Train each translator for `minutes`, with checkpoints in `output_directory`."""
    table = MetricTable("Translator")
    mean_views = compute_mean_views(validation_samples)
    for sample in validation_samples:
        table.add_scores("Mean image", score_views(mean_views, sample))
    for arrangement in get_args(ViewArrangement):
        baseline = BaselineViewTranslator(arrangement)
        train_avatar_network(
            create_baseline_translator_task(baseline, training_samples), minutes, output_directory / f"{arrangement}.pt"
        )
        for sample in validation_samples:
            prediction = run_inference(
                baseline, [{"headset": sample.decode_headset_views(sample.occupancy.frame_index)}]
            )[0][0]
            table.add_scores(
                f"Published, {arrangement}", score_views(convert_to_uint8(prediction.transpose(0, 2, 3, 1)), sample)
            )
    translator = ViewTranslator()
    train_avatar_network(create_translator_task(translator, training_samples), minutes, output_directory / "guided.pt")
    for sample in validation_samples:
        frame_index = sample.occupancy.frame_index
        inputs = build_translator_inputs(sample, frame_index, sample.get_posed_body(frame_index, tracked=True))
        inputs["skirt"] = float(is_skirt_detected(sample, load_networks()))
        prediction = run_inference(ViewTranslatorExportWrapper(translator), [inputs])[0][0]
        table.add_scores("Conditioned (shipped)", score_views(convert_to_uint8(prediction[..., :3]), sample))
    return table


def _build_examples(network: OccupancyNetwork, samples: list[AvatarSample]) -> list[DisplacementExample]:
    rng = np.random.default_rng(0)
    return [
        build_photo_example(sample, partial(create_field_function, network, sample=sample), network.config, rng)
        for sample in samples[:_DISPLACEMENT_SAMPLE_COUNT]
    ]


def compare_occupancy_configs(
    training_samples: list[AvatarSample], validation_samples: list[AvatarSample], output_directory: Path, minutes: float
) -> MetricTable:
    """Train each configuration for `minutes`. The input is a rendered front view and the body recovered from it."""
    table = MetricTable("Occupancy network")
    cases = [
        (sample, build_single_image_input(sample, load_networks()), get_ground_truth_mesh(sample))
        for sample in validation_samples[:_VALIDATION_SHAPE_COUNT]
    ]
    for _, occupancy_input, ground_truth in cases:
        table.add_scores("Body model", score_body(occupancy_input.posed_body, ground_truth))
    for index, (row, config) in enumerate(_OCCUPANCY_CONFIGS.items()):
        occupancy_network = OccupancyNetwork(config)
        displacement_network = DisplacementNetwork(config) if config == PUBLISHED_CONFIG else None
        train_avatar_network(
            create_occupancy_task(occupancy_network, training_samples), minutes, output_directory / f"coarse-{index}.pt"
        )
        if displacement_network:
            # An occupancy network that predicts only empty volumes has no mesh to displace. Its row shows 0 subjects.
            with suppress(InputError):
                train_avatar_network(
                    create_displacement_task(
                        displacement_network, _build_examples(occupancy_network, training_samples)
                    ),
                    minutes,
                    output_directory / f"displacer-{index}.pt",
                )
        for sample, occupancy_input, ground_truth in cases:
            displacement = (
                create_field_function(displacement_network, occupancy_input, sample) if displacement_network else None
            )
            smooth_scores, displaced_scores = score_fields(
                create_field_function(occupancy_network, occupancy_input, sample),
                displacement,
                occupancy_input.posed_body,
                ground_truth,
            )
            table.add_scores(row, smooth_scores)
            if displacement_network:
                table.add_scores("+ displacement (the published method)", displaced_scores)
    return table
