"""Texture generation: refines the translated views, projected into UV space, to albedo and segmentation maps.

Submodule names are keys in checkpoints, and the parameter names of `forward` are the ONNX input names.
"""

import numpy as np
import torch
from torch import Tensor, nn

from egocast_engines.avatar.geometry import orthographic_views
from egocast_engines.avatar.geometry.uv_atlas import load_uv_atlas
from egocast_engines.body_model import load_body_model
from egocast_engines.segmentation import SegmentationClass
from egocast_training.models.albedo_estimator import AlbedoEstimator
from egocast_training.models.backbones import UNet, normalize_to_nchw
from egocast_training.models.view_translator import MEAN_ILLUMINATION

_CHANNEL_COUNT = 3 + len(SegmentationClass)
_POSITION_SCALE = (2, 1, 6)
_VIEW_WEIGHT = 0.5
"""The weight of the projected views' colors. They have the garments' patterns, and errors that are independent."""


class TextureGenerator(nn.Module):
    """Refines the segmentation with a U-Net, and blends the projected colors with each class's albedo.

    The U-Net changes only a texel's brightness, because a free color residual would pull every color toward gray.
    """

    def __init__(self) -> None:
        super().__init__()
        self.albedo = AlbedoEstimator()
        self.paint = UNet(_CHANNEL_COUNT + 3, _CHANNEL_COUNT, (32, 48, 64))
        atlas = load_uv_atlas(orthographic_views.UV_PX)
        positions = atlas.scatter_to_image(
            np.abs(atlas.interpolate_vertex_values(load_body_model().v_template)) * _POSITION_SCALE
        )
        self.positions: Tensor
        self.register_buffer("positions", torch.tensor(positions).permute(2, 0, 1)[None], persistent=False)

    def compute_colors_and_logits(self, wrapped: Tensor, albedo: Tensor) -> tuple[Tensor, Tensor]:
        """Return colors (B, 3, S, S) and logits (B, classes, S, S).

        Args:
            wrapped: (B, S, S, 3 + classes): the projected views, from 0 to 255.
            albedo: (B, 5, 3): the output of `AlbedoEstimator`.
        """
        inputs = normalize_to_nchw(wrapped)
        input_colors, input_probabilities = inputs.split([3, len(SegmentationClass)], 1)
        # The addition broadcasts the positions to the batch size, which is dynamic in the ONNX graph.
        residual = self.paint(torch.cat([inputs, self.positions + 0 * input_colors], 1))
        # The offset maps the probabilities to the range from 0.02 to 1.02, where the logarithm is finite.
        logits = (input_probabilities / 2 + 0.52).log() + residual[:, 3:]
        probabilities = logits.softmax(1)[:, 1:]
        with torch.autocast(wrapped.device.type, enabled=False):
            flat_colors = (albedo.transpose(1, 2) @ probabilities.flatten(2)).view_as(input_colors)
        colors = flat_colors.lerp((input_colors + 1) / 2 / MEAN_ILLUMINATION, _VIEW_WEIGHT)
        detail = 0.1 * residual[:, :3].mean(1, keepdim=True).tanh()
        # The detail has a mean of zero on the body, so that the albedo alone decides the overall brightness.
        is_covered = (self.positions[:, 1:2] > 0).to(detail.dtype)
        mean_detail = (detail * is_covered).mean((2, 3), keepdim=True) / is_covered.mean()
        return colors * (1 + detail - mean_detail), logits

    def forward(self, wrapped: Tensor, color_candidates: Tensor) -> Tensor:
        """Return (B, S, S, 3 + classes): colors from 0 to 1, then class probabilities."""
        colors, logits = self.compute_colors_and_logits(wrapped.float(), self.albedo(color_candidates))
        return torch.cat([colors.clamp(0, 1), logits.softmax(1)], 1).permute(0, 2, 3, 1)
