"""Assembles the tables that `egocast evaluate --avatar` prints."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from tabulate import tabulate

from egocast.errors import InputError
from egocast_engines.avatar.inference.networks import load_networks
from egocast_engines.paths import ModelPaths
from egocast_training.datasets.avatar_samples import read_avatar_samples
from egocast_training.evaluation.avatar import MetricTable, build_clothing_tables, build_headset_tables
from egocast_training.evaluation.avatar_builds import build_ablation_table, create_recording_case, create_sample_case

# These tables take seconds for each subject, so they use the first part of the subjects.
_CLOTHING_FRACTION = 0.4
_ABLATION_FRACTION = 0.1


class _Comparison(NamedTuple):
    network: str
    table: str
    measure: str
    row_before: str
    row_after: str


_COMPARISONS = [
    _Comparison("Hair classifier", "Hair", "Accuracy", "Always short", "Classified"),
    _Comparison("View translator", "Third-person views", "RMSE", "Mean image", "Translated"),
    _Comparison("Mesh recovery", "Body", "Shape mm", "Tracked", "Tracked, with recovered shape"),
    _Comparison("Texture generator", "UV map", "RMSE", "Projected views", "Generated"),
    _Comparison("Occupancy", "Clothed shape", "IoU", "Single image: body model", "Single image: smooth"),
    _Comparison("Displacement", "T-pose surface", "P2S cm", "Smooth", "Displaced"),
]
_MAXIMIZED_MEASURES = ("Accuracy", "IoU")


def _format_gains(tables: list[MetricTable]) -> str:
    """Return a Markdown table of each network's relative gain over the stage before it."""
    tables_by_title = {table.title: table for table in tables}
    rows = []
    for network, title, measure, *compared_rows in _COMPARISONS:
        before, after = (tables_by_title[title].compute_mean(row, measure) for row in compared_rows)
        gain = after - before if measure in _MAXIMIZED_MEASURES else before - after
        rows.append([network, f"{title}: {measure}", before, after, 100 * gain / before if before else None])
    return tabulate(rows, ["Network", "Measure", "Before", "After", "Gain %"], tablefmt="pipe", floatfmt=".3g")


def build_avatar_report(
    dataset_directory: Path, recording_directories: Sequence[Path], model_paths: ModelPaths, max_subject_count: int
) -> str:
    """Return Markdown tables that score each stage, and whole avatars without each stage.

    Args:
        dataset_directory: Provides the validation subjects.
        recording_directories: The recordings in them get an ablation of their own.
        model_paths: Locates the networks.
        max_subject_count: Limits the number of validation subjects.

    Raises:
        InputError: The dataset has no validation subject, or a directory has no recording with a true surface.
    """
    samples = read_avatar_samples(dataset_directory, "val")[:max_subject_count]
    recording_cases = []
    for directory in recording_directories:
        if not (truth_paths := sorted(directory.rglob("truth.npz"))):
            raise InputError(f"{directory} contains no recording with a truth.npz")
        recording_cases += [create_recording_case(path, model_paths) for path in truth_paths]
    networks = load_networks(model_paths.weights_directory)
    tables = build_headset_tables(samples, networks)
    tables += build_clothing_tables(samples[: math.ceil(_CLOTHING_FRACTION * len(samples))], networks)
    sample_cases = list(map(create_sample_case, samples[: math.ceil(_ABLATION_FRACTION * len(samples))]))
    tables.append(build_ablation_table("Avatars of validation subjects", sample_cases, model_paths))
    if recording_cases:
        tables.append(build_ablation_table("Avatars from recordings", recording_cases, model_paths))
    return "\n\n".join([*(str(table) for table in tables if table.rows), _format_gains(tables)])
