"""Predicts how far the clothes stand off the tracked body from the headset's silhouettes.

The translated views hardly tell tight clothes from loose ones, but the silhouettes do. The model is linear, and is
fitted in closed form, because a larger one overfits a thousand subjects.
"""

import numpy as np
import torch
from torch import Tensor, nn

from egocast_engines.avatar.geometry.posed_body import load_surface_points
from egocast_engines.avatar.observation.region_stats import REGION_STATS_SHAPE

_BASIS_COUNT = 48
_BASIS_RADIUS_M = 0.055
_NORMAL_SCALE_M = 0.07
_RIDGE_WEIGHT = 3
"""Relative to the mean squared norm of the centered features."""


def _embed_patches(template_positions: Tensor, normals: Tensor) -> Tensor:
    """Return coordinates (..., 3) in which left and right coincide, and the front and the back are apart."""
    return torch.cat([template_positions[..., :2].abs(), _NORMAL_SCALE_M * normals[..., 2:]], -1) / _BASIS_RADIUS_M


def _compute_class_fractions(region_stats: Tensor) -> Tensor:
    return (region_stats / (region_stats.sum(-1, keepdim=True) + 1)).flatten(1)


class SlackRegression(nn.Module):
    """Maps `region_stats` to the coefficients of radial basis functions over the body's surface."""

    def __init__(self) -> None:
        super().__init__()
        self.regress = nn.Linear(int(np.prod(REGION_STATS_SHAPE)), _BASIS_COUNT)
        point_set = load_surface_points()
        patch_arrays = (point_set.template_positions, point_set.normals)
        self._patches = _embed_patches(
            *(torch.tensor(array[: point_set.patch_count]).float() for array in patch_arrays)
        )
        # Each center is the patch that is furthest from the earlier ones.
        centers = self._patches[:1]
        while len(centers) < _BASIS_COUNT:
            centers = torch.cat([centers, self._patches[torch.cdist(self._patches, centers).amin(1).argmax(), None]])
        self.centers: Tensor
        self.register_buffer("centers", centers, persistent=False)

    def _evaluate_basis(self, coordinates: Tensor) -> Tensor:
        return (coordinates @ self.centers.T - self.centers.square().sum(1) / 2).softmax(-1)

    @torch.no_grad()
    def fit_offsets(self, region_stats: Tensor, offsets_m: Tensor) -> None:
        """Fit the weights by ridge regression to N subjects' `offsets_m` (N, patches), along the patches' normals."""
        basis = self._evaluate_basis(self._patches)
        targets = torch.linalg.solve(basis.T @ basis + 0.1 * torch.eye(_BASIS_COUNT), basis.T @ offsets_m.T).T
        features = _compute_class_fractions(region_stats)
        centered = features - features.mean(0)
        penalty = _RIDGE_WEIGHT * centered.square().sum(1).mean() * torch.eye(centered.shape[1])
        weights = torch.linalg.solve(centered.T @ centered + penalty, centered.T @ (targets - targets.mean(0)))
        self.regress.weight.copy_(weights.T)
        self.regress.bias.copy_(targets.mean(0) - features.mean(0) @ weights)

    def forward(self, region_stats: Tensor, template_positions: Tensor, normals: Tensor) -> Tensor:
        """Return offsets (B, N) in meters, at `template_positions` with `normals`, each (B, N, 3) in the T-pose."""
        coefficients: Tensor = self.regress(_compute_class_fractions(region_stats))
        return (self._evaluate_basis(_embed_patches(template_positions, normals)) @ coefficients[..., None])[..., 0]
