"""Estimates the albedo of each body part from the observed color statistics. Submodule names are checkpoint keys."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from egocast_engines.avatar.observation.aggregation import COLOR_WEIGHTING_COUNT, LEG_GAP_SAMPLE_COUNT
from egocast_engines.segmentation import SegmentationClass
from egocast_engines.tracker.canonical_views import CANONICAL_VIEWS

FOREGROUND_PART_COUNT = len(SegmentationClass) - 1
_WIDTH = 96
_STATISTIC_COUNT = len(CANONICAL_VIEWS) * len(SegmentationClass) * COLOR_WEIGHTING_COUNT
_REFERENCE_CLASSES = SegmentationClass.BACKGROUND, SegmentationClass.SKIN, SegmentationClass.TOP


class PartColorEstimator(nn.Module):
    """Predicts each color as a convex combination of the observed colors and a learned default, times a gain.

    The features do not depend on hue, so a few thousand subjects are enough to train it.
    """

    def __init__(self) -> None:
        super().__init__()
        color_feature_count = _STATISTIC_COUNT * (3 + len(_REFERENCE_CLASSES))
        leg_feature_count = len(CANONICAL_VIEWS) * LEG_GAP_SAMPLE_COUNT * (1 + len(SegmentationClass))
        input_layers = nn.Dropout(0.1), nn.Linear(color_feature_count + leg_feature_count, _WIDTH), nn.SiLU()
        self.read = nn.Sequential(*input_layers, nn.Dropout(0.2), nn.Linear(_WIDTH, _WIDTH), nn.SiLU())
        self.out = nn.Linear(_WIDTH, FOREGROUND_PART_COUNT * (_STATISTIC_COUNT + 2))
        self.out.weight.data *= 0.1
        # Initially, each part uses only the statistics of its own class.
        is_own_class = (
            torch.eye(len(SegmentationClass))[1:]
            .repeat_interleave(COLOR_WEIGHTING_COUNT, 1)
            .repeat(1, len(CANONICAL_VIEWS))
        )
        self.out.bias.data = functional.pad(5 * is_own_class - 5, (0, 2)).flatten()
        self.out_usual = nn.Parameter(torch.tensor([[0.6, 0.42, 0.3], *[[0.3] * 3] * 3, [0.2, 0.15, 0.1]]))

    def forward(self, swatches: Tensor, probes: Tensor) -> Tensor:
        """Map batches of `part_color_stats` and `leg_gap_samples` to colors (B, FOREGROUND_PART_COUNT, 3)."""
        weights = swatches[..., :1].flatten(1, 3)
        colors = (swatches[..., 1:].flatten(1, 3) / (weights + 1e-7)).clamp_max(2)
        log_weights = (weights + 1e-6).log()
        reference_colors = [colors[:, part * COLOR_WEIGHTING_COUNT, None] for part in _REFERENCE_CLASSES]
        distances = [4 * (colors - reference).abs().mean(2, keepdim=True) for reference in reference_colors]
        lightness = colors.mean(2, keepdim=True)
        saturation = (colors - lightness).abs().mean(2, keepdim=True)
        features = torch.cat([log_weights / 4 + 1.5, 4 * lightness - 1.5, 8 * saturation, *distances], 2)
        hidden = self.read(torch.cat([features.flatten(1), 3 * probes.clamp_min(0).sqrt().flatten(1)], 1))
        outputs = self.out(hidden).float().unflatten(1, (FOREGROUND_PART_COUNT, -1))
        # A statistic with a weight below e^-8 is unreliable, so its logit is reduced.
        penalties = functional.pad((log_weights + 8).clamp_max(0).transpose(1, 2), (0, 1))
        blend_weights = (outputs[..., :-1] + penalties).softmax(2)
        blend = (blend_weights[..., :-1, None] * colors[:, None]).sum(2) + blend_weights[..., -1:] * self.out_usual
        palette: Tensor = blend * (0.5 * outputs[..., -1:]).clamp_max(1.5).exp()
        return palette


def compute_part_color_error(predicted: Tensor, ground_truth: Tensor) -> Tensor:
    """Return each foreground part's mean squared error, over the subjects whose `ground_truth` is not NaN."""
    targets = ground_truth[:, 1:]
    is_present = targets[..., 0].isfinite()
    squared_errors = (predicted - targets.nan_to_num()).square().mean(2)
    return (squared_errors * is_present).sum(0) / is_present.sum(0).clamp_min(1)
