"""Batches and losses of the appearance networks: skirt classification, view translation, mesh recovery and texture.

Each `create_*_task` returns the module to optimize, which includes any discriminator, and its task.
"""

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from tqdm import tqdm

from egocast.array_types import ImageArray
from egocast.body.skeleton import PELVIS, compute_local_rotations
from egocast.rotations import convert_matrix_to_rotvec
from egocast_engines.avatar.geometry.orthographic_views import BACKGROUND_VALUE, PX_PER_M
from egocast_engines.avatar.geometry.posed_body import PosedBody
from egocast_engines.avatar.inference.skirt_classifier import LEG_CROP_PX, build_leg_features, crop_leg_view
from egocast_engines.segmentation import SegmentationClass
from egocast_training.datasets.avatar_samples import FRAMES_PER_SAMPLE, T_POSE_INDEX, AvatarSample
from egocast_training.engine.trainer import ArrayDict, TensorDict, TrainingTask, run_inference
from egocast_training.models.backbones import normalize_to_nchw
from egocast_training.models.baseline_view_translator import BaselineViewTranslator, arrange_views, build_input_canvas
from egocast_training.models.discriminators import BodyDiscriminator, build_patch_discriminator, compute_lsgan_losses
from egocast_training.models.mesh_recovery import (
    OUTPUT_SIZES,
    MeshRecoveryNetwork,
    compute_joint_positions,
    convert_rotvecs_to_matrices,
)
from egocast_training.models.part_color_estimator import compute_part_color_error
from egocast_training.models.skirt_classifier import SkirtClassifier
from egocast_training.models.texture_generator import TextureGenerator
from egocast_training.models.view_translator import INPUT_NAMES, ViewTranslator, crop_headset_views

_SKIRT_BATCH_SIZE = 32
_SKIRT_FRAME_COUNT = 3
_COLOR_INVERSION_PROBABILITY = 0.15

_TRANSLATOR_BATCH_SIZE = 16
_TRANSLATOR_DISCRIMINATOR_BATCH_SIZE = 4
_T_POSE_TARGET_PROBABILITY = 0.45
_MIRROR_PROBABILITY = 0.5
_LOG_CAMERA_GAIN_STD = 0.04
_SSIM_STRIDE_PX = 4
_BASELINE_L1_WEIGHT = 100

_RECOVERY_BATCH_SIZE = 48
_TRANSLATED_VIEW_PROBABILITY = 0.2
_MAX_SHIFT_PX = 2

_TEXTURE_BATCH_SIZE = 12
_TEXTURE_DISCRIMINATOR_BATCH_SIZE = 3


def _combine_modules(model: nn.Module, discriminator: nn.Module, checkpoint_key: str = "critic") -> nn.Module:
    """Return one module to optimize. Its keys are stored in checkpoints."""
    return nn.ModuleDict({"model": model, checkpoint_key: discriminator})


def build_skirt_inputs(sample: AvatarSample) -> ArrayDict:
    """Return the inputs of `SkirtClassifier`, with one row for each keyframe of `sample`."""
    crops = [
        crop_leg_view(sample.decode_headset_views(index)[0], sample.get_posed_body(index, tracked=True))
        for index in range(FRAMES_PER_SAMPLE)
    ]
    features = build_leg_features(sample.blend_observations())
    return {"legs": np.array(crops), "hints": np.tile(features, (FRAMES_PER_SAMPLE, 1))}


def _augment_leg_crops(crops: ImageArray, rng: np.random.Generator) -> ImageArray:
    """Select a few of one subject's `crops`, and apply the same random warp, flip and color transform to each."""
    center = (LEG_CROP_PX / 2 - 0.5, LEG_CROP_PX / 2 - 0.5)
    warp = np.asarray(cv2.getRotationMatrix2D(center, rng.normal(0, 7), rng.uniform(0.95, 1.3)), float)
    warp[:, 2] += rng.normal(0, 1.5, 2)
    color_matrix = np.eye(3)[rng.permutation(3)] * rng.uniform(0.6, 1.4, 3) + rng.normal(0, 0.1, (3, 3))
    if rng.random() < _COLOR_INVERSION_PROBABILITY:
        color_matrix = np.column_stack([-color_matrix, 255 * np.ones(3)])
    frame_indices = rng.permutation(FRAMES_PER_SAMPLE)[:_SKIRT_FRAME_COUNT]
    flipped = crops[frame_indices, :, :: rng.choice([1, -1])]
    warped = [cv2.warpAffine(crop, warp, crop.shape[:2], borderMode=cv2.BORDER_REPLICATE) for crop in flipped]
    return np.array([cv2.transform(crop, color_matrix) for crop in warped])


def create_skirt_task(model: SkirtClassifier, samples: list[AvatarSample]) -> tuple[nn.Module, TrainingTask]:
    """Train on the mean logit of several frames of each subject."""
    inputs = [build_skirt_inputs(sample) for sample in tqdm(samples, "cropping legs", unit="subject")]

    def sample_example(rng: np.random.Generator) -> ArrayDict:
        index = rng.integers(len(samples))
        return {
            "legs": _augment_leg_crops(inputs[index]["legs"], rng),
            "hints": inputs[index]["hints"][:_SKIRT_FRAME_COUNT],
            "has_skirt": float(samples[index].has_skirt),
        }

    def compute_losses(batch: TensorDict) -> TensorDict:
        logits = model(batch["legs"].flatten(0, 1), batch["hints"].flatten(0, 1)).view(-1, _SKIRT_FRAME_COUNT)
        return {"loss": functional.binary_cross_entropy_with_logits(logits.mean(1), batch["has_skirt"])}

    return model, TrainingTask.from_example_sampler(sample_example, _SKIRT_BATCH_SIZE, compute_losses)


def build_translator_inputs(
    sample: AvatarSample, input_frame: int, body: PosedBody, first_half_weight: float = 0.5
) -> ArrayDict:
    """Return the inputs of `ViewTranslator`, for the headset views of `input_frame` and views that show `body`."""
    observations = sample.blend_observations(first_half_weight)
    return {
        "headset": sample.decode_headset_views(input_frame),
        "guide": observations.render_conditioning_image(body),
        "swatches": observations.part_color_stats,
        "probes": observations.leg_gap_samples,
        "skirt": float(sample.has_skirt),
    }


def _compute_mean_ssim(first: Tensor, second: Tensor) -> Tensor:
    """Return the mean structural similarity of two batches of images (B, C, H, W), over a sparse grid of windows."""
    moments = torch.cat([first, second, first.square() + second.square(), first * second], 1)
    cells = functional.avg_pool2d(moments.contiguous(memory_format=torch.channels_last), _SSIM_STRIDE_PX)
    first_mean, second_mean, squares, products = functional.avg_pool2d(cells, 2, 1).chunk(4, 1)
    mean_product = first_mean * second_mean
    mean_squares = first_mean.square() + second_mean.square()
    luminance = (2 * mean_product + 0.01**2) / (mean_squares + 0.01**2)
    structure = (2 * (products - mean_product) + 0.03**2) / (squares - mean_squares + 0.03**2)
    return (luminance * structure).mean()


def create_translator_task(model: ViewTranslator, samples: list[AvatarSample]) -> tuple[nn.Module, TrainingTask]:
    """Train with pixel, SSIM, segmentation, part color and conditional adversarial losses.

    The conditioning body has the true joints. The builder wants views that match its body, and the tracker's errors
    would only teach the network to blur the limbs.
    """
    # Its input is two headset views and two third-person views.
    discriminator = build_patch_discriminator(4 * 3)

    def sample_example(rng: np.random.Generator) -> ArrayDict:
        sample = samples[rng.integers(len(samples))]
        input_frame = int(rng.integers(FRAMES_PER_SAMPLE))
        target_frame = T_POSE_INDEX if rng.random() < _T_POSE_TARGET_PROBABILITY else input_frame
        # The observations are a random blend of both halves, or only the half that contains the input frame.
        is_in_first_half = input_frame < FRAMES_PER_SAMPLE // 2
        first_half_weight = float(rng.choice([rng.random(), is_in_first_half], p=[0.7, 0.3]))
        inputs = build_translator_inputs(sample, input_frame, sample.get_aligned_body(target_frame), first_half_weight)
        if target_frame == T_POSE_INDEX and rng.random() < _MIRROR_PROBABILITY:
            inputs["headset"] = inputs["headset"][:, :, ::-1]
        inputs["swatches"][..., 1:] *= np.exp(rng.normal(0, _LOG_CAMERA_GAIN_STD, (2, 1, 1, 1)))
        views, labels, _ = sample.decode_orthographic_views(target_frame)
        return inputs | {"views": views.transpose(0, 3, 1, 2), "labels": labels, "palette": sample.palette.clip(0, 1)}

    def compute_losses(batch: TensorDict) -> TensorDict:
        views, log_probabilities, palette = model(*(batch[name] for name in INPUT_NAMES))
        target_views = batch["views"] / 255
        errors = views - target_views
        l1 = errors.abs().mean()
        l2 = errors.square().mean()
        segmentation_loss = -log_probabilities.gather(2, batch["labels"][:, :, None].long()).mean()
        color_errors = compute_part_color_error(palette, batch["palette"])

        rows = slice(_TRANSLATOR_DISCRIMINATOR_BATCH_SIZE)
        condition = normalize_to_nchw(crop_headset_views(batch["headset"][rows]))
        real, generated = (
            torch.cat([condition, 4 * pair[rows].flatten(1, 2) - 2], 1) for pair in (target_views, views)
        )
        generator_loss, discriminator_loss = compute_lsgan_losses(discriminator, real, generated)
        ssim = _compute_mean_ssim(views.flatten(0, 1), target_views.flatten(0, 1))
        supervised_loss = 10 * l1 + 30 * l2 + 6 * (1 - ssim) + 3 * segmentation_loss + 2 * color_errors.sum()
        return {
            "loss": supervised_loss + 0.01 * generator_loss + 0.1 * discriminator_loss,
            "discriminator": discriminator_loss,
            "rmse": 255 * l2.sqrt(),
            "ssim": ssim,
            "segmentation": segmentation_loss,
            "palette_rmse": 255 * color_errors.mean().sqrt(),
        }

    task = TrainingTask.from_example_sampler(sample_example, _TRANSLATOR_BATCH_SIZE, compute_losses)
    return _combine_modules(model, discriminator), task


def create_baseline_translator_task(
    model: BaselineViewTranslator, samples: list[AvatarSample]
) -> tuple[nn.Module, TrainingTask]:
    """Train with the L1 and conditional adversarial losses of pix2pix."""
    discriminator = build_patch_discriminator(2 * 3)

    def sample_example(rng: np.random.Generator) -> ArrayDict:
        sample = samples[rng.integers(len(samples))]
        frame_index = int(rng.integers(FRAMES_PER_SAMPLE))
        views, _, _ = sample.decode_orthographic_views(frame_index)
        return {"headset": sample.decode_headset_views(frame_index), "views": views.transpose(0, 3, 1, 2)}

    def compute_losses(batch: TensorDict) -> TensorDict:
        condition = build_input_canvas(batch["headset"])
        target = arrange_views(2 * (batch["views"] / 255 - BACKGROUND_VALUE), model.arrangement)
        prediction = model.draw(condition)
        l1 = (prediction - target).abs().mean()
        rows = slice(_TRANSLATOR_DISCRIMINATOR_BATCH_SIZE)
        real, generated = (torch.cat([condition[rows], canvas[rows]], 1) for canvas in (target, prediction))
        generator_loss, discriminator_loss = compute_lsgan_losses(discriminator, real, generated)
        loss = l1 + (generator_loss + discriminator_loss) / _BASELINE_L1_WEIGHT
        return {"loss": loss, "l1": l1, "discriminator": discriminator_loss}

    task = TrainingTask.from_example_sampler(sample_example, _TRANSLATOR_BATCH_SIZE, compute_losses)
    return _combine_modules(model, discriminator), task


def _flatten_body(betas: Tensor, local_rotations: Tensor) -> Tensor:
    """Return the input of `BodyDiscriminator`, which omits the rotation of the pelvis."""
    return torch.cat([betas, local_rotations[:, PELVIS + 1 :].flatten(1)], 1)


def create_mesh_recovery_task(
    model: MeshRecoveryNetwork, samples: list[AvatarSample], translations: list[ArrayDict]
) -> tuple[nn.Module, TrainingTask]:
    """Train on rendered views and on `translations`, the translator's outputs for the first of `samples`."""
    discriminator = BodyDiscriminator()

    def sample_example(rng: np.random.Generator) -> ArrayDict:
        if rng.random() < _TRANSLATED_VIEW_PROBABILITY:
            index = rng.integers(len(translations))
            frame_index = T_POSE_INDEX
            view = translations[index]["view"]
        else:
            index = rng.integers(len(samples))
            frame_index = int(rng.integers(FRAMES_PER_SAMPLE + 1))
            (view, _), _, _ = samples[index].decode_orthographic_views(frame_index)
        body = samples[index].get_posed_body(frame_index, tracked=False)
        shift_px = rng.integers(-_MAX_SHIFT_PX, _MAX_SHIFT_PX + 1)
        return {
            "view": np.roll(view, shift_px, 1)[..., rng.permutation(3)],
            "rotvecs": convert_matrix_to_rotvec(compute_local_rotations(body.global_rotations)),
            "betas": body.betas,
            "joints": body.joints + np.array([shift_px / PX_PER_M, 0, 0]),
        }

    def compute_losses(batch: TensorDict) -> TensorDict:
        rotvecs, betas, camera = model(batch["view"]).split(OUTPUT_SIZES, 1)
        scale_offset, translation = camera[:, None].split([1, 2], 2)
        with torch.autocast(betas.device.type, enabled=False):
            rotations = convert_rotvecs_to_matrices(rotvecs.unflatten(1, (-1, 3)))
            target_rotations = convert_rotvecs_to_matrices(batch["rotvecs"])
            joints = compute_joint_positions(rotations, betas)
        target_joints = batch["joints"]
        projected_joints = (1 + scale_offset) * joints[..., :2] + translation
        reprojection_loss = (projected_joints - target_joints[..., :2]).abs().mean()
        joint_error_m = (joints - target_joints + target_joints[:, PELVIS, None]).norm(dim=2).mean()
        rotation_loss = (rotations - target_rotations).square().mean()
        shape_loss = (betas - batch["betas"]).square().mean()
        generator_loss, discriminator_loss = compute_lsgan_losses(
            discriminator, _flatten_body(batch["betas"], target_rotations), _flatten_body(betas, rotations)
        )
        supervised_loss = 10 * (reprojection_loss + joint_error_m) + 3 * rotation_loss + 0.3 * shape_loss
        return {
            "loss": supervised_loss + scale_offset.square().mean() + 0.02 * generator_loss + 0.1 * discriminator_loss,
            "joint_error_mm": 1000 * joint_error_m,
            "shape": shape_loss,
            "discriminator": discriminator_loss,
        }

    task = TrainingTask.from_example_sampler(sample_example, _RECOVERY_BATCH_SIZE, compute_losses)
    return _combine_modules(model, discriminator, checkpoint_key="prior"), task


def create_texture_task(
    model: TextureGenerator, samples: list[AvatarSample], translations: list[ArrayDict]
) -> tuple[nn.Module, TrainingTask]:
    """Train the U-Net on `translations`, the translator's outputs for the first of `samples`. The albedo is fixed."""
    discriminator = build_patch_discriminator(2 * 3)
    candidates = [{"color_candidates": sample.measurements.color_candidates} for sample in samples[: len(translations)]]
    (albedo,) = run_inference(model.albedo, candidates)

    def sample_example(rng: np.random.Generator) -> ArrayDict:
        index = rng.integers(len(translations))
        colors, labels = samples[index].decode_texture()
        return {"wrapped": translations[index]["wrapped"], "albedo": albedo[index], "colors": colors, "labels": labels}

    def compute_losses(batch: TensorDict) -> TensorDict:
        colors, logits = model.compute_colors_and_logits(batch["wrapped"], batch["albedo"])
        target_colors = batch["colors"].permute(0, 3, 1, 2) / 255
        mask = (batch["labels"] != SegmentationClass.BACKGROUND)[:, None]
        errors = (colors - target_colors) * mask
        l1 = errors.abs().mean()
        l2 = errors.square().sum() / mask.sum() / 3
        labels = batch["labels"].long()
        segmentation_loss = functional.cross_entropy(logits, labels, ignore_index=SegmentationClass.BACKGROUND)

        rows = slice(_TEXTURE_DISCRIMINATOR_BATCH_SIZE)
        condition = normalize_to_nchw(batch["wrapped"][rows, ..., :3])
        real, generated = (torch.cat([condition, (texture * mask)[rows]], 1) for texture in (target_colors, colors))
        generator_loss, discriminator_loss = compute_lsgan_losses(discriminator, real, generated)
        loss = 5 * l1 + 10 * l2 + segmentation_loss + 0.005 * generator_loss + 0.1 * discriminator_loss
        return {"loss": loss, "rmse": 255 * l2.sqrt(), "segmentation": segmentation_loss}

    task = TrainingTask.from_example_sampler(sample_example, _TEXTURE_BATCH_SIZE, compute_losses)
    return _combine_modules(model, discriminator), task
