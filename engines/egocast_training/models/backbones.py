"""The U-Net and ResNet-18 backbones of the avatar networks. Submodule names are keys in checkpoints."""

from collections.abc import Sequence
from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn import functional

from egocast_training.models.layers import ConvBatchNorm, ResidualBlock, build_stage

_STRIDE = 4
RESNET_STRIDE = 32
"""The downsampling factor of the last stage of `ResNet18`."""


def normalize_to_nchw(images: Tensor) -> Tensor:
    """Convert images (B, H, W, C) from 0 to 255 to (B, C, H, W) from -1 to 1."""
    return images.permute(0, 3, 1, 2) * (2 / 255) - 1


class UNet(nn.Module):
    """A U-Net whose decoder levels are conditioned on the pooled bottleneck, for a global receptive field."""

    def __init__(self, in_channels: int, out_channels: int, widths: Sequence[int], condition_size: int = 0) -> None:
        super().__init__()
        deeper_stages = [build_stage(narrow, wide, 1) for narrow, wide in pairwise(widths)]
        self.down = nn.ModuleList([build_stage(in_channels, widths[0], 0, _STRIDE, _STRIDE), *deeper_stages])
        self.narrow = nn.ModuleList(ConvBatchNorm(wide, narrow, 1) for narrow, wide in pairwise(widths))
        self.tell = nn.ModuleList(nn.Linear(widths[-1] + condition_size, width) for width in widths[:-1])
        self.up = nn.ModuleList(ResidualBlock(width) for width in widths[:-1])
        self.out = nn.Conv2d(widths[0], out_channels * _STRIDE**2, 1)
        self.out.weight.data *= 0.1

    def forward(self, x: Tensor, condition: Tensor | None = None) -> Tensor:
        """Map `x` (B, in_channels, H, W) and `condition` (B, condition_size) to (B, out_channels, H, W)."""
        skips = []
        for stage in self.down:
            x = stage(x)
            skips.append(x)
        context = x.mean((2, 3))
        if condition is not None:
            context = torch.cat([context, condition.to(context.dtype)], 1)
        for level in reversed(range(len(self.up))):
            upsampled = functional.interpolate(self.narrow[level](x), scale_factor=2)
            bias = self.tell[level](context)[..., None, None]
            x = self.up[level](functional.relu(skips[level] + upsampled + bias))
        return functional.pixel_shuffle(self.out(x).contiguous(), _STRIDE).float()


class _DownsamplingBlock(nn.Module):
    """A residual block with a stride of 2."""

    def __init__(self, in_channels: int, width: int) -> None:
        super().__init__()
        self.first = ConvBatchNorm(in_channels, width, 3, 2)
        self.second = ConvBatchNorm(width, width, gain=0.3)
        self.shortcut = ConvBatchNorm(in_channels, width, 1, 2)

    def forward(self, x: Tensor) -> Tensor:
        return functional.relu(self.shortcut(x) + self.second(functional.relu(self.first(x))))


class ResNet18(nn.Module):
    """Four stages of two residual blocks each, with the channel counts `widths`."""

    def __init__(self, in_channels: int, widths: Sequence[int]) -> None:
        super().__init__()
        deeper_stages = [
            nn.Sequential(_DownsamplingBlock(narrow, wide), ResidualBlock(wide)) for narrow, wide in pairwise(widths)
        ]
        self.stages = nn.ModuleList([build_stage(in_channels, widths[0], 2, _STRIDE, _STRIDE), *deeper_stages])

    def forward(self, x: Tensor) -> list[Tensor]:
        """Return the feature map of each stage."""
        feature_maps = []
        for stage in self.stages:
            x = stage(x)
            feature_maps.append(x)
        return feature_maps
