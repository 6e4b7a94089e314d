"""The keypoint detectors' losses, and their training on frames that are rendered as they are needed."""

from collections.abc import Iterator, Mapping
from typing import ClassVar

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from egocast.body.skeleton import ANKLES, ELBOWS, KNEES, TOES, WRISTS
from egocast_engines.segmentation import SegmentationClass
from egocast_engines.tracker.keypoints import KEYPOINT_COUNT
from egocast_training.engine.tensors import get_constant
from egocast_training.engine.trainer import TensorDict
from egocast_training.models.keypoint_detector import SEGMENTATION_UPSCALE, DetectorOutputs, KeypointDetector
from egocast_training.synthetic.online.frame_sampler import FrameSampler, LabeledImages
from egocast_training.synthetic.online.sequence_pool import SequencePool
from egocast_training.synthetic.online.sequence_source import SequenceSource

_BATCH_SIZES = {"cpu": 16, "cuda": 512}
_POOL_GROUP_COUNTS = {"cpu": 32, "cuda": 128}
_KEYPOINT_WEIGHTS = np.full(KEYPOINT_COUNT, 0.7)
_KEYPOINT_WEIGHTS[ELBOWS + KNEES + ANKLES + TOES] = 1.1
_KEYPOINT_WEIGHTS[WRISTS] = 2.0
_TEACHER_KEYPOINT_WEIGHT, _TEACHER_HEATMAP_WEIGHT = 0.35, 0.6


def _compute_errors(predicted: Tensor, target: Tensor) -> Tensor:
    """Return (B, 26, 2): the error in view coordinates, and that of the log distance."""
    lateral = ((predicted[..., :2] - target[..., :2]).square().sum(-1) + 1e-6).sqrt()
    return torch.stack([lateral, (predicted[..., 2] - target[..., 2]).abs()], -1)


def _compute_laplace_nll(errors: Tensor, log_expected_errors: Tensor) -> Tensor:
    """Return the negative log-likelihood of `errors`. It trains only the expected errors."""
    return errors.detach() * (-log_expected_errors.clamp_min(-7)).exp() + log_expected_errors


def _compute_keypoint_losses(
    outputs: DetectorOutputs, labels: LabeledImages, cells: Tensor, teacher: DetectorOutputs | None
) -> tuple[Tensor, Tensor]:
    """Return the loss, and the approximate mean error in millimeters."""
    is_known = labels.keypoints[..., 2].isfinite() & labels.has_person[:, None]
    weights = is_known * get_constant(_KEYPOINT_WEIGHTS, cells.device)
    weights = weights / weights.sum().clamp_min(1)
    targets = labels.keypoints.nan_to_num().clamp(-2.5, 2.5)
    distances_m = targets[..., 2].exp().clamp_max(2.5)
    errors = regression_errors = _compute_errors(outputs.keypoints, targets)
    x_offsets, y_offsets = (targets[:, :, None, axis] - cells[:, axis] for axis in (0, 1))
    target_heatmaps = (-(x_offsets.square() + y_offsets.square()) * (len(cells) / 2)).softmax(-1)
    if teacher is not None:
        teacher_errors = _compute_errors(outputs.keypoints, teacher.keypoints.detach())
        regression_errors = errors.lerp(teacher_errors, _TEACHER_KEYPOINT_WEIGHT)
        target_heatmaps = target_heatmaps.lerp(teacher.heatmap_logits.detach().softmax(-1), _TEACHER_HEATMAP_WEIGHT)

    # A hidden joint's error is mostly noise, whose gradient would dominate that of the visible joints.
    log_expected_errors = outputs.keypoints[..., 3:]
    confidence = (-0.5 * log_expected_errors.detach().clamp(-5, 0)).exp()
    regression = (confidence / confidence.mean(0) * regression_errors * get_constant([1.5, 1], cells.device)).sum(-1)
    heatmap_cross_entropy = -(target_heatmaps * outputs.heatmap_logits.log_softmax(-1)).sum(-1)
    uncertainty_nll = _compute_laplace_nll(errors, log_expected_errors).sum(-1)
    losses = 10 * (0.4 + distances_m) * regression + 0.1 * uncertainty_nll + 0.15 * heatmap_cross_entropy
    errors_mm = 1000 * distances_m * torch.hypot(1.2 * errors[..., 0], errors[..., 1])
    return (weights * losses).sum(), (weights * errors_mm).sum()


def _compute_segmentation_loss(logits: Tensor, segmentation: Tensor) -> Tensor:
    """Return the cross entropy for each pixel. `IGNORE_LABEL` matches no class, and so adds nothing."""
    class_count = len(SegmentationClass)
    labels = functional.pixel_unshuffle(segmentation[:, None], SEGMENTATION_UPSCALE).permute(0, 2, 3, 1)
    is_label = labels[..., None, :] == torch.arange(class_count, device=labels.device)[:, None]
    log_probabilities = torch.unflatten(logits.permute(0, 2, 3, 1), -1, (class_count, -1)).float().log_softmax(-2)
    return -class_count * (log_probabilities * is_label).mean()


def _compute_gravity_loss(gravity: Tensor, labels: LabeledImages) -> Tensor:
    is_known = labels.gravity[:, 0].isfinite() & labels.has_person
    differences = gravity[:, :4] - labels.gravity.nan_to_num()
    direction_errors = (differences[:, :3].square().sum(-1) + 1e-6).sqrt()
    uncertainty_nll = _compute_laplace_nll(direction_errors, gravity[:, 4])
    return (is_known * (0.8 * direction_errors + 0.5 * differences[:, 3].abs() + 0.02 * uncertainty_nll)).mean()


def compute_detector_losses(
    detector: KeypointDetector, outputs: DetectorOutputs, labels: LabeledImages, teacher: DetectorOutputs | None = None
) -> TensorDict:
    """Return `loss` and `error_mm`. The keypoints and heatmaps of `teacher` are blended into the targets."""
    loss, error_mm = _compute_keypoint_losses(outputs, labels, detector.cells, teacher)
    loss = loss + 1.5 * _compute_segmentation_loss(outputs.segmentation_logits, labels.segmentation)
    loss = loss + 0.7 * functional.binary_cross_entropy_with_logits(outputs.person_logit, labels.has_person.float())
    if outputs.gravity is not None:
        loss = loss + _compute_gravity_loss(outputs.gravity, labels)
    return {"loss": loss, "error_mm": error_mm}


class KeypointTask:
    """Trains all three detectors on the same frames. `front_accurate` is the teacher of `front`."""

    supports_cuda_graph: ClassVar[bool] = True

    def __init__(self, detectors: Mapping[str, KeypointDetector], source: SequenceSource) -> None:
        self._detectors = detectors
        self._source = source

    def iterate_batches(self, first_step: int, device: torch.device) -> Iterator[TensorDict]:
        """See `Task.iterate_batches`. Keys are `VIEW/FIELD`, for each field of `LabeledImages`."""
        pool = SequencePool(self._source, _POOL_GROUP_COUNTS[device.type], first_step, device)
        sampler = FrameSampler(pool)
        while True:
            if not len(pool) or pool.is_group_ready():
                pool.add_group()
            views = sampler.sample_frames(_BATCH_SIZES[device.type])
            yield {f"{view}/{key}": values for view in views for key, values in views[view]._asdict().items()}

    def compute_losses(self, batch: TensorDict) -> TensorDict:
        """See `Task.compute_losses`."""
        outputs, losses, errors_mm = {}, [], {}
        for name in ("front_accurate", "front", "back"):
            detector = self._detectors[name]
            labels = LabeledImages(*(batch[f"{detector.config.view_name}/{key}"] for key in LabeledImages._fields))
            outputs[name] = detector(labels.images)
            terms = compute_detector_losses(detector, outputs[name], labels, outputs.get(f"{name}_accurate"))
            losses.append(terms["loss"])
            errors_mm[f"{name}_mm"] = terms["error_mm"]
        return {"loss": torch.stack(losses).sum()} | errors_mm
