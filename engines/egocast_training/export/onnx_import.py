"""Initializes an avatar network from an exported file, so that training can continue without its checkpoint."""

from pathlib import Path

from torch import nn

from egocast.errors import InputError
from egocast_training.export.tracker_export import read_onnx_weights
from egocast_training.models.layers import ConvBatchNorm


def load_onnx_weights(model: nn.Module, path: Path) -> None:
    """Fold the batch normalizations of `model`, as the export did, and copy each weight that `path` has.

    A layer that the file lacks keeps its initial weights.

    Raises:
        InputError: The file has no weight of `model`, or has one of another shape.
    """
    for module in list(model.eval().modules()):
        if isinstance(module, ConvBatchNorm):
            module.fold_batch_norm()
    # The exporter gives this name to the bias that a normalization adds to its convolution.
    weights = {name.replace(".weight_bias", ".bias"): value for name, value in read_onnx_weights(path).items()}
    state = model.state_dict()
    # The exporter transposes and renames the weights of a linear layer that is applied to points. They stay in order.
    unnamed = [value.T for name, value in weights.items() if name.startswith("val_") and value.ndim == 2]
    for name, module in model.named_modules():
        if isinstance(module, nn.Linear) and f"{name}.weight" not in weights:
            index = next((index for index, value in enumerate(unnamed) if value.shape == module.weight.shape), None)
            if index is not None:
                weights[f"{name}.weight"] = unnamed.pop(index)
    names = state.keys() & weights.keys()
    if not names or any(state[name].shape != weights[name].shape for name in names):
        raise InputError(f"{path} is not an export of {type(model).__name__}")
    model.load_state_dict({name: weights[name] for name in names}, strict=False)
