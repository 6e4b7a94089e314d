"""The groups of networks that `egocast train` trains."""

from collections.abc import Sequence
from pathlib import Path

import cv2

from egocast_engines.paths import ModelPaths
from egocast_training.datasets.avatar_samples import read_avatar_samples
from egocast_training.evaluation.ablations import ABLATION_RUN_COUNT, compare_occupancy_configs, compare_translators
from egocast_training.tasks.train_avatar import TIME_FRACTIONS, train_avatar_networks
from egocast_training.tasks.train_tracker import train_tracker

TIME_WEIGHTS = {"tracker": 229, "appearance": 50.4, "clothing": 20}
"""The selected groups divide the training time in these proportions."""


def train_networks(
    dataset_directory: Path,
    output_directory: Path,
    minutes: float,
    groups: Sequence[str],
    avatar_weights: ModelPaths | None = None,
) -> None:
    """Train `groups`, which are keys of `TIME_WEIGHTS`, for `minutes` in total.

    The avatar's networks continue from `avatar_weights`, if it is given.
    """
    cv2.setNumThreads(1)
    output_directory.mkdir(parents=True, exist_ok=True)
    total_weight = sum(TIME_WEIGHTS[group] for group in set(groups))
    group_minutes = {group: minutes * TIME_WEIGHTS[group] / total_weight for group in groups}
    if group_minutes.keys() - {"tracker"}:
        samples = read_avatar_samples(dataset_directory, "train")
        minutes_by_network = {
            name: fraction * group_minutes[group]
            for group in group_minutes.keys() - {"tracker"}
            for name, fraction in TIME_FRACTIONS[group].items()
        }
        train_avatar_networks(samples, output_directory, minutes_by_network, avatar_weights)
        del samples
    if "tracker" in group_minutes:
        train_tracker(dataset_directory, output_directory, group_minutes["tracker"])


def compare_designs(dataset_directory: Path, output_directory: Path, minutes: float) -> str:
    """Train each alternative design of the avatar's networks for an equal time, and return Markdown tables."""
    cv2.setNumThreads(1)
    output_directory.mkdir(parents=True, exist_ok=True)
    training_samples = read_avatar_samples(dataset_directory, "train")
    validation_samples = read_avatar_samples(dataset_directory, "val")
    return "\n\n".join(
        str(compare(training_samples, validation_samples, output_directory, minutes / ABLATION_RUN_COUNT))
        for compare in (compare_translators, compare_occupancy_configs)
    )
