"""Places the two canonical views' cameras for a batch of frames."""

from typing import NamedTuple

import torch
from torch import Tensor

from egocast_engines.tracker.features import HEAD_JOINT_FROM_VIEWS, HEADSET_AXIS_SIGNS
from egocast_training.engine.tensors import TensorSampler, convert_rotvec_to_matrix, get_constant

_MOUNT_OFFSET_STD_M = 0.025, 0.006, 0.02


class Cameras(NamedTuple):
    """The front and back cameras of B frames."""

    rotations: Tensor
    """(B, 2, 3, 3): from each camera's axes to the world's."""
    positions: Tensor
    """(B, 2, 3) in the world."""
    zoom: Tensor
    """(B, 2): the focal length, as a multiple of the canonical view's."""


def vary_mounts(camera_positions: Tensor, probability: float) -> Tensor:
    """Move some cameras (B, 2, 3), in the headset's axes, sideways and away from the head."""
    sampler = TensorSampler(camera_positions.device, len(camera_positions))
    offsets = sampler.sample_normal(2, 3) * get_constant(_MOUNT_OFFSET_STD_M, sampler.device)
    offsets[..., 2] = offsets[..., 2].abs() * get_constant([-1, 1], sampler.device)
    return camera_positions + offsets * sampler.sample_mask(probability, 2, 1)


def mount_cameras(
    head: Tensor, eyes: Tensor, camera_positions: Tensor, rotation_errors: Tensor, zoom: Tensor
) -> Cameras:
    """Attach cameras to heads.

    Args:
        head: (B, 3, 3): the head joint's rotation.
        eyes: (B, 3).
        camera_positions: (B, 2, 3) in the headset's axes.
        rotation_errors: (B, 2, 3): rotation vectors away from the canonical views.
        zoom: (B, 2).
    """
    head = head[:, None]
    rotations = head @ get_constant(HEAD_JOINT_FROM_VIEWS, head.device) @ convert_rotvec_to_matrix(rotation_errors)
    offsets = head @ (camera_positions * get_constant(HEADSET_AXIS_SIGNS, head.device))[..., None]
    return Cameras(rotations, eyes[:, None] + offsets[..., 0], zoom)


def sample_third_person_cameras(head: Tensor, eyes: Tensor, pelvis: Tensor) -> Cameras:
    """Sample cameras that look at the subjects from 0.5 to 4 m away, mostly from the front."""
    sampler = TensorSampler(head.device, len(head))
    x_axis, y_axis, z_axis = torch.eye(3, device=head.device)
    distances = (2.1 * sampler.sample_uniform(1) - 0.7).exp()
    targets = eyes.lerp(pelvis, (distances / 3).clamp_max(1)) + 0.1 * distances * sampler.sample_normal(3)
    backward = sampler.sample_normal(3) * (1 - 0.75 * y_axis) + head[..., 2] * (x_axis + z_axis)
    forward = -torch.nn.functional.normalize(backward, dim=-1)
    right = torch.nn.functional.normalize(torch.linalg.cross(forward, y_axis[None]), dim=-1)
    rotations = torch.stack([right, torch.linalg.cross(forward, right), forward], -1)
    half_turns = torch.pi * sampler.sample_mask(0.4, 2, 1)
    rolls = torch.where(sampler.sample_mask(0.85, 2, 1), half_turns, 2 * torch.pi * sampler.sample_uniform(2, 1))
    positions = targets - forward * distances
    positions[:, 1].clamp_(min=0.2)
    rotations = rotations[:, None] @ convert_rotvec_to_matrix(rolls * z_axis)
    return Cameras(rotations, positions[:, None].expand(-1, 2, 3), 1 + 2 * sampler.sample_uniform(2))


def swap_cameras(cameras: Cameras) -> Cameras:
    """Exchange the front and back cameras, upright or upside down, as a wrongly wired rig would."""
    sampler = TensorSampler(cameras.zoom.device, len(cameras.zoom))
    rolls = sampler.sample_mask(0.5, 1, 1) * get_constant([0, 0, torch.pi], sampler.device)
    rotations = cameras.rotations.flip(1) @ convert_rotvec_to_matrix(rolls + 0.2 * sampler.sample_normal(2, 3))
    return Cameras(rotations, cameras.positions.flip(1), cameras.zoom)
