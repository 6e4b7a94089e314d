"""Estimates each body part's albedo from the measured color candidates. Submodule names are checkpoint keys."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from egocast_engines.avatar.observation.color_candidates import CANDIDATE_COUNT, COLOR_CANDIDATES_SHAPE
from egocast_engines.segmentation import SegmentationClass
from egocast_training.models.part_color_estimator import FOREGROUND_PART_COUNT

_CAMERA_COUNT = COLOR_CANDIDATES_SHAPE[0]
_OWN_CANDIDATE_COUNT = _CAMERA_COUNT * CANDIDATE_COUNT
_MODE_INDEX = 2
_REFERENCE_CLASS_COUNT = SegmentationClass.TOP + 1
"""A candidate is compared with the background, the skin and the top, which may contaminate it."""
_SCENE_CLASSES = [SegmentationClass.SKIN, SegmentationClass.TOP]
"""They are nearly always in view, so they describe the lighting and the exposure."""
_WIDTH = 48
_BLACK_LEVEL = 0.04
_MIN_LOG_WEIGHT = -9


class AlbedoEstimator(nn.Module):
    """Blends a part's candidates, the top's color and a learned default, after a gain for each camera.

    It can change a color's brightness but hardly its hue. One small network serves all parts, and its features do not
    depend on a garment's hue, so a thousand subjects are enough to train it.
    """

    def __init__(self) -> None:
        super().__init__()
        self.read_part = nn.Linear(_OWN_CANDIDATE_COUNT * (6 + _REFERENCE_CLASS_COUNT), _WIDTH)
        self.read_scene = nn.Linear(_CAMERA_COUNT * (2 * len(_SCENE_CLASSES) * CANDIDATE_COUNT + 4), _WIDTH)
        self.dropout = nn.Dropout(0.1)
        self.hidden = nn.Sequential(nn.SiLU(), nn.Dropout(0.1), nn.Linear(_WIDTH, _WIDTH), nn.SiLU())
        self._output_sizes = [_OWN_CANDIDATE_COUNT + 2, _CAMERA_COUNT, 1]
        self.out = nn.Linear(_WIDTH, sum(self._output_sizes))
        self.out.weight.data *= 0.1
        self.out_part_codes = nn.Parameter(torch.zeros(FOREGROUND_PART_COUNT, _WIDTH))
        self.out_part_biases = nn.Parameter(torch.zeros(FOREGROUND_PART_COUNT, sum(self._output_sizes)))
        self.out_defaults = nn.Parameter(torch.tensor([[0.6, 0.42, 0.3], *[[0.35] * 3] * 3, [0.2, 0.15, 0.1]]))

    def forward(self, color_candidates: Tensor) -> Tensor:
        """Map a batch of `WearerMeasurements.color_candidates` to colors (B, FOREGROUND_PART_COUNT, 3)."""
        # The axes are now the batch, the class, the camera, the candidate and its values.
        colors, upward_normals, deviations, weights = color_candidates.transpose(1, 2).split([3, 1, 1, 1], 4)
        log_weights = (weights + 1e-6).log()
        log_colors = (colors + _BLACK_LEVEL).log()
        log_brightness = log_colors.mean(4, keepdim=True)
        log_chroma = log_colors - log_brightness
        modes = log_colors[:, :, :, _MODE_INDEX, None]
        distances = [
            (log_colors - modes[:, part, None]).abs().mean(4, keepdim=True) for part in range(_REFERENCE_CLASS_COUNT)
        ]
        part_features = [
            log_weights / 4 + 1.5,
            log_brightness + 1,
            5 * log_chroma.abs().mean(4, keepdim=True),
            3 * (log_colors - modes).mean(4, keepdim=True).clamp(-1, 1),
            2 * upward_normals,
            8 * deviations,
            *(1.5 * (2 * distance).tanh() for distance in distances),
        ]
        references = slice(_SCENE_CLASSES[0], _SCENE_CLASSES[-1] + 1)
        scene_features = [
            1.5 * (log_brightness[:, references] + 1),
            2 * colors[:, references].amax(4) - 1,
            # Skin tones lie near a curve, so the skin's chroma indicates its albedo, and so the exposure.
            5 * log_chroma[:, SegmentationClass.SKIN, :, 1:3, ::2],
        ]
        part_codes = self.read_part(self.dropout(torch.cat(part_features, 4)[:, 1:].flatten(2)))
        scene_code = self.read_scene(self.dropout(torch.cat([values.flatten(1) for values in scene_features], 1)))
        hidden = self.hidden(part_codes + scene_code[:, None] + 3 * self.out_part_codes)
        logits, log_gains, black_offsets = (self.out(hidden).float() + self.out_part_biases).split(
            self._output_sizes, 2
        )

        gains = (0.3 * log_gains).clamp_max(1.2).exp()[..., None, None]
        own_colors = ((colors[:, 1:] + 0.02 * black_offsets.tanh()[..., None, None]) * gains).flatten(2, 3)
        # A candidate that was measured on a fraction of a pixel is unreliable, so its logit is reduced.
        penalties = (log_weights[:, 1:].flatten(2) - _MIN_LOG_WEIGHT).clamp_max(0)
        own_logits, top_logit, default_logit = (2 * logits).split([_OWN_CANDIDATE_COUNT, 1, 1], 2)
        own_logits = own_logits + 2 * penalties
        own_blend = (own_logits.softmax(2)[..., None] * own_colors).sum(2).clamp(0.0, 1.05)
        source_weights = torch.cat([own_logits.logsumexp(2, keepdim=True), top_logit - 1, default_logit], 2).softmax(2)
        own_weight, top_weight, default_weight = source_weights.split(1, 2)
        top_color = own_blend[:, SegmentationClass.TOP - 1, None]
        # The skin's default has the observed brightness and gives only a hue, so that it lightens nobody's skin.
        skin_gain = own_blend[:, :1].mean(2, keepdim=True) / self.out_defaults[0].mean()
        defaults = self.out_defaults * functional.pad(skin_gain, (0, 0, 0, FOREGROUND_PART_COUNT - 1), value=1.0)
        albedo: Tensor = own_weight * own_blend + top_weight * top_color + default_weight * defaults
        return albedo
