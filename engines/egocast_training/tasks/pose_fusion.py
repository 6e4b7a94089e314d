"""The fusion networks' losses, and their training on the trained detectors' outputs."""

from collections.abc import Iterator, Mapping
from functools import cache
from itertools import count
from typing import ClassVar

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from egocast.body.skeleton import (
    ANCESTOR_MATRIX,
    ANKLES,
    ELBOWS,
    HEAD,
    JOINT_COUNT,
    KNEES,
    PARENT_OR_SELF,
    TOES,
    WRISTS,
)
from egocast_engines.body_model import load_body_model
from egocast_engines.tracker.features import INITIAL_STEP_S
from egocast_engines.tracker.fusion import LIMB_TARGET_JOINTS, SCORED_JOINTS
from egocast_engines.tracker.ik_solver import PREDICTED_JOINT_COUNT
from egocast_training.engine.tensors import TensorSampler, get_constant
from egocast_training.engine.trainer import TensorDict
from egocast_training.models.keypoint_detector import KeypointDetector
from egocast_training.models.pose_fusion import (
    FusionOutputs,
    PoseFusionNetwork,
    decode_pose_vectors,
    normalize_columns,
)
from egocast_training.synthetic.online.detection_recorder import DetectionRecorder
from egocast_training.synthetic.online.fusion_sampler import FusionBatch, build_fusion_batch
from egocast_training.synthetic.online.sequence_pool import RingBuffer, SequencePool
from egocast_training.synthetic.online.sequence_source import SequenceSource

_BATCH_SIZES = {"cpu": 16, "cuda": 256}
_BATCHES_PER_CHUNK = 8
"""Batches are built together, which divides the number of kernel launches."""
_RECORDED_SEQUENCE_CAPACITIES = {"cpu": 2**14, "cuda": 2**17}
_STEPS_PER_RECORDED_GROUP = {"cpu": 8, "cuda": 2}
_FIRST_SEED = 1 << 40
"""Beyond the seeds on which the detectors were trained."""
_ACCURATE_DETECTOR_PROBABILITY = 0.7
"""The network that looks ahead also serves the fast detector, so it trains on the outputs of both."""

POINT_JOINTS = [*range(PREDICTED_JOINT_COUNT), *LIMB_TARGET_JOINTS, *TOES]
"""The joint of each point that `compute_served_points` returns."""
_POINT_WEIGHTS = np.full(PREDICTED_JOINT_COUNT, 0.4)
_POINT_WEIGHTS[SCORED_JOINTS] = 1.0
_POINT_WEIGHTS[ELBOWS + KNEES] = 1.1
_POINT_WEIGHTS[WRISTS + ANKLES + TOES] = 0.7
_POINT_WEIGHTS = np.append(_POINT_WEIGHTS, np.repeat([2.0, 1.3, 0.6, 0.6, 1.0], 2))
_POINT_WEIGHTS /= _POINT_WEIGHTS.mean()
_REFERENCE_STEP_S = 1 / 30
_WRONG_RIG_WEIGHT = 0.1
_LOSS_WEIGHTS = {
    "position": 10,
    "velocity": 15,
    "foot_slide": 20,
    "jerk": 13,
    "arm_direction": 2,
    "rotation": 0.8,
    "shape": 5,
    "contact": 0.12,
    "expected_error": 0.08,
}


def _find_target_points(joints: list[int]) -> list[int]:
    return [POINT_JOINTS.index(joint, PREDICTED_JOINT_COUNT) for joint in joints]


_FOOT_POINTS = _find_target_points(ANKLES + TOES)
_ARM_POINTS = ELBOWS + _find_target_points(ELBOWS + WRISTS + WRISTS)
_SCORED_POINTS = [joint for joint in SCORED_JOINTS if joint not in WRISTS + ANKLES + TOES]
_SCORED_POINTS += _find_target_points(WRISTS + ANKLES + TOES)


def _select_points(values: Tensor, indices: list[int]) -> Tensor:
    return values.index_select(-1, get_constant(indices, values.device, torch.int64))


def _compute_lengths(vectors: Tensor) -> Tensor:
    """Map (B, T, 3, N) to (B, T, N), with a finite gradient at zero."""
    return (vectors.square().sum(2) + 1e-9).sqrt()


@cache
def _get_kinematic_basis(device: torch.device) -> Tensor:
    """Return (11, 3 * 22, 22): each joint's offset from the eyes along each joint's axes, linear in (1, betas)."""
    landmarks, parents = load_body_model().landmark_basis, PARENT_OR_SELF[:PREDICTED_JOINT_COUNT]
    bones = landmarks[:PREDICTED_JOINT_COUNT] - landmarks[parents]
    paths_from_head = (ANCESTOR_MATRIX - ANCESTOR_MATRIX[HEAD])[:PREDICTED_JOINT_COUNT, :PREDICTED_JOINT_COUNT]
    basis = np.einsum("bas,bp,jb->sapj", bones, np.eye(PREDICTED_JOINT_COUNT)[parents], paths_from_head)
    basis[:, :, HEAD] += (landmarks[HEAD] - landmarks[JOINT_COUNT]).T[..., None]
    return get_constant(basis, device).flatten(1, 2)


def compute_served_points(vectors: Tensor, betas: Tensor, batch: FusionBatch) -> Tensor:
    """Approximate the served pose, for the skeleton of `betas` (B, 10).

    Returns:
        (B, T, 3, 32): the joints by forward kinematics from the eyes, the limb targets, and the toes, placed from the
        ankles' targets. A tracked head rotation replaces the predicted one.
    """
    device = vectors.device
    axes, limb_targets = decode_pose_vectors(vectors)
    coefficients = functional.pad(betas, (1, 0), value=1)
    is_head = torch.arange(PREDICTED_JOINT_COUNT, device=device) == HEAD
    is_tracked = is_head & batch.has_head_orientation[:, None, None, None]
    tracked_axes = batch.global_rotations[:, :, HEAD].split(1, -1)
    columns = [torch.where(is_tracked, *pair) for pair in zip(tracked_axes, axes, strict=True)]
    offsets = torch.cat(columns, -1).flatten(1, 2) @ torch.tensordot(coefficients, _get_kinematic_basis(device), 1)
    joints = torch.unflatten(offsets, 1, (-1, 3)) + batch.eyes[..., None]

    landmarks = load_body_model().landmark_basis
    foot_bones = torch.tensordot(coefficients, get_constant((landmarks[TOES] - landmarks[ANKLES]).T, device), 1)
    toes = _select_points(limb_targets, [LIMB_TARGET_JOINTS.index(ankle) for ankle in ANKLES])
    for axis, lengths in zip(axes, foot_bones.unbind(1), strict=True):
        toes = toes + _select_points(axis, ANKLES) * lengths[:, None, None]
    return torch.cat([joints, limb_targets, toes], -1)


def compute_fusion_losses(outputs: FusionOutputs, batch: FusionBatch) -> TensorDict:
    """Return `loss`, and `error_mm`: the mean error of the scored joints."""
    device = batch.step_s.device
    # The first steps count less, since the memory is still empty.
    time_weights = (0.15 + (batch.step_s.cumsum(1) - INITIAL_STEP_S) / 0.7).clamp_max(1)
    step_weights = time_weights * torch.where(batch.is_rig_wrong, _WRONG_RIG_WEIGHT, 1)[:, None]
    step_weights = step_weights / step_weights.sum()

    def compute_mean(values: Tensor) -> Tensor:
        """Average (B, T', N), whose steps are the last T' of each sequence."""
        return (values.mean(-1) * step_weights[:, -values.shape[1] :]).sum()

    mean_betas = (outputs.betas * time_weights[..., None]).sum(1) / time_weights.sum(1, keepdim=True)
    true_points = _select_points(batch.joints.mT, POINT_JOINTS)
    errors = compute_served_points(outputs.vectors, mean_betas, batch) - true_points
    distances, point_weights = _compute_lengths(errors), get_constant(_POINT_WEIGHTS, device)
    scored_errors = _select_points(distances, _SCORED_POINTS).mean(-1)

    relative_rates = (_REFERENCE_STEP_S / batch.step_s[:, 1:, None]).clamp_max(2)
    velocity_errors = _compute_lengths(errors.diff(dim=1)) * relative_rates
    is_planted = batch.contacts[:, 1:] * batch.contacts[:, :-1] * batch.has_head_position[:, None, None]
    jerk_rates = relative_rates.unfold(1, 3, 1).amin(-1)
    jerk_errors = _compute_lengths(errors.diff(n=3, dim=1)) * (jerk_rates**1.5 * (jerk_rates > 0.4))

    # The error of an arm is mostly in its distance, but that of its direction is what shows on the camera's image.
    arm_errors = _select_points(errors, _ARM_POINTS)
    rays = normalize_columns(_select_points(true_points, _ARM_POINTS) - batch.eyes[..., None])
    lateral_errors = _compute_lengths(arm_errors - rays * (rays * arm_errors).sum(2, keepdim=True))

    true_axes = batch.global_rotations[:, :, :PREDICTED_JOINT_COUNT, :, :2].movedim(2, -1).flatten(3)
    betas_errors = outputs.betas - batch.betas[:, None]
    frontal_basis = get_constant(load_body_model().landmark_basis[:, :2, 1:], device).flatten(0, 1)
    contact_losses = functional.binary_cross_entropy_with_logits(
        outputs.contact_logits, batch.contacts, reduction="none"
    )
    terms = {
        "position": compute_mean(distances * point_weights),
        "velocity": compute_mean(velocity_errors * point_weights),
        "foot_slide": compute_mean(_select_points(velocity_errors, _FOOT_POINTS) * is_planted),
        "jerk": compute_mean(jerk_errors * point_weights),
        "arm_direction": compute_mean(lateral_errors * batch.front_view_weight[..., None]),
        "rotation": compute_mean(_compute_lengths(outputs.vectors[..., : true_axes.shape[-1]] - true_axes)),
        "shape": compute_mean((betas_errors @ frontal_basis.T).abs()) + 0.004 * compute_mean(betas_errors.square()),
        "contact": compute_mean(contact_losses),
        "expected_error": functional.smooth_l1_loss(outputs.log_error, scored_errors.detach().log(), beta=0.3),
    }
    loss = torch.stack([_LOSS_WEIGHTS[name] * value for name, value in terms.items()]).sum()
    return {"loss": loss, "error_mm": 1000 * compute_mean(scored_errors[..., None])}


def _run_network(network: PoseFusionNetwork, batch: FusionBatch) -> FusionOutputs:
    """Run on whole sequences. A network that can look ahead does so for the first half of them."""
    inputs, look_ahead = (batch.features, batch.heading, batch.eyes, batch.step_s), None
    if network.config.supports_look_ahead:
        look_ahead = network.compute_look_ahead(*(values.chunk(2)[0] for values in inputs))
        look_ahead = torch.cat([look_ahead, torch.zeros_like(look_ahead)])
    outputs: FusionOutputs = network(*inputs, look_ahead)
    return outputs


class PoseFusionTask:
    """Trains each of `networks` on its own batch, from a buffer to which newly recorded sequences are added."""

    supports_cuda_graph: ClassVar[bool] = True

    def __init__(
        self,
        networks: Mapping[str, PoseFusionNetwork],
        detectors: Mapping[str, KeypointDetector],
        source: SequenceSource,
    ) -> None:
        self._networks = networks
        self._detectors = detectors
        self._source = source

    def _sample_chunk(self, recordings: RingBuffer) -> TensorDict:
        """Return the tensors of `_BATCHES_PER_CHUNK` batches, along a new first axis."""
        sampler = TensorSampler(recordings.device, _BATCHES_PER_CHUNK * _BATCH_SIZES[recordings.device.type])
        chunk = {}
        for name, network in self._networks.items():
            indices = sampler.sample_indices(len(recordings))
            sequences = {key: values[indices] for key, values in recordings.tensors.items()}
            is_accurate = sampler.sample_mask(_ACCURATE_DETECTOR_PROBABILITY * network.config.supports_look_ahead)
            for key, values in build_fusion_batch(sequences, is_accurate)._asdict().items():
                chunk[f"{name}/{key}"] = values.unflatten(0, (_BATCHES_PER_CHUNK, -1))
        return chunk

    def iterate_batches(self, first_step: int, device: torch.device) -> Iterator[TensorDict]:
        """See `Task.iterate_batches`. Keys are `NETWORK/FIELD`, for each field of `FusionBatch`."""
        pool = SequencePool(self._source, 1, _FIRST_SEED + first_step, device)
        recorder = DetectionRecorder(pool, self._detectors)
        recordings = RingBuffer(_RECORDED_SEQUENCE_CAPACITIES[device.type], device)
        for step in count():
            if not step or (step % _STEPS_PER_RECORDED_GROUP[device.type] == 0 and pool.is_group_ready()):
                recordings.add_rows(recorder.record_group())
            if step % _BATCHES_PER_CHUNK == 0:
                chunk = self._sample_chunk(recordings)
            yield {key: values[step % _BATCHES_PER_CHUNK] for key, values in chunk.items()}

    def compute_losses(self, batch: TensorDict) -> TensorDict:
        """See `Task.compute_losses`."""
        losses, errors_mm = [], {}
        for name, network in self._networks.items():
            network_batch = FusionBatch(*(batch[f"{name}/{key}"] for key in FusionBatch._fields))
            outputs = _run_network(network, network_batch)
            with torch.autocast(outputs.vectors.device.type, enabled=False):
                terms = compute_fusion_losses(outputs, network_batch)
            losses.append(terms["loss"])
            errors_mm[f"{name}_mm"] = terms["error_mm"]
        return {"loss": torch.stack(losses).sum()} | errors_mm
