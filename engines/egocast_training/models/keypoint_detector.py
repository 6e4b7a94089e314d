"""The keypoint detectors: each finds the body's keypoints in one canonical view, with distances and uncertainties."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import torch
from torch import Tensor, nn
from torch.nn import functional

from egocast_engines.segmentation import SegmentationClass
from egocast_engines.tracker.canonical_views import CANONICAL_VIEWS
from egocast_engines.tracker.keypoints import KEYPOINT_COUNT
from egocast_training.models.layers import ConvBatchNorm, build_stage
from egocast_training.models.resnet import build_resnet_stages

SEGMENTATION_UPSCALE = 4
"""Each heatmap cell predicts the classes of this many pixels along each axis."""

_HEATMAP_STRIDE = 8
_SUMMARY_WIDTH = 192
_VALUES_PER_KEYPOINT = 5
_LOCAL_FEATURE_COUNT = 8
"""Values that each keypoint passes from its neighborhood in the image to the refinement layer."""
_INITIAL_GRAVITY = 0.0, 0.0, -1.0, 0.3, -1.5
_GLOBAL_OUTPUT_SCALE, _LOCAL_OUTPUT_SCALE = 0.2, 0.1


@dataclass(frozen=True)
class DetectorConfig:
    """The architecture of one detector."""

    view_name: str
    widths: tuple[int, int, int, int]
    """Channels at strides 4, 8, 16 and 32."""
    middle_block_count: int
    refinement_width: int
    has_resnet_backbone: bool = False


DETECTOR_CONFIGS = {
    "front": DetectorConfig("front", (32, 64, 112, 160), 2, 160),
    "back": DetectorConfig("back", (32, 48, 64, 96), 1, 96),
    "front_accurate": DetectorConfig("front", (64, 128, 256, 256), 1, 512, has_resnet_backbone=True),
}
"""By the stem of the network's file name."""


class DetectorOutputs(NamedTuple):
    """A detector's outputs for B images. `egocast_engines.tracker.detection` describes the served ones."""

    keypoints: Tensor
    """(B, 26, 5): view coordinates x and y, log distance, and the log expected errors of the first two and the last."""
    person_logit: Tensor
    """(B,)."""
    segmentation_logits: Tensor
    """(B, classes * 16, cells, cells), before the pixel shuffle."""
    heatmap_logits: Tensor
    """(B, 26, cells * cells)."""
    gravity: Tensor | None
    """(B, 5): the up direction in the view's axes, the log camera height, and the log expected direction error."""


def _upsample_features(features: Tensor) -> Tensor:
    # Autocast would convert the features to float32, for no gain.
    with torch.autocast(features.device.type, enabled=False):
        upsampled: Tensor = functional.interpolate(features, scale_factor=2.0)
    return upsampled


class KeypointDetector(nn.Module):
    """A feature pyramid of plain 3×3 convolutions, which a CPU runs fastest, with a soft-argmax for each keypoint.

    A refinement layer sees all keypoints together, because a joint's neighbors are the best evidence of its distance.
    The attribute names are the initializer names in the ONNX files that users store, so they must not change.

    Args:
        name: A key of `DETECTOR_CONFIGS`.
        has_gravity_output: False for the weights of version 0.1, which lack that layer.
    """

    cells: Tensor
    """(cells * cells, 5): the view coordinates of each heatmap cell, padded with zeros."""

    def __init__(self, name: str, has_gravity_output: bool = True) -> None:
        super().__init__()
        self.config = config = DETECTOR_CONFIGS[name]
        stem_width, fine_width, middle_width, coarse_width = config.widths
        cell_count = CANONICAL_VIEWS[config.view_name].size // _HEATMAP_STRIDE
        if config.has_resnet_backbone:
            self.fine, self.middle = build_resnet_stages()
        else:
            stem = build_stage(3, stem_width, 1, kernel_size=6, stride=4)
            self.fine = nn.Sequential(stem, build_stage(stem_width, fine_width, 1))
            self.middle = build_stage(fine_width, middle_width, config.middle_block_count)
        self.coarse = build_stage(middle_width, coarse_width, 1)
        self.squeeze = ConvBatchNorm(coarse_width, 32, 1)
        self.summary = nn.Linear(32 * (cell_count // 4) ** 2, _SUMMARY_WIDTH)
        self.context = nn.Linear(_SUMMARY_WIDTH, middle_width)
        self.from_coarse = ConvBatchNorm(coarse_width, middle_width, 1)
        self.from_middle = ConvBatchNorm(middle_width, fine_width)
        self.merge = ConvBatchNorm(fine_width, fine_width)

        self.out_heat = nn.Conv2d(fine_width, KEYPOINT_COUNT, 1)
        self.out_parts = nn.Conv2d(fine_width, len(SegmentationClass) * SEGMENTATION_UPSCALE**2, 1)
        local_weights = 0.1 * torch.randn(KEYPOINT_COUNT, fine_width, _LOCAL_FEATURE_COUNT)
        self.out_local = nn.Parameter(functional.pad(local_weights, (_VALUES_PER_KEYPOINT, 0)))
        self.out_global = nn.Linear(_SUMMARY_WIDTH, 1 + KEYPOINT_COUNT * _VALUES_PER_KEYPOINT)
        self.refine = nn.Linear(KEYPOINT_COUNT * (3 + _LOCAL_FEATURE_COUNT) + _SUMMARY_WIDTH, config.refinement_width)
        self.out_refined = nn.Linear(config.refinement_width, KEYPOINT_COUNT * _VALUES_PER_KEYPOINT, bias=False)
        nn.init.zeros_(self.out_global.weight)
        nn.init.zeros_(self.out_refined.weight)
        self.out_gravity = None
        if has_gravity_output:
            self.out_gravity = nn.Linear(_SUMMARY_WIDTH + config.refinement_width, len(_INITIAL_GRAVITY))
            nn.init.zeros_(self.out_gravity.weight)
            self.out_gravity.bias.detach().copy_(torch.tensor(_INITIAL_GRAVITY) / _GLOBAL_OUTPUT_SCALE)

        coordinates = (torch.arange(cell_count) + 0.5) * 2 / cell_count - 1
        cells = torch.stack(torch.meshgrid(coordinates, coordinates, indexing="xy"), -1).reshape(-1, 2)
        self.register_buffer("cells", functional.pad(cells, (0, _VALUES_PER_KEYPOINT - 2)))

    def _extract_features(self, images: Tensor) -> tuple[Tensor, Tensor]:
        """Return a feature map (B, channels, cells, cells) and a summary of the whole image (B, 192)."""
        fine = self.fine(images.permute(0, 3, 1, 2).float() * (1 / 64) - 1.6)
        middle = self.middle(fine)
        coarse = self.coarse(middle)
        summary = self.summary(self.squeeze(coarse).relu().flatten(1)).relu()
        coarse = self.from_coarse(coarse) + self.context(summary)[:, :, None, None]
        middle = self.from_middle((middle + _upsample_features(coarse)).relu())
        return self.merge((fine + _upsample_features(middle)).relu()).relu(), summary.float()

    def forward(self, images: Tensor) -> DetectorOutputs:
        """Detect keypoints in RGB images (B, size, size, 3) of uint8."""
        features, summary = self._extract_features(images)
        heatmap_logits = self.out_heat(features).flatten(2).float()
        segmentation_logits = self.out_parts(features)
        with torch.autocast(images.device.type, enabled=False):
            attention = heatmap_logits.softmax(2)
            pooled_features = attention @ features.flatten(2).transpose(1, 2).float()
            local_outputs = (pooled_features.transpose(0, 1) @ self.out_local).transpose(0, 1)
            local_offsets, local_features = local_outputs.split([_VALUES_PER_KEYPOINT, _LOCAL_FEATURE_COUNT], -1)
            global_outputs = self.out_global(summary)
            global_offsets = global_outputs[:, 1:].reshape(-1, KEYPOINT_COUNT, _VALUES_PER_KEYPOINT)
            keypoints = attention @ self.cells
            keypoints = keypoints + _LOCAL_OUTPUT_SCALE * local_offsets + _GLOBAL_OUTPUT_SCALE * global_offsets

            keypoint_features = torch.cat([3 * keypoints[..., :3], local_features], -1).flatten(1)
            hidden_state = self.refine(torch.cat([keypoint_features, summary], 1)).relu()
            keypoints = keypoints + _LOCAL_OUTPUT_SCALE * self.out_refined(hidden_state).view_as(keypoints)
            gravity = None
            if self.out_gravity is not None:
                gravity = _GLOBAL_OUTPUT_SCALE * self.out_gravity(torch.cat([summary, hidden_state], 1))
        return DetectorOutputs(keypoints, global_outputs[:, 0], segmentation_logits, heatmap_logits, gravity)

    def fold_batch_norms(self) -> Self:
        """Switch to evaluation mode, and merge each batch normalization into its convolution."""
        self.eval()
        for module in list(self.modules()):
            if isinstance(module, ConvBatchNorm):
                module.fold_batch_norm()
        return self
