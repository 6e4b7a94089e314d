"""Classifies a wearer's hair from the segmentation of the back view.

Submodule names are keys in checkpoints, and the parameter names of `forward` are the ONNX input names.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from egocast_engines.avatar.inference.hair_classifier import HairClass
from egocast_engines.avatar.observation.measurements import NAPE_MAP_SHAPE
from egocast_engines.avatar.observation.region_stats import REGION_STATS_SHAPE
from egocast_engines.tracker.features import REFERENCE_CAMERA_POSITIONS
from egocast_training.models.layers import build_stage

_STRIDE = 4
_WIDTH = 24
_POSITION_SCALE_M = 0.025
_DROPOUT_PROBABILITY = 0.3


class HairClassifier(nn.Module):
    """It sees no color, so it cannot learn the few hair textures of a dataset."""

    def __init__(self) -> None:
        super().__init__()
        map_px, _, class_count = NAPE_MAP_SHAPE
        self.encode = nn.Sequential(build_stage(class_count + 3, _WIDTH, 0), build_stage(_WIDTH, _WIDTH, 0))
        self.out = nn.Linear(_WIDTH * (map_px // _STRIDE) ** 2, len(HairClass))
        self.out_regions = nn.Linear(torch.Size(REGION_STATS_SHAPE[1:]).numel(), len(HairClass))
        self.out_regions.weight.data *= 0

    def forward(self, nape_map: Tensor, back_camera_position: Tensor, region_stats: Tensor) -> Tensor:
        """Map batches of the `WearerMeasurements` of these names to logits (B, classes)."""
        reference = torch.tensor(REFERENCE_CAMERA_POSITIONS[1]).to(nape_map)
        offsets = ((back_camera_position - reference) / _POSITION_SCALE_M).clamp(-2, 2)
        # The multiplication broadcasts the offsets over the map.
        maps = torch.cat([3 * nape_map, offsets[:, None, None] * nape_map.sum(3, keepdim=True)], 3)
        features = self.encode(maps.permute(0, 3, 1, 2)).flatten(1)
        counts = region_stats[:, 1]
        fractions = (counts / (counts.sum(3, keepdim=True) + 1)).flatten(1)
        features, fractions = (
            functional.dropout(x, _DROPOUT_PROBABILITY, self.training) for x in (features, fractions)
        )
        logits: Tensor = (self.out(features) + self.out_regions(fractions)).float()
        return logits
