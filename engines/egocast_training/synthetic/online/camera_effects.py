"""Turns rendered radiance into what real cameras deliver, for a batch at once on the training device."""

from functools import cache

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from egocast_engines.segmentation import SegmentationClass
from egocast_engines.tracker.canonical_views import CanonicalView
from egocast_training.engine.tensors import TensorSampler, convert_rotvec_to_matrix, get_constant
from egocast_training.synthetic.online.batch_renderer import RenderedView

_AUGMENTED_FRACTION = 0.75
"""The other images get only the effects of an ordinary camera."""
_LUMA_WEIGHTS = 0.3, 0.59, 0.11
_DCT_BLOCK_PX = 8


@cache
def _get_upsampling_matrix(cell_count: int, size: int, device: torch.device) -> Tensor:
    matrix: Tensor = functional.interpolate(torch.eye(cell_count)[None], size, mode="linear")[0]
    return matrix.to(device)


@cache
def _get_blur_matrix(size: int, std_px: float, device: torch.device) -> Tensor:
    pixels = torch.arange(size)
    weights = (-(((pixels[:, None] - pixels) / std_px) ** 2) / 2).softmax(0)
    return (weights * (weights > 1e-6)).to(device)


@cache
def _get_dct_matrices(size: int, device: torch.device) -> tuple[Tensor, Tensor]:
    """Return the blockwise discrete cosine transform, and each coefficient's relative quantization step."""
    indices, block_count = torch.arange(float(_DCT_BLOCK_PX)), size // _DCT_BLOCK_PX
    basis = torch.cos((2 * indices + 1) * indices[:, None] * torch.pi / (2 * _DCT_BLOCK_PX))
    basis = functional.normalize(basis, dim=1)
    steps = (1 + 0.45 * (indices[:, None] + indices)).repeat(block_count, block_count)
    return torch.block_diag(*[basis] * block_count).T.to(device), steps.to(device)


@cache
def _get_pixel_rays(view: CanonicalView, device: torch.device) -> Tensor:
    return torch.tensor(view.compute_pixel_rays().reshape(-1, 3).T.copy(), dtype=torch.float32, device=device)


def _filter_both_axes(images: Tensor, matrix: Tensor) -> Tensor:
    return matrix.T @ (images @ matrix)


class CameraEffects:
    """Applies random effects to one batch. Images are (B, 3, size, size), and parameters are (B, 1, 1, 1).

    Args:
        view: The view that was rendered.
        sampler: Its `repeat_count` consecutive frames form one sequence, and share all parameters but the noise.
        strength: Scales the effects that go beyond an ordinary camera's. It is 1 for training the detectors.
    """

    def __init__(self, view: CanonicalView, sampler: TensorSampler, strength: float) -> None:
        self._view = view
        self._sampler = sampler
        self._device = sampler.device
        self._strength = strength * self._sample_mask(_AUGMENTED_FRACTION)

    def _sample_uniform(self, low: float = 0, high: float = 1) -> Tensor:
        return low + (high - low) * self._sampler.sample_uniform(1, 1, 1)

    def _sample_normal(self) -> Tensor:
        return self._sampler.sample_normal(1, 1, 1)

    def _sample_mask(self, probability: float | Tensor) -> Tensor:
        return self._sampler.sample_mask(probability, 1, 1, 1)

    def _sample_augmentation_mask(self, probability: float) -> Tensor:
        return self._sample_mask(probability * self._strength)

    def _sample_smooth_noise(self, cell_count: int, std: Tensor | float) -> Tensor:
        cells = self._sampler.sample_normal(1, cell_count, cell_count) * std
        return _filter_both_axes(cells, _get_upsampling_matrix(cell_count, self._view.size, self._device))

    def _sample_lens(self) -> tuple[Tensor, Tensor]:
        """Return the vignetting gain, and the mask of pixels that the lens and the sensor reach."""
        axis_offsets = self._sampler.sample_normal(3) * get_constant([0.16, 0.05, 0.05], self._device)
        axis_offsets[:, 0] -= self._view.forward_tilt_rad
        rays = convert_rotvec_to_matrix(axis_offsets).mT.reshape(-1, 3) @ _get_pixel_rays(self._view, self._device)
        x, y, z = rays.view(-1, 3, self._view.size, self._view.size).split(1, 1)
        max_angle_deg = torch.where(self._sample_mask(0.8), self._sample_uniform(86, 100), self._sample_uniform(62, 86))
        radius = z.clamp(-1, 1).acos() / max_angle_deg.deg2rad()
        # An oblong sensor crops the lens's circle along one axis.
        cropped_coordinate = radius * torch.where(self._sample_mask(0.8), y, x).abs() / (torch.hypot(x, y) + 1e-9)
        sensor_extent = torch.where(self._sample_mask(0.35), self._sample_uniform(0.68, 0.95), 1)
        is_covered = (radius < 1) & (cropped_coordinate < sensor_extent)
        vignetting = self._sample_uniform(0, 0.75) * radius.clamp_max(1) ** self._sample_uniform(2, 5)
        return (1 - vignetting) * is_covered, is_covered

    def _sample_shading(self, body_mask: Tensor) -> Tensor:
        """Return a gain for what the renderer lacks: uneven light, wrinkles, and ambient occlusion beside the body."""
        size = self._view.size
        log_gain = self._sample_smooth_noise(4, 0.25 * self._sample_augmentation_mask(0.6))
        log_gain += self._sample_smooth_noise(12, 0.18 * self._sample_augmentation_mask(0.3))
        wrinkle_std = self._sample_uniform(0, 0.3) * self._sample_augmentation_mask(0.5)
        log_gain += self._sample_smooth_noise(size // 4, wrinkle_std) * body_mask
        occlusion = _filter_both_axes(body_mask, _get_blur_matrix(size, size / 32, self._device)) * (1 - body_mask)
        log_gain -= occlusion * (self._sample_uniform(0, 1.3) * self._sample_augmentation_mask(0.5))
        return log_gain.exp()

    def _add_distractors(self, images: Tensor, segmentation: Tensor) -> Tensor:
        """Blend another frame into the background and the clothes, and draw an ellipse that may hide a limb."""
        is_background = segmentation == SegmentationClass.BACKGROUND
        is_clothing = (segmentation >= SegmentationClass.TOP) & (segmentation <= SegmentationClass.SHOES)
        opacity = (self._sample_smooth_noise(5, 4) - 2).sigmoid() * is_background * self._sample_augmentation_mask(0.15)
        opacity += is_clothing * (self._sample_uniform(0, 0.45) * self._sample_augmentation_mask(0.12))
        images = images.lerp(images.roll(1, 0).mT, opacity)

        coordinates = get_constant(np.linspace(-1, 1, self._view.size), self._device)
        x, y = coordinates - 0.5 * self._sample_normal(), coordinates[:, None] - 0.5 * self._sample_normal()
        squared_radius = 0.1 * x.square() + 0.1 * y.square()
        for _ in range(2):
            squared_radius += (self._sample_normal() * x + self._sample_normal() * y).square()
        color = self._sample_uniform().square() + 0.06 * self._sampler.sample_normal(3, 1, 1)
        return images.lerp_(color, (3 - 300 * squared_radius).sigmoid() * self._sample_augmentation_mask(0.15))

    def _mix_colors(self, images: Tensor) -> Tensor:
        """Apply automatic exposure, white balance, saturation and crosstalk between channels, as one matrix."""
        exposure = (0.45 / (images.mean((1, 2, 3), keepdim=True) + 0.01)).clamp(0.1, 3) ** self._sample_uniform(
            0.2, 0.9
        )
        has_color = self._sample_mask(0.9)
        saturation = ((0.35 * self._sample_normal() * self._sample_augmentation_mask(0.6)).exp() * has_color)[:, 0]
        matrix = saturation * get_constant(np.eye(3), self._device)
        matrix += (1 - saturation) * get_constant(_LUMA_WEIGHTS, self._device)
        matrix += 0.08 * self._sampler.sample_normal(3, 3) * (self._sample_augmentation_mask(0.3) & has_color)[:, 0]
        log_gain = (0.05 + 0.03 * self._strength) * self._sampler.sample_normal(3, 1, 1) * has_color
        log_gain += 0.04 + (0.18 + 0.06 * self._strength) * self._sample_normal()
        from_red, from_green, from_blue = torch.split(matrix[..., None] * log_gain.exp() * exposure, 1, 2)
        red, green, blue = torch.split(images, 1, 1)
        return (red * from_red).addcmul_(green, from_green).addcmul_(blue, from_blue)

    def _apply_tone_curve(self, images: Tensor) -> Tensor:
        """Crush or lift the blacks, clip the whites, and vary the gamma."""
        black_level = self._sample_uniform(0, 0.1) * self._sample_augmentation_mask(0.25)
        black_level -= 0.1 * self._sample_uniform() ** 3
        return images.add_(black_level).clamp_(1e-4, 1).pow_((0.2 * self._strength * self._sample_normal()).exp())

    def _blur_images(self, images: Tensor) -> Tensor:
        """Soften or sharpen, and add motion blur along one axis to some frames."""
        softness = (0.15 + 0.3 * self._sample_normal()).clamp(-0.5, 1) * self._sample_mask(0.6)
        motion_blur = 0.7 * (torch.rand(2, len(images), 1, 1, 1, device=self._device) < 0.05)
        horizontal_amount, vertical_amount = (softness + motion_blur).clamp_max(1)
        matrix = _get_blur_matrix(self._view.size, 1.1, self._device)
        images = images.lerp_(images @ matrix, horizontal_amount)
        return images.lerp_(matrix.T @ images, vertical_amount)

    def _compress_images(self, images: Tensor) -> Tensor:
        """Add sensor noise to the luma, and quantize its blocks as a video codec does."""
        luma = images.mean(1, keepdim=True)
        noisy_luma = torch.addcmul(luma, torch.randn_like(luma), 0.002 + 0.03 * self._sample_uniform() ** 4)
        transform, relative_steps = _get_dct_matrices(self._view.size, self._device)
        steps = relative_steps * (0.003 + 0.04 * self._sample_uniform() ** 3)
        coefficients = (_filter_both_axes(noisy_luma, transform) / steps).round_() * steps
        return images.add_(_filter_both_axes(coefficients, transform.T) - luma)

    def apply_effects(self, rendered: RenderedView) -> tuple[Tensor, Tensor]:
        """Return RGB images (B, size, size, 3) of uint8, and the mask (B, size, size) of the camera's coverage."""
        images, segmentation = rendered.radiance, rendered.segmentation[:, None]
        gain, is_covered = self._sample_lens()
        gain *= self._sample_shading((segmentation != SegmentationClass.BACKGROUND).float())
        if self._sampler.repeat_count == 1:
            # These distractors are fixed to the image, which would be wrong for a moving camera.
            images = self._add_distractors(images, segmentation)
        images = self._apply_tone_curve(self._mix_colors(images).mul_(gain))
        images = self._compress_images(self._blur_images(images)).mul_(255).round_().clamp_(0, 255)
        return images.permute(0, 2, 3, 1).to(torch.uint8, memory_format=torch.contiguous_format), is_covered[:, 0]
