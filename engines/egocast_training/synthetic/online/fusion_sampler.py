"""Presents recorded sequences to the fusion networks as headsets would: with any inputs, which come and go."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import ArrayLike
from torch import Tensor

from egocast.body.skeleton import HEAD, WRISTS
from egocast.devices.tracking import DEFAULT_HEAD_TRANSFORM
from egocast_engines.tracker.features import (
    INITIAL_STEP_S,
    Detections,
    TrackerInputs,
    build_features,
    compute_world_from_heading,
    estimate_head_tilt,
    saturate_probability,
)
from egocast_engines.tracker.keypoints import KEYPOINT_COUNT, MIRRORED_KEYPOINTS
from egocast_training.engine.tensors import TensorSampler, convert_rotvec_to_matrix, get_constant, select_rows
from egocast_training.engine.trainer import TensorDict
from egocast_training.motion.clip import MIRRORED_JOINTS
from egocast_training.synthetic.online.sequence_source import STEP_COUNT

_INPUT_PERCENTAGES = {
    # (front camera, back camera, wrists)
    (1, 1, 0): 60, (1, 1, 1): 6, (1, 0, 0): 14, (1, 0, 1): 3,
    (0, 1, 0): 3, (0, 1, 1): 2, (0, 0, 1): 9, (0, 0, 0): 3,
}  # fmt: skip
_INPUT_TABLE = np.repeat(list(_INPUT_PERCENTAGES), list(_INPUT_PERCENTAGES.values()), 0)
_NO_TRACKING_PROBABILITY, _ORIENTATION_ONLY_PROBABILITY = 0.12, 0.06
_OUTAGE_PROBABILITY = 0.06
_WRONG_FLOOR_PROBABILITY = 0.012
_NO_GRAVITY_PROBABILITY = 0.025
"""Detectors that were fine-tuned with version 0.1 have no gravity output."""

_MIRROR_SIGNS = np.array([-1, 1, 1])
_MIRROR_RULES: dict[str, tuple[ArrayLike, int, list[int] | None]] = {
    # The signs of the last axes, the axis that lists left and right, and its mirrored order.
    "global_rotations": (np.outer(_MIRROR_SIGNS, _MIRROR_SIGNS), 2, MIRRORED_JOINTS),
    "joints": (_MIRROR_SIGNS, 2, MIRRORED_JOINTS),
    "eyes": (_MIRROR_SIGNS, 0, None),
    "contacts": (1, 2, [1, 0, 3, 2]),
    "previous_head": (np.outer(_MIRROR_SIGNS, _MIRROR_SIGNS), 0, None),
    "previous_eyes": (_MIRROR_SIGNS, 0, None),
    "previous_wrists": (_MIRROR_SIGNS, 2, [1, 0]),
    "camera_positions": (_MIRROR_SIGNS, 0, None),
    "keypoints": ([-1, 1, 1, 1, 1], 3, MIRRORED_KEYPOINTS),
    "gravity": ([-1, 1, 1, 1, 1], 0, None),
}


class FusionBatch(NamedTuple):
    """The inputs and ground truth of B sequences of T steps.

    Without a tracked position the eyes are fixed, without a tracked orientation the head's heading is fixed, and the
    ground truth is moved to match.
    """

    features: Tensor
    heading: Tensor
    eyes: Tensor
    step_s: Tensor
    """These four are the arguments of `PoseFusionNetwork.forward`."""
    has_head_position: Tensor
    has_head_orientation: Tensor
    is_rig_wrong: Tensor
    """These three are (B,)."""
    front_view_weight: Tensor
    """(B, T)."""
    global_rotations: Tensor
    """(B, T, 24, 3, 3)."""
    joints: Tensor
    """(B, T, 24, 3)."""
    contacts: Tensor
    """(B, T, 4)."""
    betas: Tensor
    """(B, 10)."""


def _mirror_sequences(sequences: TensorDict, mask: Tensor) -> None:
    for name, (signs, axis, order) in _MIRROR_RULES.items():
        mirrored = sequences[name] * get_constant(signs, mask.device)
        if order is not None:
            mirrored = mirrored.index_select(axis, get_constant(order, mask.device, torch.int64))
        sequences[name] = select_rows(mask, mirrored, sequences[name])


def _sample_availability(sampler: TensorSampler) -> Tensor:
    """Return (B, T, 2): 1, except during the one outage that a few inputs have."""
    bounds = (sampler.sample_uniform(1, 2, 2) * 5 / 3 - 1 / 3) * STEP_COUNT
    steps = torch.arange(STEP_COUNT, device=sampler.device)[:, None]
    is_within_bounds = (steps >= bounds.amin(-1)) & (steps < bounds.amax(-1))
    return 1 - (is_within_bounds & sampler.sample_mask(_OUTAGE_PROBABILITY, 1, 2)).float()


def _perturb_detections(sequences: TensorDict, has_cameras: Tensor, sampler: TensorSampler) -> Detections:
    """Add the constant and the flickering errors that unfamiliar people, cameras and int8 arithmetic cause."""
    points, log_errors = sequences["keypoints"].split([3, 2], -1)
    flicker = sampler.sample_uniform(1, 1, 1, 1)
    log_errors = log_errors + 0.1 * sampler.sample_normal(1, 2, 1, 1)
    log_errors += 0.06 * flicker * sampler.sample_normal(STEP_COUNT, 2, KEYPOINT_COUNT, 1)
    noise = 0.22 * flicker.square() * sampler.sample_normal(STEP_COUNT, 2, KEYPOINT_COUNT, 3)
    noise += 0.35 * sampler.sample_uniform(1, 1, 1, 1) * sampler.sample_normal(1, 2, KEYPOINT_COUNT, 3)
    lateral_errors, distance_errors = log_errors.clamp_max(-1).exp().split(1, -1)
    distances = points.norm(dim=-1, keepdim=True)
    points = points * (1 + distance_errors * noise[..., 2:] + 0.012 * sampler.sample_normal(1, 2, 1, 1))
    points[..., :2] += distances * lateral_errors * noise[..., :2]
    points += 0.007 * sampler.sample_uniform(1, 1, 1, 1) * sampler.sample_normal(1, 1, KEYPOINT_COUNT, 3)
    points += 0.003 * sampler.sample_normal(1, 2, KEYPOINT_COUNT, 3)

    gravity = sequences["gravity"] + 0.005 * sampler.sample_normal(STEP_COUNT, 2, 5)
    gravity += 0.08 * sampler.sample_uniform(1, 1, 1) ** 3 * sampler.sample_normal(1, 2, 5)
    view_weights = saturate_probability(sequences["person"]) * has_cameras[:, None] * _sample_availability(sampler)
    gravity_weights = view_weights * ~sampler.sample_mask(_NO_GRAVITY_PROBABILITY, 1, 1)
    return Detections(points, log_errors, view_weights, gravity, gravity_weights)


def _sample_floor_errors(eye_height_m: Tensor, has_position: Tensor, sampler: TensorSampler) -> tuple[Tensor, Tensor]:
    """Return the error (B,) of the tracked height, and whether it is large, as with an origin at eye level."""
    is_wrong = sampler.sample_mask(_WRONG_FLOOR_PROBABILITY) & has_position
    large_errors = torch.where(sampler.sample_mask(0.4), -eye_height_m, 0.3 * sampler.sample_normal())
    return 0.008 * sampler.sample_normal() + is_wrong * large_errors, is_wrong


@torch.no_grad()
def build_fusion_batch(sequences: TensorDict, uses_accurate_detector: Tensor) -> FusionBatch:
    """Augment B rows of `DetectionRecorder.record_group`, each with the front detector that the mask (B,) selects."""
    device, sequences = uses_accurate_detector.device, dict(sequences)
    sampler = TensorSampler(device, len(uses_accurate_detector))
    for key in ("keypoints", "gravity", "person"):
        front = select_rows(uses_accurate_detector, sequences[f"front_accurate/{key}"], sequences[f"front/{key}"])
        sequences[key] = torch.stack([front, sequences[f"back/{key}"]], 2)
    _mirror_sequences(sequences, sampler.sample_mask(0.5))

    has_cameras, has_wrists = get_constant(_INPUT_TABLE, device)[sampler.sample_indices(len(_INPUT_TABLE))].split(2, 1)
    is_untracked, is_orientation_only = sampler.sample_exclusive_masks(
        _NO_TRACKING_PROBABILITY, _ORIENTATION_ONLY_PROBABILITY
    )
    has_any_camera = has_cameras.any(1)
    has_orientation = ~(is_untracked & has_any_camera)
    has_position = has_orientation & ~(is_orientation_only & (has_any_camera | (has_wrists[:, 0] == 0)))
    has_wrists = (has_wrists * has_position[:, None])[:, None] * _sample_availability(sampler)
    detections = _perturb_detections(sequences, has_cameras, sampler)

    identity, true_eyes = get_constant(np.eye(3), device), sequences["eyes"]
    true_head = sequences["global_rotations"][:, :, HEAD]
    true_heading = compute_world_from_heading(true_head, torch)
    alignment = select_rows(has_orientation, identity, true_heading.mT)
    eyes = select_rows(has_position, true_eyes, get_constant(DEFAULT_HEAD_TRANSFORM.position, device))
    rotations = alignment[:, :, None] @ sequences["global_rotations"]
    joints = (sequences["joints"] - true_eyes[:, :, None]) @ alignment.mT + eyes[:, :, None]

    floor_errors, is_floor_wrong = _sample_floor_errors(sequences["eye_height_m"], has_position, sampler)
    origin_errors = floor_errors[:, None, None] * identity[1]
    wrist_errors = origin_errors[:, :, None] + 0.005 * sampler.sample_normal(1, 2, 3)
    standing_height_m = (
        sequences["eye_height_m"] * (0.992 + 0.012 * sampler.sample_normal()) * sampler.sample_mask(0.65)
    )
    wrist_indices = get_constant(WRISTS, device, torch.int64)
    current = TrackerInputs(
        **vars(detections),
        head=select_rows(has_orientation, true_head, estimate_head_tilt(detections, torch)),
        eyes=true_eyes + origin_errors,
        has_head_position=has_position[:, None].expand(-1, STEP_COUNT).float(),
        has_head_orientation=has_orientation[:, None].expand(-1, STEP_COUNT).float(),
        max_eye_height_m=(true_eyes[..., 1].cummax(1).values - 0.01).maximum(standing_height_m[:, None])
        + floor_errors[:, None],
        wrists=joints[:, :, wrist_indices] + wrist_errors,
        has_wrists=has_wrists,
        wrist_rotations=rotations[:, :, wrist_indices]
        @ convert_rotvec_to_matrix(0.07 * sampler.sample_normal(1, 2, 3)),
        has_wrist_rotations=has_wrists * sampler.sample_mask(0.45, 1, 1),
        camera_positions=sequences["camera_positions"][:, None],
    )
    previous = replace(
        current,
        head=sequences["previous_head"],
        eyes=sequences["previous_eyes"] + origin_errors,
        wrists=sequences["previous_wrists"] + wrist_errors,
        has_wrists=torch.cat([has_wrists[:, :1], has_wrists[:, :-1]], 1),
    )
    time_scales = (0.06 * sampler.sample_normal(1)).exp()
    step_s = sequences["step_s"] * time_scales
    step_s[:, 0] = INITIAL_STEP_S
    heading = select_rows(has_orientation, true_heading, identity)
    return FusionBatch(
        features=build_features(current, previous, sequences["camera_step_s"] * time_scales, heading, torch),
        heading=heading,
        eyes=eyes,
        step_s=step_s,
        has_head_position=has_position,
        has_head_orientation=has_orientation,
        is_rig_wrong=sequences["is_rig_wrong"] | is_floor_wrong,
        front_view_weight=detections.person_probability[..., 0],
        global_rotations=rotations,
        joints=joints,
        contacts=sequences["contacts"],
        betas=sequences["betas"],
    )
