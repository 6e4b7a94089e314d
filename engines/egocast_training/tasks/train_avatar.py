"""Trains the avatar networks in dependency order, and exports each to ONNX."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path

import numpy as np
import torch
from torch import distributed, nn
from tqdm import tqdm

from egocast.array_types import FloatArray
from egocast_engines.avatar.inference.clothing_surface import query_network
from egocast_engines.avatar.inference.occupancy_inputs import POINT_CHANNEL_COUNT, OccupancyInput
from egocast_engines.avatar.inference.view_translation import TranslatedViews
from egocast_engines.paths import DEFAULT_MODEL_PATHS, ModelPaths
from egocast_engines.runtime import Network
from egocast_training.datasets.avatar_samples import T_POSE_INDEX, AvatarSample
from egocast_training.engine.trainer import (
    ArrayDict,
    TrainingConfig,
    TrainingTask,
    get_rank,
    initialize_distributed,
    stack_examples,
    train_model,
)
from egocast_training.export.onnx_export import export_onnx_model
from egocast_training.export.onnx_import import load_onnx_weights
from egocast_training.models.albedo_estimator import AlbedoEstimator
from egocast_training.models.hair_classifier import HairClassifier
from egocast_training.models.mesh_recovery import MeshRecoveryNetwork
from egocast_training.models.occupancy import (
    DEFAULT_CONFIG,
    DisplacementExportWrapper,
    DisplacementNetwork,
    OccupancyNetwork,
)
from egocast_training.models.skirt_classifier import SkirtClassifier
from egocast_training.models.texture_generator import TextureGenerator
from egocast_training.models.view_translator import ViewTranslator, ViewTranslatorExportWrapper
from egocast_training.synthetic.render.isosurface import ScalarField
from egocast_training.tasks import appearance, clothing, wearer

_LEARNING_RATE = 3e-3
_FINE_TUNING_LEARNING_RATE = 8e-4
_ALBEDO_LEARNING_RATE = 8e-3
_WEIGHT_DECAY = 0.1
_SMALL_NETWORK_WEIGHT_DECAY = 1.0
TIME_FRACTIONS = {
    "appearance": {"skirt": 0.045, "hair": 0.003, "translator": 0.665, "texturer": 0.078, "recovery": 0.209},
    "clothing": {"coarse": 0.85, "displacer": 0.15},
}
"""Each network's fraction of the time of its group. Its name is the stem of its checkpoint and of its ONNX file."""
_ALBEDO_TIME_FRACTION = 0.15
"""Of the texture generator's time."""
# Later networks train on an earlier network's outputs, for a number of samples that grows with their time limit.
_MIN_DERIVED_SAMPLE_COUNT = 2
_MAX_DERIVED_SAMPLE_COUNT = 2000
_DERIVED_SAMPLES_PER_MINUTE = 400
_EXPORTED_POINT_COUNT = 2048


def train_avatar_network(
    module_and_task: tuple[nn.Module, TrainingTask],
    minutes: float,
    checkpoint_path: Path,
    learning_rate: float = _LEARNING_RATE,
    weight_decay: float = _WEIGHT_DECAY,
) -> None:
    """Train the result of a `create_*_task` function, and resume from `checkpoint_path` if it exists."""
    module, task = module_and_task
    device, _ = initialize_distributed()
    module.to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]
    train_model(module, task, TrainingConfig(minutes, learning_rate, weight_decay), checkpoint_path)


@dataclass(frozen=True)
class _Stage:
    """The training of the network that is called `name`."""

    name: str
    minutes: float
    samples: list[AvatarSample]
    directory: Path
    initial_weights: ModelPaths | None

    @property
    def derived_samples(self) -> list[AvatarSample]:
        """The samples on which earlier networks are run, to give this one's inputs."""
        count = _MIN_DERIVED_SAMPLE_COUNT + round(_DERIVED_SAMPLES_PER_MINUTE * self.minutes)
        return self.samples[: min(count, _MAX_DERIVED_SAMPLE_COUNT)]

    def load_earlier_network(self, name: str) -> Network:
        """Load a network from this run, or else from the initial weights or the package."""
        path = self.directory / f"{name}.onnx"
        return Network(path if path.exists() else (self.initial_weights or DEFAULT_MODEL_PATHS).get_path(name))

    @cached_property
    def _translator(self) -> Network:
        return self.load_earlier_network("translator")

    def translate_sample(self, sample: AvatarSample) -> TranslatedViews:
        """Translate `sample` to the T-pose."""
        body = sample.get_posed_body(T_POSE_INDEX, tracked=True)
        inputs = stack_examples([appearance.build_translator_inputs(sample, -1, body)])
        ((prediction,),) = self._translator.run_inference(["drawn"], **inputs)
        return TranslatedViews(prediction, body, sample.has_skirt)

    def load_initial_weights[Model: nn.Module](self, model: Model) -> Model:
        """Return `model`, with the initial weights if there are any."""
        if self.initial_weights:
            load_onnx_weights(model, self.initial_weights.get_path(self.name))
        return model

    def train_from_scratch(self, task: tuple[nn.Module, TrainingTask], weight_decay: float = _WEIGHT_DECAY) -> None:
        """Train a network that has no initial weights."""
        train_avatar_network(task, self.minutes, self.directory / f"{self.name}.pt", weight_decay=weight_decay)

    def train_from_initial_weights(self, task: tuple[nn.Module, TrainingTask], time_fraction: float = 1) -> None:
        """Train the result of `load_initial_weights`."""
        learning_rate = _FINE_TUNING_LEARNING_RATE if self.initial_weights else _LEARNING_RATE
        train_avatar_network(task, time_fraction * self.minutes, self.directory / f"{self.name}.pt", learning_rate)

    def export_model(self, model: nn.Module, example_inputs: ArrayDict, output_name: str) -> None:
        """Write the ONNX file, and wait until every process can read it."""
        if get_rank() == 0:
            batch = {key: torch.from_numpy(array) for key, array in stack_examples([example_inputs] * 2).items()}
            export_onnx_model(model, batch, [output_name], self.directory / f"{self.name}.onnx")
        if distributed.is_initialized():
            distributed.barrier()


def _train_skirt_classifier(stage: _Stage) -> None:
    model = stage.load_initial_weights(SkirtClassifier())
    stage.train_from_initial_weights(appearance.create_skirt_task(model, stage.samples))
    inputs = {name: rows[0] for name, rows in appearance.build_skirt_inputs(stage.samples[0]).items()}
    stage.export_model(model, inputs, "odds")


def _train_hair_classifier(stage: _Stage) -> None:
    model = HairClassifier()
    stage.train_from_scratch(wearer.create_hair_task(model, stage.samples), _SMALL_NETWORK_WEIGHT_DECAY)
    measurements = vars(stage.samples[0].measurements)
    inputs = {name: measurements[name] for name in ("nape_map", "back_camera_position", "region_stats")}
    stage.export_model(model, inputs, "logits")


def _train_view_translator(stage: _Stage) -> None:
    model = stage.load_initial_weights(ViewTranslator())
    stage.train_from_initial_weights(appearance.create_translator_task(model, stage.samples))
    inputs = appearance.build_translator_inputs(stage.samples[0], 0, stage.samples[0].get_aligned_body(0))
    stage.export_model(ViewTranslatorExportWrapper(model), inputs, "drawn")


def _translate_samples(stage: _Stage) -> list[ArrayDict]:
    """Return the inputs of the mesh recovery and texture networks."""
    translations = map(stage.translate_sample, tqdm(stage.derived_samples, "translating", unit="subject"))
    return [{"view": views.views[0], "wrapped": views.build_texture_input()} for views in translations]


def _train_texture_generator(stage: _Stage) -> None:
    model = stage.load_initial_weights(TextureGenerator())
    model.albedo = AlbedoEstimator()
    train_avatar_network(
        wearer.create_albedo_task(model.albedo, stage.samples),
        _ALBEDO_TIME_FRACTION * stage.minutes,
        stage.directory / "albedo.pt",
        _ALBEDO_LEARNING_RATE,
        _SMALL_NETWORK_WEIGHT_DECAY,
    )
    translations = _translate_samples(stage)
    task = appearance.create_texture_task(model, stage.samples, translations)
    stage.train_from_initial_weights(task, 1 - _ALBEDO_TIME_FRACTION)
    candidates = stage.samples[0].measurements.color_candidates
    stage.export_model(model, {"wrapped": translations[0]["wrapped"], "color_candidates": candidates}, "texture")


def _train_mesh_recovery(stage: _Stage) -> None:
    model = stage.load_initial_weights(MeshRecoveryNetwork())
    translations = _translate_samples(stage)
    stage.train_from_initial_weights(appearance.create_mesh_recovery_task(model, stage.samples, translations))
    stage.export_model(model, {"view": translations[0]["view"]}, "values")


def _export_point_network(stage: _Stage, model: nn.Module, **other_inputs: FloatArray) -> None:
    image_inputs = clothing.sample_occupancy_input(stage.samples[0], np.random.default_rng(0)).image_features
    points = np.zeros((_EXPORTED_POINT_COUNT, POINT_CHANNEL_COUNT))
    stage.export_model(model, image_inputs | {"points": points} | other_inputs, "answer")


def _train_occupancy_network(stage: _Stage) -> None:
    model = stage.load_initial_weights(OccupancyNetwork())
    stage.train_from_initial_weights(clothing.create_occupancy_task(model, stage.samples))
    _export_point_network(stage, model)


def _train_displacement_network(stage: _Stage) -> None:
    occupancy_network = stage.load_earlier_network("coarse")

    def create_field(occupancy_input: OccupancyInput) -> ScalarField:
        return partial(query_network, occupancy_network, occupancy_input)

    rng = np.random.default_rng(0)
    examples = [
        clothing.build_photo_example(sample, create_field, DEFAULT_CONFIG, rng)
        if index % 3 == 1
        else clothing.build_headset_example(sample, stage.translate_sample(sample), create_field, rng)
        for index, sample in enumerate(tqdm(stage.derived_samples, "reconstructing", unit="subject"))
    ]
    model = stage.load_initial_weights(DisplacementNetwork())
    stage.train_from_initial_weights(clothing.create_displacement_task(model, examples))
    wrapper = DisplacementExportWrapper(model, clothing.fit_slack_regression(stage.samples))
    _export_point_network(stage, wrapper, region_stats=stage.samples[0].measurements.region_stats)


_TRAINERS: dict[str, Callable[[_Stage], None]] = {
    "skirt": _train_skirt_classifier,
    "hair": _train_hair_classifier,
    "translator": _train_view_translator,
    "texturer": _train_texture_generator,
    "recovery": _train_mesh_recovery,
    "coarse": _train_occupancy_network,
    "displacer": _train_displacement_network,
}


def train_avatar_networks(
    samples: list[AvatarSample],
    output_directory: Path,
    minutes_by_network: Mapping[str, float],
    initial_weights: ModelPaths | None = None,
) -> None:
    """Train and export the networks that `minutes_by_network` names.

    Args:
        samples: The training split.
        output_directory: Receives the checkpoints and the ONNX files.
        minutes_by_network: Each network's time limit, by the stem of its file.
        initial_weights: The networks to continue from. The hair and albedo networks and the slack regression learn
            in seconds, and always start from scratch.
    """
    output_directory.mkdir(parents=True, exist_ok=True)
    for name, train_stage in _TRAINERS.items():
        if name in minutes_by_network:
            train_stage(_Stage(name, minutes_by_network[name], samples, output_directory, initial_weights))
