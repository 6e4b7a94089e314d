"""Discriminators, and adversarial losses with which one backward pass trains both networks."""

import torch
from torch import Tensor, nn
from torch.func import functional_call

from egocast.body.skeleton import JOINT_COUNT
from egocast_engines.body_model import SHAPE_COUNT


def compute_lsgan_losses(discriminator: nn.Module, real: Tensor, generated: Tensor) -> tuple[Tensor, Tensor]:
    """Return the least-squares losses of the generator and the discriminator. Each has gradients only for its own."""
    frozen_parameters = {name: parameter.detach() for name, parameter in discriminator.named_parameters()}
    generator_loss = (functional_call(discriminator, frozen_parameters, generated).float() - 1).square().mean()
    real_loss = (discriminator(real).float() - 1).square().mean()
    generated_loss = discriminator(generated.detach()).float().square().mean()
    return generator_loss, real_loss + generated_loss


def build_patch_discriminator(in_channels: int) -> nn.Module:
    """Build a PatchGAN discriminator with a receptive field of 72 pixels."""
    return nn.Sequential(
        nn.Conv2d(in_channels, 24, kernel_size=4, stride=4),
        nn.LeakyReLU(0.2),
        nn.Conv2d(24, 48, kernel_size=4, stride=2, padding=1),
        nn.LeakyReLU(0.2),
        nn.Conv2d(48, 64, kernel_size=4, stride=2, padding=1),
        nn.LeakyReLU(0.2),
        nn.Conv2d(64, 1, kernel_size=3),
    )


class BodyDiscriminator(nn.Module):
    """An adversarial prior that scores the shape, each joint's rotation, and the whole pose."""

    def __init__(self) -> None:
        super().__init__()
        self.shape = nn.Sequential(nn.Linear(SHAPE_COUNT, 10), nn.ReLU(), nn.Linear(10, 1))
        self.joint = nn.Sequential(nn.Linear(9, 32), nn.ReLU(), nn.Linear(32, 32), nn.ReLU())
        self.out_each = nn.Parameter(0.1 * torch.randn(JOINT_COUNT - 1, 32))
        self.together = nn.Sequential(nn.Linear(32 * (JOINT_COUNT - 1), 128), nn.ReLU(), nn.Linear(128, 1))

    def forward(self, bodies: Tensor) -> Tensor:
        """Map 10 shape coefficients and 23 flattened rotation matrices (B, 217) to scores (B, 25)."""
        joint_features = self.joint(bodies[:, SHAPE_COUNT:].unflatten(1, (-1, 9)))
        joint_scores = (joint_features * self.out_each).sum(2)
        return torch.cat(
            [self.shape(bodies[:, :SHAPE_COUNT]), joint_scores, self.together(joint_features.flatten(1))], 1
        )
