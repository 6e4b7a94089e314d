"""Mesh recovery: from a third-person front view to 72 pose, 10 shape and 3 camera values, by iterative regression.

Submodule names are keys in checkpoints, and the parameter names of `forward` are the ONNX input names.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from egocast.body.skeleton import (
    ANCESTOR_MATRIX,
    JOINT_COUNT,
    PARENT_OR_SELF,
    PARENTS,
    SHOULDERS,
)
from egocast_engines.avatar.geometry import orthographic_views
from egocast_engines.body_model import SHAPE_COUNT, load_body_model
from egocast_training.models.backbones import RESNET_STRIDE, ResNet18, normalize_to_nchw

OUTPUT_SIZES = [3 * JOINT_COUNT, SHAPE_COUNT, 3]
"""The sizes of the pose, shape and camera parts of the output."""
_WIDTHS = (24, 48, 80, 112)
_CODE_SIZE = 320
_ITERATION_COUNT = 3
_UPDATE_SCALE = 0.3
_SKEW_BASIS = torch.linalg.cross(torch.eye(3)[:, None], torch.eye(3)[None]).transpose(1, 2).flatten(1)


class MeshRecoveryNetwork(nn.Module):
    """Regresses a weak-perspective camera (s, x, y), which projects a joint to (1 + s) × (joint - pelvis) + (x, y)."""

    def __init__(self) -> None:
        super().__init__()
        self.encode = ResNet18(3, _WIDTHS)
        self.gather = nn.Linear(
            _WIDTHS[-1] * orthographic_views.HEIGHT_PX * orthographic_views.WIDTH_PX // RESNET_STRIDE**2, _CODE_SIZE
        )
        self.regress = nn.Sequential(
            nn.Linear(_CODE_SIZE + sum(OUTPUT_SIZES), _CODE_SIZE),
            nn.SiLU(),
            nn.Linear(_CODE_SIZE, _CODE_SIZE),
            nn.SiLU(),
        )
        self.out = nn.Linear(_CODE_SIZE, sum(OUTPUT_SIZES))
        self.out.weight.data *= 0.05
        self.out_start = nn.Parameter(torch.zeros(sum(OUTPUT_SIZES)))
        # The initial estimate has lowered arms, and the pelvis 0.9 m above the floor.
        self.out_start.data[[3 * SHOULDERS[0] + 2, 3 * SHOULDERS[1] + 2, -1]] = torch.tensor([-0.9, 0.9, 0.9])

    def forward(self, view: Tensor) -> Tensor:
        """Map front views (B, H, W, 3), from 0 to 255, to parameters (B, 85)."""
        code = self.gather(self.encode(3 * normalize_to_nchw(view))[-1].flatten(1)).float()
        values = self.out_start + torch.zeros_like(code[:, :1])
        for _ in range(_ITERATION_COUNT):
            values = values + _UPDATE_SCALE * self.out(self.regress(torch.cat([code, values], 1))).float()
        return values


def convert_rotvecs_to_matrices(rotvecs: Tensor) -> Tensor:
    """Convert rotation vectors (..., 3) to matrices (..., 3, 3) by Rodrigues' formula."""
    angle = (rotvecs.square().sum(-1) + 1e-8).sqrt()[..., None, None]
    skew = (rotvecs @ _SKEW_BASIS.to(rotvecs)).unflatten(-1, (3, 3)) / angle
    matrices: Tensor = torch.eye(3).to(skew) + angle.sin() * skew + (1 - angle.cos()) * skew @ skew
    return matrices


def compute_joint_positions(local_rotations: Tensor, betas: Tensor) -> Tensor:
    """Return the joints (B, 24, 3) relative to the pelvis, from `local_rotations` (B, 24, 3, 3) and `betas` (B, 10)."""
    basis = torch.tensor(load_body_model().landmark_basis[:JOINT_COUNT]).to(betas)
    rest_joints = torch.einsum("jck,bk->bjc", basis, functional.pad(betas, (1, 0), value=1))
    global_rotations = list(local_rotations.unbind(1))
    for joint in range(1, JOINT_COUNT):
        global_rotations[joint] = global_rotations[PARENTS[joint]] @ global_rotations[joint]
    bones = (
        torch.stack(global_rotations, 1)[:, PARENT_OR_SELF] @ (rest_joints - rest_joints[:, PARENT_OR_SELF])[..., None]
    )
    return torch.tensor(ANCESTOR_MATRIX).to(betas) @ bones[..., 0]
