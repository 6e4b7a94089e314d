"""Batches and losses of the small networks that read `WearerMeasurements`. Their datasets fit in a few arrays."""

import numpy as np
from torch import nn
from torch.nn import functional

from egocast.array_types import FloatArray
from egocast_engines.segmentation import SegmentationClass
from egocast_training.datasets.avatar_samples import AvatarSample, ColoredSurface
from egocast_training.datasets.hair_labels import label_hair
from egocast_training.engine.trainer import ArrayDict, TensorDict, TrainingTask, stack_examples
from egocast_training.models.albedo_estimator import AlbedoEstimator
from egocast_training.models.hair_classifier import HairClassifier

_BATCH_SIZE = 64
_MIN_PART_POINT_COUNT = 5
_LOG_CAMERA_GAIN_STD = 0.05
_LOG_ALBEDO_STD = 0.15
_BLACK_LEVEL = 0.04
_TONE_EXPONENT_RANGE = (0.4, 1.2)
_ERROR_FLOOR = 0.02
_CAMERA_POSITION_NOISE_M = 0.006
_REGION_NOISE_STD = 0.4
_LABEL_SMOOTHING = 0.05


def compute_part_albedo(surface: ColoredSurface) -> FloatArray:
    """Return the mean color (5, 3) of each foreground class, from 0 to 1, or NaN if the class is absent."""
    colors = [surface.colors[surface.labels == part] for part in range(1, len(SegmentationClass))]
    return np.array([rows.mean(0) / 255 if len(rows) >= _MIN_PART_POINT_COUNT else [np.nan] * 3 for rows in colors])


def _sample_rows(arrays: ArrayDict, rng: np.random.Generator) -> ArrayDict:
    indices = rng.integers(len(next(iter(arrays.values()))), size=_BATCH_SIZE)
    return {name: values[indices] for name, values in arrays.items()}


def _apply_tone_curves(colors: FloatArray, albedo: FloatArray, rng: np.random.Generator) -> None:
    """Compress the lighting in the candidates' `colors` (B, cameras, classes, candidates, 3), in place.

    The renderer multiplies encoded values by the light. A real camera encodes the product, so that the same light
    changes its values less. Without this, the network would brighten real footage too much.
    """
    top_albedo = albedo[:, SegmentationClass.TOP - 1].mean(1, keepdims=True)
    observed = colors[:, :, SegmentationClass.TOP, 0].mean(2)
    light = np.nan_to_num((observed + _BLACK_LEVEL) / (top_albedo + _BLACK_LEVEL), nan=1).clip(0.4, 1.5)
    exponents = rng.uniform(*_TONE_EXPONENT_RANGE, (len(colors), 1)).clip(max=1)
    colors *= (light ** (exponents - 1))[..., None, None, None]


def create_albedo_task(model: AlbedoEstimator, samples: list[AvatarSample]) -> tuple[nn.Module, TrainingTask]:
    """Train on each part's RMSE. The mean of its square would pull uncertain colors toward gray."""
    arrays = stack_examples(
        [
            {"candidates": sample.measurements.color_candidates, "albedo": compute_part_albedo(sample.t_pose_surface)}
            for sample in samples
        ]
    )

    def sample_batch(rng: np.random.Generator) -> ArrayDict:
        batch = _sample_rows(arrays, rng)
        colors = batch["candidates"][..., :3]
        _apply_tone_curves(colors, batch["albedo"], rng)
        # Each class but the skin is recolored, unless that would change which pixels are clipped.
        gains = np.exp(rng.normal(0, _LOG_ALBEDO_STD, (_BATCH_SIZE, len(SegmentationClass), 1)), dtype=np.float32)
        peaks = np.fmax(colors.max((1, 3, 4))[:, 1:], batch["albedo"].max(2))[..., None]
        gains[:, 1:][peaks * np.maximum(gains[:, 1:], 1) > 0.95] = 1
        gains[:, SegmentationClass.SKIN] = 1
        colors *= gains[:, None, :, None] * np.exp(rng.normal(0, _LOG_CAMERA_GAIN_STD, (_BATCH_SIZE, 2, 1, 1, 1)))
        batch["albedo"] *= gains[:, 1:]
        return batch

    def compute_losses(batch: TensorDict) -> TensorDict:
        squared_errors = (model(batch["candidates"]) - batch["albedo"].nan_to_num()).square().mean(2)
        errors = (squared_errors + _ERROR_FLOOR**2).sqrt() * batch["albedo"][..., 0].isfinite()
        return {"loss": 10 * errors.mean()}

    return model, TrainingTask(sample_batch, compute_losses)


def create_hair_task(model: HairClassifier, samples: list[AvatarSample]) -> tuple[nn.Module, TrainingTask]:
    """Train with cross-entropy, on mirrored and perturbed measurements."""
    arrays = stack_examples([vars(sample.measurements) | {"label": int(label_hair(sample))} for sample in samples])
    del arrays["color_candidates"]

    def sample_batch(rng: np.random.Generator) -> ArrayDict:
        batch = _sample_rows(arrays, rng)
        mirrored = slice(_BATCH_SIZE // 2)
        batch["nape_map"][mirrored] = batch["nape_map"][mirrored, :, ::-1]
        batch["back_camera_position"][mirrored, 0] *= -1
        batch["back_camera_position"] += rng.normal(0, _CAMERA_POSITION_NOISE_M, (_BATCH_SIZE, 3))
        batch["region_stats"] *= np.exp(rng.normal(0, _REGION_NOISE_STD, (_BATCH_SIZE, 1, 1, 1, 1)))
        return batch

    def compute_losses(batch: TensorDict) -> TensorDict:
        logits = model(batch["nape_map"], batch["back_camera_position"], batch["region_stats"])
        return {"loss": functional.cross_entropy(logits, batch["label"], label_smoothing=_LABEL_SMOOTHING)}

    return model, TrainingTask(sample_batch, compute_losses)
