"""The clothed-shape networks: one predicts a smooth occupancy field, and one displaces the vertices of its surface.

Submodule names are keys in checkpoints, and the parameter names of `forward` are the ONNX input names.
They are `picture` (B, H, W, 9) and `joints` (B, 17, 2), from `OccupancyInput.image_features`, and `points` (B, N, 11),
from `OccupancyInput.compute_point_features`.
"""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from egocast_engines.avatar.geometry import orthographic_views
from egocast_engines.avatar.inference.occupancy_inputs import (
    CONDITIONING_JOINTS,
    IMAGE_CHANNEL_COUNT,
    POINT_CHANNEL_COUNT,
    SILHOUETTE_CHANNEL,
)
from egocast_training.models.backbones import RESNET_STRIDE, ResNet18, normalize_to_nchw
from egocast_training.models.slack_regression import SlackRegression

_WIDTHS = (32, 48, 80, 112)
_CODE_SIZE = 128
_ALIGNED_CHANNELS = 24
_LATENT_SIZE = 16
_MESH_CODE_SIZE = 32
_DISPLACEMENT_SCALE_M = 0.005
_POSTERIOR_POINT_STRIDE = 4
# The channels of `points`. The last three describe the nearest point of the fitted body.
_POSITION = slice(0, 3)
_HEIGHT = 3
_HEIGHT_AND_DISTANCE = slice(3, 5)
_BODY_NORMAL = slice(5, 8)
_BODY_REST_POSITION = slice(8, 11)
_SLACK_WEIGHT = 0.8
_HEATMAP_SIGMA_PX = 2.5


@dataclass(frozen=True)
class OccupancyConfig:
    """The ablation switches of the occupancy network. The first four are from the paper."""

    weighted: bool = False
    """Weight the inside points more in the cross-entropy."""
    latent: bool = False
    """Train as a conditional VAE."""
    dense: bool = False
    """Sample most training points near the surface."""
    joints: bool = False
    """Add joint heatmaps to the image."""
    body: bool = False
    """Add the fitted body, the silhouette and the back view."""
    aligned: bool = False
    """Add pixel-aligned image features to each point."""

    @property
    def threshold(self) -> float:
        """The occupancy probability of the surface."""
        return 0.96 if self.weighted else 0.5


PUBLISHED_CONFIG = OccupancyConfig(weighted=True, latent=True, dense=True, joints=True)
DEFAULT_CONFIG = OccupancyConfig(latent=True, dense=True, joints=True, body=True, aligned=True)


def _render_heatmaps(joints: Tensor) -> Tensor:
    """Return Gaussian heatmaps (B, J, H, W) of the pixel coordinates `joints` (B, J, 2)."""

    def compute_profile(axis: int, size: int) -> Tensor:
        offsets = torch.arange(size).to(joints)[:, None] - joints[:, None, :, axis]
        return (-(offsets / _HEATMAP_SIGMA_PX).square() / 2).exp()

    horizontal = compute_profile(0, orthographic_views.WIDTH_PX)
    vertical = compute_profile(1, orthographic_views.HEIGHT_PX)
    return (3 * vertical[:, :, None] * horizontal[:, None]).permute(0, 3, 1, 2)


def _sample_feature_map(feature_map: Tensor, centered: Tensor) -> Tensor:
    """Sample `feature_map` (B, C, h, w) at positions (B, N, 3) relative to the view's center. Returns (B, N, C)."""
    scale = torch.tensor([2 / orthographic_views.WIDTH_PX, -2 / orthographic_views.HEIGHT_PX]).to(centered)
    grid = centered[:, None, :, :2] * scale * orthographic_views.PX_PER_M
    samples = functional.grid_sample(feature_map, grid, padding_mode="border", align_corners=False)
    return samples[:, :, 0].transpose(1, 2)


class _Encoder(nn.Module):
    """Computes a global image code, and a feature vector for each point."""

    def __init__(self, config: OccupancyConfig) -> None:
        super().__init__()
        self.config = config
        self.trunk = ResNet18(
            (IMAGE_CHANNEL_COUNT if config.body else 3) + config.joints * len(CONDITIONING_JOINTS), _WIDTHS
        )
        self.gather = nn.Linear(
            _WIDTHS[-1] * orthographic_views.HEIGHT_PX * orthographic_views.WIDTH_PX // RESNET_STRIDE**2, _CODE_SIZE
        )
        self.lateral = nn.ModuleList(nn.Conv2d(width, _ALIGNED_CHANNELS, 1) for width in _WIDTHS if config.aligned)
        self.point_channels = (POINT_CHANNEL_COUNT + 2 if config.body else 3) + config.aligned * (_ALIGNED_CHANNELS + 1)

    def forward(self, picture: Tensor, joints: Tensor, points: Tensor) -> tuple[Tensor, Tensor]:
        images = normalize_to_nchw(picture if self.config.body else picture[..., :3])
        if self.config.joints:
            images = torch.cat([images, _render_heatmaps(joints)], 1)
        levels = self.trunk(images)
        centered = points[..., _POSITION] - torch.tensor(orthographic_views.VIEW_CENTER).to(points)
        point_features = [3 * centered]
        if self.config.body:
            distances = points[..., _HEIGHT_AND_DISTANCE]
            point_features += [(8 * distances).tanh(), 2 * (40 * distances).tanh()]
            point_features += [points[..., _BODY_NORMAL], 3 * points[..., _BODY_REST_POSITION] - 1.5]
        if self.config.aligned:
            features = self.lateral[-1](levels[-1])
            for level, lateral in zip(levels[-2::-1], self.lateral[-2::-1], strict=True):
                features = lateral(level) + functional.interpolate(features, scale_factor=2, mode="bilinear")
            point_features.append(_sample_feature_map(features.float(), centered))
            point_features.append(_sample_feature_map(4 * images[:, SILHOUETTE_CHANNEL, None], centered))
        return self.gather(levels[-1].flatten(1)), torch.cat(point_features, 2)


class _ConditionalNorm(nn.Module):
    """Conditional batch normalization, followed by ReLU."""

    def __init__(self, code_size: int, width: int) -> None:
        super().__init__()
        self.norm = nn.BatchNorm1d(width, affine=False, momentum=0.03)
        self.out = nn.Linear(code_size, 2 * width)
        self.out.weight.data *= 0
        self.out.bias.data *= 0

    def forward(self, x: Tensor, code: Tensor) -> Tensor:
        scale, shift = (0.2 * self.out(code)[:, None]).chunk(2, 2)
        return functional.relu(torch.addcmul(shift, self.norm(x.flatten(0, 1)).view_as(x), 1 + scale))


class _Decoder(nn.Module):
    """A residual MLP that predicts one value for each point, conditioned on a code."""

    def __init__(self, input_size: int, code_size: int, width: int, block_count: int) -> None:
        super().__init__()
        self.first = nn.Linear(input_size, width)
        self.out = nn.Linear(width, 1)
        self.norms = nn.ModuleList(_ConditionalNorm(code_size, width) for _ in range(2 * block_count + 1))
        self.layers = nn.ModuleList(nn.Linear(width, width, bias=False) for _ in range(2 * block_count))
        for weight in self.layers[1::2].parameters():
            weight.data *= 0.2

    def forward(self, point_features: Tensor, code: Tensor) -> Tensor:
        x = self.first(point_features)
        for index in range(0, len(self.layers), 2):
            hidden = self.layers[index](self.norms[index](x, code))
            x = x + self.layers[index + 1](self.norms[index + 1](hidden, code))
        values: Tensor = self.out(self.norms[-1](x, code))[..., 0].float()
        return values


class _PointNet(nn.Module):
    """Encodes a point set (B, N, C) as one vector, by max pooling."""

    def __init__(self, input_size: int, output_size: int) -> None:
        super().__init__()
        self.each = nn.Sequential(nn.Linear(input_size, 32), nn.ReLU(), nn.Linear(32, 64))
        self.out = nn.Linear(64, output_size)

    def forward(self, points: Tensor) -> Tensor:
        code: Tensor = self.out(self.each(points).amax(1))
        return code


class OccupancyNetwork(nn.Module):
    """Predicts whether each point is inside the clothed subject."""

    def __init__(self, config: OccupancyConfig = DEFAULT_CONFIG) -> None:
        super().__init__()
        self.config = config
        self.encode = _Encoder(config)
        self.posterior = _PointNet(4, 2 * _LATENT_SIZE)
        self.decode = _Decoder(self.encode.point_channels, _CODE_SIZE + _LATENT_SIZE, width=48, block_count=5)

    def compute_logits_and_kl(
        self, picture: Tensor, joints: Tensor, points: Tensor, is_inside: Tensor | None
    ) -> tuple[Tensor, Tensor]:
        """Return the logits (B, N) and the KL divergence. With the labels `is_inside`, the latent code is sampled."""
        code, point_features = self.encode(picture, joints, points)
        latent = divergence = torch.zeros_like(code[:, :_LATENT_SIZE])
        if self.config.latent and is_inside is not None:
            labeled_points = torch.cat([points[..., _POSITION], is_inside[..., None]], 2)[:, ::_POSTERIOR_POINT_STRIDE]
            mean, log_std = (0.1 * self.posterior(labeled_points).float()).chunk(2, 1)
            latent = mean + log_std.exp() * torch.randn_like(mean)
            divergence = (mean.square() + (2 * log_std).exp() - 1) / 2 - log_std
        return 2 * self.decode(point_features, torch.cat([code, 0.3 * latent.to(code.dtype)], 1)), divergence.sum(
            1
        ).mean()

    def forward(self, picture: Tensor, joints: Tensor, points: Tensor) -> Tensor:
        """Return (B, N) values that are positive inside and zero on the surface."""
        threshold = torch.tensor(self.config.threshold).logit().item()
        return self.compute_logits_and_kl(picture.float(), joints, points, None)[0] - threshold


class DisplacementNetwork(nn.Module):
    """Predicts the surface detail that the occupancy network lacks."""

    def __init__(self, config: OccupancyConfig = DEFAULT_CONFIG) -> None:
        super().__init__()
        self.encode = _Encoder(config)
        self.summarise = _PointNet(3, _MESH_CODE_SIZE)
        self.decode = _Decoder(self.encode.point_channels, _CODE_SIZE + _MESH_CODE_SIZE, width=32, block_count=10)

    def forward(self, picture: Tensor, joints: Tensor, points: Tensor) -> Tensor:
        """Return (B, N) displacements along the normals, in meters. `points` must cover the whole smooth mesh."""
        code, point_features = self.encode(picture.float(), joints, points)
        values: Tensor = _DISPLACEMENT_SCALE_M * self.decode(
            point_features, torch.cat([code, self.summarise(points[..., _POSITION])], 1)
        )
        return values


class DisplacementExportWrapper(nn.Module):
    """Has the inputs of displacer.onnx. For a headset, it blends the displaced surface with the regressed slack."""

    def __init__(self, model: DisplacementNetwork, slack: SlackRegression) -> None:
        super().__init__()
        self.model = model
        self.slack = slack

    def forward(self, picture: Tensor, joints: Tensor, points: Tensor, region_stats: Tensor) -> Tensor:
        """Return (B, N) displacements in meters. `region_stats` is zero unless the views are a headset's T-pose."""
        displacements_m: Tensor = self.model(picture, joints, points)
        offsets_m: Tensor = self.slack(region_stats, points[..., _BODY_REST_POSITION], points[..., _BODY_NORMAL])
        weights = _SLACK_WEIGHT * region_stats.flatten(1).amax(1, keepdim=True).clamp_max(1.0)
        return displacements_m + weights * (offsets_m - points[..., _HEIGHT] - displacements_m)
