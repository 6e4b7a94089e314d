"""The stem and first three stages of ResNet-18, and their ImageNet weights."""

from pathlib import Path

from huggingface_hub import hf_hub_download
from safetensors.torch import load_file, save
from torch import Tensor, nn

from egocast.atomic_write import write_atomically
from egocast.errors import InputError
from egocast_training.models.layers import ConvBatchNorm, ResidualBlock

PRETRAINED_WEIGHTS_FILE = "resnet18.safetensors"
"""A dataset directory that holds this file needs no download."""
_REPOSITORY = "timm/resnet18.a1_in1k"
_STEM_LAYER_COUNT = 3


class DownsamplingBlock(nn.Module):
    """The first block of a ResNet stage, which halves the resolution."""

    def __init__(self, in_channels: int, out_channels: int) -> None:
        super().__init__()
        self.first = ConvBatchNorm(in_channels, out_channels, 3, 2)
        self.second = ConvBatchNorm(out_channels, out_channels)
        self.shortcut = ConvBatchNorm(in_channels, out_channels, 1, 2)

    def forward(self, features: Tensor) -> Tensor:
        """Map (B, in_channels, H, W) to (B, out_channels, H / 2, W / 2)."""
        output: Tensor = (self.shortcut(features) + self.second(self.first(features).relu())).relu()
        return output


def build_resnet_stages() -> tuple[nn.Module, nn.Module]:
    """Return the layers up to stride 8, with 128 channels, and those from there to stride 16, with 256."""
    stem = ConvBatchNorm(3, 64, 7, 2), nn.ReLU(), nn.MaxPool2d(3, 2, 1)
    fine = nn.Sequential(*stem, ResidualBlock(64), ResidualBlock(64), DownsamplingBlock(64, 128), ResidualBlock(128))
    return fine, nn.Sequential(DownsamplingBlock(128, 256), ResidualBlock(256))


def _read_pretrained_weights(directory: Path) -> dict[str, Tensor]:
    path = directory / PRETRAINED_WEIGHTS_FILE
    if path.exists():
        return load_file(path)
    try:
        return load_file(hf_hub_download(_REPOSITORY, "model.safetensors"))
    except OSError as error:
        raise InputError(
            f"cannot download {_REPOSITORY} from Hugging Face ({error}); save its model.safetensors as {path}"
        ) from None


def save_pretrained_weights(directory: Path) -> None:
    """Write the layers that `load_pretrained_weights` uses into `directory`, with kernels in float16."""
    weights = {
        name: values.half() if values.ndim > 1 else values
        for name, values in _read_pretrained_weights(directory).items()
        if not name.startswith(("layer4.", "fc."))
    }
    with write_atomically(directory / PRETRAINED_WEIGHTS_FILE) as temporary_path:
        temporary_path.write_bytes(save(weights))


def load_pretrained_weights(fine: nn.Module, middle: nn.Module, directory: Path) -> None:
    """Initialize the results of `build_resnet_stages` from the file in `directory`, or else from Hugging Face."""
    weights = _read_pretrained_weights(directory)

    def load_layer(layer: nn.Module, conv_name: str, norm_name: str) -> None:
        prefixes = {"conv": conv_name, "norm": norm_name}
        names = (name.split(".") for name in layer.state_dict())
        layer.load_state_dict({f"{part}.{field}": weights[f"{prefixes[part]}.{field}"] for part, field in names})

    layers = [*fine.children(), *middle.children()]
    load_layer(layers[0], "conv1", "bn1")
    for index, block in enumerate(layers[_STEM_LAYER_COUNT:]):
        prefix = f"layer{1 + index // 2}.{index % 2}"
        load_layer(block.get_submodule("first"), f"{prefix}.conv1", f"{prefix}.bn1")
        load_layer(block.get_submodule("second"), f"{prefix}.conv2", f"{prefix}.bn2")
        if isinstance(block, DownsamplingBlock):
            load_layer(block.shortcut, f"{prefix}.downsample.0", f"{prefix}.downsample.1")
