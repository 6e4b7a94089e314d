"""View translation: from the headset's views to both third-person views, by a conditional GAN.

This is the shipped translator. It is conditioned on an image of the tracked body with the observed colors, so it can
generate any pose. Both views are channels of one image, because they have the same silhouette.

Submodule names are keys in checkpoints, and the parameter names of `forward` are the ONNX input names.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from egocast_engines.avatar.geometry import orthographic_views
from egocast_engines.avatar.observation.aggregation import CONDITIONING_CHANNEL_COUNT
from egocast_engines.segmentation import SegmentationClass
from egocast_training.models.backbones import UNet, normalize_to_nchw
from egocast_training.models.part_color_estimator import (
    FOREGROUND_PART_COUNT,
    PartColorEstimator,
)

INPUT_NAMES = "headset", "guide", "swatches", "probes", "skirt"
_WIDTHS = 56, 80, 112, 144
_MARGIN_PX = (orthographic_views.HEIGHT_PX - orthographic_views.WIDTH_PX) // 2
_DETAIL_SCALE = 0.3
MEAN_ILLUMINATION = 0.87


def crop_headset_views(headset: Tensor) -> Tensor:
    """Crop `headset` (B, 2, H, H, 3) to the width of the output, and concatenate both views to (B, H, W, 6)."""
    cropped = headset[..., _MARGIN_PX:-_MARGIN_PX, :]
    return torch.cat([cropped[:, 0], cropped[:, 1]], 3)


class ViewTranslator(nn.Module):
    """Predicts a segmentation, fills each class with its estimated color, and adds a residual."""

    def __init__(self) -> None:
        super().__init__()
        self.palette = PartColorEstimator()
        self.draw = UNet(
            6 + 2 * CONDITIONING_CHANNEL_COUNT,
            2 * (len(SegmentationClass) + 3),
            _WIDTHS,
            condition_size=1 + 3 * FOREGROUND_PART_COUNT,
        )

    def forward(
        self, headset: Tensor, guide: Tensor, swatches: Tensor, probes: Tensor, skirt: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        """Generate the front and back views.

        Args:
            headset: (B, 2, H, H, 3) canonical views, from 0 to 255.
            guide: (B, H, W, 24), from `AggregatedObservations.render_conditioning_image`.
            swatches: A batch of `AggregatedObservations.part_color_stats`.
            probes: A batch of `AggregatedObservations.leg_gap_samples`.
            skirt: (B,) 1 for a skirt and 0 for trousers. Without it, an uncertain network would blend the two.

        Returns:
            The views (B, 2, 3, H, W), the log probabilities (B, 2, classes, H, W), and the part colors (B, 5, 3).
        """
        palette = self.palette(swatches, probes)
        images = normalize_to_nchw(torch.cat([crop_headset_views(headset), guide], 3))
        outputs = self.draw(images, torch.cat([4 * skirt[:, None] - 2, palette.flatten(1).detach()], 1))
        logits, detail = outputs.unflatten(1, (2, -1)).split([len(SegmentationClass), 3], 2)
        on_body = (guide[..., 0] > 0)[:, None, None].float()
        # The background's logit has a bias of 5 outside the tracked body, and -2 inside it.
        background_bias = functional.pad(5 - 7 * on_body, (0, 0, 0, 0, 0, FOREGROUND_PART_COUNT))
        log_probabilities = (2 * logits + background_bias).log_softmax(2)
        probabilities = log_probabilities.exp().flatten(3)
        class_colors = functional.pad(
            MEAN_ILLUMINATION * palette.transpose(1, 2), (1, 0), value=orthographic_views.BACKGROUND_VALUE
        )
        with torch.autocast(guide.device.type, enabled=False):
            views = class_colors[:, None] @ probabilities + _DETAIL_SCALE * detail.flatten(3) * (
                1 - probabilities[:, :, :1]
            )
        return views.view_as(detail), log_probabilities, palette


class ViewTranslatorExportWrapper(nn.Module):
    """Gives `ViewTranslator` the inputs and the single output of translator.onnx."""

    def __init__(self, model: ViewTranslator) -> None:
        super().__init__()
        self.model = model

    def forward(self, headset: Tensor, guide: Tensor, swatches: Tensor, probes: Tensor, skirt: Tensor) -> Tensor:
        """Return (B, 2, H, W, 3 + classes): colors from 0 to 1, then class probabilities."""
        views, log_probabilities, _ = self.model(headset.float(), guide.float(), swatches, probes, skirt)
        return torch.cat([views.clamp(0, 1), log_probabilities.exp()], 2).permute(0, 1, 3, 4, 2)
