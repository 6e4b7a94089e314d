"""Convolutional layers that several networks share. Their attribute names are stored in users' weight files."""

from torch import Tensor, nn


class ConvBatchNorm(nn.Module):
    """A convolution and a batch normalization whose scale starts at `gain`. It divides the size by `stride`."""

    def __init__(
        self, in_channels: int, out_channels: int, kernel_size: int = 3, stride: int = 1, gain: float = 1
    ) -> None:
        super().__init__()
        padding = (kernel_size - stride + 1) // 2
        self.conv = nn.Conv2d(in_channels, out_channels, kernel_size, stride, padding, bias=False)
        self.norm: nn.BatchNorm2d | None = nn.BatchNorm2d(out_channels, momentum=0.03)
        nn.init.constant_(self.norm.weight, gain)

    def forward(self, features: Tensor) -> Tensor:
        """Map (B, in_channels, H, W) to (B, out_channels, H / stride, W / stride)."""
        output: Tensor = self.conv(features) if self.norm is None else self.norm(self.conv(features))
        return output

    def fold_batch_norm(self) -> None:
        """Merge the normalization into the convolution's weights. The module must be in evaluation mode."""
        if self.norm is not None:
            self.conv = nn.utils.fuse_conv_bn_eval(self.conv, self.norm)
            self.norm = None


class ResidualBlock(nn.Module):
    """ResNet's basic block."""

    def __init__(self, channel_count: int) -> None:
        super().__init__()
        self.first = ConvBatchNorm(channel_count, channel_count)
        self.second = ConvBatchNorm(channel_count, channel_count, gain=0.3)

    def forward(self, features: Tensor) -> Tensor:
        """Map (B, channels, H, W) to the same shape."""
        output: Tensor = (features + self.second(self.first(features).relu())).relu()
        return output


def build_stage(
    in_channels: int, out_channels: int, block_count: int, kernel_size: int = 3, stride: int = 2
) -> nn.Module:
    """Return a strided convolution followed by `block_count` residual blocks."""
    return nn.Sequential(
        ConvBatchNorm(in_channels, out_channels, kernel_size, stride),
        nn.ReLU(),
        *(ResidualBlock(out_channels) for _ in range(block_count)),
    )
