"""The fusion network's memory: running means, in the world's axes, that decay with time and not with frames."""

from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from egocast.body.skeleton import ANKLES, ELBOWS, HIPS, KNEES, SHOULDERS, TOES, WRISTS
from egocast_engines.tracker.features import POINT_SCALE
from egocast_engines.tracker.keypoints import KEYPOINT_COUNT

_NO_KEYPOINT = KEYPOINT_COUNT
_HEAD_RELATIVE_KEYPOINTS = WRISTS + ELBOWS + SHOULDERS + [_NO_KEYPOINT] * 3
_WORLD_FIXED_KEYPOINTS = ANKLES * 3 + TOES * 2 + KNEES * 2 + HIPS + WRISTS + [_NO_KEYPOINT] * 5
SLOT_KEYPOINTS = _HEAD_RELATIVE_KEYPOINTS + _WORLD_FIXED_KEYPOINTS
"""The keypoint that each memory slot starts from. The first slots move with the eyes, and the others do not."""

_ACCUMULATOR_SIZES = [3, 2, 1]
"""For each slot: a point, two scalars, and the total weight."""
ACCUMULATORS_PER_SLOT = sum(_ACCUMULATOR_SIZES)
_WRITE_SIZES = [3, 2, 1, 1, 1, 1]
"""For each slot: an offset, two scalars, the weight of each view's keypoint, a log weight and a log decay rate."""
_WRITE_SCALES = [0.3, 0.3, 0.3, 1, 1, 0.2, 0.2, 1, 1]
_READ_SIZE = 9


@dataclass(frozen=True)
class StepContext:
    """The headset's motion, in tensors that broadcast over points stored as columns (..., 3, points)."""

    heading: Tensor
    """(..., 3, 3): the rotation from the heading frame to the world."""
    eyes: Tensor
    """(..., 3, 1), in meters."""
    step_s: Tensor
    """(..., 1, 1)."""
    continuation_mask: Tensor
    """(..., 1, 1): 0 at the first step of a sequence, and otherwise 1."""


class _LinearRecurrence(torch.autograd.Function):
    """totals[t] = increments[t] + decays[t] * totals[t - 1] along axis 1, with one kernel for each t each way."""

    @staticmethod
    def forward(context: Any, increments: Tensor, decays: Tensor) -> Tensor:
        totals = increments.clone(memory_format=torch.contiguous_format)
        total_steps, decay_steps = totals.unbind(1), decays.unbind(1)
        for step in range(1, len(total_steps)):
            total_steps[step].addcmul_(decay_steps[step], total_steps[step - 1])
        context.save_for_backward(totals, decays)
        return totals

    @staticmethod
    def backward(context: Any, *output_gradients: Tensor) -> tuple[Tensor, Tensor]:
        totals, decays = context.saved_tensors
        gradients = output_gradients[0].clone(memory_format=torch.contiguous_format)
        gradient_steps, decay_steps = gradients.unbind(1), decays.unbind(1)
        for step in reversed(range(len(gradient_steps) - 1)):
            gradient_steps[step].addcmul_(decay_steps[step + 1], gradient_steps[step + 1])
        previous_totals = functional.pad(totals[:, :-1], (0, 0, 0, 0, 1, 0))
        return gradients, (gradients * previous_totals).sum_to_size(decays.shape)


def accumulate_with_decay(increments: Tensor, decays: Tensor, previous_totals: Tensor | None) -> Tensor:
    """Return totals that are each `decays` times the previous total, plus `increments`.

    Args:
        increments: (B, rows, columns) for one step, or (B, T, rows, columns) for whole sequences.
        decays: Broadcasts to the shape of `increments`.
        previous_totals: (B, rows * columns) for one step. None for whole sequences, which start from zero.
    """
    if previous_totals is None:
        totals: Tensor = _LinearRecurrence.apply(increments, decays)
        return totals
    return increments + decays * torch.unflatten(previous_totals, 1, increments.shape[1:])


class TemporalMemory(nn.Module):
    """Each step writes a point to each slot, with a weight and the rate at which older points decay.

    A foot that was visible a second ago is therefore recalled where it stood, however the head has moved since.
    """

    slot_selection: Tensor
    eye_scales: Tensor
    write_biases: Tensor
    write_scales: Tensor

    def __init__(self, width: int) -> None:
        super().__init__()
        slot_count = len(SLOT_KEYPOINTS)
        self.write = nn.Linear(width, sum(_WRITE_SIZES) * slot_count)
        self.read = nn.Linear(_READ_SIZE * slot_count, width)

        write_biases = torch.zeros(sum(_WRITE_SIZES), slot_count)
        _, _, front_weight, back_weight, _, log_rate = write_biases.split(_WRITE_SIZES)
        front_weight.fill_(0.8)
        back_weight.fill_(0.2)
        log_rate.copy_(torch.arange(slot_count) % 5 * 0.8)
        buffers = {
            "slot_selection": functional.one_hot(torch.tensor(SLOT_KEYPOINTS))[:, :KEYPOINT_COUNT].T.float(),
            "eye_scales": POINT_SCALE * (torch.arange(slot_count) >= len(_HEAD_RELATIVE_KEYPOINTS)),
            "write_biases": write_biases,
            "write_scales": torch.tensor(_WRITE_SCALES)[:, None],
        }
        for name, values in buffers.items():
            self.register_buffer(name, values, persistent=False)

    def forward(
        self, hidden_state: Tensor, keypoints: Tensor, step: StepContext, accumulators: Tensor | None
    ) -> tuple[Tensor, Tensor, Tensor]:
        """Write to the memory and read from it. Points are in the heading frame, in meters times `POINT_SCALE`.

        Args:
            hidden_state: (..., width).
            keypoints: (..., 6, 26): the front view's points above the back view's.
            step: The headset's motion.
            accumulators: As `previous_totals` of `accumulate_with_decay`.

        Returns:
            The update of `hidden_state`, the written points beside the recalled ones (..., 3, 2 * slots), and the new
            accumulators.
        """
        written = self.write(hidden_state).unflatten(-1, (sum(_WRITE_SIZES), -1))
        with torch.autocast(hidden_state.device.type, enabled=False):
            written = written * self.write_scales + self.write_biases
            offsets, scalars, front_weight, back_weight, log_weight, log_rate = written.split(_WRITE_SIZES, -2)
            front_points, back_points = (keypoints @ self.slot_selection).split(3, -2)
            points = offsets + front_weight * front_points + back_weight * back_points
            origins = step.eyes * self.eye_scales
            decays = (-step.step_s * log_rate.clamp(-1, 5).exp()).exp()
            gains = (1 - decays) * log_weight.clamp(-2.5, 2.5).exp()
            increments = torch.cat([gains * (step.heading @ points + origins), gains * scalars, gains], -2)
            accumulators = accumulate_with_decay(increments, decays * step.continuation_mask, accumulators)

            point_sums, scalar_sums, weights = accumulators.split(_ACCUMULATOR_SIZES, -2)
            recalled_points = step.heading.mT @ (point_sums / weights - origins)
            recalled = torch.cat([points, recalled_points, scalar_sums / weights, 0.5 * weights.log()], -2)
        return self.read(recalled.flatten(-2)), torch.cat([points, recalled_points], -1), accumulators
