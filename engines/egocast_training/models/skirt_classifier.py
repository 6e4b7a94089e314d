"""Classifies a subject's lower garment as a skirt or trousers.

Submodule names are keys in checkpoints, and the parameter names of `forward` are the ONNX input names.
"""

from torch import Tensor, nn
from torch.nn import functional

from egocast_engines.avatar.inference.skirt_classifier import (
    LEG_CROP_PX,
    LEG_FEATURE_COUNT,
)
from egocast_training.models.backbones import normalize_to_nchw
from egocast_training.models.layers import build_stage

_STRIDE = 16
_DROPOUT_PROBABILITY = 0.2


class SkirtClassifier(nn.Module):
    """Its input is a crop of the legs, because with the whole view it overfits to the tops in the dataset."""

    def __init__(self) -> None:
        super().__init__()
        self.look = nn.Sequential(
            build_stage(3, 16, 0, 4), build_stage(16, 32, 1), build_stage(32, 48, 1), build_stage(48, 48, 0)
        )
        self.out = nn.Linear(48 * (LEG_CROP_PX // _STRIDE) ** 2, 1)
        self.out_hinted = nn.Linear(LEG_FEATURE_COUNT, 1)

    def forward(self, legs: Tensor, hints: Tensor) -> Tensor:
        """Map crops `legs` (B, S, S, 3) and the features `hints` to logits (B,), which are averaged per subject."""
        features = functional.dropout(
            self.look(normalize_to_nchw(legs.float())).flatten(1), _DROPOUT_PROBABILITY, self.training
        )
        logits: Tensor = (self.out(features) + self.out_hinted(hints))[:, 0].float()
        return logits
